//! Stopping scripts at a line.
//!
//! Luau calls back at the lines that are marked in its bytecode. Those are the breakpoints, or every line during a
//! step, so other code runs at full speed. Any thread may change a [`Debugger`]; each state catches up by itself.

mod evaluate;
mod stop;
mod variables;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use self::stop::{Frame, FrameKind, Stop, StopReason};
pub use self::variables::{Contents, Variable};
use crate::Scripts;
use crate::load::compile;
use crate::load::rewrite::is_helper;
use crate::vm::{CallContext, Lua, Pinned, Slot};
use gumption_core::base::source::MemorySource;
use gumption_core::base::value::Agent;

/// How a stopped script goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resume {
    /// Until a breakpoint or a pause.
    Continue,
    /// As if it had not stopped, so a step that is under way goes on. For a breakpoint whose condition is false.
    Ignore,
    /// To the next line, in whatever function.
    StepIn,
    /// To the next line of this function or its caller. After the end of a callback that is the same agent's next one.
    StepOver,
    /// To the next line of the caller.
    StepOut,
}

/// Breakpoints, and a function to call when a script stops. Clones share them, and any thread may use one.
#[derive(Clone)]
pub struct Debugger(Arc<DebuggerState>);

type OnStop = dyn Fn(&mut Stop<'_>) -> Resume + Send + Sync;

struct DebuggerState {
    on_stop: Box<OnStop>,
    wishes: Mutex<Requested>,
    /// Counts the changes of `wishes`.
    version: AtomicU64,
}

#[derive(Default)]
struct Requested {
    breakpoints: BTreeMap<String, BTreeSet<u32>>,
    is_same_file: Option<Box<FileMatcher>>,
    pause: bool,
    step: Option<Stepping>,
}

type FileMatcher = dyn Fn(&str, &str) -> bool + Send;

impl Requested {
    /// The lines that have breakpoints in the file that was loaded under this path, of those that are wanted.
    fn lines_in(&self, loaded: &str, is_wanted: impl Fn(u32) -> bool) -> BTreeSet<u32> {
        let is_same = |path: &str| self.is_same_file.as_ref().map_or(path == loaded, |is_same| is_same(path, loaded));
        let files =
            self.breakpoints.iter().filter(|(path, lines)| lines.iter().any(|at| is_wanted(*at)) && is_same(path));
        files.flat_map(|(_, lines)| lines.iter().copied().filter(|line| is_wanted(*line))).collect()
    }
}

#[derive(Clone, Copy)]
struct Stepping {
    kind: Resume,
    depth: i32,
    entries: u32,
    agent: Option<Agent>,
    /// The callback or test in which it began is over.
    has_ended: bool,
}

impl Stepping {
    fn has_arrived(&self, lua: Lua<'_>) -> bool {
        match self.kind {
            _ if lua.entries() < self.entries => true,
            Resume::StepOut if self.has_ended && self.entries > 1 => false,
            _ if self.has_ended => self.agent.is_none() || lua.running_agent() == self.agent,
            Resume::StepOver => lua.stack_depth() <= self.depth,
            Resume::StepOut => lua.stack_depth() < self.depth,
            _ => true,
        }
    }
}

impl Debugger {
    /// `on_stop` runs on the script's own thread, which stands still until it returns. That time and the work of
    /// looking at the script count against no limit.
    pub fn new(on_stop: impl Fn(&mut Stop<'_>) -> Resume + Send + Sync + 'static) -> Self {
        Self(Arc::new(DebuggerState {
            on_stop: Box::new(on_stop),
            wishes: Mutex::default(),
            version: AtomicU64::new(1),
        }))
    }

    /// Replaces the breakpoints of the file with this path in the project, loaded or not. Lines count from 1, and
    /// only those that [`Debugger::breakpoint_line`] gives are sure to stop.
    pub fn set_breakpoints(&self, path: &str, lines: &[u32]) {
        self.change(|wishes| drop(wishes.breakpoints.insert(path.into(), lines.iter().copied().collect())));
    }

    /// Says how to tell whether a path given to [`Debugger::set_breakpoints`] and a path that a script was loaded
    /// under mean one file, as they may through a link or in other letter case. Until then, and after
    /// [`Debugger::clear`], they must be equal. The function must not use this debugger.
    pub fn match_files(&self, is_same: impl Fn(&str, &str) -> bool + Send + 'static) {
        self.change(|wishes| wishes.is_same_file = Some(Box::new(is_same)));
    }

    /// Stops at the next line of Lua that runs.
    pub fn pause(&self) {
        self.change(|wishes| wishes.pause = true);
    }

    /// Forgets all breakpoints, and any pause or step that is under way.
    pub fn clear(&self) {
        self.change(|wishes| *wishes = Requested::default());
    }

    /// Where a breakpoint on this line of a file's text belongs: the first line from it that has code, or the first
    /// in the body for the head of a callback. `None` if there is none, or the text has a syntax error.
    pub fn breakpoint_line(text: &str, line: u32) -> Option<u32> {
        let scripts = Scripts::new(MemorySource::new());
        scripts.set_debugger(&Self::new(|_| Resume::Continue));
        let find = |lua: Lua<'_>| {
            let file = compile::push_function(lua, "file", text.as_bytes())?;
            let found = lua.mark_line(file, line.max(1), false);
            let is_head = |line: &u32| text.lines().nth(*line as usize - 1).is_some_and(is_head_of_callback);
            Ok(found.filter(is_head).and_then(|head| lua.mark_line(file, head + 1, false)).or(found))
        };
        scripts.vm_handle().enter(CallContext::Load, find).ok()?.filter(|line| *line as usize <= text.lines().count())
    }

    fn wishes(&self) -> MutexGuard<'_, Requested> {
        self.0.wishes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Requested)) {
        change(&mut self.wishes());
        self.0.version.fetch_add(1, Ordering::Release);
    }
}

