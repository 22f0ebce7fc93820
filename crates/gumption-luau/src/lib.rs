//! Gumption's own build of [Luau](https://luau.org), behind a safe interface. It computes the same on every machine and
//! run, bounds each call by a [`Budget`], and shares no symbol with any other Lua in the program.
//!
//! ```
//! use gumption_luau::{Budget, Context, Fault, Item, Limit, Stack, State, compile};
//!
//! struct Game;
//!
//! impl Context for Game {
//!     type Lua<'a> = Stack<'a>;
//!     type Error = Fault;
//!
//!     fn wrap<'a>(&'a self, stack: Stack<'a>) -> Stack<'a> {
//!         stack
//!     }
//!
//!     fn explain(&self, fault: Fault) -> Fault {
//!         fault
//!     }
//!
//!     fn describe(_: Stack<'_>, fault: Fault) -> String {
//!         format!("{fault:?}")
//!     }
//! }
//!
//! let (state, budget) = (State::new(Game), Budget { steps: 1000, ..Budget::UNLIMITED });
//! let run = |text| {
//!     let code = compile(text, true).unwrap();
//!     state.lock().call(&budget, |lua| Ok(lua.item(lua.call(lua.load("example", &code).unwrap()))))
//! };
//! assert_eq!(run("return 6 * 7").0, Ok(Item::Number(42.0)));
//! assert_eq!(run("while true do end").1.stopped_by, Some(Limit::Steps));
//! ```
//!
//! # Safety argument
//!
//! - The state is reached only under a re-entrant lock, and is closed only when no call is under way. Safe code runs
//!   on one Lua thread.
//! - A Luau error is a C++ exception. Every function that it can cross is declared `C-unwind`, which runs Rust's
//!   destructors, and no `catch_unwind` stands in its way. Safe code gets a [`Stack`] only inside a protected call.
//! - A Rust panic passes through Luau without repairing its call stack, so the state is not entered again.
#![allow(unsafe_code)]

#[cfg(panic = "abort")]
compile_error!("Gumption needs `panic = \"unwind\"`: a script's errors unwind through Rust, and would end the game");

/// Calls a Luau function on the state.
macro_rules! raw {
    ($stack:ident.$function:ident($($argument:expr),*)) => {
        // SAFETY: a `Stack` has an open, locked state inside a protected call. Pushes grow the stack themselves, a slot
        // above the top reads as nothing, and the methods that use this check whatever else Luau takes on trust.
        unsafe { ffi::$function($stack.thread(), $($argument),*) }
    };
}

mod compile;
mod debug;
mod ffi;
mod functions;
mod guards;
mod loan;
mod meter;
mod order;
mod portable;
mod stack;
mod state;
mod tables;
mod userdata;

pub use compile::{Bytecode, compile};
pub use debug::{Activation, Line};
pub use functions::Native;
pub use guards::BYTES_PER_STEP;
pub use loan::{Lendable, Loan};
pub use meter::{Budget, Limit, Usage};
pub use stack::{Item, Pinned, Slot, Stack};
pub use state::{Locked, State};

/// What the owner of a [`State`] keeps beside it, and what Luau calls back.
pub trait Context: Send + Sized + 'static {
    /// What native functions get: a [`Stack`], or a wrapper that also knows the context.
    type Lua<'a>: Copy;
    /// What native functions and calls fail with.
    type Error;

    /// Makes what native functions get.
    fn wrap<'a>(&'a self, stack: Stack<'a>) -> Self::Lua<'a>;

    /// The error for a fault.
    fn explain(&self, fault: Fault) -> Self::Error;

    /// The text that stands for an error in Lua, which is about to be raised at [`Stack::callers`].
    fn describe(lua: Self::Lua<'_>, error: Self::Error) -> String;

    /// Runs at the end of each [`Locked::call`]. If it fails, so does the call, and it runs again with the next ending.
    #[inline(always)]
    fn finish(_lua: Self::Lua<'_>, _ending: Ending) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Pushes `userdata.name`, for a tag from [`Stack::define_userdata`]. The userdata and the name are in slots 1 and 2.
    fn get(_lua: Self::Lua<'_>, _tag: u8, _payload: u64, _atom: usize) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The same for `userdata.name = value`. The value is in slot 3.
    fn set(_lua: Self::Lua<'_>, _tag: u8, _payload: u64, _atom: usize) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The same for `userdata:name(...)`, with the slots and the result of a [`Native`].
    fn call_method(_lua: Self::Lua<'_>, _tag: u8, _payload: u64, _atom: usize) -> Result<i32, Self::Error> {
        Ok(0)
    }

    /// Runs at each step, after [`Stack::install_debug_hooks`].
    fn at_step(_lua: Self::Lua<'_>) {}

    /// Runs at each line that [`Stack::mark_line`] has marked.
    fn at_line(_lua: Self::Lua<'_>) {}

    /// Runs when [`Locked::close`] takes effect.
    fn closed(&self) {}
}

/// How a call has gone, for [`Context::finish`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It succeeded. The hook runs in the same protected call, with the stack as the call left it.
    Returned,
    /// It failed. The hook has an empty stack, and what is left of the budget.
    Failed,
    /// Its budget is spent, or the hook could not cope with a failure. The hook has an empty stack and no limits.
    Stopped,
}

/// What went wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A script raised this text, which begins with `name:line:` if it has a place.
    Raised(String),
    /// A library function was given something that it cannot take.
    Invalid(String),
    /// The call reached a limit.
    Exceeded(Limit),
    /// The state was closed, or a panic passed through it.
    Unusable,
}

impl From<Limit> for Fault {
    fn from(limit: Limit) -> Self {
        Self::Exceeded(limit)
    }
}
