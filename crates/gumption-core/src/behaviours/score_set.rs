//! Scores and urgencies, and what a sleeping agent watches of them.

use std::sync::Arc;

use super::block_scores::BlockScores;
use crate::base::curve::{Curve, unit};
use crate::base::value::Text;
use crate::compile::schema::{Field, FieldType as T, TableSchema, field, table};
use crate::compile::{Builder, Spec};
use crate::expr::{Columns, Expr, Use};
use crate::runtime::brain::{Entry, Reading, Watch};
use crate::runtime::state::{Evaluated, Sleep};
use crate::runtime::update::{AgentContext, Watcher};

const CONSIDERATION: TableSchema = table(
    "Consideration",
    "a consideration",
    &[
        field("name", T::Text, "For people, and for tuning."),
        field("input", T::Expression, "What it looks at: a number, or true or false."),
        field("range", T::List(&T::Number), "The inputs that map to 0 and to 1; by default 0 and 1."),
        field("curve", T::Curve, "Turns that into its score; by default a straight line."),
    ],
)
.like("{ input = 1 }");
pub(super) const CONSIDERATIONS: Field =
    field("considerations", T::List(&T::Table(&CONSIDERATION)), "Their scores are multiplied.");

#[derive(Clone)]
pub struct CompiledConsideration {
    pub name: Option<Text>,
    pub input: Reading,
    /// The inputs that map to 0 and to 1.
    pub range: (f64, f64),
    pub(super) curve: Curve,
}

impl CompiledConsideration {
    pub(super) fn compile(builder: &mut Builder, entry: &Entry) -> Option<Self> {
        let mut spec = Spec::of(builder.as_table(entry, "a consideration")?, &CONSIDERATION);
        let name = builder.text(&mut spec, "name");
        let input = builder.required(&mut spec, "input").map(|input| builder.reading(&input, "`input`", Use::Input));
        let range = spec.get("range").and_then(|range| Self::range(builder, &range)).unwrap_or((0.0, 1.0));
        let curve = spec.get("curve").and_then(|curve| Curve::compile(builder, &curve)).unwrap_or_default();
        builder.close(spec);
        let mut input = input?;
        input.formula.expr.limit_search(range.0.max(range.1));
        Some(Self { name, input, range, curve })
    }

    fn range(builder: &mut Builder, entry: &Entry) -> Option<(f64, f64)> {
        let ends = builder.as_list(entry, "`range`");
        let ends = ends.iter().map(|end| builder.as_number(end, "an end of `range`", f64::MIN..=f64::MAX));
        match ends.collect::<Option<Vec<_>>>()?[..] {
            [from, to] if from != to => return Some((from, to)),
            _ => builder.error(entry.place.clone(), "`range` is two different numbers, as in `{ 0, 100 }`"),
        }
        None
    }

    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.input.formula.text)
    }

    /// The agent's input now, or NaN after an error.
    pub fn read(&self, cx: &mut AgentContext<'_>) -> f64 {
        cx.evaluate(&self.input, true, Expr::input).unwrap_or(f64::NAN)
    }

    /// The same, to be shown: a path is measured even where its length no longer matters.
    pub fn read_in_full(&self, cx: &mut AgentContext<'_>) -> f64 {
        cx.evaluate(&self.input, true, |input, cx| input.unlimited().input(cx)).unwrap_or(f64::NAN)
    }

    /// The factor in 0..1 for this input.
    pub fn score(&self, input: f64) -> f64 {
        let factor = self.factor(input);
        if factor.is_nan() { 0.0 } else { factor }
    }

    /// NaN stays NaN, here and in the product, and becomes the score set's floor at the end.
    fn factor(&self, input: f64) -> f64 {
        let mut x = [input];
        self.map_inputs(&mut x);
        self.curve.at(x[0])
    }

    /// The greatest factor for any input from this one up.
    #[inline]
    pub(super) fn best_from(&self, least: f64) -> f64 {
        let mut ends = [least, f64::INFINITY];
        self.map_inputs(&mut ends);
        if least.is_nan() { 0.0 } else { self.curve.greatest(ends[0], ends[1]) }
    }

    /// Maps inputs from the range to 0..1.
    #[inline(always)]
    pub(super) fn map_inputs<const N: usize>(&self, inputs: &mut [f64; N]) {
        let (from, to) = self.range;
        if self.range == (0.0, 1.0) {
            update_each(inputs, unit);
        } else {
            update_each(inputs, move |input| unit((input - from) / (to - from)));
        }
    }
}

#[inline(always)]
fn update_each<const N: usize>(numbers: &mut [f64; N], update: impl Fn(f64) -> f64) {
    for number in numbers {
        *number = update(*number);
    }
}

