//! Tables that files made, in memory.
//!
//! Memory holds such a table's name, with an image of its entries for expressions and the game. A script that reads it
//! gets the frozen table itself. Rewritten code hands what it is about to write to [`copy_for_write`], which puts a
//! copy in the place that the constant was read from.

use std::cell::{Cell, RefCell};

use gumption_core::base::error::{Error, Result};
use gumption_core::base::value::{Identity, Table, TableMarks, Text, Value};
use gumption_core::runtime::state::TableRoot;
use rustc_hash::FxHashMap;

use super::{Id, Stored, push_object, real, with_graph};
use crate::bind::data;
use crate::load::names;
use crate::vm::{Item, Lua, Pinned, Returns, Slot};

pub(crate) const READ_ONLY: &str = "attempt to modify a readonly table; a table that a file made cannot change: \
                                    keep a `table.clone` of it in `memory`, and change that";
/// Of a constant that nests deeper, as one does that leads back to itself, the image has only the first level.
const DEEPEST_IMAGE: u32 = 16;
/// The metamethods that a view does not pass on.
#[rustfmt::skip]
const OPERATORS: [&str; 16] = [
    "__newindex", "__call", "__len", "__iter", "__eq", "__lt", "__le", "__concat", "__unm", "__add", "__sub", "__mul",
    "__div", "__idiv", "__mod", "__pow",
];

#[derive(Clone, PartialEq)]
pub(super) enum Holder {
    Root(TableRoot),
    Entry(Id, Value),
}

/// The constants that the running call has read from memory.
#[derive(Default)]
pub(super) struct Lent {
    by_address: RefCell<FxHashMap<usize, Loan>>,
    /// A table whose first item tells rewritten code whether there are any.
    flag: Cell<Pinned>,
}

struct Loan {
    /// Where it was last read.
    holder: Holder,
    has_other_holders: bool,
    copy: Option<Id>,
}

pub(crate) fn install(lua: Lua<'_>) {
    lua.store().tables.lent.flag.set(lua.pin(lua.new_table(1, 0)));
    set_flag(lua, false);
}

/// It must never be frozen or shown to a script.
pub(crate) fn push_flag(lua: Lua<'_>) -> Slot {
    lua.fetch(lua.store().tables.lent.flag.get())
}

fn set_flag(lua: Lua<'_>, any: bool) {
    let flag = push_flag(lua);
    lua.push_boolean(any);
    lua.set_item(flag, 1);
    lua.pop(1);
}

#[inline]
pub(super) fn forget_lent(lua: Lua<'_>) {
    let lent = &lua.store().tables.lent.by_address;
    if !lent.borrow().is_empty() {
        lent.take();
        set_flag(lua, false);
    }
}

/// Pushes the constant that this is the image of, if it is one and the scripts have it.
#[inline]
pub(crate) fn push(lua: Lua<'_>, image: &Table) -> bool {
    matches!(&image.marks().identity, Some(Identity::Constant(name)) if names::push(lua, name).is_some())
}

/// The same for one that is read from memory.
#[inline]
pub(super) fn lend(lua: Lua<'_>, image: &Table, holder: impl FnOnce() -> Holder) -> bool {
    if !push(lua, image) {
        return false;
    }
    let (lent, holder) = (&mut *lua.store().tables.lent.by_address.borrow_mut(), holder());
    if lent.is_empty() {
        set_flag(lua, true);
    }
    let first = Loan { holder: holder.clone(), has_other_holders: false, copy: None };
    let loan = lent.entry(lua.identity(lua.top())).or_insert(first);
    loan.has_other_holders |= loan.holder != holder || loan.copy.is_some();
    (loan.holder, loan.copy) = (holder, None);
    true
}

/// Takes a table that is about to be written, and whether it comes from a local. Gives the table to write instead.
pub(crate) fn copy_for_write(lua: Lua<'_>) -> Returns {
    let is_from_local = lua.item(2) != Item::Nil;
    lua.truncate(1);
    match copy_in_place(lua, is_from_local) {
        Ok(Some(copy)) => push_object(lua, copy)?,
        Err(error) if is_from_local => return Err(error),
        // This call has no line of the script's, so the write that follows is left to fail.
        _ => lua.truncate(1),
    }
    Ok(1)
}

