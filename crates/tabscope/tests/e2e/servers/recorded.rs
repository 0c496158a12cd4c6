//! `tabscope run --recordCalls`: the record of calls goes on into the server.

use super::*;

const WRONG_TOTAL: &str = "13.39 EUR";

impl Shop {
    fn recorded(stack: Stack) -> Self {
        Self::open_with(stack, &["--recordCalls"], json!({"recordCalls": true}))
    }

    /// Clicks "Show total", waits for this one, and asks where it is from.
    #[track_caller]
    fn trace_total(&self, total: &str) -> String {
        self.server.ok("click", json!({"uid": "button \"Show total\""}));
        self.server.ok("wait_for", json!({"text": [total], "timeout": 100_000}));
        self.server.ok("inspect_calls", json!({"value": total}))
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let path = self.app.path().join(file);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
    }
}

impl Served {
    fn recorded(routes: &str) -> Self {
        Self::recorded_with(routes, Setup::default())
    }

    fn recorded_with(routes: &str, setup: Setup) -> Self {
        Self::node_with(routes, Setup { runner_flags: &["--recordCalls"], ..setup }).with_recorded_page()
    }

    fn with_recorded_page(self) -> Self {
        self.ok("navigate_page", json!({"type": "reload", "recordCalls": true}));
        self
    }

    #[track_caller]
    fn ask(&self, question: Value) -> String {
        self.ok("inspect_calls", question)
    }
}

#[track_caller]
fn assert_total_is_traced(stack: Stack) {
    let shop = Shop::recorded(stack);
    let answer = shop.trace_total(WRONG_TOTAL);
    let first = answer.lines().find(|line| line.starts_with("First in")).unwrap_or_default();
    assert_has!(first, "First in formatMoney (", "/money.", "cents = 1339", "on the server for reqid=");
    assert_has!(answer, "net += item.cents", &shop.app.faulty_line(Bug::Value).replace(char::is_numeric, ""));
}

#[test]
fn a_wrong_total_is_traced_into_express() {
    assert_total_is_traced(Stack::Express);
}

#[test]
fn a_wrong_total_is_traced_into_hono() {
    assert_total_is_traced(Stack::Hono);
}

#[test]
fn a_wrong_total_is_traced_into_next() {
    assert_total_is_traced(Stack::Next);
}

#[test]
fn a_wrong_total_is_traced_into_next_on_webpack() {
    assert_total_is_traced(Stack::NextOnWebpack);
}

#[test]
fn a_wrong_total_is_traced_into_vite_from_a_page_without_scripts() {
    assert_total_is_traced(Stack::Vite);
}

/// `path` is one whose answer has the total.
#[track_caller]
fn assert_edit_is_recorded(stack: Stack, file: &str, path: &str) {
    let shop = Shop::recorded(stack);
    shop.trace_total(WRONG_TOTAL);
    shop.edit(file, "net += item.cents;", "net += item.cents + 1000;");
    let total = || {
        let is_up = std::net::TcpStream::connect(("127.0.0.1", shop.app.port())).is_ok();
        let script = format!("() => fetch('{path}').then(it => it.text(), () => '')");
        let answer = if is_up { shop.server.eval(1, &script) } else { Value::Null };
        answer.as_str().is_some_and(|it| it.contains(" EUR") && !it.contains(WRONG_TOTAL))
    };
    eventually("the new total", total);
    let answer = shop.server.ok("inspect_calls", json!({"at": shop.app.line_with(file, "+ 1000")}));
    assert_has!(answer, "On the server for reqid=", "item.cents + 1000 = ");
}

#[test]
fn an_edit_is_recorded_after_a_watchers_restart() {
    assert_edit_is_recorded(Stack::Hono, "src/pricing.js", "/api/cart");
}

#[test]
fn an_edit_is_recorded_after_a_hot_update_of_turbopack() {
    assert_edit_is_recorded(Stack::Next, "lib/pricing.ts", "/cart");
}

