//! The explorer on this computer: listening on loopback, and passing each request to [`handle`] on a thread where it
//! may take a while.

mod host;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::IntoResponse;

use crate::diagnostic::{Error, ErrorKind};
use crate::explorer::{POLICY, PageRequest, Reply, Site, handle};
use crate::model::Interrupt;
use crate::model::threads::STACK_BYTES;
pub(crate) use host::LocalHost;

/// Tried first, so that bookmarks last. If it is taken, any port will do.
const USUAL_PORT: u16 = 7878;
const MOST_BODY_BYTES: usize = 256 << 10;
/// Further requests wait their turn.
const MOST_AT_ONCE: usize = 6;

pub(crate) struct Server {
    listener: TcpListener,
    pub address: SocketAddr,
}

impl Server {
    pub fn bind(port: Option<u16>) -> Result<Self, Error> {
        let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let server = listener.and_then(|listener| Ok(Self { address: listener.local_addr()?, listener }));
        server.map_err(|error| {
            let message = format!("cannot listen on port {}: {error}", port.unwrap_or(USUAL_PORT));
            Error::new(ErrorKind::Io, message).with_help("`--port 0` picks a free one")
        })
    }

    /// Serves until `interrupt` is triggered.
    pub fn run(self, site: Site, interrupt: &Interrupt) -> Result<(), Error> {
        let site = Arc::new(site);
        let served = self.serve(site.clone(), interrupt);
        if let Site::Live(project) = &*site {
            project.close();
        }
        served.map_err(|error| Error::new(ErrorKind::Io, format!("cannot serve the explorer: {error}")))
    }

    fn serve(self, site: Arc<Site>, interrupt: &Interrupt) -> io::Result<()> {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.enable_all().max_blocking_threads(MOST_AT_ONCE).thread_stack_size(STACK_BYTES).build()?;
        self.listener.set_nonblocking(true)?;
        let router =
            axum::Router::new().fallback(respond).layer(DefaultBodyLimit::max(MOST_BODY_BYTES)).with_state(site);
        let served = runtime.block_on(async {
            tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).into_future());
            while !interrupt.is_triggered() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            Ok(())
        });
        runtime.shutdown_background();
        served
    }
}

async fn respond(
    State(site): State<Arc<Site>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> impl IntoResponse {
    let text = |name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned());
    let request = PageRequest {
        method: method.to_string(),
        path: uri.path().into(),
        host: text(header::HOST),
        origin: text(header::ORIGIN),
        content_type: text(header::CONTENT_TYPE),
        body: body.into(),
    };
    let reply = tokio::task::spawn_blocking(move || handle(&site, &request)).await;
    let reply = reply.unwrap_or_else(|_| Reply::refusal(500, "error: the request failed, which is a bug in gridply"));
    let headers = [
        (header::CONTENT_TYPE, reply.content_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (StatusCode::from_u16(reply.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), headers, reply.body)
}
