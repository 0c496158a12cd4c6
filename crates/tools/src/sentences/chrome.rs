//! The errors of the connection, the guards and a script.

use tabscope_chrome::{Error, Rule};
use tabscope_reply::phrase;

use crate::failure::{Failure, FailureKind};

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        tabscope_page::Error::from(error).into()
    }
}

pub(super) fn failure(error: Error) -> Failure {
    match error {
        Error::Cdp(cause) if cause.is_disconnection() => failure(Error::BrowserGone),
        Error::BrowserGone => Failure::new("The browser exited or disconnected.")
            .next("The next call starts it or connects again; open your page anew then."),
        Error::Cdp(cause) => {
            let failure = Failure::new(phrase!("{cause}."));
            if cause.is_about_a_change() {
                failure
                    .of_kind(FailureKind::NotReady)
                    .next("The page changed during the call; check it before repeating that.")
            } else if cause.is_about_arguments() {
                failure.next("Check the arguments against that reason.")
            } else {
                failure.next("Update the browser, or name another with --executablePath.")
            }
        }
        Error::Start(cause) => super::start::failure(cause),
        Error::NotAUrl(address) => Failure::new(phrase!("{} is not a full URL.", address.clip(200).quoted()))
            .next("Begin it with https://, http:// or file://."),
        Error::ScriptUrl => {
            Failure::new("A javascript: URL leads nowhere.").next("Evaluate the code as a script instead.")
        }
        Error::Forbidden { subject, rule } => {
            Failure::new(phrase!("{} is not allowed: the server runs with {}.", subject.clip(200), flag_of(rule)))
        }
        Error::Unguarded(refusal) => {
            refusal.mark_reported();
            let cause = refusal.cause;
            Failure::new(phrase!(
                "{cause}. The URL guards rely on that command, so the page or worker that needed it was stopped."
            ))
            .next(
                "Update the browser, or use one (and a proxy, if there is one) that allows the command. \
                     --executablePath names another.",
            )
        }
        Error::Script { text, stack } => Failure::new(text.clip(2000)).with_stack(stack),
        Error::UnexpectedAnswer(why) => Failure::new(format!("The page gave an unexpected answer: {why}.")),
        Error::BadBase64(why) => Failure::new(format!("The browser sent bad base64: {why}.")),
        Error::Upload { path, why } => Failure::new(format!("Cannot send {} to the browser: {why}.", path.display())),
    }
}

fn flag_of(rule: Rule) -> &'static str {
    match rule {
        Rule::Blocked => "--blockedUrlPattern",
        Rule::NotAllowed => "--allowedUrlPattern",
        Rule::NoScripts => "--javascriptEvaluation=false",
        Rule::NoFiles => "--fileNavigations=false",
        Rule::SecretsFile => "--secrets, and this is its file",
    }
}
