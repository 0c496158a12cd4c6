//! An action's reply tells what it caused, and only that.

mod earlier;
mod fields;
mod following;
mod limits;
mod outputs;
mod quiet;
mod requests;
mod telling;

use serde_json::{Value, json};

use crate::core::Tab;
use crate::support::*;

const GO: &str = "button \"Go\"";

/// A page whose button runs `handler`. `out` is a paragraph to write to.
fn with_button(handler: &str, more: &str) -> Tab {
    let tab = Tab::new(&[]);
    tab.site.route("/ok", |_| Response::json(json!({"ok": true})));
    tab.site.route("/broken", |_| Response::text("no").status(500));
    tab.show(&format!(
        "<button id=go>Go</button><p id=out></p>{more}<script>go.onclick = async () => {{ {handler} }}</script>"
    ));
    tab.snapshot();
    tab
}

/// The lines under a heading of the reply.
fn under(heading: &str, reply: &str) -> String {
    let lines = reply.lines().skip_while(|line| *line != heading).skip(1);
    lines.take_while(|line| line.starts_with(['-', ' '])).collect::<Vec<_>>().join("\n")
}

fn effects(reply: &str) -> String {
    under("## Effects", reply)
}

fn earlier(reply: &str) -> String {
    under("## Earlier", reply)
}

/// What the replies of a harmless call tell under `## Earlier`, up to the first that has this text.
#[track_caller]
fn told_later(tab: &Tab, text: &str) -> String {
    let mut told = String::new();
    eventually(text, || {
        told += &earlier(&tab.ok("evaluate_script", json!({"function": "() => 0"})));
        told.contains(text)
    });
    told
}
