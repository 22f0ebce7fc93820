//! Parts of a brain that compile but can never come into play. Nothing here knows the script language.

use std::collections::{BTreeMap, BTreeSet};

use gumption_core::base::diagnostic::Place;
use gumption_core::base::memory::Meter;
use gumption_core::base::value::Value;
use gumption_core::expr::{Compare, Expr, Op};
use gumption_core::runtime::brain::{Compiled, Def, DefTable, Entry, Node, NodeId, Reading};

/// What one brain shows about one piece of a definition. Brains share pieces, and one that works in any of them is
/// no mistake, so pieces that pass get a verdict too.
pub(crate) struct Verdict {
    pub place: Option<Place>,
    /// Tells apart the pieces that one line of a script made.
    pub subject: String,
    pub complaint: Option<String>,
}

/// A change of state that a script's function asks for.
pub(crate) struct Jump<'a> {
    /// The behaviour whose function it is, if that is known.
    pub from: Option<NodeId>,
    /// The state's name, unless it is computed.
    pub to: Option<&'a str>,
}

fn table_of(entry: &Entry) -> Option<&DefTable> {
    if let Def::Table(table) = &entry.value { Some(table) } else { None }
}

fn text_in<'a>(table: &'a DefTable, field: &str) -> Option<&'a str> {
    if let Value::String(text) = table.get(field)?.plain()? { Some(text) } else { None }
}

/// The states that a list of transitions names. `ai.PREVIOUS` leads only where the machine has been before.
fn targets<'a>(owner: &'a Node, field: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let list = owner.table.get(field).and_then(table_of);
    list.into_iter().flat_map(|list| &list.items).filter_map(|transition| text_in(table_of(transition)?, "to"))
}

/// The questions that are asked of one brain.
#[derive(Clone, Copy)]
pub(crate) struct Lints<'b>(pub &'b Compiled);

impl<'b> Lints<'b> {
    fn is_within(self, inner: NodeId, outer: NodeId) -> bool {
        (outer.index()..self.0.node(outer).end).contains(&inner.index())
    }

    fn of_kind(self, kind: &'static str) -> impl Iterator<Item = NodeId> {
        self.0.ids().filter(move |id| self.0.node(*id).kind == kind)
    }

