//! `ai.script`: a function that waits in the middle. Its language runs it from one wait to the next, and this waits.

mod compile;
mod explain;

use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

pub(crate) use self::compile::KINDS;
pub use self::compile::{BEHAVIOURS_FIELD, SCRIPTS_FIELD};
use crate::base::digest::then;
use crate::base::memory::Column;
use crate::base::report::ExitReason;
use crate::base::value::{Agent, Table, Text, Value};
use crate::runtime::brain::{NodeId, PendingCommand, Program, Reading, ScriptFrame, Slot};
use crate::runtime::state::{SLACK, is_due};
use crate::runtime::update::{AgentContext, Because, Function, NodeLogic, Resumable, Status, WaitRequest};
use crate::spatial;

/// The key of the child for a wait such as `self:move_to` is this and its kind.
const METHOD_PREFIX: &str = "self:";

pub(crate) struct ScriptLeaf {
    function: Function,
    stage: Slot,
    /// The end of a time, or of a timeout.
    until: Slot,
    tables: Column,
    /// For `self:act`, if it has any.
    pending: Option<PendingCommand>,
    /// By the indices of their code and their site.
    conditions: BTreeMap<(usize, usize), Reading>,
    /// By their keys.
    children: BTreeMap<Text, NodeId>,
}

/// What the script waits for.
#[derive(Clone, Copy, PartialEq)]
enum ScriptStage {
    Start,
    Time,
    Condition,
    Function,
    /// Its name is the last value in the stash.
    Message,
    Act,
    /// The tag of the child.
    Child(u64),
    Succeeded,
    Failed,
    Faulted,
}

impl ScriptStage {
    /// Saves hold these numbers. A child's tag is added to their count.
    const NUMBERED: [Self; 9] = [
        Self::Start,
        Self::Time,
        Self::Condition,
        Self::Function,
        Self::Message,
        Self::Act,
        Self::Succeeded,
        Self::Failed,
        Self::Faulted,
    ];
    const FIRST_CHILD: u64 = 16;

    #[inline]
    fn of(word: u64) -> Self {
        let numbered = usize::try_from(word).ok().and_then(|number| Self::NUMBERED.get(number));
        numbered.copied().unwrap_or(Self::Child(word.wrapping_sub(Self::FIRST_CHILD)))
    }

    #[inline]
    fn word(self) -> u64 {
        match self {
            Self::Child(tag) => tag + Self::FIRST_CHILD,
            _ => Self::NUMBERED.iter().position(|stage| *stage == self).unwrap_or(0) as u64,
        }
    }
}

type Results = SmallVec<[Value; 1]>;

/// Tells a wait from the others of its script, and from itself when another line has run its function.
#[inline]
fn wait_key(cx: &AgentContext<'_>, id: NodeId) -> u64 {
    cx.stash(id).map_or(0, |stash| stash.words.iter().copied().fold(0, then))
}

/// Counts the wait, unless it has been counted in this tick. Then it goes on in the next, as a loop's next pass does,
/// so that no loop around it can hold up a tick.
#[inline]
fn once_a_tick(cx: &mut AgentContext<'_>, id: NodeId) -> bool {
    let is_first = cx.count_wait(id, wait_key(cx, id));
    cx.stays_awake |= !is_first;
    is_first
}

impl ScriptLeaf {
    #[inline]
    fn resumable(&self) -> &dyn Resumable {
        self.function.as_resumable().expect("`compile` takes no other function")
    }

    fn program(&self) -> &Program {
        self.resumable().program()
    }

    #[inline]
    fn stage(&self, cx: &AgentContext<'_>) -> ScriptStage {
        ScriptStage::of(cx.slot(self.stage))
    }

    fn condition(&self, cx: &AgentContext<'_>, id: NodeId) -> Option<&Reading> {
        let ScriptFrame { code, site } = self.program().innermost(&cx.stash(id)?.words)?;
        self.conditions.get(&(code, site))
    }

