//! Globals that do not exist, behaviours that are made too late, and state that hides in locals.

use std::collections::BTreeMap;

use crate::Project;
use crate::facts::{Action, Argument, FileFacts, Mention, Word};
use crate::finding::{Findings, Rule};
use crate::roles::Roles;
use gumption_core::base::diagnostic::{nearest, unknown};
use gumption_core::behaviours::language::behaviour_kinds;

/// What the sandbox offers.
#[derive(Default)]
pub struct Globals {
    /// The members of each library by its dotted name, and the globals under the empty one.
    pub members: BTreeMap<String, Vec<String>>,
    /// The methods of `self`, each with its parameters, of which the last may be `...`.
    pub agent_methods: BTreeMap<&'static str, &'static [&'static str]>,
    /// The methods of `world`, likewise.
    pub world_methods: BTreeMap<&'static str, &'static [&'static str]>,
}

/// What to say of a global that Lua programmers may look for, and that the sandbox leaves out on purpose.
pub fn withheld(name: &str) -> Option<String> {
    let advice = match name {
        "os" | "io" | "debug" | "loadstring" | "getfenv" | "setfenv" | "collectgarbage" | "buffer" => "",
        "coroutine" | "wait" | "task" => {
            "; to wait in a function, make it an `ai.script` and write `self:wait(seconds)`"
        }
        _ => return None,
    };
    Some(format!("unknown global `{name}`; the sandbox does not offer it{advice}"))
}

impl Globals {
    /// What is wrong with using this name, which is no local.
    pub(crate) fn complaint<'a>(
        &'a self,
        name: &str,
        is_assigned: bool,
        locals: impl Iterator<Item = &'a str>,
    ) -> Option<String> {
        let globals = self.members.get("")?.iter().map(String::as_str);
        Some(match (globals.clone().any(|known| known == name), is_assigned) {
            (true, false) => return None,
            (false, false) if name == "self" => "unknown global `self`; make it the function's first parameter".into(),
            (false, false) => withheld(name).unwrap_or_else(|| unknown("global", name, locals.chain(globals))),
            (_, true) => match nearest(name, locals) {
                Some(local) => format!("cannot set the global `{name}`; did you mean `{local}`?"),
                None => format!("cannot set the global `{name}`; declare it `local`, or keep it in `memory`"),
            },
        })
    }

    fn check_members(&self, facts: &FileFacts, mention: &Mention, findings: &mut Findings) {
        let mut path = mention.name.text.clone();
        for key in mention.keys.iter().map_while(Option::as_ref) {
            let Some(members) = self.members.get(&path) else { return };
            if !members.contains(&key.text) {
                let message = unknown(&format!("member of `{path}`"), &key.text, members.iter().map(String::as_str));
                return findings.error(Rule::UnknownGlobal, facts, key, message);
            }
            path = format!("{path}.{}", key.text);
        }
    }
}

pub(super) fn check(project: &Project, roles: &Roles, globals: &Globals, findings: &mut Findings) {
    for (file, facts) in project.files.iter().enumerate() {
        for (name, complaint) in &facts.strays {
            findings.error(Rule::UnknownGlobal, facts, name, complaint);
        }
        let is_late = |function| roles.late.contains(&(file, function));
        for mention in &facts.mentions {
            if mention.variable.is_none() {
                globals.check_members(facts, mention, findings);
            }
            if let Some(kind) =
                behaviour_made_by(mention).filter(|_| roles.of_behaviours.contains(&(file, mention.function)))
            {
                let message = format!(
                    "`ai.{}` only describes a behaviour, so it does nothing inside a running function; \
                     put it in the brain's definition, such as beside this function in an `ai.sequence`",
                    kind.text
                );
                findings.error(Rule::LateBehaviour, facts, kind, message);
            }
            let Some((variable, in_place)) = changed_by(mention).filter(|_| is_late(mention.function)) else {
                continue;
            };
            let (variable, advice) = (&facts.variables[variable], "keep it in `memory`, `data` or `world`");
            let name = &variable.name;
            let message = match in_place {
                _ if facts.lineage(variable.owner).any(is_late) => continue,
                true if !variable.is_table => continue,
                true => {
                    format!("the table `{name}` belongs to the file and is read-only once that has loaded; {advice}")
                }
                false => format!("`{name}` is an outer local, which all agents share and no save holds; {advice}"),
            };
            findings.error(Rule::HiddenState, facts, &mention.name, message);
        }
    }
}

/// The kind of leaf or chooser that a mention makes.
fn behaviour_made_by(mention: &Mention) -> Option<&Word> {
    let is_call = matches!(mention.action, Action::Call(_)) && mention.variable.is_none() && mention.name.text == "ai";
    mention.key(0).filter(|key| is_call && behaviour_kinds().any(|kind| kind == key.text))
}

/// The local that a mention changes, and whether it changes the table in it rather than the local itself.
fn changed_by(mention: &Mention) -> Option<(usize, bool)> {
    match (&mention.action, mention.variable) {
        (Action::Write(_), Some(variable)) => Some((variable, !mention.keys.is_empty())),
        (Action::Call(arguments), None) if mention.name.text == "table" => {
            let changes = matches!(&*mention.key(0)?.text, "insert" | "remove" | "sort" | "clear");
            if let (true, Argument::Variable(table)) = (changes, arguments.first()?) {
                Some((*table, true))
            } else {
                None
            }
        }
        _ => None,
    }
}
