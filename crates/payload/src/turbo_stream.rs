//! turbo-stream 2, of React Router and Remix: a flat list of values and names, which a line for each promise extends.

use std::collections::HashMap;

use serde_json::{Map, Value};

use crate::data::Data;
use crate::walk::{Walk, too_much};

#[derive(Default)]
struct Table {
    values: Vec<Value>,
    /// The position of each promise's value, or of what it was rejected with.
    promises: HashMap<u64, Result<Value, Value>>,
}

pub fn decode(body: &[u8], walk: &mut Walk) -> Option<Data> {
    let mut lines = body.split_inclusive(|byte| *byte == b'\n');
    let mut table = Table::default();
    let root = table.extend(lines.next()?)?;
    // The last line of an open stream may be cut short.
    for line in lines.filter(|line| line.ends_with(b"\n") && line.len() > 1) {
        let (head, json) = str::from_utf8(line).ok()?.split_once(':')?;
        let (tag, id) = head.split_at_checked(1)?;
        let position = table.extend(json.as_bytes())?;
        let outcome = match tag {
            "P" => Ok(position),
            "E" => Err(position),
            _ => return None,
        };
        table.promises.insert(id.parse().ok()?, outcome);
    }
    table.at(&root, walk)
}

impl Table {
    /// Adds a line's values, and gives the position of the first.
    fn extend(&mut self, json: &[u8]) -> Option<Value> {
        match serde_json::from_slice(json).ok()? {
            Value::Array(values) if !values.is_empty() => {
                let start = self.values.len();
                self.values.extend(values);
                Some(start.into())
            }
            constant => constant.as_i64().is_some_and(i64::is_negative).then_some(constant),
        }
    }

    fn get(&self, position: &Value) -> Option<&Value> {
        self.values.get(usize::try_from(position.as_u64()?).ok()?)
    }

    fn at(&self, position: &Value, walk: &mut Walk) -> Option<Data> {
        let value = match position.as_i64()? {
            -1 | -7 => return Some(Data::UNDEFINED),
            -2 => return Some(Data::bare("NaN")),
            -3 => return Some(Data::bare("-Infinity")),
            -4 => return Some(Data::bare("-0")),
            -5 => return Some(Data::NULL),
            -6 => return Some(Data::bare("Infinity")),
            _ => self.get(position)?,
        };
        walk.enter(value, |walk| match value {
            Value::Object(fields) => self.object(fields, walk),
            Value::Array(items) => match &items[..] {
                [Value::String(kind), rest @ ..] if walk.spend(kind.len()) => self.typed(kind, rest, walk),
                [Value::String(_), ..] => Some(too_much()),
                _ => self.all(items, walk).map(Data::List),
            },
            _ => walk.plain(value),
        })
    }

    fn all(&self, positions: &[Value], walk: &mut Walk) -> Option<Vec<Data>> {
        walk.each(positions, |walk, it| self.at(it, walk))
    }

    /// A key is the position of its name, such as `_3`.
    fn object(&self, fields: &Map<String, Value>, walk: &mut Walk) -> Option<Data> {
        const MAX_KEY_BYTES: usize = 12;
        let name_of = |key: &str| {
            let digits = key.strip_prefix('_').filter(|digits| digits.len() < MAX_KEY_BYTES)?;
            self.values.get(digits.parse::<usize>().ok()?)?.as_str()
        };
        let named = fields.iter().map(|(key, value)| name_of(key).map_or(("", None), |name| (name, Some(value))));
        walk.fields(named, |walk, value| self.at(value?, walk))
    }

    fn typed(&self, kind: &str, rest: &[Value], walk: &mut Walk) -> Option<Data> {
        let text_at = |position| self.get(position).and_then(Value::as_str);
        match (kind, rest) {
            ("S", _) => self.all(rest, walk).map(Data::List),
            ("M", _) => self.all(rest, walk).map(Data::map),
            ("N", [fields]) => self.object(fields.as_object()?, walk),
            ("B", [digits]) => walk.number(digits.as_str()?),
            ("D", [time]) => Some(match time.as_i64().map(jiff::Timestamp::from_millisecond) {
                Some(Ok(time)) => Data::Text(format!("{time:.3}")),
                _ => Data::typed("Date", walk.plain(time)?),
            }),
            ("U", [url]) => walk.plain(url),
            ("Y", [name]) => Some(Data::typed("Symbol", walk.plain(name)?)),
            ("R", _) => Some(Data::typed("RegExp", Data::List(walk.each(rest, Walk::plain)?))),
            ("E", [message, name @ ..]) => {
                Some(walk.error(name.first().and_then(Value::as_str), message.as_str(), None))
            }
            ("P", [id]) => match self.promises.get(&id.as_u64()?) {
                Some(Ok(position)) => self.at(position, walk),
                Some(Err(position)) => Some(Data::typed("Rejected", self.at(position, walk)?)),
                None => Some(Data::pending()),
            },
            // "Z" is a value of an earlier line. The long names are React Router's own.
            ("Z" | "SingleFetchClassInstance", [inner]) => self.at(inner, walk),
            ("SingleFetchFallback", []) => Some(Data::UNDEFINED),
            ("SanitizedError", [name, message, ..]) => Some(walk.error(text_at(name), text_at(message), None)),
            ("ErrorResponse", _) => {
                let fields = ["data", "status", "statusText"].into_iter().zip(rest);
                Some(Data::typed(kind, walk.fields(fields, |walk, it| self.at(it, walk))?))
            }
            (_, [inner]) => Some(Data::typed(kind, self.at(inner, walk)?)),
            _ => Some(Data::typed(kind, Data::List(self.all(rest, walk)?))),
        }
    }
}
