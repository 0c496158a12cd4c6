//! A page and a server, each with its real recorder, in one Node process.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use tabscope_calls::{Answer, Catalog, Link, Record, Row, Run, SentRequest, Shower};
use tabscope_model::{ActionKind, CallFrame, Reveal};
use tabscope_source::{FileLine, RECORDER};

use crate::generated::NoSecrets;
use crate::node::{rewrite_as, run_in_node};

/// The server's code declares `handle`, which `fetch` calls in a later turn. `unfollowed` calls it for no request.
const RUNNER: &str = r#"
const vm = require('vm');
const {pageRecorder, serverRecorder, page, server} = JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'));
const [requests, chunks, contexts] = [[], [], new (require('async_hooks').AsyncLocalStorage)()];
globalThis.$t$ = vm.runInThisContext(serverRecorder)({
  currentRequest: () => contexts.getStore(),
  send: (request, notes) => request.notes.push(notes),
  afterTurn: setImmediate,
  beforeSending() {},
  isProxy: require('util').types.isProxy,
});
globalThis.turn = () => new Promise(setImmediate);
vm.runInThisContext(server, {filename: 'server.js'});
function fetch(body) {
  const request = {time: Date.now(), stack: new Error().stack, notes: []};
  requests.push(request);
  return turn().then(() => contexts.run(request, handle, structuredClone(body))).then(structuredClone);
}
const realm = vm.createContext({fetch, unfollowed: body => handle(body), send: it => chunks.push(it)});
vm.runInContext(pageRecorder, realm);
vm.runInContext(page, realm, {filename: 'page.js'});
process.once('beforeExit', () => {
  vm.runInContext('Reflect[Symbol.for("send")].flush()', realm);
  console.log(JSON.stringify({requests, chunks}));
});
"#;

#[derive(Deserialize)]
struct Ran {
    requests: Vec<Request>,
    chunks: Vec<String>,
}

#[derive(Deserialize)]
struct Request {
    time: f64,
    stack: String,
    notes: Vec<String>,
}

struct Recorded(Record, Catalog);

/// Without `has_stacks`, requests are known only by their times. Both sides count their sites from 1.
fn record(page: &str, server: &str, has_stacks: bool) -> Recorded {
    let [of_page, of_server] = [("page.js", page), ("server.js", server)].map(|it| Arc::new(rewrite_as(it.0, it.1)));
    let input = json!({
        "pageRecorder": format!("const {RECORDER} = {}", tabscope_injected::calls::install_recorder("send").expression()),
        "serverRecorder": tabscope_injected::calls::server_recorder().expression(),
        "page": of_page.apply(page, 1),
        "server": of_server.apply(server, 1),
    });
    let (ran, mut record, mut catalog): (Ran, Record, Catalog) =
        (run_in_node(RUNNER, &input), Record::default(), Catalog::default());
    let (action, shift) = (record.begin_action(ActionKind::Input, "click".into()), of_page.site_count());
    catalog.add(&of_page, 1, action);
    catalog.add_from_server(&of_server, shift + 1, action);
    ran.chunks.iter().for_each(|chunk| record.add(chunk, action));
    for (reqid, Request { time, stack, notes }) in (1..).zip(ran.requests) {
        let stack = if has_stacks { CallFrame::split_stack(&stack).1 } else { Vec::new() };
        let request = SentRequest { reqid, time, stack, ..SentRequest::default() };
        notes.iter().for_each(|it| record.add_from_server(&request, (action, false), it, |site| Some(site + shift)));
    }
    Recorded(record, catalog)
}

impl Recorded {
    /// The calls, requests and origins of an answer, indented.
    fn outline(&self, ask: impl for<'a> FnOnce(&'a Shower<'a>) -> Answer<'a>) -> Vec<String> {
        let run = Run::new(&self.0, &self.1, 0);
        let shower = Shower::new(&run, &NoSecrets);
        let line = |(depth, row): &(usize, Row)| {
            let text = match row {
                Row::Request(reqid, _) => format!("request {reqid}"),
                Row::Origin { is_first: true, reqid, evaluation, .. } => {
                    format!("first at {}, for {reqid:?}", evaluation.location.file_and_line().reveal())
                }
                Row::Call(head) => {
                    let values = head.arguments.iter().filter_map(|it| Some(it.value.as_ref()?.reveal().into_owned()));
                    let request =
                        if let Some(Link::Request(reqid)) = head.link { format!(" for {reqid}") } else { "".into() };
                    format!("{}({}){request}", head.function.location.function.reveal(), values.collect::<String>())
                }
                Row::NotRun { is_on_server, .. } => format!("not run, on the server: {is_on_server}"),
                _ => return None,
            };
            Some(format!("{}{text}", "  ".repeat(*depth)))
        };
        ask(&shower).page(0, 100_000, |_| 1).rows.iter().filter_map(line).collect()
    }

