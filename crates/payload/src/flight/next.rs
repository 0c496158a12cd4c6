//! Takes the app's own content out of what Next.js wraps it in.
//!
//! The shape of the route tree changes with each minor version. So it is only searched for elements, and those are told
//! apart by the router's components within them.

use crate::data::{Data, Element, Part, field, take_field};

/// Components of the router that only wrap the app's own.
const WRAPPERS: [&str; 4] =
    ["SegmentViewNode", "HTTPAccessFallbackBoundary", "LoadingBoundaryProvider", "RootLayoutBoundary"];
/// Starts the note that stands where a layout puts a page.
const SLOT: &str = "slot ";

pub fn parts(root: Data) -> Vec<Part> {
    // `b` is the build, `a` an action's result, and `f` or `t` the route tree.
    let is_next = |fields| field(fields, "b").is_some() && ["a", "f", "t"].iter().any(|it| field(fields, it).is_some());
    let mut envelope = match &root {
        Data::Object(fields) if is_next(fields) => fields.clone(),
        _ => return vec![root.into()],
    };
    let result = take_field(&mut envelope, "a").map(|result| Part::new("Result", result));
    // The app's page for errors, which comes with every whole page.
    take_field(&mut envelope, "G");
    let mut sorted = Sorted::default();
    sorted.search(Data::Object(envelope));
    let Sorted { pages, mut layouts, head, .. } = sorted;
    layouts.reverse();
    let groups = pages.into_iter().map(|it| ("Page", it)).chain(layouts.into_iter().map(|it| ("Around the page", it)));
    let groups = groups.chain([("Head", head)]).filter(|(_, children)| !children.is_empty());
    let parts: Vec<_> = result.into_iter().chain(groups.map(|(label, it)| Part::new(label, fragment(it)))).collect();
    if parts.is_empty() { vec![root.into()] } else { parts }
}

fn fragment(children: Vec<Data>) -> Data {
    Data::Element(Element { name: String::new(), props: Vec::new(), children })
}

#[derive(Default)]
struct Sorted {
    pages: Vec<Vec<Data>>,
    /// With what is shown while a page loads.
    layouts: Vec<Vec<Data>>,
    head: Vec<Data>,
    /// Of the element that is being pruned.
    is_page: bool,
}

impl Sorted {
    fn search(&mut self, data: Data) {
        match data {
            Data::List(items) => items.into_iter().for_each(|item| self.search(item)),
            Data::Object(fields) => fields.into_iter().for_each(|(_, item)| self.search(item)),
            Data::Element(_) => {
                self.is_page = false;
                let content = self.prune(vec![data]);
                if self.is_page {
                    self.pages.push(content);
                } else if !content.iter().all(|it| matches!(it, Data::Note(words) if words.starts_with(SLOT))) {
                    self.layouts.push(content);
                }
            }
            _ => {}
        }
    }

    fn prune(&mut self, children: Vec<Data>) -> Vec<Data> {
        let mut kept = Vec::new();
        for child in children {
            match child {
                Data::Element(element) => self.prune_element(element, &mut kept),
                other => kept.push(other),
            }
        }
        kept
    }

    fn prune_element(&mut self, mut element: Element, kept: &mut Vec<Data>) {
        if let Some(slot) = field(&element.props, "parallelRouterKey") {
            return kept.push(Data::Note(format!("{SLOT}{}", slot.as_key().unwrap_or_default())));
        }
        match element.name.as_str() {
            // Only a page has this beside it.
            "OutletBoundary" => self.is_page = true,
            "ViewportBoundary" | "AsyncMetadataOutlet" => {}
            "MetadataBoundary" => self.gather_head(Data::Element(element)),
            "script" | "link" if is_chunk(&element) => {}
            // A page or a layout that is a client component.
            "ClientPageRoot" | "ClientSegmentRoot" => {
                if let Some(name) = field(&element.props, "Component").and_then(Data::as_key) {
                    element.name = name.into();
                }
                let given = take_field(&mut element.props, "serverProvidedParams");
                let slots = take_field(&mut element.props, "slots");
                if let Some(Data::Object(given)) = given {
                    element.props = given;
                }
                element.props.retain(|(name, _)| name == "params" || name == "searchParams");
                if let Some(Data::Object(slots)) = slots {
                    slots.into_iter().for_each(|(_, slot)| slot.flatten_into(&mut element.children));
                }
                self.keep(element, kept);
            }
            name if name.is_empty() || WRAPPERS.contains(&name) => kept.extend(self.prune(element.children)),
            _ => self.keep(element, kept),
        }
    }

    fn keep(&mut self, mut element: Element, kept: &mut Vec<Data>) {
        element.children = self.prune(element.children);
        for (_, prop) in &mut element.props {
            if matches!(prop, Data::Element(_)) {
                *prop = fragment(self.prune(vec![std::mem::replace(prop, Data::NULL)]));
            }
        }
        kept.push(Data::Element(element));
    }

    fn gather_head(&mut self, data: Data) {
        match data {
            Data::Element(it) if matches!(it.name.as_str(), "title" | "meta" | "link") => {
                self.head.push(Data::Element(it))
            }
            Data::Element(it) => {
                self.gather_head(Data::Object(it.props));
                self.gather_head(Data::List(it.children));
            }
            Data::List(items) => items.into_iter().for_each(|item| self.gather_head(item)),
            Data::Object(fields) => fields.into_iter().for_each(|(_, item)| self.gather_head(item)),
            _ => {}
        }
    }
}

/// Whether an element loads a script or a style sheet of the build.
fn is_chunk(element: &Element) -> bool {
    let url = field(&element.props, "src").or(field(&element.props, "href"));
    url.and_then(Data::as_key).is_some_and(|url| url.contains("/_next/static/"))
}
