//! What the page is shown. Everything here is bounded, however large the world.

mod agent;
mod bodies;
mod catalog;
mod listing;
mod look;
mod map;
mod mesh;
mod search;
mod tactics;

use std::time::{Duration, Instant};

use gumption::{Brain, Scene, Up, Value, World};
use serde::Serialize;

pub(crate) use self::agent::{evaluate, scores};
use self::look::BrainLook;
use crate::request::{AgentText, FrameRequest};
use crate::values::{self, EntryView};

/// Each brain with the values of its `config`.
pub(crate) type LoadedBrains = Vec<(Brain, Vec<Value>)>;

const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// What is kept from frame to frame.
#[derive(Default)]
pub(crate) struct Viewer {
    revision: u64,
    code: LoadedBrains,
    /// One for each brain.
    looks: Vec<BrainLook>,
    /// Goes up when the world has been replaced, after which a grid's own revision says nothing.
    epoch: u64,
    /// With the tick and the moment at which it was made.
    report: Option<(Vec<EntryView>, u64, Instant)>,
    /// The world is seen from above with y pointing up, as many 3D games have it. For one that does not say, it is a guess.
    uses_z: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct WorldView {
    revision: u64,
    tick: u64,
    time: f64,
    population: usize,
    suggested: Option<AgentText>,
    has_grid: bool,
    has_mesh: bool,
    mesh: Option<mesh::MeshView>,
    grid: Option<map::GridView>,
    bodies: bodies::Bodies,
    sounds: Vec<map::SoundView>,
    influence: Option<tactics::InfluenceView>,
    report: Vec<EntryView>,
    shared: Vec<EntryView>,
    agent: Option<agent::AgentView>,
}

impl Viewer {
    pub fn world(&mut self, request: &FrameRequest, world: &mut World, scene: Option<&Scene>) -> WorldView {
        if world.up() == Up::Y || world.grid().is_some() || world.mesh().is_some() {
            self.uses_z = world.up() == Up::Y;
        }
        let chosen = request.agent.map(|agent| agent.0);
        let suggested = self.by_interest().into_iter().find_map(|index| world.agents_of(&self.code[index].0).next());
        WorldView {
            revision: self.revision,
            tick: world.ticks(),
            time: world.time(),
            population: world.agent_count(),
            suggested: suggested.map(AgentText),
            has_mesh: world.mesh().is_some(),
            mesh: mesh::MeshView::unless_seen(world, request.seen_mesh.as_deref()),
            has_grid: world.grid().is_some(),
            grid: map::GridView::unless_seen(world, self.epoch, request.seen_grid.as_deref()),
            bodies: self.bodies(world, request.area, chosen),
            sounds: self.sounds(world),
            influence: self.influence(world, request),
            report: scene.map_or_else(Vec::new, |scene| self.report(world, scene)),
            shared: values::entries(world.shared_memory()),
            agent: chosen.and_then(|agent| self.agent(world, agent, request).ok()),
        }
    }

    pub fn follow(&mut self, code: LoadedBrains) {
        // As text, a NaN in `config` equals itself.
        let is_same = |(new, old): (&(_, Vec<_>), &(_, Vec<_>))| {
            new == old || (new.0 == old.0 && format!("{:?}", new.1) == format!("{:?}", old.1))
        };
        if code.len() != self.code.len() || !code.iter().zip(&self.code).all(is_same) {
            self.looks = code.iter().map(|(brain, _)| BrainLook::of(brain)).collect();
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

    fn report(&mut self, world: &World, scene: &Scene) -> Vec<EntryView> {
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
