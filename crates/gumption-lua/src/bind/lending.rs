//! Tables in memory, while a script works on them.
//!
//! The first read in a frame makes a Lua table, later reads get the same one, and it is copied back when the frame ends.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::data;
use super::key_ref::{KeyRef, Owner};
use crate::vm::{Lua, Pinned};
use gumption_core::base::error::Result;
use gumption_core::base::value::{Text, Value};

/// Keyed first by how many loans the outer frames hold, which sets each frame's own apart.
#[derive(Default)]
pub(crate) struct Loans(RefCell<BTreeMap<(usize, Owner, Text), Loan>>);

#[derive(Clone)]
struct Loan {
    table: Pinned,
    /// What memory held, or `None` if the table is frozen.
    original: Option<Value>,
}

impl Loans {
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }
}

/// Pushes the table that `home` holds.
pub(crate) fn lend(lua: Lua<'_>, key_ref: KeyRef<'_>, value: &Value) -> Result<()> {
    let (loans, key) = (&lua.store().loans.0, (lua.outer_loans(), key_ref.owner, key_ref.key.into()));
    if let Some(loan) = loans.borrow().get(&key) {
        lua.push_pinned(loan.table);
        return Ok(());
    }
    let writable = key_ref.is_writable(lua);
    if writable { data::push(lua, value) } else { data::push_frozen(lua, value) }?;
    let loan = Loan { table: lua.pin(lua.top()), original: writable.then(|| value.clone()) };
    loans.borrow_mut().insert(key, loan);
    Ok(())
}

/// Ends a loan because the key was given another value.
pub(crate) fn cancel(lua: Lua<'_>, key_ref: KeyRef<'_>) {
    if let Some(loan) = lua.store().loans.0.borrow_mut().remove(&(lua.outer_loans(), key_ref.owner, key_ref.key.into()))
    {
        lua.unpin(loan.table);
    }
}

/// Ends this frame's loans, writing back each table that changed. One that cannot be kept does not stop the others.
pub(crate) fn settle(lua: Lua<'_>) -> Result<()> {
    let (top, mut outcome) = (lua.top(), Ok(()));
    while let Some(((_, owner, key), Loan { table, original })) = take_one(lua) {
        let (key_ref, copy) = (KeyRef { owner, key: &key }, lua.fetch(table));
        lua.unpin(table);
        if let Some(original) = original {
            let write = |value| if value == original { Ok(()) } else { key_ref.write(lua, value) };
            outcome = outcome.and(data::read(lua, copy).and_then(write).map_err(|error| key_ref.blame(&error)));
        }
        lua.truncate(top);
    }
    outcome
}

/// Ends this frame's loans and loses their changes.
pub(crate) fn forget(lua: Lua<'_>) {
    while let Some((_, loan)) = take_one(lua) {
        lua.unpin(loan.table);
    }
}

fn take_one(lua: Lua<'_>) -> Option<((usize, Owner, Text), Loan)> {
    let mut loans = lua.store().loans.0.borrow_mut();
    (loans.len() > lua.outer_loans()).then(|| loans.pop_last())?
}
