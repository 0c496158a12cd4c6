use serde_json::{Value, json};

use super::bundled_page;
use crate::support::*;

const BODY: &str = "<button id=tree>Tree</button><button id=listener>Listener</button><button id=timer>Timer</button>
    <button id=cache>Cache</button><button id=toast>Toast</button><button id=shut>Close</button><main id=view></main>
    <button id=keys>Keys</button><button id=buffer>Buffer</button><button id=text>Text</button>";

const APP: &str =
    "const isFixed = location.search == '?fixed', lists = [], results = new Map(); let undo = [], serial = 0;
tree.onclick = function showList() {
  const list = document.createElement('ul');
  list.innerHTML = '<li>row</li>'.repeat(20) + '<li><input aria-label=Note></li>';
  view.append(list); lists.push(list);
  undo.push(() => { list.remove(); if (isFixed) lists.pop(); });
};
listener.onclick = function watchSize() {
  const rows = new Array(5000).fill(1);
  function onResize() { return rows.length; }
  addEventListener('resize', onResize);
  if (isFixed) undo.push(() => removeEventListener('resize', onResize));
};
timer.onclick = function startPolling() {
  const state = { rows: new Array(5000).fill(1) };
  const handle = setInterval(function poll() { return state.rows; }, 1e6);
  if (isFixed) undo.push(() => clearInterval(handle));
};
cache.onclick = function remember() {
  for (let n = 0; n < 10; n++) results.set(serial++, { serial, rows: new Array(100).fill(n) });
  while (isFixed && results.size > 10) results.delete(results.keys().next().value);
};
toast.onclick = () => {
  view.insertAdjacentHTML('beforeend', '<p class=toast>Saved</p>');
  if (isFixed) undo.push(() => view.querySelector('.toast').remove());
};
shut.onclick = () => { undo.splice(0).forEach((step) => step()); console.error(new Error('closed'), { serial }); };
const seen = {}; let keyCount = 0, bytes = new Uint8Array(0);
keys.onclick = () => { if (isFixed) keyCount = 0; for (let n = 0; n < 2000; n++) seen[keyCount++] = true; };
buffer.onclick = () => { bytes = new Uint8Array(isFixed ? 50000 : bytes.length + 50000); };
text.onclick = () => { window.log = JSON.stringify([isFixed || window.log?.slice(2, -2), 'line '.repeat(2000)].join()); };";

fn step(tool: &str, arguments: Value) -> Value {
    json!({"tool": tool, "arguments": arguments.to_string()})
}

fn click(name: &str) -> Value {
    step("click", json!({"uid": format!("button \"{name}\"")}))
}

#[test]
fn each_kind_of_leak_is_named_with_its_path_and_original_position() {
    let (site, server) = (Site::start(), Server::start(&["--memoryDebugging"]));
    server.open(bundled_page(&site, BODY, APP));
    let follow_up = regex::Regex::new(r"(?s)\n@(\d+) .* an @id and (.+) to get_").unwrap();
    for (button, expected) in [
        (
            "Tree",
            &["Detached <ul> +1, Detached <li> +21", "Made in showList (src/app.js:102:", "via context lists"][..],
        ),
        ("Listener", &["Function +1, Array +1 (20.", "onResize at src/app.js:110:", "EventListener via"]),
        ("Timer", &["Function +1", "Made in startPolling (src/app.js:114:", "poll at src/app.js:116:", "DOMTimer via"]),
        ("Cache", &["{serial, rows} +10", "Made in remember (src/app.js:119:", "Map via", "via context results"]),
        ("Toast", &["<p> +1", "<p class=\"toast\">"]),
        ("Keys", &["one Object grows", "via context seen"]),
        ("Buffer", &["one Uint8Array grows (50.", "via context bytes"]),
        ("Text", &["one (string) grows", "via property log"]),
    ] {
        let report = server.ok("find_memory_leaks", json!({"steps": [click(button), click("Close")], "repeat": 3}));
        assert_has!(report, "1 leak grew in each of the 3 repetitions");
        expected.iter().for_each(|part| assert_has!(report, part));
        assert!(report.len() < 2000, "{report}");

        if button == "Listener" {
            let found = follow_up.captures(&report).unwrap();
            let object = json!({"filePath": found[2], "nodeId": found[1]});
            assert_has!(
                server.ok("get_heapsnapshot_object_details", object),
                "name: onResize",
                "source: src/app.js:110:"
            );
        }
    }
}

