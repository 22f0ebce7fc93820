//! One frame: all that the page asks for again and again.

use gumption::{Scene, World};
use serde::Serialize;

use super::{InspectorState, RestartButton};
use crate::console::ConsoleLine;
use crate::past::PastRange;
use crate::request::{FrameRequest, PauseCondition};
use crate::tuner::Edits;
use crate::view::WorldView;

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
    stops: Vec<PauseCondition>,
    notes: Vec<ConsoleLine>,
    broken: Vec<ConsoleLine>,
    edits: Edits,
    #[serde(flatten)]
    world: WorldView,
}

impl InspectorState {
    pub(super) fn frame(&mut self, request: &FrameRequest, world: &mut World, scene: Option<&Scene>) -> PageFrame {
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
            stops: self.watching.stops().cloned().collect(),
            notes: self.notes.after(request.seen_note),
            broken: self.notes.broken.clone(),
            edits: self.tuner.edits(),
            world: self.viewer.world(request, world, scene, &self.watching),
        }
    }
}
