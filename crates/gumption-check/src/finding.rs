//! Findings, and the comments that accept them.

use std::collections::BTreeMap;

use crate::facts::{FileFacts, Word};
use gumption_core::base::diagnostic::{Diagnostic, Severity, unknown};

/// One result of `Scripts::check`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    rule: Rule,
    diagnostic: Diagnostic,
}

impl Finding {
    /// The name of the rule, such as `unknown-key`. A comment `-- gumption: allow unknown-key` accepts the finding.
    /// Later versions may add rules.
    pub fn rule(&self) -> &'static str {
        RULES.iter().find(|(rule, _)| *rule == self.rule).map_or("load", |(_, name)| name)
    }

    /// Its severity, message and place.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    /// The file does not load, which no comment can change.
    Load,
    UnknownGlobal,
    UnknownKey,
    UnknownMethod,
    ExtraArgument,
    LateBehaviour,
    MisplacedWait,
    UnknownState,
    WrongType,
    ReadOnly,
    HiddenState,
    UnreachableState,
    UnmetGoal,
    DeadBranch,
    MeterThreshold,
    UnheardMessage,
    UnknownTag,
    UnknownName,
    /// A comment accepts a rule that does not exist.
    Misspelled,
}

const RULES: [(Rule, &str); 18] = [
    (Rule::UnknownGlobal, "unknown-global"),
    (Rule::UnknownKey, "unknown-key"),
    (Rule::UnknownMethod, "unknown-method"),
    (Rule::ExtraArgument, "extra-argument"),
    (Rule::LateBehaviour, "late-behaviour"),
    (Rule::MisplacedWait, "misplaced-wait"),
    (Rule::UnknownState, "unknown-state"),
    (Rule::WrongType, "wrong-type"),
    (Rule::ReadOnly, "read-only"),
    (Rule::HiddenState, "hidden-state"),
    (Rule::UnreachableState, "unreachable-state"),
    (Rule::UnmetGoal, "unmet-goal"),
    (Rule::DeadBranch, "dead-branch"),
    (Rule::MeterThreshold, "meter-threshold"),
    (Rule::UnheardMessage, "unheard-message"),
    (Rule::UnknownTag, "unknown-tag"),
    (Rule::UnknownName, "unknown-name"),
    (Rule::Misspelled, "unknown-rule"),
];

/// A comment that accepts findings.
pub(super) struct Allowance {
    /// The line that it is about, or `None` for the whole file.
    line: Option<u32>,
    /// Empty for every rule.
    rules: Vec<String>,
    comment: Word,
}

impl Allowance {
    /// Reads `gumption: allow RULE, RULE (a reason)` or `gumption: allow-file RULE`.
    pub fn parse(comment: Word, line: u32) -> Option<Self> {
        let rest = comment.text.split_once("gumption:")?.1.trim_start().strip_prefix("allow")?;
        let (line, rest) = rest.strip_prefix("-file").map_or((Some(line), rest), |rest| (None, rest));
        let listed = rest.split(['(', ':']).next()?.split([',', ' ', '\t', '\r']).filter(|name| !name.is_empty());
        Some(Self { line, rules: listed.map(String::from).collect(), comment })
    }

    fn accepts(&self, finding: &Finding, line: u32) -> bool {
        self.line.is_none_or(|own| own == line)
            && (self.rules.is_empty() || self.rules.iter().any(|name| name == finding.rule()))
    }
}

#[derive(Default)]
pub(super) struct Findings(Vec<Finding>);

impl Findings {
    pub fn add(&mut self, rule: Rule, diagnostic: Diagnostic) {
        self.0.push(Finding { rule, diagnostic });
    }

    pub fn error(&mut self, rule: Rule, facts: &FileFacts, word: &Word, message: impl Into<String>) {
        self.add(rule, Diagnostic::error(message, Some(facts.place(word))));
    }

    pub fn warn(&mut self, rule: Rule, facts: &FileFacts, word: &Word, message: impl Into<String>) {
        self.add(rule, Diagnostic::warning(message, Some(facts.place(word))));
    }

    /// Drops what was accepted or said twice, and sorts the rest.
    pub fn finish(mut self, files: &BTreeMap<&str, &FileFacts>) -> Vec<Finding> {
        let names = || RULES.iter().map(|(_, name)| *name);
        for (facts, allowance) in files.values().flat_map(|facts| facts.allowances.iter().map(move |one| (facts, one)))
        {
            for name in allowance.rules.iter().filter(|name| !names().any(|known| known == *name)) {
                self.warn(Rule::Misspelled, facts, &allowance.comment, unknown("rule", name, names()));
            }
        }
        let of_loading: Vec<Finding> = self.0.iter().filter(|finding| finding.rule == Rule::Load).cloned().collect();
        self.0.retain(|finding| {
            let Some(place) = finding.diagnostic.place().filter(|_| finding.rule != Rule::Load) else { return true };
            let allowances = files.get(place.file()).map_or(&[][..], |facts| &facts.allowances);
            !allowances.iter().any(|allowance| allowance.accepts(finding, place.line()))
                && !of_loading.iter().any(|earlier| repeats(finding, earlier))
        });
        let order = |finding: &Finding| -> (Option<(String, u32)>, Severity, String) {
            let Diagnostic { severity, message, place, .. } = &finding.diagnostic;
            (place.as_ref().map(|place| (place.file().into(), place.line())), *severity, message.clone())
        };
        self.0.sort_by_cached_key(order);
        self.0.dedup_by_key(|finding| order(finding));
        self.0
    }
}

/// Whether loading has already stumbled over the unknown name that reading the text found.
fn repeats(finding: &Finding, of_loading: &Finding) -> bool {
    let (Some(here), Some(there)) = (finding.diagnostic.place(), of_loading.diagnostic.place()) else { return false };
    finding.rule == Rule::UnknownGlobal
        && (here.file(), here.line()) == (there.file(), there.line())
        && of_loading.diagnostic.message().contains(&format!("`{}`", &here.source()[here.span()]))
}
