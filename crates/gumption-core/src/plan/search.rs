//! A search for one goal's plan: methods depth first, in order, with a cheapest chain wherever one is asked for.

use std::cell::RefCell;

use super::bits::refill;
use super::chain::Chain;
use super::cheapest::Cheapest;
use super::domain::{CompiledPart, Domain};
use super::imagine::{SearchEnv, SearchError, Start};
use super::states::is_same;
use super::{MOST_ENTRIES, MOST_STEPS, Obstacle, PlanFailure, PlanProgress, PlanStep, StepKind};
use crate::base::value::Value;
use crate::expr::Env;

/// Bounds recursion that adds no step.
const MOST_CHOICES: usize = 8 * MOST_STEPS;
/// The end of the agenda.
const NOTHING: usize = usize::MAX;

/// Its buffers serve one search after another.
#[derive(Default)]
pub struct PlanSearch {
    /// Fill this, then call [`PlanSearch::begin`].
    pub start: Start,
    /// The first mistake that the search met.
    pub fault: Option<SearchError>,
    /// The world's time when it began or was loaded, for the warning that it is overdue.
    pub began: Option<f64>,
    values: Vec<Value>,
    spent: u32,
    work: Work,
}

#[derive(Default)]
struct Work {
    goal: usize,
    is_closed: Vec<bool>,
    plan: Vec<PlanStep>,
    /// How many of the plan's steps do something.
    length: usize,
    /// What is left to plan, as lists that share their ends, so that going back restores one index.
    links: Vec<Link>,
    agenda: usize,
    choices: Vec<ChoicePoint>,
    /// The variables as they were at each choice.
    saved: Vec<Value>,
    cheapest: Cheapest,
    phase: Phase,
    was_cut_short: bool,
    /// Whether to trace why a chain is out of reach, which only people want to know.
    explains: bool,
    /// What stopped the attempt that got furthest, with the size of its plan.
    obstacle: Option<(usize, Obstacle)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    /// Take the next item of the agenda.
    #[default]
    Forward,
    /// Try the next way of the last choice.
    Choose,
    /// Go on searching this chain.
    Chain(usize),
}

#[derive(Clone, Copy)]
enum AgendaItem {
    Task(usize),
    /// A compound task that the chain of this choice counts on.
    Chained {
        task: usize,
        choice: usize,
    },
    Close(usize),
    Chain(usize),
    Reached {
        chain: usize,
        step: PlanStep,
    },
}

#[derive(Clone, Copy)]
struct Link {
    item: AgendaItem,
    next: usize,
    /// The first link from here on that does anything, by which a recursion is seen to have come full circle.
    substance: usize,
}

struct ChoicePoint {
    of: CompiledPart,
    tries: usize,
    /// The compound tasks that chains have counted on and that could not be taken apart. The last is on trial.
    banned: Vec<usize>,
    agenda: usize,
    links: usize,
    plan: usize,
    length: usize,
}

impl PlanSearch {
    /// Returns false if `start` was not read for this goal.
    pub fn begin(&mut self, domain: &Domain, goal: usize) -> bool {
        let (about, work) = (domain.goal(goal), &mut self.work);
        self.values.resize(domain.variables.len() + domain.inputs.len(), Value::Nil);
        for (&index, value) in about.values.iter().zip(&self.start.values) {
            self.values[index].clone_from(value);
        }
        refill(&mut work.is_closed, domain.tasks.len(), false);
        for &task in &self.start.closed {
            work.is_closed.get_mut(task as usize).into_iter().for_each(|is_closed| *is_closed = true);
        }
        (self.spent, self.fault) = (0, None);
        (work.goal, work.length, work.agenda, work.phase, work.was_cut_short) =
            (goal, 0, NOTHING, Phase::Forward, false);
        work.obstacle = None;
        work.plan.clear();
        work.links.clear();
        work.choices.clear();
        work.saved.clear();
        if !about.is_flat {
            work.push(AgendaItem::Task(goal), true);
            work.push(AgendaItem::Chain(about.chain), true);
        }
        about.values.len() == self.start.values.len()
    }

