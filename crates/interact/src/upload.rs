//! Gives files to a page.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tabscope_cdp::dom::SetFileInputFiles;
use tabscope_cdp::input::DispatchDragEvent;
use tabscope_cdp::page::{FileChooserOpened, SetInterceptFileChooserDialog};
use tabscope_chrome::{OnDrop, script};
use tabscope_injected as js;
use tabscope_page::{Element, action, loading, world};
use tokio::time::sleep;

use crate::aim::{self, Purpose};
use crate::click;
use crate::error::{Refusal, Result, refusal};
use crate::transcript::{self, Gesture};

/// Beyond the timers and requests that the click starts.
const CHOOSER_TIMEOUT: Duration = Duration::from_millis(700);
const COPY: u8 = 1;

pub enum Uploaded {
    ToInput,
    /// The page took a drop of them.
    Dropped,
}

/// What a file input takes.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Takes {
    is_disabled: bool,
    several: bool,
    folder: bool,
}

/// Gives the files to a file input, or to the chooser that a click on this element opens, or else drops them on it.
pub async fn files(element: &Element, paths: &[PathBuf]) -> Result<Uploaded> {
    action::watch(&element.page, &element.frame).await;
    let mut files = Vec::new();
    for path in paths {
        files.push(element.page.chrome().share_file(path).await?);
    }
    // Pages hide their file inputs as a rule, so one need not be reachable.
    let backend_node_id = match element.related(js::file_input_of()).await? {
        Some(input) => {
            transcript::note_on(&input, Gesture::Files).await?;
            input.backend_node_id().await?
        }
        None => match open_chooser(element).await? {
            Some(FileChooserOpened { backend_node_id: Some(input), .. }) => input,
            _ if drop_files(element, &files).await? => return Ok(Uploaded::Dropped),
            Some(_) => {
                return Err(refusal(element, Refusal::OpensFilePicker));
            }
            None => {
                return Err(refusal(element, Refusal::TakesNoFiles));
            }
        },
    };
    let world = world::enter(&element.page, &element.frame).await?;
    let takes: String = script::parse(world.call_on_node(js::watch_file_input(), backend_node_id).await?)?;
    let takes: Takes = serde_json::from_str(&takes).map_err(script::unexpected)?;
    let folders = paths.iter().filter(|path| path.is_dir()).count();
    let problem = match takes {
        Takes { is_disabled: true, .. } => Some(Refusal::FileInputDisabled),
        Takes { folder: true, .. } => ((folders, paths.len()) != (1, 1)).then_some(Refusal::TakesOneFolder),
        _ if folders > 0 => Some(Refusal::TakesNoFolder),
        Takes { several, .. } => (paths.len() > 1 && !several).then_some(Refusal::TakesOneFile { given: paths.len() }),
    };
    if let Some(problem) = problem {
        return Err(refusal(element, problem));
    }
    action::note_input(&element.page);
    action::note_delivery(&element.page, true);
    element.frame.session.call(SetFileInputFiles { files, backend_node_id }).await?;
    if takes.folder {
        loading::unless_leaving(
            &element.page,
            world::call::<()>(&element.page, &element.frame, js::when_folder_is_listed()),
        )
        .await;
    }
    Ok(Uploaded::ToInput)
}

async fn open_chooser(element: &Element) -> Result<Option<FileChooserOpened>> {
    let session = &element.frame.session;
    let (opened, mut choosers) = tokio::sync::mpsc::channel(1);
    let _listener = element.page.listen(move |_, event| {
        event.parse::<FileChooserOpened>().into_iter().for_each(|chooser| _ = opened.try_send(chooser));
    });
    let _restore = OnDrop(|| session.call(SetInterceptFileChooserDialog { enabled: false }).ignore());
    session.call(SetInterceptFileChooserDialog { enabled: true }).await?;
    click::once(element).await?;
    let quiet = async {
        action::await_reactions(&element.page).await;
        sleep(element.page.stretch(CHOOSER_TIMEOUT)).await;
    };
    Ok(tokio::select! { chooser = choosers.recv() => chooser, () = quiet => None })
}

/// Gives whether the page took them. Where it takes no drop, none is made: the browser would open the file.
async fn drop_files(element: &Element, files: &[String]) -> Result<bool> {
    let (at, session) = (aim::reach(element, Purpose::Point).await?, element.page.session()?);
    let data = json!({"items": [], "files": files, "dragOperationsMask": COPY});
    let send = |kind| session.call(DispatchDragEvent { kind, x: at.x, y: at.y, data: data.clone() });
    element.call::<()>(js::watch_drop()).await?;
    let cancel = OnDrop(|| send("dragCancel").ignore());
    for kind in ["dragEnter", "dragOver", "dragOver"] {
        send(kind).await?;
        element.next_frame().await?;
    }
    if !element.call::<bool>(js::accepts_drop()).await? {
        return Ok(false);
    }
    cancel.cancel();
    transcript::note(&element.page, || Gesture::Drop);
    action::note_input(&element.page);
    action::note_delivery(&element.page, true);
    send("drop").await?;
    let refusal = loading::unless_leaving(&element.page, element.call::<Option<String>>(js::drop_refusal())).await;
    Ok(!matches!(refusal, Some(Ok(Some(_)))))
}