    fn origin(&self, value: &str) -> String {
        self.outline(|it| it.origin(1, value).0).join("\n")
    }
}

const SHOP: &str = "function price(count) {
  return `${count * 1.25} EUR`;
}
async function handle(count) {
  await turn();
  if (count < 0) throw new Error('negative');
  return {total: price(count)};
}";

const BUYING: &str = "async function buy() {
  const count = 1000 + 3;
  const answer = await fetch(count);
  return answer.total;
}
buy();";

#[test]
fn a_servers_calls_lie_under_the_call_that_sent_their_request() {
    let tree = record(BUYING, SHOP, true).outline(|it| it.tree(1));
    assert_eq!(tree[1..], ["buy()", "  request 1", "    handle(1003)", "      price(1003)"]);
}

#[test]
fn a_value_of_an_answer_is_first_on_the_server() {
    for has_stacks in [true, false] {
        assert_eq!(record(BUYING, SHOP, has_stacks).origin("1253.75 EUR"), "first at server.js:2, for Some(1)");
    }
}

#[test]
fn a_value_that_the_page_sent_is_first_in_the_page() {
    for has_stacks in [true, false] {
        assert_eq!(record(BUYING, SHOP, has_stacks).origin("1003"), "first at page.js:2, for None");
    }
}

#[test]
fn concurrent_requests_from_one_line_each_keep_their_caller_and_their_calls() {
    let page = "function get(count) { return fetch(count).then(answer => answer.total) }\nget(2); get(4);";
    let mut tree = record(page, SHOP, true).outline(|it| it.tree(1));
    tree.retain(|it| ["get", "request", "handle"].iter().any(|word| it.contains(word)));
    let of = |reqid, count| format!("get({count})\n  request {reqid}\n    handle({count})");
    assert_eq!(tree.join("\n"), format!("{}\n{}", of(1, 2), of(2, 4)));
}

#[test]
fn the_runs_of_a_servers_line_are_told_by_request() {
    let recorded = record("fetch(2); fetch(4);", SHOP, true);
    let runs = recorded.outline(|it| it.line(1, &FileLine::parse("server.js:2").unwrap()).ok().unwrap());
    assert_eq!(runs, ["price() for 1", "price() for 2"]);
}

#[test]
fn work_for_no_request_is_not_noted() {
    let recorded = record("unfollowed(8); fetch(2);", SHOP, true);
    assert_eq!(recorded.outline(|it| it.function_calls(1, "price")), ["price(2) for 1"]);
}

#[test]
fn a_servers_line_that_did_not_run_is_known_as_the_servers() {
    let recorded = record("fetch(-1).catch(() => {});", SHOP, true);
    let absence = recorded.outline(|it| it.function_calls(1, "price"));
    assert_eq!(absence[0], "not run, on the server: true");
}

#[test]
fn a_request_keeps_its_budget_while_it_takes_turns_with_another() {
    let server = "const step = n => n;
        async function handle() { for (let turns = 0; turns < 20; turns++) { await turn(); for (let n = 1; n <= 100; n++) step(n) } }";
    let Recorded(record, catalog) = record("fetch(); fetch();", server, true);
    // Of 2,000 calls and 2,000 turns in each request, 500 of each are kept.
    assert_eq!(Run::new(&record, &catalog, 0).left(1).folded.div_ceil(100), 60);
}

#[test]
fn the_bytes_of_a_body_are_not_copied() {
    let server = "const read = bytes => bytes.length; function handle() { return read(Buffer.from('secret')) }";
    let calls = record("fetch();", server, true).outline(|it| it.function_calls(1, "read"));
    assert_eq!(calls, ["read(Buffer(6) […]) for 1"]);
}

#[test]
fn no_trap_runs_on_a_server() {
    let server = "let traps = 0; const pass = it => it;
        function handle() { pass(new Proxy({}, {ownKeys: () => (traps++, []), getPrototypeOf: () => (traps++, null)})); return pass(`${traps} traps`) }";
    let calls = record("fetch();", server, true).outline(|it| it.function_calls(1, "pass"));
    assert_eq!(calls, ["pass(Proxy {…}) for 1", "pass(0 traps) for 1"]);
}
