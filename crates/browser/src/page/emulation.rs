//! Pretending to be another device, network or place; and the size of the window.

use std::collections::BTreeMap;
use std::time::Duration;

use futures::future::try_join_all;
use serde::Serialize;
use serde_json::{Value, json};

use super::Page;
use super::guards::GuardCommands;
use crate::Result;
use crate::cdp::Session;

#[derive(Clone, Default, PartialEq)]
pub struct Emulation {
    pub network: Option<NetworkProfile>,
    pub cpu_slowdown: Option<f64>,
    /// Latitude and longitude.
    pub geolocation: Option<(f64, f64)>,
    pub user_agent: Option<String>,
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
    latency_ms: f64,
    /// Bytes a second, down and up.
    throughput: (f64, f64),
    /// How much longer to wait for things.
    time_limit: f64,
}

impl NetworkProfile {
    /// The presets of DevTools.
    pub const ALL: [Self; 5] = [
        Self { name: "Offline", latency_ms: 0.0, throughput: (-1.0, -1.0), time_limit: 1.0 },
        Self { name: "Slow 3G", latency_ms: 2000.0, throughput: (50_000.0, 50_000.0), time_limit: 10.0 },
        Self { name: "Fast 3G", latency_ms: 562.5, throughput: (180_000.0, 84_375.0), time_limit: 5.0 },
        Self { name: "Slow 4G", latency_ms: 562.5, throughput: (180_000.0, 84_375.0), time_limit: 2.5 },
        Self { name: "Fast 4G", latency_ms: 165.0, throughput: (1_012_500.0, 168_750.0), time_limit: 1.0 },
    ];
}

