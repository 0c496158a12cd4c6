use serde_json::json;

use super::*;

#[test]
fn a_click_that_cannot_land_says_which_condition_failed_and_does_nothing() {
    let tab = Tab::with(
        "<style>@keyframes run { to { margin-left: 900px } }</style>
        <button disabled>Off</button><button aria-disabled=true>Resting</button><button id=fading>Fading</button>
        <button style=pointer-events:none>Numb</button><button style='position:fixed;left:-500px'>Outside</button>
        <p><button style='animation:run 1s linear infinite alternate'>Runner</button></p>
        <p style=position:relative><button>Under</button><span id=banner style='position:absolute;inset:-4px'><b>We use cookies</b></span></p>
        <script>addEventListener('click', event => log(event.target.innerText))</script>",
    );
    let fading = tab.uid(1, "Fading");
    tab.js("fading.hidden = true");
    for (uid, reason) in [
        ("button \"Off\"", "disabled"),
        ("button \"Resting\"", "disabled"),
        (&fading, "not visible"),
        ("button \"Numb\"", "pointer-events: none"),
        ("button \"Outside\"", "outside the viewport"),
        ("button \"Under\"", "covered by <span#banner> \"We use cookies\""),
    ] {
        assert_has!(tab.err("click", json!({"uid": uid})), "Failed to interact with the element with uid", reason);
    }
    assert_eq!(tab.js("logged"), json!([]));
    // It may be caught at a turning point, but nothing else is ever clicked.
    let reply = tab.call("click", json!({"uid": "button \"Runner\""}));
    assert_eq!(tab.js("logged"), if reply.is_error { json!([]) } else { json!(["Runner"]) }, "{}", reply.text);
}

#[test]
fn a_click_is_trusted_and_scrolls_as_a_person_would() {
    let tab = Tab::new(&[]);
    let report = "<script>addEventListener('click', event => top.postMessage(event.isTrusted && event.composedPath()[0].id, '*'))</script>";
    tab.site.page("/inner", format!("<div style=height:500px></div><button id=framed>Framed</button>{report}"));
    tab.site.page(
        "/middle",
        format!("<div style=height:400px></div><iframe style='scale:.8' src=/inner></iframe>{report}"),
    );
    tab.show(&format!(
        "<header style='position:fixed;inset:0 0 auto;height:45vh;background:#eee;z-index:1'></header><div style=height:50vh></div>
        <div style='height:80px;overflow:auto'><div style=height:900px></div><button id=inner>Inner</button></div>
        <div style=height:2000px></div>
        <iframe style='transform:perspective(600px) rotateY(25deg) rotate(20deg)' width=400 height=250 src={}></iframe>
        <div id=host><template shadowrootmode=open><button id=shadow><slot></slot></button></template>Slotted</div>
        <label id=label><input id=box type=checkbox style='position:absolute;clip:rect(0,0,0,0)'>Styled</label>
        <div style=height:2000px></div>{report}<script>onmessage = event => log(event.data)</script>",
        tab.site.cross_site_url("/middle")
    ));
    for uid in ["button \"Framed\"", "button \"Inner\"", "button \"Slotted\"", "checkbox \"Styled\""] {
        tab.click(uid);
    }
    eventually("the clicks", || tab.js("logged.length") == 5);
    assert_eq!(
        tab.js("[logged[0], logged[1], logged.slice(3), box.checked]"),
        json!(["framed", "inner", ["label", "box"], true])
    );
}

#[test]
fn a_stale_uid_never_acts_and_says_why() {
    let tab = Tab::with("<button id=a onclick=log(this.innerText)>Delete Ada</button><button id=b>Other</button>");
    let (first, second) = (tab.uid(1, "Delete Ada"), tab.uid(1, "Other"));
    let quietly = |function: &str| tab.ok("evaluate_script", json!({"function": function, "waitForStableDom": false}));
    quietly("() => { a.innerText = 'Delete Bob'; b.replaceWith(b.cloneNode(true)) }");
    assert_has!(
        tab.err("click", json!({"uid": first})),
        "relabelled",
        "button \"Delete Ada\" is now button \"Delete Bob\""
    );
    assert_eq!(tab.js("logged"), json!([]));
    tab.click(&first);
    assert_eq!(tab.js("logged"), json!(["Delete Bob"]));
    assert_has!(tab.err("click", json!({"uid": second})), "no longer exists on the page", "removed");
    tab.ok("navigate_page", json!({"url": tab.site.cross_site_url("/")}));
    tab.snapshot();
    assert_has!(tab.err("click", json!({"uid": first})), "no longer exists on the page", "navigated");
}

