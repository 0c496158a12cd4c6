use compact_str::{CompactString, ToCompactString};
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::schema::{Shape, Wire, domain};

domain! {
    "Accessibility"
    commands {
        GetFullAxTree = "getFullAXTree" { frame_id: String } -> AxTree;
        GetPartialAxTree = "getPartialAXTree" {
            backend_node_id: Option<i64>,
            object_id: Option<String>,
            fetch_relatives: bool,
        } -> AxTree;
    }
    received {
        AxTree { nodes: Vec<AxNode> }
        AxNode {
            node_id: CompactString = default,
            ignored: bool = default,
            ignored_reasons: Vec<AxProperty> = default,
            role: AxValue = default,
            name: AxValue = default,
            description: AxValue = default,
            value: AxValue = default,
            properties: Vec<AxProperty> = default,
            child_ids: Vec<CompactString> = default,
            backend_node_id as "backendDOMNodeId": Option<i64>,
        }
        AxProperty { name: CompactString, value: AxValue }
        AxValue { value: AxText = default }
    }
}

impl AxNode {
    pub fn role(&self) -> &str {
        self.role.text()
    }

    pub fn name(&self) -> &str {
        self.name.text()
    }

    /// `None` for a property that is missing or empty.
    pub fn property(&self, name: &str) -> Option<&str> {
        let property = self.properties.iter().find(|property| property.name == name)?;
        Some(property.value.text()).filter(|text| !text.is_empty())
    }

    /// Whether a boolean property is true.
    pub fn is(&self, name: &str) -> bool {
        self.property(name) == Some("true")
    }
}

impl AxValue {
    /// Empty for a missing value, a list or an object.
    pub fn text(&self) -> &str {
        &self.value.0
    }
}

/// A value of any type as text. Most are short, and a large page has a hundred thousand, so they are kept without an
/// allocation each.
#[derive(Clone, Default)]
pub struct AxText(CompactString);

impl Wire for AxText {
    fn shape() -> Shape {
        Shape::Any
    }
}

impl<'de> Deserialize<'de> for AxText {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        value.deserialize_any(AsText).map(Self)
    }
}

struct AsText;

impl<'de> Visitor<'de> for AsText {
    type Value = CompactString;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("any value")
    }
    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(text.into())
    }
    fn visit_bool<E>(self, state: bool) -> Result<Self::Value, E> {
        Ok(state.to_compact_string())
    }
    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(number.to_compact_string())
    }
    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(number.to_compact_string())
    }
    /// The browser keeps numbers in single precision.
    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok((number as f32).to_string().into())
    }
    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(CompactString::default())
    }
    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| CompactString::default())
    }
    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_map(fields).map(|_| CompactString::default())
    }
}
