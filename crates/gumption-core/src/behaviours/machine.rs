//! `ai.machine`: states and the transitions between them.

use std::collections::BTreeMap;

use crate::base::diagnostic::Place;
use crate::base::error::{Error, Result};
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::Text;
use crate::compile::schema::{FieldType as T, Kind, TableSchema, field, table};
use crate::compile::{Builder, NodeRole, Spec};
use crate::expr::Env;
use crate::runtime::brain::{Entry, Holds, NodeId, ROOT, Reading, Slot};
use crate::runtime::update::{AgentContext, Because, NodeLogic, Status};

const RESULT: T = T::Choice(&["success", "failure"]);
const TRANSITION: TableSchema = table(
    "Transition",
    "a transition",
    &[
        field("to", T::State, "The next state."),
        field("when", T::Condition, "Must hold."),
        field("on", T::Text, "A message that must come."),
        field("after", T::Amount, "Seconds that must have passed in the state."),
        field("delay", T::Amount, "Seconds from the message of `on` to the change."),
        field("result", RESULT, "How the state's body must have ended."),
    ],
)
.like("{ to = $, when = false }");
const TRANSITIONS: T = T::List(&T::Table(&TRANSITION));
const STATE: TableSchema = table(
    "State",
    "a state of `ai.machine`",
    &[
        field("transitions", TRANSITIONS, "The first that holds is taken."),
        field("final", RESULT, "The machine ends so when this state's body does."),
    ],
);
const PREVIOUS: Kind =
    Kind::new("PREVIOUS", "As a transition's `to`, or for `self:go`: the state before.", "ai.PREVIOUS", &[]);

pub(super) const KINDS: &[Kind] = &[
    Kind::new(
        "machine",
        "States, and the transitions between them.",
        "ai.machine {\n  initial = \"idle\",\n  states = {\n    idle = $,\n  },\n}",
        &[
            field("initial", T::State, "The first state."),
            field("states", T::Map(&T::Behaviour(&STATE)), "Each is a behaviour, and its key is its name."),
            field("any", TRANSITIONS, "Transitions from every state, tried before the state's own."),
            field("history", T::Flag, "It goes on in the state that it was interrupted in."),
        ],
    )
    .compiled_by(compile),
    Kind { form: Some(crate::compile::Form::Marker), ..PREVIOUS },
];

const RESULTS: [(&str, bool); 2] = [("success", true), ("failure", false)];

struct Transition {
    /// Tells it from the others of its state, and from those of `any`.
    number: usize,
    /// The index of a state, or `None` for `ai.PREVIOUS`.
    to: Option<usize>,
    on: Option<Text>,
    result: Option<bool>,
    /// The seconds, and the state's or machine's slot for the deadline.
    after: Option<(Reading, Slot)>,
    /// The same for the time from the message to the change.
    delay: Option<(Reading, Slot)>,
    when: Option<Reading>,
    place: Option<Place>,
}

struct MachineState {
    id: NodeId,
    transitions: Vec<Transition>,
    /// Whether the machine ends in success or failure here.
    ending: Option<bool>,
    /// It goes back to `ai.PREVIOUS`, so it is never that itself.
    is_detour: bool,
}

pub(crate) struct Machine {
    states: Vec<MachineState>,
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
    fn state(&self, id: NodeId) -> &MachineState {
        &self.states[self.states.partition_point(|state| state.id < id)]
    }

    fn tagged(&self, cx: &AgentContext<'_>, tag: u64) -> Option<&MachineState> {
        self.states.iter().find(|state| cx.brain.node(state.id).tag == tag)
    }

    fn target(&self, cx: &AgentContext<'_>, transition: &Transition) -> &MachineState {
        transition.to.map_or_else(|| self.previous(cx), |to| &self.states[to])
    }

    fn previous(&self, cx: &AgentContext<'_>) -> &MachineState {
        self.tagged(cx, cx.slot(self.previous)).unwrap_or(&self.states[self.initial])
    }

    /// Whether all but the message holds.
    #[inline]
    fn allows(cx: &mut AgentContext<'_>, transition: &Transition, state: NodeId) -> bool {
        transition.result.is_none_or(|result| cx.state_result(state) == Some(result))
            && transition
                .after
                .as_ref()
                .is_none_or(|(seconds, slot)| cx.deadline(*slot, seconds).is_some_and(|deadline| cx.reached(deadline)))
            && transition.when.as_ref().is_none_or(|when| cx.holds(when))
    }

    #[inline]
    fn first<'t>(cx: &mut AgentContext<'_>, all: &'t [Transition], state: NodeId) -> Option<&'t Transition> {
        all.iter().find(|transition| match (&transition.on, &transition.delay) {
            (None, _) => Self::allows(cx, transition, state),
            (_, Some((_, slot))) => cx.slot_number(*slot).is_some_and(|deadline| cx.reached(deadline)),
            _ => false,
        })
    }

