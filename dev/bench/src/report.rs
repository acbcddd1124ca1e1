//! The table for people.

use ragdoll_testkit::workload::Quality;

/// One engine's results in one scene.
pub struct Column {
    pub engine: &'static str,
    /// Per figure and step.
    pub microseconds: f64,
    /// With the settings and the length of a timed run.
    pub moving: Quality,
    /// With sleep allowed.
    pub settling: Quality,
}

/// The first column is ours.
pub fn print(title: &str, columns: &[Column]) {
    let row = |label: &str, cell: &dyn Fn(&Column) -> String| {
        let cells: String = columns.iter().map(|column| format!("{:>18}", cell(column))).collect();
        println!("{label:<36}{cells}");
    };
    let ours = &columns[0];
    row(title, &|column| column.engine.into());
    row("  µs per figure-step", &|column| format!("{:.2}", column.microseconds));
    row("  time over ours", &|column| format!("{:.1}", column.microseconds / ours.microseconds));
    for (label, _) in ours.moving.measures() {
        row(&format!("  {label}: 99th / worst"), &|column| {
            let found = column.moving.measures().find(|(name, _)| *name == label);
            found.map_or("-".into(), |(_, measure)| {
                format!(
                    "{:.1} / {:.1}",
                    measure.moving.percentile(99.0),
                    measure.moving.worst.value
                )
            })
        });
    }
    row("  settling: median, s / never", &|Column { settling, .. }| {
        format!("{:.1} / {}", settling.settle_seconds.percentile(50.0), settling.unsettled)
    });
    println!();
}
