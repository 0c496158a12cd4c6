//! Which URLs the browser, and tabscope itself, may reach.

use std::sync::Arc;

use serde_json::json;
use tabscope_model::{Reveal, Untrusted, phrase};
use url::Url;
use urlpattern::{UrlPatternInit, UrlPatternMatchInput, quirks};

use crate::cdp::fetch::{self, ContinueRequest, FailRequest, RequestPattern, RequestPaused};
use crate::cdp::{Event, Session};
use crate::page::network_rules;
use crate::{Error, Feature, Release, Result};

/// A pattern of the URL Pattern standard, such as `*://*.example.com/*`.
#[derive(Clone)]
pub struct UrlPattern {
    text: String,
    compiled: Arc<urlpattern::UrlPattern>,
}

impl UrlPattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let invalid = |reason: String| {
            format!("{text:?} is not a usable URL pattern ({reason}). Write it whole, like *://example.com:*/ads/*")
        };
        // The standard reads the host of `localhost:3000` as a scheme, so the pattern would match nothing.
        if !text.contains("://") && !["about:", "blob:", "data:", "file:"].iter().any(|it| text.starts_with(it)) {
            return Err(invalid("it has no scheme".into()));
        }
        let input = quirks::StringOrInit::String(text.into());
        let init: UrlPatternInit =
            quirks::process_construct_pattern_input(input, None).map_err(|error| invalid(error.to_string()))?;
        let compiled: urlpattern::UrlPattern =
            urlpattern::UrlPattern::parse(init, Default::default()).map_err(|error| invalid(error.to_string()))?;
        // Chrome skips a rule with a regular expression, which would leave sockets unguarded.
        if compiled.has_regexp_groups() {
            return Err(invalid("regular expression groups are not supported".into()));
        }
        Ok(Self { text: text.to_owned(), compiled: Arc::new(compiled) })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn matches(&self, url: &Url) -> bool {
        self.compiled.test(UrlPatternMatchInput::Url(url.clone())).unwrap_or(false)
    }
}

#[derive(Clone, Default)]
pub struct Policy {
    pub blocked: Vec<UrlPattern>,
    /// When not empty, nothing else is reached.
    pub allowed: Vec<UrlPattern>,
    pub no_scripts: bool,
    pub no_files: bool,
    /// The real path of the file of secrets, which a screenshot would show.
    pub secrets_file: Option<std::path::PathBuf>,
}

impl Policy {
    /// For a request of any kind.
    pub fn check_request(&self, url: &Url) -> Result<()> {
        // These carry their content with them, so they reach nothing.
        let self_contained = matches!(url.scheme(), "data" | "blob") || is_blank(url);
        // A trailing dot names the same host.
        let mut undotted = url.clone();
        if let Some(host) = url.host_str().and_then(|host| host.strip_suffix('.')) {
            let _ = undotted.set_host(Some(host));
        }
        let flag = if self.no_files && url.scheme() == "file" {
            "--fileNavigations=false"
        } else if self.is_secrets_file(url) {
            "--secrets, and this is its file"
        } else if self.blocked.iter().any(|pattern| pattern.matches(url) || pattern.matches(&undotted)) {
            "--blockedUrlPattern"
        } else if !self_contained && !self.allowed.is_empty() && !self.allowed.iter().any(|it| it.matches(url)) {
            "--allowedUrlPattern"
        } else {
            return Ok(());
        };
        Err(Error::Forbidden { url: url.as_str().into(), flag })
    }

    fn is_secrets_file(&self, url: &Url) -> bool {
        let real_path = || url.to_file_path().ok()?.canonicalize().ok();
        url.scheme() == "file" && self.secrets_file.is_some() && real_path() == self.secrets_file
    }

    /// Why a request to `url` is refused, if it is.
    pub fn refusal_of(&self, url: &Untrusted) -> Option<Error> {
        self.check_request(&Url::parse(&url.reveal()).ok()?).err()
    }

    /// For a document that no request of ours brought: one that was open before, prefetched or cached.
    pub(crate) fn check_shown(&self, address: &str) -> Result<()> {
        let url = Url::parse(address).ok().filter(|url| !is_viewer(url));
        url.map_or(Ok(()), |url| self.check_request(&url))
    }

