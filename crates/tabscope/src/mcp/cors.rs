//! Lets web pages of the allowed origins call the server. The transport refuses other origins by itself.

use axum::http::{HeaderName, Method, Uri};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

pub fn layer(allowed: Vec<String>) -> CorsLayer {
    CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(move |origin, _| {
            origin.to_str().is_ok_and(|origin| allowed.iter().any(|entry| admits(entry.trim(), origin)))
        }))
        .allow_methods([Method::GET, Method::POST, Method::DELETE])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([HeaderName::from_static("mcp-session-id")])
}

/// As the transport reads an entry: one with no port, or with `:*`, admits any port.
fn admits(entry: &str, origin: &str) -> bool {
    let (Ok(allowed), Ok(asking)) = (entry.trim_end_matches(":*").parse::<Uri>(), origin.parse::<Uri>()) else {
        return false;
    };
    let usual_port = if asking.scheme_str() == Some("https") { 443 } else { 80 };
    allowed.scheme() == asking.scheme()
        && allowed.host().zip(asking.host()).is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
        && allowed.port_u16().is_none_or(|port| port == asking.port_u16().unwrap_or(usual_port))
}
