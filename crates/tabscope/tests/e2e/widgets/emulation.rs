//! Devices, places, permissions and HTTP credentials.

use serde_json::Value;

use super::*;

fn seen_under(arguments: Value, expression: &str) -> Value {
    let tab = Tab::new(&[]);
    tab.ok("emulate", arguments);
    tab.show("<meta name=viewport content=width=device-width>");
    tab.js(expression)
}

/// Wants `ada:s3cret-Word`.
fn guarded_url(site: &Site) -> String {
    site.route("/private", |request| match request.header("authorization") {
        Some("Basic YWRhOnMzY3JldC1Xb3Jk") => Response::html("Welcome"),
        _ => Response::html("Who?").status(401).header("WWW-Authenticate", "Basic realm=\"staff\""),
    })
}

const ACCOUNT: &str = "ada:s3cret-Word";
const LOCATE: &str = "<button onclick='navigator.geolocation.getCurrentPosition(log)'>Locate</button>";
const NOTIFICATIONS: &str = "(await navigator.permissions.query({name: 'notifications'})).state";

#[test]
fn a_device_has_its_size_its_touch_and_its_name() {
    let expression = "[innerWidth, navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent)]";
    assert_eq!(seen_under(json!({"device": "iPhone 15"}), expression), json!([393, true, true]));
}

#[test]
fn a_locale_sets_the_language_and_the_formats() {
    let seen = seen_under(json!({"locale": "de-DE"}), "[navigator.language, 1234.5.toLocaleString()]");
    assert_eq!(seen, json!(["de-DE", "1.234,5"]));
}

#[test]
fn a_time_zone_sets_the_clock() {
    assert_eq!(seen_under(json!({"timezone": "Asia/Tokyo"}), "new Date(0).getHours()"), 9);
}

#[test]
fn a_time_zone_that_does_not_exist_is_refused() {
    assert_has!(Tab::with("").err("emulate", json!({"timezone": "Mars/Base"})), "Write it like Europe/Berlin");
}

#[test]
fn media_and_reduced_motion_reach_style_rules() {
    let expression = "matchMedia('print and (prefers-reduced-motion)').matches";
    assert_eq!(seen_under(json!({"media": "print", "reducedMotion": true}), expression), true);
}

#[test]
fn a_permission_is_given_until_a_call_leaves_it_out() {
    let tab = Tab::with("");
    tab.ok("emulate", json!({"permissions": ["notifications"]}));
    assert_eq!(tab.js(NOTIFICATIONS), "granted");
    tab.ok("emulate", json!({}));
    assert_ne!(tab.js(NOTIFICATIONS), "granted");
}

#[test]
fn a_permission_that_the_page_lacks_names_the_argument() {
    assert_has!(Tab::with(LOCATE).click("\"Locate\""), "permissions: [\"geolocation\"]");
}

#[test]
fn a_challenge_names_the_argument_that_answers_it() {
    let tab = Tab::new(&[]);
    assert_has!(tab.call("navigate_page", json!({"url": guarded_url(&tab.site)})).text, "httpCredentials");
}

#[test]
fn credentials_answer_the_challenge_that_was_just_met() {
    let tab = Tab::new(&[]);
    let url = guarded_url(&tab.site);
    tab.call("navigate_page", json!({"url": url}));
    tab.ok("emulate", json!({"httpCredentials": ACCOUNT}));
    tab.ok("navigate_page", json!({"url": url}));
    assert_has!(tab.snapshot(), "Welcome");
}

#[test]
fn credentials_given_first_answer_the_next_origin() {
    let tab = Tab::new(&[]);
    tab.ok("emulate", json!({"httpCredentials": ACCOUNT}));
    tab.ok("navigate_page", json!({"url": guarded_url(&tab.site)}));
    assert_has!(tab.snapshot(), "Welcome");
}

#[test]
fn credentials_go_to_no_other_origin() {
    let (tab, other) = (Tab::with(""), Site::start());
    tab.ok("emulate", json!({"httpCredentials": ACCOUNT}));
    tab.call("navigate_page", json!({"url": guarded_url(&other)}));
    assert!(other.hits("/private") > 0);
    assert!(other.requests().iter().all(|request| request.header("authorization").is_none()));
}

#[test]
fn a_wrong_password_is_tried_once() {
    let tab = Tab::with("");
    tab.ok("emulate", json!({"httpCredentials": "ada:wrong-Word1"}));
    assert_has!(tab.call("navigate_page", json!({"url": guarded_url(&tab.site)})).text, "httpCredentials");
    assert_eq!(tab.site.requests().iter().filter(|it| it.header("authorization").is_some()).count(), 1);
}

#[test]
fn a_permission_ends_with_its_tab() {
    let tab = Tab::with("");
    let second = tab.open(tab.site.url("/"));
    tab.ok("emulate", json!({"pageId": second, "permissions": ["notifications"]}));
    tab.ok("close_page", json!({"pageId": second}));
    eventually("the end of the permission", || tab.js(NOTIFICATIONS) != "granted");
}

#[test]
fn credentials_as_an_object_are_refused() {
    let arguments = json!({"httpCredentials": {"username": "ada", "password": "s3cret-Word"}});
    assert_has!(Tab::with("").err("emulate", arguments), "USER:PASSWORD");
}
