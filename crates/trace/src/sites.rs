//! Whose a URL is, by the public suffix list.

use url::{Host, Url};

/// The registrable domain, or the host where there is none.
pub(crate) fn site(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "chrome-extension"))?;
    Some(match url.host()? {
        Host::Domain(domain) => psl::domain_str(domain).unwrap_or(domain).to_owned(),
        address => address.to_string(),
    })
}

/// Whether anyone could register the URL's host: not so for addresses, or for names such as `wiki.corp`.
pub fn has_public_name(url: &Url) -> bool {
    if !matches!(url.scheme(), "http" | "https") {
        return false;
    }
    let domain = url.domain().map(|name| name.trim_end_matches('.'));
    let domain = domain.filter(|name| !name.ends_with(".arpa") && !name.ends_with(".onion"));
    domain.and_then(|name| psl::domain(name.as_bytes())).is_some_and(|domain| domain.suffix().is_known())
}
