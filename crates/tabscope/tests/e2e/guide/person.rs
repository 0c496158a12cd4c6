//! A browser that tabscope attaches to, and the person who sits at it.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    fn of(value: &Value) -> Option<Self> {
        let side = |name: &str| value[name].as_f64();
        Some(Self { left: side("left")?, top: side("top")?, right: side("right")?, bottom: side("bottom")? })
    }

    pub fn middle(self) -> (f64, f64) {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    pub fn holds(self, other: Self) -> bool {
        self.left <= other.left && self.top <= other.top && self.right >= other.right && self.bottom >= other.bottom
    }

    pub fn moved(self, x: f64, y: f64) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    /// Whether this is a close fit around `inner`.
    pub fn rings(self, inner: Self) -> bool {
        let gaps = [inner.left - self.left, inner.top - self.top, self.right - inner.right, self.bottom - inner.bottom];
        gaps.iter().all(|gap| (-2.5..=6.5).contains(gap))
    }
}

/// One tab, as its person sees and works it.
pub struct Person {
    pub cdp: Arc<Cdp>,
    pub session: String,
}

impl Person {
    pub fn at(chrome: &Chrome, url_part: &str) -> Self {
        let cdp = Arc::new(chrome.cdp());
        let session = cdp.attach(url_part);
        Self { cdp, session }
    }

    pub fn call(&self, method: &str, params: Value) -> Value {
        self.cdp.call_in(&self.session, method, params)
    }

    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.cdp.eval(&self.session, expression)
    }

    /// Of the element that an expression gives.
    #[track_caller]
    pub fn rect(&self, element: &str) -> Rect {
        Rect::of(&self.eval(&format!("({element}).getBoundingClientRect().toJSON()"))).unwrap()
    }

    pub fn viewport(&self) -> Rect {
        Rect::of(&self.eval("({left: 0, top: 0, right: visualViewport.width, bottom: visualViewport.height})")).unwrap()
    }

    pub fn click_at(&self, (x, y): (f64, f64)) {
        self.cdp.click(&self.session, x, y);
    }

    #[track_caller]
    pub fn click(&self, element: &str) {
        self.click_at(self.rect(element).middle());
    }

    pub fn mouse(&self, kind: &str, (x, y): (f64, f64)) {
        let button = if kind == "mouseMoved" { "none" } else { "left" };
        self.call("Input.dispatchMouseEvent", json!({"type": kind, "x": x, "y": y, "button": button, "clickCount": 1}));
    }

    pub fn press(&self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "ArrowDown" => (40, ""),
            character => (character.to_uppercase().as_bytes()[0], character),
        };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text}),
            );
        }
    }

    pub fn write(&self, text: &str) {
        text.chars().for_each(|character| self.press(&character.to_string()));
    }

    /// What a function gives for the overlay's closed shadow root; `Null` if there is no overlay.
    pub fn in_overlay(&self, function: &str) -> Value {
        fn shadow(node: &Value) -> Option<&Value> {
            if node["localName"] == "tabscope-guide" {
                return Some(&node["shadowRoots"][0]["backendNodeId"]);
            }
            ["children", "shadowRoots"].iter().filter_map(|key| node[key].as_array()).flatten().find_map(shadow)
        }
        let document = self.call("DOM.getDocument", json!({"depth": -1, "pierce": true}));
        let Some(root) = shadow(&document["root"]) else { return Value::Null };
        let object = &self.call("DOM.resolveNode", json!({"backendNodeId": root}))["object"]["objectId"];
        let source = format!("function () {{ return ({function})(this) }}");
        let params = json!({"objectId": object, "functionDeclaration": source, "returnByValue": true});
        let answer = self.call("Runtime.callFunctionOn", params);
        assert!(answer["exceptionDetails"].is_null(), "{function}: {answer}");
        answer["result"]["value"].clone()
    }

    /// A part of the overlay, such as `.ring`, if it is shown.
    pub fn sees(&self, part: &str) -> Option<Rect> {
        Rect::of(&self.in_overlay(&format!(
            "root => [root.querySelector('{part}')].find(it => it?.checkVisibility())?.getBoundingClientRect().toJSON()"
        )))
    }

    pub fn sees_nothing(&self) -> bool {
        self.in_overlay("() => true").is_null()
    }

    #[track_caller]
    pub fn click_part(&self, part: &str) {
        self.click_at(self.sees(part).unwrap_or_else(|| panic!("{part} is not shown")).middle());
    }

    /// Waits until the ring is around the element, and the tip beside it within the viewport.
    #[track_caller]
    pub fn sees_guide_at(&self, what: &str, element: impl Fn() -> Rect) {
        eventually(&format!("the ring around {what}"), || self.sees(".ring").is_some_and(|ring| ring.rings(element())));
        let (tip, element, viewport) = (self.sees(".tip").unwrap(), element(), self.viewport());
        assert!(!tip.meets(element), "{what}: the tip {tip:?} covers {element:?}");
        assert!(viewport.holds(tip), "{what}: the tip {tip:?} leaves {viewport:?}");
    }

    #[track_caller]
    pub fn sees_guide_on(&self, element: &str) {
        self.sees_guide_at(element, || self.rect(element));
    }
}

