//! Every control has a name that a model can type.

use super::*;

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
fn a_name_prefers_the_element_that_shows() {
    let tab = Tab::with(
        "<button style=opacity:0 onclick=log('faded')>Save</button><button onclick=log('shown')>Save</button>",
    );
    tab.click("button \"Save\"");
    assert_eq!(tab.js("logged"), json!(["shown"]));
}

#[test]
fn a_long_chain_of_labels_ends() {
    let chain: String =
        (0..3000).map(|n| format!("<label for=f{n}><input type=checkbox id=f{}></label>", n + 1)).collect();
    assert_has!(outline_of(&format!("<button>First</button>{chain}")), "button \"First\"");
}