#[test]
fn hovering_double_clicking_points_and_options() {
    let tab = Tab::new(&["--experimentalVision"]);
    tab.show(
        "<style>#menu a { display: none } #menu:hover a { display: inline }</style>
        <button style='position:fixed;left:300px;top:200px' onclick=log('point')>Spot</button>
        <div id=menu><button>Menu</button><a href=#profile>Profile</a></div><button ondblclick=log('double')>Twice</button>
        <select aria-label=Size onchange=log(this.value)><option>Small<option value=l>Large</select>",
    );
    assert_has!(tab.ok("hover", json!({"uid": "button \"Menu\""})), "Successfully hovered", "link \"Profile\"");
    tab.ok("click", json!({"uid": "button \"Twice\"", "dblClick": true}));
    assert_has!(tab.ok("click_at", json!({"x": 310, "y": 208})), "on <button> \"Spot\"");
    assert_has!(tab.err("click_at", json!({"x": 9000, "y": 1})), "outside the viewport");
    tab.click("option \"Large\"");
    assert_eq!(tab.js("logged"), json!(["double", "point", "l"]));
}

#[test]
fn a_drag_drops_once_with_html_or_pointer_events() {
    let tab = Tab::with(
        "<style>div { height: 60px; margin: 20px; user-select: none }</style>
        <div draggable=true ondragstart=\"event.dataTransfer.setData('text/plain', 'card')\">Card</div>
        <div ondragover=event.preventDefault() ondrop=\"log('dropped ' + event.dataTransfer.getData('text/plain'))\">Bin</div>
        <div id=piece>Piece</div><div id=slot>Slot</div>
        <script>piece.onpointerdown = () => { let moves = 0; onpointermove = () => moves++;
          onpointerup = event => { onpointerup = null; log(moves > 2 && document.elementFromPoint(event.x, event.y).id) } }</script>",
    );
    let drag = |from: &str, to: &str| {
        tab.call("drag", json!({"from_uid": format!("\"{from}\""), "to_uid": format!("\"{to}\"")}))
    };
    assert_has!(drag("Card", "Bin").text, "Successfully dragged");
    assert_has!(drag("Piece", "Slot").text, "let go over");
    assert_has!(drag("Card", "Slot").text, "does not accept the drop");
    assert_eq!(tab.js("logged"), json!(["dropped card", "slot"]));
}

#[test]
fn scrolling_tells_the_position_and_whether_more_follows() {
    let tab = Tab::with(
        "<div id=list style='height:100px;overflow:auto'><p>First</p><div style=height:500px></div></div><div style=height:3000px></div><p>Last",
    );
    let scroll = |arguments| tab.ok("scroll", arguments);
    assert_has!(
        scroll(json!({"uid": "\"First\"", "deltaY": 150})),
        "Scrolled <div#list>: y=150 of",
        "More follows below"
    );
    assert_has!(scroll(json!({"deltaY": 400})), "Scrolled the page: y=400 of");
    assert_eq!(tab.js("[list.scrollTop, scrollY]"), json!([150, 400]));
    assert_has!(scroll(json!({"uid": "\"Last\""})), "in view");
    assert_has!(scroll(json!({"deltaY": 99_999})), "This is the end");
    assert_has!(scroll(json!({})), "Nothing moved");
}

#[test]
fn a_click_follows_an_element_that_moves_under_it_and_never_hits_what_takes_its_place() {
    let tab = Tab::with(
        "<form><input name=matches aria-label=Email onblur=\"error.textContent = 'Invalid'\"><h1 id=error></h1>
        <button type=button onclick=log('sent')>Send</button></form>
        <button onclick=this.remove()>Once</button><button onclick=log('under')>Under</button>
        <iframe sandbox srcdoc='<input type=checkbox aria-label=Inert>'></iframe>",
    );
    tab.fill("textbox \"Email\"", "ada");
    tab.click("button \"Send\"");
    assert_has!(tab.ok("click", json!({"uid": "button \"Once\"", "dblClick": true})), "there was no second");
    assert_eq!(tab.js("logged"), json!(["sent"]));
    let sandboxed = tab.click("checkbox \"Inert\"");
    assert_has!(sandboxed, "\"Inert\" checked");
    assert_lacks!(sandboxed, "Console error");
}

#[test]
fn a_control_whose_row_now_shows_another_item_is_refused() {
    let tab = Tab::with(
        "<table><tr><th>No<th>Name<th><tr><td>1<td id=who>Alice<td><button>Remove</button><tr><td>2<td>Bob<td><button>Remove</button></table>
        <div><span id=what>Invoice 1</span><button>Pay</button></div><div><span>Invoice 2</span><button>Pay</button></div>",
    );
    let uids = [tab.uid(1, "Remove"), tab.uid(1, "Pay")];
    uids.iter().for_each(|uid| drop(tab.click(uid)));
    tab.js("(who.textContent = 'Bob', what.textContent = 'Invoice 9')");
    for (uid, was) in uids.iter().zip(["1 Alice", "Invoice 1"]) {
        assert_has!(tab.err("click", json!({"uid": uid})), "relabelled", was);
    }
}
