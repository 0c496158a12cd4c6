//! How images, fonts and other static files are served.

use std::collections::{HashMap, HashSet};
use std::time::UNIX_EPOCH;

use url::Url;

use super::context::Context;
use crate::finding::finding;
use crate::format::count;
use crate::insight::{Outcome, State};
use crate::recording::network::Request;
use crate::recording::page::ImagePaint;
use crate::recording::tables::Timed;
use crate::{Finding, Part, format_bytes, format_ms};

/// What a well-compressed AVIF takes.
const GOOD_BYTES_PER_PIXEL: f64 = 1.0 / 6.0;
const SMALLEST_IMAGE_SAVING: f64 = 4096.0;
/// A few breakpoints cannot fit every screen, so an image that has them gets more room.
const SMALLEST_RESPONSIVE_SAVING: f64 = 12288.0;
const LARGE_GIF_BYTES: f64 = 102_400.0;
const LONGEST_FONT_BLOCK_MS: f64 = 3000.0;
const LONG_LIFETIME_S: f64 = 30.0 * 86_400.0;
/// Each step is a further tenth of repeat visits that come within this many hours.
const REVISIT_HOURS: [f64; 11] = [0.0, 0.2, 1.0, 3.0, 8.0, 12.0, 24.0, 48.0, 72.0, 168.0, 8760.0];
const CONNECTIONS_PER_ORIGIN: usize = 6;

/// A failed outcome that lists wasteful requests, the worst first.
fn waste(context: &Context<'_>, headline: String, mut wasted: Vec<(&Request, f64, Finding)>) -> Outcome {
    wasted.sort_by(|a, b| b.1.total_cmp(&a.1));
    let savings = context.savings_from_bytes(wasted.iter().map(|(request, bytes, _)| (*request, *bytes)));
    let is_partial = context.scope.requests.iter().any(|request| request.is_static() && request.was_spared());
    let findings = wasted.into_iter().map(|(.., finding)| finding).collect();
    Outcome { is_partial, ..Outcome::new(State::Failed, headline, findings).saving(savings) }
}

fn pixels((width, height): (f32, f32)) -> f64 {
    f64::from(width) * f64::from(height)
}

pub fn images(context: &Context<'_>) -> Outcome {
    let scope = context.scope;
    let mut largest_paints: HashMap<&str, &Timed<ImagePaint>> = HashMap::new();
    for paint in scope.within(&scope.recording.page.image_paints) {
        let largest = largest_paints.entry(scope.text(paint.url)).or_insert(paint);
        if pixels(paint.shown) > pixels(largest.shown) {
            *largest = paint;
        }
    }
    // An emulated device is painted at the host's pixel ratio, not its own.
    let scale = scope
        .recording
        .metadata
        .host_dpr
        .zip(scope.recording.page.pixel_ratio)
        .map_or(1.0, |(host, device)| device / host);
    let wasted: Vec<_> = (scope.requests.iter().copied())
        .filter(|request| request.sent.resource_type == "Image" && request.mime_type() != "image/svg+xml")
        .filter_map(|request| {
            let paint = largest_paints.get(request.first_url())?;
            let (bytes, faults) = image_waste(request, paint, scale)?;
            let finding = finding![request, format!(" wastes {}: {faults}", format_bytes(bytes))]
                .and("; shown by ", scope.element(paint.thread, scope.text(paint.frame), paint.node));
            Some((request, bytes, finding))
        })
        .collect();
    if wasted.is_empty() {
        let hidden = |request: &Request| request.was_spared() && largest_paints.contains_key(request.first_url());
        return context.nothing_found(hidden, "No image that was painted is much larger than it needs to be.");
    }
    waste(context, format!("{} could be smaller.", count(wasted.len(), "image")), wasted)
}

