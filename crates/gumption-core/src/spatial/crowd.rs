//! Moves the bodies that have a radius: reads them from memory, has the crowd step them, and writes them back.

use std::mem::take;
use std::sync::{Mutex, PoisonError};

use glam::DVec2;
use gumption_crowd::{Activity, Body, LONGEST_STEP, Step};
use gumption_grid::Grid;

use super::disc::{displacement, leave_wall, read, write};
use crate::base::simd::{has_lane, set_lane};
use crate::base::value::Agent;
use crate::base::workers::Workers;
use crate::runtime::spatial::{CrowdBuffers, Map, PathFollower, Stage, is_finite};
use crate::runtime::state::State;
use crate::runtime::update::TickContext;

/// A longer tick is taken in several steps. What is left of it after the last is lost, so a hitch costs bounded time.
const MOST_SECONDS: f64 = 0.1001;
const MOST_STEPS: usize = 64;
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
                leave_wall(map, &mut body);
            }
            buffers.crowd.bodies.push(body);
        }

        let fastest = buffers.crowd.bodies.iter().map(|body| body.speed).fold(0.0, f64::max);
        let steps = (left / MOST_SECONDS.min(LONGEST_STEP / fastest)).ceil();
        let (seconds, active) = (left / steps, buffers.rows.len());
        if active == 0 {
            break;
        }
        if map.is_some() {
            buffers.add_resting(state, widest, seconds);
        }
        buffers.take_steps(map.as_ref().map(|map| &map.grid), world.workers, seconds);

        let mut moves = followers.iter_mut();
        for (index, ((&(agent, at), body), step)) in
            buffers.rows.iter().zip(&buffers.crowd.bodies).zip(&buffers.steps).enumerate()
        {
            if index < active || step.intent != DVec2::ZERO && body.activity == Activity::Resting {
                write(world.state, at, body, step, seconds);
            }
            if index < walkers
                && let (Some((_, follower)), Some(map)) = (moves.find(|(owner, _)| **owner == agent), &map)
                && let Some(stage) = follower.take_step(world.state, &map.grid, (agent, at), (body, step), seconds)
            {
                follower.finish(world, agent, stage);
            }
        }
        left -= seconds;
        if steps <= 1.0 {
            break;
        }
    }
    (world.state.space.scratch.crowd, world.state.space.facts.followers) = (buffers, followers);
}

impl CrowdBuffers {
    /// Adds the body if it has a radius and a move that is under way.
    fn add_walker(&mut self, state: &mut State, map: &Map, agent: Agent, follower: &mut PathFollower, dt: f64) {
        let Some((at, position)) = state.find_body(agent).filter(|_| follower.stage == Stage::Going) else { return };
        let radius = state.radius_at(at);
        if radius == 0.0 || !is_finite(position) || has_lane(state.block(at).leaving, at.lane) {
            return;
        }
        let mut body = read(state, agent, at);
        if body.activity == Activity::Fixed {
            (body.velocity, body.intent) = Default::default();
        } else {
            follower.steer(state, map.clearance(radius), (agent, &mut body), dt.min(MOST_SECONDS));
        }
        set_lane(&mut state.block_mut(at).restless, at.lane, false);
        state.space.index.resting.remove(agent);
        self.rows.push((agent, at));
        self.crowd.bodies.push(body);
    }

    /// Adds the bodies at rest that the others could meet.
    fn add_resting(&mut self, state: &State, widest: f64, seconds: f64) {
        for body in &self.crowd.bodies {
            let reach = body.radius + body.lookahead(seconds) + widest;
            state.visit_resting(body.position, reach, |agent| self.resting.push(agent));
        }
        self.resting.sort_unstable();
        self.resting.dedup();
        for (agent, at) in self.resting.drain(..).filter_map(|agent| Some((agent, state.agents.find(agent)?))) {
            let body = read(state, agent, at);
            let activity = if body.activity == Activity::Idle { Activity::Resting } else { body.activity };
            self.crowd.bodies.push(Body { activity, ..body });
            self.rows.push((agent, at));
        }
    }

    /// Without a grid the game moves every body.
    fn take_steps(&mut self, grid: Option<&Grid>, workers: Option<&dyn Workers>, seconds: f64) {
        let Self { crowd, steps, .. } = self;
        steps.clear();
        let Some(grid) = grid else {
            return steps.extend(crowd.bodies.iter().map(|body| Step { velocity: body.velocity, ..Step::default() }));
        };
        crowd.prepare(seconds);
        steps.resize(crowd.bodies.len(), Step::default());
        let (count, batches) = (steps.len().div_ceil(BATCH), Mutex::new(steps.chunks_mut(BATCH).enumerate()));
        let work = |_| {
            let batch = batches.lock().unwrap_or_else(PoisonError::into_inner).next();
            if let Some((number, steps)) = batch {
                (number * BATCH..).zip(steps).for_each(|(index, step)| *step = crowd.step(index, grid));
            }
        };
        match workers.filter(|_| count > 1) {
            Some(workers) => workers.run(count, &work),
            None => (0..count).for_each(work),
        }
    }
}
