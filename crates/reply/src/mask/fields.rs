//! Values that the name before them gives away, in JSON, URLs, forms, markup, source code and prose.
//!
//! One pass from left to right. A value is judged by its start and read to its end only if it is masked, and then the
//! pass goes on after it, so the time is linear whatever the text.

use std::ops::Range;

use super::bytes::{has_digit, run_end};
use super::cookies;
use super::find::Find;
use super::names::{Kind, kind_of, kind_of_segment};
use super::placeholders::{MASK, placeholder_length};
use super::values::{
    JUDGED_BYTES, Setting, could_be_postcode, could_be_secret, is_random, is_unmistakable_token, is_uuid,
    is_worth_remembering,
};

/// How far a list or an object under a credential's name is read.
const MAX_GROUP_BYTES: usize = 16 << 10;
/// How far before an unmistakable token its name may stand.
const MAX_NAME_DISTANCE: usize = 64;
/// How far from a postcode the rest of its address may stand.
const MAX_ADDRESS_BYTES: usize = 120;
const SCHEMES: &[&str] = &["bearer", "basic", "token", "digest", "negotiate", "ntlm", "oauth", "dpop", "apikey", "jwt"];

pub struct Scanner<'a> {
    text: &'a str,
    found: &'a mut Vec<Find>,
    /// Within one tag or object, as in `<input name=csrf value=…>`: what `name` said, and where `value` is.
    pair: (Option<Kind>, Option<Range<usize>>),
    /// Groups before here have been read.
    groups_end: usize,
    /// The end of the word before, and its start.
    last_word: (usize, usize),
}

