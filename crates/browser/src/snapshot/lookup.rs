//! From what a caller wrote, a uid, a role and name or a selector, to the element; and from a node to its uid.

use std::cell::LazyCell;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;
use serde_json::json;
use tabscope_model::{Untrusted, phrase};
use tabscope_outline::{Line, NodeId, Sighting, label, may_be_role};
use tokio::time::{Instant, sleep};

use super::{Care, Node};
use crate::cdp::Session;
use crate::input::Element;
use crate::page::Frame;
use crate::{Error, Page, Result, Staleness, script};

/// How long a role and name, or a selector, wait for an element that is still to be drawn.
const APPEARANCE: Duration = Duration::from_secs(2);
pub(super) const MAX_CANDIDATES: usize = 8;

/// The elements that fit a description.
pub(crate) struct Matches {
    /// The first few.
    pub nodes: Vec<Node>,
    /// For each, what tells it from the others besides its line.
    pub(super) hints: Vec<Untrusted>,
    pub(super) wanted: Untrusted,
}

/// `button "Save"`, or `"Save"` for any role. What follows the name, as in a copied snapshot line, is passed over.
pub fn role_and_name(text: &str) -> Option<(&str, String)> {
    let (role, quoted) = text.split_at(text.find(['"', '\''])?);
    let as_json = serde_json::Deserializer::from_str(quoted).into_iter::<String>().next().and_then(Result::ok);
    let ends_cleanly = quoted.matches('"').count() - quoted.matches("\\\"").count() == 2 || quoted.contains("=\"");
    let name = as_json.filter(|_| ends_cleanly).or_else(|| Some(quoted[1..].strip_suffix(&quoted[..1])?.to_owned()))?;
    Some((role.trim(), name))
}

/// The 2 of `button "Delete" nth=2`.
fn place_in(text: &str) -> Option<usize> {
    text.trim_end().rsplit_once(" nth=")?.1.parse().ok()
}

fn wanted_label(text: &str) -> Untrusted {
    let ((role, name), place) = (role_and_name(text).unwrap_or_default(), place_in(text));
    phrase!("{}{}", label(role, &name), place.map(|place| format!(" nth={place}")).unwrap_or_default())
}

/// The uid in what a caller wrote, unless that describes an element.
pub fn plain_uid(wanted: &str) -> Option<&str> {
    match wanted.trim().strip_prefix("uid=") {
        Some(line) => line.split_whitespace().next().or(Some("")),
        None => Some(wanted.trim()).filter(|it| !it.starts_with("css=") && role_and_name(it).is_none()),
    }
}

/// A mistyped role matches nothing, so a wait for its element to go would end at once.
pub(crate) fn check_role(wanted: &str) -> Result<()> {
    match role_and_name(wanted).filter(|_| !wanted.trim().starts_with("css=")) {
        Some((role, _)) if !role.is_empty() && !may_be_role(role) => {
            Err(Error::other(phrase!("{} is no role. Write it as a snapshot does.", label("", role))))
        }
        _ => Ok(()),
    }
}

impl Page {
    /// The live element for a uid, a role and name, or a selector. Refuses a uid once if its node has been given to
    /// something other than what the caller saw.
    pub async fn element(self: &Arc<Self>, wanted: &str) -> Result<Element> {
        let Some(uid) = plain_uid(wanted) else { return self.element_to_read(wanted).await };
        let (seen, _) = self.sighting(uid)?;
        let reuse = if seen.can_go_stale() { seen.reuse_in(&*self.snapshots().glance().await?) } else { None };
        let Some((was, now)) = reuse else { return self.element_to_read(wanted).await };
        self.state.lock().uids.get_mut(uid).into_iter().for_each(Sighting::accept_any);
        Err(Error::Stale { uid: uid.into(), why: Staleness::Relabelled { was, now } })
    }

