//! The file's own description of its tables.

use serde::Deserialize;
use serde_json::Value;

use crate::error::damaged;
use crate::{Error, Result};

#[derive(Deserialize)]
pub struct Header {
    pub meta: Meta,
    pub node_count: u64,
    pub edge_count: u64,
    #[serde(default)]
    pub trace_function_count: u64,
    #[serde(default)]
    pub extra_native_bytes: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Meta {
    pub node_fields: Fields,
    pub node_types: Vec<Value>,
    pub edge_fields: Fields,
    pub edge_types: Vec<Value>,
    pub location_fields: Fields,
    pub scope_fields: Fields,
    pub scope_context_var_fields: Fields,
    pub scope_use_fields: Fields,
    pub trace_function_info_fields: Fields,
    pub trace_node_fields: Fields,
}

/// The names of a table's columns.
#[derive(Default, Deserialize)]
pub struct Fields(Vec<String>);

impl Fields {
    pub fn width(&self) -> usize {
        self.0.len()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|field| field == name)
    }

    pub fn columns<const N: usize>(&self, names: [&str; N]) -> Result<[usize; N]> {
        match names.iter().find(|name| self.find(name).is_none()) {
            Some(name) => damaged(format!("its `meta` lacks the field `{name}`")),
            None => Ok(names.map(|name| self.find(name).unwrap_or_default())),
        }
    }

    /// The names that the `type` column stands for.
    pub fn type_names(&self, types: &[Value]) -> Result<Vec<String>> {
        let [column] = self.columns(["type"])?;
        match types.get(column).map(Vec::<String>::deserialize) {
            Some(Ok(names)) if names.len() <= 256 => Ok(names),
            _ => damaged("its `meta` does not list the types"),
        }
    }
}

impl Header {
    pub fn parse(json: &[u8], file_length: u64) -> Result<Self> {
        let header: Self = serde_json::from_slice(json)
            .map_err(|error| Error::Foreign(format!("its `snapshot` entry is not a snapshot's header ({error})")))?;
        // Each number takes two bytes at least. Checking this first keeps allocations in proportion to the file.
        let numbers = |rows: u64, fields: &Fields| u128::from(rows) * fields.width().max(1) as u128;
        let needed =
            numbers(header.node_count, &header.meta.node_fields) + numbers(header.edge_count, &header.meta.edge_fields);
        if needed * 2 > file_length.into() {
            return Err(Error::Truncated);
        }
        if header.node_count.max(header.edge_count) >= 1 << 31 {
            return Err(Error::TooLarge("it has more than two billion objects or references"));
        }
        Ok(header)
    }
}
