//! Lighthouse audits.

use std::path::PathBuf;

use tabscope_audit::{Device, FailedAudit, Lighthouse, Mode, Score, Step};
use tabscope_page::{Error, loading};
use tabscope_profiling::TraceLease;
use tabscope_reply::save_unmasked;

use super::navigation::keep_edits;
use super::performance::browser_is_tracing;
use crate::Progress;
use crate::prelude::*;

pub static FLAGS: &[&Flag] = &[];

pub fn tools() -> Vec<Tool> {
    let description = "Audit accessibility, best practices, SEO and agentic browsing with Lighthouse. Not performance.";
    // The first call also installs Lighthouse.
    vec![Tool::on_page("lighthouse_audit", &DEBUGGING, description, lighthouse_audit).writes_files().deadline(900)]
}

/// Installs Lighthouse into the user's cache, and gives its folder.
pub async fn install_lighthouse(progress: impl Fn(Progress) + Send + Sync + 'static) -> Result<PathBuf, String> {
    let report = |Step { done, total, message }| {
        progress(Progress { done: done as f64, total: Some(total as f64), message: message.into() });
    };
    Ok(Lighthouse::install(report).await.map_err(|error| Failure::from(error).masked())?.folder().to_owned())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LighthouseAudit {
    /// navigation (default) reloads the page
    mode: Option<Mode>,
    device: Option<Device>,
    output_dir_path: Option<FilePath>,
}

async fn lighthouse_audit(cx: Cx, page: Arc<Page>, args: LighthouseAudit) -> Result {
    cx.warn_if_recorded(&page);
    let (mode, device) = (args.mode.unwrap_or_default(), args.device.unwrap_or_default());
    if mode == Mode::Navigation && !page.status().is_on_web {
        return Err(Failure::new(phrase!("Lighthouse loads only http and https pages, not {}.", page.url().clip(100)))
            .next("Pass mode \"snapshot\" to audit the page as it is."));
    }
    if args.mode.is_none() {
        keep_edits(&page, "Pass mode \"snapshot\" to audit the page as it is, or \"navigation\" to reload it anyway.")
            .await?;
    }
    let files = cx.files();
    let folder = args.output_dir_path.map_or_else(|| files.fresh("lighthouse", ""), Ok)?;
    if files.resolve(&folder)?.is_file() {
        return Err(Failure::new("outputDirPath is a file.").next("Give a folder."));
    }
    let destination = |name| cx.destination(&folder.join(name), FileKind::AuditReport);
    let (json_file, html_file) = (destination("report.json")?, destination("report.html")?);
    // Stages follow the packages, so no total is known.
    let installing = |step: Step| cx.progress(0.0, None, format!("{} ({}/{})", step.message, step.done, step.total));
    let lighthouse = Lighthouse::install(installing).await?;
    let loads = mode == Mode::Navigation;
    // Lighthouse traces the load.
    let _lease = if loads { Some(TraceLease::take(&page).await.ok_or_else(browser_is_tracing)?) } else { None };
    let was_posted = loads && loading::came_from_post(&page).await;
    let outcome = lighthouse.audit(&page, mode, device, |stage| cx.progress(0.0, None, stage)).await;
    let mut report = outcome.map_err(|error| match error {
        tabscope_audit::Error::Page(Error::Stayed) => Failure::new(Failure::from(Error::Stayed).cause())
            .next("Pass mode \"snapshot\" to audit it as it is.")
            .next_with(
                NAVIGATE_PAGE,
                format!("Or reload it first, by {NAVIGATE_PAGE} with handleBeforeUnload: \"accept\"."),
            ),
        other => other.into(),
    })?;
    if was_posted {
        let warning =
            "The page answered a form's POST, which was not sent again. This audit is of a GET of its address.";
        report.warnings.push(warning.into());
    }
    let (json, html) = (report.json, report.html);
    let reports = vec![
        cx.save(&json_file, move |file| save_unmasked(&json, file)).await?,
        cx.save(&html_file, move |file| save_unmasked(&html, file)).await?,
    ];
    let summary = Summary {
        mode,
        device,
        url: report.url,
        scores: report.scores,
        audits: Counts { failed: report.failed.len(), passed: report.passed },
        timing: Timing { total: report.milliseconds },
    };
    cx.with_answer(|answer| answer.told_arrival = true);
    let lighthouse_result = Results { summary, failed_audits: report.failed, warnings: report.warnings, reports };
    cx.add(Audited { lighthouse_result });
    Ok(())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Audited {
    lighthouse_result: Results,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Results {
    summary: Summary,
    failed_audits: Vec<FailedAudit>,
    warnings: Vec<Untrusted>,
    reports: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Summary {
    mode: Mode,
    device: Device,
    url: Untrusted,
    scores: Vec<Score>,
    audits: Counts,
    timing: Timing,
}

#[derive(Serialize)]
struct Counts {
    failed: usize,
    passed: usize,
}

#[derive(Serialize)]
struct Timing {
    total: f64,
}

impl Section for Audited {
    fn render(&self, out: &mut Text) {
        let Results { summary, failed_audits, warnings, reports } = &self.lighthouse_result;
        out.line("## Lighthouse audit results");
        out.line(format_args!("Mode: {}", summary.mode.name()));
        out.line(format_args!("Device: {}", summary.device.name()));
        out.line(phrase!("URL: {}", summary.url.clip(300)));
        out.line("### Category scores");
        for Score { id, title, score } in &summary.scores {
            let score = score.map_or("n/a".into(), |score| format!("{:.0}", score * 100.0));
            out.line(format_args!("- {title}: {score} ({id})"));
        }
        out.line("### Audit summary");
        out.line(format_args!("Passed: {}", summary.audits.passed));
        out.line(format_args!("Failed: {}", summary.audits.failed));
        out.line(format_args!("Total timing: {:.0}ms", summary.timing.total));
        warnings.iter().for_each(|warning| out.line(phrase!("Warning: {}", warning.clip(400))));
        // Before the audits, which the size cap may cut.
        out.line("### Reports");
        reports.iter().for_each(|path| out.line(format_args!("- {}", path.display())));
        if !failed_audits.is_empty() {
            out.line("### Failed audits");
        }
        failed_audits.iter().for_each(|audit| render_failure(audit, out));
    }

    fn rest_hint(&self) -> &'static str {
        "The reports hold every audit."
    }
}

fn render_failure(audit: &FailedAudit, out: &mut Text) {
    out.line(format_args!(
        "- {} [{}]: {} (score: {})",
        audit.id,
        audit.categories.join(", "),
        audit.title,
        audit.score
    ));
    out.line(format_args!("  {}", audit.description));
    let count =
        |shown: usize, total: usize| if shown < total { format!("{shown} of {total}") } else { total.to_string() };
    if !audit.nodes.is_empty() {
        out.line(format_args!("  Nodes ({}):", count(audit.nodes.len(), audit.total_nodes)));
    }
    for node in &audit.nodes {
        let uid = node.uid.as_ref().map(|uid| format!("uid={uid} ")).unwrap_or_default();
        let [selector, label, snippet] = [&node.selector, &node.label, &node.snippet].map(|it| it.clip(200).quoted());
        let why = node.explanation.as_ref().map(|why| phrase!(" why={}", why.clip(300).quoted())).unwrap_or_default();
        out.line(phrase!("  - {uid}selector={} label={} snippet={}{}", selector, label, snippet, why));
    }
    if !audit.findings.is_empty() {
        out.line(format_args!("  Findings ({}):", count(audit.findings.len(), audit.total_findings)));
    }
    audit.findings.iter().for_each(|finding| out.line(phrase!("  - {}", finding.clip(300).quoted())));
}
