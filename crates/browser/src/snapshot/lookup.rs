//! From what a caller wrote, a uid or a role and name, to the element; and from a node to its uid.

use std::sync::Arc;
use std::time::Duration;

use futures::future::OptionFuture;
use tabscope_model::{Untrusted, phrase};
use tokio::time::{Instant, sleep};

use super::accessibility::TreeText;
use super::uids::{Identity, Known};
use super::{Node, Snapshot, label};
use crate::cdp::Session;
use crate::cdp::accessibility::{GetPartialAxTree, QueryAxTree};
use crate::cdp::dom::{DescribeNode, ResolveNode};
use crate::cdp::runtime::{CallFunctionOn, ReleaseObject};
use crate::input::Element;
use crate::page::Frame;
use crate::{Error, Page, Result, Staleness};

/// How long a role and name wait for an element that is still to be drawn.
const APPEARANCE: Duration = Duration::from_secs(2);
const MAX_CANDIDATES: usize = 8;

/// `button "Save"`, or `"Save"` for any role. What follows the name, as in a copied snapshot line, is passed over.
fn role_and_name(text: &str) -> Option<(&str, String)> {
    let (role, quoted) = text.split_at(text.find(['"', '\''])?);
    let as_json = serde_json::Deserializer::from_str(quoted).into_iter::<String>().next().and_then(Result::ok);
    let ends_cleanly = quoted.matches('"').count() - quoted.matches("\\\"").count() == 2 || quoted.contains("=\"");
    let name = as_json.filter(|_| ends_cleanly).or_else(|| Some(quoted[1..].strip_suffix(&quoted[..1])?.to_owned()))?;
    Some((role.trim(), name))
}

impl Page {
    /// The live element for a uid, or for a role and name. Refuses once if it no longer is what the caller saw.
    pub async fn element(self: &Arc<Self>, wanted: &str) -> Result<Element> {
        let uid = self.uid_of(wanted).await?;
        let (known, frame) = self.known(&uid)?;
        let Identity { backend_node_id, name, context, .. } = &known.identity;
        let own = GetPartialAxTree { backend_node_id: Some(*backend_node_id), ..Default::default() };
        let own = name.as_ref().map(|_| frame.session.call(own));
        let row = context.as_ref().map(|it| QueryAxTree { backend_node_id: Some(it.row), ..Default::default() });
        let row = row.map(|query| frame.session.call(query));
        let element = Element::resolve(self, &frame, *backend_node_id, &uid, &known.role, &known.shown_name).await?;

        let (own, row) =
            (OptionFuture::from(own).await.and_then(Result::ok), OptionFuture::from(row).await.and_then(Result::ok));
        let now = own
            .as_ref()
            .and_then(|tree| tree.nodes.first())
            .filter(|node| !node.ignored)
            .map(|node| node.name().trim());
        let mut change = name
            .as_deref()
            .zip(now)
            .filter(|(was, now)| was != now)
            .map(|(was, now)| (label(&known.role, was), label(&known.role, now)));
        if let (None, Some(was), Some(row)) = (&change, context, &row) {
            let in_row = |text: &str| phrase!("{} at {}", label(&known.role, &*known.shown_name), label("", text));
            change = (!was.texts.iter().all(|text| row.has_text(text)))
                .then(|| (in_row(&was.texts.join(" ")), in_row(&row.first_text())));
        }
        let Some((was, now)) = change else { return Ok(element) };
        // The repeated call goes ahead, even if the label keeps changing.
        self.state
            .lock()
            .uids
            .get_mut(&uid)
            .into_iter()
            .for_each(|known| (known.identity.name, known.identity.context) = (None, None));
        Err(Error::Stale { uid, why: Staleness::Relabelled { was, now } })
    }

    /// The live element, whatever its label has become: for reading, which cannot hit the wrong thing.
    pub async fn element_to_read(self: &Arc<Self>, wanted: &str) -> Result<Element> {
        let uid = self.uid_of(wanted).await?;
        let (known, frame) = self.known(&uid)?;
        Element::resolve(self, &frame, known.identity.backend_node_id, &uid, &known.role, &known.shown_name).await
    }

    fn known(&self, uid: &str) -> Result<(Known, Frame)> {
        let state = &mut *self.state.lock();
        let Some(known) = state.uids.get_mut(uid).cloned() else {
            return Err(state.uids.why_unknown(uid, self.id(), state.frames.main_document()));
        };
        let frame = state.frames.showing(known.identity.document).cloned();
        Ok((known, frame.ok_or_else(|| Error::Stale { uid: uid.into(), why: Staleness::Navigated })?))
    }

