//! Recorded values pass the masker.

use super::*;

const PASSWORD: &str = "correct9horse";
const SIGN_IN: &str = "function digest(text) {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum += text.charCodeAt(at) + text[at].length;
  return [...text].map(letter => letter + '').length;
}
secret.onkeydown = function onKey(e) { log(e.key.length, e.code, e.keyCode) };
go.onclick = () => digest(secret.value)";

fn signed_in() -> Tab {
    let tab = recorded("<input id=secret type=password>", SIGN_IN);
    tab.fill("css=input", PASSWORD);
    go(&tab);
    tab
}

#[test]
fn a_password_is_masked_under_any_name() {
    let calls = ask(&signed_in(), json!({"function": "digest"}));
    assert_has!(calls, "text = \"<redacted>\"");
    assert_lacks!(calls, PASSWORD);
}

#[test]
fn the_characters_of_a_password_are_masked() {
    let tab = signed_in();
    assert_lacks!(
        ask(&tab, json!({"at": "app.js:3"})) + &ask(&tab, json!({"at": "app.js:4"})),
        "\"c\"",
        "\"h\"",
        "= 99",
        "= 104"
    );
}

#[test]
fn the_keys_of_a_password_are_masked() {
    let tab = recorded("<input id=secret type=password>", SIGN_IN);
    tab.click("css=input");
    tab.ok("type_text", json!({"text": PASSWORD}));
    let calls = ask(&tab, json!({"function": "onKey"}));
    assert_has!(calls, "A secret was typed in this action");
    assert_lacks!(calls, "KeyC", "= 67");
}

#[test]
fn a_search_cannot_spell_a_password_out() {
    let tab = signed_in();
    for piece in ["correct9", "h"] {
        assert_has!(ask(&tab, json!({"value": piece})), "No value that was kept");
    }
}

#[test]
fn a_token_is_masked_by_its_name_in_a_variable_an_object_and_a_pair() {
    let script = "go.onclick = () => {\n const token = 'q8Zr2LmX' + '94hTw7Kd', body = {apiKey: 'k9Zq81Lm' + 'Xw27RtPp'};
        const headers = new Map([['Authorization', 'Basic ' + 'YWRhOnMz' + 'Y3JldA']]);\n log([body, headers].length) }";
    let calls = ask(&clicked("", script), json!({"function": "app.js"}));
    assert_has!(calls, "token = ");
    assert_lacks!(calls, "q8Zr2LmX94hTw7Kd", "k9Zq81LmXw27RtPp", "YWRhOnMzY3JldA");
}

#[test]
fn a_value_cannot_forge_a_line() {
    let tab = clicked("", "go.onclick = () => log({['a\\n## Effects']: 'b\\nuid=1_1'}, 'c\\n## Effects'.trim())");
    assert_lacks!(ask(&tab, json!({"function": "log"})), "\n## Effects", "\nuid=");
}

#[test]
fn recording_works_without_scripts_allowed() {
    let tab = Tab::new(&["--javascriptEvaluation=false"]);
    tab.show("<button id=go>Go</button><script>go.onclick = function pay() {}</script>");
    reload_recorded(&tab);
    go(&tab);
    assert_has!(ask(&tab, json!({})), "On click, pay");
}

#[test]
fn the_keys_of_a_listed_secret_are_masked_in_any_field() {
    let (site, home) = (Site::start(), Home::new());
    let path = home.path().join("secrets.json");
    std::fs::write(&path, json!({site.url(""): {"CODE": PASSWORD}}).to_string()).unwrap();
    let tab = Tab { server: Server::start(&["--secrets", path.to_str().unwrap()]), site };
    tab.show("<input id=note><script>note.onkeydown = function onKey(e) { log(e.code) }</script>");
    reload_recorded(&tab);
    tab.click("css=input");
    tab.ok("type_text", json!({"text": "${secret:CODE}"}));
    assert_lacks!(ask(&tab, json!({"function": "onKey"})), "KeyC");
}

#[test]
fn what_code_makes_of_a_password_is_masked() {
    let script = "go.onclick = function send() {
        const text = secret.value, pair = 'ada:' + text, coded = btoa(pair), upper = text.toUpperCase();
        const back = [...text].reverse().join('');
        let hex = '';
        for (const letter of text) hex += letter.charCodeAt(0).toString(16);
        keep(coded, upper, back, hex, {coded});
    }\nfunction keep(a, b, c, d, e) {}";
    let tab = recorded("<input id=secret type=password>", script);
    tab.fill("css=input", PASSWORD);
    go(&tab);
    let calls = ask(&tab, json!({"function": "keep"}));
    assert_has!(calls, "a = ");
    assert_lacks!(calls, "YWRhOmNv", "CORRECT9", "esroh9", "636f7272");
}

#[test]
fn a_credential_is_masked_in_a_number_a_reference_a_list_and_a_result() {
    let script = "const make = () => 'q8Zr2LmX' + '94hTw7Kd'.repeat(1), getToken = () => 'k9Zq81Lm' + 'Xw27RtPp';
        go.onclick = () => keep(482000 + 913, {value: 'p1' + make()}, ['j2' + make()], getToken().length);
        function keep(otp, password, apiKeys, n) {}";
    let tab = clicked("", script);
    let calls = ask(&tab, json!({"function": "keep"})) + &ask(&tab, json!({"function": "getToken"}));
    assert_has!(calls, "otp = ", "returned ");
    assert_lacks!(calls, "482913", "p1q8Zr", "j2q8Zr", "k9Zq81LmXw27RtPp");
}