#[test]
fn an_error_keeps_its_line_where_a_file_is_compiled_to_one_line() {
    let shop = Shop::recorded(Stack::Express);
    let line = shop.app.faulty_line(Bug::Error);
    assert_has!(shop.show(Bug::Error, "Server error"), &line);
    eventually("the traceback in the terminal", || shop._runner.output().contains(&format!("{line}:")));
}

const PRICES: &str = "const wait = ms => new Promise(done => setTimeout(done, ms));
function priceOf(count) {
  if (count > 10) return 'on request';
  return `${count * 1.25} EUR`;
}
exports.a = async ({count, ms}) => {
  await wait(Number(ms ?? 0));
  return priceOf(Number(count));
};";

#[test]
fn the_tree_runs_from_the_click_through_the_server_to_the_write() {
    let served = Served::recorded(PRICES);
    served.fetch("/a?count=3");
    let tree = served.ask(json!({}));
    let parts = ["On click", "read (", "On the server, for reqid=", "priceOf (line 2): count = 3", "out.textContent ="];
    let places = parts.map(|part| tree.find(part));
    assert!(places[0].is_some() && places.is_sorted(), "{tree}");
}

#[test]
fn concurrent_requests_keep_their_own_calls() {
    let served = Served::recorded(PRICES);
    served.fetch("/a?count=3&ms=60 /a?count=5&ms=0 /a?count=7&ms=30");
    let requests = served.ok("list_network_requests", json!({}));
    for (count, price) in [(3, "3.75 EUR"), (5, "6.25 EUR"), (7, "8.75 EUR")] {
        let reqid = first_reqid(requests.lines().find(|it| it.contains(&format!("count={count}"))).unwrap());
        assert_has!(
            served.ask(json!({"value": price})),
            &format!(" = {}, on the server for reqid={reqid},", price.replace(" EUR", ""))
        );
    }
}

#[test]
fn two_actions_part_on_the_server() {
    let served = Served::recorded(PRICES);
    served.fetch("/a?count=3");
    served.fetch("/a?count=30");
    assert_has!(served.ask(json!({"against": 3})), "priceOf, and part at routes.js:3", "count > 10 → true");
}

#[test]
fn a_line_that_did_not_run_is_said_so_only_of_the_recorded_requests() {
    let served = Served::recorded(PRICES);
    served.fetch("/a?count=30");
    let answer = served.ask(json!({"at": "routes.js:4"}));
    assert_has!(answer, "Not run in what the server recorded for this action's requests: routes.js:4", "count = 30");
}

#[test]
fn explained_steps_go_on_into_the_server() {
    let served = Served::recorded(PRICES);
    served.ok("fill", json!({"uid": "textbox \"Paths\"", "value": "/a?count=3"}));
    let steps = json!([{"tool": "click", "arguments": {"uid": "button \"Go\""}}]);
    assert_has!(served.ok("explain_steps", json!({"steps": steps})), "On the server, for reqid=", "priceOf (line 2)");
}

#[test]
fn a_request_that_the_server_sends_to_itself_is_recorded_too() {
    let routes = format!(
        "{PRICES}\nexports.b = () => fetch(`http://127.0.0.1:${{process.env.PORT}}/a?count=3`).then(it => it.text())"
    );
    let served = Served::recorded(&routes);
    served.fetch("/b");
    assert_has!(served.ask(json!({"value": "3.75 EUR"})), "First in priceOf (routes.js:4)");
}

#[test]
fn recording_adds_no_exception() {
    let routes = "class Light {}
Object.setPrototypeOf(Light.prototype, Response.prototype);
async function fail(answer) {
  await answer;
  throw new Error('once');
}
exports.a = async () => {
  await fail(new Light());
};";
    let reply = Served::recorded(routes).fetch("/a");
    assert_has!(reply, "Error: once at routes.js:5");
    assert_eq!(reply.matches("Server error").count(), 1, "{reply}");
}

