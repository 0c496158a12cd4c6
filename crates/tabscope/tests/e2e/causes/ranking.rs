//! What `explain_steps` tells comes in the order of its causes.

use super::*;

/// The functions `label1`, `label2` and so on, each on its line, and their names.
fn labels(count: usize) -> (String, Vec<String>) {
    let names: Vec<_> = (1..=count).map(|number| format!("label{number}")).collect();
    (names.iter().map(|name| format!("function {name}(x) {{ return x }}\n")).collect(), names)
}

#[track_caller]
fn assert_in_order(reply: &str, parts: &[&str]) {
    let places: Vec<_> = parts.iter().map(|part| reply.find(part)).collect();
    assert!(places[0].is_some() && places.is_sorted(), "{parts:?} are not in order in {reply}");
}

#[test]
fn the_handler_and_what_it_calls_come_before_the_helpers_of_a_render() {
    let (functions, names) = labels(500);
    let tab = with_react_18(&format!(
        "{functions}function price(n) {{ return n }}
         function App() {{
           const [total, setTotal] = useState(0);
           [{}].map(label => label(true));
           return make('button', {{onClick: () => setTotal(price(100))}}, 'Go');
         }}",
        names.join(",\n")
    ));
    assert_in_order(
        &explain(&tab, &["Go"]),
        &["onClick (", "Also ran: price (", "Ran in renders: label1 (", " and 497 more"],
    );
}

#[test]
fn what_gave_the_written_value_comes_before_the_other_calls_of_the_handler() {
    let (functions, names) = labels(500);
    let script = format!(
        "{functions}function rate() {{ return 2 }}\nfunction price() {{ return rate() }}
         go.onclick = function pay() {{\n{}();\ngo.title = price();\n}}",
        names.join("();\n")
    );
    assert_in_order(
        &explain(&scripted("", &script), &["Go"]),
        &["pay (", "Also ran: price (", "rate (", " and 493 more"],
    );
}

#[test]
fn a_listener_that_changes_nothing_comes_first() {
    let (functions, names) = labels(30);
    let script = format!(
        "{functions}const table = [{}];\nfunction check() {{ table.forEach(it => it()) }}
         go.addEventListener('click', function save() {{ check() }})",
        names.join(",")
    );
    assert_in_order(&explain(&scripted("", &script), &["Go"]), &["Ran: save (", "check (", "label1 ("]);
}

#[test]
fn a_long_path_from_the_handler_is_whole() {
    let path: String = (1..12).map(|at| format!("function hop{at}() {{ hop{}() }}\n", at + 1)).collect();
    let tab = scripted("", &format!("{path}function hop12() {{ go.title = 'Done' }}\ngo.onclick = hop1"));
    assert_has!(explain(&tab, &["Go"]), "hop1 (app.js:1) > hop2 (line 2) > hop3 (line 3)", "> hop12 (line 12)\n");
}

#[test]
fn what_also_runs_when_nothing_is_done_comes_last() {
    let script = "function now() { return performance.now() }
        function tick() { clock.textContent = now() }
        setInterval(tick, 2);
        function price() { return 9 }
        go.onclick = function pay() { setTimeout(() => { go.title = price() }, 50) }";
    let reply = explain(&scripted("<p id=clock></p>", script), &["Go"]);
    assert_in_order(
        &reply,
        &["pay (", "Also ran: price (app.js:4)\n", "Meanwhile", "tick (", "repeating timer: now ("],
    );
}

#[test]
fn an_endless_animation_is_folded() {
    let script = "function draw() { go.dataset.at = performance.now(); requestAnimationFrame(draw) }
        draw();
        go.onclick = () => setTimeout(() => log(1), 200)";
    let reply = explain(&scripted("", script), &["Go"]);
    assert_has!(reply, "Meanwhile", "draw (app.js:1) > an animation frame > draw (line 1)\n");
    assert_eq!(reply.matches("an animation frame").count(), 1, "{reply}");
}
