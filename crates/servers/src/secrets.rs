//! Tells a page's client what a server holds, so that a secret is known before a reply could show it without its name.

use tabscope_channel::EventKind;
use tabscope_model::{Reveal, Role, Untrusted};
use tabscope_page::{Page, witness};
use url::Url;

use crate::record::{Runner, Trace};
use crate::work::value_of;

/// A variable whose name ends in one of these is a secret even if its value is a plain word.
const SECRET_ENDINGS: [&str; 7] = ["PASSWORD", "PASSWD", "_PASS", "_PWD", "PASSPHRASE", "SECRET", "SECRET_KEY"];
/// A shorter word turns up in too many other places.
const MIN_WORD_BYTES: usize = 6;

/// The runner's variables from the one at `first` on.
pub(crate) fn teach_variables(page: &Page, runner: &Runner, first: usize) {
    let is_secret_name = |name: &str| SECRET_ENDINGS.iter().any(|end| name.to_ascii_uppercase().ends_with(end));
    // A development password is often the name of the project, or of the database's user.
    let is_also_public = |word: &str| {
        let is_same = |(name, value): &(String, String)| {
            !is_secret_name(name)
                && (value == word || Url::parse(value).is_ok_and(|url| [url.username(), url.scheme()].contains(&word)))
        };
        runner.about.folder.contains(word) || runner.environment.iter().any(is_same)
    };
    // The shell's own name for its folder reads like a password's.
    for (name, value) in runner.environment.iter().skip(first).filter(|(name, _)| !["PWD", "OLDPWD"].contains(&&**name))
    {
        witness::tell(page, &Untrusted::with_role(value, Role::Field(name.as_str().into())));
        let url = Url::parse(value).ok();
        let word = url.as_ref().and_then(Url::password).or(is_secret_name(name).then_some(value));
        if let Some(word) = word.filter(|word| word.len() >= MIN_WORD_BYTES && !is_also_public(word)) {
            witness::tell_password(page, word);
        }
    }
}

/// An error may repeat the value of a query without the name of its column.
pub(crate) fn teach_queries(page: &Page, traces: &[&Trace]) {
    for (_, event) in traces.iter().flat_map(|trace| &trace.events) {
        if let EventKind::Query(query) = &event.kind {
            query.values.iter().filter(|value| value.is_text).for_each(|value| witness::tell(page, &value_of(value)));
        }
    }
}
