//! The port on which a game lets a debugger attach.

use std::collections::BTreeMap;
use std::io::{self, BufReader};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, thread};

use gumption::debug::Debugger;

use super::lock;
use super::session::{Purpose, Session};
use super::stopped::Desk;

const SHORTEST_TOKEN: usize = 8;
const MOST_CONNECTIONS: usize = 8;
/// How long a stranger may stay silent, and how long an editor that reads nothing may hold up the game.
const PATIENCE: Duration = Duration::from_secs(5);

/// Lets one editor at a time attach to this process. It listens on loopback only, and stops when it is dropped.
///
/// ```no_run
/// use gumption::{Folder, Scripts};
/// use gumption_inspector::dap::{DEFAULT_PORT, DebugServer};
///
/// let server = DebugServer::listen("ai", DEFAULT_PORT, None)?;
/// println!("attach with the token {}", server.token());
/// let scripts = Scripts::new(Folder::new("ai"));
/// scripts.set_debugger(server.debugger());
/// let guard = scripts.brain("guard.lua")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DebugServer {
    host: Arc<Host>,
    port: u16,
}

struct Host {
    root: PathBuf,
    token: String,
    desk: Arc<Desk>,
    debugger: Debugger,
    /// The open connections by their number, or `None` once the server is dropped.
    connections: Mutex<Option<BTreeMap<usize, TcpStream>>>,
}

impl DebugServer {
    /// Listens on this port, or on any free one for 0. `root` is the project's folder as the editor sees it.
    ///
    /// Whoever has the token can run Lua in the game's scripts. It is random for `None`; one that is given has at
    /// least 8 bytes, and saves copying a new one into the editor after each start.
    pub fn listen(root: impl AsRef<Path>, port: u16, token: Option<&str>) -> io::Result<Self> {
        let explain = |what: String| move |cause: io::Error| io::Error::new(cause.kind(), format!("{what}: {cause}"));
        let token = token.map_or_else(random_token, |token| Ok(token.into()))?;
        if token.len() < SHORTEST_TOKEN {
            let why = format!("a debugger's token needs at least {SHORTEST_TOKEN} bytes");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, why));
        }
        let root =
            root.as_ref().canonicalize().map_err(explain(format!("cannot find `{}`", root.as_ref().display())))?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = listener.map_err(explain(format!("cannot listen for a debugger on port {port}")))?;
        let (desk, connections) = (Arc::new(Desk::default()), Mutex::new(Some(BTreeMap::new())));
        let host = Arc::new(Host { root, token, debugger: desk.clone().debugger(), desk, connections });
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
        &self.host.token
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

fn random_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(format!("cannot make a token: {cause}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

impl Host {
    fn accept(self: Arc<Self>, listener: &TcpListener) {
        for (number, stream) in listener.incoming().enumerate() {
            let Some(connections) = &mut *lock(&self.connections) else { return };
            let Ok((Ok(kept), stream)) = stream.map(|stream| (stream.try_clone(), stream)) else {
                thread::sleep(Duration::from_millis(50));
                continue;
            };
            let host = self.clone();
            let converse = move || {
                // A connection that breaks, or that speaks another protocol, is simply closed.
                let _ = host.converse(&stream);
                lock(&host.connections).as_mut().map(|connections| connections.remove(&number));
            };
            if connections.len() < MOST_CONNECTIONS && thread::Builder::new().spawn(converse).is_ok() {
                connections.insert(number, kept);
            }
        }
    }

    fn converse(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let admitted = stream.try_clone()?;
        let on_admission = Box::new(move || drop(admitted.set_read_timeout(None)));
        let purpose = Purpose::Game { root: self.root.clone(), token: self.token.clone(), on_admission };
        Session::new(purpose, self.desk.clone(), self.debugger.clone(), stream.try_clone()?)
            .run(&mut BufReader::new(stream))
    }
}
