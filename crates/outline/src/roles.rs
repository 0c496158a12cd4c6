//! Roles, under the names that Chrome's accessibility tree gives them.

use crate::Mirror;
use crate::element::{Element, Look, NodeId};

/// Sorted.
#[rustfmt::skip]
const ARIA_ROLES: &[&str] = &[
    "alert", "alertdialog", "application", "article", "banner", "blockquote", "button", "caption", "cell", "checkbox",
    "code", "columnheader", "combobox", "comment", "complementary", "contentinfo", "definition", "deletion", "dialog",
    "document", "emphasis", "feed", "figure", "form", "generic", "graphics-document", "graphics-object",
    "graphics-symbol", "grid", "gridcell", "group", "heading", "image", "insertion", "link", "list", "listbox",
    "listitem", "log", "main", "mark", "marquee", "math", "menu", "menubar", "menuitem", "menuitemcheckbox",
    "menuitemradio", "meter", "navigation", "none", "note", "option", "paragraph", "progressbar", "radio", "radiogroup",
    "region", "row", "rowgroup", "rowheader", "scrollbar", "search", "searchbox", "sectionfooter", "sectionheader",
    "separator", "slider", "spinbutton", "status", "strong", "subscript", "suggestion", "superscript", "switch", "tab",
    "table", "tablist", "tabpanel", "term", "textbox", "time", "timer", "toolbar", "tooltip", "tree", "treegrid", "treeitem",
];

/// Chrome's own roles, beside those of ARIA, begin with a capital.
pub fn may_be_role(word: &str) -> bool {
    word.starts_with(char::is_uppercase) || ARIA_ROLES.binary_search(&word).is_ok()
}

pub(crate) fn is_control(role: &str) -> bool {
    matches!(
        role,
        "button"
            | "checkbox"
            | "ColorWell"
            | "combobox"
            | "Date"
            | "DateTime"
            | "DisclosureTriangle"
            | "DisclosureTriangleGrouped"
            | "InputTime"
            | "link"
            | "listbox"
            | "menuitem"
            | "menuitemcheckbox"
            | "menuitemradio"
            | "option"
            | "radio"
            | "searchbox"
            | "slider"
            | "spinbutton"
            | "switch"
            | "tab"
            | "textbox"
            | "treeitem"
    )
}

/// Worth a line even without a name.
pub(crate) fn is_structure(role: &str) -> bool {
    matches!(
        role,
        "alert"
            | "alertdialog"
            | "article"
            | "banner"
            | "Canvas"
            | "complementary"
            | "contentinfo"
            | "dialog"
            | "form"
            | "grid"
            | "heading"
            | "Iframe"
            | "main"
            | "menu"
            | "menubar"
            | "meter"
            | "navigation"
            | "progressbar"
            | "radiogroup"
            | "row"
            | "search"
            | "status"
            | "table"
            | "tablist"
            | "tabpanel"
            | "toolbar"
            | "tooltip"
            | "tree"
            | "treegrid"
            | "Video"
            | "Audio"
    )
}

pub(crate) fn is_cell(role: &str) -> bool {
    matches!(role, "cell" | "columnheader" | "gridcell" | "rowheader")
}

pub(crate) fn is_checkable(role: &str) -> bool {
    matches!(role, "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio")
}

pub(crate) fn is_named_by_content(role: &str) -> bool {
    is_cell(role)
        || is_checkable(role)
        || matches!(
            role,
            "button"
                | "DisclosureTriangle"
                | "DisclosureTriangleGrouped"
                | "heading"
                | "link"
                | "menuitem"
                | "option"
                | "tab"
                | "term"
                | "tooltip"
                | "treeitem"
        )
}

/// Whether a `title` is its name to Chrome. For a wrapper or a run of text it is only a description.
pub(crate) fn takes_a_name(role: &str) -> bool {
    !matches!(
        role,
        "caption"
            | "code"
            | "definition"
            | "deletion"
            | "emphasis"
            | "generic"
            | "insertion"
            | "mark"
            | "none"
            | "paragraph"
            | "strong"
            | "subscript"
            | "suggestion"
            | "superscript"
            | "term"
            | "time"
    )
}

/// What it holds is no part of an ancestor's name.
pub(crate) fn keeps_its_content(element: &Element, role: &str) -> bool {
    is_container(role) && !matches!(element.tag.as_str(), "address" | "details" | "g" | "svg")
}

