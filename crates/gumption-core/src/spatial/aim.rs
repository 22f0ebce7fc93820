//! The leaves that are about one place: all that move or turn a body but `ai.seek`.

use std::borrow::Cow;

use super::control::{MoveControl, may_move};
use super::manner::Manner;
use crate::base::diagnostic::Diagnostic;
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::{Table, Type, Value, Vector};
use crate::compile::{Builder, Spec};
use crate::expr::{Compare, Expr, Formula, Op};
use crate::runtime::brain::{LeadingMove, NodeId, Reading, Watch};
use crate::runtime::spatial::{Destination, Ground, PathFailure, Plane, Request, Steering, Wanted};
use crate::runtime::update::{AgentContext, Asking, NodeLogic, Nothing, Status, Tree};

/// How many spots a wanderer draws in one update before it waits for the next.
const DRAWS: usize = 8;
/// With a radius up to this, a wanderer takes no spot that is far from the centre by path.
const WIDEST_MEASURED: f64 = 32.0;

pub(super) struct Aim {
    pub control: MoveControl,
    walks: bool,
    place: Reading,
    /// For a plain key: the column that holds what it was when the leaf set off, and the condition that it still is.
    followed: Option<(Column, Reading)>,
    /// The same for the place that it last had no way to, if that can be watched.
    awaited: Option<(Column, Reading)>,
    manner: Manner,
    /// Holds where the body was when the leaf began, if that is what it wanders round.
    home: Option<Column>,
    /// Holds the `place` and the options that its script gave it, if it is a script's.
    given: Option<Column>,
}

/// Gives a script's move or look its arguments, before it starts. A wander or a flock without a place has the body's.
pub(crate) fn steer(cx: &mut AgentContext<'_>, id: NodeId, place: Value, options: Table) {
    if let Some(given) = cx.brain.logic_as::<Aim>(id).and_then(|aim| aim.given) {
        let needs_none = place == Value::Nil && matches!(cx.brain.node(id).kind, "wander" | "flock");
        let place = if needs_none { cx.position_of(cx.agent()).into() } else { place };
        cx.store(given, options.with("place", place));
    }
}

/// A place that the leaf keeps for itself, and so need not watch.
pub(super) fn own_place(builder: &Builder, spec: &Spec, expr: Expr) -> Reading {
    let formula = Formula { expr, text: "its place".into(), place: spec.place() };
    Reading { watch: Watch::Never, formula, node: builder.id() }
}

