//! Names for controls that the page gave none.

use crate::Mirror;
use crate::element::{Element, Look, NodeId, Shape, squeezed};
use crate::mirror::Part;
use crate::names::Namer;
use crate::roles::{self, Setting};

const MAX_NAME_CHARACTERS: usize = 60;
/// How many boxes around a field are searched for its label.
const MAX_CLIMB: usize = 4;
/// A box with more elements than this is not the label, or the wrapper, of one field.
const MAX_LABEL_ELEMENTS: usize = 12;

impl Namer<'_> {
    /// From the text beside a field, the look of a shape, the picture in a button, or else the markup.
    pub(crate) fn made_up_name(&mut self, id: NodeId, element: &Element, role: &str) -> Option<String> {
        let is_field =
            element.is_field() || roles::is_checkable(role) || matches!(role, "textbox" | "combobox" | "slider");
        let beside = is_field.then(|| self.text_beside(id, roles::is_checkable(role))).flatten();
        let name = beside.or_else(|| element.details().shape.as_ref().map(|shape| shape_name(element, shape)));
        let name = name.or_else(|| markup_name(self.mirror, id))?;
        let mut characters = name.chars();
        let start: String = characters.by_ref().take(MAX_NAME_CHARACTERS).collect();
        Some(start + characters.next().map_or("", |_| "…"))
    }

    /// The short text just before a field, or just after a box to tick.
    fn text_beside(&mut self, field: NodeId, prefers_after: bool) -> Option<String> {
        let mirror = self.mirror;
        for id in mirror.lineage(field).take(MAX_CLIMB) {
            let parent_id = mirror.get(id)?.parent;
            let parent = mirror.get(parent_id)?;
            self.sources.push(parent_id);
            // In a long list, looking through all the siblings for each field would take quadratic time.
            if parent.children.len() > 1000 {
                return None;
            }
            let parts = mirror.parts(parent);
            let at = parts.iter().position(|part| matches!(part, Part::Element(own, _) if *own == id))?;
            let before = self.nearest(parent, parts[..at].iter().rev());
            let after = self.nearest(parent, parts[at + 1..].iter());
            let has_neighbour = before.is_some() || after.is_some();
            let (before, after) = (before.flatten(), after.flatten());
            // Text after a field that shares its parent with others is likely the label of the next.
            let is_alone =
                || mirror.subtree(parent_id).take(MAX_LABEL_ELEMENTS * 2).filter(|it| it.1.is_field()).count() < 2;
            let found = if prefers_after {
                after.or(before)
            } else if after.is_some() && parts.len() < 6 && is_alone() {
                before.or(after)
            } else {
                before
            };
            if found.is_some() || has_neighbour && !is_alone() {
                return found;
            }
        }
        None
    }

    /// `None` if nothing is there, and `Some(None)` if the nearest thing is no label.
    fn nearest<'p>(
        &mut self,
        parent: &Element,
        mut parts: impl Iterator<Item = &'p Part<'p>>,
    ) -> Option<Option<String>> {
        let mirror = self.mirror;
        let is_control = |(id, element)| roles::is_control(Setting::default().role_of(mirror, id, element));
        let text = parts.find_map(|part| match *part {
            Part::Text(_, text) | Part::Generated(_, text) => {
                Some(squeezed(&parent.drawn(text))).filter(|text| text.contains(char::is_alphabetic)).map(Some)
            }
            Part::Element(_, element) if element.is(Look::UNRENDERED | Look::HIDDEN) || element.is_muted() => None,
            Part::Element(id, element) => {
                let labels_another = element.details().control.is_some() || matches!(element.tag.as_str(), "h1" | "h2");
                let is_large = mirror.subtree(id).nth(MAX_LABEL_ELEMENTS).is_some();
                if labels_another || is_large || mirror.subtree(id).any(is_control) {
                    return Some(None);
                }
                self.text_of(id).filter(|text| text.contains(char::is_alphabetic)).map(Some)
            }
        })?;
        let text = text.filter(|text| text.chars().count() <= MAX_NAME_CHARACTERS);
        Some(text.map(|text| text.trim_end_matches([':', '*', ' ']).to_owned()))
    }
}

