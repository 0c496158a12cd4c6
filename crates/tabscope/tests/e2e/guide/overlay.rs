//! The overlay, by geometry and hit tests.

use serde_json::json;

use super::person::*;
use crate::support::*;

const SAVE: &str = r#"button "Save""#;

fn resize(person: &Person, width: u32, height: u32) {
    let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
    person.call("Emulation.setDeviceMetricsOverride", metrics);
}

#[test]
fn it_follows_its_element() {
    let scene = Scene::showing(
        r#"<body style="height:4000px"><div id=box style="margin:1500px auto 0;width:300px;height:200px;overflow:auto">
        <div id=list style="padding:600px 40px"><button id=save>Save</button></div></div>"#,
    );
    let person = &scene.person;
    scene.highlight(SAVE);
    assert!(person.sees(".ring").unwrap().rings(person.rect("save")), "drawn by the time of the reply");
    assert!(person.viewport().holds(person.rect("save")) && person.rect("box").holds(person.rect("save")));
    for change in [
        "scrollBy(0, 90)",
        "box.scrollBy(0, 40)",
        "save.style.width = '160px'",
        "save.animate({translate: '30px 20px'}, {duration: 150, fill: 'forwards'}).finished.then(() => 0)",
        "list.innerHTML = '<p></p><button id=save>Save now</button>'",
        "list.innerHTML = '<button style=\"margin-left:50px\">Save now</button>'; window.save = list.firstChild; 0",
    ] {
        person.eval(change);
        person.sees_guide_on("save");
    }
    resize(person, 500, 600);
    person.sees_guide_on("save");

    // Out of its container's view it has no ring, and the tip leads back to it.
    person.eval("box.scrollTo(0, 0)");
    eventually("the ring to go", || person.sees(".ring").is_none());
    assert!(person.viewport().holds(person.sees(".tip").unwrap()));
    person.click_part(".back");
    person.sees_guide_on("save");
    person.click("save");
    assert_eq!(scene.wait(), used("click"));

    // One row among its like, after the whole list is drawn again.
    person.eval(
        "window.draw = () => list.innerHTML = ['Tea', 'Jam', 'Egg'].map(it => `<p>${it} <button>Edit</button>`).join('');
        draw(); window.jam = () => list.querySelectorAll('button')[1]; 0",
    );
    scene.highlight(scene.server.eval(scene.page, "() => jam()")["uid"].as_str().unwrap());
    person.eval("draw(); box.scrollBy(0, 15)");
    person.sees_guide_on("jam()");
    person.click("jam()");
    assert_eq!(scene.wait(), used("click"));
}

#[test]
fn the_tip_stays_in_the_viewport_and_off_the_element() {
    let scene = Scene::showing("<button id=save>Save</button>");
    let person = &scene.person;
    let tips =
        ["Here.".to_owned(), "A long tip that goes on. ".repeat(75), "x".repeat(400), "保存を押します。".repeat(20)];
    let places = [
        "left:0;top:0",
        "right:0;top:0",
        "left:0;bottom:0",
        "right:0;bottom:0",
        "left:45%;top:45%",
        "left:0;top:0;height:100%;width:120px",
        "left:0;top:40%;width:100%",
    ];
    for (width, height) in [(900, 600), (340, 480)] {
        resize(person, width, height);
        for tip in &tips {
            scene.ok("highlight", json!({"uid": SAVE, "tip": tip, "nextLabel": "Next"}));
            for place in places {
                person.eval(&format!("save.style = 'position:fixed;{place}'"));
                person.sees_guide_on("save");
                let tip = person.sees(".tip").unwrap();
                assert!(
                    tip.holds(person.sees(".next").unwrap()) && tip.holds(person.sees(".text").unwrap()),
                    "{place}"
                );
            }
        }
    }
}

