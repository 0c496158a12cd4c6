//! Where a style rule was written.

use std::sync::Arc;

use tabscope_cdp::Session;
use tabscope_cdp::css::StyleSheetHeader;
use tabscope_cdp::dom::DescribeNode;
use tabscope_model::{Untrusted, phrase};
use tabscope_source::{Position, SourceMap, without_query};
use url::Url;

use crate::scripts::Sources;

/// A sheet and those that it imports.
const MAX_FILES: usize = 30;

/// What is known of the origin of one style sheet.
#[derive(Default)]
pub struct SheetSources {
    map: Option<Arc<SourceMap>>,
    /// Paths and texts, for a sheet that a development server has made without a map. The first is the sheet's own.
    files: Vec<(String, String)>,
    origin: String,
}

impl Sources<'_> {
    pub async fn of_sheet(self, session: &Session, sheet: &StyleSheetHeader) -> SheetSources {
        let map = self.source_map(session, &sheet.source_url, &sheet.source_map_url).await;
        let files =
            if map.is_none() { self.served_files(session, sheet).await.unwrap_or_default() } else { Vec::new() };
        SheetSources { map, files, origin: self.origin() }
    }

    /// Vite names the file on the `<style>`, and serves any file's text under `?raw`.
    async fn served_files(self, session: &Session, sheet: &StyleSheetHeader) -> Option<Vec<(String, String)>> {
        let owner = DescribeNode { backend_node_id: Some(sheet.owner_node?), object_id: None };
        let attributes = session.call(owner).await.ok()?.node.attributes;
        let id = attributes.chunks(2).find(|pair| pair[0] == "data-vite-dev-id")?.get(1)?.split('?').next()?;
        let mut addresses = vec![Url::parse(&format!("{}@fs/{}?raw", self.origin(), id.trim_start_matches('/'))).ok()?];
        let mut files = Vec::new();
        while files.len() < MAX_FILES
            && let Some(address) = addresses.get(files.len()).cloned()
        {
            let module = self.fetch_source(session, &address).await.unwrap_or_default();
            let literal = module.strip_prefix(b"export default ").unwrap_or_default();
            let text = serde_json::Deserializer::from_slice(literal)
                .into_iter::<String>()
                .flatten()
                .next()
                .unwrap_or_default();
            let imports =
                text.lines().filter_map(|line| line.trim().strip_prefix("@import")?.split(['"', '\'']).nth(1));
            addresses.extend(
                imports.filter(|it| it.starts_with('.')).filter_map(|it| address.join(&format!("{it}?raw")).ok()),
            );
            files.push((crate::paths::of_file(self.page, address.path()), text));
        }
        Some(files)
    }
}

impl SheetSources {
    /// For the rule with this selector, at a position in the sheet.
    pub fn source(&self, sheet: &StyleSheetHeader, selector: &str, position: Position) -> Untrusted {
        if let Some((file, original)) = self.map.as_ref().and_then(|map| map.original(position)) {
            return phrase!("{}:{}", &file.path, original.one_based().0);
        }
        if let Some((own, _)) = self.files.first() {
            let written = as_written(selector);
            let found =
                self.files.iter().find_map(|(path, text)| Some(phrase!("{}:{}", path, line_of(&written, text)?)));
            return found.unwrap_or_else(|| own.into());
        }
        let address = without_query(&sheet.source_url);
        let path = address.strip_prefix(&self.origin).or(address.rsplit('/').next()).filter(|path| !path.is_empty());
        let line = u64::from(position.one_based().0) + sheet.start_line as u64;
        match path {
            _ if sheet.is_constructed => "constructed stylesheet".into(),
            Some(path) if !sheet.is_inline && (!sheet.is_mutable || sheet.has_source_url) => {
                phrase!("{}:{line}", Untrusted::from(path).clip(200))
            }
            _ => phrase!("<style>:{line}"),
        }
    }
}

/// Without the marks that keep a component's rules to itself.
fn as_written(selector: &str) -> String {
    let scopes = [("[data-v-", "]"), (":where(.svelte-", ")")];
    let mut selector = selector.to_owned();
    for (start, end) in scopes {
        while let Some((at, length)) = selector.find(start).and_then(|at| Some((at, selector[at..].find(end)?))) {
            selector.replace_range(at..=at + length, "");
        }
    }
    let classes = selector.split(".svelte-").enumerate();
    classes.map(|(at, part)| if at == 0 { part } else { part.trim_start_matches(char::is_alphanumeric) }).collect()
}

/// From 1. `None` unless just one rule has the selector.
fn line_of(selector: &str, text: &str) -> Option<usize> {
    let has_selector = |line: &str| {
        let list = line.split_once('{').map(|(list, _)| list).or(line.trim_end().strip_suffix(','));
        list.is_some_and(|list| list.split(',').any(|own| own.split_whitespace().eq(selector.split_whitespace())))
    };
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| has_selector(line));
    let (number, _) = lines.next()?;
    lines.next().is_none().then_some(number)
}