fn is_container(role: &str) -> bool {
    matches!(
        role,
        "alert"
            | "alertdialog"
            | "application"
            | "article"
            | "banner"
            | "blockquote"
            | "complementary"
            | "dialog"
            | "document"
            | "feed"
            | "figure"
            | "form"
            | "grid"
            | "group"
            | "image"
            | "listbox"
            | "log"
            | "marquee"
            | "sectionfooter"
            | "sectionheader"
            | "timer"
            | "main"
            | "menu"
            | "menubar"
            | "navigation"
            | "note"
            | "radiogroup"
            | "search"
            | "status"
            | "table"
            | "tablist"
            | "tabpanel"
            | "toolbar"
            | "tree"
            | "treegrid"
    )
}

/// What the roles of elements owe to their ancestors.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Setting {
    in_main: bool,
    in_section: bool,
    table: Table,
    /// The row has cells that are no headers.
    in_data_row: bool,
    in_plain_list: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Table {
    #[default]
    Layout,
    Data,
    Grid,
}

impl Setting {
    /// The setting within an element that has this one.
    pub fn within(mut self, mirror: &Mirror, element: &Element, role: &str) -> Self {
        self.in_section |= matches!(element.tag.as_str(), "article" | "aside" | "nav" | "section")
            || matches!(role, "article" | "complementary" | "navigation");
        self.in_main |= element.tag == "main" || role == "main";
        match (element.tag.as_str(), role) {
            (_, "grid" | "treegrid") => self.table = Table::Grid,
            (_, "table") => self.table = Table::Data,
            ("table", _) => self.table = Table::Layout,
            ("tr", _) => self.in_data_row = mirror.child_with_tag(element, "td").is_some(),
            ("ul" | "ol" | "menu", _) => self.in_plain_list = role != "list",
            _ => {}
        }
        self
    }

    pub fn role_of(self, mirror: &Mirror, id: NodeId, element: &Element) -> &'static str {
        let Some(listed) = element.words("role") else { return self.native_role(mirror, id, element) };
        // These two are landmarks only with a name. Without one, the next in the list counts.
        let holds = |role: &&str| !matches!(*role, "form" | "region") || element.is_labelled() || element.has("title");
        let is_focusable = || element.has("tabindex") || is_control(self.native_role(mirror, id, element));
        let role = listed.to_ascii_lowercase().split_whitespace().filter_map(aria_role).find(holds);
        let role = role.filter(|role| *role != "none" || !(element.is_labelled() || is_focusable()));
        role.unwrap_or_else(|| self.native_role(mirror, id, element))
    }

    fn native_role(self, mirror: &Mirror, id: NodeId, element: &Element) -> &'static str {
        let is_named = || element.is_labelled() || element.has("title");
        let is_image_marked = || element.is_labelled() || element.has("aria-label") || element.words("title").is_some();
        match element.tag.as_str() {
            "div" | "span" => "generic",
            "a" | "area" if element.has("href") || element.has("xlink:href") || element.listens => "link",
            "input" => input_role(element),
            "select" if is_list_box(element) => "listbox",
            "select" => "combobox",
            "textarea" => "textbox",
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
            "img" if element.attribute("alt") == Some("") && !is_image_marked() => "none",
            "img" | "svg" => "image",
            "aside" if self.in_section && !is_named() => "generic",
            "header" if self.in_section || self.in_main => "sectionheader",
            "header" => "banner",
            "footer" if self.in_section || self.in_main => "sectionfooter",
            "footer" => "contentinfo",
            "section" if is_named() => "region",
            "li" if self.in_plain_list => "none",
            "table" if is_data_table(mirror, id, element) => "table",
            "table" => "LayoutTable",
            "tr" | "td" | "th" | "thead" | "tbody" | "tfoot" if self.table == Table::Layout => "none",
            "tbody" if !is_named() && !element.has("tabindex") => "none",
            "td" if self.table == Table::Grid => "gridcell",
            "th" if element.attribute("scope").map_or(self.in_data_row, |it| it.starts_with("row")) => "rowheader",
            // The browser draws a summary of its own.
            "details" if mirror.child_with_tag(element, "summary").is_none() => "DisclosureTriangle",
            "summary" => match mirror.get(element.parent).filter(|parent| parent.tag == "details") {
                Some(details) if details.words("name").is_some() => "DisclosureTriangleGrouped",
                Some(_) => "DisclosureTriangle",
                None => "generic",
            },
            tag => match drawing_role(tag) {
                Some(role) if is_named() || stands_out_of_its_drawing(mirror, element) => role,
                Some(_) => "none",
                None => fixed_role(tag),
            },
        }
    }
}

