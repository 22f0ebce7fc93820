//! Renames a key, a state or a behaviour, and its uses in expressions, fields and functions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use gumption::Place;
use gumption::inspect::editing::{Definition, FieldType};
use gumption::inspect::is_test_script;

use super::document::{Document, ScriptFile, follow, text_of};
use super::edits::{Drafts, quoted};
use super::renamed::{LeftUse, Renamed, word_starts};
use crate::request::Refusal;
use crate::source::{Step, key_text, parse_typed};

const GROUPS: [&str; 3] = ["config", "world", "data"];
const ABOUT_BEHAVIOURS: [&str; 3] = ["running", "time_since", "runs_since"];

/// The pieces to replace, by file and start.
type Replacements = BTreeMap<(String, usize), (usize, String)>;

struct Renaming<'a> {
    document: &'a Document,
    old: &'a str,
    new: &'a str,
    found: Replacements,
    /// The tokens that may be uses.
    doubtful: Vec<(String, Range<usize>)>,
}

pub(super) fn rename(drafts: &mut Drafts<'_>, root: &Definition, at: &[Step], new: &str) -> Result<(), Refusal> {
    let (Some((Step::Field(key), outer)), Some(part)) = (at.split_last(), follow(root, at)) else {
        return Err("that has no name".into());
    };
    let (document, parent) = (drafts.document, follow(root, outer).unwrap_or(root));
    let is_map = matches!(parent.holds, Some(FieldType::Map(_)));
    let old = if is_map { key } else { part.text().unwrap_or_default() };
    if is_map && parent.field(new).is_some() {
        return Err(format!("there is already a `{new}`").into());
    }
    let place = document.written(part).ok_or("code makes this name; change it there")?;
    let mut renaming = Renaming { document, old, new, found: Replacements::new(), doubtful: Vec::new() };
    let group = match outer.last() {
        Some(Step::Field(group)) if matches!(part.holds, Some(FieldType::Declaration)) => Some(group.as_str()),
        _ => None,
    };
    if group.is_some() && key_text(&new.into()) != new {
        return Err(format!("`{new}` cannot be a key: use letters, digits and `_`").into());
    }
    // The brains that have this very declaration, and those that declare it again over one of those.
    let origins = |brain: &Definition| {
        Vec::from_iter(brain.all().filter_map(|part| part.origin.clone().filter(|_| part.behaviour.is_some())))
    };
    let own_origins = origins(root);
    let shares = |brain: &&Definition| {
        group == Some("world")
            || brain.all().any(|other| other.place.as_ref() == Some(place))
            || origins(brain)
                .iter()
                .skip(1)
                .any(|origin| brain.field("extends").is_some() && own_origins.contains(origin))
    };
    let (ours, others): (Vec<_>, Vec<_>) = document.brains.values().map(|(_, brain)| brain).partition(shares);
    match group {
        Some(group) => {
            let mut parts = ours.iter().flat_map(|brain| brain.all()).filter(|part| part.behaviour.is_some());
            let taken =
                parts.find_map(|part| part.field(group).filter(|_| group != "data")?.field(new)?.place.as_ref());
            if let Some(place) = taken {
                return Err(format!("there is already a `{new}`, at {place}").into());
            }
            renaming.key(group, &ours, &others);
        }
        None => {
            if is_map {
                renaming.entry(place)
            } else {
                renaming.string(part)
            }
            ours.iter().for_each(|brain| {
                renaming.behaviour(brain, place, is_map && outer.last() == Some(&Step::Field("states".into())))
            });
            renaming.asked_about(&ours, &others);
        }
    }
    let possible = renaming.other_mentions();
    let [left, possible] = [&renaming.doubtful, &possible]
        .map(|tokens| tokens.iter().filter_map(|(file, span)| renaming.left_in(file, span)).collect());
    let files = renaming.found.keys().map(|(file, _)| file.clone()).collect();
    drafts.renamed = Some(Renamed { old: old.into(), new: new.into(), files, left, possible });
    for ((file, start), (end, text)) in renaming.found.into_iter().rev() {
        drafts.draft(&file)?.splice(start..end, &text);
    }
    Ok(())
}

/// How many of the brain's behaviours have this name.
fn namesakes(brain: &Definition, name: &str) -> usize {
    let is_named =
        |part: &&Definition| part.behaviour.is_some() && part.field("name").and_then(Definition::text) == Some(name);
    let has_state = |part: &&Definition| part.field("states").is_some_and(|states| states.field(name).is_some());
    brain.all().skip(1).filter(is_named).count() + brain.all().filter(has_state).count()
}

