//! Counts the steps, memory and time of a call, stops one that has used its share, and runs the collector.
//!
//! The collector would show in scripts, since it decides where a key lands that is removed and added again. So it runs
//! between calls, and inside one only all at once, when that call has allocated a lot.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr;
use std::time::{Duration, Instant};

use crate::state::Core;
use crate::{Fault, Stack, ffi};

/// The most steps between two reviews of a call.
const LONGEST_QUIET: u64 = 128;
/// The most steps between two looks at the clock. After a slow stretch it looks at every step, and then ever less often.
const LONGEST_UNTIMED: u64 = 256;
const FIRST_UNTIMED: u64 = 32;
const SLOW_STRETCH: Duration = Duration::from_millis(1);
/// Between calls the collector catches up after this many bytes.
const BYTES_PER_CATCH_UP: u64 = 64 << 10;
/// Luau asks for small objects by the page. Larger requests are single objects, which are refused before they are made.
const LARGEST_PAGE: usize = 64 << 10;
const ALIGNMENT: usize = 16;

/// What one call may use.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Loop passes, calls, returns and steps of pattern matching, and whatever is given to [`Stack::charge`].
    pub steps: u64,
    /// Nested calls.
    pub depth: u32,
    /// Bytes that the whole state may hold meanwhile, garbage included.
    pub heap: usize,
    /// Bytes that the call may hold, if that is less. They count apart from what calls without a share have made.
    pub share: Option<usize>,
    /// Bytes that the call may allocate in all, garbage included.
    pub allocation: u64,
    /// Time by the clock. No stretch between two steps counts for more than a quarter of it, so a call is not stopped
    /// because the process once stood still. A call of few steps never looks at the clock.
    pub time: Option<Duration>,
    /// What each step adds to `time`.
    pub time_per_step: Duration,
}

impl Budget {
    /// No limit but Luau's own.
    pub const UNLIMITED: Self = Self {
        steps: u64::MAX,
        depth: u32::MAX,
        heap: usize::MAX,
        share: None,
        allocation: u64::MAX,
        time: None,
        time_per_step: Duration::ZERO,
    };
}

/// A field of [`Budget`]. A script can catch the error of `Depth`, but cannot go on after any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Limit {
    Steps,
    Depth,
    Heap,
    Share,
    Allocation,
    Time,
}

/// What a call has used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// For a call that was stopped by the clock, a budget of one step less stops it at the same point.
    pub steps: u64,
    /// The limit that ended it.
    pub stopped_by: Option<Limit>,
}

/// The counts of one call.
pub(crate) struct Call<'a> {
    budget: &'a Budget,
    /// The depth of Luau's stack on which the call begins.
    floor: i32,
    /// The steps used, plus the countdown.
    granted: Cell<i64>,
    /// The limit that was reached, and after how many steps.
    stop: Cell<Option<(Limit, u64)>>,
    /// What each step counts for beyond itself, while a costly pattern is matched.
    toll: Cell<u32>,
    /// The heap's `allocated` when the call began, plus that of nested calls; and its value when a collection is due.
    origin: Cell<u64>,
    collect_at: Cell<u64>,
    clock: Cell<Option<Clock>>,
}

#[derive(Clone, Copy)]
struct Clock {
    last_look: Instant,
    counted: Duration,
    /// In steps.
    next_look: u64,
    period: u64,
}

#[derive(Default)]
pub(crate) struct Heap {
    /// Bytes held, garbage included.
    held: Cell<usize>,
    /// All the bytes that were ever allocated.
    allocated: Cell<u64>,
    /// `allocated` when the collector last worked, and `held` when it last finished.
    caught_up: Cell<u64>,
    survived: Cell<usize>,
    /// Whether Luau now counts new objects apart, as those of calls with a share.
    is_apart: Cell<bool>,
    is_collecting: Cell<bool>,
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub fn new(budget: &'a Budget, floor: i32, heap: &Heap) -> Self {
        let origin = heap.allocated.get();
        Self {
            budget,
            floor,
            granted: Cell::new(0),
            stop: Cell::new(None),
            toll: Cell::new(0),
            origin: Cell::new(origin),
            collect_at: Cell::new(origin.saturating_add(Self::bytes_per_collection(budget))),
            clock: Cell::new(None),
        }
    }

    /// More than a share, so that a call which keeps all that it makes is caught by the first collection.
    #[inline(always)]
    fn bytes_per_collection(budget: &Budget) -> u64 {
        (budget.heap / 6) as u64
    }

