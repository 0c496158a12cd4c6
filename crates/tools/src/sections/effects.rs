//! What a call caused on its page, and what had happened there before it.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use tabscope_page::action::Observed;
use tabscope_page::snapshot::{self, Change, Difference};
use tabscope_page::{ActionId, Earlier, Fact, Page, UnderWay, journal, logs};
use tabscope_reply::{Section, Text, Untrusted, phrase};
use tabscope_scripts::hot_update;
use tabscope_servers::{ServerNews, Work};
use tabscope_workspace::Workspace;

use super::change_line;
use super::facts::{FactWriter, MAX_PER_KIND, Told, rest};
use super::servers::{loose_error_lines, server_change_line};
use crate::names::TAKE_SNAPSHOT;
use crate::output::Answer;

const MAX_CHANGE_BYTES: usize = 3000;
const MAX_EARLIER_CHANGE_BYTES: usize = 1000;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Effects {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<Told>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier_changes: Vec<Untrusted>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    effects: Vec<Told>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changes: Vec<Untrusted>,
}

impl Section for Effects {
    fn render(&self, out: &mut Text) {
        let groups =
            [("## Earlier", &self.earlier, &self.earlier_changes), ("## Effects", &self.effects, &self.changes)];
        for (heading, lines, changes) in
            groups.into_iter().filter(|(_, lines, changes)| lines.len() + changes.len() > 0)
        {
            out.line(heading);
            for Told(line, below) in lines {
                out.line(phrase!("- {}", line));
                below.iter().for_each(|line| out.line(phrase!("  {}", line)));
            }
            if !changes.is_empty() {
                out.line("- Page changes (+ new, ~ changed, - gone):");
                changes.iter().for_each(|change| out.line(phrase!("  {}", change)));
            }
        }
    }
}

impl Effects {
    /// The call's own actions are those from `first_own` on.
    pub async fn gather(workspace: &Workspace, page: &Arc<Page>, first_own: Option<ActionId>, answer: &Answer) -> Self {
        // The wait for a server's last words may let more facts come.
        let server = if journal::has_open_action(page) {
            ServerNews::default()
        } else {
            tabscope_servers::take_news(page).await
        };
        let mut taken = journal::take_effects(page, first_own);
        let work = add_server_requests(&mut taken, &server, first_own);
        let may_be_stale = answer.has_read_page && hot_update::is_pending(page);
        let has_navigated = taken.own.iter().any(|fact| matches!(fact, Fact::Navigated { request: Some(_), .. }));
        // The overlay that comes with a build error only repeats it.
        let has_overlay =
            taken.earlier.iter().any(|it| matches!(it.fact, Fact::BuildError(_))) && logs::build_error(page).is_some();
        let writer = FactWriter { workspace, page, answer, work: &work };
        let earlier = taken.earlier.into_iter().map(|it| (origin(&it), it.fact));
        let own = taken.own.into_iter().map(|fact| (Untrusted::default(), fact));
        let (mut earlier, mut effects) = tokio::join!(writer.lines(earlier), writer.lines(own));
        for (change, is_own) in &server.changes {
            if *is_own && first_own.is_some() { &mut effects } else { &mut earlier }
                .push(server_change_line(change).into());
        }
        let awaited =
            server.awaited.first().map(|reqid| phrase!("The server has yet to tell its work for reqid={reqid}"));
        effects.extend(awaited.map(Told::from));
        let dropped =
            (taken.dropped > 0).then(|| phrase!("{} more messages or requests came too fast to keep", taken.dropped));
        let stale =
            may_be_stale.then(|| "An update is under way, so this may show the earlier code. Call again".into());
        earlier.extend(loose_error_lines(&server.errors).into_iter().chain(dropped).chain(stale).map(Told::from));

        let navigation = if page.dialog().is_none() { page.pending_navigation() } else { None };
        effects.extend(navigation.map(|url| phrase!("Still navigating to {}", url.clip(300)).into()));
        let (timers, requests): (Vec<_>, Vec<_>) =
            taken.under_way.iter().partition(|it| matches!(it, UnderWay::Timers { .. }));
        effects.extend(requests.iter().take(MAX_PER_KIND).chain(timers.last()).map(|it| writer.under_way_line(it)));
        effects.extend(rest(requests.len(), "requests not finished").map(Told::from));
        let animation = if !has_navigated { answer.observed.animation } else { None };
        effects.extend(animation.map(|left| {
            Untrusted::from(format!("Animation still running, for {:.1} s more", left.as_secs_f64().max(0.1))).into()
        }));

        let changes = change_lines(page, answer.changes.as_deref().unwrap_or_default(), MAX_CHANGE_BYTES);
        if answer.tells_no_change && changes.is_empty() && !has_navigated && page.dialog().is_none() {
            effects.extend(
                page.pending_navigation()
                    .is_none()
                    .then(|| verdict(answer, effects.is_empty()))
                    .flatten()
                    .map(Told::from),
            );
        }
        let earlier_changes = if has_overlay { &[][..] } else { &answer.observed.earlier_changes };
        let earlier_changes = change_lines(page, earlier_changes, MAX_EARLIER_CHANGE_BYTES);
        Self { earlier, earlier_changes, effects, changes }
    }
}

