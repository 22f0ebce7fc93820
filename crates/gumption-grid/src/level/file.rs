//! Files as text, and errors that point into them.

use crate::GridError;
use serde::de::DeserializeOwned;
use std::fmt::{self, Display};

/// Why a level or its scenarios could not be read, or a warning about one that was.
/// It displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelError {
    file: String,
    line: Option<usize>,
    cause: String,
}

impl LevelError {
    /// The file at fault, which may be one that the level refers to.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line at fault, from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for LevelError {}

/// The caller's closures.
pub struct LevelFiles<'a> {
    pub read: &'a dyn Fn(&str) -> Result<Vec<u8>, String>,
    pub list: &'a dyn Fn(&str) -> Option<Vec<String>>,
}

impl LevelFiles<'_> {
    pub fn open(&self, name: &str) -> Result<LevelFile, LevelError> {
        let unread = |cause| LevelError { file: name.into(), line: None, cause: format!("cannot be read: {cause}") };
        LevelFile::decode(name, &(self.read)(name).map_err(unread)?)
    }

    /// Opens a file that another refers to as its `role`.
    pub fn follow(&self, from: &LevelFile, role: &str, name: &str) -> Result<LevelFile, LevelError> {
        let unread = |cause| from.error(format!("its {role} {name:?} cannot be read: {cause}"));
        LevelFile::decode(name, &(self.read)(name).map_err(unread)?)
    }

    pub fn list(&self, folder: &str) -> Option<Vec<String>> {
        (self.list)(if folder.is_empty() { "." } else { folder })
    }
}

pub struct LevelFile {
    pub name: String,
    pub text: String,
}

impl LevelFile {
    /// Takes UTF-8, or UTF-16 with a byte-order mark, as Windows tools save it.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, LevelError> {
        let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        let file = Self { name: name.into(), text: text.into_owned() };
        match file.text.find('\0').or_else(|| file.text.find('\u{fffd}').filter(|_| is_damaged)) {
            None => Ok(file),
            at => Err(file.error_at(
                at,
                format!("this is not {} text; levels are read as text, so save it as UTF-8", encoding.name()),
            )),
        }
    }

    pub fn starts_with(&self, letter: char) -> bool {
        self.text.trim_start().starts_with(letter)
    }

    /// The name of a file that this one refers to.
    pub fn resolve(&self, reference: &str) -> String {
        let is_absolute = reference.starts_with(['/', '\\']) || reference.contains(':');
        let folder = self.name.rfind(['/', '\\']).filter(|_| !is_absolute).map_or("", |end| &self.name[..=end]);
        let joined = format!("{folder}{reference}").replace('\\', "/");
        let relative = joined.trim_start_matches('/');
        let mut parts = Vec::new();
        for part in relative.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." && parts.last().is_some_and(|last| *last != "..") {
                parts.pop();
            } else {
                parts.push(part);
            }
        }
        joined[..joined.len() - relative.len()].to_owned() + &parts.join("/")
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T, LevelError> {
        serde_json::from_str(&self.text).map_err(|error| {
            let (message, column) = (error.to_string(), error.column());
            let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
            self.error_on(error.line().max(1), format!("{cause} (column {column})"))
        })
    }

    pub fn error(&self, cause: impl Display) -> LevelError {
        LevelError { file: self.name.clone(), line: None, cause: cause.to_string() }
    }

    pub fn error_on(&self, line: usize, cause: impl Display) -> LevelError {
        LevelError { line: Some(line), ..self.error(cause) }
    }

    /// An error at a byte of the text, if that is known.
    pub fn error_at(&self, offset: Option<usize>, cause: impl Display) -> LevelError {
        let before = offset.and_then(|offset| self.text.as_bytes().get(..offset));
        LevelError { line: before.map(line_after), ..self.error(cause) }
    }

    pub fn grid_error(&self, error: GridError) -> LevelError {
        match error {
            GridError::Text { line, cause } => self.error_on(line, cause),
            other => self.error(other),
        }
    }
}

fn line_after(before: &[u8]) -> usize {
    1 + before.iter().filter(|&&byte| byte == b'\n').count()
}
