//! The list of pages, with which several replies end.

use tabscope_page::targets;

use crate::prelude::*;
use crate::sections::Pages;

/// Ends the reply with the list of pages, except within steps.
pub async fn add_pages(cx: &Cx) -> Result {
    if cx.is_step() { Ok(()) } else { list_pages(cx.clone(), NoArguments {}).await }
}

pub async fn list_pages(cx: Cx, _: NoArguments) -> Result {
    let workspace = cx.workspace().await?;
    targets::refresh(&*workspace.browser().await?).await?;
    cx.add(Pages::of(workspace));
    add_extension_workers(&cx).await;
    Ok(())
}

#[derive(Serialize)]
struct ListedWorker {
    id: String,
    url: Untrusted,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Workers {
    extension_service_workers: Vec<ListedWorker>,
}

impl Section for Workers {
    const LIST: Option<&'static str> = Some("## Extension Service Workers");

    fn render(&self, out: &mut Text) {
        out.line("## Extension Service Workers");
        self.extension_service_workers.iter().for_each(|worker| out.line(phrase!("{}: {}", &worker.id, &worker.url)));
    }
}

/// Adds the service workers of extensions after the list of pages.
async fn add_extension_workers(cx: &Cx) {
    if cx.options().on(&EXTENSIONS.switch)
        && let Ok(workspace) = cx.workspace().await
    {
        let listed =
            |worker: &Arc<Page>| ListedWorker { id: format!("sw-{}", worker.id()), url: worker.url().clip(300) };
        let workers: Vec<_> = workspace.extension_workers().iter().map(listed).collect();
        if !workers.is_empty() {
            cx.add(Workers { extension_service_workers: workers });
        }
    }
}
