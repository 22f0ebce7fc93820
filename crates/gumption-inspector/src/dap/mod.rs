//! A step debugger for Lua functions, over the Debug Adapter Protocol.
//!
//! [`serve`] is the adapter that an editor starts. It launches a scene or a test file by itself, or relays to the
//! [`DebugServer`] of a running game.

mod breakpoints;
mod launch;
mod log_message;
mod paths;
mod relay;
mod server;
mod session;
mod stopped;
mod wire;

use std::io::{self, BufReader, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use self::server::{DebugOptions, DebugServer};
use self::session::{DebugSession, SessionKind};
use self::stopped::EditorSlot;

/// Where a game listens, and `attach` tries, unless they are told otherwise.
const DEFAULT_PORT: u16 = 4711;

/// Talks to one editor until it disconnects or its input ends. It fails if the input is not framed as the protocol says.
pub fn serve(input: impl Read, output: impl Write + Send + 'static) -> io::Result<()> {
    let slot = Arc::new(EditorSlot::default());
    DebugSession::new(SessionKind::Adapter, slot.clone(), slot.debugger(), output).run(&mut BufReader::new(input))
}

/// What these locks guard stays usable whatever a panic cut short.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
