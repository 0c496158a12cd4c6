//! Positions that are right, for scripts, styles and logpoints.

use super::*;

fn logpoint(tab: &Tab, point: &str) -> String {
    tab.call("set_logpoints", json!({"logpoints": [point]})).text
}

fn styles(tab: &Tab, uid: &str, property: &str) -> String {
    tab.ok("get_css_styles", json!({"uid": uid, "properties": [property]}))
}

/// Throws on the first line of the script, which is this line of `src/app.ts`.
fn mapped_script(line: &str) -> String {
    let map = json!({"version": 3, "sources": ["src/app.ts"], "names": [], "mappings": format!("AA{line}A")});
    format!("go.onclick = () => {{ throw new Error('No') }}\n//# sourceMappingURL=data:application/json,{map}")
        .replace('"', "%22")
}

#[test]
fn a_new_script_at_an_old_url_has_its_own_map() {
    let tab = Tab::with("<button id=go>Go</button>");
    for (mapping, line) in [("C", 2), ("I", 5)] {
        let script = json!(format!("{}\n//# sourceURL={}", mapped_script(mapping), tab.site.url("/app.js")));
        tab.js(&format!("(0, eval)({script}) && 0"));
        assert_has!(tab.click("button \"Go\""), &format!("at src/app.ts:{line}:"));
    }
}

#[test]
fn code_that_takes_the_url_of_a_fetched_script_has_its_own_map() {
    let tab = Tab::new(&[]);
    let url = tab.site.route("/app.js", |_| Response::script(mapped_script("C")));
    tab.show("<button id=go>Go</button><script src=/app.js></script>");
    assert_has!(tab.click("button \"Go\""), "at src/app.ts:2:");
    tab.js(&format!("(0, eval)({}) && 0", json!(format!("{}\n//# sourceURL={url}", mapped_script("I")))));
    assert_has!(tab.click("button \"Go\""), "at src/app.ts:5:");
}

#[test]
fn a_script_that_the_server_only_confirms_has_its_map() {
    let tab = Tab::new(&[]);
    tab.site.route("/app.js", |request| match request.header("if-none-match") {
        Some(_) => Response::empty(304),
        None => Response::script(mapped_script("I")).header("ETag", "\"1\"").header("Cache-Control", "no-cache"),
    });
    for _ in 0..3 {
        tab.show("<button id=go>Go</button><script src=/app.js></script>");
        assert_has!(tab.click("button \"Go\""), "at src/app.ts:5:");
    }
}

#[test]
fn a_map_is_read_under_a_strict_policy_without_an_error() {
    let tab = Tab::new(&[]);
    tab.site.route("/app.js", |_| {
        Response::script("go.onclick = () => { throw new Error('No') }\n//# sourceMappingURL=app.map")
    });
    tab.site
        .route("/app.map", |_| Response::json(json!({"version": 3, "sources": ["src/app.ts"], "mappings": "AAIA"})));
    let url = tab.site.route("/", |_| {
        Response::html("<button id=go>Go</button><script src=/app.js></script>")
            .header("Content-Security-Policy", "default-src 'none'; script-src 'self'; img-src 'self'")
    });
    tab.ok("navigate_page", json!({"url": url}));
    assert_has!(tab.click("button \"Go\""), "at src/app.ts:5:");
    assert_lacks!(tab.ok("list_console_messages", json!({})), "Content Security Policy");
}

#[test]
fn a_logpoint_in_an_empty_block_is_refused() {
    let tab =
        scripted("", "go.onclick = () => {\n  try {\n    log(1);\n  } catch {\n    // Never mind.\n  }\n  log(2);\n}");
    assert_has!(logpoint(&tab, "app.js:4 1"), "no statement or call begins on line 4 of");
}

#[test]
fn a_logpoint_that_fits_two_files_is_refused() {
    let tab = Tab::new(&[]);
    for path in ["/a/index.js", "/b/index.js"] {
        tab.site.route(path, move |_| Response::script(format!("window['{path}'] = () => 1")));
    }
    tab.show("<script src=/a/index.js></script><script src=/b/index.js></script>");
    assert_has!(logpoint(&tab, "index.js:1 1"), "could be any of", "a/index.js", "b/index.js");
}

#[test]
fn a_logpoint_reads_the_parameter_and_not_a_namesake() {
    let app = App::open("vue");
    logpoint(&app, "Counter.vue:25 t");
    assert_has!(app.click("button \"Tea\""), "Logpoint msgid=", ": Tea at src/Counter.vue:25");
}

#[test]
fn a_rule_of_a_component_has_its_file_and_line() {
    assert_has!(styles(&App::open("vue"), "css=p", "color"), "(src/Counter.vue:30)");
}

#[test]
fn a_rule_of_an_imported_sheet_has_its_file_and_line() {
    assert_has!(styles(&App::open("react"), "css=.total", "color"), "(src/theme.css:2)");
}

#[test]
fn a_logical_shorthand_counts_for_its_side() {
    let tab = Tab::with(
        "<style>p { padding-left: 1px; padding-top: 3px } p { --gap: 4px; padding-inline: var(--gap) }</style><p>Text",
    );
    let reply = styles(&tab, "css=p", "padding-left");
    assert_has!(reply, "  padding-inline: var(--gap);", "[overloaded] padding-left: 1px;");
    assert_lacks!(reply, "padding-top");
}

#[test]
fn a_map_that_is_fetched_under_url_guards_is_no_request_of_the_app() {
    let tab = Tab::new(&["--blockedUrlPattern=https://blocked.test/*"]);
    let map = json!({"version": 3, "sources": ["cart.ts"], "names": [], "mappings": "AAAA"});
    tab.site.route("/app.js.map", move |_| Response::json(map.clone()));
    tab.site.route("/app.js", |_| Response::script("go.onclick = () => {}\n//# sourceMappingURL=app.js.map"));
    tab.show("<button id=go>Go</button><script src=/app.js></script>");
    let replies = inspect(&tab, "button \"Go\"") + &tab.ok("list_network_requests", json!({}));
    assert_has!(replies, "cart.ts:1");
    assert_lacks!(replies, "app.js.map");
}
