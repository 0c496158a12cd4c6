//! The headers of a request or a response.

use std::collections::BTreeMap;

use crate::{Reveal, Role, Untrusted};

/// A header that came several times has its values on separate lines.
#[derive(Clone, Default)]
pub struct Headers(BTreeMap<String, String>);

impl From<BTreeMap<String, String>> for Headers {
    fn from(headers: BTreeMap<String, String>) -> Self {
        Self(headers)
    }
}

impl Headers {
    pub fn has(&self, name: &str) -> bool {
        self.0.keys().any(|other| other.eq_ignore_ascii_case(name))
    }

    pub fn get(&self, name: &str) -> Option<Untrusted> {
        self.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Whether a value of the header has this word, in any case.
    pub fn says(&self, name: &str, word: &str) -> bool {
        self.lines()
            .any(|(own, value)| own == name && value.trim().split([' ', ',']).any(|it| it.eq_ignore_ascii_case(word)))
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (String, &str)> {
        self.0.iter().flat_map(|(name, values)| values.split('\n').map(|value| (name.to_lowercase(), value)))
    }

    /// Each value with its header's name in lower case.
    pub fn iter(&self) -> impl Iterator<Item = (String, Untrusted)> {
        self.lines().map(|(name, value)| (name.clone(), Untrusted::with_role(value, Role::Header(name.into()))))
    }

    /// The name and value of each cookie that they send or set.
    pub fn cookies(&self) -> Vec<(Untrusted, Untrusted)> {
        let mut all = Vec::new();
        for (header, line) in self.lines().filter(|(name, _)| name == "cookie" || name == "set-cookie") {
            let is_set = header == "set-cookie";
            let is_http_only = is_set && line.split(';').any(|part| part.trim().eq_ignore_ascii_case("httponly"));
            for pair in line.split(';').take(if is_set { 1 } else { usize::MAX }).map(str::trim) {
                let (name, value) = pair.split_once('=').unwrap_or(("", pair));
                all.push((name.into(), Untrusted::with_role(value, Role::Cookie { name: name.into(), is_http_only })));
            }
        }
        all
    }

    /// About how many bytes they take in memory.
    pub(super) fn size(&self) -> usize {
        self.0.iter().map(|(name, value)| name.len() + value.len() + 60).sum()
    }
}
