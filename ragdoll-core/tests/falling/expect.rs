//! Checks that report every clause that failed, with the value and where it was measured.

use ragdoll_testkit::workload::{Quality, Samples, Worst};
use std::fmt::Display;
use std::ops::RangeBounds;

/// The most that a body at rest may be in the scenery, or clear of it, in metres.
pub const REST_DEPTH: f64 = 0.005;
/// The most that a body may ever be in the scenery, in metres.
pub const WORST_DEPTH: f64 = 0.035;

/// Collects failed clauses, and fails the test when it is dropped.
#[derive(Default)]
pub struct Expect(Vec<String>);

impl Expect {
    pub fn within(
        &mut self,
        what: impl Display,
        value: f64,
        range: impl RangeBounds<f64> + std::fmt::Debug,
    ) {
        if !range.contains(&value) {
            self.0.push(format!("{what}: {value:.5}, outside {range:?}"));
        }
    }

    pub fn equal<T: PartialEq + std::fmt::Debug>(
        &mut self,
        what: impl Display,
        value: T,
        right: T,
    ) {
        if value != right {
            self.0.push(format!("{what}: {value:?}, not {right:?}"));
        }
    }

    pub fn worst(&mut self, what: impl Display, worst: &Worst, most: f64) {
        self.within(format_args!("{what} ({})", worst.place), worst.value, ..=most);
    }

    pub fn percentile(&mut self, what: impl Display, samples: &Samples, percent: f64, most: f64) {
        let what = format_args!("{what}, percentile {percent} (worst {})", samples.worst);
        self.within(what, samples.percentile(percent), ..=most);
    }

    /// Every figure settled by itself, in one piece, and out of the scenery.
    pub fn came_to_rest(&mut self, what: impl Display, quality: &Quality) {
        let last = &quality.settle_seconds.worst.place;
        self.within(format_args!("{what}: unsettled ({last})"), quality.unsettled as f64, ..=0.0);
        self.equal(format_args!("{what}: settled by force"), quality.forced, 0);
        self.worst(format_args!("{what}: joint gap, mm"), &quality.gap_mm.moving.worst, 0.1);
        let depth = &quality.depth_mm.at_rest;
        self.worst(format_args!("{what}: depth at rest, mm"), depth, REST_DEPTH * 1e3);
    }
}

impl Drop for Expect {
    fn drop(&mut self) {
        let (count, shown) = (self.0.len(), self.0.len().min(16));
        if count > 0 && !std::thread::panicking() {
            panic!("{count} failed:\n  {}", self.0[..shown].join("\n  "));
        }
    }
}
