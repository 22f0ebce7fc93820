//! Output, progress bars and exit statuses.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};

/// Why a command did not succeed.
#[derive(Debug)]
pub enum Failure {
    /// The user's files are wrong. The message is complete, with its own "error:" where it has an excerpt.
    Files(String),
    /// The arguments are wrong.
    Call(String),
    /// A test or a script failed, and has been reported.
    Reported,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<gumption::Error> for Failure {
    fn from(error: gumption::Error) -> Self {
        Self::Files(error.to_string())
    }
}

impl From<gumption_inspector::Error> for Failure {
    fn from(error: gumption_inspector::Error) -> Self {
        Self::Files(error.to_string())
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Files(message) | Self::Call(message) => f.write_str(message),
            Self::Reported => f.write_str("it failed"),
        }
    }
}

/// Reports a failure and gives the exit status.
pub fn finish(outcome: Outcome) -> ExitCode {
    let (status, message) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Reported) => return ExitCode::FAILURE,
        Err(Failure::Files(message)) => (1, message),
        Err(Failure::Call(message)) => (2, message),
    };
    note(format_args!("{}{message}", if message.starts_with("error:") { "" } else { "error: " }));
    ExitCode::from(status)
}

/// A line of the result, on standard output. Unlike `println!`, this does not panic on a closed pipe.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// A line for the user, on standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A bar on standard error, shown only in a terminal.
pub fn progress(length: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"));
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Rows as aligned columns: the first on the left, and the others on the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cell = |(column, text): (usize, &String)| match (column, widths[column]) {
            (0, width) => format!("{text:<width$}"),
            (_, width) => format!("{text:>width$}"),
        };
        row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
