//! `ai.move_to` and `ai.look_at`, and what they share with `ai.seek`.

use super::arrival::announce;
use super::seek::Seek;
use crate::base::diagnostic::Diagnostic;
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::{Agent, Table, Type, Value, Vector};
use crate::compile::{Builder, Spec};
use crate::expr::{Compare, Expr, Formula, Op, Use};
use crate::runtime::brain::{Compiled, LeadingMove, NodeId, PendingCommand, Reading, Slot, Watch};
use crate::runtime::spatial::{Destination, PathFailure, Request, Stage, Wanted};
use crate::runtime::state::State;
use crate::runtime::update::{AgentContext, Asking, NodeLogic, Nothing, Status, TickContext, Tree};

/// A leaf's hold on the body: through the space on a grid, and else through a command to the game.
pub(super) struct MoveControl {
    /// Names the leaf to the space. It is never 0.
    pub owner: u64,
    /// Holds `owner` once the leaf has begun. A reload keeps it.
    slot: Slot,
    pub pending: PendingCommand,
    /// The names of the command's computed arguments.
    position: Value,
    target: Value,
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
        })
    }

    fn of(brain: &Compiled, id: NodeId) -> Option<&Self> {
        brain.logic_as::<Aim>(id).map(|aim| &aim.control).or(brain.logic_as::<Seek>(id).map(|seek| &seek.control))
    }

    /// The word that names the leaf, if it has begun.
    pub fn begun(&self, cx: &AgentContext<'_>) -> Option<u64> {
        Some(cx.slot(self.slot)).filter(|word| *word != 0)
    }

    pub fn begin(&self, cx: &mut AgentContext<'_>) {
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
        self.pending.set_argument(cx, &self.position, position.into());
        self.pending.set_argument(cx, &self.target, target.into());
        self.pending.start(cx);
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
            Stage::Done => return Status::Success,
            Stage::Failed(setback) => setback.explanation(),
        };
        cx.fail(id, explanation)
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

struct Aim {
    control: MoveControl,
    walks: bool,
    place: Reading,
    /// For a plain key: the column that holds what it was when the leaf set off, and the condition that it still is.
    followed: Option<(Column, Reading)>,
    /// The same for the place that it last had no way to, if that can be watched.
    awaited: Option<(Column, Reading)>,
    within: f64,
    /// Holds the `place` and the `within` that its script gave it, if it is a script's.
    given: Option<Column>,
}

/// Gives a script's move or look its arguments, before it starts.
pub(crate) fn steer(cx: &mut AgentContext<'_>, id: NodeId, place: Value, within: Option<f64>) {
    if let Some(given) = cx.brain.logic_as::<Aim>(id).and_then(|aim| aim.given) {
        cx.store(given, Table::new().with("place", place).with("within", within));
    }
}

impl Aim {
    /// `None` if it must set off, for the first time or again.
    fn progress(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Status> {
        self.control.begun(cx)?;
        if let Some((column, unchanged)) = &self.followed
            && !cx.holds(unchanged)
        {
            // If the agent has gone, the space says so itself, and `stuck` then comes while the leaf still runs.
            let is_gone = cx.own(*column) == Value::Nil && cx.value(&self.place) == Value::Nil;
            if !is_gone || cx.state().space.game_moves() {
                return None;
            }
        }
        let (space, agent) = (&cx.state().space, cx.agent());
        if space.game_moves() {
            return self.control.in_game(cx, id);
        }
        let doing = match self.walks {
            true => space.facts.followers.get(&agent).map(|follower| (follower.owner, follower.stage)),
            false => space.facts.facings.get(&agent).map(|facing| (facing.owner, facing.stage)),
        };
        Some(self.control.status(cx, id, doing?))
    }

    fn set_off(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let Some(place) = cx.evaluate(&self.place, false, Expr::value) else { return cx.note_error(id) };
        self.control.begin(cx);
        let goal = match Destination::of(&place) {
            Some(goal) if self.walks && !may_move(cx, id, goal) => return Self::fail(cx, id, PathFailure::Refused),
            Some(goal) => goal,
            None => return self.fail_for_want_of_a_place(cx, id, &place),
        };
        if let Some((column, _)) = &self.followed {
            cx.store(*column, place.clone());
        }
        let given = self.given.and_then(|given| cx.own(given).as_table()?.get("within")?.as_number());
        if cx.state().space.game_moves() {
            if self.given.is_some() {
                self.control.pending.set_argument(cx, &"within".into(), given.into());
            }
            self.control.command(cx, place.as_vector(), goal.agent());
        } else {
            self.control.request(
                cx,
                if self.walks {
                    Request::Go { goal, within: given.unwrap_or(self.within) }
                } else {
                    Request::Look(goal)
                },
            );
        }
        Status::Running
    }

    fn fail_for_want_of_a_place(&self, cx: &mut AgentContext<'_>, id: NodeId, place: &Value) -> Status {
        if !matches!(place, Value::Nil | Value::Vector(_)) {
            let message = format!("`ai.{}` needs a position or an agent, not {}", cx.brain.node(id).kind, place.noun());
            cx.report(id, Diagnostic::error(message, self.place.formula.place.clone()));
            return cx.note_error(id);
        }
        if self.walks {
            self.control.request(cx, Request::Nowhere);
        }
        Self::fail(cx, id, PathFailure::Gone)
    }

    fn fail(cx: &mut AgentContext<'_>, id: NodeId, setback: PathFailure) -> Status {
        cx.fail(id, setback.explanation())
    }

    fn steered(builder: &mut Builder, spec: &Spec) -> Box<dyn NodeLogic> {
        let Some(control) = MoveControl::compile(builder, spec, Table::new()) else { return Nothing::after_mistake() };
        let (given, walks) = (builder.hidden("given", Table::new()), builder.node().kind == "move_to");
        let expr = Expr::new(Op::Index(Box::new([Expr::own(given), Expr::constant("place")])), None);
        let formula = Formula { expr, text: "its place".into(), place: spec.place() };
        let place = Reading { watch: Watch::Never, formula, node: builder.id() };
        Box::new(Self { control, walks, place, followed: None, awaited: None, within: 0.0, given: Some(given) })
    }

    fn compile(builder: &mut Builder, spec: &Spec, place: Reading, (within, args): (f64, Table)) -> Box<dyn NodeLogic> {
        let Some(control) = MoveControl::compile(builder, spec, args) else { return Nothing::after_mistake() };
        let expr = &place.formula.expr;
        let (walks, is_key) = (builder.node().kind == "move_to", matches!(expr.op, Op::Own(_) | Op::Shared(_)));
        let can_wait = walks && expr.as_constant().is_none() && !expr.draws_random();
        let has_type = matches!(expr.ty, Some(Type::Vector | Type::Agent));
        let can_wait = can_wait && has_type && builder.can_watch(expr);
        let column =
            (is_key || can_wait).then(|| builder.hidden("goal", (expr.ty == Some(Type::Vector)).then(Vector::default)));
        let same =
            |column| Expr::new(Op::Compare(Compare::Equal, Box::new([expr.clone(), Expr::own(column)])), Type::Boolean);
        let mut watched =
            |expr| builder.watched(Reading { formula: Formula { expr, ..place.formula.clone() }, ..place.clone() });
        // An agent that goes leaves nil in both.
        let followed = column
            .filter(|_| is_key)
            .map(|column| (column, watched(Expr::new(Op::All(vec![same(column), Expr::own(column)]), None))));
        let awaited = column.filter(|_| can_wait).map(|column| (column, watched(same(column))));
        Box::new(Self { control, walks, place, followed, awaited, within, given: None })
    }
}

impl NodeLogic for Aim {
    fn waits_for_next_tick(&self) -> bool {
        true
    }

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        self.progress(cx, id).unwrap_or_else(|| self.set_off(cx, id))
    }

