//! Lists of options, with and without roles.

use super::*;

/// A field with a floating list that `offer(labels)` fills. A click on an item calls `pick(label)`.
fn picker(field: &str, list_role: &str, item_role: &str, script: &str) -> Tab {
    Tab::with(&format!(
        "<div style=position:relative;width:300px><span id=shown></span>{field}
        <div id=list {list_role} hidden style=position:absolute;background:white;width:200px></div></div><script>
        const FRUIT = ['Apple', 'Pear', 'Pearl'];
        const offer = labels => {{ list.hidden = false; list.innerHTML = labels.map(it => `<div {item_role} style=height:30px;cursor:pointer>${{it}}</div>`).join('') }};
        let pick = label => {{ log(label); list.hidden = true; field.matches('input') ? field.value = label : field.textContent = label }};
        list.onclick = event => event.target !== list && pick(event.target.textContent);
        const search = () => offer(FRUIT.filter(it => it.startsWith(field.value)));
        {script}</script>"
    ))
}

const SEARCH: &str = "<input id=field role=combobox aria-label=Fruit aria-controls=list>";
const BUTTON: &str = "<div id=field role=combobox tabindex=0 aria-label=Fruit aria-controls=list>Choose</div>";
const FRUIT: &str = "\"Fruit\"";

fn select(script: &str) -> Tab {
    picker(BUTTON, "role=listbox", "role=option", &format!("field.onclick = () => offer(FRUIT); {script}"))
}

#[test]
fn the_option_with_the_whole_label_is_chosen() {
    let tab = picker(SEARCH, "role=listbox", "role=option", "field.oninput = search");
    assert_has!(tab.fill(FRUIT, "Pear"), "Successfully");
    assert_eq!(tab.js("logged"), json!(["Pear"]));
}

#[test]
fn options_without_roles_under_a_plain_input_are_chosen() {
    let tab = picker("<input id=field aria-label=Fruit>", "", "", "field.oninput = search");
    tab.fill(FRUIT, "Pear");
    assert_eq!(tab.js("logged"), json!(["Pear"]));
}

#[test]
fn slow_results_are_awaited() {
    let tab = picker(SEARCH, "role=listbox", "role=option", "field.oninput = () => setTimeout(search, 900)");
    tab.fill(FRUIT, "Apple");
    assert_eq!(tab.js("logged"), json!(["Apple"]));
}

#[test]
fn typed_text_is_not_called_a_choice() {
    let reply = picker(SEARCH, "role=listbox", "role=option", "field.oninput = search").fill(FRUIT, "Pe");
    assert_has!(reply, "no option was chosen", "[\"Pear\", \"Pearl\"]");
    assert_lacks!(reply, "Successfully");
}

#[test]
fn a_missing_option_is_refused_with_those_that_are_offered() {
    assert_has!(refused_fill(&select(""), FRUIT, "Fig"), "no option \"Fig\"", "\"Apple\"");
}

#[test]
fn a_disabled_option_is_refused() {
    let tab = picker(BUTTON, "role=listbox", "role=option aria-disabled=true", "field.onclick = () => offer(FRUIT)");
    assert_has!(refused_fill(&tab, FRUIT, "Pear"), "The option \"Pear\" is disabled");
}

#[test]
fn a_click_that_chose_nothing_is_unverified() {
    let reply = select("pick = () => list.hidden = true").fill(FRUIT, "Pear");
    assert_has!(reply, "unverified", "shows \"Choose\"");
}

