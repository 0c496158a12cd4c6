//! Whether a person can see, and get at, what an element holds.

use crate::Mirror;
use crate::element::{Element, Look, NodeId};

/// Where development servers put their own badge and tools. Only a dialog there, as for a build error, is news.
const DEVELOPMENT_TAGS: &[&str] = &["nextjs-portal", "astro-dev-toolbar", "nuxt-devtools-frame"];
const DEVELOPMENT_IDS: &[&str] = &["__vue-devtools-container__", "nuxt-devtools-container"];

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Sight {
    /// It is laid out, but transparent, clipped to a dot or out of reach of scrolling.
    pub is_faded: bool,
    collapse: Collapse,
    pub is_muted: bool,
    cover: Cover,
}

/// Within a box that clips its content and has no size.
#[derive(Clone, Copy, Default, PartialEq)]
enum Collapse {
    #[default]
    None,
    /// What is positioned absolutely gets out.
    Open,
    /// Only what is fixed gets out.
    Closed,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Cover {
    #[default]
    None,
    Dialog,
    DevelopmentOverlay,
}

impl Sight {
    pub fn at_top(mirror: &Mirror) -> Self {
        Self { cover: if mirror.modals.is_empty() { Cover::None } else { Cover::Dialog }, ..Self::default() }
    }

    /// The sight at an element whose parent has this one. `None` if nothing in it is rendered.
    pub fn enter(mut self, mirror: &Mirror, id: NodeId, element: &Element) -> Option<Self> {
        if element.is(Look::UNRENDERED) || matches!(element.tag.as_str(), "title" | "desc" | "datalist") {
            return None;
        }
        if element.is(Look::MODAL) {
            return Some(Self { is_faded: element.is(Look::TRANSPARENT), ..Self::default() });
        }
        self.is_faded |= element.is(Look::TRANSPARENT | Look::CLIPPED_AWAY | Look::OFF_SCREEN);
        self.is_muted |= element.is_muted();
        if element.is(Look::FIXED) || element.is(Look::ABSOLUTE) && self.collapse == Collapse::Open {
            self.collapse = Collapse::None;
        }
        if element.is(Look::COLLAPSED) && holds_only_a_text_area(mirror, element) {
            // Editors and terminals take their keys through such a field.
            self.is_faded = true;
        } else if element.is(Look::COLLAPSED) && self.collapse == Collapse::None {
            self.collapse = Collapse::Open;
        }
        if self.collapse == Collapse::Open && element.is(Look::POSITIONED) {
            self.collapse = Collapse::Closed;
        }
        self.cover = self.cover_at(mirror, id, element);
        Some(self)
    }

    fn cover_at(self, mirror: &Mirror, id: NodeId, element: &Element) -> Cover {
        let role = || element.words("role").unwrap_or_default();
        match self.cover {
            Cover::DevelopmentOverlay if mirror.open_dialogs.contains(&id) => Cover::None,
            // A message shows through the backdrop.
            Cover::Dialog if matches!(role(), "alert" | "status") => Cover::None,
            Cover::None if is_development_overlay(element) => Cover::DevelopmentOverlay,
            Cover::None if element.is_muted() && is_behind_dialog(mirror, id) => Cover::Dialog,
            same => same,
        }
    }

    /// The sight of the text right within an element that has this one.
    pub fn of_text(self, element: &Element) -> Self {
        Self { is_faded: self.is_faded || element.is(Look::HIDES_TEXT), ..self }
    }

    pub fn made_seen(self) -> Self {
        Self { is_faded: false, collapse: Collapse::None, ..self }
    }

    pub fn is_collapsed(self) -> bool {
        self.collapse != Collapse::None
    }

    /// Whether it shows on screen, if only behind a dialog.
    pub fn is_seen(self) -> bool {
        !self.is_faded && !self.is_collapsed() && self.cover != Cover::DevelopmentOverlay
    }

    pub fn is_covered(self) -> bool {
        self.cover != Cover::None
    }
}

impl Element {
    /// Whether the text right within it is drawn.
    pub(crate) fn draws_text(&self) -> bool {
        !self.is(Look::HIDDEN | Look::HIDES_CONTENT | Look::ICON_FONT) && self.tag != "canvas"
    }

    /// Whether that text is also drawn where it can be read.
    pub(crate) fn shows_text(&self) -> bool {
        self.draws_text() && !self.is(Look::HIDES_TEXT)
    }
}

fn is_development_overlay(element: &Element) -> bool {
    DEVELOPMENT_TAGS.contains(&element.tag.as_str())
        || element.attribute("id").is_some_and(|id| DEVELOPMENT_IDS.contains(&id))
}

fn holds_only_a_text_area(mirror: &Mirror, element: &Element) -> bool {
    matches!(&element.children[..], [only] if mirror.get(only.0).is_some_and(|it| it.tag == "textarea"))
}

/// For a muted element: it has controls that a dialog elsewhere keeps people from.
fn is_behind_dialog(mirror: &Mirror, id: NodeId) -> bool {
    let is_apart = |dialog: &NodeId| !mirror.holds(id, *dialog) && !mirror.holds(*dialog, id);
    mirror.blocking_dialogs.iter().any(is_apart) && mirror.holds_a_control(id)
}
