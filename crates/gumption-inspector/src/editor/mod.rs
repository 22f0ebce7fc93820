//! Edits the project's Lua files, and makes sure that they still load. The game takes them up by its usual reload.

mod calls;
mod dependents;
mod document;
mod edits;
mod outline;
mod rename;
mod renamed;
#[cfg(test)]
mod tests;
mod trial;

use std::path::PathBuf;
use std::sync::Arc;

use gumption::inspect::decode_script;
use gumption::inspect::editing::{BEHAVIOUR, BRAIN, kinds};
use gumption::{Brain, Diagnostic, Folder, Limits, Scene, Severity, Source, World};
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::dependents::Dependents;
pub(crate) use self::document::{Document, follow, text_of};
use self::document::{EntryFiles, Overlay, ScriptsRead};
pub(crate) use self::edits::{Address, Drafts, SourceEdit};
use self::outline::OutlineWriter;
pub(crate) use self::outline::is_literal;
use self::renamed::{LeftUse, Renamed};
use self::trial::Trial;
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
    pub renamed: Option<Renamed>,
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

/// What the editor needs to know of the game, whose thread it does not work on.
pub(crate) struct GameCode {
    brains: Vec<Brain>,
    scene: Option<String>,
    limits: Limits,
}

impl GameCode {
    pub fn of(world: &World, scene: Option<&Scene>) -> Self {
        let (brains, limits) = (world.brains().cloned().collect(), world.limits().clone());
        Self { brains, scene: scene.map(|scene| scene.file().into()), limits }
    }
}

