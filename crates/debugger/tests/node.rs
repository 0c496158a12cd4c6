//! The debugger on a target that is no page: a process of Node.
#![allow(clippy::unwrap_used)]

use std::process::Stdio;
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tabscope_cdp::debugger::Paused;
use tabscope_cdp::profiler::StartPreciseCoverage;
use tabscope_cdp::runtime::Evaluate;
use tabscope_cdp::{Connection, Transport};
use tabscope_debugger::{BreakSite, Counters, Debugger, LoadedScript, start_of};
use tabscope_source::{FileLine, LineError, Script};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::mpsc;

const CART: &str = "var seen = [];
function add(item) {
  // Nothing yet.
  return item;
}
//# sourceURL=file:///shop/cart.js";

struct Node {
    debugger: Debugger,
    pauses: mpsc::UnboundedReceiver<Paused>,
    _process: Child,
}

impl Node {
    /// It has run `CART`.
    async fn start() -> Self {
        let mut node = Command::new("node");
        node.args(["--inspect=127.0.0.1:0", "-e", "process.stdin.resume(); console.error('ready')"]);
        let mut process = node.stdin(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        let (mut lines, mut said) = (BufReader::new(process.stderr.as_mut().unwrap()).lines(), String::new());
        while !said.ends_with("ready ") {
            said += &(lines.next_line().await.unwrap().unwrap() + " ");
        }
        let url = said.split(' ').find(|word| word.starts_with("ws://")).unwrap();
        let (shared, (sender, pauses)) = (Arc::new(OnceLock::<Debugger>::new()), mpsc::unbounded_channel());
        let listener = shared.clone();
        let connection = Connection::open(Transport::websocket(url, &[]).await.unwrap(), move |event| {
            listener.get().inspect(|debugger| debugger.on_event(event));
            if let Some(paused) = event.parse::<Paused>() {
                let _ = sender.send(paused);
            }
        });
        let debugger = shared.get_or_init(|| Debugger::new(connection.root())).clone();
        let node = Self { debugger, pauses, _process: process };
        node.run(CART).await;
        node
    }

    fn run(&self, code: &str) -> impl Future<Output = Value> + use<> {
        let answer = self.debugger.session().call(Evaluate { return_by_value: true, ..Evaluate::new(code) });
        async { answer.await.unwrap().result.value }
    }

    fn has_cart(&self) -> bool {
        self.debugger.scripts().iter().any(|script| script.url.ends_with("cart.js"))
    }

    async fn sites(&self, line: &str) -> Result<Vec<BreakSite>, LineError> {
        let parsed = self.debugger.scripts().into_iter().find(|script| script.url.ends_with("cart.js")).unwrap();
        let script = Arc::new(Script::new(start_of(&parsed), &self.debugger.text_of(&parsed).await.unwrap(), None));
        self.debugger.break_sites(&[LoadedScript { parsed, script }], &FileLine::parse(line).unwrap()).await
    }

    async fn site(&self) -> BreakSite {
        self.sites("cart.js:4").await.unwrap().remove(0)
    }
}

#[tokio::test]
async fn scripts_are_known_until_the_last_lease_ends() {
    let node = Node::start().await;
    let (first, second) = (node.debugger.enable().await, node.debugger.enable().await);
    drop(first);
    assert!(node.has_cart());
    drop(second);
    assert!(!node.has_cart());
}

#[tokio::test]
async fn our_own_scripts_are_not_listed() {
    let node = Node::start().await;
    let _lease = node.debugger.enable().await;
    node.run("1\n//# sourceURL=tabscope:cart.js").await;
    assert_eq!(node.debugger.scripts().iter().filter(|script| script.url.ends_with("cart.js")).count(), 1);
}

#[tokio::test]
async fn a_debugger_statement_does_not_pause_unless_pauses_are_allowed() {
    let mut node = Node::start().await;
    let _lease = node.debugger.activate_breakpoints().await;
    assert_eq!(node.run("debugger; 1").await, 1);
    assert!(node.pauses.try_recv().is_err());
}

#[tokio::test]
async fn the_end_of_pauses_resumes_the_target() {
    let mut node = Node::start().await;
    let (_on, pauses) = (node.debugger.enable().await, node.debugger.allow_pauses().await);
    let answer = node.run("debugger; 1");
    node.pauses.recv().await.unwrap();
    drop(pauses);
    assert_eq!(answer.await, 1);
}

#[tokio::test]
async fn a_pause_names_its_breakpoint() {
    let mut node = Node::start().await;
    let _lease = node.debugger.allow_pauses().await;
    let breakpoint = node.debugger.set_breakpoint(&node.site().await, String::new()).await.unwrap().unwrap();
    let _answer = node.run("add(1)");
    assert_eq!(node.pauses.recv().await.unwrap().hit_breakpoints, [breakpoint.id()]);
}

#[tokio::test]
async fn a_condition_runs_until_its_breakpoint_is_dropped() {
    let node = Node::start().await;
    let _lease = node.debugger.activate_breakpoints().await;
    let breakpoint = node.debugger.set_breakpoint(&node.site().await, "void seen.push(item)".into()).await.unwrap();
    node.run("add('lamp')").await;
    drop(breakpoint);
    assert_eq!(node.run("add('desk'); seen.join()").await, "lamp");
}

#[tokio::test]
async fn a_site_takes_one_breakpoint() {
    let node = Node::start().await;
    let _lease = node.debugger.activate_breakpoints().await;
    let site = node.site().await;
    let _first = node.debugger.set_breakpoint(&site, String::new()).await.unwrap();
    assert!(node.debugger.set_breakpoint(&site, String::new()).await.unwrap().is_none());
}

#[tokio::test]
async fn a_line_that_opens_a_block_leads_to_its_first_code() {
    let node = Node::start().await;
    let _lease = node.debugger.enable().await;
    assert_eq!(node.sites("cart.js:2").await.unwrap()[0].position.one_based(), (4, 3));
}

#[tokio::test]
async fn a_comment_has_no_site() {
    let node = Node::start().await;
    let _lease = node.debugger.enable().await;
    let error = LineError::NoCode { path: "file:///shop/cart.js".into(), line: 3 };
    assert_eq!(node.sites("cart.js:3").await.err(), Some(error));
}

#[tokio::test]
async fn counts_begin_anew_each_time_they_are_taken() {
    let node = Node::start().await;
    let mode = StartPreciseCoverage { call_count: true, detailed: true };
    let counters = Counters::start(node.debugger.session(), mode).await.unwrap();
    let mut counts = Vec::new();
    for calls in ["function pay() {} pay(); pay()\n//# sourceURL=pay.js", "pay()"] {
        node.run(calls).await;
        let functions = counters.take().await.unwrap().into_iter().flat_map(|script| script.functions);
        counts.extend(functions.filter(|it| it.function_name == "pay").map(|it| it.ranges[0].count));
    }
    assert_eq!(counts, [2, 1]);
}