#[test]
fn several_values_are_chosen() {
    let tab = select("pick = label => { log(label); shown.textContent = logged.join(', ') }");
    assert_has!(tab.fill(FRUIT, r#"["Pear", "Apple"]"#), "Successfully");
    assert_eq!(tab.js("logged"), json!(["Pear", "Apple"]));
}

#[test]
fn a_choice_is_confirmed_where_the_popup_asks_for_that() {
    let tab = select(
        "const commit = pick; let draft; pick = label => label === 'OK' ? commit(draft) : draft = label;
        field.onclick = () => { offer(FRUIT); list.insertAdjacentHTML('beforeend', '<button>OK</button>') }",
    );
    assert_has!(tab.fill(FRUIT, "Pear"), "Successfully");
    assert_eq!(tab.js("logged"), json!(["Pear"]));
}

#[test]
fn an_option_far_down_a_virtual_list_is_chosen() {
    let tab = select(
        "list.style.cssText += 'height:150px;overflow:auto';
        const draw = () => { const first = Math.floor(list.scrollTop / 30);
            list.firstChild.innerHTML = [0, 1, 2, 3, 4, 5].map(n => `<div role=option style='position:absolute;height:30px;top:${(first + n) * 30}px'>Room ${first + n}</div>`).join('') };
        field.onclick = () => { list.hidden = false; list.innerHTML = '<div style=height:9000px></div>'; draw() }; list.onscroll = draw",
    );
    tab.fill(FRUIT, "Room 212");
    assert_eq!(tab.js("logged"), json!(["Room 212"]));
}

#[test]
fn a_hidden_copy_of_the_list_is_passed_over() {
    let field = "<div id=field role=combobox tabindex=0 aria-label=Fruit aria-controls=copy>Choose</div>";
    let copy = "<div id=copy role=listbox style=height:0;overflow:hidden><div role=option>Pear</div></div>";
    let tab = picker(
        field,
        "",
        "",
        &format!("field.onclick = () => {{ offer(FRUIT); list.insertAdjacentHTML('afterbegin', '{copy}') }}"),
    );
    tab.fill(FRUIT, "Pear");
    assert_eq!(tab.js("logged"), json!(["Pear"]));
}

#[test]
fn slotted_options_are_chosen() {
    let tab = Tab::with(
        "<x-select id=host><template shadowrootmode=open><input role=combobox readonly aria-label=Fruit aria-controls=list>
        <div id=list role=listbox hidden style=position:absolute><slot></slot></div></template><div role=option>Apple</div><div role=option>Pear</div></x-select>
        <script>const [input, menu] = host.shadowRoot.children; input.onclick = () => menu.hidden = false;
        for (const option of host.children) option.onclick = () => { log(input.value = option.textContent); menu.hidden = true }</script>",
    );
    tab.fill("combobox \"Fruit\"", "Pear");
    assert_eq!(tab.js("logged"), json!(["Pear"]));
}

#[test]
fn a_question_that_a_choice_brings_up_is_left_open() {
    let tab = select(
        "const take = pick; pick = label => { take(label);
        list.insertAdjacentHTML('afterend', '<div role=dialog style=position:fixed;top:200px><button onclick=log(1)>Confirm</button></div>') }",
    );
    tab.fill(FRUIT, "Pear");
    assert_eq!(tab.js("logged"), json!(["Pear"]));
}

#[test]
fn search_text_under_a_list_that_ignored_the_click_is_unverified() {
    let tab = picker(SEARCH, "role=listbox", "role=option", "field.oninput = search; pick = () => {}");
    assert_has!(tab.fill(FRUIT, "Apple"), "unverified");
}

#[test]
fn a_longer_label_that_stays_is_not_taken_for_the_choice() {
    let tab = select("field.textContent = 'Pearl'; pick = () => list.hidden = true");
    assert_has!(tab.fill(FRUIT, "Pear"), "unverified");
}

#[test]
fn an_option_that_is_chosen_already_is_not_clicked() {
    let tab = select("field.textContent = 'Pear'");
    assert_has!(tab.fill(FRUIT, "Pear"), "Successfully");
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn a_command_under_a_search_field_is_not_run() {
    let tab = Tab::with(
        "<input role=combobox aria-label=Fruit aria-expanded=true aria-controls=list><div id=list role=listbox><p role=option onclick=log(1)>Delete all</div>",
    );
    assert_has!(tab.fill(FRUIT, "Delete all"), "no option was chosen", "a command");
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn the_options_of_a_hidden_select_are_not_what_the_widget_shows() {
    let tab = select(
        "field.insertAdjacentHTML('beforebegin', '<select aria-hidden=true style=position:absolute;width:1px;height:1px><option>Pear</select>')",
    );
    tab.fill("combobox \"Fruit\"", "Pear");
    assert_eq!(tab.js("logged"), json!(["Pear"]));
}

#[test]
fn a_list_that_filters_on_the_release_of_a_printable_key_offers_its_options() {
    let tab = picker(SEARCH, "role=listbox", "role=option", "field.onkeyup = ({key}) => key.length == 1 && search()");
    assert_has!(tab.fill(FRUIT, "Apple"), "Successfully");
    assert_eq!(tab.js("logged"), json!(["Apple"]));
}

#[test]
fn a_disabled_select_is_blamed_and_not_its_option() {
    let tab = Tab::with("<fieldset disabled><select aria-label=Size><option>S<option>L</select></fieldset>");
    let refusal = refused_fill(&tab, "\"Size\"", "L");
    assert_has!(refusal, "disabled");
    assert_lacks!(refusal, "option");
}
