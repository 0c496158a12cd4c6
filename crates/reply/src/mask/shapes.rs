//! Secrets that their own shape gives away: signed tokens, keys with a vendor's prefix, passwords in URLs.

use std::ops::Range;
use std::sync::LazyLock;

use base64::prelude::*;

use super::bytes::run_end;
use super::find::Find;
use super::groups;
use super::names::{Kind, kind_of};
use super::placeholders::{MASK, placeholder_length};
use super::values::{JUDGED_BYTES, Setting, could_be_secret, is_random};

/// A key's prefix, and how many characters follow at least.
#[rustfmt::skip]
const PREFIXES: &[(&str, usize)] = &[
    ("sk_live_", 8), ("sk_test_", 8), ("rk_live_", 8), ("rk_test_", 8), ("whsec_", 16), ("sk-ant-", 16), ("sk-proj-", 16),
    ("ghp_", 16), ("gho_", 16), ("ghu_", 16), ("ghs_", 16), ("ghr_", 16), ("github_pat_", 16), ("glpat-", 16), ("glsa_", 24),
    ("xoxb-", 10), ("xoxp-", 10), ("xoxa-", 10), ("xoxr-", 10), ("xoxs-", 10), ("xapp-1-", 10), ("AKIA", 16), ("AIza", 30),
    ("ya29.", 20), ("GOCSPX-", 20), ("pypi-AgE", 30), ("shpat_", 24), ("shpss_", 24), ("dop_v1_", 30), ("dckr_pat_", 20),
    ("sb_secret_", 16), ("lin_api_", 24), ("sq0atp-", 20), ("sq0csp-", 20), ("figd_", 24), ("PMAK-", 24),
];
/// Prefixes that class names and variables have too, so what follows must look random.
#[rustfmt::skip]
const LOOSE_PREFIXES: &[(&str, usize)] = &[
    ("sk-", 20), ("npm_", 30), ("hf_", 30), ("ASIA", 16), ("SG.", 20), ("sbp_", 30), ("gsk_", 30), ("xai-", 30), ("ntn_", 30), ("hvs.", 20),
];
/// The path of such a URL is all that it takes to post there.
const WEBHOOKS: &[&str] = &["hooks.slack.com/services/", "discord.com/api/webhooks/"];

/// Whether some prefix falls into a bucket, which spares most words the lists.
static BEGINNINGS: LazyLock<[bool; BUCKETS]> = LazyLock::new(|| {
    let mut beginnings = [false; BUCKETS];
    let prefixes = PREFIXES.iter().chain(LOOSE_PREFIXES).map(|(prefix, _)| prefix).chain(WEBHOOKS);
    prefixes.for_each(|prefix| beginnings[bucket(prefix.as_bytes())] = true);
    beginnings
});
const BUCKETS: usize = 4096;

fn bucket(word: &[u8]) -> usize {
    word.iter().take(3).fold(0, |hash, byte| hash * 61 + usize::from(*byte)) % BUCKETS
}

pub fn find(text: &str, found: &mut Vec<Find>) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let (beginnings, mut no_signed_token_before) = (&*BEGINNINGS, 0);
    while at < bytes.len() {
        let rest = &bytes[at..];
        let secret = match rest[0] {
            b':' if rest.starts_with(b"://") => user_info(text, at + 3).map(Find::credential),
            b'-' if rest.starts_with(b"-----BEGIN ") => private_key(text, at).map(Find::unremembered),
            b'e' if rest.starts_with(b"eyJ") && at >= no_signed_token_before => {
                no_signed_token_before = token_end(text, at, b"");
                signed_token(text, at).map(Find::unremembered)
            }
            b'B' | b'b' if rest[1..].starts_with(b"earer ") => bearer(text, at + "Bearer ".len()).map(Find::credential),
            b'B' if rest.starts_with(b"Basic ") => basic(text, at + "Basic ".len()).map(Find::credential),
            first if first.is_ascii() && beginnings[bucket(rest)] => prefixed(text, at).map(Find::unremembered),
            _ => None,
        };
        let is_group = rest.get(4) == Some(&b' ') && rest.get(9) == Some(&b' ');
        let secret = secret.or_else(|| is_group.then(|| groups::key_at(text, at))?.map(Find::unremembered));
        at = secret
            .as_ref()
            .map_or_else(|| run_end(bytes, at, |it| it.is_ascii_alphanumeric()), |it| it.range.end)
            .max(at + 1);
        found.extend(secret);
    }
}

/// The end of a run of base64url and `others`. Chrome's previews cut the middle out of a long string, so `…` goes on.
fn token_end(text: &str, start: usize, others: &[u8]) -> usize {
    let is_part = |it: u8| it.is_ascii_alphanumeric() || it == b'_' || it == b'-' || others.contains(&it);
    let end = run_end(text.as_bytes(), start, is_part);
    let after_cut = text[end..].starts_with('…').then(|| run_end(text.as_bytes(), end + '…'.len_utf8(), is_part));
    let end = after_cut.filter(|tail| *tail > end + '…'.len_utf8()).unwrap_or(end);
    start + text[start..end].trim_end_matches('.').len()
}

