//! `tabscope guide`, with trusted input from other calls standing in for the person.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::*;

const APP: &str = "<title>App</title><button onclick=\"setTimeout(() => late.hidden = false, 600)\">Begin</button>
    <p><a id=late hidden href=/second>Später \"jetzt\"</a>";

/// A command that is left running while the test plays the person.
pub struct Background {
    child: Child,
    output: PathBuf,
}

impl Background {
    pub fn start(shell: &Shell, words: &[&str]) -> Self {
        let output = tempfile::NamedTempFile::new_in(shell.root()).unwrap().keep().unwrap().1;
        let mut command = shell.command(BINARY);
        command.args(words).stdin(Stdio::null()).stdout(File::create(&output).unwrap());
        Self { child: command.spawn().unwrap(), output }
    }

    #[track_caller]
    pub fn await_line(&mut self, line: &str) {
        eventually(line, || {
            let has_ended = self.child.try_wait().unwrap().is_some();
            let printed = fs::read_to_string(&self.output).unwrap();
            assert!(printed.contains(line) || !has_ended, "it ended without {line:?}:\n{printed}");
            printed.contains(line)
        });
    }

    #[track_caller]
    fn finish(mut self) -> String {
        eventually("the command to end", || self.child.try_wait().unwrap().is_some());
        assert!(self.child.wait().unwrap().success());
        fs::read_to_string(&self.output).unwrap()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            signal(self.child.id(), "TERM");
        }
        let _ = self.child.wait();
    }
}

/// The person's view of a tab, which reaches into the overlay.
struct Person {
    cdp: Cdp,
    session: String,
}

impl Person {
    fn at(chrome: &Chrome, url_part: &str) -> Self {
        let cdp = chrome.cdp();
        Self { session: cdp.attach(url_part), cdp }
    }

    fn sees(&self, text: &str) -> bool {
        self.cdp
            .call_in(&self.session, "DOM.getDocument", json!({"depth": -1, "pierce": true}))
            .to_string()
            .contains(text)
    }

    /// Clicks the button with this name, once it is there.
    fn presses(&self, name: &str) {
        let mut button = Value::Null;
        eventually(name, || {
            let tree = self.cdp.call_in(&self.session, "Accessibility.getFullAXTree", json!({}));
            let is_it = |node: &&Value| node["role"]["value"] == "button" && node["name"]["value"] == name;
            button = tree["nodes"].as_array().unwrap().iter().find(is_it).cloned().unwrap_or_default();
            !button.is_null()
        });
        let quads = self.cdp.call_in(
            &self.session,
            "DOM.getContentQuads",
            json!({"backendNodeId": button["backendDOMNodeId"]}),
        );
        let middle = |axis: usize| {
            (quads["quads"][0][axis].as_f64().unwrap() + quads["quads"][0][axis + 4].as_f64().unwrap()) / 2.0
        };
        self.cdp.click(&self.session, middle(0), middle(1));
    }
}

