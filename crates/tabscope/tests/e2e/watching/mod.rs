//! A page does under tabscope what it does in a bare browser, and is left as it was.

#[cfg(unix)]
mod leaving;
mod pauses;
mod scripts;

use serde_json::{Value, json};

use crate::core::Tab;
use crate::support::*;

const GO: &str = "button \"Go\"";

/// A person's own tab, with a server attached to it after it has loaded.
struct Attached {
    tab: Tab,
    person: Cdp,
    session: String,
    _chrome: Chrome,
}

impl Attached {
    fn to(site: Site, html: &str) -> Self {
        let chrome = Chrome::start(&[&site.page("/app", format!("<!doctype html>{html}"))]);
        let person = chrome.cdp();
        let session = person.attach("/app");
        let is_loaded = "location.pathname == '/app' && document.readyState == 'complete'";
        eventually("the page", || person.eval(&session, is_loaded) == true);
        let tab = Tab { server: Server::bare(&["--browserUrl", &chrome.url()]), site };
        Self { tab, person, session, _chrome: chrome }
    }

    fn sees(&self, expression: &str) -> Value {
        self.person.eval(&self.session, expression)
    }
}

fn click_step() -> Value {
    json!({"tool": "click", "arguments": {"uid": GO}})
}
