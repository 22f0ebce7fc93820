//! The values that a stopped script can see.

use std::collections::BTreeSet;

use super::stop::{Stop, Subject};
use crate::bind::data;
use crate::bind::handle::Handle;
use crate::bind::key_ref::instance_of;
use crate::bind::tables::push_root;
use crate::bind::tables::view::as_real;
use crate::load::rewrite::{is_helper, redeclared};
use crate::vm::{Item, Lua, Pinned, Slot};
use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Table, Value, is_name};
use gumption_core::runtime::brain::NodeId;
use gumption_core::runtime::state::TableRoot;

const MOST_LISTED: usize = 1000;
const MOST_PREVIEWED: usize = 4;
const LONGEST_SHOWN: usize = 1000;

/// A named value of a stopped script, or a group of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// Its name, or its key in a table.
    pub name: String,
    /// Its value for people, on one line.
    pub value: String,
    /// Its type: `number`, `table`, `agent` and so on. Empty for a group.
    pub type_name: &'static str,
    /// What [`Stop::variables`] takes to list what is in it.
    pub contents: Option<Contents>,
}

impl Variable {
    /// Whether Lua would take it as true in a condition.
    pub fn is_truthy(&self) -> bool {
        !matches!((self.type_name, &*self.value), ("nil", _) | ("boolean", "false"))
    }
}

/// Stands for the inside of a table, an agent or a scope, for as long as its [`Stop`] lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents(usize);

#[derive(Clone, Copy)]
pub(super) enum Expandable {
    Locals(i32),
    Upvalues(i32),
    Data(NodeId),
    Value(Pinned),
}

impl Stop<'_> {
    /// The groups of variables that a frame has: locals, upvalues, a behaviour's `data`, and the running agent.
    pub fn scopes(&mut self, frame: usize) -> Vec<Variable> {
        let (mut groups, is_of_agent) = match self.frames.get(frame).map(|frame| frame.subject) {
            Some(Subject::Call(depth)) => (
                vec![("Locals", Expandable::Locals(depth)), ("Upvalues", Expandable::Upvalues(depth))],
                depth > self.lua.floor(),
            ),
            Some(Subject::Behaviour(id)) => (vec![("Data", Expandable::Data(id))], true),
            _ => return Vec::new(),
        };
        if let Some(agent) = self.lua.running_agent().filter(|_| is_of_agent) {
            let pin = |lua: Lua<'_>| {
                lua.push_handle(Handle::Agent(agent));
                Ok(("Agent", Expandable::Value(lua.pin(lua.top()))))
            };
            groups.extend(self.lua.aside(pin));
        }
        let group = |(name, thing): (&str, Expandable)| {
            let contents = Some(keep(&mut self.things, thing));
            Variable { name: name.into(), value: String::new(), type_name: "", contents }
        };
        groups.into_iter().map(group).collect()
    }

    /// What is in a scope, a table or an agent. Of a table it gives the first thousand entries.
    pub fn variables(&mut self, contents: Contents) -> Result<Vec<Variable>> {
        let thing =
            *self.things.get(contents.0).ok_or_else(|| Error::invalid("these contents are of an earlier stop"))?;
        self.lua.aside(|lua| {
            let named = match thing {
                Expandable::Locals(depth) => push_named(lua, |nth| lua.push_local(depth, nth)),
                Expandable::Upvalues(depth) => push_upvalues(lua, depth),
                Expandable::Data(id) => push_data(lua, id)?,
                Expandable::Value(pinned) => push_members(lua, lua.fetch(pinned))?,
            };
            Ok(named.into_iter().map(|(name, slot)| describe(lua, name, slot, &mut self.things)).collect())
        })
    }
}

fn keep(things: &mut Vec<Expandable>, thing: Expandable) -> Contents {
    things.push(thing);
    Contents(things.len() - 1)
}

type Named = Vec<(String, Slot)>;

