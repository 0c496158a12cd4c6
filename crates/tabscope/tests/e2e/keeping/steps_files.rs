//! Steps from a file, and `failOnErrors`.

use serde_json::{Value, json};

use super::{click, fill, open};
use crate::core::Tab;
use crate::support::*;

const BUTTONS: &str = "<button onclick='log(1)'>Fine</button><button onclick='missing()'>Throw</button>
    <button onclick=\"fetch('/gone')\">Fetch</button><button onclick=\"console.error('only a message')\">Log</button>";

fn strictly(names: &[&str]) -> Value {
    json!({"failOnErrors": true, "steps": names.iter().map(|name| click(&format!("button \"{name}\""))).collect::<Vec<_>>()})
}

#[test]
fn an_uncaught_error_fails_its_step() {
    let tab = Tab::with(BUTTONS);
    assert_has!(
        tab.err("run_steps", strictly(&["Throw", "Fine"])),
        "Step 1 of 2 (click) failed",
        "missing is not defined"
    );
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn a_failed_request_fails_its_step() {
    assert_has!(Tab::with(BUTTONS).err("run_steps", strictly(&["Fine", "Fetch"])), "Step 2 of 2", "/gone [404]");
}

#[test]
fn messages_and_errors_from_before_fail_nothing() {
    let tab = Tab::with(BUTTONS);
    tab.click("button \"Throw\"");
    assert_has!(tab.ok("run_steps", strictly(&["Log", "Fine"])), "Ran all 2 steps.");
}

#[test]
fn an_error_that_comes_again_fails_its_step() {
    let tab = Tab::with(BUTTONS);
    tab.click("button \"Throw\"");
    assert_has!(tab.err("run_steps", strictly(&["Throw"])), "missing is not defined");
}

#[test]
fn a_missing_icon_fails_nothing() {
    let tab = Tab::new(&[]);
    let steps = [open(&tab.site.page("/bare", BUTTONS)), click("button \"Log\"")];
    assert_has!(tab.ok("run_steps", json!({"failOnErrors": true, "steps": steps})), "Ran all 2 steps.");
}

#[test]
fn the_command_line_tells_the_outcome_of_a_file_by_its_exit_code() {
    let (home, site) = (Home::new(), Site::start());
    let flow = |name: &str| json!({"version": 1, "failOnErrors": true, "steps": [open(&site.page("/", BUTTONS)), click(name)]});
    let run = |content: String| {
        home.write("flow.json", content);
        home.run(&["run_steps", "--filePath", "flow.json"])
    };
    assert_has!(run(format!("\u{feff}// Runs in CI\r\n{:#}", flow("button \"Log\""))).ok(), "Ran all 2 steps.");
    assert_has!(run(flow("button \"Throw\"").to_string()).fails(1), "Step 2 of 2");
    assert_has!(run("{\"steps\": [\n{\"tool\" 1}]}".into()).fails(2), "flow.json", "line 2");
    assert_has!(run(json!([{"tool": "clik"}]).to_string()).fails(2), "step 1", "Did you mean click?");
}

#[test]
fn steps_with_uids_are_saved_in_a_form_that_runs_in_another_browser() {
    let tab = Tab::with(
        "<input aria-label=Name id=who><p>Tea <button>Add</button><p>Jam <button id=jam onclick='log(who.value)'>Add</button>",
    );
    let snapshot = tab.snapshot();
    let second = snapshot.lines().rfind(|line| line.contains("\"Add\"")).unwrap().trim();
    let (path, steps) = (tab.temp().join("flow.json"), [fill(&tab.uid(1, "Name"), "Ada"), click(second)]);
    assert_has!(tab.ok("run_steps", json!({"steps": steps, "testFilePath": path})), "Wrote 3 steps");
    let fresh = Server::start(&["--allowUnrestrictedPaths"]);
    fresh.ok("run_steps", json!({"filePath": path}));
    assert_eq!(fresh.eval(1, "() => logged"), json!(["Ada"]));
}

#[test]
fn one_of_several_alike_is_named_by_its_place() {
    let tab = Tab::with("<button onclick='log(1)'>Add</button><button onclick='log(2)'>Add</button>");
    tab.click("button \"Add\" nth=2");
    assert_eq!(tab.js("logged"), json!([2]));
    assert_has!(tab.err("click", json!({"uid": "button \"Add\" nth=3"})), "nth=3");
}

const TOKEN: &str = "q8Zr2LmX94hTw7Kd+/5V";
const TOKEN_IN_URL: &str = "q8Zr2LmX94hTw7Kd%2B%2F5V";

#[test]
fn saved_steps_hold_the_names_of_their_secrets_and_run() {
    let tab = Tab::new(&[]);
    let form =
        "<label>Password <input type=password id=old></label><label>Password <input type=password id=next></label>";
    let url = format!("{}?token={TOKEN_IN_URL}&tab=1", tab.site.page("/reset", form));
    let (path, steps) =
        (tab.temp().join("flow.json"), [open(&url), fill("css=#old", "tr0ub4dor"), fill("css=#next", "c0rrect-h0rse")]);
    assert_has!(
        tab.ok("run_steps", json!({"steps": steps, "testFilePath": path})),
        "with: TOKEN, PASSWORD, PASSWORD_2."
    );
    assert_has!(std::fs::read_to_string(&path).unwrap(), "?token=${secret:TOKEN}&tab=1", "${secret:PASSWORD_2}");

    let values = json!({tab.site.url(""): {"TOKEN": TOKEN, "PASSWORD": "other-w0rd", "PASSWORD_2": "third-w0rd"}});
    let secrets = tab.home().write("secrets.json", values.to_string());
    let fresh = Server::start(&["--allowUnrestrictedPaths", "--secrets", secrets.to_str().unwrap()]);
    assert_lacks!(fresh.ok("run_steps", json!({"filePath": path})), "q8Zr2");
    let check = format!("() => [location.href === '{url}', next.value === 'third-w0rd']");
    assert_eq!(fresh.eval(1, &check), json!([true, true]));
}

#[test]
fn steps_with_a_secret_that_can_have_no_name_are_not_saved() {
    let tab = Tab::with("");
    let path = tab.temp().join("flow.json");
    let steps = [super::step("evaluate_script", json!({"function": format!("() => log({{apiKey: '{TOKEN}'}})")}))];
    assert_has!(
        tab.err("run_steps", json!({"steps": steps, "testFilePath": path})),
        "A step of \"evaluate_script\" would hold a secret"
    );
    assert!(!path.exists());
}

#[test]
fn a_short_secret_under_its_name_in_a_url_is_opened() {
    let (site, home) = (Site::start(), Home::new());
    let secrets = home.write("secrets.json", json!({site.url(""): {"PIN": "4821"}}).to_string());
    let server = Server::start(&["--secrets", secrets.to_str().unwrap()]);
    let url = site.page("/login", "In") + "?pin=${secret:PIN}";
    assert_lacks!(server.ok("navigate_page", json!({"url": url})), "pin=4821");
    assert_eq!(site.requests()[0].query, "pin=4821");
}

#[test]
fn each_key_of_a_code_is_saved_under_a_name_of_its_own() {
    let tab = Tab::with(&"<input maxlength=1 aria-label=Digit oninput=nextElementSibling?.focus()>".repeat(6));
    let press = || super::step("press_key", json!({"key": "7"}));
    for (file, names) in [("flow.json", "secret:DIGIT_2"), ("flow.spec.ts", "DIGIT_2")] {
        let (path, steps) =
            (tab.temp().join(file), [open(&tab.site.url("/")), click("css=input:first-of-type"), press(), press()]);
        tab.ok("run_steps", json!({"steps": steps, "testFilePath": path}));
        let written = std::fs::read_to_string(&path).unwrap();
        assert_has!(written, names);
        assert_lacks!(written, "\"7\"", "'7'");
    }
}

#[test]
fn a_file_with_two_lists_of_steps_is_refused() {
    let home = Home::new();
    home.write("flow.json", "{\"steps\": [],\n\"steps\": [{\"tool\": \"take_snapshot\"}]}");
    assert_has!(home.run(&["run_steps", "--filePath", "flow.json"]).fails(2), "for the second time at line 2");
}
