//! What functions do with `self` and `world`: keys, methods, states and messages.

use crate::facts::{Action, Argument, FileFacts, Mention, Word, words_at};
use crate::finding::{Findings, Rule};
use crate::lint::Lints;
use crate::roles::{Roles, UseSite, VariableRole};
use crate::{Globals, Project};
use gumption_core::base::diagnostic::{extra_argument, nearest, unknown};
use gumption_core::base::memory::Declaration;
use gumption_core::base::value::Type;
use gumption_core::runtime::brain::{Compiled, Def};

/// The methods that a condition may not call.
const CHANGING: [&str; 9] =
    ["go", "send", "broadcast", "broadcast_within", "noise", "emit", "spawn", "remove", "become"];

/// The methods that only a script may call.
const WAITING: [&str; 11] =
    ["wait", "wait_until", "wait_for", "act", "move_to", "look_at", "follow", "flee", "wander", "flock", "run"];

/// What to say of a call of such a method that is in any other function.
pub fn misplaced_wait(method: &str) -> String {
    format!(
        "`self:{method}` waits, which only a script can: write it directly in `ai.script(function(self) ... end)`, and \
         run one script from another with `self:run`"
    )
}

pub(super) fn check(project: &Project, roles: &Roles, globals: &Globals, findings: &mut Findings) {
    for (file, facts) in project.files.iter().enumerate() {
        for mention in &facts.mentions {
            let is_world = roles.behind(file, mention).map(|role| role == VariableRole::World).collect::<Vec<_>>();
            let mut judge =
                MentionChecker { project, globals, facts, mention, sites: roles.sites(file, mention), findings };
            match (is_world.contains(&true), is_world.contains(&false)) {
                (true, false) => judge.world(),
                (false, true) => judge.agent(),
                _ => {}
            }
        }
    }
}

/// The keys of a group that a behaviour can see.
fn key_names<'a>(brain: &'a Compiled, site: UseSite, group: Option<&str>) -> Vec<&'a str> {
    match group {
        Some("config") => brain.config.names().collect(),
        Some("world") => brain.shared.names().collect(),
        Some(_) => brain.lineage(site.node).flat_map(|id| &brain.node(id).data).map(|(name, _)| &**name).collect(),
        None => brain.layout.names().collect(),
    }
}

/// The one of those that has this name.
fn declaration<'a>(brain: &'a Compiled, site: UseSite, group: Option<&str>, key: &str) -> Option<&'a Declaration> {
    match group {
        Some("config") => brain.config.find(key),
        Some("world") => brain.shared.find(key),
        Some(_) => brain.lineage(site.node).find_map(|id| brain.node(id).data_field(key)).map(|field| &field.declared),
        None => brain.layout.position(key).map(|at| &brain.layout.keys[at].declared),
    }
}

/// Judges one mention.
struct MentionChecker<'a> {
    project: &'a Project,
    globals: &'a Globals,
    facts: &'a FileFacts,
    mention: &'a Mention,
    sites: Vec<UseSite>,
    findings: &'a mut Findings,
}

