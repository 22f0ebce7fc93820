//! An option's `each`: its targets, and how they are scored again only when something that they depend on has changed.

use smallvec::SmallVec;

use super::option_picker::{OptionPicker, Pick};
use super::score_set::Bid;
use crate::base::diagnostic::Diagnostic;
use crate::base::digest::{of_agent, of_value, then};
use crate::base::memory::Column;
use crate::base::value::{Agent, Table, Type, Value};
use crate::compile::schema::{Field, FieldType as T, TableSchema, field, table};
use crate::compile::{Builder, Spec};
use crate::expr::{Expr, Op, Question};
use crate::runtime::brain::{Def, Reading, Tags};
use crate::runtime::state::Ranking;
use crate::runtime::update::AgentContext;
use crate::spatial::tagged;

const NEARBY: TableSchema = table(
    "Nearby",
    "the bodies nearby",
    &[
        field("tags", T::Tags, "The bodies that count."),
        field("radius", T::Amount, "How near they must be; by default anywhere."),
    ],
)
.like(r#"{ tags = "enemy" }"#);
pub(super) const EACH: Field =
    field("each", T::Either(&[T::Expression, T::Table(&NEARBY)]), "A list of agents, for each of which it is scored.");
pub(super) const AS: Field = field("as", T::Key("ai.agent"), "The key that gets the winner of `each`.");

pub(super) struct Each {
    source: TargetSource,
    pub into: Column,
    /// Wakes the agent when the target is removed.
    pub has_target: Reading,
    /// `None` if its scores or its gate can change at any time.
    inputs: Option<EachInputs>,
}

enum TargetSource {
    List(Reading),
    Bodies { tags: Tags, radius: Option<Reading> },
}

/// What an option's scores and gate depend on, besides other agents' keys.
#[derive(Default)]
struct EachInputs {
    /// Keys of its memory, of `config` and of `world`.
    keys: Vec<Expr>,
    asks_ground: bool,
    asks_slots: bool,
    /// It may find that an agent other than a target is gone.
    looks_further: bool,
}

impl Each {
    pub fn compile(builder: &mut Builder, option: &mut Spec, bid: &Bid) -> Option<Self> {
        let entry = option.get("each")?;
        let source = match &entry.value {
            Def::Table(_) => {
                let mut spec = Spec::of(builder.as_table(&entry, "`each`")?, &NEARBY);
                let (tags, radius) = (Tags::wanted(builder, &mut spec), builder.amount(&mut spec, "radius"));
                builder.close(spec);
                if builder.layout.find("position").is_none() {
                    builder
                        .error(entry.place, "`each` with `tags` looks around the agent, so its brain needs a `body`");
                }
                TargetSource::Bodies { tags, radius }
            }
            _ => TargetSource::List(builder.as_list_reading(&entry, "`each`")),
        };
        let reading = match &source {
            TargetSource::List(list) => Some(list),
            TargetSource::Bodies { radius, .. } => radius.as_ref(),
        };
        if let Some(drawn) = reading.filter(|reading| reading.formula.expr.draws_random()) {
            builder.error(drawn.formula.place.clone(), "`each` only reads, so it cannot draw a random number");
        }
        builder.traits.social |=
            !matches!(&source, TargetSource::List(list) if matches!(list.formula.expr.op, Op::Own(_)));
        builder.required(option, "as")?;
        let (into, has_target) = builder.key(option, "as", Type::Agent)?;
        let (node, position) = (&builder.nodes[builder.id().index()], builder.layout.find("position"));
        let gates = node
            .start
            .iter()
            .chain(&node.when)
            .chain(node.premise.as_deref())
            .chain(node.claim.as_ref().map(|claim| &claim.key));
        let inputs = EachInputs::of(bid.readings().chain(gates).chain(reading), into, position);
        Some(Self { source, into, has_target: builder.watched(has_target), inputs })
    }

    /// It may have entries that are no living agents.
    pub fn targets(&self, cx: &mut AgentContext<'_>) -> Table {
        match &self.source {
            TargetSource::List(list) => match cx.evaluate(list, true, Expr::value) {
                Some(Value::Table(list)) => list,
                None | Some(Value::Nil) => Table::new(),
                Some(other) => {
                    let message = format!("`each` must give a list, not {}", other.noun());
                    cx.report(list.node, Diagnostic::error(message, list.formula.place.clone()));
                    Table::new()
                }
            },
            TargetSource::Bodies { tags, radius } => {
                for number in 0..cx.state().populations.len() {
                    let population = &cx.state().populations[number];
                    let position = population
                        .compiled()
                        .body
                        .as_ref()
                        .filter(|_| tagged(Some(tags))(population))
                        .map(|body| body.position);
                    position.inspect(|position| cx.note_read((number, Some(*position))));
                }
                let (me, radius) =
                    (cx.agent(), radius.as_ref().map_or(Some(f64::INFINITY), |radius| cx.amount(radius)));
                let found = cx
                    .position_of(me)
                    .zip(radius)
                    .and_then(|(around, radius)| cx.nearby(around, radius, Some(tags)).ok());
                found.unwrap_or_default().iter().map(|one| one.id).filter(|agent| *agent != me).collect()
            }
        }
    }
}

impl EachInputs {
    fn of<'a>(readings: impl Iterator<Item = &'a Reading>, into: Column, position: Option<Column>) -> Option<Self> {
        let (mut inputs, mut is_known) = (Self::default(), true);
        for reading in readings {
            reading.formula.expr.visit(&mut |part| match &part.op {
                Op::Own(column) if *column == into => {}
                Op::Own(_) | Op::Config(_) | Op::Shared(_) => inputs.keys.push(part.clone()),
                Op::Me => inputs.keys.extend(position.map(Expr::own)),
                Op::Index(pair) => inputs.looks_further |= !matches!(pair[0].ty, Some(Type::Agent | Type::Vector)),
                Op::Ask(Question::FreeSlots, _) => inputs.asks_slots = true,
                Op::Ask(Question::LineOfSight | Question::PathLength { .. }, _) => inputs.asks_ground = true,
                Op::Now | Op::Call(_) | Op::WatchedCall(..) | Op::Ask(Question::Influence, _) => is_known = false,
                _ => {}
            });
        }
        is_known.then_some(inputs)
    }

    fn digest(&self, cx: &mut AgentContext<'_>, targets: &Table, running: Option<Agent>) -> u64 {
        let keys = self.keys.iter().map(|key| of_value(&key.value(cx))).fold(targets.digest(), then);
        let state = cx.state();
        let counts = [
            (true, state.populations[cx.home.0].observed.digest),
            (true, state.claims.releases + state.table_writes),
            (self.asks_ground, state.space.edits),
            (self.asks_slots, state.claims.version),
            (self.looks_further, state.agents.changes),
        ];
        counts
            .into_iter()
            .filter(|(matters, _)| *matters)
            .map(|(_, count)| count)
            .fold(then(keys, of_agent(running)), then)
    }
}

