//! Numbers with their units.

pub fn format_ms(ms: f64) -> String {
    if (0.05..9.95).contains(&ms) { format!("{ms:.1} ms") } else { format!("{:.0} ms", ms + 0.0) }
}

pub fn format_count(count: f64) -> String {
    match count {
        ..1e4 => format!("{count:.0}"),
        ..1e6 => format!("{:.1} thousand", count / 1e3),
        _ => format!("{:.2} million", count / 1e6),
    }
}

pub fn format_bytes(bytes: f64) -> String {
    match bytes {
        ..1e3 => format!("{:.0} B", bytes + 0.0),
        ..1e6 => format!("{:.1} kB", bytes / 1e3),
        _ => format!("{:.1} MB", bytes / 1e6),
    }
}

/// Such as "1 request" or "2 requests".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
