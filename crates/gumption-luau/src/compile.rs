//! Luau's compiler.

use std::{mem, ptr, slice};

use crate::{ffi, guards, portable};

/// The compiler's output. Luau trusts bytecode, so it can be made in no other way.
pub struct Bytecode(pub(crate) Vec<u8>);

/// Bytecode that keeps the names of locals, or the line and text of a syntax error. A debugger needs code for which
/// `optimise` is false, in which no function is inlined.
///
/// The compiler recurses for up to a thousand levels of nesting, so it may need a few MiB of stack.
pub fn compile(text: &str, optimise: bool) -> Result<Bytecode, (u32, String)> {
    portable::install();
    let disabled: Vec<_> = guards::NEVER_INLINED.iter().map(|name| name.as_ptr()).chain([ptr::null()]).collect();
    // SAFETY: zero is each option's default. The list ends with null and outlives the call, and the output is ours.
    let bytes = unsafe {
        let (mut options, mut size) = (mem::zeroed::<ffi::CompileOptions>(), 0);
        (options.optimization_level, options.debug_level) = (1 + i32::from(optimise), 2);
        options.disabled_builtins = disabled.as_ptr();
        let output = ffi::luau_compile(text.as_ptr().cast(), text.len(), &raw mut options, &raw mut size);
        if output.is_null() {
            return Err((1, "there is no memory to compile it".into()));
        }
        let bytes = slice::from_raw_parts(output.cast::<u8>(), size).to_vec();
        ffi::free(output.cast());
        bytes
    };
    // A zero in place of the version is followed by ":line: message".
    let Some((0, error)) = bytes.split_first() else { return Ok(Bytecode(bytes)) };
    let error = String::from_utf8_lossy(error);
    let located = error.trim_start_matches(':').split_once(": ");
    let parsed = located.and_then(|(line, message)| Some((line.parse().ok()?, message.to_owned())));
    Err(parsed.unwrap_or_else(|| (1, error.into_owned())))
}