/// The score of an option's running target, or 0 if that is no longer listed; and the best of the others that may start.
pub(super) type BestTargets = (f64, Option<(Agent, f64)>);

impl OptionPicker {
    /// No other target is given unless it scores more than `bar`. If `watches`, the agent will wake when the result
    /// could be another.
    pub(super) fn best_targets(
        &self,
        cx: &mut AgentContext<'_>,
        each: &Each,
        running: Pick,
        (bar, watches): (f64, bool),
        tried: &[Pick],
    ) -> BestTargets {
        let option = self.options[running.index];
        let inputs = each.inputs.as_ref().filter(|inputs| {
            cx.may_cache && tried.is_empty() && !(inputs.asks_ground && cx.state().space.facts.game_sees)
        });
        let Some(inputs) = inputs else {
            if watches {
                cx.poll(option);
            }
            let targets = each.targets(cx);
            let ranking = self.rank(cx, &targets, running, bar, tried);
            return (ranking.held, ranking.best);
        };
        let (targets, is_observed) = observing(cx, |cx| each.targets(cx));
        let digest = inputs.digest(cx, &targets, running.target);
        let rankings = &mut cx.block.extra_mut(cx.lane).rankings;
        let known = rankings.iter().position(|known| known.node == option).map(|at| rankings.swap_remove(at));
        let known = known.filter(|known| known.inputs == digest && self.still_holds(cx, running.index, known, bar));
        let (ranking, is_scored_in_sight) = known.map_or_else(
            || {
                // Its gates poll, as nothing else would announce a change in them.
                let (stays_awake, faults) = (cx.stays_awake, cx.faults);
                let (ranking, is_observed) = observing(cx, |cx| self.rank(cx, &targets, running, 0.0, tried));
                cx.stays_awake = stays_awake || !ranking.waiting.is_empty();
                (
                    Ranking { inputs: inputs.digest(cx, &targets, running.target), ..ranking },
                    is_observed && cx.faults == faults,
                )
            },
            |known| (known, true),
        );
        let best = (ranking.held, ranking.best);
        if is_scored_in_sight {
            cx.block.extra_mut(cx.lane).rankings.push(ranking);
        }
        match (watches, is_observed && is_scored_in_sight) {
            (true, true) => cx.watch_outside(),
            (true, false) => cx.poll(option),
            (false, _) => {}
        }
        best
    }

