//! How a reply writes the elements, code and URLs of a trace.

use std::collections::{HashMap, HashSet};

use futures::StreamExt;
use tabscope_page::Frame;
use tabscope_reply::Style;
use tabscope_trace::{Code, Element, Finding, Origin, Part, Report};

use crate::prelude::*;

const LOOKUP_TIMEOUT: Duration = Duration::from_secs(3);
const LOOKUPS_AT_ONCE: usize = 16;
const MAX_NAME_BYTES: usize = 60;
const MAX_URL_BYTES: usize = 160;
const MAX_FINDING_BYTES: usize = 340;

/// The elements of a report that were found in the live page.
pub struct Nodes(HashMap<Element, Node>);

pub struct Node {
    uid: String,
    label: Untrusted,
    document: u64,
}

impl Nodes {
    /// `frames` are the page's when the trace ended.
    pub async fn find(page: &Page, frames: &[Frame], report: &Report) -> Self {
        let lookups: Vec<_> =
            shown_elements(report).into_iter().map(|element| look_up(page, frames, element)).collect();
        let found = futures::stream::iter(lookups)
            .buffer_unordered(LOOKUPS_AT_ONCE)
            .take_until(tokio::time::sleep(LOOKUP_TIMEOUT));
        Self(found.filter_map(std::future::ready).collect().await)
    }

    /// Those whose document is still on show.
    pub fn alive(&self, page: &Page) -> HashMap<&Element, &Node> {
        let documents: HashSet<_> = page.frames().iter().map(|frame| frame.document).collect();
        self.0.iter().filter(|(_, node)| documents.contains(&node.document)).collect()
    }
}

/// Those of the last document only: a node id of an earlier one can mean another node in a new process.
fn shown_elements(report: &Report) -> HashSet<Element> {
    let last = report.sets.last().map(|set| &set.loader_id);
    let mut elements = HashSet::new();
    for set in report.sets.iter().filter(|set| Some(&set.loader_id) == last) {
        let parts = set.insights.iter().flat_map(|insight| &insight.findings).flat_map(|finding| &finding.parts);
        elements.extend(
            parts.filter_map(|part| if let Part::Element(element) = part { Some(element.clone()) } else { None }),
        );
        elements.extend(set.long_tasks.iter().filter_map(|task| task.element.clone()));
    }
    elements
}

async fn look_up(page: &Page, frames: &[Frame], element: Element) -> Option<(Element, Node)> {
    let frame = frames.iter().find(|frame| frame.id == element.frame_id)?;
    let id = i64::try_from(element.backend_node_id).ok()?;
    let node = tabscope_profiling::describe_node(frame, id).await.ok().filter(|node| element.may_be(&node.tag))?;
    let label = element.label.clone().unwrap_or(node.label);
    let uid = tabscope_page::snapshot::uid_for_node(page, &frame.session, id).await.ok()?;
    Some((element, Node { uid, label, document: frame.document }))
}

pub struct Names<'a> {
    origin: Origin,
    nodes: HashMap<&'a Element, &'a Node>,
}

impl<'a> Names<'a> {
    pub fn new(report: &Report, nodes: HashMap<&'a Element, &'a Node>) -> Self {
        Self { origin: report.origin(), nodes }
    }

    pub fn finding(&self, finding: &Finding) -> Untrusted {
        let part = |part: &Part| match part {
            Part::Words(words) => words.into(),
            Part::Quoted(text) => shorten(text, MAX_URL_BYTES).quoted(),
            Part::Name(name) => shorten(name, MAX_URL_BYTES).styled(Style::Address),
            Part::Url(url) => self.url(url),
            Part::Element(element) => self.element(element),
            Part::Code(code) => self.code(code),
        };
        finding.parts.iter().map(part).collect()
    }

    /// A finding as a summary has room for it.
    pub fn brief(&self, finding: &Finding) -> Untrusted {
        shorten(&self.finding(finding), MAX_FINDING_BYTES)
    }

    pub fn element(&self, element: &Element) -> Untrusted {
        let label = |label: &Untrusted| shorten(label, MAX_NAME_BYTES).quoted();
        match (self.nodes.get(element), &element.label) {
            (Some(node), _) => phrase!("uid={} {}", &node.uid, label(&node.label)),
            (None, Some(name)) => label(name),
            (None, None) => phrase!("node {}", element.backend_node_id),
        }
    }

    pub fn url(&self, url: &Untrusted) -> Untrusted {
        address(&self.origin.shorten(url))
    }

    fn code(&self, code: &Code) -> Untrusted {
        let Code { function, line, column, .. } = code;
        let function = if *function == Code::TOP_LEVEL {
            "the top level".into()
        } else {
            shorten(function, MAX_NAME_BYTES).styled(Style::Name).or("an anonymous function")
        };
        phrase!("{} ({}:{line}:{column})", function, address(&self.origin.file_of(code)).or("evaluated code"))
    }
}

/// A URL as one word of bounded length.
pub fn address(url: &Untrusted) -> Untrusted {
    shorten(url, MAX_URL_BYTES).styled(Style::Address)
}

pub fn shorten(text: &Untrusted, limit: usize) -> Untrusted {
    text.clip_with(limit, "…")
}
