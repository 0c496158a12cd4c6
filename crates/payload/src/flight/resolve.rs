//! Follows the references among rows, from row 0 on. A string that starts with `$` is a reference or a special value.

use serde_json::Value;

use super::rows::{Row, Rows, hex};
use crate::data::{Data, Element, field, quoted, take_field};
use crate::walk::{Walk, entries, too_much};

/// How many references in a row a step of a path may lead through.
const MAX_HOPS: usize = 8;
/// Props that say how an element looks. With utility classes, they are most of a page.
const LOOKS: [&str; 2] = ["className", "style"];

pub fn root(rows: &Rows, walk: &mut Walk) -> Option<Data> {
    Resolver(rows).row(rows.get(&0)?, walk)
}

struct Resolver<'a>(&'a Rows<'a>);

impl<'a> Resolver<'a> {
    fn row(&self, row: &Row, walk: &mut Walk) -> Option<Data> {
        match row {
            Row::Model(json) => self.value(json.value()?, walk),
            Row::Import(json) => self.client_name(json.value()?, walk).map(Data::Note),
            Row::Error(json) => Some(error(json.value()?, walk)),
            Row::Text(text) => Some(walk.text(text)),
            Row::Binary(length) => Some(Data::Note(format!("{length} bytes"))),
            Row::File(name) if walk.spend(name.len()) => Some(Data::Note(format!("file {}", quoted(name)))),
            Row::File(_) => Some(too_much()),
            Row::Stream(items) => {
                walk.enter(row, |walk| walk.each(items, |walk, it| self.row(it, walk)).map(Data::List))
            }
            Row::Form(fields) => {
                walk.fields(fields.iter().map(|(name, it)| (*name, it)), |walk, it| self.row(it, walk))
            }
        }
    }

    fn value(&self, value: &Value, walk: &mut Walk) -> Option<Data> {
        walk.enter(value, |walk| match value {
            Value::String(text) => match text.strip_prefix('$') {
                Some(code) if walk.spend(code.len()) => self.special(code, walk),
                _ => Some(walk.text(text)),
            },
            Value::Array(items) => match &items[..] {
                // What follows the props is for debugging.
                [mark, kind, _key, props, ..] if mark == "$" => self.element(kind, props, walk),
                _ => walk.each(items, |walk, it| self.value(it, walk)).map(Data::List),
            },
            Value::Object(fields) => walk.fields(entries(fields), |walk, it| self.value(it, walk)),
            _ => walk.plain(value),
        })
    }

    /// `code` is what follows the `$`.
    fn special(&self, code: &str, walk: &mut Walk) -> Option<Data> {
        let (tag, rest) = code.split_at_checked(1)?;
        match tag {
            _ if code == "undefined" => Some(Data::UNDEFINED),
            _ if matches!(code, "NaN" | "Infinity" | "-Infinity" | "-0") => Some(Data::bare(code)),
            _ if "0123456789abcdef".contains(tag) => self.reference(code, walk),
            "$" => Some(Data::Text(code.into())),
            "D" => Some(Data::Text(rest.into())),
            "n" => walk.number(rest),
            "S" => Some(Data::Note(rest.strip_prefix("react.").map_or_else(|| format!("Symbol {rest}"), pascal_case))),
            "@" if rest.is_empty() => Some(Data::pending()),
            // Lazy values, promises, sets and iterators.
            "L" | "@" | "W" | "i" => self.reference(rest, walk),
            // A form without fields has no row.
            "K" if hex(rest.as_bytes()).is_some_and(|id| !self.0.contains_key(&id)) => Some(Data::Object(Vec::new())),
            "Q" | "K" => self.reference(rest, walk).map(map_of_entries),
            "F" | "h" => self.reference(rest, walk).map(server_action),
            "Z" => Some(error(self.target(rest, MAX_HOPS, walk).unwrap_or(&Value::Null), walk)),
            "T" => Some(Data::note("a value that stays in the page")),
            "B" => Some(Data::note("Blob")),
            _ => Some(undecoded(code)),
        }
    }

