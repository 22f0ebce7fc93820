//! Renames a key, a state or a behaviour, and its uses in expressions, fields and functions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use gumption::Place;
use gumption::inspect::editing::{Definition, FieldType};

use super::document::{Document, follow, text_of};
use super::edits::{Drafts, quoted};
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
    /// What may be a use, and was left.
    doubtful: Vec<String>,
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
        Some(group) => renaming.key(group, &ours, &others),
        None => {
            if is_map {
                renaming.entry(place)
            } else {
                renaming.string(part)
            }
            ours.iter().for_each(|brain| {
                renaming.behaviour(brain, place, is_map && outer.last() == Some(&Step::Field("states".into())))
            });
        }
    }
    for ((file, start), (end, text)) in renaming.found.into_iter().rev() {
        drafts.draft(&file)?.splice(start..end, &text);
    }
    renaming.doubtful.dedup();
    let left = renaming.doubtful.into_iter().take(5).reduce(|all, one| format!("{all}, {one}"));
    drafts.remark = Some(left.map_or_else(
        || format!("Renamed `{old}`. Tests and the game's own code were not changed."),
        |left| format!("Renamed `{old}`, but not what may be other uses at {left}."),
    ));
    Ok(())
}

fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl Renaming<'_> {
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

    /// The old name where it stands alone in an expression's quotes, and `accepts` the text before it.
    fn words(&mut self, file: &str, span: Range<usize>, accepts: impl Fn(&str) -> bool) {
        let text = &self.document.files[file].text[span.clone()];
        for (at, _) in text.match_indices(self.old).filter(|_| text.starts_with(['"', '\'', '['])) {
            let (before, after) = (&text[1..at.max(1)], &text[at + self.old.len()..]);
            if !before.ends_with(is_word_part)
                && !after.starts_with(is_word_part)
                && !after.starts_with('(')
                && accepts(before)
            {
                self.add(file, span.start + at..span.start + at + self.old.len(), self.new.into());
            }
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
        let namesakes = brain
            .all()
            .filter(|part| part.behaviour.is_some() && part.field("name").and_then(Definition::text) == Some(old))
            .count()
            + brain.all().filter(|part| part.field("states").is_some_and(|states| states.field(old).is_some())).count();
        let is_only = namesakes <= 1;
        for name in brain.all().filter(|part| is_only && matches!(part.holds, Some(FieldType::Name))) {
            self.string(name);
        }
        for replaced in
            brain.all().filter(|_| is_only).filter_map(|part| part.field("replace")?.field(old)?.place.as_ref())
        {
            self.entry(replaced);
        }
        for place in self.expressions(brain).into_iter().filter(|_| is_only) {
            self.words(place.file(), place.span(), |before| {
                ABOUT_BEHAVIOURS.iter().any(|asks| before.trim_end_matches(['"', '\'', '\\', '(', ' ']).ends_with(asks))
            });
        }
        for file in Self::files_of(&[brain]).iter().filter(|_| is_state) {
            self.tokens(file, |this, around, span| {
                if around[1..4] == [":", "go", "("] && parse_typed(around[4]) == Some(old.into()) {
                    if is_only { this.add(file, span, quoted(this.new)) } else { this.doubt(file, span) }
                }
            });
        }
    }

    /// Shows each token with the four before it and the one after.
    fn tokens(&mut self, file: &str, mut see: impl FnMut(&mut Self, [&str; 6], Range<usize>)) {
        let Some(script) = self.document.files.get(file) else { return };
        let (tokens, old) = (&script.syntax.tokens, self.old);
        for at in (0..tokens.len()).filter(|at| script.text[tokens[*at].clone()].contains(old)) {
            let token = |offset: usize| {
                (at + offset).checked_sub(4).and_then(|at| tokens.get(at)).map_or("", |span| &script.text[span.clone()])
            };
            see(self, std::array::from_fn(token), tokens[at].clone());
        }
    }

    fn doubt(&mut self, file: &str, span: Range<usize>) {
        self.doubtful
            .push(format!("{file}:{}", 1 + self.document.files[file].text[..span.start].matches('\n').count()));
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
        let (mut is_unique, mut spawned) = (rivals.is_empty() && !["x", "y", "z"].contains(&old), Vec::new());
        for (path, list, key) in
            Vec::from_iter(fields.filter(|(path, _, key)| !self.found.contains_key(&((*path).clone(), key.start))))
        {
            let before = &self.document.files[path].text[..list.whole.start];
            let call = before.rsplit_once("spawn(").map(|(_, rest)| rest).filter(|rest| {
                rest.trim_end().ends_with(',') && rest.matches(')').count() <= rest.matches('(').count()
            });
            let is_scene_memory = group == "world"
                && before.trim_end_matches([' ', '=']).ends_with("memory")
                && before.contains("ai.scene");
            if (group == "memory" && call.is_some()) || is_scene_memory {
                spawned.push((path, key))
            } else {
                is_unique = false
            }
        }
        for (path, key) in spawned {
            if rivals.is_empty() { self.add(path, key, self.new.into()) } else { self.doubt(path, key) }
        }
        for brain in ours.iter().chain(others).filter(|_| group == "memory" && is_unique) {
            let is_of_agent = |before: &str| {
                !is_quoted(before)
                    && before.strip_suffix('.').is_some_and(|rest| {
                        !GROUPS.iter().chain(&["math", "vector"]).any(|group| rest.ends_with(group))
                    })
            };
            self.expressions(brain).into_iter().for_each(|place| self.words(place.file(), place.span(), is_of_agent));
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
            self.tokens(file, |this, [_, _, owner, dot, word, _], span| match (group, owner) {
                _ if (owner, dot) == ("wait_until", "(") && is_ours(&span) => this.words(file, span, is_own),
                _ if (dot, word) != (".", old) => {}
                ("memory", "self") | ("config", "config") | ("data", "data") if is_ours(&span) => {
                    this.add(file, span, this.new.into())
                }
                ("world", "world" | "memory") => this.add(file, span, this.new.into()),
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
