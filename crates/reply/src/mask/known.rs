//! Finds remembered secrets in a text: whole, or as much of one as a cut has left.

use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::bytes::has_digit;
use super::find::Find;
use super::placeholders::MASK;
use super::values::{is_distinctive, is_everyday_word, is_random};

/// Secrets are searched for by this many first bytes, so that the automaton stays small however long they are.
pub const HEAD_BYTES: usize = 5;
/// A shorter secret is masked only where it is not part of a longer word or number.
const MIN_EMBEDDED_BYTES: usize = 10;
const MIN_FRAGMENT_BYTES: usize = 6;
/// So much of the start of a random secret is masked though no mark tells of a cut.
const MIN_UNMARKED_FRAGMENT_BYTES: usize = 16;

pub struct Known {
    /// Sorted.
    secrets: Vec<Arc<str>>,
    /// `None` if it could not be built. Then every text is masked whole.
    heads: Option<AhoCorasick>,
    /// Passwords such as `test`.
    common: Vec<Arc<str>>,
}

impl Known {
    /// Each of `secrets` has at least [`HEAD_BYTES`].
    pub fn new(mut secrets: Vec<Arc<str>>, common: Vec<Arc<str>>) -> Self {
        secrets.sort_unstable();
        let mut heads: Vec<_> = secrets.iter().filter_map(|secret| secret.as_bytes().get(..HEAD_BYTES)).collect();
        heads.dedup();
        // It is built anew for each new secret, and this kind is the quickest to build.
        let heads = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(heads).ok();
        Self { heads, secrets, common }
    }

    pub fn find(&self, text: &str, found: &mut Vec<Find>) {
        if self.secrets.is_empty() || text.len() < HEAD_BYTES {
            return;
        }
        let Some(heads) = self.heads.as_ref().and_then(|heads| heads.try_find_overlapping_iter(text).ok()) else {
            return found.push(Find::unremembered(0..text.len()));
        };
        let mut done = 0;
        for start in heads.map(|head| head.start()) {
            // The word within a mask may well be someone's password.
            let is_in_mask = start > 0 && text.as_bytes()[start - 1..].starts_with(MASK.as_bytes());
            if start >= done
                && !is_in_mask
                && let Some(length) = self.length_at(text, start)
            {
                done = start + length;
                found.push(Find::unremembered(start..done));
            }
        }
    }

    /// The length of the longest secret, or fragment of one, that begins at `start`.
    fn length_at(&self, text: &str, start: usize) -> Option<usize> {
        let rest = text.get(start..)?;
        let place = self.secrets.partition_point(|secret| **secret <= *rest);
        let neighbours = self.secrets[place.saturating_sub(1)..].iter().take(2);
        let fragment = neighbours.filter_map(|secret| fragment_length(rest, secret)).max();
        // A secret that `rest` begins with sorts before it, and whatever lies between them begins with that secret.
        let mut candidates = &self.secrets[..place];
        while fragment.is_none()
            && let Some(secret) = candidates.last()
        {
            let shared = shared_length(rest, secret);
            if shared == secret.len() && stands_alone(text, start, start + shared) {
                return Some(shared);
            }
            let shorter = rest.as_bytes().get(..shared.min(secret.len() - 1)).filter(|it| it.len() >= HEAD_BYTES)?;
            candidates = &candidates[..candidates.partition_point(|other| other.as_bytes() <= shorter)];
        }
        fragment
    }

    /// Whether `text` is a part of a secret, and more of one than chance would give.
    pub fn has_slice(&self, text: &str) -> bool {
        let is_rare = text.len() >= 8 && is_distinctive(text) || has_digit(text) && text.contains(char::is_alphabetic);
        let mut large_enough = self.secrets.iter().filter(|secret| is_rare || 2 * text.len() >= secret.len());
        text.len() >= 4 && !is_everyday_word(text) && large_enough.any(|secret| secret.contains(text))
    }

    pub fn has_common(&self, text: &str) -> bool {
        self.common.iter().any(|password| **password == *text)
    }

    /// Short and common passwords, where one is a whole value in a body that the page sent. One that is merely short
    /// is found as a parameter of any URL too, where a form may put it.
    pub fn find_common(&self, body: &str, is_sent: bool, found: &mut Vec<Find>) {
        let is_unusual = |it: &str| it.len() >= 4 && it.contains(char::is_alphabetic) && !is_everyday_word(it);
        for password in self.common.iter().filter(|password| is_sent || is_unusual(password)) {
            for (start, _) in body.match_indices(&**password) {
                let (before, after) = (&body[..start], &body[start + password.len()..]);
                let is_string = before.ends_with('"') && after.starts_with('"') && !after.starts_with("\":");
                let is_parameter =
                    before.ends_with('=') && (after.is_empty() || after.starts_with(['&', '#', ' ', '"', '\n']));
                let is_part = before.ends_with("\r\n\r\n") && after.starts_with('\r');
                if is_parameter || is_sent && (is_string || is_part) {
                    found.push(Find::unremembered(start..start + password.len()));
                }
            }
        }
    }
}

fn shared_length(a: &str, b: &str) -> usize {
    a.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count())
}

fn stands_alone(text: &str, start: usize, end: usize) -> bool {
    let is_inside = |it: char| it.is_ascii_alphanumeric();
    let is_fraction = text[start..end].bytes().all(|it| it.is_ascii_digit())
        && text[..start].strip_suffix('.').is_some_and(|it| it.ends_with(|it: char| it.is_ascii_digit()));
    let is_long = end - start >= MIN_EMBEDDED_BYTES && !text[start..end].bytes().all(|it| it.is_ascii_lowercase());
    is_long || !text[..start].ends_with(is_inside) && !text[end..].starts_with(is_inside) && !is_fraction
}

/// The browser, and what bounds the logs, cut a text before it is masked: `abc...`, or `abc…xyz`.
fn fragment_length(text: &str, secret: &str) -> Option<usize> {
    let shared = shared_length(text, secret);
    // The dots of a cut may pass for the secret's own.
    let head = text[..shared].trim_end_matches('.');
    let after = &text[head.len()..];
    if shared == secret.len() || head.len() < MIN_FRAGMENT_BYTES {
        return None;
    } else if !after.starts_with('…') && !after.starts_with("...") {
        // Another token may begin alike and go on differently.
        let is_all = !after.starts_with(|it: char| it.is_ascii_alphanumeric() || "_-.".contains(it));
        return (is_all && head.len() >= MIN_UNMARKED_FRAGMENT_BYTES && is_random(head)).then_some(head.len());
    }
    let tail = after.strip_prefix('…').and_then(|after| {
        let ends = (1..=after.len().min(secret.len()).min(100)).rev().filter(|end| after.is_char_boundary(*end));
        ends.into_iter().find(|end| secret.ends_with(&after[..*end])).map(|end| '…'.len_utf8() + end)
    });
    // "Loading..." is no part of the password Loading123.
    let is_word = head.len() < 12 && head.chars().skip(1).all(char::is_lowercase);
    (tail.is_some() || !is_word && is_distinctive(head)).then(|| head.len() + tail.unwrap_or(0))
}
