//! Moves the bodies that have a radius: reads them from memory, has the crowd step them, and writes them back.
//!
//! Reading and stepping change nothing but each body's own move, so they run on any threads.

use std::hint::black_box;
use std::mem::take;

use glam::DVec2;
use gumption_crowd::{Activity, Body, LONGEST_STEP, Step};

use super::disc::{displacement, landing, leave_wall, read, stand, write};
use super::nearby::tagged;
use crate::base::agent_map::AgentMap;
use crate::base::simd::{has_lane, set_lane};
use crate::base::workers::{Workers, share};
use crate::runtime::spatial::{CrowdBuffers, CrowdRows, Ground, Map, PathFollower, Row, Steering, Stride, is_finite};
use crate::runtime::state::{Address, State};
use crate::runtime::update::TickContext;

/// A longer tick is taken in several steps: up to ten minutes of them, after which bodies stand for the rest of it.
const MOST_SECONDS: f64 = 0.1001;
const MOST_STEPS: usize = 6_000;
/// How many bodies without a move a thread takes at a time.
const BATCH: usize = 64;
/// Fewer bodies than this are done sooner than another thread wakes.
const LEAST_TO_SHARE: usize = 256;

type Followers = AgentMap<PathFollower>;

pub(super) fn step(world: &mut TickContext<'_>, dt: f64) {
    let Some(widest) = world.state.widest_radius().filter(|_| dt > 0.0) else { return };
    // Without a map the game moves every body.
    let map = world.state.space.map.clone().filter(|_| !world.state.space.game_moves());
    let mut buffers = take(&mut world.state.space.scratch.crowd);
    let mut followers = take(&mut world.state.space.facts.followers);
    let mut left = dt;
    for round in 0..MOST_STEPS {
        buffers.rows.fill(world.state, Some(&mut followers).filter(|_| map.is_some()));
        let active = buffers.rows.all.len();
        if active == 0 {
            break;
        }
        buffers.read(world, map.as_ref(), &mut followers, (left, round == 0));
        let fastest = buffers.crowd.bodies.iter().map(|body| body.speed).fold(0.0, f64::max);
        let steps = (left / MOST_SECONDS.min(LONGEST_STEP / fastest)).ceil();
        let seconds = left / steps;
        if let Some(map) = &map {
            buffers.add_resting(world.state, map, widest, seconds);
            buffers.crowd.prepare(seconds);
        }
        buffers.take_steps(world, map.as_ref(), &mut followers, seconds);

        let CrowdBuffers { crowd, rows, strides, .. } = &buffers;
        for (index, ((row, body), stride)) in rows.all.iter().zip(&crowd.bodies).zip(strides).enumerate() {
            if index < active || (stride.step.intent != DVec2::ZERO && body.activity == Activity::Resting) {
                write(world.state, row.at, (body, stride), seconds);
            }
            if stride.may_end
                && let (Some(follower), Some(map)) = (followers.get_mut(&row.agent), &map)
                && let ground = world.state.ground_at(map, row.at)
                && let Some(stage) = follower.conclude(world.state, &ground, row, (body, stride), seconds)
            {
                follower.finish(world, row.agent, stage);
            }
        }
        left -= seconds;
        let is_still = |(body, Stride { step, .. }): (&Body, &Stride)| match body.activity {
            Activity::Walking => false,
            Activity::Fixed => true,
            Activity::Idle | Activity::Resting => step.velocity == DVec2::ZERO && step.intent == DVec2::ZERO,
        };
        if steps <= 1.0 || crowd.bodies.iter().zip(strides).all(is_still) {
            break;
        }
    }
    (world.state.space.scratch.crowd, world.state.space.facts.followers) = (buffers, followers);
}

impl State {
    /// The map is a copy of the state's own, so that the state can be changed meanwhile. A body that never walks needs no
    /// ground for its width.
    #[inline]
    pub(super) fn ground_at<'a>(&self, map: &'a Map, at: Address) -> Ground<'a> {
        map.ground(self.space.facts.up, self.body_at(at).filter(|body| body.moves))
    }
}

impl CrowdRows {
    /// Lists the bodies whose moves are under way, and then the others that are not at rest.
    fn fill(&mut self, state: &mut State, followers: Option<&mut Followers>) {
        state.index_bodies();
        self.all.clear();
        self.by_page.clear();
        for page in followers.into_iter().flat_map(Followers::pages_mut) {
            let before = self.all.len();
            for (entry, (agent, follower)) in page.iter().enumerate().filter(|(_, (_, one))| !one.stage.has_ended()) {
                let Some((at, position)) = state.find_body(*agent) else { continue };
                if state.radius_at(at) == 0.0 || !is_finite(position) || has_lane(state.block(at).leaving, at.lane) {
                    continue;
                }
                if let Steering::Flock(tags, _) = &follower.steering {
                    state.build_trees(tagged(Some(tags)));
                }
                set_lane(&mut state.block_mut(at).restless, at.lane, false);
                state.space.index.resting.remove(*agent);
                self.all.push(Row { agent: *agent, at, entry });
            }
            self.by_page.push(self.all.len() - before);
        }
        state.visit_restless(|agent, at| self.all.push(Row { agent, at, entry: 0 }));
    }

