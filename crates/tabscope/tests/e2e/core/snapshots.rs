use serde_json::json;

use super::*;

#[test]
fn forms_and_tables_read_compactly_with_no_text_twice() {
    let tab = Tab::with(
        "<h1>Checkout</h1><p>Pay <b>now</b>, or <a href=/later>later</a>.</p>
        <label>Name <input required></label>
        <label for=pw>Password</label><input id=pw type=password value=hunter2>
        <label><input type=checkbox checked> Agree</label>
        <select aria-label=Size><option>Small<option>Large</select>
        <button disabled>Go</button>
        <table><tr><th>Item<th>Price<tr><td>Tea<td>3<tr><td>Cake<td><button>Buy</button></table>",
    );
    let expected = format!(
        r#"heading "Checkout" level="1"
"Pay now, or"
link "later" url="{}"
"."
textbox "Name" required
textbox "Password" value="<redacted>"
checkbox "Agree" checked
combobox "Size" expandable haspopup="menu" value="Small"
  option "Small" selected
  option "Large"
button "Go" disableable disabled
table
  row "Item | Price"
  row "Tea | 3"
  row
    "Cake"
    button "Buy""#,
        tab.site.url("/later")
    );
    assert_eq!(outline(&tab.snapshot()), expected);
    let verbose = tab.ok("take_snapshot", json!({"verbose": true}));
    assert_has!(verbose, "ignored", "generic", "cell \"Tea\"");
    assert_lacks!(verbose, "hunter2");
}

#[test]
fn elements_that_react_without_a_role_appear_with_the_best_name() {
    let tab = Tab::with(
        "<style>i, svg { display: inline-block; width: 20px; height: 20px }</style>
        <div id=root><div id=card>Open card</div><span style=cursor:pointer>More <b>info</b></span>
        <i class='fa fa-trash' style=cursor:pointer onclick=log('trash')></i>
        <i class=icon-star style=cursor:pointer></i>
        <button><svg><use href=#gear></use></svg></button><p>Plain</p></div>
        <div hidden onclick=log('hidden')>Hidden</div>
        <script>card.addEventListener('click', () => log('card')); root.addEventListener('click', () => {})</script>",
    );
    let expected = r#"generic "Open card" clickable
generic "More info" clickable
generic "fa-trash" clickable
generic "icon-star" clickable
button "gear"
"Plain""#;
    assert_eq!(outline(&tab.snapshot()), expected);
    tab.click("generic \"fa-trash\"");
    tab.click("\"Open card\"");
    assert_eq!(tab.js("logged"), json!(["trash", "card"]));
}

#[test]
fn frames_of_any_origin_and_shadow_roots_are_read_and_uids_last() {
    let tab = Tab::new(&[]);
    tab.site.page("/deep", "<button>Deep</button>");
    tab.site.page("/far", format!("<button>Far</button><iframe src={}></iframe>", tab.site.url("/deep")));
    tab.show(&format!(
        "<iframe title=pay src={}></iframe><iframe srcdoc='<button>Near</button>'></iframe>
        <div><template shadowrootmode=closed><button>Shadow</button></template></div>",
        tab.site.cross_site_url("/far")
    ));
    let before = tab.snapshot();
    assert_has!(
        outline(&before),
        "Iframe \"pay\"\n  RootWebArea url=",
        "\n    button \"Far\"",
        "\n        button \"Deep\"",
        "\"Near\"",
        "\"Shadow\""
    );
    tab.js("document.body.prepend('New')");
    let after = tab.snapshot();
    before.lines().filter(|line| line.contains("uid=")).for_each(|line| assert_has!(after, line));
    assert_has!(after, "uid=2_0 \"New\"");
}

#[test]
fn a_large_page_comes_in_pages_and_narrows_by_subtree_query_and_diff() {
    let rows: String = (0..1500).map(|n| format!("<tr><td>Order {n}<td><button>Ship {n}</button>")).collect();
    let tab = Tab::with(&format!(
        "<nav aria-label=Top><a href=/>Home</a> Signed in</nav><p id=note>Idle<table><tr><th>Order<th>Do{rows}</table>"
    ));
    let ask = |arguments| tab.ok("take_snapshot", arguments);
    let (mut all, mut page) = (String::new(), 0);
    while page == 0 || all.contains(&format!("Next page: {page}\n")) {
        let text = ask(json!({"pageIdx": page}));
        assert!(text.len() <= 40_000 && !text.contains("truncated"));
        (all, page) = (all + &text, page + 1);
    }
    assert!(page > 2);
    assert_eq!(all.matches("button \"Ship").count(), 1500);
    assert_has!(ask(json!({"pageIdx": 99})), "no such page", "Page 1 of");

    assert_eq!(
        outline(&ask(json!({"query": "order 1234"}))),
        "table\n  row\n    \"Order 1234\"\n    button \"Ship 1234\""
    );
    assert_eq!(ask(json!({"uid": "navigation \"Top\""})).lines().count(), 4);
    assert_lacks!(ask(json!({"interactiveOnly": true})), "Signed in", "Order 1");
    tab.js("(note.firstChild.data = 'Busy', document.querySelector('a').remove(), note.after(document.createElement('input')))");
    let diff = ask(json!({"diff": true}));
    assert_has!(diff, "~ uid=", "\"Busy\"", "- uid=1_2 link \"Home\"", "+ uid=2_0 textbox");
    assert_has!(ask(json!({"diff": true})), "No text or control has changed");
    let file = tab.temp().join("all.txt");
    ask(json!({"filePath": file}));
    assert_eq!(std::fs::read_to_string(file).unwrap().matches("button \"Ship").count(), 1500);
}

#[test]
fn a_role_and_name_must_fit_exactly_one_element() {
    let tab = Tab::with(
        "<ul><li>Ada <button onclick=log('Ada')>Edit</button><li>Bob <button onclick=log('Bob')>Edit</button></ul>
        <button onclick=log('quoted')>Say \"hi\"</button><button>Save draft</button><button onclick=log('later')>Später</button>",
    );
    assert_has!(
        tab.err("click", json!({"uid": "button \"Edit\""})),
        "Several elements match",
        "button \"Edit\" at \"Ada\"",
        "at \"Bob\""
    );
    assert_has!(
        tab.err("click", json!({"uid": "button \"Save\""})),
        "No element matches button \"Save\". The nearest:\n  uid=",
        "\"Save draft\""
    );
    tab.click(r#"button "Say \"hi\"""#);
    tab.click("button \"spa\u{308}ter\"");
    assert_eq!(tab.js("logged"), json!(["quoted", "later"]));
}
