//! `ai.move_to` and `ai.look_at`, and what they share with `ai.seek`.

use super::arrival::announce;
use super::seek::Seek;
use crate::brain::{Compiled, Errand, NodeId, Reading, Slot};
use crate::compile::{Builder, Spec};
use crate::diagnostic::Diagnostic;
use crate::expr::{Compare, Expr, Formula, Op, Use};
use crate::memory::Column;
use crate::places::{Goal, Request, Setback, Stage};
use crate::report::ExitReason;
use crate::state::State;
use crate::value::{Agent, Table, Type, Value, Vector};
use crate::walk::{Body, Nothing, Status, Theatre, Walk};

/// A leaf's hold on the body: through the space on a grid, and else through a command to the game.
pub(super) struct Reins {
    /// Names the leaf to the space. It is never 0.
    owner: u64,
    /// Holds `owner` once the leaf has begun. A reload keeps it.
    slot: Slot,
    pub errand: Errand,
    /// The names of the command's computed arguments.
    position: Value,
    target: Value,
}

impl Reins {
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
            errand: Errand::declare(builder, kind.into(), args, true),
            position: "position".into(),
            target: "target".into(),
        })
    }

    fn of(brain: &Compiled, id: NodeId) -> Option<&Self> {
        brain.body_as::<Aim>(id).map(|aim| &aim.reins).or(brain.body_as::<Seek>(id).map(|seek| &seek.reins))
    }

    /// The word that names the leaf, if it has begun.
    pub fn begun(&self, walk: &Walk<'_>) -> Option<u64> {
        Some(walk.slot(self.slot)).filter(|word| *word != 0)
    }

    pub fn begin(&self, walk: &mut Walk<'_>) {
        self.errand.cancel(walk);
        walk.set_slot(self.slot, self.begun(walk).unwrap_or(self.owner));
    }

    pub fn request(&self, walk: &mut Walk<'_>, request: Request) {
        if let Some(owner) = self.begun(walk) {
            let agent = walk.agent();
            walk.out.space.push((agent, owner, request));
        }
    }

    pub fn command(&self, walk: &mut Walk<'_>, position: Option<Vector>, target: Option<Agent>) {
        self.errand.set_argument(walk, &self.position, position.into());
        self.errand.set_argument(walk, &self.target, target.into());
        self.errand.start(walk);
    }

    /// How the game's work stands, if it has been given any.
    pub fn in_game(&self, walk: &mut Walk<'_>, id: NodeId) -> Option<Status> {
        let status = self.errand.status(walk)?;
        if status == Status::Failure {
            walk.because(|walk| walk.about(id, "failed in the game"));
        }
        Some(status)
    }

    /// The status for the owner and stage of what the body is doing.
    pub fn status(&self, walk: &mut Walk<'_>, id: NodeId, (owner, stage): (u64, Stage)) -> Status {
        let explanation = match stage {
            _ if Some(owner) != self.begun(walk) => "lost the body to a later leaf",
            Stage::Going => return Status::Running,
            Stage::Done => return Status::Success,
            Stage::Failed(setback) => setback.explanation(),
        };
        walk.because(|walk| walk.about(id, explanation));
        Status::Failure
    }
}

/// Whether the agent has a running leaf that this word names.
pub(super) fn is_asked_for(state: &State, agent: Agent, owner: u64) -> bool {
    let Some(at) = state.roster.find(agent) else { return false };
    let (brain, block) = (state.populations[at.population].compiled(), state.block(at));
    let mut leaves = block.running(brain, at.lane).filter_map(|id| Reins::of(brain, id));
    leaves.any(|reins| block.words_of(brain, at.lane)[reins.slot.0 as usize] == owner)
}

/// Asks `can_move_to`. A handler that asks for a change of state around the leaf refuses too, since the leaf is to end.
pub(super) fn may_move(walk: &mut Walk<'_>, leaf: NodeId, goal: Goal) -> bool {
    // Only a social brain has handlers, or may read where another agent is.
    if !walk.brain.traits.social || !walk.brain.listens.contains("can_move_to") {
        return true;
    }
    let position = match goal {
        Goal::Position(position) => position.into(),
        Goal::Agent(agent) => walk.value_of(agent, "position").unwrap_or_default(),
    };
    let is_refused = position != Value::Nil && walk.ask("can_move_to", &position, goal.agent()) == Some(false.into());
    !is_refused && !walk.is_frozen(leaf)
}

/// A `within` field, and the command's arguments for it.
pub(super) fn within(builder: &mut Builder, spec: &mut Spec) -> (f64, Table) {
    let within = builder.number(spec, "within", 0.0..=f64::MAX);
    (within.unwrap_or(0.0), Table::new().with("within", within))
}

struct Aim {
    reins: Reins,
    walks: bool,
    place: Reading,
    /// For a plain key: the column that holds what it was when the leaf set off, and the condition that it still is.
    followed: Option<(Column, Reading)>,
    within: f64,
}