    /// The first transition that the message fires. Those that let it go by leave a note of that.
    fn first_on<'t>(
        cx: &mut AgentContext<'_>,
        all: &'t [Transition],
        state: NodeId,
        message: &str,
        is_barred: bool,
    ) -> Option<&'t Transition> {
        all.iter().filter(|transition| transition.on.as_deref() == Some(message)).find(|transition| {
            if !is_barred && Self::allows(cx, transition, state) {
                return true;
            }
            let deadline = transition.after.as_ref().and_then(|(_, slot)| cx.slot_number(*slot));
            let what = if is_barred {
                "while the state was committed"
            } else if transition.result.is_some_and(|result| cx.state_result(state) != Some(result)) {
                "without the `result` that it needs"
            } else if deadline.is_some_and(|deadline| !cx.reached(deadline)) {
                "before its `after` had passed"
            } else {
                "while its `when` did not hold"
            };
            cx.note_incident(state, Some(transition.number), what);
            false
        })
    }

    /// The transition that an update takes.
    #[inline]
    fn due<'m>(&'m self, cx: &mut AgentContext<'_>, state: &'m MachineState) -> Option<&'m Transition> {
        match if cx.is_committed(state.id) { None } else { Self::first(cx, &self.any, state.id) } {
            Some(any) if self.target(cx, any).id == state.id => {
                Self::end_delay(cx, any);
                None
            }
            any @ Some(_) => any,
            None => Self::first(cx, &state.transitions, state.id),
        }
    }

    fn end_delay(cx: &mut AgentContext<'_>, transition: &Transition) {
        transition.delay.iter().for_each(|(_, slot)| cx.set_slot(*slot, 0));
    }

    fn enter_state(&self, cx: &mut AgentContext<'_>, state: &MachineState) {
        self.any.iter().filter_map(|any| any.after.as_ref()).for_each(|(_, slot)| cx.set_slot_quietly(*slot, 0));
        cx.block.drop_incidents(cx.lane, state.id);
        cx.enter_state(state.id);
        // Timers count from the entry, even if a message or another condition keeps them from being looked at.
        for (seconds, slot) in self.any.iter().chain(&state.transitions).filter_map(|one| one.after.as_ref()) {
            cx.deadline(*slot, seconds);
        }
    }

    fn change(&self, cx: &mut AgentContext<'_>, id: NodeId, to: &MachineState) {
        if let Some(from) = cx.running_child(id) {
            // Any script's function may ask to go back.
            if (self.goes_back || cx.brain.traits.social) && !self.state(from).is_detour {
                cx.set_slot_quietly(self.previous, cx.brain.node(from).tag);
            }
            cx.exit(from, ExitReason::Interrupted);
        }
        self.enter_state(cx, to);
    }

    fn ask(&self, cx: &mut AgentContext<'_>, id: NodeId, to: NodeId) {
        cx.set_slot(self.asked, cx.brain.node(to).tag);
        if !cx.asked.contains(&id) {
            cx.asked.push(id);
        }
    }

    /// Tries the state's own transitions on a message, and says whether one fired.
    pub(super) fn hear_in_state(&self, cx: &mut AgentContext<'_>, id: NodeId, state: NodeId, message: &str) -> bool {
        let found = Self::first_on(cx, &self.state(state).transitions, state, message, false);
        found.inspect(|transition| self.fire(cx, id, state, transition)).is_some()
    }

    /// Tries `any` on a message, and says whether one fired.
    pub(super) fn hear_anywhere(&self, cx: &mut AgentContext<'_>, id: NodeId, message: &str) -> bool {
        let Some(state) = cx.running_child(id) else { return false };
        let Some(transition) = Self::first_on(cx, &self.any, state, message, cx.is_committed(state)) else {
            return false;
        };
        if self.target(cx, transition).id != state {
            self.fire(cx, id, state, transition);
        }
        true
    }

    /// The change is made once the message has finished its climb. A handler's `self:go` that came first stands.
    fn fire(&self, cx: &mut AgentContext<'_>, id: NodeId, state: NodeId, transition: &Transition) {
        if let Some((seconds, slot)) = &transition.delay {
            cx.deadline(*slot, seconds);
        } else if !cx.is_frozen(state) {
            cx.because(|cx| Self::taken(cx, transition));
            self.ask(cx, id, self.target(cx, transition).id);
        }
    }

    fn taken(cx: &mut AgentContext<'_>, transition: &Transition) -> Because {
        let parts = [
            transition.on.as_ref().map(|message| format!("the message `{message}` came")),
            transition.delay.as_ref().map(|(seconds, _)| format!("its delay of {} s passed", seconds.formula.text)),
            transition.result.map(|won| format!("the state {}", if won { "succeeded" } else { "failed" })),
            transition.after.as_ref().map(|(seconds, _)| format!("{} s passed", seconds.formula.text)),
            transition.when.as_ref().map(|when| cx.describe("", when).text),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        let text = if parts.is_empty() { "it has no condition".into() } else { parts.join(" and ") };
        Because::new(format!("a transition was taken: {text}"), &transition.place)
    }

    fn obstacle(cx: &mut AgentContext<'_>, transition: &Transition, state: NodeId) -> String {
        let deadline = transition.after.as_ref().and_then(|(_, slot)| cx.slot_number(*slot));
        let delayed = transition.delay.as_ref().and_then(|(_, slot)| cx.slot_number(*slot));
        let obstacle = if let Some(deadline) = delayed.filter(|deadline| !cx.reached(*deadline)) {
            format!("its message has come, and it is due in {}", cx.seconds_until(deadline))
        } else if let Some(when) = transition.when.as_ref().filter(|when| !cx.holds(when)) {
            cx.describe("", when).text
        } else if let Some(won) = transition.result.filter(|result| cx.state_result(state) != Some(*result)) {
            format!("it needs the state to {}", if won { "succeed" } else { "fail" })
        } else if let Some(deadline) = deadline.filter(|deadline| !cx.reached(*deadline)) {
            match (&transition.on, cx.seconds_until(deadline)) {
                (Some(message), left) => format!("it takes no message `{message}` for another {left}"),
                (None, left) => format!("it is due in {left}"),
            }
        } else if let Some(message) = &transition.on {
            format!("it waits for the message `{message}`")
        } else {
            "it holds, and is taken at the next update unless an earlier one holds too".into()
        };
        let dropped = cx.last_incident(|one| (one.node, one.transition) == (state, Some(transition.number)));
        match dropped {
            Some(one) => {
                format!("{obstacle} (the message came {}, {}, and was dropped)", cx.seconds_ago(one.time), one.what)
            }
            None => obstacle,
        }
    }
}

