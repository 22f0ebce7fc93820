//! The agents that are in view.

use gumption::{Agent, Up, Value, Vector, World};
use serde::Serialize;

use super::listing::doing;
use super::{Viewer, map};
use crate::request::{AgentText, Area};

/// Of more than this, an even sample is drawn.
const MOST_BODIES: usize = 12_000;
/// Bars, paths and cones are drawn for all when no more than this have any, and a cell has at least so many pixels.
const MOST_DETAILED: usize = 150;
const DETAILED_SCALE: f32 = 9.0;
/// What each is doing is written under it when no more than this move.
const MOST_CAPTIONED: usize = 12;

/// Lowest layer first.
#[derive(Default, Serialize)]
pub(super) struct Bodies {
    id: Vec<AgentText>,
    brain: Vec<usize>,
    style: Vec<usize>,
    x: Vec<f32>,
    y: Vec<f32>,
    /// Only on a mesh.
    height: Vec<f32>,
    /// Only when there is room to draw them; zero for a body without a radius.
    velocity: Vec<[f32; 2]>,
    details: Vec<Detail>,
    bounds: Option<[f32; 4]>,
}

#[derive(Serialize)]
struct Detail {
    index: usize,
    heading: Option<f64>,
    label: Option<String>,
    badge: Option<String>,
    bars: Vec<f64>,
    path: Vec<[f32; 2]>,
    cones: Vec<map::ConeView>,
}

impl Viewer {
    pub(super) fn flat(&self, position: Vector) -> [f32; 2] {
        [position.x, if self.uses_z { position.z } else { position.y }]
    }

    pub(super) fn position(&self, world: &World, agent: Agent) -> Option<[f32; 2]> {
        let position = self.flat(world.value(agent, "position").ok()?.as_vector()?);
        position.iter().all(|part| part.is_finite()).then_some(position)
    }

    pub(super) fn bodies(&mut self, world: &World, area: Option<Area>, chosen: Option<Agent>) -> Bodies {
        let mut order: Vec<usize> = (0..self.code.len()).collect();
        order.sort_by(|a, b| self.looks[*a].layer.total_cmp(&self.looks[*b].layer));
        let (mut low, mut high) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
        let mut seen = Vec::new();
        for index in order {
            let brain = &self.code[index].0;
            let Ok(positions) = brain.key::<Vector>("position").and_then(|key| world.read_column(brain, &key)) else {
                continue;
            };
            for (agent, at) in world.agents_of(brain).zip(positions).filter(|(_, at)| (at.x + at.y + at.z).is_finite())
            {
                low = [low[0].min(at.x), low[1].min(at.y), low[2].min(at.z)];
                high = [high[0].max(at.x), high[1].max(at.y), high[2].max(at.z)];
                let [x, y] = self.flat(at);
                if area.is_none_or(|area| x >= area.left && x <= area.right && y >= area.top && y <= area.bottom) {
                    seen.push((agent, index, at));
                }
            }
        }
        let mut bodies = Bodies::default();
        if low[0] <= high[0] {
            bodies.bounds =
                Some(if self.uses_z { [low[0], low[2], high[0], high[2]] } else { [low[0], low[1], high[0], high[1]] });
            // The margin keeps the view from flipping back and forth.
            let (used, other) = if self.uses_z { (2, 1) } else { (1, 2) };
            let is_guessed = world.up() == Up::Z && world.grid().is_none() && world.mesh().is_none();
            self.uses_z ^= is_guessed && high[other] - low[other] > 4.0 * (high[used] - low[used]);
        }
        let stride = seen.len().div_ceil(MOST_BODIES);
        for (nth, (agent, index, at)) in seen.into_iter().enumerate() {
            if nth % stride != 0 && Some(agent) != chosen {
                continue;
            }
            let style = self.looks[index].style_of(world, agent);
            if !self.looks[index].styles[style].hidden {
                bodies.id.push(AgentText(agent));
                bodies.brain.push(index);
                bodies.style.push(style);
                let [x, y, height] = if self.uses_z { [at.x, at.z, at.y] } else { [at.x, at.y, at.z] };
                bodies.x.push(x);
                bodies.y.push(y);
                bodies.height.extend(world.mesh().map(|_| height));
            }
        }
        let has_room =
            area.is_none_or(|area| area.scale >= DETAILED_SCALE) || world.grid().is_none() && world.mesh().is_none();
        if has_room && self.code.iter().any(|(brain, _)| brain.radius().is_some()) {
            let velocity = |(id, brain): (&AgentText, &usize)| {
                let velocity =
                    self.code[*brain].0.radius().and_then(|_| world.value(id.0, "velocity").ok()?.as_vector());
                self.flat(velocity.unwrap_or_default()).map(|part| (part * 16.0).round() / 16.0)
            };
            bodies.velocity = bodies.id.iter().zip(&bodies.brain).map(velocity).collect();
        }
        bodies.details = self.details(world, &bodies, has_room, chosen);
        bodies
    }

    fn details(&self, world: &World, bodies: &Bodies, has_room: bool, chosen: Option<Agent>) -> Vec<Detail> {
        let look = |index: usize| &self.looks[bodies.brain[index]];
        let mut shown: Vec<usize> =
            (0..bodies.id.len()).filter(|index| has_room && look(*index).has_details()).collect();
        if shown.len() > MOST_DETAILED {
            shown.retain(|index| look(*index).moves);
        }
        if shown.len() > MOST_DETAILED {
            shown.clear();
        }
        shown.extend(bodies.id.iter().position(|id| Some(id.0) == chosen).filter(|index| !shown.contains(index)));
        let is_sparse = shown.iter().filter(|index| look(**index).moves).count() <= MOST_CAPTIONED;
        let detail = |index: usize| {
            let (agent, look) = (bodies.id[index].0, look(index));
            let number = |key: &str| world.value(agent, key).ok().as_ref().and_then(Value::as_number);
            let is_captioned = is_sparse || Some(agent) == chosen;
            let caption = || Some(doing(world, agent, 2)).filter(|text| look.moves && !text.is_empty());
            Detail {
                index,
                heading: number("heading"),
                label: if is_captioned { look.label_of(world, agent).or_else(caption) } else { None },
                badge: look.badge_of(world, agent),
                bars: look.bars.iter().map(|bar| number(&bar.key).unwrap_or(0.0)).collect(),
                path: self.path(world, agent),
                cones: self.cones(world, agent, Some(agent) == chosen),
            }
        };
        shown.into_iter().map(detail).collect()
    }
}
