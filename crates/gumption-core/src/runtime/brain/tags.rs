//! The words by which bodies and sounds are found.

use std::sync::Arc;

use crate::base::value::Text;

/// A set of words, of which any one is enough for a match.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tags {
    pub names: Arc<[Text]>,
    /// One bit for each name, by its hash. Sets whose bits do not meet share no name.
    pub bits: u64,
}

impl Tags {
    pub fn names(&self) -> &[Text] {
        &self.names
    }

    #[inline]
    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| **own == *name)
    }
}

/// Tags to look for.
pub trait TagSet {
    /// Whether a body with these tags has one of them.
    fn meets(&self, tags: &Tags) -> bool;
}

impl TagSet for Tags {
    #[inline]
    fn meets(&self, tags: &Tags) -> bool {
        self.bits & tags.bits != 0 && self.names().meets(tags)
    }
}

impl<Name: AsRef<str>> TagSet for [Name] {
    #[inline]
    fn meets(&self, tags: &Tags) -> bool {
        self.iter().any(|name| tags.has(name.as_ref()))
    }
}

impl FromIterator<Text> for Tags {
    fn from_iter<I: IntoIterator<Item = Text>>(names: I) -> Self {
        let names: Arc<[Text]> = names.into_iter().collect();
        let bits = names.iter().fold(0, |bits, name| bits | 1 << (xxhash_rust::xxh3::xxh3_64(name.as_bytes()) % 64));
        Self { names, bits }
    }
}