    /// The live element, whatever its label has become: for reading, which cannot hit the wrong thing.
    pub async fn element_to_read(self: &Arc<Self>, wanted: &str) -> Result<Element> {
        let uid = match plain_uid(wanted) {
            Some(uid) => uid.to_owned(),
            None => self.find(wanted.trim()).await?,
        };
        let (seen, frame) = self.sighting(&uid)?;
        let found = self.enter_world(&frame).await?.call("nodeAt", &[json!(self.path_to(&seen, &frame))]).await;
        let element =
            Element::found(self, &frame, found.ok().and_then(|it| it.object_id), &uid, seen.role, seen.name())?;
        element.note_lookup(wanted).await?;
        Ok(element)
    }

    fn path_to(&self, seen: &Sighting, frame: &Frame) -> Vec<NodeId> {
        let mut path = self.snapshots().with_mirror(frame, |mirror| mirror.path(seen.element));
        path.extend((seen.key.node != seen.element).then_some(seen.key.node));
        path
    }

    pub(crate) async fn takes_room(&self, uid: &str) -> Result<bool> {
        let (seen, frame) = self.sighting(uid)?;
        self.call_in(&frame, "takesRoom", json!([self.path_to(&seen, &frame)])).await
    }

    pub(crate) fn sighting(&self, uid: &str) -> Result<(Sighting, Frame)> {
        let state = &mut *self.state.lock();
        let Some(seen) = state.uids.get_mut(uid).cloned() else {
            return Err(state.uids.why_unknown(uid, self.id(), state.frames.main_document()));
        };
        let frame = state.frames.showing(seen.key.document).cloned();
        Ok((seen, frame.ok_or_else(|| Error::Stale { uid: uid.into(), why: Staleness::Navigated })?))
    }

    async fn find(&self, wanted: &str) -> Result<String> {
        let deadline = Instant::now() + self.stretch(APPEARANCE);
        let mut root = self.snapshots().glance().await?;
        for attempt in 0.. {
            let matches = self.matches(&root, wanted).await?;
            match &matches.nodes[..] {
                [only] => return Ok(only.uid.clone()),
                [] if Instant::now() < deadline => {}
                [] => break,
                _ => return Err(self.no_single_match(matches, true)),
            }
            sleep(Duration::from_millis(if attempt == 0 { 0 } else { 100 })).await;
            root = self.snapshots().look(Care::Thorough).await?;
        }
        Err(self.no_single_match(self.near_matches(&root, wanted).await?, false))
    }

    /// Those that fit a role and name, or a selector.
    pub(crate) async fn matches(&self, root: &Arc<Line>, wanted: &str) -> Result<Matches> {
        if let Some(selector) = wanted.strip_prefix("css=") {
            return self.selected(root, selector).await;
        }
        let (role, name) = role_and_name(wanted).unwrap_or_default();
        let mut found = matching(root, role, &name);
        if let Some(place) = place_in(wanted) {
            found = place.checked_sub(1).and_then(|at| found.get(at).copied()).into_iter().collect();
        }
        Ok(self.listed(found, wanted_label(wanted)))
    }

    async fn near_matches(&self, root: &Arc<Line>, wanted: &str) -> Result<Matches> {
        if let Some(selector) = wanted.strip_prefix("css=") {
            return self.nearly_selected(root, selector).await;
        }
        let (role, name) = role_and_name(wanted).unwrap_or_default();
        Ok(self.listed(resembling(root, role, &name), wanted_label(wanted)))
    }

    pub(super) fn listed(&self, lines: Vec<&Arc<Line>>, wanted: Untrusted) -> Matches {
        let nodes = self.snapshots().number(lines.into_iter().take(MAX_CANDIDATES).map(|line| (line, 0)), false);
        self.snapshots().mark_seen(&nodes);
        Matches { hints: vec![Untrusted::default(); nodes.len()], nodes, wanted }
    }

    pub(crate) fn no_single_match(&self, Matches { nodes, hints, wanted }: Matches, several: bool) -> Error {
        let frames = self.frames();
        let describe = |(node, hint): (&Node, Untrusted)| {
            let own = if node.is_text() && node.plain_name().is_empty() {
                Untrusted::default()
            } else {
                phrase!(" {}", node.label())
            };
            let mark = if node.has_attribute("invisible") { " invisible" } else { "" };
            let row = node.row_label().map(|row| phrase!(" at {}", row)).unwrap_or_default();
            let frame = frames.iter().skip(1).find(|frame| frame.document == node.key.document);
            let frame = frame.map(|frame| phrase!(" in the frame {}", frame.url().clip(100))).unwrap_or_default();
            phrase!("uid={}{}{mark}{}{}{}", &node.uid, own, hint, row, frame)
        };
        Error::NoSingleMatch { wanted, several, candidates: nodes.iter().zip(hints).map(describe).collect() }
    }

