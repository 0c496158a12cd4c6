//! The fields of Perfetto's trace format that Chrome uses. Text is `Bytes`, because it need not be valid UTF-8.

use prost::{Message, bytes::Bytes};

/// The event stays encoded, because its extension fields are known only from the trace itself.
#[derive(Clone, PartialEq, Message)]
pub struct Packet {
    #[prost(message, optional, tag = "6")]
    pub clock_snapshot: Option<ClockSnapshot>,
    #[prost(uint64, optional, tag = "8")]
    pub timestamp: Option<u64>,
    #[prost(uint32, tag = "10")]
    pub sequence: u32,
    #[prost(bytes = "bytes", optional, tag = "11")]
    pub track_event: Option<Bytes>,
    #[prost(message, optional, tag = "12")]
    pub interned: Option<InternedData>,
    #[prost(uint32, tag = "13")]
    pub flags: u32,
    #[prost(uint32, optional, tag = "58")]
    pub clock_id: Option<u32>,
    #[prost(message, optional, tag = "59")]
    pub defaults: Option<PacketDefaults>,
    #[prost(message, optional, tag = "60")]
    pub track: Option<Track>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ClockSnapshot {
    #[prost(message, repeated, tag = "1")]
    pub clocks: Vec<Clock>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Clock {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    #[prost(uint64, tag = "2")]
    pub timestamp: u64,
    #[prost(bool, tag = "3")]
    pub incremental: bool,
    #[prost(uint64, optional, tag = "4")]
    pub unit_ns: Option<u64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct PacketDefaults {
    #[prost(message, optional, tag = "11")]
    pub event: Option<EventDefaults>,
    #[prost(uint32, optional, tag = "58")]
    pub clock_id: Option<u32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct EventDefaults {
    #[prost(uint64, tag = "11")]
    pub track: u64,
}

#[derive(Clone, PartialEq, Message)]
pub struct InternedData {
    #[prost(message, repeated, tag = "1")]
    pub categories: Vec<Interned>,
    #[prost(message, repeated, tag = "2")]
    pub event_names: Vec<Interned>,
    #[prost(message, repeated, tag = "3")]
    pub annotation_names: Vec<Interned>,
    #[prost(message, repeated, tag = "29")]
    pub strings: Vec<Interned>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Interned {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(bytes = "bytes", tag = "2")]
    pub text: Bytes,
}

#[derive(Clone, PartialEq, Message)]
pub struct Track {
    #[prost(uint64, tag = "1")]
    pub uuid: u64,
    #[prost(message, optional, tag = "3")]
    pub process: Option<Process>,
    #[prost(message, optional, tag = "4")]
    pub thread: Option<Thread>,
    #[prost(uint64, optional, tag = "5")]
    pub parent: Option<u64>,
    #[prost(message, optional, tag = "6")]
    pub chrome_process: Option<ChromeProcess>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Process {
    #[prost(uint32, tag = "1")]
    pub pid: u32,
    #[prost(bytes = "bytes", tag = "6")]
    pub name: Bytes,
}

#[derive(Clone, PartialEq, Message)]
pub struct ChromeProcess {
    #[prost(int32, tag = "1")]
    pub kind: i32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Thread {
    #[prost(uint32, tag = "1")]
    pub pid: u32,
    #[prost(uint32, tag = "2")]
    pub tid: u32,
    #[prost(bytes = "bytes", tag = "5")]
    pub name: Bytes,
}

/// Annotations stay encoded until someone asks for them.
#[derive(Clone, PartialEq, Message)]
pub struct TrackEvent {
    #[prost(uint64, repeated, tag = "3")]
    pub category_ids: Vec<u64>,
    #[prost(bytes = "bytes", repeated, tag = "4")]
    pub annotations: Vec<Bytes>,
    #[prost(message, optional, tag = "6")]
    pub legacy: Option<LegacyEvent>,
    #[prost(int32, tag = "9")]
    pub kind: i32,
    #[prost(uint64, optional, tag = "10")]
    pub name_id: Option<u64>,
    #[prost(uint64, optional, tag = "11")]
    pub track: Option<u64>,
    /// The first is the thread's processor time since its last event that had one, in microseconds.
    #[prost(int64, repeated, tag = "12")]
    pub counters: Vec<i64>,
    #[prost(bytes = "bytes", repeated, tag = "22")]
    pub categories: Vec<Bytes>,
    #[prost(bytes = "bytes", optional, tag = "23")]
    pub name: Option<Bytes>,
}

#[derive(Clone, PartialEq, Message)]
pub struct LegacyEvent {
    #[prost(uint32, tag = "2")]
    pub phase: u32,
    #[prost(int64, tag = "3")]
    pub duration_us: i64,
    #[prost(uint64, optional, tag = "6")]
    pub unscoped_id: Option<u64>,
    #[prost(uint64, optional, tag = "10")]
    pub local_id: Option<u64>,
    #[prost(uint64, optional, tag = "11")]
    pub global_id: Option<u64>,
    #[prost(uint32, optional, tag = "18")]
    pub pid: Option<u32>,
    #[prost(uint32, optional, tag = "19")]
    pub tid: Option<u32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Annotation {
    #[prost(uint64, optional, tag = "1")]
    pub name_id: Option<u64>,
    #[prost(bool, optional, tag = "2")]
    pub boolean: Option<bool>,
    #[prost(uint64, optional, tag = "3")]
    pub unsigned: Option<u64>,
    #[prost(int64, optional, tag = "4")]
    pub signed: Option<i64>,
    #[prost(double, optional, tag = "5")]
    pub double: Option<f64>,
    #[prost(bytes = "bytes", optional, tag = "6")]
    pub string: Option<Bytes>,
    #[prost(uint64, optional, tag = "7")]
    pub pointer: Option<u64>,
    #[prost(message, optional, tag = "8")]
    pub nested: Option<NestedValue>,
    #[prost(bytes = "bytes", optional, tag = "9")]
    pub json: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = "10")]
    pub name: Option<Bytes>,
    #[prost(message, repeated, tag = "11")]
    pub entries: Vec<Annotation>,
    #[prost(message, repeated, tag = "12")]
    pub items: Vec<Annotation>,
    #[prost(uint64, optional, tag = "17")]
    pub string_id: Option<u64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct NestedValue {
    #[prost(int32, tag = "1")]
    pub kind: i32,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    pub keys: Vec<Bytes>,
    #[prost(message, repeated, tag = "3")]
    pub values: Vec<NestedValue>,
    #[prost(message, repeated, tag = "4")]
    pub items: Vec<NestedValue>,
    #[prost(int64, optional, tag = "5")]
    pub signed: Option<i64>,
    #[prost(double, optional, tag = "6")]
    pub double: Option<f64>,
    #[prost(bool, optional, tag = "7")]
    pub boolean: Option<bool>,
    #[prost(bytes = "bytes", optional, tag = "8")]
    pub string: Option<Bytes>,
}

/// A packet, seen only for the description of Chrome's own event fields.
#[derive(Clone, PartialEq, Message)]
pub struct SchemaPacket {
    #[prost(message, optional, tag = "72")]
    pub schema: Option<Schema>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Schema {
    #[prost(message, optional, tag = "1")]
    pub set: Option<FileSet>,
}

#[derive(Clone, PartialEq, Message)]
pub struct FileSet {
    #[prost(message, repeated, tag = "1")]
    pub files: Vec<FileSchema>,
}

#[derive(Clone, PartialEq, Message)]
pub struct FileSchema {
    #[prost(string, tag = "2")]
    pub package: String,
    #[prost(message, repeated, tag = "4")]
    pub messages: Vec<MessageSchema>,
    #[prost(message, repeated, tag = "5")]
    pub enums: Vec<EnumSchema>,
    #[prost(message, repeated, tag = "7")]
    pub extensions: Vec<FieldSchema>,
}

#[derive(Clone, PartialEq, Message)]
pub struct MessageSchema {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, repeated, tag = "2")]
    pub fields: Vec<FieldSchema>,
    #[prost(message, repeated, tag = "3")]
    pub messages: Vec<MessageSchema>,
    #[prost(message, repeated, tag = "4")]
    pub enums: Vec<EnumSchema>,
    #[prost(message, repeated, tag = "6")]
    pub extensions: Vec<FieldSchema>,
}

#[derive(Clone, PartialEq, Message)]
pub struct FieldSchema {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub extendee: String,
    #[prost(uint32, tag = "3")]
    pub number: u32,
    #[prost(int32, tag = "4")]
    pub label: i32,
    #[prost(int32, tag = "5")]
    pub kind: i32,
    #[prost(string, tag = "6")]
    pub type_name: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct EnumSchema {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, repeated, tag = "2")]
    pub values: Vec<EnumValue>,
}

#[derive(Clone, PartialEq, Message)]
pub struct EnumValue {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(int32, tag = "2")]
    pub number: i32,
}
