//! A read-only view of Luau's own structures, for what its C API tells slowly or not at all: what is on the stack, the
//! next instruction, and how a table is laid out.
//!
//! Safety argument: each struct repeats the first fields of its namesake in Luau's `lobject.h` or `lstate.h`, and
//! `Cargo.toml` pins that release. A view is borrowed for a moment in which no Luau code runs, so nothing moves or is
//! collected. Only values that are in use may be followed: a spare register can hold a stale pointer.

use std::ffi::c_int;
use std::{iter, slice};

use mlua::ffi;

use super::Item;
use crate::bind::handle::Handle;
use gumption_core::base::value::Vector;

/// The bytes of a string object beside its text.
pub(super) const STRING_OVERHEAD: usize = size_of::<StringHead>() + 1;
const DEAD_KEY: c_int = 14;

const _: () = assert!(cfg!(target_endian = "little"), "the `lua` feature needs a little-endian target");

#[repr(C)]
pub(super) struct Thread {
    _header: [u8; 8],
    top: *const Raw,
    base: *const Raw,
    _global: *const u8,
    call: *const Call,
}

#[repr(C)]
struct Call {
    _base: *const Raw,
    function: *const Raw,
    _top: *const Raw,
    code: *const Code,
    next_instruction: *const u32,
}

#[repr(C)]
struct Closure {
    _header: [u8; 24],
    code: *const Code,
}

/// A compiled function.
#[repr(C)]
pub(super) struct Code {
    _header: [u8; 8],
    constants: *const Raw,
    _instructions: *const u32,
    inner: *const *const Code,
    _others: [usize; 13],
    length: c_int,
    inner_count: c_int,
}

/// A value, or a key. A key keeps the link to the next in its chain above the four bits of its type.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Raw {
    bits: u64,
    extra: u32,
    tag: c_int,
}

#[repr(C)]
struct StringHead {
    _header: [usize; 2],
    hash: u32,
    length: u32,
}

#[repr(C)]
pub(super) struct Table {
    _header: [u8; 6],
    log_of_nodes: u8,
    _mask: u8,
    array_size: c_int,
    last_free: c_int,
    metatable: *const Table,
    array: *const Raw,
    nodes: *const Node,
}

#[repr(C)]
pub(super) struct Node {
    pub value: Raw,
    pub key: Raw,
}

impl Thread {
    /// # Safety
    /// The state must be open and locked, and must not be used while the view lasts.
    #[inline(always)]
    pub unsafe fn of<'a>(state: *mut ffi::lua_State) -> &'a Self {
        // SAFETY: see above.
        unsafe { &*state.cast() }
    }

    /// The slots of a native function, or the registers of a script's function up to the top of the stack.
    #[inline]
    pub fn slots(&self) -> &[Raw] {
        // SAFETY: both point into the stack, the base first.
        unsafe { slice::from_raw_parts(self.base, self.top.offset_from_unsigned(self.base)) }
    }

    /// The instruction that is about to run, or with an offset of 1 its second word.
    ///
    /// # Safety
    /// Only in the step hook, and the instruction must have that word.
    pub unsafe fn instruction(&self, offset: isize) -> u32 {
        // SAFETY: for a hook, Luau sets the pointer one word ahead.
        unsafe { *(*self.call).next_instruction.offset(offset - 1) }
    }

    /// # Safety
    /// Only in the step hook, for a register that the instruction reads.
    pub unsafe fn register(&self, index: u32) -> &Raw {
        // SAFETY: see above.
        unsafe { &*self.base.add(index as usize) }
    }

    /// # Safety
    /// Only in the step hook, for a constant that the instruction reads.
    pub unsafe fn constant(&self, index: u32) -> &Raw {
        // SAFETY: see above.
        unsafe { &*(*(*self.call).code).constants.add(index as usize) }
    }

    /// How many arguments a function that takes `...` was given. They lie between the function and its registers.
    pub fn argument_count(&self) -> usize {
        // SAFETY: both point into the stack, the function first.
        unsafe { self.base.offset_from_unsigned((*self.call).function) - 1 }
    }
}

