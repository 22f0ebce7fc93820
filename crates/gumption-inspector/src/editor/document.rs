//! The project's brains as its files have them, which may be ahead of the game's.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};

use gumption::inspect::editing::Definition;
use gumption::inspect::{decode_script, is_script};
use gumption::{Brain, Diagnostic, Folder, Limits, Place, Scripts, Source, World};

use crate::request::Refusal;
use crate::source::{FileChange, List, Step, Syntax};

/// What to load.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct EntryFiles {
    pub scene: Option<String>,
    pub brains: Vec<String>,
    pub limits: Limits,
}

pub(crate) struct ScriptFile {
    pub text: String,
    pub syntax: Syntax,
}

#[derive(Clone, Default)]
pub(crate) struct Document {
    pub brains: BTreeMap<String, (Brain, Definition)>,
    pub files: BTreeMap<String, Arc<ScriptFile>>,
    pub(super) read: ScriptsRead,
}

/// Each script that was read or looked for, as it was then.
pub(super) type ScriptsRead = BTreeMap<String, Option<Vec<u8>>>;

/// The folder, as if some changes had been written.
#[derive(Clone)]
pub(super) struct Overlay {
    folder: Folder,
    changes: Vec<FileChange>,
    read: Arc<Mutex<ScriptsRead>>,
}

impl Source for Overlay {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let on_disk = self.folder.read(path);
        if let Some(mut read) = self.read.lock().ok().filter(|_| is_script(path)) {
            read.insert(path.into(), on_disk.as_ref().ok().cloned());
        }
        self.changes.iter().find(|change| change.file == path).map_or(on_disk, |change| Ok(change.to.clone().into()))
    }
}

impl Overlay {
    pub fn new(root: &Path, changes: &[FileChange]) -> Self {
        Self { folder: Folder::new(root), changes: changes.into(), read: Arc::default() }
    }

    pub fn scripts_read(&self) -> ScriptsRead {
        self.read.lock().map(|read| read.clone()).unwrap_or_default()
    }

    pub fn scripts(&self, limits: &Limits) -> Scripts {
        Scripts::with_limits(self.clone(), limits.clone())
    }

    pub fn load(&self, entries: &EntryFiles) -> gumption::Result<Document> {
        let (scripts, mut brains) = (self.scripts(&entries.limits), Vec::new());
        for path in entries.scene.iter().chain(&entries.brains) {
            brains = scripts.load_all(path)?;
        }
        // Brains that load may still disagree about a shared key.
        if let Some(path) = &entries.scene {
            scripts.scene(path)?.prepare(&mut World::new(0))?;
        }
        Ok(self.document(brains))
    }

    /// Any script, such as a test, with what it requires.
    pub fn load_file(&self, path: &str, limits: &Limits) -> gumption::Result<Document> {
        Ok(self.document(self.scripts(limits).load_all(path)?))
    }

    fn document(&self, brains: Vec<Brain>) -> Document {
        let text = |(path, bytes): (String, Option<Vec<u8>>)| {
            let changed = self.changes.iter().find(|change| change.file == path).map(|change| change.to.clone());
            Some((path.clone(), changed.or_else(|| Some(decode_script(&path, &bytes?).ok()?.into()))?))
        };
        Document { read: self.scripts_read(), ..Document::of(brains, self.scripts_read().into_iter().filter_map(text)) }
    }

    /// What `gumption check` says.
    pub fn findings(&self, entries: &EntryFiles) -> Vec<(String, Diagnostic)> {
        let paths = Vec::from_iter(entries.scene.iter().chain(&entries.brains).map(String::as_str));
        let findings = self.scripts(&entries.limits).check(&paths, &[]);
        findings.iter().map(|finding| (finding.rule().into(), finding.diagnostic().clone())).collect()
    }
}

