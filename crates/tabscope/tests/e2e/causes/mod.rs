//! From an element to its component, and from a symptom to its cause, in the app's own source.

mod dev_servers;
mod edit_loop;
mod elements;
mod frameworks;
mod names;
mod operands;
mod other_frameworks;
mod ranking;
mod sources;
mod steps;
mod watches;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::core::Tab;
use crate::support::*;

/// An app of `tests/npm/apps`, open from its development server.
pub struct App {
    tab: Tab,
    server: Child,
    /// The reply to its navigation.
    opened: String,
}

impl App {
    pub fn open(name: &str) -> Self {
        Self::served_by("apps", name)
    }

    /// `set` is a folder of `tests/npm`, whose `serve.js` takes the name.
    pub fn served_by(set: &str, name: &str) -> Self {
        let tab = Tab::new(&[]);
        let mut node = Command::new("node");
        node.args(["serve.js", name]).arg(tab.temp().join("app")).current_dir(npm_set(set));
        let mut server = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let mut opened = tab.ok("navigate_page", json!({"url": url, "timeout": 60_000}));
        opened += &tab.ok("wait_for", json!({"uid": "css=button", "timeout": 60_000}));
        Self { tab, server, opened }
    }

    /// Gives the replies up to the one that tells of `news`.
    pub fn edit(&self, file: &str, old: &str, new: &str, news: &str) -> String {
        self.save(file, old, new);
        self.replies_until(news)
    }

    fn save(&self, file: &str, old: &str, new: &str) {
        let path = self.temp().join("app/src").join(file);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
    }

    fn replies_until(&self, news: &str) -> String {
        let mut replies = String::new();
        eventually(news, || {
            replies += &self.ok("take_snapshot", json!({"query": "no such text"}));
            replies.contains(news)
        });
        replies
    }
}

impl std::ops::Deref for App {
    type Target = Tab;

    fn deref(&self) -> &Tab {
        &self.tab
    }
}

impl Drop for App {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// A page with a button "Go", whose script is `/app.js`.
pub fn scripted(html: &str, script: &str) -> Tab {
    let (tab, script) = (Tab::new(&[]), script.to_owned());
    tab.site.route("/app.js", move |_| Response::script(script.clone()));
    tab.show(&format!("<button id=go>Go</button>{html}<script src=/app.js></script>"));
    tab
}

/// A page that renders the `App` of this script with React 18.
fn with_react_18(script: &str) -> Tab {
    let tab = Tab::new(&[]);
    tab.site.serve_dir("/node_modules", npm_set("react18").join("node_modules"));
    tab.show(&format!(
        "<div id=root></div><script src=/node_modules/react/umd/react.development.js></script>
         <script src=/node_modules/react-dom/umd/react-dom.development.js></script><script>
         const {{createElement: make, useState}} = React;
         {script}
         ReactDOM.createRoot(root).render(make(App))</script>"
    ));
    tab.ok("wait_for", json!({"uid": "css=button"}));
    tab
}

pub fn clicks(names: &[&str]) -> Value {
    names.iter().map(|name| json!({"tool": "click", "arguments": {"uid": format!("button \"{name}\"")}})).collect()
}

#[track_caller]
pub fn explain(tab: &Tab, names: &[&str]) -> String {
    tab.ok("explain_steps", json!({"steps": clicks(names)}))
}

#[track_caller]
fn inspect(tab: &Tab, uid: &str) -> String {
    tab.ok("inspect_element", json!({"uid": uid}))
}