    /// Spends up to `allowance` more expansions, and gives up if it needs more than `limit` in all.
    pub fn advance(&mut self, domain: &Domain, live: &mut dyn Env, allowance: u32, limit: u32) -> PlanProgress {
        let granted = allowance.min(limit.saturating_sub(self.spent));
        let mut left = granted;
        let (work, mut imagined) = self.imagine(domain, live);
        let progress = match domain.goal(work.goal).is_flat {
            true => work.advance_flat(&mut imagined, &mut left),
            false => work.advance(&mut imagined, &mut left),
        };
        self.spent += granted - left;
        match progress {
            PlanProgress::Searching if self.spent >= limit => PlanProgress::Failed(PlanFailure::TooManyExpansions),
            _ => progress,
        }
    }

    /// Makes a whole search from `start`, of at most `limit` expansions, to learn what stands in its way.
    pub fn explain(domain: &Domain, goal: usize, start: Start, live: &mut dyn Env, limit: u32) -> Option<Obstacle> {
        let mut search = Self { start, work: Work { explains: true, ..Work::default() }, ..Self::default() };
        search.begin(domain, goal);
        let has_none = search.advance(domain, live, limit, limit) == PlanProgress::Failed(PlanFailure::NoPlan);
        search.work.obstacle.filter(|_| has_none).map(|(_, obstacle)| obstacle)
    }

    /// The expansions so far.
    pub fn spent(&self) -> u32 {
        self.spent
    }

    /// The plan that was found. Its last step runs the goal.
    pub fn plan(&self) -> &[PlanStep] {
        &self.work.plan
    }

    /// Whether it holds too much memory to be worth keeping.
    pub fn is_large(&self) -> bool {
        self.work.cheapest.is_large()
    }

    fn imagine<'a>(&'a mut self, domain: &'a Domain, live: &'a mut dyn Env) -> (&'a mut Work, SearchEnv<'a>) {
        let (seen, task) = (RefCell::new(&mut self.start.seen), self.work.goal);
        (&mut self.work, SearchEnv { domain, values: &mut self.values, seen, live, task, fault: &mut self.fault })
    }
}

impl Work {
    /// A plan that is one chain has nothing to go back to.
    fn advance_flat(&mut self, imagined: &mut SearchEnv<'_>, allowance: &mut u32) -> PlanProgress {
        let index = imagined.domain.goal(self.goal).chain;
        let chain = &imagined.domain.chains[index];
        if self.phase == Phase::Forward {
            self.phase = Phase::Chain(index);
            self.cheapest.begin(chain, imagined, |task| !self.is_closed[task]);
            self.explain_chain(chain);
        }
        let progress = self.cheapest.advance(chain, imagined, allowance);
        if progress == PlanProgress::Found {
            let backwards = std::iter::once(self.goal).chain(self.cheapest.tasks_backwards());
            self.plan.extend(backwards.map(|task| PlanStep { task, kind: StepKind::Run }));
            self.plan.reverse();
        }
        progress
    }

    fn advance(&mut self, imagined: &mut SearchEnv<'_>, allowance: &mut u32) -> PlanProgress {
        loop {
            if self.length > MOST_STEPS || self.choices.len() > MOST_CHOICES || self.plan.len() > MOST_ENTRIES {
                return PlanProgress::Failed(PlanFailure::TooLong);
            }
            self.phase = match self.phase {
                Phase::Forward => {
                    let Some(&link) = self.links.get(self.agenda) else { return PlanProgress::Found };
                    self.agenda = link.next;
                    if self.take(link.item, imagined) { Phase::Forward } else { Phase::Choose }
                }
                Phase::Choose if self.choices.is_empty() => {
                    return PlanProgress::Failed(if self.was_cut_short {
                        PlanFailure::TooLong
                    } else {
                        PlanFailure::NoPlan
                    });
                }
                Phase::Choose => {
                    let Some(left) = allowance.checked_sub(1) else { return PlanProgress::Searching };
                    *allowance = left;
                    self.choose(imagined)
                }
                Phase::Chain(chain) => match self.cheapest.advance(&imagined.domain.chains[chain], imagined, allowance)
                {
                    PlanProgress::Found => self.adopt_chain(imagined),
                    PlanProgress::Failed(failure @ (PlanFailure::NoPlan | PlanFailure::TooLong)) => {
                        self.was_cut_short |= failure == PlanFailure::TooLong;
                        self.drop_choice(imagined.domain)
                    }
                    other => return other,
                },
            };
        }
    }

