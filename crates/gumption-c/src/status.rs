//! Status codes, the last error's text, and the net that catches panics.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use gumption::ErrorKind;

/// GUMPTION_OK, or what went wrong. Later releases may add codes.
pub type GumptionStatus = u32;

/// The call succeeded.
pub const GUMPTION_OK: GumptionStatus = 0;
/// A pointer is null, text is not UTF-8, or a value has the wrong type or is out of range.
pub const GUMPTION_ERROR_INVALID_VALUE: GumptionStatus = 1;
/// The world or snapshot was destroyed, or the number is not a handle of that kind from that world.
pub const GUMPTION_ERROR_BAD_HANDLE: GumptionStatus = 2;
/// The agent is gone.
pub const GUMPTION_ERROR_NO_SUCH_AGENT: GumptionStatus = 3;
/// No key, brain, behaviour, limit or function has that name.
pub const GUMPTION_ERROR_UNKNOWN_NAME: GumptionStatus = 4;
/// A script has mistakes, or failed while it was loaded or called.
pub const GUMPTION_ERROR_SCRIPT: GumptionStatus = 5;
/// A file or folder could not be read.
pub const GUMPTION_ERROR_FILE: GumptionStatus = 6;
/// A limit was reached.
pub const GUMPTION_ERROR_LIMIT: GumptionStatus = 7;
/// A save is damaged, or comes from a newer release.
pub const GUMPTION_ERROR_FORMAT: GumptionStatus = 8;
/// Another call on this world is under way: this one came from a callback or from a second thread.
pub const GUMPTION_ERROR_BUSY: GumptionStatus = 9;
/// This build of the library cannot do that.
pub const GUMPTION_ERROR_UNSUPPORTED: GumptionStatus = 10;
/// A fault in the library. The world refuses every further call but gumption_destroy_world.
pub const GUMPTION_ERROR_INTERNAL: GumptionStatus = 11;
/// The inspector's server could not start: its port is taken, say, or its token is unfit.
#[cfg_attr(not(feature = "inspector"), allow(dead_code))]
pub const GUMPTION_ERROR_INSPECTOR: GumptionStatus = 12;

#[derive(Debug)]
pub(crate) struct CallError {
    pub status: GumptionStatus,
    pub text: String,
}

pub(crate) type Result<T = (), E = CallError> = std::result::Result<T, E>;

impl CallError {
    pub fn new(status: GumptionStatus, text: impl ToString) -> Self {
        Self { status, text: text.to_string() }
    }

    pub fn invalid(text: impl ToString) -> Self {
        Self::new(GUMPTION_ERROR_INVALID_VALUE, text)
    }
}

impl From<gumption::Error> for CallError {
    fn from(error: gumption::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Script => GUMPTION_ERROR_SCRIPT,
            ErrorKind::File => GUMPTION_ERROR_FILE,
            ErrorKind::NoSuchAgent => GUMPTION_ERROR_NO_SUCH_AGENT,
            ErrorKind::UnknownName => GUMPTION_ERROR_UNKNOWN_NAME,
            ErrorKind::Limit => GUMPTION_ERROR_LIMIT,
            ErrorKind::Format => GUMPTION_ERROR_FORMAT,
            _ => GUMPTION_ERROR_INVALID_VALUE,
        };
        Self::new(status, error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> GumptionStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(CallError::new(
            GUMPTION_ERROR_INTERNAL,
            format!("a fault in Gumption: {}", cause.unwrap_or("no cause given")),
        ))
    });
    let Err(CallError { status, text }) = outcome else { return GUMPTION_OK };
    let text = CString::new(text.replace('\0', "\\0")).unwrap_or_default();
    // A C++ destructor may call in after this thread's storage has gone. The text is then lost.
    _ = LAST_ERROR.try_with(|last| last.replace(text));
    status
}

pub(crate) fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
