//! Turns edits of a definition into changes of its files.

use std::collections::BTreeMap;

use gumption::inspect::editing::{Definition, FieldType};
use serde::Deserialize;

use super::document::{Document, follow, step_into, text_of};
use super::renamed::Renamed;
use crate::request::Refusal;
use crate::source::{Draft, FileChange, List, Literal, Step, substitute};

pub(crate) type Address = Vec<Step>;

/// All addresses of one request are those from before any of its edits.
#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
pub(crate) enum SourceEdit {
    /// Writes a value, or with `inserts` puts it before an item. The text of what is at `with` takes the place of a `$`.
    Put {
        at: Address,
        text: String,
        with: Option<Address>,
        #[serde(default)]
        inserts: bool,
        /// For a copy, which cannot have its sibling's name.
        name: Option<String>,
        /// Fields of what is at `with` that must stay outermost, such as an option's weight.
        #[serde(default)]
        keeps: Vec<String>,
    },
    Remove {
        at: Address,
    },
    Move {
        from: Address,
        to: Address,
    },
    /// A key, a state or a behaviour's `name`, with its uses.
    Rename {
        at: Address,
        to: String,
    },
    /// What was typed over a piece of a file.
    Retype {
        file: String,
        start: usize,
        was: String,
        text: String,
    },
}

const GONE: &str = "that is no longer in the brain";

#[derive(Clone)]
pub(crate) struct Drafts<'d> {
    pub document: &'d Document,
    drafts: BTreeMap<String, Draft>,
    /// What must be found where once the files have loaded, without blanks and last commas.
    expected: Vec<(Address, String)>,
    pub renamed: Option<Renamed>,
}

fn without_blanks(text: &str) -> String {
    text.split_whitespace().collect::<String>().replace(",}", "}")
}

pub(super) fn quoted(text: &str) -> String {
    Literal::Plain(text.into()).to_string()
}

/// Where an address leads once what is at `removed` has gone.
fn after_removal(mut address: Address, removed: &[Step]) -> Address {
    if let Some((Step::Item(gone), parent)) = removed.split_last().filter(|(_, parent)| address.starts_with(parent))
        && let Some(Step::Item(index)) = address.get_mut(parent.len())
    {
        *index -= usize::from(*index > *gone);
    }
    address
}

impl<'d> Drafts<'d> {
    pub fn new(document: &'d Document) -> Self {
        Self { document, drafts: BTreeMap::new(), expected: Vec::new(), renamed: None }
    }

    pub fn draft(&mut self, file: &str) -> Result<&mut Draft, Refusal> {
        let text = &self
            .document
            .files
            .get(file)
            .ok_or_else(|| format!("`{file}` is not one of the project's Lua files"))?
            .text;
        Ok(self.drafts.entry(file.into()).or_insert_with(|| Draft::new(text)))
    }

    pub fn changes(&self) -> Vec<FileChange> {
        let change = |(file, draft): (&String, &Draft)| FileChange {
            file: file.clone(),
            from: self.document.files[file].text.clone(),
            to: draft.text.clone(),
        };
        self.drafts.iter().map(change).filter(|change| change.from != change.to).collect()
    }

    /// Where what was last made or moved is now.
    pub fn last_address(&self) -> Option<Address> {
        self.expected.last().map(|(at, _)| at.clone())
    }

    pub fn apply(&mut self, root: &Definition, edit: &SourceEdit) -> Result<(), Refusal> {
        match edit {
            SourceEdit::Put { at, text, with, inserts, name, keeps } => {
                let inner = with.as_ref().map(|with| self.source(root, with)).transpose()?;
                let text = inner.map_or_else(|| text.trim().into(), |inner| wrapped(text, &inner, keeps));
                let text = name.as_ref().map_or_else(|| text.clone(), |name| named(&text, name));
                let at = self.put(root, at, &text, *inserts)?;
                self.expected.push((at, without_blanks(&text)));
                Ok(())
            }
            SourceEdit::Remove { at } => {
                if self.remove(root, at)? {
                    self.expected.iter_mut().for_each(|(address, _)| *address = after_removal(address.clone(), at));
                }
                Ok(())
            }
            SourceEdit::Move { from, to } => self.shift(root, from, to),
            SourceEdit::Rename { at, to } => super::rename::rename(self, root, at, to),
            SourceEdit::Retype { file, start, was, text } => {
                let draft = self.draft(file)?;
                // A text editor may have moved it.
                let mut elsewhere = draft.text.match_indices(was.as_str()).map(|(at, _)| at);
                let is_there = draft.text.get(*start..).is_some_and(|rest| rest.starts_with(was.as_str()));
                let start =
                    if is_there { Some(*start) } else { elsewhere.next().filter(|_| elsewhere.next().is_none()) };
                let start = start.ok_or_else(|| {
                    format!("this part of `{file}` has changed on disk; copy what you typed, and open it again")
                })?;
                draft.splice(start..start + was.len(), text);
                Ok(())
            }
        }
    }

