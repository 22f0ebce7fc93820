//! Brains as graphs: whole for `gumption graph`, and one machine at a time for the page.

mod formats;
mod layout;

use gumption::inspect::Behaviour;
use gumption::{Brain, Table, Value};

pub(crate) use self::layout::Direction;
use crate::Error;

/// The fields that say when a behaviour runs, which are written under its name.
const TERMS: [&str; 16] = [
    "start", "when", "done", "timeout", "cooldown", "urgency", "weight", "lanes", "each", "pre", "post", "expect",
    "cost", "times", "attempts", "final",
];

/// A way to write a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// A Mermaid flowchart, which many sites draw from Markdown.
    Mermaid,
    /// The language of Graphviz.
    Dot,
    /// A finished picture, of at most 500 boxes.
    Svg,
}

/// Draws a brain's behaviours and transitions. Whatever its names hold stays text.
pub fn graph(brain: &Brain, format: GraphFormat) -> Result<String, Error> {
    let mut graph = Graph::default();
    graph.add_subtree(brain.outline(), false);
    match format {
        GraphFormat::Mermaid => Ok(formats::mermaid(&graph)),
        GraphFormat::Dot => Ok(formats::dot(&graph)),
        GraphFormat::Svg => Ok(formats::svg(&graph, &graph.lay_out(Direction::Across).map_err(Error::new)?)),
    }
}

#[derive(Default)]
pub(crate) struct Graph {
    nodes: Vec<GraphNode>,
    edges: Vec<Edge>,
}

#[derive(Default)]
struct GraphNode {
    behaviour: Option<usize>,
    /// Empty for the dot that points at a machine's first state.
    label: String,
    notes: Vec<String>,
    is_state: bool,
}

struct Edge {
    from: usize,
    to: usize,
    label: Vec<String>,
    /// Otherwise it leads from a behaviour to its child.
    is_transition: bool,
}

impl Graph {
    /// One machine's states and transitions.
    pub fn of_machine(machine: Behaviour<'_>) -> Self {
        let mut graph = Self::default();
        let state = |state: Behaviour<'_>| GraphNode {
            behaviour: Some(state.index()),
            label: state.label(),
            ..GraphNode::default()
        };
        let states: Vec<_> = machine.children().map(|each| (each, graph.add(state(each)))).collect();
        let (start, fields) = (graph.add(GraphNode::default()), machine.fields());
        let any = if list(&fields, "any").is_empty() { start } else { graph.pseudo_state("any state") };
        graph.add_transitions(&fields, &states, (start, ""), (any, ""));
        graph
    }

    fn add(&mut self, node: GraphNode) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn pseudo_state(&mut self, label: &str) -> usize {
        self.add(GraphNode { label: label.into(), is_state: true, ..GraphNode::default() })
    }

    fn add_subtree(&mut self, owner: Behaviour<'_>, is_state: bool) -> usize {
        // A plain behaviour and its unnamed `run` are one thing to a reader.
        let is_merged = |run: &Behaviour<'_>| {
            owner.kind() == "behaviour" && run.name().is_none() && !(is_state && run.kind() == "machine")
        };
        let run = owner.children().next().filter(is_merged);
        let body = run.unwrap_or(owner);
        let label = if owner.name().is_some() { owner.label() } else { body.label() };
        let mut notes = Vec::from_iter((owner.name().is_some() && body.kind() != "behaviour").then(|| body.summary()));
        for fields in std::iter::once(owner).chain(run).map(|each| each.fields()) {
            notes.extend(TERMS.iter().filter_map(|term| Some(format!("{term}: {}", text(fields.get(term)?)))));
        }
        notes.extend(
            owner.considerations().iter().map(|each| format!("× {}", each.name.as_ref().unwrap_or(&each.input))),
        );
        let at = self.add(GraphNode { behaviour: Some(owner.index()), label, notes, is_state });

        let is_machine = body.kind() == "machine";
        let children: Vec<_> = body.children().map(|child| (child, self.add_subtree(child, is_machine))).collect();
        let first_edge = self.edges.len();
        if is_machine {
            self.add_transitions(&body.fields(), &children, (at, "initial"), (at, "from any state: "));
        }
        // No layout promises to keep siblings in order, so they are numbered.
        let is_numbered = !is_machine && children.len() > 1;
        for (number, (_, child)) in (1..).zip(children) {
            // A state that only `self:go` leads to must still hang from its machine.
            if !self.edges[first_edge..].iter().any(|edge| edge.to == child && edge.from != child) {
                let label = Vec::from_iter(is_numbered.then(|| format!("{number}")));
                self.edges.push(Edge { from: at, to: child, label, is_transition: false });
            }
        }
        at
    }

    /// `start` and `any` each give the node that those arrows leave from, and what their labels begin with.
    fn add_transitions(
        &mut self,
        machine: &Table,
        states: &[(Behaviour<'_>, usize)],
        start: (usize, &str),
        any: (usize, &str),
    ) {
        let named = |name: Option<&Value>| {
            Some(states.iter().find(|(state, _)| state.name() == name.and_then(Value::as_str))?.1)
        };
        if let Some(initial) = named(machine.get("initial")) {
            self.connect(start.0, initial, start.1.into());
        }
        let own = states.iter().map(|(state, at)| ((*at, ""), list(&state.fields(), "transitions")));
        let mut previous = None;
        for ((from, prefix), transitions) in std::iter::once((any, list(machine, "any"))).chain(own) {
            for transition in transitions {
                let to = named(transition.get("to"))
                    .unwrap_or_else(|| *previous.get_or_insert_with(|| self.pseudo_state("previous state")));
                self.connect(from, to, format!("{prefix}{}", condition(&transition)));
            }
        }
    }

    /// Transitions between the same two states share an arrow.
    fn connect(&mut self, from: usize, to: usize, label: String) {
        match self.edges.iter_mut().find(|edge| (edge.from, edge.to) == (from, to)) {
            Some(edge) => edge.label.extend(wrap(&format!("or {label}"))),
            None => self.edges.push(Edge { from, to, label: wrap(&label), is_transition: true }),
        }
    }
}

fn list(fields: &Table, name: &str) -> Vec<Table> {
    let items = fields.get(name).and_then(Value::as_table).map_or(&[][..], Table::items);
    items.iter().filter_map(Value::as_table).cloned().collect()
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        Value::Table(list) => list.items().iter().map(text).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

fn condition(transition: &Table) -> String {
    let parts = [("on", "on ", ""), ("result", "", ""), ("after", "after ", " s"), ("when", "", "")];
    let parts = parts
        .iter()
        .filter_map(|(field, before, after)| Some(format!("{before}{}{after}", text(transition.get(field)?))));
    parts.collect::<Vec<_>>().join(", ")
}

fn wrap(label: &str) -> Vec<String> {
    const WIDTH: usize = 20;
    let mut lines: Vec<String> = Vec::new();
    for word in label.split_whitespace() {
        // An operator or a unit stays with what it follows.
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH || word.len() == 1) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
