use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::sleep;

use super::Element;
use super::aim::Purpose;
use crate::cdp::dom::SetFileInputFiles;
use crate::cdp::input::DispatchDragEvent;
use crate::cdp::page::{FileChooserOpened, SetInterceptFileChooserDialog};
use crate::page::OnDrop;
use crate::transcript::Gesture;
use crate::{Result, script};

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

impl Element {
    /// Gives the files to a file input, or to the chooser that a click on this element opens, or else drops them on it.
    pub async fn upload(&self, paths: &[PathBuf]) -> Result<Uploaded> {
        self.page.watch(&self.frame).await;
        let mut files = Vec::new();
        for path in paths {
            files.push(match &self.page.browser().webdriver {
                Some(session) => session.upload(path).await?,
                None => path.to_string_lossy().into_owned(),
            });
        }
        // Pages hide their file inputs as a rule, so one need not be reachable.
        let backend_node_id = match self.related("fileInputOf", json!([])).await? {
            Some(input) => {
                input.note_gesture(Gesture::Files).await?;
                input.backend_node_id().await?
            }
            None => match self.open_chooser().await? {
                Some(FileChooserOpened { backend_node_id: Some(input), .. }) => input,
                _ if self.drop_files(&files).await? => return Ok(Uploaded::Dropped),
                Some(_) => {
                    return Err(self.refusal(
                        "It opens the picker of the File System Access API (showOpenFilePicker), which Chrome lets no program answer. \
                        Use a file input or a drop zone, if the page has one.",
                    ));
                }
                None => {
                    return Err(self.refusal("It is no file input, the click on it opened none, and it takes no drop."));
                }
            },
        };
        let world = self.page.enter_world(&self.frame).await?;
        let takes: String = script::parse(world.call_with_node("watchFileInput", &[], backend_node_id).await?)?;
        let takes: Takes = serde_json::from_str(&takes).map_err(script::unexpected)?;
        let folders = paths.iter().filter(|path| path.is_dir()).count();
        let problem = match takes {
            Takes { is_disabled: true, .. } => Some("It is disabled.".into()),
            Takes { folder: true, .. } => ((folders, paths.len()) != (1, 1)).then(|| "It takes one folder.".into()),
            _ if folders > 0 => Some("It takes files, not a folder. Give the files in it.".into()),
            Takes { several, .. } => {
                (paths.len() > 1 && !several).then(|| format!("It takes one file, not {}.", paths.len()))
            }
        };
        problem.map_or(Ok(()), |problem| Err(self.refusal(problem)))?;
        self.page.note_input();
        self.page.note_delivery(true);
        self.frame.session.call(SetFileInputFiles { files, backend_node_id }).await?;
        if takes.folder {
            self.page.unless_leaving(self.page.call_in::<()>(&self.frame, "whenFolderIsListed", json!([]))).await;
        }
        Ok(Uploaded::ToInput)
    }

    async fn open_chooser(&self) -> Result<Option<FileChooserOpened>> {
        let session = &self.frame.session;
        let (opened, mut choosers) = tokio::sync::mpsc::channel(1);
        let _listener = self.page.listen(move |_, event| {
            event.parse::<FileChooserOpened>().into_iter().for_each(|chooser| _ = opened.try_send(chooser));
        });
        let _restore = OnDrop(|| session.call(SetInterceptFileChooserDialog { enabled: false }).ignore());
        session.call(SetInterceptFileChooserDialog { enabled: true }).await?;
        self.click_once().await?;
        let quiet = async {
            self.page.await_reactions().await;
            sleep(self.page.stretch(CHOOSER_TIMEOUT)).await;
        };
        Ok(tokio::select! { chooser = choosers.recv() => chooser, () = quiet => None })
    }

    /// Gives whether the page took them. Where it takes no drop, none is made: the browser would open the file.
    async fn drop_files(&self, files: &[String]) -> Result<bool> {
        let (at, session) = (self.reach(Purpose::Point).await?, self.page.session()?);
        let data = json!({"items": [], "files": files, "dragOperationsMask": COPY});
        let send = |kind| session.call(DispatchDragEvent { kind, x: at.x, y: at.y, data: data.clone() });
        self.call::<()>("watchDrop", json!([])).await?;
        let cancel = OnDrop(|| send("dragCancel").ignore());
        for kind in ["dragEnter", "dragOver", "dragOver"] {
            send(kind).await?;
            self.next_frame().await?;
        }
        if !self.call::<bool>("acceptsDrop", json!([])).await? {
            return Ok(false);
        }
        cancel.cancel();
        self.page.note_gesture(|| Gesture::Drop);
        self.page.note_input();
        self.page.note_delivery(true);
        send("drop").await?;
        Ok(!matches!(self.page.unless_leaving(self.call("wasDropped", json!([]))).await, Some(Ok(false))))
    }
}
