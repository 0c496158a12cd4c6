//! The list of open pages.

use serde::Serialize;
use tabscope_page::Page;
use tabscope_reply::{Section, Text, Untrusted, phrase};
use tabscope_workspace::Workspace;

#[derive(Serialize)]
pub struct Pages {
    pages: Vec<Listed>,
}

impl Pages {
    pub fn of(workspace: &Workspace) -> Self {
        let selected = workspace.selected().map(|page| page.id());
        Self { pages: workspace.pages().iter().map(|page| Listed::of(workspace, page, selected)).collect() }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    id: u32,
    url: Untrusted,
    title: Untrusted,
    selected: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    isolated_context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'static str>,
}

impl Listed {
    fn of(workspace: &Workspace, page: &Page, selected: Option<u32>) -> Self {
        Self {
            id: page.id(),
            title: page.title().clip(100),
            url: page.url().or("about:blank").clip(300),
            selected: selected == Some(page.id()),
            isolated_context: workspace.context_name(page),
            state: if page.has_crashed() { Some("crashed") } else { page.dialog().map(|_| "dialog open") },
        }
    }

    fn line(&self) -> Untrusted {
        let place = if self.title.is_empty() { self.url.clone() } else { phrase!("{} ({})", &self.title, &self.url) };
        let context = self.isolated_context.as_ref().map(|name| format!(" isolatedContext={name}"));
        let marks =
            [self.selected.then(|| " [selected]".into()), context, self.state.map(|state| format!(" [{state}]"))];
        phrase!("{}: {}{}", self.id, place, marks.into_iter().flatten().collect::<String>())
    }
}

impl Section for Pages {
    const LIST: Option<&'static str> = Some("## Pages");

    fn render(&self, out: &mut Text) {
        out.line("## Pages");
        self.pages.iter().for_each(|page| out.line(page.line()));
        if self.pages.is_empty() {
            out.line("No page is open.");
        }
    }

    fn rest_hint(&self) -> &'static str {
        "Close some pages, or raise the limit."
    }
}

pub fn page_line(workspace: &Workspace, page: &Page) -> Untrusted {
    Listed::of(workspace, page, None).line()
}
