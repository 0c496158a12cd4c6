//! One reader per table, each laid out as the header says.

use std::io::Read;

use serde::Deserializer;

use super::header::Header;
use super::scanner::Scanner;
use crate::error::damaged;
use crate::graph::{Graph, Kind, Link, Location, Node, Scope, Sizes, TraceFrame, TracedFunction};
use crate::{Error, Result};

/// Reads the table called `name`, or gives `false` if the analysis has no use for it.
pub fn read(name: &str, scanner: &mut Scanner<impl Read>, header: &Header, graph: &mut Graph) -> Result<bool> {
    let meta = &header.meta;
    let is_traced = header.trace_function_count > 0;
    match name {
        "nodes" => nodes(scanner, header, graph)?,
        "edges" => edges(scanner, header, graph)?,
        "strings" => strings(scanner, graph)?,
        "locations" if meta.location_fields.width() > 0 => locations(scanner, header, graph)?,
        "scopes" if meta.scope_fields.width() > 0 => scopes(scanner, header, graph)?,
        "scope_context_vars" if meta.scope_fields.width() > 0 => {
            let [name] = meta.scope_context_var_fields.columns(["name"])?;
            scanner.rows(meta.scope_context_var_fields.width(), |row| {
                graph.scope_variables.push(fit(row[name])?);
                Ok(())
            })?;
        }
        "scope_uses" if meta.scope_fields.width() > 0 => {
            let [scope, slot] = meta.scope_use_fields.columns(["declaring_scope_id", "slot_index"])?;
            scanner.rows(meta.scope_use_fields.width(), |row| {
                graph.scope_uses.push((row[scope], fit(row[slot])?));
                Ok(())
            })?;
        }
        "trace_function_infos" if is_traced => traced_functions(scanner, header, graph)?,
        "trace_tree" if is_traced => trace_tree(scanner, header, graph)?,
        _ => return Ok(false),
    }
    Ok(true)
}

#[inline]
fn fit<T: TryFrom<i64>>(number: i64) -> Result<T> {
    T::try_from(number).or_else(|_| damaged(format!("the number {number} is out of range")))
}

#[inline]
fn type_index(number: i64, types: usize) -> Result<u8> {
    if (0..types as i64).contains(&number) { Ok(number as u8) } else { damaged(format!("{number} is not a type")) }
}

/// Other tables point at a node by the offset of its first field.
#[inline]
fn node_at(offset: i64, header: &Header) -> Result<u32> {
    let width = header.meta.node_fields.width() as u64;
    match ((offset as u64).checked_div(width), (offset as u64).checked_rem(width)) {
        (Some(node), Some(0)) if node < header.node_count => Ok(node as u32),
        _ => damaged(format!("it refers to an object at offset {offset}, where there is none")),
    }
}

fn expect_count(what: &str, found: usize, stated: u64) -> Result<()> {
    if found as u64 == stated {
        Ok(())
    } else {
        damaged(format!("its header counts {stated} {what}, but it has {found}"))
    }
}

fn nodes(scanner: &mut Scanner<impl Read>, header: &Header, graph: &mut Graph) -> Result<()> {
    let fields = &header.meta.node_fields;
    let [kind, name, id, size, edge_count] = fields.columns(["type", "name", "id", "self_size", "edge_count"])?;
    let dom_state = fields.find("detachedness");
    let trace_id = if header.trace_function_count > 0 { fields.find("trace_node_id") } else { None };
    let type_names = fields.type_names(&header.meta.node_types)?;
    graph.node_types = type_names.into_iter().map(|name| (Kind::named(&name), name)).collect();

    let count = header.node_count as usize;
    graph.types.reserve_exact(count);
    graph.names.reserve_exact(count);
    graph.ids.reserve_exact(count);
    graph.sizes = Sizes::with_capacity(count);
    graph.dom_states.reserve_exact(count);
    graph.first_edges.reserve_exact(count + 1);
    graph.first_edges.push(0);
    let mut edges = 0_u32;
    scanner.rows(fields.width(), |row| {
        graph.types.push(type_index(row[kind], graph.node_types.len())?);
        graph.names.push(fit(row[name])?);
        graph.ids.push(fit(row[id])?);
        graph.sizes.push(fit(row[size])?);
        graph.dom_states.push(dom_state.map_or(0, |column| row[column] as u8 & 3));
        edges = edges.saturating_add(fit(row[edge_count])?);
        graph.first_edges.push(edges);
        if let Some(column) = trace_id {
            graph.trace_ids.push(fit(row[column])?);
        }
        Ok(())
    })?;
    expect_count("objects", graph.len(), header.node_count)
}

