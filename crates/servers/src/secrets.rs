//! Tells a page's client what a server holds, so that a secret is known before a reply could show it without its name.

use tabscope_channel::EventKind;
use tabscope_model::{Reveal, Role, Untrusted};
use tabscope_page::{Page, witness};
use url::Url;

use crate::record::{Runner, Trace};
use crate::work::value_of;

/// A variable whose name ends in one of these is a secret, even if its value is a plain word.
const PASSWORD_ENDINGS: [&str; 8] =
    ["PASSWORD", "PASSWD", "_PASS", "_PWD", "PASSPHRASE", "SECRET", "SECRET_KEY", "TOKEN"];
/// With one of these it is a secret if its value looks like none of a person's words.
const KEY_ENDINGS: [&str; 9] = ["KEY", "KEYS", "KEY_BASE", "APPID", "APP_ID", "SALT", "PEPPER", "AUTH", "CREDENTIALS"];
/// Frameworks put such variables into the page.
const PUBLIC_MARKS: [&str; 4] = ["PUBLIC", "PUBLISHABLE", "VITE_", "REACT_APP_"];
/// A shorter word turns up in too many other places.
const MIN_WORD_BYTES: usize = 6;
const MIN_KEY_BYTES: usize = 16;

fn ends_in(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|end| name.to_ascii_uppercase().ends_with(end))
}

/// Whether it is long and mixed, and neither a sentence nor a path.
fn could_be_key(text: &str) -> bool {
    let is_mixed = text.contains(|it: char| it.is_ascii_digit())
        || text.contains(char::is_uppercase) && text.contains(char::is_lowercase);
    text.len() >= MIN_KEY_BYTES && is_mixed && !text.contains(' ') && !text.starts_with(['/', '.', '~', '-'])
}

/// The parts of a value that are secret by themselves: each line of a key, and what makes an address a credential.
fn keys_in(name: &str, value: &str) -> Vec<String> {
    let mut keys: Vec<String> = match Url::parse(value).ok().filter(Url::has_host) {
        _ if PUBLIC_MARKS.iter().any(|mark| name.contains(mark)) => Vec::new(),
        Some(url) => {
            let is_credential = name.contains("HOOK") || name.contains("DSN") || ends_in(name, &PASSWORD_ENDINGS);
            let segments = url.path().split('/').chain([url.username()]).filter(|_| is_credential).map(String::from);
            segments.chain(url.query_pairs().map(|(_, value)| value.into_owned())).collect()
        }
        None if ends_in(name, &KEY_ENDINGS) || ends_in(name, &PASSWORD_ENDINGS) => {
            value.replace("\\n", "\n").split(['\n', ',']).map(|line| line.trim().into()).collect()
        }
        None => Vec::new(),
    };
    keys.retain(|key| could_be_key(key));
    keys
}

/// The runner's variables from the one at `first` on.
pub(crate) fn teach_variables(page: &Page, runner: &Runner, first: usize) {
    // A development password is often the name of the project, or of the database's user.
    let is_also_public = |word: &str| {
        let is_same = |(name, value): &(String, String)| {
            !ends_in(name, &PASSWORD_ENDINGS)
                && (value == word || Url::parse(value).is_ok_and(|url| [url.username(), url.scheme()].contains(&word)))
        };
        !could_be_key(word) && (runner.about.folder.contains(word) || runner.environment.iter().any(is_same))
    };
    // The shell's own name for its folder reads like a password's.
    for (name, value) in runner.environment.iter().skip(first).filter(|(name, _)| !["PWD", "OLDPWD"].contains(&&**name))
    {
        witness::tell(page, &Untrusted::with_role(value, Role::Field(name.as_str().into())));
        keys_in(name, value)
            .into_iter()
            .for_each(|key| witness::tell(page, &Untrusted::with_role(key, Role::Field("secret".into()))));
        let url = Url::parse(value).ok();
        let word = url.as_ref().and_then(Url::password).or(ends_in(name, &PASSWORD_ENDINGS).then_some(value));
        if let Some(word) = word.filter(|word| word.len() >= MIN_WORD_BYTES && !is_also_public(word)) {
            witness::tell_password(page, word);
        }
    }
}

/// An error may repeat the value of a query without the name of its column.
pub(crate) fn teach_queries(page: &Page, traces: &[&Trace]) {
    for (_, event) in traces.iter().flat_map(|trace| &trace.events) {
        if let EventKind::Query(query) = &event.kind {
            // SQLite takes a text in double quotes too, which stays in the statement.
            if query.error.is_some() {
                witness::tell(page, &query.sql.as_str().into());
            }
            query.values.iter().filter(|value| value.is_text).for_each(|value| witness::tell(page, &value_of(value)));
        }
    }
}
