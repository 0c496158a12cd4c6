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
