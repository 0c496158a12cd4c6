//! What stands in a text in place of a secret: the mask, and `${secret:NAME}`.

pub use tabscope_model::MASK;

/// How `${secret:NAME}` begins.
pub const SECRET_OPENING: &str = "${secret:";

const MAX_SECRET_NAME_BYTES: usize = 100;

/// The length of the `${secret:NAME}` that `text` begins with. It names a secret, and is none.
pub fn placeholder_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix(SECRET_OPENING)?;
    let (name, _) = name[..name.floor_char_boundary(MAX_SECRET_NAME_BYTES + 1)].split_once('}')?;
    is_secret_name(name.trim()).then_some(SECRET_OPENING.len() + name.len() + 1)
}

/// Whether `text` may stand for `NAME` in `${secret:NAME}`.
pub fn is_secret_name(text: &str) -> bool {
    (1..=MAX_SECRET_NAME_BYTES).contains(&text.len())
        && text.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it))
}
