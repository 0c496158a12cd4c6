//! A value as the page copied it.

use std::fmt::Write;
use std::hash::{Hash, Hasher};

/// The most that is written of one value. Replies cut it further, once it is masked.
const MAX_TEXT_BYTES: usize = 1500;

#[derive(Debug, PartialEq)]
pub(crate) enum Value {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    Text(Box<str>),
    /// The start of a text, and its length.
    LongText(Box<(String, u64)>),
    /// As it is shown, such as `NaN`, a date or a node.
    Verbatim(Box<str>),
    Function(Box<str>),
    /// A virtual node of a framework, by its tag or component.
    Element(Box<str>),
    Event(Box<str>),
    /// Its name with its message, and the frames of its stack.
    Error(Box<(String, String)>),
    Compound(Box<Compound>),
    /// Only a getter or a trap could have given it.
    Unread,
}

/// A list, whose keys are empty, or an object.
#[derive(Debug, PartialEq)]
pub(crate) struct Compound {
    pub class: Box<str>,
    pub is_list: bool,
    pub total: u64,
    /// The first of them.
    pub parts: Vec<(Box<str>, Value)>,
}

impl Value {
    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Undefined | Self::Null | Self::Boolean(false) => false,
            Self::Number(number) => *number != 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::Verbatim(text) => !matches!(&**text, "NaN" | "0n"),
            _ => true,
        }
    }

    /// Whether it is what a failed calculation leaves.
    pub fn is_suspect(&self) -> bool {
        match self {
            Self::Verbatim(text) => matches!(&**text, "NaN" | "Invalid Date" | "Infinity" | "-Infinity"),
            Self::Text(text) => ["NaN", "undefined", "[object Object]"].iter().any(|it| text.contains(it)),
            _ => false,
        }
    }

    /// Whether its copy tells no more than its kind, as that of a function or of an object of the browser's does.
    pub fn is_opaque(&self) -> bool {
        match self {
            Self::Compound(it) if it.is_list => false,
            Self::Compound(it) => {
                (!it.class.is_empty() || !it.parts.is_empty())
                    && it.parts.iter().all(|(_, it)| matches!(it, Self::Function(_)))
            }
            _ => matches!(self, Self::Function(_) | Self::Element(_) | Self::Event(_) | Self::Unread),
        }
    }

    /// Tells apart the kinds of value that make a run unlike another.
    pub fn kind(&self) -> u8 {
        let kind = match self {
            Self::Undefined => 0,
            Self::Null => 1,
            Self::Boolean(_) => 2,
            Self::Number(number) => 3 + u8::from(*number < 0.0),
            Self::Text(_) | Self::LongText(_) => 5,
            _ => 6,
        };
        kind * 4 + u8::from(self.is_truthy()) * 2 + u8::from(self.is_suspect())
    }

    /// What a page would show of a value that has no parts.
    pub fn plain_text(&self) -> Option<std::borrow::Cow<'_, str>> {
        match self {
            Self::Text(text) | Self::Verbatim(text) => Some((&**text).into()),
            Self::LongText(text) => Some(text.0.as_str().into()),
            Self::Error(error) => Some(error.0.as_str().into()),
            Self::Undefined | Self::Null | Self::Boolean(_) | Self::Number(_) => Some(self.text(&|_| false).into()),
            _ => None,
        }
    }

    /// Whether code can change it in place, as it can a list or a date.
    pub fn is_object(&self) -> bool {
        matches!(self, Self::Compound(_) | Self::Verbatim(_)) && !self.is_suspect()
    }

    pub fn parts(&self) -> &[(Box<str>, Value)] {
        if let Self::Compound(compound) = self { &compound.parts } else { &[] }
    }

    /// Whether both may be copies of one value. One may have been copied deeper than the other.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Compound(a), Self::Compound(b)) => {
                (&a.class, a.is_list) == (&b.class, b.is_list)
                    && a.parts.iter().zip(&b.parts).all(|(a, b)| a.0 == b.0 && a.1.is_like(&b.1))
                    && (a.total == b.total || !a.is_list && (a.parts.is_empty() || b.parts.is_empty()))
            }
            (Self::Error(a), Self::Error(b)) => a.0 == b.0,
            _ => self == other,
        }
    }

    /// A hash of a value that is unlikely to arise twice by chance.
    pub fn identity(&self) -> Option<u64> {
        let is_rare = match self {
            Self::Number(number) => number.fract() != 0.0 || number.abs() > 1000.0,
            Self::Text(text) => text.len() >= 4,
            Self::LongText(text) => !text.0.is_empty(),
            Self::Verbatim(text) => !text.starts_with('<') && !self.is_suspect(),
            Self::Compound(it) => it.parts.len() >= 2 && it.parts.len() as u64 == it.total,
            _ => false,
        };
        is_rare.then(|| {
            let mut hasher = rustc_hash::FxHasher::default();
            self.hash_outline(&mut hasher, 1);
            hasher.finish()
        })
    }

    /// Hashes what every copy of it has, however deep.
    pub fn hash_outline(&self, hasher: &mut impl Hasher, depth: u32) {
        std::mem::discriminant(self).hash(hasher);
        match self {
            Self::Boolean(value) => value.hash(hasher),
            Self::Number(number) => number.to_bits().hash(hasher),
            Self::Text(text)
            | Self::Verbatim(text)
            | Self::Function(text)
            | Self::Element(text)
            | Self::Event(text) => text.hash(hasher),
            Self::LongText(text) => text.hash(hasher),
            Self::Error(error) => error.0.hash(hasher),
            Self::Compound(compound) if depth > 0 => {
                compound.total.hash(hasher);
                compound.parts.iter().take(8).for_each(|(_, part)| part.hash_outline(hasher, depth - 1));
            }
            _ => {}
        }
    }

    /// As a console would show it. A part for which `is_hidden` holds is masked.
    pub fn text(&self, is_hidden: &dyn Fn(&Value) -> bool) -> String {
        let mut out = String::new();
        // Writing to memory cannot fail.
        let _ = self.write(&mut out, is_hidden);
        out
    }

    fn write(&self, out: &mut String, is_hidden: &dyn Fn(&Value) -> bool) -> std::fmt::Result {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            _ if is_hidden(self) => out.write_str(tabscope_model::MASK),
            Self::Undefined => out.write_str("undefined"),
            Self::Null => out.write_str("null"),
            Self::Boolean(value) => write!(out, "{value}"),
            Self::Number(number) if *number != 0.0 && !(1e-6..1e21).contains(&number.abs()) => {
                write!(out, "{number:e}")
            }
            Self::Number(number) => write!(out, "{number}"),
            Self::Text(text) => out.write_str(&quoted(text)),
            Self::LongText(text) => out.write_str(&quoted(&format!("{}…", text.0))),
            Self::Verbatim(text) => out.write_str(text),
            Self::Function(name) if name.is_empty() => out.write_str("function"),
            Self::Function(name) => write!(out, "function {name}"),
            Self::Element(tag) => write!(out, "<{tag}…>"),
            Self::Event(kind) => write!(out, "{kind} event"),
            Self::Error(error) => out.write_str(&error.0),
            Self::Compound(compound) => compound.write(out, is_hidden),
            Self::Unread => out.write_str("(not read)"),
        }
    }

    /// About how many bytes it takes in memory, besides itself.
    pub fn heap_size(&self) -> usize {
        const ALLOCATION: usize = 16;
        match self {
            Self::Text(text)
            | Self::Verbatim(text)
            | Self::Function(text)
            | Self::Element(text)
            | Self::Event(text) => ALLOCATION + text.len(),
            Self::LongText(text) => 4 * ALLOCATION + text.0.len(),
            Self::Error(error) => 6 * ALLOCATION + error.0.len() + error.1.len(),
            Self::Compound(compound) => {
                let part = |(key, value): &(Box<str>, Value)| 3 * ALLOCATION + key.len() + value.heap_size();
                5 * ALLOCATION + compound.parts.iter().map(part).sum::<usize>()
            }
            _ => 0,
        }
    }
}