impl Document {
    fn of(brains: Vec<Brain>, texts: impl Iterator<Item = (String, String)>) -> Self {
        let files =
            texts.map(|(path, text)| (path, ScriptFile { syntax: Syntax::of(&text).unwrap_or_default(), text }.into()));
        let brains = brains.into_iter().map(|brain| (brain.name().into(), (brain.clone(), brain.definition())));
        Self { brains: brains.collect(), files: files.collect(), read: ScriptsRead::new() }
    }

    /// Adds the files and the brains that this lacks. Another brain of a name that it has is kept under a new key.
    pub fn include(&mut self, other: Self) {
        for (name, (brain, root)) in other.brains {
            if !self.brains.values().any(|(own, own_root)| own.name() == name && own_root.origin == root.origin) {
                self.brains.insert(format!("{name}\n{}", self.brains.len()), (brain, root));
            }
        }
        self.files.extend(other.files.into_iter().filter(|(path, _)| !self.read.contains_key(path)));
    }

    /// For looking only, where there are no files.
    pub fn of_brains(brains: &[Brain]) -> Self {
        let definitions = Vec::from_iter(brains.iter().map(Brain::definition));
        let places =
            definitions.iter().flat_map(Definition::all).flat_map(|part| [&part.place, &part.origin]).flatten();
        let texts = BTreeMap::from_iter(places.map(|place| (place.file(), place.source())));
        Self::of(brains.into(), texts.into_iter().map(|(path, text)| (path.into(), text.into())))
    }

    pub fn brain(&self, name: &str) -> Result<&(Brain, Definition), Refusal> {
        self.brains.get(name).ok_or_else(|| format!("the files define no brain `{name}`").into())
    }

    /// The table or the call that makes the value.
    pub fn list_of<'d>(&self, part: &'d Definition) -> Option<(&'d str, &List)> {
        let origin = part.origin.as_ref()?;
        Some((origin.file(), self.files.get(origin.file())?.syntax.list(&origin.span())?))
    }

    /// The value's expression, unless code has put it into its table.
    pub fn written<'d>(&self, part: &'d Definition) -> Option<&'d Place> {
        part.place
            .as_ref()
            .filter(|place| self.files.get(place.file()).is_some_and(|file| file.syntax.is_value(&place.span())))
    }

    /// Its position in its parent's own table, where it is unless it is inherited or put there by code.
    pub fn position_in(&self, parent: &Definition, part: &Definition) -> Option<usize> {
        let ((file, list), place) = (self.list_of(parent)?, part.place.as_ref()?);
        list.entries.iter().position(|entry| file == place.file() && entry.value == place.span())
    }

    /// The whole text that makes the value: a table with its constructor, or a function.
    pub fn made_by<'d>(&self, part: &'d Definition) -> Option<(&'d str, Range<usize>)> {
        if let Some((file, list)) = self.list_of(part) {
            return Some((file, list.whole.clone()));
        }
        let origin =
            part.origin.as_ref().filter(|_| part.is_function || part.constructor.as_deref() == Some("step"))?;
        let functions = &self.files.get(origin.file())?.syntax.functions;
        let is_inline = |span: &Range<usize>| {
            part.place.as_ref().is_some_and(|place| place.file() == origin.file() && place.span() == *span)
        };
        let function = functions
            .iter()
            .find(|one| is_inline(&one.span))
            .or_else(|| functions.iter().find(|one| one.line == origin.line() as usize));
        Some((origin.file(), function?.span.clone()))
    }
}

pub(crate) fn step_into<'d>(part: &'d Definition, step: &Step) -> Option<&'d Definition> {
    match step {
        Step::Item(index) => part.items.get(*index),
        Step::Field(name) => part.field(name),
    }
}

pub(crate) fn follow<'d>(root: &'d Definition, address: &[Step]) -> Option<&'d Definition> {
    address.iter().try_fold(root, step_into)
}

pub(crate) fn text_of(place: &Place) -> &str {
    place.source().get(place.span()).unwrap_or_default()
}