/// A server with the guide tools, attached to a person's browser that shows one page.
pub struct Scene {
    pub server: Server,
    pub person: Person,
    pub page: u64,
    pub site: Site,
    pub chrome: Chrome,
}

impl Scene {
    pub fn showing(html: &str) -> Self {
        let (site, chrome) = (Site::start(), Chrome::start(&["--window-size=900,700"]));
        let server = attached(&chrome, &["--categoryGuide"]);
        let page = server.open(site.page("/app", format!("<!doctype html><meta charset=utf-8>{html}")));
        Self { person: Person::at(&chrome, "/app"), server, page, site, chrome }
    }

    #[track_caller]
    pub fn ok(&self, tool: &str, mut arguments: Value) -> String {
        arguments["pageId"] = self.page.into();
        self.server.ok(tool, arguments)
    }

    #[track_caller]
    pub fn err(&self, tool: &str, mut arguments: Value) -> String {
        arguments["pageId"] = self.page.into();
        self.server.err(tool, arguments)
    }

    /// Gives once the server has taken the call in.
    pub fn begin(&self, tool: &str, mut arguments: Value) -> Pending {
        arguments["pageId"] = self.page.into();
        let pending = self.server.begin(tool, arguments);
        self.server.eval(self.page, "() => 0");
        pending
    }

    pub fn visit(&self, url: &str) {
        self.ok("navigate_page", json!({"url": url}));
    }

    #[track_caller]
    pub fn highlight(&self, element: &str) {
        self.ok("highlight", json!({"uid": element, "tip": "Use this.", "nextLabel": "Next"}));
    }

    #[track_caller]
    pub fn wait(&self) -> Value {
        parsed(&self.ok("wait_for_action", json!({})))
    }

    #[track_caller]
    pub fn assert_nothing_yet(&self) {
        assert_eq!(parsed(&self.ok("wait_for_action", json!({"timeout": 150}))), json!({"timeout": true}));
    }
}

pub fn attached(chrome: &Chrome, flags: &[&str]) -> Server {
    Server::bare(&[&["--browserUrl", &chrome.url()], flags].concat())
}

/// The whole of a reply is one JSON value.
#[track_caller]
pub fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|_| panic!("not JSON: {text}"))
}

#[track_caller]
pub fn outcome(pending: Pending) -> Value {
    parsed(&pending.wait().text)
}

pub fn used(event: &str) -> Value {
    json!({"done": true, "by": "action", "event": event})
}

pub fn done_by(what: &str) -> Value {
    json!({"done": true, "by": what})
}

pub fn closed() -> Value {
    json!({"closed": true})
}