/// Of the variables with one name, only the visible one is kept. Luau lists inner blocks first, but the locals of one
/// block in their order. So a later one hides an earlier only if a helper has said that they share a block.
fn push_named(lua: Lua<'_>, push: impl Fn(i32) -> Option<String>) -> Named {
    let (mut named, mut replaceable, mut settled) = (Named::new(), BTreeSet::new(), BTreeSet::new());
    for name in (1..).map_while(push) {
        let is_redeclared = replaceable.remove(&name);
        match named.iter_mut().find(|(earlier, _)| *earlier == name) {
            Some(hidden) if is_redeclared && !settled.contains(&name) => hidden.1 = lua.top(),
            Some(_) => _ = settled.insert(name),
            None if is_helper(&name) => replaceable.extend(redeclared(&name).map(String::from)),
            None => named.push((name, lua.top())),
        }
    }
    named
}

/// Pushes a call's upvalues and then its locals.
pub(super) fn push_visible(lua: Lua<'_>, depth: i32) -> Named {
    let mut named = push_upvalues(lua, depth);
    named.extend(push_named(lua, |nth| lua.push_local(depth, nth)));
    named
}

fn push_upvalues(lua: Lua<'_>, depth: i32) -> Named {
    let function = lua.push_function_at(depth);
    push_named(lua, |nth| lua.push_upvalue(function?, nth))
}

fn push_data(lua: Lua<'_>, id: NodeId) -> Result<Named> {
    let values = lua.with_agent(|cx| {
        Ok(cx
            .brain
            .node(id)
            .data
            .iter()
            .map(|(name, field)| (name.to_string(), cx.own(field.column), TableRoot::Agent(cx.agent(), field.column)))
            .collect::<Vec<_>>())
    })?;
    let push =
        |value: &Value, root| if value.as_table().is_some() { push_root(lua, root) } else { data::push(lua, value) };
    values.into_iter().map(|(name, value, root)| push(&value, root).map(|()| (name, lua.top()))).collect()
}

fn push_members(lua: Lua<'_>, value: Slot) -> Result<Named> {
    let Item::Handle(handle) = lua.item(value) else { return push_entries(lua, value, MOST_LISTED) };
    let mut named: Named =
        keys_of(lua, handle)?.into_iter().map(|key| (key.clone(), lua.push_member(value, &key))).collect();
    if lua.running_agent().is_some_and(|agent| handle == Handle::Agent(agent)) {
        let running =
            lua.with_agent(|cx| Ok(cx.running().skip(1).map(|id| cx.brain.node(id).path.clone()).collect::<Table>()))?;
        data::push(lua, &running.into())?;
        named.push(("(running)".into(), lua.top()));
    }
    Ok(named)
}

fn keys_of(lua: Lua<'_>, handle: Handle) -> Result<Vec<String>> {
    let owned = |names: &[&str]| names.iter().map(|name| name.to_string()).collect::<Vec<_>>();
    let brain_of = |agent| lua.view(|state| Ok(instance_of(state, agent).map(|instance| instance.brain.clone())));
    let config_of =
        |brain: gumption_core::Brain| brain.compiled.config.iter().map(|key| key.name.to_string()).collect();
    Ok(match handle {
        Handle::Agent(agent) => {
            let groups: &[&str] =
                if lua.running_agent() == Some(agent) { &["config", "data", "world"] } else { &["config"] };
            brain_of(agent)?
                .map_or_else(Vec::new, |brain| brain.keys().map(|(name, _)| name.into()).chain(owned(groups)).collect())
        }
        Handle::AgentConfig(agent) => brain_of(agent)?.map_or_else(Vec::new, config_of),
        Handle::BrainConfig(index) => config_of(lua.store().brain(index)),
        Handle::Brain(_) => owned(&["name", "config"]),
        Handle::World => owned(&["memory"]),
        Handle::Shared => {
            lua.view(|state| Ok(state.shared.keys.iter().map(|(key, _)| key.name.to_string()).collect()))?
        }
        Handle::Data => lua.with_agent(|cx| {
            let visible = cx.brain.lineage(cx.node).flat_map(|id| &cx.brain.node(id).data);
            Ok(Vec::from_iter(visible.map(|(name, _)| name.to_string()).collect::<BTreeSet<_>>()))
        })?,
        _ => Vec::new(),
    })
}

