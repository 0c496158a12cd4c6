use serde_json::json;

use super::*;

#[test]
fn a_value_that_cannot_go_in_is_refused_with_the_reason() {
    let tab = Tab::with(
        "<input aria-label=Short maxlength=3><input aria-label=Fixed readonly value=x><input aria-label=Day type=date>
        <input aria-label=Count type=number><input aria-label=Level type=range max=5><input aria-label=Agree type=checkbox>
        <select aria-label=Size><option>Small<option disabled>Huge</select><h1>Title</h1>
        <input aria-label=Stubborn value=kept oninput=\"this.value = 'kept'\"><script>oninput = event => log(event.target.ariaLabel)</script>",
    );
    for (name, value, reason) in [
        ("Short", "abcd", "at most 3 characters"),
        ("Fixed", "y", "read-only"),
        ("Day", "31/03/2026", "Write it like: 2026-03-31"),
        ("Count", "ten", "malformed"),
        ("Level", "9", "nearest value is 5"),
        ("Agree", "maybe", "\"true\" or \"false\""),
        ("Size", "Medium", "Options: [\"Small\",\"Huge\"]"),
        ("Size", "Huge", "disabled"),
        ("Title", "x", "not a field"),
        ("Stubborn", "new", "now holds \"kept\""),
    ] {
        assert_has!(tab.err("fill", json!({"uid": format!("\"{name}\""), "value": value})), reason);
    }
    assert_eq!(tab.js("[...new Set(logged)]"), json!(["Stubborn"]));
}

#[test]
fn a_form_is_filled_past_a_popup_or_the_error_names_the_field() {
    let tab = Tab::with(
        "<input aria-label=Date onfocus='popup.hidden = false' onblur='popup.hidden = !window.sticky'><br>
        <div id=popup hidden style='position:absolute;width:400px;height:200px;background:#eee'>Calendar</div>
        <input type=checkbox aria-label=Agree><button role=switch aria-checked=false onclick=\"this.ariaChecked = this.ariaChecked != 'true'\">Alerts</button>
        <div role=radiogroup aria-label=Plan><label><input type=radio name=plan>Free</label><label><input type=radio name=plan id=pro>Pro</label></div>
        <input type=time aria-label=At id=at><script>popup.hidden = true; document.querySelector('input').onblur = () => popup.hidden = !window.sticky</script>",
    );
    let fields = |pairs: &[(&str, &str)]| json!({"elements": pairs.iter().map(|(name, value)| json!({"uid": format!("\"{name}\""), "value": value})).collect::<Vec<_>>()});
    tab.ok(
        "fill_form",
        fields(&[("Date", "31 March"), ("Agree", "true"), ("Alerts", "true"), ("Plan", "Pro"), ("At", "13:30")]),
    );
    let state = "[document.querySelector('input').value, document.querySelector('[type=checkbox]').checked, document.querySelector('button').ariaChecked, pro.checked, at.value]";
    assert_eq!(tab.js(state), json!(["31 March", true, "true", true, "13:30"]));
    tab.js("window.sticky = true");
    let error = tab.err("fill_form", fields(&[("Date", "1 April"), ("Agree", "false")]));
    assert_has!(error, "Filled 1 of 2 fields, and stopped at \"Agree\"", "covered by <div#popup>");
}

#[test]
fn a_combobox_is_typed_into_and_the_exact_option_is_picked() {
    let tab = Tab::with(
        "<input role=combobox aria-label=City aria-controls=list id=city><ul role=listbox id=list></ul>
        <div role=combobox tabindex=0 aria-label=Seat onclick='seats.hidden = false' aria-controls=seats>Choose</div>
        <div role=listbox id=seats hidden onclick='log(event.target.innerText); this.hidden = true'><div role=option>Aisle</div><div role=option>Window</div></div>
        <script>city.oninput = async () => { await fetch('/cities');
          list.innerHTML = ['Paris, Texas', 'Paris'].filter(name => name.includes(city.value)).map(name => `<li role=option>${name}`).join('') };
        list.onclick = event => { log(city.value = event.target.innerText); list.innerHTML = '' }</script>",
    );
    tab.site.route("/cities", |_| Response::text("").delayed(std::time::Duration::from_millis(200)));
    tab.fill("combobox \"City\"", "Paris");
    assert_has!(tab.fill("combobox \"City\"", "Par"), "none was picked", "Paris, Texas");
    tab.fill("combobox \"Seat\"", "Window");
    assert_has!(
        tab.err("fill", json!({"uid": "combobox \"Seat\"", "value": "Roof"})),
        "Options: [\"Aisle\", \"Window\"]"
    );
    assert_eq!(tab.js("[logged, city.value]"), json!([["Paris", "Window"], "Par"]));
}