fn copy_in_place(lua: Lua<'_>, is_from_local: bool) -> Result<Option<Id>> {
    let (lent, address) = (&lua.store().tables.lent.by_address, lua.identity(1));
    let holder = match lent.borrow().get(&address) {
        Some(Loan { has_other_holders: true, .. }) if is_from_local => {
            return Err(Error::invalid(
                "this constant is in several places of memory, so a write through a local cannot tell which to \
                 copy; write through its key, or store a `table.clone` of it",
            ));
        }
        Some(Loan { copy: copy @ Some(_), .. }) => return Ok(*copy),
        Some(loan) => loan.holder.clone(),
        None => return Ok(None),
    };
    let (image, copy) = (image(lua, 1)?.unwrap_or_default(), lua.clone_table(1));
    let id = with_graph(lua, |graph, _| Ok(graph.add(Table::new())))?;
    real::read(lua, copy, id, 0)?;
    with_graph(lua, |graph, memory| {
        let is_it = |held: Option<&Table>| held.is_some_and(|held| held.marks().identity == image.marks().identity);
        match holder {
            Holder::Root(root) if graph.at_root(memory, root).is_none() && is_it(memory.table(root)) => {
                let old = graph.open_root(memory, root);
                graph.expect_writable(memory, old)?;
                graph.clear_root(root);
                graph.set_root(memory, root, id);
                Ok(())
            }
            Holder::Entry(parent, key) if is_it(graph[parent].table.lookup(&key).and_then(Value::as_table)) => {
                graph.set(memory, parent, &key, Stored::Object(id))
            }
            _ => Err(Error::invalid(READ_ONLY)),
        }
    })?;
    lent.borrow_mut().entry(address).and_modify(|loan| loan.copy = Some(id));
    Ok(Some(id))
}

/// What memory holds for the table in this slot, if that is a constant.
pub(crate) fn image(lua: Lua<'_>, slot: Slot) -> Result<Option<Table>> {
    let Some(name) = names::of_constant(lua, slot)? else { return Ok(None) };
    let image = whole_image(lua, slot, &name, DEEPEST_IMAGE)?.map_or_else(
        || draw(lua, slot, &name, |_, name| Ok(Some(marked(Table::new(), name, None)))),
        |whole| Ok(Some(whole)),
    );
    image.map(Option::unwrap_or_default).map(Some)
}

fn whole_image(lua: Lua<'_>, slot: Slot, name: &Text, depth: u32) -> Result<Option<Table>> {
    let images = &lua.store().names.images;
    if let Some(known) = images.borrow().get(name) {
        return Ok(Some(known.clone()).filter(|known| known.nesting().depth() <= depth));
    }
    let Some(below) = depth.checked_sub(1) else { return Ok(None) };
    let image = draw(lua, slot, name, |inner, name| whole_image(lua, inner, name, below))?;
    images.borrow_mut().extend(image.clone().map(|image| (name.clone(), image)));
    Ok(image)
}

/// The constant's plain data, with what `inner` makes of each table in it. It gives up as soon as that does.
/// An image is drawn once for a state and not for a world, so it counts for no steps.
fn draw(
    lua: Lua<'_>,
    slot: Slot,
    name: &Text,
    inner: impl Fn(Slot, &Text) -> Result<Option<Table>>,
) -> Result<Option<Table>> {
    let (mut items, mut others, mut is_whole) = (vec![Value::Nil; lua.length(slot)], Vec::new(), true);
    let mut plain = |slot| -> Result<Value> {
        Ok(match lua.item(slot) {
            Item::String => lua.string::<Text>(slot).into(),
            Item::Table if is_whole => {
                let image = names::of_constant(lua, slot)?.map(|name| inner(slot, &name)).transpose()?.flatten();
                is_whole = image.is_some();
                image.into()
            }
            item => data::scalar(item).unwrap_or_default(),
        })
    };
    lua.for_each(slot, |key, value| {
        let (key, value) = (plain(key)?, plain(value)?);
        match key.as_position().and_then(|index| items.get_mut(index)) {
            Some(item) => *item = value,
            None => others.push((key, value)),
        }
        Ok::<_, Error>(())
    })?;
    // A test's constant may not be frozen yet, and its image must stay true.
    lua.freeze(slot);
    let class = class_of(lua, slot)?;
    Ok(is_whole.then(|| marked(Table::from_parts(items, others), name, class)))
}

fn marked(mut table: Table, name: &Text, class: Option<Text>) -> Table {
    table.set_marks(TableMarks { class, identity: Some(Identity::Constant(name.clone())), is_frozen: false });
    table
}

/// The name of the table's metatable, if it has one that a file made.
pub(crate) fn class_of(lua: Lua<'_>, table: Slot) -> Result<Option<Text>> {
    let Some(metatable) = lua.metatable(table) else { return Ok(None) };
    let name = names::of_class(lua, metatable);
    lua.pop(1);
    name
}

/// The name by which memory knows the metatable in this slot.
pub(super) fn class_name(lua: Lua<'_>, metatable: Slot) -> Result<Text> {
    names::of_class(lua, metatable)?.ok_or_else(|| {
        Error::invalid(
            "memory can keep only a metatable that was made when its file loaded; move it to the top of the file",
        )
    })
}

pub(crate) fn push_class(lua: Lua<'_>, name: &str) -> Result<Slot> {
    names::push(lua, name)
        .ok_or_else(|| Error::invalid(format!("this table's metatable, `{name}`, is no longer in the scripts")))
}

pub(super) fn has_operators(lua: Lua<'_>, name: &Text) -> bool {
    let known = &lua.store().names.have_operators;
    if let Some(known) = known.borrow().get(name) {
        return *known;
    }
    let Some(class) = names::push(lua, name) else { return false };
    let has_any = OPERATORS.iter().any(|event| lua.item(lua.get_field(class, event)) != Item::Nil);
    lua.truncate(class - 1);
    known.borrow_mut().insert(name.clone(), has_any);
    has_any
}
