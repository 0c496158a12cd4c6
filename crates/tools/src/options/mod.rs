//! An option is declared once, as a [`Flag`] beside the code that reads it. That gives the flag in both spellings, the
//! config key and the help.

pub mod browser;
pub mod replies;
pub mod switches;

use serde_json::{Map, Value};

#[derive(Clone, Copy)]
pub struct Flag {
    /// In camelCase.
    pub name: &'static str,
    /// One letter makes a short flag.
    pub alias: Option<&'static str>,
    pub group: &'static str,
    pub help: &'static str,
    pub kind: FlagKind,
    pub conflicts: &'static [&'static str],
    pub requires: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum FlagKind {
    Switch { default: bool },
    Text,
    Path,
    Number { min: f64, max: f64, default: Option<f64> },
    Choice(&'static [&'static str]),
    List,
    PathList,
}

impl FlagKind {
    pub const ON: Self = Self::Switch { default: true };
    pub const OFF: Self = Self::Switch { default: false };
}

impl Flag {
    pub const fn new(name: &'static str, group: &'static str, kind: FlagKind, help: &'static str) -> Self {
        Self { name, alias: None, group, help, kind, conflicts: &[], requires: None }
    }

    pub const fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub const fn conflicts(self, conflicts: &'static [&'static str]) -> Self {
        Self { conflicts, ..self }
    }

    pub const fn requires(self, other: &'static str) -> Self {
        Self { requires: Some(other), ..self }
    }

    /// The value in its settled type. Command lines give text, and people quote numbers in config files too.
    fn check(&self, value: Value) -> Result<Value, String> {
        let wrong = |wanted: &str| Err(format!("--{} must be {wanted}.", self.name));
        let parsed = value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        let typed = parsed.as_ref().unwrap_or(&value);
        match self.kind {
            FlagKind::Switch { .. } if typed.is_boolean() => Ok(typed.clone()),
            FlagKind::Switch { .. } => wrong(&format!("true or false, not {value}")),
            FlagKind::Number { min, max, .. } => match typed.as_f64() {
                Some(number) if (min..=max).contains(&number) => Ok(typed.clone()),
                _ => wrong(&format!("a number from {min} to {max}, not {value}")),
            },
            FlagKind::Choice(choices) if choices.iter().any(|choice| value == *choice) => Ok(value),
            FlagKind::Choice(choices) => wrong(&format!("one of {}, not {value}", choices.join(", "))),
            FlagKind::Text if value.is_object() => Ok(value.to_string().into()),
            FlagKind::Text | FlagKind::Path if value.as_str().is_some_and(|text| !text.trim().is_empty()) => Ok(value),
            FlagKind::Text | FlagKind::Path => wrong("text that is not empty"),
            FlagKind::List | FlagKind::PathList => match value {
                Value::String(_) => Ok(Value::Array(vec![value])),
                Value::Array(ref items) if items.iter().all(Value::is_string) => Ok(value),
                _ => wrong("a list of texts"),
            },
        }
    }
}

/// Checked values, by the names of their flags.
#[derive(Clone, Default, Debug, PartialEq)]
pub struct Options(Map<String, Value>);

impl Options {
    pub(crate) fn check(flags: &[&'static Flag], given: Map<String, Value>) -> Result<Self, String> {
        let mut values = Map::new();
        for (key, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
            let Some(flag) = flags.iter().find(|flag| flag.name == key || flag.alias == Some(&key)) else {
                let guess = crate::nearest(&key, flags.iter().map(|flag| flag.name));
                return Err(format!(
                    "Unknown option {key:?}.{}",
                    guess.map(|it| format!(" Did you mean {it:?}?")).unwrap_or_default()
                ));
            };
            values.insert(flag.name.to_owned(), flag.check(value)?);
        }
        let is_set = |name: &str| values.get(name).is_some_and(|value| *value != false);
        for flag in flags.iter().filter(|flag| is_set(flag.name)) {
            if let Some(other) = flag.conflicts.iter().find(|other| is_set(other)) {
                return Err(format!("--{} cannot be used with --{other}. Remove one of them.", flag.name));
            }
            if let Some(other) = flag.requires.filter(|other| !is_set(other)) {
                return Err(format!("--{} works only with --{other}. Add that, or remove it.", flag.name));
            }
        }
        Ok(Self(values))
    }

    pub(crate) fn with_values_of(mut self, other: &Self, names: &[String]) -> Self {
        self.0.retain(|name, _| !names.contains(name));
        self.0.extend(other.0.clone().into_iter().filter(|(name, _)| names.contains(name)));
        self
    }

    pub fn given(&self) -> &Map<String, Value> {
        &self.0
    }

    pub fn on(&self, flag: &Flag) -> bool {
        self.0
            .get(flag.name)
            .and_then(Value::as_bool)
            .unwrap_or(matches!(flag.kind, FlagKind::Switch { default: true }))
    }

    pub fn text(&self, flag: &Flag) -> Option<&str> {
        self.0.get(flag.name)?.as_str()
    }

    pub fn number(&self, flag: &Flag) -> Option<f64> {
        let default = if let FlagKind::Number { default, .. } = flag.kind { default } else { None };
        self.0.get(flag.name).and_then(Value::as_f64).or(default)
    }

    pub fn list(&self, flag: &Flag) -> Vec<String> {
        let items = self.0.get(flag.name).and_then(Value::as_array);
        items.into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
    }
}
