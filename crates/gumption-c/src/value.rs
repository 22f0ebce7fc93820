//! Values as C sees them, and their way in and out.
//!
//! Safety argument: a union's field is read only as its tag says, any bits are valid for every field, and pointers are
//! followed only through `pointers`.
#![allow(unsafe_code)]

use std::ffi::c_char;

use gumption::{Agent, Limits, Table, Value, Vector};

use crate::arena::Arena;
use crate::handles::GumptionAgent;
use crate::pointers::{Array, bytes, utf8};
use crate::status::{CallError, GUMPTION_ERROR_LIMIT, Result};

/// Which field of a GumptionValue holds. Take a type that you do not know for nil.
pub type GumptionType = u32;

/// No value, or no agent. A zeroed value is nil.
pub const GUMPTION_TYPE_NIL: GumptionType = 0;
/// `as.boolean`
pub const GUMPTION_TYPE_BOOLEAN: GumptionType = 1;
/// `as.number`
pub const GUMPTION_TYPE_NUMBER: GumptionType = 2;
/// `as.string`, of `length` bytes
pub const GUMPTION_TYPE_STRING: GumptionType = 3;
/// `as.vector`
pub const GUMPTION_TYPE_VECTOR: GumptionType = 4;
/// `as.agent`
pub const GUMPTION_TYPE_AGENT: GumptionType = 5;
/// `as.entries`, `length` of them
pub const GUMPTION_TYPE_TABLE: GumptionType = 6;

/// A position or direction. On a grid, `x` is the column and `y` the row.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct GumptionVector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// What a GumptionValue holds.
#[derive(Clone, Copy)]
#[repr(C)]
pub union GumptionPayload {
    /// 0 is false.
    pub boolean: u8,
    pub number: f64,
    /// UTF-8. In a result, a zero byte follows it.
    pub string: *const c_char,
    pub vector: GumptionVector,
    pub agent: GumptionAgent,
    /// In a result: the list part first, under the keys 1, 2, 3..., and then the other keys in a fixed order.
    pub entries: *const GumptionEntry,
}

/// Anything that memory, a message or a command can hold.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct GumptionValue {
    pub r#type: GumptionType,
    /// The bytes of a string, or the entries of a table.
    pub length: u32,
    pub r#as: GumptionPayload,
}

/// One entry of a table. A key is a boolean, number, string or agent; in an argument, nil means the next of 1, 2, 3...
#[derive(Clone, Copy)]
#[repr(C)]
pub struct GumptionEntry {
    pub key: GumptionValue,
    pub value: GumptionValue,
}

impl From<Vector> for GumptionVector {
    fn from(Vector { x, y, z }: Vector) -> Self {
        Self { x, y, z }
    }
}

impl From<GumptionVector> for Vector {
    fn from(GumptionVector { x, y, z }: GumptionVector) -> Self {
        Self { x, y, z }
    }
}

impl Arena {
    pub fn value(&self, value: &Value) -> GumptionValue {
        let (r#type, length, payload) = match value {
            Value::Boolean(flag) => (GUMPTION_TYPE_BOOLEAN, 0, GumptionPayload { boolean: u8::from(*flag) }),
            Value::Number(number) => (GUMPTION_TYPE_NUMBER, 0, GumptionPayload { number: *number }),
            Value::Vector(vector) => (GUMPTION_TYPE_VECTOR, 0, GumptionPayload { vector: (*vector).into() }),
            Value::Agent(agent) => (GUMPTION_TYPE_AGENT, 0, GumptionPayload { agent: agent.to_bits() }),
            Value::String(text) => (GUMPTION_TYPE_STRING, text.len(), GumptionPayload { string: self.text(text) }),
            Value::Table(table) => {
                let entry = |(key, value)| GumptionEntry { key: self.value(&key), value: self.value(value) };
                let (length, entries) = (table.entries().count(), table.entries().map(entry));
                (GUMPTION_TYPE_TABLE, length, GumptionPayload { entries: self.counted(length, entries).as_ptr() })
            }
            _ => (GUMPTION_TYPE_NIL, 0, GumptionPayload { agent: 0 }),
        };
        GumptionValue { r#type, length: length.try_into().unwrap_or(u32::MAX), r#as: payload }
    }
}

/// Copies the caller's values. It counts as the world does, so that a cycle or a wild length ends in an error.
#[derive(Clone, Copy)]
pub(crate) struct ValueReader {
    depth: u32,
    size: usize,
}

impl ValueReader {
    const DEEPEST: u32 = 200;
    const ENTRY_SIZE: usize = 16;