impl fmt::Debug for Debugger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Debugger").finish_non_exhaustive()
    }
}

fn code_of(line: &str) -> &str {
    line.split("--").next().unwrap_or(line).trim_end()
}

/// Such a line runs when the file loads, but a breakpoint on it is meant for the callback.
fn is_head_of_callback(line: &str) -> bool {
    let parameters = code_of(line).rsplit_once("function(").and_then(|(_, rest)| rest.strip_suffix(')'));
    parameters.is_some_and(|parameters| !parameters.contains(')'))
}

impl Scripts {
    /// Lets a debugger stop these scripts, and those from [`Scripts::afresh`]. It sees only the files that are loaded
    /// after this call, which keep the names of their locals and inline no function.
    pub fn set_debugger(&self, debugger: &Debugger) {
        // Only a state that a panic left unusable refuses, and that runs nothing more.
        let _ = self.vm_handle().enter(CallContext::Load, |lua| {
            lua.store().debug.debugger.replace(Some(debugger.clone()));
            lua.store().debug.version.set(0);
            lua.store().files.debuggable.set(true);
            lua.install_debug_hooks();
            Ok(())
        });
    }
}

/// What one state keeps for its debugger.
#[derive(Default)]
pub(crate) struct Debuggee {
    debugger: RefCell<Option<Debugger>>,
    files: RefCell<Vec<Marks>>,
    /// The version of the wishes that the marks follow, or 0.
    version: Cell<u64>,
    is_stepping: Cell<bool>,
    /// Code that the debugger itself runs does not stop.
    is_stopped: Cell<bool>,
}

struct Marks {
    path: String,
    function: Pinned,
    line_count: u32,
    marked: BTreeSet<u32>,
}

impl Debuggee {
    pub fn debugger(&self) -> Option<Debugger> {
        self.debugger.borrow().clone()
    }
}

