//! Slots and influences that a scene's brains ask for, and that none of them has.

use std::collections::BTreeSet;

use crate::lint::Verdict;
use gumption_core::base::diagnostic::nearest;
use gumption_core::expr::Question;
use gumption_core::runtime::brain::Brain;

pub(super) fn judge(askers: &[Brain], all: &[Brain]) -> Vec<Verdict> {
    let slots: BTreeSet<&str> = all.iter().flat_map(|brain| &brain.compiled.slots).map(|slots| &*slots.name).collect();
    let influences: BTreeSet<&str> = all.iter().flat_map(Brain::influences).collect();
    let asked = askers.iter().flat_map(|brain| &brain.compiled.asked_names);
    let verdicts = asked.map(|(question, name, place)| {
        let (what, known) =
            if *question == Question::Influence { ("influence", &influences) } else { ("slot", &slots) };
        let complaint = (!known.contains(&**name)).then(|| {
            let advice = nearest(name, known.iter().copied()).map(|near| format!("; did you mean `{near}`?"));
            format!("no brain in the scene has the {what} `{name}`{}", advice.unwrap_or_default())
        });
        Verdict { place: place.clone(), subject: name.to_string(), complaint }
    });
    verdicts.collect()
}
