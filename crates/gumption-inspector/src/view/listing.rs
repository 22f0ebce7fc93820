//! A few rows of the list of agents.

use std::cmp::Ordering;

use gumption::inspect::Behaviour;
use gumption::{Agent, Brain, Value, World};
use serde::Serialize;

use super::Viewer;
use super::look::BrainLook;
use crate::request::AgentText;
use crate::values::shown;

const MOST_ROWS: usize = 200;
const MOST_TERMS: usize = 8;

#[derive(Serialize)]
pub(crate) struct Listing {
    total: usize,
    offset: usize,
    rows: Vec<ListingRow>,
}

#[derive(Serialize)]
struct ListingRow {
    id: AgentText,
    brain: usize,
    style: usize,
    label: Option<String>,
    doing: String,
}

/// One word of a search, as it applies to the agents of one brain.
enum Term<'a> {
    Is(Agent),
    Compares(&'a str, Ordering, &'a str),
    /// For each behaviour, whether the word is in its name. A label may have it too.
    Mentions(Vec<bool>, String),
}

impl<'a> Term<'a> {
    /// `None` if all the brain's agents match.
    fn of(word: &'a str, brain: &Brain) -> Option<Self> {
        let lower = word.to_lowercase();
        let mentions = |name: &str| name.to_lowercase().contains(&lower);
        let comparison = [('<', Ordering::Less), ('>', Ordering::Greater), ('=', Ordering::Equal)]
            .into_iter()
            .find_map(|(sign, order)| word.split_once(sign).map(|(key, value)| Self::Compares(key, order, value)));
        word.parse().ok().map(Self::Is).or(comparison).or_else(|| {
            let named = brain.behaviours().map(|each| each.name().is_some_and(mentions)).collect();
            (!mentions(brain.name())).then(|| Self::Mentions(named, lower.clone()))
        })
    }

    fn is_possible(&self, brain: &Brain) -> bool {
        match self {
            Self::Is(_) => true,
            Self::Compares(key, ..) => brain.keys().any(|(name, _)| name == *key),
            Self::Mentions(named, _) => named.contains(&true) || brain.look().get("label").is_some(),
        }
    }

    fn matches(&self, world: &World, agent: Agent, look: &BrainLook) -> bool {
        match self {
            Self::Is(wanted) => agent == *wanted,
            Self::Compares(key, order, wanted) => match (world.value(agent, key), wanted.parse::<f64>()) {
                (Ok(Value::Number(number)), Ok(wanted)) => number.partial_cmp(&wanted) == Some(*order),
                (value, _) => order.is_eq() && value.is_ok_and(|value| shown(&value) == *wanted),
            },
            Self::Mentions(named, word) => {
                world.inspect().running(agent).into_iter().flatten().any(|each| named[each.index()])
                    || look.label_of(world, agent).is_some_and(|label| label.to_lowercase().contains(word))
            }
        }
    }
}

/// The names of the agent's innermost running behaviours: `a › b` for one inside the other, `a + b` side by side.
pub(super) fn doing(world: &World, agent: Agent, most: usize) -> String {
    let named: Vec<Behaviour<'_>> =
        world.inspect().running(agent).into_iter().flatten().skip(1).filter(|each| each.name().is_some()).collect();
    let (mut text, mut previous) = (String::new(), None);
    for behaviour in &named[named.len().saturating_sub(most)..] {
        if let Some(previous) = previous.replace(*behaviour) {
            let is_inside =
                std::iter::successors(Some(*behaviour), |each| each.parent()).any(|outer| outer == previous);
            text += if is_inside { " › " } else { " + " };
        }
        text += behaviour.name().unwrap_or_default();
    }
    text
}

impl Viewer {
    pub fn listing(&self, world: &World, search: &str, offset: usize, limit: usize) -> Listing {
        let wanted = offset..offset.saturating_add(limit.min(MOST_ROWS));
        let mut listing = Listing { total: 0, offset, rows: Vec::new() };
        for index in self.by_interest() {
            let ((brain, _), look) = (&self.code[index], &self.looks[index]);
            let terms: Vec<Term<'_>> =
                search.split_whitespace().take(MOST_TERMS).filter_map(|word| Term::of(word, brain)).collect();
            if !terms.iter().all(|term| term.is_possible(brain)) {
                continue;
            }
            for agent in
                world.agents_of(brain).filter(|agent| terms.iter().all(|term| term.matches(world, *agent, look)))
            {
                if wanted.contains(&listing.total) {
                    let doing = doing(world, agent, 2);
                    listing.rows.push(ListingRow {
                        id: AgentText(agent),
                        brain: index,
                        style: look.style_of(world, agent),
                        label: look.label_of(world, agent),
                        doing,
                    });
                }
                listing.total += 1;
            }
        }
        listing
    }
}
