use std::str::FromStr;

use crate::Error;

/// An inclusive range of bytes, written `1MB-2MB`, `-1MB`, `1MB-` or, for a minimum, `1MB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeRange {
    min: u64,
    max: u64,
}

impl SizeRange {
    pub fn contains(self, bytes: u64) -> bool {
        (self.min..=self.max).contains(&bytes)
    }
}

impl Default for SizeRange {
    fn default() -> Self {
        Self { min: 0, max: u64::MAX }
    }
}

impl FromStr for SizeRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (min, max) = text.split_once('-').unwrap_or((text, ""));
        let (min, max) = (min.trim(), max.trim());
        let bound = |text: &str, open| if text.is_empty() { Some(open) } else { bytes(text) };
        match (bound(min, 0), bound(max, u64::MAX)) {
            (Some(low), Some(high)) if low <= high && min.len() + max.len() > 0 => Ok(Self { min: low, max: high }),
            _ => Err(Error::BadSizeRange(text.to_owned())),
        }
    }
}

fn bytes(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let unit = unit.trim().to_ascii_lowercase();
    let factor: u64 = match unit.strip_suffix('b').unwrap_or(&unit) {
        "" => 1,
        "k" => 1_000,
        "m" => 1_000_000,
        "g" => 1_000_000_000,
        "t" => 1_000_000_000_000,
        "ki" => 1 << 10,
        "mi" => 1 << 20,
        "gi" => 1 << 30,
        "ti" => 1 << 40,
        _ => return None,
    };
    Some((number.parse::<f64>().ok()? * factor as f64).round() as u64)
}