fn asks_about_behaviour(before: &str) -> bool {
    ABOUT_BEHAVIOURS.iter().any(|asks| before.trim_end_matches(['"', '\'', '\\', '(', ' ']).ends_with(asks))
}

impl<'a> Renaming<'a> {
    fn add(&mut self, file: &str, span: Range<usize>, text: String) {
        self.found.insert((file.into(), span.start), (span.end, text));
    }

    /// The key of the entry with this value.
    fn entry(&mut self, value: &Place) {
        let lists = self
            .document
            .files
            .get(value.file())
            .into_iter()
            .flat_map(|file| file.syntax.lists.range(..value.span().start).rev());
        if let Some((_, key)) = lists
            .flat_map(|(_, list)| &list.entries)
            .find(|entry| entry.value == value.span())
            .and_then(|entry| entry.key.clone())
        {
            self.add(value.file(), key, key_text(&self.new.into()));
        }
    }

    /// A string that is the old name.
    fn string(&mut self, part: &Definition) {
        if let Some(place) = self
            .document
            .written(part)
            .filter(|place| part.text() == Some(self.old) && parse_typed(text_of(place)).is_some())
        {
            self.add(place.file(), place.span(), quoted(self.new));
        }
    }

    /// Where the old name stands alone in an expression's quotes, and `accepts` the text before it.
    fn uses_in(&self, file: &str, span: Range<usize>, accepts: impl Fn(&str) -> bool) -> Vec<usize> {
        let text = &self.document.files[file].text[span.clone()];
        let is_use = |at: &usize| !text[at + self.old.len()..].starts_with('(') && accepts(&text[1..(*at).max(1)]);
        let starts = word_starts(text, self.old).filter(|_| text.starts_with(['"', '\'', '[']));
        starts.filter(is_use).map(|at| span.start + at).collect()
    }

    fn words(&mut self, file: &str, span: Range<usize>, accepts: impl Fn(&str) -> bool) {
        for start in self.uses_in(file, span, accepts) {
            self.add(file, start..start + self.old.len(), self.new.into());
        }
    }

