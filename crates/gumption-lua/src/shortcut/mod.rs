//! Runs the simple parts of callbacks without entering Luau, which costs more than a short function's own work.
//!
//! When a file loads, `sketch` turns each function that takes `self` into a few operations: arithmetic, comparisons,
//! branches, and reads and writes of keys. At its first call, this module looks up the names in them. `run` then
//! carries them out.
//!
//! Whatever else a call reaches, be it a loop, a method or a mistake, makes it give up: its writes are undone, and Luau
//! runs the function from the start. So giving up is always right, and errors are reported by Luau alone.

mod op;
mod run;
mod sketch;

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use self::op::{LONGEST_TEXT, Op, Outer, Program, Scalar};
pub(crate) use self::sketch::Sketch;
use crate::bind::handle::Handle;
use crate::bind::maths;
use crate::load::origin;
use crate::vm::{CallContext, Item, Lua, Pinned, Returns, Slot, VmHandle};
use gumption_core::base::value::Type;
use gumption_core::expr::MathFunction;
use gumption_core::runtime::brain::Compiled;
use gumption_core::runtime::update::{AgentContext, Reply};

/// No operation would count for more steps in Luau.
const STEPS_PER_OP: u64 = 4;
/// Limits below these could stop even a function without loops or tables.
const LEAST_CALL_DEPTH: u32 = 4;
const LEAST_DATA_SIZE: usize = 4 * LONGEST_TEXT;

#[derive(Default)]
pub(crate) struct Sketches {
    /// Those of every loaded file, by number.
    pub all: RefCell<Vec<Sketch>>,
    /// A weak table from each function to another that lists its sketch's number and the values of its outer names.
    listers: Cell<Pinned>,
    is_stopped: Arc<AtomicBool>,
}

impl Sketches {
    /// Sends every call through Luau from now on.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

pub(crate) fn install(lua: Lua<'_>) {
    lua.store().sketches.listers.set(origin::weak_table(lua));
}

/// What rewritten code calls with a function and its lister. Returns the function.
pub(crate) fn offer(lua: Lua<'_>) -> Returns {
    if origin::is_noting(lua) {
        let listers = lua.fetch(lua.store().sketches.listers.get());
        lua.push_copy(1);
        lua.push_copy(2);
        lua.set(listers);
    }
    lua.truncate(1);
    Ok(1)
}

pub(crate) struct Shortcut {
    /// For the first brain that called. The weak pointer keeps its address from being given to another.
    bound: OnceLock<Option<(Weak<Compiled>, Program)>>,
    is_stopped: Arc<AtomicBool>,
}

impl Shortcut {
    pub fn new(lua: Lua<'_>) -> Self {
        Self { bound: OnceLock::new(), is_stopped: lua.store().sketches.is_stopped.clone() }
    }

    /// Calls the function with `self` and perhaps a number. `None` means that nothing was done.
    #[inline]
    pub fn call(
        &self,
        vm_handle: &VmHandle,
        function: Pinned,
        cx: &mut AgentContext<'_>,
        number: Option<f64>,
    ) -> Option<Reply> {
        if self.is_stopped.load(Ordering::Relaxed) {
            return None;
        }
        let (brain, program) = self.bound.get().unwrap_or_else(|| self.bind(vm_handle, function, cx)).as_ref()?;
        let limits = cx.limits();
        let is_safe = std::ptr::eq(brain.as_ptr(), cx.brain)
            && limits.steps_per_callback >= STEPS_PER_OP * program.ops.len() as u64
            && limits.call_depth >= LEAST_CALL_DEPTH
            && limits.data_size >= LEAST_DATA_SIZE;
        if is_safe { program.run(cx, number) } else { None }
    }

    #[cold]
    fn bind(
        &self,
        vm_handle: &VmHandle,
        function: Pinned,
        cx: &AgentContext<'_>,
    ) -> &Option<(Weak<Compiled>, Program)> {
        // Not inside `get_or_init`: a thread that holds the door could be waiting for that.
        let program = vm_handle.enter(CallContext::Export, |lua| Ok(program_of(lua, function, cx))).ok().flatten();
        self.bound.get_or_init(|| Some((Arc::downgrade(&cx.instance.brain.compiled), program?)))
    }
}

/// The function's sketch with its names looked up, unless it would always give up.
fn program_of(lua: Lua<'_>, function: Pinned, cx: &AgentContext<'_>) -> Option<Program> {
    let listers = lua.fetch(lua.store().sketches.listers.get());
    lua.push_pinned(function);
    let lister = Some(lua.get(listers)).filter(|lister| lua.item(*lister) == Item::Function)?;
    let list = lua.call(lister);
    let Item::Number(number) = lua.item(lua.get_item(list, 1)) else { return None };
    let sketch = lua.store().sketches.all.borrow().get(number as usize)?.program.clone();
    let mut program = Program { ops: Vec::new(), texts: sketch.texts };
    for op in sketch.ops {
        let op = look_up(lua, list, cx, op, &mut program);
        program.ops.push(op.unwrap_or(Op::GiveUp));
        lua.truncate(list);
    }
    program.can_return().then_some(program)
}

fn look_up(lua: Lua<'_>, list: Slot, cx: &AgentContext<'_>, op: Op, program: &mut Program) -> Option<Op> {
    let column = |key: &str| cx.brain.layout.find(key).filter(|column| column.ty != Type::Table);
    Some(match op {
        Op::ReadKey { to, key } => match column(&key)? {
            column if column.ty == Type::Number => Op::ReadNumber { to, column },
            column => Op::Read { to, column },
        },
        Op::WriteKey { from, key } => match column(&key)? {
            column if column.ty == Type::Number => Op::WriteNumber { from, column },
            column => Op::Write { from, column },
        },
        Op::ReadConfigKey { to, key } => Op::ReadConfig { to, index: cx.instance.config_index(&key).ok()? },
        Op::ReadOuter { to, outer } => Op::Load { to, value: constant(lua, push_outer(lua, list, &outer)?, program)? },
        Op::CallOuter { to, first, count, outer } => {
            let function = math_function(lua, push_outer(lua, list, &outer)?)?;
            (function.least..=function.most).contains(&count.into()).then_some(Op::Call {
                to,
                first,
                count,
                function,
            })?
        }
        op => op,
    })
}

/// Pushes the value, if it can never change and no metamethod has a say in it.
fn push_outer(lua: Lua<'_>, list: Slot, outer: &Outer) -> Option<Slot> {
    outer.fields.iter().try_fold(lua.get_item(list, outer.name as i32 + 2), |table, field| {
        let is_fixed = lua.item(table) == Item::Table && lua.is_frozen(table);
        is_fixed.then(|| lua.get_field(table, field)).filter(|value| lua.item(*value) != Item::Nil)
    })
}

fn constant(lua: Lua<'_>, slot: Slot, program: &mut Program) -> Option<Scalar> {
    match lua.item(slot) {
        Item::Handle(Handle::Running) => Some(Scalar::Running),
        Item::Handle(Handle::Pass) => Some(Scalar::Pass),
        Item::String if lua.length(slot) <= LONGEST_TEXT => program.text(&lua.string::<String>(slot)?),
        item => program.scalar(&crate::bind::data::scalar(item)?),
    }
}

fn math_function(lua: Lua<'_>, slot: Slot) -> Option<&'static MathFunction> {
    let math = lua.get_field(lua.push_globals(), "math");
    let portable = maths::INEXACT.iter().filter_map(|name| MathFunction::named(name));
    run::EXACT.iter().chain(portable).find(|function| lua.same(slot, lua.get_field(math, function.name)))
}