    fn child(&self, cx: &AgentContext<'_>, id: NodeId, tag: u64) -> Option<NodeId> {
        cx.running_child(id).or_else(|| self.children.values().copied().find(|child| cx.brain.node(*child).tag == tag))
    }

    #[inline]
    fn is_over(&self, cx: &mut AgentContext<'_>) -> bool {
        cx.slot_number(self.until).is_some_and(|deadline| cx.reached(deadline))
    }

    /// Goes on waiting, or gives the results of the wait. `holds` is what a function has just said, if it has.
    #[inline]
    fn wait(&self, cx: &mut AgentContext<'_>, id: NodeId, holds: Option<bool>) -> Result<Results, Status> {
        let succeeded = match self.stage(cx) {
            ScriptStage::Start => {
                self.drop_tables(cx);
                return Ok(Results::new());
            }
            ScriptStage::Time if self.is_over(cx) && once_a_tick(cx, id) => return Ok(Results::new()),
            ScriptStage::Time => None,
            ScriptStage::Function if holds.is_none() => return Ok(Results::new()),
            stage @ (ScriptStage::Condition | ScriptStage::Function | ScriptStage::Message) => {
                let holds = match stage {
                    ScriptStage::Condition => self.condition(cx, id).is_some_and(|condition| cx.holds(condition)),
                    _ => holds == Some(true),
                };
                if stage == ScriptStage::Function {
                    cx.poll(id);
                }
                ((holds || self.is_over(cx)) && once_a_tick(cx, id)).then_some(holds)
            }
            ScriptStage::Child(_) if cx.running_child(id).is_none() && !once_a_tick(cx, id) => None,
            ScriptStage::Act => {
                let status = self.pending.as_ref().and_then(|pending| pending.status(cx));
                (status != Some(Status::Running)).then_some(status == Some(Status::Success))
            }
            ScriptStage::Child(tag) => {
                let status = self.child(cx, id, tag).map(|child| cx.run(child));
                (status != Some(Status::Running)).then_some(status == Some(Status::Success))
            }
            ScriptStage::Succeeded => return Err(Status::Success),
            ScriptStage::Failed => return Err(cx.fail(id, "returned false")),
            ScriptStage::Faulted => return Err(cx.note_error(id)),
        };
        succeeded.map(|succeeded| smallvec![succeeded.into()]).ok_or(Status::Running)
    }

    /// Runs the function up to its next wait, and begins that. Gives what its condition said, if that is a function.
    fn advance(&self, cx: &mut AgentContext<'_>, id: NodeId, results: &[Value]) -> Option<bool> {
        let before = self.stage(cx);
        match (before, &self.pending) {
            (ScriptStage::Message, _) => drop(cx.stash_mut(id).values.pop()),
            (ScriptStage::Act, Some(pending)) => pending.cancel(cx),
            _ => {}
        }
        if let Some(profiler) = &mut cx.out.profiler {
            profiler.entered_script(id);
        }
        let outer = std::mem::replace(&mut cx.node, id);
        let request = self.resumable().resume(cx, self.tables, results);
        cx.node = outer;
        let holds = if let Ok(WaitRequest::Function { holds, .. }) = request { Some(holds) } else { None };
        let stage = match request {
            Ok(WaitRequest::Function { .. }) if before == ScriptStage::Function && results.is_empty() => {
                ScriptStage::Function
            }
            Ok(request) => self.begin(cx, id, request),
            Err(error) => {
                cx.report(id, error);
                ScriptStage::Faulted
            }
        };
        cx.set_slot_quietly(self.stage, stage.word());
        holds
    }

