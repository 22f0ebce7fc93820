//! Warnings about the shape of whole brains.

use std::collections::BTreeMap;

use crate::Project;
use crate::facts::words_at;
use crate::finding::{Findings, Rule};
use crate::lint::{Jump, Lints, Verdict};
use crate::roles::Roles;
use gumption_core::base::diagnostic::Diagnostic;

pub(super) fn check(project: &Project, roles: &Roles, findings: &mut Findings) {
    let whole = || project.brains.iter().enumerate().filter(|(_, one)| one.is_whole).map(|(at, one)| (at, &one.brain));
    let jumps = jumps(project, roles);
    let states = whole().flat_map(|(at, brain)| {
        let own = jumps.iter().filter(|(brain, _)| brain.is_none_or(|brain| brain == at));
        Lints(brain).unreachable_states(&own.map(|(_, jump)| Jump { ..*jump }).collect::<Vec<_>>())
    });
    report(Rule::UnreachableState, states, findings);
    report(Rule::DeadBranch, whole().flat_map(|(_, brain)| Lints(brain).dead_branches()), findings);
    report(Rule::MeterThreshold, whole().flat_map(|(_, brain)| Lints(brain).idle_thresholds()), findings);
    whole().flat_map(|(_, brain)| &brain.warnings).for_each(|warning| findings.add(Rule::UnmetGoal, warning.clone()));
}

/// Every `:go(...)` with the brain that it is in. One that could not be traced to a brain may be in any.
fn jumps<'a>(project: &'a Project, roles: &Roles) -> Vec<(Option<usize>, Jump<'a>)> {
    let mut jumps = Vec::new();
    for (file, facts) in project.files.iter().enumerate() {
        for mention in &facts.mentions {
            let Some((_, arguments)) = mention.method().filter(|(name, _)| name.text == "go") else { continue };
            let named = words_at(arguments, 0).map(|states| states.iter().map(|state| Some(&*state.text)).collect());
            let sites = roles.sites(file, mention);
            for to in named.unwrap_or(vec![None]) {
                jumps.extend(sites.iter().map(|site| (Some(site.brain), Jump { from: Some(site.node), to })));
                jumps.extend(sites.is_empty().then_some((None, Jump { from: None, to })));
            }
        }
    }
    jumps
}

/// Reports the pieces that every brain which has them complains of.
pub(super) fn report(rule: Rule, verdicts: impl Iterator<Item = Verdict>, findings: &mut Findings) {
    let mut pieces = BTreeMap::new();
    for Verdict { place, subject, complaint } in verdicts {
        let key = (place.as_ref().map(|place| (place.file().to_owned(), place.span().start)), subject);
        let is_fine = complaint.is_none();
        pieces.entry(key).or_insert(complaint.map(|message| Diagnostic::warning(message, place))).take_if(|_| is_fine);
    }
    pieces.into_values().flatten().for_each(|warning| findings.add(rule, warning));
}
