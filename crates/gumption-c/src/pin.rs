//! Keeps the library loaded on Windows, where no linker flag does. Worker threads may still be ending when a host frees it.

#![allow(unsafe_code)]

use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
};

pub(crate) fn pin_library() {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    let mut module = std::ptr::null_mut();
    // SAFETY: with FROM_ADDRESS the pointer is only compared with the ranges of modules, and `module` can be written.
    unsafe { GetModuleHandleExW(flags, pin_library as *const u16, &raw mut module) };
}
