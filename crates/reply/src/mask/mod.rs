//! Finds the secrets in a text: by the name before them, by their shape, and by their value.
//!
//! Finding gives ranges, and nothing outside those is ever changed.

mod bytes;
mod cookies;
mod escapes;
mod fields;
mod find;
mod groups;
mod known;
mod names;
mod pieces;
mod placeholders;
mod pool;
mod secrets;
mod shapes;
mod shown;
mod values;

use std::ops::Range;

use base64::prelude::*;
use escapes::Decoded;
use fields::Scanner;
pub(crate) use find::Find;
pub(crate) use known::Known;
use names::{Kind, kind_of};
pub use placeholders::{MASK, SECRET_OPENING, is_secret_name};
pub(crate) use secrets::MAX_SECRET_BYTES;
pub use secrets::Secrets;
pub use shown::Suspicion;
use tabscope_model::Role;
use values::Setting;

/// JSON in a string of JSON in a URL is three layers of escapes.
const MAX_LAYERS: usize = 3;

/// One pass of masking: with what was known when it began, and learning as it goes.
pub(crate) struct Finder<'a> {
    secrets: &'a Secrets,
    known: Option<std::sync::Arc<Known>>,
}

impl<'a> Finder<'a> {
    pub fn new(secrets: &'a Secrets) -> Self {
        Self { secrets, known: Some(secrets.known()) }
    }

    /// One that does not look for remembered values, for text that nobody is shown.
    pub fn learner(secrets: &'a Secrets) -> Self {
        Self { secrets, known: None }
    }

    /// Whether a new one would find the same.
    pub fn is_current(&self) -> bool {
        self.known.as_ref().is_some_and(|known| self.secrets.is_current(known))
    }

    /// The secrets in `text`, in order and apart.
    pub fn find(&self, text: &str, role: &Role) -> Vec<Find> {
        let mut found = Vec::new();
        match role {
            _ if text.is_empty() => return found,
            Role::Password | Role::Credential => return vec![Find::unremembered(0..text.len())],
            Role::Field(name) | Role::Variable(name) | Role::Doubtful(name) => {
                for kind in name.lines().filter_map(kind_of) {
                    Scanner::new(text, &mut found).judge_whole(kind, Setting::Field);
                }
                // A guess hides the value where it stands, and teaches nothing.
                if matches!(role, Role::Doubtful(_)) && values::could_be_secret(Kind::Token, text, Setting::Field) {
                    found.push(Find::unremembered(0..text.len()));
                }
            }
            Role::Header(name) => self.find_in_header(&name.to_ascii_lowercase(), text, &mut found),
            Role::Cookie { name, is_http_only } => {
                found.extend(cookies::find_in_value(text, name, 0..text.len(), *is_http_only))
            }
            Role::Plain | Role::Json | Role::Source | Role::Sent | Role::Public => {}
        }
        if let (Role::Variable(_) | Role::Doubtful(_), Some(known)) = (role, &self.known) {
            pieces::find_slices(known, text, &mut found);
        }
        self.find_in_layers(text, *role == Role::Sent, MAX_LAYERS, &mut found);
        found.sort_unstable_by_key(|find| (find.range.start, std::cmp::Reverse(find.range.end), find.quote.is_empty()));
        found.dedup_by(|next, find| {
            let overlaps = next.range.start < find.range.end;
            if overlaps {
                find.range.end = find.range.end.max(next.range.end);
            }
            overlaps
        });
        found
    }

    /// Only remembered secrets. Any few bytes of binary data may look like a name.
    pub fn find_known(&self, text: &str) -> Vec<Find> {
        let mut found = Vec::new();
        self.known.iter().for_each(|known| known.find(text, &mut found));
        found
    }

    pub fn learn_password(&self, password: &str) {
        self.secrets.add_password(password);
    }

    pub fn learn_public(&self, text: &str) {
        self.secrets.note_shown(text);
    }

