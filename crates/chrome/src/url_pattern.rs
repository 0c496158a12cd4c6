//! Patterns of URLs, as the flags and mocks take them.

use std::sync::Arc;

use url::Url;
use urlpattern::{UrlPatternInit, UrlPatternMatchInput, quirks};

use crate::Result;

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
