//! Files as text, and errors that point into them.

use crate::GridError;
use serde::de::DeserializeOwned;
use std::fmt::{self, Display};

/// Why a level or its scenarios could not be read. It displays as `file:line: cause`.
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

type Read<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

pub struct Files<'a>(pub Read<'a>);

impl Files<'_> {
    pub fn open(&mut self, name: &str) -> Result<File, LevelError> {
        let unread = |cause| LevelError { file: name.into(), line: None, cause: format!("cannot be read: {cause}") };
        File::decode(name, (self.0)(name).map_err(unread)?)
    }

    /// Opens a file that another refers to as its `role`.
    pub fn follow(&mut self, from: &File, role: &str, name: &str) -> Result<File, LevelError> {
        let unread = |cause| from.error(format!("its {role} {name:?} cannot be read: {cause}"));
        File::decode(name, (self.0)(name).map_err(unread)?)
    }
}

pub struct File {
    pub name: String,
    pub text: String,
}

impl File {
    /// Takes UTF-8, or UTF-16 with a byte-order mark, as Windows tools save it.
    pub fn decode(name: &str, bytes: Vec<u8>) -> Result<Self, LevelError> {
        let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
        };
        let text = match &bytes[..] {
            [0xff, 0xfe, rest @ ..] => Ok(utf16(rest, u16::from_le_bytes)),
            [0xfe, 0xff, rest @ ..] => Ok(utf16(rest, u16::from_be_bytes)),
            _ => String::from_utf8(bytes),
        };
        let mut text = text.map_err(|error| {
            let line = line_after(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
            LevelError { file: name.into(), line: Some(line), cause: "this is not UTF-8 text".into() }
        })?;
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(Self { name: name.into(), text })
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
