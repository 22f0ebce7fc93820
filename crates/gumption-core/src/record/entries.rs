//! Between the runtime's types and those that a recording holds.

use crate::base::memory::{Declaration, Meter};
use crate::format::{SavedAnswer, SavedDial, SavedMeter, SavedValue, SharedKey, Tuning};
use crate::inspect::Dial;
use crate::runtime::brain::Brain;
use crate::runtime::update::Answer;

impl From<&Answer> for SavedAnswer {
    fn from(Answer { function, agent, result }: &Answer) -> Self {
        Self { function: function.clone(), agent: *agent, result: result.clone().map(SavedValue) }
    }
}

impl SavedAnswer {
    pub fn answer(self) -> Answer {
        Answer { function: self.function, agent: self.agent, result: self.result.map(|value| value.0) }
    }
}

impl SharedKey {
    pub fn of(declared: &Declaration) -> Self {
        let meter = declared.meter.map(|Meter { rate, min, max }| SavedMeter { rate, min, max });
        Self { name: declared.name.clone(), default: SavedValue(declared.default.clone()), meter }
    }

    pub fn declaration(self) -> Declaration {
        let meter = self.meter.filter(|_| self.default.0.as_number().is_some());
        let meter = meter.map(|SavedMeter { rate, min, max }| Meter { rate, min, max });
        Declaration { meter, ..Declaration::new(self.name, self.default.0) }
    }
}

impl Tuning {
    /// What turns the brain as written into the tuned one.
    pub fn between(written: &Brain, tuned: &Brain) -> Vec<Self> {
        let mut tunings = Vec::new();
        let is_patched = |path: &str| tuned.compiled.patches.iter().any(|patch| *patch.path == *path);
        for (old, new) in written.behaviours().zip(tuned.behaviours()).filter(|(old, _)| is_patched(old.path())) {
            let dials = (0..old.considerations().len()).flat_map(|at| [SavedDial::Range(at), SavedDial::Curve(at)]);
            for dial in [SavedDial::Weight].into_iter().chain(dials) {
                let [before, after] = [old, new].map(|one| one.setting(dial.dial()).map(|setting| setting.value));
                let changed = after.filter(|after| Some(after) != before.as_ref());
                tunings.extend(changed.map(|value| Self { path: old.path().into(), dial, value: SavedValue(value) }));
            }
        }
        tunings
    }
}

impl SavedDial {
    pub fn dial(self) -> Dial {
        match self {
            Self::Weight => Dial::Weight,
            Self::Range(at) => Dial::Range(at),
            Self::Curve(at) => Dial::Curve(at),
        }
    }
}
