//! The space to and from a save, and its digest. It names agents by handle alone, so no reload disturbs it.

use gumption_crowd::Flocking;
use gumption_grid::Cell;
use gumption_mesh::Up;

use super::control::is_asked_for;
use crate::base::digest::{of_agent, of_number, of_text, of_value, of_words};
use crate::base::error::Result;
use crate::base::value::{Agent, Value};
use crate::format::{
    SavedAdvance, SavedEnd, SavedMove, SavedRoute, SavedSearch, SavedSound, SavedSpace, SavedSteering, SavedThing,
    SavedTurn, SavedValue, SavedWaiter,
};
use crate::runtime::spatial::{
    Advance, Destination, End, Facing, Index, Job, Map, Noise, PathFollower, Route, Space, SpatialState, Stage,
    Steering, Waiter, WaiterKey, Waiters, Wanted,
};
use crate::runtime::state::State;

/// Makes one struct of another, with these fields as they are and then the rest.
macro_rules! copy {
    ($from:ident => $to:ident { $($same:ident),*; $($rest:tt)* }) => { $to { $($same: $from.$same.clone(),)* $($rest)* } };
}

fn value_of(goal: Destination) -> Value {
    match goal {
        Destination::Position(position) => position.into(),
        Destination::Agent(agent) => agent.into(),
    }
}

fn saved_steering(steering: &Steering) -> SavedSteering {
    match *steering {
        Steering::Arrive => SavedSteering::Arrive,
        Steering::Intercept => SavedSteering::Intercept,
        Steering::Follow(offset) => SavedSteering::Follow { offset },
        Steering::Flee => SavedSteering::Flee,
        Steering::Flock(ref tags, Flocking { radius, separate, align, cohere }) => {
            SavedSteering::Flock { tags: tags.names.clone(), radius, separate, align, cohere }
        }
    }
}

fn loaded_steering(saved: &SavedSteering) -> Steering {
    match *saved {
        SavedSteering::Arrive => Steering::Arrive,
        SavedSteering::Intercept => Steering::Intercept,
        SavedSteering::Follow { offset } => Steering::Follow(offset),
        SavedSteering::Flee => Steering::Flee,
        SavedSteering::Flock { ref tags, radius, separate, align, cohere } => {
            Steering::Flock(tags.iter().cloned().collect(), Flocking { radius, separate, align, cohere })
        }
    }
}

fn digest_steering(steering: &Steering) -> Option<u64> {
    Some(match *steering {
        Steering::Arrive => return None,
        Steering::Intercept => 1,
        Steering::Follow(offset) => of_value(&offset.into()),
        Steering::Flee => 2,
        Steering::Flock(ref tags, Flocking { radius, separate, align, cohere }) => of_words(
            tags.names.iter().map(|name| of_text(name)).chain([radius, separate, align, cohere].map(of_number)),
        ),
    })
}

fn saved_route(route: Route) -> SavedRoute {
    copy!(route => SavedRoute { aimed, end, corner; })
}

fn loaded_route(route: SavedRoute) -> Route {
    copy!(route => Route { aimed, end, corner; })
}

fn digest_route(route: Option<Route>) -> Option<u64> {
    let Route { aimed, end, corner } = route?;
    let points = [aimed, end].map(|point| of_value(&point.into()));
    Some(of_words(points.into_iter().chain(corner.into_iter().flatten().map(of_number))))
}

fn saved_waiter((&(agent, owner, _), Waiter { wanted, within, since }): (&WaiterKey, &Waiter)) -> SavedWaiter {
    let (sought, claims, slot, goal) = match wanted {
        Wanted::Place(place) => (None, false, None, place.map(value_of)),
        Wanted::Thing(tags, claims, slot) => (Some(tags.names.clone()), *claims, slot.clone(), None),
    };
    SavedWaiter { agent, owner, sought, claims, slot, goal: SavedValue(goal.into()), within: *within, since: *since }
}

fn loaded_waiter(saved: &SavedWaiter) -> (WaiterKey, Waiter) {
    let wanted = match &saved.sought {
        Some(names) => Wanted::Thing(names.iter().cloned().collect(), saved.claims, saved.slot.clone()),
        None => Wanted::Place(Destination::of(&saved.goal.0)),
    };
    (wanted.key(saved.agent, saved.owner), Waiter { wanted, within: saved.within, since: saved.since })
}

fn digest_waiters(waiters: &Waiters) -> u64 {
    let words = waiters.all.iter().map(saved_waiter).flat_map(
        |SavedWaiter { agent, owner, sought, claims, slot, goal, within, since }| {
            let sought = sought.map_or(1, |names| of_words(names.iter().chain(&slot).map(|name| of_text(name))));
            [agent.to_bits(), owner, sought, claims.into(), of_value(&goal.0), of_number(within), since]
        },
    );
    of_words(words.chain([waiters.rounds.into()]))
}

