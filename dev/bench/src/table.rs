//! Markdown tables that line up in a terminal too.

use std::fmt;

pub struct Table {
    title: String,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: &str, heads: impl IntoIterator<Item = impl ToString>) -> Self {
        let heads = heads.into_iter().map(|head| head.to_string()).collect();
        Self { title: title.into(), rows: vec![heads] }
    }

    pub fn row(&mut self, label: &str, cells: impl IntoIterator<Item = String>) {
        self.rows.push([label.into()].into_iter().chain(cells).collect());
    }
}

/// Nothing if it has no rows.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rows.len() == 1 {
            return Ok(());
        }
        let widest = |column: usize| {
            self.rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max)
        };
        let widths: Vec<_> = (0..self.rows[0].len()).map(widest).collect();
        let rule = widths.iter().map(|&width| "-".repeat(width)).collect();
        writeln!(f, "### {}\n", self.title)?;
        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            row.iter().zip(&widths).try_for_each(|(cell, &width)| write!(f, "| {cell:width$} "))?;
            writeln!(f, "|")?;
        }
        writeln!(f)
    }
}

/// About as many digits as a measurement here can bear.
pub fn rounded(value: f64) -> String {
    let places = match value {
        10.0.. => 0,
        1.0.. => 1,
        0.1.. => 2,
        0.0005.. => 3,
        _ => 0,
    };
    format!("{value:.places$}")
}
