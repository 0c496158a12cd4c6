//! What must stay in step with the registry.

use std::fs;
use std::path::Path;

use regex::Regex;

use crate::support::*;

#[test]
fn the_reference_pages_are_current() {
    for page in ["tools", "options"] {
        let path = repository().join(format!("docs/{page}.md"));
        let current = Home::new().run(&["reference", page]).ok();
        if std::env::var_os("TABSCOPE_UPDATE_DOCS").is_some() {
            fs::write(&path, &current).unwrap();
        }
        let written = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
        assert!(
            written == current,
            "docs/{page}.md is out of date; run: TABSCOPE_UPDATE_DOCS=1 scripts/test reference_pages"
        );
    }
}

#[test]
fn every_tool_is_called_by_some_test() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let sources = sources(&tests.join("e2e")) + &sources(&tests.join("without_browser"));
    // A tool's name as an argument of a call, followed by the tool's own arguments. Refusals alone do not count.
    let call = Regex::new(r#"(\w+)\(\s*(?:[&\w.]+,\s*)*"(\w+)",\s*(?:json!|[&\w]+[.,()])"#).unwrap();
    let called: Vec<&str> = call
        .captures_iter(&sources)
        .map(|found| found.extract().1)
        .filter(|[by, _]| *by != "err")
        .map(|[_, tool]| tool)
        .collect();
    let untested: Vec<_> =
        tabscope_tools::catalogue().iter().map(|tool| tool.name).filter(|tool| !called.contains(tool)).collect();
    assert!(untested.is_empty(), "no end-to-end test calls {untested:?}");
}

fn sources(folder: &Path) -> String {
    let read = |path: &Path| if path.is_dir() { sources(path) } else { fs::read_to_string(path).unwrap_or_default() };
    folder.read_dir().unwrap().flatten().map(|entry| read(&entry.path())).collect()
}