    /// Adds to `found`, and learns from all that it holds.
    fn find_in_layers(&self, text: &str, is_sent: bool, layers: usize, found: &mut Vec<Find>) {
        Scanner::new(text, found).scan();
        shapes::find(text, found);
        for Find { range, .. } in found.iter().filter(|find| find.is_remembered) {
            if values::is_distinctive(&text[range.clone()]) {
                self.secrets.add_credential(&text[range.clone()], &text[..range.start]);
            }
        }
        if let Some(known) = &self.known {
            known.find(text, found);
            known.find_common(text, is_sent, found);
            pieces::find_spreads(known, text, found);
        }
        if let Some(decoded) = (layers > 0).then(|| Decoded::of(text)).flatten() {
            let mut inner = Vec::new();
            self.find_in_layers(&decoded.text, is_sent, layers - 1, &mut inner);
            let outer = |range: Range<usize>| decoded.source_offset(range.start)..decoded.source_offset(range.end);
            found.extend(inner.into_iter().map(|it| Find { range: outer(it.range), quote: outer(it.quote), ..it }));
        }
    }

    fn find_in_header(&self, name: &str, value: &str, found: &mut Vec<Find>) {
        match (name, header_kind(name)) {
            ("cookie" | "set-cookie", _) => _ = cookies::find_in_list(value, 0, true, found),
            // A browser lets a socket carry a token nowhere else.
            ("sec-websocket-protocol", _) => {
                let mut start = 0;
                for part in value.split(',') {
                    let range = start + part.len() - part.trim_start().len()..start + part.len();
                    found.extend((range.len() >= 16 && values::is_random(part)).then(|| Find::credential(range)));
                    start += part.len() + 1;
                }
            }
            (_, Some(kind)) => {
                let basic = value.strip_prefix("Basic ").and_then(|encoded| BASE64_STANDARD.decode(encoded).ok());
                let pair = basic.and_then(|pair| String::from_utf8(pair).ok());
                let password = pair.as_ref().and_then(|pair| pair.split_once(':')).map(|(_, password)| password);
                password
                    .filter(|it| values::is_distinctive(it))
                    .into_iter()
                    .for_each(|it| self.secrets.add_credential(it, "Basic"));
                Scanner::new(value, found).judge_whole(kind, Setting::Parameter);
            }
            _ => {}
        }
    }
}

/// `name` is in lower case.
fn header_kind(name: &str) -> Option<Kind> {
    match kind_of(name) {
        _ if name.starts_with("access-control-") || name.starts_with("sec-") => None,
        Some(Kind::Number) => None,
        Some(Kind::Vague) if name.starts_with("x-") && name.ends_with("-key") => Some(Kind::Token),
        kind => kind,
    }
}

pub(crate) fn may_carry_secret(header: &str) -> bool {
    let name = header.to_ascii_lowercase();
    header_kind(&name).is_some() || ["location", "sec-websocket-protocol"].contains(&name.as_str())
}

/// Whether a variable or property of this name can hold a credential.
pub fn is_credential_name(name: &str) -> bool {
    kind_of(name).is_some()
}

/// Whether a variable or property of this name, with this value, holds a credential.
pub fn is_credential(name: &str, value: &str) -> bool {
    kind_of(name).is_some_and(|kind| values::could_be_secret(kind, value, Setting::Field))
}

/// Whether a header that a caller adds may be a credential. A name alone does not tell, so a random value counts.
pub fn may_be_credential_header(name: &str, value: &str) -> bool {
    let mut shaped = Vec::new();
    shapes::find(value, &mut shaped);
    header_kind(&name.to_ascii_lowercase()).is_some() || !shaped.is_empty() || values::is_random(value)
}

/// Whether `text` holds the mask, plain or escaped.
pub fn holds_mask(text: &str) -> bool {
    let layers = std::iter::successors(Decoded::of(text), |layer| Decoded::of(&layer.text));
    text.contains("redacted") && (text.contains(MASK) || layers.take(MAX_LAYERS).any(|layer| layer.text.contains(MASK)))
}