#[test]
fn keys_type_any_script_and_a_password_is_never_echoed() {
    let tab = Tab::with(
        "<form onsubmit='log(\"submitted\"); return false'><input aria-label=Text id=text></form><input type=password aria-label=Password id=secret>
        <script>onkeydown = event => { if (event.ctrlKey && event.key != 'Control') log([event.key, event.code, event.shiftKey].join()); return event.key != '#' }</script>",
    );
    assert_has!(tab.ok("type_text", json!({"text": "x"})), "No element had the focus");
    tab.click("textbox \"Text\"");
    assert_has!(
        tab.ok("type_text", json!({"text": "東京1-2 🙂 A!", "submitKey": "Enter"})),
        "Typed text \"東京1-2 🙂 A! + Enter\""
    );
    assert_eq!(tab.js("text.value"), "東京1-2 🙂 A!");
    assert_has!(tab.ok("type_text", json!({"text": "#"})), "did not change");
    for key in ["Control+A", "backspace", "Shift+b", "Ctrl++"] {
        assert_has!(tab.ok("press_key", json!({"key": key})), &format!("Successfully pressed key: {key}"));
    }
    assert_has!(tab.err("press_key", json!({"key": "Hyper+x"})), "\"Hyper\" is not");
    assert_eq!(tab.js("[text.value, logged]"), json!(["B", ["submitted", "a,KeyA,false", "+,Equal,true"]]));

    let replies = [
        tab.fill("textbox \"Password\"", "fake-one"),
        tab.ok("type_text", json!({"text": "fake-two"})),
        tab.snapshot(),
    ];
    assert_lacks!(replies.concat(), "fake-");
    assert_eq!(tab.js("secret.value == 'fake-onefake-two'"), true);
}

#[test]
fn files_reach_an_input_or_the_chooser_that_a_button_opens() {
    let tab = Tab::with(
        "<input type=file aria-label=One><input type=file multiple hidden id=many><button onclick=many.click()>Attach</button><button>Nothing</button>
        <script>onchange = async event => log(await Promise.all([...event.target.files].map(file => file.text())))</script>",
    );
    let files = ["a", "b"].map(|name| tab.temp().join(name));
    files.iter().zip(["first", "second"]).for_each(|(path, text)| std::fs::write(path, text).unwrap());
    let upload = |name: &str, paths| {
        tab.call("upload_file", json!({"uid": format!("button \"{name}\""), "filePaths": paths})).text
    };
    assert_has!(upload("One", json!(files[..1])), "File uploaded from");
    eventually("the first file", || tab.js("logged.length") == 1);
    assert_has!(upload("Attach", json!(files)), "File uploaded from");
    assert_has!(upload("One", json!(files)), "takes one file");
    assert_has!(upload("Nothing", json!(files)), "opened none");
    assert_has!(upload("One", json!([tab.temp().join("missing")])), "Cannot read");
    assert_eq!(tab.js("logged"), json!([["first"], ["first", "second"]]));
}

#[test]
fn a_fill_that_did_not_happen_is_never_a_success() {
    let tab = Tab::with(
        "<input aria-label=Amount oninput='this.value = 10'><input aria-label=Redrawn value=old oninput='this.outerHTML += \"\"'>
        <input type=checkbox aria-label=All id=all><input aria-label=Nosy onfocus=\"this.onfocus = null; alert('Hi')\">
        <div role=combobox aria-label=Country tabindex=0>none</div><ul role=listbox><li role=option onclick=log('wrong')>France</ul>
        <script>document.querySelector('#all').indeterminate = true</script>",
    );
    tab.fill("checkbox \"All\"", "false");
    assert_eq!(tab.js("(it => [it.checked, it.indeterminate])(document.querySelector('#all'))"), json!([false, false]));
    for (name, value, reason) in [
        ("Amount", "1", "holds \"10\""),
        ("Redrawn", "new", "holds \"old\""),
        ("Country", "France", "no option"),
        ("Nosy", "x", "A dialog is open"),
    ] {
        assert_has!(tab.err("fill", json!({"uid": format!("\"{name}\""), "value": value})), reason);
    }
    tab.ok("handle_dialog", json!({"action": "accept"}));
    assert_eq!(tab.js("logged"), json!([]));
}
