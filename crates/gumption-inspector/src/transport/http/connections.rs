//! Bounds the open connections, so that they cannot use up the game's memory or file handles.
//!
//! At the bound the oldest is closed. Refusing the newest would let idle connections lock the page out.

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll};

use axum::serve::Listener;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;

/// A browser opens up to six.
const MOST_CONNECTIONS: usize = 64;

pub(super) struct Connections {
    listener: TcpListener,
    /// Oldest first. Dropping one closes its connection.
    leases: VecDeque<oneshot::Sender<()>>,
}

pub(super) struct Connection {
    stream: TcpStream,
    lease: Option<oneshot::Receiver<()>>,
}

impl Connections {
    pub fn new(listener: TcpListener) -> Self {
        Self { listener, leases: VecDeque::new() }
    }
}

impl Listener for Connections {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        // Lets a connection that was turned out close before the next is taken.
        tokio::task::yield_now().await;
        let (stream, address) = Listener::accept(&mut self.listener).await;
        drop(stream.set_nodelay(true));
        self.leases.retain(|lease| !lease.is_closed());
        if self.leases.len() == MOST_CONNECTIONS {
            self.leases.pop_front();
        }
        let (held, lease) = oneshot::channel();
        self.leases.push_back(held);
        (Connection { stream, lease: Some(lease) }, address)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

impl Connection {
    /// The stream while the lease lasts. The task is woken when it ends.
    fn leased(&mut self, context: &mut Context<'_>) -> io::Result<Pin<&mut TcpStream>> {
        self.lease.take_if(|lease| Pin::new(lease).poll(context).is_ready());
        self.lease.is_some().then(|| Pin::new(&mut self.stream)).ok_or_else(|| io::ErrorKind::ConnectionAborted.into())
    }
}

impl AsyncRead for Connection {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context<'_>, into: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        self.get_mut().leased(context)?.poll_read(context, into)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.get_mut().leased(context)?.poll_write(context, bytes)
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.get_mut().leased(context)?.poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.get_mut().leased(context)?.poll_shutdown(context)
    }
}
