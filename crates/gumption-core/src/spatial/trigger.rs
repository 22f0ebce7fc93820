//! The part of a trigger that a move or a seek adds: that it has somewhere to go.
//!
//! That is looked into only when the leaf is about to interrupt something. If the answer is no, the leaf becomes a
//! waiter, which is part of the state, and its agent sleeps. [`review`] ends the wait when the answer has changed.

use std::mem::take;

use gumption_grid::{Cell, Grid};

use super::nearby::tagged;
use crate::base::value::{Agent, Text, Type, Vector};
use crate::runtime::brain::Tags;
use crate::runtime::spatial::{
    Ground, Movements, Plane, Request, Stage, ThingScan, ThingScans, WaitWatch, Waiter, WaiterKey, Wanted, is_finite,
};
use crate::runtime::state::State;
use crate::runtime::update::{AgentContext, Asking};

impl Wanted {
    /// How a sentence about the leaf goes on.
    fn lack(&self) -> &'static str {
        match self {
            Self::Place(None) => "has no place to go: its target is nil or gone, or is at no finite position",
            Self::Place(Some(_)) => "has no way there",
            Self::Thing(..) => "has nothing to find that is free and can be reached",
        }
    }
}

/// What a body can get to from where it is.
#[derive(Clone, Copy)]
pub(crate) struct Reachable<'a> {
    /// Its ground and its foothold. Only a search can tell for a body in a wall, and only the game for one that it moves.
    from: Option<(Ground<'a>, Cell)>,
    /// Bodies of one brain find the ground alike.
    population: Option<usize>,
}

impl Reachable<'_> {
    /// Whether a path could lead to the goal.
    pub fn may_reach(&self, goal: Vector, within: f64) -> bool {
        self.from.is_none_or(|(ground, from)| ground.leads(from, goal, within))
    }

    fn is_same(&self, other: &Self) -> bool {
        match (self.from, other.from) {
            (Some((ground, a)), Some((_, b))) => self.population == other.population && ground.are_joined(a, b),
            (own, others) => own.is_none() && others.is_none(),
        }
    }
}

impl State {
    pub(crate) fn reach_of(&self, agent: Agent, position: Vector) -> Reachable<'_> {
        let is_in_wall = |ground: &Ground<'_>| matches!(ground, Ground::Grid(_)) && ground.is_wall(position);
        let ground = self.ground_for(agent).filter(|ground| !self.space.game_moves() && !is_in_wall(ground));
        let from = ground.and_then(|ground| Some((ground, ground.foothold(position)?)));
        Reachable { from, population: self.agents.find(agent).map(|at| at.population) }
    }

    /// Where the index has a body that can be chosen. Other threads may be writing to its row.
    fn thing_position(&self, thing: Agent) -> Option<Vector> {
        self.space.index.position(thing).filter(|position| is_finite(*position))
    }
}

impl ThingScan {
    fn new(state: &State, tags: &Tags, slot: &Option<Text>) -> Self {
        let matches = state.populations.iter().map(tagged(Some(tags))).collect();
        Self { tags: tags.clone(), slot: slot.clone(), matches, next: 0, free: Vec::new() }
    }

    /// Looks on for one more thing that nobody holds, and says whether there was one.
    fn find_more(&mut self, state: &State) -> bool {
        while (self.next as usize) < state.agents.entries.len() {
            self.next += 1;
            if let Some((thing, at)) = state.agents.occupant(self.next - 1)
                && self.matches.get(at.population) == Some(&true)
                && state.claims.is_free(thing, self.slot.as_ref(), None)
                && let Some(position) = state.thing_position(thing)
            {
                self.free.push((thing, position));
                return true;
            }
        }
        false
    }
}

