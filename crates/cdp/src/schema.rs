//! How commands and events are declared, and a description of each that a test compares with the browser's own.

use std::collections::BTreeMap;
use std::path::PathBuf;

use compact_str::CompactString;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub trait Command: Serialize {
    const METHOD: &'static str;
    type Response: DeserializeOwned;
}

/// The parameters of one kind of event.
pub trait Notification: DeserializeOwned {
    const METHOD: &'static str;
}

/// The response of a command that gives nothing we read.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Done {}

/// A command or an event, as we declare it.
pub struct Member {
    pub method: &'static str,
    pub params: Shape,
    /// `None` for an event.
    pub response: Option<Shape>,
}

pub enum Shape {
    Any,
    Boolean,
    Integer,
    Number,
    String,
    /// An object with keys of any name.
    Map,
    Array(Box<Shape>),
    /// The Rust type's name, and its fields. They come from a function because a type may hold itself.
    Object(&'static str, fn() -> Vec<Field>),
}

pub struct Field {
    /// As on the wire.
    pub name: String,
    pub shape: Shape,
    /// We may leave it out of a command, or do without it in a response or an event.
    pub is_optional: bool,
}

impl Field {
    pub(crate) fn of<T: Wire>(name: &str, renamed: &[&str], has_default: bool) -> Self {
        let capital = |word: &str| word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default();
        let mut words = name.split('_');
        let camel_case = words.next().map(str::to_owned).into_iter().chain(words.map(capital)).collect();
        let name = renamed.first().map_or(camel_case, |name| (*name).to_owned());
        Self { name, shape: T::shape(), is_optional: has_default || T::IS_OPTIONAL }
    }
}

/// A type that a field may have.
pub(crate) trait Wire {
    const IS_OPTIONAL: bool = false;

    fn shape() -> Shape;

    fn is_absent(&self) -> bool {
        false
    }
}

macro_rules! shapes {
    ($($shape:ident: $($type:ty),+;)*) => {
        $($(impl Wire for $type {
            fn shape() -> Shape {
                Shape::$shape
            }
        })+)*
    };
}

shapes! {
    Any: Value, IgnoredAny;
    Boolean: bool;
    Integer: u8, u16, u32, u64, usize, i64;
    Number: f32, f64;
    String: String, &'static str, CompactString, PathBuf;
    Map: BTreeMap<String, String>;
}

impl Wire for Done {
    fn shape() -> Shape {
        Shape::Object("Done", Vec::new)
    }
}

impl<T: Wire> Wire for Option<T> {
    const IS_OPTIONAL: bool = true;

    fn shape() -> Shape {
        T::shape()
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

impl<T: Wire> Wire for Box<T> {
    fn shape() -> Shape {
        T::shape()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn shape() -> Shape {
        Shape::Array(Box::new(T::shape()))
    }
}

/// Declares one struct of [`domain`]. It has no `Debug`, as its fields may hold a page's secrets.
macro_rules! object {
    ($serde:ident $(#[$meta:meta])* $name:ident {
        $($(#[$field_meta:meta])* $field:ident $(as $wire:literal)?: $type:ty $(= $default:ident)?),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Default, serde::$serde)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {$(
            $(#[$field_meta])*
            #[serde(skip_serializing_if = "crate::schema::Wire::is_absent" $(, rename = $wire)? $(, $default)?)]
            pub $field: $type,
        )*}

        impl crate::schema::Wire for $name {
            fn shape() -> crate::schema::Shape {
                crate::schema::Shape::Object(stringify!($name), || vec![$(crate::schema::Field::of::<$type>(
                    stringify!($field),
                    &[$($wire)?],
                    stringify!($($default)?) == "default",
                )),*])
            }
        }
    };
}

/// Declares what we use of one domain: its commands, its events, the objects that we send and those that we receive.
///
/// A field is `name: Type`, in camel case on the wire unless it is `name as "wireName": Type`. `None` is not sent. A
/// received field that is marked `= default` may be missing. Unknown fields are passed over, and enums are strings.
macro_rules! domain {
    (
        $domain:literal
        commands { $($(#[$command_meta:meta])* $command:ident = $method:literal $params:tt -> $response:ty;)* }
        $(events { $($(#[$event_meta:meta])* $event:ident = $event_method:literal $event_params:tt)* })?
        $(sent { $($(#[$sent_meta:meta])* $sent:ident $sent_fields:tt)* })?
        $(received { $($(#[$received_meta:meta])* $received:ident $received_fields:tt)* })?
    ) => {
        pub const DOMAIN: &str = $domain;
        $(
            crate::schema::object!(Serialize $(#[$command_meta])* $command $params);
            impl $command {
                pub const METHOD: &'static str = concat!($domain, ".", $method);
            }
            impl crate::Command for $command {
                const METHOD: &'static str = Self::METHOD;
                type Response = $response;
            }
        )*
        $($(
            crate::schema::object!(Deserialize $(#[$event_meta])* $event $event_params);
            impl $event {
                pub const METHOD: &'static str = concat!($domain, ".", $event_method);
            }
            impl crate::Notification for $event {
                const METHOD: &'static str = Self::METHOD;
            }
        )*)?
        $($(crate::schema::object!(Serialize $(#[$sent_meta])* $sent $sent_fields);)*)?
        $($(crate::schema::object!(Deserialize $(#[$received_meta])* $received $received_fields);)*)?

        pub(crate) fn members() -> Vec<crate::schema::Member> {
            use crate::schema::{Member, Wire};
            vec![
                $(Member {
                    method: $command::METHOD,
                    params: $command::shape(),
                    response: Some(<$response>::shape()),
                },)*
                $($(Member { method: $event::METHOD, params: $event::shape(), response: None },)*)?
            ]
        }
    };
}

pub(crate) use {domain, object};
