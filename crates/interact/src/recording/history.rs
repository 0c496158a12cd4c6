//! Tells a person's use of the address bar and the browser's buttons from a page's own navigations.

use std::time::Duration;

use tabscope_cdp::Event;
use tabscope_cdp::page::{FrameNavigated, FrameRequestedNavigation, FrameStartedNavigating, NavigatedWithinDocument};
use tabscope_model::Reveal;
use tabscope_page::Page;

use super::step::UserInput;

/// No event says that a script went back in the history. One that does so answers a step at once.
const REACTION_TIME: Duration = Duration::from_millis(300);

pub(super) struct History {
    /// The entries that a replay will have.
    urls: Vec<String>,
    place: usize,
    is_requested: bool,
    /// The navigation under way leads to an entry that exists.
    is_traversing: bool,
}

impl History {
    pub fn new(page: &Page) -> Self {
        Self { urls: vec![page.url().reveal().into_owned()], place: 0, is_requested: false, is_traversing: false }
    }

    pub fn hear(&mut self, page: &Page, event: Event, since_last_step: Duration) -> Option<UserInput> {
        let is_main = |frame_id: &str| frame_id == page.target_id();
        match event.method {
            FrameRequestedNavigation::METHOD => {
                let request = event.parse::<FrameRequestedNavigation>().filter(|it| is_main(&it.frame_id))?;
                self.is_requested = request.disposition == "currentTab";
            }
            FrameStartedNavigating::METHOD => {
                let start = event.parse::<FrameStartedNavigating>().filter(|it| is_main(&it.frame_id))?;
                let (is_reload, is_history) =
                    (start.navigation_type.starts_with("reload"), start.navigation_type.starts_with("history"));
                let is_own = std::mem::take(&mut self.is_requested) || is_history && since_last_step < REACTION_TIME;
                let at = |place: Option<usize>| place.filter(|at| is_history && self.urls.get(*at) == Some(&start.url));
                let (input, place) = match (at(self.place.checked_sub(1)), at(Some(self.place + 1))) {
                    _ if is_reload => (UserInput::Reload, Some(self.place)),
                    (Some(place), _) => (UserInput::Back, Some(place)),
                    (_, Some(place)) => (UserInput::Forward, Some(place)),
                    _ => (UserInput::Open(start.url.into()), None),
                };
                (self.is_traversing, self.place) = (place.is_some(), place.unwrap_or(self.place));
                return (!is_own).then_some(input);
            }
            FrameNavigated::METHOD => {
                let frame = event.parse::<FrameNavigated>().map(|it| it.frame).filter(|it| is_main(&it.id))?;
                self.arrive(frame.url + &frame.url_fragment);
            }
            NavigatedWithinDocument::METHOD => {
                self.arrive(event.parse::<NavigatedWithinDocument>().filter(|it| is_main(&it.frame_id))?.url);
            }
            _ => {}
        }
        None
    }

    fn arrive(&mut self, url: String) {
        const MAX_ENTRIES: usize = 1000;
        self.is_requested = false;
        if !std::mem::take(&mut self.is_traversing) && self.urls.get(self.place) != Some(&url) {
            self.urls.truncate((self.place + 1).min(MAX_ENTRIES));
            self.place = self.urls.len();
            self.urls.push(url);
        }
    }
}