/// Notes a file that has been compiled and is about to run.
pub(crate) fn loaded(lua: Lua<'_>, path: &str, text: &str, function: Slot) {
    let debuggee = &lua.store().debug;
    if debuggee.debugger.borrow().is_some() {
        let (function, line_count) = (lua.pin(function), text.lines().count() as u32);
        debuggee.files.borrow_mut().push(Marks { path: path.into(), function, line_count, marked: BTreeSet::new() });
        debuggee.version.set(0);
        catch_up(lua);
    }
}

/// Makes the marks follow the wishes.
pub(crate) fn catch_up(lua: Lua<'_>) {
    let debuggee = &lua.store().debug;
    let version = debuggee.debugger.borrow().as_ref().map_or(0, |debugger| debugger.0.version.load(Ordering::Acquire));
    if debuggee.version.replace(version) == version {
        return;
    }
    let Some(debugger) = debuggee.debugger() else { return };
    let wishes = debugger.wishes();
    debuggee.is_stepping.set(wishes.step.is_some());
    for file in &mut *debuggee.files.borrow_mut() {
        let wanted = match wishes.pause || wishes.step.is_some() {
            true => (1..=file.line_count).collect(),
            false => wishes.lines_in(&file.path, |_| true),
        };
        let remark = |lua: Lua<'_>| {
            let function = lua.fetch(file.function);
            // A line without code stands for the next that has some, so all go before any come back.
            for (lines, is_marked) in [(&file.marked, false), (&wanted, true)] {
                lines.iter().for_each(|line| _ = lua.mark_line(function, *line, is_marked));
            }
            Ok(())
        };
        if wanted != file.marked && lua.aside(remark).is_ok() {
            file.marked = wanted;
        }
    }
}

/// Called at the start of each entry into the state.
pub(crate) fn before_entry(lua: Lua<'_>) {
    catch_up(lua);
    let debuggee = &lua.store().debug;
    if debuggee.is_stepping.get()
        && let Some(debugger) = debuggee.debugger()
        && let Some(step) = &mut debugger.wishes().step
    {
        step.has_ended |= lua.entries() <= step.entries;
    }
}

/// A script passes over the lines before the wait that it goes on from. A parameter that lowering added says so.
fn is_on_its_way_back(lua: Lua<'_>) -> bool {
    let depth = lua.stack_depth();
    let is_counter = |name: String| is_helper(&name) && name.ends_with("pc");
    let finds_counter = |lua: Lua<'_>| (1..).map_while(|nth| lua.push_local(depth, nth)).any(is_counter);
    lua.aside(|lua| Ok(finds_counter(lua) && lua.number_at(lua.top()) != Some(0.0))) == Ok(true)
}

/// Called at each marked line.
pub(crate) fn at_line(lua: Lua<'_>) {
    let debuggee = &lua.store().debug;
    let Some(debugger) = debuggee.debugger().filter(|_| !debuggee.is_stopped.get()) else { return };
    let Some(place) = lua.activation(lua.stack_depth()).and_then(|innermost| lua.place(innermost.line?)) else {
        return;
    };
    if is_on_its_way_back(lua) {
        return;
    }
    let reason = match &*debugger.wishes() {
        Requested { pause: true, .. } => StopReason::Pause,
        Requested { step: Some(step), .. } if step.has_arrived(lua) => StopReason::Step,
        wishes if !wishes.lines_in(place.file(), |line| line == place.line()).is_empty() => StopReason::Breakpoint,
        _ => return,
    };
    debuggee.is_stopped.set(true);
    let mut stop = Stop::new(lua, reason, place);
    let is_meant = reason != StopReason::Breakpoint || !stop.only_defines_callback();
    let resume = if is_meant { (debugger.0.on_stop)(&mut stop) } else { Resume::Ignore };
    drop(stop);
    debuggee.is_stopped.set(false);
    if resume != Resume::Ignore {
        let (depth, entries, agent) = (lua.stack_depth(), lua.entries(), lua.running_agent());
        let step = Stepping { kind: resume, depth, entries, agent, has_ended: false };
        debugger.change(|wishes| {
            wishes.pause &= reason != StopReason::Pause;
            wishes.step = (resume != Resume::Continue).then_some(step);
        });
    }
    catch_up(lua);
}
