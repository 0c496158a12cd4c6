//! Installing and launching web apps.

use tabscope_page::loading;
use tabscope_platform::pwa::{App, OsState};
use url::Url;

use super::whole_browser::whole_browser;
use crate::families::page_list::add_pages;
use crate::prelude::*;

pub static CATEGORY: Category =
    Category::new("Web apps", "categoryPwa", false, "Offer the tools for installed web apps (PWAs)");

pub fn tools() -> Vec<Tool> {
    let state = "Give an installed web app's badge count and file handlers.";
    vec![
        Tool::new("install_pwa", &CATEGORY, "Install a web app.", install).deadline(90),
        Tool::new("launch_pwa", &CATEGORY, "Open an installed web app as a page.", launch).deadline(90),
        Tool::new("get_os_app_state", &CATEGORY, state, os_state).read_only().deadline(90),
        Tool::new("uninstall_pwa", &CATEGORY, "Remove a web app and close its windows.", uninstall).deadline(90),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum DisplayMode {
    Standalone,
    Browser,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Install {
    /// The manifest's id, or else its start_url, as a full URL
    manifest_id: String,
    /// A page that links the manifest, or a signed web bundle
    install_url_or_bundle_url: String,
    /// Its own window, or a tab
    display_mode: Option<DisplayMode>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Launch {
    manifest_id: String,
    /// Within the app's scope; by default its start page
    url: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Named {
    manifest_id: String,
}

async fn app(cx: &Cx, manifest_id: &str) -> Result<App> {
    Ok(App::new(whole_browser(cx).await?, manifest_id)?)
}

async fn install(cx: Cx, args: Install) -> Result {
    let app = app(&cx, &args.manifest_id).await?;
    let address = args.install_url_or_bundle_url.trim();
    if let Some(url) = Url::parse(address).ok().filter(|url| url.scheme() == "file") {
        // Chrome reads a bundle for us, so the limits of file tools hold.
        let path = FilePath::from_url(url.as_str());
        cx.files().open(&path.ok_or_else(|| Failure::new("That URL names no file on this machine."))?)?;
    }
    let mode = args.display_mode.map(|mode| match mode {
        DisplayMode::Standalone => "standalone",
        DisplayMode::Browser => "browser",
    });
    app.install(address, mode).await?;
    cx.say(format_args!("Installed the app {}.", clip(&args.manifest_id, 300)));
    Ok(())
}

async fn launch(cx: Cx, args: Launch) -> Result {
    let page = app(&cx, &args.manifest_id).await?.launch(args.url.as_deref()).await?;
    let workspace = cx.workspace().await?;
    workspace.pages();
    workspace.select(&page);
    cx.set_page(&page);
    if loading::scheme_once_loaded(&page).await.is_some_and(|scheme| scheme == "chrome-error:") {
        let policy = &page.chrome().policy();
        let failure = policy.refusal_of(&page.url()).map_or_else(
            || {
                Failure::new(phrase!("{} did not load.", page.url().clip(300)))
                    .next("Check that its server runs, then reload the page.")
            },
            Failure::from,
        );
        return Err(failure.after(format_args!("The app's window opened as page {}, but shows an error.", page.id())));
    }
    cx.say(format_args!("Launched the app as page {}.", page.id()));
    add_pages(&cx).await
}

async fn os_state(cx: Cx, args: Named) -> Result {
    cx.add(AppState { os_app_state: app(&cx, &args.manifest_id).await?.os_state().await? });
    Ok(())
}

async fn uninstall(cx: Cx, args: Named) -> Result {
    app(&cx, &args.manifest_id).await?.uninstall().await?;
    cx.say(format_args!("Uninstalled the app {}.", clip(&args.manifest_id, 300)));
    Ok(())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AppState {
    os_app_state: OsState,
}

impl Section for AppState {
    fn render(&self, out: &mut Text) {
        let OsState { badge_count, file_handlers } = &self.os_app_state;
        out.line("## OS app state");
        out.line(format_args!("Badge count: {badge_count}"));
        out.line(format_args!("File handlers: {}", file_handlers.len()));
        for handler in file_handlers {
            let kinds =
                handler.accepts.iter().map(|it| format!("{} ({})", it.media_type, it.file_extensions.join(" ")));
            out.line(phrase!("- {} opens {}", &handler.action, kinds.collect::<Vec<_>>().join(", ")));
        }
    }
}
