//! What one client has come to know as secret. It is bounded, and lives in memory only.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use base64::prelude::*;
use parking_lot::Mutex;

use super::escapes::Decoded;
use super::known::{HEAD_BYTES, Known};
use super::values::is_rare_password;

const MAX_PASSWORDS: usize = 200;
const MAX_CREDENTIALS: usize = 2000;
const MAX_COMMON_PASSWORDS: usize = 8;
/// For each of the two pools.
const MAX_POOL_BYTES: usize = 1 << 20;
pub const MAX_SECRET_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct Secrets(Mutex<State>);

#[derive(Default)]
struct State {
    /// Apart from the credentials, so that a flood of those cannot push a password out.
    passwords: Pool,
    credentials: Pool,
    common: VecDeque<Arc<str>>,
    last_password: String,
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
        let value = &value[..value.floor_char_boundary(MAX_SECRET_BYTES)];
        // Undoing the escapes around a secret undoes its own too. A form writes a space as a plus.
        let decoded = Decoded::of(value).map(|decoded| decoded.text);
        let others = [decoded, value.contains(' ').then(|| value.replace(' ', "+"))];
        let forms = [value].into_iter().chain(others.iter().flatten().map(String::as_str));
        forms.filter(|form| form.len() >= HEAD_BYTES).filter(|form| self.add(form, capacity)).count() > 0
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

    pub(super) fn add_password(&self, value: &str) {
        let state = &mut *self.0.lock();
        if value.is_empty() || value.len() > MAX_SECRET_BYTES {
            return;
        }
        // A person types key by key, and the start of their password may be an ordinary word.
        let earlier = std::mem::replace(&mut state.last_password, value.to_owned());
        if value.strip_prefix(&earlier).is_some_and(|added| added.chars().count() == 1) {
            state.common.retain(|other| **other != earlier);
            state.passwords.remove(encoded(&earlier).as_str());
            if earlier.chars().all(char::is_alphabetic) {
                state.passwords.remove(&earlier);
            }
            state.known = None;
        }
        if is_rare_password(value) {
            if state.passwords.add_forms(value, MAX_PASSWORDS) | state.passwords.add(&encoded(value), MAX_PASSWORDS) {
                state.known = None;
            }
        } else if state.common.iter().all(|other| **other != *value) {
            state.common.truncate(MAX_COMMON_PASSWORDS - 1);
            state.common.push_front(value.into());
            state.known = None;
        }
    }

    pub(super) fn known(&self) -> Arc<Known> {
        let state = &mut *self.0.lock();
        let all = || state.passwords.values.keys().chain(state.credentials.values.keys()).cloned().collect();
        state.known.get_or_insert_with(|| Arc::new(Known::new(all(), state.common.iter().cloned().collect()))).clone()
    }

    /// Whether nothing has been learnt or forgotten since `known` was given out.
    pub(super) fn is_current(&self, known: &Arc<Known>) -> bool {
        self.0.lock().known.as_ref().is_some_and(|current| Arc::ptr_eq(current, known))
    }
}

/// As `btoa` gives it, which some apps take for encryption.
fn encoded(password: &str) -> String {
    BASE64_STANDARD_NO_PAD.encode(password)
}
