//! Results go to standard output; warnings and progress to standard error.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::time::{Duration, Instant};

/// Work that takes less than this shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);
/// The time between progress lines when standard error is not a terminal.
const LOG_EVERY: Duration = Duration::from_secs(2);

/// Writes to standard output. A pipe closed by its reader, such as `head`, is not an error.
pub fn print(text: &str) -> Result<()> {
    match stdout().write_all(text.as_bytes()).and_then(|()| stdout().flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn warn(message: impl Display) {
    report(format_args!("warning: {message}"));
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn report(message: impl Display) {
    let _ = writeln!(stderr(), "{}", printable(&message.to_string()));
}

/// Escapes control characters, so that text from a file cannot send commands to the terminal.
pub fn printable(text: &str) -> String {
    let spell = |c: char| match c {
        '\n' | '\t' => c.to_string(),
        '\r' => String::new(),
        _ if c.is_control() => c.escape_default().to_string(),
        _ => c.to_string(),
    };
    text.chars().map(spell).collect()
}

/// A progress bar on a terminal; otherwise an occasional line.
pub struct Progress {
    bar: ProgressBar,
    next_report: Instant,
}

impl Progress {
    pub fn new(what: &'static str, total: usize) -> Self {
        let bar = ProgressBar::hidden().with_message(what);
        bar.set_length(total as u64);
        if let Ok(style) = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left") {
            bar.set_style(style);
        }
        Self { bar, next_report: Instant::now() + PATIENCE }
    }

    pub fn advance(&mut self, count: usize) {
        self.bar.inc(count as u64);
        if Instant::now() < self.next_report || !self.bar.is_hidden() {
            return;
        }
        self.next_report = Instant::now() + LOG_EVERY;
        if stderr().is_terminal() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        } else {
            let percent = 100 * self.bar.position() / self.bar.length().unwrap_or(1).max(1);
            report(format_args!("{}: {percent}%", self.bar.message()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
