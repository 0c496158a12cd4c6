//! Installing and driving unpacked extensions.

use std::path::Path;

use tabscope_page::{Browser, loading};
use tabscope_platform::extensions::{self, Extension, Worker};

use super::whole_browser::whole_browser;
use crate::families::page_list::add_pages;
use crate::prelude::*;

const INSTALL_EXTENSION: &str = "install_extension";

pub fn tools() -> Vec<Tool> {
    let trigger = "Press an extension's toolbar button over the selected page. A popup or side panel opens as a page.";
    vec![
        Tool::new(INSTALL_EXTENSION, &EXTENSIONS, "Install an unpacked extension.", install).deadline(90),
        Tool::new("list_extensions", &EXTENSIONS, "List the unpacked extensions.", list).read_only().deadline(90),
        Tool::new("reload_extension", &EXTENSIONS, "Load an extension again from its folder.", reload).deadline(90),
        Tool::new("trigger_extension_action", &EXTENSIONS, trigger, trigger_action).deadline(90),
        Tool::new("uninstall_extension", &EXTENSIONS, "Remove an unpacked extension.", uninstall).deadline(90),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct InFolder {
    /// The folder that holds manifest.json
    path: FilePath,
}

#[derive(Deserialize, JsonSchema)]
struct ById {
    id: String,
}

async fn install(cx: Cx, args: InFolder) -> Result {
    let browser = whole_browser(&cx).await?;
    load(&cx, &browser, &cx.files().resolve(&args.path)?, "installed").await
}

async fn reload(cx: Cx, args: ById) -> Result {
    let (browser, extension) = find(&cx, &args.id).await?;
    load(&cx, &browser, &extension.path, "reloaded").await
}

async fn load(cx: &Cx, browser: &Browser, folder: &Path, done: &str) -> Result {
    let (extension, worker) = extensions::load(browser, folder).await?;
    cx.say(format_args!("Extension {done}. Id: {}", extension.id));
    match worker {
        Worker::None => Ok(()),
        Worker::Running(worker) => {
            cx.workspace().await?.extension_workers();
            cx.say(format_args!("Its service worker is sw-{}.", worker.id()));
            Ok(())
        }
        Worker::Failed(error) => Err(Failure::new("The extension's service worker did not start.")
            .next("Check that its script exists and throws nothing at the top level, then call reload_extension.")
            .details(error.map(|error| error.clip(500)))),
    }
}

async fn list(cx: Cx, _: NoArguments) -> Result {
    cx.add(Extensions { extensions: extensions::list(&*whole_browser(&cx).await?).await? });
    Ok(())
}

async fn trigger_action(cx: Cx, args: ById) -> Result {
    let (_, extension) = find(&cx, &args.id).await?;
    let workspace = cx.workspace().await?;
    let page = workspace.selected().ok_or_else(|| Failure::new("No page found.").next("Open one first."))?;
    cx.set_page(&page);
    let opened = extension.trigger(&page).await?;
    cx.say(format_args!("Extension action triggered for {} over page {}.", extension.id, page.id()));
    let Some(view) = opened else { return Ok(()) };
    loading::scheme_once_loaded(&view).await;
    workspace.pages();
    cx.say(format_args!("It opened page {}.", view.id()));
    add_pages(&cx).await
}

async fn uninstall(cx: Cx, args: ById) -> Result {
    let (browser, extension) = find(&cx, &args.id).await?;
    extension.uninstall(&browser).await?;
    cx.say(format_args!("Extension uninstalled. Id: {}", extension.id));
    Ok(())
}

async fn find(cx: &Cx, id: &str) -> Result<(Arc<Browser>, Extension)> {
    let browser = whole_browser(cx).await?;
    let all = extensions::list(&browser).await?;
    let missing = Failure::new(format!("No unpacked extension has the id {}.", quoted(&clip(id, 60))));
    match all.iter().find(|extension| extension.id == id.trim()) {
        Some(extension) => Ok((browser, extension.clone())),
        None if all.is_empty() => Err(missing.next(format!("Call {INSTALL_EXTENSION} first."))),
        None => Err(missing.next("Those installed:").details(all.iter().map(line))),
    }
}

fn line(Extension { id, name, version, path, enabled }: &Extension) -> Untrusted {
    let state = if *enabled { "Enabled" } else { "Disabled" };
    phrase!("id={id} {} v{version} {state} {}", name.clip(100).quoted(), path.display())
}

#[derive(Serialize)]
struct Extensions {
    extensions: Vec<Extension>,
}

impl Section for Extensions {
    const LIST: Option<&'static str> = Some("## Extensions");

    fn render(&self, out: &mut Text) {
        out.line("## Extensions");
        self.extensions.iter().for_each(|extension| out.line(line(extension)));
        if self.extensions.is_empty() {
            out.line("No unpacked extension is installed.");
        }
    }
}
