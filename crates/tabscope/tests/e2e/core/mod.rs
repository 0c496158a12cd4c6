//! The browser, pages, input, logs and guards.

mod attaching;
mod bundles;
mod clicking;
mod concurrency;
mod console;
mod credentials;
mod drag_cancelling;
mod effects;
mod emulation;
mod filling;
mod frameworks;
mod guards;
mod inspecting;
mod navigation;
mod network;
mod opened_tabs;
mod payloads;
mod protocol;
mod refused_guards;
mod replies;
mod screenshots;
mod scripts;
mod snapshots;
#[cfg(unix)]
mod starting;
mod steps;

use serde_json::{Value, json};

use crate::support::*;

/// A server with one page of a site open, so that no call needs `pageId`.
pub struct Tab {
    pub server: Server,
    pub site: Site,
}

impl std::ops::Deref for Tab {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl Tab {
    pub fn new(flags: &[&str]) -> Self {
        Self { server: Server::start(flags), site: Site::start() }
    }

    pub fn with(html: &str) -> Self {
        let tab = Self::new(&[]);
        tab.show(html);
        tab
    }

    /// Navigates to this HTML, in which `log(x)` adds to `logged`.
    #[track_caller]
    pub fn show(&self, html: &str) -> String {
        let head = r#"<!doctype html><meta charset=utf-8><link rel=icon href="data:,">
<script>var logged = [], log = entry => logged.push(entry)</script>"#;
        self.ok("navigate_page", json!({"url": self.site.page("/", format!("{head}{html}"))}))
    }

    #[track_caller]
    pub fn js(&self, expression: &str) -> Value {
        self.eval(1, &format!("async () => ({expression})"))
    }

    #[track_caller]
    pub fn snapshot(&self) -> String {
        self.ok("take_snapshot", json!({}))
    }

    #[track_caller]
    pub fn click(&self, uid: &str) -> String {
        self.ok("click", json!({"uid": uid}))
    }

    #[track_caller]
    pub fn fill(&self, uid: &str, value: &str) -> String {
        self.ok("fill", json!({"uid": uid, "value": value}))
    }

    /// The first list that has this text, once it does.
    #[track_caller]
    pub fn listed(&self, tool: &str, text: &str) -> String {
        let mut list = String::new();
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(20);
        while !list.contains(text) && std::time::Instant::now() < deadline {
            list = self.ok(tool, json!({"pageId": 1}));
        }
        assert_has!(list, text);
        list
    }

    #[track_caller]
    pub fn request_detail(&self, text: &str) -> String {
        self.ok("get_network_request", json!({"reqid": id_on_line(&self.listed("list_network_requests", text), text)}))
    }

    #[track_caller]
    pub fn message_detail(&self, text: &str) -> String {
        self.ok("get_console_message", json!({"msgid": id_on_line(&self.listed("list_console_messages", text), text)}))
    }
}

/// The msgid or reqid that begins the first line with this text.
#[track_caller]
pub fn id_on_line(list: &str, text: &str) -> u64 {
    let lines = list.lines().filter(|line| line.contains(text));
    let id = lines.filter_map(|line| line.strip_prefix("msgid=").or(line.strip_prefix("reqid="))).next();
    id.unwrap_or_else(|| panic!("no {text} in:\n{list}")).split(' ').next().unwrap().parse().unwrap()
}

/// A snapshot without its heading, root and uids.
pub fn outline(snapshot: &str) -> String {
    let lines = snapshot.lines().filter(|line| line.trim_start().starts_with("uid=")).skip(1);
    regex::Regex::new(r"(?m)^  |uid=\S+ ").unwrap().replace_all(&lines.collect::<Vec<_>>().join("\n"), "").into_owned()
}

/// Width and height.
pub fn png_size(png: &[u8]) -> (u32, u32) {
    let number = |at: usize| u32::from_be_bytes(png[at..at + 4].try_into().unwrap());
    (number(16), number(20))
}