fn edges(scanner: &mut Scanner<impl Read>, header: &Header, graph: &mut Graph) -> Result<()> {
    let fields = &header.meta.edge_fields;
    let [link, label, target] = fields.columns(["type", "name_or_index", "to_node"])?;
    let type_names = fields.type_names(&header.meta.edge_types)?;
    graph.edge_types = type_names.into_iter().map(|name| (Link::named(&name), name)).collect();

    let count = header.edge_count as usize;
    graph.links.reserve_exact(count);
    graph.labels.reserve_exact(count);
    graph.targets.reserve_exact(count);
    scanner.rows(fields.width(), |row| {
        graph.links.push(type_index(row[link], graph.edge_types.len())?);
        // Some versions write an array index above 2^31 as a negative number.
        graph.labels.push(fit(row[label]).or_else(|_| fit(row[label]).map(i32::cast_unsigned))?);
        graph.targets.push(node_at(row[target], header)?);
        Ok(())
    })?;
    expect_count("references", graph.targets.len(), header.edge_count)
}

fn strings(scanner: &mut Scanner<impl Read>, graph: &mut Graph) -> Result<()> {
    /// Takes a JSON string as bytes, the one way that `serde_json` accepts half a surrogate pair.
    struct Append<'a>(&'a mut String);
    impl serde::de::Visitor<'_> for Append<'_> {
        type Value = ();

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> std::result::Result<(), E> {
            self.0.push_str(&String::from_utf8_lossy(bytes));
            Ok(())
        }
    }

    let strings = &mut graph.strings;
    let mut json = Vec::new();
    scanner.expect(b'[')?;
    while !scanner.take(b']')? {
        if !strings.ends.is_empty() {
            scanner.expect(b',')?;
        }
        json.clear();
        scanner.raw_string(&mut |piece| json.extend_from_slice(piece))?;
        serde_json::Deserializer::from_slice(&json)
            .deserialize_bytes(Append(&mut strings.text))
            .or_else(|error| damaged(format!("string {} is malformed ({error})", strings.ends.len())))?;
        let end = strings.text.len().try_into().map_err(|_| Error::TooLarge("it has more than 4 GB of strings"))?;
        strings.ends.push(end);
    }
    strings.text.shrink_to_fit();
    Ok(())
}

fn locations(scanner: &mut Scanner<impl Read>, header: &Header, graph: &mut Graph) -> Result<()> {
    let fields = &header.meta.location_fields;
    let [node, script_id, line, column] = fields.columns(["object_index", "script_id", "line", "column"])?;
    scanner.rows(fields.width(), |row| {
        let node = node_at(row[node], header)?;
        // V8 writes -1 for a position that it does not know.
        let [script_id, line, column] = [script_id, line, column].map(|field| row[field] as u32);
        graph.locations.push(Location { node, script_id, line, column });
        Ok(())
    })
}

fn scopes(scanner: &mut Scanner<impl Read>, header: &Header, graph: &mut Graph) -> Result<()> {
    graph.has_scopes = true;
    let fields = &header.meta.scope_fields;
    let [script, id, depth, variables, uses] =
        fields.columns(["script_node_index", "scope_id", "depth", "scope_context_vars_count", "scope_uses_count"])?;
    scanner.rows(fields.width(), |row| {
        let (first_variable, first_use) =
            graph.scopes.last().map_or((0, 0), |last| (last.variables.end, last.uses.end));
        graph.scopes.push(Scope {
            script: Node(node_at(row[script], header)?),
            id: row[id],
            depth: fit(row[depth])?,
            variables: first_variable..first_variable.saturating_add(fit(row[variables])?),
            uses: first_use..first_use.saturating_add(fit(row[uses])?),
        });
        Ok(())
    })
}

fn traced_functions(scanner: &mut Scanner<impl Read>, header: &Header, graph: &mut Graph) -> Result<()> {
    let fields = &header.meta.trace_function_info_fields;
    let columns = fields.columns(["name", "script_name", "line", "column"])?;
    scanner.rows(fields.width(), |row| {
        let [name, script_name, line, column] = columns.map(|field| row[field].max(0) as u32);
        graph.traced_functions.push(TracedFunction { name, script_name, line, column });
        Ok(())
    })
}

/// Each frame is a row whose last field is the array of the frames that it called.
fn trace_tree(scanner: &mut Scanner<impl Read>, header: &Header, graph: &mut Graph) -> Result<()> {
    let [id, function] = header.meta.trace_node_fields.columns(["id", "function_info_index"])?;
    let mut callers = Vec::new();
    let mut row = Vec::new();
    scanner.expect(b'[')?;
    loop {
        if scanner.take(b'[')? {
            let (Some(&id), Some(&function)) = (row.get(id), row.get(function)) else {
                return damaged("an allocation stack has an incomplete frame");
            };
            graph.trace_frames.insert(id, TraceFrame { function, caller: callers.last().copied() });
            callers.push(id);
            row.clear();
        } else if scanner.take(b']')? {
            if callers.pop().is_none() {
                return Ok(());
            }
        } else if !scanner.take(b',')? {
            row.push(scanner.integer()? as u32);
        }
    }
}