#[test]
fn it_works_in_frames_shadow_roots_and_under_a_strict_policy() {
    let scene = Scene::showing("");
    let (person, site) = (&scene.person, &scene.site);
    let button = "position:absolute;left:20px;top:30px;width:80px;height:24px";
    let inner = site.page("/inner", format!("<button style='{button}'>Save</button>"));
    let frame =
        |url: &str, style: &str| format!("<iframe id=frame src='{url}' style='position:absolute;{style}'></iframe>");
    site.page("/middle", frame(&inner, "left:10px;top:10px;border:0;width:130px;height:80px"));
    let outer =
        frame(&site.cross_site_url("/middle"), "left:200px;top:1500px;border:4px solid;padding:6px;height:110px");
    scene.visit(&site.page("/outer", format!("<!doctype html><body style='height:4000px'>{outer}")));
    let in_frames = || {
        let Rect { left, top, .. } = person.rect("frame");
        Rect { left: 40.0, top: 50.0, right: 120.0, bottom: 74.0 }.moved(left, top)
    };
    scene.highlight(SAVE);
    person.sees_guide_at("a button two frames down", in_frames);
    person.eval("scrollBy(0, 70)");
    person.sees_guide_at("the frame after scrolling", in_frames);
    assert_lacks!(scene.ok("take_snapshot", json!({})), "Use this.");
    // The browser routes input to a frame by what it last drew.
    eventually("the click to reach the frame", || {
        person.click_at(in_frames().middle());
        parsed(&scene.ok("wait_for_action", json!({"timeout": 500}))) == used("click")
    });

    let script = "for (const mode of ['open', 'closed']) {
        const root = document.body.appendChild(document.createElement('p')).attachShadow({mode});
        window[mode + 'Field'] = Object.assign(root.appendChild(document.createElement('input')), {ariaLabel: mode});
    }
    window.violations = 0;
    addEventListener('securitypolicyviolation', () => violations++);";
    site.route("/app.js", move |_| Response::script(script));
    scene.visit(&site.route("/strict", |_| {
        let policy = "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";
        Response::html("<!doctype html><body><script src=/app.js></script>").header("Content-Security-Policy", policy)
    }));
    for mode in ["open", "closed"] {
        let field = format!("{mode}Field");
        scene.highlight(&format!(r#"textbox "{mode}""#));
        person.sees_guide_on(&field);
        person.click(&field);
        person.write("ab");
        person.click(&field);
        scene.assert_nothing_yet();
        person.press("Enter");
        assert_eq!(scene.wait(), used("change"));
    }
    assert_eq!(person.eval("violations"), 0);
}

#[test]
fn its_buttons_work_above_modal_dialogs_and_popovers() {
    let scene = Scene::showing(
        r#"<style>dialog > :not(:last-child) {margin-bottom:30px} dialog {overflow:hidden; translate:10px 10px}</style>
        <button id=plain>Plain</button>
        <dialog id=modal closedby=any><p>Sure?</p><div><button id=save>Save</button></div></dialog>
        <div id=menu popover><button id=item>Rename</button></div>
        <div id=sheet popover=manual style="width:100%;height:100%"></div>
        <script>heard = []; for (const type of ['pointerdown', 'click', 'focusin'])
          document.addEventListener(type, () => heard.push(type), true)</script>"#,
    );
    let person = &scene.person;
    let reaches_tip = || {
        let (x, y) = person.sees(".next").unwrap().middle();
        person.eval(&format!("document.elementFromPoint({x}, {y}).localName")) == "tabscope-guide"
    };
    for (holder, show, name, id) in
        [("modal", "showModal", SAVE, "save"), ("menu", "showPopover", r#"button "Rename""#, "item")]
    {
        person.eval(&format!("modal.close(); {holder}.{show}(); heard = []"));
        let before = person.rect(holder);
        scene.highlight(name);
        person.sees_guide_on(id);
        assert_eq!(person.rect(holder), before);
        person.click_part(".next");
        assert_eq!(scene.wait(), done_by("next"));
        assert_eq!(person.eval(&format!("[{holder}.checkVisibility(), heard]")), json!([true, []]));
    }

    // What opens later does not bury it.
    person.eval("menu.hidePopover()");
    scene.highlight(r#"button "Plain""#);
    for change in ["sheet.showPopover()", "sheet.hidePopover(); modal.showModal()", "modal.remove()"] {
        person.eval(change);
        eventually(change, || person.sees(".next").is_some() && reaches_tip());
    }
    person.click_part(".close");
    assert_eq!(scene.wait(), closed());
}

#[test]
fn it_and_the_app_leave_each_other_alone() {
    let scene = Scene::showing(
        r#"<style id=rules media=print>
          * {color:red !important; font-size:40px !important; letter-spacing:9px !important; direction:rtl !important}
          html {transform:translate(-20px, 30px); zoom:1.25} :not(:defined), [popover] {display:none !important}
        </style>
        <button id=save onclick="this.after('Saved')">Save</button>
        <p style="margin-top:250px"><button id=other onclick="window.clicked = true">Other</button>"#,
    );
    let person = &scene.person;
    let state = || {
        let page = "[document.body.outerHTML, document.documentElement.scrollHeight, Object.keys(window), document.activeElement.id]";
        let snapshots = [false, true].map(|verbose| scene.ok("take_snapshot", json!({"verbose": verbose})));
        (person.eval(page), person.rect("other"), snapshots)
    };
    let look = || {
        let tip = person.sees(".tip").unwrap();
        let style = "root => (it => [it.color, it.fontSize, it.letterSpacing, it.direction])(getComputedStyle(root.querySelector('.text')))";
        (person.in_overlay(style), (tip.right - tip.left).round(), (tip.bottom - tip.top).round())
    };
    let before = state();
    scene.highlight(SAVE);
    assert_eq!(state(), before);
    person.click("other");
    assert_eq!(person.eval("clicked"), true);

    let plain = look();
    person.eval("rules.media = 'all'");
    person.sees_guide_on("save");
    assert_eq!(look(), plain);

    let effects = scene.ok("click", json!({"uid": SAVE}));
    assert_has!(effects, "Saved");
    assert_lacks!(effects, "Use this.", "Next", "Guide");
    assert_eq!(scene.wait(), used("click"));
    assert_lacks!(scene.ok("list_console_messages", json!({})), "tabscope", "aria-hidden");
}

#[test]
fn the_tip_is_text_for_every_reader() {
    let scene = Scene::showing(
        "<a href=#1>One</a> <a href=#2>Two</a> <span id=save role=button tabindex=0>Save</span> <a id=last href=#3>Three</a>",
    );
    let person = &scene.person;
    let show = |tip: &str| scene.ok("highlight", json!({"uid": SAVE, "tip": tip, "nextLabel": "<i>On</i>"}));
    let markup = "<img src=x onerror=\"document.title = 'run'\"> & '${1}' `\\";
    show(&format!("2 of 5: {markup}"));
    let texts = "root => ['.text', '.next', '.progress', 'img, i'].map(it => root.querySelector(it)?.textContent)";
    assert_eq!(person.in_overlay(texts), json!([markup, "<i>On</i>", "2 of 5", null]));

    let tree = person.call("Accessibility.getFullAXTree", json!({}));
    let nodes = tree["nodes"].as_array().unwrap().iter().filter(|node| node["ignored"] == false);
    let spoken: Vec<_> = nodes.map(|node| json!([node["role"]["value"], node["name"]["value"]])).collect();
    for wanted in [["alert", ""], ["StaticText", markup], ["button", "Close the guide"], ["button", "<i>On</i>"]] {
        assert!(spoken.contains(&json!(wanted)), "{wanted:?} in {spoken:?}");
    }

    let prefer = |name: &str, value: &str| {
        person.call("Emulation.setEmulatedMedia", json!({"features": [{"name": name, "value": value}]}));
    };
    let brightness = r"root => ['color', 'backgroundColor'].map(it => +getComputedStyle(root.querySelector('.tip'))[it].match(/\d+/)[0] > 128)";
    for (scheme, ink_and_paper) in [("light", [false, true]), ("dark", [true, false])] {
        prefer("prefers-color-scheme", scheme);
        assert_eq!(person.in_overlay(brightness), json!(ink_and_paper));
    }
    let animation = "root => getComputedStyle(root.querySelector('.ring'), '::after').animationName";
    assert_eq!(person.in_overlay(animation), "pulse");
    prefer("prefers-reduced-motion", "reduce");
    assert_eq!(person.in_overlay(animation), "none");

    let is_close_on_left = || person.sees(".close").unwrap().left < person.sees(".text").unwrap().left;
    assert!(!is_close_on_left());
    show("اضغط على زر الحفظ");
    assert!(is_close_on_left());

    let focus_after_tab = || {
        person.press("Tab");
        person.in_overlay("root => root.activeElement?.className ?? document.activeElement.id")
    };
    assert_eq!([(); 4].map(|()| focus_after_tab()), ["save", "next", "close", "last"]);
    for (keys, reply) in [
        (&["Tab", "Enter"][..], used("click")),
        (&["Tab", "Tab", "Enter"], done_by("next")),
        (&["Tab", "Tab", "Escape"], closed()),
    ] {
        person.eval("last.focus()");
        show("Press it.");
        keys.iter().for_each(|key| person.press(key));
        assert_eq!(scene.wait(), reply, "{keys:?}");
    }
}
