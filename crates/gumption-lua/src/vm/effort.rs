//! What an operation will cost, judged by its operands. Effort is counted in units of roughly a nanosecond.
//!
//! These are the operations of Luau's interpreter that are not bounded by a small constant:
//!
//! | Operation | Grows with |
//! |---|---|
//! | `<`, `<=` on strings | their common start |
//! | arithmetic, or the bounds of a `for`, on a string | the numeral that it begins with |
//! | `...`, and a call, return or table that takes all of it | the number of values |
//! | a pass of `for` over a table, and `next` | the empty places before the next entry |
//! | reading or writing a key | the keys that collide with it, and the `__index` or `__newindex` tables behind |
//! | adding a key to a table that is full | the table's capacity |
//! | `..` | the operands. A long result is counted as memory |
//!
//! `#` is a binary search, and `==` compares strings by address.

use super::layout::{Raw, Table, Thread};
use super::{Lua, Slot};
use gumption_core::base::error::Result;

/// The effort that one step stands for.
pub(super) const PER_STEP: usize = 256;
const INSTRUCTION: usize = 2;
const NODE: usize = 4;
/// Chains and rebuilding below these sizes count alike, since they can depend on addresses and on the collector.
const USUAL_CHAIN: usize = 16;
const USUAL_SWEEP: usize = 1024;
/// A metamethod in Rust takes no step of its own.
const METAMETHOD: usize = 24;
/// Strings are judged by this many of their first bytes.
const SAMPLE: usize = 128;
/// Luau gives up after this many `__index` tables.
const LONGEST_LINEAGE: usize = 100;
/// Luau builds a shorter result of `..` without allocating.
const SHORT_RESULT: usize = 512;

/// Luau's numbers for its instructions, from `Bytecode.h`.
mod op {
    pub const GET: u8 = 13;
    pub const SET: u8 = 14;
    pub const GET_FIELD: u8 = 15;
    pub const SET_FIELD: u8 = 16;
    pub const GET_ITEM: u8 = 17;
    pub const SET_ITEM: u8 = 18;
    pub const METHOD: u8 = 20;
    pub const CALL: u8 = 21;
    pub const RETURN: u8 = 22;
    pub const IF_AT_MOST: u8 = 28;
    pub const IF_LESS: u8 = 29;
    pub const UNLESS_AT_MOST: u8 = 31;
    pub const UNLESS_LESS: u8 = 32;
    pub const ADD: u8 = 33;
    pub const POWER: u8 = 38;
    pub const ADD_CONSTANT: u8 = 39;
    pub const POWER_CONSTANT: u8 = 44;
    pub const CONCATENATE: u8 = 49;
    pub const NEGATE: u8 = 51;
    pub const BEGIN_COUNTING: u8 = 56;
    pub const NEXT_ENTRY: u8 = 58;
    pub const VARARGS: u8 = 63;
    pub const SUBTRACT_FROM_CONSTANT: u8 = 71;
    pub const DIVIDE_CONSTANT: u8 = 72;
    pub const FLOOR_DIVIDE: u8 = 81;
    pub const FLOOR_DIVIDE_CONSTANT: u8 = 82;
    pub const GET_OWN_FIELD: u8 = 83;
    pub const SET_OWN_FIELD: u8 = 84;
    pub const OWN_METHOD: u8 = 85;
}