#[test]
fn a_logpoint_works_in_rewritten_code() {
    let served = Served::recorded(PRICES);
    served.ok("set_logpoints", json!({"logpoints": ["routes.js:4 'pricing', count"]}));
    assert_has!(served.fetch("/a?count=3"), "pricing 3");
}

#[test]
fn the_notes_before_a_crash_are_kept() {
    let served = Served::recorded("const leave = code => process.exit(code);\nexports.a = () => leave(40 + 2)");
    served.fetch("/a");
    assert_has!(served.ask(json!({"function": "leave"})), "code = 42");
}

#[test]
fn a_server_that_records_nothing_is_named_with_the_flag() {
    let served = Served::node(PRICES).with_recorded_page();
    served.fetch("/a?count=3");
    assert_has!(served.ask(json!({})), "are not recorded", "tabscope run --recordCalls");
    assert_has!(served.err("inspect_calls", json!({"at": "routes.js:4"})), "tabscope run --recordCalls");
}

#[test]
fn a_value_from_a_server_that_records_nothing_leads_to_the_flag() {
    let shop = Shop::open_with(Stack::Hono, &[], json!({"recordCalls": true}));
    assert_has!(shop.trace_total(WRONG_TOTAL), "is in the answer to reqid=", "tabscope run --recordCalls");
}

#[test]
fn an_import_in_a_function_made_from_a_text_is_resolved_as_before() {
    let routes = "const load = new (async () => {}).constructor('return import(`./routes.js`)');
exports.a = async () => `loaded a ${typeof (await load()).a}`;";
    assert_has!(Served::recorded(routes).fetch("/a"), "loaded a function");
}

#[test]
fn code_that_leaves_the_process_or_its_realm_still_runs() {
    let routes = "const {Worker} = require('node:worker_threads'), vm = require('node:vm');
const twice = number => number * 2;
exports.a = () => new Promise(done => {
  new Worker(`require('node:worker_threads').parentPort.postMessage((${twice})(20))`, {eval: true})
    .on('message', answer => done(answer + vm.runInNewContext(`(${twice})(1)`)));
});";
    let served = Served::recorded(routes);
    served.fetch("/a");
    served.ok("wait_for", json!({"text": ["42"]}));
}

#[test]
fn a_secret_in_a_servers_code_stays_masked_under_another_name() {
    let served = Served::recorded(
        "const JWT_SECRET = 'plain' + 'Zq9xwords';\nconst sign = (text, k) => text + k.length;\nexports.a = () => sign('hello', JWT_SECRET);",
    );
    served.fetch("/a");
    let calls = served.ask(json!({"function": "sign"}));
    assert_has!(calls, "text = \"hello\", k = \"<redacted>\"");
    assert_lacks!(calls, "Zq9x");
}

#[test]
fn secrets_among_a_servers_values_are_masked() {
    let variables = [("PAYMENT_SECRET", "Zq9xEnv4Hd8K7vB"), ("DATABASE_URL", "postgres://app:Zq9xUrl4Hd8K7vB@db/shop")];
    let routes = "const pass = it => it;
exports.a = async (query, request) => {
  let body = '';
  for await (const bytes of request) body += pass(bytes);
  const {password: entered} = JSON.parse(body), one = process.env.PAYMENT_SECRET, two = process.env.DATABASE_URL;
  [body, entered, one, two, new URL(two), {one, two}, btoa(one)].forEach(it => pass(it));
  return 'ok';
};";
    let served = Served::recorded_with(routes, Setup { variables: &variables, ..Setup::default() });
    served.eval(1, "() => fetch('/a', {method: 'POST', body: JSON.stringify({password: 'Zq9' + 'xBody4Hd8K7vB'})}).then(it => it.text())");
    let questions =
        [json!({}), json!({"function": "pass"}), json!({"at": "routes.js:5"}), json!({"at": "routes.js:6"})];
    let told = questions.map(|question| served.ask(question)).concat();
    assert_has!(told, "one = \"<redacted>\"", "two = \"<redacted>\"", "Buffer(");
    assert_lacks!(told, "Zq9x", "WnE5eE", "90, 113");
}