    /// A place that is drawn at random, or that a function gives, may be another each time.
    fn leading_move(&self, _: Tree<'_>, leaf: NodeId) -> Option<LeadingMove> {
        let place = &self.place.formula.expr;
        let is_known = !place.draws_random() && !place.contains(&|part| matches!(part.op, Op::Call(_)));
        (self.walks && is_known).then(|| LeadingMove { leaf, reads_memory: place.as_constant().is_none() })
    }

    fn lack(&self, cx: &mut AgentContext<'_>, id: NodeId, asking: Asking) -> Option<&'static str> {
        if asking == Asking::WhetherWaiting && cx.state().space.waiters.of(cx.agent()).next().is_none() {
            return None;
        }
        // A mistake is left for the leaf to report when it begins.
        let read =
            |place: &Expr, cx: &mut AgentContext<'_>| Some(place.value(cx)).filter(|_| cx.complaint.take().is_none());
        let place = cx.evaluate(&self.place, true, read).flatten();
        let place = place.filter(|place| matches!(place, Value::Nil | Value::Vector(_) | Value::Agent(_)))?;
        let wanted = Wanted::Place(Destination::of(&place));
        let known = cx.lack(self.control.owner, wanted.clone(), self.within, Asking::WhetherWaiting);
        let lack = known.or_else(|| cx.lack(self.control.owner, wanted, self.within, asking))?;
        // The agent must also wake when the place is another.
        match &self.awaited {
            Some((column, _)) if known.is_none() => cx.store(*column, place),
            Some((_, is_same)) if cx.holds(is_same) => {}
            _ if self.place.formula.expr.as_constant().is_some() => {}
            _ => cx.poll(id),
        }
        Some(lack)
    }

    fn leave(&self, cx: &mut AgentContext<'_>, _: NodeId, _: ExitReason) {
        self.control.request(cx, if self.walks { Request::Stop } else { Request::StopLooking });
    }
}

pub(crate) fn move_to(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    if builder.role().is_steered {
        return Aim::steered(builder, spec);
    }
    let [place, options] = builder.arguments(spec);
    let mut options =
        Spec::new(options.and_then(|options| builder.as_table(&options, "the options")).unwrap_or_default());
    let within = within(builder, &mut options);
    builder.close(options);
    let Some(place) = place else {
        builder.error(spec.place(), "`ai.move_to` needs a position or an agent, not nil");
        return Nothing::after_mistake();
    };
    let place = builder.reading(&place, "the place", Use::Place);
    Aim::compile(builder, spec, place, within)
}

pub(crate) fn look_at(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    if builder.role().is_steered {
        return Aim::steered(builder, spec);
    }
    let Some(place) = builder.argument(spec, "a position or an agent") else { return Nothing::after_mistake() };
    let place = builder.reading(&place, "the place", Use::Place);
    Aim::compile(builder, spec, place, (0.0, Table::new()))
}

/// The game has finished the ticket of this behaviour. If it was a move, the body is told as it would be on a grid.
pub(crate) fn command_finished(world: &mut TickContext<'_>, agent: Agent, id: NodeId, succeeded: bool) {
    let Some(at) = world.state.agents.find(agent) else { return };
    let brain = world.state.populations[at.population].compiled();
    let Some(control) = MoveControl::of(brain, id).filter(|_| brain.node(id).kind != "look_at") else { return };
    let args = control.pending.computed_args.map(|column| world.state.block(at).memory.get(column, at.lane));
    let target = args.and_then(|args| args.as_table()?.get("target")?.as_agent());
    announce(world, agent, if succeeded { Stage::Done } else { Stage::Failed(PathFailure::Unreachable) }, target);
}
