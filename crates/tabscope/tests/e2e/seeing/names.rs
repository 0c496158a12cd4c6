//! Every control has a name that a model can type.

use super::*;

#[test]
fn glyphs_of_an_icon_font_are_no_part_of_a_name() {
    let html = r#"<style>.fa-tag:before { content: "\f02b" } .fa-search:before { content: "\f002" }</style>
        <label for=n><i class="fa fa-tag"></i> Name</label><input id=n><button><i class="fa fa-search"></i></button>"#;
    assert_eq!(outline_of(html), "textbox \"Name\"\nbutton \"fa-search\"");
}

#[test]
fn the_word_behind_an_icon_names_only_a_button_without_text() {
    let html = "<style>i { font-family: 'Some Icons' }</style><button><i>delete</i> Remove</button><button><i>more_vert</i></button>";
    assert_eq!(outline_of(html), "button \"Remove\"\nbutton \"more_vert\"");
}

#[test]
fn a_field_without_a_label_goes_by_the_text_beside_it() {
    let html = "<div><span>City:</span><div><input id=f1></div></div><div><input type=checkbox id=f2> Remember me</div>
        <div>First <input id=f3> Last <input id=f4></div>";
    assert_has!(
        outline_of(html),
        "textbox \"City\"",
        "checkbox \"Remember me\"",
        "textbox \"First\"",
        "textbox \"Last\""
    );
}

#[test]
fn a_guessed_name_does_not_unmask_a_secret() {
    assert_lacks!(
        outline_of("<div>Paste here <input name=api_token value=q8Zr2LmX94hTw7Kd></div>"),
        "q8Zr2LmX94hTw7Kd"
    );
}

#[test]
fn shapes_go_by_their_kind_colour_and_place() {
    let tab = Tab::with(
        "<svg width=200 height=100><circle cx=20 cy=30 r=10 fill=red onclick=log('red') /><rect x=100 y=40 width=20 height=20 fill=blue onclick=log('blue') /></svg>",
    );
    assert_has!(tab.snapshot(), "\"red circle at 20,30\" clickable", "\"blue rectangle at 110,50\" clickable");
    tab.click("\"blue rectangle at 110,50\"");
    assert_eq!(tab.js("logged"), json!(["blue"]));
}

#[test]
fn the_parts_of_a_clickable_card_keep_their_uids() {
    let html = "<div style=cursor:pointer><div>Invoice 7</div><div>Overdue</div><svg class=icon-close width=9 height=9></svg></div>";
    assert_eq!(
        outline_of(html),
        "generic clickable\n  \"Invoice 7\"\n  \"Overdue\"\n  generic \"icon-close\" clickable"
    );
}

#[test]
fn a_name_prefers_the_element_that_shows() {
    let tab = Tab::with(
        "<button style=opacity:0 onclick=log('faded')>Save</button><button onclick=log('shown')>Save</button>",
    );
    tab.click("button \"Save\"");
    assert_eq!(tab.js("logged"), json!(["shown"]));
}

#[test]
fn a_field_that_names_itself_goes_by_its_label_and_not_its_value() {
    let html = "<span id=due>Due</span><div id=day role=spinbutton tabindex=0 aria-label=day aria-valuenow=10 aria-labelledby='day due'>10</div>";
    assert_has!(outline_of(html), "spinbutton \"day Due\"");
}

#[test]
fn a_long_chain_of_labels_ends() {
    let chain: String =
        (0..3000).map(|n| format!("<label for=f{n}><input type=checkbox id=f{}></label>", n + 1)).collect();
    assert_has!(outline_of(&format!("<button>First</button>{chain}")), "button \"First\"");
}
