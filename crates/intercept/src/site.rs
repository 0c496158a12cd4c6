//! A registrable domain, or a host that has none.

use url::{Origin, Url};

#[derive(Clone)]
pub(crate) struct Site {
    host: String,
    /// Only the browser knows this, and says so once a document of the site has committed.
    domain: Option<String>,
    is_https: bool,
}

impl Site {
    /// `domain` is a frame's `domainAndRegistry`, which is empty for an IP address or `localhost`.
    pub fn of(url: &str, domain: &str) -> Option<Self> {
        let (host, is_https) = web_host(url)?;
        Some(Self { host, domain: (!domain.is_empty()).then(|| domain.to_owned()), is_https })
    }

    /// Takes the registrable domain from `other`, if the two share it.
    pub fn widen(&mut self, other: &Self) {
        if self.domain.is_none() && other.has_host(&self.host) {
            self.domain = other.domain.clone();
        }
    }

    /// An `https` site has no `http` URL.
    pub fn contains(&self, url: &str) -> bool {
        web_host(url).is_some_and(|(host, is_https)| self.has_host(&host) && (is_https || !self.is_https))
    }

    fn has_host(&self, host: &str) -> bool {
        match &self.domain {
            Some(domain) => host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')),
            None => host == self.host,
        }
    }
}

impl std::fmt::Display for Site {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.domain {
            Some(domain) => write!(out, "{domain} and its subdomains")?,
            None => write!(out, "{}", self.host)?,
        }
        out.write_str(if self.is_https { ", over https" } else { "" })
    }
}

/// The host of a web origin, and whether it is `https`.
fn web_host(url: &str) -> Option<(String, bool)> {
    let Origin::Tuple(scheme, host, _) = Url::parse(url).ok()?.origin() else { return None };
    matches!(scheme.as_str(), "http" | "https").then(|| (host.to_string(), scheme == "https"))
}
