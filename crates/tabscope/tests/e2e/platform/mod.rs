//! Extensions, web apps, the tools that pages offer, WebAuthn, recordings and DevTools windows.

mod devtools;
mod extensions;
mod page_tools;
mod pwa;
mod screencast;
mod webauthn;

use serde_json::json;

use crate::support::*;

/// The word that follows `start` in a reply.
#[track_caller]
fn word_after(text: &str, start: &str) -> String {
    let rest = text.split_once(start).unwrap_or_else(|| panic!("no {start:?} in:\n{text}")).1;
    rest.split_whitespace().next().unwrap().trim_end_matches('.').to_owned()
}

#[test]
fn tools_for_the_whole_browser_refuse_a_client_that_shares_it() {
    let server = Http::launching(&["--categoryExtensions", "--categoryPwa"]);
    let client = server.join();
    let app = json!({"manifestId": Site::start().url("/")});
    for (tool, arguments) in [
        ("install_extension", json!({"path": "."})),
        ("list_extensions", json!({})),
        ("uninstall_extension", json!({"id": "any"})),
        ("launch_pwa", app.clone()),
        ("uninstall_pwa", app),
    ] {
        assert_has!(client.err(tool, arguments), "other clients share");
    }
}
