//! Rust values that scripts can hold, and atoms: numbers for the names of their fields.

use std::any::Any;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::Arc;
use std::{mem, ptr, slice};

use rustc_hash::FxHashMap;

use crate::functions::serve;
use crate::stack::positive;
use crate::{Context, Pinned, Slot, Stack, ffi};

/// The tag of boxed objects. Those from 1 up to it are free, for light and full userdata apart.
const OBJECT_TAG: u8 = 127;
const LONGEST_ATOM: usize = 100;

type Object = Box<dyn Any + Send>;

#[derive(Default)]
pub(crate) struct Atoms {
    texts: Vec<Arc<str>>,
    numbers: FxHashMap<Arc<str>, i16>,
}

impl Atoms {
    fn of(&mut self, text: &str) -> Option<i16> {
        self.numbers.get(text).copied().or_else(|| {
            let atom = i16::try_from(self.texts.len()).ok().filter(|_| text.len() <= LONGEST_ATOM)?;
            self.texts.push(text.into());
            self.numbers.insert(self.texts.last()?.clone(), atom);
            Some(atom)
        })
    }
}

pub(crate) unsafe extern "C" fn atom_for(thread: ffi::Thread, text: *const c_char, length: usize) -> i16 {
    // SAFETY: Luau calls it under the lock, with a string's bytes.
    let (stack, bytes) = unsafe { (Stack::of(thread), slice::from_raw_parts(text.cast(), length)) };
    std::str::from_utf8(bytes).ok().and_then(|text| stack.0.atoms.borrow_mut().of(text)).unwrap_or(-1)
}

/// A callback for Luau's direct access, which gets the stack, what natives get, the tag, the payload and the atom.
macro_rules! direct {
    ($name:ident -> $result:ty, $body:expr) => {
        unsafe extern "C-unwind" fn $name<C: Context>(
            thread: ffi::Thread,
            data: *mut c_void,
            atom: c_int,
            _: *mut u16,
            tag: c_int,
        ) -> $result {
            // SAFETY: `define_userdata` checked the context, and all userdata with this tag hold a payload.
            unsafe {
                let payload = data.cast::<u64>().read_unaligned();
                serve::<C, _>(thread, |stack, lua| $body(stack, lua, tag as u8, payload, atom as usize))
            }
        }
    };
}

direct!(get -> (), |_, lua, tag, payload, atom| C::get(lua, tag, payload, atom));
direct!(set -> (), |_, lua, tag, payload, atom| C::set(lua, tag, payload, atom));
// Luau takes no step here, but does on the slow way, and which way it goes depends on what the line has met before.
direct!(call_method -> c_int, |stack: Stack<'_>, lua, tag, payload, atom| {
    stack.step();
    C::call_method(lua, tag, payload, atom).map(|results| stack.at_most_all(results))
});

unsafe extern "C" fn drop_object(_: ffi::Thread, object: *mut c_void) {
    // SAFETY: only `push_object` uses this tag.
    drop(unsafe { object.cast::<Object>().read_unaligned() });
}

#[inline(always)]
fn is_free(tag: u8) -> bool {
    (1..OBJECT_TAG).contains(&tag)
}

#[inline(always)]
fn checked(tag: u8) -> c_int {
    assert!(is_free(tag), "tags run from 1 to 126");
    tag.into()
}

