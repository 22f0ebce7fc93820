//! What a renaming has changed, and the uses of the old name that it has left.

use std::collections::BTreeSet;

use serde::Serialize;

use super::edits::Drafts;
use crate::values::shortened;

#[derive(Clone, Serialize)]
pub(crate) struct Renamed {
    pub old: String,
    #[serde(skip)]
    pub new: String,
    pub files: BTreeSet<String>,
    /// What the user should look at.
    pub left: Vec<LeftUse>,
    /// Every string and field that still has the old name.
    #[serde(skip)]
    pub possible: Vec<LeftUse>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct LeftUse {
    pub file: String,
    pub line: usize,
    /// Of the line.
    text: String,
    /// Where the name stands in one token.
    #[serde(skip)]
    starts: Vec<usize>,
}

/// Where the name stands as a whole word.
pub(super) fn word_starts<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_word_part = |letter: char| letter.is_alphanumeric() || letter == '_';
    let starts = text.match_indices(name).map(|(at, _)| at);
    starts.filter(move |at| !text[..*at].ends_with(is_word_part) && !text[at + name.len()..].starts_with(is_word_part))
}

impl LeftUse {
    pub fn at(file: &str, text: &str, starts: Vec<usize>) -> Option<Self> {
        let before = text[..*starts.first()?].matches('\n').count();
        Some(Self {
            file: file.into(),
            line: before + 1,
            text: shortened(text.lines().nth(before)?.trim(), 160),
            starts,
        })
    }

    /// In a file of which nothing is known: where the name is written as a field or as a string.
    pub fn search(file: &str, text: &str, name: &str) -> Vec<Self> {
        let is_use = |at: &usize| text[..*at].ends_with(['.', '"', '\'']) || text[at + name.len()..].starts_with(" =");
        word_starts(text, name).filter(is_use).filter_map(|at| Self::at(file, text, vec![at])).collect()
    }
}

impl Renamed {
    /// With each line once, in order.
    pub fn tidied(mut self) -> Self {
        self.left.sort();
        self.left.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
        self
    }
}

impl Drafts<'_> {
    pub(super) fn with_uses_renamed(&self, uses: &[LeftUse]) -> Option<Self> {
        let (mut drafts, mut renamed) = (self.clone(), self.renamed.clone()?);
        for LeftUse { file, starts, .. } in uses {
            let draft = drafts.draft(file).ok()?;
            for start in starts {
                let start = draft.now(*start).ok()?;
                draft.splice(start..start + renamed.old.len(), &renamed.new);
            }
            renamed.files.insert(file.clone());
        }
        renamed.left.retain(|left| !uses.contains(left));
        drafts.renamed = Some(renamed);
        Some(drafts)
    }
}
