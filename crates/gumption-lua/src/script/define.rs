//! Makes an `ai.script` part of a definition, with all the scripts and behaviours that it may run.
//!
//! They must be known now, since a brain's behaviours are fixed when it is made. A `self:run` that names its callee
//! adds just that. One that computes it adds all that can be reached from the names which the scripts use.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use gumption_core::base::diagnostic::Place;
use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Text, is_name};
use gumption_core::behaviours::language::behaviour_kinds;
use gumption_core::behaviours::script::{BEHAVIOURS_FIELD, SCRIPTS_FIELD};
use gumption_core::runtime::brain::{Code, Def, DefTable, Entry, Program, WaitKind, WaitSite};
use gumption_core::runtime::update::Function;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::lower::LoweredScript;
use super::{Callee, LuaScript, ScriptFunction};
use crate::bind::callback;
use crate::bind::handle::Handle;
use crate::load::define::{kind_of, mistake};
use crate::load::rewrite::is_helper;
use crate::load::{freeze, origin};
use crate::vm::{Item, Lua, Pinned, Returns, Slot};

pub(super) const NOT_A_FUNCTION: &str =
    "this function waits, so it cannot be called; give its `ai.script` to a brain or to `self:run`";
/// How many tables and functions deep the search for callees goes.
const DEEPEST: usize = 8;
const LONGEST_KEY: usize = 100;

/// What is known of a lowered function, with the places of its file.
struct Parts {
    lowered: LoweredScript,
    sites: Arc<[WaitSite]>,
    place: Option<Place>,
}

/// A weak table from each stand-in to a list: its function, the function that has its outer names, and its [`Parts`].
#[derive(Default)]
pub(crate) struct StandIns(Cell<Pinned>);

pub(crate) fn install(lua: Lua<'_>) {
    lua.store().stand_ins.0.set(origin::weak_table(lua, "k"));
}

/// Pushes the helper `script` for a file with these functions.
pub(crate) fn push_helper(lua: Lua<'_>, file: &str, all: Vec<LoweredScript>) {
    let place = |line| lua.store().files.place(file, line);
    let parts = all.into_iter().map(|mut lowered| {
        let sites = lowered.waits.iter_mut().map(|wait| WaitSite {
            kind: wait.kind,
            place: place(wait.line),
            locals: std::mem::take(&mut wait.locals),
            literal: wait.literal.as_deref().map(Text::from),
        });
        Arc::new(Parts { sites: sites.collect(), place: place(lowered.line), lowered })
    });
    lua.push_object(parts.collect::<Arc<[_]>>(), 0);
    lua.push_closure(c"?", make_stand_in);
}

/// A lowered function takes other arguments than the one that was written, so scripts only get what stands for it.
fn make_stand_in(lua: Lua<'_>) -> Returns {
    let all = lua.object::<Arc<[Arc<Parts>]>>(lua.push_bound());
    let parts = all.and_then(|all| all.get(lua.number_at(1)? as usize).cloned());
    lua.push_native(|_| Err(Error::invalid(NOT_A_FUNCTION)));
    let (stand_in, stand_ins) = (lua.top(), lua.fetch(lua.store().stand_ins.0.get()));
    lua.push_copy(stand_in);
    let list = lua.new_table(3, 0);
    [2, 3].into_iter().for_each(|slot| lua.push_copy(slot));
    parts.into_iter().for_each(|parts| lua.push_object(parts, 0));
    (1..=3).rev().for_each(|position| lua.set_item(list, position));
    lua.set(stand_ins);
    lua.truncate(stand_in);
    Ok(1)
}

/// Gives the definition of the `ai.script` in this slot its function and its callees. `convert` makes a definition of
/// a behaviour.
pub(crate) fn complete(
    lua: Lua<'_>,
    script: Slot,
    table: &mut DefTable,
    mut convert: impl FnMut(Slot, Option<Place>) -> Result<Entry>,
) -> Result<()> {
    let top = lua.top();
    let function = lua.get_item(script, 1);
    let mut search = CalleeSearch::new(lua);
    if lua.item(function) == Item::Function {
        search.add_code(function, "");
        search.callees.insert(lua.identity(script), Callee::Code(0));
        search.pin(script);
        search.run()?;
    }
    lua.truncate(top);
    let CalleeSearch { program, functions, callees, behaviours, .. } = search;
    let Some(place) = functions.first().map(|own| own.place.clone()) else { return Ok(()) };

    let mut fields = Vec::new();
    for (key, behaviour, place) in behaviours {
        fields.push((key, convert(lua.fetch(behaviour), place)?));
        lua.truncate(top);
    }
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    let describe = |one: &ScriptFunction| Entry {
        value: Def::Function(callback::from_slot(lua, lua.fetch(one.function))),
        place: None,
    };
    let items = functions.iter().map(describe).collect();
    lua.truncate(top);
    for (field, inner) in [
        (BEHAVIOURS_FIELD, DefTable { fields, ..DefTable::default() }),
        (SCRIPTS_FIELD, DefTable { items, ..DefTable::default() }),
    ] {
        table.set(&field.into(), Entry { value: Def::Table(Arc::new(inner)), place: None });
    }
    let script = LuaScript { vm_handle: lua.store().vm_handle(), program: Program(program), functions, callees };
    table.items[0].value = Def::Function(Function::of_script(script, place));
    Ok(())
}

