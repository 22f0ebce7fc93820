//! Which functions a call may mean when it goes through a value, such as the closure that a factory returned.

use std::collections::BTreeMap;

use crate::Project;
use crate::facts::{Action, Holder, Mention, Producer};
use crate::roles::Id;

/// A value is followed through so many holders, and stands for at most so many functions. Beyond that it is unknown.
const MOST_STEPS: usize = 32;
const MOST_FUNCTIONS: usize = 16;

/// A holder and its file. Fields are the same in all files, and have none.
type FileHolder = (Option<usize>, Holder);

fn in_file(file: usize, holder: &Holder) -> FileHolder {
    (Some(file).filter(|_| !matches!(holder, Holder::Field(_))), holder.clone())
}

#[derive(Default)]
pub(super) struct Closures<'a> {
    /// The functions that were declared under each holder's name, and the values that it was given, with their files.
    declared: BTreeMap<FileHolder, Vec<Id>>,
    given: BTreeMap<FileHolder, Vec<(usize, &'a Producer)>>,
    known: BTreeMap<FileHolder, Vec<Id>>,
}

impl<'a> Closures<'a> {
    pub fn of(project: &'a Project) -> Self {
        let (mut closures, mut arguments) = (Self::default(), Vec::new());
        for (file, facts) in project.files.iter().enumerate() {
            let locals = facts.variables.iter().enumerate();
            let locals = locals.filter_map(|(at, variable)| Some((Holder::Variable(at), variable.function?)));
            let fields = facts.functions.iter().enumerate();
            let fields = fields.filter_map(|(at, function)| Some((Holder::Field(function.name.clone()?), at)));
            for (holder, function) in locals.chain(fields) {
                closures.declared.entry(in_file(file, &holder)).or_default().push((file, function));
            }
            for (holder, producer) in &facts.flows {
                match holder {
                    Holder::Argument(callee, position) => arguments.push((file, callee, *position, producer)),
                    _ => closures.given.entry(in_file(file, holder)).or_default().push((file, producer)),
                }
            }
        }
        for (file, callee, position, producer) in arguments {
            if let Some([(home, function)]) = closures.declared.get(&in_file(file, callee)).map(Vec::as_slice)
                && let Some(parameter) = project.files[*home].functions[*function].parameters.get(position)
            {
                closures.given.entry((Some(*home), Holder::Variable(*parameter))).or_default().push((file, producer));
            }
        }
        closures
    }

    /// The functions that the mention may call.
    pub fn called_by(&mut self, file: usize, mention: &Mention) -> Vec<Id> {
        let holder = match (mention.variable, &mention.action, mention.keys.last()) {
            (Some(_), Action::Method(name, _), _) | (Some(_), Action::Call(_), Some(Some(name))) => {
                Holder::Field(name.text.clone())
            }
            (Some(variable), Action::Call(_), None) => Holder::Variable(variable),
            _ => return Vec::new(),
        };
        self.held_by(in_file(file, &holder), 0)
    }

    fn held_by(&mut self, holder: FileHolder, steps: usize) -> Vec<Id> {
        if steps > MOST_STEPS || self.known.contains_key(&holder) {
            return self.known.get(&holder).cloned().unwrap_or_default();
        }
        // A cycle finds this, and ends.
        self.known.insert(holder.clone(), Vec::new());
        let mut found = self.declared.get(&holder).cloned().unwrap_or_default();
        for (file, producer) in self.given.remove(&holder).unwrap_or_default() {
            match producer {
                Producer::Function(function) => found.push((file, *function)),
                Producer::Read(other) => found.extend(self.held_by(in_file(file, other), steps + 1)),
                Producer::Call(callee) => {
                    for (home, factory) in self.held_by(in_file(file, callee), steps + 1) {
                        found.extend(self.held_by((Some(home), Holder::Result(factory)), steps + 1));
                    }
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        // Tables are not told apart, so a field's name counts only if it can mean nothing else.
        if found.len() > if holder.0.is_some() { MOST_FUNCTIONS } else { 1 } {
            found.clear();
        }
        self.known.insert(holder, found.clone());
        found
    }
}
