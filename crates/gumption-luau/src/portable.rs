//! Gives Luau maths that has the same bits on every platform. The other side is `cpp/gumption_prelude.h`.

use std::ffi::c_void;
use std::sync::Once;

#[repr(C)]
struct Hooks {
    unary: [extern "C" fn(f64) -> f64; 13],
    binary: [extern "C" fn(f64, f64) -> f64; 2],
    serial: extern "C" fn(*const c_void, *const c_void) -> u32,
}

unsafe extern "C" {
    static mut gumption_hooks: Hooks;
}

/// Levels of nesting in a file, as in plain Lua. A browser's stack cannot hold Luau's usual thousand.
#[cfg(target_family = "wasm")]
const DEEPEST_IN_WASM: i32 = 200;

#[cfg(target_family = "wasm")]
unsafe extern "C" {
    #[link_name = "_ZN13gumption_FInt18LuauRecursionLimitE"]
    static mut RECURSION_LIMIT: i32;
}

extern "C" fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x)
}

/// Luau takes these three short cuts where an exponent is constant, which must make no difference.
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    match exponent {
        0.5 => base.sqrt(),
        2.0 => base * base,
        3.0 => base * base * base,
        _ => libm::pow(base, exponent),
    }
}

/// Must come before any use of Luau or its compiler.
pub(crate) fn install() {
    macro_rules! from_libm {
        ($($name:ident)*) => {
            [$({
                extern "C" fn $name(x: f64) -> f64 {
                    libm::$name(x)
                }
                $name as extern "C" fn(f64) -> f64
            }),*]
        };
    }
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let unary = from_libm!(acos asin atan cos cosh exp log log2 log10 sin sinh tan tanh);
        // SAFETY: nothing reads it yet, and nothing writes it again.
        unsafe { gumption_hooks = Hooks { unary, binary: [atan2, pow], serial: crate::order::serial } };
        // SAFETY: as above. In the pinned release, this flag begins with its value.
        #[cfg(target_family = "wasm")]
        unsafe {
            RECURSION_LIMIT = DEEPEST_IN_WASM;
        }
    });
}
