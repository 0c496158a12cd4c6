//! Texts, patterns and locators as JavaScript. A page's words go into the code only through these.

use std::fmt::Write;

use tabscope_interact::locator::{By, Locator, Query};

use crate::families::steps::stable::{Censor, volatile_parts};
use crate::prelude::*;

/// With a backslash before each of `special`, and an escape for whatever would not show or would end the line.
fn escaped(text: &str, special: &str) -> String {
    let mut code = String::new();
    for letter in text.chars() {
        let is_unseen = matches!(letter, '\u{a0}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202f}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
        match letter {
            '\n' => code.push_str("\\n"),
            _ if letter.is_control() || is_unseen => drop(write!(code, "\\u{:04x}", u32::from(letter))),
            _ => code.extend((letter == '\\' || special.contains(letter)).then_some('\\').into_iter().chain([letter])),
        }
    }
    code
}

pub fn string(text: &str) -> String {
    format!("'{}'", escaped(text, "'"))
}

/// A part of a regular expression that matches just this text.
pub fn literal(text: &str) -> String {
    escaped(text, "/.*+?^$|()[]{}")
}

/// Playwright holds a pattern against a text with its spaces as they are.
pub fn words(text: &str) -> String {
    literal(text).replace(' ', "\\s+")
}

/// A pattern in which anything may stand for the volatile parts. `None` if the text has none.
pub fn loosened(text: &str, typed: &[String], write: fn(&str) -> String) -> Option<(String, usize)> {
    let (mut pattern, mut done, mut letters) = (String::new(), 0, 0);
    for part in volatile_parts(text, typed).into_iter().chain(std::iter::once(text.len()..text.len())) {
        let stable = &text[done..part.start];
        letters += stable.chars().filter(|it| it.is_alphabetic()).count();
        pattern.extend([write(stable).as_str(), if part.is_empty() { "" } else { ".+" }]);
        done = part.end;
    }
    (pattern != write(text)).then_some((pattern, letters))
}

/// The calls, each with its dot. `open` may refuse a text.
pub fn calls(chain: &[Query], open: impl Fn(&Untrusted) -> Option<String>) -> Option<String> {
    let call = |query: &Query| {
        let (text, exact) = (string(&open(&query.text)?), if query.exact { ", exact: true" } else { "" });
        let option = if query.exact { ", { exact: true }" } else { "" };
        let role = string(&query.role.as_ref().map_or(Some(String::new()), &open)?);
        let mut code = match query.by {
            By::Role if query.text.is_empty() => format!(".getByRole({role})"),
            By::Role => format!(".getByRole({role}, {{ name: {text}{exact} }})"),
            By::Label => format!(".getByLabel({text}{option})"),
            By::Placeholder => format!(".getByPlaceholder({text}{option})"),
            By::Text => format!(".getByText({text}{option})"),
            By::TestId => format!(".getByTestId({text})"),
            By::Css => format!(".locator({text})"),
        };
        if let Some(text) = &query.has_text {
            code += &format!(".filter({{ hasText: {} }})", string(&open(text)?));
        }
        Some(
            code + &query
                .nth
                .map_or(String::new(), |at| if at == 0 { ".first()".into() } else { format!(".nth({at})") }),
        )
    };
    chain.iter().map(call).collect()
}

/// What the locator's queries start from: the page, or a frame of it.
pub fn root(page: &str, locator: &Locator, censor: &Censor) -> Option<String> {
    let frames =
        locator.frames.iter().map(|frame| Some(calls(frame.chains.last()?, |it| censor.open(it))? + ".contentFrame()"));
    Some(page.to_owned() + &frames.collect::<Option<String>>()?)
}

/// The best of the chains that `is_fit` accepts, and its code. A stable one wins over a better one.
pub fn best<'a>(
    page: &str,
    locator: &'a Locator,
    censor: &Censor,
    is_fit: impl Fn(&Query) -> bool,
) -> Option<(&'a Query, String)> {
    let fitting = || locator.chains.iter().filter_map(|chain| Some((chain.last().filter(|it| is_fit(it))?, chain)));
    let stable = fitting().find_map(|(last, chain)| Some((last, calls(chain, |text| censor.open_stable(text))?)));
    let any = || fitting().rev().find_map(|(last, chain)| Some((last, calls(chain, |text| censor.open(text))?)));
    let (last, calls) = stable.or_else(any)?;
    Some((last, root(page, locator, censor)? + &calls))
}

/// The call for a selector, or for a role and name.
pub fn by_description(wanted: &str, censor: &Censor) -> Option<String> {
    let wanted = censor.open(&wanted.trim().into())?;
    if let Some(selector) = wanted.strip_prefix("css=") {
        return Some(format!(".locator({})", string(selector)));
    }
    Some(match tabscope_page::snapshot::role_and_name(&wanted)? {
        ("", name) => format!(".getByText({}, {{ exact: true }})", string(&name)),
        (role, name) => {
            let role = if role == "image" { "img".into() } else { role.to_lowercase() };
            format!(".getByRole({}, {{ name: {}, exact: true }})", string(&role), string(&name))
        }
    })
}

/// Such as `{ button: 'right' }`, and nothing if there is no option.
pub fn options(all: impl IntoIterator<Item = Option<String>>) -> String {
    let given: Vec<_> = all.into_iter().flatten().collect();
    if given.is_empty() { String::new() } else { format!("{{ {} }}", given.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_its_string() {
        assert_eq!(string("a'); \\ `${b}`\n\u{2028}"), r"'a\'); \\ `${b}`\n\u2028'");
    }

    #[test]
    fn no_text_ends_its_pattern() {
        assert_eq!(words("a/; b.*[\n"), r"a\/;\s+b\.\*\[\n");
    }

    #[test]
    fn a_volatile_part_matches_anything() {
        assert_eq!(loosened("Order #12 (new)", &[], words), Some((r"Order\s+.+\s+\(new\)".into(), 8)));
    }
}
