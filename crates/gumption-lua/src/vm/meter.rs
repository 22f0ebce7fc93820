//! Counts steps and memory, and stops a script that has used its share.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::{mem, ptr};

use mlua::ffi;

use super::layout::STRING_OVERHEAD;
use super::patrol::{Hazards, Hook, Patrol};
use super::{Core, Lua};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::limits::Limits;

/// One callback may allocate this fraction of `lua_memory`. What else is in the heap depends on when the collector
/// last ran, so only a share of its own stops a runaway callback at the same point on every run.
const CALLBACK_SHARE: usize = 8;
/// Loading may allocate this many bytes for each step that it is allowed.
const BYTES_PER_LOAD_STEP: u64 = 16;
/// Luau asks for small objects by the page. Larger requests are single objects, which are refused before they are made.
const LARGEST_PAGE: usize = 64 << 10;
const ALIGNMENT: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spent {
    Nothing,
    Allowance,
    Memory,
}

/// What the innermost frame has left.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    steps: i64,
    /// How many more steps need only be counted: they cannot nest too deeply, and the patrol is not due.
    quiet: i64,
    patrol: Patrol,
    /// What each step counts for beyond itself, while a costly pattern is matched.
    toll: u32,
    bytes: i64,
    step_limit: u64,
    depth_limit: u32,
    /// The depth of the Lua stack when the frame opened.
    floor: i32,
    is_callback: bool,
    spent: Spent,
}

impl Budget {
    #[inline]
    fn new(limits: &Limits, is_callback: bool, memory: usize, floor: i32, mut patrol: Patrol) -> Self {
        let step_limit = if is_callback { limits.steps_per_callback } else { limits.steps_per_load };
        let steps = i64::try_from(step_limit).unwrap_or(i64::MAX);
        let bytes = i64::try_from(Self::allowance(is_callback, step_limit, memory)).unwrap_or(i64::MAX);
        let quiet = patrol.pass(limits.call_depth / 2).into();
        let (depth_limit, spent) = (limits.call_depth, Spent::Nothing);
        Self { steps, quiet, patrol, toll: 0, bytes, step_limit, depth_limit, floor, is_callback, spent }
    }

    #[inline]
    fn allowance(is_callback: bool, steps: u64, memory: usize) -> u64 {
        let share = (memory / CALLBACK_SHARE) as u64;
        if is_callback { share } else { steps.saturating_mul(BYTES_PER_LOAD_STEP).max(memory as u64) }
    }

    fn take(&mut self, steps: usize) {
        self.steps = self.steps.saturating_sub(i64::try_from(steps).unwrap_or(i64::MAX)).max(-1);
    }

    fn end_quiet(&mut self) {
        self.patrol.take_back(mem::take(&mut self.quiet) as u16);
    }

    fn spend(&mut self, what: Spent) {
        if self.steps >= 0 {
            (self.steps, self.spent) = (-1, what);
        }
    }
}

pub(super) struct Meter {
    budget: Cell<Budget>,
    pub hazards: Hazards,
    pub hook: Hook,
    /// Bytes held, garbage included.
    held: Cell<usize>,
    limit: Cell<usize>,
    /// Above this many bytes a full collection is due, so that garbage alone does not reach the limit.
    crowded_at: Cell<usize>,
}

impl Meter {
    pub fn new() -> Self {
        Self {
            budget: Cell::new(Self::unlimited()),
            hazards: Hazards::default(),
            hook: Hook::default(),
            held: Cell::new(0),
            limit: Cell::new(usize::MAX),
            crowded_at: Cell::new(usize::MAX),
        }
    }

    fn unlimited() -> Budget {
        let mut limits = Limits::default();
        limits.steps_per_load = u64::MAX;
        Budget::new(&limits, false, usize::MAX, 0, Patrol::default())
    }

    /// What a frame begins with.
    #[inline]
    pub fn fresh(&self, limits: &Limits, is_callback: bool, floor: i32) -> Budget {
        Budget::new(limits, is_callback, self.limit.get(), floor, self.hazards.patrol(is_callback))
    }

