//! What all leaves that move or turn a body share.

use super::aim::Aim;
use super::arrival::announce;
use super::links;
use super::seek::Seek;
use crate::base::value::{Agent, Table, Text, Value, Vector};
use crate::compile::{Builder, Spec};
use crate::runtime::brain::{Compiled, NodeId, PendingCommand, Slot};
use crate::runtime::spatial::{Destination, Ground, PathFailure, Request, Stage};
use crate::runtime::state::State;
use crate::runtime::update::{AgentContext, Status, TickContext};

/// A leaf's hold on the body: through the space on a grid or a mesh, and else through a command to the game.
pub(super) struct MoveControl {
    /// Names the leaf to the space. It is never 0.
    pub owner: u64,
    /// Holds `owner` once the leaf has begun. A reload keeps it.
    slot: Slot,
    pub pending: PendingCommand,
    /// The names of the command's computed arguments.
    position: Value,
    target: Value,
    /// Its script sets its other arguments.
    is_steered: bool,
    /// Its children: the behaviour for each name of a link.
    links: Vec<(Text, NodeId)>,
}

impl MoveControl {
    /// Gives `None`, having said why, if the brain has no body.
    pub fn compile(builder: &mut Builder, spec: &Spec, args: Table) -> Option<Self> {
        let kind = builder.node().kind;
        let Some(body) = &mut builder.body else {
            let advice = "give the brain one, as in `body = { speed = 3 }`";
            builder.error(spec.place(), format!("{} needs a `body`: {advice}", spec.title()));
            return None;
        };
        body.moves |= kind != "look_at";
        Some(Self {
            owner: xxhash_rust::xxh3::xxh3_64(builder.node().path.as_bytes()) | 1,
            slot: builder.slot("begun"),
            pending: PendingCommand::declare(builder, kind.into(), args, true),
            position: "position".into(),
            target: "target".into(),
            is_steered: builder.role().is_steered,
            links: links::behaviours(builder, spec),
        })
    }

    fn of(brain: &Compiled, id: NodeId) -> Option<&Self> {
        brain.logic_as::<Aim>(id).map(|aim| &aim.control).or(brain.logic_as::<Seek>(id).map(|seek| &seek.control))
    }

    /// The word that names the leaf, if it has begun.
    pub fn begun(&self, cx: &AgentContext<'_>) -> Option<u64> {
        Some(cx.slot(self.slot)).filter(|word| *word != 0)
    }

    pub fn begin(&self, cx: &mut AgentContext<'_>, id: NodeId) {
        cx.interrupt_from(id.index() + 1, cx.brain.node(id).end);
        self.pending.cancel(cx);
        cx.set_slot(self.slot, self.begun(cx).unwrap_or(self.owner));
    }

    pub fn request(&self, cx: &mut AgentContext<'_>, request: Request) {
        if let Some(owner) = self.begun(cx) {
            let agent = cx.agent();
            cx.out.space.push((agent, owner, request));
        }
    }

    pub fn command(&self, cx: &mut AgentContext<'_>, position: Option<Vector>, target: Option<Agent>) {
        if let Some(args) = self.pending.computed_args.filter(|_| !cx.brain.claimers.is_empty() && !self.is_steered) {
            // The last command may have had a slot's offset.
            cx.store(args, self.pending.constant_args.clone());
        }
        self.pending.set_argument(cx, &self.position, position.into());
        self.pending.set_argument(cx, &self.target, target.into());
        if let Some(offset) = self.slot_offset(cx, target) {
            self.pending.set_argument(cx, &"offset".into(), offset.into());
        }
        self.pending.start(cx);
    }

    fn slot_offset(&self, cx: &AgentContext<'_>, target: Option<Agent>) -> Option<Vector> {
        let target = target.filter(|_| matches!(&*self.pending.name, "move_to" | "seek" | "follow"))?;
        Some(cx.state().claims.slots.place(target, cx.agent(), &*self.pending.name == "follow")?.offset)
    }

    /// Whether the game must be told of another slot's place than it was. The agent will wake when it must.
    pub fn has_other_slot(&self, cx: &mut AgentContext<'_>) -> bool {
        let args = self.pending.computed_args.and_then(|args| cx.block.memory.table(args, cx.lane));
        let (target, told) = (
            args.and_then(|args| args.get("target")?.as_agent()),
            args.and_then(|args| args.get("offset")?.as_vector()),
        );
        let Some(offset) = self.slot_offset(cx, target) else { return false };
        cx.watch_outside();
        told != Some(offset)
    }