impl Aim {
    /// `None` if it must set off, for the first time or again.
    fn progress(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Status> {
        self.control.begun(cx)?;
        if let Some((column, unchanged)) = &self.followed
            && !cx.holds(unchanged)
            && !self.control.is_at_link(cx)
        {
            // If the agent has gone, the space says so itself, and `stuck` then comes while the leaf still runs.
            let is_gone = cx.own(*column) == Value::Nil && cx.value(&self.place) == Value::Nil;
            if !is_gone || cx.state().space.game_moves() {
                return None;
            }
        }
        let (space, agent) = (&cx.state().space, cx.agent());
        if space.game_moves() {
            return if self.control.has_other_slot(cx) { None } else { self.control.in_game(cx, id) };
        }
        if !self.walks {
            let facing = space.facts.facings.get(&agent)?;
            return Some(self.control.status(cx, id, (facing.owner, facing.stage)));
        }
        let follower = space.facts.followers.get(&agent)?;
        let Manner { within, steering, .. } = &self.manner;
        let is_reloaded = self.given.is_none() && (follower.within, &follower.steering) != (*within, steering);
        if Some(follower.owner) == self.control.begun(cx)
            && !self.control.is_at_link(cx)
            && (is_reloaded || cx.brain.node(id).kind == "wander" && follower.stage.has_ended())
        {
            return None;
        }
        Some(self.control.status(cx, id, (follower.owner, follower.stage)))
    }

    /// A spot that can be reached, or else where the body is.
    fn draw_spot(cx: &mut AgentContext<'_>, around: Vector, radius: f64) -> Option<Vector> {
        let (position, up) = (cx.position_of(cx.agent())?, cx.state().space.up());
        for _ in 0..DRAWS {
            let [out, turn] = [cx.random().ok()?, cx.random().ok()?];
            let (sine, cosine) = libm::sincos(turn * std::f64::consts::TAU);
            let point = up.planar(around) + glam::DVec2::new(cosine, sine) * (radius * out.sqrt());
            let spot = match cx.state().ground_for(cx.agent())? {
                Ground::Grid(_) => Some(up.raised(point, up.height(position))),
                Ground::Mesh(room) => {
                    room.surface.project(point.extend(up.height(around).into())).map(|spot| up.placed(spot.point))
                }
            };
            let reachable = cx.state().reach_of(cx.agent(), position);
            if let Some(spot) = spot.filter(|spot| reachable.may_reach(*spot, 0.0))
                && (radius > WIDEST_MEASURED
                    || !reachable.may_reach(around, 0.0)
                    || cx.is_short_walk([around, spot], 1.5 * radius + 1.0))
            {
                return Some(spot);
            }
        }
        Some(position)
    }

    fn set_off(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let manner = match self.given.map(|given| cx.own(given)) {
            Some(Value::Table(given)) => Cow::Owned(Manner::read(cx.brain.node(id).kind, &given).unwrap_or_default()),
            _ => Cow::Borrowed(&self.manner),
        };
        if let (Some(home), None) = (self.home, self.control.begun(cx)) {
            let position = cx.position_of(cx.agent()).unwrap_or_default();
            cx.store(home, position);
        }
        let Some(mut place) = cx.evaluate(&self.place, false, Expr::value) else { return cx.note_error(id) };
        self.control.begin(cx, id);
        if let Some(radius) = manner.wander.filter(|_| !cx.state().space.game_moves())
            && let Some(around) = Destination::of(&place)
        {
            cx.index_own_block();
            let around = around.indexed_position(cx.state());
            place = around.and_then(|around| Self::draw_spot(cx, around, radius)).into();
        }
        let goal = match Destination::of(&place) {
            Some(goal) if self.approaches(&manner) && !may_move(cx, id, goal) => {
                return Self::fail(cx, id, PathFailure::Refused);
            }
            Some(goal) => goal,
            None => return self.fail_for_want_of_a_place(cx, id, &place),
        };
        if let Some((column, _)) = &self.followed {
            cx.store(*column, place.clone());
        }
        if cx.state().space.game_moves() {
            if let (Some(_), Some(args)) = (self.given, self.control.pending.computed_args) {
                cx.store(args, manner.args.clone());
            }
            self.control.command(cx, place.as_vector(), goal.agent());
        } else if self.walks {
            self.control.request(cx, Request::Go { goal, within: manner.within, steering: manner.steering.clone() });
        } else {
            self.control.request(cx, Request::Look(goal));
        }
        Status::Running
    }

    /// Whether it goes to its place.
    fn approaches(&self, manner: &Manner) -> bool {
        self.walks && !matches!(manner.steering, Steering::Flee | Steering::Flock(..))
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

    pub fn steered(builder: &mut Builder, spec: &Spec) -> Box<dyn NodeLogic> {
        let Some(control) = MoveControl::compile(builder, spec, Table::new()) else { return Nothing::after_mistake() };
        let (given, walks) = (builder.hidden("given", Table::new()), builder.node().kind != "look_at");
        let expr = Expr::new(Op::Index(Box::new([Expr::own(given), Expr::constant("place")])), None);
        let place = own_place(builder, spec, expr);
        Box::new(Self {
            control,
            walks,
            place,
            followed: None,
            awaited: None,
            manner: Manner::default(),
            home: None,
            given: Some(given),
        })
    }

    pub fn compile(
        builder: &mut Builder,
        spec: &Spec,
        place: Reading,
        manner: Manner,
        home: Option<Column>,
    ) -> Box<dyn NodeLogic> {
        let Some(control) = MoveControl::compile(builder, spec, manner.args.clone()) else {
            return Nothing::after_mistake();
        };
        let expr = &place.formula.expr;
        let (kind, is_key) = (builder.node().kind, matches!(expr.op, Op::Own(_) | Op::Shared(_)));
        let (walks, is_key) = (kind != "look_at", is_key && !matches!(kind, "wander" | "flock"));
        let can_wait = matches!(kind, "move_to" | "follow") && expr.as_constant().is_none() && !expr.draws_random();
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
        Box::new(Self { control, walks, place, followed, awaited, manner, home, given: None })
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
        (self.approaches(&self.manner) && self.manner.wander.is_none() && is_known)
            .then(|| LeadingMove { leaf, reads_memory: place.as_constant().is_none() })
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
        let known = cx.lack(self.control.owner, wanted.clone(), self.manner.within, Asking::WhetherWaiting);
        let lack = known.or_else(|| cx.lack(self.control.owner, wanted, self.manner.within, asking))?;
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
