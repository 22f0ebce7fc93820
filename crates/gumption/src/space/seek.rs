//! `ai.seek`: walks to the nearest thing with a tag.

use super::aim::{Reins, may_move, within};
use crate::brain::{NodeId, Slot, Tags};
use crate::compile::{Builder, Spec};
use crate::expr::Expr;
use crate::memory::Column;
use crate::places::{Goal, Request, Stage};
use crate::report::ExitReason;
use crate::value::{Agent, Table, Text, Type, Value, Vector};
use crate::walk::{Body, Nothing, Status, Theatre, Walk};

pub(super) struct Seek {
    pub reins: Reins,
    tags: Tags,
    within: f64,
    key: Option<Column>,
    /// The slots of the claims on `key` around it, which hold whatever it chooses.
    claims: Vec<Slot>,
}

impl Seek {
    /// `None` if it must set off, for the first time or again.
    fn progress(&self, walk: &mut Walk<'_>, id: NodeId) -> Option<Status> {
        let owner = self.reins.begun(walk)?;
        let (state, agent) = (walk.state(), walk.agent());
        let journey = state.space.facts.journeys.get(&agent)?;
        let (doing, thing) = ((journey.owner, journey.stage), journey.thing());
        // A reload may have changed what it looks for.
        if doing.0 == owner && (journey.sought.as_ref() != Some(&self.tags) || journey.within != self.within) {
            return None;
        }
        let is_lost = thing.is_none_or(|thing| state.roster.find(thing).is_none() || !state.is_free_for(thing, agent));
        let in_game = if doing == (owner, Stage::Going) { self.reins.in_game(walk, id) } else { None };
        let status = in_game.unwrap_or_else(|| self.reins.status(walk, id, doing));
        // The thing went, or was taken, between the arrival and this update.
        Some(status).filter(|status| !(*status == Status::Success && is_lost))
    }

    fn write(&self, walk: &mut Walk<'_>, thing: Option<Agent>) {
        if let Some(key) = self.key {
            walk.store(key, thing);
        }
    }

    fn hold(&self, walk: &mut Walk<'_>, thing: Option<Agent>) {
        for slot in &self.claims {
            let (old, me) = (Agent::from_bits(walk.slot(*slot)), walk.agent());
            let taken = walk.state_mut().and_then(|state| {
                old.inspect(|old| state.claims.release(*old));
                thing.filter(|thing| state.claims.take(*thing, me))
            });
            walk.set_slot(*slot, taken.map_or(0, Agent::to_bits));
        }
    }

    /// Gives false if the move is refused.
    fn choose(&self, walk: &mut Walk<'_>, id: NodeId, thing: Agent, position: Vector) -> bool {
        if !may_move(walk, id, Goal::Agent(thing)) {
            return false;
        }
        self.write(walk, Some(thing));
        self.hold(walk, Some(thing));
        if walk.state().space.game_moves() {
            self.reins.errand.cancel(walk);
            self.reins.command(walk, Some(position), Some(thing));
        }
        true
    }
}

impl Body for Seek {
    fn update(&self, walk: &mut Walk<'_>, id: NodeId) -> Status {
        match self.progress(walk, id) {
            Some(Status::Failure) => {
                self.write(walk, None);
                self.hold(walk, None);
                Status::Failure
            }
            Some(status) => status,
            None => {
                self.write(walk, None);
                self.reins.begin(walk);
                self.reins.request(walk, Request::Seek { tags: self.tags.clone(), within: self.within });
                Status::Running
            }
        }
    }

    fn leave(&self, walk: &mut Walk<'_>, _: NodeId, _: ExitReason) {
        self.reins.request(walk, Request::Stop);
    }
}

/// Tells the agent's seek what it has found, at once, so that the next search already meets its claim. Gives false if
/// the move is refused.
pub(super) fn chosen(world: &mut Theatre<'_>, agent: Agent, owner: u64, thing: Agent) -> bool {
    let (Some(at), Some(position)) = (world.state.roster.find(agent), world.state.position_of(thing)) else {
        return false;
    };
    world.walk(at, |walk| {
        let brain = walk.brain;
        let seek = walk
            .running()
            .filter_map(|id| Some((id, brain.body_as::<Seek>(id)?)))
            .find(|(_, seek)| seek.reins.begun(walk) == Some(owner));
        seek.is_some_and(|(id, seek)| seek.choose(walk, id, thing, position))
    })
}

pub(crate) fn seek(builder: &mut Builder, spec: &mut Spec) -> Box<dyn Body> {
    let (tags, (within, args)) = (Tags::wanted(builder, spec), within(builder, spec));
    let key = builder.key(spec, "as", Type::Agent);
    let args = args.with("tags", tags.names().iter().cloned().collect::<Table>());
    let Some(reins) = Reins::compile(builder, spec, args) else { return Nothing::after_mistake() };
    let claims = key.as_ref().map(|(_, key)| take_over_claims(builder, &key.formula.text)).unwrap_or_default();
    Box::new(Seek { reins, tags, within, key: key.map(|(column, _)| column), claims })
}

/// What the key held before says nothing of what will be found, so the claims on it here and above hold nothing on entry.
fn take_over_claims(builder: &mut Builder, key: &Text) -> Vec<Slot> {
    let (mut slots, mut next) = (Vec::new(), Some(builder.id()));
    while let Some(id) = next {
        let node = &mut builder.nodes[id.index()];
        if let Some((claimed, slot)) = node.claim.as_mut().filter(|(claimed, _)| claimed.formula.text == *key) {
            claimed.formula.expr = Expr::constant(Value::Nil);
            slots.push(*slot);
        }
        next = node.parent;
    }
    slots
}
