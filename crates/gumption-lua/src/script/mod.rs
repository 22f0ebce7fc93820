//! `ai.script`: functions that wait, and are plain data while they do.
//!
//! When a file loads, `lower` rewrites each so that it returns at its waits. When a brain is made, `define` finds all
//! that a script may run. Then the core has this module run it from one wait to the next: `frames` keeps its locals, and
//! `requests` reads what it waits for.

pub(crate) mod define;
mod frames;
pub(crate) mod iterate;
pub(crate) mod lower;
pub(crate) mod requests;

use std::mem::take;

use gumption_core::base::diagnostic::{Diagnostic, Place};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::limits::Limits;
use gumption_core::base::memory::Column;
use gumption_core::base::value::{Agent, Text, Value};
use gumption_core::expr::FunctionSource;
use gumption_core::runtime::brain::{Program, ScriptFrame, WaitKind};
use gumption_core::runtime::state::TableRoot;
use gumption_core::runtime::update::{AgentContext, Arguments, Reply, Resumable, Script, WaitRequest};
use rustc_hash::FxHashMap;

use self::frames::Frames;
use crate::bind::callback::first_mistake;
use crate::bind::data;
use crate::bind::handle::Handle;
use crate::vm::{CallContext, Item, Lua, Pinned, Slot, VmHandle};

/// What a lowered function returns first when it waits. The wait's number, its locals and its arguments follow.
pub(crate) const WAITS: Handle = Handle::Hole;

/// One `ai.script` in a definition.
struct LuaScript {
    vm_handle: VmHandle,
    program: Program,
    /// One for each code of the program.
    functions: Vec<ScriptFunction>,
    /// What `self:run` may be given, by its identity.
    callees: FxHashMap<usize, Callee>,
}

struct ScriptFunction {
    function: Pinned,
    /// The counts of its parameters and its slots, if it was lowered.
    lowered: Option<(usize, usize)>,
    place: Option<Place>,
}

enum Callee {
    Code(usize),
    Behaviour(Text),
}

impl Script for LuaScript {
    fn call(&self, _: &mut AgentContext<'_>, _: Arguments<'_>) -> Result<Reply, Diagnostic> {
        Err(Diagnostic::error(define::NOT_A_FUNCTION, self.functions[0].place.clone()))
    }

    fn source(&self) -> Option<&FunctionSource> {
        None
    }

    fn matches_source(&self) -> bool {
        false
    }

    fn as_resumable(&self) -> Option<&dyn Resumable> {
        Some(self)
    }
}

impl Resumable for LuaScript {
    fn program(&self) -> &Program {
        &self.program
    }

    fn resume(&self, cx: &mut AgentContext<'_>, tables: Column, results: &[Value]) -> Result<WaitRequest, Diagnostic> {
        let (id, agent, depth_limit) = (cx.node, cx.agent(), cx.limits().call_depth);
        let stash = cx.stash_mut(id);
        let frames = Frames {
            words: take(&mut stash.words),
            values: take(&mut stash.values),
            tables: TableRoot::Agent(agent, tables),
        };
        let mut run = Resumption {
            script: self,
            frames,
            agent,
            depth_limit,
            place: &self.functions[0].place,
            request: WaitRequest::Time(None),
        };
        let outcome = self.vm_handle.enter(CallContext::Callback(cx), |lua| {
            results.iter().try_for_each(|result| data::push(lua, result))?;
            run.until_wait(lua)
        });
        // A condition that raised an error has left it set.
        cx.read_only = false;
        let stash = cx.stash_mut(id);
        (stash.words, stash.values) = (run.frames.words, run.frames.values);
        outcome.map(|()| run.request).map_err(|error| first_mistake(error, run.place.as_ref()))
    }
}

/// The way from one wait to the next, through any number of scripts that run each other.
struct Resumption<'a> {
    script: &'a LuaScript,
    frames: Frames,
    agent: Agent,
    depth_limit: u32,
    /// For an error that has none of its own.
    place: &'a Option<Place>,
    request: WaitRequest,
}

/// Leaves only the values from this slot on.
fn keep_from(lua: Lua<'_>, first: Slot) {
    let count = (lua.top() - first + 1).max(0);
    for slot in (1..=count).filter(|_| first > 1) {
        lua.push_copy(first + slot - 1);
        lua.replace(slot);
    }
    lua.truncate(count);
}

