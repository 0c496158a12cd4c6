//! Another device, network or place.

use std::collections::BTreeMap;

use tabscope_chrome::NetworkProfile;
use tabscope_intercept::Credentials;
use tabscope_page::action::{self, Wait};
use tabscope_page::permissions::{self, PERMISSIONS};
use tabscope_page::{Emulation, Viewport, emulation};
use tabscope_reply::may_be_credential_header;

use crate::acting::finished;
use crate::action::{Emulate, MAX_SIDE, ResizePage};
use crate::devices::DEVICES;
use crate::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::on_page(
            EMULATE,
            &EMULATION,
            "Set all emulation at once. What is left out is reset, except extraHttpHeaders.",
            emulate,
        )
        .access(Access::Act),
        Tool::on_page(RESIZE_PAGE, &EMULATION, "Set the size of the page's viewport.", resize_page).access(Access::Act),
    ]
}

fn parse_viewport(text: &str) -> Option<Viewport> {
    let mut parts = text.split(',').map(|part| part.trim().to_lowercase());
    let size = parts.next()?;
    let mut numbers = size.split(['x', '×']).map(str::trim);
    let mut side = || numbers.next()?.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let (width, height) = (side()?, side()?);
    let device_scale_factor =
        numbers.next().map_or(Some(1.0), |it| it.parse().ok().filter(|it| (0.1..=10.0).contains(it)))?;
    let tags: Vec<_> = parts.collect();
    let has = |tag: &str| tags.iter().any(|it| it == tag);
    let is_sound =
        numbers.next().is_none() && tags.iter().all(|tag| ["mobile", "touch", "landscape"].contains(&tag.as_str()));
    is_sound.then(|| Viewport {
        device_scale_factor,
        is_mobile: has("mobile"),
        has_touch: has("touch"),
        is_landscape: has("landscape"),
        width,
        height,
    })
}

fn parse_locale(text: &str) -> Option<String> {
    let tag = text.trim().replace('_', "-");
    let is_part = |part: &str| (2..=8).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphanumeric());
    (tag.split('-').all(is_part) && tag.find('-').unwrap_or(tag.len()) <= 3).then_some(tag)
}

fn parse_place(text: &str) -> Option<(f64, f64)> {
    let (latitude, longitude) = text.split_once(',')?;
    let degrees = |text: &str, limit: f64| text.trim().parse::<f64>().ok().filter(|degrees| degrees.abs() <= limit);
    degrees(latitude, 90.0).zip(degrees(longitude, 180.0))
}

/// Empty text counts as left out.
fn parsed<T>(text: Option<String>, parse: impl Fn(&str) -> Option<T>, form: &str) -> Result<Option<T>> {
    let text = text.filter(|text| !text.trim().is_empty());
    text.map(|text| parse(&text).ok_or_else(|| Failure::invalid_arguments(EMULATE, form))).transpose()
}

fn known_permissions(names: &[String]) -> Result<Vec<&'static str>> {
    let known: Option<_> = names.iter().map(|name| PERMISSIONS.into_iter().find(|it| it == name)).collect();
    let fault = || format!("permissions must be among {}", PERMISSIONS.join(", "));
    known.ok_or_else(|| Failure::invalid_arguments(EMULATE, &fault()))
}

