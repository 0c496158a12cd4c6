use super::*;

fn commit(url: &str) -> Event {
    Event::Committed { url: url.into(), loader_id: url.into(), kept_documents: 3 }
}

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