    fn has_room(&self, heap: &Heap, bytes: usize) -> bool {
        heap.allocated.get() - self.origin.get() + bytes as u64 <= self.budget.allocation
    }

    /// Whether the time is up.
    fn look_at_clock(&self, limit: Duration, steps: u64) -> bool {
        let now = Instant::now();
        let mut clock = self.clock.get().unwrap_or(Clock {
            last_look: now,
            counted: Duration::ZERO,
            next_look: 0,
            period: FIRST_UNTIMED / 2,
        });
        let stretch = now.saturating_duration_since(clock.last_look);
        clock.period = if stretch > SLOW_STRETCH.min(limit / 4) { 1 } else { LONGEST_UNTIMED.min(clock.period * 2) };
        clock.counted += stretch.min(limit / 4);
        self.clock.set(Some(Clock { last_look: now, next_look: steps + clock.period, ..clock }));
        let earned = self.budget.time_per_step.saturating_mul(u32::try_from(steps).unwrap_or(u32::MAX));
        clock.counted > limit.saturating_add(earned)
    }
}

impl Core {
    #[inline(always)]
    fn call(&self) -> Option<&Call<'_>> {
        // SAFETY: the pointer is set for as long as its call is under way, which outlasts whatever runs inside it.
        unsafe { self.call.get().as_ref() }
    }

    #[inline(always)]
    fn steps(&self, call: &Call<'_>) -> u64 {
        (call.granted.get() - self.countdown.get()) as u64
    }

    /// Lets this many steps pass before the next review. With -1 even a charge of nothing leads to one.
    #[inline(always)]
    fn grant(&self, call: &Call<'_>, quiet: i64) {
        call.granted.set(call.granted.get() - self.countdown.replace(quiet) + quiet);
    }

    fn stop(&self, call: &Call<'_>, limit: Limit) -> Limit {
        let stop = call.stop.get().unwrap_or((limit, self.steps(call)));
        call.stop.set(Some(stop));
        self.grant(call, -1);
        stop.0
    }

    fn held(&self) -> usize {
        self.heap.held.get() + self.order.borrow().size()
    }

    /// Whether garbage could soon make the heap run out.
    fn is_crowded(&self, budget: &Budget) -> bool {
        self.held() > (budget.heap / 4 * 3).max(self.heap.survived.get().saturating_add(budget.heap / 16))
    }
}

