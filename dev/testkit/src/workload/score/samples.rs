//! Percentiles and worst cases.

use std::fmt;

/// Where and when a value was measured.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place<'a> {
    /// Index into the scene's launches.
    pub figure: usize,
    /// The part, or the child of the joint. Empty for the whole figure.
    pub part: &'a str,
    /// The second part of a pair, or empty.
    pub other: &'a str,
    /// How many steps had been taken.
    pub step: usize,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "figure {}", self.figure)?;
        for name in [self.part, self.other].into_iter().filter(|name| !name.is_empty()) {
            write!(f, " {name}")?;
        }
        write!(f, " step {}", self.step)
    }
}

/// The largest value seen, and where. It starts at zero, and a NaN counts as infinite.
#[derive(Clone, Debug, Default)]
pub struct Worst {
    /// In the unit of what was added.
    pub value: f64,
    /// Empty while the value is zero.
    pub place: String,
}

impl Worst {
    /// Keeps `value` if it is the largest yet.
    pub fn add(&mut self, value: f64, place: impl fmt::Display) {
        let value = if value.is_nan() { f64::INFINITY } else { value };
        if value > self.value {
            *self = Self { value, place: place.to_string() };
        }
    }
}

impl fmt::Display for Worst {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.5} ({})", self.value, self.place)
    }
}

/// Values of zero or more.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    /// The largest.
    pub worst: Worst,
    /// Most depths and excesses are zero, so those are only counted.
    zeros: usize,
    others: Vec<f64>,
}

impl Samples {
    /// Adds one value.
    pub fn add(&mut self, value: f64, place: impl fmt::Display) {
        self.worst.add(value, place);
        if value == 0.0 { self.zeros += 1 } else { self.others.push(value.abs()) }
    }

    /// How many have been added.
    pub fn count(&self) -> usize {
        self.zeros + self.others.len()
    }

    /// The least value that `percent` of the samples do not exceed. NaN if there are none.
    pub fn percentile(&self, percent: f64) -> f64 {
        let rank = (percent * self.count() as f64 / 100.0).ceil().max(1.0) as usize;
        match rank.checked_sub(self.zeros + 1) {
            None => 0.0,
            Some(index) if index >= self.others.len() => f64::NAN,
            Some(index) => *self.others.clone().select_nth_unstable_by(index, f64::total_cmp).1,
        }
    }
}
