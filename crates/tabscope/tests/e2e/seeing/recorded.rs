//! Runs the cases of the `outline` crate on live pages, so that its recordings cannot drift from the page scripts.
//! With `TABSCOPE_RECORD` set, it writes them anew.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use serde_json::Value;
use tungstenite::WebSocket;
use tungstenite::protocol::Role;

use super::*;

/// Makes one test of a module's cases, which share a browser.
macro_rules! cases {
    ($(fn $name:ident($page:ident: &mut Page) $body:block)*) => {
        #[test]
        fn hold_on_live_pages() {
            crate::seeing::recorded::run(module_path!(), &[$((stringify!($name), |$page: &mut Page| $body)),*]);
        }
    };
}

#[path = "../../../../outline/tests/outline/cases/mod.rs"]
mod cases;

use cases::{Page, Step};

type Case = (&'static str, fn(&mut Page));

fn run(module: &str, cases: &[Case]) {
    let chrome = Chrome::start(&[]);
    let (endpoint, updates) = overhear(&chrome);
    let tab = Tab { server: Server::bare(&["--wsEndpoint", &endpoint]), site: Site::start() };
    let (mut recording, mut failed) = (String::new(), Vec::new());
    for (name, case) in cases {
        let mut browser = |step: Step| {
            let updates = take(&tab, &updates, step);
            recording += &format!("{}\n", json!({"case": name, "input": step.input(), "updates": updates}));
            updates
        };
        if catch_unwind(AssertUnwindSafe(|| case(&mut Page::new(&mut browser)))).is_err() {
            failed.push(name);
        }
    }
    if std::env::var_os("TABSCOPE_RECORD").is_some() {
        std::fs::write(cases::recording_of(module), recording).unwrap();
    }
    assert!(failed.is_empty(), "these cases failed: {failed:?}");
}

/// Takes a step and a snapshot, and gives the updates that the page's current mirror is made of.
fn take(tab: &Tab, updates: &Receiver<String>, step: Step) -> Vec<Value> {
    match step {
        Step::Show(html) => {
            let head = "<!doctype html><meta charset=utf-8><link rel=icon href=data:,>";
            tab.ok("navigate_page", json!({"url": tab.site.page("/", format!("{head}{html}"))}));
        }
        Step::Run(script) => change_unseen(tab, script),
    }
    tab.snapshot();
    let parse =
        |update: String| serde_json::from_str(&update.replace(&tab.site.url("/"), "http://shop.test/")).unwrap();
    let mut updates: Vec<Value> = updates.try_iter().map(parse).collect();
    updates.split_off(updates.iter().rposition(|update| update["isWhole"] == true).unwrap_or(0))
}

/// An endpoint that leads to the browser, and the mirror's updates that pass through it.
fn overhear(chrome: &Chrome) -> (String, Receiver<String>) {
    let (listener, port) = (TcpListener::bind("127.0.0.1:0").unwrap(), chrome.port());
    let address = listener.local_addr().unwrap().to_string();
    let (sender, updates) = mpsc::channel();
    thread::spawn(move || {
        let (mut server, mut browser) = (listener.accept()?.0, TcpStream::connect(("127.0.0.1", port))?);
        server.set_nodelay(true)?;
        browser.set_nodelay(true)?;
        let (mut commands, mut onward) = (server.try_clone()?, browser.try_clone()?);
        thread::spawn(move || io::copy(&mut commands, &mut onward));
        pass_handshake(&mut browser, &mut server)?;
        pass_messages(browser, server, &sender).map_err(io::Error::other)
    });
    (chrome.ws_endpoint().replace(&format!("127.0.0.1:{port}"), &address), updates)
}

fn pass_handshake(browser: &mut TcpStream, server: &mut TcpStream) -> io::Result<()> {
    let (mut head, mut byte) = (Vec::new(), [0]);
    while !head.ends_with(b"\r\n\r\n") {
        browser.read_exact(&mut byte)?;
        head.extend(byte);
    }
    server.write_all(&head)
}

/// An update is noted before the server gets it, and so before the server's reply.
fn pass_messages(browser: TcpStream, server: TcpStream, updates: &Sender<String>) -> tungstenite::Result<()> {
    let mut browser = WebSocket::from_raw_socket(browser, Role::Client, None);
    let mut server = WebSocket::from_raw_socket(server, Role::Server, None);
    loop {
        let message = browser.read()?;
        let answer: Value = serde_json::from_str(message.to_text()?).unwrap_or_default();
        if let Some(update) = answer["result"]["result"]["value"].as_str().filter(|it| it.contains("\"isWhole\"")) {
            let _ = updates.send(update.to_owned());
        }
        server.send(message)?;
    }
}
