//! devalue: a flat list of values, in which lists and objects hold the positions of their members.

use std::collections::HashMap;

use serde_json::Value;

use crate::data::Data;
use crate::walk::{Walk, entries, too_much};

/// The first item of a list that gives its length, and then positions and values in turn.
const SPARSE: i64 = -7;

/// How SvelteKit's promises ended, by their ids. Each outcome is a list of its own.
pub type Promises<'a> = HashMap<u64, Result<&'a Value, &'a Value>>;

pub fn decode(document: &Value, promises: &Promises, walk: &mut Walk) -> Option<Data> {
    match document {
        Value::Array(values) => Table { values, promises }.at(&0.into(), walk),
        constant => Table { values: &[], promises }.at(constant, walk),
    }
}

struct Table<'a> {
    values: &'a [Value],
    promises: &'a Promises<'a>,
}

impl Table<'_> {
    fn get(&self, position: &Value) -> Option<&Value> {
        self.values.get(usize::try_from(position.as_u64()?).ok()?)
    }

    fn at(&self, position: &Value, walk: &mut Walk) -> Option<Data> {
        let value = match position.as_i64()? {
            -1 | -2 => return Some(Data::UNDEFINED),
            -3 => return Some(Data::bare("NaN")),
            -4 => return Some(Data::bare("Infinity")),
            -5 => return Some(Data::bare("-Infinity")),
            -6 => return Some(Data::bare("-0")),
            _ => self.get(position)?,
        };
        walk.enter(value, |walk| match value {
            Value::Object(fields) => walk.fields(entries(fields), |walk, it| self.at(it, walk)),
            Value::Array(items) => match &items[..] {
                [Value::String(kind), rest @ ..] if walk.spend(kind.len()) => self.typed(kind, rest, walk),
                [Value::String(_), ..] => Some(too_much()),
                [first, _length, rest @ ..] if *first == SPARSE => self.keyed(rest, walk),
                _ => self.all(items, walk).map(Data::List),
            },
            _ => walk.plain(value),
        })
    }

    fn all(&self, positions: &[Value], walk: &mut Walk) -> Option<Vec<Data>> {
        walk.each(positions, |walk, it| self.at(it, walk))
    }

    /// Keys as they are and the positions of their values, in turn.
    fn keyed(&self, items: &[Value], walk: &mut Walk) -> Option<Data> {
        let decode = |walk: &mut Walk, (at, it)| if at % 2 == 0 { walk.plain(it) } else { self.at(it, walk) };
        walk.each(items.iter().enumerate(), decode).map(Data::map)
    }

    fn typed(&self, kind: &str, rest: &[Value], walk: &mut Walk) -> Option<Data> {
        match (kind, rest) {
            ("Set", _) => self.all(rest, walk).map(Data::List),
            ("Map", _) => self.all(rest, walk).map(Data::map),
            ("null", _) => self.keyed(rest, walk),
            ("BigInt", [digits]) => walk.number(digits.as_str()?),
            ("RegExp", _) => Some(Data::typed(kind, Data::List(walk.each(rest, Walk::plain)?))),
            _ if kind == "ArrayBuffer" || kind == "DataView" || self.is_view(rest) => Some(Data::note(kind)),
            // A date, a URL, or one of Temporal's.
            (_, [Value::String(text)]) => Some(walk.text(text)),
            ("Promise", [id]) => match self.promises.get(&self.get(id)?.as_u64()?) {
                Some(Ok(document)) => decode(document, self.promises, walk),
                Some(Err(document)) => Some(Data::typed("Rejected", decode(document, self.promises, walk)?)),
                None => Some(Data::pending()),
            },
            // A boxed value, and Vue's wrappers.
            ("Object" | "Reactive" | "ShallowReactive" | "Ref" | "ShallowRef", [inner]) => self.at(inner, walk),
            // Nuxt writes a ref's falsy value as JSON in a string.
            ("EmptyRef" | "EmptyShallowRef", [inner]) => Some(match self.get(inner)?.as_str()? {
                "_" => Data::UNDEFINED,
                "null" => Data::NULL,
                "\"\"" => Data::Text(String::new()),
                word @ ("0" | "0n" | "false") => Data::bare(word),
                other => walk.text(other),
            }),
            (_, [inner]) => Some(Data::typed(kind, self.at(inner, walk)?)),
            _ => None,
        }
    }

    /// Whether these are the members of a typed array.
    fn is_view(&self, rest: &[Value]) -> bool {
        rest.first().and_then(|buffer| self.get(buffer)?.get(0)).is_some_and(|kind| kind == "ArrayBuffer")
    }
}
