//! Pretending to be another device, network or place; and the size of the window.

use futures::future::try_join_all;
use tabscope_cdp::browser::{GetWindowForTarget, NewBounds, SetContentsSize, SetWindowBounds};
use tabscope_cdp::emulation::{
    ClearDeviceMetricsOverride, ClearGeolocationOverride, MediaFeature, ScreenOrientation, SetCpuThrottlingRate,
    SetDeviceMetricsOverride, SetEmulatedMedia, SetGeolocationOverride, SetLocaleOverride, SetTimezoneOverride,
    SetTouchEmulationEnabled,
};
use tabscope_cdp::network::{
    EmulateNetworkConditions, NetworkConditions, OverrideNetworkState, SetExtraHttpHeaders, SetUserAgentOverride,
};
use tabscope_cdp::{Done, Pending, Session};
use tabscope_chrome::guards::GuardCommands;
use tabscope_chrome::{Capability, network_rules};
use tabscope_injected as js;

use crate::{Emulation, Error, Page, Result, Viewport, permissions, workers, world};

/// Replaces the whole emulation, without reloading the page. Every setting is sent, so this also undoes what
/// another client of the browser has changed.
pub async fn emulate(page: &Page, emulation: Emulation) -> Result<()> {
    let earlier = page.emulation();
    if emulation.geolocation.is_some() || earlier.geolocation.is_some() {
        permissions::permit_geolocation(page, emulation.geolocation.is_some()).await;
    }
    let session = page.session()?;
    if let Err(error) = try_join_all(apply(page, &emulation, &session, false)).await {
        // What was tried counts as in force for the moment, so that it is undone too.
        page.state.lock().emulation = emulation;
        apply(page, &earlier, &session, false).into_iter().for_each(Pending::ignore);
        page.state.lock().emulation = earlier;
        return Err(match error {
            _ if error.says("Invalid timezone") => Error::UnknownTimezone,
            _ if error.says("already in effect") => Error::OverrideInUse,
            _ => error.into(),
        });
    }
    // Only the main session counts: a frame may be going, and a worker may be stopped.
    let frames = page.frame_sessions().into_iter().skip(1).map(|session| (session, false));
    for (session, is_worker) in frames.chain(workers::sessions(page).into_iter().map(|session| (session, true))) {
        apply(page, &emulation, &session, is_worker).into_iter().for_each(Pending::ignore);
    }
    page.update(|state| state.emulation = emulation);
    Ok(())
}

/// For a session that is still paused, and so cannot be awaited. It is sent only what differs from the usual.
pub(crate) fn set_from_start(page: &Page, session: &Session, is_worker: bool, guards: &mut GuardCommands) {
    let (emulation, policy) = (page.emulation(), page.chrome().policy());
    let is_plain = emulation == Emulation::default();
    if (!is_plain || policy.has_patterns()) && page.chrome().can(Capability::NetworkRules) {
        guards.call(network_rules::command(policy, emulation.network));
    }
    let is_main_frame = !is_worker && page.state.lock().sessions.is_main(session);
    if !is_plain {
        apply_overrides(page, &emulation, session, is_worker).into_iter().for_each(Pending::ignore);
    } else if is_main_frame && let Some(metrics) = metrics(page, None) {
        session.call(metrics).ignore();
    }
}

/// Sends every setting to one session.
fn apply(page: &Page, emulation: &Emulation, session: &Session, is_worker: bool) -> Vec<Pending<Done>> {
    let rules = network_rules::command(page.chrome().policy(), emulation.network);
    let rules = page.chrome().can(Capability::NetworkRules).then(|| session.call(rules));
    rules.into_iter().chain(apply_overrides(page, emulation, session, is_worker)).collect()
}

