//! Finds a line in the app's original files by its text, where no stack leads to it.

use std::sync::Arc;

use futures::future::{OptionFuture, join_all};
use tabscope_model::{Blame, Reveal};
use tokio::time::timeout;

use crate::debugger;
use crate::names::is_word;
use crate::paths::is_library;
use crate::script::{Position, Script};
use crate::scripts::{Sources, TIMEOUT};

const MAX_SCRIPTS: usize = 300;

impl Sources<'_> {
    pub async fn blamed(self, blame: &Blame) -> Option<Position> {
        match blame {
            Blame::Definition { component } => {
                let starts = ["function", "const", "class"].map(|keyword| format!("{keyword} {component}"));
                self.search(None, |line| starts.iter().find_map(|start| find_word(line, start))).await
            }
            Blame::Use { component, parent } => self.use_of(component, &format!("{parent}.vue")).await,
        }
    }

    /// The first tag for a component in a template.
    pub async fn use_of(self, component: &str, file: &str) -> Option<Position> {
        let words = component
            .chars()
            .enumerate()
            .flat_map(|(at, it)| (at > 0 && it.is_uppercase()).then_some('-').into_iter().chain(it.to_lowercase()));
        let tags = [format!("<{component}"), format!("<{}", words.collect::<String>())];
        self.search(Some(file), |line| tags.iter().find_map(|tag| find_word(line, tag))).await
    }

    /// The tag in a template that has more of `marks` in it than any other of its name.
    pub async fn tag_of(self, tag: &str, marks: &[String], file: &str) -> Option<Position> {
        self.search_text(Some(file), |text| best_tag(text, &format!("<{tag}"), marks)).await
    }

    /// Where a variable of a file is declared, also by destructuring.
    pub async fn declaration_of(self, name: &str, file: &str) -> Option<Position> {
        let declares = |line: &str| {
            let (start, _) = line.split_once('=')?;
            ["const ", "let ", "var "]
                .iter()
                .any(|it| start.trim_start().starts_with(it))
                .then(|| find_word(start, name))?
        };
        self.search(Some(file), declares).await
    }

    /// The first line in which `find` gives a column, in the newest version of the file or of any.
    async fn search(self, file: Option<&str>, find: impl Fn(&str) -> Option<usize>) -> Option<Position> {
        self.search_text(file, |text| (0..).zip(text.lines()).find_map(|(at, line)| Some((at, find(line)?)))).await
    }

    /// The scripts that were requested by a file's name, the newest first, if the network log has them all.
    async fn served_alone(self, name: &str) -> Option<Vec<Arc<Script>>> {
        let urls = self.script_requests().into_iter().rev().map(|request| request.url().reveal().into_owned());
        let urls: Vec<_> = urls.filter(|url| url.contains(name) && !is_library(url)).take(MAX_SCRIPTS).collect();
        let scripts: Option<Vec<_>> =
            join_all(urls.iter().map(|url| self.fetched(url, false))).await.into_iter().collect();
        scripts.filter(|scripts| !scripts.is_empty())
    }

    /// `find` gives a line and a column, both from 0.
    async fn search_text(self, file: Option<&str>, find: impl Fn(&str) -> Option<(u32, usize)>) -> Option<Position> {
        let session = self.page.session().ok().filter(|_| self.page.dialog().is_none())?;
        let name = file.and_then(|file| file.rsplit('/').next());
        let work = async {
            if let Some(scripts) = OptionFuture::from(name.map(|name| self.served_alone(name))).await.flatten() {
                return scripts;
            }
            let _debugger = debugger::enable(self.page, &session).await;
            let mut parsed = debugger::scripts_in(self.page, &session);
            parsed.retain(|script| !is_library(&script.url) && !script.source_map_url.is_empty());
            // Where each file is served by itself, only that one is needed.
            if let Some(name) = name.filter(|name| parsed.iter().any(|script| script.url.contains(name))) {
                parsed.retain(|script| script.url.contains(name));
            }
            join_all(parsed.iter().rev().take(MAX_SCRIPTS).map(|script| self.load(&session, script))).await
        };
        let scripts = timeout(TIMEOUT, work).await.ok()?;
        scripts.iter().filter_map(|script| script.map.as_ref()).find_map(|map| {
            let is_meant = |path: &str| file.is_none_or(|file| super::places::ends_with_path(path, file));
            map.files().iter().filter(|it| !it.is_library && is_meant(&it.path)).find_map(|it| {
                let (line, column) = find(map.text_of(it)?)?;
                Some(map.position(it, line, column as u32))
            })
        })
    }
}

fn best_tag(text: &str, opening: &str, marks: &[String]) -> Option<(u32, usize)> {
    let score = |start: usize| {
        // With its attributes and its first text.
        let own = text[start + 1..].split('<').next().unwrap_or_default();
        marks.iter().filter(|mark| !mark.is_empty() && find_word(own, mark).is_some()).count()
    };
    let starts = text.match_indices(opening).map(|(start, _)| start);
    let is_whole =
        |start: &usize| text[start + opening.len()..].starts_with(|it: char| it.is_whitespace() || "/>".contains(it));
    let mut scored: Vec<_> = starts.filter(is_whole).map(|start| (score(start), start)).collect();
    scored.sort();
    let (_, start) = scored.pop().filter(|best| scored.last().is_none_or(|next| next.0 < best.0))?;
    Some((text[..start].matches('\n').count() as u32, text[..start].rsplit('\n').next()?.len()))
}

fn find_word(line: &str, word: &str) -> Option<usize> {
    let is_whole = |at: &usize| {
        let is_joined = word.starts_with(is_word) && line[..*at].ends_with(is_word);
        !is_joined && !line[at + word.len()..].starts_with(|it| is_word(it) || it == '-')
    };
    line.match_indices(word).map(|(at, _)| at).find(is_whole)
}