impl MentionChecker<'_> {
    fn error(&mut self, rule: Rule, word: &Word, message: impl Into<String>) {
        self.findings.error(rule, self.facts, word, message);
    }

    /// Reports an error if the mention is wrong for every behaviour that has the function. If it is wrong only for
    /// some, a condition or a derived brain may well keep it from happening, so only a sure case gets a warning.
    fn at_each_site(&mut self, rule: Rule, word: &Word, complain: impl Fn(&Compiled, UseSite) -> Option<String>) {
        let brain = |site: &UseSite| &*self.project.brains[site.brain].brain;
        let wrong: Vec<_> = self.sites.iter().filter_map(|site| Some((site, complain(brain(site), *site)?))).collect();
        let is_sure =
            |site: &UseSite| site.is_certain && !self.mention.is_conditional && !self.is_extended(brain(site));
        if let Some((_, complaint)) = wrong.first().filter(|_| wrong.len() == self.sites.len()) {
            self.findings.error(rule, self.facts, word, complaint);
        } else if let Some((site, complaint)) = wrong.iter().find(|(site, _)| is_sure(site)) {
            let (brain, behaviour) = (&brain(site).name, brain(site).node(site.node).label());
            self.findings.warn(rule, self.facts, word, format!("in `{behaviour}` of the brain `{brain}`: {complaint}"));
        }
    }

    fn is_extended(&self, base: &Compiled) -> bool {
        let mut bases = self.project.brains.iter().filter_map(|other| other.brain.table.get("extends"));
        bases.any(|entry| matches!(&entry.value, Def::Brain(brain) if brain.compiled.name == base.name))
    }

    fn agent(&mut self) {
        let mention = self.mention;
        if let Some((name, arguments)) = mention.method() {
            return self.agent_method(name, arguments);
        }
        let Some(first) = mention.key(0) else { return };
        let group = Some(&*first.text).filter(|name| matches!(*name, "config" | "world" | "data"));
        let depth = usize::from(group.is_some());
        let Some(key) = mention.key(depth).filter(|_| !self.sites.is_empty()) else { return };
        if group == Some("world") {
            self.shared_key(key);
        } else {
            self.at_each_site(Rule::UnknownKey, key, |brain, site| {
                let known = || key_names(brain, site, group);
                declaration(brain, site, group, &key.text).is_none().then(|| match group {
                    Some(group) => unknown(&format!("`{group}` key"), &key.text, known()),
                    None if self.globals.agent_methods.contains_key(&&*key.text) => with_a_dot(&mention.name, key),
                    None => unknown("key", &key.text, known().into_iter().chain(["config", "data", "world"])),
                })
            });
        }
        let Action::Write(given) = mention.action else { return };
        if group == Some("config") {
            return self.error(
                Rule::ReadOnly,
                key,
                format!("`config.{}` is read-only; keep what changes in `memory`", key.text),
            );
        }
        self.refuse_in_condition(key, &format!("write `{}`", key.text));
        if let Some(given) = given.filter(|_| mention.keys.len() == depth + 1) {
            self.at_each_site(Rule::WrongType, key, |brain, site| {
                let declared = declaration(brain, site, group, &key.text)?;
                (declared.ty != given)
                    .then(|| declared.mismatch(if given == Type::Agent { "nil" } else { given.noun() }).to_string())
            });
        }
    }

    fn refuse_in_condition(&mut self, word: &Word, what: &str) {
        let complaint = format!("a condition or an input only reads, so it cannot {what}");
        self.at_each_site(Rule::ReadOnly, word, |_, site| site.only_reads.then(|| complaint.clone()));
    }

    fn shared_key(&mut self, key: &Word) {
        if !self.project.shared.contains(&key.text) {
            let message = unknown("`world` key", &key.text, self.project.shared.iter().map(String::as_str));
            self.error(Rule::UnknownKey, key, message);
        }
    }

    fn agent_method(&mut self, name: &Word, arguments: &[Argument]) {
        let known = &self.globals.agent_methods;
        // Where no brain has the function, `self` may be a table with methods of its own.
        let is_agents = || {
            let mut functions = self.project.files.iter().flat_map(|facts| &facts.functions);
            !self.sites.is_empty() || !functions.any(|function| function.name.as_ref() == Some(&name.text))
        };
        let Some(parameters) = known.get(&*name.text) else {
            if is_agents() {
                self.error(Rule::UnknownMethod, name, unknown("method", &name.text, known.keys().copied()));
            }
            return;
        };
        if let Some(complaint) = too_many("self", name, parameters, arguments).filter(|_| is_agents()) {
            self.error(Rule::ExtraArgument, name, complaint);
        }
        if WAITING.contains(&&*name.text) && !self.sites.is_empty() && !self.is_in_script() {
            self.error(Rule::MisplacedWait, name, misplaced_wait(&name.text));
        }
        if CHANGING.contains(&&*name.text) {
            self.refuse_in_condition(name, &format!("call `self:{}`", name.text));
        }
        self.message(name, arguments, 1);
        if name.text == "go" {
            let too_late = "`self:go` cannot be used in `on_exit`: the next state has been chosen already";
            self.at_each_site(Rule::ReadOnly, name, |_, site| site.is_exit.then(|| too_late.into()));
            for state in words_at(arguments, 0).unwrap_or_default() {
                self.at_each_site(Rule::UnknownState, state, |brain, site| {
                    let known: Vec<&str> = Lints(brain).states_in_reach(site.node).collect();
                    (!known.contains(&&*state.text)).then(|| match known[..] {
                        [] => format!("`self:go(\"{}\")` needs a machine around or below it", state.text),
                        _ => unknown("state", &state.text, known),
                    })
                });
            }
        }
    }

    /// Whether the variable is the first parameter of a script, and the mention is directly in that.
    fn is_in_script(&self) -> bool {
        let function = &self.facts.functions[self.mention.function];
        function.parameters.first() == self.mention.variable.as_ref()
            && self.sites.iter().any(|site| site.script == Some(function.line))
    }

    fn world(&mut self) {
        let (mention, known) = (self.mention, &self.globals.world_methods);
        if let Some((name, arguments)) = mention.method()
            && let Some(complaint) = known.get(&*name.text).and_then(|known| too_many("world", name, known, arguments))
        {
            self.error(Rule::ExtraArgument, name, complaint);
        }
        match (mention.method(), mention.key(0), mention.key(1)) {
            (Some((name, _)), ..) if !known.contains_key(&&*name.text) => {
                self.error(Rule::UnknownMethod, name, unknown("method", &name.text, known.keys().copied()));
            }
            (_, Some(field), _) if known.contains_key(&&*field.text) => {
                self.error(Rule::UnknownKey, field, with_a_dot(&mention.name, field));
            }
            (_, Some(field), _) if field.text != "memory" => {
                self.error(Rule::UnknownKey, field, unknown("field of the world", &field.text, ["memory"]));
            }
            // A test makes its brains as it runs, so what they declare and hear is not known.
            _ if self.facts.has_tests => {}
            (Some((name, arguments)), ..) => self.message(name, arguments, 2),
            (_, Some(_), Some(key)) => self.shared_key(key),
            _ => {}
        }
    }

    /// `within` is where the name stands among the arguments of `broadcast_within`.
    fn message(&mut self, method: &Word, arguments: &[Argument], within: usize) {
        let position = match &*method.text {
            _ if self.facts.has_tests || self.project.brains.iter().any(|one| one.brain.traits.hears_all) => return,
            "send" => 1,
            "broadcast" => 0,
            "broadcast_within" => within,
            _ => return,
        };
        let heard = &self.project.heard;
        for name in words_at(arguments, position).unwrap_or_default().iter().filter(|name| !heard.contains(&name.text))
        {
            let advice = nearest(&name.text, heard.iter().map(String::as_str))
                .map_or("no handler, transition or wait names it".into(), |near| format!("did you mean `{near}`?"));
            let message = format!("nobody hears the message `{}`; {advice}", name.text);
            self.findings.warn(Rule::UnheardMessage, self.facts, name, message);
        }
    }
}

fn too_many(owner: &str, method: &Word, parameters: &[&str], arguments: &[Argument]) -> Option<String> {
    let last = arguments.iter().rposition(|argument| !matches!(argument, Argument::Nothing))?;
    extra_argument(owner, &method.text, parameters, last + 1)
}

fn with_a_dot(owner: &Word, method: &Word) -> String {
    format!("`{1}` is a method; call it with a colon, as in `{0}:{1}(...)`", owner.text, method.text)
}
