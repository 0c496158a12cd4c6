//! What goes into an exported test. Each is also run, by Playwright.

use serde_json::{Value, json};

use super::{click, fill, open, playwright, step};
use crate::core::Tab;

/// The source of the test for these steps on `html`, once it has passed.
#[track_caller]
fn exported(tab: &Tab, html: &str, steps: &[Value], env: &[(&str, &str)]) -> String {
    let url = tab.site.page("/app", format!("<!doctype html><meta charset=utf-8><link rel=icon href=data:,>{html}"));
    let path = tab.temp().join("tests/flow.spec.ts");
    tab.ok(
        "run_steps",
        json!({"steps": ([&[open(&url)], steps].concat()), "testFilePath": path, "failOnErrors": true}),
    );
    let source = std::fs::read_to_string(&path).unwrap();
    let (passed, errors) = playwright::run_tests(path.parent().unwrap(), 1, env);
    assert!(passed == ["flow"], "{source}\n{}", errors.join("\n"));
    source
}

#[test]
fn locators_are_unique_and_prefer_what_a_person_sees() {
    let html = "<style>.icon::before { content: '\\e901' } .loud { text-transform: uppercase }</style>
        <button>Save</button><button>Save all</button><button class='icon loud'>Share it</button>
        <label>Born <input type=date></label><div data-testid=swatch style='width:9px;height:9px'></div>
        <table><tr><td>Tea<td><button>Delete</button><tr><td>Jam<td><button id=jam>Delete</button></table>
        <i class=star style='display:block;width:9px;height:9px'></i>
        <iframe title=Help srcdoc='<a href=#a onclick=\"return false\">Read</a>'></iframe>";
    let clicks =
        ["button \"Save\"", "css=.icon", "css=[data-testid]", "css=#jam", "css=.star", "link \"Read\""].map(click);
    let source = exported(&Tab::new(&[]), html, &[&clicks[..], &[fill("css=input", "2026-03-31")]].concat(), &[]);
    assert_has!(
        source,
        "page.getByRole('button', { name: 'Save', exact: true }).click()",
        "page.getByRole('button', { name: 'Share it' }).click()",
        "page.getByTestId('swatch').click()",
        "page.getByRole('row').filter({ hasText: 'Jam' }).getByRole('button', { name: 'Delete' }).click()",
        "page.locator('i.star').click()",
        "page.locator('iframe[title=\"Help\"]').contentFrame().getByRole('link', { name: 'Read' }).click()",
        "page.getByLabel('Born').fill('2026-03-31')",
    );
}

#[test]
fn times_ids_and_tickers_are_not_asserted() {
    let html = "<button onclick='go()'>Order</button><p id=done role=status></p><p id=tick>Visitors: 1</p><p id=count>Cart: 0</p><script>
        setInterval(() => (tick.textContent = 'Visitors: ' + (Math.random() * 900 | 0)), 40);
        function go() {
          const id = Math.random() * 1e6 | 0;
          done.textContent = `Order #${id} placed at ${new Date().toLocaleTimeString()}`;
          count.textContent = 'Cart: 1';
          history.pushState(0, '', `/orders/${id}`);
        }</script>";
    let source = exported(&Tab::new(&[]), html, &[click("button \"Order\"")], &[]);
    assert_has!(
        source,
        r"getByText(/Order\s+.+\s+placed\s+at\s+.+/)",
        "getByText('Cart: 1', { exact: true })",
        r"\/orders\/[^/]+"
    );
    assert_lacks!(source, "Visitors");
}

#[test]
fn text_from_the_page_stays_text() {
    let name = r#"It's */ `${process.exit(1)}` \ "); // ok"#;
    let html =
        format!("<button id=go onclick='out.textContent = `Got ` + this.textContent'>{name}</button><p id=out></p>");
    assert_has!(exported(&Tab::new(&[]), &html, &[click("css=#go")], &[]), r"name: 'It\'s */ `${process.exit(1)}` \\");
}

#[test]
fn a_password_comes_from_the_environment() {
    let html = "<label>Pass phrase <input id=pw type=password></label>
        <button onclick=\"out.textContent = pw.value === 'te' + 'st' ? 'Welcome' : 'Wrong'\">Go</button><p id=out></p>";
    let typing = [click("css=#pw"), step("type_text", json!({"text": "test"})), click("button \"Go\"")];
    for steps in [&[fill("css=#pw", "test"), click("button \"Go\"")][..], &typing] {
        let source = exported(&Tab::new(&[]), html, steps, &[("PASS_PHRASE", "test")]);
        assert_has!(source, "(secret('PASS_PHRASE'))", "Welcome");
        assert_lacks!(source, "'test'");
    }
}