    /// Does the work for each row, given its number, its move if it has one, and its item.
    fn for_each<T: Send>(
        &self,
        workers: Option<&dyn Workers>,
        followers: &mut Followers,
        items: &mut [T],
        work: impl Fn(usize, &Row, Option<&mut PathFollower>, &mut T) + Sync,
    ) {
        let (mut pages, mut left) = (followers.pages_mut().zip(&self.by_page).filter(|(_, count)| **count > 0), items);
        let batches = std::iter::from_fn(|| {
            let (page, count) = pages.next().unwrap_or((&mut [], &BATCH));
            let first = self.all.len() - left.len();
            Some((first, page, left.split_off_mut(..left.len().min(*count)).filter(|items| !items.is_empty())?))
        });
        share(workers.filter(|_| self.all.len() >= LEAST_TO_SHARE), batches, |(first, page, items)| {
            // Paths lie anywhere in memory. Read in a loop of their own, the cache misses overlap.
            black_box(
                page.iter().filter_map(|(_, follower)| follower.ahead().first()).fold(0, |any, cell| any | cell.x),
            );
            for ((index, row), item) in (first..).zip(&self.all[first..]).zip(items) {
                work(index, row, page.get_mut(row.entry).map(|(_, follower)| follower), item);
            }
        });
    }
}

impl CrowdBuffers {
    /// `left` is what is left of the tick.
    fn read(
        &mut self,
        world: &TickContext<'_>,
        map: Option<&Map>,
        followers: &mut Followers,
        (left, is_first): (f64, bool),
    ) {
        let state = &*world.state;
        self.crowd.bodies.resize(self.rows.all.len(), Body::default());
        self.rows.for_each(world.workers, followers, &mut self.crowd.bodies, |_, row, follower, body| {
            *body = read(state, row.agent, row.at);
            let moved = || displacement(state, row.at) / left;
            let velocity = match (map.map(|map| state.ground_at(map, row.at)), follower) {
                (Some(ground), Some(follower)) if follower.link(&ground).is_some() => {
                    body.is_passing = true;
                    moved()
                }
                (_, Some(_)) if body.activity == Activity::Fixed => DVec2::ZERO,
                (Some(ground), Some(follower)) => {
                    return follower.steer(state, &ground, row.agent, body, left.min(MOST_SECONDS));
                }
                (Some(ground), None) if body.activity != Activity::Fixed => {
                    let foothold = stand(&ground, body, None);
                    return leave_wall(&ground, body, foothold);
                }
                _ if is_first => moved(),
                _ => body.velocity,
            };
            (body.velocity, body.intent, body.activity, body.speed) = (velocity, velocity, Activity::Fixed, 0.0);
        });
    }

    /// Adds the bodies at rest that the others could meet.
    fn add_resting(&mut self, state: &State, map: &Map, widest: f64, seconds: f64) {
        if state.space.index.resting.is_empty(0) {
            return;
        }
        for body in &self.crowd.bodies {
            let reach = body.radius + body.lookahead(seconds) + widest;
            state.visit_resting(body.position, reach, |agent| self.resting.push(agent));
        }
        self.resting.sort_unstable();
        self.resting.dedup();
        for (agent, at) in self.resting.drain(..).filter_map(|agent| Some((agent, state.agents.find(agent)?))) {
            let mut body = read(state, agent, at);
            stand(&state.ground_at(map, at), &mut body, None);
            let activity = if body.activity == Activity::Idle { Activity::Resting } else { body.activity };
            self.crowd.bodies.push(Body { activity, ..body });
            self.rows.all.push(Row { agent, at, entry: 0 });
        }
    }

    fn take_steps(&mut self, world: &TickContext<'_>, map: Option<&Map>, followers: &mut Followers, seconds: f64) {
        let (Self { crowd, strides, rows, .. }, state) = (self, &*world.state);
        strides.resize(crowd.bodies.len(), Stride::default());
        rows.for_each(world.workers, followers, strides, |index, row, follower, stride| {
            let (body, ground) = (&crowd.bodies[index], map.map(|map| state.ground_at(map, row.at)));
            let step = match &ground {
                Some(ground) => crowd.step(index, ground),
                None => Step { velocity: body.velocity, ..Step::default() },
            };
            let position = landing(ground.as_ref(), state.space.up(), body, body.position + step.velocity * seconds);
            *stride = Stride { step, position, heading: None, may_end: false };
            if let (Some(follower), Some(ground)) = (follower, &ground) {
                follower.note_step(state, ground, row.agent, (body, stride), seconds);
            }
        });
    }
}