    async fn uid_of(&self, wanted: &str) -> Result<String> {
        let wanted = wanted.trim();
        if let Some(line) = wanted.strip_prefix("uid=") {
            return Ok(line.split_whitespace().next().unwrap_or_default().to_owned());
        }
        let Some((role, name)) = role_and_name(wanted) else { return Ok(wanted.to_owned()) };
        let deadline = Instant::now() + self.stretch(APPEARANCE);
        loop {
            let snapshot = self.snapshots().look().await?;
            let found = snapshot.matching(role, &name);
            if let [only] = found[..] {
                self.snapshots().mark_seen([only]);
                return Ok(only.uid.clone());
            }
            if !found.is_empty() || Instant::now() > deadline {
                let several = !found.is_empty();
                let mut shown = if several { found } else { snapshot.resembling(role, &name) };
                shown.truncate(MAX_CANDIDATES);
                self.snapshots().mark_seen(shown.iter().copied());
                let candidates = shown.iter().map(|it| phrase!("uid={} {}{}", &it.uid, it.label(), self.place_of(it)));
                return Err(Error::NoSingleMatch {
                    wanted: label(role, &name),
                    several,
                    candidates: candidates.collect(),
                });
            }
            sleep(Duration::from_millis(100)).await;
        }
    }

    /// What tells a node from others with its label: its row, and its frame.
    fn place_of(&self, node: &Node) -> Untrusted {
        let row = node.identity.context.as_ref().map(|it| phrase!(" at {}", label("", it.texts.join(" "))));
        let frame = self.frames().into_iter().skip(1).find(|frame| frame.document == node.identity.document);
        row.into_iter().chain(frame.map(|frame| phrase!(" in the frame {}", frame.url().clip(100)))).collect()
    }

    /// The uid of a node that the protocol named, whether or not a snapshot lists it.
    pub async fn uid_for_node(&self, session: &Session, backend_node_id: i64) -> Result<String> {
        let frames: Vec<_> = self.frames().into_iter().filter(|frame| frame.session == *session).collect();
        if let Some(uid) =
            frames.iter().find_map(|frame| self.state.lock().uids.of_node(frame.document, backend_node_id))
        {
            return Ok(uid);
        }
        // Only a document's root element tells which frame it is in.
        let resolve =
            ResolveNode { backend_node_id, object_group: Some("tabscope-uid".into()), execution_context_id: None };
        let node = session.call(resolve).await?.object.object_id;
        let function_declaration = "function () { return (this.ownerDocument ?? this).documentElement }".into();
        let find_root = CallFunctionOn { function_declaration, object_id: node.clone(), ..Default::default() };
        let root = session.call(find_root).await?.result.object_id;
        let described = session.call(DescribeNode { object_id: root.clone(), backend_node_id: None }).await;
        for object_id in [node, root].into_iter().flatten() {
            session.call(ReleaseObject { object_id }).ignore();
        }
        let frame_id = described.ok().and_then(|described| described.node.frame_id);
        let frame =
            frames.iter().find(|frame| frame_id.as_ref() == Some(&frame.id)).or(frames.first()).ok_or(Error::Closed)?;
        let identity =
            Identity { document: frame.document, backend_node_id, key: backend_node_id, ..Identity::default() };
        let mut nodes = [Node { identity, ..Node::default() }];
        let (numbers, state) = (self.snapshot_numbers(), &mut *self.state.lock());
        state.uids.assign(&mut nodes, &numbers, state.frames.main_document());
        Ok(std::mem::take(&mut nodes[0].uid))
    }
}

impl Snapshot {
    /// Exact names if there are any, else names that differ only in case, spacing and how accents are encoded.
    fn matching(&self, role: &str, name: &str) -> Vec<&Node> {
        let composer = icu_normalizer::ComposingNormalizerBorrowed::new_nfc();
        let loose = |text: &str| {
            composer.normalize(text).split_whitespace().collect::<String>().replace('\u{200b}', "").to_lowercase()
        };
        let wanted = loose(name);
        let has_role = |node: &&Node| {
            if role.is_empty() { node.role != "RootWebArea" } else { node.role.eq_ignore_ascii_case(role) }
        };
        let mut found: Vec<_> = self.nodes.iter().filter(has_role).filter(|node| loose(&node.name) == wanted).collect();
        let preferences: [&dyn Fn(&Node) -> bool; 2] = [&|node| node.name == name, &|node| node.interactive];
        for is_better in preferences {
            if found.iter().any(|node| is_better(node)) {
                found.retain(|node| is_better(node));
            }
        }
        found
    }

    /// The likeliest first: those that share words with the name, then others of the role.
    fn resembling(&self, role: &str, name: &str) -> Vec<&Node> {
        let name = name.to_lowercase();
        let score = |node: &Node| {
            let own = node.name.to_lowercase();
            // Only a plain word matches in part, so that no lookup spells a token out.
            let is_shared = |word: &&str| {
                let plain =
                    |own: &str| own.trim_matches(|it: char| it.is_ascii_punctuation()).chars().all(char::is_alphabetic);
                own.split_whitespace().any(|own| own == *word || own.contains(word) && plain(own))
            };
            let shared = name.split_whitespace().take(20).filter(is_shared).count();
            shared * 2 + usize::from(!role.is_empty() && node.role.eq_ignore_ascii_case(role))
        };
        let mut scored: Vec<_> =
            self.nodes.iter().skip(1).map(|node| (score(node), node)).filter(|(score, _)| *score > 0).collect();
        scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
        scored.into_iter().map(|(_, node)| node).collect()
    }
}