    fn source(&self, root: &Definition, at: &[Step]) -> Result<String, Refusal> {
        let part = follow(root, at).ok_or(GONE)?;
        Ok(text_of(self.document.written(part).ok_or_else(|| by_code(part))?).into())
    }

    /// The draft that has this value's table, and the table as it is there now.
    fn table(&mut self, part: &Definition) -> Result<(&mut Draft, List), Refusal> {
        let (file, list) = self.document.list_of(part).ok_or_else(|| by_code(part))?;
        let draft = self.draft(file)?;
        let list = draft.list(if list.is_call { list.whole.start } else { list.brackets.start })?;
        Ok((draft, list))
    }

    /// Gives the address, which is another if an insertion takes the place of an empty behaviour.
    pub fn put(&mut self, root: &Definition, at: &[Step], text: &str, mut inserts: bool) -> Result<Address, Refusal> {
        let (mut parent, mut depth, mut at) = (root, 0, at.to_vec());
        while let Some(inner) = at.get(depth).filter(|_| depth + 1 < at.len()).and_then(|step| step_into(parent, step))
        {
            (parent, depth) = (inner, depth + 1);
        }
        if inserts && depth + 1 == at.len() && matches!(&parent.items[..], [only] if is_empty_behaviour(only)) {
            (at[depth], inserts) = (Step::Item(0), false);
        }
        let takes_fields =
            parent.behaviour.is_none() || self.document.list_of(parent).is_some_and(|(_, list)| !list.is_call);
        if let (false, Some(Step::Field(_))) = (takes_fields, at.get(depth)) {
            // A leaf such as `ai.wait(1)` has no table of its own.
            let leaf = self.source(root, &at[..depth])?;
            let template = if leaf.contains('\n') { "return {\n\trun = $,\n}" } else { "return { run = $ }" };
            let mut wrapper = Draft::new(&substitute(template, &leaf));
            wrapper.set(&wrapper.list("return ".len())?, &at[depth..], text, inserts)?;
            self.put(root, &at[..depth], &wrapper.text["return ".len()..], false)?;
            return Ok(at);
        }
        let own_items = self.document.list_of(parent).map_or(0, |(_, list)| list.items().count());
        if let Some(Step::Item(index)) = at.get_mut(depth) {
            let unwritten = parent.items.iter().find(|item| self.document.position_in(parent, item).is_none());
            let is_in_own = *index < own_items || (inserts && own_items > 0);
            if let Some(item) = unwritten.filter(|item| !is_in_own || self.document.written(item).is_none()) {
                return Err(by_code(item));
            }
            *index = (*index).min(own_items);
        }
        let (draft, list) = self.table(parent)?;
        draft.set(&list, &at[depth..], text, inserts)?;
        Ok(at)
    }

    /// Says whether later items have moved up.
    pub fn remove(&mut self, root: &Definition, at: &[Step]) -> Result<bool, Refusal> {
        let (step, outer) = at.split_last().ok_or("a brain cannot be deleted here")?;
        let parent = follow(root, outer).ok_or(GONE)?;
        let part = step_into(parent, step).ok_or(GONE)?;
        self.document.position_in(parent, part).ok_or_else(|| by_code(part))?;
        let start = part.place.as_ref().map_or(0, |place| place.span().start);
        let (draft, list) = self.table(parent)?;
        let start = draft.now(start)?;
        let position = list.entries.iter().position(|entry| entry.value.start == start).ok_or(GONE)?;
        let is_only_child = parent.behaviour.is_some()
            && part.behaviour.is_some()
            && matches!(step, Step::Item(_))
            && list.items().count() == 1;
        if is_only_child {
            draft.replace(list.entries[position].value.clone(), "{}");
            return Ok(false);
        }
        draft.remove(&list, position);
        let is_collection = matches!(parent.holds, Some(FieldType::List(_) | FieldType::Map(_)));
        let is_inline = self
            .document
            .written(parent)
            .is_some_and(|place| place.span() == list.whole || text_of(place).starts_with('{'));
        if is_collection
            && is_inline
            && list.entries.len() == 1
            && parent.parts().count() == 1
            && !self.source(root, outer)?.contains("--")
        {
            // An empty list says nothing. One that is inherited stays.
            drop(self.remove(root, outer));
        }
        Ok(true)
    }