fn image_waste(request: &Request, paint: &ImagePaint, scale: f64) -> Option<(f64, String)> {
    let (bytes, natural) =
        (request.decoded.min(request.transferred), Some(pixels(paint.natural)).filter(|&n| n > 0.0)?);
    let beyond_good = (bytes - natural * GOOD_BYTES_PER_PIXEL).max(0.0);
    let (by_format, remedy) = match request.mime_type() {
        // The larger the GIF, the larger the share that a video saves.
        "image/gif" if bytes > LARGE_GIF_BYTES => {
            (bytes * (0.291 * request.decoded.log10() - 1.007).min(1.0), "use a video")
        }
        "image/gif" => (0.0, ""),
        "image/webp" | "image/avif" => (beyond_good, "compress it more"),
        _ => (beyond_good, "use AVIF or WebP"),
    };
    let unseen = if paint.is_css { 0.0 } else { (1.0 - pixels(paint.shown) * scale * scale / natural).max(0.0) };
    let oversized =
        unseen * bytes > if paint.is_responsive { SMALLEST_RESPONSIVE_SAVING } else { SMALLEST_IMAGE_SAVING };
    let mut faults = Vec::new();
    if by_format > SMALLEST_IMAGE_SAVING {
        faults.push(remedy.to_owned());
    }
    if oversized {
        let [width, height] = [paint.shown.0, paint.shown.1].map(|side| f64::from(side) * scale);
        faults.push(format!("resize it from {}x{} to {width:.0}x{height:.0}", paint.natural.0, paint.natural.1));
    }
    let by_size = if oversized { unseen * (bytes - by_format) } else { 0.0 };
    (!faults.is_empty()).then(|| ((by_format + by_size).round(), faults.join(" and ")))
}

pub fn fonts(context: &Context<'_>) -> Outcome {
    let scope = context.scope;
    let by_id: HashMap<&str, &Request> =
        scope.requests.iter().map(|&request| (&*request.sent.request_id, request)).collect();
    let mut hidden: Vec<_> = (scope.within(&scope.recording.page.font_loads).iter())
        .filter(|font| matches!(&*font.display, "auto" | "block" | "fallback"))
        .filter_map(|font| {
            let request = *by_id.get(&*format!("{}.{}", font.thread.pid, font.id))?;
            let ms = ((request.end() - request.sent_at()) / 1e3).min(LONGEST_FONT_BLOCK_MS);
            (ms >= 5.0).then_some((request, ms, &font.display))
        })
        .collect();
    hidden.sort_by(|a, b| b.1.total_cmp(&a.1));
    if hidden.is_empty() {
        let hidden = |request: &Request| request.was_spared() && request.sent.resource_type == "Font";
        return context.nothing_found(hidden, "No text stayed hidden while its font loaded.");
    }
    let findings = hidden.iter().map(|&(request, ms, display)| {
        finding![request, format!(" has font-display: {display} and took {}", format_ms(ms))]
    });
    Outcome::new(
        State::Failed,
        format!("Text stayed hidden while {} loaded.", count(hidden.len(), "font")),
        findings.collect(),
    )
    .saving(context.savings_from_fonts(hidden.iter().map(|&(request, ms, _)| (request, ms))))
}

pub fn cache(context: &Context<'_>) -> Outcome {
    let wasted: Vec<_> = (context.scope.requests.iter().copied())
        .filter(|request| request.is_static() && request.url().starts_with("http"))
        .filter_map(|request| {
            let seconds = short_lifetime(request)?;
            let lifetime = if seconds > 0.0 {
                format!("is cached for {}", format_lifetime(seconds))
            } else {
                "has no cache lifetime".into()
            };
            let finding = finding![request, format!(" {lifetime} ({})", format_bytes(request.transferred))];
            Some((request, request.transferred * (1.0 - hit_rate(seconds)), finding))
        })
        .collect();
    if wasted.is_empty() {
        // A cached response still has its lifetime, but one that was only confirmed need not.
        let hidden = |request: &Request| {
            request.is_static() && request.response.as_ref().is_some_and(|response| response.status_code == 304)
        };
        return context.nothing_found(hidden, "Every static file is cached for long, or opts out of caching.");
    }
    waste(context, format!("Repeat visits will fetch {} again.", count(wasted.len(), "static file")), wasted)
}