    /// How the game's work stands, if it has been given any.
    pub fn in_game(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Status> {
        let status = self.pending.status(cx)?;
        Some(if status == Status::Failure { cx.fail(id, "failed in the game") } else { status })
    }

    /// The status for the owner and stage of what the body is doing.
    pub fn status(&self, cx: &mut AgentContext<'_>, id: NodeId, (owner, stage): (u64, Stage)) -> Status {
        let explanation = match stage {
            _ if Some(owner) != self.begun(cx) => "lost the body to a later leaf",
            Stage::Going => return Status::Running,
            Stage::AtLink => return self.run_link(cx, id),
            Stage::Done => return Status::Success,
            Stage::Failed(setback) => setback.explanation(),
        };
        cx.fail(id, explanation)
    }

    /// Whether the body is at a link for this leaf, which then heeds no change of its place until it crosses.
    pub fn is_at_link(&self, cx: &AgentContext<'_>) -> bool {
        let follower = (!self.links.is_empty()).then(|| cx.state().space.facts.followers.get(&cx.agent())).flatten();
        follower.is_some_and(|follower| follower.stage == Stage::AtLink && Some(follower.owner) == self.begun(cx))
    }

    fn run_link(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let (state, agent) = (cx.state(), cx.agent());
        let way = || {
            let ground @ Ground::Mesh(room) = state.ground_for(agent)? else { return None };
            let name = room.surface.name_of(state.space.facts.followers.get(&agent)?.link(&ground)?);
            self.links.iter().find(|(known, _)| **known == *name)
        };
        match way().map(|(_, way)| *way).map_or(Status::Success, |way| cx.run(way)) {
            Status::Running => {}
            Status::Success => self.request(cx, Request::Cross),
            Status::Failure | Status::Closed => return cx.fail(id, "could not take a link"),
        }
        Status::Running
    }
}

/// Whether the agent has a running leaf that this word names.
pub(super) fn is_asked_for(state: &State, agent: Agent, owner: u64) -> bool {
    let Some(at) = state.agents.find(agent) else { return false };
    let (brain, block) = (state.populations[at.population].compiled(), state.block(at));
    let mut leaves = block.running(brain, at.lane).filter_map(|id| MoveControl::of(brain, id));
    leaves.any(|control| block.words_of(brain, at.lane)[control.slot.0 as usize] == owner)
}

/// Asks `can_move_to`. A handler that asks for a change of state around the leaf refuses too, since the leaf is to end.
pub(super) fn may_move(cx: &mut AgentContext<'_>, leaf: NodeId, goal: Destination) -> bool {
    // Only a social brain has handlers, or may read where another agent is.
    if !cx.brain.traits.social || !cx.brain.listens.contains("can_move_to") {
        return true;
    }
    let position = match goal {
        Destination::Position(position) => position.into(),
        Destination::Agent(agent) => cx.value_of(agent, "position").unwrap_or_default(),
    };
    let is_refused = position != Value::Nil && cx.ask("can_move_to", &position, goal.agent()) == Some(false.into());
    !is_refused && !cx.is_frozen(leaf)
}

/// A `within` field, and the command's arguments for it.
pub(super) fn within(builder: &mut Builder, spec: &mut Spec) -> (f64, Table) {
    let within = builder.number(spec, "within", 0.0..=f64::MAX);
    (within.unwrap_or(0.0), Table::new().with("within", within))
}

/// The game has finished the ticket of this behaviour. If it was a move, the body is told as if Gumption had moved it.
pub(crate) fn command_finished(world: &mut TickContext<'_>, agent: Agent, id: NodeId, succeeded: bool) {
    let Some(at) = world.state.agents.find(agent) else { return };
    let brain = world.state.populations[at.population].compiled();
    let Some(control) = MoveControl::of(brain, id).filter(|_| brain.node(id).kind != "look_at") else { return };
    let args = control.pending.computed_args.map(|column| world.state.block(at).memory.get(column, at.lane));
    let target = args.and_then(|args| args.as_table()?.get("target")?.as_agent());
    announce(world, agent, if succeeded { Stage::Done } else { Stage::Failed(PathFailure::Unreachable) }, target);
}
