//! The one error type of the public API.

use std::fmt;

use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::value::Agent;

/// What went wrong, broadly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A script has mistakes, or failed while it ran.
    Script,
    /// A file could not be read or written.
    File,
    /// The agent is gone.
    NoSuchAgent,
    /// No key, brain, behaviour or function has that name.
    UnknownName,
    /// A value has the wrong type or is out of range.
    InvalidValue,
    /// One of the [`Limits`](crate::Limits) was reached.
    Limit,
    /// A save or recording is damaged, or comes from a newer release.
    Format,
}

/// A failed call. `Display` shows every mistake with its excerpt.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<ErrorDetails>);

/// Boxed, so that a result fits in registers.
#[derive(Clone, PartialEq, Eq)]
struct ErrorDetails {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
}

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorDetails { kind, diagnostics: vec![Diagnostic::error(message, None)] }))
    }

    #[doc(hidden)]
    pub fn script(diagnostics: Vec<Diagnostic>) -> Self {
        Self(Box::new(ErrorDetails { kind: ErrorKind::Script, diagnostics }))
    }

    #[doc(hidden)]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidValue, message)
    }

    #[doc(hidden)]
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(ErrorKind::UnknownName, crate::base::diagnostic::unknown(what, name, known))
    }

    pub(crate) fn gone(agent: Agent) -> Self {
        Self::new(ErrorKind::NoSuchAgent, format!("agent {agent} is gone"))
    }

    /// Gives a place to each mistake that has none.
    #[doc(hidden)]
    pub fn at(mut self, place: Option<&Place>) -> Self {
        for unplaced in self.0.diagnostics.iter_mut().filter(|one| one.place.is_none()) {
            unplaced.place = place.cloned();
        }
        self
    }

    /// What went wrong, broadly.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Each mistake by itself.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |one: &Diagnostic| if one.place.is_some() { one.render() } else { one.message.clone() };
        f.write_str(&self.0.diagnostics.iter().map(shown).collect::<Vec<_>>().join("\n\n"))
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` show the excerpt.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