/// Such as `red circle at 40,60`, where the place is that of its middle in the drawing.
fn shape_name(element: &Element, Shape { colour, x, y }: &Shape) -> String {
    let kind = if element.tag == "rect" { "rectangle" } else { &element.tag };
    let colour = <[u8; 3]>::try_from(&colour[..]).map(|colour| format!("{} ", colour_name(colour))).unwrap_or_default();
    let id = element.words("id").map(|id| format!(" #{id}")).unwrap_or_default();
    format!("{colour}{kind} at {x},{y}{id}")
}

fn colour_name(colour: [u8; 3]) -> &'static str {
    let [red, green, blue] = colour.map(f64::from);
    let (high, low) = (red.max(green).max(blue), red.min(green).min(blue));
    let hue = (3f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
    match hue as u32 {
        _ if high < 50.0 => "black",
        _ if low > 235.0 => "white",
        _ if high - low < 25.0 => "grey",
        15..45 if high < 170.0 => "brown",
        15..45 => "orange",
        45..70 => "yellow",
        70..165 => "green",
        165..195 => "teal",
        195..260 => "blue",
        260..315 => "purple",
        315..345 => "pink",
        _ if low > 170.0 => "pink",
        _ => "red",
    }
}

/// What the markup of an element, or that of the icon in it, says it is.
fn markup_name(mirror: &Mirror, id: NodeId) -> Option<String> {
    let family: Vec<_> = mirror.subtree(id).take(6).map(|(_, element)| element).collect();
    let first = |names: &[&str]| names.iter().find_map(|name| family.iter().find_map(|element| element.words(name)));
    let word = || {
        let holders = family.iter().filter(|element| element.is(Look::ICON_FONT) || element.tag == "title");
        holders.flat_map(|element| &element.children).find_map(|child| child.1.as_deref())
    };
    let icon_class = || {
        let mut classes =
            family.iter().filter_map(|element| element.attribute("class")).flat_map(str::split_whitespace);
        classes.rfind(|class| ["icon-", "-icon", "fa-", "bi-", "mdi-", "lucide-"].iter().any(|it| class.contains(it)))
    };
    let name = first(&["aria-label", "title", "alt", "placeholder", "data-tooltip"])
        .or_else(word)
        .or_else(|| first(&["data-testid", "data-icon", "name"]))
        .or_else(icon_class)
        .or_else(|| first(&["xlink:href", "href"])?.strip_prefix('#').filter(|it| !it.is_empty()))
        .or_else(|| first(&["id", "class"]))?;
    Some(squeezed(name))
}

/// What says whether a field's value is a secret. Its markup may say so where a guessed name does not.
pub(crate) fn secret_label(field: &Element, name: &str, is_guessed: bool) -> std::sync::Arc<str> {
    match ["name", "id"].into_iter().find_map(|it| field.words(it)) {
        Some(in_markup) if is_guessed => format!("{name}\n{in_markup}").into(),
        _ => name.into(),
    }
}

/// Whether the markup of a picture says that a press on it does something of its own, as on the cross of a tag.
pub(crate) fn names_an_action(element: &Element) -> bool {
    let hints =
        ["class", "data-testid", "data-icon", "aria-label", "title"].into_iter().filter_map(|it| element.words(it));
    let is_action = |hint: String| ["close", "remove", "delete", "dismiss", "trash"].iter().any(|it| hint.contains(it));
    hints.map(|hint| hint.to_ascii_lowercase().replace("closed", "")).any(is_action)
}

#[cfg(test)]
mod tests {
    use super::colour_name;

    #[test]
    fn colours_have_everyday_names() {
        let colours =
            [[255, 0, 0], [255, 165, 0], [0, 128, 0], [70, 130, 180], [128, 0, 128], [128, 128, 128], [0, 0, 0]];
        assert_eq!(colours.map(colour_name), ["red", "orange", "green", "blue", "purple", "grey", "black"]);
    }
}
