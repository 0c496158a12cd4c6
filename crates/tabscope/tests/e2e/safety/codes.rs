//! Secrets that a person reads and types in groups.

use super::*;

/// The effects of a click that shows `html`, and the snapshot after it.
fn shown_with(answer: Value, html: &str) -> String {
    let tab = Tab::with(&format!(
        "<button onclick='show()'>Set up</button><div id=out></div>
        <script>async function show() {{ const it = await (await fetch('/mfa')).json(); out.innerHTML = `{html}<p>End` }}</script>"
    ));
    tab.site.route("/mfa", move |_| Response::json(answer.clone()));
    let replies = tab.click("button \"Set up\"") + &tab.snapshot();
    assert_has!(replies, MASK, "End");
    replies
}

#[test]
fn recovery_codes_from_an_answer_are_masked() {
    let answer = json!({"recovery_codes": ["4f9c2-a71be", "kqzwx-mtrpl"]});
    assert_lacks!(shown_with(answer, "<ul><li>${it.recovery_codes.join('<li>')}</ul>"), "4f9c2", "kqzwx");
}

#[test]
fn recovery_codes_under_a_heading_are_masked() {
    let html =
        "<h2>Your recovery codes</h2><p>Keep them safe.<ul><li>${it.join('<li>')}</ul><h2>Orders</h2><p>ab123-cd456";
    let replies = shown_with(json!(["4f9c2-a71be", "0d3e8-55c1a"]), html);
    assert_lacks!(replies, "4f9c2", "0d3e8");
    assert_has!(replies, "ab123-cd456");
}

#[test]
fn a_key_that_the_page_parts_into_groups_is_masked() {
    let html = "<p>${it.secret.toLowerCase().match(/..../g).join('-')}";
    assert_lacks!(shown_with(json!({"secret": "JBSWY3DPEHPK3PXP"}), html), "jbsw", "3pxp");
}

#[test]
fn a_key_in_groups_needs_no_name() {
    assert_lacks!(shown_with(json!("JBSW Y3DP EHPK 3PXP"), "<p>Or enter ${it} by hand"), "JBSW", "3PXP");
}

#[test]
fn a_card_number_is_masked_after_its_field_has_gone() {
    let tab = Tab::with(
        "<form onsubmit=\"this.outerHTML = 'Paid with ' + n.value.match(/..../g).join(' '); return false\">
        <label>Card <input id=n></label><button>Pay</button></form>",
    );
    let replies = tab.fill("textbox \"Card\"", "4000056655665556") + &tab.click("button \"Pay\"") + &tab.snapshot();
    assert_has!(replies, "Paid with <redacted>");
    assert_lacks!(replies, "5556");
}

#[test]
fn a_code_in_six_boxes_is_masked() {
    let echo = "out.textContent = 'Checking ' + [...this.children].map(box => box.value).join('')";
    let tab = Tab::with(&format!("<div oninput=\"{echo}\">{}</div><p id=out>", "<input maxlength=1>".repeat(6)));
    let replies = tab.fill("css=input:first-child", "481937") + &tab.snapshot();
    assert_has!(replies, "Checking <redacted>");
    assert_lacks!(replies, "481937", "\"4\"", "\"7\"");
}

#[test]
fn the_boxes_of_a_puzzle_are_shown() {
    assert_has!(Tab::with(&"<input maxlength=1 value=7>".repeat(16)).snapshot(), "value=\"7\"");
}
