//! The text of a lowered function, which keeps each part of the source on its line.

use std::collections::BTreeMap;

use crate::load::syntax::Span;

/// Lua text that has yet to be written.
#[derive(Clone, Default)]
pub(super) struct Snippet(Vec<Piece>);

#[derive(Clone)]
enum Piece {
    New(String),
    Source(Span),
}

impl From<Span> for Snippet {
    fn from(span: Span) -> Self {
        Self(vec![Piece::Source(span)])
    }
}

impl From<String> for Snippet {
    fn from(new: String) -> Self {
        Self(vec![Piece::New(new)])
    }
}

impl From<&str> for Snippet {
    fn from(new: &str) -> Self {
        String::from(new).into()
    }
}

impl<More: Into<Snippet>> std::ops::Add<More> for Snippet {
    type Output = Self;

    fn add(mut self, more: More) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

impl Snippet {
    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        items.into_iter().map(Into::into).reduce(|list, item| list + "," + item).unwrap_or_default()
    }

    pub fn in_parentheses(self) -> Self {
        Self::from("(") + self + ")"
    }
}

pub(super) struct LineWriter<'a> {
    source: &'a str,
    line_starts: &'a [u32],
    pub text: String,
    line: u32,
    /// Tokens of the source that are written otherwise: where each begins, its length, and its new text.
    pub replacements: BTreeMap<u32, (u32, String)>,
}

impl<'a> LineWriter<'a> {
    /// For text that goes in at this byte of the source.
    pub fn new(source: &'a str, line_starts: &'a [u32], start: u32) -> Self {
        let mut output = Self { source, line_starts, text: String::new(), line: 0, replacements: BTreeMap::new() };
        output.line = output.line_of(start);
        output
    }

    pub fn line_of(&self, at: u32) -> u32 {
        self.line_starts.partition_point(|start| *start <= at) as u32
    }

    pub fn source(&self, span: Span) -> &'a str {
        &self.source[span.start as usize..span.end as usize]
    }

    /// Moves on to the line of this byte. What had to be put off stays on a later one.
    pub fn go_to(&mut self, at: u32) {
        while self.line < self.line_of(at) {
            self.text.push('\n');
            self.line += 1;
        }
    }

    pub fn write(&mut self, text: impl Into<Snippet>) {
        for piece in text.into().0 {
            self.text.push(' ');
            match piece {
                Piece::New(new) => self.text += &new,
                Piece::Source(span) => self.copy(span),
            }
        }
    }

    fn copy(&mut self, span: Span) {
        self.go_to(span.start);
        let mut copied = span.start;
        for (at, (length, new)) in self.replacements.range(span.clone()) {
            self.text.extend([self.source(copied..*at), " ", new, " "]);
            copied = at + length;
        }
        self.text += self.source(copied..span.end);
        self.line += self.line_of(span.end) - self.line_of(span.start);
    }
}