/// Gives a request a line if its server has something to tell, and gives the work of each by its reqid.
fn add_server_requests<'a>(
    taken: &mut tabscope_page::Effects,
    server: &'a ServerNews,
    first_own: Option<ActionId>,
) -> HashMap<u32, &'a Work> {
    for (request, _) in server.requests.iter().filter(|(_, work)| work.is_notable()) {
        let fact = Fact::Request(request.id);
        let is_under_way =
            |it: &UnderWay| matches!(it, UnderWay::Request(it) | UnderWay::Stream(it) if it.id == request.id);
        if taken.own.contains(&fact)
            || taken.earlier.iter().any(|it| it.fact == fact)
            || taken.under_way.iter().any(is_under_way)
        {
            continue;
        }
        match first_own.is_some() && request.cause >= first_own {
            true => taken.own.push(fact),
            false => taken.earlier.push(Earlier { fact, action: None, is_of_old_document: false, is_late: false }),
        }
    }
    server.requests.iter().map(|(request, work)| (request.id, work)).collect()
}

fn origin(earlier: &Earlier) -> Untrusted {
    let is_arrival = matches!(earlier.fact, Fact::Navigated { .. });
    let document = (earlier.is_of_old_document && !is_arrival).then(|| "in a document that has been left".into());
    let late = earlier.is_late.then(|| "after the effects below, which may have caused it".into());
    let notes: Vec<_> =
        earlier.action.iter().map(|action| phrase!("from {}", action)).chain(late).chain(document).collect();
    if notes.is_empty() { Untrusted::default() } else { phrase!(" ({})", Untrusted::join(notes, ", ")) }
}

/// For input after which no changed line is listed. `is_quiet` if it caused nothing else either.
fn verdict(answer: &Answer, is_quiet: bool) -> Option<Untrusted> {
    let Observed { seen, is_unresponsive, .. } = &answer.observed;
    Some(match answer.changes.is_some() {
        _ if *is_unresponsive => "The effects could not be read: a script keeps the page busy".into(),
        false if seen.changed_elsewhere && !answer.shows_page => phrase!("The page changed; {TAKE_SNAPSHOT} shows how"),
        false if seen.changed_elsewhere || seen.changed && answer.shows_page => return None,
        _ if !is_quiet => return None,
        true if seen.changed_elsewhere => "Markup or styles changed, but no text or control".into(),
        _ if seen.is_on_canvas => {
            "The effects could not be read: the element draws its own content. Take a screenshot".into()
        }
        _ if seen.scrolled => "Scrolled; the content is the same".into(),
        _ if seen.focused.is_some() => phrase!("The focus moved to {}", seen.focused.clone()?),
        true if seen.changed => "Nothing changed but the element's own look".into(),
        false if seen.changed => "Only the element itself changed".into(),
        true => "Nothing changed".into(),
        false => "Nothing changed in the DOM".into(),
    })
}

fn change_lines(page: &Page, changes: &[Change], mut room: usize) -> Vec<Untrusted> {
    let mut lines = Vec::new();
    // Removals come last and matter least: a modal dialog takes the whole page away.
    let is_removal = |change: &Change| matches!(change.difference, Difference::Removed(_));
    let present = changes.iter().take_while(|change| !is_removal(change)).count();
    for change in changes.iter().take(present + MAX_PER_KIND) {
        let line = change_line(change, 500);
        let Some(left) = room.checked_sub(line.len()) else { break };
        snapshot::mark_seen(page, [&change.node]);
        lines.push(line);
        room = left;
    }
    match changes.get(lines.len()..).unwrap_or_default() {
        [] => {}
        rest if rest.iter().all(is_removal) => lines.push(phrase!("... and {} more gone", rest.len())),
        rest => lines.push(phrase!("... and {} more; {TAKE_SNAPSHOT} shows them", rest.len())),
    }
    lines
}
