//! Which variables stand for an agent or for the world, and which functions run after loading.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use crate::Project;
use crate::closures::Closures;
use crate::facts::{Action, Argument, FileFacts, Mention};
use gumption_core::base::diagnostic::Place;
use gumption_core::behaviours::script::{BEHAVIOURS_FIELD, SCRIPTS_FIELD};
use gumption_core::runtime::brain::{Def, Entry, Node, NodeId};
use gumption_core::runtime::update::Function;

/// Fields that hold behaviours, which are nodes of their own or else unused.
const OF_CHILDREN: [&str; 11] =
    [BEHAVIOURS_FIELD, "kinds", "run", "states", "node", "recover", "goals", "tasks", "methods", "replace", "on"];
const CALLBACKS: [&str; 3] = ["on_enter", "on_update", "on_exit"];
const CONDITIONS: [&str; 11] =
    ["where", "among", "each", "wait_until", "start", "when", "done", "urgency", "blocking", "input", "check"];

/// A file's index, and the index of a function or variable in it.
pub(super) type Id = (usize, usize);

/// A behaviour for which a function is called.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct UseSite {
    pub brain: usize,
    pub node: NodeId,
    pub only_reads: bool,
    pub is_exit: bool,
    /// The line of the script that the behaviour runs, if the call comes from one.
    pub script: Option<u32>,
    /// The function is known for sure, and no condition stands before its call.
    pub is_certain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum VariableRole {
    Agent(UseSite),
    /// The `self` of what looks like a callback, whether or not a brain has it.
    SomeAgent,
    World,
}

#[derive(Default)]
pub(super) struct Roles {
    of_variables: BTreeMap<Id, BTreeSet<VariableRole>>,
    /// The functions that a behaviour or a scene may call.
    pub late: BTreeSet<Id>,
    /// Those of them that a behaviour may call. A scene's functions, unlike these, may still make brains.
    pub of_behaviours: BTreeSet<Id>,
}

impl Roles {
    pub fn of(project: &Project) -> Self {
        let (mut roles, mut given) = (Self::default(), Vec::new());
        for (function, site) in callbacks(project) {
            roles.late.insert(function);
            roles.of_behaviours.extend(site.is_certain.then_some(function));
            given.extend(parameter(project, function, 0).map(|variable| (variable, VariableRole::Agent(site))));
        }
        for (file, facts) in project.files.iter().enumerate() {
            for (index, function) in facts.functions.iter().enumerate() {
                let role = match facts.parameter_name(index, 0) {
                    Some("self") if function.is_inline => VariableRole::SomeAgent,
                    Some("world") if facts.has_scene || facts.has_tests => VariableRole::World,
                    _ => continue,
                };
                given.push(((file, function.parameters[0]), role));
                if !function.is_in_test && (role == VariableRole::SomeAgent || !facts.has_tests) {
                    roles.late.insert((file, index));
                    // Under another name it may be the method of an object that builds behaviours.
                    let is_callback = function.name.as_ref().is_some_and(|name| CALLBACKS.contains(&&**name));
                    roles
                        .of_behaviours
                        .extend((role == VariableRole::SomeAgent && is_callback).then_some((file, index)));
                }
            }
        }
        let mut calls = Calls::of(project);
        while let Some((variable, role)) = given.pop() {
            let is_stable = !project.files[variable.0].variables[variable.1].is_reassigned;
            if is_stable && roles.of_variables.entry(variable).or_default().insert(role) {
                given.extend(calls.passes.get(&variable).into_iter().flatten().map(
                    |&(to, is_conditional)| match role {
                        VariableRole::Agent(site) => (
                            to,
                            VariableRole::Agent(UseSite { is_certain: site.is_certain && !is_conditional, ..site }),
                        ),
                        other => (to, other),
                    },
                ));
            }
        }
        calls.spread(&mut roles.late);
        roles.follow_closures(project, &mut calls);
        calls.spread(&mut roles.late);
        calls.spread(&mut roles.of_behaviours);
        roles
    }

    /// Adds the calls that go through a value which was made while the files loaded.
    fn follow_closures(&self, project: &Project, calls: &mut Calls) {
        let mut closures = Closures::of(project);
        for (file, facts) in project.files.iter().enumerate() {
            for mention in facts.mentions.iter().filter(|mention| self.behind(file, mention).next().is_none()) {
                // A running function's own variable holds only what that one call was given.
                let is_kept = |variable: usize| {
                    let owner = facts.variables[variable].owner;
                    owner != mention.function && !self.late.contains(&(file, owner))
                };
                if mention.variable.is_some_and(is_kept) {
                    calls
                        .reaches
                        .entry((file, mention.function))
                        .or_default()
                        .extend(closures.called_by(file, mention));
                }
            }
        }
    }

    /// What the mentioned variable may stand for.
    pub fn behind(&self, file: usize, mention: &Mention) -> impl Iterator<Item = VariableRole> + use<'_> {
        mention.variable.and_then(|variable| self.of_variables.get(&(file, variable))).into_iter().flatten().copied()
    }

    pub fn sites(&self, file: usize, mention: &Mention) -> Vec<UseSite> {
        self.behind(file, mention)
            .filter_map(|role| if let VariableRole::Agent(site) = role { Some(site) } else { None })
            .collect()
    }
}

