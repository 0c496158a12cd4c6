//! What every reply says of its page: notices, emulation and an open dialog.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use tabscope_page::{Page, loading};
use tabscope_recording as recording;
use tabscope_reply::{Data, Section, Text, Untrusted, data, phrase};
use tabscope_workspace::{Notice, Workspace};

use super::effects::Effects;
use crate::context::Cx;
use crate::names::HANDLE_DIALOG;
use crate::output::Answer;
use crate::sentences;

#[derive(Default, Serialize)]
struct Status {
    #[serde(skip)]
    lines: Vec<Untrusted>,
    #[serde(flatten)]
    data: Data,
}

impl Section for Status {
    fn render(&self, out: &mut Text) {
        self.lines.iter().for_each(|line| out.line(line));
    }
}

impl Status {
    fn add(&mut self, key: &str, value: impl Serialize, line: impl Into<Untrusted>) {
        self.set(key, value);
        self.lines.push(line.into());
    }

    fn set(&mut self, key: &str, value: impl Serialize) {
        self.data = Data::merge([std::mem::take(&mut self.data), data!({key: value})]);
    }

    fn add_notices(&mut self, notices: Vec<Notice>) {
        let notes: Vec<_> = notices.into_iter().filter_map(sentences::notice).collect();
        self.lines.extend(notes.iter().map(|note| phrase!("Note: {}", note)));
        if !notes.is_empty() {
            self.set("notes", notes);
        }
    }

    fn add_emulation(&mut self, page: &Page) {
        let emulation = page.emulation();
        if let Some(network) = emulation.network {
            let timeout = loading::time_limit(page).as_millis() as u64;
            self.add("networkConditions", network.name, format!("Emulating network conditions: {}", network.name));
            self.add("navigationTimeout", timeout, format!("Default navigation timeout set to {timeout} ms"));
        }
        if let Some((latitude, longitude)) = emulation.geolocation {
            let line = format!("Emulating geolocation: latitude={latitude}, longitude={longitude}");
            self.add("geolocation", json!({"latitude": latitude, "longitude": longitude}), line);
        }
        if let Some(viewport) = emulation.viewport {
            let tags = [
                (viewport.is_mobile, ",mobile"),
                (viewport.has_touch, ",touch"),
                (viewport.is_landscape, ",landscape"),
            ];
            let tags: String = tags.iter().filter(|(is_set, _)| *is_set).map(|(_, tag)| *tag).collect();
            let scale =
                Some(viewport.device_scale_factor).filter(|scale| *scale != 1.0).map(|scale| format!("x{scale}"));
            let line = format!(
                "Emulating viewport: {}x{}{}{tags}",
                viewport.width,
                viewport.height,
                scale.unwrap_or_default()
            );
            self.add("viewport", json!(viewport), line);
        }
        if let Some(agent) = emulation.user_agent {
            self.add("userAgent", agent.clone(), format!("Emulating user agent: {agent}"));
        }
        let places =
            [("locale", &emulation.locale), ("timezone", &emulation.timezone), ("media", &emulation.media_type)];
        for (key, value) in places.into_iter().filter_map(|(key, value)| Some((key, value.clone()?))) {
            self.add(key, value.clone(), format!("Emulating {key}: {value}"));
        }
        if let Some(rate) = emulation.cpu_slowdown {
            self.add("cpuThrottlingRate", rate, format!("Emulating CPU throttling: {rate}x slowdown"));
        }
        let features = [
            ("prefers-color-scheme", "colorScheme", "color scheme"),
            ("forced-colors", "forcedColors", "forced colors"),
            ("prefers-contrast", "prefersContrast", "contrast preference"),
            ("prefers-reduced-motion", "prefersReducedMotion", "reduced motion preference"),
        ];
        for (feature, key, words) in features {
            emulation
                .media
                .get(feature)
                .into_iter()
                .for_each(|value| self.add(key, value.clone(), format!("Emulating {words}: {value}")));
        }
    }

    fn add_recording(&mut self, cx: &Cx, page: &Arc<Page>) {
        let Some(actions) = cx.first_action(page).and_then(|first| recording::actions_since(page, first)) else {
            return;
        };
        let (first, last) = (*actions.start(), *actions.end());
        match (recording::is_recorded(page), recording::is_on(page)) {
            (true, _) if first == last => self.add("action", last, format!("Recorded as action {last}.")),
            (true, _) => self.add("action", last, format!("Recorded as action {first} to action {last}.")),
            (false, true) => self.lines.push("Nothing is recorded until a new document loads. Reload the page.".into()),
            (false, false) => {}
        }
        if !cx.is_step() {
            self.lines.extend(sentences::untouched(&recording::take_untouched(page)));
        }
    }

    fn add_dialog(&mut self, cx: &Cx, page: &Page) {
        let Some(dialog) = page.dialog() else { return };
        self.lines.push("# Open dialog".into());
        let default = Some(&dialog.default_prompt)
            .filter(|it| !it.is_empty())
            .map(|it| phrase!(" (default value: {})", it.clip(2000).quoted()));
        let line = phrase!("{}: {}{}.", &dialog.kind, &dialog.message, default.unwrap_or_default());
        self.add(
            "dialog",
            data!({"type": dialog.kind, "message": dialog.message, "defaultValue": dialog.default_prompt}),
            line,
        );
        self.lines
            .extend(cx.offers(HANDLE_DIALOG).then(|| phrase!("Call {HANDLE_DIALOG} to handle it before continuing.")));
    }
}

pub async fn add_status(answer: &mut Answer, cx: &Cx, workspace: Option<&Workspace>, page: Option<&Arc<Page>>) {
    let mut status = Status::default();
    if !cx.is_step() {
        status.add_notices(workspace.map(Workspace::take_notices).unwrap_or_default());
    }
    let mut effects = None;
    if let Some((workspace, page)) = workspace.zip(page.filter(|page| !page.has_ended())) {
        // A call that passes the lane by must not take the effects of the one that is in it.
        if cx.tells_effects() && (cx.first_action(page).is_some() || cx.holds(page) || page.lane().is_empty()) {
            effects = Some(Effects::gather(workspace, page, cx.first_action(page), answer).await);
        }
        status.add_recording(cx, page);
        if !cx.is_step() {
            status.add_emulation(page);
            status.add_dialog(cx, page);
        }
    }
    answer.reply.status.push(cx.part(&status));
    answer.reply.status.extend(effects.map(|effects| cx.part(&effects)));
}
