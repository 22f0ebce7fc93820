//! `ai.machine`: states and the transitions between them.

use crate::brain::{Entry, Holds, NodeId, ROOT, Reading, Slot};
use crate::compile::{Builder, Role, Spec};
use crate::diagnostic::{Place, unknown};
use crate::error::{Error, Result};
use crate::expr::Env;
use crate::memory::Column;
use crate::report::ExitReason;
use crate::value::Text;
use crate::walk::{Because, Body, Status, Walk};

const RESULTS: [(&str, bool); 2] = [("success", true), ("failure", false)];

struct Transition {
    /// The index of a state, or `None` for `ai.PREVIOUS`.
    to: Option<usize>,
    on: Option<Text>,
    result: Option<bool>,
    /// The seconds, and the state's or machine's slot for the deadline.
    after: Option<(Reading, Slot)>,
    when: Option<Reading>,
    place: Option<Place>,
}

struct State {
    id: NodeId,
    transitions: Vec<Transition>,
    /// Whether the machine ends in success or failure here.
    ending: Option<bool>,
    /// It goes back to `ai.PREVIOUS`, so it is never that itself.
    is_detour: bool,
}

pub(crate) struct Machine {
    states: Vec<State>,
    initial: usize,
    any: Vec<Transition>,
    /// The brain's own machine never ends.
    is_top: bool,
    /// These hold the tag of a state, or 0.
    asked: Slot,
    previous: Slot,
    history: Option<Column>,
    /// Some transition leads to `ai.PREVIOUS`.
    goes_back: bool,
}

impl Machine {
    #[inline]
    fn state(&self, id: NodeId) -> &State {
        &self.states[self.states.partition_point(|state| state.id < id)]
    }

    fn tagged(&self, walk: &Walk<'_>, tag: u64) -> Option<&State> {
        self.states.iter().find(|state| walk.brain.node(state.id).tag == tag)
    }

    fn target(&self, walk: &Walk<'_>, transition: &Transition) -> &State {
        transition.to.map_or_else(|| self.previous(walk), |to| &self.states[to])
    }

    fn previous(&self, walk: &Walk<'_>) -> &State {
        self.tagged(walk, walk.slot(self.previous)).unwrap_or(&self.states[self.initial])
    }

    /// Whether all but the message holds.
    #[inline]
    fn allows(walk: &mut Walk<'_>, transition: &Transition, state: NodeId) -> bool {
        transition.result.is_none_or(|result| walk.state_result(state) == Some(result))
            && transition.after.as_ref().is_none_or(|(seconds, slot)| {
                walk.deadline(*slot, seconds).is_some_and(|deadline| walk.reached(deadline))
            })
            && transition.when.as_ref().is_none_or(|when| walk.holds(when))
    }