impl Code {
    /// # Safety
    /// The value must be a script's function.
    pub unsafe fn of(function: &Raw) -> &Self {
        // SAFETY: see above.
        unsafe { &*(*function.pointer::<Closure>()).code }
    }

    /// In words, of which an instruction has one or two.
    pub fn length(&self) -> usize {
        self.length as usize
    }

    /// The functions that are written directly inside it.
    pub fn inner(&self) -> impl Iterator<Item = &Self> {
        // SAFETY: the list has this many entries, and they live as long as this function.
        (0..self.inner_count as usize).map(|index| unsafe { &**self.inner.add(index) })
    }
}

impl Raw {
    pub fn of_number(number: f64) -> Self {
        Self { bits: number.to_bits(), extra: 0, tag: ffi::LUA_TNUMBER }
    }

    #[inline]
    pub fn kind(&self) -> c_int {
        self.tag & 0xf
    }

    #[inline(always)]
    pub fn item(&self) -> Item {
        match self.kind() {
            ffi::LUA_TNIL => Item::Nil,
            ffi::LUA_TBOOLEAN => Item::Boolean(self.bits as u32 != 0),
            ffi::LUA_TNUMBER => Item::Number(f64::from_bits(self.bits)),
            ffi::LUA_TVECTOR => {
                let [x, y, z] = self.parts();
                Item::Vector(Vector { x, y, z })
            }
            ffi::LUA_TLIGHTUSERDATA => {
                Handle::decode(self.extra.cast_signed(), self.bits).map_or(Item::Other, Item::Handle)
            }
            ffi::LUA_TSTRING => Item::String,
            ffi::LUA_TTABLE => Item::Table,
            ffi::LUA_TFUNCTION => Item::Function,
            _ => Item::Other,
        }
    }

    #[inline]
    pub fn is_nil(&self) -> bool {
        self.kind() == ffi::LUA_TNIL
    }

    fn pointer<T>(&self) -> *const T {
        std::ptr::with_exposed_provenance(self.bits as usize)
    }

    #[inline]
    pub fn number(&self) -> Option<f64> {
        (self.kind() == ffi::LUA_TNUMBER).then(|| f64::from_bits(self.bits))
    }

    /// The position that a `for` loop over a table has reached, if this is its hidden variable.
    pub fn cursor(&self) -> usize {
        self.bits as u32 as usize
    }

    #[inline]
    pub fn bytes(&self) -> Option<&[u8]> {
        let head = self.pointer::<StringHead>();
        // SAFETY: a string's text follows its head.
        (self.kind() == ffi::LUA_TSTRING)
            .then(|| unsafe { slice::from_raw_parts(head.add(1).cast(), (*head).length as usize) })
    }

    #[inline]
    pub fn table(&self) -> Option<&Table> {
        // SAFETY: the type was checked.
        (self.kind() == ffi::LUA_TTABLE).then(|| unsafe { &*self.pointer() })
    }

    fn parts(&self) -> [f32; 3] {
        [self.bits as u32, (self.bits >> 32) as u32, self.extra].map(f32::from_bits)
    }

    /// Whether this key of a table is that value.
    pub fn is(&self, other: &Self) -> bool {
        // The collector marks the key of a removed entry as dead. That must not show, since it runs at no set time.
        (self.kind() == other.kind() || (self.kind() == DEAD_KEY && other.kind() >= ffi::LUA_TSTRING))
            && match self.kind() {
                ffi::LUA_TNUMBER => self.number() == other.number(),
                ffi::LUA_TVECTOR => self.parts() == other.parts(),
                ffi::LUA_TBOOLEAN => self.bits as u32 == other.bits as u32,
                ffi::LUA_TLIGHTUSERDATA => (self.bits, self.extra) == (other.bits, other.extra),
                _ => self.bits == other.bits,
            }
    }

