//! The methods that wait, and what their arguments ask for.

use gumption_core::base::diagnostic::extra_argument;
use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Table, Value};
use gumption_core::runtime::brain::{WaitKind, WaitSite};
use gumption_core::runtime::update::WaitRequest;
use gumption_core::spatial::Manner;

use crate::bind::handle::Handle;
use crate::bind::methods::Method;
use crate::vm::{Item, Lua, Returns, Slot};

/// The name, the kind and the parameters of each, in the order of the kinds.
pub(crate) const WAITS: [(&str, WaitKind, &[&str]); 11] = [
    ("wait", WaitKind::Time, &["seconds"]),
    ("wait_until", WaitKind::Condition, &["condition", "timeout"]),
    ("wait_for", WaitKind::Message, &["message", "timeout"]),
    ("act", WaitKind::Act, &["name", "args"]),
    ("move_to", WaitKind::MoveTo, &["place", "options"]),
    ("look_at", WaitKind::LookAt, &["place"]),
    ("follow", WaitKind::Follow, &["agent", "options"]),
    ("flee", WaitKind::Flee, &["place", "options"]),
    ("wander", WaitKind::Wander, &["options"]),
    ("flock", WaitKind::Flock, &["options"]),
    ("run", WaitKind::Run, &["script", "..."]),
];

/// Lowering takes out each call that can work, so these only say why theirs cannot.
pub(crate) const METHODS: &[Method] = &{
    let mut methods: [Method; WAITS.len()] = [("", &[], refuse); WAITS.len()];
    let mut at = 0;
    while at < WAITS.len() {
        (methods[at].0, methods[at].1) = (WAITS[at].0, WAITS[at].2);
        at += 1;
    }
    methods
};

fn refuse(lua: Lua<'_>) -> Returns {
    let method = lua.method_name(|name| String::from_utf8_lossy(name).into_owned());
    Err(Error::invalid(gumption_check::misplaced_wait(&method)))
}

fn seconds(lua: Lua<'_>, slot: Slot, what: &str) -> Result<f64> {
    match lua.number(slot, what)? {
        seconds if seconds >= 0.0 => Ok(seconds),
        other => Err(Error::invalid(format!("{what} must be at least 0, not {other}"))),
    }
}

fn place(lua: Lua<'_>, slot: Slot) -> Result<Value> {
    match lua.item(slot) {
        Item::Nil | Item::Vector(_) | Item::Handle(Handle::Agent(_)) => lua.value(slot),
        _ => Err(lua.mismatch(slot, "the place", "a vector or an agent")),
    }
}

fn leaf(kind: &'static str, place: Value, options: Table) -> Result<WaitRequest> {
    Manner::check(kind, &options).map_err(Error::invalid).map(|()| WaitRequest::Leaf { kind, place, options })
}

/// What lowered code calls with the condition of `self:wait_until`, which may only read.
pub(crate) fn holds(lua: Lua<'_>) -> Returns {
    if lua.item(1) != Item::Function {
        return Err(lua.mismatch(1, "the condition", "a function, or an expression in quotes that is written here"));
    }
    let agent = lua.with_agent(|cx| {
        cx.read_only = true;
        Ok(cx.agent())
    })?;
    lua.push_handle(Handle::Agent(agent));
    let result = lua.item(lua.call(1));
    lua.try_agent(|cx| Some(std::mem::take(&mut cx.read_only)));
    lua.give(!matches!(result, Item::Nil | Item::Boolean(false)))
}

/// The arguments begin at this slot. `self:run` is not for this function.
#[inline]
pub(super) fn read(lua: Lua<'_>, site: &WaitSite, first: Slot) -> Result<WaitRequest> {
    let (method, _, parameters) = WAITS[site.kind as usize];
    let extra = (first + parameters.len() as Slot..=lua.top()).rfind(|slot| lua.item(*slot) != Item::Nil);
    if let Some(complaint) =
        extra.and_then(|slot| extra_argument("self", method, parameters, (slot - first + 1) as usize))
    {
        return Err(Error::invalid(complaint));
    }
    let timeout = || lua.optional(first + 1, "the timeout", seconds);
    Ok(match site.kind {
        WaitKind::Time if lua.top() < first => WaitRequest::Time(None),
        // It is more likely a misspelled name than a wish to wait for ever.
        WaitKind::Time if lua.item(first) == Item::Nil => {
            return Err(Error::invalid("the time to wait is nil; write `self:wait()` to wait for ever"));
        }
        WaitKind::Time => WaitRequest::Time(Some(seconds(lua, first, "the time to wait")?)),
        WaitKind::Condition if site.literal.is_some() => WaitRequest::Condition { timeout: timeout()? },
        WaitKind::Condition => {
            WaitRequest::Function { holds: lua.item(first) == Item::Boolean(true), timeout: timeout()? }
        }
        WaitKind::Message => WaitRequest::Message { name: lua.name(first, "the message's name")?, timeout: timeout()? },
        WaitKind::Act => WaitRequest::Act {
            name: lua.name(first, "the action's name")?,
            arguments: lua.record(first + 1, "the action's arguments")?,
        },
        WaitKind::Wander => {
            let options = lua.record(first, "the options")?;
            let around = options.get("around").cloned().unwrap_or_default();
            leaf(method, around, options.with("around", Value::Nil))?
        }
        WaitKind::Flock => leaf(method, Value::Nil, lua.record(first, "the options")?)?,
        WaitKind::MoveTo | WaitKind::LookAt | WaitKind::Follow | WaitKind::Flee | WaitKind::Run => {
            leaf(method, place(lua, first)?, lua.record(first + 1, "the options")?)?
        }
    })
}
