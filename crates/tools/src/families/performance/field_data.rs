//! How real users fare on the page, from the Chrome UX Report. Nothing is sent without the user's own key.

use std::net::IpAddr;

use serde_json::{Value, json};
use tabscope_page::logs;
use tabscope_reply::holds_mask;
use tabscope_trace::{Metric, Report, has_public_name};
use url::Url;

use super::summary::worst_first;
use crate::prelude::*;

pub static CRUX: Flag = Flag::new(
    "performanceCrux",
    "Tools",
    FlagKind::ON,
    "Add Chrome UX Report field data to traces of public pages, if CRUX_API_KEY is set",
);

const ENDPOINT: &str = "https://chromeuxreport.googleapis.com/v1/records:queryRecord";
const TIMEOUT: Duration = Duration::from_secs(5);
const METRICS: [(Metric, &str); 5] = [
    (Metric::Lcp, "largest_contentful_paint"),
    (Metric::Inp, "interaction_to_next_paint"),
    (Metric::Cls, "cumulative_layout_shift"),
    (Metric::Fcp, "first_contentful_paint"),
    (Metric::Ttfb, "experimental_time_to_first_byte"),
];

/// One line about the set that the summary shows first: its figures, or why there are none.
pub async fn fetch(cx: &Cx, page: &Page, report: &Report) -> String {
    if !cx.options().on(&CRUX) {
        return "n/a".into();
    }
    let Some(key) = std::env::var("CRUX_API_KEY").ok().filter(|key| !key.trim().is_empty()) else {
        return "n/a (needs CRUX_API_KEY)".into();
    };
    let Some(url) = worst_first(report).first().and_then(|set| public_url(page, &cx.masker().show(&set.url))) else {
        return "n/a (not a public host)".into();
    };
    let is_phone = page.emulation().viewport.is_some_and(|viewport| viewport.is_mobile);
    let found = tokio::time::timeout(TIMEOUT, look_up(key.trim(), &url, is_phone)).await;
    found
        .unwrap_or_else(|_| Err("the CrUX API did not answer in time".into()))
        .unwrap_or_else(|why| format!("n/a ({why})"))
}

/// Without credentials, query, fragment or a path that holds a secret. An intranet can have a public name, so the address counts too.
fn public_url(page: &Page, url: &str) -> Option<Url> {
    let url = Url::parse(url).ok().filter(has_public_name)?;
    let mut requests = logs::requests(page, true).entries.into_iter();
    let is_private = requests.any(|request| {
        let address = request.response.as_ref().and_then(|it| it.remote_address.trim_matches(['[', ']']).parse().ok());
        address.is_some_and(is_private) && request.goes_to_host_of(&url)
    });
    let path = url.path().split(';').next().map(|path| if holds_mask(path) { "/" } else { path })?;
    Url::parse(&format!("{}{path}", url.origin().ascii_serialization())).ok().filter(|_| !is_private)
}

fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(ip) => {
            let is_shared = ip.octets()[0] == 100 && ip.octets()[1] & 0xc0 == 64;
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified() || is_shared
        }
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local() || ip.is_unspecified(),
    }
}

/// The page's own record, or failing that its origin's. Errors leave out the request, whose URL holds the key.
async fn look_up(key: &str, url: &Url, is_phone: bool) -> Result<String, String> {
    let endpoint = std::env::var("TABSCOPE_CRUX_ENDPOINT").unwrap_or_else(|_| ENDPOINT.into());
    let endpoint =
        Url::parse_with_params(&endpoint, [("key", key)]).map_err(|_| "TABSCOPE_CRUX_ENDPOINT is not a URL")?;
    let unreachable = |_| "the CrUX API could not be reached";
    let client = tabscope_chrome::http_client().build().map_err(unreachable)?;
    let device = if is_phone { "PHONE" } else { "DESKTOP" };
    for (scope, subject) in [("url", url.to_string()), ("origin", url.origin().ascii_serialization())] {
        let query = json!({scope: subject, "formFactor": device});
        let response = client.post(endpoint.clone()).json(&query).send().await.map_err(unreachable)?;
        match response.status().as_u16() {
            200 => {}
            404 => continue,
            status @ (400 | 401 | 403) => return Err(format!("the CrUX API answered {status}; check CRUX_API_KEY")),
            status => return Err(format!("the CrUX API answered {status}")),
        }
        let answer: Value = response.json().await.map_err(|_| "the CrUX API's answer is not JSON")?;
        let figures: Vec<_> = (METRICS.iter())
            .filter_map(|(metric, name)| {
                // CLS comes as a string.
                let p75 = &answer["record"]["metrics"][name]["percentiles"]["p75"];
                let value = p75.as_f64().or_else(|| p75.as_str()?.parse().ok())?;
                Some(format!("{} {}", metric.name(), metric.format(value)))
            })
            .collect();
        if !figures.is_empty() {
            return Ok(format!("{} (75th percentile, this {scope}, {})", figures.join(", "), device.to_lowercase()));
        }
    }
    Err("too few visits for the Chrome UX Report".into())
}
