//! Waiting for a page to show something.

use tabscope_page::wait::{Condition, Finding, Unmet, WantedState};

use super::navigation::time_limit;
use super::snapshot::add_outcome_of_wait;
use crate::action::{ElementState, WaitFor};
use crate::prelude::*;

const UNREAD_FRAME: &str = "One or more frames could not be read, and were not searched.";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

pub fn tools() -> Vec<Tool> {
    let description = "Wait until one of the texts shows, and all else that is given holds.";
    vec![
        Tool::on_page(WAIT_FOR, &NAVIGATION, description, wait_for)
            .positional(&["pageId", "text"])
            .access(Access::Watch)
            .read_only(),
    ]
}

impl ElementState {
    fn wanted(self) -> (WantedState, &'static str) {
        match self {
            Self::Visible => (WantedState::Visible, "visible"),
            Self::Hidden => (WantedState::Hidden, "hidden"),
            Self::Enabled => (WantedState::Enabled, "enabled"),
            Self::Disabled => (WantedState::Disabled, "disabled"),
            Self::Checked => (WantedState::Checked, "checked"),
            Self::Unchecked => (WantedState::Unchecked, "unchecked"),
        }
    }
}

impl WaitFor {
    fn check(&self) -> Result {
        let mut texts = self.text.iter().chain(&self.text_gone).chain(&self.url).peekable();
        let fault = match () {
            () if self.uid.is_none() && (self.state.is_some() || self.value.is_some()) => "state and value need a uid",
            () if texts.peek().is_none() && self.uid.is_none() => "give text, textGone, url or uid",
            () if texts.any(|text| text.trim().is_empty()) => "an empty text would match any page",
            () => return Ok(()),
        };
        Err(Failure::invalid_arguments(WAIT_FOR, fault))
    }

    fn element(&self) -> Untrusted {
        Untrusted::from(self.uid.clone().unwrap_or_default()).clip(200)
    }

    fn confirmations(&self, page: &Page) -> Vec<Untrusted> {
        let state = self.state.map(|state| state.wanted().1).or(self.value.is_none().then_some("visible"));
        let sentences = [
            (!self.text.is_empty()).then(|| phrase!("Element matching one of {} found.", listed(&self.text))),
            (!self.text_gone.is_empty()).then(|| phrase!("None of {} is on the page.", listed(&self.text_gone))),
            self.url.as_ref().map(|_| phrase!("The URL is {}.", page.url().clip(300))),
            self.uid.as_ref().and(state).map(|state| phrase!("The element {} is {state}.", self.element())),
            self.value.as_ref().map(|_| phrase!("The element {} has that value.", self.element())),
        ];
        sentences.into_iter().flatten().collect()
    }

    fn explain(&self, unmet: &Unmet, page: &Page) -> Untrusted {
        match unmet {
            Unmet::Text { has_hidden_match, .. } => {
                let hidden = if *has_hidden_match { " A hidden match exists, which a person cannot see." } else { "" };
                phrase!("None of {} is on {}.{hidden}", listed(&self.text), page.url().clip(200))
            }
            Unmet::StillThere(text) => phrase!("{} is still on the page.", Untrusted::from(text).clip(200).quoted()),
            Unmet::Url => phrase!("The URL is {}.", page.url().clip(300)),
            Unmet::NoElement => phrase!("The element {} is not on the page.", self.element()),
            Unmet::State(instead) => phrase!("The element {} is {instead}.", self.element()),
            Unmet::Value(None) => phrase!("The element {} has another text.", self.element()),
            Unmet::Value(Some(value)) => phrase!("The element {} holds {}.", self.element(), value.clip(200).quoted()),
        }
    }
}

fn listed(texts: &[String]) -> Untrusted {
    Untrusted::from(serde_json::Value::from(texts).to_string()).clip(500)
}

async fn wait_for(cx: Cx, page: Arc<Page>, args: WaitFor) -> Result {
    args.check()?;
    let condition = Condition {
        texts: args.text.clone(),
        gone: args.text_gone.clone(),
        counts_hidden: args.visible == Some(false),
        url: args.url.clone(),
        element: args.uid.clone(),
        state: args.state.map(|state| state.wanted().0),
        value: args.value.clone(),
    };
    let time_limit = time_limit(args.timeout).unwrap_or(page.stretch(DEFAULT_TIMEOUT));
    let (masker, mut last) = (cx.masker(), Finding::default());
    let counts = |wanted: &str, context: &Untrusted| masker.may_confirm(wanted, context);
    let Ok(outcome) =
        tokio::time::timeout(time_limit, tabscope_page::wait::until(&page, &condition, &mut last, counts)).await
    else {
        return Err(timed_out(&page, &args, &last, time_limit).await);
    };
    outcome?;
    args.confirmations(&page).into_iter().for_each(|sentence| cx.say(sentence));
    if last.lacks_frame && !args.text_gone.is_empty() {
        cx.say(UNREAD_FRAME);
    }
    if cx.is_step() { Ok(()) } else { add_outcome_of_wait(&cx, &page, &args.text).await }
}

async fn timed_out(page: &Arc<Page>, args: &WaitFor, last: &Finding, time_limit: Duration) -> Failure {
    let Finding { unmet, lacks_frame } = last;
    let waited = format!("Timed out after waiting {}ms.", time_limit.as_millis());
    if !page.responds(Duration::from_secs(1)).await {
        return Failure::stuck(page).after(waited);
    }
    let causes = [waited.into()].into_iter().chain(unmet.iter().map(|unmet| args.explain(unmet, page)));
    let failure = Failure::new(Untrusted::join(causes.chain(lacks_frame.then(|| UNREAD_FRAME.into())), " "));
    if unmet.iter().any(|it| matches!(it, Unmet::Text { has_canvas: true, has_hidden_match: false })) {
        let advice =
            format!("The page has a canvas, and text drawn there is only in a picture: call {TAKE_SCREENSHOT}.");
        return failure.next_with(TAKE_SCREENSHOT, advice);
    }
    failure.next_with(
        TAKE_SNAPSHOT,
        format!("Call {TAKE_SNAPSHOT} to see what is there, or wait again with a longer timeout."),
    )
}
