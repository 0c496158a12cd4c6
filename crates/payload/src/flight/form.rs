//! The rows of a request to a server action: one row of JSON, or multipart data with a field for each row.

use memchr::memmem;

use super::rows::{Json, Row, Rows};

/// The longest that MIME allows, with its two dashes.
const MAX_BOUNDARY_BYTES: usize = 72;

pub fn read(body: &[u8]) -> Option<Rows<'_>> {
    if !body.starts_with(b"--") {
        return Some(Rows::from([(0, Row::Model(Json::new(body)))]));
    }
    let mut rows = Rows::new();
    for part in parts(body)? {
        let gap = memmem::find(part, b"\r\n\r\n")?;
        let (headers, content) = (str::from_utf8(&part[..gap]).ok()?, &part[gap + 4..]);
        let (name, file) = (parameter(headers, "; name=\"")?, parameter(headers, "; filename=\"").map(Row::File));
        // A field of a `FormData` has the id of that before its name, as `1_email` or `_1_email`.
        match name.strip_prefix('_').unwrap_or(name).split_once('_') {
            None => drop(rows.insert(name.parse().ok()?, file.unwrap_or_else(|| Row::Model(Json::new(content))))),
            // React's own, for a form that is sent before the page's scripts run.
            Some((_, name)) if name.starts_with("$ACTION_") => {}
            Some((id, name)) => {
                let value = file.or_else(|| str::from_utf8(content).ok().map(Row::Text))?;
                let Row::Form(fields) = rows.entry(id.parse().ok()?).or_insert(Row::Form(Vec::new())) else {
                    return None;
                };
                fields.push((name, value));
            }
        }
    }
    Some(rows)
}

/// What lies between the boundaries, which are like the first line.
fn parts(body: &[u8]) -> Option<Vec<&[u8]>> {
    let mut start = memmem::find(body, b"\r\n").filter(|length| *length <= MAX_BOUNDARY_BYTES)?;
    let delimiter = [b"\r\n", &body[..start]].concat();
    let mut parts = Vec::new();
    for end in memmem::find_iter(body, &delimiter) {
        parts.push(body.get(start..end)?);
        start = end + delimiter.len();
    }
    Some(parts)
}

fn parameter<'a>(headers: &'a str, opening: &str) -> Option<&'a str> {
    Some(headers.split_once(opening)?.1.split_once('"')?.0)
}