/// What stands between a name and its value.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `?name=`, `&name=`
    Parameter,
    /// `name=`
    Equals,
    /// `name:`, `name = `, `name =>`
    Assignment,
    /// `name value`, `"name", "value"`, `name/value`, `name == value`
    Nearness,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, found: &'a mut Vec<Find>) -> Self {
        Self { text, found, pair: (None, None), groups_end: 0, last_word: (usize::MAX, 0) }
    }

    pub fn scan(mut self) {
        let (bytes, mut at) = (self.text.as_bytes(), 0);
        while let Some(&byte) = bytes.get(at) {
            at = match byte {
                b'<' if bytes[at..].starts_with(MASK.as_bytes()) => at + MASK.len(),
                b'{' if self.before(at) == b'$'
                    && let Some(length) = placeholder_length(&self.text[at - 1..]) =>
                {
                    at - 1 + length
                }
                b'<' | b'>' | b'{' | b'}' => {
                    self.pair = (None, None);
                    if byte == b'<' { self.element(at + 1) } else { at + 1 }
                }
                _ if is_name_byte(byte) => {
                    let end = run_end(bytes, at, is_name_byte);
                    let next = self.after_word(at..end).or_else(|| self.named_earlier(at..end)).unwrap_or(end);
                    self.last_word = (end, at);
                    next.max(end)
                }
                _ => at + 1,
            };
        }
    }

    /// For a text that is all one value, whose name is known.
    pub fn judge_whole(mut self, kind: Kind, setting: Setting) {
        match self.text.as_bytes() {
            [b'{', .., b'}'] | [b'[', .., b']'] if self.text.contains('"') => self.group(0, kind),
            [first, ..] if kind == Kind::Cookies => {
                _ = cookies::find_in_list(self.text, usize::from(is_quote(*first)), false, self.found)
            }
            [b'"', .., b'"'] => _ = self.judge(kind, 1..self.text.len() - 1, setting),
            _ => _ = self.judge(kind, 0..self.text.len(), setting),
        }
    }

    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    fn before(&self, at: usize) -> u8 {
        at.checked_sub(1).map_or(0, |at| self.byte(at))
    }

    /// What links the word to a value, and where that value starts.
    fn link(&self, word: &Range<usize>) -> Option<(Link, usize)> {
        let bytes = self.text.as_bytes();
        let is_quoted = is_quote(self.byte(word.end));
        let mut closed = word.end + usize::from(is_quoted);
        closed += usize::from(self.byte(closed) == b']');
        let sign = run_end(bytes, closed, |it| it == b' ');
        let (link, length) = match &bytes[sign..] {
            [b':', b'/' | b':', ..] => return None,
            [b'=', b'=', b'=', ..] => (Link::Nearness, 3),
            [b'=', b'=', ..] => (Link::Nearness, 2),
            [b'=', b'>', ..] | [b':', b'=', ..] => (Link::Assignment, 2),
            [b'=', ..] if sign == closed && !is_quoted => {
                let starts_parameter = match self.before(word.start) {
                    0 | b'?' | b'#' => true,
                    b'[' => closed > word.end,
                    b'&' => self.before(word.start - 1) != b'&',
                    _ => false,
                };
                return Some((if starts_parameter { Link::Parameter } else { Link::Equals }, sign + 1));
            }
            [b'=' | b':', ..] => (Link::Assignment, 1),
            [b',', ..] if is_quoted => (Link::Nearness, 1),
            [b'/', ..]
                if sign == word.end && bytes[word.clone()].iter().all(|it| it.is_ascii_lowercase() || *it == b'-') =>
            {
                (Link::Nearness, 1)
            }
            [b'i', b's', b' ' | b':', ..] if sign > closed => (Link::Nearness, 3),
            _ if sign > closed && !is_quoted => (Link::Nearness, 0),
            _ => return None,
        };
        let is_gap = |it: u8| it == b' ' || it == b'\t' || is_quoted && it.is_ascii_whitespace();
        Some((link, run_end(bytes, sign + length, is_gap)))
    }

    /// Judges what follows a word. Gives where to go on if that was masked.
    fn after_word(&mut self, word: Range<usize>) -> Option<usize> {
        let (link, start) = self.link(&word)?;
        // In `shown ? "password" : "text"`, the first string names nothing.
        let is_branch =
            self.text[..word.start].strip_suffix(['"', '\'']).is_some_and(|it| it.ends_with('?') || it.ends_with("? "));
        if is_branch {
            return None;
        }
        if link == Link::Nearness && !self.could_be_token(start) {
            return None;
        }
        if link != Link::Nearness
            && let Some(end) = self.half_of_pair(&self.text[word.clone()], link, start)
        {
            return Some(end);
        }
        // A name may have two words: "API key".
        let (last_end, last_start) = self.last_word;
        let has_two = last_end.wrapping_add(1) == word.start && self.byte(last_end) == b' ';
        let is_key = self.byte(word.end) == b'"';
        let kind = match kind_of(&self.text[if has_two { last_start } else { word.start }..word.end]) {
            _ if self.byte(word.end) == b'/' => kind_of_segment(&self.text[word.clone()]),
            // A code that a page shows is there to be read, and a strong word before another says nothing of it.
            Some(Kind::Code | Kind::Vague) if has_two && !is_key => kind_of(&self.text[word.clone()]),
            None if has_two && link != Link::Assignment => kind_of(&self.text[word.clone()]),
            kind => kind,
        }?;
        let is_prose = has_two && !is_key && link == Link::Assignment && !is_quote(self.byte(start));
        let is_complaint = is_prose && kind == Kind::Token;
        let end = self.value(kind, if is_complaint { Link::Nearness } else { link }, start)?;
        // A mask in place of a number needs quotes, or the JSON would be broken.
        if let Some(find) = self.found.last_mut().filter(|find| is_key && find.range.start == start) {
            find.quote = word.end..word.end + 1;
        }
        Some(end)
    }

    /// For `token refreshed: …` and `<dt>API key<dd>…`, where other words stand between the name and the value.
    fn named_earlier(&mut self, word: Range<usize>) -> Option<usize> {
        let value = self.text[word.clone()].trim_end_matches('.');
        // The start of such a word belongs to an escape, and the decoded text is read too.
        let follows_escape = matches!(self.before(word.start), b'%' | b'\\');
        if value.len() < 20 || follows_escape || !is_unmistakable_token(&value[..value.len().min(JUDGED_BYTES)]) {
            return None;
        }
        let before =
            &self.text[self.text.floor_char_boundary(word.start.saturating_sub(MAX_NAME_DISTANCE))..word.start];
        // Another field or a URL has begun, or the name has had its value.
        let clause = before.rsplit([',', ';', '&', '{', '}', '?']).next()?.rsplit(MASK).next()?;
        let is_value_of_other = clause.trim_end_matches(['"', '\'']).ends_with(['=', '/']);
        let words: Vec<_> = clause.split(|it: char| !it.is_ascii() || !is_name_byte(it as u8)).collect();
        let is_telling = |name: &str| matches!(kind_of(name), Some(Kind::Token | Kind::Password));
        let is_named = words.windows(2).any(|pair| is_telling(pair[0]) || is_telling(&pair.join(" ")));
        let is_id =
            words.iter().any(|word| word.eq_ignore_ascii_case("id") || word.ends_with("Id") || word.ends_with("_id"));
        (is_named && !is_id && !is_value_of_other)
            .then(|| self.mask(Kind::Token, word.start..word.start + value.len(), Setting::Prose))
    }

    /// Spares most words of prose the reading of their neighbour's name.
    fn could_be_token(&self, start: usize) -> bool {
        let start = start + usize::from(is_quote(self.byte(start)));
        let mut word = self.text.as_bytes()[start..].iter().take_while(|it| it.is_ascii_graphic() && **it != b'(');
        word.by_ref().take(15).any(u8::is_ascii_digit) || word.next().is_some()
    }

    fn value(&mut self, kind: Kind, link: Link, start: usize) -> Option<usize> {
        let first = self.byte(start);
        match (first, link) {
            // In source code, this quote ends the string that holds the URL.
            (_, Link::Parameter) if is_quote(first) && b"+,);.".contains(&self.byte(start + 1)) => None,
            (b'[' | b'{', Link::Equals | Link::Assignment) => {
                self.group(start, kind);
                None
            }
            (_, Link::Equals | Link::Assignment) if kind == Kind::Cookies => {
                Some(cookies::find_in_list(self.text, start + usize::from(is_quote(first)), false, self.found))
            }
            _ if is_quote(first) => {
                let setting = if link == Link::Nearness { Setting::Prose } else { Setting::Field };
                self.judge(kind, self.quoted(start), setting)
            }
            _ => self.bare(kind, link, start),
        }
    }

    fn bare(&mut self, kind: Kind, link: Link, start: usize) -> Option<usize> {
        let scheme = self.scheme_length(kind, start, false);
        let (start, limit) = (start + scheme, start + scheme + JUDGED_BYTES);
        let end = self.bare_end(start, link, limit);
        let ends_line = matches!(self.byte(end), 0 | b'\n' | b'\r');
        let setting = match link {
            _ if self.text[end..].starts_with(MASK) => return None,
            _ if scheme > 0 => Setting::Field,
            Link::Parameter => Setting::Parameter,
            Link::Nearness => Setting::Prose,
            Link::Equals if kind == Kind::Session && !self.text[start..end].contains('.') => Setting::Field,
            Link::Equals if b" ;&\"".contains(&self.byte(end)) => Setting::Alone,
            _ if ends_line => Setting::Alone,
            _ => Setting::Bare,
        };
        could_be_secret(kind, &self.text[start..end], setting).then(|| {
            let end = self.bare_end(start, link, self.text.len());
            self.mask(kind, start..end, setting)
        })
    }

    /// A value may hold punctuation, so that ends it only where a space or another name follows.
    fn bare_end(&self, start: usize, link: Link, limit: usize) -> usize {
        let bytes = self.text.as_bytes();
        let is_punctuation = |it: u8| b",;&')]}.".contains(&it);
        let is_hard = |it: u8| it == 0 || it.is_ascii_whitespace() || b"\"`<>\\".contains(&it);
        let ends_at = |at: usize| match bytes[at] {
            b'&' | b'#' if link == Link::Parameter => true,
            b'/' | b'?' if self.before(start) == b'/' => true,
            byte if is_punctuation(byte) => {
                let near = &bytes[..bytes.len().min(at + 40)];
                let next = run_end(near, at, is_punctuation);
                let name_end = run_end(near, next, is_name_byte);
                let starts_field = byte != b'.' && name_end > next && matches!(self.byte(name_end), b'=' | b':');
                is_hard(self.byte(next)) || starts_field && !is_hard(self.byte(name_end + 1))
            }
            byte => is_hard(byte),
        };
        let limit = self.text.floor_char_boundary(limit).max(start);
        (start..limit).find(|&at| ends_at(at)).unwrap_or(limit)
    }

    /// What lies within the quote at `start`, or up to the end of a line that was cut short.
    fn quoted(&self, start: usize) -> Range<usize> {
        let (bytes, mut at) = (self.text.as_bytes(), start + 1);
        while at < bytes.len() && bytes[at] != bytes[start] && bytes[at] != b'\n' {
            at += if bytes[at] == b'\\' { 2 } else { 1 };
        }
        start + 1..at.min(bytes.len())
    }

    /// The length of `Bearer ` or its like at `start`. In a header, any first word is a scheme.
    fn scheme_length(&self, kind: Kind, start: usize, in_header: bool) -> usize {
        let near = &self.text.as_bytes()[..self.text.len().min(start + 20)];
        let end = run_end(near, start, |it| it.is_ascii_alphanumeric() || it == b'-');
        let is_known = SCHEMES.iter().any(|scheme| scheme.eq_ignore_ascii_case(&self.text[start..end]));
        let is_scheme = kind == Kind::Authorization && (is_known || in_header && end > start)
            || self.text[start..end].eq_ignore_ascii_case("bearer");
        if is_scheme && self.byte(end) == b' ' { end + 1 - start } else { 0 }
    }

    /// Masks a value whose end is known, if it could be a secret, and then gives that end.
    fn judge(&mut self, kind: Kind, value: Range<usize>, setting: Setting) -> Option<usize> {
        let is_header = setting == Setting::Parameter && kind == Kind::Authorization;
        let start = (value.start + self.scheme_length(kind, value.start, is_header)).min(value.end);
        let held = &self.text[start..value.end];
        // `Bearer undefined` is a bug that the developer came to see. Any other value of that header is a credential.
        let is_secret = match is_header {
            true => !matches!(held, "" | "null" | "undefined" | "[object Object]" | MASK),
            false => could_be_secret(kind, held, setting),
        };
        is_secret.then(|| self.mask(kind, start..value.end, setting))
    }

    fn mask(&mut self, kind: Kind, range: Range<usize>, setting: Setting) -> usize {
        let (value, end) = (
            &self.text[range.start..self.text.floor_char_boundary(range.end.min(range.start + JUDGED_BYTES))],
            range.end,
        );
        if kind == Kind::PinCode && could_be_postcode(value) {
            self.found.extend((!self.is_in_address(range.start)).then(|| Find::unremembered(range)));
            return end;
        }
        // What merely follows a name may be a variable, which must not vanish from the rest of the source.
        let is_sure = match (kind, setting) {
            (Kind::Vague, _) => setting == Setting::Parameter && value.len() >= 16 && is_random(value),
            // A chat is a session too, and its id is in the page's links.
            (Kind::Session, Setting::Field) => !is_uuid(value),
            (_, Setting::Bare | Setting::Prose) => is_random(value),
            _ => true,
        };
        let is_remembered = is_sure && is_worth_remembering(kind, value);
        self.found.push(Find { is_remembered, ..Find::unremembered(range) });
        end
    }

    fn is_in_address(&self, at: usize) -> bool {
        let near = self.text.floor_char_boundary(at.saturating_sub(MAX_ADDRESS_BYTES))
            ..self.text.floor_char_boundary(at + MAX_ADDRESS_BYTES);
        let mut words = self.text[near].split(|it: char| !it.is_ascii_alphabetic());
        words.any(|word| ["city", "street", "district"].iter().any(|it| it.eq_ignore_ascii_case(word)))
    }

    /// For the two halves of `{"name": "password", "value": …}` and `<meta content=… name=csrf>`, in either order.
    fn half_of_pair(&mut self, key: &str, link: Link, start: usize) -> Option<usize> {
        let is = |keys: &[&str]| keys.iter().any(|it| it.eq_ignore_ascii_case(key));
        let is_name = is(&["name", "key", "id", "type", "header", "autocomplete", "field", "label"]);
        let is_quoted = is_quote(self.byte(start));
        if !is_name && !is(&["value", "content", "defaultValue"]) || !is_quoted && link != Link::Equals {
            return None;
        }
        let held = if is_quoted { self.quoted(start) } else { start..self.bare_end(start, link, start + JUDGED_BYTES) };
        if !is_name {
            self.pair.1 = Some(held);
        } else if held.len() < 80 && self.text[held.clone()].matches(' ').count() <= usize::from(is(&["name", "label"]))
        {
            // A message of the type "token" is a word of a language model's.
            let kind = kind_of(&self.text[held.clone()]).filter(|kind| *kind == Kind::Password || !is(&["type"]));
            // In multipart data, the value follows after an empty line.
            if let Some(kind) = kind
                && is_quoted
                && self.text[held.end..].starts_with("\"\r\n\r\n")
            {
                let end = run_end(self.text.as_bytes(), held.end + 5, |it| it != b'\r' && it != b'\n');
                return self.judge(kind, held.end + 5..end, Setting::Field);
            }
            self.pair.0 = self.pair.0.or(kind);
        }
        let (kind, value) = (self.pair.0?, self.pair.1.take()?);
        // An option of a list: `{label: "Password", value: "password"}`.
        let held = &self.text[value.clone()];
        if held.len() < 20 && !has_digit(held) && kind_of(held) == Some(kind) {
            return None;
        }
        self.judge(kind, value, Setting::Field).filter(|end| *end > start)
    }

    /// For `<password>…</password>`. Gives where to go on.
    fn element(&mut self, start: usize) -> usize {
        let bytes = self.text.as_bytes();
        let name_end = run_end(bytes, start, |it| is_name_byte(it) || it == b':');
        let tag_end = run_end(bytes, name_end, |it| it != b'>' && it != b'<');
        if self.byte(tag_end) == b'>'
            && let Some(kind) = kind_of(&self.text[start..name_end]).filter(|kind| *kind != Kind::Vague)
        {
            let end = run_end(bytes, tag_end + 1, |it| it != b'<');
            if self.byte(end + 1) == b'/' {
                self.judge(kind, tag_end + 1..end, Setting::Field);
            }
        }
        start
    }

    /// The strings of a list or an object under a credential's name. Each is judged alone, so that
    /// `"password": ["is too short"]` and the user within `"credentials"` stay.
    fn group(&mut self, start: usize, kind: Kind) {
        if start < self.groups_end {
            return;
        }
        let is_list = self.byte(start) == b'[';
        let (limit, mut depth, mut at) = (self.text.len().min(start + MAX_GROUP_BYTES), 0, start);
        let mut key = "";
        while at < limit {
            match self.byte(at) {
                b'[' | b'{' => depth += 1,
                b']' | b'}' if depth == 1 => break,
                b']' | b'}' => depth -= 1,
                b'"' | b'\'' => {
                    let string = self.quoted(at);
                    at = string.end;
                    if self.byte(at + 1) == b':' {
                        key = &self.text[string];
                    } else if let Some(kind) = kind_within(kind, key, is_list && depth == 1) {
                        self.judge(kind, string, Setting::Field);
                    }
                }
                byte if is_name_byte(byte) => {
                    let end = run_end(self.text.as_bytes(), at, is_name_byte);
                    (key, at) = (&self.text[at..end], end - 1);
                }
                _ => {}
            }
            at += 1;
        }
        self.groups_end = at;
    }
}

/// How to judge a string that lies under `key` within a group of this kind.
fn kind_within(kind: Kind, key: &str, is_item: bool) -> Option<Kind> {
    let is_the_thing = is_item || ["value", "raw", "plain", "current", "new", "old"].contains(&key);
    match kind {
        Kind::Session if key == "id" => Some(Kind::Vague),
        Kind::Number => None,
        Kind::Session | Kind::Vague | Kind::Cookies => is_the_thing.then_some(Kind::Vague),
        _ if is_the_thing => Some(kind),
        _ => (!key.ends_with("id") && !key.ends_with("Id") && !has_digit(key)).then_some(Kind::Vague),
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'$')
}

fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}
