//! Undoes one layer of percent, backslash and entity escapes, and remembers where each character came from.
//!
//! Decoders in libraries give the text alone. A mask has to be put into the text as it was, so the offsets are needed.

pub struct Decoded {
    pub text: String,
    /// After each escape: the offset here, and the offset in the source.
    shifts: Vec<(u32, u32)>,
}

impl Decoded {
    /// `None` if `source` has no escape.
    pub fn of(source: &str) -> Option<Self> {
        let (mut decoded, mut done) = (Self { text: String::new(), shifts: Vec::new() }, 0);
        for at in memchr::memchr3_iter(b'%', b'\\', b'&', source.as_bytes()) {
            let Some((character, length)) = (at >= done).then(|| escape(&source[at..])).flatten() else { continue };
            decoded.text.push_str(&source[done..at]);
            decoded.text.push(character);
            done = at + length;
            decoded.shifts.push((u32::try_from(decoded.text.len()).ok()?, u32::try_from(done).ok()?));
        }
        (done > 0).then(|| Self { text: decoded.text + &source[done..], ..decoded })
    }

    /// Where a boundary between two characters lies in the source.
    pub fn source_offset(&self, offset: usize) -> usize {
        let passed = self.shifts.partition_point(|(here, _)| *here as usize <= offset);
        let shift = passed.checked_sub(1).map(|at| self.shifts[at]);
        shift.map_or(offset, |(here, there)| there as usize + offset - here as usize)
    }
}

/// The character that `text` begins with an escape of, and the length of that escape.
fn escape(text: &str) -> Option<(char, usize)> {
    match text.as_bytes() {
        [b'%', ..] => percent(text),
        [b'\\', b'u', ..] => {
            let unit = |at: usize| hex(text.get(at..at + 6)?.strip_prefix("\\u")?).map(|unit| unit as u16);
            let character = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?.ok()?;
            Some((character, 6 * character.len_utf16()))
        }
        [b'\\', b'x', ..] => Some((char::from_u32(hex(text.get(2..4)?)?)?, 4)),
        [b'\\', b'n', ..] => Some(('\n', 2)),
        [b'\\', b'r', ..] => Some(('\r', 2)),
        [b'\\', b't', ..] => Some(('\t', 2)),
        [b'\\', same @ (b'"' | b'\'' | b'\\' | b'/'), ..] => Some((char::from(*same), 2)),
        [b'&', ..] => entity(text),
        _ => None,
    }
}

fn percent(text: &str) -> Option<(char, usize)> {
    let byte = |at: usize| hex(text.get(3 * at..3 * at + 3)?.strip_prefix('%')?).map(|byte| byte as u8);
    let length = (byte(0)?.leading_ones() as usize).clamp(1, 4);
    let mut bytes = [0; 4];
    for (at, place) in bytes.iter_mut().enumerate().take(length) {
        *place = byte(at)?;
    }
    Some((str::from_utf8(&bytes[..length]).ok()?.chars().next()?, 3 * length))
}

fn entity(text: &str) -> Option<(char, usize)> {
    let end = text.bytes().take(10).position(|byte| byte == b';')?;
    let character = match &text[1..end] {
        "quot" => '"',
        "apos" => '\'',
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        name => {
            let number = name.strip_prefix('#')?;
            char::from_u32(number.strip_prefix(['x', 'X']).map_or_else(|| number.parse().ok(), hex)?)?
        }
    };
    Some((character, end + 1))
}

fn hex(digits: &str) -> Option<u32> {
    digits.bytes().all(|it| it.is_ascii_hexdigit()).then(|| u32::from_str_radix(digits, 16).ok()).flatten()
}
