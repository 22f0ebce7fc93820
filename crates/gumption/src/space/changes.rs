//! Finds the journeys that need a path: new ones, and the few to which this tick's changes could matter.

use std::mem::take;

use gumption_grid::{Cell, Grid};

use crate::error::Result;
use crate::places::{Change, Journey, Searching, Setback, Stage, cell_of, center, distance, flat, least_cost};
use crate::state::State;
use crate::value::{Agent, Vector};
use crate::walk::Theatre;

/// Beyond this many changes of one sort in a tick, searching again is cheaper than asking which of them matter.
pub(super) const MOST_CHANGES: usize = 512;
/// An opened cell also frees the diagonals beside it, and a goal need not be at the centre of its cell.
const MARGIN: f64 = 1.5;

struct Changes<'a> {
    /// Each edited cell, and whether it has become easier to cross.
    edits: &'a [(Cell, bool)],
    things: &'a [Change],
    /// The bits of all their tags.
    tags: u64,
}

pub(super) fn review(world: &mut Theatre<'_>) {
    let things = notice_things(world.state);
    let facts = &mut world.state.space.facts;
    let (mut edits, mut journeys) = (take(&mut facts.edits), take(&mut facts.journeys));
    let changes = Changes { edits: &edits, things: &things, tags: things.iter().fold(0, |bits, one| bits | one.tags) };
    journeys.retain(|agent, journey| {
        let Some((_, position)) = world.state.find_body(*agent) else { return false };
        if journey.stage != Stage::Going {
            return true;
        }
        match needs_path(world.state, *agent, position, journey, &changes) {
            Err(setback) => journey.finish(world, *agent, Stage::Failed(setback)),
            Ok(true) if journey.searching == Searching::No => {
                journey.searching = Searching::Queued;
                world.state.space.facts.queue.push_back(*agent);
            }
            Ok(_) => {}
        }
        true
    });
    edits.clear();
    let space = &mut world.state.space;
    (space.facts.edits, space.facts.journeys, space.scratch.changes) = (edits, journeys, things);
}

/// Compares things and claims with how they were last time, so that nothing depends on how they got here.
fn notice_things(state: &mut State) -> Vec<Change> {
    let (mut things, mut stirred) = (take(&mut state.space.scratch.changes), take(&mut state.space.index.stirred));
    let describe = |state: &State, thing| {
        let (at, position) = state.find_body(thing)?;
        Some(Change { thing, cell: cell_of(position), tags: state.body_at(at)?.tags.bits })
    };
    things.clear();
    for thing in stirred.drain(..) {
        match describe(state, thing) {
            Some(Change { tags: 0, .. }) => drop(state.space.facts.noticed.remove(&thing)),
            Some(now)
                if state.space.facts.noticed.insert(thing, (now.cell, now.tags)) != Some((now.cell, now.tags)) =>
            {
                things.push(now);
            }
            _ => {}
        }
    }
    state.space.index.stirred = stirred;

    let mut held = take(&mut state.space.scratch.held);
    held.clear();
    held.extend(state.claims.iter().map(|(thing, _)| thing));
    if held != state.space.facts.held {
        let released = state.space.facts.held.iter().filter(|thing| held.binary_search(thing).is_err());
        things.extend(released.filter_map(|thing| describe(state, *thing)));
    }
    state.space.scratch.held = std::mem::replace(&mut state.space.facts.held, held);

    if !things.is_empty() {
        let sought = state.space.facts.journeys.values().filter_map(|journey| journey.sought.as_ref());
        let wanted = sought.fold(0, |bits, tags| bits | tags.bits);
        things.retain(|change| change.tags & wanted != 0);
    }
    things
}

fn needs_path(
    state: &State,
    agent: Agent,
    position: Vector,
    journey: &mut Journey,
    changes: &Changes<'_>,
) -> Result<bool, Setback> {
    let cell = cell_of(position);
    let grid = state.space.grid().filter(|_| !state.space.game_moves());
    if std::mem::replace(&mut journey.cell, cell) != cell {
        journey.drop_path();
    }
    let mut goal = journey.goal.and_then(|goal| goal.position(state));
    if let (Some(tags), Some(thing)) = (&journey.sought, journey.thing())
        && (goal.is_none() || !state.is_available(thing, tags, agent))
    {
        (journey.goal, goal, journey.is_stale) = (None, None, true);
        journey.stop_short();
    }
    if goal.is_none() && journey.sought.is_none() {
        return Err(Setback::Gone);
    }
    let Some(grid) = grid else {
        let left = goal.map_or(f64::INFINITY, |goal| position.distance(goal));
        journey.is_stale |=
            is_tempted(journey, agent, changes, |at| distance(flat(position), flat(center(at))) < left + MARGIN);
        return Ok(journey.is_stale || goal.is_none());
    };
    let from = journey.ahead().first().copied().unwrap_or(cell);
    let is_nearer = |at| least_cost(grid.moves(), from, at) < journey.cost_left + journey.within * 2.0 + MARGIN;
    journey.is_stale |= is_tempted(journey, agent, changes, is_nearer);
    heed_edits(grid, journey, from, changes.edits);

    let Some(goal) = goal else { return Ok(journey.is_stale || journey.ahead().is_empty()) };
    if journey.ahead().is_empty() {
        let is_at_hand = cell_of(goal) == cell && !grid.is_wall(cell);
        return Ok(!is_at_hand && !journey.is_there(grid, flat(position), flat(goal)));
    }
    // A goal that is far away may drift a little before the way there changes.
    let drift = least_cost(grid.moves(), journey.aimed, cell_of(goal));
    Ok(journey.is_stale || drift > journey.ahead().len() as f64 / 4.0)
}

/// Whether a seek should look again for the sake of a thing that has turned up.
fn is_tempted(journey: &Journey, seeker: Agent, changes: &Changes<'_>, is_nearer: impl Fn(Cell) -> bool) -> bool {
    let Some(tags) = journey.sought.as_ref().filter(|tags| tags.bits & changes.tags != 0) else { return false };
    let tempts = |one: &Change| {
        one.tags & tags.bits != 0 && one.thing != seeker && Some(one.thing) != journey.thing() && is_nearer(one.cell)
    };
    changes.things.len() > MOST_CHANGES || changes.things.iter().any(tempts)
}

fn heed_edits(grid: &Grid, journey: &mut Journey, from: Cell, edits: &[(Cell, bool)]) {
    let mut may_be_barred = edits.len() > MOST_CHANGES;
    journey.is_stale |= may_be_barred;
    let reach = journey.cost_left + journey.within * 2.0 + MARGIN;
    for &(cell, is_easier) in edits.iter().filter(|_| edits.len() <= MOST_CHANGES) {
        let (there, on) = (least_cost(grid.moves(), from, cell), least_cost(grid.moves(), cell, journey.aimed));
        if is_easier {
            // A seek may end anywhere.
            journey.is_stale |= there + if journey.sought.is_some() { 0.0 } else { on } < reach;
        } else if there <= 2.0 || there + on < reach + MARGIN {
            may_be_barred = true;
            journey.is_stale = journey.is_stale || journey.ahead().contains(&cell);
        }
    }
    if may_be_barred {
        journey.cut_at_walls(grid);
    }
}
