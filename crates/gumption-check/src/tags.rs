//! Tags that a scene's brains look for, and that none of its bodies has.

use std::collections::BTreeSet;

use crate::lint::Verdict;
use gumption_core::base::diagnostic::nearest;
use gumption_core::inspect::editing::{Definition, FieldType};
use gumption_core::runtime::brain::Brain;

/// Only a scene can be judged, since a game may load the bodies from any other file.
pub(super) fn judge(seekers: &[Brain], all: &[Brain]) -> Vec<Verdict> {
    let bodies = all.iter().filter_map(|brain| brain.compiled.body.as_ref());
    let worn: BTreeSet<&str> = bodies.flat_map(|body| body.tags.names()).map(|tag| &**tag).collect();
    let verdict = |entry: &Definition| {
        let tag = entry.text()?;
        let complaint = (!worn.contains(tag)).then(|| {
            let advice = nearest(tag, worn.iter().copied())
                .map_or("nothing can be found by it".into(), |near| format!("did you mean `{near}`?"));
            format!("no body in the scene has the tag `{tag}`; {advice}")
        });
        Some(Verdict { place: entry.place.clone(), subject: tag.into(), complaint })
    };
    let definitions = Vec::from_iter(seekers.iter().map(Brain::definition));
    let tags = definitions.iter().flat_map(Definition::all).filter(|part| matches!(part.holds, Some(FieldType::Tags)));
    tags.filter_map(verdict).collect()
}