    /// The uid of a node that the protocol named, whether or not a snapshot lists it.
    pub async fn uid_for_node(&self, session: &Session, backend_node_id: i64) -> Result<String> {
        for frame in self.frames().into_iter().filter(|frame| frame.session == *session) {
            let kept = self.enter_world(&frame).await?.call_with_node("keepNode", &[], backend_node_id).await;
            if let Some(node) = kept.and_then(script::parse).ok().filter(|node| *node != 0) {
                return Ok(self.uid_of(&frame, node));
            }
        }
        Err(Error::other("The node is no longer in the page."))
    }

    /// The uid of a node that the frame's script has kept.
    pub(crate) fn uid_of(&self, frame: &Frame, node: NodeId) -> String {
        let line = Line::unlisted(frame.document, node);
        self.snapshots().number([(&line, 0)], false).into_iter().map(|node| node.uid).collect()
    }
}

/// Exact names if there are any, else names that differ only in case, spacing and how accents are encoded.
pub(super) fn matching<'a>(root: &'a Line, role: &str, name: &str) -> Vec<&'a Arc<Line>> {
    let composer = icu_normalizer::ComposingNormalizerBorrowed::new_nfc();
    let letters = |text: &str| {
        composer
            .normalize(text)
            .chars()
            .filter(|it| !it.is_whitespace() && *it != '\u{200b}')
            .collect::<String>()
            .to_lowercase()
    };
    let wanted = letters(name);
    let fits = |own: &str| match own.is_ascii() {
        true => own.bytes().filter(|it| !it.is_ascii_whitespace()).map(|it| it.to_ascii_lowercase()).eq(wanted.bytes()),
        false => letters(own) == wanted,
    };
    let has_role = |line: &&Arc<Line>| {
        if role.is_empty() { line.role != "RootWebArea" } else { line.role.eq_ignore_ascii_case(role) }
    };
    let mut found: Vec<_> =
        root.descendants().map(|(line, _)| line).filter(has_role).filter(|line| fits(line.plain_name())).collect();
    let modals = root.lines().map(|(line, _)| line).filter(|line| line.has_attribute("modal"));
    let in_modal = LazyCell::new(|| modals.flat_map(Line::lines).map(|(line, _)| line.key).collect::<FxHashSet<_>>());
    let preferences: [&dyn Fn(&Line) -> bool; 5] = [
        &|line| line.interactive,
        &|line| !line.has_attribute("invisible"),
        &|line| !line.is_muted,
        &|line| in_modal.contains(&line.key),
        &|line| line.plain_name() == name,
    ];
    for is_better in preferences {
        if found.len() > 1 && found.iter().any(|line| is_better(line)) {
            found.retain(|line| is_better(line));
        }
    }
    found
}

/// The likeliest first: those that share words with the name, then others of the role.
pub(super) fn resembling<'a>(root: &'a Line, role: &str, name: &str) -> Vec<&'a Arc<Line>> {
    let name = name.to_lowercase();
    let score = |line: &Line| {
        let own = line.plain_name().to_lowercase();
        // Only a plain word matches in part, so that no lookup spells a token out.
        let is_shared = |word: &&str| {
            let plain =
                |own: &str| own.trim_matches(|it: char| it.is_ascii_punctuation()).chars().all(char::is_alphabetic);
            own.split_whitespace().any(|own| own == *word || own.contains(word) && plain(own))
        };
        let shared = name.split_whitespace().take(20).filter(is_shared).count();
        shared * 2 + usize::from(!role.is_empty() && line.role.eq_ignore_ascii_case(role))
    };
    let mut scored: Vec<_> =
        root.descendants().map(|(line, _)| (score(line), line)).filter(|(score, _)| *score > 0).collect();
    scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    scored.into_iter().map(|(_, line)| line).collect()
}