    /// What Luau's tables hash it to.
    fn hash(&self) -> u32 {
        let (low, high) = (self.bits as u32, (self.bits >> 32) as u32);
        let murmur = |low: u32, high: u32| {
            let stir = |into: u32, from: u32| (into ^ from).wrapping_mul(0x5bd1_e995);
            let low = stir(low, high >> 18);
            let high = stir(high, low >> 22);
            stir(high, stir(low, high >> 17) >> 19)
        };
        match self.kind() {
            ffi::LUA_TBOOLEAN => low,
            ffi::LUA_TNUMBER => murmur(low, high & 0x7fff_ffff),
            ffi::LUA_TINTEGER => murmur(low, high),
            ffi::LUA_TVECTOR => {
                let bits = self.parts().map(|part| if part == 0.0 { 0 } else { part.to_bits() });
                let weighed = iter::zip(bits, [73_856_093, 19_349_663, 83_492_791]);
                weighed.fold(0, |hash, (bits, prime)| hash ^ (bits ^ bits >> 17).wrapping_mul(prime))
            }
            // SAFETY: the type was checked.
            ffi::LUA_TSTRING => unsafe { (*self.pointer::<StringHead>()).hash },
            _ => {
                let hash = (low ^ low >> 16).wrapping_mul(0x85eb_ca6b);
                let hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
                hash ^ hash >> 16
            }
        }
    }
}

impl Table {
    /// The part that holds the keys from 1, with its spare room.
    pub fn array(&self) -> &[Raw] {
        // SAFETY: the pointer is good for this many values, unless there are none.
        if self.array_size == 0 { &[] } else { unsafe { slice::from_raw_parts(self.array, self.array_size as usize) } }
    }

    /// The part that holds all other keys. A table without one shares a single empty node.
    pub fn nodes(&self) -> &[Node] {
        // SAFETY: see above.
        unsafe { slice::from_raw_parts(self.nodes, 1 << self.log_of_nodes) }
    }

    pub fn metatable(&self) -> Option<&Self> {
        // SAFETY: it is null or a table that this one keeps alive.
        unsafe { self.metatable.as_ref() }
    }

    /// The indices of the nodes that a search for the key goes through, if it is not found.
    pub fn chain(&self, key: &Raw) -> impl Iterator<Item = usize> {
        let nodes = self.nodes();
        let next = |at: &usize| at.checked_add_signed((nodes[*at].key.tag >> 4) as isize).filter(|next| next != at);
        iter::successors(Some(key.hash() as usize & (nodes.len() - 1)), next)
    }

    /// The nodes among which Luau looks for an unused one, from the last to the first.
    pub fn unsearched(&self) -> &[Node] {
        &self.nodes()[..self.last_free.max(0) as usize]
    }
}

#[cfg(test)]
mod tests {
    use crate::CallContext;
    use crate::load::modules;
    use gumption_core::{MemorySource, Scripts};

    #[test]
    fn every_kind_of_key_is_on_the_chain_that_its_hash_begins() {
        let text = "local t = { 1, 2, 3, [true] = 1, [false] = 1, [ai.PASS] = 1, [print] = 1 }
            for i = 1, 100 do t[-i], t[i / 7 + 9], t['key' .. i], t[vector.create(i, -0, 1)], t[{}] = 1, 1, 1, 1, 1 end
            return setmetatable(t, {})";
        let scripts = Scripts::new(MemorySource::new().with("a.lua", text));
        let found = scripts.vm_handle().enter(CallContext::Load, |lua| {
            Ok(lua.with_slot(modules::push_file(lua, "a.lua")?, |value| {
                let (table, nodes) = (value.table()?, value.table()?.nodes());
                let used = nodes.iter().filter(|node| !node.value.is_nil());
                let reached = used.filter(|node| table.chain(&node.key).any(|at| nodes[at].key.is(&node.key)));
                let listed = table.array().iter().filter(|item| !item.is_nil());
                Some((reached.count() + listed.count(), table.metatable().is_some()))
            }))
        });
        assert_eq!(found, Ok(Some((507, true))));
    }
}
