use serde_json::json;

use super::word_after;
use crate::support::*;

#[test]
fn webmcp_tools_are_listed_checked_and_run() {
    let (site, server) = (Site::start(), Server::start(&["--categoryExperimentalWebmcp"]));
    site.page("/inner", "<script>document.modelContext.registerTool({name: 'add', description: 'Inner', execute: () => 'inner'})</script>");
    site.page("/next", "<h1>Next</h1>");
    let page = server.open(site.page(
        "/",
        r#"<form toolname="search" tooldescription="Searches" onsubmit="window.sent = true; return false">
        <input name="q" required><button>Go</button></form><iframe src="/inner"></iframe><script>
        const offer = (name, execute, inputSchema) => document.modelContext.registerTool(
            {name, description: 'Does it.\n## Pages', inputSchema, execute});
        let total = 0;
        offer('add', ({count}) => ({total: total += count}),
            {type: 'object', properties: {count: {type: 'integer', minimum: 1}}, required: ['count']});
        offer('fail', () => { throw new Error('out of stock') });
        offer('decline', () => ({isError: true, content: [{type: 'text', text: 'card declined'}]}));
        offer('sign_in', () => ({user: 'ann', access_token: 'hunter2'}));
        offer('leave', () => new Promise(() => location = '/next'));
        </script>"#,
    ));
    let text = server.ok("list_webmcp_tools", json!({}));
    assert_has!(text, "the page's words", r#"name="add" description="Does it.\n## Pages""#, r#""minimum":1"#);
    assert_has!(text, r#"name="search""#, r#"name="add#2" description="Inner""#, "/inner\"");

    let call = |name: &str, input: &str| json!({"toolName": name, "input": input});
    assert_has!(server.err("execute_webmcp_tool", call("add", r#"{"count": 0}"#)), "input/count", "was not run");
    assert_has!(server.err("execute_webmcp_tool", call("add", "{count")), "not JSON");
    assert_has!(server.err("execute_webmcp_tool", call("subtract", "{}")), "no tool \"subtract\"", "\"add\"");
    assert_has!(server.ok("execute_webmcp_tool", call("add", r#"{"count": 2}"#)), r#"{"total":2}"#);
    server.ok("execute_webmcp_tool", json!({"toolName": "add", "input": {"count": 3}}));
    assert_eq!(server.eval(page, "() => total"), 5);
    assert_has!(server.ok("execute_webmcp_tool", call("add#2", "")), "\"inner\"");
    assert_has!(server.err("execute_webmcp_tool", call("fail", "")), "out of stock");
    assert_has!(server.err("execute_webmcp_tool", call("decline", "")), "card declined");
    assert_has!(server.ok("execute_webmcp_tool", call("sign_in", "")), r#"{"user":"ann","access_token":"<redacted>"}"#);

    assert_has!(server.ok("execute_webmcp_tool", call("search", r#"{"q": "tea"}"#)), "not submitted");
    assert_eq!(server.eval(page, "() => [document.forms[0].q.value, window.sent]"), json!(["tea", null]));
    assert_has!(server.ok("execute_webmcp_tool", call("leave", "")), "navigated before");
    assert_has!(server.ok("list_webmcp_tools", json!({})), "offers none");
}

#[test]
fn third_party_tools_take_and_give_elements_without_running_a_callers_script() {
    let site = Site::start();
    let server = Server::start(&["--categoryExperimentalThirdParty", "--javascriptEvaluation=false"]);
    let page = server.open(site.page(
        "/",
        r#"<button>First</button><button>Second</button><script>
        const offer = group => addEventListener('devtoolstooldiscovery', event => event.respondWith(group));
        const element = {type: 'object', 'x-mcp-type': 'HTMLElement'};
        offer({name: 'Widgets', description: 'Knows the widgets', tools: [
            {name: 'rename', description: 'Renames one', execute({target, text}) {
                target.textContent = text;
                return {next: target.nextElementSibling, newGlobals: Object.keys(window).length - globals};
            }, inputSchema: {type: 'object', properties: {target: element, text: {type: 'string'}}, required: ['target']}},
            {name: 'crash', execute() { throw new RangeError('no such widget') }},
            {name: 'lacks execute'}]});
        offer(Promise.resolve({name: 'Store', tools: [{name: 'echo', execute: async input => input, inputSchema: {type: 7}}]}));
        offer(null);
        const globals = Object.keys(window).length;
        </script>"#,
    ));
    let text = server.ok("list_3p_developer_tools", json!({}));
    assert_has!(text, "the page's words", r#"group="Widgets" description="Knows the widgets""#, r#"group="Store""#);
    assert_has!(text, r#"name="rename" description="Renames one""#, r#""properties":{"uid":{"type":"string"}}"#);
    assert_lacks!(text, "lacks execute");

    let call = |name: &str, params: serde_json::Value| json!({"toolName": name, "params": params.to_string()});
    let (first, second) = (server.uid(page, "First"), server.uid(page, "Second"));
    let words = "'); alert(1); ('";
    let text = server.ok("execute_3p_developer_tool", call("rename", json!({"target": {"uid": first}, "text": words})));
    assert_has!(word_after(&text, "```json"), format!(r#"{{"next":{{"uid":"{second}""#), r#""newGlobals":0"#);
    assert_has!(server.ok("take_snapshot", json!({})), format!("uid={first} button \"{words}\""));

    let text = server.err("execute_3p_developer_tool", call("rename", json!({"text": 5})));
    assert_has!(text, "'target'", "input/text");
    assert_has!(
        server.err("execute_3p_developer_tool", call("rename", json!({"target": {"uid": "9_9"}}))),
        "not found"
    );
    assert_has!(server.err("execute_3p_developer_tool", call("crash", json!({}))), "no such widget");
    let text = server.ok("execute_3p_developer_tool", call("echo", json!({"user": {"uid": "ann"}})));
    assert_has!(text, "was not checked", r#"{"user":{"uid":"ann"}}"#);

    let never = "addEventListener('devtoolstooldiscovery', event => event.respondWith(new Promise(() => {})))";
    server.ok("navigate_page", json!({"url": site.page("/slow", format!("<script>{never}</script>"))}));
    assert_has!(server.ok("list_3p_developer_tools", json!({})), "1 of the page's sources did not answer in time");
}