/// It is given the strings `__index` and `__newindex`.
///
/// # Safety
/// Only in the step hook.
pub(super) unsafe fn of_next_instruction(thread: &Thread, [index, new_index]: &[Raw; 2]) -> usize {
    let read = |holder, key: &Raw| follow(holder, key, index).0;
    let write = |holder, key: &Raw| {
        let (effort, receiver) = follow(holder, key, new_index);
        effort + receiver.map_or(0, |table| growth(table, key))
    };
    // SAFETY: each arm reads only the words, registers and constants that Luau will read for that instruction.
    let operands = unsafe {
        let [code, a, b, c] = thread.instruction(0).to_le_bytes();
        let [a, b, c] = [a, b, c].map(u32::from);
        let (register, second_word) = (|index| thread.register(index), || thread.instruction(1));
        let (name, own_name) = (|| thread.constant(second_word()), || thread.constant(second_word() & 0xffff));
        let item = || Raw::of_number(f64::from(c + 1));
        match code {
            op::GET => read(register(b), register(c)),
            op::SET => write(register(b), register(c)),
            op::GET_FIELD | op::METHOD => read(register(b), name()),
            op::SET_FIELD => write(register(b), name()),
            op::GET_OWN_FIELD | op::OWN_METHOD => read(register(b), own_name()),
            op::SET_OWN_FIELD => write(register(b), own_name()),
            op::GET_ITEM => read(register(b), &item()),
            op::SET_ITEM => write(register(b), &item()),
            op::IF_AT_MOST | op::IF_LESS | op::UNLESS_AT_MOST | op::UNLESS_LESS => {
                comparison(register(a), register(second_word()))
            }
            op::ADD..=op::POWER | op::FLOOR_DIVIDE => conversion(register(b)) + conversion(register(c)),
            op::ADD_CONSTANT..=op::POWER_CONSTANT | op::FLOOR_DIVIDE_CONSTANT | op::NEGATE => conversion(register(b)),
            op::SUBTRACT_FROM_CONSTANT | op::DIVIDE_CONSTANT => conversion(register(c)),
            op::BEGIN_COUNTING => (a..a + 3).map(|index| conversion(register(index))).sum(),
            op::CONCATENATE => (b..=c).map(|index| concatenation(register(index))).sum(),
            op::VARARGS if b == 0 => INSTRUCTION * thread.argument_count(),
            op::CALL | op::RETURN if b == 0 => thread.slots().len().saturating_sub(a as usize),
            // The sign of the second word marks `ipairs`, which stops at the first hole.
            op::NEXT_ENTRY if register(a).is_nil() && second_word().cast_signed() >= 0 => {
                register(a + 1).table().map_or(0, |table| holes(table, register(a + 2).cursor()))
            }
            _ => 0,
        }
    };
    INSTRUCTION + operands
}

fn comparison(left: &Raw, right: &Raw) -> usize {
    match left.bytes().zip(right.bytes()) {
        Some((left, right)) if left.get(..SAMPLE) == right.get(..SAMPLE) => NODE + left.len().min(right.len()) / 16,
        _ => 0,
    }
}

/// Of taking the value as a number.
fn conversion(value: &Raw) -> usize {
    value.bytes().map_or(0, |text| SAMPLE + long_numeral(text))
}

/// Of reading a number from a text that is too long to be meant as one. C's parser stops where the numeral does.
#[inline]
fn long_numeral(text: &[u8]) -> usize {
    if text.get(..SAMPLE).is_some_and(may_begin_numeral) { 2 * text.len() } else { 0 }
}

#[cold]
fn may_begin_numeral(start: &[u8]) -> bool {
    let others = start.iter().filter(|byte| !matches!(byte, b'0'..=b'9' | b' ' | b'\t'..=b'\r')).count();
    let has = |mark: &[u8]| start.windows(mark.len()).any(|part| part.eq_ignore_ascii_case(mark));
    others <= "-infinity".len() || has(b"0x") || has(b"nan(")
}

fn concatenation(operand: &Raw) -> usize {
    operand.bytes().map_or(64, |text| 16 + text.len().min(SHORT_RESULT) / 2)
}

/// Where the key is, counting the array's places and then the nodes, and the effort of finding that out.
fn search(table: &Table, key: &Raw) -> (Option<usize>, usize) {
    let (array, nodes) = (table.array(), table.nodes());
    if key.is_nil() {
        return (None, 0);
    }
    if let Some(index) = key.number().filter(|index| index.fract() == 0.0 && (1.0..=array.len() as f64).contains(index))
    {
        return (Some(index as usize - 1), 0);
    }
    let mut visited: usize = 0;
    let found = table.chain(key).inspect(|_| visited += 1).find(|at| nodes[*at].key.is(key));
    (found.map(|at| array.len() + at), NODE * (1 + visited.saturating_sub(USUAL_CHAIN)))
}

fn value_at(table: &Table, place: usize) -> &Raw {
    table.array().get(place).unwrap_or_else(|| &table.nodes()[place - table.array().len()].value)
}

