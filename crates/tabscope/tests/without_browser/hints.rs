//! Clients skip approval for a tool that is marked read-only.

use serde_json::{Value, json};

use crate::support::*;

fn all_tools() -> Vec<Value> {
    let modes: [&[&str]; 3] = [ALL_CATEGORIES, &["--guide"], &["--slim"]];
    modes.iter().flat_map(|flags| Server::start(flags).tools()).collect()
}

fn is_read_only(tool: &Value) -> bool {
    tool["annotations"]["readOnlyHint"] == true
}

#[test]
fn no_read_only_tool_writes_a_file() {
    let server = Server::start(ALL_CATEGORIES);
    for tool in server.tools().iter().filter(|tool| is_read_only(tool)) {
        let refusal = server.err(tool["name"].as_str().unwrap(), json!({"overwrite": true}));
        assert_has!(refusal, "unknown argument overwrite");
    }
}

#[test]
fn the_tools_that_only_read_are_those_marked_so() {
    let tools = all_tools();
    let mut marked: Vec<_> =
        tools.iter().filter(|it| is_read_only(it)).map(|it| it["name"].as_str().unwrap()).collect();
    let reads_heap = |name: &str| name.contains("_heapsnapshot") && name != "take_heapsnapshot";
    let heap_readers = tools.iter().filter(|it| reads_heap(it["name"].as_str().unwrap()));
    assert_eq!(heap_readers.filter(|it| is_read_only(it)).count(), 13);
    marked.retain(|name| !reads_heap(name));
    marked.sort_unstable();
    marked.dedup();
    let expected = "get_console_message get_css_styles get_os_app_state inspect_calls inspect_element list_3p_developer_tools list_console_messages \
        list_extensions list_pages list_tabs list_webmcp_tools monitor_action performance_analyze_insight \
        performance_analyze_trace snapshot wait_for wait_for_action";
    assert_eq!(marked.join(" "), expected);
}
