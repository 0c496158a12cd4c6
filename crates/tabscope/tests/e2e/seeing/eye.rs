//! What is visible is there, and what is not is left out or marked.

use super::*;

#[test]
fn visible_text_under_aria_hidden_is_shown_with_its_indentation() {
    let html = "<div role=textbox tabindex=0 aria-label=app.py style=width:0></div><div aria-hidden=true><div>def f():</div><div>&nbsp;&nbsp;return&nbsp;3</div></div>";
    assert_eq!(outline_of(html), "textbox \"app.py\"\n\"def f():\"\n\"  return 3\"");
}

#[test]
fn lines_that_are_placed_by_position_come_from_top_to_bottom() {
    let line = |top: u32, text: &str| format!("<div class=line style='position:absolute;top:{top}px'>{text}</div>");
    let html =
        format!("<div style=position:relative>{}{}{}</div>", line(40, "third"), line(0, "first"), line(20, "second"));
    assert_eq!(outline_of(&html), "\"first\"\n\"second\"\n\"third\"");
}

#[test]
fn what_is_transparent_is_marked() {
    assert_eq!(
        outline_of("<div style=opacity:0><button>Edit</button> soon</div>"),
        "button \"Edit\" invisible\n\"soon\" invisible"
    );
}

#[test]
fn a_clipped_panel_without_height_is_left_out() {
    assert_eq!(outline_of("<div style=height:0;overflow:hidden><button>Save</button></div><p>Shown"), "\"Shown\"");
}

#[test]
fn what_escapes_a_clipped_panel_is_shown() {
    let html = "<div style=height:0;overflow:hidden><p>Cut<p style=position:absolute>Loose<p style=position:fixed;top:0>Pinned</div>";
    assert_eq!(outline_of(html), "\"Loose\"\n\"Pinned\"");
}

#[test]
fn content_that_is_skipped_is_left_out() {
    let html = "<div style=content-visibility:hidden><button>Save</button><div style=cursor:pointer>Row</div>Text</div><p>Shown";
    assert_eq!(outline_of(html), "\"Shown\"");
}

#[test]
fn a_drawer_outside_the_screen_is_marked() {
    let html = "<div style=position:fixed;left:100%;width:200px><a href=#>Menu</a></div><p style=position:absolute;left:-9999px>Skip";
    assert_eq!(outline_of(html), "link \"Menu\" invisible\n\"Skip\" invisible");
}

#[test]
fn what_is_scrolled_out_of_view_is_not_invisible() {
    let tab = Tab::with(
        "<div id=box style=height:50px;overflow:auto;position:relative><p style=position:absolute>Above</p><div style=height:5000px></div>Below</div>",
    );
    tab.js("box.scrollTop = 2000");
    assert_eq!(outline(&tab.snapshot()), "\"Above\"\n\"Below\"");
}

#[test]
fn text_for_screen_readers_names_a_control_that_is_not_marked() {
    let html = "<button>★<span style=position:absolute;width:1px;height:1px;overflow:hidden>Star</span></button>";
    assert_eq!(outline_of(html), "button \"★ Star\"");
}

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
fn a_transparent_box_under_its_picture_is_not_marked() {
    assert_eq!(
        outline_of("<label><input type=checkbox style=opacity:0;position:absolute>Agree</label>"),
        "checkbox \"Agree\""
    );
}

#[test]
fn the_page_behind_a_modal_dialog_is_left_out() {
    let html = "<div aria-hidden=true><button>Delete</button></div><div role=dialog aria-label=Sure><button>Delete</button></div>";
    assert_eq!(outline_of(html), "dialog \"Sure\"\n  button \"Delete\"");
}

#[test]
fn of_a_development_overlay_only_an_error_dialog_is_shown() {
    let html = "<p>App</p><nextjs-portal><button>Open Dev Tools</button><div role=dialog aria-label='Build Error'>Oops</div></nextjs-portal>";
    assert_eq!(outline_of(html), "\"App\"\ndialog \"Build Error\"\n  \"Oops\"");
}

#[test]
fn empty_cells_have_no_lines() {
    let html = "<table><tr><th>A<th><th>C<th><tr><td><td><td><td><tr><td><td><button>Go</button><td><td></table>";
    assert_eq!(outline_of(html), "table\n  row \"A |  | C\"\n  row\n    button \"Go\"");
}

#[test]
fn an_address_is_not_repeated() {
    let text = outline_of(
        "<a href=/tea><img alt=Cup></a> <a href=/tea>Tea</a> <a href=https://example.com/>https://example.com</a>",
    );
    assert_eq!(text.matches("url=").count(), 1);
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
fn slides_beside_the_one_in_view_are_marked() {
    let slides: String =
        ["One", "Two", "Three"].iter().map(|name| format!("<p style='flex:0 0 100%'>{name}")).collect();
    let html =
        format!("<div style=overflow:hidden><div style=display:flex;transform:translateX(-100%)>{slides}</div></div>");
    assert_eq!(outline_of(&html), "\"One\" invisible\n\"Two\"\n\"Three\" invisible");
}

#[test]
fn words_in_a_font_that_only_sounds_like_icons_are_shown() {
    let html = "<p style=font-family:Lexicon>cancel</p><div style=\"font-family:'Noto Sans Symbols'\"><p>accept</div>";
    assert_eq!(outline_of(html), "\"cancel\"\n\"accept\"");
}

#[test]
fn a_player_tells_whether_it_plays() {
    assert_has!(outline_of("<video controls aria-label=Demo></video>"), "Video \"Demo\" clickable value=\"paused\"");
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
fn a_dialog_that_blocks_nothing_hides_nothing() {
    let html =
        "<main><div aria-hidden=true><a href=#>Offer</a></div></main><div role=dialog aria-label=Cookies>Hello</div>";
    assert_has!(outline_of(html), "link \"Offer\"");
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
fn text_that_a_drawing_uses_is_shown() {
    assert_eq!(outline_of(COPIES), "\"Sold\"\n\"Sold out\"");
}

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
