//! Finds steps that are far more work than a step should be.
//!
//! Luau counts calls, returns and loop passes, whatever happens between them. Judging every instruction by its
//! `effort` would make scripts ten times slower, so the patrol looks at one step in a few hundred:
//!
//! - An ordinary step changes nothing.
//! - A long one is charged, and as much again for each step that went unseen before it.
//! - A huge one is charged, and the patrol stays for a time in proportion. It never leaves a loop of such steps.
//!
//! The larger the strings and functions that a script has, the more one step can hide, and the shorter are the gaps.
//! They follow from counts alone, so a script is stopped at the same instruction on every run.

use std::cell::Cell;
use std::ptr::NonNull;

use mlua::ffi;

use super::layout::{Code, Raw, Thread};
use super::{Core, Lua, Slot, effort};

/// The most steps between two looks.
const LONGEST_GAP: u32 = 512;
/// The bytes that a callback may go over unseen, if each instruction goes over the largest operand.
const UNSEEN_BYTES: u64 = 1 << 31;
/// Other code is allowed this many times more, as it is allowed more steps.
const LOAD_FACTOR: u64 = 200;
/// Smaller operands cost no more than instructions can anyway.
const SMALL_OPERAND: usize = 1 << 10;
/// A step is taken to have this many instructions, or this fraction of the longest function if that is more.
const USUAL_STEP: usize = 64;
const STEPS_PER_FUNCTION: usize = 16;
/// A step that is charged this much is huge.
const HUGE: u32 = 64;
/// How many instructions the patrol stays for each step that it has charged.
const STAY: u32 = 16;
/// While it stays, each instruction also pays for part of the look, which would else be most of the time.
const OWN_EFFORT: usize = 8;

/// The patrol of one frame.
#[derive(Clone, Copy)]
pub(super) struct Patrol {
    /// Steps until the next look. It is looking while this is 0.
    countdown: u16,
    longest_gap: u16,
    /// The steps that went unseen before this look.
    gap: u16,
    /// The effort of this step that has not been charged.
    effort: u16,
    /// What this step has been charged.
    charged: u32,
    /// Instructions for which it will stay.
    stay: u32,
    /// The state of the generator of gaps. Even ones could fall in step with a loop.
    seed: u32,
}

impl Default for Patrol {
    fn default() -> Self {
        Self::new(LONGEST_GAP)
    }
}

impl Patrol {
    /// The first look comes early if much is at stake, since most runaways begin at once.
    fn new(longest_gap: u32) -> Self {
        let gap = (longest_gap * longest_gap / LONGEST_GAP) as u16;
        Self { countdown: gap, longest_gap: longest_gap as u16, gap, effort: 0, charged: 0, stay: 0, seed: 0 }
    }

    #[inline]
    pub fn is_looking(&self) -> bool {
        self.countdown == 0
    }

    /// Lets at most this many steps pass without being told of them, and says how many.
    #[inline]
    pub fn pass(&mut self, most: u32) -> u16 {
        let steps = u32::from(self.countdown.saturating_sub(1)).min(most) as u16;
        self.countdown -= steps;
        steps
    }

    /// Undoes [`Patrol::pass`] for steps that were not taken.
    pub fn take_back(&mut self, steps: u16) {
        self.countdown += steps;
    }

    /// Counts a step, which may begin or end a look. Gives the steps to charge for those that went unseen.
    pub fn step(&mut self) -> usize {
        if !self.is_looking() {
            self.countdown -= 1;
            return 0;
        }
        let unseen = if self.charged < HUGE { self.charged as usize * usize::from(self.gap) } else { 0 };
        if self.charged >= HUGE {
            self.stay = self.stay.max(self.charged.saturating_mul(STAY));
        }
        self.seed = self.seed.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        self.gap =
            if self.stay > 0 { 0 } else { (((self.seed >> 16) * (u32::from(self.longest_gap) + 1)) >> 16) as u16 };
        (self.countdown, self.effort, self.charged) = (self.gap, 0, 0);
        unseen
    }

    /// Takes the effort of an instruction, and gives the steps to charge for it.
    pub fn add(&mut self, effort: usize) -> usize {
        let total = usize::from(self.effort) + effort + if self.stay > 0 { OWN_EFFORT } else { 0 };
        let steps = total / effort::PER_STEP;
        self.effort = (total % effort::PER_STEP) as u16;
        self.charged = self.charged.saturating_add(u32::try_from(steps).unwrap_or(u32::MAX));
        self.stay = self.stay.saturating_sub(1);
        steps
    }

    /// Shortens the gaps to at most this many steps, and says whether they were longer.
    pub fn tighten(&mut self, longest_gap: u32) -> bool {
        let tighter = Self::new(longest_gap);
        let was_longer = tighter.longest_gap < self.longest_gap;
        if was_longer {
            self.longest_gap = tighter.longest_gap;
            (self.countdown, self.gap) = (self.countdown.min(tighter.gap), self.gap.min(tighter.gap));
        }
        was_longer
    }
}

