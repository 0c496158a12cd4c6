//! Small questions about the bytes of a text.

/// The end of the run of bytes from `start` that `is_part` takes.
pub fn run_end(bytes: &[u8], start: usize, is_part: impl Fn(u8) -> bool) -> usize {
    start + bytes.get(start..).unwrap_or_default().iter().take_while(|byte| is_part(**byte)).count()
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|it| it.is_ascii_digit())
}