impl Aim {
    /// `None` if it must set off, for the first time or again.
    fn progress(&self, walk: &mut Walk<'_>, id: NodeId) -> Option<Status> {
        self.reins.begun(walk)?;
        if let Some((column, unchanged)) = &self.followed
            && !walk.holds(unchanged)
        {
            // If the agent has gone, the space says so itself, and `stuck` then comes while the leaf still runs.
            let is_gone = walk.own(*column) == Value::Nil && walk.value(&self.place) == Value::Nil;
            if !is_gone || walk.state().space.game_moves() {
                return None;
            }
        }
        let (space, agent) = (&walk.state().space, walk.agent());
        if space.game_moves() {
            return self.reins.in_game(walk, id);
        }
        let doing = match self.walks {
            true => space.facts.journeys.get(&agent).map(|journey| (journey.owner, journey.stage)),
            false => space.facts.gazes.get(&agent).map(|gaze| (gaze.owner, gaze.stage)),
        };
        Some(self.reins.status(walk, id, doing?))
    }

    fn set_off(&self, walk: &mut Walk<'_>, id: NodeId) -> Status {
        let Some(place) = walk.evaluate(&self.place, false, Expr::value) else { return Status::Failure };
        self.reins.begin(walk);
        let goal = match Goal::of(&place) {
            Some(goal) if self.walks && !may_move(walk, id, goal) => return Self::fail(walk, id, Setback::Refused),
            Some(goal) => goal,
            None => return self.fail_for_want_of_a_place(walk, id, &place),
        };
        if let Some((column, _)) = &self.followed {
            walk.store(*column, place.clone());
        }
        if walk.state().space.game_moves() {
            self.reins.command(walk, place.as_vector(), goal.agent());
        } else {
            self.reins.request(
                walk,
                if self.walks { Request::Go { goal, within: self.within } } else { Request::Look(goal) },
            );
        }
        Status::Running
    }

    fn fail_for_want_of_a_place(&self, walk: &mut Walk<'_>, id: NodeId, place: &Value) -> Status {
        if !matches!(place, Value::Nil | Value::Vector(_)) {
            let message =
                format!("`ai.{}` needs a position or an agent, not {}", walk.brain.node(id).kind, place.noun());
            walk.report(id, Diagnostic::error(message, self.place.formula.place.clone()));
            return Status::Failure;
        }
        if self.walks {
            self.reins.request(walk, Request::Nowhere);
        }
        Self::fail(walk, id, Setback::Gone)
    }

    fn fail(walk: &mut Walk<'_>, id: NodeId, setback: Setback) -> Status {
        walk.because(|walk| walk.about(id, setback.explanation()));
        Status::Failure
    }

    fn compile(builder: &mut Builder, spec: &Spec, place: Reading, (within, args): (f64, Table)) -> Box<dyn Body> {
        let Some(reins) = Reins::compile(builder, spec, args) else { return Nothing::after_mistake() };
        let expr = &place.formula.expr;
        let followed = matches!(expr.op, Op::Own(_) | Op::Shared(_)).then(|| {
            let column = builder.hidden("goal", (expr.ty == Some(Type::Vector)).then(Vector::default));
            let same = Op::Compare(Compare::Equal, Box::new([expr.clone(), Expr::own(column)]));
            // An agent that goes leaves nil in both.
            let expr = Expr::new(Op::All(vec![Expr::new(same, Type::Boolean), Expr::own(column)]), None);
            (column, builder.watched(Reading { formula: Formula { expr, ..place.formula.clone() }, ..place.clone() }))
        });
        Box::new(Self { reins, walks: builder.node().kind == "move_to", place, followed, within })
    }
}

impl Body for Aim {
    fn update(&self, walk: &mut Walk<'_>, id: NodeId) -> Status {
        self.progress(walk, id).unwrap_or_else(|| self.set_off(walk, id))
    }

    fn leave(&self, walk: &mut Walk<'_>, _: NodeId, _: ExitReason) {
        self.reins.request(walk, if self.walks { Request::Stop } else { Request::StopLooking });
    }
}

pub(crate) fn move_to(builder: &mut Builder, spec: &mut Spec) -> Box<dyn Body> {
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

pub(crate) fn look_at(builder: &mut Builder, spec: &mut Spec) -> Box<dyn Body> {
    let Some(place) = builder.argument(spec, "a position or an agent") else { return Nothing::after_mistake() };
    let place = builder.reading(&place, "the place", Use::Place);
    Aim::compile(builder, spec, place, (0.0, Table::new()))
}

/// The game has finished the ticket of this behaviour. If it was a move, the body is told as it would be on a grid.
pub(crate) fn errand_finished(world: &mut Theatre<'_>, agent: Agent, id: NodeId, succeeded: bool) {
    let Some(at) = world.state.roster.find(agent) else { return };
    let brain = world.state.populations[at.population].compiled();
    let Some(reins) = Reins::of(brain, id).filter(|_| brain.node(id).kind != "look_at") else { return };
    let args = reins.errand.computed_args.map(|column| world.state.block(at).memory.get(column, at.lane));
    let target = args.and_then(|args| args.as_table()?.get("target")?.as_agent());
    announce(world, agent, if succeeded { Stage::Done } else { Stage::Failed(Setback::Unreachable) }, target);
}
