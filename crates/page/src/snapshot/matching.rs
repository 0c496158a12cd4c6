//! What a caller writes for an element, and the lines that fit it.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use tabscope_model::{Untrusted, phrase};
use tabscope_outline::{Line, label, may_be_role};

use crate::{Error, Result};

/// `button "Save"`, or `"Save"` for any role. What follows the name, as in a copied snapshot line, is passed over.
pub fn role_and_name(text: &str) -> Option<(&str, String)> {
    let (role, quoted) = text.split_at(text.find(['"', '\''])?);
    let as_json = serde_json::Deserializer::from_str(quoted).into_iter::<String>().next().and_then(Result::ok);
    let ends_cleanly = quoted.matches('"').count() - quoted.matches("\\\"").count() == 2 || quoted.contains("=\"");
    let name = as_json.filter(|_| ends_cleanly).or_else(|| Some(quoted[1..].strip_suffix(&quoted[..1])?.to_owned()))?;
    Some((role.trim(), name))
}

/// The 2 of `button "Delete" nth=2`.
pub(super) fn place_in(text: &str) -> Option<usize> {
    text.trim_end().rsplit_once(" nth=")?.1.parse().ok()
}

pub(super) fn wanted_label(text: &str) -> Untrusted {
    let ((role, name), place) = (role_and_name(text).unwrap_or_default(), place_in(text));
    phrase!("{}{}", label(role, &name), place.map(|place| format!(" nth={place}")).unwrap_or_default())
}

/// The uid in what a caller wrote, unless that describes an element.
pub fn plain_uid(wanted: &str) -> Option<&str> {
    match wanted.trim().strip_prefix("uid=") {
        Some(line) => line.split_whitespace().next().or(Some("")),
        None => Some(wanted.trim()).filter(|it| !it.starts_with("css=") && role_and_name(it).is_none()),
    }
}

/// A mistyped role matches nothing, so a wait for its element to go would end at once.
pub(crate) fn check_role(wanted: &str) -> Result<()> {
    match role_and_name(wanted) {
        _ if wanted.trim().starts_with("css=") => Ok(()),
        Some((role, _)) if !role.is_empty() && !may_be_role(role) => Err(Error::UnknownRole(label("", role))),
        _ => Ok(()),
    }
}

/// Exact names if there are any, else names that differ only in case, spacing and how accents are encoded.
pub(super) fn matching<'a>(root: &'a Line, role: &str, name: &str) -> Vec<&'a Arc<Line>> {
    let composer = icu_normalizer::ComposingNormalizerBorrowed::new_nfc();
    let letters = |text: &str| {
        composer
            .normalize(text)
            .chars()
            .filter(|it| !it.is_whitespace() && *it != '\u{200b}')
            .collect::<String>()
            .to_lowercase()
    };
    let wanted = letters(name);
    let fits = |own: &str| match own.is_ascii() {
        true => own.bytes().filter(|it| !it.is_ascii_whitespace()).map(|it| it.to_ascii_lowercase()).eq(wanted.bytes()),
        false => letters(own) == wanted,
    };
    let has_role = |line: &&Arc<Line>| {
        if role.is_empty() { line.role != "RootWebArea" } else { line.role.eq_ignore_ascii_case(role) }
    };
    let mut found: Vec<_> =
        root.descendants().map(|(line, _)| line).filter(has_role).filter(|line| fits(line.plain_name())).collect();
    let modals = root.lines().map(|(line, _)| line).filter(|line| line.has_attribute("modal"));
    let in_modal = LazyCell::new(|| modals.flat_map(Line::lines).map(|(line, _)| line.key).collect::<FxHashSet<_>>());
    let preferences: [&dyn Fn(&Line) -> bool; 5] = [
        &|line| line.interactive,
        &|line| !line.has_attribute("invisible"),
        &|line| !line.is_muted,
        &|line| in_modal.contains(&line.key),
        &|line| line.plain_name() == name,
    ];
    for is_better in preferences {
        if found.len() > 1 && found.iter().any(|line| is_better(line)) {
            found.retain(|line| is_better(line));
        }
    }
    found
}

/// The likeliest first: those that share words with the name, then others of the role.
pub(super) fn resembling<'a>(root: &'a Line, role: &str, name: &str) -> Vec<&'a Arc<Line>> {
    let name = name.to_lowercase();
    let score = |line: &Line| {
        let own = line.plain_name().to_lowercase();
        // Only a plain word matches in part, so that no lookup spells a token out.
        let is_shared = |word: &&str| {
            let plain =
                |own: &str| own.trim_matches(|it: char| it.is_ascii_punctuation()).chars().all(char::is_alphabetic);
            own.split_whitespace().any(|own| own == *word || own.contains(word) && plain(own))
        };
        let shared = name.split_whitespace().take(20).filter(is_shared).count();
        shared * 2 + usize::from(!role.is_empty() && line.role.eq_ignore_ascii_case(role))
    };
    let mut scored: Vec<_> =
        root.descendants().map(|(line, _)| (score(line), line)).filter(|(score, _)| *score > 0).collect();
    scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    scored.into_iter().map(|(_, line)| line).collect()
}
