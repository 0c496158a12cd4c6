//! A map for a script that has been rewritten, so that Node's own stacks lead to the same places as before.

use base64::prelude::*;
use serde_json::Value;

use super::decode::{SERVED_MAPPINGS, numbers_in};
use crate::Position;
use crate::insertions::{MARK, Shifts};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Adds a map that counts the insertions, as one more of them. `map` is the JSON of the script's own. A compiler such
/// as tsx writes a whole file on one line, so that columns decide which line an error is said to be on.
pub fn with_shifted_map(rewritten: String, map: &Value) -> String {
    let (Some(served), Some(fields)) = (map["mappings"].as_str(), map.as_object()) else { return rewritten };
    let mut fields = fields.clone();
    fields.insert("mappings".into(), shifted(served, &Shifts::of(&rewritten)).into());
    fields.insert(SERVED_MAPPINGS.into(), served.into());
    let json = BASE64_STANDARD.encode(Value::Object(fields).to_string());
    format!("{rewritten}\n{MARK}//# sourceMappingURL=data:application/json;base64,{json}{MARK}")
}

fn shifted(mappings: &str, shifts: &Shifts) -> String {
    let shifted_line = |(line, segments): (u32, &str)| {
        let (mut served, mut running) = (0, 0);
        let segments = segments.split(',').filter_map(numbers_in).map(|(mut numbers, count)| {
            served = numbers[0].saturating_add(served);
            let position = Position::from_zero_based(line, served.try_into().unwrap_or_default());
            let column = i64::from(shifts.to_running(position).column);
            numbers[0] = column - std::mem::replace(&mut running, column);
            numbers[..count].iter().map(|number| encoded(*number)).collect::<String>()
        });
        segments.collect::<Vec<_>>().join(",")
    };
    (0..).zip(mappings.split(';')).map(shifted_line).collect::<Vec<_>>().join(";")
}

/// As a base64 VLQ.
fn encoded(number: i64) -> String {
    let (mut rest, mut digits) = (number.unsigned_abs() << 1 | u64::from(number < 0), String::new());
    while rest >= 32 {
        digits.push(DIGITS[32 | (rest & 31) as usize].into());
        rest >>= 5;
    }
    digits.push(DIGITS[rest as usize].into());
    digits
}
