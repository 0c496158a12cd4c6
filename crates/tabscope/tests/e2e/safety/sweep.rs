//! Calls every tool on the app of `planted`, and looks for its secrets in each reply, masked file and log.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;

use base64::prelude::*;

use super::planted::{self, MARKS, PASSWORD};
use super::*;

struct Sweep {
    server: Server,
    site: Site,
    called: RefCell<BTreeSet<String>>,
    leaks: RefCell<Vec<String>>,
}

impl Sweep {
    fn start(flags: &[&str]) -> Self {
        let builder = Server::builder().flags(flags).flags(&["--experimentalStructuredContent", "--logFile=run.log"]);
        let server = builder.env("RUST_LOG", "trace").env("XDG_CACHE_HOME", crate::audit::cache()).start();
        Self { server, site: planted::site(), called: RefCell::default(), leaks: RefCell::default() }
    }

    /// With every category, on the app once it has spread its secrets.
    fn signed_in(flags: &[&str]) -> Self {
        Self::signed_in_with(flags, false)
    }

    fn signed_in_with(flags: &[&str], records_calls: bool) -> Self {
        let sweep = Self::start(&[ALL_CATEGORIES, flags].concat());
        sweep.ok("navigate_page", json!({"url": sweep.site.url("/app"), "recordCalls": records_calls}));
        sweep.ok("fill", json!({"uid": "textbox \"Clave\"", "value": PASSWORD}));
        sweep.ok("click", json!({"uid": "button \"Sign in\""}));
        sweep.ok("wait_for", json!({"text": ["Signed in"], "timeout": 60_000}));
        sweep
    }

    fn search(&self, place: &str, text: &str) {
        let encoded = regex::Regex::new(r"[A-Za-z0-9+/]{24,}").unwrap();
        let decoded =
            encoded.find_iter(text).filter_map(|it| BASE64_STANDARD.decode(&it.as_str()[..it.len() / 4 * 4]).ok());
        for text in [text.to_owned()].into_iter().chain(decoded.map(|it| String::from_utf8_lossy(&it).into_owned())) {
            let found = MARKS.iter().flat_map(|mark| text.match_indices(mark)).take(3);
            let around = |(at, _): (usize, &str)| {
                format!(
                    "{place}: {}",
                    &text[text.floor_char_boundary(at.saturating_sub(80))..text.floor_char_boundary(at + 40)]
                )
            };
            self.leaks.borrow_mut().extend(found.map(around));
        }
    }

    #[track_caller]
    fn call(&self, tool: &str, arguments: Value, fails: bool) -> String {
        let reply = self.server.call(tool, arguments);
        assert_eq!(reply.is_error, fails, "{tool}: {}", reply.text);
        self.called.borrow_mut().insert(tool.to_owned());
        self.search(tool, &reply.text);
        self.search(&format!("{tool}'s structured content"), &reply.structured.to_string());
        reply.text
    }

    #[track_caller]
    fn ok(&self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, false)
    }

    #[track_caller]
    fn err(&self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, true)
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.server.temp().join(name)
    }

    #[track_caller]
    fn save(&self, tool: &str, name: &str) {
        self.ok(tool, json!({"filePath": self.path(name)}));
        self.search(name, &fs::read_to_string(self.path(name)).unwrap());
    }

    /// Calls `tool` for each id that follows `label` in `list`.
    #[track_caller]
    fn for_each(&self, list: &str, label: &str, tool: &str) {
        let ids = numbers_after(list, &format!("{label}="));
        assert!(ids.len() > 10, "{list}");
        ids.iter().for_each(|id| drop(self.ok(tool, json!({label: id}))));
    }

    #[track_caller]
    fn assert_nothing_leaked(&self) {
        self.server.close();
        self.search("the log", &fs::read_to_string(self.server.home().work().join("run.log")).unwrap());
        self.search("stderr", &self.server.stderr());
        assert!(self.leaks.borrow().is_empty(), "{}", self.leaks.borrow().join("\n"));
    }

    #[track_caller]
    fn assert_every_tool_was_called(&self) {
        let missed: Vec<_> =
            self.server.tool_names().into_iter().filter(|it| !self.called.borrow().contains(it)).collect();
        assert!(missed.is_empty(), "add these to the sweep: {missed:?}");
    }
}

