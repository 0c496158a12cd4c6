//! Values as `js/values.js` shows them.

use serde::{Deserialize, Serialize};
use tabscope_model::{Reveal, Role, Untrusted};

#[derive(Clone, Deserialize, Serialize, PartialEq)]
#[serde(from = "Shown")]
pub struct Value {
    /// That of its variable or property. It may be empty.
    pub name: Untrusted,
    pub text: Untrusted,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Shown {
    name: String,
    text: String,
    is_string: bool,
    /// Nothing tells that it is harmless.
    #[serde(default)]
    may_be_secret: bool,
}

impl From<Shown> for Value {
    fn from(Shown { name, text, is_string, may_be_secret }: Shown) -> Self {
        const MAX_BYTES: usize = 120;
        let own_name = name.rsplit('.').next().filter(|_| is_string).unwrap_or_default();
        let role = if may_be_secret { Role::Unnamed } else { Role::Variable(own_name.into()) };
        let text = Untrusted::with_role(text, role).clip_with(MAX_BYTES, "…");
        let text = if is_string { text.quoted() } else { text };
        Self { name: Untrusted::from(name).clip_with(MAX_BYTES, "…"), text }
    }
}

/// Without values for a function or an object that was made anew.
#[derive(Clone, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub name: Untrusted,
    pub before: Option<Value>,
    pub after: Option<Value>,
    #[serde(default)]
    pub is_function: bool,
    /// The two objects were compared whole, and hold the same.
    #[serde(default)]
    pub is_equal: bool,
}
