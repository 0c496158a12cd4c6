//! Holds the workspace to `docs/architecture.md`.
#![allow(clippy::unwrap_used)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use tabscope_rules::{Modules, circles};

/// What marks a crate as doing I/O, or as speaking MCP.
const TELLING_LIBRARIES: [&str; 2] = ["tokio", "rmcp"];

fn crates() -> BTreeMap<String, PathBuf> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap().map(Result::unwrap);
    let crates = folders.filter(|folder| folder.path().join("Cargo.toml").exists());
    crates.map(|folder| (folder.file_name().into_string().unwrap(), folder.path())).collect()
}

fn modules_in(source: &Path) -> Modules {
    let read = |path: &[String]| {
        let (folder, name) = (source.join(path.join("/")), path.join("/") + ".rs");
        let files = [folder.join("lib.rs"), folder.join("main.rs"), folder.join("mod.rs"), source.join(name)];
        files.iter().find_map(|file| fs::read_to_string(file).ok()).unwrap()
    };
    Modules::parse(&read).unwrap()
}

fn circles_in(files: &[(&str, &str)]) -> Vec<String> {
    let read = |path: &[String]| files.iter().find(|(name, _)| *name == path.join("/")).unwrap().1.to_owned();
    circles(&Modules::parse(&read).unwrap()).concat()
}

/// Our own crates and the telling libraries, without those that only its tests or its build use.
fn dependencies_of(folder: &Path) -> BTreeSet<String> {
    let manifest: toml::Table = fs::read_to_string(folder.join("Cargo.toml")).unwrap().parse().unwrap();
    let targets = manifest.get("target").and_then(toml::Value::as_table).into_iter().flat_map(|all| all.values());
    let tables = targets.map(|target| target.get("dependencies")).chain([manifest.get("dependencies")]).flatten();
    let names = tables.flat_map(|table| table.as_table().unwrap().keys());
    let listed = names.filter(|name| name.starts_with("tabscope-") || TELLING_LIBRARIES.contains(&name.as_str()));
    listed.map(|name| name.trim_start_matches("tabscope-").to_owned()).collect()
}

#[test]
fn each_crate_imports_just_what_the_architecture_says() {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/architecture.md")).unwrap();
    let rows = text.lines().skip_while(|line| !line.ends_with("| Imports |")).skip(2).take_while(|it| !it.is_empty());
    let names = |cell: &str| cell.split('`').skip(1).step_by(2).map(String::from).collect::<BTreeSet<_>>();
    let mut declared = BTreeMap::new();
    for row in rows {
        let cells: Vec<_> = row.trim_matches('|').split('|').collect();
        declared.extend(names(cells[0]).into_iter().map(|name| (name, names(cells[cells.len() - 1]))));
    }
    let found: BTreeMap<_, _> = crates().into_iter().map(|(name, folder)| (name, dependencies_of(&folder))).collect();
    let differing: Vec<_> = found.iter().filter(|(name, imports)| declared.get(*name) != Some(imports)).collect();
    assert!(differing.is_empty(), "docs/architecture.md does not say this: {differing:?}");
    assert_eq!(Vec::from_iter(declared.keys()), Vec::from_iter(found.keys()));
}

#[test]
fn the_modules_of_each_crate_form_no_circle() {
    let mut report = String::new();
    for (name, folder) in crates() {
        for circle in circles(&modules_in(&folder.join("src"))) {
            report += &format!("A circle in {name}:\n  {}\n", circle.join("\n  "));
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn a_circle_is_found_through_the_exports_of_lib_rs() {
    let files = [
        ("", "mod a; mod b; pub use a::A; pub use b::B;"),
        ("a", "use crate::B; pub struct A(B);"),
        ("b", "pub struct B; fn make() { vec![crate::A(B)]; }"),
    ];
    assert_eq!(circles_in(&files), ["a -> b: B", "b -> a: A"]);
}

#[test]
fn an_item_of_lib_rs_can_close_a_circle() {
    let files = [("", "mod a; pub struct Root(a::A);"), ("a", "pub struct A(Box<super::Root>);")];
    assert_eq!(circles_in(&files), ["a -> lib.rs: Root", "lib.rs -> a: A"]);
}

#[test]
fn a_circle_is_found_through_a_prelude() {
    let files = [
        ("", "mod a; mod b; mod prelude { pub use crate::a::A; pub use crate::b::*; }"),
        ("a", "use crate::prelude::*; pub struct A(B);"),
        ("b", "use crate::prelude::*; pub struct B(Box<A>);"),
    ];
    assert_eq!(circles_in(&files), ["a -> b: B", "b -> a: A"]);
}

#[test]
fn two_folders_that_use_each_other_are_a_circle() {
    let files = [
        ("", "mod a { pub mod low; pub mod high; } mod b;"),
        ("a/low", "pub struct Low;"),
        ("a/high", "pub struct High(crate::b::B);"),
        ("b", "pub struct B(crate::a::low::Low);"),
    ];
    assert_eq!(circles_in(&files), ["a -> b: B", "b -> a: Low"]);
}

#[test]
fn a_module_that_only_exports_is_in_no_circle() {
    let files = [
        ("", "mod a; mod b; pub use a::A; pub use b::B;"),
        ("a", "use crate::B; pub struct A(B);"),
        ("b", "pub struct B; #[cfg(test)] mod tests { use crate::A; }"),
    ];
    assert_eq!(circles_in(&files), [""; 0]);
}
