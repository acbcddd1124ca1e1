//! What the library aims for.

use crate::table::Table;

#[derive(Clone, Copy)]
pub enum Bound {
    AtLeast(f64),
    AtMost(f64),
    /// It is shown beside a target, and has none of its own.
    Unbounded,
}

pub struct Target {
    /// It gives the unit.
    pub label: String,
    pub measured: f64,
    pub bound: Bound,
}

pub fn table(targets: &[Target]) -> Table {
    let mut table = Table::new("Targets", ["", "Measured", "Target", ""]);
    for &Target { ref label, measured, bound } in targets {
        let (wanted, met) = match bound {
            Bound::AtLeast(least) => (format!("at least {least}"), measured >= least),
            Bound::AtMost(most) => (format!("at most {most}"), measured <= most),
            Bound::Unbounded => {
                table.row(label, [format!("{measured:.2}"), String::new(), String::new()]);
                continue;
            }
        };
        let verdict = if met { "met" } else { "**missed**" };
        table.row(label, [format!("{measured:.2}"), wanted, verdict.into()]);
    }
    table
}

#[test]
fn a_target_is_missed_on_the_wrong_side_of_its_bound_or_with_no_number() {
    for (measured, bound, missed) in [
        (15.0, Bound::AtLeast(15.0), false),
        (14.999, Bound::AtLeast(15.0), true),
        (0.0, Bound::AtMost(0.0), false),
        (4.1, Bound::AtMost(4.0), true),
        (f64::NAN, Bound::AtMost(4.0), true),
    ] {
        let shown = table(&[Target { label: "speed".into(), measured, bound }]).to_string();
        assert_eq!(shown.contains("missed"), missed, "{shown}");
    }
}