    /// `place` is a row's id, and perhaps a path within it: `1f:props:user`.
    fn reference(&self, place: &str, walk: &mut Walk) -> Option<Data> {
        let (id, path) = place.split_once(':').map_or((place, None), |(id, path)| (id, Some(path)));
        match (self.0.get(&hex(id.as_bytes())?), path) {
            (None, _) => Some(Data::pending()),
            (Some(Row::Model(_)), Some(_)) => match self.target(place, MAX_HOPS, walk) {
                Some(value) => self.value(value, walk),
                None => Some(undecoded(place)),
            },
            (Some(row), _) => self.row(row, walk),
        }
    }

    fn target(&self, place: &str, hops: usize, walk: &mut Walk) -> Option<&'a Value> {
        let mut steps = place.split(':');
        let Row::Model(json) = self.0.get(&hex(steps.next()?.as_bytes())?)? else { return None };
        steps.try_fold(json.value()?, |mut value, step| {
            while let Some(next) = value.as_str().and_then(|text| text.strip_prefix('$')) {
                walk.spend(next.len()).then_some(())?;
                value = self.target(next.trim_start_matches(['L', '@']), hops.checked_sub(1)?, walk)?;
            }
            match (value, step) {
                (Value::Array(element), "type") => element.get(1),
                (Value::Array(element), "key") => element.get(2),
                (Value::Array(element), "props") => element.get(3),
                (Value::Array(items), _) => items.get(step.parse::<usize>().ok()?),
                _ => value.get(step),
            }
        })
    }

    fn element(&self, kind: &Value, props: &Value, walk: &mut Walk) -> Option<Data> {
        let name = self.value(kind, walk)?.as_key().unwrap_or("Unknown").to_owned();
        let mut props = match self.value(props, walk)? {
            Data::Object(props) => props,
            other => vec![("children".into(), other)],
        };
        let mut children = Vec::new();
        take_field(&mut props, "children").into_iter().for_each(|it| it.flatten_into(&mut children));
        props.retain(|(name, value)| *value != Data::UNDEFINED && !LOOKS.contains(&name.as_str()));
        match name.as_str() {
            "svg" => {
                props.retain(|(name, _)| name == "aria-label");
                children.retain(holds_text);
            }
            "style" => (props, children) = Default::default(),
            _ => {}
        }
        Some(Data::Element(Element { name: if name == "Fragment" { String::new() } else { name }, props, children }))
    }

    /// An import is `[module, chunks, export]`. A default export has its file's name, or the number that a build gave it.
    fn client_name(&self, import: &Value, walk: &mut Walk) -> Option<String> {
        let mut word = |at: usize, key: &str| {
            let word = self.value(import.get(at).or(import.get(key))?, walk)?;
            Some(word.as_key()?.to_owned())
        };
        let export = word(2, "name")?;
        if !matches!(export.as_str(), "" | "*" | "default") {
            return Some(export);
        }
        let module = word(0, "id")?;
        Some(match module.rsplit_once('/').and_then(|(_, file)| file.split(['.', ' ']).next()) {
            Some(stem) if !stem.is_empty() => pascal_case(stem),
            _ => format!("Client#{module}"),
        })
    }
}

fn undecoded(code: &str) -> Data {
    Data::Note(format!("undecoded {}", quoted(&format!("${code}"))))
}

fn error(fields: &Value, walk: &mut Walk) -> Data {
    let text = |name| fields.get(name).and_then(Value::as_str);
    walk.error(text("name"), text("message"), text("digest"))
}

fn map_of_entries(entries: Data) -> Data {
    let Data::List(entries) = entries else { return entries };
    let items = entries.into_iter().flat_map(|entry| if let Data::List(pair) = entry { pair } else { vec![entry] });
    Data::map(items.collect())
}

fn server_action(described: Data) -> Data {
    let Data::Object(mut fields) = described else { return described };
    // Only a development server names it.
    let name = field(&fields, "name").or(field(&fields, "id")).and_then(Data::as_key).unwrap_or_default();
    let name = format!("server action {name}");
    match take_field(&mut fields, "bound") {
        None | Some(Data::Nothing(_)) => Data::Note(name),
        Some(bound) => Data::typed(&name, bound),
    }
}

/// Whether a part of a drawing is more than shapes.
fn holds_text(child: &Data) -> bool {
    if let Data::Element(element) = child { element.children.iter().any(holds_text) } else { true }
}

fn pascal_case(name: &str) -> String {
    let words = name.split(['-', '_']).map(str::chars);
    words
        .flat_map(|mut letters| letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters))
        .collect()
}
