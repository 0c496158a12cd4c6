use std::collections::BTreeMap;

use super::*;

fn clicked() -> (Page, ActionId) {
    let mut page = Page::default();
    let click = page.click("go");
    (page, click)
}

#[test]
fn a_short_timer_is_waited_for_until_it_has_run() {
    let (mut page, click) = clicked();
    assert!(page.set_timer(1, 300, Task::InputHandler).is_settling(click));
    assert!(!page.at(300).timer(1, TimerChange::Firing).timer(1, TimerChange::Over).is_settling(click));
}

#[test]
fn a_long_timer_is_only_named() {
    let (mut page, click) = clicked();
    assert!(!page.set_timer(1, 3000, Task::InputHandler).is_settling(click));
    let under_way = page.at(100).reply(Some(click)).under_way;
    assert!(matches!(under_way[..], [UnderWay::Timers { count: 1, remaining }] if remaining.as_millis() == 2900));
}

#[test]
fn a_chain_of_timers_is_followed_for_about_a_second() {
    let (mut page, click) = clicked();
    page.set_timer(1, 700, Task::InputHandler).at(700).timer(1, TimerChange::Firing).set_timer(2, 600, Task::Other);
    assert!(!page.timer(1, TimerChange::Over).is_settling(click));
}

#[test]
fn a_clock_that_the_action_started_is_given_up() {
    let (mut page, click) = clicked();
    page.set_timer(1, 50, Task::InputHandler);
    for tick in 1..3 {
        page.timer(tick, TimerChange::Firing).set_timer(tick + 1, 50, Task::Other).timer(tick, TimerChange::Over);
    }
    assert!(!page.is_settling(click));
}

#[test]
fn the_pages_own_timer_is_not_waited_for() {
    let (mut page, click) = clicked();
    assert!(!page.set_timer(1, 100, Task::Other).is_settling(click));
}

#[test]
fn a_request_is_waited_for_a_second() {
    let (mut page, click) = clicked();
    assert!(page.fetch("slow", None).at(900).is_settling(click));
    assert!(!page.at(1100).is_settling(click));
}

#[test]
fn a_body_of_open_length_is_a_stream() {
    let (mut page, click) = clicked();
    let effects = page.fetch("rsc", None).begin_answer("rsc", 200).at(1100).reply(Some(click));
    assert!(effects.own.is_empty() && matches!(effects.under_way[..], [UnderWay::Stream(_)]));
}

#[test]
fn a_timer_that_follows_a_response_is_waited_for() {
    let (mut page, click) = clicked();
    page.fetch("cart", None).at(400).answer("cart", 200);
    assert!(page.set_timer(1, 200, Task::Other).is_settling(click));
}

#[test]
fn a_timer_that_a_framework_sets_from_a_message_is_waited_for() {
    let (mut page, click) = clicked();
    assert!(page.at(20).set_timer(1, 200, Task::MessageHandler).is_settling(click));
}

#[test]
fn a_timer_that_was_cleared_is_not_named() {
    let (mut page, click) = clicked();
    page.set_timer(1, 9000, Task::InputHandler).timer(1, TimerChange::Over);
    assert!(page.reply(Some(click)).under_way.is_empty());
}

#[test]
fn the_timer_of_a_frozen_page_is_given_up() {
    let (mut page, click) = clicked();
    assert!(!page.set_timer(1, 300, Task::InputHandler).at(2400).is_settling(click));
}

#[test]
fn nothing_of_a_frame_that_has_gone_is_waited_for() {
    let (mut page, click) = clicked();
    page.set_timer(1, 300, Task::InputHandler).fetch("save", None);
    assert!(!page.apply(Event::SessionEnded(SessionId::default())).is_settling(click));
}

#[test]
fn a_throttled_page_gets_more_time_for_a_request() {
    let (mut page, click) = clicked();
    page.fetch("slow", None).at(3000);
    assert!(page.record.awaits_request(click, page.now, 4.0));
}

#[test]
fn a_picture_is_not_waited_for() {
    let (mut page, click) = clicked();
    assert!(!page.send("logo", "image", None, None).is_settling(click));
}

#[test]
fn only_a_script_of_the_pages_own_host_is_waited_for_longer() {
    let (mut page, click) = clicked();
    page.send("chunk", "script", None, None).at(2000);
    let awaits = |host: &str| page.record.awaits_script(click, &host.parse().unwrap(), page.now, 1.0);
    assert_eq!(["http://shop/", "http://blog/"].map(awaits), [true, false]);
}

#[test]
fn a_body_that_nobody_reads_is_not_waited_for() {
    let (mut page, click) = clicked();
    let headers = BTreeMap::from([("Content-Length".into(), "9".into())]).into();
    let response = Response { status: 200, headers, ..Response::default() }.into();
    page.fetch("ping", None).change("ping", RequestChange::Answered { response, session: SessionId::default() });
    assert!(!page.at(200).is_settling(click));
}
