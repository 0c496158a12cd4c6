//! The values in a `Cookie` or `Set-Cookie` line.

use std::ops::Range;

use super::bytes::run_end;
use super::find::Find;
use super::values::{is_secret_cookie, is_session_cookie};

/// Outside a header, a longer run is no cookie's name. Reading on would make the scan quadratic.
const MAX_NAME_BYTES: usize = 100;
const ATTRIBUTES: &[&str] = &["domain", "path", "expires", "max-age", "samesite", "priority"];

/// Reads `name=value; name=value` from `start`, and gives where that ends. `in_header` is for a whole header, in
/// which a value runs to the next semicolon whatever it holds.
pub fn find_in_list(text: &str, start: usize, in_header: bool, found: &mut Vec<Find>) -> usize {
    let (bytes, mut at) = (text.as_bytes(), start);
    let is_http_only = in_header && text.split(';').any(|part| part.trim().eq_ignore_ascii_case("httponly"));
    let is_inside = |it: u8| it != b';' && (in_header || !it.is_ascii_whitespace() && !b"\"'`<>\\".contains(&it));
    loop {
        let near = if in_header { bytes } else { &bytes[..text.floor_char_boundary(at + MAX_NAME_BYTES)] };
        let name_end = run_end(near, at, |it| it != b'=' && is_inside(it));
        let name = text[at..name_end].trim();
        let value = match bytes.get(name_end) {
            Some(b'=') => name_end + 1..run_end(bytes, name_end + 1, is_inside),
            // A cookie may have a value and no name.
            _ if in_header && at == start => at..name_end,
            _ if at == start => return start,
            _ => name_end..name_end,
        };
        if at == start || !ATTRIBUTES.iter().any(|attribute| attribute.eq_ignore_ascii_case(name)) {
            found.extend(find_in_value(text, name, value.clone(), is_http_only));
        }
        if bytes.get(value.end) != Some(&b';') {
            return value.end;
        }
        at = run_end(bytes, value.end + 1, |it| it == b' ');
    }
}

pub fn find_in_value(text: &str, name: &str, value: Range<usize>, is_http_only: bool) -> Option<Find> {
    let held = &text[value.clone()];
    is_secret_cookie(name, held, is_http_only)
        .then(|| Find { is_remembered: is_session_cookie(name, held, is_http_only), ..Find::unremembered(value) })
}
