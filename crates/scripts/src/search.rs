//! Finds a line in the app's original files by a name, where no stack leads to it.

use std::sync::Arc;

use futures::future::join_all;
use tabscope_model::{Blame, Reveal};
use tabscope_source::{Location, Script, SourceFile, ends_with_path, find_component_tag, find_element_tag, is_library};
use tokio::time::timeout;

use crate::debuggers;
use crate::scripts::{Sources, TIMEOUT};

const MAX_SCRIPTS: usize = 300;

impl Sources<'_> {
    pub async fn blamed(self, blame: &Blame) -> Option<Location> {
        match blame {
            Blame::Definition { component } => self.search(None, |file| file.declaration_of(component)).await,
            Blame::Use { component, parent } => self.use_of(component, &format!("{parent}.vue")).await,
        }
    }

    /// The first tag for a component in a template.
    pub async fn use_of(self, component: &str, path: &str) -> Option<Location> {
        self.search(Some(path), |file| file.search(|text| find_component_tag(text, component))).await
    }

    /// The tag in a template that has more of `marks` in it than any other of its name.
    pub async fn tag_of(self, tag: &str, marks: &[String], path: &str) -> Option<Location> {
        self.search(Some(path), |file| file.search(|text| find_element_tag(text, tag, marks))).await
    }

    /// Where a variable of a file is declared, also by destructuring.
    pub async fn declaration_of(self, name: &str, path: &str) -> Option<Location> {
        self.search(Some(path), |file| file.declaration_of(name)).await
    }

    /// The scripts that were requested by a file's name, the newest first, if the network log has them all.
    async fn served_alone(self, name: &str) -> Option<Vec<Arc<Script>>> {
        let urls = self.script_requests().into_iter().rev().map(|request| request.url().reveal().into_owned());
        let urls: Vec<_> = urls.filter(|url| url.contains(name) && !is_library(url)).take(MAX_SCRIPTS).collect();
        let scripts: Option<Vec<_>> =
            join_all(urls.iter().map(|url| self.fetched(url, false))).await.into_iter().collect();
        scripts.filter(|scripts| !scripts.is_empty())
    }

    /// What `find` first gives for the newest version of the file at `path`, or of any of the app's files.
    async fn search(self, path: Option<&str>, find: impl Fn(&SourceFile) -> Option<Location>) -> Option<Location> {
        if self.page.dialog().is_some() {
            return None;
        }
        let name = path.and_then(|path| path.rsplit('/').next());
        let scripts = timeout(TIMEOUT, self.scripts_with(name)).await.ok()??;
        let files = scripts.iter().flat_map(|script| script.own_files());
        files.filter(|file| path.is_none_or(|path| ends_with_path(&file.path, path))).find_map(find)
    }

    /// The scripts that may hold a file of this name, or any of the app's. The newest come first.
    async fn scripts_with(self, name: Option<&str>) -> Option<Vec<Arc<Script>>> {
        if let Some(name) = name
            && let Some(scripts) = self.served_alone(name).await
        {
            return Some(scripts);
        }
        let debugger = debuggers::of(self.page, &self.page.session().ok()?);
        let _enabled = debugger.enable().await;
        let mut parsed = debugger.scripts();
        parsed.retain(|script| !is_library(&script.url) && !script.source_map_url.is_empty());
        // Where each file is served by itself, only that one is needed.
        if let Some(name) = name.filter(|name| parsed.iter().any(|script| script.url.contains(name))) {
            parsed.retain(|script| script.url.contains(name));
        }
        Some(join_all(parsed.iter().rev().take(MAX_SCRIPTS).map(|script| self.load(&debugger, script))).await)
    }
}
