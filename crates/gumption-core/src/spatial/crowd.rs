//! Moves the bodies that have a radius: reads them from memory, has the crowd step them, and writes them back.

use std::mem::take;
use std::sync::{Mutex, PoisonError};

use glam::DVec2;
use gumption_crowd::{Activity, Body, LONGEST_STEP, Step};

use super::disc::{displacement, leave_wall, read, stand, write};
use crate::base::simd::{has_lane, set_lane};
use crate::base::value::Agent;
use crate::base::workers::Workers;
use crate::runtime::spatial::{CrowdBuffers, Ground, Map, PathFollower, is_finite};
use crate::runtime::state::{Address, State};
use crate::runtime::update::TickContext;

/// A longer tick is taken in several steps: up to ten minutes of them, after which bodies stand for the rest of it.
const MOST_SECONDS: f64 = 0.1001;
const MOST_STEPS: usize = 6_000;
/// How many bodies a thread takes at a time.
const BATCH: usize = 256;

pub(super) fn step(world: &mut TickContext<'_>, dt: f64) {
    let Some(widest) = world.state.widest_radius().filter(|_| dt > 0.0) else { return };
    let map = world.state.space.map.clone().filter(|_| !world.state.space.game_moves());
    let mut buffers = take(&mut world.state.space.scratch.crowd);
    let mut followers = take(&mut world.state.space.facts.followers);
    let mut left = dt;
    for round in 0..MOST_STEPS {
        let state = &mut *world.state;
        state.index_bodies();
        buffers.rows.clear();
        buffers.crowd.bodies.clear();
        if let Some(map) = &map {
            followers.iter_mut().for_each(|(agent, follower)| buffers.add_walker(state, map, *agent, follower, left));
        }
        let walkers = buffers.rows.len();
        state.visit_restless(|agent, at| buffers.rows.push((agent, at)));
        for &(agent, at) in &buffers.rows[walkers..] {
            let mut body = read(state, agent, at);
            if map.is_none() || body.activity == Activity::Fixed {
                let velocity = if round == 0 { displacement(state, at) / dt } else { body.velocity };
                body = Body { velocity, intent: velocity, activity: Activity::Fixed, speed: 0.0, ..body };
            } else if let Some(map) = &map {
                let ground = state.ground_at(map, at);
                let foothold = stand(&ground, &mut body, None);
                leave_wall(&ground, &mut body, foothold);
            }
            buffers.crowd.bodies.push(body);
        }

        let fastest = buffers.crowd.bodies.iter().map(|body| body.speed).fold(0.0, f64::max);
        let steps = (left / MOST_SECONDS.min(LONGEST_STEP / fastest)).ceil();
        let (seconds, active) = (left / steps, buffers.rows.len());
        if active == 0 {
            break;
        }
        if let Some(map) = &map {
            buffers.add_resting(state, map, widest, seconds);
        }
        buffers.take_steps(state, map.as_ref(), world.workers, seconds);

        let mut moves = followers.iter_mut();
        for (index, ((&(agent, at), body), step)) in
            buffers.rows.iter().zip(&buffers.crowd.bodies).zip(&buffers.steps).enumerate()
        {
            if index >= active && (step.intent == DVec2::ZERO || body.activity != Activity::Resting) {
                continue;
            }
            let ground = map.as_ref().map(|map| world.state.ground_at(map, at));
            write(world.state, ground.as_ref(), at, (body, step), seconds);
            if index < walkers
                && let (Some((_, follower)), Some(ground)) = (moves.find(|(owner, _)| **owner == agent), &ground)
                && let Some(stage) = follower.take_step(world.state, ground, (agent, at), (body, step), seconds)
            {
                follower.finish(world, agent, stage);
            }
        }
        left -= seconds;
        let is_still = |(body, step): (&Body, &Step)| match body.activity {
            Activity::Walking => false,
            Activity::Fixed => true,
            Activity::Idle | Activity::Resting => step.velocity == DVec2::ZERO && step.intent == DVec2::ZERO,
        };
        if steps <= 1.0 || buffers.crowd.bodies.iter().zip(&buffers.steps).all(is_still) {
            break;
        }
    }
    (world.state.space.scratch.crowd, world.state.space.facts.followers) = (buffers, followers);
}

impl State {
    /// The map is a copy of the state's own, so that the state can be changed meanwhile.
    #[inline]
    pub(super) fn ground_at<'a>(&self, map: &'a Map, at: Address) -> Ground<'a> {
        map.ground(self.space.facts.up, self.body_at(at))
    }
}

impl CrowdBuffers {
    /// Adds the body if it has a radius and a move that is under way.
    fn add_walker(&mut self, state: &mut State, map: &Map, agent: Agent, follower: &mut PathFollower, dt: f64) {
        let Some((at, position)) = state.find_body(agent).filter(|_| !follower.stage.has_ended()) else { return };
        if state.radius_at(at) == 0.0 || !is_finite(position) || has_lane(state.block(at).leaving, at.lane) {
            return;
        }
        let (mut body, ground) = (read(state, agent, at), state.ground_at(map, at));
        if follower.link(&ground).is_some() {
            let velocity = displacement(state, at) / dt;
            body = Body { velocity, intent: velocity, activity: Activity::Fixed, speed: 0.0, ..body };
        } else if body.activity == Activity::Fixed {
            (body.velocity, body.intent) = Default::default();
        } else {
            follower.steer(state, &ground, (agent, at, &mut body), dt.min(MOST_SECONDS));
        }
        set_lane(&mut state.block_mut(at).restless, at.lane, false);
        state.space.index.resting.remove(agent);
        self.rows.push((agent, at));
        self.crowd.bodies.push(body);
    }

    /// Adds the bodies at rest that the others could meet.
    fn add_resting(&mut self, state: &State, map: &Map, widest: f64, seconds: f64) {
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
            self.rows.push((agent, at));
        }
    }

    /// Without a map the game moves every body.
    fn take_steps(&mut self, state: &State, map: Option<&Map>, workers: Option<&dyn Workers>, seconds: f64) {
        let Self { crowd, steps, rows, .. } = self;
        steps.clear();
        let Some(map) = map else {
            return steps.extend(crowd.bodies.iter().map(|body| Step { velocity: body.velocity, ..Step::default() }));
        };
        crowd.prepare(seconds);
        steps.resize(crowd.bodies.len(), Step::default());
        let (count, batches) = (steps.len().div_ceil(BATCH), Mutex::new(steps.chunks_mut(BATCH).enumerate()));
        let work = |_| {
            let batch = batches.lock().unwrap_or_else(PoisonError::into_inner).next();
            if let Some((number, steps)) = batch {
                for (index, step) in (number * BATCH..).zip(steps) {
                    *step = crowd.step(index, &state.ground_at(map, rows[index].1));
                }
            }
        };
        match workers.filter(|_| count > 1) {
            Some(workers) => workers.run(count, &work),
            None => (0..count).for_each(work),
        }
    }
}
