//! What is used of Luau's public headers: `lua.h`, `lualib.h` and `luacode.h`.

use std::ffi::{c_char, c_int, c_void};

/// A `lua_State*`.
pub type Thread = *mut c_void;
pub type Function = unsafe extern "C-unwind" fn(Thread) -> c_int;
pub type Access<T> = unsafe extern "C-unwind" fn(Thread, *mut c_void, c_int, *mut u16, c_int) -> T;
type Allocator = unsafe extern "C" fn(*mut c_void, *mut c_void, usize, usize) -> *mut c_void;
type Text = *const c_char;

pub const MULTRET: c_int = -1;
pub const MINSTACK: c_int = 20;
/// `luau0-src` sets `LUAI_MAXCSTACK` to a million.
pub const REGISTRY: c_int = -1_000_000 - 2000;
pub const GLOBALS: c_int = REGISTRY - 2;

pub const fn upvalue(nth: c_int) -> c_int {
    GLOBALS - nth
}

pub const TBOOLEAN: c_int = 1;
pub const TLIGHTUSERDATA: c_int = 2;
pub const TNUMBER: c_int = 3;
pub const TVECTOR: c_int = 5;
pub const TSTRING: c_int = 6;
pub const TTABLE: c_int = 7;
pub const TFUNCTION: c_int = 8;
pub const TUSERDATA: c_int = 9;

pub const GCSTOP: c_int = 0;
pub const GCCOLLECT: c_int = 2;
pub const GCSTEP: c_int = 6;
pub const GCISPAUSED: c_int = 10;

#[repr(C)]
pub struct Debug {
    pub name: Text,
    what: Text,
    pub source: Text,
    short_src: Text,
    pub linedefined: c_int,
    pub currentline: c_int,
    ids: [c_int; 2],
    counts: [u8; 3],
    userdata: *mut c_void,
    ssbuf: [c_char; 256],
}

#[repr(C)]
pub struct Callbacks {
    userdata: *mut c_void,
    pub interrupt: Option<unsafe extern "C-unwind" fn(Thread, c_int)>,
    panic_and_userthread: [*const c_void; 2],
    pub useratom: Option<unsafe extern "C" fn(Thread, Text, usize) -> i16>,
    userfinalizer: *const c_void,
    pub debugbreak: Option<unsafe extern "C-unwind" fn(Thread, *mut Debug)>,
    other_debug_hooks: [*const c_void; 3],
    pub onallocate: Option<unsafe extern "C" fn(Thread, *mut c_void, usize, usize, u8, c_int, c_int)>,
    resume_hooks: [*const c_void; 2],
    pub onfree: Option<unsafe extern "C" fn(Thread, *mut c_void)>,
}

#[repr(C)]
pub struct CompileOptions {
    pub optimization_level: c_int,
    pub debug_level: c_int,
    other_levels: [c_int; 2],
    vector_names: [Text; 3],
    vector_precision: c_int,
    globals_and_libraries: [*const c_void; 5],
    pub disabled_builtins: *const Text,
}

/// Declares each function under the name that `build.rs` gave it.
macro_rules! renamed {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        unsafe extern "C-unwind" {
            $(#[link_name = concat!("gumption_", stringify!($name))]
            pub fn $name($(_: $argument),*) $(-> $result)?;)*
        }
    };
}

