//! Serial numbers in place of addresses, for keys that are tables, functions or userdata.
//!
//! Each table numbers such keys in the order in which it first meets them, and a number holds for as long as both
//! live. So a table's order of iteration follows from what was done to that table alone.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;

use rustc_hash::FxHashMap;

use crate::{Stack, ffi};

/// About what an entry of either map takes, with the room around it.
const BYTES_PER_ENTRY: usize = 40;

thread_local! {
    /// That of the state which this thread is running, since Luau does not say which state hashes.
    pub(crate) static CURRENT: Cell<*const RefCell<Order>> = const { Cell::new(std::ptr::null()) };
}

/// All by address.
#[derive(Default)]
pub(crate) struct Order {
    /// Tells each living key from an earlier one at its address.
    births: FxHashMap<usize, u64>,
    last_birth: u64,
    tables: FxHashMap<usize, Keys>,
    serial_count: usize,
}

#[derive(Clone, Default)]
struct Keys {
    /// The birth and the serial number of each.
    serials: FxHashMap<usize, (u64, u32)>,
    last_serial: u32,
    /// A frozen table gains no key, so what is looked up in it leaves no trace, which a clone would inherit.
    is_frozen: bool,
}

impl Order {
    pub fn size(&self) -> usize {
        (self.births.len() + self.tables.len() + self.serial_count) * BYTES_PER_ENTRY
    }

    pub fn freeze(&mut self, table: usize) {
        self.tables.entry(table).or_default().is_frozen = true;
    }

    /// Luau copies a table's entries to the same places, so the copy needs the same numbers.
    pub fn copy(&mut self, from: usize, to: usize) {
        if let Some(keys) = self.tables.get(&from).filter(|keys| !keys.serials.is_empty()) {
            self.serial_count += keys.serials.len();
            self.tables.insert(to, Keys { is_frozen: false, ..keys.clone() });
        }
    }

    fn serial(&mut self, table: usize, key: usize) -> u32 {
        let (keys, birth) = (self.tables.entry(table).or_default(), self.births.get(&key).copied());
        match keys.serials.get(&key) {
            Some(known) if Some(known.0) == birth => return known.1,
            _ if keys.is_frozen => return 0,
            _ => {}
        }
        self.serial_count -= keys.serials.len();
        if keys.serials.len() == keys.serials.capacity() {
            keys.serials.retain(|key, known| self.births.get(key) == Some(&known.0));
            keys.serials.reserve(keys.serials.len());
        }
        self.last_birth += 1;
        keys.last_serial = keys.last_serial.wrapping_add(1);
        keys.serials.insert(key, (*self.births.entry(key).or_insert(self.last_birth), keys.last_serial));
        self.serial_count += keys.serials.len();
        keys.last_serial
    }
}

pub(crate) extern "C" fn serial(table: *const c_void, key: *const c_void) -> u32 {
    // SAFETY: the pointer is set for as long as this thread holds the state's lock for a call.
    unsafe { CURRENT.get().as_ref() }.map_or(0, |order| order.borrow_mut().serial(table.addr(), key.addr()))
}

pub(crate) unsafe extern "C" fn forget(thread: ffi::Thread, block: *mut c_void) {
    // SAFETY: Luau calls it under the lock.
    let order = &mut *unsafe { Stack::of(thread) }.0.order.borrow_mut();
    order.births.remove(&block.addr());
    order.serial_count -= order.tables.remove(&block.addr()).map_or(0, |keys| keys.serials.len());
}
