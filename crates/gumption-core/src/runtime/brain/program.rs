//! What is known of an `ai.script` without its language: where its functions wait, and which locals they have there.
//!
//! A waiting script is a stack of frames in its behaviour's stash. Each frame has [`ScriptFrame::WORDS`] words, and one value
//! for each local of its wait. A local that is a table has an empty one there. It is kept in a hidden column, as memory
//! keeps tables, under the position of that value.

use std::sync::Arc;

use crate::base::diagnostic::Place;
use crate::base::value::Text;

/// A script's own function, and then all that it may run.
pub struct Program(pub Vec<Code>);

pub struct Code {
    /// Stands for the way by which the script comes to it, since a factory makes many functions of one text.
    pub key: u64,
    /// Stands for its text, wherever that is in its file.
    pub hash: u64,
    pub sites: Arc<[WaitSite]>,
}

/// One call of a method that waits.
pub struct WaitSite {
    pub kind: WaitKind,
    pub place: Option<Place>,
    pub locals: Vec<LocalName>,
    /// Its first argument, if that is written as a string.
    pub literal: Option<Text>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WaitKind {
    Time,
    Condition,
    Message,
    Act,
    MoveTo,
    LookAt,
    Follow,
    Flee,
    Wander,
    Flock,
    Run,
}

impl WaitKind {
    /// The waits that are a leaf about a place, each with that leaf's kind.
    pub const LEAVES: [(Self, &str); 6] = [
        (Self::MoveTo, "move_to"),
        (Self::LookAt, "look_at"),
        (Self::Follow, "follow"),
        (Self::Flee, "flee"),
        (Self::Wander, "wander"),
        (Self::Flock, "flock"),
    ];
}

pub struct LocalName {
    /// `None` for a loop's own state, or a part of an expression.
    pub name: Option<Text>,
    /// The code may read it after the wait. The others are kept only to be shown, if they are no tables.
    pub is_needed: bool,
}

#[derive(Clone, Copy)]
pub struct ScriptFrame {
    /// Indices into the program, and into that code's sites.
    pub code: usize,
    pub site: usize,
}

impl ScriptFrame {
    pub const WORDS: usize = 3;
}

impl Program {
    pub fn words_of(&self, ScriptFrame { code, site }: ScriptFrame) -> [u64; ScriptFrame::WORDS] {
        [self.0[code].key, self.0[code].hash, site as u64]
    }

    /// The frame that these words stand for, unless its code has changed.
    #[inline]
    pub fn frame(&self, words: &[u64]) -> Option<ScriptFrame> {
        let [key, hash, site] = *words else { return None };
        let mut alike = self.0.iter().enumerate().filter(|(_, code)| code.hash == hash);
        let exact = alike.clone().find(|(_, code)| code.key == key);
        let (code, found) = exact.or_else(|| alike.next().filter(|_| alike.next().is_none()))?;
        (site < found.sites.len() as u64).then_some(ScriptFrame { code, site: site as usize })
    }

    /// The frame that waits, of all these.
    #[inline]
    pub fn innermost(&self, words: &[u64]) -> Option<ScriptFrame> {
        self.frame(words.rchunks(ScriptFrame::WORDS).next()?)
    }

    #[inline]
    pub fn site(&self, ScriptFrame { code, site }: ScriptFrame) -> &WaitSite {
        &self.0[code].sites[site]
    }
}