    fn run_into(&mut self, obstacle: Obstacle) {
        if self.obstacle.is_none_or(|(size, _)| self.plan.len() > size) {
            self.obstacle = Some((self.plan.len(), obstacle));
        }
    }

    fn explain_chain(&mut self, chain: &Chain) {
        if self.explains
            && let Some(obstacle) = Obstacle::in_chain(chain, &self.cheapest.estimate.reachable)
        {
            self.run_into(obstacle);
        }
    }

    fn push(&mut self, item: AgendaItem, has_substance: bool) {
        let substance = if has_substance { self.links.len() } else { self.substance(self.agenda) };
        self.links.push(Link { item, next: self.agenda, substance });
        self.agenda = self.links.len() - 1;
    }

    fn substance(&self, agenda: usize) -> usize {
        self.links.get(agenda).map_or(NOTHING, |link| link.substance)
    }

    /// Returns whether the item is settled. If not, the last choice, which may be a new one, is to be tried.
    fn take(&mut self, item: AgendaItem, imagined: &mut SearchEnv<'_>) -> bool {
        let domain = imagined.domain;
        match item {
            AgendaItem::Chained { task, choice } => {
                let choice = &mut self.choices[choice];
                choice.banned.truncate(choice.tries - 1);
                choice.banned.push(task);
                self.take(AgendaItem::Task(task), imagined)
            }
            AgendaItem::Task(task) => {
                imagined.task = task;
                let unmet = domain.rules[task].pre.iter().find(|&&fact| !imagined.holds(&[fact]));
                let closed = self.is_closed[task].then_some(Obstacle::Closed { task });
                if let Some(obstacle) = closed.or(unmet.map(|&fact| Obstacle::Unmet { fact, task })) {
                    self.run_into(obstacle);
                    return false;
                }
                if !domain.tasks[task].is_compound() {
                    return self.take(AgendaItem::Close(task), imagined);
                }
                if !self.comes_full_circle(task, imagined) {
                    self.add_choice(CompiledPart::Task(task), imagined);
                }
                false
            }
            AgendaItem::Close(task) => {
                imagined.task = task;
                let about = &domain.tasks[task];
                self.length += usize::from(task != self.goal && (about.acts || !about.is_compound()));
                self.plan.push(PlanStep { task, kind: StepKind::Run });
                domain.rules[task].effects.iter().all(|effect| imagined.apply(effect))
            }
            AgendaItem::Chain(chain) => {
                let is_met = imagined.holds(&domain.chains[chain].wanted_facts);
                if !is_met {
                    self.add_choice(CompiledPart::Chain(chain), imagined);
                }
                is_met
            }
            AgendaItem::Reached { chain, step } => {
                self.plan.push(step);
                imagined.holds(&domain.chains[chain].wanted_facts)
            }
        }
    }

    /// Whether the task is already being taken apart, from the same values and with the same work after it.
    fn comes_full_circle(&self, task: usize, imagined: &SearchEnv<'_>) -> bool {
        let variables = imagined.domain.variables_of(self.goal);
        self.choices.iter().enumerate().any(|(at, choice)| {
            let mut pairs = variables.iter().zip(&self.saved[at * variables.len()..]);
            matches!(choice.of, CompiledPart::Task(earlier) if earlier == task)
                && self.substance(choice.agenda) == self.substance(self.agenda)
                && pairs.all(|(&variable, saved)| is_same(&imagined.values[variable], saved))
        })
    }