    /// Whether the best has not been claimed since, and none has ended its wait.
    fn still_holds(&self, cx: &mut AgentContext<'_>, index: usize, known: &Ranking, bar: f64) -> bool {
        let mut may_start = |target| {
            let pick = Pick { index, target: Some(target) };
            self.with_target(cx, pick, |cx| cx.is_eligible(self.options[index], pick.target))
        };
        known.best.is_none_or(|(target, score)| score <= bar.max(known.held * self.scores.boost) || may_start(target))
            && !known.waiting.iter().copied().any(may_start)
    }

    /// Scores every target.
    fn rank(&self, cx: &mut AgentContext<'_>, targets: &Table, running: Pick, mut bar: f64, tried: &[Pick]) -> Ranking {
        let (index, option) = (running.index, self.options[running.index]);
        let mut ranking = Ranking { node: option, inputs: 0, held: 0.0, best: None, waiting: Vec::new() };
        // Each is also looked for among those that were tried.
        if !cx.may_work(option, targets.length() * (1 + tried.len() / 64)) {
            return ranking;
        }
        if let Some((index, entry)) =
            targets.list().enumerate().find(|(_, entry)| entry.is_truthy() && entry.as_agent().is_none())
        {
            let message = format!(
                "entry {} of `each` is {}, not an agent; spawn an agent for it, or use `ai.pick` with `among`",
                index + 1,
                entry.noun()
            );
            cx.report(option, Diagnostic::error(message, None));
        }
        for target in targets.list().filter_map(Value::as_agent) {
            let Some(at) = cx.state().agents.find(target) else { continue };
            cx.note_read((at.population, None));
            let pick = Pick { index, target: Some(target) };
            self.with_target(cx, pick, |cx| {
                let score = self.scores.bid(cx, index);
                if pick == running {
                    ranking.held = score;
                } else if score > bar && !tried.contains(&pick) {
                    if cx.is_eligible(option, pick.target) {
                        (ranking.best, bar) = (Some((target, score)), score);
                    } else if cx.out.reads.is_some() && cx.must_wait(option, pick.target) {
                        ranking.waiting.push(target);
                    }
                }
            });
        }
        ranking
    }
}

/// Runs `read`, and has the brain observe what that reads of other agents. Says whether all of it can be observed.
fn observing<'w, T>(cx: &mut AgentContext<'w>, read: impl FnOnce(&mut AgentContext<'w>) -> T) -> (T, bool) {
    cx.out.reads = Some(Vec::new());
    let result = read(cx);
    let (own, reads): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) =
        cx.out.reads.take().into_iter().flatten().partition(|read| read.0 == cx.home.0);
    let home = cx.home.0;
    cx.state_mut().into_iter().for_each(|state| reads.iter().for_each(|read| state.observe(home, *read)));
    (result, own.is_empty())
}
