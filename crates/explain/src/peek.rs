//! Reads operands in a paused frame, and runs none of the app's code for it.
//!
//! No script can tell a proxy from an object, but the protocol can. So a path is followed from here, key by key.

use std::collections::HashMap;

use serde_json::Value as Json;
use tabscope_cdp::debugger::PausedFrame;
use tabscope_cdp::runtime::RemoteObject;
use tabscope_chrome::script;
use tabscope_injected as js;

use crate::operand::{Key, Operand};
use crate::remote::{Remote, argument_of};
use crate::runs::Reading;

const MAX_SHOWN: usize = 10;
/// With as many, no variables of the lines nearby are added.
const MAX_WITH_NEARBY: usize = 5;
/// Of prototypes, and of proxies around proxies.
const MAX_LAYERS: usize = 12;
const MAX_FIELDS: usize = 8;
const MAX_TEXT: usize = 2000;

/// What `js/explain/peek.js` gives in place of a value.
const ABSENT_MARK: &str = "Symbol(tabscope:absent)";
const GETTER_MARK: &str = "Symbol(tabscope:getter)";

type Fields = Vec<(String, RemoteObject)>;

/// Why a path has no value.
enum Unread {
    /// Its variable is out of scope, or is the browser's.
    Absent,
    /// What is told in its place.
    Because(&'static str),
}

const GETTER: Unread = Unread::Because("(not read: a getter)");
const PROXY: Unread = Unread::Because("(not read: a proxy)");
const UNKNOWN: Unread = Unread::Because("(not read)");

struct Found {
    value: RemoteObject,
    /// The last name on the way to it.
    key: String,
    /// It is what a proxy's target has, which the proxy's traps may change.
    is_behind_proxy: bool,
}

pub(crate) struct Peek<'a> {
    remote: &'a Remote,
    frame: &'a PausedFrame,
    this: RemoteObject,
    /// The variables of the scopes that have been read, by the index of each.
    scopes: HashMap<usize, Fields>,
}

impl<'a> Peek<'a> {
    pub fn new(remote: &'a Remote, frame: &'a PausedFrame, this: RemoteObject) -> Self {
        Self { remote, frame, this, scopes: HashMap::new() }
    }

    pub async fn readings(&mut self, operands: &[Operand]) -> Vec<Reading> {
        let mut readings = Vec::new();
        for operand in operands {
            if readings.len() < if operand.is_on_line { MAX_SHOWN } else { MAX_WITH_NEARBY } {
                readings.extend(self.reading(operand).await);
            }
        }
        readings
    }

    /// `None` for what tells nothing, such as a function.
    async fn reading(&mut self, operand: &Operand) -> Option<Reading> {
        let mut reading =
            Reading { label: operand.label.clone(), is_on_line: operand.is_on_line, ..Reading::default() };
        let found = match self.follow(operand).await {
            Ok(found) => self.unwrapped(found).await,
            Err(why) => Err(why),
        };
        match found {
            Ok(Found { value, key, is_behind_proxy }) => {
                let class = value.description.as_deref().filter(|_| value.object_id.is_some()).unwrap_or_default();
                let is_dull = value.kind == "function"
                    || class.ends_with("Event")
                    || matches!(class, "Module" | "Window" | "console" | "Math" | "JSON");
                if is_dull || value.kind == "undefined" && !operand.is_on_line {
                    return None;
                }
                (reading.key, reading.is_behind_proxy, reading.is_string) =
                    (key, is_behind_proxy, value.kind == "string");
                reading.text = self.text_of(&value).await;
            }
            Err(Unread::Because(why)) if operand.is_on_line => reading.text = why.into(),
            Err(_) => return None,
        }
        Some(reading)
    }

