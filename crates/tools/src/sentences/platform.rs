//! The errors of extensions, web apps, recordings and the tools that pages offer.

use tabscope_platform::{Attempt, Error};
use tabscope_reply::clip;

use crate::failure::Failure;

pub const WEB_APPS_NEED_LAUNCH: &str = "Chrome manages web apps only for the program that launched it, not over a \
    debugging port. Leave out --browserUrl, --wsEndpoint, --autoConnect and --webdriverUrl.";
const SWITCH_WEBMCP_ON: &str = "Use Chrome 149 or later, started with --enable-features=WebMCP.";
const ALLOW_EXTENSIONS: &str =
    "Use Chrome 147 or later, launched by tabscope or started with --enable-unsafe-extension-debugging.";

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let not_loaded = |why: &str| Self::new(format!("The extension was not loaded. {why}"));
        match error {
            Error::Page(error) => error.into(),
            Error::Refused { attempt, message, is_unsupported } => refused(attempt, &message, is_unsupported),
            Error::NotATab { page } => Self::new(format!("Page {page} is not a tab of a browser window.")).next("Select one that is."),
            Error::WindowStaysBlank => Self::new("The window opened, but its page has not begun to load.").next("Check the app's server."),
            Error::NotLaunched => Self::new(WEB_APPS_NEED_LAUNCH),
            Error::UnknownApp { manifest_id } => {
                Self::new(format!("No installed app has the manifest id {:?}.", clip(&manifest_id, 200)))
                    .next("Install it first, or give the id that it was installed with.")
            }
            Error::ExtensionRemoved => Self::new("Chrome removed the extension at once.").next("Check its policies."),
            Error::ExtensionReadsFiles => {
                not_loaded("An unpacked extension can read any local file, which --fileNavigations=false cannot prevent.")
                    .next("Use a server without that flag.")
            }
            Error::ManifestUnreadable(why) => {
                not_loaded(&format!("URL guards need to check its manifest.json, which cannot be read: {why}."))
                    .next("Give the folder that holds it, as plain JSON without comments.")
            }
            Error::UnguardedPermissions(names) => {
                not_loaded(&format!("URL guards cannot cover what it may do with: {}.", names.join(", "))).next(
                    "Take that out of the manifest's permissions and optional_permissions, or use a server without \
                     --blockedUrlPattern and --allowedUrlPattern.",
                )
            }
            Error::NoPicture => Self::new("The page draws nothing to record.").next("Bring it to the front, and try again."),
            Error::VideoUnwritable(why) => Self::new(format!("Cannot write the video: {why}.")),
            Error::FfmpegDoesNotRun { program, why } => Self::new(format!("Cannot run {}: {why}.", program.display())).next(
                "Install ffmpeg or name it with --experimentalFfmpegPath; without --experimentalScreencast, Chrome's \
                 own recorder is used.",
            ),
            Error::FfmpegLost(why) => Self::new(format!("ffmpeg failed: {why}.")),
            Error::FfmpegFailed { status, said } => Self::new(format!("ffmpeg failed ({status}): {said}")),
            Error::WebMcpOff => Self::new("WebMCP is switched off in this browser.").next(SWITCH_WEBMCP_ON),
            Error::WebMcpInsecure => Self::new("WebMCP is only for pages on https or localhost."),
            Error::ToolFrameGone => Self::new("The tool's frame has gone.").next("List the tools again."),
            Error::ToolsMisdescribed(why) => Self::new(format!("The page describes its tools wrongly: {why}.")),
            Error::ElementInInnerFrame { uid } => {
                Self::new(format!("{uid} is in an inner frame.")).next("The page's tools take its own elements.")
            }
            Error::NavigatedDuringTool => Self::new("The page navigated before the tool had a result."),
        }
    }
}

/// Puts Chrome's refusal between what was tried and what to do about it.
fn refused(attempt: Attempt, message: &str, is_unsupported: bool) -> Failure {
    let fail = |tried: &str, next: &str| {
        Failure::new(format!("Cannot {tried}: {}.", message.trim_end_matches('.'))).next(next)
    };
    let of_extension = |tried: &str, next: &str| fail(tried, if is_unsupported { ALLOW_EXTENSIONS } else { next });
    match attempt {
        Attempt::InstallApp => fail(
            "install the app",
            "The page must load and link a manifest, and manifestId must be that manifest's id (or else its start_url) \
             as a full URL.",
        ),
        Attempt::SetDisplayMode => fail("set the display mode", "The app is installed without it."),
        Attempt::ReadAppState => fail("read the app's state", "Install it again."),
        Attempt::LaunchApp => fail("launch the app", "Leave url out for its start page."),
        Attempt::UninstallApp => fail("uninstall the app", "Remove it in chrome://apps."),
        Attempt::ListExtensions => of_extension("list extensions", "See them in chrome://extensions."),
        Attempt::LoadExtension(folder) => {
            of_extension(&format!("load {}", folder.display()), "Give the folder that holds a valid manifest.json.")
        }
        Attempt::UninstallExtension => of_extension("uninstall the extension", "Remove it in chrome://extensions."),
        Attempt::TriggerAction => of_extension("trigger the action", "Check that the extension is enabled."),
        Attempt::AddAuthenticator => {
            fail("add that authenticator", "The page has no virtual one now. Try other options.")
        }
        Attempt::Record => fail(
            "record with Chrome's recorder",
            "Use Chrome 153 or later, or start the server with --experimentalScreencast to record with ffmpeg.",
        ),
        Attempt::UseWebMcp => fail("use WebMCP", SWITCH_WEBMCP_ON),
        Attempt::RunTool => fail("run the tool", "List the tools again."),
    }
}