    pub fn new(limits: &Limits) -> Self {
        Self { depth: limits.data_depth.min(Self::DEEPEST), size: limits.data_size }
    }

    /// Null is nil.
    pub unsafe fn read(self, pointer: *const GumptionValue, name: &str) -> Result<Value> {
        if pointer.is_null() {
            return Ok(Value::Nil);
        }
        // SAFETY: see the module's argument.
        unsafe { self.copy(Array::new(pointer, 1, name)?.get(0), 0, &mut 0, name) }
    }

    pub unsafe fn read_list(self, pointer: *const GumptionValue, count: usize, name: &str) -> Result<Vec<Value>> {
        // SAFETY: see the module's argument.
        unsafe { Array::new(pointer, count, name)?.iter().map(|value| self.copy(value, 0, &mut 0, name)).collect() }
    }

    unsafe fn copy(self, value: GumptionValue, depth: u32, size: &mut usize, name: &str) -> Result<Value> {
        let (payload, length) = (value.r#as, value.length as usize);
        // SAFETY: see the module's argument.
        unsafe {
            Ok(match value.r#type {
                GUMPTION_TYPE_NIL => Value::Nil,
                GUMPTION_TYPE_BOOLEAN => (payload.boolean != 0).into(),
                GUMPTION_TYPE_NUMBER => payload.number.into(),
                GUMPTION_TYPE_VECTOR => Vector::from(payload.vector).into(),
                GUMPTION_TYPE_AGENT => Agent::from_bits(payload.agent).into(),
                GUMPTION_TYPE_STRING => {
                    self.spend(size, length, name)?;
                    utf8(bytes(payload.string.cast(), length, name)?, name)?.into()
                }
                GUMPTION_TYPE_TABLE => {
                    self.descend(depth, name)?;
                    self.spend(size, length.saturating_mul(Self::ENTRY_SIZE), name)?;
                    let (mut entries, mut items) = (Vec::new(), 0u32);
                    for entry in Array::new(payload.entries, length, name)?.iter() {
                        let key = table_key(self.copy(entry.key, depth + 1, size, name)?, &mut items, name)?;
                        entries.push((key, self.copy(entry.value, depth + 1, size, name)?));
                    }
                    Table::from_entries(entries).into()
                }
                other => return Err(CallError::invalid(format!("`{name}` has a value of the unknown type {other}"))),
            })
        }
    }

    fn descend(self, depth: u32, name: &str) -> Result {
        if depth < self.depth {
            return Ok(());
        }
        let text =
            format!("`{name}` nests tables too deeply, or holds itself (the limit `data_depth` is {})", self.depth);
        Err(CallError::new(GUMPTION_ERROR_LIMIT, text))
    }

    fn spend(self, size: &mut usize, more: usize, name: &str) -> Result {
        *size = size.saturating_add(more);
        if *size <= self.size {
            return Ok(());
        }
        Err(CallError::new(
            GUMPTION_ERROR_LIMIT,
            format!("`{name}` is too large (the limit `data_size` is {})", self.size),
        ))
    }
}

fn table_key(key: Value, items: &mut u32, name: &str) -> Result<Value> {
    match key {
        Value::Nil => {
            *items += 1;
            Ok((*items).into())
        }
        Value::Boolean(_) | Value::String(_) | Value::Agent(_) => Ok(key),
        Value::Number(number) if !number.is_nan() => Ok(key),
        _ => Err(CallError::invalid(format!("`{name}` has a table key that is a vector, a table or NaN"))),
    }
}
