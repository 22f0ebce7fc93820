//! One frame: all that the page asks for again and again.

use gumption::{Scene, World};
use serde::Serialize;

use super::{Restart, Session};
use crate::notes::Note;
use crate::past::Reach;
use crate::request::{FrameRequest, Stop};
use crate::tuner::Edits;
use crate::view::WorldView;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Frame {
    run: String,
    branch: u64,
    paused: bool,
    paused_because: Option<String>,
    speed: f64,
    restart: Option<Restart>,
    past: Option<Reach>,
    stops: Vec<Stop>,
    notes: Vec<Note>,
    broken: Vec<Note>,
    edits: Edits,
    #[serde(flatten)]
    world: WorldView,
}

impl Session {
    pub(super) fn frame(&mut self, request: &FrameRequest, world: &mut World, scene: Option<&Scene>) -> Frame {
        if let Some(agent) = request.agent.filter(|_| !self.past.is_away()) {
            self.watching.choose(agent.0, world);
        }
        Frame {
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
