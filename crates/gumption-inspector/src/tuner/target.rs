//! What is tuned, known by what it is and not by its position, so that it is found again after an edit of its file.

use gumption::inspect::{Behaviour, Dial};
use gumption::{Brain, Value, World};

use crate::editor::text_of;
use crate::request::Refusal;

/// One of several things, by its description. Those with the same one are told apart only while their number stays.
#[derive(Clone, PartialEq)]
pub(crate) struct Identity {
    description: String,
    ordinal: usize,
    count: usize,
}

impl Identity {
    fn of(descriptions: &[String], index: usize) -> Option<Self> {
        let description = descriptions.get(index)?.clone();
        let count = |all: &[String]| all.iter().filter(|other| **other == description).count();
        Some(Self { ordinal: count(&descriptions[..index]), count: count(descriptions), description })
    }

    fn find(&self, descriptions: &[String]) -> Option<usize> {
        let alike = Vec::from_iter((0..descriptions.len()).filter(|at| descriptions[*at] == self.description));
        alike.get(self.ordinal).copied().filter(|_| alike.len() == self.count)
    }
}

/// The names down to each, and for one without a name also what it does.
fn behaviours(brain: &Brain) -> Vec<String> {
    let describe = |behaviour: Behaviour<'_>| {
        let mut words = Vec::from_iter(
            std::iter::successors(Some(behaviour), |inner| inner.parent())
                .filter_map(|one| Some(one.name()?.to_owned())),
        );
        let first_children = std::iter::successors(Some(behaviour), |outer| outer.children().next());
        words.extend(first_children.take_while(|_| behaviour.name().is_none()).map(Behaviour::label));
        words.join("/")
    };
    brain.behaviours().map(describe).collect()
}

fn considerations(brain: &Brain, behaviour: Behaviour<'_>) -> Vec<String> {
    let all = behaviour.considerations();
    // All functions are called `function`.
    let root = all.iter().any(|one| one.name.is_none() && &*one.input == "function").then(|| brain.definition());
    let written = root.iter().flat_map(|root| root.all()).find(|part| part.behaviour == Some(behaviour.index()));
    let code =
        |at: usize| Some(text_of(written?.field("considerations")?.items.get(at)?.field("input")?.place.as_ref()?));
    let describe = |(at, one): (usize, &gumption::inspect::Consideration)| {
        one.name.as_deref().or(code(at).filter(|_| &*one.input == "function")).unwrap_or(&one.input).to_owned()
    };
    all.iter().enumerate().map(describe).collect()
}

#[derive(Clone, PartialEq)]
pub(crate) enum TunedPart {
    Config(String),
    /// The number in the dial is 0, and the consideration is known by its identity.
    Dial {
        behaviour: Identity,
        consideration: Option<Identity>,
        dial: Dial,
    },
}

#[derive(Clone, PartialEq)]
pub(crate) struct TuneTarget {
    pub brain: String,
    pub part: TunedPart,
    pub name: String,
}

impl TuneTarget {
    pub fn config(brain: &Brain, key: &str) -> Self {
        Self { brain: brain.name().into(), part: TunedPart::Config(key.into()), name: format!("config.{key}") }
    }

    pub fn dial(brain: &Brain, path: &str, dial: Dial) -> Result<Self, Refusal> {
        let missing = || format!("`{path}` has no such `{}` to tune", dial.field());
        let behaviour = brain.behaviour(path).filter(|found| found.setting(dial).is_some()).ok_or_else(missing)?;
        let (dial, index) = match dial {
            Dial::Range(index) => (Dial::Range(0), Some(index)),
            Dial::Curve(index) => (Dial::Curve(0), Some(index)),
            other => (other, None),
        };
        let consideration = index.and_then(|index| Identity::of(&considerations(brain, behaviour), index));
        let of = consideration
            .as_ref()
            .map(|one| format!("{} in ", crate::values::shortened(&one.description, 30)))
            .unwrap_or_default();
        let name = format!("{} of {of}{}", dial.field(), behaviour.label());
        let behaviour = Identity::of(&behaviours(brain), behaviour.index()).ok_or_else(missing)?;
        Ok(Self { brain: brain.name().into(), part: TunedPart::Dial { behaviour, consideration, dial }, name })
    }

    pub fn locate<'b>(&self, brain: &'b Brain) -> Option<(Behaviour<'b>, Dial)> {
        let TunedPart::Dial { behaviour, consideration, dial } = &self.part else { return None };
        let behaviour = brain.behaviours().nth(behaviour.find(&behaviours(brain))?)?;
        let index = || consideration.as_ref()?.find(&considerations(brain, behaviour));
        let dial = match dial {
            Dial::Range(_) => Dial::Range(index()?),
            Dial::Curve(_) => Dial::Curve(index()?),
            other => *other,
        };
        Some((behaviour, dial))
    }

    /// As this brain is defined.
    pub fn value_in(&self, brain: &Brain) -> Option<Value> {
        match &self.part {
            TunedPart::Config(key) => brain.config().find(|(name, _)| name == key).map(|(_, setting)| setting.value),
            TunedPart::Dial { .. } => {
                self.locate(brain).and_then(|(behaviour, dial)| Some(behaviour.setting(dial)?.value))
            }
        }
    }

    pub fn gone(&self) -> String {
        format!("the {} is no longer in the brain, or cannot be told from another", self.name)
    }

    pub fn apply(&self, value: &Value, world: &mut World) -> Result<(), Refusal> {
        let brain = world.brain(&self.brain)?.clone();
        match &self.part {
            TunedPart::Config(key) => world.set_config(&brain, key, value.clone())?,
            TunedPart::Dial { .. } => {
                let (behaviour, dial) = self.locate(&brain).ok_or_else(|| self.gone())?;
                world.reload(&behaviour.tuned(dial, value)?)?;
            }
        }
        Ok(())
    }
}