renamed! {
    lua_newstate(Allocator, *mut c_void) -> Thread;
    lua_close(Thread);
    lua_callbacks(Thread) -> *mut Callbacks;
    lua_getthreaddata(Thread) -> *mut c_void;
    lua_setthreaddata(Thread, *mut c_void);
    lua_gc(Thread, c_int, c_int) -> c_int;
    lua_setmemcat(Thread, c_int);
    lua_totalbytes(Thread, c_int) -> usize;
    luaL_openlibs(Thread);

    lua_gettop(Thread) -> c_int;
    lua_settop(Thread, c_int);
    lua_insert(Thread, c_int);
    lua_replace(Thread, c_int);
    lua_checkstack(Thread, c_int) -> c_int;
    lua_rawcheckstack(Thread, c_int);
    lua_ref(Thread, c_int) -> c_int;
    lua_unref(Thread, c_int) -> c_int;

    lua_type(Thread, c_int) -> c_int;
    lua_isLfunction(Thread, c_int) -> c_int;
    lua_equal(Thread, c_int, c_int) -> c_int;
    lua_rawequal(Thread, c_int, c_int) -> c_int;
    lua_objlen(Thread, c_int) -> c_int;
    lua_toboolean(Thread, c_int) -> c_int;
    lua_tonumberx(Thread, c_int, *mut c_int) -> f64;
    lua_tovector(Thread, c_int) -> *const [f32; 3];
    lua_tolstringatom(Thread, c_int, *mut usize, *mut c_int) -> Text;
    lua_namecallatom(Thread, *mut c_int) -> Text;
    lua_tocfunction(Thread, c_int) -> Option<Function>;
    lua_tolightuserdata(Thread, c_int) -> *mut c_void;
    lua_lightuserdatatag(Thread, c_int) -> c_int;
    lua_touserdatatagged(Thread, c_int, c_int) -> *mut c_void;
    lua_userdatatag(Thread, c_int) -> c_int;
    lua_topointer(Thread, c_int) -> *const c_void;
    luaL_tolstring(Thread, c_int, *mut usize) -> Text;

    lua_pushvalue(Thread, c_int);
    lua_pushnil(Thread);
    lua_pushboolean(Thread, c_int);
    lua_pushnumber(Thread, f64);
    lua_pushvector(Thread, f32, f32, f32);
    lua_pushlstring(Thread, Text, usize);
    lua_pushcclosurek(Thread, Function, Text, c_int, *const c_void);
    lua_pushlightuserdatatagged(Thread, *mut c_void, c_int);
    lua_setlightuserdataname(Thread, c_int, Text);
    lua_newuserdatatagged(Thread, usize, c_int) -> *mut c_void;
    lua_newuserdatataggedwithmetatable(Thread, usize, c_int) -> *mut c_void;
    lua_setuserdatadtor(Thread, c_int, unsafe extern "C" fn(Thread, *mut c_void));
    lua_setuserdatametatable(Thread, c_int);
    lua_registeruserdatadirectaccess(Thread, c_int, Access<()>, Access<()>, Access<c_int>) -> c_int;

    lua_createtable(Thread, c_int, c_int);
    lua_clonetable(Thread, c_int);
    lua_gettable(Thread, c_int) -> c_int;
    lua_rawget(Thread, c_int) -> c_int;
    lua_rawgeti(Thread, c_int, c_int) -> c_int;
    lua_rawset(Thread, c_int);
    lua_rawseti(Thread, c_int, c_int);
    lua_rawiter(Thread, c_int, c_int) -> c_int;
    lua_getreadonly(Thread, c_int) -> c_int;
    lua_setreadonly(Thread, c_int, c_int);
    lua_setsafeenv(Thread, c_int, c_int);
    lua_getmetatable(Thread, c_int) -> c_int;
    lua_setmetatable(Thread, c_int) -> c_int;
    luaL_getmetafield(Thread, c_int, Text) -> c_int;

    luau_compile(Text, usize, *mut CompileOptions, *mut usize) -> *mut c_char;
    luau_load(Thread, Text, Text, usize, c_int) -> c_int;
    lua_call(Thread, c_int, c_int);
    lua_pcall(Thread, c_int, c_int, c_int) -> c_int;
    lua_cpcall(Thread, Function, *mut c_void) -> c_int;
    lua_error(Thread) -> !;

    lua_stackdepth(Thread) -> c_int;
    lua_getinfo(Thread, c_int, Text, *mut Debug) -> c_int;
    lua_getlocal(Thread, c_int, c_int) -> Text;
    lua_getupvalue(Thread, c_int, c_int) -> Text;
    lua_breakpoint(Thread, c_int, c_int, c_int) -> c_int;
}

unsafe extern "C" {
    /// The C library's, for what `luau_compile` returns.
    pub fn free(block: *mut c_void);
}