/// How much a step can hide, by what the loaded files hold. What a callback makes concerns only its own frame.
#[derive(Default)]
pub(super) struct Hazards {
    /// In bytes.
    largest_operand: Cell<usize>,
    /// In words of code. The top level of a file runs only while it loads.
    longest_function: Cell<usize>,
    longest_top_level: Cell<usize>,
    /// How a callback's patrol begins, and how any other does.
    for_callback: Cell<Patrol>,
    for_others: Cell<Patrol>,
}

impl Hazards {
    #[inline]
    pub fn patrol(&self, is_callback: bool) -> Patrol {
        if is_callback { self.for_callback.get() } else { self.for_others.get() }
    }

    /// For a frame that also has an operand of this many bytes.
    pub fn longest_gap(&self, is_callback: bool, size: usize) -> u32 {
        let (allowed, top_level) =
            if is_callback { (UNSEEN_BYTES, 0) } else { (UNSEEN_BYTES * LOAD_FACTOR, self.longest_top_level.get()) };
        let instructions = (self.longest_function.get().max(top_level) / STEPS_PER_FUNCTION).max(USUAL_STEP);
        let bytes = size.max(self.largest_operand.get()).max(SMALL_OPERAND);
        (allowed / instructions as u64 / bytes as u64).min(LONGEST_GAP.into()) as u32
    }

    fn raise(&self, mark: &Cell<usize>, to: usize) {
        if to > mark.get() {
            mark.set(to);
            self.for_callback.set(Patrol::new(self.longest_gap(true, 0)));
            self.for_others.set(Patrol::new(self.longest_gap(false, 0)));
        }
    }
}

/// Switches Luau's call before each instruction on and off.
#[derive(Default)]
pub(super) struct Hook {
    callbacks: Cell<Option<NonNull<ffi::lua_Callbacks>>>,
    /// `__index` and `__newindex`, which Luau never collects.
    events: Cell<[Raw; 2]>,
}

impl Hook {
    pub fn switch(&self, is_on: bool) {
        if let Some(callbacks) = self.callbacks.get() {
            // SAFETY: budgets change only while the state, which holds this record, is open and locked.
            unsafe { (*callbacks.as_ptr()).debugstep = is_on.then_some(look) };
        }
    }
}

unsafe extern "C-unwind" fn look(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: this is the step hook, which Luau calls inside a protected call, with stack room made.
    unsafe {
        let core = Core::of(state);
        core.meter.add_effort(effort::of_next_instruction(Thread::of(state), &core.meter.hook.events.get()));
        if core.meter.is_spent() {
            Lua::new(state, core).raise(core.meter.complaint());
        }
    }
}

impl Core {
    /// Tells the patrol of a string, or a run of values, of this many bytes.
    #[inline]
    pub(super) fn note_operand(&self, size: usize) {
        if size > SMALL_OPERAND {
            if self.is_defining() {
                self.meter.hazards.raise(&self.meter.hazards.largest_operand, size);
            }
            self.meter.beware(size);
        }
    }

    /// Tells the patrol of any other allocation, which may be part of a table. A step goes over a table once at most.
    /// Not in a callback, since when its stack grows depends on the collector.
    #[inline]
    pub(super) fn note_block(&self, size: usize) {
        if size > SMALL_OPERAND * USUAL_STEP && self.is_defining() {
            self.note_operand(size / USUAL_STEP);
        }
    }
}

impl Lua<'_> {
    /// Call it once, before any script runs.
    pub(super) fn start_patrol(self) {
        let hook = &self.core.meter.hook;
        hook.events.set(["__index", "__newindex"].map(|event| {
            self.push_string(event);
            self.with_slot(self.top(), |text| Some(*text)).unwrap_or_default()
        }));
        self.pop(2);
        // SAFETY: the state is open. Luau decides on entry whether it can be stepped, so that stays on.
        unsafe {
            hook.callbacks.set(NonNull::new(ffi::lua_callbacks(self.state)));
            ffi::lua_singlestep(self.state, 1);
        }
    }

    /// Tells the patrol of this many values in a row, on the stack or in a new list.
    pub fn note_values(self, count: usize) {
        self.core.note_operand(count * size_of::<Raw>());
    }

    /// Tells the patrol of a file's code, given its top level.
    pub fn note_code(self, file: Slot) {
        // SAFETY: the slot is in use and is checked to hold a script's function. Nothing below touches the state.
        let top_level = unsafe {
            assert!(ffi::lua_isLfunction(self.state, self.filled(file)) != 0);
            Code::of(&Thread::of(self.state).slots()[file as usize - 1])
        };
        let (hazards, mut waiting) = (&self.core.meter.hazards, Vec::from_iter(top_level.inner()));
        hazards.raise(&hazards.longest_top_level, top_level.length());
        // A function that was inlined is listed again by each one that it was inlined into.
        let mut seen = std::collections::HashSet::new();
        while let Some(code) = waiting.pop() {
            hazards.raise(&hazards.longest_function, code.length());
            waiting.extend(code.inner().filter(|inner| seen.insert(std::ptr::from_ref(*inner))));
        }
        self.core.meter.beware(0);
    }
}