/// A JWT has three parts, and an encrypted one five. One that was cut short has fewer.
fn signed_token(text: &str, start: usize) -> Option<Range<usize>> {
    let header = token_end(text, start, b"");
    let (mut end, mut parts) = (header, 1);
    let is_encrypted = text[start..].starts_with("eyJhbGciOiJkaXIi") || text[header..].starts_with("..");
    while text[end..].starts_with('.') && !text[end..].starts_with("...") && parts < 5 {
        let next = token_end(text, end + 1, b"");
        if parts >= 3 && next - end < 12 || next == end + 1 && !(parts == 1 && is_encrypted) {
            break;
        }
        (end, parts) = (next, parts + 1);
    }
    let is_cut = text[start..header].contains('…');
    (header - start >= 11 && (end - header > 8 || is_cut)).then_some(start..end)
}

fn prefixed(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..];
    if let Some(address) = WEBHOOKS.iter().find(|address| rest.starts_with(**address)) {
        let path = start + address.len();
        return Some(path..token_end(text, path, b"/")).filter(|path| path.len() >= 20);
    }
    let fits = |(prefix, least): &&(&str, usize), is_loose: bool| {
        rest.strip_prefix(prefix).is_some_and(|body| {
            let body = &body[..body.floor_char_boundary(JUDGED_BYTES)];
            let body = &body[..token_end(body, 0, b"")];
            body.len() >= *least && (!is_loose || is_random(body))
        })
    };
    let (prefix, _) =
        PREFIXES.iter().find(|it| fits(it, false)).or_else(|| LOOSE_PREFIXES.iter().find(|it| fits(it, true)))?;
    Some(start..token_end(text, start + prefix.len(), if prefix.ends_with('.') { b"." } else { b"" }))
}

fn bearer(text: &str, start: usize) -> Option<Range<usize>> {
    let end = token_end(text, start, b".~+/=|:");
    let word = &text[start..end];
    let is_challenge = word.ends_with('=') && text[end..].starts_with(['"', '\\']) && !is_random(word);
    let is_noun = text[..start].ends_with("bearer ") && word.len() < 14;
    let is_prose = word.bytes().all(|it| it.is_ascii_alphabetic()) && (is_noun || kind_of(word).is_some());
    let is_secret = word.len() >= 8 && could_be_secret(Kind::Token, word, Setting::Field);
    (is_secret && !is_challenge && !is_prose && !text[end..].starts_with(MASK)).then_some(start..end)
}

/// `user:password` in base64.
fn basic(text: &str, start: usize) -> Option<Range<usize>> {
    let end = run_end(text.as_bytes(), start, |it| it.is_ascii_alphanumeric() || b"+/=".contains(&it));
    let pair = String::from_utf8(BASE64_STANDARD.decode(&text[start..end]).ok()?).ok()?;
    (pair.contains(':') && !pair.contains(char::is_control)).then_some(start..end)
}

/// The password of `scheme://user:password@host`, or a token in place of the user.
fn user_info(text: &str, start: usize) -> Option<Range<usize>> {
    let end = run_end(text.as_bytes(), start, |it| !it.is_ascii_whitespace() && !b"/?#\"`<>\\".contains(&it));
    let info = &text[start..start + text[start..end].rfind('@')?];
    match info.split_once(':') {
        _ if info.find('$').is_some_and(|at| placeholder_length(&info[at..]) == Some(info.len() - at)) => None,
        // In `http://host:80,ada@example.com` the port is no password.
        Some((_, password)) if password.trim_start_matches(|it: char| it.is_ascii_digit()).starts_with([',', ';']) => {
            None
        }
        Some((user, password)) if !password.is_empty() => Some(start + user.len() + 1..start + info.len()),
        _ => (info.len() >= 16 && is_random(info)).then(|| start..start + info.len()),
    }
}

/// What stands between the two lines of dashes, or up to the end of a key that was cut short.
fn private_key(text: &str, begin: usize) -> Option<Range<usize>> {
    let label = begin + "-----BEGIN ".len();
    let label_end = run_end(text.as_bytes(), label, |it| it.is_ascii_uppercase() || it == b' ');
    if !text[label..label_end].contains("PRIVATE KEY") || !text[label_end..].starts_with("-----") {
        return None;
    }
    let start = label_end + "-----".len();
    let end = run_end(text.as_bytes(), start, |it| it.is_ascii_alphanumeric() || b"+/=\\\r\n ".contains(&it));
    Some(start..start + text[start..end].trim_end_matches('\\').len()).filter(|body| body.len() >= 16)
}
