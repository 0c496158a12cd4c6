//! The HTML document: how it arrived and what it declares.

use tabscope_model::Reveal;

use super::context::Context;
use crate::finding::finding;
use crate::format::count;
use crate::insight::{Outcome, Savings, State};
use crate::recording::network::Request;
use crate::{Part, format_bytes, format_ms};

const SLOW_SERVER_MS: f64 = 600.0;
const FAST_SERVER_MS: f64 = 100.0;
/// Less than one packet saves no time.
const SMALLEST_SAVING_BYTES: f64 = 1400.0;
/// The longest that a phone waits to see whether a tap is a double tap.
const TAP_DELAY_MS: f64 = 300.0;

pub fn latency(context: &Context<'_>) -> Outcome {
    let Some(document) = context.scope.document else { return Outcome::needs_load() };
    let Some(timing) = document.timing() else {
        return Outcome::unmeasured("The document did not come over the network.");
    };
    let server_ms = (timing.first_byte_ms() - timing.send_end).round();
    let redirect_ms = ((document.redirected - document.start) / 1e3).round();
    let bytes = compressible_bytes(document);

    let (mut faults, mut findings, mut saved_ms) = (Vec::new(), Vec::new(), 0.0);
    if server_ms > SLOW_SERVER_MS {
        faults.push("is slow to come from the server");
        findings.push(finding![format!("The server took {} to answer ", format_ms(server_ms)), document]);
        saved_ms += server_ms - FAST_SERVER_MS;
    }
    if redirect_ms > 0.0 {
        faults.push("is redirected");
        // Chrome records each hop of a navigation under the final URL or a stand-in, so only the count is sure.
        let hops = count(document.hops.len().saturating_sub(1).max(1), "redirect");
        findings.push(finding![format!("{hops} took {} on the way to ", format_ms(redirect_ms)), document]);
        saved_ms += redirect_ms;
    }
    if bytes > 0.0 {
        faults.push("is not compressed");
        findings.push(finding![document, format!(" is {} of uncompressed text", format_bytes(document.decoded))]);
    }
    if faults.is_empty() {
        return Outcome::passed(&format!(
            "The server answered in {}, with no redirect and nothing to compress.",
            format_ms(server_ms)
        ));
    }
    Outcome::new(State::Failed, format!("The document {}.", faults.join(", and ")), findings).saving(Savings {
        fcp_ms: saved_ms,
        lcp_ms: saved_ms,
        bytes,
        ..Savings::default()
    })
}

fn compressible_bytes(document: &Request) -> f64 {
    let share = match document.mime_type() {
        _ if document.is_compressed() => 0.0,
        "text/html" => 0.67,
        other if other.starts_with("text/") || other.ends_with("xml") || other.ends_with("json") => 0.5,
        _ => 0.0,
    };
    Some((document.decoded * share).round()).filter(|&bytes| bytes >= SMALLEST_SAVING_BYTES).unwrap_or(0.0)
}

pub fn character_set(context: &Context<'_>) -> Outcome {
    let scope = context.scope;
    let Some(document) = scope.document else { return Outcome::needs_load() };
    if document.header("content-type").is_some_and(|value| value.to_ascii_lowercase().contains("charset")) {
        return Outcome::passed("The Content-Type header declares the encoding.");
    }
    let check =
        scope.within(&scope.recording.page.charset_checks).iter().rfind(|check| check.frame == scope.main_frame);
    let fault = match check.map(|check| &*check.disposition) {
        Some("found-in-first-1024-bytes") => return Outcome::passed("A <meta> tag declares the encoding early."),
        Some("found-after-first-1024-bytes") => "The encoding is declared too late, after the first 1,024 bytes.",
        Some(_) => "The encoding is not declared.",
        None => {
            return Outcome::unmeasured(
                "No header declares the encoding, and the trace does not say whether a tag does.",
            );
        }
    };
    Outcome::new(State::Failed, fault, vec![finding![document, " has no charset in its Content-Type header"]])
}

pub fn viewport(context: &Context<'_>) -> Outcome {
    let scope = context.scope;
    let page = &scope.recording.page;
    let tag = scope.within(&page.viewport_tags).iter().find(|tag| tag.frame == scope.main_frame);
    // Until the new document commits, the frames drawn are the old one's.
    let committed = scope.within(&page.committed_frames).iter().rfind(|commit| commit.frame == scope.main_frame);
    let from = tag.map(|tag| tag.ts).or(committed.map(|commit| commit.ts)).unwrap_or(scope.period.from);
    let mut commits = page
        .commits
        .between(from, scope.period.to)
        .iter()
        .filter(|commit| scope.text(commit.0) == scope.main_frame)
        .peekable();
    if commits.peek().is_none() {
        return Outcome::unmeasured("No frame was drawn while the trace ran.");
    }
    if commits.all(|commit| commit.1) {
        // A desktop passes any page. Where the file does not name the device, a tag is the only sign.
        let viewport = scope.recording.metadata.emulated_viewport.as_deref();
        return if viewport.map_or(tag.is_some(), |viewport| viewport.contains("mobile")) {
            Outcome::passed("Taps are not delayed on this device.")
        } else {
            Outcome::unmeasured("This needs a phone; emulate a mobile viewport.")
        };
    }
    let finding = match tag {
        Some(tag) => finding!["The viewport tag says ", Part::Quoted(tag.content.as_str().into())]
            .and(": ", scope.element(tag.thread, &tag.frame, tag.node_id)),
        None => finding!["The trace shows no viewport tag in ", Part::Url(scope.url().into())],
    };
    let delay_ms =
        context.metrics.inp.as_ref().filter(|inp| !inp.event.reveal().starts_with("key")).map(|inp| inp.input_delay_ms);
    Outcome::new(State::Failed, "The page is not laid out for a phone, so taps can wait up to 300 ms.", vec![finding])
        .saving(Savings {
            inp_ms: delay_ms.filter(|&ms| ms >= 50.0).map_or(0.0, |ms| ms.min(TAP_DELAY_MS)),
            ..Savings::default()
        })
}
