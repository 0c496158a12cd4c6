//! Why there is no browser, and what to do about it.

use tabscope_chrome::{
    Capability, Channel, EndpointRefusal, OLDEST_SUPPORTED, QUEUE_TIMEOUT, StartError, StartNotice, by_system,
};

use crate::failure::Failure;

const CONSENT: &str =
    "Check that the browser is running with remote debugging on, and accept its prompt if it shows one.";
const WRITABLE_TMPDIR: &str = "Point TMPDIR at a writable folder.";

/// What is lost without a capability, where tabscope has no other way.
const LOSSES: [(Capability, &str); 4] = [
    (Capability::NavigationStarts, "recording the address bar and the back button"),
    (Capability::InvalidationTracing, "tracing the cause of a layout shift"),
    (Capability::ClosedShadowRoots, "reading closed shadow roots"),
    (Capability::DurableBodies, "response bodies from before a navigation"),
];

pub(super) fn failure(error: StartError) -> Failure {
    let fail = |cause: String, fix: &str| Failure::new(cause).next(fix);
    match error {
        StartError::NotExecutable(path) => fail(
            format!("No executable file at {}.", path.display()),
            "Correct --executablePath, or leave it out to search the usual places.",
        ),
        StartError::NotInstalled(channel) => not_installed(channel),
        StartError::NoHomeFolder => fail("There is no home folder.".into(), "Pass --isolated or --userDataDir."),
        StartError::CannotMakeProfile { why } => {
            fail(format!("Cannot make a temporary profile: {why}."), WRITABLE_TMPDIR)
        }
        StartError::CannotWriteProfile { why } => {
            fail(format!("Cannot write to the temporary profile: {why}."), WRITABLE_TMPDIR)
        }
        StartError::ProfileInUse(folder) => fail(
            format!("The profile {} is in use by a browser that is already running.", folder.display()),
            "Close that browser and call again, or start the server with another --userDataDir or with --isolated.",
        ),
        StartError::CannotRun { program, why } => {
            fail(format!("Cannot run {}: {why}.", program.display()), "Name a working Chrome with --executablePath.")
        }
        StartError::Silent { program, status, said } => {
            let what = status.map_or("did not answer".to_owned(), |status| format!("ended at start ({status})"));
            let quote = if said.is_empty() { String::new() } else { format!(" It said: {said}") };
            fail(format!("{} {what}.{quote}", program.display()), fix_for_last_words(&said))
        }
        StartError::SocketRefused { place, why } => {
            fail(format!("Cannot connect to the browser at {place}: {why}."), CONSENT)
        }
        StartError::SocketNotAccepted { place, waited } => {
            fail(format!("The browser at {place} did not accept the connection in {} s.", waited.as_secs()), CONSENT)
        }
        StartError::NoDebuggingPort { address, why } => fail(
            format!("No debugging port answers at {address}: {why}."),
            "Start Chrome with --remote-debugging-port and a --user-data-dir of its own. For a browser where debugging \
             was switched on in chrome://inspect/#remote-debugging, use --autoConnect instead.",
        ),
        StartError::NotRunningOn(profile) => fail(
            format!("No browser with remote debugging on runs on the profile {}.", profile.display()),
            "Start Chrome, switch remote debugging on in chrome://inspect/#remote-debugging, and call again. For \
             another profile, pass --userDataDir.",
        ),
        StartError::NotDrivable(cause) => {
            let why = cause.map_or("it does not answer".into(), |cause| cause.to_string());
            fail(
                format!("Connected, but cannot drive the browser: {why}."),
                "Give the address of the whole browser (…/devtools/browser/…), not of one page.",
            )
        }
        StartError::TooOldForPatterns { product } => {
            let since = Capability::NetworkRules.since();
            fail(
                format!("URL patterns need Chrome {since} or later. In {product}, sockets would pass them by."),
                "Update the browser, or name another with --executablePath.",
            )
        }
        StartError::CannotAskEndpoint { why } => fail(format!("Cannot ask for a browser: {why}."), "Try again."),
        StartError::NoSession { place, refusal } => {
            fail(format!("The WebDriver endpoint at {place} gave no browser: {refusal}."), fix_for_endpoint(&refusal))
        }
        StartError::StillQueued { place } => fail(
            format!(
                "The WebDriver endpoint at {place} has given no browser in {QUEUE_TIMEOUT:?}: the grid may be full."
            ),
            "The request stays in its queue, so call again to go on waiting. Otherwise end a session there, or check \
             that a node offers the browser that --webdriverCapabilities asks for.",
        ),
        StartError::SessionUnreachable { place, why } => fail(
            format!("The WebDriver endpoint at {place} gave a browser that cannot be reached: {why}."),
            "It must be Chrome or Edge, behind a grid that offers se:cdp or a driver on this machine.",
        ),
    }
}

