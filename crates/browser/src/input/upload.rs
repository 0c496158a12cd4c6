use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::timeout;

use super::Element;
use crate::Result;
use crate::page::OnDrop;

const CHOOSER_TIMEOUT: Duration = Duration::from_secs(2);

impl Element {
    /// Gives the files to a file input, or to the chooser that a click on this element opens.
    pub async fn upload(&self, files: &[PathBuf]) -> Result<()> {
        self.page.watch(&self.frame).await;
        let session = &self.frame.session;
        // Pages hide their file inputs as a rule, so one need not be reachable.
        let (mut params, multiple) = match self.related("fileInputOf", json!([])).await? {
            Some(input) => {
                let multiple: Option<bool> = input.call("takesSeveralFiles", json!([])).await?;
                (
                    json!({"backendNodeId": input.backend_node_id().await?}),
                    multiple.ok_or_else(|| self.refusal("It is disabled."))?,
                )
            }
            None => {
                let chooser = self.open_chooser().await?;
                (json!({"backendNodeId": chooser["backendNodeId"]}), chooser["mode"] == "selectMultiple")
            }
        };
        if files.len() > 1 && !multiple {
            return Err(self.refusal(format!("It takes one file, not {}.", files.len())));
        }
        params["files"] = files.iter().map(|path| path.to_string_lossy()).collect();
        self.page.note_input();
        session.run("DOM.setFileInputFiles", params).await?;
        Ok(())
    }

    async fn open_chooser(&self) -> Result<Value> {
        let session = &self.frame.session;
        let (opened, mut choosers) = tokio::sync::mpsc::channel(1);
        let _listener = self.page.listen(move |_, event| {
            if event.method == "Page.fileChooserOpened" {
                let _ = opened.try_send(event.parse::<Value>());
            }
        });
        let _restore = OnDrop(|| session.send("Page.setInterceptFileChooserDialog", json!({"enabled": false})));
        session.run("Page.setInterceptFileChooserDialog", json!({"enabled": true})).await?;
        self.click(1).await?;
        let chooser = timeout(self.page.stretch(CHOOSER_TIMEOUT), choosers.recv()).await.ok().flatten().flatten();
        chooser
            .filter(|it| it["backendNodeId"].is_i64())
            .ok_or_else(|| self.refusal("It is no file input, and the click on it opened none."))
    }
}