/// In seconds; zero if none is given. `None` if it is long enough, or if the server opted out on purpose.
fn short_lifetime(request: &Request) -> Option<f64> {
    let response = request.response.as_ref().filter(|response| matches!(response.status_code, 200 | 203 | 206))?;
    response.headers.as_ref()?;
    let control =
        request.header("cache-control").or_else(|| request.header("pragma")).unwrap_or_default().to_ascii_lowercase();
    let directives: HashMap<_, _> = control
        .split(',')
        .map(|directive| directive.trim().split_once('=').unwrap_or((directive.trim(), "")))
        .collect();
    if ["no-cache", "no-store", "must-revalidate", "private"].iter().any(|name| directives.contains_key(name)) {
        return None;
    }
    let seconds =
        match (directives.get("max-age").and_then(|age| age.trim().parse::<f64>().ok()), request.header("expires")) {
            (Some(seconds), _) => seconds,
            (None, Some(date)) => {
                let expires = httpdate::parse_http_date(&date).ok()?.duration_since(UNIX_EPOCH).ok()?;
                expires.as_secs_f64() - response.response_time / 1e3
            }
            (None, None) => return Some(0.0),
        };
    (seconds > 0.0 && seconds < LONG_LIFETIME_S).then_some(seconds)
}

fn hit_rate(seconds: f64) -> f64 {
    let hours = seconds / 3600.0;
    REVISIT_HOURS.windows(2).map(|step| ((hours - step[0]) / (step[1] - step[0])).clamp(0.0, 1.0) / 10.0).sum()
}

fn format_lifetime(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.0} h", seconds / 3600.0),
        _ => format!("{:.0} days", seconds / 86_400.0),
    }
}

pub fn modern_http(context: &Context<'_>) -> Outcome {
    let mut by_origin: HashMap<String, Vec<&Request>> = HashMap::new();
    for &request in &context.scope.requests {
        let old = request.response.as_ref().is_some_and(|response| {
            !response.from_service_worker
                && (response.protocol.starts_with("http/1") || response.protocol.starts_with("http/0"))
        });
        if !old {
            continue;
        }
        let Ok(url) = Url::parse(request.url()) else { continue };
        // Development servers seldom speak anything newer, and it says nothing of production.
        let local = url
            .host_str()
            .is_some_and(|host| matches!(host, "localhost" | "127.0.0.1" | "[::1]") || host.ends_with(".localhost"));
        if !local {
            by_origin.entry(url.origin().ascii_serialization()).or_default().push(request);
        }
    }
    by_origin
        .retain(|_, requests| requests.iter().filter(|request| request.is_static()).count() >= CONNECTIONS_PER_ORIGIN);
    if by_origin.is_empty() {
        let hidden = |request: &Request| request.was_spared() && request.is_static();
        return context.nothing_found(hidden, "No origin but localhost serves six or more static files over HTTP/1.");
    }
    let mut origins: Vec<_> = by_origin.into_iter().collect();
    origins.sort_by(|a, b| b.1.len().cmp(&a.1.len()).then_with(|| a.0.cmp(&b.0)));
    let waited_ms = |request: &Request| ((request.sent_at() - request.redirected) / 1e3).max(0.0);
    let mut findings = Vec::new();
    for (origin, requests) in &origins {
        findings.push(finding![
            Part::Url(origin.into()),
            format!(" served {} over HTTP/1", count(requests.len(), "request"))
        ]);
        let mut listed = HashSet::new();
        let distinct = requests.iter().filter(|request| listed.insert(request.url()));
        findings.extend(
            distinct.map(|&request| finding![request, format!(" waited {}", format_ms(waited_ms(request)))].nested(1)),
        );
    }
    let waits = origins.iter().flat_map(|(_, requests)| requests).map(|&request| (request, waited_ms(request)));
    Outcome::new(
        State::Failed,
        format!("Requests to {} share a few HTTP/1 connections.", count(origins.len(), "origin")),
        findings,
    )
    .saving(context.savings_from_time(waits))
}