/// Sends every setting but the network rules.
fn apply_overrides(page: &Page, emulation: &Emulation, session: &Session, is_worker: bool) -> Vec<Pending<Done>> {
    let NetworkConditions { offline, latency, download_throughput, upload_throughput, .. } =
        network_rules::conditions(emulation.network);
    let mut answers = vec![
        // The older command throttles as well.
        if page.chrome().can(Capability::NetworkRules) {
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
    let features = emulation.media.iter().map(|(name, value)| MediaFeature { name, value: value.clone() }).collect();
    answers.extend([
        session.call(SetCpuThrottlingRate { rate: emulation.cpu_slowdown.unwrap_or(1.0) }),
        session.call(SetEmulatedMedia { media: emulation.media_type.clone(), features }),
        session.call(SetTouchEmulationEnabled { enabled: emulation.viewport.is_some_and(|it| it.has_touch) }),
    ]);
    // Tabs in one process share these two, and the browser refuses a tab that would undo another's.
    let earlier = page.emulation();
    if emulation.locale.is_some() || earlier.locale.is_some() {
        answers.push(session.call(SetLocaleOverride { locale: emulation.locale.clone() }));
    }
    if emulation.timezone.is_some() || earlier.timezone.is_some() {
        answers.push(session.call(SetTimezoneOverride { timezone_id: emulation.timezone.clone().unwrap_or_default() }));
    }
    if page.state.lock().sessions.is_main(session) {
        answers.push(apply_metrics(page, session, emulation.viewport));
        answers.push(match emulation.geolocation {
            Some((latitude, longitude)) => session.call(SetGeolocationOverride { latitude, longitude, accuracy: 1.0 }),
            None => session.call(ClearGeolocationOverride {}),
        });
    }
    answers
}

fn apply_metrics(page: &Page, session: &Session, viewport: Option<Viewport>) -> Pending<Done> {
    match metrics(page, viewport) {
        Some(metrics) => session.call(metrics),
        None => session.call(ClearDeviceMetricsOverride {}),
    }
}

/// Of the viewport, in CSS pixels.
pub async fn size(page: &Page) -> Result<(u32, u32)> {
    // A phone's viewport grows with content that is too wide.
    match page.emulation().viewport {
        Some(viewport) => Ok((viewport.width, viewport.height)),
        None => world::call(page, &page.main_frame()?, js::window_size()).await,
    }
}

/// Sets a size without noting it. `None` brings the page's own back.
pub fn override_size(page: &Page, size: Option<(u32, u32)>) -> Result<Pending<Done>> {
    let (session, viewport) = (page.session()?, page.emulation().viewport);
    let Some((width, height)) = size else { return Ok(apply_metrics(page, &session, viewport)) };
    Ok(session.call(SetDeviceMetricsOverride { width, height, ..metrics(page, viewport).unwrap_or_default() }))
}

/// `None` if the page takes the size of its window.
fn metrics(page: &Page, viewport: Option<Viewport>) -> Option<SetDeviceMetricsOverride> {
    let Some(Viewport { width, height, device_scale_factor, is_mobile, is_landscape, .. }) = viewport else {
        let (width, height) = page.state.lock().fixed_size?;
        return Some(SetDeviceMetricsOverride { width, height, ..Default::default() });
    };
    let (kind, angle) = if is_landscape { ("landscapePrimary", 90) } else { ("portraitPrimary", 0) };
    let screen_orientation = Some(ScreenOrientation { kind, angle });
    Some(SetDeviceMetricsOverride { width, height, device_scale_factor, mobile: is_mobile, screen_orientation })
}

/// Gives the page this size. Returns false if the window could not take it, and the viewport is emulated instead.
pub async fn resize(page: &Page, width: u32, height: u32) -> Result<bool> {
    let (session, frame) = (page.session()?, page.main_frame()?);
    let viewport = page.update(|state| {
        state.fixed_size = None;
        state.emulation.viewport = state.emulation.viewport.map(|viewport| Viewport { width, height, ..viewport });
        state.emulation.viewport
    });
    let mut by_window = false;
    if viewport.is_none() {
        session.call(ClearDeviceMetricsOverride {}).await?;
        by_window = resize_window(page, width, height).await.is_ok()
            && world::call(page, &frame, js::reaches_size(width, height)).await?;
        page.update(|state| state.fixed_size = (!by_window).then_some((width, height)));
    }
    apply_metrics(page, &session, viewport).await?;
    Ok(by_window)
}

pub(crate) async fn resize_window(page: &Page, width: u32, height: u32) -> Result<()> {
    let root = page.chrome().session();
    let window = root.call(GetWindowForTarget { target_id: page.target_id.clone() }).await?;
    let window_id = window.window_id;
    if window.bounds.window_state != "normal" {
        root.call(SetWindowBounds { window_id, bounds: NewBounds { window_state: "normal" } }).await?;
    }
    root.call(SetContentsSize { window_id, width, height }).await?;
    Ok(())
}
