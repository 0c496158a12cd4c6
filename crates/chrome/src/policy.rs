//! Which URLs the browser, and tabscope itself, may reach.

use tabscope_model::{Reveal, Untrusted, phrase};
use url::Url;

use crate::{Error, Result, Rule, UrlPattern};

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
        let rule = if self.no_files && url.scheme() == "file" {
            Rule::NoFiles
        } else if self.is_secrets_file(url) {
            Rule::SecretsFile
        } else if self.blocked.iter().any(|pattern| pattern.matches(url) || pattern.matches(&undotted)) {
            Rule::Blocked
        } else if !self_contained && !self.allowed.is_empty() && !self.allowed.iter().any(|it| it.matches(url)) {
            Rule::NotAllowed
        } else {
            return Ok(());
        };
        Err(Error::Forbidden { subject: url.as_str().into(), rule })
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
    pub fn check_shown(&self, address: &str) -> Result<()> {
        let url = Url::parse(address).ok().filter(|url| !is_viewer(url));
        url.map_or(Ok(()), |url| self.check_request(&url))
    }

    /// For an address that a caller wants to open. Gives the form that was checked, which is the one to use.
    pub fn check_navigation(&self, address: &str) -> Result<Url> {
        let url = Url::parse(address.trim()).ok().filter(|url| !is_host_and_port(url));
        let url = url.ok_or_else(|| Error::NotAUrl(address.into()))?;
        let mut shown = url.clone();
        while matches!(shown.scheme(), "view-source" | "filesystem") {
            let inner = &shown[url::Position::BeforePath..];
            shown = Url::parse(inner).map_err(|_| Error::NotAUrl(inner.into()))?;
        }
        // DevTools' own pages run what their query string tells them to.
        if self.no_scripts && matches!(shown.scheme(), "javascript" | "data" | "vbscript" | "devtools") {
            return Err(Error::Forbidden { subject: phrase!("A {}: URL", shown.scheme()), rule: Rule::NoScripts });
        }
        if shown.scheme() == "javascript" {
            return Err(Error::ScriptUrl);
        }
        self.check_request(&shown)?;
        Ok(url)
    }

    /// Every path that runs a caller's code asks here. `subject` names that code in the error.
    pub fn check_scripts(&self, subject: &str) -> Result<()> {
        if self.no_scripts {
            return Err(Error::Forbidden { subject: subject.into(), rule: Rule::NoScripts });
        }
        Ok(())
    }

    pub fn has_patterns(&self) -> bool {
        !self.blocked.is_empty() || !self.allowed.is_empty()
    }
}

/// The parts of the browser that only show something else: an error, a page's insides or a PDF.
pub(crate) fn is_viewer(url: &Url) -> bool {
    const PDF_VIEWER: &str = "mhjfbmdgcfjbbpaeojofohoefgiehjai";
    matches!((url.scheme(), url.host_str()), ("chrome-error" | "devtools", _) | ("chrome-extension", Some(PDF_VIEWER)))
}

/// Any other `about:` address is one of the browser's own pages.
fn is_blank(url: &Url) -> bool {
    url.scheme() == "about" && matches!(url.path(), "blank" | "srcdoc")
}

/// Not one of the browser's own pages, some of which list every tab.
pub fn is_ordinary(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https" | "file" | "data" | "blob") || is_blank(url)
}

/// `localhost:3000` parses as a URL with the scheme `localhost`.
fn is_host_and_port(url: &Url) -> bool {
    let port = url.path().split('/').next().unwrap_or_default();
    url.cannot_be_a_base() && url.scheme() != "javascript" && port.parse::<u16>().is_ok()
}