impl AgentContext<'_> {
    /// What keeps a leaf from going anywhere, if anything does.
    pub(super) fn lack(&mut self, owner: u64, wanted: Wanted, within: f64, asking: Asking) -> Option<&'static str> {
        let (agent, lack) = (self.agent(), wanted.lack());
        let known = self.state().space.waiters.all.get(&wanted.key(agent, owner));
        if known.is_some_and(|known| known.wanted == wanted && known.within == within) {
            return Some(lack);
        }
        if asking == Asking::WhetherWaiting || self.has_somewhere(&wanted, within) {
            return None;
        }
        if asking == Asking::ToTakeOverOrWait {
            let since = self.state().ticks;
            self.out.space.push((agent, owner, Request::Wait(Waiter { wanted, within, since })));
            self.stays_awake = true;
        }
        Some(lack)
    }

    fn has_somewhere(&mut self, wanted: &Wanted, within: f64) -> bool {
        let Some(position) = self.position_of(self.agent()) else { return true };
        self.index_own_block();
        let mut scans = take(&mut self.out.thing_scans);
        let state = self.state();
        let is_there = |goal| state.space.ground().is_some_and(|ground| ground.is_within(within, position, goal));
        let reach = state.reach_of(self.agent(), position);
        let may_reach = |goal| reach.may_reach(goal, within) || is_there(goal);
        let has_somewhere = match wanted {
            Wanted::Place(None) => false,
            Wanted::Place(Some(place)) => place.indexed_position(state).is_none_or(may_reach),
            Wanted::Thing(tags, claims, slot) => {
                self.holds_thing(tags, slot, may_reach) || self.find_thing(&mut scans, (tags, slot), *claims, may_reach)
            }
        };
        self.out.thing_scans = scans;
        has_somewhere
    }

    /// What the agent has claimed itself is free for it.
    fn holds_thing(&self, tags: &Tags, slot: &Option<Text>, may_reach: impl Fn(Vector) -> bool) -> bool {
        let (state, agent) = (self.state(), self.agent());
        let keys = self.brain.layout.columns(Type::Agent).filter_map(|key| self.block.memory.agent(key, self.lane));
        keys.filter(|thing| *thing != agent && state.claims.is_held_by(*thing, slot.as_ref(), agent)).any(|thing| {
            state.agents.find(thing).is_some_and(|at| tagged(Some(tags))(&state.populations[at.population]))
                && state.thing_position(thing).is_some_and(&may_reach)
        })
    }

    /// Each free thing lets only one claiming seek take over in a tick.
    fn find_thing(
        &self,
        scans: &mut ThingScans,
        (tags, slot): (&Tags, &Option<Text>),
        claims: bool,
        may_reach: impl Fn(Vector) -> bool,
    ) -> bool {
        let (ThingScans { scans, promised }, state, social) = (scans, self.state(), self.brain.traits.social);
        let known = scans
            .iter()
            .position(|(for_social, scan)| *for_social == social && (&scan.tags, &scan.slot) == (tags, slot));
        let index = known.unwrap_or_else(|| {
            scans.push((social, ThingScan::new(state, tags, slot)));
            scans.len() - 1
        });
        let (scan, mut at) = (&mut scans[index].1, 0);
        while at < scan.free.len() || scan.find_more(state) {
            let (thing, position) = scan.free[at];
            if promised.contains(&thing) || !state.claims.is_free(thing, slot.as_ref(), None) {
                scan.free.swap_remove(at);
            } else if thing != self.agent() && may_reach(position) {
                promised.extend(claims.then_some(thing));
                return true;
            } else {
                at += 1;
            }
        }
        false
    }
}

/// Ends every wait, after a change that could matter to any.
pub(super) fn release_all(state: &mut State) {
    let keys: Vec<_> = state.space.waiters.all.keys().copied().collect();
    keys.into_iter().for_each(|key| release(state, key));
}

fn release(state: &mut State, key: WaiterKey) {
    state.space.waiters.all.remove(&key);
    if let Some(at) = state.agents.find(key.0) {
        state.block_mut(at).wake(at.lane);
    }
}

/// Whether nothing has happened that could end a wait.
fn is_quiet(state: &State, moved: &Movements) -> bool {
    let (waiters, up) = (&state.space.waiters, state.space.up());
    let has_left_region = |&(agent, from, to): &(Agent, Vector, Vector)| {
        let are_joined = |grid: &Grid| grid.connected(up.cell_of(from), up.cell_of(to));
        (moved.is_fine || !state.space.grid().is_none_or(are_joined))
            && waiters.of(agent).next().is_some()
            && !state.reach_of(agent, from).is_same(&state.reach_of(agent, to))
    };
    waiters.watch.is_some_and(|WaitWatch { tags, has_targets, releases }| {
        let things_are_still = tags == 0 || (moved.tags & tags == 0 && releases == state.claims.releases);
        things_are_still && !(has_targets && moved.any) && !moved.steps.iter().any(has_left_region)
    })
}

