//! The keys of `config` or `world` that a brain declares.

use std::collections::BTreeMap;
use std::ops::Deref;

use super::Declaration;
use crate::base::value::Text;

/// In the order of their first declaration, and found by name without a scan.
#[derive(Clone, Default)]
pub struct Declarations {
    all: Vec<Declaration>,
    by_name: BTreeMap<Text, usize>,
}

impl Declarations {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn find(&self, name: &str) -> Option<&Declaration> {
        Some(&self.all[self.position(name)?])
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|declared| &*declared.name)
    }

    /// Adds a key whose name is new.
    pub fn push(&mut self, declared: Declaration) {
        self.by_name.insert(declared.name.clone(), self.all.len());
        self.all.push(declared);
    }
}

impl Deref for Declarations {
    type Target = [Declaration];

    fn deref(&self) -> &[Declaration] {
        &self.all
    }
}

impl<'a> IntoIterator for &'a Declarations {
    type Item = &'a Declaration;
    type IntoIter = std::slice::Iter<'a, Declaration>;

    fn into_iter(self) -> Self::IntoIter {
        self.all.iter()
    }
}