    #[inline]
    fn begin(&self, cx: &mut AgentContext<'_>, id: NodeId, request: WaitRequest) -> ScriptStage {
        let (stage, seconds) = match request {
            WaitRequest::End { succeeded } => {
                (if succeeded { ScriptStage::Succeeded } else { ScriptStage::Failed }, None)
            }
            WaitRequest::Time(seconds) => (ScriptStage::Time, seconds),
            WaitRequest::Condition { timeout } => (ScriptStage::Condition, timeout),
            WaitRequest::Function { timeout, .. } => (ScriptStage::Function, timeout),
            WaitRequest::Message { name, timeout } => {
                cx.stash_mut(id).values.push(name.into());
                (ScriptStage::Message, timeout)
            }
            WaitRequest::Act { name, arguments } => (self.act(cx, name, arguments), None),
            WaitRequest::Leaf { kind, place, options } => {
                let mut keys = self.children.keys();
                let key = keys.find(|key| key.strip_prefix(METHOD_PREFIX) == Some(kind));
                (key.map_or(ScriptStage::Faulted, |key| self.run_child(cx, key, Some((place, options)))), None)
            }
            WaitRequest::Behaviour(key) => (self.run_child(cx, &key, None), None),
        };
        cx.set_slot_quietly(self.until, 0);
        if let Some(seconds) = seconds {
            if stage == ScriptStage::Time && seconds <= SLACK {
                once_a_tick(cx, id);
            }
            // As `schedule` does it, but for each wait and not for the slot that they share.
            let is_again = is_due(cx.moment + seconds, cx.now) && cx.is_counted(id, wait_key(cx, id));
            cx.set_deadline(self.until, if is_again { cx.now } else { cx.moment } + seconds);
        }
        stage
    }

    fn act(&self, cx: &mut AgentContext<'_>, name: Text, arguments: Table) -> ScriptStage {
        let Some(pending @ PendingCommand { computed_name: Some(its_name), computed_args: Some(args), .. }) =
            &self.pending
        else {
            return ScriptStage::Faulted;
        };
        cx.store(*its_name, name);
        cx.store(*args, arguments);
        pending.start(cx);
        ScriptStage::Act
    }

    /// A move is given its place and its options.
    fn run_child(&self, cx: &mut AgentContext<'_>, key: &str, arguments: Option<(Value, Table)>) -> ScriptStage {
        let Some(child) = self.children.get(key) else { return ScriptStage::Faulted };
        if let Some((place, options)) = arguments {
            spatial::steer(cx, *child, place, options);
        }
        ScriptStage::Child(cx.brain.node(*child).tag)
    }

    fn drop_tables(&self, cx: &mut AgentContext<'_>) {
        if cx.block.memory.table(self.tables, cx.lane).is_some_and(|tables| !tables.is_empty()) {
            cx.store(self.tables, Table::new());
        }
    }
}

impl NodeLogic for ScriptLeaf {
    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let mut holds = None;
        while !cx.is_frozen(id) {
            match self.wait(cx, id, holds) {
                Ok(results) => holds = self.advance(cx, id, &results),
                Err(status) => return status,
            }
        }
        cx.stays_awake = true;
        Status::Running
    }

    /// It goes on at once, so that a loop hears each of a tick's messages.
    fn hear(&self, cx: &mut AgentContext<'_>, id: NodeId, name: &str, data: &Value, sender: Option<Agent>) {
        let awaited =
            cx.stash(id).filter(|_| self.stage(cx) == ScriptStage::Message).and_then(|stash| stash.values.last());
        if awaited.and_then(Value::as_str) == Some(name) && !cx.is_frozen(id) {
            self.advance(cx, id, &[true.into(), data.clone(), sender.into()]);
        }
    }

    fn leave(&self, cx: &mut AgentContext<'_>, _: NodeId, _: ExitReason) {
        self.drop_tables(cx);
    }

    fn can_go_on(&self, words: &[u64]) -> bool {
        let is_own = |frame: ScriptFrame| self.program().0[frame.code].hash == self.program().0[0].hash;
        let mut frames = words.chunks(ScriptFrame::WORDS).map(|words| self.program().frame(words));
        frames.next().is_none_or(|first| first.is_some_and(is_own)) && frames.all(|frame| frame.is_some())
    }

    fn awaited(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Because> {
        self.explain(cx, id)
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, id: NodeId, _: NodeId) -> Option<Because> {
        self.explain(cx, id).map(|Because { text, place }| Because { text: format!("its script {text}"), place })
    }
}
