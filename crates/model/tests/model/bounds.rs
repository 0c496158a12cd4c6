use super::*;

#[test]
fn the_frames_of_many_sockets_stay_within_the_budget() {
    let mut page = Page::default();
    for socket in (0..40).map(|number| format!("socket{number}")) {
        page.send(&socket, "websocket", None, None);
        for size in [1; 200].into_iter().chain([4000; 200]) {
            let message = StreamMessage {
                direction: Direction::Received,
                kind: "text".into(),
                data: "x".repeat(size).into(),
                time: 0.0,
            };
            page.change(&socket, RequestChange::Message(message));
        }
    }
    let kept = page.record.network().kept(true);
    let bytes: usize = kept.entries.iter().flat_map(|socket| &socket.messages).map(|message| message.data.len()).sum();
    assert!(bytes <= 12 << 20 && kept.entries.len() + kept.dropped == 40, "{bytes}");
}

#[test]
fn a_flood_of_errors_does_not_push_out_a_new_tab() {
    let mut page = Page::default();
    page.apply(Event::Fact(Fact::TabOpened { target_id: "tab".into() }));
    (0..5000).for_each(|number| _ = page.log("error", &number.to_string(), None));
    let effects = page.reply(None);
    assert!(matches!(effects.earlier[0].fact, Fact::TabOpened { .. }));
    assert_eq!((effects.earlier.len() <= 1000, effects.earlier.len() + effects.dropped), (true, 5001));
}

#[test]
fn an_error_outlasts_a_flood_of_messages() {
    let mut page = Page::default();
    page.log("error", "broken", None);
    (0..5000).for_each(|number| _ = page.log("log", &number.to_string(), None));
    let kept = page.record.console().kept(false);
    assert_eq!((kept.entries[0].is_error(), kept.entries.len() + kept.dropped), (true, 5001));
    assert!(kept.entries.len() <= 3000);
}

#[test]
fn the_logs_keep_only_the_last_documents() {
    let mut page = Page::default();
    for url in ["/a", "/b", "/c", "/d"] {
        page.apply(commit(url)).log("log", url, None);
    }
    let texts =
        |with_earlier| Vec::from_iter(page.record.console().kept(with_earlier).entries.iter().map(|it| it.text()));
    assert_eq!(texts(true), ["/b", "/c", "/d"]);
    assert_eq!(texts(false), ["/d"]);
}