pub(crate) fn saved(Space { map, facts, waiters, .. }: &Space) -> SavedSpace {
    let moves = facts.followers.iter().map(|(agent, one)| {
        let (sought, goal) = (one.sought.as_ref().map(|tags| tags.names.clone()), one.goal.map(value_of));
        let (agent, path) = (*agent, one.path.iter().map(|cell| [cell.x, cell.y]).collect());
        let advance =
            one.advance.map(|one| copy!(one => SavedAdvance { least_left, stalled, goal, must_look, berth; }));
        copy!(one => SavedMove { owner, slot, within, stage, searching, is_stale, aimed, cell, next, end, cost_left;
            agent, sought, goal: SavedValue(goal.into()), path, advance, steering: saved_steering(&one.steering),
            route: one.route.map(saved_route) })
    });
    let turn = |(agent, one): (&Agent, &Facing)| SavedTurn {
        agent: *agent,
        owner: one.owner,
        goal: SavedValue(value_of(one.goal)),
        stage: one.stage,
    };
    let searches = facts.jobs.iter().map(|job| {
        let end = |end: &End| copy!(end => SavedEnd { cell, thing, aimed; route: end.route.map(saved_route) });
        let (ends, (pinned, pinned_mesh)) = (job.ends.iter().map(end).collect(), Map::split(job.pinned.clone()));
        copy!(job => SavedSearch { agent, from, start, reach, granted, revision; ends, pinned, pinned_mesh })
    });
    let noticed = facts.noticed.iter().map(|(&agent, &(cell, tags))| SavedThing { agent, cell, tags }).collect();
    let sounds = facts.sounds.iter().map(|one| copy!(one => SavedSound { name, position, loudness, time, source; }));
    let (turns, queue) = (facts.facings.iter().map(turn).collect(), facts.queue.iter().copied().collect());
    let (grid, mesh) = Map::split(map.clone());
    copy!(facts => SavedSpace { up, game_moves, game_sees, edits, held, heard;
        grid, mesh, moves: moves.collect(), turns, queue, searches: searches.collect(), noticed,
        sounds: sounds.collect(), waiters: waiters.all.iter().map(saved_waiter).collect(),
        waiter_rounds: waiters.rounds })
}

/// Checks what a file held, and makes it the state's space.
pub(crate) fn loaded(state: &mut State, saved: SavedSpace) -> Result<(), &'static str> {
    let followers = saved.moves.iter().map(|one| {
        let sought = one.sought.as_ref().map(|names| names.iter().cloned().collect());
        let (goal, path) = (Destination::of(&one.goal.0), one.path.iter().map(|&[x, y]| Cell { x, y }).collect());
        let advance =
            one.advance.as_ref().map(|one| copy!(one => Advance { least_left, stalled, goal, must_look, berth; }));
        let follower = copy!(one => PathFollower {
            owner, slot, within, stage, searching, is_stale, aimed, cell, next, end, cost_left; sought, goal, path, advance,
            steering: loaded_steering(&one.steering), route: one.route.map(loaded_route) });
        (one.agent, follower)
    });
    let facings = saved.turns.iter().filter_map(|SavedTurn { agent, owner, goal, stage }| {
        Some((*agent, Facing { owner: *owner, goal: Destination::of(&goal.0)?, stage: *stage }))
    });
    let mut jobs = saved.searches.iter().map(|one| {
        let end = |end: &SavedEnd| copy!(end => End { cell, thing, aimed; route: end.route.map(loaded_route) });
        let (ends, pinned) =
            (one.ends.iter().map(end).collect(), Map::join(one.pinned.clone(), one.pinned_mesh.clone()));
        copy!(one => Job { agent, from, start, reach, granted, revision; ends, pinned })
    });
    let first = std::array::from_fn(|_| jobs.next().unwrap_or_default());
    if jobs.next().is_some() {
        return Err("it has too many searches");
    }
    let noticed = saved.noticed.iter().map(|one| (one.agent, (one.cell, one.tags))).collect();
    let sounds = saved.sounds.iter().map(|one| copy!(one => Noise { name, position, loudness, time, source; }));
    let facts = copy!(saved => SpatialState { up, game_moves, game_sees, edits, held, heard;
        followers: followers.collect(), facings: facings.collect(), queue: saved.queue.into(), jobs: first, noticed,
        sounds: sounds.collect() });

    let all = saved.waiters.iter().map(loaded_waiter).collect();
    let waiters = Waiters { all, rounds: saved.waiter_rounds, watch: None };
    if !waiters.all.values().all(|waiter| waiter.within >= 0.0) {
        return Err("a move is malformed");
    }
    let space = Space { map: Map::join(saved.grid, saved.mesh), facts, waiters, ..Space::default() };
    let facts = &space.facts;
    if !facts.followers.values().all(|follower| follower.fits(space.map.as_ref())) {
        return Err("a path does not fit the grid");
    }
    if facts.heard > facts.sounds.len() || !facts.sounds.iter().all(Noise::is_valid) {
        return Err("a sound is malformed");
    }
    if space.game_moves() && facts.jobs.iter().any(|job| job.agent.is_some()) {
        return Err("a path is being searched for without a grid");
    }
    state.space = space;
    rebuilt(state);
    Ok(())
}