    async fn follow(&mut self, operand: &Operand) -> Result<Found, Unread> {
        let mut found = Found {
            value: self.root(operand).await?,
            key: operand.label.split(['.', '[', '?']).next().unwrap_or_default().into(),
            is_behind_proxy: false,
        };
        for key in &operand.keys {
            let name = match key {
                Key::Name(name) => name.clone(),
                Key::Of(inner, added) => match Box::pin(self.follow(inner)).await.map_err(|_| UNKNOWN)?.value.value {
                    Json::String(name) if *added == 0 => name,
                    Json::Number(number) => (number.as_f64().unwrap_or_default() + f64::from(*added)).to_string(),
                    _ => return Err(UNKNOWN),
                },
            };
            found.value = self.property(&mut found, &name).await?;
            if name.parse::<f64>().is_err() && name != "value" {
                found.key = name;
            }
        }
        Ok(found)
    }

    async fn root(&mut self, operand: &Operand) -> Result<RemoteObject, Unread> {
        if operand.root == "this" {
            return Ok(self.this.clone());
        }
        for (index, scope) in self.frame.scope_chain.iter().enumerate() {
            let id = scope.object.object_id.as_deref().unwrap_or_default();
            match scope.kind.as_str() {
                "block" | "catch" | "local" => {}
                _ if !operand.is_on_line => break,
                // Its object is the app's, and may be a proxy.
                "with" => break,
                "global" => return self.global(&scope.object, operand).await.ok_or(Unread::Absent),
                _ => {}
            }
            if !self.scopes.contains_key(&index) {
                self.scopes.insert(index, self.remote.fields(id).await);
            }
            if let Some((_, value)) =
                self.scopes.get(&index).into_iter().flatten().find(|(name, _)| *name == operand.root)
            {
                return Ok(value.clone());
            }
        }
        Err(Unread::Absent)
    }

    /// The browser's own globals, such as `location`, tell something only as the start of a path.
    async fn global(&self, window: &RemoteObject, operand: &Operand) -> Option<RemoteObject> {
        if operand.keys.is_empty() {
            return self.own_property(window.object_id.as_deref()?, &operand.root).await.ok()?;
        }
        let mut window = Found { value: window.clone(), key: String::new(), is_behind_proxy: false };
        self.property(&mut window, &operand.root).await.ok().filter(|value| value.kind != "undefined")
    }

    /// `None` if the object has no such property of its own.
    async fn own_property(&self, id: &str, name: &str) -> Result<Option<RemoteObject>, Unread> {
        let call = self.remote.command(js::explain::own_data(name), id);
        let value = self.remote.run(call).await.map_err(|_| UNKNOWN)?;
        match value.description.as_deref().filter(|_| value.kind == "symbol") {
            Some(ABSENT_MARK) => Ok(None),
            Some(GETTER_MARK) => Err(GETTER),
            _ => Ok(Some(value)),
        }
    }

    async fn property(&self, of: &mut Found, name: &str) -> Result<RemoteObject, Unread> {
        if of.value.object_id.is_none() {
            return match of.value.value.as_str() {
                Some(text) if name == "length" => Ok(RemoteObject {
                    kind: "number".into(),
                    value: text.encode_utf16().count().into(),
                    ..Default::default()
                }),
                None if of.value.kind == "undefined" => Err(Unread::Because("(read from undefined)")),
                None if of.value.kind == "object" => Err(Unread::Because("(read from null)")),
                _ => Err(UNKNOWN),
            };
        }
        let is_proxy = is_proxy(&of.value);
        let receiver = self.target_of(of.value.clone()).await?;
        of.is_behind_proxy |= is_proxy;
        let mut holder = receiver.clone();
        for _ in 0..MAX_LAYERS {
            let Some(id) = holder.object_id.as_deref() else {
                // A trap may make up what the target lacks.
                return if is_proxy {
                    Err(PROXY)
                } else {
                    Ok(RemoteObject { kind: "undefined".into(), ..Default::default() })
                };
            };
            match self.own_property(id, name).await {
                Ok(Some(value)) => return Ok(value),
                Ok(None) => {}
                Err(why) => {
                    let call = js::explain::read_accessor(name, vec![argument_of(&receiver)]);
                    let value = self.remote.run(self.remote.command(call, id)).await.map_err(|_| UNKNOWN)?;
                    if value.description.as_deref() != Some(GETTER_MARK) {
                        return Ok(value);
                    }
                    // React puts a getter of its own before that of a field's value.
                    if receiver.subtype.as_deref() != Some("node")
                        || holder.object_id != receiver.object_id
                        || !matches!(name, "value" | "checked")
                    {
                        return Err(why);
                    }
                }
            }
            holder =
                self.remote.run(self.remote.command(js::explain::prototype_of(), id)).await.map_err(|_| UNKNOWN)?;
            if self::is_proxy(&holder) {
                return Err(PROXY);
            }
        }
        Err(UNKNOWN)
    }

