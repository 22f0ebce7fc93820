//! `ai.seek`: walks to the nearest thing with a tag.

use super::control::{MoveControl, may_move, within};
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::{Agent, Table, Text, Type, Vector};
use crate::compile::{Builder, Spec};
use crate::runtime::brain::{LeadingMove, NodeId, Tags};
use crate::runtime::spatial::{Destination, Request, Stage, Wanted};
use crate::runtime::update::{AgentContext, Asking, NodeLogic, Nothing, Status, TickContext, Tree};

pub(super) struct Seek {
    pub control: MoveControl,
    tags: Tags,
    within: f64,
    key: Option<Column>,
    /// A claim holds what it finds.
    is_claimed: bool,
    slot: Option<Text>,
}

impl Seek {
    /// `None` if it must set off, for the first time or again.
    fn progress(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Status> {
        let owner = self.control.begun(cx)?;
        let (state, agent) = (cx.state(), cx.agent());
        let follower = state.space.facts.followers.get(&agent)?;
        let (doing, thing) = ((follower.owner, follower.stage), follower.thing());
        // A reload may have changed what it looks for.
        if doing.0 == owner
            && doing.1 != Stage::AtLink
            && (follower.sought.as_ref() != Some(&self.tags)
                || follower.within != self.within
                || follower.slot != self.slot)
        {
            return None;
        }
        let is_lost = thing.is_none_or(|thing| {
            state.agents.find(thing).is_none() || !state.is_free_for(thing, self.slot.as_ref(), agent)
        });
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

    /// Gives false if the move is refused.
    fn choose(&self, cx: &mut AgentContext<'_>, id: NodeId, thing: Agent, position: Vector) -> bool {
        if !may_move(cx, id, Destination::Agent(thing)) {
            return false;
        }
        self.write(cx, Some(thing));
        if cx.state().space.game_moves() {
            self.control.pending.cancel(cx);
            self.control.command(cx, Some(position), Some(thing));
        }
        true
    }
}

impl NodeLogic for Seek {
    fn waits_for_next_tick(&self) -> bool {
        true
    }

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        match self.progress(cx, id) {
            Some(Status::Failure) => {
                self.write(cx, None);
                Status::Failure
            }
            Some(status) => status,
            None => {
                self.write(cx, None);
                self.control.begin(cx, id);
                self.control.request(
                    cx,
                    Request::Seek { tags: self.tags.clone(), slot: self.slot.clone(), within: self.within },
                );
                Status::Running
            }
        }
    }

    fn leading_move(&self, _: Tree<'_>, leaf: NodeId) -> Option<LeadingMove> {
        Some(LeadingMove { leaf, reads_memory: false })
    }

    fn lack(&self, cx: &mut AgentContext<'_>, _: NodeId, asking: Asking) -> Option<&'static str> {
        cx.lack(
            self.control.owner,
            Wanted::Thing(self.tags.clone(), self.is_claimed, self.slot.clone()),
            self.within,
            asking,
        )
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
    let key = builder.key(spec, "as", Type::Agent).map(|(column, _)| column);
    let args = args.with("tags", tags.names().iter().cloned().collect::<Table>());
    let Some(control) = MoveControl::compile(builder, spec, args) else { return Nothing::after_mistake() };
    let claimed = key.and_then(|key| join_claims(builder, key));
    Box::new(Seek { control, tags, within, key, is_claimed: claimed.is_some(), slot: claimed.flatten() })
}

/// Tells the claims on the key, here and above, that this seek chooses what they hold. Gives the `slot` of the
/// nearest, if there are any.
fn join_claims(builder: &mut Builder, key: Column) -> Option<Option<Text>> {
    let (seek, mut next, mut nearest) = (builder.id(), Some(builder.id()), None);
    while let Some(id) = next {
        let node = &mut builder.nodes[id.index()];
        if let Some(claim) = node.claim.as_mut().filter(|claim| claim.column == key) {
            claim.seeks.push(seek);
            nearest.get_or_insert(claim.slot_name().cloned());
        }
        next = node.parent;
    }
    nearest
}
