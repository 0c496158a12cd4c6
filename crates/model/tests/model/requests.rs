use std::collections::BTreeMap;

use super::*;

fn headers(name: &str, value: &str) -> Headers {
    BTreeMap::from([(name.into(), value.into())]).into()
}

fn on_the_wire(direction: Direction, status: u16, headers: Headers) -> RequestChange {
    RequestChange::WireHeaders(WireHeaders { direction, headers, status, blocked_cookies: Vec::new() })
}

fn redirect_to(url: &str) -> RequestChange {
    let (request, response) =
        (Request::new("GET".into(), url.into(), None), Response { status: 302, ..Response::default() });
    RequestChange::Began { request: request.into(), redirect: Some((response.into(), true)) }
}

#[test]
fn a_redirect_ends_one_request_and_begins_another_of_the_same_cause() {
    let mut page = Page::default();
    let click = page.click("open");
    page.fetch("old", None).record.end_action();
    let request = page.at(5000).change("old", redirect_to("http://shop/new")).request("old");
    assert_eq!((request.redirected_from, request.cause), (Some(1), Some(click)));
    assert_eq!(page.record.network().get(1).unwrap().status(), Some(302));
}

#[test]
fn headers_may_come_before_their_request() {
    let mut page = Page::default();
    page.change("cart", on_the_wire(Direction::Sent, 0, headers("Cookie", "id=7"))).fetch("cart", None);
    assert!(page.request("cart").headers.has("cookie"));
}

#[test]
fn late_headers_go_to_the_hop_that_they_are_of() {
    let mut page = Page::default();
    page.fetch("in", None).change("in", redirect_to("http://shop/home"));
    page.change("in", on_the_wire(Direction::Received, 302, headers("Set-Cookie", "id=7")));
    assert!(page.record.network().get(1).unwrap().response.as_ref().unwrap().headers.has("set-cookie"));
    assert_eq!(page.request("in").status(), None);
}

#[test]
fn the_status_on_the_wire_outranks_that_of_the_cache() {
    let mut page = Page::default();
    page.fetch("list", None).change("list", on_the_wire(Direction::Received, 304, Headers::default()));
    assert_eq!(page.answer("list", 200).request("list").status(), Some(304));
}

#[test]
fn a_request_that_is_left_behind_is_aborted_and_has_not_failed() {
    let request = Page::default().fetch("slow", None).apply(commit("/next")).request("slow");
    assert!(request.failure.as_ref().unwrap().canceled && !request.has_failed());
}

#[test]
fn a_document_that_has_content_and_does_not_commit_is_a_download() {
    let mut page = Page::default();
    let click = page.click("export");
    let failure = Failure { canceled: true, ..Failure::default() };
    page.send("bill", "document", None, None).begin_answer("bill", 200);
    assert!(!page.record.network().became_download(click));
    assert!(page.change("bill", RequestChange::Failed { time: None, failure }).record.network().became_download(click));
}

#[test]
fn a_later_request_overtakes_only_one_of_the_same_path() {
    let mut page = Page::default();
    page.fetch("items1", None).fetch("user", None).fetch("items2", None);
    for (id, time) in [("items2", 1.0), ("user", 2.0), ("items1", 3.0)] {
        page.change(id, RequestChange::Finished { time, transferred: None });
    }
    assert_eq!(["items1", "user"].map(|id| page.request("items2").overtook(&page.request(id))), [true, false]);
}

#[test]
fn the_attributes_of_a_cookie_are_no_cookies() {
    let cookies = headers("Set-Cookie", "id=7; Path=/\ntheme=dark; Max-Age=9").cookies();
    let pairs: Vec<_> = cookies.iter().map(|(name, value)| format!("{}={}", name.reveal(), value.reveal())).collect();
    assert_eq!(pairs, ["id=7", "theme=dark"]);
}
