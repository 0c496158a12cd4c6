//! The short forms in which a report's URLs are shown.

use tabscope_model::{Reveal, Untrusted};
use url::Url;

use crate::{Code, InsightSet, Report};

/// The origin of the traced page. URLs of it are written as paths.
pub struct Origin(Option<String>);

impl Report {
    pub fn origin(&self) -> Origin {
        let origin = Url::parse(&self.url.reveal()).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
        Origin(origin.map(|origin| origin.ascii_serialization() + "/"))
    }
}

impl Origin {
    fn path<'u>(&self, url: &'u str) -> Option<&'u str> {
        url.strip_prefix(self.0.as_deref()?)
    }

    pub fn shorten(&self, url: &Untrusted) -> Untrusted {
        self.path(&url.reveal()).map_or_else(|| url.clone(), |path| format!("/{path}").into())
    }

    /// Empty for evaluated code.
    pub fn file_of(&self, code: &Code) -> Untrusted {
        let url = code.url.reveal();
        self.path(&url).filter(|path| !path.is_empty()).unwrap_or(&url).into()
    }
}

impl InsightSet {
    pub fn has_path_of(&self, other: &Self) -> bool {
        let path = |set: &Self| Url::parse(&set.url.reveal()).map(|url| url.path().to_owned()).ok();
        path(self) == path(other)
    }
}