struct CalleeSearch<'a> {
    lua: Lua<'a>,
    program: Vec<Code>,
    functions: Vec<ScriptFunction>,
    /// For each lowered function, the one that has its outer names.
    lowered: Vec<(Arc<Parts>, Pinned)>,
    callees: FxHashMap<usize, Callee>,
    behaviours: Vec<(Text, Pinned, Option<Place>)>,
    keys: BTreeSet<String>,
    /// The tables and functions that have been looked into, each with whether that was for behaviours too.
    seen: FxHashSet<(usize, bool)>,
}

impl<'a> CalleeSearch<'a> {
    fn new(lua: Lua<'a>) -> Self {
        let (program, functions, lowered, callees, behaviours, keys, seen) = Default::default();
        Self { lua, program, functions, lowered, callees, behaviours, keys, seen }
    }

    /// Its identity must stay its own.
    fn pin(&self, slot: Slot) -> Pinned {
        let pinned = self.lua.pin(slot);
        self.lua.store().brains.note_pinned(pinned);
        pinned
    }

    fn unique(&mut self, name: &str) -> String {
        let name = if name.len() > LONGEST_KEY { format!("{:016x}", xxh3_64(name.as_bytes())) } else { name.into() };
        let key = if self.keys.contains(&name) { format!("{name}#{}", self.keys.len()) } else { name };
        self.keys.insert(key.clone());
        key
    }

    fn run(&mut self) -> Result<()> {
        let (lua, top) = (self.lua, self.lua.top());
        let (mut named, mut scanned, mut computes) = (0, 0, false);
        while let Some((parts, outer)) =
            self.lowered.get(if named < self.lowered.len() || !computes { named } else { scanned }).cloned()
        {
            if named < self.lowered.len() {
                named += 1;
                for (wait, site) in
                    parts.lowered.waits.iter().zip(&*parts.sites).filter(|(wait, _)| wait.kind == WaitKind::Run)
                {
                    match &wait.target {
                        Some(path) => self.add_named(push_path(lua, outer, path), &path.join("."), &site.place)?,
                        None => computes = true,
                    }
                    lua.truncate(top);
                }
            } else {
                scanned += 1;
                for path in &parts.lowered.paths {
                    self.scan(push_path(lua, outer, path), &path.join("."), true, DEEPEST)?;
                    lua.truncate(top);
                }
            }
        }
        Ok(())
    }

    fn add_named(&mut self, callee: Slot, name: &str, place: &Option<Place>) -> Result<()> {
        match self.lua.item(callee) {
            Item::Table | Item::Function if self.add_script(callee, name) => {}
            Item::Table | Item::Function | Item::Handle(Handle::Brain(_)) => {
                self.add_behaviour(callee, name, place.clone())
            }
            _ => {
                return Err(mistake(
                    format!("`{name}` is no script or behaviour at the time that the brain is made"),
                    place.as_ref(),
                ));
            }
        }
        Ok(())
    }

    /// Whether it is an `ai.script` and nothing more, or a function that waits.
    fn add_script(&mut self, callee: Slot, name: &str) -> bool {
        let (lua, top) = (self.lua, self.lua.top());
        let function = match lua.item(callee) {
            Item::Function => push_parts(lua, callee).map(|_| callee),
            _ if kind_of(lua, callee) == Some("script") && lua.names(callee).is_ok_and(|fields| fields.is_empty()) => {
                Some(lua.get_item(callee, 1)).filter(|function| lua.item(*function) == Item::Function)
            }
            _ => None,
        };
        if let Some(function) = function.filter(|_| !self.callees.contains_key(&lua.identity(callee))) {
            self.callees.insert(lua.identity(callee), Callee::Code(self.program.len()));
            self.pin(callee);
            self.add_code(function, name);
        }
        lua.truncate(top);
        function.is_some()
    }

