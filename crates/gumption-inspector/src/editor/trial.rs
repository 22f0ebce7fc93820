//! Judges changes by loading the project as they would leave it.

use gumption::{Diagnostic, Folder};

use super::document::{Document, EntryFiles, Overlay};
use super::edits::Drafts;
use super::renamed::{LeftUse, Renamed, word_starts};
use crate::source::FileChange;

/// How often a renaming may load the project to find the uses that it has missed.
const MOST_ATTEMPTS: usize = 100;

pub(super) struct Trial<'a> {
    pub folder: &'a Folder,
    pub entries: &'a EntryFiles,
    /// Files that the game does not load, and that must still load.
    pub others: &'a [String],
    /// A function that has lost sight of a local or a key still loads, so the checker is asked too.
    pub moves_code: bool,
}

impl Trial<'_> {
    pub fn run(&self, changes: &[FileChange]) -> Result<Document, Vec<Diagnostic>> {
        let overlay = Overlay::new(self.folder.root(), changes);
        let edited = overlay.load(self.entries).map_err(|error| error.diagnostics().to_vec())?;
        for path in self.others {
            overlay.scripts(&self.entries.limits).load_all(path).map_err(|error| error.diagnostics().to_vec())?;
        }
        let mut lost = if self.moves_code { self.lost_names(&overlay) } else { Vec::new() };
        if !lost.is_empty() {
            let before = self.lost_names(&Overlay::new(self.folder.root(), &[]));
            lost.retain(|found| before.iter().all(|old| old.message() != found.message()));
        }
        if lost.is_empty() { Ok(edited) } else { Err(lost) }
    }

    fn lost_names(&self, overlay: &Overlay) -> Vec<Diagnostic> {
        let is_lost = |rule: &str| ["unknown-global", "unknown-key", "unknown-state"].contains(&rule);
        overlay.findings(self.entries).into_iter().filter(|(rule, _)| is_lost(rule)).map(|(_, found)| found).collect()
    }

    /// Also renames each possible use that mends a mistake, such as a string from which a function builds a condition.
    pub fn complete_renaming(&self, drafts: &mut Drafts<'_>, first: &[Diagnostic]) -> Option<Document> {
        let Renamed { old, mut possible, .. } = drafts.renamed.clone()?;
        let (mut mistakes, mut chosen, mut attempts) = (first.to_vec(), Vec::new(), 0..MOST_ATTEMPTS);
        let mut attempt = |uses: &[LeftUse]| {
            let changes = attempts.next().and_then(|_| drafts.with_uses_renamed(uses))?.changes();
            Some(self.run(&changes).err().unwrap_or_default())
        };
        while !mistakes.is_empty() {
            possible.retain(|one| !chosen.contains(one));
            possible.sort_by_key(|one| {
                let in_file = mistakes.iter().filter_map(Diagnostic::place).filter(|place| place.file() == one.file);
                in_file.map(|place| one.line.abs_diff(place.line() as usize)).min().unwrap_or(usize::MAX)
            });
            let is_same = |now: &[Diagnostic]| now.iter().map(identity).eq(mistakes.iter().map(identity));
            let is_better = |now: &[Diagnostic]| {
                !is_same(now) && now.iter().all(|new| word_starts(new.message(), &old).next().is_some())
            };
            // Several uses may cause one mistake, which then goes only when all of them are renamed.
            let (mut with_idle, mut better) = (chosen.clone(), None);
            for one in &possible {
                let uses = [&chosen[..], std::slice::from_ref(one)].concat();
                match attempt(&uses)? {
                    now if is_better(&now) => {
                        better = Some((uses, now));
                        break;
                    }
                    now => with_idle.extend(is_same(&now).then(|| one.clone())),
                }
            }
            (chosen, mistakes) =
                better.or_else(|| Some((with_idle.clone(), attempt(&with_idle).filter(|now| is_better(now))?)))?;
        }
        for at in (0..chosen.len()).rev() {
            let fewer = [&chosen[..at], &chosen[at + 1..]].concat();
            if attempt(&fewer)?.is_empty() {
                chosen = fewer;
            }
        }
        *drafts = drafts.with_uses_renamed(&chosen)?;
        self.run(&drafts.changes()).ok()
    }
}

fn identity(mistake: &Diagnostic) -> (&str, Option<(&str, u32)>) {
    (mistake.message(), mistake.place().map(|place| (place.file(), place.line())))
}
