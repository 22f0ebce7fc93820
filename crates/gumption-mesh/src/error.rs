use std::fmt;

/// Why geometry could not be read or made into a mesh. It displays with the file and the line, where it has them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MeshError(String);

impl MeshError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }

    /// Says where it happened. An empty place adds nothing.
    pub(crate) fn at(self, place: &str) -> Self {
        if place.is_empty() { self } else { Self(format!("{place}: {}", self.0)) }
    }
}

impl fmt::Display for MeshError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for MeshError {}

pub(crate) type Result<T, E = MeshError> = std::result::Result<T, E>;

/// Returns an error with this text unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($text:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::MeshError::new(format!($($text)+)));
        }
    };
}
pub(crate) use ensure;