#[test]
fn dialogs_tabs_files_and_keys_are_written_down() {
    let tab = Tab::new(&[]);
    tab.site.page("/help", "<h1>Help</h1><button onclick='this.textContent = `Thanks`'>Useful</button>");
    let html = "<button onclick=\"out.textContent = confirm('Sure?') && 'Hello ' + prompt('Who?')\">Ask</button><p id=out></p>
        <input type=file aria-label=Photo onchange='out.textContent = `Got ` + this.files[0].name'>
        <select aria-label=Size onchange='out.textContent = `Size ` + this.value'><option value=s>Small<option value=l>Large</select>
        <label><input type=checkbox hidden>Gift</label><a download=a.txt href=data:,a>Receipt</a><a href=/help target=_blank>Help</a>
        <script>onkeydown = event => event.ctrlKey && event.key === 'k' && (out.textContent = 'Palette')</script>";
    let photo = tab.temp().join("cat.txt");
    std::fs::write(&photo, "cat").unwrap();
    let steps = [
        click("button \"Ask\""),
        step("handle_dialog", json!({"action": "accept"})),
        step("handle_dialog", json!({"action": "accept", "promptText": "Ada"})),
        step("upload_file", json!({"uid": "css=[type=file]", "filePaths": [photo]})),
        fill("combobox \"Size\"", "Large"),
        fill("css=[type=checkbox]", "true"),
        step("press_key", json!({"key": "ctrl+k"})),
        step("take_snapshot", json!({})),
        click("link \"Receipt\""),
        click("link \"Help\""),
        step("select_page", json!({"pageId": 2})),
        click("button \"Useful\""),
        step("wait_for", json!({"text": ["Thanks"], "textGone": ["Useful"], "url": "/he*p"})),
    ];
    let source = exported(&tab, html, &steps, &[]);
    assert_has!(
        source,
        "'Hello Ada'",
        "Got cat.txt",
        "Size l",
        "'Palette'",
        "waitForEvent('download')",
        "page2.getByText('Thanks')"
    );
}

#[test]
fn no_test_is_written_if_a_step_fails() {
    let tab = Tab::with("<button>Go</button>");
    let (path, steps) = (tab.temp().join("flow.spec.ts"), [click("button \"Go\""), click("1_99")]);
    assert_has!(tab.err("run_steps", json!({"steps": steps, "testFilePath": path})), "No test was written");
    assert!(!path.exists());
}

#[test]
fn a_step_that_no_test_can_have_is_refused_before_any_runs() {
    let tab = Tab::with("<button onclick='log(1)'>Go</button>");
    let steps = [click("button \"Go\""), step("performance_start_trace", json!({}))];
    let refusal = tab.err("run_steps", json!({"steps": steps, "testFilePath": tab.temp().join("flow.spec.ts")}));
    assert_has!(refusal, "No step was run: step 2 has performance_start_trace");
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn a_test_that_a_person_has_edited_is_not_replaced() {
    let tab = Tab::with("<button>Go</button>");
    let path = tab.temp().join("flow.spec.ts");
    let arguments = json!({"steps": [click("button \"Go\"")], "testFilePath": path});
    tab.ok("run_steps", arguments.clone());
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + "// Mine").unwrap();
    assert_has!(tab.err("run_steps", arguments), "was not replaced");
}

#[test]
fn what_comes_back_from_behind_a_dialog_is_not_what_is_asserted() {
    let html = "<main id=app><p>My app<p>First text<p>Second text<button onclick='show(true)'>Save</button><p id=result></main>
        <div id=modal role=dialog hidden><button onclick=\"show(false); result.textContent = 'All saved'\">Yes</button></div>
        <script>const show = on => { modal.hidden = !on; app.inert = on; app.ariaHidden = on }</script>";
    assert_has!(exported(&Tab::new(&[]), html, &["button \"Save\"", "button \"Yes\""].map(click), &[]), "All saved");
}

#[test]
fn two_passwords_get_two_names() {
    let html = "<label>旧密码 <input type=password id=old></label><label>新密码 <input type=password id=next></label>";
    let steps = [fill("css=#old", "tr0ub4dor"), fill("css=#next", "c0rrect-h0rse")];
    let source = exported(&Tab::new(&[]), html, &steps, &[("PASSWORD", "a"), ("PASSWORD_2", "b")]);
    assert_has!(source, "secret('PASSWORD')", "secret('PASSWORD_2')");
}

#[test]
fn a_late_failure_of_the_last_step_fails_the_test() {
    let tab = Tab::new(&[]);
    tab.site.route("/save", |_| crate::support::Response::text("ok"));
    exported(&tab, "<button onclick=\"fetch('/save')\">Save</button>", &[click("button \"Save\"")], &[]);
    tab.site.route("/save", |_| crate::support::Response::empty(500).delayed(std::time::Duration::from_millis(500)));
    assert_has!(playwright::run_tests(&tab.temp().join("tests"), 1, &[]).1.join("\n"), "/save");
}

#[test]
fn a_token_in_a_url_comes_from_the_environment() {
    let tab = Tab::new(&[]);
    let html = "<script>document.write(new URLSearchParams(location.search).get('token').length === 13 ? 'Welcome' : 'No')</script>";
    let url = format!("{}?token=q8Zr2LmX%2B94hT", tab.site.page("/magic", html));
    let steps = [open(&url), step("wait_for", json!({"text": ["Welcome"]}))];
    let source = exported(&tab, "", &steps, &[("TOKEN", "q8Zr2LmX+94hT")]);
    assert_has!(source, "goto('/magic?token=' + encodeURIComponent(secret('TOKEN')))");
}

#[test]
fn a_test_starts_with_the_session_storage_of_its_state() {
    let tab = Tab::new(&[]);
    let entries = json!([{"name": "account", "value": "kim"}]);
    let state = json!({"cookies": [], "origins": [{"origin": tab.site.url(""), "localStorage": [], "sessionStorage": entries}]});
    let path = tab.temp().join("state.json");
    std::fs::write(&path, state.to_string()).unwrap();
    let steps = [
        step("manage_storage", json!({"action": "load", "filePath": path})),
        step("navigate_page", json!({"type": "reload"})),
        step("wait_for", json!({"text": ["Hello kim"]})),
    ];
    assert_has!(
        exported(&tab, "<script>document.write(`Hello ${sessionStorage.account}`)</script>", &steps, &[]),
        "Hello kim"
    );
}
