//! `check_layout`.

use tabscope_inspect::edits;
use tabscope_inspect::layout::{FaultKind, LayoutFault, Resizer};
use tabscope_page::{element, logs};

use crate::acting::finished;
use crate::prelude::*;
use crate::sections::{hindrance_line, outcome_of};

const SOUGHT: &str = "Looked for: sideways overflow, covered or overlapping controls, clipped text, broken images.";
const MAX_FAULTS: usize = 10;

pub fn tools() -> Vec<Tool> {
    let description = "Find sideways overflow, clipped text, covered controls and broken images, with their CSS lines.";
    vec![Tool::on_page("check_layout", &DEBUGGING, description, check_layout).access(Access::Act).deadline(55)]
}

#[derive(Deserialize, JsonSchema)]
struct CheckLayout {
    /// Viewport widths to try
    #[serde(default)]
    #[schemars(length(max = 8), inner(range(min = 100, max = 10_000)))]
    widths: Vec<u32>,
    uid: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Finding {
    kind: FaultKind,
    uid: String,
    element: Untrusted,
    /// At its worst.
    problem: Untrusted,
    widths: Vec<u32>,
    causes: Vec<Untrusted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rendered_by: Option<Untrusted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    likewise: Option<Untrusted>,
    #[serde(skip)]
    measure: f64,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    widths: Vec<u32>,
    layout_faults: Vec<Finding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

fn listed(widths: &[u32]) -> String {
    format!("{} px", widths.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
}

impl Section for Report {
    fn render(&self, out: &mut Text) {
        if self.layout_faults.is_empty() {
            out.line(format_args!("No layout faults at {}. {SOUGHT}", listed(&self.widths)));
        } else {
            out.line("## Layout faults, worst first");
        }
        for (number, finding) in (1..).zip(&self.layout_faults) {
            let Finding { uid, element, problem, widths, causes, rendered_by, likewise, .. } = finding;
            out.line(phrase!("{number}. At {}: uid={uid} {} {}", listed(widths), element, problem));
            causes.iter().chain(rendered_by).chain(likewise).for_each(|line| out.line(phrase!("   {}", line)));
        }
        self.notes.iter().for_each(|note| out.line(note));
    }
}

impl Report {
    fn add(&mut self, page: &Page, width: u32, fault: LayoutFault) {
        let (details, causes) = (&fault.details, fault.causes.iter().map(hindrance_line).collect());
        let more = Some(details.alike.saturating_sub(details.others.len())).filter(|more| *more > 0);
        let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
        let likewise =
            (details.alike > 0).then(|| phrase!("Likewise {}{more}", Untrusted::join(&details.others, ", ")));
        let (problem, measure) = (problem_of(page, &fault), details.percent.unwrap_or(details.pixels));
        let (kind, uid, element) = (fault.kind, fault.uid, fault.details.element);
        let mut found =
            Finding { kind, uid, element, problem, widths: vec![width], causes, rendered_by: None, likewise, measure };
        let is_same = |it: &&mut Finding| {
            let is_shared = found.likewise.is_some() && it.likewise.is_some() && !it.causes.is_empty();
            (it.kind, &it.causes) == (found.kind, &found.causes) && (it.uid == found.uid || is_shared)
        };
        match self.layout_faults.iter_mut().filter(|it| !it.widths.contains(&width)).find(is_same) {
            // The width to which the measure belongs comes first.
            Some(known) if known.measure < found.measure => {
                found.widths.append(&mut known.widths);
                *known = found;
            }
            Some(known) => known.widths.push(width),
            None => self.layout_faults.push(found),
        }
    }

    fn conclude(&mut self, left_out: usize) {
        self.layout_faults.sort_by(|a, b| a.kind.cmp(&b.kind).then(b.measure.total_cmp(&a.measure)));
        let left_out = left_out + self.layout_faults.len().saturating_sub(MAX_FAULTS);
        self.layout_faults.truncate(MAX_FAULTS);
        self.notes
            .extend((left_out > 0).then(|| format!("{left_out} lesser faults are left out. Give a uid for a part.")));
        let is_clean = |width: &u32| self.layout_faults.iter().all(|it| !it.widths.contains(width));
        let clean: Vec<_> = self.widths.iter().copied().filter(is_clean).collect();
        if left_out == 0 && (1..self.widths.len()).contains(&clean.len()) {
            self.notes.push(format!("None of these faults is at {}.", listed(&clean)));
        }
    }
}

fn problem_of(page: &Page, LayoutFault { kind, details, pane, .. }: &LayoutFault) -> Untrusted {
    let (pixels, percent) = (details.pixels.round(), details.percent.unwrap_or_default().round());
    let other = details.other.clone().unwrap_or_default();
    match kind {
        FaultKind::Overflow => {
            let scroller = pane.as_ref().map_or("the page".into(), |pane| phrase!("<{}>", pane));
            phrase!("sticks out by {pixels} px, so {} scrolls sideways", scroller)
        }
        FaultKind::Covered => phrase!("is {percent}% covered by {}", other),
        FaultKind::Overlap => phrase!("overlaps {} by {pixels} px", other),
        FaultKind::ClippedAcross => phrase!("has its text clipped, by {pixels} px of its width"),
        FaultKind::ClippedDown => phrase!("has its text clipped, by {pixels} px of its height"),
        FaultKind::BrokenImage => {
            let request = logs::requests(page, false).entries.into_iter().rfind(|it| it.url() == details.source);
            let why = request.map(|it| match it.has_failed() {
                true => format!(" [{}], reqid={}", outcome_of(&it), it.id),
                false => format!(", whose answer is no image, reqid={}", it.id),
            });
            phrase!("is a broken image: {}{}", details.source.clip(200), why.unwrap_or_default())
        }
    }
}

/// Waits for what the page does about it, as after input: many apps lay themselves out by a script and a timer.
async fn set_width(cx: &Cx, page: &Page, resizer: &mut Resizer<'_>, width: u32) -> Result {
    if resizer.width() != width {
        finished(cx.give_input(page, resizer.set_width(width)).await?, "its layout was checked")?;
        cx.with_answer(|answer| (answer.tells_no_change, answer.observed) = Default::default());
    }
    Ok(())
}

/// Many apps build a form anew for another width, and nothing could bring back what it held.
async fn keep_drafts(page: &Page) -> Result {
    let Some(field) = edits::field_at_risk_of_resizing(page).await else { return Ok(()) };
    Err(Failure::new(phrase!("This page reacts to resizing, which could lose what was entered in {}.", field))
        .next("Check it in a new tab. If that text may go, set each width with resize_page and leave widths out."))
}

async fn rendered_by(page: &Arc<Page>, uid: &str) -> Option<Untrusted> {
    // A place in a minified bundle helps nobody to find a rule.
    let component = super::explain::component_of(page, uid).await.filter(|it| it.position.is_mapped)?;
    Some(phrase!("Rendered by {} ({})", component.name, component.position.file_and_line()))
}

async fn check_layout(cx: Cx, page: Arc<Page>, args: CheckLayout) -> Result {
    let mut resizer = tabscope_inspect::layout::resizer(&page).await?;
    let (own_width, mut report) = (resizer.own_width(), Report::default());
    for width in if args.widths.is_empty() { vec![own_width] } else { args.widths } {
        report.widths.extend((!report.widths.contains(&width)).then_some(width));
    }
    if report.widths != [own_width] {
        keep_drafts(&page).await?;
    }
    let (mut left_out, mut unchecked_frames, mut widths) = (0, 0, report.widths.clone());
    // A menu that is open may close when the width changes.
    widths.sort_by_key(|width| *width != own_width);
    for width in widths {
        set_width(&cx, &page, &mut resizer, width).await?;
        let scope =
            futures::future::OptionFuture::from(args.uid.as_ref().map(|uid| element::to_read(&page, uid))).await;
        let found =
            async { tabscope_inspect::layout::faults(&page, scope.transpose()?.as_ref(), MAX_FAULTS).await }.await;
        let found = found.map_err(|error| Failure::from(error).after(format!("Stopped at {width} px.")))?;
        (left_out, unchecked_frames) = (left_out.max(found.left_out), unchecked_frames.max(found.unchecked_frames));
        found.faults.into_iter().for_each(|fault| report.add(&page, width, fault));
        let unnamed = report.layout_faults.iter_mut().filter(|it| it.rendered_by.is_none() && it.widths[0] == width);
        let naming = unnamed.map(async |it| it.rendered_by = rendered_by(&page, &it.uid).await);
        futures::future::join_all(naming).await;
    }
    set_width(&cx, &page, &mut resizer, own_width).await?;
    report.conclude(left_out);
    report.notes.extend((unchecked_frames > 0).then(|| format!("Frames that were not checked: {unchecked_frames}.")));
    if resizer.ignores_viewport() {
        report.notes.push("The page has no <meta name=viewport>, so a phone lays it out wide and shrinks it.".into());
    }
    cx.add(report);
    Ok(())
}
