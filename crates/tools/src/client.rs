//! What one client keeps between its calls.

use std::sync::Arc;

use tabscope_chrome::Slots;
use tabscope_reply::{Masker, Secrets};
use tabscope_workspace::{Witness, Workspace};

use crate::failure::Result;
use crate::files::{Files, OwnFiles, Scratch};
use crate::sign_in::secrets::SecretsFile;
use crate::{Folders, Options};

pub struct Client {
    pub workspace: Result<Workspace>,
    pub slots: Slots,
    scratch: Scratch,
    own_files: Arc<OwnFiles>,
    secrets: Arc<Secrets>,
}

impl Client {
    pub fn new(options: &Options, scratch: Scratch, workspace: impl FnOnce(Witness) -> Result<Workspace>) -> Self {
        let secrets = Arc::<Secrets>::default();
        let learner = Masker::new(secrets.clone(), true);
        // A page may show a secret before it has been typed. A file that has gone bad is reported when it is needed.
        SecretsFile::read(options).unwrap_or_default().teach(&learner);
        let workspace = workspace(Arc::new(move |text| learner.learn(text)));
        Self { workspace, slots: Slots::default(), scratch, own_files: Arc::default(), secrets }
    }

    pub fn masker(&self, masks_credentials: bool) -> Masker {
        Masker::new(self.secrets.clone(), masks_credentials)
    }

    pub fn files(&self, options: &Options, folders: &Folders) -> Files {
        Files::new(options, folders, self.scratch.clone(), self.own_files.clone())
    }

    pub async fn close(&self) {
        if let Ok(workspace) = &self.workspace {
            workspace.close().await;
        }
        self.slots.clear();
        self.scratch.clear();
    }
}
