//! Reads the JSON of a source map. A field or a mapping that makes no sense is left out, and the rest is kept.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::Position;

/// Stands for no file, or no name.
pub(super) const NONE: u32 = u32::MAX;
/// In a map that counts the rewriter's insertions, the field with the mappings that do not. Ours never count them.
pub(super) const SERVED_MAPPINGS: &str = "x_servedMappings";

/// Where a stretch of generated code came from. It lasts until the next mapping on its line.
#[derive(Clone, Copy)]
pub(crate) struct Mapping {
    pub generated: Position,
    pub original: Position,
    pub(super) file: u32,
    pub(super) name: u32,
}

#[derive(Default)]
pub(super) struct Decoded {
    pub sources: Vec<Source>,
    pub names: Vec<String>,
    /// In the order of the generated code.
    pub mappings: Vec<Mapping>,
    /// Sections may name one source many times.
    source_ids: HashMap<String, u32>,
}

pub(super) struct Source {
    pub name: String,
    pub content: Option<String>,
    pub is_ignored: bool,
}

/// A map in sections is flattened into one.
pub(super) fn decode(bytes: &[u8]) -> Option<Decoded> {
    let text = String::from_utf8_lossy(bytes);
    // A byte order mark may come first, or a line that keeps the map from being run as a script.
    let json = text.trim_start_matches('\u{feff}');
    let json = if json.starts_with(")]}") { json.split_once('\n')?.1 } else { json };
    let map: Value = serde_json::from_str(json).or_else(|_| serde_json::from_str(&without_surrogates(json))).ok()?;
    if !map["mappings"].is_string() && !map["sections"].is_array() {
        return None;
    }
    let mut decoded = Decoded::default();
    decoded.add(map, Position::START);
    decoded.mappings.sort_by_key(|mapping| mapping.generated);
    Some(decoded)
}

/// JSON may hold half a surrogate pair, and a Rust string may not. Each half becomes a character of its own length.
fn without_surrogates(json: &str) -> String {
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some((before, escape)) = rest.split_once('\\') {
        mended.push_str(before);
        let unit = escape.strip_prefix('u').and_then(|it| u16::from_str_radix(it.get(..4)?, 16).ok());
        let (replacement, length) = match unit {
            Some(0xd800..=0xdfff) => ("\u{fffd}", 5),
            _ if escape.starts_with('\\') => ("\\\\", 1),
            _ => ("\\", 0),
        };
        mended.push_str(replacement);
        rest = &escape[length..];
    }
    mended + rest
}

fn take_list(map: &mut Value, key: &str) -> Vec<Value> {
    match map.get_mut(key).map(Value::take) {
        Some(Value::Array(items)) => items,
        _ => Vec::new(),
    }
}

fn into_string(value: Value) -> Option<String> {
    if let Value::String(text) = value { Some(text) } else { None }
}

impl Decoded {
    /// `start` is where the code begins that the map or section is of.
    fn add(&mut self, mut map: Value, start: Position) {
        for mut section in take_list(&mut map, "sections") {
            let number = |key: &str| section["offset"][key].as_u64().and_then(|it| it.try_into().ok()).unwrap_or(0);
            let start = Position::from_zero_based(number("line"), number("column")).after(start);
            // The last mapping of the section before it ends here.
            self.mappings.push(Mapping { generated: start, original: Position::START, file: NONE, name: NONE });
            self.add(section.get_mut("map").map(Value::take).unwrap_or_default(), start);
        }
        let files = self.add_sources(&mut map);
        let first_name = self.names.len();
        self.names.extend(take_list(&mut map, "names").into_iter().map(|it| into_string(it).unwrap_or_default()));
        let [mut file, mut line, mut column, mut name] = [0_i64; 4];
        let mappings = map[SERVED_MAPPINGS].as_str().or(map["mappings"].as_str()).unwrap_or_default();
        for (generated_line, segments) in (0..).zip(mappings.split(';')) {
            let mut generated_column = 0_i64;
            for (fields, count) in segments.split(',').filter_map(numbers_in) {
                let sums = [&mut generated_column, &mut file, &mut line, &mut column, &mut name];
                sums.into_iter().zip(fields).for_each(|(sum, step)| *sum = sum.saturating_add(step));
                let Ok(generated_column) = u32::try_from(generated_column) else { continue };
                let generated = Position::from_zero_based(generated_line, generated_column).after(start);
                let mut mapping = Mapping { generated, original: Position::START, file: NONE, name: NONE };
                let id = usize::try_from(file).ok().and_then(|file| files.get(file));
                if let (4.., Some(id), Ok(line), Ok(column)) = (count, id, line.try_into(), column.try_into()) {
                    (mapping.file, mapping.original) = (*id, Position::from_zero_based(line, column));
                    if count == 5 && (0..(self.names.len() - first_name) as i64).contains(&name) {
                        mapping.name = (first_name as i64 + name) as u32;
                    }
                }
                self.mappings.push(mapping);
            }
        }
    }

    /// Gives the id of each of the map's sources.
    fn add_sources(&mut self, map: &mut Value) -> Vec<u32> {
        let lists = ["ignoreList", "x_google_ignoreList"].map(|key| take_list(map, key));
        let ignored: HashSet<_> = lists.iter().flatten().filter_map(Value::as_u64).collect();
        let root = map["sourceRoot"].as_str().unwrap_or_default().to_owned();
        let mut contents = take_list(map, "sourcesContent").into_iter().map(into_string);
        let mut ids = Vec::new();
        for (index, name) in (0..).zip(take_list(map, "sources")) {
            let content = contents.next().flatten();
            let Some(mut name) = into_string(name) else {
                ids.push(NONE);
                continue;
            };
            if !root.is_empty() && !name.starts_with('/') && !name.contains("://") {
                name = format!("{}/{name}", root.strip_suffix('/').unwrap_or(&root));
            }
            let known = self.source_ids.get(&name).copied();
            if let Some(id) = known.filter(|id| self.sources[*id as usize].content == content) {
                ids.push(id);
                continue;
            }
            ids.push(self.sources.len() as u32);
            self.source_ids.insert(name.clone(), self.sources.len() as u32);
            self.sources.push(Source { name, content, is_ignored: ignored.contains(&index) });
        }
        ids
    }
}

/// The base64 VLQ numbers of one segment, and how many there are. `None` if it is empty or damaged.
pub(super) fn numbers_in(segment: &str) -> Option<([i64; 5], usize)> {
    let (mut numbers, mut count, mut value, mut shift) = ([0; 5], 0, 0_i64, 0);
    for byte in segment.bytes() {
        let digit = match byte {
            b'A'..=b'Z' => byte - b'A',
            b'a'..=b'z' => byte - b'a' + 26,
            b'0'..=b'9' => byte - b'0' + 52,
            b'+' => 62,
            b'/' => 63,
            _ => return None,
        };
        if shift > 35 {
            return None;
        }
        value |= i64::from(digit & 31) << shift;
        shift += 5;
        if digit & 32 == 0 {
            *numbers.get_mut(count)? = if value & 1 == 0 { value >> 1 } else { -(value >> 1) };
            (count, value, shift) = (count + 1, 0, 0);
        }
    }
    if count == 0 { None } else { Some((numbers, count)) }
}
