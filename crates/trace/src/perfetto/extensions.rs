//! Chrome's own typed event fields, decoded by the schema that it puts into each trace.
//!
//! Analysis needs none of them; DevTools draws its frame and animation-frame tracks from them.

use std::collections::HashMap;
use std::io::Read;

use prost::Message;
use prost::encoding::{WireType, decode_key, decode_varint};
use serde_json::{Map, Value};

use super::messages::{EnumSchema, FieldSchema, FileSchema, MessageSchema, SchemaPacket};
use super::packets::for_each_packet;
use crate::Error;

const TRACK_EVENT: &str = ".perfetto.protos.TrackEvent";
const REPEATED: i32 = 3;
const MAX_DEPTH: usize = 8;

/// Values of `FieldDescriptorProto.Type`.
mod kind {
    pub const DOUBLE: i32 = 1;
    pub const FLOAT: i32 = 2;
    pub const INT64: i32 = 3;
    pub const INT32: i32 = 5;
    pub const BOOL: i32 = 8;
    pub const STRING: i32 = 9;
    pub const MESSAGE: i32 = 11;
    pub const ENUM: i32 = 14;
}

#[derive(Default)]
pub struct Extensions {
    messages: HashMap<String, HashMap<u32, FieldSchema>>,
    enums: HashMap<String, EnumSchema>,
}

impl Extensions {
    /// Searches the whole trace, since the schema may come after the events that use it.
    pub fn find(input: impl Read) -> Result<Self, Error> {
        let mut found = Self::default();
        for_each_packet(input, |bytes| {
            let set = SchemaPacket::decode(bytes).ok().and_then(|packet| packet.schema?.set);
            for file in set.into_iter().flat_map(|set| set.files) {
                let FileSchema { package, messages, enums, extensions } = file;
                let scope = MessageSchema { messages, enums, extensions, ..MessageSchema::default() };
                found.add(&format!(".{package}"), scope);
            }
            Ok(())
        })?;
        Ok(found)
    }

    fn add(&mut self, path: &str, scope: MessageSchema) {
        for field in scope.extensions {
            self.messages.entry(field.extendee.clone()).or_default().insert(field.number, field);
        }
        self.enums.extend(scope.enums.into_iter().map(|schema| (format!("{path}.{}", schema.name), schema)));
        self.messages
            .entry(path.into())
            .or_default()
            .extend(scope.fields.into_iter().map(|field| (field.number, field)));
        for message in scope.messages {
            self.add(&format!("{path}.{}", message.name), message);
        }
    }

    /// The extension fields of an encoded `TrackEvent`, as a JSON object.
    pub fn to_json(&self, event: &[u8]) -> String {
        self.message(TRACK_EVENT, event, 0).map_or_else(|| "{}".into(), |fields| fields.to_string())
    }

    fn message(&self, name: &str, mut bytes: &[u8], depth: usize) -> Option<Value> {
        if depth >= MAX_DEPTH {
            return None;
        }
        let fields = self.messages.get(name)?;
        let mut object = Map::new();
        while !bytes.is_empty() {
            let (tag, wire_type) = decode_key(&mut bytes).ok()?;
            let (number, payload) = match wire_type {
                WireType::Varint => (decode_varint(&mut bytes).ok()?, None),
                WireType::SixtyFourBit => (u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?), None),
                WireType::ThirtyTwoBit => (u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?).into(), None),
                WireType::LengthDelimited => {
                    let length = usize::try_from(decode_varint(&mut bytes).ok()?).ok()?;
                    (0, Some(bytes.split_off(..length)?))
                }
                WireType::StartGroup | WireType::EndGroup => return None,
            };
            let Some(field) = fields.get(&tag) else { continue };
            let Some(value) = self.value(field, number, payload, depth) else { continue };
            if field.label != REPEATED {
                object.insert(field.name.clone(), value);
            } else if let Value::Array(items) = object.entry(&field.name).or_insert(Value::Array(Vec::new())) {
                items.push(value);
            }
        }
        Some(object.into())
    }

    fn value(&self, field: &FieldSchema, number: u64, payload: Option<&[u8]>, depth: usize) -> Option<Value> {
        Some(match (field.kind, payload) {
            (kind::MESSAGE, Some(bytes)) => self.message(&field.type_name, bytes, depth + 1)?,
            (kind::STRING, Some(bytes)) => String::from_utf8_lossy(bytes).into(),
            (_, Some(_)) => return None,
            (kind::DOUBLE, _) => f64::from_bits(number).into(),
            (kind::FLOAT, _) => f32::from_bits(number as u32).into(),
            (kind::INT64 | kind::INT32, _) => (number as i64).into(),
            (kind::BOOL, _) => (number != 0).into(),
            (kind::ENUM, _) => {
                let values = &self.enums.get(&field.type_name)?.values;
                values.iter().find(|value| value.number == number as i32)?.name.as_str().into()
            }
            _ => number.into(),
        })
    }
}
