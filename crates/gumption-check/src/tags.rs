//! Tags that a scene's brains look for, and that none of its bodies has.

use std::collections::BTreeSet;
use std::slice;

use crate::lint::Verdict;
use gumption_core::base::diagnostic::nearest;
use gumption_core::runtime::brain::{Brain, Def, DefTable, Entry};

/// Only a scene can be judged, since a game may load the bodies from any other file.
pub(super) fn judge(seekers: &[Brain], all: &[Brain]) -> Vec<Verdict> {
    let bodies = all.iter().filter_map(|brain| brain.compiled.body.as_ref());
    let worn: BTreeSet<&str> = bodies.flat_map(|body| body.tags.names()).map(|tag| &**tag).collect();
    let verdict = |entry: &Entry| {
        let tag = entry.plain()?.as_str()?;
        let complaint = (!worn.contains(tag)).then(|| {
            let advice = nearest(tag, worn.iter().copied())
                .map_or("nothing can be found by it".into(), |near| format!("did you mean `{near}`?"));
            format!("no body in the scene has the tag `{tag}`; {advice}")
        });
        Some(Verdict { place: entry.place.clone(), subject: tag.into(), complaint })
    };
    let lists = seekers.iter().flat_map(searches).filter_map(|search| search.get("tags"));
    lists.flat_map(one_or_list).filter_map(verdict).collect()
}

/// Its tables that have `tags` to look for.
fn searches(brain: &Brain) -> impl Iterator<Item = &DefTable> {
    let nodes = &brain.compiled.nodes;
    let seeks = nodes.iter().filter(|node| matches!(node.kind, "seek" | "flock" | "pick")).map(|node| &*node.table);
    let sight = brain.compiled.table.get("body").and_then(table_of).and_then(|body| body.get("sight"));
    let eaches = nodes.iter().filter_map(|node| table_of(node.table.get("each")?));
    seeks.chain(eaches).chain(sight.into_iter().flat_map(one_or_list).filter_map(table_of))
}

fn table_of(entry: &Entry) -> Option<&DefTable> {
    if let Def::Table(table) = &entry.value { Some(table) } else { None }
}

fn one_or_list(entry: &Entry) -> &[Entry] {
    table_of(entry).filter(|list| !list.items.is_empty()).map_or(slice::from_ref(entry), |list| &list.items)
}