async fn emulate(cx: Cx, page: Arc<Page>, args: Emulate) -> Result {
    let earlier = page.emulation();
    let media = [
        ("prefers-color-scheme", args.color_scheme),
        ("forced-colors", args.forced_colors),
        ("prefers-contrast", args.prefers_contrast),
        ("prefers-reduced-motion", args.prefers_reduced_motion.or(args.reduced_motion.then(|| "reduce".into()))),
    ];
    let device = DEVICES.iter().find(|device| args.device.as_deref() == Some(device.name));
    let permissions = known_permissions(&args.permissions)?;
    let split = |text: &str| {
        text.split_once(':')
            .filter(|_| !text.starts_with('{'))
            .map(|(user, password)| (user.to_owned(), password.to_owned()))
    };
    let account = parsed(args.http_credentials, split, "httpCredentials must be like USER:PASSWORD")?;
    let signs_in = account.is_some();
    let keeps_headers = args.extra_http_headers.is_none();
    let parse_headers = |text: &str| serde_json::from_str::<BTreeMap<String, String>>(text).ok();
    let headers =
        parsed(args.extra_http_headers, parse_headers, r#"extraHttpHeaders must be like {"X-Name": "value"}"#)?;
    let (credentials, headers): (BTreeMap<_, _>, _) =
        headers.into_iter().flatten().partition(|(name, value)| may_be_credential_header(name, value));
    credentials.iter().for_each(|(name, value)| cx.masker().learn_header(name, value));
    let credentials = Credentials::try_from(credentials)?;
    let emulation = Emulation {
        network: NetworkProfile::ALL
            .into_iter()
            .find(|profile| args.network_conditions.as_deref() == Some(profile.name)),
        cpu_slowdown: args.cpu_throttling_rate.filter(|rate| *rate > 1.0),
        geolocation: parsed(
            args.geolocation,
            parse_place,
            "geolocation must be like 48.85,2.35: within ±90, then ±180",
        )?,
        user_agent: args.user_agent.filter(|agent| !agent.is_empty()).or(device.map(|it| it.user_agent.into())),
        locale: parsed(args.locale, parse_locale, "locale must be like de or de-DE")?,
        timezone: args.timezone.filter(|zone| !zone.is_empty()),
        media_type: args.media,
        media: media
            .into_iter()
            .filter_map(|(feature, value)| Some((feature, value.filter(|it| it != "auto")?)))
            .collect(),
        viewport: parsed(
            args.viewport.filter(|it| !it.trim().is_empty()).or(device.map(|it| it.viewport.into())),
            parse_viewport,
            "viewport must be like 390x844 or 390x844x2,mobile,touch,landscape",
        )?,
        extra_headers: if keeps_headers { earlier.extra_headers.clone() } else { headers },
    };
    let device =
        |it: &Emulation| (it.user_agent.clone(), it.locale.clone(), it.viewport.is_some_and(|it| it.has_touch));
    let changes_device = device(&emulation) != device(&earlier) && !page.status().is_untouched;
    let work = async {
        action::note_setting(&page);
        permissions::check_grant(&page, &permissions)?;
        emulation::emulate(&page, emulation).await?;
        permissions::grant(&page, permissions).await?;
        tabscope_intercept::set_http_credentials(&page, account).await?;
        if keeps_headers { Ok(()) } else { tabscope_intercept::set_credentials(&page, credentials).await }
    };
    finished(cx.act(&page, Wait::ForFrame, work).await?, "the emulation was all in force")?;
    cx.say("Emulation configured successfully");
    let (names, site) = tabscope_intercept::credential_scope(&page);
    if !names.is_empty() {
        let site = site.as_deref().unwrap_or("the site that this page opens next");
        cx.say(format_args!("Sent only to {site}: {}.", names.join(", ")));
    }
    if signs_in {
        let origin = page.origin().unwrap_or("the origin that this page opens next".into());
        cx.say(format_args!("The HTTP credentials answer {origin} only."));
    }
    if changes_device {
        cx.say("The page was not reloaded. Reload it if it checks for touch, the language or the user agent only at start.");
    }
    Ok(())
}

async fn resize_page(cx: Cx, page: Arc<Page>, ResizePage { width, height }: ResizePage) -> Result {
    let work = async {
        action::note_setting(&page);
        emulation::resize(&page, width, height).await
    };
    let by_window = finished(cx.act(&page, Wait::ForFrame, work).await?, "it had its new size")?;
    let how = if by_window { "" } else { ", by emulation, not by the size of its window" };
    cx.say(format_args!("The page is now {width}x{height}{how}."));
    super::page_list::add_pages(&cx).await
}