impl NodeLogic for Machine {
    fn is_steady(&self) -> bool {
        true
    }

    fn enter(&self, cx: &mut AgentContext<'_>, id: NodeId) {
        if !cx.asked.contains(&id) && !cx.is_frozen(id) {
            let resumed = self.history.and_then(|history| self.tagged(cx, cx.own_number(history) as u64));
            self.enter_state(cx, resumed.unwrap_or(&self.states[self.initial]));
        }
    }

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let current = cx.running_child(id).or_else(|| {
            self.enter(cx, id);
            cx.running_child(id)
        });
        let Some(current) = current.filter(|state| !cx.is_frozen(*state)) else { return Status::Running };
        let mut state = self.state(current);
        let transition = self.due(cx, state).filter(|transition| cx.may_enter(self.target(cx, transition).id));
        if let Some(transition) = transition {
            cx.because(|cx| Self::taken(cx, transition));
            // Quick turns by a timer or a result are meant.
            if transition.after.is_none() && transition.delay.is_none() && transition.result.is_none() {
                cx.note_switch(current);
            }
            state = self.target(cx, transition);
            Self::end_delay(cx, transition);
            self.change(cx, id, state);
        } else if cx.exit_to_restart(state.id) {
            self.enter_state(cx, state);
        }
        if cx.is_frozen(state.id) {
            return Status::Running;
        }
        cx.update_state(state.id);
        if transition.is_some() && !cx.stays_awake {
            // Looking at the new state's transitions now sets the watches that another update would.
            cx.stays_awake |= self.due(cx, state).is_some();
        }
        match state.ending.filter(|_| !self.is_top && cx.state_result(state.id).is_some()) {
            Some(succeeded) if !cx.is_frozen(state.id) => Status::of(succeeded),
            _ => Status::Running,
        }
    }

    fn leave(&self, cx: &mut AgentContext<'_>, id: NodeId, reason: ExitReason) {
        cx.asked.retain(|machine| *machine != id);
        if let (Some(history), Some(state)) = (self.history, cx.running_child(id)) {
            let tag = if reason == ExitReason::Interrupted { cx.brain.node(state).tag } else { 0 };
            cx.store(history, tag as f64);
        }
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        if cx.slot(self.asked) == cx.brain.node(child).tag {
            return Some(cx.about(child, "has been asked for, and is entered at the next tick"));
        }
        let current = cx.running_child(id)?;
        let leads_there = |transition: &&Transition| self.target(cx, transition).id == child;
        let own = self.state(current).transitions.iter().filter(leads_there);
        let any: Vec<_> = self.any.iter().filter(leads_there).collect();
        let committed = cx.why_committed(current).filter(|_| !any.is_empty());
        let ways: Vec<_> = any.into_iter().filter(|_| committed.is_none()).chain(own).collect();
        let Some(first) = ways.first() else {
            return committed.or_else(|| Some(cx.about(current, "is the current state, and has no transition to it")));
        };
        let obstacles: Vec<String> = ways.iter().map(|way| Self::obstacle(cx, way, current)).collect();
        let text = format!("no transition to it from `{}` has been taken: {}", cx.label(current), obstacles.join("; "));
        Some(Because::new(text, &first.place))
    }
}

