//! `ai.seek`: walks to the nearest thing with a tag.

use super::aim::{MoveControl, may_move, within};
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::{Agent, Table, Text, Type, Value, Vector};
use crate::compile::{Builder, Spec};
use crate::expr::Expr;
use crate::runtime::brain::{NodeId, Slot, Tags};
use crate::runtime::spatial::{Destination, Request, Stage};
use crate::runtime::update::{AgentContext, NodeLogic, Nothing, Status, TickContext};

pub(super) struct Seek {
    pub control: MoveControl,
    tags: Tags,
    within: f64,
    key: Option<Column>,
    /// The slots of the claims on `key` around it, which hold whatever it chooses.
    claims: Vec<Slot>,
}

impl Seek {
    /// `None` if it must set off, for the first time or again.
    fn progress(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Status> {
        let owner = self.control.begun(cx)?;
        let (state, agent) = (cx.state(), cx.agent());
        let follower = state.space.facts.followers.get(&agent)?;
        let (doing, thing) = ((follower.owner, follower.stage), follower.thing());
        // A reload may have changed what it looks for.
        if doing.0 == owner && (follower.sought.as_ref() != Some(&self.tags) || follower.within != self.within) {
            return None;
        }
        let is_lost = thing.is_none_or(|thing| state.agents.find(thing).is_none() || !state.is_free_for(thing, agent));
        let in_game = if doing == (owner, Stage::Going) { self.control.in_game(cx, id) } else { None };
        let status = in_game.unwrap_or_else(|| self.control.status(cx, id, doing));
        // The thing went, or was taken, between the arrival and this update.
        Some(status).filter(|status| !(*status == Status::Success && is_lost))
    }

    fn write(&self, cx: &mut AgentContext<'_>, thing: Option<Agent>) {
        if let Some(key) = self.key {
            cx.store(key, thing);
        }
    }

    fn hold(&self, cx: &mut AgentContext<'_>, thing: Option<Agent>) {
        for slot in &self.claims {
            let (old, me) = (Agent::from_bits(cx.slot(*slot)), cx.agent());
            let taken = cx.state_mut().and_then(|state| {
                old.inspect(|old| state.claims.release(*old));
                thing.filter(|thing| state.claims.take(*thing, me))
            });
            cx.set_slot(*slot, taken.map_or(0, Agent::to_bits));
        }
    }

    /// Gives false if the move is refused.
    fn choose(&self, cx: &mut AgentContext<'_>, id: NodeId, thing: Agent, position: Vector) -> bool {
        if !may_move(cx, id, Destination::Agent(thing)) {
            return false;
        }
        self.write(cx, Some(thing));
        self.hold(cx, Some(thing));
        if cx.state().space.game_moves() {
            self.control.pending.cancel(cx);
            self.control.command(cx, Some(position), Some(thing));
        }
        true
    }
}

impl NodeLogic for Seek {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        match self.progress(cx, id) {
            Some(Status::Failure) => {
                self.write(cx, None);
                self.hold(cx, None);
                Status::Failure
            }
            Some(status) => status,
            None => {
                self.write(cx, None);
                self.control.begin(cx);
                self.control.request(cx, Request::Seek { tags: self.tags.clone(), within: self.within });
                Status::Running
            }
        }
    }

    fn leave(&self, cx: &mut AgentContext<'_>, _: NodeId, _: ExitReason) {
        self.control.request(cx, Request::Stop);
    }
}

/// Tells the agent's seek what it has found, at once, so that the next search already meets its claim. Gives false if
/// the move is refused.
pub(super) fn chosen(world: &mut TickContext<'_>, agent: Agent, owner: u64, thing: Agent) -> bool {
    let (Some(at), Some(position)) = (world.state.agents.find(agent), world.state.position_of(thing)) else {
        return false;
    };
    world.update_agent(at, |cx| {
        let brain = cx.brain;
        let seek = cx
            .running()
            .filter_map(|id| Some((id, brain.logic_as::<Seek>(id)?)))
            .find(|(_, seek)| seek.control.begun(cx) == Some(owner));
        seek.is_some_and(|(id, seek)| seek.choose(cx, id, thing, position))
    })
}

pub(crate) fn seek(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let (tags, (within, args)) = (Tags::wanted(builder, spec), within(builder, spec));
    let key = builder.key(spec, "as", Type::Agent);
    let args = args.with("tags", tags.names().iter().cloned().collect::<Table>());
    let Some(control) = MoveControl::compile(builder, spec, args) else { return Nothing::after_mistake() };
    let claims = key.as_ref().map(|(_, key)| take_over_claims(builder, &key.formula.text)).unwrap_or_default();
    Box::new(Seek { control, tags, within, key: key.map(|(column, _)| column), claims })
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
