//! Giving files to a page.

use tabscope_interact::upload::Uploaded;
use tabscope_page::{Interruption, Outcome, element};

use super::conclusion::conclude;
use crate::acting::interrupted;
use crate::action::UploadFile;
use crate::prelude::*;

pub async fn upload_file(cx: Cx, page: Arc<Page>, args: UploadFile) -> Result {
    let mut paths = Vec::new();
    for path in &args.file_paths {
        paths.push(cx.files().to_upload(path)?);
    }
    let verb = match cx
        .give_input(&page, async {
            tabscope_interact::upload::files(&element::to_act_on(&page, &args.uid).await?, &paths).await
        })
        .await?
    {
        Outcome::Interrupted(it @ Interruption { was_delivered: false, .. }) => {
            return Err(interrupted(it, "it got the file"));
        }
        Outcome::Done(Uploaded::Dropped) | Outcome::Unverified(Uploaded::Dropped) => "dropped on the element",
        Outcome::Done(Uploaded::ToInput) | Outcome::Unverified(Uploaded::ToInput) | Outcome::Interrupted(_) => {
            "uploaded"
        }
    };
    let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    conclude(&cx, &page, &format!("File {verb} from {}.", names.join(", ")), args.include_snapshot).await
}
