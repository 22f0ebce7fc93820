//! `ai.actions`: a list in order of priority, whose items block later ones in the same lanes.

use crate::brain::{NodeId, Reading};
use crate::compile::{Builder, Role, Spec};
use crate::diagnostic::unknown;
use crate::value::Text;
use crate::walk::{Because, Body, Status, Walk};

const MOST_LANES: usize = 64;

enum Blocking {
    Fixed(bool),
    While(Box<Reading>),
}

struct Item {
    id: NodeId,
    lanes: u64,
    blocking: Blocking,
}

impl Item {
    fn blocks(&self, walk: &mut Walk<'_>) -> bool {
        match &self.blocking {
            Blocking::Fixed(blocks) => *blocks,
            Blocking::While(condition) => walk.holds(condition),
        }
    }

    fn runs_in(&self, walk: &Walk<'_>, lanes: u64) -> bool {
        self.lanes & lanes != 0 && walk.is_running(self.id)
    }
}

struct Actions {
    items: Vec<Item>,
    lane_names: Vec<Text>,
    all_lanes: u64,
    backoff: f64,
}

impl Actions {
    /// Clears the item's lanes of later items, unless one of them is committed. Says whether the item may enter.
    fn make_room(walk: &mut Walk<'_>, item: &Item, later: &[Item]) -> bool {
        if later.iter().any(|other| other.runs_in(walk, item.lanes) && walk.is_committed(other.id)) {
            return false;
        }
        for other in later.iter().rev() {
            if other.runs_in(walk, item.lanes) {
                walk.interrupt(other.id);
            }
        }
        true
    }

    fn holding(&self, walk: &Walk<'_>, holder: &Item, lanes: u64) -> Because {
        let lane = self.lane_names.get((holder.lanes & lanes).trailing_zeros() as usize);
        walk.about(
            holder.id,
            &lane.map_or("comes earlier and blocks it".into(), |lane| format!("holds the lane `{lane}`")),
        )
    }
}

impl Body for Actions {
    fn update(&self, walk: &mut Walk<'_>, id: NodeId) -> Status {
        let (mut blocked, end) = (0, walk.brain.node(id).end);
        for (index, item) in self.items.iter().enumerate() {
            if walk.is_frozen(item.id)
                || (blocked == self.all_lanes && walk.first_running(item.id.index(), end).is_none())
            {
                break;
            }
            let is_blocked = item.lanes & blocked != 0;
            let status = if !walk.is_running(item.id) {
                if is_blocked || !walk.is_eligible(item.id, None) {
                    continue;
                }
                walk.because(|walk| walk.taking_over(item.id));
                if item.blocks(walk) && !Self::make_room(walk, item, &self.items[index + 1..]) {
                    continue;
                }
                walk.start(item.id)
            } else if is_blocked && !walk.is_committed(item.id) {
                // An earlier item began to block only after this one had entered.
                walk.because(|walk| walk.about(item.id, "lost its lane"));
                walk.interrupt(item.id);
                continue;
            } else {
                walk.resume(item.id)
            };
            walk.note_ending(item.id, None, status, self.backoff);
            if status == Status::Running && item.blocks(walk) {
                blocked |= item.lanes;
            }
        }
        Status::Running
    }

    fn why_not(&self, walk: &mut Walk<'_>, _: NodeId, child: NodeId) -> Option<Because> {
        let (earlier, rest) = self.items.split_at(self.items.iter().position(|item| item.id == child)?);
        let (item, later) = rest.split_first()?;
        if let Some(because) = walk.why_ineligible(child, None) {
            return Some(because);
        }
        if let Some(holder) = earlier.iter().find(|other| other.runs_in(walk, item.lanes) && other.blocks(walk)) {
            return Some(self.holding(walk, holder, item.lanes));
        }
        later.iter().filter(|other| other.runs_in(walk, item.lanes)).find_map(|other| walk.why_committed(other.id))
    }
}

pub(crate) fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn Body> {
    let lane_names = lane_names(builder, spec);
    let all_lanes = u64::MAX >> (MOST_LANES - lane_names.len().max(1));
    builder.concurrent();
    let role = Role { fields: &["lanes", "blocking"], ..Role::default() };
    let items = builder.children(spec, &role, |builder, item| {
        let node = &builder.nodes[builder.id().index()];
        let by_default = !builder.tree().is_instant(builder.id());
        // The `lanes` of a list inside a list are its own.
        let lanes = if node.kind == "actions" { 0 } else { lanes_used(builder, item, &lane_names) };
        let blocking = builder.condition(item, "blocking").map(Box::new);
        (if lanes == 0 { all_lanes } else { lanes }, blocking.map_or(Blocking::Fixed(by_default), Blocking::While))
    });
    let items = items.into_iter().map(|(id, (lanes, blocking))| Item { id, lanes, blocking }).collect();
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