/// Of following a key through the tables that `event` leads to. Also gives the last, if it has no place for the key.
fn follow<'a>(mut holder: &'a Raw, key: &Raw, event: &Raw) -> (usize, Option<&'a Table>) {
    let mut total = 0;
    for _ in 0..LONGEST_LINEAGE {
        let Some(table) = holder.table() else { return (total + METAMETHOD, None) };
        let (place, effort) = search(table, key);
        total += effort;
        let is_absent = place.is_none_or(|place| value_at(table, place).is_nil());
        let Some(metatable) = table.metatable().filter(|_| is_absent) else {
            return (total, place.is_none().then_some(table));
        };
        let (handler, effort) = search(metatable, event);
        total += effort;
        match handler.map(|place| value_at(metatable, place)).filter(|handler| !handler.is_nil()) {
            Some(handler) => holder = handler,
            None => return (total, place.is_none().then_some(table)),
        }
    }
    (total, None)
}

/// Of making room for a key that the table lacks.
fn growth(table: &Table, key: &Raw) -> usize {
    if key.is_nil() || sweep(table) < USUAL_SWEEP {
        return 0;
    }
    let is_taken = table.chain(key).next().is_some_and(|home| !table.nodes()[home].value.is_nil());
    let is_full =
        (is_taken || table.nodes().len() == 1) && !table.unsearched().iter().rev().any(|node| node.key.is_nil());
    let extends_array = key.number() == Some((table.array().len() + 1) as f64);
    if is_full || extends_array { sweep(table) } else { 0 }
}

/// Of one pass over all the room that a table has, used or not.
fn sweep(table: &Table) -> usize {
    table.array().len() + 2 * table.nodes().len()
}

/// Of skipping the empty places from this one on.
fn holes(table: &Table, first: usize) -> usize {
    let (array, nodes) = (table.array(), table.nodes());
    let rest = array.get(first..).unwrap_or_default();
    rest.iter().position(|value| !value.is_nil()).unwrap_or_else(|| {
        let nodes = nodes.get(first.saturating_sub(array.len())..).unwrap_or_default();
        rest.len() + 2 * nodes.iter().take_while(|node| node.value.is_nil()).count()
    })
}

/// Counting for native functions. Work of less than a step is free, since the call itself took one.
impl Lua<'_> {
    #[inline]
    fn charge_for(self, judge: impl FnOnce(&[Raw]) -> Option<usize> + Send) -> Result<()> {
        match self.with_slots(judge) {
            Some(effort) if effort >= PER_STEP => self.charge(effort / PER_STEP),
            _ => Ok(()),
        }
    }

    /// Counts the strings from this slot on, which a library function may take for numbers.
    #[inline]
    pub fn charge_numerals(self, first: Slot) -> Result<()> {
        self.charge_for(|slots| Some(slots.get(index(first)..)?.iter().filter_map(Raw::bytes).map(long_numeral).sum()))
    }

    /// Counts a pass over all the room that a table has.
    pub fn charge_sweep(self, table: Slot) -> Result<()> {
        self.charge_for(|slots| slots.get(index(table))?.table().map(sweep))
    }

    /// How many entries a table has room for; 0 for any other value.
    pub fn capacity(self, table: Slot) -> usize {
        self.with_slot(table, |value| value.table().map(|table| table.array().len() + table.nodes().len())).unwrap_or(0)
    }

    /// Counts `rawget` of the first two slots, or `rawset` if it `adds`.
    pub fn charge_lookup(self, adds: bool) -> Result<()> {
        self.charge_for(|slots| {
            let (table, key) = (slots.first()?.table()?, slots.get(1)?);
            let (place, effort) = search(table, key);
            Some(effort + if adds && place.is_none() { growth(table, key) } else { 0 })
        })
    }

    /// Counts `next` of the first two slots.
    pub fn charge_next(self) -> Result<()> {
        self.charge_for(|slots| {
            let table = slots.first()?.table()?;
            let Some(key) = slots.get(1).filter(|key| !key.is_nil()) else { return Some(holes(table, 0)) };
            let (place, effort) = search(table, key);
            Some(effort + place.map_or(0, |place| holes(table, place + 1)))
        })
    }
}

fn index(slot: Slot) -> usize {
    slot as usize - 1
}
