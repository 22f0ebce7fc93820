//! The port on which a game lets a debugger attach.

use std::collections::BTreeMap;
use std::io::{self, BufReader};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, thread};

use gumption::debug::Debugger;

use super::session::{DebugSession, SessionKind};
use super::stopped::EditorSlot;
use super::{DEFAULT_PORT, lock};
use crate::Error;
use crate::token::AccessToken;

const MOST_CONNECTIONS: usize = 8;
/// How long a client without the token may stay silent, and how long an editor that reads nothing may hold up the game.
const PATIENCE: Duration = Duration::from_secs(5);

/// The settings of a [`DebugServer`]. Each has a default.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DebugOptions {
    port: Option<u16>,
    token: Option<String>,
}

impl DebugOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The port, or 0 for any free one. The default is 4711, which is also that of the editor's `attach`.
    pub fn port(self, port: u16) -> Self {
        Self { port: Some(port), ..self }
    }

    /// The secret that the editor must send: at least 16 letters, digits, `-` or `_`. The default is new for each run.
    /// Whoever has it can run Lua in the game's scripts.
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }
}

/// Lets one editor at a time attach to this process. It listens on loopback only, and stops when it is dropped.
///
/// ```no_run
/// use gumption::{Folder, Scripts};
/// use gumption_inspector::dap::{DebugOptions, DebugServer};
///
/// let server = DebugServer::start("ai", DebugOptions::new())?;
/// println!("attach with the token {}", server.token());
/// let scripts = Scripts::new(Folder::new("ai"));
/// scripts.set_debugger(server.debugger());
/// let guard = scripts.brain("guard.lua")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DebugServer {
    host: Arc<ServerShared>,
    port: u16,
}

struct ServerShared {
    root: PathBuf,
    token: AccessToken,
    slot: Arc<EditorSlot>,
    debugger: Debugger,
    /// The open connections by their number, or `None` once the server is dropped.
    connections: Mutex<Option<BTreeMap<usize, TcpStream>>>,
}

impl DebugServer {
    /// Starts the server on a thread of its own. `project` is the scripts' folder as the editor sees it.
    pub fn start(project: impl AsRef<Path>, options: DebugOptions) -> Result<Self, Error> {
        let (project, port) = (project.as_ref(), options.port.unwrap_or(DEFAULT_PORT));
        let token = AccessToken::new(options.token.as_deref())?;
        let root = project.metadata().and_then(|_| std::path::absolute(project));
        let root = root.map_err(|cause| Error::new(format!("cannot find `{}`: {cause}", project.display())))?;
        Self::listen(root, port, token)
            .map_err(|cause| Error::new(format!("cannot listen for a debugger on port {port}: {cause}")))
    }

    fn listen(root: PathBuf, port: u16, token: AccessToken) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (slot, connections) = (Arc::new(EditorSlot::default()), Mutex::new(Some(BTreeMap::new())));
        let host = Arc::new(ServerShared { root, token, debugger: slot.clone().debugger(), slot, connections });
        let server = Self { host: host.clone(), port: listener.local_addr()?.port() };
        thread::Builder::new().name("gumption-debug-server".into()).spawn(move || host.accept(&listener))?;
        Ok(server)
    }

    /// What to give to [`gumption::Scripts::set_debugger`], before any file is loaded.
    pub fn debugger(&self) -> &Debugger {
        &self.host.debugger
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// What the editor must send as `token`.
    pub fn token(&self) -> &str {
        self.host.token.as_str()
    }
}

impl Drop for DebugServer {
    fn drop(&mut self) {
        for connection in lock(&self.host.connections).take().unwrap_or_default().into_values() {
            let _ = connection.shutdown(Shutdown::Both);
        }
        // Wakes the thread that waits for a connection, so that it ends and frees the port.
        let _ = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, self.port).into(), PATIENCE);
    }
}

impl fmt::Debug for DebugServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DebugServer").field("port", &self.port).finish_non_exhaustive()
    }
}

impl ServerShared {
    fn accept(self: Arc<Self>, listener: &TcpListener) {
        for (number, stream) in listener.incoming().enumerate() {
            let Some(connections) = &mut *lock(&self.connections) else { return };
            let Ok((Ok(kept), stream)) = stream.map(|stream| (stream.try_clone(), stream)) else {
                thread::sleep(Duration::from_millis(50));
                continue;
            };
            let host = self.clone();
            let serve = move || {
                // A connection that breaks, or that speaks another protocol, is simply closed.
                let _ = host.serve(&stream);
                lock(&host.connections).as_mut().map(|connections| connections.remove(&number));
            };
            if connections.len() < MOST_CONNECTIONS && thread::Builder::new().spawn(serve).is_ok() {
                connections.insert(number, kept);
            }
        }
    }

    fn serve(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let admitted = stream.try_clone()?;
        let on_admission = Box::new(move || drop(admitted.set_read_timeout(None)));
        let purpose = SessionKind::Game { root: self.root.clone(), token: self.token.clone(), on_admission };
        DebugSession::new(purpose, self.slot.clone(), self.debugger.clone(), stream.try_clone()?)
            .run(&mut BufReader::new(stream))
    }
}
