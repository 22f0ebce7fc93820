//! Values that the page has changed in the running game, and their way into the files.

use std::collections::BTreeMap;
use std::path::Path;

use gumption::inspect::{Dial, Setting};
use gumption::{Brain, Place, Value, World};
use serde::Serialize;

use crate::request::Refusal;
use crate::source::{FileChange, Literal, Rewrite, write_all};

const MOST_UNDONE: usize = 50;

#[derive(Clone, PartialEq)]
pub(crate) enum TunedPart {
    Config(String),
    /// Of the behaviour with this path.
    Dial(String, Dial),
}

#[derive(Clone, PartialEq)]
pub(crate) struct TuneTarget {
    pub brain: String,
    pub knob: TunedPart,
}

impl TuneTarget {
    fn setting(&self, brain: &Brain) -> Option<Setting> {
        match &self.knob {
            TunedPart::Config(key) => brain.config().find(|(name, _)| name == key).map(|(_, setting)| setting),
            TunedPart::Dial(path, dial) => brain.behaviour(path)?.setting(*dial),
        }
    }

    fn apply(&self, value: &Value, world: &mut World) -> Result<(), Refusal> {
        let brain = world.brain(&self.brain)?.clone();
        match &self.knob {
            TunedPart::Config(key) => world.set_config(&brain, key, value.clone())?,
            TunedPart::Dial(path, dial) => {
                let behaviour = brain.behaviour(path).ok_or_else(|| format!("`{path}` is no longer in the brain"))?;
                world.reload(&behaviour.tuned(*dial, value)?)?;
            }
        }
        Ok(())
    }

    fn describe(&self) -> String {
        match &self.knob {
            TunedPart::Config(key) => format!("config.{key}"),
            TunedPart::Dial(path, dial) => format!("{} of {}", dial.field(), path.rsplit('/').next().unwrap_or(path)),
        }
    }

    fn literal(&self, value: &Value) -> Literal {
        let curve = value.as_table().filter(|_| matches!(self.knob, TunedPart::Dial(_, Dial::Curve(_))));
        match (Literal::from(value), curve.and_then(|curve| curve.get("kind")?.as_str())) {
            (Literal::Table(_, mut entries), Some(kind)) => {
                entries.retain(|(key, _)| key.as_deref() != Some("kind"));
                Literal::Table(Some(format!("ai.{kind}")), entries)
            }
            (literal, _) => literal,
        }
    }
}

struct TunedValue {
    target: TuneTarget,
    /// As the running code was loaded.
    loaded: Setting,
    /// As the file has it now.
    saved: Value,
    value: Value,
}

impl TunedValue {
    fn place(&self) -> Option<&Place> {
        self.loaded.place.as_ref().or(self.loaded.table.as_ref())
    }

    fn write(&self, place: &Place, rewrite: &mut Rewrite<'_>) -> Result<(), String> {
        let [before, after] = [&self.loaded.value, &self.value].map(|value| self.target.literal(value));
        match &self.target.knob {
            _ if before == after => Ok(()),
            TunedPart::Dial(_, dial) if self.loaded.place.is_none() => {
                rewrite.add_field(place.span(), dial.field(), &after)
            }
            _ => rewrite.replace(place.span(), &before, &after),
        }
    }
}

/// One save, as it would be undone.
struct Undo {
    files: Vec<FileChange>,
    values: Vec<(TuneTarget, Value)>,
}

#[derive(Serialize)]
pub(crate) struct Edits {
    unsaved: Vec<String>,
    undo: Option<String>,
}

#[derive(Default)]
pub(crate) struct Tuner {
    tunings: Vec<TunedValue>,
    /// Each file's text as it was last written here. A game that does not reload still holds the text from before.
    written: BTreeMap<String, String>,
    undos: Vec<Undo>,
}

impl Tuner {
    fn unsaved(&self) -> impl Iterator<Item = &TunedValue> {
        self.tunings.iter().filter(|tuning| tuning.value != tuning.saved)
    }

    pub fn edits(&self) -> Edits {
        let undo = self.undos.last().map(|undo| names(&undo.files));
        Edits { unsaved: self.unsaved().map(|tuning| tuning.target.describe()).collect(), undo }
    }

