//! How an inspector is set up.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

/// The settings of an [`Inspector`](crate::Inspector). Each has a default.
#[derive(Clone, Debug)]
#[must_use]
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "JavaScript does the listening"))]
pub struct Options {
    pub(crate) address: IpAddr,
    pub(crate) port: Option<u16>,
    pub(crate) token: Option<String>,
    pub(crate) project: Option<PathBuf>,
    pub(crate) past_seconds: f64,
    pub(crate) past_bytes: usize,
    pub(crate) is_restartable: bool,
}

impl Default for Options {
    fn default() -> Self {
        let address = Ipv4Addr::LOCALHOST.into();
        Self {
            address,
            port: None,
            token: None,
            project: None,
            past_seconds: 120.0,
            past_bytes: 128 << 20,
            is_restartable: false,
        }
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where to listen. The default, loopback, lets in only this computer. Traffic is not encrypted.
    pub fn address(self, address: IpAddr) -> Self {
        Self { address, ..self }
    }

    /// The port, or 0 for any free one. The default is 4867, or a free one if that is taken.
    pub fn port(self, port: u16) -> Self {
        Self { port: Some(port), ..self }
    }

    /// The secret in the page's address: at least 16 letters, digits, `-` or `_`. The default is new for each run.
    /// With a fixed one, an open page finds the game again after a restart.
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// The folder that the scripts were loaded from. Without one, nothing can be edited or saved.
    pub fn project(self, root: impl Into<PathBuf>) -> Self {
        Self { project: Some(root.into()), ..self }
    }

    /// How far back the timeline reaches: at most so many seconds of game time (default 120), in at most so many bytes
    /// of snapshots (default 128 MiB). With 0 for either, no snapshots are taken.
    pub fn past(self, seconds: f64, bytes: usize) -> Self {
        Self { past_seconds: seconds, past_bytes: bytes, ..self }
    }

    /// Gives the page a Restart button, which the game serves through
    /// [`Inspector::take_restart`](crate::Inspector::take_restart). The default is false.
    pub fn restartable(self, is_restartable: bool) -> Self {
        Self { is_restartable, ..self }
    }
}