/// One child's claim to run: a weight times its considerations. An urgency is a weight alone.
pub struct Bid {
    pub weight: Reading,
    pub considerations: Vec<CompiledConsideration>,
    watch: Watch,
}

impl Bid {
    pub fn new(weight: Reading, considerations: Vec<CompiledConsideration>) -> Self {
        Self { weight, considerations, watch: Watch::Poll }
    }

    pub fn calls_scripts(&self) -> bool {
        self.readings().any(|reading| matches!(reading.formula.expr.op, crate::expr::Op::Call(_)))
    }

    pub(super) fn readings(&self) -> impl Iterator<Item = &Reading> {
        std::iter::once(&self.weight).chain(self.considerations.iter().map(|consideration| &consideration.input))
    }
}

/// The bids of one chooser. A sleeping agent watches for a challenger to pass the running child's bid.
pub struct ScoreSet {
    pub bids: Vec<Bid>,
    /// The running child's bid is multiplied by this, and then raised by the margin.
    pub boost: f64,
    pub margin: f64,
    /// The lowest bid, which NaN also gets. For scores it is 0, and a child with it cannot run.
    pub(super) floor: f64,
    block_scores: BlockScores,
}

impl ScoreSet {
    pub(super) fn of_scores(builder: &mut Builder, bids: Vec<Bid>, inertia: f64) -> Arc<Self> {
        Self { bids, boost: 1.0 + inertia, margin: 0.0, floor: 0.0, block_scores: BlockScores::default() }
            .register(builder)
    }

    pub(super) fn of_urgencies(builder: &mut Builder, bids: Vec<Bid>, margin: f64) -> Arc<Self> {
        Self { bids, boost: 1.0, margin, floor: f64::NEG_INFINITY, block_scores: BlockScores::default() }
            .register(builder)
    }

    fn register(mut self, builder: &mut Builder) -> Arc<Self> {
        for bid in &mut self.bids {
            let can_watch = |one: &Reading| one.formula.expr.ty.is_some() && builder.can_watch(&one.formula.expr);
            if bid.readings().all(can_watch) {
                let watch = builder.new_watch();
                bid.watch = Watch::Index(watch);
                self.block_scores.add(bid, watch);
            } else {
                builder.traits.polls = true;
            }
        }
        let scores = Arc::new(self);
        builder.watchers.push(scores.clone());
        scores
    }

    /// The agent's bid now. Nothing wakes the agent when it changes.
    pub fn bid(&self, cx: &mut AgentContext<'_>, index: usize) -> f64 {
        let bid = &self.bids[index];
        if let Watch::Index(watch) = bid.watch
            && let Some(known) = cx.out.evaluated.bid(watch, cx.lane).filter(|_| cx.is_unwritten)
        {
            return known;
        }
        let mut score = cx.evaluate(&bid.weight, true, Expr::input).unwrap_or(f64::NAN);
        for consideration in &bid.considerations {
            if score == 0.0 || score.is_nan() {
                break;
            }
            score *= consideration.factor(consideration.read(cx));
        }
        if score > self.floor { score } else { self.floor }
    }

    /// The bid of a child that is not running. The agent will wake when that passes the running child's.
    pub fn challenge(&self, cx: &mut AgentContext<'_>, index: usize) -> f64 {
        self.watch(cx, index, false);
        self.bid(cx, index)
    }

    /// What a challenger must exceed to replace this running child.
    pub fn defend(&self, cx: &mut AgentContext<'_>, index: usize) -> f64 {
        self.watch(cx, index, true);
        self.bid(cx, index) * self.boost + self.margin
    }

    #[inline]
    pub fn watch(&self, cx: &mut AgentContext<'_>, index: usize, defends: bool) {
        let bid = &self.bids[index];
        match bid.watch {
            Watch::Index(watch) => cx.block.sleep.watch(watch, defends, cx.lane),
            _ => cx.poll(bid.weight.node),
        }
    }

    /// Watches as the next update would, now that this child has won.
    pub fn hand_over(&self, cx: &mut AgentContext<'_>, winner: usize) {
        for (index, bid) in self.bids.iter().enumerate() {
            if let Watch::Index(watch) = bid.watch {
                cx.block.sleep.watch_only(watch, index == winner, cx.lane);
            }
        }
    }
}

impl Watcher for ScoreSet {
    /// Scores the block, and gives the lanes in which a challenger now wins or the running child is vetoed.
    fn lanes_to_wake(&self, columns: &mut Columns<'_>, sleep: &Sleep, evaluated: &mut Evaluated) -> u64 {
        self.block_scores.lanes_to_wake(self, columns, sleep, evaluated)
    }
}