    pub fn set_memory_limit(&self, bytes: usize) {
        self.limit.set(bytes);
        self.crowded_at.set(bytes / 4 * 3);
    }

    #[inline]
    pub fn swap(&self, budget: Budget) -> Budget {
        let old = self.budget.replace(budget);
        if old.patrol.is_looking() != budget.patrol.is_looking() {
            self.hook.switch(budget.patrol.is_looking());
        }
        old
    }

    /// Counts the effort of an instruction that the patrol has looked at.
    pub fn add_effort(&self, effort: usize) {
        self.change(|budget| {
            let steps = budget.patrol.add(effort);
            budget.take(steps);
        });
    }

    /// Sends the patrol more often, now that the script can reach something of this many bytes, or has longer code.
    pub fn beware(&self, size: usize) {
        let mut budget = self.budget.get();
        budget.end_quiet();
        if budget.patrol.tighten(self.hazards.longest_gap(budget.is_callback, size)) {
            self.swap(budget);
        }
    }

    #[inline]
    fn change<T>(&self, change: impl FnOnce(&mut Budget) -> T) -> T {
        let mut budget = self.budget.get();
        let result = change(&mut budget);
        self.budget.set(budget);
        result
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.budget.get().steps < 0
    }

    #[inline]
    pub fn wants_collection(&self) -> bool {
        self.budget.get().spent != Spent::Nothing || self.held.get() > self.crowded_at.get()
    }

    /// Runs a full collection, which may itself need a little memory.
    pub fn collect(&self, collect: impl FnOnce()) {
        let (limit, budget) = (self.limit.replace(usize::MAX), self.swap(Self::unlimited()));
        collect();
        self.swap(budget);
        self.set_memory_limit(limit);
        self.crowded_at.set(self.crowded_at.get().max(self.held.get().saturating_add(limit / 16)));
    }

    pub fn floor(&self) -> i32 {
        self.budget.get().floor
    }

    /// Why the frame had to stop.
    pub fn complaint(&self) -> Error {
        let Budget { step_limit, is_callback, spent, .. } = self.budget.get();
        let (memory, field) = (self.limit.get(), if is_callback { "steps_per_callback" } else { "steps_per_load" });
        match spent {
            Spent::Nothing => Limits::reached("the script ran too long; is there an endless loop?", step_limit, field),
            Spent::Allowance if is_callback => {
                Limits::reached("the function took more than an eighth of the scripts' memory", memory, "lua_memory")
            }
            Spent::Allowance => Limits::reached("the script allocated too much", step_limit, field),
            Spent::Memory => Limits::reached("the scripts are out of memory", memory, "lua_memory"),
        }
    }
}

impl Lua<'_> {
    /// Counts work that Luau's own counting does not see.
    pub fn charge(self, steps: usize) -> Result<()> {
        self.core.meter.change(|budget| budget.take(steps));
        if self.core.meter.is_spent() { Err(self.core.meter.complaint()) } else { Ok(()) }
    }

    /// Runs `body` with each step counting for `toll` more.
    pub fn with_toll<T>(self, toll: usize, body: impl FnOnce() -> T) -> T {
        /// Ends the toll also when a Lua error passes.
        struct Toll<'m>(&'m Meter, u32);
        impl Drop for Toll<'_> {
            fn drop(&mut self) {
                self.0.change(|budget| budget.toll = self.1);
            }
        }
        if toll == 0 {
            return body();
        }
        let _outer = self.core.meter.change(|budget| {
            budget.end_quiet();
            Toll(&self.core.meter, mem::replace(&mut budget.toll, u32::try_from(toll).unwrap_or(u32::MAX)))
        });
        body()
    }

    /// Counts memory that Rust keeps for as long as the state lives.
    pub fn retain(self, bytes: usize) -> Result<()> {
        let meter = &self.core.meter;
        if meter.held.get().saturating_add(bytes) > meter.limit.get() {
            meter.change(|budget| budget.spend(Spent::Memory));
            return Err(meter.complaint());
        }
        meter.held.set(meter.held.get() + bytes);
        Ok(())
    }
}