fn aria_role(word: &str) -> Option<&'static str> {
    match word {
        "img" => Some("image"),
        "presentation" => Some("none"),
        "directory" => Some("list"),
        _ => ARIA_ROLES.binary_search(&word).ok().map(|at| ARIA_ROLES[at]),
    }
}

fn drawing_role(tag: &str) -> Option<&'static str> {
    match tag {
        "circle" | "ellipse" | "line" | "path" | "polygon" | "polyline" | "rect" => Some("graphics-symbol"),
        "g" => Some("group"),
        "image" => Some("image"),
        "use" => Some("graphics-object"),
        _ => None,
    }
}

/// Whether a part of an SVG has a title or reacts, rather than being a mere stroke.
fn stands_out_of_its_drawing(mirror: &Mirror, part: &Element) -> bool {
    let has_title = part.details().copied_title.is_some() || mirror.child_with_tag(part, "title").is_some();
    let invites = part.details().shape.is_some() || part.tag == "g" && part.is(Look::POINTER);
    has_title || invites || part.listens || part.has("tabindex")
}

fn fixed_role(tag: &str) -> &'static str {
    match tag {
        "abbr" => "Abbr",
        "address" | "details" | "fieldset" | "hgroup" | "optgroup" => "group",
        "article" => "article",
        "aside" => "complementary",
        "audio" => "Audio",
        "blockquote" => "blockquote",
        "button" => "button",
        "canvas" => "Canvas",
        "caption" => "caption",
        "code" => "code",
        "dd" => "definition",
        "del" | "s" => "deletion",
        "dfn" | "dt" => "term",
        "dialog" => "dialog",
        "dl" => "DescriptionList",
        "em" => "emphasis",
        "embed" => "EmbeddedObject",
        "figcaption" => "Figcaption",
        "figure" => "figure",
        "form" => "form",
        "frame" | "iframe" => "Iframe",
        "hr" => "separator",
        "html" | "body" | "slot" => "none",
        "ins" => "insertion",
        "label" => "LabelText",
        "legend" => "Legend",
        "li" => "listitem",
        "main" => "main",
        "mark" => "mark",
        "math" => "MathMLMath",
        "dir" | "menu" | "ol" | "ul" => "list",
        "meter" => "meter",
        "nav" => "navigation",
        "object" => "PluginObject",
        "option" => "option",
        "output" => "status",
        "p" => "paragraph",
        "progress" => "progressbar",
        "search" => "search",
        "strong" => "strong",
        "sub" => "subscript",
        "sup" => "superscript",
        "tbody" | "tfoot" | "thead" => "rowgroup",
        "td" => "cell",
        "th" => "columnheader",
        "time" => "time",
        "tr" => "row",
        "video" => "Video",
        _ => "generic",
    }
}

fn input_role(input: &Element) -> &'static str {
    match input.input_type().as_str() {
        "button" | "file" | "image" | "reset" | "submit" => "button",
        "checkbox" => "checkbox",
        "color" => "ColorWell",
        "date" => "Date",
        "datetime-local" | "month" | "week" => "DateTime",
        "radio" => "radio",
        "range" => "slider",
        "time" => "InputTime",
        "password" => "textbox",
        _ if input.has("list") => "combobox",
        "number" => "spinbutton",
        "search" => "searchbox",
        _ => "textbox",
    }
}

pub(crate) fn is_list_box(select: &Element) -> bool {
    select.words("size").and_then(|size| size.parse::<u32>().ok()).map_or(select.has("multiple"), |size| size > 1)
}

/// Rather than one that only lays a page out: it has headers, or it is a grid of cells with no table in it.
fn is_data_table(mirror: &Mirror, id: NodeId, table: &Element) -> bool {
    const SAMPLE: usize = 200;
    let (mut rows, mut cells) = (0, 0);
    for (_, element) in mirror.subtree(id).skip(1).take(SAMPLE) {
        match element.tag.as_str() {
            "caption" | "colgroup" | "tfoot" | "th" | "thead" => return true,
            "table" => return table.has("summary"),
            "tr" => rows += 1,
            "td" => cells += 1,
            _ => {}
        }
    }
    ["summary", "aria-label", "aria-labelledby"].iter().any(|name| table.has(name)) || rows > 1 && cells > rows
}
