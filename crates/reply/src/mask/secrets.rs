//! What one client has come to know as secret. It is bounded, and lives in memory only.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use base64::prelude::*;
use encoding_rs::WINDOWS_1252;
use parking_lot::Mutex;

use super::Find;
use super::escapes::Decoded;
use super::known::{HEAD_BYTES, Known};
use super::values::is_distinctive;

const MAX_PASSWORDS: usize = 200;
const MAX_CREDENTIALS: usize = 2000;
const MAX_COMMON_PASSWORDS: usize = 8;
/// For each pool.
const MAX_POOL_BYTES: usize = 1 << 20;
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
    last_password: String,
    /// The last password is new, and came key by key, so it may be only the start of one.
    is_unfinished: bool,
    /// Built when it is first needed after a change. Masking holds this, and not the lock.
    known: Option<Arc<Known>>,
}

#[derive(Default)]
struct Pool {
    /// Each with the tick at which it was last seen.
    values: HashMap<Arc<str>, u64>,
    bytes: usize,
    tick: u64,
}

impl Pool {
    /// Whether the value is new. Those that were seen longest ago make room.
    fn add(&mut self, value: &str, capacity: usize) -> bool {
        self.tick += 1;
        if let Some(seen) = self.values.get_mut(value) {
            *seen = self.tick;
            return false;
        }
        self.bytes += value.len();
        self.values.insert(value.into(), self.tick);
        if self.values.len() > capacity || self.bytes > MAX_POOL_BYTES {
            // A quarter at once, so that a flood costs little.
            let mut ticks: Vec<_> = self.values.values().copied().collect();
            let oldest_kept = *ticks.select_nth_unstable(self.values.len() / 4).1;
            self.values.retain(|_, seen| *seen >= oldest_kept);
            self.bytes = self.values.keys().map(|value| value.len()).sum();
        }
        true
    }

    fn add_forms(&mut self, value: &str, capacity: usize) -> bool {
        forms_of(value).iter().filter(|form| self.add(form, capacity)).count() > 0
    }

    fn remove(&mut self, value: &str) {
        self.bytes -= self.values.remove(value).map_or(0, |_| value.len());
    }
}

impl Secrets {
    pub(super) fn add_credential(&self, value: &str) {
        let mut state = self.0.lock();
        if state.credentials.add_forms(value, MAX_CREDENTIALS) {
            state.known = None;
        }
    }

    pub(crate) fn add_listed(&self, value: &str) {
        let mut state = self.0.lock();
        if state.listed.add_forms(value, usize::MAX) | state.listed.add_forms(&encoded(value), usize::MAX) {
            state.only_listed = Some(Arc::new(Known::new(state.listed.values.keys().cloned().collect(), Vec::new())));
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
        let is_new = if is_distinctive(value) {
            state.passwords.add_forms(value, MAX_PASSWORDS) | state.passwords.add(&encoded(value), MAX_PASSWORDS)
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

    pub(super) fn known(&self) -> Arc<Known> {
        let state = &mut *self.0.lock();
        let pools = [&state.passwords, &state.credentials, &state.listed];
        let all = || pools.iter().flat_map(|pool| pool.values.keys()).cloned().collect();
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
    forms.into_iter().flatten().filter(|form| form.len() >= HEAD_BYTES).collect()
}

/// As `btoa` gives it, which some apps take for encryption.
fn encoded(password: &str) -> String {
    BASE64_STANDARD_NO_PAD.encode(password)
}
