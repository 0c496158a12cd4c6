//! Whether a document shows a text.

use tabscope_model::Untrusted;

use crate::element::{Element, Look, NodeId};
use crate::mirror::Part;
use crate::sight::Sight;
use crate::{Document, Frames, Mirror, roles};

const MAX_MATCHES: usize = 20;
const MAX_CONTEXT_BYTES: usize = 4000;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    #[default]
    Absent,
    /// Only where a person cannot see it.
    Hidden,
    Shown,
}

/// The text of a document and its frames, with a line for each block and single spaces.
#[derive(Default)]
pub struct TextSearch {
    shown: String,
    /// The shown text that a style rule draws in another case, as it is written.
    restyled: String,
    hidden: String,
    /// What attributes and fields say, which matches only as a whole.
    names: Vec<String>,
    pub has_canvas: bool,
    /// A frame that shows could not be read.
    pub is_partial: bool,
}

/// The search keeps its own stack, so that no text is too deep for it.
enum Step<'a> {
    Enter(NodeId, &'a Element, Option<Sight>),
    Shown(&'a Element, &'a str),
    Hidden(&'a str),
    Leave { is_apart: bool, is_rendered: bool },
}

impl TextSearch {
    pub fn of_unread_frame() -> Self {
        Self { is_partial: true, ..Self::default() }
    }

    /// `counts` is given each match and the block that it lies in.
    pub fn find(&self, wanted: &str, counts: impl Fn(&str, &Untrusted) -> bool) -> Presence {
        let wanted = crate::element::squeezed(wanted);
        let has = |text: &str| {
            text.replace('\n', " ").match_indices(&wanted).take(MAX_MATCHES).any(|(at, _)| {
                let start = text[..at]
                    .rfind('\n')
                    .unwrap_or(0)
                    .max(text.ceil_char_boundary(at.saturating_sub(MAX_CONTEXT_BYTES)));
                let end = at + wanted.len();
                let end = text[end..]
                    .find('\n')
                    .map_or(text.len(), |rest| end + rest)
                    .min(text.floor_char_boundary(end + MAX_CONTEXT_BYTES));
                counts(&wanted, &text[start..end].replace('\n', " ").into())
            })
        };
        match () {
            () if has(&self.shown) || has(&self.restyled) || self.names.contains(&wanted) => Presence::Shown,
            () if has(&self.hidden) => Presence::Hidden,
            () => Presence::Absent,
        }
    }

    /// Adds what lies before the element's content, and gives the steps that follow, last first.
    fn enter<'a>(
        &mut self,
        mirror: &'a Mirror,
        (id, element): (NodeId, &'a Element),
        outer: Option<Sight>,
        frames: &mut Frames<Self>,
    ) -> impl Iterator<Item = Step<'a>> + use<'a> {
        let sight = match outer {
            Some(outer) if !is_folded_away(mirror, id) => outer.enter(mirror, id, element),
            _ => None,
        };
        let is_seen = sight.is_some_and(Sight::is_seen) && !element.is(Look::HIDDEN);
        let is_apart = element.is(Look::BLOCK | Look::UNRENDERED) || matches!(element.tag.as_str(), "br" | "text");
        self.part(is_apart, sight.is_some());
        self.has_canvas |= is_seen && element.tag == "canvas";
        if is_seen && !(element.attributes.is_empty() && element.details.is_none()) {
            let given =
                ["aria-label", "alt", "title", "placeholder"].into_iter().filter_map(|name| element.words(name));
            self.names.extend(given.chain(element.details().value.as_deref()).map(crate::element::squeezed));
        }
        if let Some(frame) = frames.remove(&id) {
            self.add_frame(frame, is_seen);
        }
        let content = mirror.parts(element).into_iter().map(move |part| match part {
            Part::Element(id, child) if element.tag == "canvas" => Step::Enter(id, child, None),
            Part::Element(id, child) => Step::Enter(id, child, sight),
            Part::Text(_, text) | Part::Generated(_, text) if is_seen && element.shows_text() => {
                Step::Shown(element, text)
            }
            Part::Text(_, text) | Part::Generated(_, text) => Step::Hidden(text),
        });
        content.chain([Step::Leave { is_apart, is_rendered: sight.is_some() }]).rev()
    }

    fn add_shown(&mut self, element: &Element, text: &str) {
        append(&mut self.shown, &element.drawn(text));
        if element.is(Look::UPPERCASE | Look::LOWERCASE | Look::CAPITALIZED) {
            append(&mut self.restyled, text);
        }
    }

    fn part(&mut self, is_apart: bool, is_rendered: bool) {
        for (text, applies) in
            [(&mut self.shown, is_rendered), (&mut self.restyled, is_rendered), (&mut self.hidden, true)]
        {
            if is_apart && applies {
                text.truncate(text.trim_end().len());
                text.push('\n');
            }
        }
    }

    fn add_frame(&mut self, frame: Self, is_seen: bool) {
        self.hidden += &frame.hidden;
        if is_seen {
            self.shown += &frame.shown;
            self.restyled += &frame.restyled;
            self.has_canvas |= frame.has_canvas;
            self.is_partial |= frame.is_partial;
            self.names.extend(frame.names);
        } else {
            self.hidden += &frame.shown;
        }
    }
}

/// Whether it is an option that a select shows only when it is opened.
fn is_folded_away(mirror: &Mirror, id: NodeId) -> bool {
    let mut lineage = mirror.lineage(id).filter_map(|id| mirror.get(id)).take(3);
    lineage.next().is_some_and(|it| it.tag == "option" && !it.is(Look::CHECKED))
        && lineage.any(|it| it.tag == "select" && !roles::is_list_box(it))
}

fn append(all: &mut String, text: &str) {
    for letter in text.chars() {
        if !letter.is_whitespace() {
            all.push(letter);
        } else if !all.ends_with([' ', '\n']) {
            all.push(' ');
        }
    }
}

impl Document {
    pub fn text_search(&self, mut frames: Frames<TextSearch>) -> TextSearch {
        let (mut search, mirror) = (TextSearch::default(), self.mirror());
        let top = mirror.get(mirror.top).map(|top| Step::Enter(mirror.top, top, Some(Sight::at_top(mirror))));
        let mut left = Vec::from_iter(top);
        while let Some(step) = left.pop() {
            match step {
                Step::Enter(id, element, outer) => left.extend(search.enter(mirror, (id, element), outer, &mut frames)),
                Step::Shown(element, text) => search.add_shown(element, text),
                Step::Hidden(text) => append(&mut search.hidden, text),
                Step::Leave { is_apart, is_rendered } => search.part(is_apart, is_rendered),
            }
        }
        search.names.push(crate::element::squeezed(&mirror.title));
        search
    }
}
