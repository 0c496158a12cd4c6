//! `css=` in place of a uid.

use super::*;

#[test]
fn a_selector_reaches_into_frames_and_open_shadow_roots() {
    let tab = Tab::new(&[]);
    tab.site.page("/far", "<div><template shadowrootmode=open><input class=deep></template></div>");
    tab.show(&format!("<iframe src={}></iframe>", tab.site.cross_site_url("/far")));
    assert_has!(tab.fill("css=input.deep", "Ada"), "value=\"Ada\"");
}

#[test]
fn several_matches_are_listed_and_nothing_is_clicked() {
    let tab =
        Tab::with("<button class=go onclick=log(1)>One</button><button class=go onclick=log(2) hidden>Two</button>");
    assert_has!(
        tab.err("click", json!({"uid": "css=.go"})),
        "Several elements match css=.go",
        "button \"One\" <button.go>",
        "<button.go> invisible"
    );
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn no_match_lists_what_a_part_of_the_selector_matches() {
    let reply = Tab::with("<button class=save>Save</button>").err("click", json!({"uid": "css=form button.save"}));
    assert_has!(reply, "No element matches css=form button.save", "button \"Save\"");
}

#[test]
fn a_broken_selector_is_named_as_such() {
    assert_has!(Tab::with("<p>Hi").err("click", json!({"uid": "css=p[["})), "not a valid CSS selector");
}

#[test]
fn a_selector_with_quotes_is_not_taken_for_a_name() {
    assert_has!(Tab::with("<input name=city>").fill("css=[name=\"city\"]", "Oslo"), "value=\"Oslo\"");
}

#[test]
fn the_snapshot_of_a_wrapper_has_the_lines_within_it() {
    let text = Tab::with("<p>Out</p><div class=card><p>In</p><button>Go</button></div><p>Out")
        .ok("take_snapshot", json!({"uid": "css=.card"}));
    assert_has!(text, "\"In\"", "button \"Go\"");
    assert_lacks!(text, "Out");
}
