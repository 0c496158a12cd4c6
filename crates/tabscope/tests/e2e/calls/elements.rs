//! The code behind an element, or behind a point of a canvas.

use super::*;

#[test]
fn the_last_writer_of_a_text_is_told_with_its_values() {
    let script = "go.onclick = function pay() {\n  out.textContent = 'First';\n  const due = 3 * 7;\n  out.textContent = `Due: ${due}`;\n}";
    let writer = ask(&clicked("<p id=out>", script), json!({"uid": "css=p"}));
    assert_in_order(
        &writer,
        &[
            "The app wrote the text of <p#out>, in action 2",
            "pay (app.js:1)",
            "line 4:",
            "where due = 21",
            "due = 3 * 7",
        ],
    );
}

#[test]
fn a_fields_value_is_a_write() {
    let tab = clicked("<input id=city>", "const name = () => 'Oslo';\ngo.onclick = () => { city.value = name() }");
    assert_has!(
        ask(&tab, json!({"uid": "css=input"})),
        "The app wrote the value of <input#city>",
        "city.value = name() → \"Oslo\""
    );
}

#[test]
fn a_write_through_a_library_has_the_apps_line() {
    let tab = scripted(
        "<p id=out></p><script src=/node_modules/dom.js></script>",
        "go.onclick = () => {\n  setText(out, 6 * 7);\n}",
    );
    tab.site.route("/node_modules/dom.js", |_| {
        Response::script("function setText(node, text) { node.textContent = text }")
    });
    reload_recorded(&tab);
    go(&tab);
    assert_has!(ask(&tab, json!({"uid": "css=p"})), "line 2: setText(out, 6 * 7)");
}

#[test]
fn an_element_that_was_filled_before_it_was_added_has_its_text_traced() {
    let script = "go.onclick = () => {\n  const row = document.createElement('p');\n  row.textContent = (19.9 * 3).toFixed(2);\n  document.body.append(row);\n}";
    assert_in_order(
        &ask(&clicked("", script), json!({"uid": "css=p"})),
        &["put <p> into the document", "line 4", "(line 3)", "\"59.70\""],
    );
}

#[test]
fn a_write_in_a_shadow_tree_is_seen() {
    let tab = clicked(
        "<div id=host></div>",
        "const root = host.attachShadow({mode: 'open'}); root.innerHTML = '<h1>Old</h1>';\ngo.onclick = () => { root.firstChild.textContent = 'New' }",
    );
    assert_has!(ask(&tab, json!({"uid": "heading \"New\""})), "wrote the text of <h1>", "app.js:2");
}

#[test]
fn an_element_that_no_script_wrote_is_said_to_be_so() {
    assert_has!(ask(&clicked("<h1>Shop</h1>", ""), json!({"uid": "css=h1"})), "No script has written to it");
}

const DOTS: &str = "const pen = board.getContext('2d');
function dot(colour, left) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(left, 20, 10, 0, 7);
  pen.fill();
}
go.onclick = () => { pen.scale(2, 2); dot('red', 20); dot('blue', 60) }";
const BOARD: &str = "<canvas id=board width=400 height=200 style='width: 200px'></canvas>";

#[test]
fn a_point_of_a_scaled_canvas_leads_to_the_call_that_drew_it() {
    let drawn = ask(&clicked(BOARD, DOTS), json!({"uid": "css=canvas", "x": 20, "y": 20}));
    assert_has!(
        drawn,
        "That point is #ff0000",
        "arc(20, 20, 10, 0, 7) fill()",
        "dot (app.js:2)",
        "colour = \"red\", left = 20",
        "line 6: pen.fill()"
    );
    assert_lacks!(drawn, "left = 60");
}

#[test]
fn an_empty_point_is_said_to_be_so() {
    assert_has!(
        ask(&clicked(BOARD, DOTS), json!({"uid": "css=canvas", "x": 150, "y": 80})),
        "transparent",
        "No drawing"
    );
}

#[test]
fn a_point_of_an_endless_animation_has_its_values() {
    let script = "const pen = board.getContext('2d'); var turns = 0;
        function bar(left) { pen.fillRect(left, 0, 1, 200) }
        (function frame() { for (let left = 0; left < 400; left++) bar(left); turns++; requestAnimationFrame(frame) })()";
    let tab = recorded(BOARD, script);
    eventually("many frames", || tab.js("turns").as_u64() > Some(30));
    assert_has!(ask(&tab, json!({"uid": "css=canvas", "x": 100, "y": 5})), "fillRect(200, 0, 1, 200)", "left = 200");
}

#[test]
fn a_point_needs_a_canvas() {
    assert_has!(
        clicked("", "").err("inspect_calls", json!({"uid": "css=button", "x": 1, "y": 1})),
        "x and y are for a canvas"
    );
}

#[test]
fn what_is_typed_takes_the_place_of_the_apps_value() {
    let tab = clicked("<input id=note>", "go.onclick = () => { note.value = 'kept' }");
    tab.fill("css=input", "typed");
    assert_has!(ask(&tab, json!({"uid": "css=input"})), "the browser or a tool wrote the value");
}

#[test]
fn the_padding_of_a_canvas_is_not_part_of_its_picture() {
    let script = "go.onclick = () => pad.getContext('2d').fillRect(0, 0, 50, 50)";
    let tab = clicked("<canvas id=pad style='padding: 60px'></canvas>", script);
    assert_has!(ask(&tab, json!({"uid": "css=canvas", "x": 70, "y": 70})), "That point is #000000");
}