    /// The states that a function of this behaviour can ask for.
    pub fn states_in_reach(self, from: NodeId) -> impl Iterator<Item = &'b str> {
        let machines = self.of_kind("machine").filter(move |id| self.is_within(from, *id) || self.is_within(*id, from));
        let states = machines.filter_map(|id| table_of(self.0.node(id).table.get("states")?));
        states.flat_map(|states| &states.fields).map(|(name, _)| &**name)
    }

    /// For each state, whether a chain of transitions and jumps leads to it.
    pub fn unreachable_states(self, jumps: &[Jump<'b>]) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        for id in self.of_kind("machine") {
            let (machine, reached) = (self.0.node(id), self.reached_states(id, jumps));
            let initial = text_in(&machine.table, "initial").unwrap_or("");
            let states = machine.table.get("states").and_then(table_of);
            verdicts.extend(states.into_iter().flat_map(|states| &states.fields).map(|(name, entry)| Verdict {
                place: entry.place.clone(),
                subject: name.to_string(),
                complaint: (!reached.contains(&**name)).then(|| {
                    format!(
                        "the state `{name}` is unreachable: no transition or `self:go` leads to it from `{initial}`"
                    )
                }),
            }));
        }
        verdicts
    }

    fn reached_states(self, id: NodeId, jumps: &[Jump<'b>]) -> BTreeSet<&'b str> {
        let machine = self.0.node(id);
        let states: BTreeMap<&str, NodeId> = machine.children.iter().map(|id| (&*self.0.node(*id).key, *id)).collect();
        let asked = |is_from: &dyn Fn(Option<NodeId>) -> bool| -> Vec<&str> {
            let named: Option<Vec<&str>> = jumps.iter().filter(|jump| is_from(jump.from)).map(|jump| jump.to).collect();
            named.unwrap_or_else(|| states.keys().copied().collect())
        };
        let mut ahead = asked(&|from| from.is_none_or(|from| self.is_within(id, from)));
        ahead.extend(text_in(&machine.table, "initial").into_iter().chain(targets(machine, "any")));
        let mut reached = BTreeSet::new();
        while let Some(name) = ahead.pop() {
            if let Some(&state) = states.get(name).filter(|_| reached.insert(name)) {
                ahead.extend(targets(self.0.node(state), "transitions"));
                ahead.extend(asked(&|from| from.is_some_and(|from| self.is_within(from, state))));
            }
        }
        reached
    }

    /// For each branch of a selector, layer or action, whether its siblings leave it a chance.
    pub fn dead_branches(self) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        for chooser in self.0.ids().filter(|id| matches!(self.0.node(*id).kind, "selector" | "layers" | "actions")) {
            let children = &self.0.node(chooser).children;
            let hog = children.iter().position(|child| self.shuts_out_later(chooser, *child));
            let last_resort = hog.filter(|at| self.is_for_good(chooser, children[*at]));
            for (at, child) in children.iter().enumerate() {
                let (node, label) = (self.0.node(*child), |at: usize| self.0.node(children[at]).label());
                let complaint = match (hog, last_resort) {
                    (Some(hog), _) if hog < at => Some(format!(
                        "`{}` can never run: `{}` comes before it, has no `start` or `when`, and never gives way",
                        node.label(),
                        label(hog)
                    )),
                    (_, Some(last)) if at < last && !self.has_trigger(*child) => Some(format!(
                        "`{}` can never take over from `{}`, which never ends; give it `start`, `when` or a leading `ai.check`",
                        node.label(),
                        label(last)
                    )),
                    _ => None,
                };
                let complaint = complaint.filter(|_| hog.is_some_and(|hog| hog < at) || self.may_give_way(*child));
                verdicts.push(Verdict { place: node.place.clone(), subject: node.key.to_string(), complaint });
            }
        }
        verdicts
    }

    fn shuts_out_later(self, chooser: NodeId, child: NodeId) -> bool {
        let has = |field| self.0.node(child).table.get(field).is_some();
        match self.0.node(chooser).kind {
            "layers" => !has("urgency") && !self.may_give_way(child),
            "actions" => !has("lanes") && !has("blocking") && self.is_endless(child),
            _ => !self.may_give_way(child),
        }
    }

    /// Whether a selector that has come to this branch stays there unless another takes over.
    fn is_for_good(self, selector: NodeId, branch: NodeId) -> bool {
        let is_plain = |id| self.0.node(id).kind == "behaviour" && !self.has_conditions(id);
        self.0.node(selector).kind == "selector"
            && self.is_endless(branch)
            && !self.has_conditions(selector)
            && self.0.lineage(selector).skip(1).all(is_plain)
    }

    fn has_conditions(self, id: NodeId) -> bool {
        let node = self.0.node(id);
        node.has_gate || node.has_review || node.on_update.is_some()
    }

    fn has_trigger(self, id: NodeId) -> bool {
        let mut parts = Vec::new();
        self.0.tree().trigger(id, &mut parts);
        !parts.is_empty()
    }

    /// Whether it can fail or be passed over, script errors aside. In doubt it can.
    fn may_give_way(self, id: NodeId) -> bool {
        let node = self.0.node(id);
        let mut children = node.children.iter();
        self.has_conditions(id)
            || match node.kind {
                "wait" | "optional" | "layers" | "actions" => false,
                "set" => node.table.items.iter().any(|item| item.plain().is_none()),
                "behaviour" | "sequence" | "loop" => children.any(|child| self.may_give_way(*child)),
                "selector" => children.all(|child| self.may_give_way(*child)),
                "machine" => children.any(|state| text_in(&self.0.node(*state).table, "final") == Some("failure")),
                _ => true,
            }
    }

    /// Whether it is sure to run until something above ends it.
    fn is_endless(self, id: NodeId) -> bool {
        let node = self.0.node(id);
        let mut children = node.children.iter();
        !self.may_give_way(id)
            && match node.kind {
                "layers" | "actions" => true,
                "wait" => node.table.items.is_empty(),
                "loop" => node.table.get("times").is_none(),
                "behaviour" | "sequence" => children.any(|child| self.is_endless(*child)),
                "machine" => children.all(|state| self.0.node(*state).table.get("final").is_none()),
                _ => false,
            }
    }

    /// For each comparison of a meter with a number, whether the meter can be on both sides of it.
    pub fn idle_thresholds(self) -> Vec<Verdict> {
        let of_nodes = self.0.nodes.iter().flat_map(|node| [&node.start, &node.when, &node.done]).flatten();
        let mut verdicts = Vec::new();
        for reading in self.0.conditions.iter().chain(of_nodes) {
            let mut parts = vec![&reading.formula.expr];
            while let Some(part) = parts.pop().filter(|part| !matches!(part.op, Op::WatchedCall(..))) {
                parts.extend(part.operands());
                verdicts.extend(self.threshold(reading, part));
            }
        }
        verdicts
    }

    fn threshold(self, reading: &Reading, part: &Expr) -> Option<Verdict> {
        let Op::Compare(compare, pair) = &part.op else { return None };
        let meter_side = pair.iter().position(|side| side.as_constant().is_none())?;
        let threshold = pair[1 - meter_side].as_constant()?.as_number()?;
        let declared = match pair[meter_side].op {
            Op::Own(column) => &self.0.layout.field_of(column)?.declared,
            Op::Shared(index) => self.0.shared.get(index)?,
            _ => return None,
        };
        let (Meter { rate, min, max }, name) = (declared.meter?, declared.name.rsplit(':').next()?);
        let holds_at = |value: f64| {
            if meter_side == 0 { compare.apply(&value, &threshold) } else { compare.apply(&threshold, &value) }
        };
        let text = reading.formula.text.get(part.span.clone()).filter(|text| !text.is_empty());
        let text = text.unwrap_or(&reading.formula.text);
        let is_inside = min < threshold && threshold < max;
        let complaint = if !is_inside && holds_at(min) == holds_at(max) {
            let range = match (min.is_finite(), max.is_finite()) {
                (true, true) => format!("stays between {min} and {max}"),
                (true, false) => format!("never goes below {min}"),
                _ => format!("never goes above {max}"),
            };
            let how_often = if holds_at(min) { "always" } else { "never" };
            Some(format!("`{text}` is {how_often} true: the meter `{name}` {range}"))
        } else {
            let is_exact = *compare == Compare::Equal && declared.default.as_number() != Some(threshold);
            (is_inside && is_exact && rate != 0.0)
                .then(|| format!("`{text}` will be missed: the meter `{name}` moves in steps; use `>=` or `<=`"))
        };
        Some(Verdict { place: reading.formula.place.clone(), subject: text.into(), complaint })
    }
}
