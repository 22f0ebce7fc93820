//! What the page is shown. Everything here is bounded, however large the world.

mod agent;
mod bodies;
mod catalog;
mod ground;
mod listing;
mod look;
mod values;

use std::time::{Duration, Instant};

use gumption::{Scene, World};
use serde::Serialize;

pub(crate) use self::agent::scores;
use self::look::Look;
use self::values::Entry;
pub(crate) use self::values::{Excerpt, shortened, shown};
use crate::notes::Note;
use crate::past::Reach;
use crate::request::{FrameRequest, Handle, Stop};
use crate::session::{Code, Session};
use crate::tuner::Edits;

const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// What is kept from frame to frame.
pub(crate) struct Viewer {
    /// Tells this run from an earlier one at the same address.
    run: String,
    revision: u64,
    code: Code,
    /// One for each brain.
    looks: Vec<Look>,
    /// Goes up when the world has been replaced, after which a grid's own revision says nothing.
    epoch: u64,
    /// With the tick and the moment at which it was made.
    report: Option<(Vec<Entry>, u64, Instant)>,
    /// The world is seen from above with y pointing up, as many 3D games have it.
    uses_z: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Frame {
    run: String,
    revision: u64,
    branch: u64,
    tick: u64,
    time: f64,
    paused: bool,
    paused_because: Option<String>,
    speed: f64,
    population: usize,
    suggested: Option<Handle>,
    past: Option<Reach>,
    stops: Vec<Stop>,
    has_grid: bool,
    grid: Option<ground::Ground>,
    bodies: bodies::Bodies,
    sounds: Vec<ground::Sound>,
    report: Vec<Entry>,
    shared: Vec<Entry>,
    notes: Vec<Note>,
    broken: Vec<Note>,
    edits: Edits,
    agent: Option<agent::AgentView>,
}

pub(crate) fn frame(session: &mut Session, request: &FrameRequest, world: &mut World, scene: Option<&Scene>) -> Frame {
    let chosen = request.agent.map(|agent| agent.0);
    if let Some(agent) = chosen.filter(|_| !session.past.is_away()) {
        session.watching.choose(agent, world);
    }
    let viewer = &mut session.viewer;
    Frame {
        run: viewer.run.clone(),
        revision: viewer.revision,
        branch: session.branch,
        tick: world.ticks(),
        time: world.time(),
        paused: session.is_paused,
        paused_because: session.paused_because.clone(),
        speed: session.speed,
        population: world.agent_count(),
        suggested: viewer
            .by_interest()
            .into_iter()
            .find_map(|index| world.agents_of(&viewer.code[index].0).next())
            .map(Handle),
        past: session.past.reach(world),
        stops: session.watching.stops().cloned().collect(),
        has_grid: world.grid().is_some(),
        grid: ground::Ground::unless_seen(world, viewer.epoch, request.seen_grid.as_deref()),
        bodies: viewer.bodies(world, request.area, chosen),
        sounds: ground::sounds(world),
        report: scene.map_or_else(Vec::new, |scene| viewer.report(world, scene)),
        shared: values::entries(world.shared_memory()),
        notes: session.notes.after(request.seen_note),
        broken: session.notes.broken.clone(),
        edits: session.tuner.edits(),
        agent: chosen.and_then(|agent| viewer.agent(world, agent, request, &session.watching).ok()),
    }
}

impl Viewer {
    pub fn new(run: String) -> Self {
        Self { run, revision: 0, code: Code::new(), looks: Vec::new(), epoch: 0, report: None, uses_z: false }
    }

    pub fn follow(&mut self, code: Code) {
        // As text, a NaN in `config` equals itself.
        let is_same = |(new, old): (&(_, Vec<_>), &(_, Vec<_>))| {
            new == old || (new.0 == old.0 && format!("{:?}", new.1) == format!("{:?}", old.1))
        };
        if code.len() != self.code.len() || !code.iter().zip(&self.code).all(is_same) {
            self.looks = code.iter().map(|(brain, _)| Look::of(brain)).collect();
            (self.code, self.revision, self.report) = (code, self.revision + 1, None);
        }
    }

    pub fn forget_world(&mut self) {
        (self.epoch, self.report) = (self.epoch + 1, None);
    }

    pub fn forget_report(&mut self) {
        self.report = None;
    }

    /// The indices of the brains, those with the most to show first.
    fn by_interest(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.code.len()).collect();
        order.sort_by_key(|index| std::cmp::Reverse(self.code[*index].0.behaviours().len()));
        order
    }

    fn report(&mut self, world: &World, scene: &Scene) -> Vec<Entry> {
        self.report.take_if(|(_, tick, made)| *tick != world.ticks() && made.elapsed() > REPORT_INTERVAL);
        let make = || {
            // `report` could write, and looking must not change the run.
            let mut copy = World::new(0);
            copy.rewind(&world.snapshot());
            (values::flattened(&scene.report(&mut copy)), world.ticks(), Instant::now())
        };
        self.report.get_or_insert_with(make).0.clone()
    }
}