fn parameter(project: &Project, (file, function): Id, position: usize) -> Option<Id> {
    Some((file, *project.files[file].functions[function].parameters.get(position)?))
}

#[derive(Default)]
struct Calls {
    /// The parameters that each variable is passed as, and whether that happens under a condition.
    passes: BTreeMap<Id, Vec<(Id, bool)>>,
    /// The functions that each function names or contains.
    reaches: BTreeMap<Id, Vec<Id>>,
}

impl Calls {
    fn of(project: &Project) -> Self {
        let (mut calls, mut named) = (Self::default(), BTreeMap::<&str, Vec<Id>>::new());
        for (file, facts) in project.files.iter().enumerate() {
            for (index, function) in facts.functions.iter().enumerate().filter(|(_, function)| !function.is_in_test) {
                function.name.as_deref().inspect(|name| named.entry(name).or_default().push((file, index)));
                function.parent.inspect(|outer| calls.reaches.entry((file, *outer)).or_default().push((file, index)));
            }
        }
        for (file, facts) in project.files.iter().enumerate() {
            for mention in &facts.mentions {
                let Some(callee) = callee(file, facts, mention, &named) else { continue };
                calls.reaches.entry((file, mention.function)).or_default().push(callee);
                let Action::Call(arguments) = &mention.action else { continue };
                for (position, argument) in arguments.iter().enumerate() {
                    if let (Argument::Variable(from), Some(to)) = (argument, parameter(project, callee, position)) {
                        calls.passes.entry((file, *from)).or_default().push((to, mention.is_conditional));
                    }
                }
            }
        }
        calls
    }

    /// Adds all that these functions reach.
    fn spread(&self, functions: &mut BTreeSet<Id>) {
        let mut ahead: Vec<Id> = functions.iter().copied().collect();
        while let Some(function) = ahead.pop() {
            ahead.extend(self.reaches.get(&function).into_iter().flatten().filter(|next| functions.insert(**next)));
        }
    }
}

/// A local function, or for `module.name(...)` the only function of that name.
fn callee(file: usize, facts: &FileFacts, mention: &Mention, named: &BTreeMap<&str, Vec<Id>>) -> Option<Id> {
    let variable = &facts.variables[mention.variable?];
    let Some(last) = mention.keys.last() else { return Some((file, variable.function?)) };
    match (&mention.action, &named.get(&*last.as_ref()?.text)?[..]) {
        (Action::Call(_), [only]) => Some(*only),
        _ => None,
    }
}

/// Each function of each behaviour.
fn callbacks(project: &Project) -> Vec<(Id, UseSite)> {
    let mut found = Vec::new();
    for (brain, subject) in project.brains.iter().enumerate() {
        for node in subject.brain.ids() {
            for (field, function, entry) in functions_of(subject.brain.node(node)) {
                let written = written_as(project, function, entry);
                let (only_reads, is_exit) = (CONDITIONS.contains(&field), field == "on_exit");
                let script =
                    function.place().filter(|_| matches!(field, "script" | SCRIPTS_FIELD)).map(|place| place.line());
                let site = UseSite { brain, node, only_reads, is_exit, script, is_certain: written.len() == 1 };
                found.extend(written.into_iter().map(|function| (function, site)));
            }
        }
    }
    found
}

/// A behaviour's own functions, each with the field that holds it and the place of that field's value.
fn functions_of(node: &Node) -> Vec<(&str, &Function, Option<&Place>)> {
    let mut found: Vec<_> = node.handlers.iter().map(|(_, handler)| ("on", handler, None)).collect();
    let fields = node.table.fields.iter().map(|(field, entry)| (&**field, entry));
    let arguments = node.table.items.iter().filter(|_| node.children.is_empty()).map(|item| (node.kind, item));
    let mut ahead: Vec<(&str, &Entry)> =
        fields.filter(|(field, _)| !OF_CHILDREN.contains(field)).chain(arguments).collect();
    let mut seen = HashSet::new();
    while let Some((field, entry)) = ahead.pop() {
        match &entry.value {
            Def::Function(function) => found.push((field, function, entry.place.as_ref())),
            Def::Table(table) if seen.insert(Arc::as_ptr(table)) => {
                ahead.extend(table.items.iter().map(|item| (field, item)));
                ahead.extend(table.fields.iter().map(|(field, entry)| (&**field, entry)));
            }
            _ => {}
        }
    }
    found
}

/// The functions in the text that this one may be. Luau tells only the line, on which there can be several.
fn written_as(project: &Project, function: &Function, entry: Option<&Place>) -> Vec<Id> {
    let Some(place) = function.place() else { return Vec::new() };
    let Some(file) = project.files.iter().position(|facts| facts.path() == place.file()) else { return Vec::new() };
    let facts = &project.files[file];
    let mut candidates: Vec<usize> =
        (0..facts.functions.len()).filter(|at| facts.functions[*at].line == place.line()).collect();
    let end = entry.filter(|entry| entry.file() == place.file()).map(|entry| entry.span().end);
    let clues: [&dyn Fn(usize) -> bool; 2] =
        [&|at| Some(facts.functions[at].end as usize) == end, &|at| facts.parameter_name(at, 0) == Some("self")];
    for fits in clues {
        if candidates.iter().any(|at| fits(*at)) {
            candidates.retain(|at| fits(*at));
        }
    }
    candidates.into_iter().map(|at| (file, at)).collect()
}
