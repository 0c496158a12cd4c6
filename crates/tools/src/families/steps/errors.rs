//! `failOnErrors`.

use tabscope_page::{ActionId, Cursor, Fact, action, journal, logs};

use crate::failure::Explained;
use crate::prelude::*;
use crate::sections::request_line;
use crate::stack::Stack;

const MAX_LISTED: usize = 5;
/// For the requests of the last steps, which no later step would hear of.
const LATE_TIMEOUT: Duration = Duration::from_secs(3);

/// How far each page that the steps have used has been read, and the first action that was theirs.
#[derive(Default)]
pub struct ErrorWatch(Vec<(Arc<Page>, Cursor, ActionId)>);

impl ErrorWatch {
    /// What the page did before this does not count.
    pub fn follow(&mut self, page: &Arc<Page>) {
        self.follow_from(page, journal::end(page), journal::next_action(page));
    }

    fn follow_from(&mut self, page: &Arc<Page>, cursor: Cursor, action: ActionId) {
        if self.0.iter().all(|(known, ..)| !Arc::ptr_eq(known, page)) {
            self.0.push((page.clone(), cursor, action));
        }
    }

    /// The failure of a step that has run, if there has been an error since the step before.
    pub async fn check(&mut self, step: &Cx, is_last: bool) -> Option<Explained> {
        // A page that is new has done nothing before.
        step.page().iter().for_each(|page| self.follow_from(page, Cursor::default(), ActionId::default()));
        let mut lines = Vec::new();
        for (page, cursor, first_action) in &mut self.0 {
            if is_last {
                action::outlast_actions(page, *first_action, LATE_TIMEOUT).await;
            }
            for (fact, _) in journal::facts_since(page, cursor) {
                if lines.len() < MAX_LISTED {
                    lines.extend(error_line(page, fact).await);
                }
            }
        }
        let failure = Failure::new("The step ran, but the page then had errors, and failOnErrors is set:");
        if lines.is_empty() { None } else { Some(failure.details(lines).explain(|tool| step.offers(tool), None).await) }
    }
}

async fn error_line(page: &Arc<Page>, fact: Fact) -> Option<Untrusted> {
    match fact {
        Fact::Logged(id) => {
            let message = logs::message(page, id).filter(|message| message.is_uncaught())?;
            let stack = Stack::of(page, &message.stack).await;
            let place = stack.culprit().map(|position| phrase!(" at {}", position.place())).unwrap_or_default();
            Some(phrase!("msgid={id} {}{}", message.text().clip(300), place))
        }
        Fact::Request(id) => {
            let request = logs::request(page, id)?;
            let counts = request.has_failed() && !request.is_for_dev_server() && !request.is_for_default_icon();
            counts.then(|| request_line(&request))
        }
        _ => None,
    }
}