    #[inline]
    fn first<'t>(
        walk: &mut Walk<'_>,
        all: &'t [Transition],
        state: NodeId,
        on: Option<&str>,
    ) -> Option<&'t Transition> {
        all.iter().find(|transition| transition.on.as_deref() == on && Self::allows(walk, transition, state))
    }

    #[inline]
    fn first_any(&self, walk: &mut Walk<'_>, state: NodeId, on: Option<&str>) -> Option<&Transition> {
        if walk.is_committed(state) { None } else { Self::first(walk, &self.any, state, on) }
    }

    /// The transition that an update takes.
    #[inline]
    fn due<'m>(&'m self, walk: &mut Walk<'_>, state: &'m State) -> Option<&'m Transition> {
        match self.first_any(walk, state.id, None) {
            Some(any) => Some(any).filter(|any| self.target(walk, any).id != state.id),
            None => Self::first(walk, &state.transitions, state.id, None),
        }
    }

    fn enter_state(&self, walk: &mut Walk<'_>, state: &State) {
        self.any.iter().filter_map(|any| any.after.as_ref()).for_each(|(_, slot)| walk.set_slot_quietly(*slot, 0));
        walk.enter_state(state.id);
        // Timers count from the entry, even if a message or another condition keeps them from being looked at.
        for (seconds, slot) in self.any.iter().chain(&state.transitions).filter_map(|one| one.after.as_ref()) {
            walk.deadline(*slot, seconds);
        }
    }

    fn change(&self, walk: &mut Walk<'_>, id: NodeId, to: &State) {
        if let Some(from) = walk.running_child(id) {
            // Any script's function may ask to go back.
            if (self.goes_back || walk.brain.traits.social) && !self.state(from).is_detour {
                walk.set_slot_quietly(self.previous, walk.brain.node(from).tag);
            }
            walk.exit(from, ExitReason::Interrupted);
        }
        self.enter_state(walk, to);
    }

    fn ask(&self, walk: &mut Walk<'_>, id: NodeId, to: NodeId) {
        walk.set_slot(self.asked, walk.brain.node(to).tag);
        if !walk.asked.contains(&id) {
            walk.asked.push(id);
        }
    }

    /// Tries the state's own transitions on a message, and says whether one fired.
    pub(super) fn hear_in_state(&self, walk: &mut Walk<'_>, id: NodeId, state: NodeId, message: &str) -> bool {
        let found = Self::first(walk, &self.state(state).transitions, state, Some(message));
        found.inspect(|transition| self.fire(walk, id, state, transition)).is_some()
    }

    /// Tries `any` on a message, and says whether one fired.
    pub(super) fn hear_anywhere(&self, walk: &mut Walk<'_>, id: NodeId, message: &str) -> bool {
        let Some(state) = walk.running_child(id) else { return false };
        let Some(transition) = self.first_any(walk, state, Some(message)) else { return false };
        if self.target(walk, transition).id != state {
            self.fire(walk, id, state, transition);
        }
        true
    }

    /// The change is made once the message has finished its climb. A handler's `self:go` that came first stands.
    fn fire(&self, walk: &mut Walk<'_>, id: NodeId, state: NodeId, transition: &Transition) {
        if !walk.is_frozen(state) {
            walk.because(|walk| Self::taken(walk, transition));
            self.ask(walk, id, self.target(walk, transition).id);
        }
    }

    fn taken(walk: &mut Walk<'_>, transition: &Transition) -> Because {
        let parts = [
            transition.on.as_ref().map(|message| format!("the message `{message}` came")),
            transition.result.map(|won| format!("the state {}", if won { "succeeded" } else { "failed" })),
            transition.after.as_ref().map(|(seconds, _)| format!("{} s passed", seconds.formula.text)),
            transition.when.as_ref().map(|when| walk.describe("", when).text),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        let text = if parts.is_empty() { "it has no condition".into() } else { parts.join(" and ") };
        Because::new(format!("a transition was taken: {text}"), &transition.place)
    }

    fn obstacle(walk: &mut Walk<'_>, transition: &Transition, state: NodeId) -> String {
        let deadline = transition.after.as_ref().and_then(|(_, slot)| walk.slot_number(*slot));
        if let Some(when) = transition.when.as_ref().filter(|when| !walk.holds(when)) {
            walk.describe("", when).text
        } else if let Some(won) = transition.result.filter(|result| walk.state_result(state) != Some(*result)) {
            format!("it needs the state to {}", if won { "succeed" } else { "fail" })
        } else if let Some(deadline) = deadline.filter(|deadline| !walk.reached(*deadline)) {
            format!("it is due in {}", walk.seconds_until(deadline))
        } else if let Some(message) = &transition.on {
            format!("it waits for the message `{message}`")
        } else {
            "it holds, and is taken at the next update unless an earlier one holds too".into()
        }
    }
}

impl Body for Machine {
    fn is_steady(&self) -> bool {
        true
    }

    fn enter(&self, walk: &mut Walk<'_>, id: NodeId) {
        if !walk.asked.contains(&id) && !walk.is_frozen(id) {
            let resumed = self.history.and_then(|history| self.tagged(walk, walk.own_number(history) as u64));
            self.enter_state(walk, resumed.unwrap_or(&self.states[self.initial]));
        }
    }