#[test]
fn watch_reaches_an_mcp_servers_page_and_leaves_no_highlight() {
    let site = Site::start();
    let chrome = Chrome::start(&[]);
    let shell = Shell::new();
    assert_has!(shell.run(&["guide", "watch", "--node=1_1", "--tip=Go"]).fails(1), "No tabscope process");
    let server = Server::builder().bare().home(&shell).flags(&["--browserUrl", &chrome.url()]).start();
    let page = server.open(site.page("/app", APP));
    let (tab, node) = (page.to_string(), server.uid(page, "Begin"));
    let person = Person::at(&chrome, "/app");
    let watch = |tip: &str, more: &[&str]| {
        let words = [&["guide", "watch", "--tab", &tab, "--node", &node, "--tip", tip], more].concat();
        Background::start(&shell, &words)
    };

    let used = watch("Press this first", &["--label", "one"]);
    eventually("the tip", || person.sees("Press this first"));
    person.presses("Begin");
    let result = json!({"done": true, "by": "action", "event": "click"});
    assert_eq!(
        used.finish(),
        format!("{}\n", json!({"label": "one", "node": node, "mode": "event", "result": result}))
    );

    assert_has!(watch("Too slow", &["--timeout=200"]).finish(), r#""result":{"timeout":true}"#);
    assert!(!person.sees("Too slow"));

    let mut killed = watch("Never finished", &[]);
    eventually("the tip", || person.sees("Never finished"));
    killed.child.kill().unwrap();
    eventually("the tip to go", || !person.sees("Never finished"));

    let moved = watch("Go on", &["--mode=poll", "--until-url", "/second"]);
    eventually("the tip", || person.sees("Go on"));
    server.ok("navigate_page", json!({"pageId": page, "url": site.page("/second", "")}));
    assert_has!(moved.finish(), r#""mode":"poll""#, r#""by":"url""#);
}

#[test]
fn watch_speaks_to_a_guide_only_server_and_asks_when_two_processes_fit() {
    let site = Site::start();
    let shell = Shell::with_daemon(&[]);
    shell.run(&["navigate_page", "--url", &site.page("/daemon", APP)]).ok();
    let server = Server::builder().home(&shell).flags(&["--guide"]).start();
    server.ok("navigate", json!({"url": site.page("/server", APP)}));

    let watch = ["guide", "watch", "--tab=1", "--node", "button \"Begin\"", "--tip=Go", "--timeout=100"];
    let instance = format!("mcp-{}", server.pid());
    assert_has!(shell.run(&watch).fails(1), "--instance default", "/daemon", &instance, "/server");
    for chosen in ["default", &instance] {
        assert_has!(shell.run(&[&watch[..], &["--instance", chosen]].concat()).ok(), r#""timeout":true"#);
    }
    let printed = shell.run(&[&watch[..], &["--instance=default", "--output-format=json"]].concat()).json();
    assert_eq!((&printed["isError"], &printed["result"]), (&json!(false), &json!({"timeout": true})));
    assert_has!(shell.run(&["highlight", "1", "button \"Begin\"", "Go", "--instance", &instance]).ok(), "Highlighted");
}

#[test]
fn a_tour_waits_for_late_elements_prompts_again_and_stops_on_close() {
    let site = Site::start();
    site.page("/second", "<h1>Second</h1>");
    let steps = json!([
        {"role": "button", "name": "Begin", "tip": "Start here."},
        {"role": "link", "name": "Später \"jetzt\"", "tip": "Follow it.", "untilUrl": "/second"},
        {"role": "heading", "name": "Second", "tip": "Read this."},
    ]);
    let shell = Shell::with_daemon(&[]);
    let tour = json!({"url": site.page("/", APP), "steps": steps});
    shell.write("tour.json", format!("\u{feff}// saved on Windows\n{tour:#}\n").replace('\n', "\r\n"));

    let mut running = Background::start(&shell, &["guide", "run", "tour.json", "--timeout=1000"]);
    running.await_line("Still waiting at 1 of 3: Start here.");
    shell.run(&["navigate_page", "--type=reload"]).ok();
    running.await_line("Start here.\n1 of 3: Start here.");
    shell.run(&["click", "button \"Begin\""]).ok();
    running.await_line("2 of 3: Follow it.");
    shell.run(&["click", r#"link "Später \"jetzt\"""#]).ok();
    running.await_line("3 of 3: Read this.");
    shell.run(&["close_page", "2"]).ok();
    assert_has!(running.finish(), "The tour was closed at step 3 of 3.");

    shell.write("tour.json", json!({"url": site.url("/second"), "steps": steps}).to_string());
    let missing = shell.run(&["guide", "run", "tour.json", "--find-timeout=300"]).fails(1);
    assert_has!(missing, "step 1 of 3", "button \"Begin\"");

    let twins = site.page("/twins", "<button>Begin</button><button>Begin</button>");
    shell.write("tour.json", json!({"url": twins, "steps": steps}).to_string());
    let ambiguous = shell.run(&["guide", "run", "tour.json"]).fails(1);
    assert_has!(ambiguous, "step 1 of 3", "uid");
    assert_lacks!(ambiguous, "could not be shown within");
}

#[test]
fn a_second_prompt_keeps_what_the_person_has_begun() {
    let site = Site::start();
    let shell = Shell::with_daemon(&[]);
    let steps = json!([{"role": "textbox", "name": "City", "tip": "Type it."}]);
    let url = site.page("/", "<input aria-label=City><button style='display:block;margin-top:300px'>Away</button>");
    shell.write("tour.json", json!({"url": url, "steps": steps}).to_string());
    let mut running = Background::start(&shell, &["guide", "run", "tour.json", "--timeout=200"]);
    running.await_line("1 of 1");
    shell.run(&["click", "textbox \"City\""]).ok();
    shell.run(&["type_text", "Oslo"]).ok();
    let prompts = || fs::read_to_string(&running.output).unwrap().lines().count();
    let before = prompts();
    eventually("two more prompts", || prompts() >= before + 2);
    shell.run(&["click", "button \"Away\""]).ok();
    assert_has!(running.finish(), "The tour is finished.");
}

#[test]
fn the_demo_tour_can_be_finished() {
    let chrome = Chrome::start(&[]);
    let shell = Shell::new();
    let mut demo = Background::start(&shell, &["guide", "demo", "--browserUrl", &chrome.url()]);
    let instance = format!("--instance=tour-{}", demo.child.id());
    let steps: [&[&str]; 4] = [
        &["click", "link \"Invoices\""],
        &["click", "button \"New invoice\""],
        &["type_text", "Ada", "--submitKey=Tab"],
        &["click", "button \"Send\""],
    ];
    for (number, step) in (1..).zip(steps) {
        demo.await_line(&format!("{number} of 5"));
        shell.run(&[step, &[&instance]].concat()).ok();
    }
    demo.await_line("5 of 5");
    let person = Person::at(&chrome, "#invoices");
    assert!(person.sees(r#""5 of 5""#) && person.sees(r#""progress""#) && person.sees("Ada"));
    person.presses("Finish");
    assert_has!(demo.finish(), "The tour is finished.");
}

#[cfg(unix)]
#[test]
fn a_tour_that_a_signal_stops_has_failed() {
    let shell = Shell::new();
    let mut demo = Background::start(&shell, &["guide", "demo", "--headless", &format!("--chromeArg={LOOPBACK_ONLY}")]);
    demo.await_line("1 of 5");
    signal(demo.child.id(), "TERM");
    assert_eq!(demo.child.wait().unwrap().code(), Some(1));
}
