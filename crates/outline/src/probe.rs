//! The state of one element, for a wait.

use tabscope_model::Untrusted;

use crate::element::{Look, NodeId};
use crate::line::{Line, Secrecy, guarded};
use crate::names::Namer;
use crate::roles::{self, Setting};
use crate::sight::Sight;
use crate::states::{self, Inherited};
use crate::{Mirror, Sighting, unnamed};

pub struct ElementState {
    pub is_shown: bool,
    /// It has a line. Of another element, only the page knows whether it takes up any room.
    pub is_listed: bool,
    pub is_field: bool,
    pub is_disabled: bool,
    /// `checked`, `unchecked` or `mixed`.
    pub checked: Option<&'static str>,
    pub is_password: bool,
    /// That of a field, or else its text.
    pub value: Untrusted,
    /// For a select, the value of its option, beside the label.
    other_value: Option<String>,
}

impl ElementState {
    pub fn has_value(&self, value: &str) -> bool {
        self.value == value || self.other_value.as_deref() == Some(value)
    }
}

impl Mirror {
    /// Whether a person can see the element, as far as its own document decides.
    pub fn shows(&self, id: NodeId) -> bool {
        let enter = |sight: Sight, id: &NodeId| sight.enter(self, *id, self.get(*id)?);
        let sight = self.path(id).iter().try_fold(Sight::at_top(self), enter);
        sight.is_some_and(Sight::is_seen) && self.get(id).is_some_and(|element| !element.is(Look::HIDDEN))
    }

    /// The one control that a custom element without a role is a wrapper for.
    fn control_of_host(&self, host: NodeId) -> Option<NodeId> {
        self.get(host).filter(|it| it.is(Look::HOST | Look::CUSTOM))?;
        let is_control = |(id, it): &(NodeId, &_)| roles::is_control(Setting::default().role_of(self, *id, it));
        let mut controls = self.subtree(host).filter(is_control).map(|(id, _)| id);
        match (controls.next(), controls.next()) {
            (only, None) => only,
            _ => None,
        }
    }

    /// `None` for a node that has gone. `root` is the outline of the whole page.
    pub fn state_of(&self, seen: &Sighting, root: &Line) -> Option<ElementState> {
        let holder = self.get(seen.element)?;
        (seen.key.node == seen.element || holder.children.iter().any(|child| child.0 == seen.key.node)).then_some(())?;
        let id = holder.details().control.or_else(|| self.control_of_host(seen.element)).unwrap_or(seen.element);
        let element = self.get(id)?;
        let around = self.path(element.parent).into_iter().filter_map(|id| self.get(id));
        let inherited = around.fold(Inherited::default(), |inherited, each| inherited.within(each, ""));
        let role = Setting::default().role_of(self, id, element);
        let lines = || root.lines().map(|(line, _)| line);
        let is_frame_shown = lines().any(|line| line.key.document == seen.key.document);
        let line = lines().find(|line| line.key == seen.key);
        let is_shown = match line {
            Some(line) => !line.has_attribute("invisible"),
            None => is_frame_shown && self.shows(seen.element),
        };
        let toggled = || ["aria-pressed", "aria-selected"].into_iter().find_map(|name| element.words(name));
        let checked = states::checked(element, role).or_else(toggled).map(|state| match state {
            "true" => "checked",
            "mixed" => "mixed",
            _ => "unchecked",
        });
        let mut namer = Namer::new(self);
        let text = || (!element.is_field()).then(|| namer.edited_text(element));
        let value = namer.value(id, element, role).or_else(text).unwrap_or_default();
        let is_password = element.is(Look::PASSWORD);
        let label = unnamed::secret_label(element, &namer.name(id, element, role, false), true);
        let value = guarded(&value, Some(&if is_password { Secrecy::Password } else { Secrecy::Labelled(label) }));
        let other_value = element.details().value.clone();
        Some(ElementState {
            is_shown,
            is_listed: line.is_some(),
            is_field: element.is_field() || roles::is_control(role),
            is_disabled: inherited.disables(element, role),
            checked,
            is_password,
            value,
            other_value,
        })
    }
}