/// Of all that [`saved`] keeps.
pub(crate) fn digest(Space { map, facts, waiters, .. }: &Space) -> u64 {
    let cell = |cell: Cell| u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32);
    let goal = |goal: Option<Destination>| of_value(&goal.map(value_of).into());
    let stage = |stage| match stage {
        Stage::Going => 0,
        Stage::Done => 1,
        Stage::Failed(cause) => 2 + cause as u64,
        Stage::AtLink => u64::MAX,
    };
    let moves = facts.followers.iter().map(|(agent, one)| {
        let sought = one
            .sought
            .as_ref()
            .map_or(1, |tags| of_words(tags.names.iter().chain(&one.slot).map(|name| of_text(name))));
        let asked = [agent.to_bits(), one.owner, sought, goal(one.goal), of_number(one.within), stage(one.stage)];
        let search = [one.searching as u64, one.is_stale.into(), cell(one.aimed), cell(one.cell)];
        let walk = [one.next as u64, one.end as u64, of_number(one.cost_left)];
        let advance =
            one.advance.iter().flat_map(|&Advance { least_left, stalled, goal: [x, y], must_look, berth }| {
                [least_left, stalled, x, y, must_look.into()]
                    .into_iter()
                    .chain((berth != 0.0).then_some(berth))
                    .map(of_number)
            });
        of_words(
            asked
                .into_iter()
                .chain(search)
                .chain(walk)
                .chain(advance)
                .chain(digest_steering(&one.steering))
                .chain(digest_route(one.route))
                .chain(one.path.iter().copied().map(cell)),
        )
    });
    let turn = |(agent, one): (&Agent, &Facing)| [agent.to_bits(), one.owner, goal(Some(one.goal)), stage(one.stage)];
    let searches = facts.jobs.iter().flat_map(|job| {
        let end = |end: &End| {
            [cell(end.cell), of_agent(end.thing), cell(end.aimed)].into_iter().chain(digest_route(end.route))
        };
        let ends = of_words(job.ends.iter().flat_map(end).chain(job.start.map(|start| of_value(&start.into()))));
        let pinned = job.pinned.as_ref().map_or(0, |map| map.digest());
        [of_agent(job.agent), cell(job.from), ends, of_number(job.reach), job.granted, job.revision, pinned]
    });
    let sounds = facts.sounds.iter().flat_map(|Noise { name, position, loudness, time, source }| {
        [of_text(name), of_value(&(*position).into()), of_number(*loudness), of_number(*time), of_agent(*source)]
    });
    of_words([
        map.as_ref().map_or(0, |map| map.digest()),
        of_words(
            [facts.game_moves.into(), facts.game_sees.into(), facts.heard as u64]
                .into_iter()
                .chain((facts.up == Up::Y).then_some(1)),
        ),
        of_words(moves),
        of_words(facts.facings.iter().flat_map(turn)),
        of_words(facts.queue.iter().map(|agent| agent.to_bits())),
        of_words(searches),
        of_words(facts.edits.iter().flat_map(|&(edited, is_easier)| [cell(edited), is_easier.into()])),
        of_words(facts.noticed.iter().flat_map(|(thing, &(at, tags))| [thing.to_bits(), cell(at), tags])),
        of_words(facts.held.iter().map(|agent| agent.to_bits())),
        of_words(sounds),
        digest_waiters(waiters),
    ])
}

/// Rows may have gained or lost a body or changed their tags, and a leaf may have been dropped without its exit.
pub(crate) fn rebuilt(state: &mut State) {
    drop_abandoned(state);
    state.prepare_ground();
    (state.space.index, state.space.waiters.watch) = (Index::default(), None);
}

/// Ends the moves and turns whose leaves no longer run.
pub(crate) fn drop_abandoned(state: &mut State) {
    let mut facts = std::mem::take(&mut state.space.facts);
    facts.followers.retain(|agent, follower| is_asked_for(state, *agent, follower.owner));
    facts.facings.retain(|agent, facing| is_asked_for(state, *agent, facing.owner));
    state.space.facts = facts;
}