fn numbers_after(text: &str, label: &str) -> BTreeSet<u64> {
    text.split(label)
        .skip(1)
        .filter_map(|rest| rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok())
        .collect()
}

fn word_after(text: &str, label: &str) -> String {
    text.split_once(label).unwrap().1.split_whitespace().next().unwrap().trim_end_matches('.').to_owned()
}

fn read_lists(sweep: &Sweep) -> [String; 2] {
    sweep.ok("list_pages", json!({}));
    assert_has!(sweep.ok("take_snapshot", json!({})), MASK, "Link 12");
    sweep.ok("take_snapshot", json!({"verbose": true}));
    for kind in ["cookies", "local", "session"] {
        assert_has!(sweep.ok("manage_storage", json!({"action": "list", "kind": kind})), MASK);
    }
    [
        sweep.ok("list_console_messages", json!({"includeStackTraces": true})),
        sweep.ok("list_network_requests", json!({})),
    ]
}

fn debug(sweep: &Sweep) {
    let [messages, requests] = read_lists(sweep);
    sweep.for_each(&messages, "msgid", "get_console_message");
    sweep.for_each(&requests, "reqid", "get_network_request");
    sweep.save("take_snapshot", "page.txt");
    sweep.save("list_network_requests", "all.har");
    sweep.ok("check_layout", json!({"widths": [320]}));
    sweep.ok("get_css_styles", json!({"uid": "button \"Styled\""}));
    sweep.ok("get_css_styles", json!({"uid": "button \"Styled\"", "properties": ["--v", "background-image"]}));
    sweep.ok(
        "evaluate_script",
        script("() => [known, kept, document.cookie, {...localStorage}, document.documentElement.outerHTML]"),
    );
    sweep.err("evaluate_script", script("fail"));
    sweep.ok("set_logpoints", json!({"logpoints": ["app.js:19 known"]}));
    sweep.ok("take_screenshot", json!({}));
    sweep.ok("screencast_start", json!({}));
    sweep.ok("screencast_stop", json!({}));
    sweep.ok("mock_network", json!({"route": "*://*:*/mocked", "bodyText": "mocked"}));
    sweep.ok("remove_network_mock", json!({}));
    sweep.ok("lighthouse_audit", json!({"mode": "snapshot"}));
}

