//! Mistakes in users' files: where they are and how they are shown.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::base::value::Text;

/// A file as it was when it was loaded.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub path: Text,
    pub text: Text,
}

/// A place in a loaded file.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    file: Arc<SourceFile>,
    line: u32,
    span: Option<Range<u32>>,
}

impl Place {
    /// A whole line, counted from 1.
    #[doc(hidden)]
    pub fn on_line(file: Arc<SourceFile>, line: u32) -> Self {
        Self { file, line, span: None }
    }

    /// A range of bytes in the file's text that begins on `line`.
    #[doc(hidden)]
    pub fn spanning(file: Arc<SourceFile>, line: u32, span: Range<u32>) -> Self {
        Self { file, line, span: Some(span) }
    }

    /// The line on which it begins.
    #[doc(hidden)]
    pub fn whole_line(&self) -> Self {
        Self::on_line(self.file.clone(), self.line)
    }

    /// The place of `part` of a string, if this is where that string is spelled out. For a string of one line, that is
    /// this whole place.
    pub(crate) fn within(&self, string: &str, part: Range<usize>) -> Option<Self> {
        let (span, source) = (self.span(), self.source());
        if !string.contains('\n') {
            return source[span].contains(string).then(|| self.clone());
        }
        // The file's line ends may not be the string's, so it is found line by line.
        let (mut in_source, mut in_string, mut found) = (span.start, 0, None);
        for line in string.split('\n') {
            let start = in_source + source[in_source..span.end].find(line)?;
            if (in_string..=in_string + line.len()).contains(&part.start) {
                found = Some(start + part.start - in_string..start + (part.end - in_string).min(line.len()));
            }
            (in_source, in_string) = (start + line.len(), in_string + line.len() + 1);
        }
        let found = found?;
        let line = self.line + source[span.start..found.start].matches('\n').count() as u32;
        Some(Self::spanning(self.file.clone(), line, found.start as u32..found.end as u32))
    }

    /// The file's path within the project.
    pub fn file(&self) -> &str {
        &self.file.path
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The whole text of the file as it was loaded.
    pub fn source(&self) -> &str {
        &self.file.text
    }

    /// The bytes of [`Place::source`] that are meant: an exact range where one is known, else the line.
    pub fn span(&self) -> Range<usize> {
        let text = self.source();
        let exact = self.span.as_ref().map(|span| span.start as usize..span.end as usize);
        exact.filter(|span| text.get(span.clone()).is_some()).unwrap_or_else(|| {
            let mut lines = text.split_inclusive('\n');
            let start: usize = lines.by_ref().take(self.line.saturating_sub(1) as usize).map(str::len).sum();
            let line = lines.next().unwrap_or("").trim_end();
            start + (line.len() - line.trim_start().len())..start + line.len()
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file(), self.line)
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The code cannot work.
    Error,
    /// The code runs, but probably not as meant.
    Warning,
}

/// One mistake. `Display` gives one line, and [`Diagnostic::render`] adds an excerpt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    #[doc(hidden)]
    pub severity: Severity,
    #[doc(hidden)]
    pub message: String,
    #[doc(hidden)]
    pub place: Option<Place>,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn error(message: impl Into<String>, place: Option<Place>) -> Self {
        Self { severity: Severity::Error, message: message.into(), place }
    }

    #[doc(hidden)]
    pub fn warning(message: impl Into<String>, place: Option<Place>) -> Self {
        Self { severity: Severity::Warning, message: message.into(), place }
    }

    /// Error or warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The cause, with a suggestion where there is one. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where the mistake is, if it is in a file.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// The message with its file, line and an excerpt, as plain text.
    pub fn render(&self) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = annotate_snippets::Group::with_title(level.primary_title(self.message.as_str()));
        if let Some(place) = &self.place {
            let span = place.span();
            let first_line = place.source()[span.clone()].lines().next().unwrap_or("");
            let marked = AnnotationKind::Primary.span(span.start..span.start + first_line.len());
            group = group.element(Snippet::source(place.source()).path(place.file()).annotation(marked));
        }
        Renderer::plain().render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{place}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// Says that `name` is no known `what`, and offers the nearest of the `known` names or else lists a few.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 12;
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    let hint = match nearest(name, known.iter().copied()) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if known.is_empty() || known.len() > LISTED => String::new(),
        None => format!("; known: `{}`", known.join("`, `")),
    };
    format!("unknown {what} `{name}`{hint}")
}

/// The known name that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 80;
    let plain = |text: &str| text.chars().filter(|c| *c != '_').take(LONGEST).collect::<String>().to_lowercase();
    let wanted = plain(name);
    let scored = known.into_iter().map(|other| (strsim::osa_distance(&wanted, &plain(other)), other));
    scored.filter(|(distance, _)| *distance <= wanted.len().div_ceil(3) && *distance < wanted.len()).min().map(|n| n.1)
}

/// What to say of a call of `owner:method` with so many arguments, if they are more than it has parameters for.
pub fn extra_argument(owner: &str, method: &str, parameters: &[&str], given: usize) -> Option<String> {
    (given > parameters.len() && parameters.last() != Some(&"...")).then(|| {
        let takes = match parameters.len() {
            0 => "no argument".into(),
            1 => "1 argument".into(),
            most => format!("at most {most} arguments"),
        };
        let advice = match parameters.contains(&"data") {
            true => "put several values in one table as `data`, or remove the rest",
            false => "remove the rest",
        };
        format!("`{owner}:{method}({})` takes {takes}, but got {given}; {advice}", parameters.join(", "))
    })
}