    fn shift(&mut self, root: &Definition, from: &[Step], to: &[Step]) -> Result<(), Refusal> {
        if to.starts_with(from) && to != from {
            return Err("a behaviour cannot go inside itself".into());
        }
        let (text, outer) = (self.source(root, from)?, &from[..from.len().saturating_sub(1)]);
        let (parent, part) = follow(root, outer).zip(follow(root, from)).ok_or(GONE)?;
        let position = self.document.position_in(parent, part).ok_or_else(|| by_code(part))?;
        if from == to {
            self.expected.push((to.into(), without_blanks(&text)));
            return Ok(());
        }
        if matches!(to.last(), Some(Step::Field(_))) && follow(root, to).is_some_and(|old| !is_empty_behaviour(old)) {
            return Err("there is already a behaviour there".into());
        }
        let (file, list) = self.document.list_of(parent).ok_or(GONE)?;
        let above = self.draft(file)?.comments_above(&list.entries[position]);
        let to = self.put(root, to, &text, true)?;
        if !above.is_empty()
            && let Some((Step::Item(index), target)) = to.split_last()
            && let Some(target) = follow(root, target)
        {
            let comments = &self.document.files[file].text[above.clone()];
            let (draft, list) = self.table(target)?;
            if list.items().nth(*index).is_some_and(|at| draft.add_comments(&list.entries[at], comments)) {
                let draft = self.draft(file)?;
                let start = draft.now(above.start)?;
                draft.splice(start..start + above.len(), "");
            }
        }
        let to = if self.remove(root, from)? { after_removal(to, from) } else { to };
        self.expected.push((to, without_blanks(&text)));
        Ok(())
    }

    /// Code may overwrite what was written, or a table may be in use twice over.
    pub fn verify(&self, root: &Definition) -> Result<(), Refusal> {
        let is_there = |(at, text): &(Address, String)| {
            text == "nil"
                || follow(root, at)
                    .and_then(|part| part.place.as_ref())
                    .is_some_and(|place| without_blanks(text_of(place)) == *text)
        };
        self.expected
            .iter()
            .all(is_there)
            .then_some(())
            .ok_or_else(|| "code in the file decides this, so the change would have no effect; edit that code".into())
    }
}

fn is_empty_behaviour(part: &Definition) -> bool {
    part.behaviour.is_some() && part.place.as_ref().is_some_and(|place| text_of(place) == "{}")
}

/// The behaviour in place of the template's `$`. Those of its fields that it `keeps` go to a table around both.
fn wrapped(template: &str, behaviour: &str, keeps: &[String]) -> String {
    let (mut draft, mut kept) = (Draft::new(&format!("return {behaviour}")), Vec::new());
    for field in keeps {
        let Some(list) = table_in(&draft) else { break };
        if let Some(at) = list.position(field) {
            kept.push(substitute("\t$,\n", &draft.text[list.entries[at].start..list.entries[at].value.end]));
            draft.remove(&list, at);
        }
    }
    let inner = substitute(template, &draft.text["return ".len()..]);
    if kept.is_empty() { inner } else { format!("{{\n{}{}}}", kept.concat(), substitute("\trun = $,\n", &inner)) }
}

/// The table that the draft, which begins with `return `, consists of.
fn table_in(draft: &Draft) -> Option<List> {
    let syntax = crate::source::Syntax::of(&draft.text)?;
    syntax.list_filling(&("return ".len()..draft.text.len())).filter(|list| !list.is_call).cloned()
}

/// The behaviour under another name.
fn named(text: &str, name: &str) -> String {
    let mut draft = Draft::new(&format!("return {text}"));
    match table_in(&draft) {
        Some(list) if draft.set(&list, &[Step::Field("name".into())], &quoted(name), false).is_ok() => {
            draft.text["return ".len()..].into()
        }
        _ => substitute(&format!("{{ name = {}, extends = $ }}", quoted(name).replace('$', "\\36")), text),
    }
}

fn by_code(part: &Definition) -> Refusal {
    let place = part.place.as_ref().or(part.origin.as_ref()).map(|place| format!(" at {place}")).unwrap_or_default();
    format!("this comes from code or from `extends`{place}; change it there").into()
}