impl Stack<'_> {
    #[inline(always)]
    pub(crate) fn begin(self, call: &Call<'_>) {
        let budget = call.budget;
        let quiet = LONGEST_QUIET.min(budget.steps).min(u64::from(budget.depth / 2)) as i64;
        call.granted.set(quiet);
        self.0.countdown.set(quiet);
        self.count_apart(budget.share.is_some());
    }

    #[inline(always)]
    pub(crate) fn end(self, call: &Call<'_>, outer: Option<&Call<'_>>) -> Usage {
        let (heap, stop) = (&self.0.heap, call.stop.get());
        let usage = Usage {
            steps: stop.map_or_else(|| self.0.steps(call), |stop| stop.1),
            stopped_by: stop.map(|stop| stop.0),
        };
        let allocated = heap.allocated.get() - call.origin.get();
        if let Some(outer) = outer {
            outer.origin.set(outer.origin.get() + allocated);
            self.count_apart(outer.budget.share.is_some());
        }
        // What a large call leaves behind would spare the next one its allocations, and move the point where it stops.
        if allocated > Call::bytes_per_collection(call.budget) / 2 || usage.stopped_by == Some(Limit::Heap) {
            self.collect(ffi::GCCOLLECT, 0);
        } else if outer.is_none() && heap.allocated.get() - heap.caught_up.get() > BYTES_PER_CATCH_UP {
            self.catch_up(call.budget);
        }
        usage
    }

    #[inline(always)]
    fn count_apart(self, is_apart: bool) {
        if self.0.heap.is_apart.replace(is_apart) != is_apart {
            raw!(self.lua_setmemcat(is_apart.into()));
        }
    }

    /// What `body` allocates counts towards the whole heap alone.
    pub(crate) fn uncounted<T>(self, body: impl FnOnce() -> T) -> T {
        let (allocated, is_apart) = (self.0.heap.allocated.get(), self.0.heap.is_apart.get());
        self.count_apart(false);
        let result = body();
        self.count_apart(is_apart);
        self.0.heap.allocated.set(allocated);
        result
    }

    /// Does the collector's share of work for what was allocated. A cycle begins when the heap has doubled.
    #[inline(never)]
    fn catch_up(self, budget: &Budget) {
        let heap = &self.0.heap;
        let owed = heap.allocated.get() - heap.caught_up.replace(heap.allocated.get());
        if self.0.is_crowded(budget) {
            self.collect(ffi::GCCOLLECT, 0);
        } else if self.0.held() / 2 > heap.survived.get() || raw!(self.lua_gc(ffi::GCISPAUSED, 0)) == 0 {
            self.collect(ffi::GCSTEP, c_int::try_from(owed >> 10).unwrap_or(c_int::MAX >> 10));
        }
    }

    /// The collector may itself need a little memory.
    #[inline(never)]
    fn collect(self, how: c_int, kibibytes: c_int) {
        let heap = &self.0.heap;
        heap.is_collecting.set(true);
        if raw!(self.lua_checkstack(1)) != 0 {
            self.try_task(&mut |stack| _ = raw!(stack.lua_gc(how, kibibytes)));
        }
        raw!(self.lua_gc(ffi::GCSTOP, 0));
        heap.is_collecting.set(false);
        heap.caught_up.set(heap.allocated.get());
        if raw!(self.lua_gc(ffi::GCISPAUSED, 0)) != 0 {
            heap.survived.set(self.0.held());
        }
    }

    /// Counts work that Luau's own counting does not see. Once the budget is spent it fails every time.
    #[inline(always)]
    pub fn charge(self, steps: usize) -> Result<(), Limit> {
        let left = self.0.countdown.get() - (steps as u64).min(1 << 40) as i64;
        self.0.countdown.set(left);
        if left < 0 { self.review(false) } else { Ok(()) }
    }

    /// Counts a step as Luau's own are counted, and raises if the call must stop.
    #[inline(always)]
    pub(crate) fn step(self) {
        self.0.countdown.set(self.0.countdown.get() - 1);
        if self.0.countdown.get() < 0
            && let Err(limit) = self.review(true)
        {
            (self.0.raise)(self, Fault::Exceeded(limit));
        }
    }

    /// What the quiet steps leave out.
    #[inline(never)]
    fn review(self, is_step: bool) -> Result<(), Limit> {
        let core = self.0;
        let Some(call) = core.call() else { return Ok(()) };
        core.countdown.set(core.countdown.get() - if is_step { i64::from(call.toll.get()) } else { 0 });
        let (budget, steps) = (call.budget, core.steps(call));
        let is_due = || call.clock.get().is_none_or(|clock| steps >= clock.next_look);
        if call.stop.get().is_some() || steps > budget.steps {
            return Err(core.stop(call, Limit::Steps));
        }
        self.review_memory(call).map_err(|limit| core.stop(call, limit))?;
        if budget.time.is_some_and(|limit| is_due() && call.look_at_clock(limit, steps)) {
            return Err(core.stop(call, Limit::Time));
        }
        // A step can go two calls deeper, through a library function.
        let room = i64::from(budget.depth) - i64::from(self.stack_depth() - call.floor);
        let untimed = call.clock.get().map_or(u64::MAX, |clock| clock.next_look.saturating_sub(steps + 1));
        let quiet = LONGEST_QUIET.min(budget.steps - steps).min(untimed) as i64;
        core.grant(call, if call.toll.get() > 0 { 0 } else { quiet.min(room / 2).max(0) });
        if is_step && room < 0 { Err(Limit::Depth) } else { Ok(()) }
    }

    fn review_memory(self, call: &Call<'_>) -> Result<(), Limit> {
        let (core, budget) = (self.0, call.budget);
        if !call.has_room(&core.heap, 0) {
            return Err(Limit::Allocation);
        }
        if core.heap.allocated.get() > call.collect_at.get() || core.is_crowded(budget) {
            self.collect(ffi::GCCOLLECT, 0);
            call.collect_at.set(core.heap.allocated.get().saturating_add(Call::bytes_per_collection(budget)));
            if budget.share.is_some_and(|share| raw!(self.lua_totalbytes(1)) > share) {
                return Err(Limit::Share);
            }
        }
        if core.held() > budget.heap { Err(Limit::Heap) } else { Ok(()) }
    }

    /// Runs `body` with each step counting for `toll` more.
    pub(crate) fn with_toll<T>(self, toll: usize, body: impl FnOnce() -> T) -> T {
        /// Ends the toll also when a Lua error passes.
        struct Toll<'a>(&'a Cell<u32>, u32);
        impl Drop for Toll<'_> {
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        let Some(call) = self.0.call().filter(|_| toll > 0) else { return body() };
        self.0.grant(call, self.0.countdown.get().min(0));
        let _outer = Toll(&call.toll, call.toll.replace(u32::try_from(toll).unwrap_or(u32::MAX)));
        body()
    }

    /// Counts memory that Rust keeps for the state, until it is released.
    pub fn retain(self, bytes: usize) -> Result<(), Limit> {
        let held = &self.0.heap.held;
        if let Some(call) = self.0.call().filter(|call| held.get().saturating_add(bytes) > call.budget.heap) {
            return Err(self.0.stop(call, Limit::Heap));
        }
        held.set(held.get().saturating_add(bytes));
        Ok(())
    }

    /// Gives back bytes that were retained.
    pub fn release(self, bytes: usize) {
        self.0.heap.held.set(self.0.heap.held.get().saturating_sub(bytes));
    }

    /// Leaves the time of `work` uncounted, since that has limits of its own.
    pub fn untimed<T>(self, work: impl FnOnce() -> T) -> T {
        let (began, outcome) = (Instant::now(), work());
        if let Some(call) = self.0.call() {
            let skip = |clock: Clock| Clock { last_look: clock.last_look + began.elapsed(), ..clock };
            call.clock.set(call.clock.get().map(skip));
        }
        outcome
    }

    /// The depth of the stack on which the innermost call began.
    pub fn floor(self) -> i32 {
        self.0.call().map_or(0, |call| call.floor)
    }
}

