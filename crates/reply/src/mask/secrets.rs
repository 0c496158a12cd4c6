//! What one client has come to know as secret. It is bounded, and lives in memory only.

use std::collections::VecDeque;
use std::sync::Arc;

use base64::prelude::*;
use encoding_rs::WINDOWS_1252;
use parking_lot::Mutex;

use super::escapes::Decoded;
use super::find::Find;
use super::groups;
use super::known::{HEAD_BYTES, Known};
use super::pool::{Pool, Sort};
use super::shown::{Shown, Suspicion};
use super::values::{is_distinctive, is_random};

const MAX_PASSWORDS: usize = 200;
const MAX_CREDENTIALS: usize = 2000;
const MAX_COMMON_PASSWORDS: usize = 8;
pub const MAX_SECRET_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct Secrets(Mutex<State>);

#[derive(Default)]
struct State {
    /// Apart from the credentials, so that a flood of those cannot push a password out.
    passwords: Pool,
    credentials: Pool,
    /// Those that the user has listed, which nothing that a page does can push out.
    listed: Pool,
    only_listed: Option<Arc<Known>>,
    common: VecDeque<Arc<str>>,
    shown: Shown,
    last_password: String,
    /// The last password is new, and came key by key, so it may be only the start of one.
    is_unfinished: bool,
    /// Built when it is first needed after a change. Masking holds this, and not the lock.
    known: Option<Arc<Known>>,
}

/// Whether any spelling of the value is new.
fn add_forms(pool: &mut Pool, value: &str, sort: Sort, capacity: usize) -> bool {
    forms_of(value).iter().filter(|form| pool.add(form, sort, capacity)).count() > 0
}

impl Secrets {
    /// `before` is the text that led up to it.
    pub(super) fn add_credential(&self, value: &str, before: &str) {
        let mut state = self.0.lock();
        if add_forms(&mut state.credentials, value, Sort::of(value, before), MAX_CREDENTIALS) {
            state.known = None;
        }
    }

    pub(crate) fn add_listed(&self, value: &str) {
        let mut state = self.0.lock();
        let mut add = |value: &str| add_forms(&mut state.listed, value, Sort::default(), usize::MAX);
        if add(value) | add(&encoded(value)) {
            state.only_listed = Some(Arc::new(Known::new(state.listed.values().collect(), Vec::new())));
            state.known = None;
        }
    }

    pub(crate) fn find_listed(&self, text: &str) -> Vec<Find> {
        let (listed, mut found) = (self.0.lock().only_listed.clone(), Vec::new());
        listed.iter().for_each(|listed| listed.find(text, &mut found));
        found
    }

    pub(super) fn add_password(&self, value: &str) {
        let state = &mut *self.0.lock();
        if value.is_empty() || value.len() > MAX_SECRET_BYTES {
            return;
        }
        // A person types key by key, and the start of their password may be their name or an ordinary word.
        let earlier = std::mem::replace(&mut state.last_password, value.to_owned());
        let is_one_more = |long: &str, short: &str| long.strip_prefix(short).is_some_and(|it| it.chars().count() == 1);
        let is_keystroke = is_one_more(value, &earlier) || is_one_more(&earlier, value);
        if is_keystroke && state.is_unfinished {
            state.common.retain(|other| **other != earlier);
            forms_of(&earlier).iter().chain([&encoded(&earlier)]).for_each(|form| state.passwords.remove(form));
            state.known = None;
        }
        // A word that the page has shown, such as the name of its product, is as common as `test`.
        let is_public = state.shown.has(value) && !is_random(value) && !state.passwords.has(value);
        let is_new = if is_distinctive(value) && !is_public {
            let (pool, sort) = (&mut state.passwords, Sort::default());
            add_forms(pool, value, sort, MAX_PASSWORDS) | pool.add(&encoded(value), sort, MAX_PASSWORDS)
        } else if state.common.iter().all(|other| **other != *value) {
            state.common.truncate(MAX_COMMON_PASSWORDS - 1);
            state.common.push_front(value.into());
            true
        } else {
            false
        };
        if value != earlier {
            state.is_unfinished = is_new && (is_keystroke || value.chars().count() == 1);
        }
        state.known.take_if(|_| is_new);
    }

    pub(crate) fn note_shown(&self, text: &str) {
        self.0.lock().shown.add(text);
    }

    pub(crate) fn suspicion_of(&self, text: &str) -> Suspicion {
        self.0.lock().shown.suspicion_of(text)
    }

    pub(super) fn known(&self) -> Arc<Known> {
        let state = &mut *self.0.lock();
        let pools = [&state.passwords, &state.credentials, &state.listed];
        let all = || pools.iter().flat_map(|pool| pool.values()).collect();
        state.known.get_or_insert_with(|| Arc::new(Known::new(all(), state.common.iter().cloned().collect()))).clone()
    }

    /// Whether nothing has been learnt or forgotten since `known` was given out.
    pub(super) fn is_current(&self, known: &Arc<Known>) -> bool {
        self.0.lock().known.as_ref().is_some_and(|current| Arc::ptr_eq(current, known))
    }
}

/// The spellings under which a secret is searched for.
fn forms_of(value: &str) -> Vec<String> {
    let value = &value[..value.floor_char_boundary(MAX_SECRET_BYTES)];
    // Undoing the escapes around a secret undoes its own too. A form writes a space as a plus.
    let decoded = Decoded::of(value).map(|decoded| decoded.text);
    // Chrome reads a body that names no charset as Windows-1252.
    let misread =
        (!value.is_ascii()).then(|| WINDOWS_1252.decode_without_bom_handling(value.as_bytes()).0.into_owned());
    let forms = [Some(value.to_owned()), decoded, misread, value.contains(' ').then(|| value.replace(' ', "+"))];
    forms.into_iter().flatten().chain(groups::spellings(value)).filter(|form| form.len() >= HEAD_BYTES).collect()
}

/// As `btoa` gives it, which some apps take for encryption.
fn encoded(password: &str) -> String {
    BASE64_STANDARD_NO_PAD.encode(password)
}
