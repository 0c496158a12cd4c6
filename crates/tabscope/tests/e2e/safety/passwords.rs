//! What a password field holds is a secret, wherever it goes from there.

use super::*;

const PASSWORD: &str = "blue Tractor&9";
const FORM: &str = r#"<form method=post action=/in><input aria-label=User name=u value=ada>
    <input id=field type=password aria-label=Clave name=contrasena><button>Send</button></form>
    <button onclick="field.type = 'text'">Show</button>"#;

fn filled_with(password: &str) -> Tab {
    let tab = Tab::with(FORM);
    tab.fill("textbox \"Clave\"", password);
    tab
}

#[test]
fn a_shown_password_is_masked() {
    let tab = filled_with(PASSWORD);
    assert_lacks!(tab.click("button \"Show\""), "Tractor");
    assert_has!(tab.snapshot(), r#"textbox "Clave" value="<redacted>""#);
}

#[test]
fn a_shown_common_password_is_masked_in_its_field() {
    let tab = filled_with("test");
    tab.click("button \"Show\"");
    let snapshot = tab.ok("take_snapshot", json!({"verbose": true}));
    assert_has!(snapshot, r#"textbox "Clave" value="<redacted>""#);
    assert_lacks!(snapshot, "\"test\"");
}

#[test]
fn a_password_is_masked_in_a_form_under_any_name() {
    let tab = filled_with(PASSWORD);
    tab.site.page("/in", "Welcome");
    tab.click("button \"Send\"");
    assert_has!(tab.request_detail("/in [200]"), "u=ada&contrasena=<redacted>\n");
}

#[test]
fn a_password_is_masked_in_a_console_error() {
    let told =
        filled_with(PASSWORD).ok("evaluate_script", script("() => console.error(`Refused ${field.value} for ada`)"));
    assert_has!(told, "Refused <redacted> for ada");
}

#[test]
fn a_typed_password_is_masked() {
    let tab = Tab::with(FORM);
    tab.click("textbox \"Clave\"");
    assert_lacks!(tab.ok("type_text", json!({"text": PASSWORD})), "Tractor");
    assert_eq!(tab.js("field.value"), MASK);
}

#[test]
fn a_password_that_a_script_entered_is_masked_once_it_is_shown() {
    let tab = Tab::with(&format!("{FORM}<script>field.value = '{PASSWORD}'</script>"));
    assert_eq!(tab.js("(field.type = 'text', field.value)"), MASK);
}

#[test]
fn a_password_is_masked_when_another_field_takes_its_place() {
    let tab = filled_with("1234");
    tab.js("field.outerHTML = `<input aria-label=Plain value=${field.value}>`");
    assert_has!(tab.snapshot(), r#"textbox "Plain" value="<redacted>""#);
}

#[test]
fn a_field_that_hides_its_text_by_style_is_a_password_field() {
    let tab = Tab::with("<input aria-label=Clave style='-webkit-text-security: disc'>");
    assert_lacks!(tab.fill("textbox \"Clave\"", PASSWORD) + &tab.snapshot(), "Tractor");
}

#[test]
fn a_password_in_a_closed_shadow_root_is_masked() {
    let tab = Tab::with(
        "<p id=host></p><script>root = host.attachShadow({mode: 'closed'}); root.innerHTML = '<input type=password aria-label=Clave>'</script>",
    );
    tab.fill("textbox \"Clave\"", PASSWORD);
    assert_eq!(tab.js("root.firstChild.value"), MASK);
}

#[test]
fn a_password_that_a_person_typed_is_masked_after_its_page_has_gone() {
    let site = Site::start();
    site.route("/in", |request| Response::html(format!("<p>No user with {}", request.text())));
    let chrome = Chrome::start(&[&site.page("/login", FORM)]);
    let (server, cdp) = (Server::bare(&["--browserUrl", &chrome.url()]), chrome.cdp());
    server.ok("wait_for", json!({"text": ["Show"], "timeout": 60_000}));
    let session = cdp.attach("/login");
    cdp.eval(&session, "field.focus()");
    cdp.call_in(&session, "Input.insertText", json!({"text": PASSWORD}));
    cdp.eval(&session, "document.forms[0].submit()");
    assert_has!(server.ok("wait_for", json!({"text": ["No user"]})), "contrasena=<redacted>\"");
}

#[test]
fn a_password_field_stays_masked_when_other_masking_is_off() {
    let tab = Tab::new(&["--no-redact-network-headers"]);
    tab.show(FORM);
    tab.fill("textbox \"Clave\"", PASSWORD);
    assert_lacks!(tab.click("button \"Show\"") + &tab.snapshot(), "Tractor");
}

#[test]
fn a_password_given_to_a_prompt_is_masked() {
    let tab = Tab::with("<button onclick=\"console.error('No', prompt('Enter your password:'))\">Go</button>");
    tab.click("button \"Go\"");
    assert_has!(tab.ok("handle_dialog", json!({"action": "accept", "promptText": "Tractor&9"})), "No <redacted>");
}
