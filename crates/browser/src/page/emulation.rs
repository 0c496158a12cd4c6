//! Pretending to be another device, network or place; and the size of the window.

use std::collections::BTreeMap;
use std::time::Duration;

use futures::future::try_join_all;
use serde::Serialize;
use serde_json::json;

use super::guards::GuardCommands;
use super::{Page, network_rules};
use crate::cdp::browser::{GetWindowForTarget, NewBounds, SetContentsSize, SetWindowBounds};
use crate::cdp::emulation::{
    ClearDeviceMetricsOverride, ClearGeolocationOverride, MediaFeature, ScreenOrientation, SetCpuThrottlingRate,
    SetDeviceMetricsOverride, SetEmulatedMedia, SetGeolocationOverride, SetLocaleOverride, SetTimezoneOverride,
    SetTouchEmulationEnabled,
};
use crate::cdp::network::{
    EmulateNetworkConditions, NetworkConditions, OverrideNetworkState, SetExtraHttpHeaders, SetUserAgentOverride,
};
use crate::cdp::{Done, Pending, Session};
use crate::{Error, Feature, Result};

#[derive(Clone, Default, PartialEq)]
pub struct Emulation {
    pub network: Option<NetworkProfile>,
    pub cpu_slowdown: Option<f64>,
    /// Latitude and longitude.
    pub geolocation: Option<(f64, f64)>,
    pub user_agent: Option<String>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    /// `screen` or `print`.
    pub media_type: Option<String>,
    /// CSS media features, such as `prefers-color-scheme`.
    pub media: BTreeMap<&'static str, String>,
    pub viewport: Option<Viewport>,
    /// Sent to every site. [`Page::set_credentials`] takes those that must not be.
    pub extra_headers: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Viewport {
    pub device_scale_factor: f64,
    pub is_mobile: bool,
    pub has_touch: bool,
    pub is_landscape: bool,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct NetworkProfile {
    pub name: &'static str,
    pub(super) latency_ms: f64,
    /// Bytes a second, down and up.
    pub(super) throughput: (f64, f64),
    /// How much longer to wait for things.
    wait_factor: f64,
}

impl NetworkProfile {
    /// The presets of DevTools.
    pub const ALL: [Self; 5] = [
        Self { name: "Offline", latency_ms: 0.0, throughput: (-1.0, -1.0), wait_factor: 1.0 },
        Self { name: "Slow 3G", latency_ms: 2000.0, throughput: (50_000.0, 50_000.0), wait_factor: 10.0 },
        Self { name: "Fast 3G", latency_ms: 562.5, throughput: (180_000.0, 84_375.0), wait_factor: 5.0 },
        Self { name: "Slow 4G", latency_ms: 562.5, throughput: (180_000.0, 84_375.0), wait_factor: 2.5 },
        Self { name: "Fast 4G", latency_ms: 165.0, throughput: (1_012_500.0, 168_750.0), wait_factor: 1.0 },
    ];
}

impl Page {
    pub fn emulation(&self) -> Emulation {
        self.state.lock().emulation.clone()
    }

    /// `duration`, made longer by as much as the page is throttled.
    pub fn stretch(&self, duration: Duration) -> Duration {
        let emulation = &self.state.lock().emulation;
        duration.mul_f64(
            emulation.cpu_slowdown.unwrap_or(1.0) * emulation.network.map_or(1.0, |network| network.wait_factor),
        )
    }

    /// Replaces the whole emulation, without reloading the page. Every setting is sent, so this also undoes what
    /// another client of the browser has changed.
    pub async fn emulate(&self, emulation: Emulation) -> Result<()> {
        let earlier = self.emulation();
        if emulation.geolocation.is_some() != earlier.geolocation.is_some() || emulation.geolocation.is_some() {
            self.permit_geolocation(emulation.geolocation.is_some()).await;
        }
        let session = self.session()?;
        if let Err(error) = try_join_all(self.apply(&emulation, &session, false)).await {
            // What was tried counts as in force for the moment, so that it is undone too.
            self.state.lock().emulation = emulation;
            self.apply(&earlier, &session, false).into_iter().for_each(Pending::ignore);
            self.state.lock().emulation = earlier;
            return Err(match error {
                _ if error.says("Invalid timezone") => {
                    Error::other("That timezone is unknown. Write it like Europe/Berlin.")
                }
                _ if error.says("already in effect") => Error::other(
                    "Another tab in the same process has a locale or a timezone. Reset it there, or open this page with isolatedContext.",
                ),
                _ => error.into(),
            });
        }
        // Only the main session counts: a frame may be going, and a worker may be stopped.
        let frames = self.frame_sessions().into_iter().skip(1).map(|session| (session, false));
        for (session, is_worker) in frames.chain(self.worker_sessions().into_iter().map(|session| (session, true))) {
            self.apply(&emulation, &session, is_worker).into_iter().for_each(Pending::ignore);
        }
        self.update(|state| state.emulation = emulation);
        Ok(())
    }

    /// For a session that is still paused, and so cannot be awaited. It is sent only what differs from the usual.
    pub(super) fn emulate_from_start(&self, session: &Session, is_worker: bool, guards: &mut GuardCommands) {
        let (emulation, policy) = (self.emulation(), &self.browser.settings.policy);
        let is_plain = emulation == Emulation::default();
        if (!is_plain || policy.has_patterns()) && self.has_network_rules() {
            guards.call(network_rules::command(policy, emulation.network));
        }
        let is_main_frame = !is_worker && self.state.lock().sessions.is_main(session);
        if !is_plain {
            self.apply_overrides(&emulation, session, is_worker).into_iter().for_each(Pending::ignore);
        } else if let Some(metrics) = self.metrics(None).filter(|_| is_main_frame) {
            session.call(metrics).ignore();
        }
    }

    /// Sends every setting to one session.
    fn apply(&self, emulation: &Emulation, session: &Session, is_worker: bool) -> Vec<Pending<Done>> {
        let rules = network_rules::command(&self.browser.settings.policy, emulation.network);
        let rules = self.has_network_rules().then(|| session.call(rules));
        rules.into_iter().chain(self.apply_overrides(emulation, session, is_worker)).collect()
    }

    fn has_network_rules(&self) -> bool {
        self.browser.release().has(Feature::NetworkRules)
    }

    /// Sends every setting but the network rules.
    fn apply_overrides(&self, emulation: &Emulation, session: &Session, is_worker: bool) -> Vec<Pending<Done>> {
        let NetworkConditions { offline, latency, download_throughput, upload_throughput, .. } =
            network_rules::conditions(emulation.network);
        let mut answers = vec![
            // The older command throttles as well.
            if self.has_network_rules() {
                session.call(OverrideNetworkState { offline, latency, download_throughput, upload_throughput })
            } else {
                session.call(EmulateNetworkConditions { offline, latency, download_throughput, upload_throughput })
            },
            session.call(SetExtraHttpHeaders { headers: emulation.extra_headers.clone() }),
            session.call(SetUserAgentOverride {
                user_agent: emulation.user_agent.clone().unwrap_or_default(),
                accept_language: emulation.locale.clone(),
            }),
        ];
        if is_worker {
            return answers;
        }
        let features =
            emulation.media.iter().map(|(name, value)| MediaFeature { name, value: value.clone() }).collect();
        answers.extend([
            session.call(SetCpuThrottlingRate { rate: emulation.cpu_slowdown.unwrap_or(1.0) }),
            session.call(SetEmulatedMedia { media: emulation.media_type.clone(), features }),
            session.call(SetTouchEmulationEnabled { enabled: emulation.viewport.is_some_and(|it| it.has_touch) }),
        ]);
        // Tabs in one process share these two, and the browser refuses a tab that would undo another's.
        let earlier = self.emulation();
        if emulation.locale.is_some() || earlier.locale.is_some() {
            answers.push(session.call(SetLocaleOverride { locale: emulation.locale.clone() }));
        }
        if emulation.timezone.is_some() || earlier.timezone.is_some() {
            answers.push(
                session.call(SetTimezoneOverride { timezone_id: emulation.timezone.clone().unwrap_or_default() }),
            );
        }
        if self.state.lock().sessions.is_main(session) {
            answers.push(self.apply_metrics(session, emulation.viewport));
            answers.push(match emulation.geolocation {
                Some((latitude, longitude)) => {
                    session.call(SetGeolocationOverride { latitude, longitude, accuracy: 1.0 })
                }
                None => session.call(ClearGeolocationOverride {}),
            });
        }
        answers
    }

    fn apply_metrics(&self, session: &Session, viewport: Option<Viewport>) -> Pending<Done> {
        match self.metrics(viewport) {
            Some(metrics) => session.call(metrics),
            None => session.call(ClearDeviceMetricsOverride {}),
        }
    }

    /// Of the viewport, in CSS pixels.
    pub async fn size(&self) -> Result<(u32, u32)> {
        // A phone's viewport grows with content that is too wide.
        match self.emulation().viewport {
            Some(viewport) => Ok((viewport.width, viewport.height)),
            None => self.call_isolated(&self.main_frame()?, "() => [innerWidth, innerHeight]", json!([])).await,
        }
    }

    /// Sets a size without noting it. `None` brings the page's own back.
    pub(crate) fn override_size(&self, size: Option<(u32, u32)>) -> Result<Pending<Done>> {
        let (session, viewport) = (self.session()?, self.emulation().viewport);
        let Some((width, height)) = size else { return Ok(self.apply_metrics(&session, viewport)) };
        Ok(session.call(SetDeviceMetricsOverride { width, height, ..self.metrics(viewport).unwrap_or_default() }))
    }

    /// `None` if the page takes the size of its window.
    fn metrics(&self, viewport: Option<Viewport>) -> Option<SetDeviceMetricsOverride> {
        let Some(Viewport { width, height, device_scale_factor, is_mobile, is_landscape, .. }) = viewport else {
            let (width, height) = self.state.lock().fixed_size?;
            return Some(SetDeviceMetricsOverride { width, height, ..Default::default() });
        };
        let (kind, angle) = if is_landscape { ("landscapePrimary", 90) } else { ("portraitPrimary", 0) };
        let screen_orientation = Some(ScreenOrientation { kind, angle });
        Some(SetDeviceMetricsOverride { width, height, device_scale_factor, mobile: is_mobile, screen_orientation })
    }

    /// Gives the page this size. Returns false if the window could not take it, and the viewport is emulated instead.
    pub async fn resize(&self, width: u32, height: u32) -> Result<bool> {
        let (session, frame) = (self.session()?, self.main_frame()?);
        let viewport = self.update(|state| {
            state.fixed_size = None;
            state.emulation.viewport = state.emulation.viewport.map(|viewport| Viewport { width, height, ..viewport });
            state.emulation.viewport
        });
        let mut by_window = false;
        if viewport.is_none() {
            session.call(ClearDeviceMetricsOverride {}).await?;
            by_window = self.resize_window(width, height).await.is_ok()
                && self.call_in(&frame, "reachesSize", json!([width, height])).await?;
            self.update(|state| state.fixed_size = (!by_window).then_some((width, height)));
        }
        self.apply_metrics(&session, viewport).await?;
        Ok(by_window)
    }

    pub(super) async fn resize_window(&self, width: u32, height: u32) -> Result<()> {
        let root = self.browser.session();
        let window = root.call(GetWindowForTarget { target_id: self.target_id.clone() }).await?;
        let window_id = window.window_id;
        if window.bounds.window_state != "normal" {
            root.call(SetWindowBounds { window_id, bounds: NewBounds { window_state: "normal" } }).await?;
        }
        root.call(SetContentsSize { window_id, width, height }).await?;
        Ok(())
    }
}
