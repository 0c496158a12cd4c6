use super::*;

/// A click that sets a timer, whose trial ends with `has_changed`.
fn try_timer(page: &mut Page, has_changed: bool) {
    page.click("zoom");
    page.set_timer(1, 500, Task::InputHandler).record.begin_trial(&[]);
    page.timer(1, TimerChange::Firing).timer(1, TimerChange::Over).record.ripen_trial();
    page.record.end_trial(has_changed, &[]);
}

fn is_timer_excused(page: &mut Page) -> bool {
    let click = page.click("zoom");
    page.set_timer(2, 500, Task::InputHandler).record.excuse_quiet_timers(click);
    !page.is_settling(click)
}

#[test]
fn a_timer_is_excused_once_it_has_been_quiet() {
    let mut page = Page::default();
    try_timer(&mut page, false);
    assert!(is_timer_excused(&mut page));
}

#[test]
fn one_effect_outweighs_any_number_of_quiet_runs() {
    let mut page = Page::default();
    [false, true, false].into_iter().for_each(|has_changed| try_timer(&mut page, has_changed));
    assert!(!is_timer_excused(&mut page));
}

#[test]
fn a_trial_that_nobody_ended_proves_nothing_quiet() {
    let mut page = Page::default();
    page.click("zoom");
    page.set_timer(1, 500, Task::InputHandler).record.begin_trial(&[]);
    page.timer(1, TimerChange::Firing).timer(1, TimerChange::Over).record.abandon_trial(false);
    assert!(!is_timer_excused(&mut page));
}

#[test]
fn a_hot_update_ends_what_was_learned() {
    let mut page = Page::default();
    try_timer(&mut page, false);
    assert!(!is_timer_excused(page.apply(Event::Fact(Fact::HotUpdate("app.js".into())))));
}

fn fade(elapsed: u64) -> Animation {
    let (elapsed, left) = (Duration::from_millis(elapsed), Duration::from_millis(300 - elapsed));
    Animation { origin: Origin::of(&"fade"), elapsed, left }
}

#[test]
fn an_animation_is_waited_for_as_far_as_it_changed_the_page() {
    let mut record = Record::default();
    record.begin_trial(&[fade(0)]);
    record.end_trial(true, &[fade(50)]);
    record.end_trial(false, &[fade(200)]);
    record.end_trial(false, &[]);
    assert_eq!([10, 60].map(|elapsed| record.until_quiet(&fade(elapsed)).as_millis()), [40, 0]);
}

#[test]
fn an_animation_that_ends_with_a_change_is_waited_for_whole() {
    let mut record = Record::default();
    record.begin_trial(&[fade(0)]);
    record.end_trial(true, &[]);
    assert_eq!(record.until_quiet(&fade(10)).as_millis(), 290);
}

#[test]
fn what_came_before_a_timer_fired_is_not_its_effect() {
    let mut page = Page::default();
    page.click("zoom");
    page.set_timer(1, 500, Task::InputHandler).record.begin_trial(&[]);
    page.fetch("save", None).answer("save", 200).timer(1, TimerChange::Firing).timer(1, TimerChange::Over);
    page.record.ripen_trial();
    page.record.end_trial(false, &[]);
    assert!(is_timer_excused(&mut page));
}

#[test]
fn a_timer_that_fires_during_a_look_is_judged_by_the_next() {
    let mut page = Page::default();
    page.click("zoom");
    page.set_timer(1, 500, Task::InputHandler).record.begin_trial(&[]);
    page.record.ripen_trial();
    page.timer(1, TimerChange::Firing).timer(1, TimerChange::Over).record.end_trial(false, &[]);
    page.record.ripen_trial();
    page.record.end_trial(true, &[]);
    assert!(!is_timer_excused(&mut page));
}
