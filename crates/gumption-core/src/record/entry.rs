//! The items that a recording is a list of.

use serde::{Deserialize, Serialize};

use crate::base::limits::NamedLimits;
use crate::base::memory::{Declaration, Meter};
use crate::base::packed::Packed;
use crate::base::value::Text;
use crate::inspect::Dial;
use crate::runtime::brain::{Brain, Load};
use crate::runtime::update::Answer;
use crate::save::Image;
use crate::world::Call;

/// Script states, brains and scenes are each numbered from 0 in the order that they first appear.
#[derive(Serialize, Deserialize)]
pub enum Record {
    /// The version of the library that wrote the recording.
    Release(String),
    Call {
        call: Call,
        brains: Vec<u32>,
        scene: Option<u32>,
        answers: Vec<Answer>,
    },
    /// The world's hash, and the buckets of its sketch that have changed since the last check.
    Check {
        hash: [u8; 8],
        buckets: Vec<(u8, [u8; 5])>,
    },
    /// The world becomes exactly this one.
    World(Box<RecordedWorld>),
    /// A new script state, or what an earlier one has read and loaded since.
    Scripts {
        state: u32,
        limits: NamedLimits,
        files: Vec<(String, Vec<u8>)>,
        loads: Vec<Load>,
    },
    /// The `nth` brain of this name that the state has made, counting from 0, with the values that a tool has changed.
    Brain {
        state: u32,
        name: Text,
        nth: u32,
        tunings: Vec<Tuning>,
    },
    Scene {
        state: u32,
        name: Text,
    },
}

#[derive(Serialize, Deserialize)]
pub struct RecordedWorld {
    pub limits: NamedLimits,
    pub brains: Vec<u32>,
    pub shared: Vec<SharedKey>,
    pub image: Image,
}

#[derive(Serialize, Deserialize)]
pub struct SharedKey {
    name: Text,
    default: Packed,
    /// The rate, the minimum and the maximum.
    meter: Option<[f64; 3]>,
}

#[derive(Serialize, Deserialize)]
pub struct Tuning {
    pub path: Text,
    /// 0 for the weight, then a range and a curve for each consideration.
    dial: u32,
    pub value: Packed,
}

impl SharedKey {
    pub fn of(declared: &Declaration) -> Self {
        let meter = declared.meter.map(|Meter { rate, min, max }| [rate, min, max]);
        Self { name: declared.name.clone(), default: Packed(declared.default.clone()), meter }
    }

    pub fn declaration(self) -> Declaration {
        let meter = self.meter.filter(|_| self.default.0.as_number().is_some());
        let meter = meter.map(|[rate, min, max]| Meter { rate, min, max });
        Declaration { meter, ..Declaration::new(self.name, self.default.0) }
    }
}

impl Tuning {
    /// What turns the brain as written into the tuned one.
    pub fn between(written: &Brain, tuned: &Brain) -> Vec<Self> {
        let mut tunings = Vec::new();
        let is_patched = |path: &str| tuned.compiled.patches.iter().any(|patch| *patch.path == *path);
        for (old, new) in written.behaviours().zip(tuned.behaviours()).filter(|(old, _)| is_patched(old.path())) {
            for dial in 0..=2 * old.considerations().len() as u32 {
                let [before, after] = [old, new].map(|one| one.setting(dial_of(dial)).map(|setting| setting.value));
                let changed = after.filter(|after| Some(after) != before.as_ref());
                tunings.extend(changed.map(|value| Self { path: old.path().into(), dial, value: Packed(value) }));
            }
        }
        tunings
    }

    pub fn dial(&self) -> Dial {
        dial_of(self.dial)
    }
}

fn dial_of(number: u32) -> Dial {
    match number as usize {
        0 => Dial::Weight,
        odd if odd % 2 == 1 => Dial::Range(odd / 2),
        even => Dial::Curve(even / 2 - 1),
    }
}
