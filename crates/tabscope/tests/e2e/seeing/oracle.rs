//! Chrome's own accessibility tree says what the roles, names and states are.

use serde_json::Value;

use super::*;

#[rustfmt::skip]
const COMPARED: &[&str] = &[
    "alert", "article", "banner", "button", "checkbox", "ColorWell", "combobox", "complementary", "contentinfo", "Date",
    "DateTime", "dialog", "DisclosureTriangle", "form", "grid", "heading", "InputTime", "link", "listbox", "main", "menu",
    "menuitem", "menuitemcheckbox", "menuitemradio", "meter", "navigation", "option", "progressbar", "radio",
    "radiogroup", "region", "search", "searchbox", "slider", "spinbutton", "status", "switch", "tab", "table", "tablist",
    "tabpanel", "textbox", "toolbar", "tree", "treeitem",
];
#[rustfmt::skip]
const STATES: &[&str] = &[
    "autocomplete", "checked", "description", "disabled", "expanded", "haspopup", "invalid", "keyshortcuts", "level",
    "modal", "multiline", "multiselectable", "pressed", "readonly", "required", "roledescription", "selected", "url",
    "value", "valuemax", "valuemin",
];

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| if value.is_null() { String::new() } else { value.to_string() }, String::from)
}

fn line(role: &str, name: &str, state: impl Fn(&str) -> String) -> String {
    let is_unset = |name: &str, value: &str| {
        matches!(value, "" | "false") || role == "spinbutton" && name.starts_with("valuem") && value == "0"
    };
    let states = STATES.iter().map(|name| (name, state(name))).filter(|(name, value)| !is_unset(name, value));
    format!("{role} {:?}{}", name.trim(), states.map(|(name, value)| format!(" {name}={value}")).collect::<String>())
}

fn add_chromes(all: &[Value], node: &Value, lines: &mut Vec<String>) {
    let role = text(&node["role"]["value"]);
    let property = |name: &str| {
        let mut properties = node["properties"].as_array().into_iter().flatten();
        properties.find(|it| text(&it["name"]).eq_ignore_ascii_case(name)).map(|it| text(&it["value"]["value"]))
    };
    let state = |name: &str| match name {
        "value" => property("valuetext").filter(|it| !it.is_empty()).unwrap_or(text(&node["value"]["value"])),
        "description" => text(&node["description"]["value"]),
        "level" if !matches!(role.as_str(), "heading" | "treeitem") => String::new(),
        _ => property(name).unwrap_or_default(),
    };
    if node["ignored"] == false && COMPARED.contains(&role.as_str()) {
        lines.push(line(&role, &text(&node["name"]["value"]), state));
    }
    // The parts of these are the browser's own.
    if !["Date", "DateTime", "InputTime"].contains(&role.as_str()) {
        let children = node["childIds"].as_array().into_iter().flatten();
        children.filter_map(|id| all.iter().find(|it| it["nodeId"] == *id)).for_each(|it| add_chromes(all, it, lines));
    }
}

fn add_ours(node: &Value, lines: &mut Vec<String>) {
    let role = text(&node["role"]);
    if COMPARED.contains(&role.as_str()) {
        lines.push(line(&role, &text(&node["name"]), |name| text(&node[name])));
    }
    node["children"].as_array().into_iter().flatten().for_each(|child| add_ours(child, lines));
}

#[test]
fn roles_names_and_states_are_those_of_chromes_tree() {
    let (chrome, site) = (Chrome::start(&[]), Site::start());
    let server = Server::bare(&["--browserUrl", &chrome.url(), "--experimentalStructuredContent"]);
    let page = server.open(site.page("/controls", include_str!("pages/controls.html")));
    let (mut ours, mut chromes) = (Vec::new(), Vec::new());
    add_ours(&server.call("take_snapshot", json!({"pageId": page})).structured["snapshot"], &mut ours);

    let cdp = chrome.cdp();
    let tree = cdp.call_in(&cdp.attach("/controls"), "Accessibility.getFullAXTree", json!({}));
    let nodes = tree["nodes"].as_array().unwrap();
    add_chromes(nodes, &nodes[0], &mut chromes);
    assert!(chromes.len() > 100);
    let only_in =
        |a: &[String], b: &[String]| a.iter().filter(|it| !b.contains(it)).cloned().collect::<Vec<_>>().join("\n");
    assert!(
        ours == chromes,
        "only ours:\n{}\n\nonly Chrome's:\n{}",
        only_in(&ours, &chromes),
        only_in(&chromes, &ours)
    );
}
