//! The space as plain data. It names agents by handle alone, so no reload disturbs it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::aim::is_asked_for;
use crate::base::error::Result;
use crate::runtime::spatial::{Index, Map, Noise, Space, SpatialState};
use crate::runtime::state::State;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Saved {
    map: Option<Arc<Map>>,
    facts: SpatialState,
}

pub(crate) fn saved(state: &State) -> Saved {
    Saved { map: state.space.map.clone(), facts: state.space.facts.clone() }
}

/// Checks what a file held, and makes it the state's space.
pub(crate) fn loaded(state: &mut State, Saved { map, facts }: Saved) -> Result<(), String> {
    let space = Space { map, facts, ..Space::default() };
    let facts = &space.facts;
    if !facts.followers.values().all(|follower| follower.fits(space.grid())) {
        return Err("a path does not fit the grid".into());
    }
    if facts.heard > facts.sounds.len() || !facts.sounds.iter().all(Noise::is_valid) {
        return Err("a sound is malformed".into());
    }
    if space.game_moves() && facts.jobs.iter().any(|job| job.agent.is_some()) {
        return Err("a path is being searched for without a grid".into());
    }
    state.space = space;
    rebuilt(state);
    Ok(())
}

pub(crate) fn hash(state: &State, feed: &mut dyn FnMut(&[u8])) {
    let space = &state.space;
    feed(&postcard::to_stdvec(&(space.map.as_ref().map(|map| map.digest()), &space.facts)).unwrap_or_default());
}

/// Rows may have gained or lost a body or changed their tags, and a leaf may have been dropped without its exit.
pub(crate) fn rebuilt(state: &mut State) {
    let mut facts = std::mem::take(&mut state.space.facts);
    facts.followers.retain(|agent, follower| is_asked_for(state, *agent, follower.owner));
    facts.facings.retain(|agent, facing| is_asked_for(state, *agent, facing.owner));
    state.space.facts = facts;
    state.space.index = Index::default();
}
