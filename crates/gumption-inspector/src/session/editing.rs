//! Gives the editor its work. That loads the project, so it is done with the reply, away from the game's thread.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, PoisonError};

use gumption::World;
use serde::Serialize;

use super::{InspectorState, WorldOwner};
use crate::editor::{EditRequest, Editor, GameCode};
use crate::request::Refusal;
use crate::source::FileChange;
use crate::transport::PageReply;
use crate::tuner::Tuner;

enum Purpose {
    Edit { label: String },
    Save { tuner: Tuner },
    Undo { is_redo: bool },
}

/// A change of the files that is under way, and what it has written if it succeeds.
pub(super) struct PendingWrite {
    purpose: Purpose,
    written: Receiver<Vec<FileChange>>,
}

impl InspectorState {
    pub(super) fn with_editor<T: Serialize>(
        &self,
        world: &World,
        stage: WorldOwner<'_>,
        work: impl FnOnce(&mut Editor) -> Result<T, Refusal> + Send + 'static,
    ) -> PageReply {
        let (editor, code) = (Arc::clone(&self.editor), GameCode::of(world, stage.scene()));
        PageReply::later(move || {
            let mut editor = editor.lock().unwrap_or_else(PoisonError::into_inner);
            editor.refresh(code);
            work(&mut editor).map_err(|refusal| refusal.0)
        })
    }

    fn write<T: Serialize>(
        &mut self,
        world: &World,
        stage: WorldOwner<'_>,
        purpose: Purpose,
        work: impl FnOnce(&mut Editor) -> Result<(Vec<FileChange>, T), Refusal> + Send + 'static,
    ) -> PageReply {
        let (sender, written) = mpsc::channel();
        self.pending_write = Some(PendingWrite { purpose, written });
        self.with_editor(world, stage, move |editor| {
            let (files, answer) = work(editor)?;
            drop(sender.send(files));
            Ok(answer)
        })
    }

    pub(super) fn edit(&mut self, request: EditRequest, world: &World, stage: WorldOwner<'_>) -> PageReply {
        if request.is_trial {
            return self.with_editor(world, stage, move |editor| editor.edit(&request));
        }
        self.finish_write(true);
        self.write(world, stage, Purpose::Edit { label: request.label.clone() }, move |editor| {
            editor.edit(&request).map(|mut outcome| (std::mem::take(&mut outcome.changes), outcome))
        })
    }

    pub(super) fn save(&mut self, world: &World, stage: WorldOwner<'_>) -> PageReply {
        let tuner = self.tuner.clone();
        self.write(world, stage, Purpose::Save { tuner: tuner.clone() }, move |editor| tuner.save(editor))
    }

    pub(super) fn undo(
        &mut self,
        is_redo: bool,
        world: &mut World,
        stage: WorldOwner<'_>,
    ) -> Result<PageReply, Refusal> {
        let (files, said) = self.undo.next(is_redo)?;
        if files.is_empty() {
            self.go_on_from_here(world, stage);
            self.undo.step(is_redo, files, &mut self.tuner, |tuner, wanted| tuner.change_to(wanted, world))?;
            return Ok(PageReply::new(said));
        }
        Ok(self.write(world, stage, Purpose::Undo { is_redo }, move |editor| Ok((editor.revert(&files)?, said))))
    }

    /// Whether the change that is under way will alter the tuned values.
    pub(super) fn is_saving(&self) -> bool {
        self.pending_write.as_ref().is_some_and(|pending| match pending.purpose {
            Purpose::Edit { .. } => false,
            Purpose::Save { .. } => true,
            Purpose::Undo { is_redo } => self.undo.is_of_tuner(is_redo),
        })
    }

    /// Takes in what has been written. A page sends its changes one by one, so only one from a second page has to wait.
    pub(super) fn finish_write(&mut self, should_wait: bool) {
        let Some(PendingWrite { written, .. }) = &self.pending_write else { return };
        let files = match written.try_recv() {
            Err(TryRecvError::Empty) if should_wait => written.recv().ok(),
            Err(TryRecvError::Empty) => return,
            received => received.ok(),
        };
        let Some((PendingWrite { purpose, .. }, files)) = self.pending_write.take().zip(files) else { return };
        match purpose {
            Purpose::Edit { label } => self.undo.add(&label, files, None),
            Purpose::Save { tuner } => {
                self.tuner = Tuner::default();
                self.undo.add("the save", files, Some(tuner).filter(|tuner| *tuner != self.tuner));
            }
            // A save does not change what the game has, so neither does taking it back.
            Purpose::Undo { is_redo } => drop(self.undo.step(is_redo, files, &mut self.tuner, |tuner, wanted| {
                *tuner = wanted;
                Ok(())
            })),
        }
    }
}
