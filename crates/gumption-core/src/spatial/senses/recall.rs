//! What a sense remembers, how that fades, and `ai.use_up`.

use gumption_mesh::Up;

use crate::base::diagnostic::unknown;
use crate::base::memory::{Column, Layout};
use crate::base::value::{Agent, Table, Type, Value, Vector};
use crate::compile::{Builder, Spec};
use crate::runtime::brain::{NodeId, Recall};
use crate::runtime::spatial::Plane;
use crate::runtime::state::{Address, Block, State};
use crate::runtime::update::{AgentContext, NodeLogic, Nothing, Status, Tree};

/// How many used-up things a sight keeps in mind. The oldest make way.
const MOST_USED: usize = 256;

/// Finds the columns that a sense writes: the declared key that a field names, or else a hidden one.
pub(super) struct SenseKeys<'a> {
    pub builder: &'a mut Builder,
    pub spec: &'a mut Spec,
    sense: &'a str,
    named: Vec<Column>,
}

impl<'a> SenseKeys<'a> {
    pub fn new(builder: &'a mut Builder, spec: &'a mut Spec, sense: &'a str) -> Self {
        Self { builder, spec, sense, named: Vec::new() }
    }

    pub fn optional(&mut self, field: &'static str, ty: Type) -> Option<Column> {
        let (column, _) = self.builder.key(self.spec, field, ty)?;
        self.named.push(column);
        Some(column)
    }

    pub fn column(&mut self, field: &'static str, default: Value) -> Column {
        let ty = default.type_of().unwrap_or(Type::Agent);
        self.optional(field, ty).unwrap_or_else(|| self.hidden(field, default))
    }

    pub fn hidden(&mut self, what: &str, default: impl Into<Value>) -> Column {
        self.builder.hidden(&format!("{} {what}", self.sense), default)
    }

    /// Reads the fields that all senses have. Call it last.
    pub fn recall(mut self) -> Recall {
        let recall = Recall {
            who: self.column("who", Value::Nil),
            at: self.column("at", Vector::default().into()),
            certainty: self.column("certainty", 0.0.into()),
            fade: self.builder.number(self.spec, "fade", 0.0..=f64::INFINITY).unwrap_or_default(),
            keys: self.named,
        };
        if recall.keys.is_empty() {
            let advice = "name a key for it to write, as in `certainty = \"alarm\"`";
            self.builder.error(self.spec.place(), format!("this sense tells the brain nothing: {advice}"));
        }
        recall
    }
}

impl Recall {
    pub fn note(&self, state: &mut State, at: Address, who: Option<Agent>, position: Vector) {
        state.update(at, self.who, who);
        state.update(at, self.at, position);
        state.update_number(at, self.certainty, 1.0);
    }

    /// Lowers the certainty of each agent that has nothing in the column `present`, and forgets who it was at 0.
    pub fn fade(&self, layout: &Layout, block: &mut Block, present: Option<Column>, dt: f64) {
        let (step, meter) =
            (if self.fade > 0.0 { dt / self.fade } else { f64::INFINITY }, layout.meter(self.certainty));
        for lane in 0..block.len() {
            let mut certainty = block.memory.numbers(self.certainty)[lane];
            if certainty > 0.0 && step > 0.0 && present.is_none_or(|seen| block.memory.agent(seen, lane).is_none()) {
                // Ten steps of a tenth must leave nothing.
                certainty = if certainty - step > 1e-9 { certainty - step } else { 0.0 };
                block.write(self.certainty, lane, meter.map_or(certainty, |meter| meter.clamp(certainty)).into());
            }
            if certainty <= 0.0 && block.memory.agent(self.who, lane).is_some() {
                block.write(self.who, lane, Value::Nil);
            }
        }
    }
}

/// Whether a sight's list of used-up things, each followed by where it was, has this one in this cell.
pub(super) fn is_used_up(up: Up, used: &Table, thing: Agent, position: Vector) -> bool {
    let is_it = |pair: &[Value]| {
        pair[0].as_agent() == Some(thing)
            && pair[1].as_vector().is_some_and(|at| up.cell_of(at) == up.cell_of(position))
    };
    used.items().chunks_exact(2).any(is_it)
}

struct UseUp {
    recall: Recall,
    /// For a sight: the columns of what is in sight, and of what has been used up.
    sight: Option<(Column, Column)>,
}

impl NodeLogic for UseUp {
    fn update(&self, cx: &mut AgentContext<'_>, _: NodeId) -> Status {
        let who = cx.own(self.recall.who);
        if let Some((seen, used)) = self.sight.filter(|_| who != Value::Nil) {
            let old = cx.own(used).as_table().cloned().unwrap_or_default();
            let is_alive =
                |thing: &Value| thing.as_agent().is_some_and(|thing| cx.state().agents.find(thing).is_some());
            let kept: Vec<_> =
                old.items().chunks_exact(2).filter(|pair| pair[0] != who && is_alive(&pair[0])).collect();
            let newest = kept[kept.len().saturating_sub(MOST_USED - 1)..].iter().copied().flatten().cloned();
            cx.store(used, newest.chain([who, cx.own(self.recall.at)]).collect::<Table>());
            cx.store(seen, Value::Nil);
        }
        cx.store(self.recall.who, Value::Nil);
        let meter = cx.brain.layout.meter(self.recall.certainty);
        cx.store(self.recall.certainty, meter.map_or(0.0, |meter| meter.clamp(0.0)));
        Status::Success
    }

    fn is_instant(&self, _: Tree<'_>) -> bool {
        true
    }
}

pub(crate) fn use_up(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let Some(entry) = builder.argument(spec, "a key that a sense writes") else { return Nothing::after_mistake() };
    let Some(key) = builder.as_text(&entry, "the key") else { return Nothing::after_mistake() };
    let senses = builder.body.iter().flat_map(|body| {
        let sights = body.senses.sights.iter().map(|sight| (&sight.recall, Some((sight.seen, sight.used))));
        sights.chain(body.senses.hearings.iter().map(|hearing| (&hearing.recall, None)))
    });
    let name = |column: &Column| builder.layout.field_of(*column).map_or("", |field| &*field.declared.name);
    if let Some((recall, sight)) =
        senses.clone().find(|(recall, _)| recall.keys.iter().any(|column| *name(column) == *key))
    {
        return Box::new(UseUp { recall: recall.clone(), sight });
    }
    let message = unknown("key of a sense", &key, senses.flat_map(|(recall, _)| &recall.keys).map(name));
    builder.error(entry.place, message);
    Nothing::after_mistake()
}
