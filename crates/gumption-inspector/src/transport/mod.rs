//! How the page's requests reach the game: over HTTP, or in WebAssembly by the hands of JavaScript.

#[cfg(not(target_family = "wasm"))]
mod http;
#[cfg(target_family = "wasm")]
mod queue;

use serde::Serialize;

#[cfg(not(target_family = "wasm"))]
pub(crate) use self::http::Transport;
#[cfg(target_family = "wasm")]
pub(crate) use self::queue::Transport;
use crate::request::PageRequest;

/// The part of an answer that needs no world, and so can be left to another thread.
pub(crate) struct PageReply(Box<dyn FnOnce() -> Result<Vec<u8>, String> + Send>);

impl PageReply {
    pub fn new(value: impl Serialize + Send + 'static) -> Self {
        Self::later(|| Ok(value))
    }

    pub fn later<T: Serialize>(work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Self {
        Self(Box::new(|| serde_json::to_vec(&work()?).map_err(|cause| cause.to_string())))
    }
}

fn parse(body: &[u8]) -> Result<PageRequest, String> {
    serde_json::from_slice(body).map_err(|cause| format!("the request is malformed: {cause}"))
}
