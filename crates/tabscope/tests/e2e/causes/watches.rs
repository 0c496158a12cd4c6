//! `watch` for an element that a framework writes, or that the steps create.

use super::*;

fn watch(tab: &Tab, names: &[&str], uid: &str) -> String {
    tab.ok("explain_steps", json!({"steps": clicks(names), "watch": [uid]}))
}

#[test]
fn a_write_of_react_has_the_line_of_its_element() {
    let reply = watch(&App::open("react"), &["More"], "css=.total");
    assert_has!(reply, "Set the text of css=.total in a render of Shop at src/Shop.jsx:24", "set at src/Shop.jsx:18");
}

#[test]
fn so_has_one_of_vue() {
    let reply = watch(&App::open("vue"), &["Add"], "css=p");
    assert_has!(reply, "Set the text of css=p in a render of Counter at src/Counter.vue:4");
}

#[test]
fn a_removal_by_react_has_the_line_of_the_element() {
    let reply = watch(&App::open("react"), &["Save"], "button \"Append\"");
    assert_has!(reply, "Removed button \"Append\" in a render of Draft at src/Shop.jsx:35");
}

#[test]
fn an_element_that_react_creates_has_its_component() {
    let tab = with_react_18(
        "function Note() { return make('h2', null, 'Saved') }
         function App() {
           const [isShown, show] = useState(false);
           return make('div', null, make('button', {onClick: () => show(true)}, 'Go'), isShown && make(Note));
         }",
    );
    assert_has!(watch(&tab, &["Go"], "heading \"Saved\""), "Added heading \"Saved\" in a render of Note at ");
}

const CREATES: &str = "go.onclick = function warn() {
  go.title = 'Busy';
  const note = document.querySelector('h2') ?? document.createElement('h2');
  if (!note.isConnected) document.body.append(note);
  note.textContent += '!';
}";

#[test]
fn an_element_that_a_step_creates_has_the_lines_that_added_and_wrote_it() {
    let reply = watch(&scripted("", CREATES), &["Go"], "css=h2");
    assert_has!(reply, "Added css=h2 at app.js:4", "Set the text of css=h2 at app.js:5");
}

#[test]
fn it_is_watched_in_the_later_steps() {
    let reply = watch(&scripted("", CREATES), &["Go", "Go"], "css=h2");
    assert_has!(reply.split("2. click").nth(1).unwrap(), "Set the text of css=h2 at app.js:5");
}

#[test]
fn an_element_that_never_comes_is_said_to_be_missing() {
    assert_has!(watch(&scripted("", CREATES), &["Go"], "css=h3"), "No single element matched css=h3");
}

#[test]
fn the_ways_to_write_are_the_browsers_again_afterwards() {
    let tab = scripted("", CREATES);
    watch(&tab, &["Go"], "css=h2");
    assert_eq!(tab.js("String(Element.prototype.append).includes('[native code]')"), true);
}
