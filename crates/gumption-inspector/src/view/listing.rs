//! A few rows of the list of agents.

use std::ops::Range;

use gumption::inspect::Behaviour;
use gumption::{Agent, World};
use serde::Serialize;

use super::Viewer;
use super::search::{Term, terms_of};
use crate::request::AgentText;

const MOST_ROWS: usize = 200;

#[derive(Default, Serialize)]
pub(crate) struct Listing {
    /// Why no brain understands the search.
    problem: Option<String>,
    /// The row of the agent that was asked for.
    found: Option<usize>,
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
    pub fn listing(&self, world: &mut World, search: &str, rows: Range<usize>, find: Option<AgentText>) -> Listing {
        let mut listing = Listing { offset: rows.start, ..Listing::default() };
        let (written, mut is_understood) = (terms_of(search), false);
        for index in self.by_interest() {
            let ((brain, _), look) = (&self.code[index], &self.looks[index]);
            let terms = written.iter().map(|term| Term::of(term, brain)).collect::<Result<Vec<_>, _>>();
            is_understood |= terms.is_ok();
            listing.problem = listing.problem.or(terms.as_ref().err().cloned());
            let Some(terms) = terms.ok().filter(|terms| terms.iter().all(|term| term.is_possible(brain))) else {
                continue;
            };
            for agent in Vec::from_iter(world.agents_of(brain)) {
                if !terms.iter().all(|term| term.matches(world, agent, look)) {
                    continue;
                }
                if rows.contains(&listing.total) && listing.rows.len() < MOST_ROWS {
                    let (style, label, doing) =
                        (look.style_of(world, agent), look.label_of(world, agent), doing(world, agent, 2));
                    listing.rows.push(ListingRow { id: AgentText(agent), brain: index, style, label, doing });
                }
                listing.found = listing.found.or((find == Some(AgentText(agent))).then_some(listing.total));
                listing.total += 1;
            }
        }
        listing.problem.take_if(|_| is_understood);
        listing
    }
}