fn not_installed(channel: Channel) -> Failure {
    let sought = match channel {
        Channel::Stable => "Chrome, Chromium, Edge or Brave".to_owned(),
        channel => format!("Chrome of the {} channel", channel.name()),
    };
    let how = by_system([
        "on Debian: apt install chromium",
        "brew install --cask google-chrome",
        "winget install Google.Chrome",
    ]);
    Failure::new(format!("Found no {sought} in the usual places or on PATH."))
        .next(format!("Install one ({how}), or name it with --executablePath."))
}

fn fix_for_last_words(said: &str) -> &'static str {
    let has = |words: &[&str]| words.iter().any(|word| said.contains(word));
    if has(&["shared librar"]) {
        "Install the package that holds that library, or install the browser with the system's package manager."
    } else if has(&["Missing X server", "$DISPLAY", "platform failed to initialize"]) {
        "There is no display: start the server with --headless, or have its client pass DISPLAY on, as the snippet \
         from `tabscope config` does."
    } else if has(&["AppArmor", "apparmor", "No usable sandbox", "namespace"]) {
        "Chrome's sandbox needs user namespaces. Use a Chrome installed by the system's package manager, which comes \
         with an AppArmor profile; in a container that you trust, pass --chromeArg=--no-sandbox."
    } else if has(&["ProcessSingleton", "SingletonLock", "in use by another"]) {
        "The profile is in use or cannot be written. Close the other browser, or pass --isolated or another --userDataDir."
    } else {
        "Run that browser by hand to see why, or name another with --executablePath."
    }
}

fn fix_for_endpoint(refusal: &EndpointRefusal) -> &'static str {
    match refusal {
        EndpointRefusal::Unreachable(_) => "Check --webdriverUrl, and that the grid or driver is running.",
        // An example in the form of a whole URL would be masked.
        EndpointRefusal::Foreign(401 | 403) => "Give its credentials in --webdriverUrl: put USER:KEY@ before the host.",
        EndpointRefusal::Error { code, message } if code == "session not created" && message.contains("timed out") => {
            "The grid is full, or no node offers the browser that is asked for. Call again, end a session there, or \
             check --webdriverCapabilities."
        }
        EndpointRefusal::Error { code, .. } if code != "unknown command" => {
            "Check --webdriverCapabilities. A machine without a display needs --headless, and a driver that runs as \
             root needs --chromeArg=--no-sandbox."
        }
        _ => "Check the path in --webdriverUrl: some endpoints want /wd/hub.",
    }
}

/// `None` if a user loses nothing by it.
pub(super) fn notice(notice: StartNotice) -> Option<String> {
    Some(match notice {
        StartNotice::NoSandbox => {
            let text = "running as root, where Chrome has no sandbox, so it was started with --no-sandbox.";
            eprintln!("tabscope: {text}");
            text.into()
        }
        StartNotice::TemporaryProfile => {
            "another server is using the default profile, so this browser has a temporary one, without its sign-ins."
                .into()
        }
        StartNotice::Substitute(name) => format!("no Chrome was found, so this browser is {name}."),
        StartNotice::OldBrowser(major, lacking) => return shortcomings(major, &lacking),
    })
}

fn shortcomings(major: u32, lacking: &[Capability]) -> Option<String> {
    let lost = LOSSES.iter().filter(|(capability, _)| lacking.contains(capability));
    let lost: Vec<_> = lost.map(|(capability, what)| format!("{what} needs {}", capability.since())).collect();
    let support = match major {
        OLDEST_SUPPORTED.. => String::new(),
        _ => format!(", and {OLDEST_SUPPORTED} is the oldest that is supported"),
    };
    (!lost.is_empty()).then(|| format!("this browser is Chrome {major}{support}: {}.", lost.join("; ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lack_that_costs_a_user_nothing_is_not_told() {
        assert_eq!(shortcomings(147, &[Capability::NetworkRules]), None);
    }

    #[test]
    fn a_browser_that_is_too_old_is_told_so() {
        let told = shortcomings(120, &[Capability::ClosedShadowRoots]).unwrap();
        assert_eq!(
            told,
            "this browser is Chrome 120, and 131 is the oldest that is supported: reading closed shadow roots needs 140."
        );
    }
}