/// Pushes a table's first values: the list part in order, and then the rest by name.
fn push_entries(lua: Lua<'_>, table: Slot, most: usize) -> Result<Named> {
    let table = as_real(lua, table)?;
    let (kept, listed, mut names) = (lua.new_table(0, 0), lua.length(table), Vec::new());
    // The error only ends the loop early.
    let _ = lua.for_each(table, |key, value| {
        names.push(
            lua.string::<String>(key).filter(|name| is_name(name)).unwrap_or_else(|| format!("[{}]", brief(lua, key))),
        );
        lua.push_copy(value);
        lua.set_item(kept, names.len() as i32);
        if names.len() < most { Ok(()) } else { Err(Error::invalid("")) }
    });
    lua.truncate(kept);
    let mut named: Named = names.into_iter().zip(1..).map(|(name, at)| (name, lua.get_item(kept, at))).collect();
    named.get_mut(listed..).unwrap_or_default().sort();
    Ok(named)
}

/// A value without its contents. It runs no script, so no `__tostring` can fail or change anything.
fn brief(lua: Lua<'_>, slot: Slot) -> String {
    match lua.item(slot) {
        Item::String => {
            let text = lua.display(slot);
            let cut = text.floor_char_boundary(LONGEST_SHOWN);
            format!("{:?}{}", &text[..cut], if cut < text.len() { " ..." } else { "" })
        }
        Item::Table | Item::View(_) => "{...}".into(),
        Item::Function => lua.definition(slot).map_or("function".into(), |place| format!("function at {place}")),
        Item::Vector(_) => format!("({})", lua.display(slot)),
        Item::Other => "object".into(),
        Item::Handle(Handle::AgentConfig(_) | Handle::BrainConfig(_) | Handle::Shared | Handle::Data) => "{...}".into(),
        Item::Handle(Handle::Agent(agent)) => {
            let brain = lua.view(|state| {
                Ok(instance_of(state, agent).map_or("gone", |instance| instance.brain.name()).to_owned())
            });
            brain.map_or(agent.to_string(), |brain| format!("{agent} ({brain})"))
        }
        _ => lua.display(slot),
    }
}

fn preview(lua: Lua<'_>, table: Slot) -> String {
    let (top, Ok(table)) = (lua.top(), as_real(lua, table)) else { return "{...}".into() };
    let listed = lua.length(table);
    let entries = push_entries(lua, table, MOST_PREVIEWED + 1).unwrap_or_default();
    let show = |(at, (name, slot)): (usize, &(String, Slot))| match at {
        MOST_PREVIEWED => "...".into(),
        _ if at < listed => brief(lua, *slot),
        _ => format!("{name} = {}", brief(lua, *slot)),
    };
    let shown: Vec<String> = entries.iter().enumerate().map(show).collect();
    lua.truncate(top);
    if shown.is_empty() { "{}".into() } else { format!("{{ {} }}", shown.join(", ")) }
}

pub(super) fn describe(lua: Lua<'_>, name: String, slot: Slot, things: &mut Vec<Expandable>) -> Variable {
    let (type_name, has_contents) = match lua.item(slot) {
        Item::Nil => ("nil", false),
        Item::Boolean(_) => ("boolean", false),
        Item::Number(_) => ("number", false),
        Item::Vector(_) => ("vector", false),
        Item::String => ("string", false),
        Item::Function => ("function", false),
        Item::Handle(Handle::Agent(_)) => ("agent", true),
        Item::Handle(Handle::Brain(_)) => ("brain", true),
        Item::Handle(Handle::World) => ("world", true),
        Item::Table
        | Item::View(_)
        | Item::Handle(Handle::AgentConfig(_) | Handle::BrainConfig(_) | Handle::Shared | Handle::Data) => {
            ("table", true)
        }
        _ => ("userdata", false),
    };
    let value =
        if matches!(lua.item(slot), Item::Table | Item::View(_)) { preview(lua, slot) } else { brief(lua, slot) };
    Variable { name, value, type_name, contents: has_contents.then(|| keep(things, Expandable::Value(lua.pin(slot)))) }
}