impl Compound {
    fn write(&self, out: &mut String, is_hidden: &dyn Fn(&Value) -> bool) -> std::fmt::Result {
        let Self { class, is_list, total, parts } = self;
        let is_whole = parts.len() as u64 >= *total;
        match (is_list, class.is_empty()) {
            (true, true) if !is_whole => write!(out, "Array({total}) ")?,
            (true, false) => write!(out, "{class}({total}) ")?,
            (false, false) => write!(out, "{class} ")?,
            _ => {}
        }
        // Headers, say, are told to be secret by the names in their pairs.
        let pair = |value: &Value| match value.parts() {
            [(first, Value::Text(name)), _] if first.is_empty() && *is_list => Some(name.clone()),
            _ => None,
        };
        let has_pairs = !parts.is_empty() && parts.iter().all(|(_, it)| pair(it).is_some());
        out.push(if *is_list { '[' } else { '{' });
        let mut written = 0;
        // An object's data says more than its methods do.
        let (methods, data): (Vec<_>, Vec<_>) =
            parts.iter().partition(|(_, it)| !is_list && matches!(it, Value::Function(_)));
        for (key, value) in data.into_iter().chain(methods) {
            if out.len() > MAX_TEXT_BYTES {
                break;
            }
            out.push_str(if written == 0 { "" } else { ", " });
            match value.parts() {
                [(_, name), (_, value)] if has_pairs => {
                    write!(out, "[{}: ", name.text(is_hidden))?;
                    value.write(out, is_hidden)?;
                    out.push(']');
                }
                _ if *is_list => value.write(out, is_hidden)?,
                _ if matches!(value, Value::Function(_)) => write!(out, "{key}()")?,
                _ => write!(out, "{key}: ").and_then(|()| value.write(out, is_hidden))?,
            }
            written += 1;
        }
        if written < *total {
            out.push_str(if written == 0 { "…" } else { ", …" });
        }
        out.write_char(if *is_list { ']' } else { '}' })
    }
}
