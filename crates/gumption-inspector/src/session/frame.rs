//! One frame: all that the page asks for again and again.

use gumption::World;
use serde::Serialize;

use super::{InspectorState, RestartButton, WorldOwner};
use crate::console::ConsoleLine;
use crate::past::PastRange;
use crate::request::{FrameRequest, PauseCondition};
use crate::undo::Edits;
use crate::view::WorldView;
use crate::watching::HistoryEntry;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PageFrame {
    run: String,
    branch: u64,
    paused: bool,
    paused_because: Option<String>,
    speed: f64,
    restart: Option<RestartButton>,
    past: Option<PastRange>,
    /// The last tick, if this is a recording.
    recording_end: Option<u64>,
    /// Of the chosen agent, also once it is gone.
    changes: Vec<HistoryEntry>,
    is_history_cut: bool,
    stops: Vec<PauseCondition>,
    notes: Vec<ConsoleLine>,
    broken: Vec<ConsoleLine>,
    edits: Edits,
    #[serde(flatten)]
    world: WorldView,
}

impl InspectorState {
    pub(super) fn frame(&mut self, request: &FrameRequest, world: &mut World, stage: WorldOwner<'_>) -> PageFrame {
        if let Some(agent) = request.agent.filter(|_| !self.past.is_away()) {
            self.watching.choose(agent.0, world);
        }
        PageFrame {
            run: format!("{} {}", self.run.0, self.run.1),
            branch: self.branch,
            paused: self.is_paused,
            paused_because: self.paused_because.clone(),
            speed: self.speed,
            restart: self.restart.clone(),
            past: self.past.reach(world),
            recording_end: if let WorldOwner::Recording(_, left) = stage {
                Some(self.past.present().map_or(world.ticks(), |now| now.ticks()) + left)
            } else {
                None
            },
            changes: request
                .agent
                .map_or_else(Vec::new, |agent| self.watching.changes_after(agent.0, request.seen_change)),
            is_history_cut: request.agent.is_some_and(|agent| self.watching.is_cut(agent.0)),
            stops: self.watching.stops().cloned().collect(),
            notes: self.notes.after(request.seen_note),
            broken: self.notes.broken.clone(),
            edits: self.undo.edits(&self.tuner),
            world: self.viewer.world(request, world, stage.scene()),
        }
    }
}
