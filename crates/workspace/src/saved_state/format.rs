//! Playwright's storage state format, with session storage added, which Playwright passes over.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabscope_cdp::network::{self, SetCookie};

/// Its values are secret, so only a file can be given them.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct SavedState {
    pub(super) cookies: Vec<Cookie>,
    pub(super) origins: Vec<Stored>,
    /// Playwright's passkeys.
    #[serde(skip_serializing)]
    pub(super) credentials: Vec<IgnoredAny>,
}

/// For each tag of an encoded value that Playwright 1.51 does not know: the minor version that first reads it.
const LATER_TAGS: [(&str, u32, &str); 4] =
    [("ta", 52, "a typed array"), ("ab", 59, "an ArrayBuffer"), ("m", 64, "a Map"), ("s", 64, "a Set")];

impl SavedState {
    pub fn write_to(&self, file: &mut std::fs::File) -> std::io::Result<()> {
        std::io::Write::write_all(file, &serde_json::to_vec_pretty(self)?)
    }

    pub fn has_session_storage(&self) -> bool {
        self.origins.iter().any(|stored| !stored.session_entries.is_empty())
    }

    /// The minor version of Playwright that first reads it, and the kind of value that an earlier one would garble.
    pub fn needed_playwright(&self) -> Option<(u32, &'static str)> {
        let stores = self.origins.iter().flat_map(|stored| &stored.databases).flat_map(|database| &database.stores);
        let records = stores.filter_map(|store| store["records"].as_array()).flatten();
        let mut left: Vec<_> = records.flat_map(|record| [&record["keyEncoded"], &record["valueEncoded"]]).collect();
        let mut needed = None;
        while let Some(code) = left.pop() {
            // An error has a message under `m`, and a stack under `s`.
            let fields = code.as_object().into_iter().flatten().filter(|(tag, _)| *tag != "e");
            for (tag, inner) in fields {
                let later = LATER_TAGS.iter().find(|(later, ..)| later == tag);
                needed = needed.max(later.map(|(_, version, what)| (*version, *what)));
                left.push(inner);
            }
            left.extend(code.as_array().into_iter().flatten());
        }
        needed
    }
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    #[serde(default = "root_path")]
    path: String,
    /// Seconds since 1970; -1 for a session cookie.
    #[serde(default = "until_session_ends")]
    expires: f64,
    #[serde(default)]
    pub http_only: bool,
    #[serde(default)]
    secure: bool,
    same_site: Option<SameSite>,
    /// The top-level site of a partitioned cookie.
    #[serde(skip_serializing_if = "Option::is_none")]
    partition_key: Option<String>,
    #[serde(rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    has_cross_site_ancestor: Option<bool>,
}

fn root_path() -> String {
    "/".into()
}

fn until_session_ends() -> f64 {
    -1.0
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
enum SameSite {
    Strict,
    Lax,
    None,
}

impl From<network::Cookie> for Cookie {
    fn from(cookie: network::Cookie) -> Self {
        let partition = cookie.partition_key.unwrap_or_default();
        Self {
            name: cookie.name,
            value: cookie.value,
            domain: cookie.domain,
            path: cookie.path,
            expires: cookie.expires.max(until_session_ends()),
            http_only: cookie.http_only,
            secure: cookie.secure,
            // The format has no word for a cookie that says nothing, which browsers take as Lax.
            same_site: Some(serde_json::from_value(cookie.same_site.into()).unwrap_or(SameSite::Lax)),
            partition_key: partition["topLevelSite"].as_str().map(String::from),
            has_cross_site_ancestor: partition["hasCrossSiteAncestor"].as_bool(),
        }
    }
}

impl Cookie {
    pub fn has_expired(&self) -> bool {
        (0.0..tabscope_chrome::wall_time()).contains(&self.expires)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.domain.eq_ignore_ascii_case(&other.domain)
            && (&self.name, &self.path, &self.value) == (&other.name, &other.path, &other.value)
    }

    pub fn setter(&self) -> SetCookie {
        let partition = |site: &String| json!({"topLevelSite": site, "hasCrossSiteAncestor": self.has_cross_site_ancestor.unwrap_or(true)});
        let scheme = if self.secure { "https" } else { "http" };
        SetCookie {
            name: self.name.clone(),
            value: self.value.clone(),
            url: format!("{scheme}://{}/", self.domain.trim_start_matches('.')),
            // Naming the domain would widen a cookie that is for one host.
            domain: Some(self.domain.clone()).filter(|domain| domain.starts_with('.')),
            path: self.path.clone(),
            secure: self.secure,
            http_only: self.http_only,
            same_site: self.same_site.map(|mode| format!("{mode:?}")),
            expires: Some(self.expires).filter(|expires| *expires >= 0.0),
            partition_key: self.partition_key.as_ref().map(partition),
        }
    }
}

/// What one origin keeps.
#[derive(Deserialize, Serialize)]
pub(super) struct Stored {
    pub origin: String,
    #[serde(rename = "localStorage", default)]
    pub entries: Vec<Entry>,
    #[serde(rename = "indexedDB", default, skip_serializing_if = "Vec::is_empty")]
    pub databases: Vec<Database>,
    /// Of the tab that was saved.
    #[serde(rename = "sessionStorage", default, skip_serializing_if = "Vec::is_empty")]
    pub session_entries: Vec<Entry>,
    /// Playwright's copy of the origin private file system.
    #[serde(default, skip_serializing)]
    pub opfs: Vec<IgnoredAny>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Entry {
    pub name: String,
    pub value: String,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Database {
    pub name: String,
    version: u64,
    /// Only `js/storage/saved-state.js` looks into these.
    pub stores: Vec<Value>,
}