    pub fn set(&mut self, target: TuneTarget, value: Value, world: &mut World) -> Result<(), Refusal> {
        let loaded = target.setting(world.brain(&target.brain)?);
        target.apply(&value, world)?;
        match self.tunings.iter_mut().find(|tuning| tuning.target == target) {
            Some(tuning) => tuning.value = value,
            None => self.tunings.extend(loaded.map(|loaded| TunedValue {
                target,
                saved: loaded.value.clone(),
                loaded,
                value,
            })),
        }
        Ok(())
    }

    pub fn discard(&mut self, world: &mut World) -> Result<(), Refusal> {
        for tuning in self.tunings.iter_mut().filter(|tuning| tuning.value != tuning.saved) {
            tuning.target.apply(&tuning.saved, world)?;
            tuning.value = tuning.saved.clone();
        }
        Ok(())
    }

    /// Carries unsaved values over to a brain that was loaded anew. Gives those that its file has overruled.
    pub fn follow_reload(&mut self, brain: &Brain, world: &mut World) -> Vec<String> {
        let stale: Vec<TunedValue> =
            self.tunings.extract_if(.., |tuning| tuning.target.brain == brain.name()).collect();
        self.written.retain(|file, _| {
            self.tunings.iter().any(|tuning| tuning.place().is_some_and(|place| place.file() == file))
        });
        let overruled = stale.into_iter().filter(|tuning| tuning.value != tuning.saved).filter_map(|tuning| {
            let now = tuning.target.setting(brain).map(|setting| setting.value);
            let name = tuning.target.describe();
            let is_kept = now.as_ref() == Some(&tuning.value)
                || (now == Some(tuning.saved) && self.set(tuning.target, tuning.value, world).is_ok());
            (!is_kept).then_some(name)
        });
        overruled.collect()
    }

    /// Writes every unsaved value, or none. Gives a sentence for the user.
    pub fn save(&mut self, project: &Path) -> Result<String, Refusal> {
        let mut sources: BTreeMap<&str, &str> = BTreeMap::new();
        for tuning in self.unsaved() {
            let place =
                tuning.place().ok_or_else(|| format!("the {} is not written in any file", tuning.target.describe()))?;
            sources.insert(place.file(), place.source());
        }
        let files =
            sources.into_iter().map(|(file, source)| self.rewritten(file, source)).collect::<Result<Vec<_>, _>>()?;
        if files.is_empty() {
            return Ok("There is nothing to save.".into());
        }
        self.write(project, &files)?;
        let said = format!("Saved to `{}`.", names(&files));
        let values = self.unsaved().map(|tuning| (tuning.target.clone(), tuning.saved.clone())).collect();
        self.undos.push(Undo { files: files.into_iter().map(FileChange::reversed).collect(), values });
        self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDONE));
        self.tunings.iter_mut().for_each(|tuning| tuning.saved = tuning.value.clone());
        Ok(said)
    }

    /// The file with all its tunings, saved or not, since their places are in the text that was loaded.
    fn rewritten(&self, file: &str, source: &str) -> Result<FileChange, String> {
        let mut rewrite = Rewrite::new(source);
        for tuning in &self.tunings {
            let Some(place) = tuning.place().filter(|place| place.file() == file) else { continue };
            let outcome = if place.source() == source {
                tuning.write(place, &mut rewrite)
            } else {
                Err("it has changed on disk".into())
            };
            outcome
                .map_err(|reason| format!("the {} cannot be saved to `{file}`: {reason}", tuning.target.describe()))?;
        }
        let to = rewrite.finish().map_err(|reason| format!("`{file}` was not written: {reason}"))?;
        Ok(FileChange { file: file.into(), from: self.written.get(file).map_or(source, String::as_str).into(), to })
    }

    fn write(&mut self, project: &Path, files: &[FileChange]) -> Result<(), String> {
        write_all(project, files)?;
        self.written.extend(files.iter().map(|change| (change.file.clone(), change.to.clone())));
        Ok(())
    }

    pub fn undo(&mut self, project: &Path, world: &mut World) -> Result<String, Refusal> {
        let files = self.undos.last().ok_or("there is no save to undo")?.files.clone();
        self.write(project, &files)?;
        for (target, value) in self.undos.pop().into_iter().flat_map(|undo| undo.values) {
            self.set(target.clone(), value.clone(), world)?;
            self.tunings
                .iter_mut()
                .filter(|tuning| tuning.target == target)
                .for_each(|tuning| tuning.saved = value.clone());
        }
        Ok(format!("`{}` is as it was before the save.", names(&files)))
    }
}

fn names(files: &[FileChange]) -> String {
    files.iter().map(|change| change.file.as_str()).collect::<Vec<_>>().join(", ")
}
