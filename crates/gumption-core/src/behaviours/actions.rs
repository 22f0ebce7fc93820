//! `ai.actions`: a list in order of priority, whose items block later ones in the same lanes.

use crate::base::diagnostic::unknown;
use crate::base::value::Text;
use crate::compile::BACKOFF;
use crate::compile::schema::{FieldType as T, Kind, TableSchema, field, table};
use crate::compile::{Builder, NodeRole, Spec};
use crate::runtime::brain::{NodeId, Reading};
use crate::runtime::update::{AgentContext, Because, NodeLogic, Status};

const ITEM: TableSchema = table(
    "Item",
    "an item of `ai.actions`",
    &[
        field("lanes", T::List(&T::Text), "The lanes that it uses; by default all."),
        field("blocking", T::Condition, "Whether later items in its lanes wait while it runs."),
    ],
);

pub(super) const KINDS: &[Kind] = &[Kind::new(
    "actions",
    "A list in order of priority, whose items block later ones in the same lanes.",
    "ai.actions {\n  $,\n}",
    &[field("lanes", T::List(&T::Text), "Up to 64 names, such as hands and legs."), BACKOFF],
)
.with_items(&T::Behaviour(&ITEM))
.compiled_by(compile)];

const MOST_LANES: usize = 64;

enum Blocking {
    Fixed(bool),
    While(Box<Reading>),
}

struct ListedAction {
    id: NodeId,
    lanes: u64,
    blocking: Blocking,
}

impl ListedAction {
    fn blocks(&self, cx: &mut AgentContext<'_>) -> bool {
        match &self.blocking {
            Blocking::Fixed(blocks) => *blocks,
            Blocking::While(condition) => cx.holds(condition),
        }
    }

    fn runs_in(&self, cx: &AgentContext<'_>, lanes: u64) -> bool {
        self.lanes & lanes != 0 && cx.is_running(self.id)
    }
}

struct Actions {
    items: Vec<ListedAction>,
    lane_names: Vec<Text>,
    all_lanes: u64,
    backoff: f64,
}

impl Actions {
    /// Clears the lanes of an item that blocks, unless a later item in them is committed. Says whether the item may enter.
    fn make_room(cx: &mut AgentContext<'_>, item: &ListedAction, later: &[ListedAction]) -> bool {
        let later = if item.blocks(cx) { later } else { &[] };
        if later.iter().any(|other| other.runs_in(cx, item.lanes) && cx.is_committed(other.id))
            || !cx.may_enter(item.id)
        {
            return false;
        }
        if later.iter().any(|other| other.runs_in(cx, item.lanes)) && !cx.may_take_over(item.id) {
            return false;
        }
        for other in later.iter().rev() {
            if other.runs_in(cx, item.lanes) {
                cx.interrupt(other.id);
            }
        }
        true
    }

    fn holding(&self, cx: &AgentContext<'_>, holder: &ListedAction, lanes: u64) -> Because {
        let lane = self.lane_names.get((holder.lanes & lanes).trailing_zeros() as usize);
        cx.about(
            holder.id,
            &lane.map_or("comes earlier and blocks it".into(), |lane| format!("holds the lane `{lane}`")),
        )
    }
}

impl NodeLogic for Actions {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let (mut blocked, end) = (0, cx.brain.node(id).end);
        for (index, item) in self.items.iter().enumerate() {
            if cx.is_frozen(item.id) || (blocked == self.all_lanes && cx.first_running(item.id.index(), end).is_none())
            {
                break;
            }
            let is_blocked = item.lanes & blocked != 0;
            let took_time = cx.is_running(item.id);
            let status = if !took_time {
                if is_blocked || !cx.is_eligible(item.id, None) {
                    continue;
                }
                cx.because(|cx| cx.taking_over(item.id));
                if !Self::make_room(cx, item, &self.items[index + 1..]) {
                    continue;
                }
                cx.start(item.id)
            } else if is_blocked && !cx.is_committed(item.id) {
                // An earlier item began to block only after this one had entered.
                cx.because(|cx| cx.about(item.id, "lost its lane"));
                cx.interrupt(item.id);
                continue;
            } else {
                cx.resume(item.id)
            };
            cx.note_ending(item.id, None, status, self.backoff);
            // One that begins again in this tick keeps its lanes, or later items would start only to be interrupted.
            let begins_again = took_time && status != Status::Running && !is_blocked && cx.is_eligible(item.id, None);
            cx.end_pass(begins_again);
            if (status == Status::Running || begins_again) && item.blocks(cx) {
                blocked |= item.lanes;
            }
        }
        Status::Running
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, _: NodeId, child: NodeId) -> Option<Because> {
        let (earlier, rest) = self.items.split_at(self.items.iter().position(|item| item.id == child)?);
        let (item, later) = rest.split_first()?;
        if let Some(because) = cx.why_ineligible(child, None) {
            return Some(because);
        }
        if let Some(holder) = earlier.iter().find(|other| other.runs_in(cx, item.lanes) && other.blocks(cx)) {
            return Some(self.holding(cx, holder, item.lanes));
        }
        later.iter().filter(|other| other.runs_in(cx, item.lanes)).find_map(|other| cx.why_committed(other.id))
    }
}

pub fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let lane_names = lane_names(builder, spec);
    let all_lanes = u64::MAX >> (MOST_LANES - lane_names.len().max(1));
    builder.concurrent();
    let role = NodeRole { schema: Some(&ITEM), backs_off: true, ..NodeRole::default() };
    let items = builder.children(spec, &role, |builder, item| {
        let node = &builder.nodes[builder.id().index()];
        let by_default = !builder.tree().is_instant(builder.id());
        // The `lanes` of a list inside a list are its own.
        let lanes = if node.kind == "actions" { 0 } else { lanes_used(builder, item, &lane_names) };
        let blocking = builder.condition(item, "blocking").map(Box::new);
        (if lanes == 0 { all_lanes } else { lanes }, blocking.map_or(Blocking::Fixed(by_default), Blocking::While))
    });
    let items = items.into_iter().map(|(id, (lanes, blocking))| ListedAction { id, lanes, blocking }).collect();
    Box::new(Actions { items, lane_names, all_lanes, backoff: builder.backoff(spec) })
}

fn lane_names(builder: &mut Builder, spec: &mut Spec) -> Vec<Text> {
    let mut names = Vec::new();
    for entry in builder.list(spec, "lanes") {
        let Some(name) = builder.as_text(&entry, "a lane") else { continue };
        if names.contains(&name) {
            builder.error(entry.place, format!("the lane `{name}` is named twice"));
        } else if names.len() == MOST_LANES {
            builder
                .error(entry.place, format!("an action list has at most {MOST_LANES} lanes, and `{name}` is one more"));
            break;
        } else {
            names.push(name);
        }
    }
    names
}

fn lanes_used(builder: &mut Builder, item: &mut Spec, names: &[Text]) -> u64 {
    let mut lanes = 0;
    for entry in builder.list(item, "lanes") {
        let Some(name) = builder.as_text(&entry, "a lane") else { continue };
        match names.iter().position(|known| *known == name) {
            Some(lane) => lanes |= 1 << lane,
            None => builder.error(entry.place, unknown("lane", &name, names.iter().map(|known| &**known))),
        }
    }
    lanes
}