    fn update(&self, walk: &mut Walk<'_>, id: NodeId) -> Status {
        let current = walk.running_child(id).or_else(|| {
            self.enter(walk, id);
            walk.running_child(id)
        });
        let Some(current) = current.filter(|state| !walk.is_frozen(*state)) else { return Status::Running };
        let mut state = self.state(current);
        let transition = self.due(walk, state);
        if let Some(transition) = transition {
            walk.because(|walk| Self::taken(walk, transition));
            // Quick turns by a timer or a result are meant.
            if transition.after.is_none() && transition.result.is_none() {
                walk.note_switch(current);
            }
            state = self.target(walk, transition);
            self.change(walk, id, state);
            if walk.is_frozen(state.id) {
                return Status::Running;
            }
        }
        walk.update_state(state.id);
        if transition.is_some() && !walk.restless {
            // Looking at the new state's transitions now sets the watches that another walk would.
            walk.restless |= self.due(walk, state).is_some();
        }
        match state.ending.filter(|_| !self.is_top && walk.state_result(state.id).is_some()) {
            Some(succeeded) if !walk.is_frozen(state.id) => Status::of(succeeded),
            _ => Status::Running,
        }
    }

    fn leave(&self, walk: &mut Walk<'_>, id: NodeId, reason: ExitReason) {
        walk.asked.retain(|machine| *machine != id);
        if let (Some(history), Some(state)) = (self.history, walk.running_child(id)) {
            let tag = if reason == ExitReason::Interrupted { walk.brain.node(state).tag } else { 0 };
            walk.store(history, tag as f64);
        }
    }

    fn why_not(&self, walk: &mut Walk<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        if walk.slot(self.asked) == walk.brain.node(child).tag {
            return Some(walk.about(child, "has been asked for, and is entered at the next tick"));
        }
        let current = walk.running_child(id)?;
        let leads_there = |transition: &&Transition| self.target(walk, transition).id == child;
        let own = self.state(current).transitions.iter().filter(leads_there);
        let any: Vec<_> = self.any.iter().filter(leads_there).collect();
        let committed = walk.why_committed(current).filter(|_| !any.is_empty());
        let ways: Vec<_> = any.into_iter().filter(|_| committed.is_none()).chain(own).collect();
        let Some(first) = ways.first() else {
            return committed
                .or_else(|| Some(walk.about(current, "is the current state, and has no transition to it")));
        };
        let obstacles: Vec<String> = ways.iter().map(|way| Self::obstacle(walk, way, current)).collect();
        let text =
            format!("no transition to it from `{}` has been taken: {}", walk.label(current), obstacles.join("; "));
        Some(Because::new(text, &first.place))
    }
}

impl<'a> Walk<'a> {
    /// `self:go`.
    pub fn go(&mut self, state: &str) -> Result<()> {
        let (brain, machines) = (self.brain, self.machines_in_reach()?);
        let states =
            machines.iter().flat_map(|(id, machine)| machine.states.iter().map(move |to| (*id, machine, to.id)));
        let Some((id, machine, to)) = states.clone().find(|(.., to)| brain.node(*to).label() == state) else {
            return Err(Error::unknown("state", state, states.map(|(.., to)| brain.node(to).label())));
        };
        machine.ask(self, id, to);
        Ok(())
    }

    /// `self:go(ai.PREVIOUS)`.
    pub fn go_back(&mut self) -> Result<()> {
        let (id, machine) = self.machines_in_reach()?[0];
        machine.ask(self, id, machine.previous(self).id);
        Ok(())
    }

    /// The machines that the running function may ask: those around it, nearest first, and then the running ones below,
    /// outermost first. There is at least one.
    fn machines_in_reach(&self) -> Result<Vec<(NodeId, &'a Machine)>> {
        self.may_change("change state")?;
        if self.exiting {
            return Err(Error::invalid(
                "`self:go` cannot be used in `on_exit`: the next state has been chosen already",
            ));
        }
        let (brain, from) = (self.brain, self.node);
        let mut below: Vec<_> = self.running().filter(|id| from < *id && id.index() < brain.node(from).end).collect();
        below.sort_by_key(|id| brain.lineage(*id).count());
        let machines = brain.lineage(from).chain(below).filter_map(|id| Some((id, brain.body_as::<Machine>(id)?)));
        let machines: Vec<_> = machines.collect();
        if machines.is_empty() {
            return Err(Error::invalid("`self:go` needs a running machine around or below it"));
        }
        Ok(machines)
    }

