//! `tabscope serve --http`: many clients in one browser, each in a context of its own.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use subtle::ConstantTimeEq;
use tabscope_tools::Options;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::handler::{Client, Handler};
use super::sessions::{RemoteSession, SessionLimits};
use crate::host::Host;
use crate::settings::{
    ALLOWED_HOST, ALLOWED_ORIGIN, CLIENT_TIMEOUT, MAX_CLIENTS, MAX_PAGES, MAX_REQUEST_BYTES, TOKEN_FILE, count,
};

const TOKEN_VARIABLE: &str = "TABSCOPE_TOKEN";
const MIN_TOKEN_LENGTH: usize = 8;

pub async fn serve(host: Arc<Host>, address: &str) -> Result<()> {
    let options = host.options().clone();
    let chosen_token = chosen_token(&options)?;
    let listener = bind(address).await?;
    let local = listener.local_addr()?;

    let config = StreamableHttpServerConfig::default()
        .with_allowed_hosts(allowed_hosts(&options, address, local))
        .with_allowed_origins(options.list(&ALLOWED_ORIGIN))
        .enforce_origin_validation()
        .with_max_request_body_bytes(count(&options, &MAX_REQUEST_BYTES));
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(Duration::from_secs(count(&options, &CLIENT_TIMEOUT) as u64));
    let max_clients = count(&options, &MAX_CLIENTS);
    let limits = SessionLimits {
        free: Arc::new(Semaphore::new(max_clients)),
        max_clients,
        max_pages: count(&options, &MAX_PAGES),
    };
    let handler = move || Ok(Handler::new(host.clone(), Client::Remote(RemoteSession::new(limits.clone()))));

    let token = chosen_token.unwrap_or_else(|| {
        let made = uuid::Uuid::new_v4().simple().to_string();
        eprintln!("Bearer token: {made}\nSet {TOKEN_VARIABLE} to keep one token across restarts.");
        made
    });
    if local.ip().is_unspecified() && options.list(&ALLOWED_HOST).is_empty() {
        eprintln!(
            "Clients on other machines need --allowedHost with the name or address by which they reach this one."
        );
    }
    let routes = Router::new()
        .route_service("/mcp", StreamableHttpService::new(handler, Arc::new(sessions), config))
        .fallback(async || (StatusCode::NOT_FOUND, "MCP is served at /mcp.\n"))
        .layer(middleware::from_fn_with_state(Arc::<str>::from(token), require_token))
        // Outermost, since a browser sends its preflight without the token.
        .layer(super::cors::layer(options.list(&ALLOWED_ORIGIN)));
    eprintln!("Listening on http://{local}/mcp");
    Ok(axum::serve(listener.tap_io(|connection| drop(connection.set_nodelay(true))), routes).await?)
}

/// Checks the form of `--http`.
pub fn parse_address(address: &str) -> Result<String, &'static str> {
    let port = address.rsplit_once(':').map_or(address, |(_, port)| port);
    port.parse::<u16>().map(|_| address.to_owned()).map_err(|_| "expected PORT or HOST:PORT, such as 8931")
}

/// A port alone means loopback.
async fn bind(address: &str) -> Result<TcpListener> {
    let bound = match address.trim_start_matches(':').parse::<u16>() {
        Ok(port) => TcpListener::bind(("127.0.0.1", port)).await,
        Err(_) => TcpListener::bind(address).await,
    };
    bound.with_context(|| format!("Cannot listen on {address} (--http takes a free PORT or HOST:PORT)"))
}

fn allowed_hosts(options: &Options, address: &str, local: SocketAddr) -> Vec<String> {
    let mut hosts = options.list(&ALLOWED_HOST);
    hosts.extend(["localhost", "127.0.0.1", "::1"].map(str::to_owned));
    if !local.ip().is_unspecified() {
        hosts.extend([local.to_string(), address.to_owned()]);
    }
    hosts
}

/// The token is never a flag's value, since other users can read a process's arguments.
fn chosen_token(options: &Options) -> Result<Option<String>> {
    let token = match options.text(&TOKEN_FILE) {
        Some(path) => {
            let read = || tabscope_tools::documents::read_text(std::fs::File::open(path)?);
            read().with_context(|| format!("Cannot read the token file {path}"))?
        }
        None => match std::env::var(TOKEN_VARIABLE) {
            Ok(token) => token,
            Err(_) => return Ok(None),
        },
    };
    let token = token.trim();
    ensure!(
        token.len() >= MIN_TOKEN_LENGTH && token.bytes().all(|byte| byte.is_ascii_graphic()),
        "The bearer token needs at least {MIN_TOKEN_LENGTH} ASCII characters and no spaces. Give none to have one made."
    );
    Ok(Some(token.to_owned()))
}

async fn require_token(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    let credentials =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let is_right = |(scheme, sent): (&str, &str)| {
        scheme.eq_ignore_ascii_case("bearer") && bool::from(sent.trim().as_bytes().ct_eq(token.as_bytes()))
    };
    if credentials.is_some_and(is_right) {
        return next.run(request).await;
    }
    let advice = "Send the header `Authorization: Bearer TOKEN` with the server's token.\n";
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], advice).into_response()
}