/// The free things with some tags, for a review.
struct Supply<'a> {
    scan: ThingScan,
    /// How many more claiming seeks may be told of them.
    quota: usize,
    /// The latest body and `within` for which none could be reached.
    in_vain: Option<(Reachable<'a>, f64)>,
}

impl<'a> Supply<'a> {
    /// Some waiters no longer want anything, so the quota doubles for as long as things stay free.
    fn new(state: &State, tags: &Tags, slot: &Option<Text>) -> Self {
        let mut scan = ThingScan::new(state, tags, slot);
        while scan.find_more(state) {}
        let choosing = state.space.facts.followers.values().filter(|follower| {
            follower.stage == Stage::Going && follower.goal.is_none() && follower.sought.as_ref() == Some(tags)
        });
        let spare = scan.free.len().saturating_sub(choosing.count());
        Self { scan, quota: spare.saturating_mul(1 << state.space.waiters.rounds.min(24)), in_vain: None }
    }

    fn serves(&mut self, agent: Agent, from: Reachable<'a>, within: f64) -> bool {
        if self.in_vain.is_some_and(|(other, same)| same == within && other.is_same(&from)) {
            return false;
        }
        let mut reached = self.scan.free.iter().filter(|(_, position)| from.may_reach(*position, within));
        let first = reached.next();
        self.in_vain = first.map_or(Some((from, within)), |_| self.in_vain);
        first.is_some_and(|(thing, _)| *thing != agent) || (first.is_some() && reached.next().is_some())
    }
}

/// Ends the waits that are over. It finds the same whenever it looks, so looking only after changes alters nothing.
/// The index must be up to date.
pub(crate) fn review(state: &mut State) {
    let mut moved = state.space.index.movements.take().unwrap_or_default();
    if state.space.waiters.all.is_empty() {
        state.space.waiters = Default::default();
        return;
    }
    if !is_quiet(state, &moved) {
        review_each(state);
    }
    moved.steps.clear();
    let is_fine = state.space.map.as_ref().is_some_and(|map| map.grid().is_none() || state.widest_radius() > Some(0.5));
    state.space.index.movements = Some(Movements { steps: moved.steps, is_fine, ..Movements::default() });
}

fn review_each(state: &mut State) {
    let mut watch = WaitWatch { tags: 0, has_targets: false, releases: state.claims.releases };
    let (mut supplies, mut over, mut claiming) = (Vec::<Supply<'_>>::new(), Vec::new(), Vec::new());
    for (key, Waiter { wanted, within, since }) in &state.space.waiters.all {
        let Some(from) = state.find_body(key.0).map(|(_, position)| state.reach_of(key.0, position)) else {
            over.push(*key);
            continue;
        };
        match wanted {
            Wanted::Place(None) => {}
            Wanted::Place(Some(place)) => {
                watch.has_targets |= place.agent().is_some();
                if place.indexed_position(state).is_none_or(|goal| from.may_reach(goal, *within)) {
                    over.push(*key);
                }
            }
            Wanted::Thing(tags, claims, slot) => {
                watch.tags |= tags.bits;
                let supply = supplies
                    .iter()
                    .position(|supply| (&supply.scan.tags, &supply.scan.slot) == (tags, slot))
                    .unwrap_or_else(|| {
                        supplies.push(Supply::new(state, tags, slot));
                        supplies.len() - 1
                    });
                match supplies[supply].serves(key.0, from, *within) {
                    true if *claims => claiming.push((*since, *key, supply)),
                    true => over.push(*key),
                    false => {}
                }
            }
        }
    }
    claiming.sort_unstable();
    let (mut is_any_left, mut is_any_told) = (false, false);
    for (_, key, supply) in claiming {
        let quota = &mut supplies[supply].quota;
        (is_any_left, is_any_told) = (is_any_left || *quota == 0, is_any_told || *quota > 0);
        over.extend((*quota > 0).then_some(key));
        *quota = quota.saturating_sub(1);
    }
    over.into_iter().for_each(|key| release(state, key));
    let waiters = &mut state.space.waiters;
    waiters.rounds = if is_any_left && is_any_told { waiters.rounds.saturating_add(1) } else { 0 };
    waiters.watch = (!is_any_left).then_some(watch);
}
