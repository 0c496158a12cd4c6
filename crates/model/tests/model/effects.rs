use super::*;

#[test]
fn a_fact_is_told_once() {
    let mut page = Page::default();
    let click = page.click("go");
    assert_eq!(page.fetch("save", None).answer("save", 200).reply(Some(click)).own, [Fact::Request(1)]);
    assert!(page.reply(None).earlier.is_empty());
}

#[test]
fn a_late_answer_is_earlier_for_the_next_action() {
    let mut page = Page::default();
    let first = page.click("books");
    page.fetch("list", None).at(1000).reply(Some(first));
    let second = page.at(1500).answer("list", 200).at(3000).click("games");
    let effects = page.reply(Some(second));
    assert_eq!((earlier(&effects), effects.own), (vec![(Fact::Request(1), "books".into())], vec![]));
}

#[test]
fn an_error_that_follows_the_effects_of_a_call_is_marked_as_late() {
    let mut page = Page::default();
    let click = page.click("go");
    page.log("error", "first", None).record.end_action();
    let effects = page.at(9000).log("error", "second", None).reply(Some(click));
    assert!(matches!(effects.earlier[..], [Earlier { fact: Fact::Logged(2), is_late: true, .. }]));
}

#[test]
fn only_the_problems_of_the_pages_own_work_are_told() {
    let mut page = Page::default();
    page.fetch("good", None).answer("good", 200).fetch("bad", None).answer("bad", 500);
    page.log("warn", "careful", None).log("error", "broken", None);
    assert_eq!(earlier(&page.reply(None)), [(Fact::Request(2), String::new()), (Fact::Logged(2), String::new())]);
}

#[test]
fn an_error_of_a_document_that_was_left_is_marked() {
    let mut page = Page::default();
    page.log("error", "broken", None);
    let reload = page.record.begin_action(ActionKind::Navigation, "reload".into());
    let effects = page.apply(Event::Input).apply(commit("/")).log("error", "anew", None).reply(Some(reload));
    assert!(matches!(effects.earlier[..], [Earlier { fact: Fact::Logged(1), is_of_old_document: true, .. }]));
    assert_eq!(effects.own.last(), Some(&Fact::Logged(2)));
}

#[test]
fn only_where_the_page_ended_up_is_told() {
    let mut page = Page::default();
    let click = page.click("go");
    page.send("/login", "document", None, None)
        .apply(commit("/login"))
        .apply(Event::MovedWithinDocument { url: "/home".into() });
    assert_eq!(page.reply(Some(click)).own, [Fact::Navigated { url: "/home".into(), request: Some(1) }]);
}

#[test]
fn nothing_is_taken_from_an_open_action() {
    let mut page = Page::default();
    let click = page.click("go");
    page.log("error", "broken", None);
    assert!(page.record.take_effects(page.now, None).earlier.is_empty());
    assert_eq!(page.reply(Some(click)).own, [Fact::Logged(1)]);
}

#[test]
fn a_warning_is_told_if_the_action_caused_it() {
    let mut page = Page::default();
    let click = page.click("add");
    assert_eq!(
        page.log("log", "adding", None).log("warn", "Low stock", None).reply(Some(click)).own,
        [Fact::Logged(2)]
    );
}

#[test]
fn a_missing_icon_is_not_told() {
    let mut page = Page::default();
    assert!(page.send("favicon.ico", "other", None, None).answer("favicon.ico", 404).reply(None).earlier.is_empty());
}

#[test]
fn a_request_that_fails_after_its_status_is_told_again() {
    let mut page = Page::default();
    let click = page.click("load");
    page.fetch("list", None).begin_answer("list", 204).at(500).reply(Some(click));
    page.change("list", RequestChange::Failed { time: None, failure: Failure::default() });
    assert_eq!(earlier(&page.reply(None)), [(Fact::Request(1), "load".into())]);
}

#[test]
fn the_error_of_a_long_timer_is_told_with_its_action() {
    let mut page = Page::default();
    let click = page.click("save");
    page.set_timer(1, 1500, Task::InputHandler).reply(Some(click));
    page.at(1500).timer(1, TimerChange::Firing).log("error", "Too late", None);
    assert_eq!(earlier(&page.reply(None)), [(Fact::Logged(1), "save".into())]);
}

#[test]
fn an_update_that_does_not_build_is_told_only_as_the_error() {
    let mut page = Page::default();
    let error = Fact::BuildError("Unexpected token".into());
    page.apply(Event::Fact(Fact::HotUpdate("app.js".into()))).apply(Event::Fact(error.clone()));
    assert_eq!(earlier(&page.reply(None)), [(error, String::new())]);
}

#[test]
fn the_end_of_a_download_belongs_to_the_action_that_began_it() {
    let download = |state| Fact::Download { id: "1".into(), download: Download { name: "bill.pdf".into(), state } };
    let mut page = Page::default();
    let export = page.click("export");
    page.apply(Event::Fact(download(DownloadState::Running))).reply(Some(export));
    let other = page.at(5000).click("other");
    let effects = page.apply(Event::Fact(download(DownloadState::Saved(None)))).reply(Some(other));
    assert_eq!(earlier(&effects), [(download(DownloadState::Saved(None)), "export".into())]);
}
