//! The ways in which the library calls the game: host functions, line of sight and a lent job system.

use std::cell::RefCell;
use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use gumption::{HostCall, Value, Workers};

use crate::arena::Arena;
use crate::handles::{GumptionAgent, GumptionWorld, agent_bits};
use crate::pointers::{User, text};
use crate::registry::with;
use crate::status::{CallError, GumptionStatus, Result, guard};
use crate::value::{GumptionValue, GumptionVector, ValueReader};

/// One call of a host function. It is lent until that function returns.
#[repr(C)]
pub struct GumptionHostCall {
    /// The agent whose script calls, or 0 for a scene.
    pub agent: GumptionAgent,
    /// What the script passed, `count` of them.
    pub arguments: *const GumptionValue,
    pub count: usize,
}

/// A function of the game. It gives nil unless it calls gumption_return or gumption_raise.
pub type GumptionHostFunction = Option<unsafe extern "C" fn(user: *mut c_void, call: *const GumptionHostCall)>;

/// A line along which something would be seen or heard. It is lent until the GumptionSightFunction returns.
#[repr(C)]
pub struct GumptionSightline {
    /// Who looks or listens, or 0 for a scene.
    pub observer: GumptionAgent,
    /// The body at its end, or 0.
    pub target: GumptionAgent,
    /// Its ends, as positions.
    pub from: GumptionVector,
    pub to: GumptionVector,
}

/// Gives 0 if something is in the way, and otherwise 1.
pub type GumptionSightFunction = Option<unsafe extern "C" fn(user: *mut c_void, line: *const GumptionSightline) -> i32>;

/// One of the jobs that a GumptionRunJobs is handed.
pub type GumptionJob = Option<unsafe extern "C" fn(jobs: *const c_void, index: usize)>;

/// Calls `job(jobs, index)` once for each index below `count`, on any threads, and returns when all have ended.
pub type GumptionRunJobs =
    Option<unsafe extern "C" fn(user: *mut c_void, job: GumptionJob, jobs: *const c_void, count: usize)>;

struct Pending {
    call: *const GumptionHostCall,
    reader: ValueReader,
    outcome: Result<Value, String>,
}

thread_local! {
    /// The host functions under way on this thread. One may use another world, which may call another.
    static PENDING: RefCell<Vec<Pending>> = const { RefCell::new(Vec::new()) };
}

/// Lets scripts call `host.name(...)`, in place of any function of that name. It is called with `user`, on the thread
/// that called into the world. It cannot use this world, and must not throw or jump out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_register(
    world: GumptionWorld,
    name: *const c_char,
    function: GumptionHostFunction,
    user: *mut c_void,
) -> GumptionStatus {
    with(world, |session| {
        let name = unsafe { text(name, "name") }?;
        let function = function.ok_or_else(|| CallError::invalid("`function` is null"))?;
        let (user, limits, arena) = (User::new(user), session.reader.clone(), Mutex::new(Arena::default()));
        session.world.register(name, move |call: HostCall<'_>| {
            let mut arena = arena.lock().unwrap_or_else(PoisonError::into_inner);
            let arena = arena.renew();
            let arguments = arena.list(call.arguments.iter().map(|argument| arena.value(argument)));
            let call = &GumptionHostCall {
                agent: agent_bits(call.agent),
                arguments: arguments.as_ptr(),
                count: arguments.len(),
            };
            let reader = *limits.lock().unwrap_or_else(PoisonError::into_inner);
            PENDING.with_borrow_mut(|pending| pending.push(Pending { call, reader, outcome: Ok(Value::Nil) }));
            // SAFETY: the game promised a function of this type, and the call's memory outlives it.
            unsafe { function(user.pointer(), call) };
            PENDING.with_borrow_mut(Vec::pop).map_or(Ok(Value::Nil), |pending| pending.outcome)
        });
        Ok(())
    })
}

/// A result that cannot be read is a script error too, so that a game which ignores the status still hears of it.
fn settle(
    call: *const GumptionHostCall,
    outcome: impl FnOnce(ValueReader) -> Result<Result<Value, String>>,
) -> GumptionStatus {
    guard(|| {
        PENDING.with_borrow_mut(|pending| {
            let call = pending.iter_mut().find(|pending| pending.call == call);
            let call =
                call.ok_or_else(|| CallError::invalid("no host function runs on this thread with that `call`"))?;
            call.outcome = outcome(call.reader).inspect_err(|failure| call.outcome = Err(failure.text.clone()))?;
            Ok(())
        })
    })
}

/// Inside a host function: sets the result of its call, which is copied at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_return(call: *const GumptionHostCall, value: *const GumptionValue) -> GumptionStatus {
    settle(call, |reader| unsafe { reader.read(value, "value") }.map(Ok))
}

/// Inside a host function: makes the call a script error once the function has returned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_raise(call: *const GumptionHostCall, message: *const c_char) -> GumptionStatus {
    settle(call, |_| Ok(Err(unsafe { text(message, "message") }?.into())))
}

/// Has the game say whether lines are clear, under the rules for host functions. Null goes back to the grid's walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_set_line_of_sight(
    world: GumptionWorld,
    function: GumptionSightFunction,
    user: *mut c_void,
) -> GumptionStatus {
    let user = User::new(user);
    with(world, |session| {
        match function {
            None => session.world.clear_line_of_sight(),
            Some(is_clear) => session.world.set_line_of_sight(move |line| {
                let (observer, target) = (agent_bits(line.observer), agent_bits(line.target));
                let line = GumptionSightline { observer, target, from: line.from.into(), to: line.to.into() };
                // SAFETY: the game promised a function of this type.
                unsafe { is_clear(user.pointer(), &line) != 0 }
            }),
        }
        Ok(())
    })
}

struct HostWorkers {
    threads: usize,
    run: unsafe extern "C" fn(*mut c_void, GumptionJob, *const c_void, usize),
    user: User,
}

struct Jobs<'a> {
    job: &'a (dyn Fn(usize) + Sync),
    /// A panic waits here until the game's code is off the stack.
    panic: Mutex<Option<Box<dyn std::any::Any + Send>>>,
}

unsafe extern "C" fn run_job(jobs: *const c_void, index: usize) {
    // SAFETY: the game hands back the pointer that `HostWorkers::run` gave it, before that returns.
    let Some(jobs) = (unsafe { jobs.cast::<Jobs<'_>>().as_ref() }) else { return };
    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| (jobs.job)(index))) {
        *jobs.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
    }
}

impl Workers for HostWorkers {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let jobs = Jobs { job, panic: Mutex::new(None) };
        // SAFETY: the game promised a function of this type that returns only when every job has.
        unsafe { (self.run)(self.user.pointer(), Some(run_job), (&raw const jobs).cast(), count) };
        if let Some(panic) = jobs.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }
}

/// Has ticks use the game's job system, which runs `threads` jobs at once, in place of threads of the world's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_set_workers(
    world: GumptionWorld,
    threads: u32,
    run: GumptionRunJobs,
    user: *mut c_void,
) -> GumptionStatus {
    with(world, |session| {
        let run = run.ok_or_else(|| CallError::invalid("`run` is null"))?;
        session.world.set_workers(Arc::new(HostWorkers {
            threads: threads.max(1) as usize,
            run,
            user: User::new(user),
        }));
        Ok(())
    })
}
