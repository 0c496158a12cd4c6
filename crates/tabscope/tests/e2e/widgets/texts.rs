//! Fields for text that are more than one plain input.

use super::*;

#[test]
fn a_placeholder_over_its_field_is_no_obstacle() {
    let tab = Tab::with(
        "<div style=position:relative;width:200px><input id=field aria-label=City style=width:100%><span style=position:absolute;inset:0>Type here</span></div>",
    );
    tab.fill("\"City\"", "Oslo");
    assert_eq!(tab.js("field.value"), "Oslo");
}

#[test]
fn a_layer_over_the_page_is_an_obstacle() {
    let tab = Tab::with("<input aria-label=City><div id=veil style=position:fixed;inset:0></div>");
    assert_has!(refused_fill(&tab, "\"City\"", "Oslo"), "covered by <div#veil>");
}

#[test]
fn a_code_is_spread_over_its_boxes() {
    let tab = Tab::with(&format!("<div id=code>{}</div>", "<input maxlength=1 size=1>".repeat(6)));
    assert_has!(tab.fill("css=input:first-child", "481 516"), "Successfully");
    assert_eq!(tab.js("[...code.children].map(box => box.value).join()"), "4,8,1,5,1,6");
}

#[test]
fn a_mask_that_takes_one_key_at_a_time_is_typed() {
    let tab = Tab::with(
        "<input id=field aria-label=Phone onbeforeinput='event.data?.length > 1 && event.preventDefault()'
        oninput=\"this.value = this.value.replace(/^(\\d{3})(\\d)/, '$1-$2')\">",
    );
    assert_has!(tab.fill("\"Phone\"", "5550123"), "\"555-0123\"");
}

#[test]
fn a_field_that_vanishes_is_unverified() {
    assert_has!(Tab::with("<input aria-label=Note oninput=this.remove()>").fill("\"Note\"", "x"), "unverified");
}

#[test]
fn five_thousand_lines_come_in_one_edit() {
    let tab = Tab::with("<textarea id=field aria-label=Log oninput=log(this.value.length)></textarea>");
    let text = "a line of the log\n".repeat(5000);
    assert_has!(tab.fill("\"Log\"", &text), "Successfully");
    assert_eq!(tab.js("logged"), json!([text.len()]));
}

#[test]
fn a_key_is_repeated() {
    let tab = Tab::with("<script>onkeydown = event => log(event.key)</script>");
    tab.ok("press_key", json!({"key": "ArrowDown", "repeat": 3}));
    assert_eq!(tab.js("logged"), json!(["ArrowDown", "ArrowDown", "ArrowDown"]));
}

#[test]
fn small_fields_in_a_row_do_not_share_a_value() {
    let fields: String =
        ["Width", "Height", "Depth"].iter().map(|it| format!("<input aria-label={it} size=2>")).collect();
    let tab = Tab::with(&format!("<div id=box>{fields}</div>"));
    tab.fill("\"Width\"", "120");
    assert_eq!(tab.js("[...box.children].map(it => it.value)"), json!(["120", "", ""]));
}

#[test]
fn a_new_code_is_never_mixed_with_the_old_one() {
    let boxes = "<input maxlength=1 size=1 value=1>".repeat(4);
    let tab =
        Tab::with(&format!("<div oninput=\"log([...this.children].map(it => it.value).join(''))\">{boxes}</div>"));
    tab.fill("css=input:first-child", "2345");
    assert_eq!(tab.js("logged.filter(code => code.length === 4)"), json!(["2345"]));
}

#[test]
fn a_code_that_the_page_sent_and_cleared_is_not_sent_again() {
    let tab = Tab::with("<input aria-label=Code oninput=\"if (value.length === 4) fetch('/try'), value = ''\">");
    refused_fill(&tab, "\"Code\"", "4815");
    assert_eq!(tab.site.hits("/try"), 1);
}

#[test]
fn a_change_of_meaning_is_no_formatting() {
    let tab = Tab::with("<input aria-label=Field oninput='value = window.forced'>");
    for (value, held) in [
        ("1,234.50", "123,450"),
        ("-1,500", "1,500"),
        ("2026-03-04", "20/26/0304"),
        ("2027-03-04 to 2027-03-09", "2027-03-04"),
        ("jo.doe@example.com", "jodoeexamplecom"),
    ] {
        tab.js(&format!("forced = '{held}'"));
        assert_has!(refused_fill(&tab, "\"Field\"", value), "did not take");
    }
}