/// Luau calls this at each call, return and loop pass, and while it matches a pattern. Once the budget is spent it
/// raises every time, so `pcall` cannot keep a script going.
pub(super) unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collector: c_int) {
    if collector >= 0 {
        return;
    }
    // SAFETY: Luau calls it inside a protected call, at a point where raising is allowed.
    unsafe {
        let core = Core::of(state);
        let budget = &mut *core.meter.budget.as_ptr();
        budget.steps -= 1;
        budget.quiet -= 1;
        if (budget.steps | budget.quiet) < 0 {
            Lua::new(state, core).review();
        }
    }
}

impl Lua<'_> {
    /// What the quiet steps leave out.
    #[inline(never)]
    fn review(self) {
        let (meter, depth) = (&self.core.meter, self.stack_depth());
        let mut budget = meter.budget.get();
        let unseen = budget.patrol.step();
        budget.take(unseen + budget.toll as usize);
        let room = i64::from(budget.depth_limit) - i64::from(depth - budget.floor);
        // A step can go two calls deeper, through a library function.
        let quiet = if budget.toll > 0 { 0 } else { u32::try_from(room / 2).unwrap_or(0) };
        budget.quiet = budget.patrol.pass(quiet).into();
        meter.swap(budget);
        if budget.steps < 0 {
            self.raise(meter.complaint());
        }
        if room < 0 {
            let what = "calls are nested too deeply; is there an endless recursion?";
            self.raise(Limits::reached(what, budget.depth_limit, "call_depth"));
        }
    }
}

pub(super) unsafe extern "C-unwind" fn count_allocation(
    state: *mut ffi::lua_State,
    _block: *mut c_void,
    old_size: usize,
    new_size: usize,
    _category: u8,
    kind: c_int,
    _tag: c_int,
) {
    // SAFETY: Luau calls it under the lock.
    let core = unsafe { Core::of(state) };
    core.meter.change(|budget| {
        budget.bytes -= new_size.saturating_sub(old_size) as i64;
        if budget.bytes < 0 {
            budget.spend(Spent::Allowance);
        }
    });
    match kind {
        ffi::LUA_TSTRING => core.note_operand(new_size.saturating_sub(STRING_OVERHEAD)),
        _ => core.note_block(new_size),
    }
}

pub(super) unsafe extern "C" fn allocate(
    core: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
) -> *mut c_void {
    // SAFETY: this is the pointer that `Core::open` gave to `lua_newstate`.
    let meter = unsafe { &(*core.cast::<Core>()).meter };
    let old_size = if block.is_null() { 0 } else { old_size };
    let growth = new_size.saturating_sub(old_size);
    let refusal = if growth > LARGEST_PAGE && growth as u64 > meter.budget.get().bytes.max(0) as u64 {
        Some(if meter.budget.get().is_callback { Spent::Allowance } else { Spent::Memory })
    } else {
        (growth > 0 && meter.held.get().saturating_add(growth) > meter.limit.get()).then_some(Spent::Memory)
    };
    if let Some(what) = refusal {
        meter.change(|budget| budget.spend(what));
        return ptr::null_mut();
    }
    let (Ok(old), Ok(new)) =
        (Layout::from_size_align(old_size, ALIGNMENT), Layout::from_size_align(new_size, ALIGNMENT))
    else {
        return ptr::null_mut();
    };
    // SAFETY: Luau gives back each block with the size that it asked for, and no size here is zero.
    let moved = unsafe {
        match (old_size, new_size) {
            (0, 0) => ptr::null_mut(),
            (0, _) => alloc::alloc(new),
            (_, 0) => {
                alloc::dealloc(block.cast(), old);
                ptr::null_mut()
            }
            _ => alloc::realloc(block.cast(), old, new_size),
        }
    };
    if new_size == 0 || !moved.is_null() {
        meter.held.set(meter.held.get() - old_size + new_size);
    }
    moved.cast()
}
