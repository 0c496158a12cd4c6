use super::*;

#[test]
fn an_action_causes_nothing_before_its_input() {
    let mut page = Page::default();
    page.record.begin_action(ActionKind::Input, "click".into());
    assert_eq!(page.fetch("prefetch", None).cause_of("prefetch"), None);
}

#[test]
fn a_request_from_the_actions_timer_is_the_actions() {
    let mut page = Page::default();
    let click = page.click("search");
    page.set_timer(1, 300, Task::InputHandler).at(300).timer(1, TimerChange::Firing).fetch("find", Some("setTimeout"));
    assert_eq!(page.cause_of("find"), Some(click));
}

#[test]
fn a_request_from_the_pages_own_timer_is_nobodys() {
    let mut page = Page::default();
    page.click("idle");
    page.fetch("poll", Some("setInterval")).fetch("tick", Some("setTimeout"));
    assert_eq!([page.cause_of("poll"), page.cause_of("tick")], [None, None]);
}

#[test]
fn an_earlier_actions_timer_keeps_its_cause_during_a_later_action() {
    let mut page = Page::default();
    let first = page.click("first");
    page.set_timer(1, 5000, Task::InputHandler).at(4990).click("second");
    page.at(5000).timer(1, TimerChange::Firing).fetch("save", Some("setTimeout"));
    assert_eq!(page.cause_of("save"), Some(first));
}

#[test]
fn a_request_that_follows_a_response_has_that_ones_cause() {
    let mut page = Page::default();
    let first = page.click("first");
    page.fetch("user", None).at(2000).click("second");
    page.at(2010).answer("user", 200).fetch("orders", Some("await"));
    assert_eq!(page.cause_of("orders"), Some(first));
}

#[test]
fn a_long_poll_that_comes_round_during_an_action_is_nobodys() {
    let mut page = Page::default();
    page.fetch("poll1", Some("await")).at(9000).click("idle");
    assert_eq!(page.answer("poll1", 200).fetch("poll2", Some("await")).cause_of("poll2"), None);
}

#[test]
fn an_aborted_request_makes_no_poll_of_the_next() {
    let mut page = Page::default();
    let failure = Failure { canceled: true, ..Failure::default() };
    let click = page
        .fetch("api1", None)
        .change("api1", RequestChange::Failed { time: Some(0.0), failure })
        .at(9000)
        .click("go");
    assert_eq!(page.fetch("api2", None).cause_of("api2"), Some(click));
}

#[test]
fn a_long_poll_that_an_action_began_becomes_nobodys() {
    let mut page = Page::default();
    page.click("connect");
    page.fetch("poll1", Some("await")).record.end_action();
    assert_eq!(page.at(9000).answer("poll1", 200).fetch("poll2", Some("await")).cause_of("poll2"), None);
}

#[test]
fn a_timer_that_never_ends_does_not_take_a_later_actions_request() {
    let mut page = Page::default();
    page.click("first");
    let second = page.set_timer(1, 10, Task::InputHandler).at(10).timer(1, TimerChange::Firing).at(900).click("second");
    assert_eq!(page.fetch("save", None).cause_of("save"), Some(second));
}

#[test]
fn the_pages_interval_is_nobodys_after_the_actions_timer_has_fired() {
    let mut page = Page::default();
    page.click("search");
    page.set_timer(1, 10, Task::InputHandler).at(10).timer(1, TimerChange::Firing).timer(1, TimerChange::Over);
    assert_eq!(page.at(500).fetch("poll", Some("setInterval")).cause_of("poll"), None);
}

#[test]
fn a_request_from_a_timer_that_no_action_set_is_nobodys() {
    let mut page = Page::default();
    page.click("idle");
    assert_eq!(page.timer(0, TimerChange::Firing).fetch("poll", None).cause_of("poll"), None);
}

#[test]
fn so_is_what_that_timer_goes_on_with() {
    let mut page = Page::default();
    page.click("idle");
    page.timer(0, TimerChange::Firing).fetch("user", None).timer(0, TimerChange::Over);
    assert_eq!(page.at(300).answer("user", 200).fetch("orders", Some("await")).cause_of("orders"), None);
}

#[test]
fn an_action_within_another_is_part_of_it() {
    let mut page = Page::default();
    let outer = page.click("fill form");
    assert_eq!(page.record.begin_action(ActionKind::Input, "fill".into()), outer);
    page.record.end_action();
    assert_eq!(page.fetch("check", None).cause_of("check"), Some(outer));
}

#[test]
fn what_the_old_document_sends_is_not_the_navigations() {
    let mut page = Page::default();
    page.record.begin_action(ActionKind::Navigation, "reload".into());
    assert_eq!(page.apply(Event::Input).fetch("beacon", None).cause_of("beacon"), None);
}

#[test]
fn all_that_the_new_document_sends_is_the_navigations() {
    let mut page = Page::default();
    let reload = page.record.begin_action(ActionKind::Navigation, "reload".into());
    page.apply(Event::Input).apply(commit("/")).fetch("feed", Some("setInterval"));
    assert_eq!(page.cause_of("feed"), Some(reload));
}

#[test]
fn a_script_keeps_the_request_of_a_timer_that_was_not_reported() {
    let mut page = Page::default();
    let script = page.record.begin_action(ActionKind::Other, "script".into());
    page.apply(Event::Input).fetch("save", Some("setTimeout")).fetch("poll", Some("setInterval"));
    assert_eq!([page.cause_of("save"), page.cause_of("poll")], [Some(script), None]);
}

#[test]
fn a_worker_that_keeps_sending_by_itself_sends_for_nobody() {
    let mut page = Page::default();
    page.fetch("north", None).at(250).fetch("east", None).at(500).fetch("south", None).at(700).click("idle");
    assert_eq!(page.at(750).fetch("west", None).cause_of("west"), None);
}

#[test]
fn a_button_that_a_person_pressed_long_before_still_sends_for_the_click() {
    let mut page = Page::default();
    let click = page.fetch("tea", None).fetch("jam", None).fetch("cake", None).at(9000).click("add");
    assert_eq!(page.fetch("milk", None).cause_of("milk"), Some(click));
}

#[test]
fn what_a_timer_sends_after_its_dialog_is_the_answers() {
    let mut page = Page::default();
    page.click("save");
    let answer =
        page.set_timer(1, 50, Task::InputHandler).at(50).timer(1, TimerChange::Firing).at(3000).click("accept");
    assert_eq!(page.fetch("save", Some("setTimeout")).cause_of("save"), Some(answer));
}