impl Resumption<'_> {
    /// The stack holds the results of the innermost frame's wait, and later the arguments or results of each script.
    #[inline]
    fn until_wait(&mut self, lua: Lua<'_>) -> Result<()> {
        let (program, mut starting) = (&self.script.program, self.frames.words.is_empty().then_some(0));
        loop {
            let result = lua.top() + 1;
            let (code, first_value) = match starting.take() {
                Some(code) => self.push_start(lua, code),
                None => self.push_resumption(lua)?,
            };
            lua.call_for_all(result);
            let number = lua.number_at(result + 1).filter(|_| lua.item(result) == Item::Handle(WAITS));
            let Some(site) = number
                .map(|number| (number as usize).wrapping_sub(1))
                .filter(|site| *site < program.0[code].sites.len())
            else {
                self.frames.truncate(lua, first_value)?;
                if self.frames.words.is_empty() {
                    return self.end(lua.item(result));
                }
                keep_from(lua, result);
                continue;
            };
            let (frame, site) = (ScriptFrame { code, site }, &program.0[code].sites[site]);
            let arguments = result + 2 + site.locals.len() as Slot;
            self.place = &site.place;
            self.frames.words.extend(program.words_of(frame));
            self.frames.keep(lua, first_value, site, result + 2)?;
            if site.kind != WaitKind::Run {
                return requests::read(lua, site, arguments).map(|request| self.request = request);
            }
            starting = self.callee(lua, arguments)?;
            if starting.is_none() {
                return Ok(());
            }
            keep_from(lua, arguments + 1);
        }
    }

    /// Pushes a function and its arguments, and gives its code and the index of its first value. So does the next.
    fn push_start(&mut self, lua: Lua<'_>, code: usize) -> (usize, usize) {
        let (given, ScriptFunction { function, lowered, place }) = (lua.top(), &self.script.functions[code]);
        self.place = place;
        lua.push_pinned(*function);
        lua.push_handle(Handle::Agent(self.agent));
        let mut arguments = 1..=given;
        if let Some((parameters, slots)) = *lowered {
            lua.push_number(0.0);
            let end = lua.top() + slots as Slot;
            arguments.by_ref().take(parameters).for_each(|slot| lua.push_copy(slot));
            lua.truncate(end);
        }
        arguments.for_each(|slot| lua.push_copy(slot));
        (code, self.frames.values.len())
    }

    #[inline]
    fn push_resumption(&mut self, lua: Lua<'_>) -> Result<(usize, usize)> {
        let (given, program, Frames { words, values, .. }) = (lua.top(), &self.script.program, &mut self.frames);
        let frame = program
            .innermost(words)
            .and_then(|frame| Some((frame, values.len().checked_sub(program.site(frame).locals.len())?)));
        let (frame, first_value) = frame.ok_or_else(|| Error::invalid("the script's saved state is damaged"))?;
        words.truncate(words.len() - ScriptFrame::WORDS);
        let ScriptFunction { function, lowered, .. } = &self.script.functions[frame.code];
        self.place = &program.site(frame).place;
        lua.push_pinned(*function);
        lua.push_handle(Handle::Agent(self.agent));
        lua.push_number((frame.site + 1) as f64);
        self.frames.push_from(lua, first_value)?;
        lua.truncate(given + 3 + lowered.map_or(0, |(_, slots)| slots as Slot));
        (1..=given).for_each(|slot| lua.push_copy(slot));
        Ok((frame.code, first_value))
    }

    fn end(&mut self, result: Item) -> Result<()> {
        if result == Item::Handle(Handle::Running) {
            return Err(Error::invalid(
                "a script ends when it returns; to go on in the next tick, write a loop with `self:wait(0)`",
            ));
        }
        self.request = WaitRequest::End { succeeded: result != Item::Boolean(false) };
        Ok(())
    }

    /// The code that `self:run` is given in this slot. A behaviour is asked for instead.
    fn callee(&mut self, lua: Lua<'_>, slot: Slot) -> Result<Option<usize>> {
        let may_run = matches!(lua.item(slot), Item::Table | Item::Function | Item::Handle(Handle::Brain(_)));
        match may_run.then(|| self.script.callees.get(&lua.identity(slot))) {
            Some(Some(Callee::Code(_)))
                if self.frames.words.len() / ScriptFrame::WORDS >= self.depth_limit as usize =>
            {
                Err(Limits::reached(
                    "scripts run each other too deeply; is there an endless recursion?",
                    self.depth_limit,
                    "call_depth",
                ))
            }
            Some(Some(Callee::Code(code))) => Ok(Some(*code)),
            Some(Some(Callee::Behaviour(_))) if (slot + 1..=lua.top()).any(|extra| lua.item(extra) != Item::Nil) => {
                Err(Error::invalid(
                    "only a script takes arguments; a behaviour can read what it needs from memory or `data`",
                ))
            }
            Some(Some(Callee::Behaviour(key))) => {
                self.request = WaitRequest::Behaviour(key.clone());
                Ok(None)
            }
            Some(None) => Err(Error::invalid(
                "`self:run` takes only a script or a behaviour that this script names, or that is in a table which it names",
            )),
            None => Err(lua.mismatch(slot, "what `self:run` runs", "a script or a behaviour")),
        }
    }
}