    fn add_choice(&mut self, of: CompiledPart, imagined: &SearchEnv<'_>) {
        let variables = imagined.domain.variables_of(self.goal);
        self.saved.extend(variables.iter().map(|&variable| imagined.values[variable].clone()));
        let (agenda, links, plan, length) = (self.agenda, self.links.len(), self.plan.len(), self.length);
        self.choices.push(ChoicePoint { of, tries: 0, banned: Vec::new(), agenda, links, plan, length });
    }

    fn drop_choice(&mut self, domain: &Domain) -> Phase {
        self.choices.pop();
        self.saved.truncate(self.choices.len() * domain.variables_of(self.goal).len());
        Phase::Choose
    }

    /// Puts everything back as it was at the last choice, and returns that choice's index.
    fn rewind(&mut self, imagined: &mut SearchEnv<'_>) -> usize {
        let last = self.choices.len() - 1;
        let (choice, variables) = (&self.choices[last], imagined.domain.variables_of(self.goal));
        for (&variable, saved) in variables.iter().zip(&self.saved[last * variables.len()..]) {
            imagined.values[variable].clone_from(saved);
        }
        (self.agenda, self.length) = (choice.agenda, choice.length);
        self.links.truncate(choice.links);
        self.plan.truncate(choice.plan);
        last
    }

    fn choose(&mut self, imagined: &mut SearchEnv<'_>) -> Phase {
        let (domain, last) = (imagined.domain, self.rewind(imagined));
        let ChoicePoint { of, tries, .. } = self.choices[last];
        match of {
            CompiledPart::Task(task) => {
                imagined.task = task;
                let mut ways = domain.rules[task].methods.iter().enumerate().skip(tries);
                let Some((method, _)) = ways.find(|(_, way)| imagined.holds(&way.pre)) else {
                    if tries == 0 {
                        self.run_into(Obstacle::NoMethod { task });
                    }
                    return self.drop_choice(domain);
                };
                self.choices[last].tries = method + 1;
                self.open(domain, task, method);
                Phase::Forward
            }
            // Only a chain that counted on a compound task has another to offer.
            CompiledPart::Chain(_) if self.choices[last].banned.len() < tries => self.drop_choice(domain),
            CompiledPart::Chain(chain) => {
                self.choices[last].tries += 1;
                let is_open = |task: usize| {
                    let mut agenda = std::iter::successors(self.links.get(self.agenda), |at| self.links.get(at.next));
                    let is_barred = domain.tasks[task].is_compound()
                        && (self.choices[last].banned.contains(&task)
                            || agenda.any(|link| matches!(link.item, AgendaItem::Close(outer) if outer == task)));
                    !self.is_closed[task] && !is_barred
                };
                self.cheapest.begin(&domain.chains[chain], imagined, is_open);
                self.explain_chain(&domain.chains[chain]);
                Phase::Chain(chain)
            }
        }
    }

    fn open(&mut self, domain: &Domain, task: usize, method: usize) {
        let (rule, index) = (&domain.rules[task], method as u32);
        self.plan.push(PlanStep { task, kind: StepKind::Open { method: index } });
        self.push(AgendaItem::Close(task), domain.tasks[task].acts || !rule.effects.is_empty());
        for (part, &piece) in rule.methods[method].pieces.iter().enumerate().rev() {
            match piece {
                CompiledPart::Task(inner) => self.push(AgendaItem::Task(inner), true),
                CompiledPart::Chain(chain) => {
                    let step = PlanStep { task, kind: StepKind::Reached { method: index, part: part as u32 } };
                    self.push(AgendaItem::Reached { chain, step }, true);
                    self.push(AgendaItem::Chain(chain), true);
                }
            }
        }
    }

    /// Puts the chain's tasks on the agenda, where they meet all the variables and not just the chain's.
    fn adopt_chain(&mut self, imagined: &mut SearchEnv<'_>) -> Phase {
        let choice = self.rewind(imagined);
        let cheapest = std::mem::take(&mut self.cheapest);
        for task in cheapest.tasks_backwards() {
            let is_compound = imagined.domain.tasks[task].is_compound();
            self.push(if is_compound { AgendaItem::Chained { task, choice } } else { AgendaItem::Task(task) }, true);
        }
        self.cheapest = cheapest;
        Phase::Forward
    }
}