    /// The object itself, unless it is a proxy.
    async fn target_of(&self, mut value: RemoteObject) -> Result<RemoteObject, Unread> {
        for _ in 0..MAX_LAYERS {
            let Some(id) = value.object_id.as_deref().filter(|_| is_proxy(&value)) else { return Ok(value) };
            let inner = self.remote.properties(id).await.internal_properties;
            let part =
                |name: &str| inner.iter().find(|it| it.name == name).and_then(|it| it.value.clone()).ok_or(PROXY);
            // One that describes its own properties, as Svelte's do, keeps them elsewhere.
            let traps = self.remote.fields(&part("[[Handler]]")?.object_id.ok_or(PROXY)?).await;
            if traps.iter().any(|(name, _)| name == "getOwnPropertyDescriptor") {
                return Err(PROXY);
            }
            value = part("[[Target]]")?;
        }
        Err(PROXY)
    }

    /// What a proxy, a ref of Vue or a signal of Svelte stands for.
    async fn unwrapped(&self, mut found: Found) -> Result<Found, Unread> {
        found.is_behind_proxy |= is_proxy(&found.value);
        found.value = self.target_of(found.value).await?;
        if let Some(id) =
            found.value.object_id.as_deref().filter(|_| found.value.kind == "object" && found.value.subtype.is_none())
        {
            let held = self.remote.run(self.remote.command(js::explain::held_by(), id)).await.map_err(|_| UNKNOWN)?;
            found.is_behind_proxy |= is_proxy(&held);
            found.value = self.target_of(held).await?;
        }
        Ok(found)
    }

    /// An object with its first fields. Of the objects within it, only the protocol's words are given.
    async fn text_of(&self, value: &RemoteObject) -> String {
        let is_list = value.subtype.as_deref() == Some("array");
        let Some(id) =
            value.object_id.as_deref().filter(|_| value.kind == "object" && (is_list || value.subtype.is_none()))
        else {
            return tabscope_model::clip(&brief(value), MAX_TEXT);
        };
        let first = self.remote.run(self.remote.command(js::explain::first_fields(MAX_FIELDS + 1), id)).await;
        let fields = self.remote.fields(&first.unwrap_or_default().object_id.unwrap_or_default()).await;
        let field = |(name, value): &(String, RemoteObject)| {
            let text = match value.value.as_str() {
                Some(text) => Json::from(tabscope_model::clip(text, MAX_TEXT)).to_string(),
                None => brief(value),
            };
            if is_list { text } else { format!("{name}: {text}") }
        };
        let more = (fields.len() > MAX_FIELDS).then(|| "…".into());
        let fields = fields.iter().take(MAX_FIELDS).map(field).chain(more).collect::<Vec<_>>().join(", ");
        match value.description.as_deref() {
            _ if is_list => format!("[{fields}]"),
            None | Some("Object") => format!("{{{fields}}}"),
            // What one of the browser's holds is in no field.
            Some(class) if fields.is_empty() => class.into(),
            Some(class) => format!("{class} {{{fields}}}"),
        }
    }
}

fn is_proxy(value: &RemoteObject) -> bool {
    value.subtype.as_deref() == Some("proxy")
}

fn brief(value: &RemoteObject) -> String {
    match (value.kind.as_str(), value.description.as_deref()) {
        ("function", _) => "function".into(),
        ("object", Some("Object")) => "{…}".into(),
        ("symbol", Some(GETTER_MARK)) => "accessor".into(),
        _ => script::text_of(value),
    }
}
