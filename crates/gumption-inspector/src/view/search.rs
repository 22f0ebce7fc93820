//! What is typed to search for agents.

use gumption::inspect::editing::Query;
use gumption::{Agent, Brain, World};

use super::look::BrainLook;
use crate::values::shown;

const MOST_TERMS: usize = 8;
const OPERATORS: &str = "<>=!~+*/%^,";

/// Splits at blanks, except inside an expression.
pub(super) fn terms_of(search: &str) -> Vec<String> {
    let (mut terms, mut is_open) = (Vec::<String>::new(), false);
    for word in search.split_whitespace() {
        let is_binary = ["and", "or", "-"].contains(&word);
        match terms.last_mut().filter(|_| is_open || is_binary || word.starts_with(|first| OPERATORS.contains(first))) {
            Some(last) => *last += &format!(" {word}"),
            None => terms.push(word.into()),
        }
        let count = |mark| terms.last().map_or(0, |last| last.matches(mark).count());
        is_open = is_binary
            || word == "not"
            || word.ends_with(|last| OPERATORS.contains(last))
            || count('(') > count(')')
            || count('"') % 2 == 1;
    }
    terms.truncate(MOST_TERMS);
    terms
}

/// With `!=` and a single `=` as Lua has them.
fn as_lua(term: &str) -> String {
    let (bytes, term) = (term.as_bytes(), term.replace("!=", "~="));
    let is_single = |at: usize| !(at > 0 && b"<>=!~".contains(&bytes[at - 1])) && bytes.get(at + 1) != Some(&b'=');
    term.char_indices()
        .flat_map(|(at, letter)| std::iter::repeat_n(letter, 1 + usize::from(letter == '=' && is_single(at))))
        .collect()
}

/// One term, as it applies to the agents of one brain.
pub(super) enum Term {
    Is(Agent),
    Holds(Query),
    /// Whether the key is shown as this text, which needs no quotes.
    Shows {
        key: String,
        text: String,
        is_wanted: bool,
    },
    /// For each behaviour, whether the word is in its name. A label may have it too.
    Mentions(Vec<bool>, String),
    Always,
}

impl Term {
    pub fn of(term: &str, brain: &Brain) -> Result<Self, String> {
        if let Ok(agent) = term.parse() {
            return Ok(Self::Is(agent));
        }
        if !term.contains(|letter| OPERATORS.contains(letter) || " (".contains(letter)) {
            let lower = term.to_lowercase();
            let mentions = |name: &str| name.to_lowercase().contains(&lower);
            let named = brain.behaviours().map(|each| each.name().is_some_and(mentions)).collect();
            return Ok(if mentions(brain.name()) { Self::Always } else { Self::Mentions(named, lower) });
        }
        let lua = as_lua(term);
        Query::new(brain, 0, &lua).map(Self::Holds).or_else(|error| {
            let sides = [("==", true), ("~=", false)]
                .into_iter()
                .find_map(|(sign, is_wanted)| Some((lua.split_once(sign)?, is_wanted)));
            let shows = sides.map(|((key, text), is_wanted)| (key.trim(), text.trim(), is_wanted));
            let (key, text, is_wanted) = shows
                .filter(|(key, text, _)| {
                    brain.keys().any(|(name, _)| name == *key) && !text.is_empty() && !text.contains(' ')
                })
                .ok_or_else(|| crate::request::Refusal::from(error).0)?;
            Ok(Self::Shows { key: key.into(), text: text.into(), is_wanted })
        })
    }

    pub fn is_possible(&self, brain: &Brain) -> bool {
        !matches!(self, Self::Mentions(named, _) if !named.contains(&true) && brain.look().get("label").is_none())
    }

    pub fn matches(&self, world: &mut World, agent: Agent, look: &BrainLook) -> bool {
        match self {
            Self::Is(wanted) => agent == *wanted,
            Self::Holds(query) => world
                .inspect_mut()
                .evaluate(agent, query)
                .is_ok_and(|value| !matches!(value, gumption::Value::Nil | gumption::Value::Boolean(false))),
            Self::Shows { key, text, is_wanted } => {
                world.value(agent, key).is_ok_and(|value| (shown(&value) == *text) == *is_wanted)
            }
            Self::Mentions(named, word) => {
                world.inspect().running(agent).into_iter().flatten().any(|each| named[each.index()])
                    || look.label_of(world, agent).is_some_and(|label| label.to_lowercase().contains(word))
            }
            Self::Always => true,
        }
    }
}
