//! Values as `js/explain/values.js` shows them.

use serde::{Deserialize, Serialize};
use tabscope_model::{Reveal, Role, Untrusted};
use tabscope_source::{StateName, path_in_state};

const MAX_BYTES: usize = 120;

#[derive(Clone, Deserialize, Serialize, PartialEq)]
#[serde(from = "Shown")]
pub struct Value {
    /// That of its variable or property. It may be empty.
    pub name: Untrusted,
    pub text: Untrusted,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Shown {
    name: String,
    text: String,
    is_string: bool,
    /// Nothing tells that it is harmless.
    #[serde(default)]
    may_be_secret: bool,
    /// The index of the React state that it is.
    state: Option<usize>,
}

impl Shown {
    /// `states` are the names of its component's states.
    pub fn named(self, states: &[StateName]) -> Value {
        let state = state_name(self.state, states);
        self.within(&state)
    }

    fn within(self, state: &StateName) -> Value {
        let may_be_secret = self.may_be_secret && !state.is_own;
        Self { name: path_in_state(&state.name, &self.name), may_be_secret, ..self }.into()
    }
}

fn state_name(index: Option<usize>, states: &[StateName]) -> StateName {
    index.and_then(|index| states.get(index)).cloned().unwrap_or_default()
}

impl Value {
    /// The value of an expression. `key` is the name that it is kept under, which may tell that it is a secret.
    pub(crate) fn of_operand(label: &str, key: &str, text: String, is_string: bool) -> Self {
        let Self { text, .. } = Shown { name: key.into(), text, is_string, may_be_secret: false, state: None }.into();
        Self { name: Untrusted::from(label).clip_with(MAX_BYTES, "…"), text }
    }
}

impl From<Shown> for Value {
    fn from(Shown { name, text, is_string, may_be_secret, .. }: Shown) -> Self {
        let own_name = if is_string { name.rsplit('.').next().unwrap_or_default() } else { "" };
        let role = if may_be_secret { Role::Doubtful(own_name.into()) } else { Role::Variable(own_name.into()) };
        let text = Untrusted::with_role(text, role).clip_with(MAX_BYTES, "…");
        let text = if is_string { text.quoted() } else { text };
        Self { name: Untrusted::from(name).clip_with(MAX_BYTES, "…"), text }
    }
}

/// Without values for a function or an object that was made anew.
#[derive(Clone, PartialEq)]
pub struct Change {
    pub name: Untrusted,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub is_function: bool,
    /// The two objects were compared whole, and hold the same.
    pub is_equal: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ChangeNote {
    name: String,
    before: Option<Shown>,
    after: Option<Shown>,
    is_function: bool,
    is_equal: bool,
    /// The index of the React state that it lies in.
    state: Option<usize>,
}

impl ChangeNote {
    /// `states` are the names of its component's states.
    pub fn named(self, states: &[StateName]) -> Change {
        let state = state_name(self.state, states);
        Change {
            name: path_in_state(&state.name, &self.name).into(),
            before: self.before.map(|value| value.within(&state)),
            after: self.after.map(|value| value.within(&state)),
            is_function: self.is_function,
            is_equal: self.is_equal,
        }
    }
}