/// The file's text as it is on disk now, if it can be read.
fn read_script(folder: &Folder, path: &str) -> Option<String> {
    Some(decode_script(path, &folder.read(path).ok()?).ok()?.to_string())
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
    pub fn refresh(&mut self, GameCode { brains: in_game, scene, limits }: GameCode) {
        let Some(root) = &self.root else {
            if in_game != self.shown {
                (self.document, self.shown) = (Document::of_brains(&in_game).into(), in_game);
                self.revision += 1;
            }
            return;
        };
        let mut brains =
            Vec::from_iter(in_game.iter().filter_map(|brain| Some(brain.outline().place()?.file().to_owned())));
        brains.sort_unstable();
        brains.dedup();
        // A scene loads all its brains, and an agent may outlive its brain's file.
        brains.retain(|file| scene.is_none() && root.join(file).is_file());
        let (entries, folder) = (EntryFiles { scene, brains, limits }, Folder::new(root));
        if entries != self.entries || self.read.iter().any(|(path, bytes)| folder.read(path).ok() != *bytes) {
            let overlay = Overlay::new(root, &[]);
            self.mistake = overlay.load(&entries).map(|document| self.document = document.into()).err();
            (self.entries, self.read) = (entries, overlay.scripts_read());
            (self.revision, self.outside) = (self.revision + 1, self.outside + 1);
        }
    }

    /// `null` if the page has seen it.
    pub fn outline(&self, brain: &str, seen: Option<u64>) -> Option<serde_json::Value> {
        (seen != Some(self.revision)).then(|| {
            let document = &self.document;
            let mistakes = self.mistake.iter().flat_map(gumption::Error::diagnostics).map(MistakeView::from);
            let largest = document.brains.values().max_by_key(|(brain, _)| brain.behaviours().len());
            let chosen = document.brains.get(brain).or(largest);
            let files = document.files.iter().map(|(path, file)| (path.clone(), json!(file.text)));
            let mut outline = json!({
                "revision": self.revision, "outside": self.outside, "mistakes": Vec::from_iter(mistakes),
                "readOnly": self.root.is_none().then_some(NO_PROJECT), "files": serde_json::Map::from_iter(files),
                "brains": Vec::from_iter(document.brains.keys()), "brain": chosen.map(|(brain, _)| brain.name()),
            });
            outline["root"] = chosen.map(|(brain, root)| OutlineWriter::new(document).brain(brain, root)).into();
            outline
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

    fn folder(&self) -> Result<Folder, Refusal> {
        Ok(Folder::new(self.root.as_ref().ok_or(NO_PROJECT)?))
    }

    fn overlay(&self, changes: &[FileChange]) -> Result<Overlay, Refusal> {
        Ok(Overlay::new(self.folder()?.root(), changes))
    }

    /// Loads the project as these changes would leave it.
    pub fn try_out(&self, changes: &[FileChange]) -> Result<Document, Refusal> {
        Ok(self.overlay(changes)?.load(&self.entries)?)
    }

    /// Writes changes that have been tried out.
    pub fn write(&mut self, changes: &[FileChange], document: Document) -> Result<(), Refusal> {
        let written = write_all(self.folder()?.root(), changes)?;
        self.read = document.read.clone();
        for (change, bytes) in changes.iter().zip(written) {
            self.read.entry(change.file.clone()).and_modify(|read| *read = Some(bytes));
        }
        (self.document, self.mistake, self.revision) = (document.into(), None, self.revision + 1);
        Ok(())
    }

    /// Takes changes back, and keeps what a text editor has changed elsewhere in those files since. Gives what it wrote.
    pub fn revert(&mut self, changes: &[FileChange]) -> Result<Vec<FileChange>, Refusal> {
        self.document()?;
        let folder = self.folder()?;
        let revert = |FileChange { file, from, to }: &FileChange| {
            let now = read_script(&folder, file);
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
        let is_typed = matches!(request.edits[..], [SourceEdit::Retype { .. }]);
        if request.outside != self.outside && !is_typed {
            return Err("the file has just changed on disk, so nothing was written; look, and try again".into());
        }
        let ((_, root), mut drafts, mut outcome) =
            (document.brain(&request.brain)?, Drafts::new(&document), EditOutcome::default());
        request.edits.iter().try_for_each(|edit| drafts.apply(root, edit))?;
        outcome.address = drafts.last_address();
        let folder = self.folder()?;
        let renamed = drafts.renamed.as_ref().filter(|_| !request.is_trial);
        let dependents = renamed
            .map(|renamed| Dependents::find(&folder, &self.entries.limits, &document, &renamed.old, &drafts.changes()));
        if let Some(Dependents { document, unknown, .. }) = &dependents {
            drafts = Drafts::new(document);
            request.edits.iter().try_for_each(|edit| drafts.apply(root, edit))?;
            if let Some(renamed) = &mut drafts.renamed {
                renamed.left.extend(unknown.iter().flat_map(|(path, text)| LeftUse::search(path, text, &renamed.old)));
            }
        }
        let moves_code = request.edits.iter().any(|edit| match edit {
            SourceEdit::Put { text, with, .. } => with.is_none() && text.contains("function"),
            edit => matches!(edit, SourceEdit::Move { .. } | SourceEdit::Rename { .. }),
        });
        let others = dependents.as_ref().map_or(&[][..], |dependents| &dependents.entries);
        let trial = Trial { folder: &folder, entries: &self.entries, others, moves_code };
        let edited = match trial
            .run(&drafts.changes())
            .or_else(|mistakes| trial.complete_renaming(&mut drafts, &mistakes).ok_or(mistakes))
        {
            Ok(edited) => edited,
            Err(mistakes) => {
                return Ok(EditOutcome {
                    mistakes: mistakes.iter().map(MistakeView::from).collect(),
                    ..EditOutcome::default()
                });
            }
        };
        edited.brains.get(&request.brain).map_or(Ok(()), |(_, root)| drafts.verify(root))?;
        let changes = drafts.changes();
        if !request.is_trial {
            self.write(&changes, edited)?;
            (outcome.is_done, outcome.renamed, outcome.changes) = (true, drafts.renamed.map(Renamed::tidied), changes);
        } else if is_typed {
            outcome.mistakes =
                self.overlay(&changes)?.findings(&self.entries).iter().map(|(_, found)| found.into()).collect();
        }
        Ok(outcome)
    }
}
