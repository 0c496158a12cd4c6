//! The words of a text, as JavaScript spells names.

/// Whether the character can stand in a JavaScript name.
pub(crate) fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The runs of characters that can stand in a JavaScript name.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it| !is_word(it)).filter(|word| !word.is_empty())
}
