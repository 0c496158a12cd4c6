use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;
use tokio::time::timeout;

use super::Element;
use crate::Result;
use crate::cdp::dom::SetFileInputFiles;
use crate::cdp::page::{FileChooserOpened, SetInterceptFileChooserDialog};
use crate::page::OnDrop;

const CHOOSER_TIMEOUT: Duration = Duration::from_secs(2);

impl Element {
    /// Gives the files to a file input, or to the chooser that a click on this element opens.
    pub async fn upload(&self, files: &[PathBuf]) -> Result<()> {
        self.page.watch(&self.frame).await;
        let session = &self.frame.session;
        // Pages hide their file inputs as a rule, so one need not be reachable.
        let (backend_node_id, multiple) = match self.related("fileInputOf", json!([])).await? {
            Some(input) => {
                let multiple: Option<bool> = input.call("takesSeveralFiles", json!([])).await?;
                (input.backend_node_id().await?, multiple.ok_or_else(|| self.refusal("It is disabled."))?)
            }
            None => self.open_chooser().await?,
        };
        if files.len() > 1 && !multiple {
            return Err(self.refusal(format!("It takes one file, not {}.", files.len())));
        }
        let files = files.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        self.page.note_input();
        self.page.note_delivery(true);
        session.call(SetFileInputFiles { files, backend_node_id }).await?;
        Ok(())
    }

    /// Gives the input whose chooser a click opens, and whether it takes several files.
    async fn open_chooser(&self) -> Result<(i64, bool)> {
        let session = &self.frame.session;
        let (opened, mut choosers) = tokio::sync::mpsc::channel(1);
        let _listener = self.page.listen(move |_, event| {
            event.parse::<FileChooserOpened>().into_iter().for_each(|chooser| _ = opened.try_send(chooser));
        });
        let _restore = OnDrop(|| session.call(SetInterceptFileChooserDialog { enabled: false }).ignore());
        session.call(SetInterceptFileChooserDialog { enabled: true }).await?;
        self.click(1).await?;
        let chooser = timeout(self.page.stretch(CHOOSER_TIMEOUT), choosers.recv()).await.ok().flatten();
        let input = chooser.and_then(|it| Some((it.backend_node_id?, it.mode == "selectMultiple")));
        input.ok_or_else(|| self.refusal("It is no file input, and the click on it opened none."))
    }
}
