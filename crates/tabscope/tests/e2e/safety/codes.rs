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
fn recovery_codes_under_a_heading_are_masked() {
    let html =
        "<h2>Your recovery codes</h2><p>Keep them safe.<ul><li>${it.join('<li>')}</ul><h2>Orders</h2><p>ab123-cd456";
    let replies = shown_with(json!(["4f9c2-a71be", "0d3e8-55c1a"]), html);
    assert_lacks!(replies, "4f9c2", "0d3e8");
    assert_has!(replies, "ab123-cd456");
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

#[test]
fn recovery_codes_are_masked_however_they_are_laid_out() {
    let tab = Tab::new(&[]);
    let layouts = [
        ("<h2>Recovery codes</h2><h3>Keep them safe</h3><p>7d1e4-b92fa<p>fbdca-ebacd", ["7d1e4", "fbdca"]),
        ("<p>Store these recovery codes.<p>Xk3LmP9qRt-7YbNw2ZcVd<p>Qa8JhT4sWe-1UoMx6KfGb", ["Xk3Lm", "Qa8Jh"]),
        ("<h2>Backup verification codes</h2><pre>1. 5821 9937   2. 2150 2846</pre>", ["5821", "2846"]),
        ("<h2>Recovery <!-- -->codes</h2><p><b>9b3e1</b>-<b>4c7d2</b><p><b>1f8a6</b>-<b>d05b9</b>", ["9b3e1", "d05b9"]),
        (
            "<div><template shadowrootmode=open><h2>Recovery codes</h2><p>6f2d8-b01c4<p>e3a95-7d2f1</template></div>",
            ["6f2d8", "e3a95"],
        ),
    ];
    for (html, [first, last]) in layouts {
        tab.show(html);
        let snapshot = tab.snapshot();
        assert_has!(snapshot, MASK);
        assert_lacks!(snapshot, first, last);
    }
}

#[test]
fn a_mention_of_recovery_codes_masks_nothing() {
    let tab = Tab::with(
        "<a href=#>Backup codes</a><p>10048213<p>10048214<p>You have 8 recovery codes left<h4>Sessions</h4><p>Windows11<p>Android14",
    );
    assert_lacks!(tab.snapshot(), MASK);
}

#[test]
fn a_key_of_letters_alone_is_masked_after_words_that_announce_it() {
    let snapshot =
        Tab::with("<h1>Set up your authenticator app</h1><p>Key: <code>ytcu lutp vgfp obpz</code><h1>Shop</h1><p>THIS WEEK ONLY SALE")
            .snapshot();
    assert_has!(snapshot, "THIS WEEK ONLY SALE");
    assert_lacks!(snapshot, "ytcu");
}

#[test]
fn boxes_that_only_their_label_tells_as_a_code_are_masked() {
    let boxes = "<input oninput=nextElementSibling?.focus()>".repeat(6);
    let tab = Tab::with(&format!("<fieldset><legend>Verification code</legend>{boxes}</fieldset>"));
    tab.click("css=input:first-of-type");
    assert_lacks!(tab.ok("type_text", json!({"text": "481526"})) + &tab.snapshot(), "\"4\"", "\"6\"");
}

#[test]
fn a_card_number_is_masked_under_any_words_for_a_card() {
    let tab = Tab::with("<label>Numéro de carte <input oninput=\"out.textContent = value\"></label><p id=out>");
    for number in ["5555555555554444", "30569309025904", "6205500000000000004"] {
        assert_lacks!(tab.fill("css=input", number), number);
    }
}

#[test]
fn a_token_that_is_shown_only_once_is_masked() {
    let tab = Tab::with(
        "<div><p>Here is your new token. It will not be shown again.</div><div><p>e1b687658332c0a5ca1bbb535781341da5848f37</div>
        <h4>Commits</h4><p>9fceb02d0ae598e95dc970b74767f19372d61af8",
    );
    let snapshot = tab.snapshot();
    assert_has!(snapshot, "9fceb02d");
    assert_lacks!(snapshot, "e1b68765");
}

#[test]
fn a_key_within_the_notice_that_it_is_shown_only_once_is_masked() {
    let tab = Tab::with("<p>Store your key (GLQMSHYCGA) safely, as it will not be shown again.");
    assert_has!(tab.snapshot(), "your key (<redacted>) safely");
}