#[test]
fn the_fixed_app_has_no_leak_and_bad_steps_are_explained() {
    let (site, server) = (Site::start(), Server::start(&["--memoryDebugging"]));
    let page = server.open(bundled_page(&site, BODY, APP) + "?fixed");
    let mut steps = ["Tree", "Listener", "Timer", "Cache", "Toast", "Keys", "Buffer", "Text"].map(click).to_vec();
    // What our own scripts, the console and the browser's history of typing keep is not the page's.
    steps.extend([
        step("fill", json!({"uid": "textbox \"Note\"", "value": "hello"})),
        step("take_snapshot", json!({})),
        step("evaluate_script", json!({"function": "() => view.querySelector('ul')"})),
        click("Close"),
    ]);
    assert_has!(server.ok("find_memory_leaks", json!({"steps": steps})), "No leak found");
    assert_eq!(server.eval(page, "() => serial"), 50, "one run to warm up, and four more");

    let failure = server.err("find_memory_leaks", json!({"steps": [click("Close"), click("Nowhere")]}));
    assert_has!(failure, "In run 1 of 5", "Step 2 of 2");
    let reload = step("navigate_page", json!({"type": "reload"}));
    assert_has!(server.err("find_memory_leaks", json!({"steps": [reload]})), "another document");
    let other = server.open(site.page("/other", "<h1>Other</h1>"));
    let elsewhere = json!({"pageId": page, "steps": [step("take_snapshot", json!({"pageId": other}))]});
    assert_has!(server.err("find_memory_leaks", elsewhere), format!("Step 1 ran on page {other}"));
}

/// A page with a button that runs `handler`, and a worker whose line 1 is line 41 of `src/worker.js`.
fn open_with_worker(server: &Server, site: &Site, handler: &str) {
    let map = json!({"version": 3, "sources": ["src/worker.js"], "names": ["kept"], "mappings": "AAwCA;AACA,4BAA4BA"});
    site.route("/worker.js.map", move |_| Response::json(map.clone()));
    let script = "const k = [];\nonmessage = function add(e){k.push(new Array(5000).fill(1)); postMessage(0)}\n//# sourceMappingURL=worker.js.map";
    site.route("/worker.js", move |_| Response::script(script));
    let start = "const ask = worker => new Promise(done => { worker.onmessage = done; worker.postMessage(0) }), first = new Worker('/worker.js')";
    let page =
        server.open(site.page("/", format!("<script>{start}; const act = async () => {{ {handler} }}</script>")));
    server.eval(page, "async () => { await ask(first) }");
}

fn act() -> Value {
    json!({"steps": [step("evaluate_script", json!({"function": "() => act()"}))], "repeat": 3})
}

#[test]
fn a_leak_in_a_worker_is_named_with_its_original_position() {
    let (site, server) = (Site::start(), Server::start(&["--memoryDebugging"]));
    open_with_worker(&server, &site, "await ask(first)");
    let report = server.ok("find_memory_leaks", act());
    assert_has!(report, "Array +1", "In the worker http", "Made in add (src/worker.js:42:", "via context kept");
}

#[test]
fn workers_that_are_never_ended_are_a_leak() {
    let (site, server) = (Site::start(), Server::start(&["--memoryDebugging"]));
    open_with_worker(
        &server,
        &site,
        "const worker = new Worker('/worker.js'); (window.all ??= []).push(worker); await ask(worker)",
    );
    assert_has!(server.ok("find_memory_leaks", act()), "Workers leak: 1 more", "Not measured: 3 of the workers");
}

#[test]
fn a_snapshot_can_be_of_a_worker() {
    let (site, server) = (Site::start(), Server::start(&["--memoryDebugging"]));
    open_with_worker(&server, &site, "");
    let file = server.temp().join("worker.heapsnapshot");
    assert_has!(server.err("take_heapsnapshot", json!({"filePath": file, "worker": "nope"})), "/worker.js");
    server.ok("take_heapsnapshot", json!({"filePath": file, "worker": "worker.js"}));
    assert!(std::fs::read_to_string(file).unwrap().contains("DedicatedWorkerGlobalScope / http"));
}

#[test]
fn pages_that_were_left_are_dropped_from_the_heap() {
    let (site, server) = (Site::start(), Server::start(&["--memoryDebugging"]));
    server.open(site.page("/left", "<script>window.kept = ['left', 'behind'].join('-')</script>"));
    server.ok("navigate_page", json!({"url": bundled_page(&site, BODY, APP)}));
    let report = server.ok("find_memory_leaks", json!({"steps": [click("Listener")], "repeat": 2}));
    let file = report.split_once("give an @id and ").unwrap().1.split_once(" to get_").unwrap().0;
    assert!(!std::fs::read_to_string(file).unwrap().contains("left-behind"));
}

#[test]
fn a_typed_array_counts_with_its_bytes() {
    let (site, server) = (Site::start(), Server::start(&["--memoryDebugging"]));
    let page =
        "<button onclick='kept.push(new Float64Array(50000).fill(1))'>Keep</button><script>var kept = []</script>";
    server.open(site.page("/", page));
    let steps = json!([{"tool": "click", "arguments": {"uid": "button \"Keep\""}}]);
    assert_has!(server.ok("find_memory_leaks", json!({"steps": steps})), "Float64Array +1", "(400 kB)");
}
