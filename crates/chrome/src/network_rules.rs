//! The one owner of a session's network rules. Chrome keeps a single list, which guards and throttling share.

use tabscope_cdp::network::{EmulateNetworkConditionsByRule, NetworkConditions};

use crate::{Policy, UrlPattern};

#[derive(Clone, Copy, PartialEq)]
pub struct NetworkProfile {
    pub name: &'static str,
    latency_ms: f64,
    /// Bytes a second, down and up.
    throughput: (f64, f64),
    /// How much longer to wait for things.
    pub wait_factor: f64,
}

impl NetworkProfile {
    /// The presets of DevTools.
    pub const ALL: [Self; 5] = [
        Self { name: "Offline", latency_ms: 0.0, throughput: (-1.0, -1.0), wait_factor: 1.0 },
        Self { name: "Slow 3G", latency_ms: 2000.0, throughput: (50_000.0, 50_000.0), wait_factor: 10.0 },
        Self { name: "Fast 3G", latency_ms: 562.5, throughput: (180_000.0, 84_375.0), wait_factor: 5.0 },
        Self { name: "Slow 4G", latency_ms: 562.5, throughput: (180_000.0, 84_375.0), wait_factor: 2.5 },
        Self { name: "Fast 4G", latency_ms: 165.0, throughput: (1_012_500.0, 168_750.0), wait_factor: 1.0 },
    ];
}

/// The command that replaces the whole list. Without guards and throttling, it empties it.
pub fn command(policy: &Policy, throttling: Option<NetworkProfile>) -> EmulateNetworkConditionsByRule {
    let is_needed = throttling.is_some() || policy.has_patterns();
    EmulateNetworkConditionsByRule {
        matched_network_conditions: if is_needed { rules(policy, throttling) } else { Vec::new() },
    }
}

/// Sockets pass by interception, but obey these rules. The first that matches decides, so `throttling` applies to
/// whatever is allowed.
pub(crate) fn rules(policy: &Policy, throttling: Option<NetworkProfile>) -> Vec<NetworkConditions> {
    let cut = |url_pattern| NetworkConditions { url_pattern, offline: true, ..conditions(None) };
    let pass = |url_pattern| NetworkConditions { url_pattern, ..conditions(throttling) };
    let blocked = policy.blocked.iter().flat_map(spellings).map(cut);
    let allowed = policy.allowed.iter().flat_map(spellings).map(pass);
    let the_rest = if policy.allowed.is_empty() { pass(String::new()) } else { cut(String::new()) };
    blocked.chain(allowed).chain([the_rest]).collect()
}

/// What a profile does to every URL.
pub fn conditions(throttling: Option<NetworkProfile>) -> NetworkConditions {
    let (latency, (download_throughput, upload_throughput)) =
        throttling.map_or((0.0, (-1.0, -1.0)), |it| (it.latency_ms, it.throughput));
    let offline = throttling.is_some_and(|profile| profile.name == "Offline");
    NetworkConditions { url_pattern: String::new(), offline, latency, download_throughput, upload_throughput }
}

/// A socket's handshake is an HTTP request, so a pattern for either scheme stands for both.
fn spellings(pattern: &UrlPattern) -> impl Iterator<Item = String> {
    let text = pattern.as_str();
    let as_socket = text.strip_prefix("http").map(|rest| format!("ws{rest}"));
    let as_request = text.strip_prefix("ws").map(|rest| format!("http{rest}"));
    [Some(text.to_owned()), as_socket, as_request].into_iter().flatten()
}
