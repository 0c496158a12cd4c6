//! The `Server-Timing` header: `db;dur=53.2;desc="Orders", cache;desc=miss`.

use super::Headers;
use crate::Untrusted;

pub struct ServerMetric {
    pub name: Untrusted,
    pub description: Option<Untrusted>,
    pub milliseconds: Option<f64>,
}

impl Headers {
    pub fn server_timing(&self) -> Vec<ServerMetric> {
        let values = self.lines().filter(|(name, _)| name == "server-timing");
        values.flat_map(|(_, value)| split_outside_quotes(value, ',')).filter_map(metric).collect()
    }
}

fn metric(text: &str) -> Option<ServerMetric> {
    let mut parts = split_outside_quotes(text, ';');
    let name = parts.next().filter(|name| !name.is_empty())?;
    let parameters: Vec<_> = parts.filter_map(|part| part.split_once('=')).collect();
    // As in browsers, the first of a name counts.
    let parameter = |wanted: &str| {
        let found = parameters.iter().find(|(name, _)| name.trim_end().eq_ignore_ascii_case(wanted));
        found.map(|(_, value)| unquoted(value.trim_start()))
    };
    Some(ServerMetric {
        name: name.into(),
        description: parameter("desc").filter(|text| !text.is_empty()).map(Untrusted::from),
        milliseconds: parameter("dur").and_then(|text| text.parse().ok()).filter(|it: &f64| it.is_finite()),
    })
}

fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_separator = move |letter: char| {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = is_quoted && letter == '\\' && !is_escaped;
        letter == separator && !is_quoted
    };
    text.split(is_separator).map(str::trim)
}

fn unquoted(value: &str) -> String {
    let Some(inner) = value.strip_prefix('"') else { return value.into() };
    let mut letters = inner.chars();
    let next = || match letters.next()? {
        '"' => None,
        '\\' => letters.next(),
        letter => Some(letter),
    };
    std::iter::from_fn(next).collect()
}