fn act(sweep: &Sweep) {
    for button in ["Show", "Fail", "Ask"] {
        sweep.ok("click", json!({"uid": format!("button \"{button}\"")}));
    }
    sweep.err("take_snapshot", json!({}));
    sweep.ok("handle_dialog", json!({"action": "accept"}));
    sweep.err("click", json!({"uid": "textbox \"Nothing like it\""}));
    sweep.err("fill", json!({"uid": "combobox \"Choice\"", "value": "none"}));
    sweep.ok("click", json!({"uid": "textbox \"Plain\""}));
    sweep.ok("type_text", json!({"text": PASSWORD}));
    sweep.ok("fill_form", json!({"elements": [{"uid": "textbox \"Plain\"", "value": PASSWORD}]}));
    sweep.ok("press_key", json!({"key": "Tab"}));
    sweep.ok("hover", json!({"uid": "link \"Link 1\""}));
    sweep.ok("drag", json!({"from_uid": "button \"Show\"", "to_uid": "button \"Fail\""}));
    sweep.ok("click_at", json!({"x": 600, "y": 130}));
    sweep.ok("scroll", json!({}));
    fs::write(sweep.path("upload.txt"), "text").unwrap();
    sweep.ok("upload_file", json!({"uid": "button \"Upload\"", "filePaths": [sweep.path("upload.txt")]}));
    let clicks =
        ["Fail", "Show"].map(|name| json!({"tool": "click", "arguments": {"uid": format!("button \"{name}\"")}}));
    sweep.ok("explain_steps", json!({"steps": clicks, "watch": ["css=#out"], "at": ["app.js:1", "app.js:20"]}));
    sweep.ok("inspect_element", json!({"uid": "button \"Fail\""}));
    // A recorded page has a sweep of its own.
    sweep.err("inspect_calls", json!({}));
    sweep.ok("run_steps", json!({"steps": [{"tool": "take_snapshot"}, {"tool": "list_console_messages"}]}));
    sweep.err("wait_for", json!({"text": ["Never"], "timeout": 100}));
    sweep.ok("resize_page", json!({"width": 900, "height": 700}));
    sweep.ok("emulate", json!({"extraHttpHeaders": r#"{"X-Tenant": "Zq9xExtra4Hd8K7vB"}"#}));
}

fn guide(sweep: &Sweep, element: Value) {
    sweep.ok("highlight", element);
    sweep.ok("wait_for_action", json!({"timeout": 50}));
    sweep.ok("monitor_action", json!({"untilUrl": "/app"}));
    sweep.ok("clear_highlight", json!({}));
    sweep.ok("cancel_guide", json!({}));
}

fn trace(sweep: &Sweep) {
    sweep.ok("performance_start_trace", json!({"reload": false, "autoStop": false}));
    sweep.ok("click", json!({"uid": "button \"Again\""}));
    sweep.ok("performance_stop_trace", json!({"filePath": sweep.path("trace.json")}));
    for insight in ["INPBreakdown", "CLSCulprits", "DOMSize", "ThirdParties", "Cache", "ForcedReflow"] {
        sweep.ok("performance_analyze_insight", json!({"insightName": insight}));
    }
    sweep.ok("performance_analyze_trace", json!({"filePath": sweep.path("trace.json")}));
}

fn search_heap(sweep: &Sweep) {
    let (base, path) = (sweep.path("base.heapsnapshot"), sweep.path("later.heapsnapshot"));
    sweep.ok("take_heapsnapshot", json!({"filePath": base}));
    sweep.ok(
        "find_memory_leaks",
        json!({"repeat": 2, "steps": [{"tool": "click", "arguments": {"uid": "button \"Again\""}}]}),
    );
    sweep.ok("take_heapsnapshot", json!({"filePath": path}));
    sweep.ok("compare_heapsnapshots", json!({"baseFilePath": base, "currentFilePath": path}));
    for tool in ["get_heapsnapshot_summary", "get_heapsnapshot_duplicate_strings", "analyze_heapsnapshot_contexts"] {
        sweep.ok(tool, json!({"filePath": path}));
    }
    sweep.ok("get_heapsnapshot_details", json!({"filePath": path, "pageSize": 300}));
    sweep.ok("get_heapsnapshot_class_nodes", json!({"filePath": path, "id": 1}));
    for name in [MASK, "^kept ", "<div"] {
        sweep.ok("query_heapsnapshot_objects", json!({"filePath": path, "className": name, "pageSize": 200}));
    }
    let found =
        sweep.ok("query_heapsnapshot_objects", json!({"filePath": path, "propertyName": "^copies$", "pageSize": 13}));
    let ids = numbers_after(&found, "\n");
    assert_eq!(ids.len(), 13, "{found}");
    for id in ids {
        for tool in ["object_details", "edges", "retainers", "dominators", "retaining_paths"] {
            sweep.ok(&format!("get_heapsnapshot_{tool}"), json!({"filePath": path, "nodeId": id}));
        }
    }
    sweep.ok("close_heapsnapshot", json!({"filePath": path}));
}

fn use_platform(sweep: &Sweep) {
    sweep.ok("list_webmcp_tools", json!({}));
    sweep.ok("execute_webmcp_tool", json!({"toolName": "account"}));
    sweep.ok("list_3p_developer_tools", json!({}));
    sweep.ok("execute_3p_developer_tool", json!({"toolName": "account"}));
    sweep.ok("configure_webauthn", json!({"enabled": true}));

    let folder = sweep.path("extension");
    fs::create_dir(&folder).unwrap();
    let manifest = json!({"manifest_version": 3, "name": "Zq9xBody4Hd8K7vB", "version": "1", "action": {}});
    fs::write(folder.join("manifest.json"), manifest.to_string()).unwrap();
    let extension = json!({"id": word_after(&sweep.ok("install_extension", json!({"path": folder})), "Id: ")});
    sweep.ok("list_extensions", json!({}));
    for tool in ["reload_extension", "trigger_extension_action", "uninstall_extension"] {
        sweep.ok(tool, extension.clone());
    }

    let app = sweep.site.url("/app");
    sweep.ok("install_pwa", json!({"manifestId": app, "installUrlOrBundleUrl": app}));
    for tool in ["get_os_app_state", "launch_pwa", "uninstall_pwa"] {
        sweep.ok(tool, json!({"manifestId": app}));
    }
}

fn move_between_pages(sweep: &Sweep) {
    sweep.ok("click", json!({"pageId": 1, "uid": sweep.server.uid(1, "Link 0")}));
    sweep.ok("navigate_page", json!({"pageId": 1, "type": "back"}));
    sweep.ok("new_page", json!({"url": sweep.site.url("/frame?v=Zq9xBody4Hd8K7vB")}));
    sweep.ok("select_page", json!({"pageId": 1}));
    sweep.ok("close_page", json!({"pageId": 1}));
}

#[test]
fn no_tool_shows_a_secret() {
    let sweep = Sweep::signed_in(&[]);
    debug(&sweep);
    act(&sweep);
    guide(&sweep, json!({"uid": "link \"Link 1\"", "tip": "Here"}));
    sweep.ok("pick_element", json!({"timeout": 50}));
    sweep.ok("record_steps", json!({"timeout": 50}));
    sweep.ok("clear_highlight", json!({}));
    trace(&sweep);
    search_heap(&sweep);
    use_platform(&sweep);
    move_between_pages(&sweep);
    sweep.assert_every_tool_was_called();
    sweep.assert_nothing_leaked();
}

#[test]
fn no_recorded_call_shows_a_secret() {
    let sweep = Sweep::signed_in_with(&[], true);
    sweep.ok("click", json!({"uid": "button \"Show\""}));
    sweep.ok("click", json!({"uid": "button \"Fail\""}));
    let questions =
        (1..=5).flat_map(|action| [json!({"action": action}), json!({"action": action, "function": "app.js"})]);
    for mut question in questions.chain([json!({"uid": "css=#out"}), json!({"against": 4})]) {
        for page in 0..20 {
            question["pageIdx"] = page.into();
            if !sweep.ok("inspect_calls", question.clone()).contains("Next page") {
                break;
            }
        }
    }
    assert_has!(sweep.ok("inspect_calls", json!({"action": 3, "function": "signIn"})), "signIn (", MASK);
    sweep.assert_nothing_leaked();
}

#[test]
fn no_data_format_shows_a_secret() {
    for format in ["toon", "gcf"] {
        let sweep = Sweep::signed_in(&["--experimentalDataFormat", format]);
        read_lists(&sweep);
        sweep.assert_nothing_leaked();
    }
}

/// For the modes that have only a script to sign in with.
fn sign_in_by_script(sweep: &Sweep) {
    sweep.ok("navigate", json!({"url": sweep.site.url("/app")}));
    let source = format!("field.value = {}; signIn().then(() => [known, document.body.innerText])", json!(PASSWORD));
    assert_has!(sweep.ok("evaluate", json!({"script": source})), MASK, "Signed in");
    sweep.err("evaluate", json!({"script": "fail()"}));
}

#[test]
fn no_slim_tool_shows_a_secret() {
    let sweep = Sweep::start(&["--slim"]);
    sign_in_by_script(&sweep);
    sweep.ok("evaluate", json!({"script": "alert(all)"}));
    sweep.ok("screenshot", json!({}));
    sweep.assert_every_tool_was_called();
    sweep.assert_nothing_leaked();
}

#[test]
fn no_guide_tool_shows_a_secret() {
    let sweep = Sweep::start(&["--guide"]);
    sign_in_by_script(&sweep);
    for tool in ["list_tabs", "snapshot", "focus_tab"] {
        sweep.ok(tool, json!({}));
    }
    guide(&sweep, json!({"id": "link \"Link 1\"", "tip": "Here"}));
    sweep.assert_every_tool_was_called();
    sweep.assert_nothing_leaked();
}
