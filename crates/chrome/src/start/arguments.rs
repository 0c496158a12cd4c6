//! Chrome's command line.

use std::path::Path;

use crate::{Policy, Switches};

const DEFAULTS: &[&str] = &[
    // No traffic but the pages' own.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-update",
    "--disable-crash-reporter",
    "--disable-domain-reliability",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-pings",
    // Nothing that waits for a person.
    "--disable-default-apps",
    "--disable-hang-monitor",
    "--disable-infobars",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    "--no-default-browser-check",
    "--no-first-run",
    // A tab in the background works like the one in front.
    "--allow-pre-commit-input",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-ipc-flooding-protection",
    "--disable-renderer-backgrounding",
    "--disable-component-extensions-with-background-pages",
    "--disable-dev-shm-usage",
    "--enable-automation",
    "--force-color-profile=srgb",
    // chrome-devtools-mcp encrypts the shared profile's cookies with these keys; other keys would sign people out.
    "--password-store=basic",
    "--use-mock-keychain",
];

const FEATURES_OFF: &[&str] = &[
    "AutofillServerCommunication",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Translate",
    // Pages of one site would share a process, and so each other's hangs.
    "ProcessPerSiteUpToMainFrameThreshold",
    // Each of these starts a renderer for a piece of the toolbar.
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
];

/// What speculation rules prefetch or prerender passes by interception and network rules. With room for no active
/// prefetch, the browser's queue never starts one. The headless shell, which has no preferences, obeys this too.
const NO_PREFETCH: &str = "--enable-features=PrefetchSchedulerTesting:\
    kPrefetchSchedulerTestingActiveSetSizeLimitForBase/0/kPrefetchSchedulerTestingActiveSetSizeLimitForBurst/0";

/// For a browser that we start ourselves.
pub fn for_launch(launch: &Switches, policy: &Policy, profile: &Path, no_sandbox: bool) -> Vec<String> {
    let mut args = vec![format!("--user-data-dir={}", profile.display())];
    if no_sandbox && !launch.dropped_args.iter().any(|arg| arg == "--no-sandbox") {
        args.push("--no-sandbox".into());
    }
    args.extend(switches(launch, policy));
    args.push("--remote-debugging-pipe=cbor".into());
    if args.iter().all(|arg| arg.starts_with('-')) {
        args.push("about:blank".into());
    }
    args
}

/// Those that hold whoever starts the browser.
pub fn switches(launch: &Switches, policy: &Policy) -> Vec<String> {
    let mut args: Vec<String> = DEFAULTS.iter().map(|&arg| arg.to_owned()).collect();
    args.push(format!("--disable-features={}", FEATURES_OFF.join(",")));
    args.extend(launch.features.iter().map(|feature| format!("--enable-features={feature}")));
    args.push(if launch.extensions { "--enable-unsafe-extension-debugging" } else { "--disable-extensions" }.into());
    if launch.headless {
        args.extend(
            ["--headless=new", "--hide-scrollbars", "--mute-audio", "--screen-info={3840x2160}"].map(String::from),
        );
        args.push("--window-size=1280,860".into());
    }
    args.retain(|arg| !launch.dropped_args.iter().any(|dropped| dropped == arg || dropped == switch_name(arg)));
    if policy.has_patterns() {
        args.push(NO_PREFETCH.into());
    }
    args.extend(launch.proxy.iter().map(|proxy| format!("--proxy-server={proxy}")));
    args.extend(launch.extra_args.iter().cloned());
    // Chrome reads only the last of a repeated switch.
    for switch in ["--enable-features", "--disable-features"] {
        let repeats = args.extract_if(.., |arg| switch_name(arg) == switch);
        let lists: Vec<_> = repeats.filter_map(|arg| Some(arg.split_once('=')?.1.to_owned())).collect();
        if !lists.is_empty() {
            args.push(format!("{switch}={}", lists.join(",")));
        }
    }
    args
}

fn switch_name(arg: &str) -> &str {
    arg.split_once('=').map_or(arg, |(name, _)| name)
}
