//! Undo and redo, for edits of the files and for tuned values alike.

use std::time::{Duration, Instant};

use gumption::Brain;
use serde::Serialize;

use crate::request::Refusal;
use crate::source::FileChange;
use crate::tuner::Tuner;

const MOST_STEPS: usize = 200;
/// Changes of one value that follow each other this closely are one drag.
const DRAG_GAP: Duration = Duration::from_millis(700);

#[derive(Clone)]
struct UndoStep {
    label: String,
    files: Vec<FileChange>,
    /// The unsaved values to go back to, if it changed those.
    tuner: Option<Tuner>,
}

#[derive(Clone, Default)]
pub(crate) struct UndoHistory {
    undos: Vec<UndoStep>,
    redos: Vec<UndoStep>,
    last_tuned: Option<Instant>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Edits {
    unsaved: Vec<String>,
    undo: Option<String>,
    redo: Option<String>,
    was_saved: bool,
}

impl UndoHistory {
    pub fn edits(&self, tuner: &Tuner) -> Edits {
        let [undo, redo] = [&self.undos, &self.redos].map(|steps| steps.last().map(|step| step.label.clone()));
        let was_saved = self.undos.last().is_some_and(|step| step.tuner.is_some() && !step.files.is_empty());
        Edits { unsaved: tuner.unsaved(), undo, redo, was_saved }
    }

    pub fn add(&mut self, label: &str, files: Vec<FileChange>, tuner: Option<Tuner>) {
        let last_tuned = std::mem::replace(&mut self.last_tuned, files.is_empty().then(Instant::now));
        let goes_on = files.is_empty()
            && last_tuned.is_some_and(|last| last.elapsed() < DRAG_GAP)
            && self.undos.last().is_some_and(|last| last.label == label);
        if !goes_on && (tuner.is_some() || !files.is_empty()) {
            self.undos.push(UndoStep { label: label.into(), files, tuner });
            self.undos.drain(..self.undos.len().saturating_sub(MOST_STEPS));
            self.redos.clear();
        }
    }

    fn last(&self, is_redo: bool) -> Result<&UndoStep, Refusal> {
        let (steps, word) = if is_redo { (&self.redos, "redo") } else { (&self.undos, "undo") };
        steps.last().ok_or_else(|| format!("there is nothing to {word}").into())
    }

    /// The changes of files that the next step takes back, and a sentence for when it has.
    pub fn next(&self, is_redo: bool) -> Result<(Vec<FileChange>, String), Refusal> {
        let UndoStep { label, files, .. } = self.last(is_redo)?;
        Ok((files.clone(), format!("{} {label}.", if is_redo { "Redid" } else { "Undid" })))
    }

    /// Whether the next step changes the tuned values.
    pub fn is_of_tuner(&self, is_redo: bool) -> bool {
        self.last(is_redo).is_ok_and(|step| step.tuner.is_some())
    }

    /// Takes the next step, whose files have been taken back by these changes.
    pub fn step(
        &mut self,
        is_redo: bool,
        files: Vec<FileChange>,
        tuner: &mut Tuner,
        restore: impl FnOnce(&mut Tuner, Tuner) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let UndoStep { label, tuner: wanted, .. } = self.last(is_redo)?.clone();
        let before = wanted.as_ref().map(|_| tuner.clone());
        wanted.map_or(Ok(()), |wanted| restore(tuner, wanted))?;
        let (from, to) = if is_redo { (&mut self.redos, &mut self.undos) } else { (&mut self.undos, &mut self.redos) };
        from.pop();
        to.push(UndoStep { label, files, tuner: before });
        self.last_tuned = None;
        Ok(())
    }

    /// Going back to earlier tunings must not bring back what a file had then. A save's own step brings that file back.
    pub fn follow_reload(&mut self, brain: &Brain) {
        for steps in [&mut self.undos, &mut self.redos] {
            let since_a_save = steps.iter_mut().rev().take_while(|step| step.files.is_empty() || step.tuner.is_none());
            since_a_save.filter_map(|step| step.tuner.as_mut()).for_each(|tuner| drop(tuner.rebase(brain)));
        }
    }
}