type Command = (&'static str, Value);

impl Page {
    pub fn emulation(&self) -> Emulation {
        self.state.lock().emulation.clone()
    }

    /// `duration`, made longer by as much as the page is throttled.
    pub fn stretch(&self, duration: Duration) -> Duration {
        let emulation = &self.state.lock().emulation;
        duration.mul_f64(
            emulation.cpu_slowdown.unwrap_or(1.0) * emulation.network.map_or(1.0, |network| network.time_limit),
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
        let commands = self.commands(&emulation, &session, false);
        if let Err(error) = try_join_all(commands.into_iter().map(|(method, params)| session.run(method, params))).await
        {
            self.commands(&earlier, &session, false)
                .into_iter()
                .for_each(|(method, params)| session.send(method, params));
            return Err(error.into());
        }
        let frames = self.frame_sessions().into_iter().skip(1).map(|session| (session, false));
        for (session, is_worker) in frames.chain(self.worker_sessions().into_iter().map(|session| (session, true))) {
            self.commands(&emulation, &session, is_worker)
                .into_iter()
                .for_each(|(method, params)| session.send(method, params));
        }
        self.update(|state| state.emulation = emulation);
        Ok(())
    }

    /// Without the permission the page would never get the position.
    async fn permit_geolocation(&self, granted: bool) {
        let origin = url::Url::parse(&self.address()).map(|url| url.origin()).ok().filter(url::Origin::is_tuple);
        let mut params =
            json!({"permission": {"name": "geolocation"}, "setting": if granted { "granted" } else { "prompt" }});
        // In someone's own browser, other sites would get their real position.
        match origin {
            _ if self.browser.is_launched() => {}
            Some(origin) => params["origin"] = origin.ascii_serialization().into(),
            None => return,
        }
        let root = self.browser.session();
        let made: Value = root.call("Target.getBrowserContexts", json!({})).await.unwrap_or_default();
        if made["browserContextIds"].as_array().is_some_and(|ids| ids.iter().any(|id| id == &self.context_id)) {
            params["browserContextId"] = self.context_id.clone().into();
        }
        let _ = root.run("Browser.setPermission", params).await;
    }

    pub(super) fn emulate_from_start(&self, session: &Session, is_worker: bool, guards: &mut GuardCommands) {
        let emulation = self.emulation();
        let plain = emulation == Emulation::default();
        for (method, params) in self.commands(&emulation, session, is_worker) {
            if method == "Network.emulateNetworkConditionsByRule" && self.browser.settings.policy.has_patterns() {
                guards.send(method, params);
            } else if !plain || method == "Emulation.setDeviceMetricsOverride" {
                session.send(method, params);
            }
        }
    }

    fn commands(&self, emulation: &Emulation, session: &Session, is_worker: bool) -> Vec<Command> {
        let policy = &self.browser.settings.policy;
        let network = emulation.network;
        let offline = network.is_some_and(|network| network.name == "Offline");
        let (latency, (down, up)) = network.map_or((0.0, (-1.0, -1.0)), |it| (it.latency_ms, it.throughput));
        let conditions =
            json!({"offline": offline, "latency": latency, "downloadThroughput": down, "uploadThroughput": up});
        let rule = |pattern: &str| {
            let mut rule = conditions.clone();
            rule["urlPattern"] = pattern.into();
            rule
        };
        let rules = if network.is_some() || policy.has_patterns() { policy.network_rules(rule) } else { Vec::new() };
        let user_agent = json!({"userAgent": emulation.user_agent.as_deref().unwrap_or_default()});
        let mut commands = vec![
            ("Network.emulateNetworkConditionsByRule", json!({"matchedNetworkConditions": rules})),
            ("Network.overrideNetworkState", conditions.clone()),
            ("Network.setExtraHTTPHeaders", json!({"headers": emulation.extra_headers})),
            ("Network.setUserAgentOverride", user_agent),
        ];
        if is_worker {
            return commands;
        }
        let features: Vec<_> =
            emulation.media.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
        commands.extend([
            ("Emulation.setCPUThrottlingRate", json!({"rate": emulation.cpu_slowdown.unwrap_or(1.0)})),
            ("Emulation.setEmulatedMedia", json!({"features": features})),
            (
                "Emulation.setTouchEmulationEnabled",
                json!({"enabled": emulation.viewport.is_some_and(|it| it.has_touch)}),
            ),
        ]);
        if self.state.lock().sessions.is_main(session) {
            commands.push(self.metrics_command(emulation.viewport));
            commands.push(match emulation.geolocation {
                Some((latitude, longitude)) => (
                    "Emulation.setGeolocationOverride",
                    json!({"latitude": latitude, "longitude": longitude, "accuracy": 1}),
                ),
                None => ("Emulation.clearGeolocationOverride", json!({})),
            });
        }
        commands
    }

    fn metrics_command(&self, viewport: Option<Viewport>) -> Command {
        let metrics = match (viewport, self.state.lock().fixed_size) {
            (Some(it), _) => {
                let (kind, angle) = if it.is_landscape { ("landscapePrimary", 90) } else { ("portraitPrimary", 0) };
                json!({"width": it.width, "height": it.height, "deviceScaleFactor": it.device_scale_factor,
                    "mobile": it.is_mobile, "screenOrientation": {"type": kind, "angle": angle}})
            }
            (None, Some((width, height))) => {
                json!({"width": width, "height": height, "deviceScaleFactor": 0, "mobile": false})
            }
            (None, None) => return ("Emulation.clearDeviceMetricsOverride", json!({})),
        };
        ("Emulation.setDeviceMetricsOverride", metrics)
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
            session.run("Emulation.clearDeviceMetricsOverride", json!({})).await?;
            by_window = self.resize_window(width, height).await.is_ok()
                && self.call_in(&frame, "reachesSize", json!([width, height])).await?;
            self.update(|state| state.fixed_size = (!by_window).then_some((width, height)));
        }
        let (method, params) = self.metrics_command(viewport);
        session.run(method, params).await?;
        Ok(by_window)
    }

    pub(super) async fn resize_window(&self, width: u32, height: u32) -> Result<()> {
        let root = self.browser.session();
        let window: Value = root.call("Browser.getWindowForTarget", json!({"targetId": self.target_id})).await?;
        let id = &window["windowId"];
        if window["bounds"]["windowState"] != "normal" {
            root.run("Browser.setWindowBounds", json!({"windowId": id, "bounds": {"windowState": "normal"}})).await?;
        }
        root.run("Browser.setContentsSize", json!({"windowId": id, "width": width, "height": height})).await?;
        Ok(())
    }
}