    /// Makes the changes of state that have been asked for, outermost first. Those that they ask for in turn wait.
    pub fn change_states(&mut self) {
        let mut machines = std::mem::take(&mut self.asked);
        machines.sort_unstable();
        for id in machines {
            let Some(machine) = self.brain.body_as::<Machine>(id) else { continue };
            if !self.is_running(id) || self.slot(machine.asked) == 0 || self.asked.contains(&id) {
                continue;
            }
            let to = machine.tagged(self, self.slot(machine.asked));
            self.set_slot(machine.asked, 0);
            if let Some(to) = to {
                if self.cause.is_none() {
                    self.because(|walk| walk.about(to.id, "was asked for by `self:go`"));
                }
                machine.change(self, id, to);
            }
        }
    }
}

pub(crate) fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn Body> {
    let written = builder.map(spec, "states");
    let names: Vec<Text> = written.iter().map(|(name, _)| name.clone()).collect();
    if names.is_empty() {
        builder.error(spec.place(), "`ai.machine` needs `states`, with at least one");
    }
    let initial = builder.required(spec, "initial").and_then(|entry| state_index(builder, &entry, "`initial`", &names));
    let is_top = builder.node().parent == Some(ROOT) && builder.node().outcome.is_none();
    let (asked, previous) = (builder.slot("asked"), builder.slot("previous"));
    builder.node().asked = Some(asked);
    let history = builder.flag(spec, "history").then(|| builder.hidden("history", 0));
    let any = transitions(builder, spec, "any", &names);
    let compile_state = |(name, entry): &(Text, Entry)| {
        let role = Role { fields: &["transitions", "final"], stays: true, state: Some(name.clone()) };
        let read = |builder: &mut Builder, state: &mut Spec| {
            (transitions(builder, state, "transitions", &names), builder.choice(state, "final", &RESULTS))
        };
        let (id, (transitions, ending)) = builder.child(entry, &role, read)?;
        Some(State { id, is_detour: transitions.iter().any(|transition| transition.to.is_none()), transitions, ending })
    };
    let states: Vec<State> = written.iter().filter_map(compile_state).collect();
    let goes_back = states.iter().any(|state| state.is_detour) || any.iter().any(|any| any.to.is_none());
    Box::new(Machine { states, initial: initial.unwrap_or(0), any, is_top, asked, previous, history, goes_back })
}

fn state_index(builder: &mut Builder, entry: &Entry, what: &str, names: &[Text]) -> Option<usize> {
    let name = builder.as_text(entry, what)?;
    let index = names.iter().position(|known| *known == name);
    if index.is_none() {
        builder.error(entry.place.clone(), unknown("state", &name, names.iter().map(|known| &**known)));
    }
    index
}

fn transitions(builder: &mut Builder, owner: &mut Spec, field: &'static str, names: &[Text]) -> Vec<Transition> {
    let mut compiled: Vec<Transition> = Vec::new();
    for entry in builder.list(owner, field) {
        let Some(mut spec) = builder.as_table(&entry, "a transition").map(Spec::new) else { continue };
        let to = builder.required(&mut spec, "to").filter(|to| to.of_kind("PREVIOUS").is_none());
        let to = to.and_then(|to| state_index(builder, &to, "`to`", names));
        let on = builder.text(&mut spec, "on");
        builder.listens.extend(on.clone());
        // Named by its target, so that adding another transition does not hand this timer to it on a reload.
        let twins = compiled.iter().filter(|other| other.to == to && other.after.is_some()).count();
        let timer = format!("{field} to {} {twins}", to.map_or("", |to| &names[to]));
        compiled.push(Transition {
            to,
            on,
            result: builder.choice(&mut spec, "result", &RESULTS),
            after: builder.amount(&mut spec, "after").map(|seconds| (seconds, builder.lasting_slot(&timer))),
            when: builder.condition(&mut spec, "when"),
            place: spec.place(),
        });
        builder.slot_holds(&timer, Holds::Time);
        builder.close(spec);
    }
    compiled
}