impl<'a> AgentContext<'a> {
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
        let machines = brain.lineage(from).chain(below).filter_map(|id| Some((id, brain.logic_as::<Machine>(id)?)));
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
            let Some(machine) = self.brain.logic_as::<Machine>(id) else { continue };
            if !self.is_running(id) || self.slot(machine.asked) == 0 || self.asked.contains(&id) {
                continue;
            }
            let to = machine.tagged(self, self.slot(machine.asked));
            self.set_slot(machine.asked, 0);
            if let Some(to) = to {
                if self.cause.is_none() {
                    self.because(|cx| cx.about(to.id, "was asked for by `self:go`"));
                }
                machine.change(self, id, to);
            }
        }
    }
}

pub fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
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
    let any = transitions(builder, spec, "any", &names, 0);
    let compile_state = |(name, entry): &(Text, Entry)| {
        let role = NodeRole { schema: Some(&STATE), stays: true, state: Some(name.clone()), ..NodeRole::default() };
        let read = |builder: &mut Builder, state: &mut Spec| {
            (transitions(builder, state, "transitions", &names, any.len()), builder.choice(state, "final", &RESULTS))
        };
        let (id, (transitions, ending)) = builder.child(entry, &role, read)?;
        Some(MachineState {
            id,
            is_detour: transitions.iter().any(|transition| transition.to.is_none()),
            transitions,
            ending,
        })
    };
    let states: Vec<MachineState> = written.iter().filter_map(compile_state).collect();
    let goes_back = states.iter().any(|state| state.is_detour) || any.iter().any(|any| any.to.is_none());
    Box::new(Machine { states, initial: initial.unwrap_or(0), any, is_top, asked, previous, history, goes_back })
}

fn state_index(builder: &mut Builder, entry: &Entry, what: &str, names: &[Text]) -> Option<usize> {
    let name = builder.as_text(entry, what)?;
    let index = names.binary_search(&name).ok();
    if index.is_none() {
        builder.error(entry.place.clone(), builder.unknown("state", &name, names.iter().map(|known| &**known)));
    }
    index
}

fn transitions(
    builder: &mut Builder,
    owner: &mut Spec,
    field: &'static str,
    names: &[Text],
    first_number: usize,
) -> Vec<Transition> {
    let (mut compiled, mut timers) = (Vec::new(), BTreeMap::<_, usize>::new());
    for entry in builder.list(owner, field) {
        let Some(mut spec) = builder.as_table(&entry, "a transition").map(|table| Spec::of(table, &TRANSITION)) else {
            continue;
        };
        let to = builder.required(&mut spec, "to").filter(|to| to.of_kind("PREVIOUS").is_none());
        let to = to.and_then(|to| state_index(builder, &to, "`to`", names));
        let on = builder.text(&mut spec, "on");
        builder.listens.extend(on.clone());
        // Named by its target, so that adding another transition does not hand this timer to it on a reload.
        let twins = timers.entry(to).or_default();
        let timer = format!("{field} to {} {twins}", to.map_or("", |to| &names[to]));
        let delay = builder.amount(&mut spec, "delay").map(|seconds| {
            let name = format!("{timer} delay");
            let slot = builder.lasting_slot(&name);
            builder.slot_holds(&name, Holds::Time);
            (seconds, slot)
        });
        if let Some((seconds, _)) = delay.as_ref().filter(|_| on.is_none()) {
            builder.error(
                seconds.formula.place.clone(),
                "`delay` counts from a message, so it needs `on`; for time in the state, use `after`",
            );
        }
        compiled.push(Transition {
            delay,
            number: first_number + compiled.len(),
            to,
            on,
            result: builder.choice(&mut spec, "result", &RESULTS),
            after: builder.amount(&mut spec, "after").map(|seconds| (seconds, builder.lasting_slot(&timer))),
            when: builder.condition(&mut spec, "when"),
            place: spec.place(),
        });
        if spec.table.get("after").is_some() {
            builder.slot_holds(&timer, Holds::Time);
        }
        *twins += usize::from(["after", "delay"].iter().any(|field| spec.table.get(field).is_some()));
        builder.close(spec);
    }
    compiled
}