/// Luau calls this at each call, return and loop pass, and while it matches a pattern.
pub(crate) unsafe extern "C-unwind" fn interrupt(thread: ffi::Thread, collector: c_int) {
    if collector < 0 {
        // SAFETY: Luau calls it inside a protected call, at a point where raising and collecting are allowed.
        unsafe { Stack::of(thread) }.step();
    }
}

pub(crate) unsafe extern "C" fn count_allocation(
    thread: ffi::Thread,
    _block: *mut c_void,
    old_size: usize,
    new_size: usize,
    _category: u8,
    _kind: c_int,
    _tag: c_int,
) {
    // SAFETY: Luau calls it under the lock.
    let core = unsafe { Stack::of(thread) }.0;
    let allocated = core.heap.allocated.get() + new_size.saturating_sub(old_size) as u64;
    core.heap.allocated.set(allocated);
    if let Some(call) = core.call().filter(|call| allocated > call.collect_at.get() || !call.has_room(&core.heap, 0)) {
        core.grant(call, core.countdown.get().min(0));
    }
}

pub(crate) unsafe extern "C" fn allocate(core: *mut c_void, block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    // SAFETY: this is the pointer that `State::new` gave to Luau.
    let core = unsafe { &*core.cast::<Core>() };
    let (heap, old) = (&core.heap, if block.is_null() { 0 } else { old });
    if let Some(call) = core.call().filter(|_| new > old && !heap.is_collecting.get()) {
        let (budget, growth) = (call.budget, new - old);
        let refusal = match budget.share {
            Some(share) if growth > LARGEST_PAGE.max(share) => Some(Limit::Share),
            _ if heap.held.get().saturating_add(growth) > budget.heap => Some(Limit::Heap),
            _ => (growth > LARGEST_PAGE && !call.has_room(heap, growth)).then_some(Limit::Allocation),
        };
        if let Some(limit) = refusal {
            core.stop(call, limit);
            return ptr::null_mut();
        }
        if heap.held.get() + growth > budget.heap / 4 * 3 {
            core.grant(call, core.countdown.get().min(0));
        }
    }
    let [Ok(old_layout), Ok(new_layout)] = [old, new].map(|size| Layout::from_size_align(size, ALIGNMENT)) else {
        return ptr::null_mut();
    };
    // SAFETY: Luau gives back each block with the size that it asked for, and no size here is zero.
    let moved = unsafe {
        match (old, new) {
            (0, 0) => ptr::null_mut(),
            (0, _) => alloc::alloc(new_layout),
            (_, 0) => {
                alloc::dealloc(block.cast(), old_layout);
                ptr::null_mut()
            }
            _ => alloc::realloc(block.cast(), old_layout, new),
        }
    };
    if new == 0 || !moved.is_null() {
        heap.held.set(heap.held.get().saturating_sub(old) + new);
    }
    moved.cast()
}
