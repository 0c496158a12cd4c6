//! The scripts that a document holds.

use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

const SCRIPT_TYPES: [&str; 5] = ["", "module", "text/javascript", "application/javascript", "text/ecmascript"];

/// The spans of those that the browser would run.
pub fn inline_scripts(html: &str) -> Vec<Range<usize>> {
    let (mut found, mut start, mut templates) = (Vec::new(), None, 0_usize);
    for token in tokens_of(html) {
        match token {
            Token::StartTag(tag) if tag.name == b"template" => templates += 1,
            Token::EndTag(tag) if tag.name == b"template" => templates = templates.saturating_sub(1),
            Token::StartTag(tag) => start = (templates == 0 && is_inline_script(&tag)).then_some(tag.span.end),
            Token::EndTag(tag) => found.extend(start.take().map(|start| start..tag.span.start)),
            _ => {}
        }
    }
    found.retain(|span| html.get(span.clone()).is_some_and(|code| !code.trim().is_empty()));
    found
}

/// The values of its `integrity` attributes, and of the `content` that may hold a policy, without their escapes.
pub fn pinning_attributes(html: &str) -> impl Iterator<Item = String> {
    let tags = tokens_of(html).filter_map(|it| if let Token::StartTag(tag) = it { Some(tag) } else { None });
    let pinning = tags.flat_map(|tag| tag.attributes).filter(|(name, _)| *name == b"integrity" || *name == b"content");
    pinning.map(|(_, it)| String::from_utf8_lossy(&it.value).into_owned())
}

fn tokens_of(html: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

fn is_inline_script(tag: &StartTag<usize>) -> bool {
    let attribute = |name: &str| tag.attributes.get(name.as_bytes()).map(|it| it.value.trim_ascii());
    let kind = attribute("type").unwrap_or_default();
    tag.name == b"script"
        && attribute("src").is_none()
        && SCRIPT_TYPES.iter().any(|it| kind.eq_ignore_ascii_case(it.as_bytes()))
}
