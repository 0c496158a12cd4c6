//! Reads the flat list of numbers and texts that `js/calls/stream.js` sends.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Visitor};

use crate::value::{Compound, Value};

/// The page copies no deeper, so anything deeper is forged.
const MAX_DEPTH: u32 = 12;

/// Calls are named by the page's ids. That of the top level is 0.
#[derive(Debug)]
pub(crate) enum Entry {
    Value {
        site: u32,
        call: u32,
        value: Value,
    },
    /// `definer` is the call that made its function.
    Call {
        site: u32,
        id: u32,
        definer: u32,
        caller: u32,
    },
    /// A call that none of the app's code is under.
    Root(Box<Root>),
    /// The call waits at an `await` or a `yield`, until its next note.
    Suspended {
        site: u32,
        call: u32,
    },
    /// The call has ended, and not just after noting a result.
    Unwound {
        call: u32,
    },
    Iteration {
        site: u32,
        call: u32,
    },
    Write(Box<Write>),
    /// How often a function or a loop has run in this phase, and how many of those runs were looked at.
    Count {
        site: u32,
        total: u32,
        seen: u32,
    },
    Phase {
        action: u32,
        is_idle: bool,
    },
}

impl Entry {
    pub fn site_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Value { site, .. }
            | Self::Call { site, .. }
            | Self::Suspended { site, .. }
            | Self::Iteration { site, .. }
            | Self::Count { site, .. } => Some(site),
            Self::Root(root) => Some(&mut root.site),
            Self::Write(write) => Some(&mut write.site),
            Self::Unwound { .. } | Self::Phase { .. } => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Root {
    pub site: u32,
    pub id: u32,
    pub definer: u32,
    /// Milliseconds since 1970.
    pub time: f64,
    /// The type of the event that was being handled.
    pub event: Box<str>,
}

#[derive(Debug)]
pub(crate) struct Write {
    /// 0 if no code of the app's made it.
    pub site: u32,
    pub call: u32,
    pub order: u32,
    pub element: Box<str>,
    pub part: Box<str>,
}

enum Slot<'a> {
    Number(f64),
    Text(Cow<'a, str>),
}

impl<'de> Deserialize<'de> for Slot<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SlotVisitor)
    }
}

struct SlotVisitor;

impl<'de> Visitor<'de> for SlotVisitor {
    type Value = Slot<'de>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a number or a text")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Slot<'de>, E> {
        Ok(Slot::Number(number as f64))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Slot<'de>, E> {
        Ok(Slot::Number(number as f64))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Slot<'de>, E> {
        Ok(Slot::Number(number))
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Slot<'de>, E> {
        Ok(Slot::Text(text.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Slot<'de>, E> {
        Ok(Slot::Text(text.to_owned().into()))
    }
}

/// The entries up to the first that makes no sense, and whether that is all of them.
pub(crate) fn decode(json: &str) -> (Vec<Entry>, bool) {
    let Ok(slots) = serde_json::from_str::<Vec<Slot>>(json) else { return (Vec::new(), false) };
    let (mut reader, mut entries) = (Reader(slots.into_iter()), Vec::new());
    while reader.0.len() > 0 {
        let Some(entry) = reader.entry() else { return (entries, false) };
        entries.push(entry);
    }
    (entries, true)
}

struct Reader<'a>(std::vec::IntoIter<Slot<'a>>);

impl Reader<'_> {
    fn number(&mut self) -> Option<f64> {
        if let Slot::Number(number) = self.0.next()? { Some(number) } else { None }
    }

    fn id(&mut self) -> Option<u32> {
        Some(self.number()? as u32)
    }

    fn text(&mut self) -> Option<Box<str>> {
        if let Slot::Text(text) = self.0.next()? { Some(text.into()) } else { None }
    }

    fn entry(&mut self) -> Option<Entry> {
        let code = self.number()? as u64;
        let site = (code / 8) as u32;
        Some(match code % 8 {
            0 => Entry::Value { site, call: self.id()?, value: self.value(0)? },
            1 => Entry::Call { site, id: self.id()?, definer: self.id()?, caller: self.id()? },
            2 => {
                let (id, definer, time, event) = (self.id()?, self.id()?, self.number()?, self.text()?);
                Entry::Root(Box::new(Root { site, id, definer, time, event }))
            }
            3 if site == 0 => Entry::Unwound { call: self.id()? },
            3 => Entry::Suspended { site, call: self.id()? },
            4 => Entry::Iteration { site, call: self.id()? },
            5 => {
                let (call, order, element, part) = (self.id()?, self.id()?, self.text()?, self.text()?);
                Entry::Write(Box::new(Write { site, call, order, element, part }))
            }
            6 => Entry::Count { site, total: self.id()?, seen: self.id()? },
            _ => Entry::Phase { action: site, is_idle: self.id()? == 1 },
        })
    }

    fn value(&mut self, depth: u32) -> Option<Value> {
        Some(match self.id()? {
            0 => Value::Undefined,
            1 => Value::Null,
            2 => Value::Boolean(true),
            3 => Value::Boolean(false),
            4 => Value::Number(self.number()?),
            5 => Value::Text(self.text()?),
            6 => Value::LongText(Box::new((self.text()?.into(), self.number()? as u64))),
            7 => Value::Verbatim(self.text()?),
            8 => Value::Function(self.text()?),
            tag @ (9 | 10) if depth < MAX_DEPTH => Value::Compound(Box::new(self.compound(tag == 9, depth)?)),
            11 => Value::Unread,
            12 => Value::Element(self.text()?),
            13 => Value::Event(self.text()?),
            14 => Value::Error(Box::new((self.text()?.into(), self.text()?.into()))),
            _ => return None,
        })
    }

    fn compound(&mut self, is_list: bool, depth: u32) -> Option<Compound> {
        let (class, total, count) = (self.text()?, self.number()? as u64, self.id()?);
        let part = |_| Some((if is_list { Box::default() } else { self.text()? }, self.value(depth + 1)?));
        Some(Compound { class, is_list, total, parts: (0..count).map(part).collect::<Option<_>>()? })
    }
}
