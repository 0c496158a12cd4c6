//! How the reply to an input ends.

use tabscope_page::Outcome;

use crate::acting::while_readable;
use crate::families::snapshot::add_snapshot;
use crate::prelude::*;

/// A page that does not say by then what has become of an input is busy, which the reply tells.
pub const READ_BACK_TIMEOUT: Duration = Duration::from_secs(2);

/// Says `done`, and adds the changed lines or the whole snapshot. The action has happened, so a failure to read them
/// does not fail the call.
pub async fn conclude(cx: &Cx, page: &Arc<Page>, done: impl Into<Untrusted>, include_snapshot: bool) -> Result {
    if page.has_crashed() {
        return Err(Failure::from(page.broken().await).after("The input was sent."));
    }
    cx.say(phrase!("{}{}", done, if page.has_ended() { ", and the page closed." } else { "" }));
    if include_snapshot {
        let snapshot = while_readable(page, add_snapshot(cx, page)).await;
        cx.with_answer(|answer| answer.shows_page = matches!(snapshot, Some(Ok(()))));
        snapshot
            .and_then(Result::err)
            .iter()
            .for_each(|it| cx.say(phrase!("No snapshot could be taken: {}", it.sentence())));
    } else {
        cx.read_changes(page).await;
    }
    Ok(())
}

/// For an action that is one event. If that opened a dialog or closed the page, it has done its job.
pub fn if_finished<T>(outcome: Outcome<T>) -> Option<T> {
    match outcome {
        Outcome::Done(value) | Outcome::Unverified(value) => Some(value),
        Outcome::Interrupted(_) => None,
    }
}