    fn add_code(&mut self, function: Slot, name: &str) {
        let (lua, key) = (self.lua, xxh3_64(self.unique(name).as_bytes()));
        let Some((list, parts)) = push_parts(lua, function) else {
            self.program.push(Code { key, hash: 0, sites: Arc::new([]) });
            return self.functions.push(ScriptFunction {
                function: self.pin(function),
                lowered: None,
                place: lua.definition(function),
            });
        };
        let LoweredScript { hash, parameters, slots, .. } = parts.lowered;
        self.program.push(Code { key, hash, sites: parts.sites.clone() });
        let function = self.pin(lua.get_item(list, 1));
        self.functions.push(ScriptFunction {
            function,
            lowered: Some((parameters, slots)),
            place: parts.place.clone(),
        });
        self.lowered.push((parts, freeze::later(lua, lua.get_item(list, 2))));
    }

    fn add_behaviour(&mut self, behaviour: Slot, name: &str, place: Option<Place>) {
        if !self.callees.contains_key(&self.lua.identity(behaviour)) {
            let key = Text::from(self.unique(name));
            self.callees.insert(self.lua.identity(behaviour), Callee::Behaviour(key.clone()));
            self.behaviours.push((key, self.pin(behaviour), place));
        }
    }

    /// A function may see whole modules, whose behaviours need not fit this brain. So behind one, only scripts count.
    fn scan(&mut self, value: Slot, name: &str, wants_behaviours: bool, depth: usize) -> Result<()> {
        let (lua, top, item) = (self.lua, self.lua.top(), self.lua.item(value));
        let is_new = matches!(item, Item::Table | Item::Function)
            && depth > 0
            && self.seen.insert((lua.identity(value), wants_behaviours));
        if !is_new || self.add_script(value, name) {
            return Ok(());
        }
        if item == Item::Function {
            for outer in (1..).map_while(|nth| lua.push_upvalue(value, nth)).filter(|outer| !is_helper(outer)) {
                self.scan(lua.top(), &outer, false, depth - 1)?;
            }
            lua.truncate(top);
            return Ok(());
        }
        if wants_behaviours && is_behaviour(lua, value)? {
            self.add_behaviour(value, name, None);
        }
        if kind_of(lua, value).is_some() {
            return Ok(());
        }
        lua.for_each(value, |key, inner| {
            lua.charge(1)?;
            if !matches!(lua.item(inner), Item::Table | Item::Function) {
                return Ok(());
            }
            let name = lua
                .string::<String>(key)
                .filter(|field| is_name(field))
                .map_or_else(|| format!("{name}[{}]", lua.display(key)), |field| format!("{name}.{field}"));
            self.scan(inner, &name, wants_behaviours, depth - 1)
        })
    }
}

fn is_behaviour(lua: Lua<'_>, table: Slot) -> Result<bool> {
    if let Some(kind) = kind_of(lua, table) {
        return Ok(behaviour_kinds().any(|known| known == kind));
    }
    let mut body =
        ["run", "on_update", "on_enter", "extends"].into_iter().map(|field| lua.item(lua.get_field(table, field)));
    let (top, has_body) = (lua.top(), body.any(|item| matches!(item, Item::Table | Item::Function)));
    lua.truncate(top);
    // A plain table with other fields is taken for data.
    Ok(has_body
        && lua.length(table) == 0
        && lua
            .names(table)?
            .iter()
            .all(|field| &**field == "run" || gumption_core::compile::BEHAVIOUR.field(field).is_some()))
}

/// Pushes the list of a stand-in.
fn push_parts(lua: Lua<'_>, function: Slot) -> Option<(Slot, Arc<Parts>)> {
    let stand_ins = lua.fetch(lua.store().stand_ins.0.get());
    lua.push_copy(function);
    let list = Some(lua.get(stand_ins)).filter(|list| lua.item(*list) == Item::Table)?;
    Some((list, lua.object(lua.get_item(list, 3))?))
}

/// Pushes what an upvalue of this function and its fields lead to, or nil.
fn push_path(lua: Lua<'_>, function: Pinned, path: &[String]) -> Slot {
    let function = lua.fetch(function);
    if !(1..).map_while(|nth| lua.push_upvalue(function, nth)).any(|name| name == path[0]) {
        lua.push_nil();
    }
    for field in &path[1..] {
        let table = Some(lua.top()).filter(|table| lua.item(*table) == Item::Table);
        table.map_or_else(|| lua.push_nil(), |table| _ = lua.get_field(table, field));
    }
    lua.top()
}