impl Stack<'_> {
    /// Pushes a light userdata, which takes no allocation and compares by value. Its tag is from 1 to 126.
    #[inline]
    pub fn push_light(self, tag: u8, bits: usize) {
        raw!(self.lua_pushlightuserdatatagged(ptr::without_provenance_mut(bits), checked(tag)));
    }

    /// Sets what `typeof` calls light userdata with this tag. Only the first name holds.
    pub fn name_light(self, tag: u8, name: &CStr) {
        raw!(self.lua_setlightuserdataname(checked(tag), name.as_ptr()));
    }

    /// Pops the metatable of all userdata with this tag, from 1 to 126. For each of `__index`, `__newindex` and
    /// `__namecall` that it has, Luau calls [`Context::get`], [`Context::set`] or [`Context::call_method`] instead where
    /// it can: for a name that has an atom, at a line that has met no other kind of value.
    pub fn define_userdata<C: Context>(self, tag: u8) {
        self.expect_context::<C>();
        assert!(self.kind(self.top()) == ffi::TTABLE);
        raw!(self.lua_setuserdatametatable(checked(tag)));
        raw!(self.lua_registeruserdatadirectaccess(tag.into(), get::<C>, set::<C>, call_method::<C>));
    }

    /// Pushes a new userdata with its tag's metatable, and keeps it for reuse. The running call is not charged for it,
    /// or its counts would depend on what earlier calls have left.
    pub fn new_userdata(self, tag: u8, payload: u64) -> Pinned {
        self.uncounted(|| {
            let block = raw!(self.lua_newuserdatataggedwithmetatable(size_of::<u64>(), checked(tag)));
            // SAFETY: the block has room for it.
            unsafe { block.cast::<u64>().write_unaligned(payload) };
            self.pin(self.top())
        })
    }

    /// The payload, if the slot holds a userdata with this tag.
    #[inline]
    pub fn payload(self, slot: Slot, tag: u8) -> Option<u64> {
        let block = raw!(self.lua_touserdatatagged(positive(slot), tag.into()));
        // SAFETY: only `new_userdata` uses these tags.
        (is_free(tag) && !block.is_null()).then(|| unsafe { block.cast::<u64>().read_unaligned() })
    }

    /// Rewrites the payload of the userdata in a slot, which must have this tag.
    #[inline]
    pub fn set_payload(self, slot: Slot, tag: u8, payload: u64) {
        self.write_payload(positive(slot), tag, payload);
    }

    /// Pushes a userdata with this tag that was kept, and rewrites its payload.
    #[inline]
    pub fn push_reused(self, userdata: Pinned, tag: u8, payload: u64) {
        self.push_pinned(userdata);
        self.write_payload(-1, tag, payload);
    }

    #[inline(always)]
    fn write_payload(self, index: c_int, tag: u8, payload: u64) {
        let block = raw!(self.lua_touserdatatagged(index, checked(tag)));
        assert!(!block.is_null(), "this is no userdata with the tag {tag}");
        // SAFETY: only `new_userdata` uses these tags.
        unsafe { block.cast::<u64>().write_unaligned(payload) };
    }

    /// Pushes a Rust value that scripts can only hold and pass on. `size` counts towards their memory.
    pub fn push_object(self, value: impl Any + Send, size: usize) {
        let object: Object = Box::new(value);
        raw!(self.lua_setuserdatadtor(OBJECT_TAG.into(), drop_object));
        let block = raw!(self.lua_newuserdatatagged(size.max(size_of::<Object>()), OBJECT_TAG.into()));
        // SAFETY: the block is large enough, and is filled before the collector can run.
        unsafe { block.cast::<Object>().write_unaligned(object) };
    }

    /// A clone of what [`Stack::push_object`] was given, if the slot holds one of this type.
    pub fn object<T: Any + Clone>(self, slot: Slot) -> Option<T> {
        let block = ptr::NonNull::new(raw!(self.lua_touserdatatagged(positive(slot), OBJECT_TAG.into())))?;
        // SAFETY: only `push_object` uses this tag. The copy of the box is not dropped.
        unsafe { block.cast::<mem::ManuallyDrop<Object>>().read_unaligned() }.downcast_ref().cloned()
    }

    /// The atom of the string in a slot. A text keeps its atom for as long as the state lives, but only the first
    /// 32,768 texts of up to 100 bytes get one.
    #[inline]
    pub fn atom(self, slot: Slot) -> Option<usize> {
        let mut atom = -1;
        raw!(self.lua_tolstringatom(positive(slot), ptr::null_mut(), &raw mut atom));
        usize::try_from(atom).ok()
    }

    /// The atom of a text. They are given out in order, from 0.
    pub fn atom_of(self, text: &str) -> Option<usize> {
        self.0.atoms.borrow_mut().of(text).map(|atom| atom as usize)
    }

    /// The text of an atom.
    pub fn atom_text(self, atom: usize) -> Arc<str> {
        self.0.atoms.borrow().texts[atom].clone()
    }

    /// The atom of the name in `value:name(...)`, inside `__namecall`.
    #[inline]
    pub fn method_atom(self) -> Option<usize> {
        let mut atom = -1;
        raw!(self.lua_namecallatom(&raw mut atom));
        usize::try_from(atom).ok()
    }

    /// Lends that name.
    #[inline]
    pub fn method_name<T>(self, read: impl FnOnce(&[u8]) -> T + Send) -> T {
        let name = raw!(self.lua_namecallatom(ptr::null_mut()));
        // SAFETY: the name is null or a string that the thread holds.
        read(if name.is_null() { &[] } else { unsafe { CStr::from_ptr(name) }.to_bytes() })
    }
}
