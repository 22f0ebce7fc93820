//! Edits the project's Lua files, and makes sure that they still load. The game takes them up by its usual reload.

mod document;
mod edits;
mod outline;
mod rename;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

use gumption::inspect::editing::{BEHAVIOUR, BRAIN, kinds};
use gumption::{Brain, Diagnostic, Folder, Scene, Severity, Source, World};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub(crate) use self::document::{Document, follow, text_of};
use self::document::{EntryFiles, Overlay, ScriptsRead};
pub(crate) use self::edits::{Address, Drafts, SourceEdit};
use self::outline::OutlineWriter;
pub(crate) use self::outline::is_literal;
use crate::request::Refusal;
use crate::source::{FileChange, write_all};
use crate::transport::PageReply;

const NO_PROJECT: &str =
    "there are no files to write to: the scripts are built in, or the game named no project folder";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct EditRequest {
    pub brain: String,
    /// The count of changes from outside that the page had seen.
    pub outside: u64,
    pub edits: Vec<SourceEdit>,
    /// What undoing it is called.
    #[serde(default)]
    pub label: String,
    /// Only find the mistakes.
    #[serde(default)]
    pub is_trial: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct EditOutcome {
    pub is_done: bool,
    pub address: Option<Address>,
    pub mistakes: Vec<MistakeView>,
    pub remark: Option<String>,
    #[serde(skip)]
    pub changes: Vec<FileChange>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MistakeView {
    text: String,
    is_warning: bool,
    file: Option<String>,
    line: Option<u32>,
}

impl From<&Diagnostic> for MistakeView {
    fn from(found: &Diagnostic) -> Self {
        let (file, line) = found.place().map(|place| (place.file().into(), place.line())).unzip();
        Self { text: found.message().into(), is_warning: found.severity() != Severity::Error, file, line }
    }
}

#[derive(Default)]
pub(crate) struct Editor {
    root: Option<PathBuf>,
    entries: EntryFiles,
    /// The last that loaded.
    document: Arc<Document>,
    read: ScriptsRead,
    /// Why the files do not load now.
    mistake: Option<gumption::Error>,
    /// Without files: the brains that the document was made of.
    shown: Vec<Brain>,
    revision: u64,
    outside: u64,
}

impl Editor {
    pub fn new(root: Option<PathBuf>) -> Self {
        Self { root, ..Self::default() }
    }

    /// Follows the files on disk.
    pub fn refresh(&mut self, world: &World, scene: Option<&Scene>) {
        let Some(root) = &self.root else {
            if !world.brains().eq(&self.shown) {
                (self.shown, self.document) = (world.brains().cloned().collect(), Document::of_world(world).into());
                self.revision += 1;
            }
            return;
        };
        let mut brains =
            Vec::from_iter(world.brains().filter_map(|brain| Some(brain.outline().place()?.file().to_owned())));
        brains.sort_unstable();
        brains.dedup();
        // A scene loads all its brains, and an agent may outlive its brain's file.
        brains.retain(|file| scene.is_none() && root.join(file).is_file());
        let (entries, folder) = (
            EntryFiles { scene: scene.map(|scene| scene.file().into()), brains, limits: world.limits().clone() },
            Folder::new(root),
        );
        if entries != self.entries || self.read.iter().any(|(path, bytes)| folder.read(path).ok() != *bytes) {
            let overlay = Overlay::new(root, &[]);
            self.mistake = overlay.load(&entries).map(|document| self.document = document.into()).err();
            (self.entries, self.read) = (entries, overlay.scripts_read());
            (self.revision, self.outside) = (self.revision + 1, self.outside + 1);
        }
    }

    /// `null` if the page has seen it.
    pub fn outline(&self, brain: String, seen: Option<u64>) -> PageReply {
        let (document, revision, outside) = (self.document.clone(), self.revision, self.outside);
        let mistakes =
            Vec::from_iter(self.mistake.iter().flat_map(gumption::Error::diagnostics).map(MistakeView::from));
        let read_only = self.root.is_none().then_some(NO_PROJECT);
        PageReply::later(move || {
            Ok((seen != Some(revision)).then(|| {
                let largest = document.brains.values().max_by_key(|(brain, _)| brain.behaviours().len());
                let chosen = document.brains.get(&brain).or(largest);
                let files = serde_json::Map::from_iter(document.files.iter().map(|(path, file)| (path.clone(), json!(file.text))));
                json!({
                    "revision": revision, "outside": outside, "mistakes": mistakes, "readOnly": read_only, "files": files,
                    "brains": Vec::from_iter(document.brains.keys()), "brain": chosen.map(|(brain, _)| brain.name()),
                    "root": chosen.map(|(brain, root)| OutlineWriter::new(&document).brain(brain, root)),
                })
            }))
        })
    }

    pub fn language() -> PageReply {
        PageReply::new(json!({ "kinds": Vec::from_iter(kinds()), "behaviour": BEHAVIOUR, "brain": BRAIN }))
    }

    /// The document, if it can be edited.
    pub fn document(&self) -> Result<Arc<Document>, Refusal> {
        self.root.as_ref().ok_or(NO_PROJECT)?;
        let mistake = self.mistake.as_ref().and_then(|error| error.diagnostics().first());
        let place = mistake.and_then(Diagnostic::place).map(|place| format!(" at {place}")).unwrap_or_default();
        mistake.map_or(Ok(self.document.clone()), |mistake| {
            Err(format!("the files on disk do not load; mend the mistake{place} first: {}", mistake.message()).into())
        })
    }

    fn overlay(&self, changes: &[FileChange]) -> Result<Overlay, Refusal> {
        Ok(Overlay::new(self.root.as_ref().ok_or(NO_PROJECT)?, changes))
    }

    /// Loads the project as these changes would leave it.
    pub fn try_out(&self, changes: &[FileChange]) -> Result<Document, Refusal> {
        Ok(self.overlay(changes)?.load(&self.entries)?)
    }

    /// Writes changes that have been tried out.
    pub fn write(&mut self, changes: &[FileChange], document: Document) -> Result<(), Refusal> {
        let root = self.root.as_ref().ok_or(NO_PROJECT)?;
        self.read.extend(
            write_all(root, changes)?
                .into_iter()
                .zip(changes)
                .map(|(bytes, change)| (change.file.clone(), Some(bytes))),
        );
        (self.document, self.mistake, self.revision) = (document.into(), None, self.revision + 1);
        Ok(())
    }

    /// Takes changes back, and keeps what a text editor has changed elsewhere in those files since. Gives what it wrote.
    pub fn revert(&mut self, changes: &[FileChange]) -> Result<Vec<FileChange>, Refusal> {
        let document = self.document()?;
        let revert = |FileChange { file, from, to }: &FileChange| {
            let now = document.files.get(file).map(|script| script.text.clone());
            let merged = now
                .as_ref()
                .and_then(|now| if now == to { Some(from.clone()) } else { diffy::merge(to, now, from).ok() });
            let (from, to) =
                now.zip(merged).ok_or_else(|| format!("those lines of `{file}` have changed on disk since"))?;
            Ok(FileChange { file: file.clone(), from, to })
        };
        let changes = changes.iter().map(revert).collect::<Result<Vec<_>, Refusal>>()?;
        self.write(&changes, self.try_out(&changes)?)?;
        self.outside += 1;
        Ok(changes)
    }

    pub fn edit(&mut self, request: &EditRequest) -> Result<EditOutcome, Refusal> {
        let document = self.document()?;
        if request.outside != self.outside && !matches!(request.edits[..], [SourceEdit::Retype { .. }]) {
            return Err("the file has just changed on disk, so nothing was written; look, and try again".into());
        }
        let ((_, root), mut drafts, mut outcome) =
            (document.brain(&request.brain)?, Drafts::new(&document), EditOutcome::default());
        for edit in &request.edits {
            outcome.address = drafts.apply(root, edit)?.or(outcome.address);
        }
        let changes = drafts.changes();
        let overlay = self.overlay(&changes)?;
        let edited = match overlay.load(&self.entries) {
            Ok(edited) => edited,
            Err(error) => {
                return Ok(EditOutcome {
                    mistakes: error.diagnostics().iter().map(MistakeView::from).collect(),
                    ..EditOutcome::default()
                });
            }
        };
        edited.brains.get(&request.brain).map_or(Ok(()), |(_, root)| drafts.verify(root))?;
        let is_typed = matches!(request.edits[..], [SourceEdit::Retype { .. }]);
        let moves_code = request.edits.iter().any(|edit| match edit {
            SourceEdit::Put { text, with, .. } => with.is_none() && text.contains("function"),
            edit => matches!(edit, SourceEdit::Move { .. } | SourceEdit::Rename { .. }),
        });
        if is_typed && request.is_trial {
            outcome.mistakes = overlay.findings(&self.entries).iter().map(|(_, found)| found.into()).collect();
        } else if moves_code {
            // A function that has lost sight of a local or a key still loads.
            let is_lost = |(rule, _): &(String, Diagnostic)| {
                ["unknown-global", "unknown-key", "unknown-state"].contains(&rule.as_str())
            };
            let mut lost = Vec::from_iter(overlay.findings(&self.entries).into_iter().filter(is_lost));
            let before = if lost.is_empty() { Vec::new() } else { self.overlay(&[])?.findings(&self.entries) };
            lost.retain(|(_, found)| before.iter().all(|(_, old)| old.message() != found.message()));
            if !lost.is_empty() {
                return Ok(EditOutcome {
                    mistakes: lost.iter().map(|(_, found)| found.into()).collect(),
                    ..EditOutcome::default()
                });
            }
        }
        if !request.is_trial {
            self.write(&changes, edited)?;
            (outcome.is_done, outcome.remark, outcome.changes) = (true, drafts.remark, changes);
        }
        Ok(outcome)
    }
}