    /// For an address that a caller wants to open. Gives the form that was checked, which is the one to use.
    pub fn check_navigation(&self, address: &str) -> Result<Url> {
        let url = Url::parse(address.trim()).ok().filter(|url| !is_host_and_port(url)).ok_or_else(|| {
            let address = Untrusted::from(address).clip(200).quoted();
            Error::Other(phrase!("{} is not a full URL. Begin it with https://, http:// or file://.", address))
        })?;
        let mut shown = url.clone();
        while matches!(shown.scheme(), "view-source" | "filesystem") {
            let inner = &shown[url::Position::BeforePath..];
            shown = Url::parse(inner).map_err(|_| Error::other(format!("{inner:?} is not a full URL.")))?;
        }
        // DevTools' own pages run what their query string tells them to.
        if self.no_scripts && matches!(shown.scheme(), "javascript" | "data" | "vbscript" | "devtools") {
            return Err(Error::Forbidden {
                url: phrase!("A {}: URL", shown.scheme()),
                flag: "--javascriptEvaluation=false",
            });
        }
        if shown.scheme() == "javascript" {
            return Err(Error::Other("A javascript: URL leads nowhere. Evaluate the code as a script instead.".into()));
        }
        self.check_request(&shown)?;
        Ok(url)
    }

    pub fn has_patterns(&self) -> bool {
        !self.blocked.is_empty() || !self.allowed.is_empty()
    }

    /// Intercepting on the browser's own session covers every page and worker, attached or not, and each redirect.
    pub(crate) async fn enforce(&self, root: &Session, release: &Release) -> Result<()> {
        if self.has_patterns() && !release.has(Feature::NetworkRules) {
            let (since, product) = (Feature::NetworkRules.since(), &release.product);
            return Err(Error::Start {
                cause: format!("URL patterns need Chrome {since} or later. In {product}, sockets would pass them by."),
                fix: "Update the browser, or name another with --executablePath.".into(),
            });
        }
        if self.has_patterns() || self.no_files || self.secrets_file.is_some() {
            let url_pattern = if self.has_patterns() { "*" } else { "file:*" };
            let enable =
                fetch::Enable { patterns: Some(vec![RequestPattern { url_pattern }]), handle_auth_requests: false };
            root.call(enable).await.map_err(Error::of_guard)?;
        }
        Ok(())
    }

    /// Answers each request that the browser's own session has paused. One whose answer is refused goes nowhere.
    pub(crate) fn on_event(&self, root: &Session, event: Event) {
        let Some(RequestPaused { request_id, request, .. }) = event.parse() else { return };
        // The browser's own pages, such as the error page that explains a block, load from inside it.
        let internal = |url: &Url| url.scheme() == "chrome" || is_viewer(url);
        if Url::parse(&request.url).is_ok_and(|url| internal(&url) || self.check_request(&url).is_ok()) {
            root.call(ContinueRequest { request_id, headers: None }).ignore();
        } else {
            root.call(FailRequest { request_id, error_reason: "BlockedByClient" }).ignore();
        }
    }

    /// For the connections that network rules do not reach.
    pub(crate) fn guard_script(&self) -> Option<String> {
        self.has_patterns().then(|| {
            let rules = json!(network_rules::rules(self, None));
            format!("({})({rules})\n//# sourceURL=tabscope:guard.js", tabscope_injected::GUARD)
        })
    }
}

/// The parts of the browser that only show something else: an error, a page's insides or a PDF.
fn is_viewer(url: &Url) -> bool {
    const PDF_VIEWER: &str = "mhjfbmdgcfjbbpaeojofohoefgiehjai";
    matches!((url.scheme(), url.host_str()), ("chrome-error" | "devtools", _) | ("chrome-extension", Some(PDF_VIEWER)))
}

/// Any other `about:` address is one of the browser's own pages.
fn is_blank(url: &Url) -> bool {
    url.scheme() == "about" && matches!(url.path(), "blank" | "srcdoc")
}

/// Not one of the browser's own pages, some of which list every tab.
pub(crate) fn is_ordinary(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https" | "file" | "data" | "blob") || is_blank(url)
}

/// `localhost:3000` parses as a URL with the scheme `localhost`.
fn is_host_and_port(url: &Url) -> bool {
    let port = url.path().split('/').next().unwrap_or_default();
    url.cannot_be_a_base() && url.scheme() != "javascript" && port.parse::<u16>().is_ok()
}
