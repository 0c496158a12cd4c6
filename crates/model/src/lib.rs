//! What is known of a page, as plain values. Knows nothing of I/O or Chrome.

mod phrase;
mod serialize;
mod untrusted;

#[doc(hidden)]
pub use phrase::PhraseBuilder;
pub use serialize::{collect_texts, placeholder_index};
pub use untrusted::{Clip, Node, Reveal, Role, Style, Untrusted};

/// At most `limit` bytes of `text`, cut between characters, with a count of what is left out.
///
/// This bounds what is stored, and what a caller's own text takes in a message. A page's text is shortened for a reply
/// by [`Untrusted::clip`], which masks it first.
pub fn clip(text: &str, limit: usize) -> String {
    let (kept, rest) = text.split_at(text.floor_char_boundary(limit));
    if rest.is_empty() { kept.to_owned() } else { kept.to_owned() + &truncation_mark(rest.len()) }
}

pub fn truncation_mark(left_out: usize) -> String {
    format!("... <truncated, {left_out} more bytes>")
}
