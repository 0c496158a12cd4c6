//! What is visible is there, and what is not is left out or marked.

use super::*;

#[test]
fn a_label_stands_for_its_hidden_radio() {
    let tab = Tab::with(
        "<label style=cursor:pointer><input type=radio name=r style=display:none checked>Tea</label><label><input type=radio name=r hidden id=jam>Jam</label>",
    );
    assert_eq!(outline(&tab.snapshot()), "radio \"Tea\" checked\nradio \"Jam\"");
    assert_has!(tab.click("radio \"Jam\""), "radio \"Jam\" checked");
    assert_eq!(tab.js("jam.checked"), true);
}

#[test]
fn a_number_that_json_lacks_is_told_from_null() {
    assert_eq!(Tab::with("").js("[NaN, {a: -Infinity}, null]"), json!(["NaN", {"a": "-Infinity"}, null]));
}

const CONCEALED: &str = "<style>.a { transform: scale(0) } .b { position: relative; left: -9999px } .c { text-indent: -9999px }
    .d { clip-path: inset(50%) } .e { filter: opacity(0) } .f { font-size: 0 } .f b { font-size: 9px } .g { transform: translateX(-200%) }
    p { --none: 0%; --clear: opacity(0); --cut: inset(50%) } .h { scale: var(--none) var(--none) } .i { scale: 1 0 } .j { filter: var(--clear) }
    .k { clip-path: var(--cut) } .l { transform: matrix(0, 0, 0, 0, 0, 0) } .m { animation: shrink 0s forwards } @keyframes shrink { to { scale: 0 } }</style>
    <p class=a>A<p class=b>B<p class=c>C<p class=d>D<p class=e>E<p class=f>F<b>Plain</b><p class=g>G
    <p class=h>H<p class=i>I<p class=j>J<p class=k>K<p class=l>L<p class=m>M</p>";

#[test]
fn the_rarer_ways_to_hide_are_marked_on_a_page_of_any_size() {
    for rest in [String::new(), links(400)] {
        let lines = outline_of(&format!("{CONCEALED}{rest}"));
        "ABCDEFGHIJKLM".chars().for_each(|name| assert_has!(lines, &format!("\"{name}\" invisible")));
        assert_has!(lines, "\"Plain\"\n");
    }
}

#[test]
fn a_part_of_an_image_map_is_clicked() {
    let tab = Tab::with(
        "<img usemap=#m width=200 height=100 src=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>\">
        <map name=m><area shape=circle coords=170,20,15 href=#north alt=North></map>",
    );
    tab.click("link \"North\"");
    assert_eq!(tab.js("location.hash"), "#north");
}

#[test]
fn details_without_a_summary_are_opened() {
    let tab = Tab::with("<details><p>Inside</details>");
    assert_has!(tab.click("\"Details\""), "Inside");
}

#[test]
fn of_two_controls_with_one_name_the_one_in_a_modal_dialog_is_meant() {
    let tab =
        Tab::with("<button>Save</button><div role=dialog aria-modal=true><button onclick=log(1)>Save</button></div>");
    tab.click("button \"Save\"");
    assert_eq!(tab.js("logged"), json!([1]));
}

#[test]
fn text_shows_once_the_variable_that_scaled_it_away_changes() {
    let tab = Tab::with(&format!(
        "<style>.tip {{ scale: var(--x, 0%) var(--x, 0%) }}</style><p class=tip>Tip</p>{}",
        links(400)
    ));
    assert_has!(tab.snapshot(), "\"Tip\" invisible");
    change_unseen(&tab, "document.body.style.setProperty('--x', '100%')");
    assert_has!(tab.snapshot(), "\"Tip\"\n");
}

const COPIES: &str =
    "<svg><defs><text id=word y=20>Sold</text><g id=badge><use href=#word /><text display=none>Draft</text>
    <text y=40>out</text></g></defs><use href=#word /><use href=#badge x=90 /></svg>";

#[test]
fn a_copy_follows_its_original() {
    let tab = Tab::with(&format!("{COPIES}{}", links(400)));
    tab.snapshot();
    change_unseen(&tab, "word.textContent = 'Run'");
    assert_has!(tab.snapshot(), "\"Run out\"");
}

fn nested_600_deep() -> Tab {
    Tab::with(
        "<p>Top</p><script>let box = document.body; for (let n = 0; n < 600; n++) box = box.appendChild(document.createElement('div'));
        box.innerHTML = '<button>Bottom</button>'</script>",
    )
}

#[test]
fn every_kind_of_snapshot_says_that_content_is_too_deep() {
    let tab = nested_600_deep();
    for arguments in [json!({}), json!({"asText": true}), json!({"query": "Bottom"}), json!({"interactiveOnly": true})]
    {
        assert_has!(tab.ok("take_snapshot", arguments), "nested more than 520 deep");
    }
}

#[test]
fn text_that_is_too_deep_for_a_snapshot_is_not_gone() {
    assert_has!(
        nested_600_deep().err("wait_for", json!({"textGone": ["Bottom"], "timeout": 1000})),
        "still on the page"
    );
}