    fn expressions<'d>(&self, brain: &'d Definition) -> Vec<&'d Place> {
        use FieldType::{Amount, Assignments, Condition, Expression, Key, Place};
        let strings = brain.all().filter(|part| {
            part.text().is_some()
                && matches!(part.holds, Some(Condition | Amount | Place | Expression | Assignments | Key(_)))
        });
        strings.filter_map(|part| self.document.written(part)).collect()
    }

    fn files_of(brains: &[&Definition]) -> BTreeSet<String> {
        brains
            .iter()
            .flat_map(|brain| brain.all())
            .filter_map(|part| Some(part.origin.as_ref()?.file().into()))
            .collect()
    }

    fn behaviour(&mut self, brain: &Definition, declared: &Place, is_state: bool) {
        let old = self.old;
        let has_it = |machine: &&Definition| {
            machine
                .field("states")
                .and_then(|states| states.field(old))
                .is_some_and(|state| state.place.as_ref() == Some(declared) || brain.field("extends").is_some())
        };
        for machine in brain.all().filter(|_| is_state).filter(has_it) {
            let states = machine.field("states").into_iter().flat_map(Definition::parts);
            let lists = states.filter_map(|state| state.field("transitions")).chain(machine.field("any"));
            lists
                .flat_map(Definition::parts)
                .filter_map(|one| one.field("to"))
                .chain(machine.field("initial"))
                .for_each(|name| self.string(name));
            // A derived brain's own state of that name.
            machine
                .field("states")
                .and_then(|states| states.field(old)?.place.as_ref())
                .inspect(|place| self.entry(place));
        }
        let is_only = namesakes(brain, old) <= 1;
        for name in brain.all().filter(|part| is_only && matches!(part.holds, Some(FieldType::Name))) {
            self.string(name);
        }
        for replaced in
            brain.all().filter(|_| is_only).filter_map(|part| part.field("replace")?.field(old)?.place.as_ref())
        {
            self.entry(replaced);
        }
        for place in self.expressions(brain).into_iter().filter(|_| is_only) {
            self.words(place.file(), place.span(), asks_about_behaviour);
        }
        for file in Self::files_of(&[brain]).iter().filter(|_| is_only) {
            self.tokens(file, |this, script, at, span| {
                if is_state && script.follows(at, &[":", "go", "("]) && this.is_old_string(script.token(at)) {
                    this.add(file, span, quoted(this.new));
                } else if script.follows(at, &["wait_until", "("]) {
                    this.words(file, span, asks_about_behaviour);
                }
            });
        }
    }

    /// Where tests and scenes ask about the behaviour by name, if no other has that name.
    fn asked_about(&mut self, ours: &[&Definition], others: &[&Definition]) {
        let is_only = ours.iter().all(|brain| namesakes(brain, self.old) <= 1)
            && others.iter().all(|brain| namesakes(brain, self.old) == 0);
        for file in self.document.files.keys().filter(|_| is_only) {
            self.tokens(file, |this, script, at, span| {
                if this.is_old_string(script.token(at)) && script.names_behaviour(at) {
                    this.add(file, span, quoted(this.new));
                }
            });
        }
    }

    fn is_old_string(&self, token: &str) -> bool {
        token.starts_with(['"', '\'']) && parse_typed(token) == Some(self.old.into())
    }

    /// The files, starts and ends of the values of all brains, whose meaning is known.
    fn defined(&self) -> BTreeSet<(&'a str, usize, usize)> {
        let document = self.document;
        let places =
            document.brains.values().flat_map(|(_, brain)| brain.all()).filter_map(|part| document.written(part));
        places.map(|place| (place.file(), place.span().start, place.span().end)).collect()
    }

    /// The fields, and the strings that are no value of a brain. One that is the name, a path or an expression is doubted.
    fn other_mentions(&mut self) -> Vec<(String, Range<usize>)> {
        let (defined, mut mentions) = (self.defined(), Vec::new());
        for file in self.document.files.keys() {
            self.tokens(file, |this, script, at, span| {
                let token = script.token(at);
                let is_string = token.starts_with(['"', '\'', '`', '[', '}'])
                    && !script.follows(at, &["require", "("])
                    && !defined.contains(&(file, span.start, span.end));
                if is_string
                    && (token.contains(['=', '<', '>']) || token.split(['/', '"', '\'']).any(|step| step == this.old))
                {
                    this.doubt(file, span.clone());
                }
                mentions.extend((is_string || script.follows(at, &["."])).then(|| (file.clone(), span)));
            });
        }
        mentions
    }

    /// Where the token still has the old name.
    fn left_in(&self, file: &str, span: &Range<usize>) -> Option<LeftUse> {
        let text = &self.document.files[file].text;
        let is_left = |start: &usize| {
            let replaced = self.found.range((file.into(), 0)..=(file.into(), *start)).next_back();
            replaced.is_none_or(|(_, (end, _))| end <= start)
        };
        LeftUse::at(
            file,
            text,
            word_starts(&text[span.clone()], self.old).map(|at| span.start + at).filter(is_left).collect(),
        )
    }

    /// Shows each token that has the old name in it, by its number and its span.
    fn tokens(&mut self, file: &str, mut see: impl FnMut(&mut Self, &ScriptFile, usize, Range<usize>)) {
        let (Some(script), old) = (self.document.files.get(file), self.old) else { return };
        for (at, span) in script.syntax.tokens.iter().enumerate().filter(|(at, _)| script.token(*at).contains(old)) {
            see(self, script, at, span.clone());
        }
    }

    fn doubt(&mut self, file: &str, span: Range<usize>) {
        self.doubtful.push((file.into(), span));
    }

    fn key(&mut self, group: &str, ours: &[&Definition], others: &[&Definition]) {
        let document = self.document;
        let (old, prefix) = (self.old, if group == "memory" { String::new() } else { format!("{group}.") });
        let declarations = |brain| {
            Definition::all(brain)
                .filter(|part| part.behaviour.is_some())
                .filter_map(move |part| part.field(group)?.field(old)?.place.as_ref())
        };
        let rivals = Vec::from_iter(others.iter().copied().filter(|brain| declarations(brain).next().is_some()));
        let is_quoted = |before: &str| ['"', '\''].iter().any(|mark| before.matches(*mark).count() % 2 == 1);
        let is_own = |before: &str| {
            !is_quoted(before)
                && before.strip_suffix(&prefix).is_some_and(|rest| !rest.ends_with('.') || rest.ends_with("self."))
        };
        for brain in ours {
            declarations(brain).for_each(|place| self.entry(place));
            self.expressions(brain).into_iter().for_each(|place| self.words(place.file(), place.span(), is_own));
        }
        // Written `agent.key`, it is certain only if nothing else has a field of that name.
        let fields = document.files.iter().flat_map(|(path, file)| {
            file.syntax
                .lists
                .values()
                .filter_map(move |list| Some((path, list, list.entries[list.position(old)?].key.clone()?.1)))
        });
        let (defined, mut spawned) = (self.defined(), Vec::new());
        let (mut with_field, mut is_reported) = (BTreeSet::new(), false);
        for (path, list, key) in
            Vec::from_iter(fields.filter(|(path, _, key)| !self.found.contains_key(&((*path).clone(), key.start))))
        {
            let before = &self.document.files[path].text[..list.whole.start];
            let is_scene_memory = group == "world"
                && before.trim_end_matches([' ', '=']).ends_with("memory")
                && before.contains("ai.scene");
            if (group == "memory" && document.files[path].is_spawned(list)) || is_scene_memory {
                spawned.push((path, key));
            } else if document.files[path].is_report(list) {
                is_reported = true;
            } else {
                with_field.insert(path);
                // A function may hand it on to `spawn`.
                if group == "memory"
                    && list.entries.iter().all(|entry| !defined.contains(&(path, entry.value.start, entry.value.end)))
                {
                    self.doubt(path, key);
                }
            }
        }
        // The tables of a test reach no other file's code by a way that matters to the game.
        let is_unique_in = |file: &str| {
            rivals.is_empty()
                && !["x", "y", "z"].contains(&old)
                && with_field.iter().all(|path| *path != file && is_test_script(path))
                && !(is_reported && document.files[file].keeps_report())
        };
        for (path, key) in spawned {
            if rivals.is_empty() { self.add(path, key, self.new.into()) } else { self.doubt(path, key) }
        }
        for brain in ours.iter().chain(others).filter(|_| group == "memory") {
            let is_of_agent = |before: &str| {
                !is_quoted(before)
                    && before.strip_suffix('.').is_some_and(|rest| {
                        !GROUPS.iter().chain(&["math", "vector"]).any(|group| rest.ends_with(group))
                    })
            };
            for place in self.expressions(brain) {
                if is_unique_in(place.file()) {
                    self.words(place.file(), place.span(), is_of_agent);
                } else {
                    let starts = self.uses_in(place.file(), place.span(), is_of_agent);
                    starts.into_iter().for_each(|start| self.doubt(place.file(), start..start + old.len()));
                }
            }
        }
        let (our_files, their_files) = (Self::files_of(ours), Self::files_of(&rivals));
        let our_functions = Vec::from_iter(
            ours.iter()
                .flat_map(|brain| brain.all())
                .filter(|part| part.is_function)
                .filter_map(|part| document.made_by(part)),
        );
        for file in document.files.keys() {
            let is_ours = |span: &Range<usize>| {
                rivals.is_empty()
                    || (our_files.contains(file) && !their_files.contains(file))
                    || our_functions.iter().any(|(path, function)| path == file && function.contains(&span.start))
            };
            let is_unique = is_unique_in(file);
            let sets_config = |script: &ScriptFile, at: usize| {
                let is_key =
                    |name: &usize| script.token(*name) == "set_config" && script.token(at + 1) == "," && at > name + 2;
                group == "config" && rivals.is_empty() && script.callee(at).filter(is_key).is_some()
            };
            self.tokens(file, |this, script, at, span| match (group, script.token(at.wrapping_sub(2))) {
                _ if script.follows(at, &["wait_until", "("]) && is_ours(&span) => this.words(file, span, is_own),
                _ if this.is_old_string(script.token(at)) && sets_config(script, at) => {
                    this.add(file, span, quoted(this.new))
                }
                _ if !script.follows(at + 1, &[".", old]) || script.follows(at, &[":", "report", "(", ")", "."]) => {}
                ("memory", "self") | ("config", "config") | ("data", "data") if is_ours(&span) => {
                    this.add(file, span, this.new.into())
                }
                ("world", "world" | "memory") => this.add(file, span, this.new.into()),
                ("memory", "self") if our_files.contains(file) => this.doubt(file, span),
                (
                    "memory",
                    "self" | "config" | "world" | "data" | "memory" | "ai" | "math" | "vector" | "table" | "string",
                ) => {}
                ("memory", _) if is_unique => this.add(file, span, this.new.into()),
                ("memory", _) | ("config", "config") => this.doubt(file, span),
                _ => {}
            });
        }
    }
}
