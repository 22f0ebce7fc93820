//! The HTTP server. It has its own thread and never touches the world: it queues requests for the game's thread.

mod connections;
mod guard;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tokio::sync::oneshot;

use self::connections::Connections;
use self::guard::{AccessCheck, Rejection};
use super::{PageReply, parse};
use crate::request::{self, PageRequest};
use crate::token::AccessToken;
use crate::{Error, LOADING_STACK, Options};

const USUAL_PORT: u16 = 4867;
const LARGEST_REQUEST: usize = 64 * 1024;
const MOST_WAITING: usize = 64;
const PATIENCE: Duration = Duration::from_secs(10);
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static PAGE: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/page");

/// A request and the way back to whoever made it.
struct QueuedRequest {
    request: PageRequest,
    caller: oneshot::Sender<Result<PageReply, request::Refusal>>,
}

pub(crate) struct Transport {
    pub url: String,
    calls: mpsc::Receiver<QueuedRequest>,
    next: Option<QueuedRequest>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

struct ServerState {
    guard: AccessCheck,
    calls: mpsc::SyncSender<QueuedRequest>,
}

fn listen(options: &Options) -> Result<TcpListener, Error> {
    let wanted = SocketAddr::new(options.address, options.port.unwrap_or(USUAL_PORT));
    let listener = TcpListener::bind(wanted).or_else(|cause| match options.port {
        None => TcpListener::bind((options.address, 0)),
        Some(_) => Err(cause),
    });
    listener.map_err(|cause| match cause.kind() {
        io::ErrorKind::AddrInUse => {
            Error::new(format!("port {} is in use: stop the program that has it, or choose another", wanted.port()))
        }
        _ => Error::new(format!("cannot listen on {wanted}: {cause}")),
    })
}

impl Transport {
    pub fn start(options: &Options) -> Result<Self, Error> {
        let token = AccessToken::new(options.token.as_deref())?;
        Self::serve(listen(options)?, token).map_err(|cause| Error::new(format!("the inspector cannot start: {cause}")))
    }

    pub fn has_request(&mut self) -> bool {
        self.next = self.next.take().or_else(|| self.calls.try_recv().ok());
        self.next.is_some()
    }

    pub fn answer_next(&mut self, answer: impl FnOnce(PageRequest) -> Result<PageReply, request::Refusal>) {
        // One who has given up waiting no longer expects the command to be carried out.
        if let Some(call) = self.next.take().filter(|call| !call.caller.is_closed()) {
            drop(call.caller.send(answer(call.request)));
        }
    }

    fn serve(listener: TcpListener, token: AccessToken) -> io::Result<Self> {
        let address = listener.local_addr()?;
        let reachable = match address {
            SocketAddr::V4(any) if any.ip().is_unspecified() => (Ipv4Addr::LOCALHOST, any.port()).into(),
            SocketAddr::V6(any) if any.ip().is_unspecified() => (Ipv6Addr::LOCALHOST, any.port()).into(),
            exact => exact,
        };
        let url = format!("http://{reachable}/?token={}", token.as_str());
        listener.set_nonblocking(true)?;
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.enable_all().max_blocking_threads(4).thread_stack_size(LOADING_STACK).build()?;
        let listener = {
            let _inside = runtime.enter();
            Connections::new(tokio::net::TcpListener::from_std(listener)?)
        };
        let (sender, calls) = mpsc::sync_channel(MOST_WAITING);
        let guard = AccessCheck { token, is_exposed: !address.ip().is_loopback() };
        let router = Router::new().fallback(handle).with_state(Arc::new(ServerState { guard, calls: sender }));
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new().name("gumption inspector".into()).spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    _ = axum::serve(listener, router).into_future() => {}
                    _ = stopped => {}
                }
            });
            runtime.shutdown_background();
        })?;
        Ok(Self { url, calls, next: None, running: Some((stop, thread)) })
    }
}

/// Waits for the thread, so that the port is free again afterwards.
impl Drop for Transport {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            drop(thread.join());
        }
    }
}

async fn handle(State(shared): State<Arc<ServerState>>, request: axum::extract::Request) -> Response {
    let mut response = route(&shared, request).await.into_response();
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn route(shared: &ServerState, request: axum::extract::Request) -> Result<Response, Rejection> {
    shared.guard.check_site(request.headers())?;
    match (request.method(), request.uri().path()) {
        (method, "/api") => {
            shared.guard.check_token(request.uri())?;
            if method != Method::POST {
                return Err((StatusCode::METHOD_NOT_ALLOWED, "use POST"));
            }
            call_game(shared, request.into_body()).await
        }
        (&Method::GET | &Method::HEAD, path) => page_file(path),
        _ => Err((StatusCode::METHOD_NOT_ALLOWED, "use GET")),
    }
}

fn page_file(path: &str) -> Result<Response, Rejection> {
    let wanted = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    let file = PAGE.get_file(wanted).ok_or((StatusCode::NOT_FOUND, "there is no such page"))?;
    let kind = match wanted.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], file.contents()).into_response())
}

async fn call_game(shared: &ServerState, body: axum::body::Body) -> Result<Response, Rejection> {
    const BUSY: Rejection = (StatusCode::SERVICE_UNAVAILABLE, "the game is not answering");
    let body = tokio::time::timeout(PATIENCE, axum::body::to_bytes(body, LARGEST_REQUEST))
        .await
        .map_err(|_| (StatusCode::REQUEST_TIMEOUT, "the request did not arrive in time"))?
        .map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, "a request has at most 64 KiB"))?;
    let request = match parse(&body) {
        Ok(request) => request,
        Err(reason) => return Ok((StatusCode::BAD_REQUEST, reason).into_response()),
    };
    let (caller, answer) = oneshot::channel();
    shared.calls.try_send(QueuedRequest { request, caller }).map_err(|_| BUSY)?;
    let json = match tokio::time::timeout(PATIENCE, answer).await.map_err(|_| BUSY)?.map_err(|_| BUSY)? {
        Ok(reply) => tokio::task::spawn_blocking(reply.0).await.unwrap_or_else(|_| Err("the inspector failed".into())),
        Err(refusal) => Err(refusal.0),
    };
    Ok(match json {
        Ok(json) => ([(header::CONTENT_TYPE, "application/json")], json).into_response(),
        Err(reason) => (StatusCode::UNPROCESSABLE_ENTITY, reason).into_response(),
    })
}
