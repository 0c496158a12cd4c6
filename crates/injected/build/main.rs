//! Links the modules of `js/` into the scripts that are sent to a page, and writes their Rust interface.

mod interface;
mod linker;
mod module;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use interface::Linkage;
use linker::{Linker, Selection};
use module::Module;

type Result<T> = std::result::Result<T, String>;

/// The entries that join `world` in its scope when they are first needed.
const EXTENSIONS: [&str; 6] = ["causes", "kept-secrets", "locators", "saved-state", "scene", "unfold"];
/// The entry that runs in the same isolated world as `world`, in a scope of its own.
const GUEST: &str = "guide";
/// The entry that is a file of its own, which Node loads.
const PRELOAD: &str = "node";
/// The entries of which each function is linked alone, and sent with each call.
const STANDALONE: [&str; 3] = ["calls", "explain", "standalone"];

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=js");
    match link() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("The page scripts cannot be linked: {error}");
            ExitCode::FAILURE
        }
    }
}

fn link() -> Result<()> {
    let modules = read_modules(Path::new("js"))?;
    let linker = Linker::new(&modules)?;
    let mut exports = BTreeMap::new();
    let mut scripts = BTreeMap::new();
    for path in modules.keys() {
        if let Some(entry) = path.strip_prefix("entries/").and_then(|name| name.strip_suffix(".js")) {
            exports.insert(entry, linker.exports(path)?);
            scripts.insert(entry, linker.with_needs(exports[entry].clone())?);
        }
    }
    linker.check_all_used(&scripts.values().flatten().copied().collect())?;
    let mut world = scripts["world"].clone();
    let mut extensions = EXTENSIONS.map(|entry| scripts[entry].clone());
    linker.share(&mut world, &mut extensions)?;
    let shared: Selection = extensions.iter().flatten().chain(&world).copied().collect();
    linker.check_apart(&shared, &scripts[GUEST])?;
    linker.check_apart(&shared, &scripts["standalone"])?;
    scripts.insert("world", world);
    scripts.extend(EXTENSIONS.into_iter().zip(extensions));
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    for (entry, selection) in &scripts {
        let mut rust = script_constant(&linker, entry, selection, &exports[entry])?;
        if *entry != PRELOAD {
            rust += &rust_functions(&linker, entry, &exports[entry])?;
        }
        fs::write(out.join(format!("{entry}.rs")), rust).map_err(|error| error.to_string())?;
    }
    Ok(())
}

/// The Rust constant with the entry's script, if that is evaluated apart from its calls.
fn script_constant(linker: &Linker, entry: &str, selection: &Selection, exports: &Selection) -> Result<String> {
    if STANDALONE.contains(&entry) {
        return Ok(String::new());
    }
    let mut script = linker.script(selection)?;
    if EXTENSIONS.contains(&entry) {
        return Ok(format!(
            "static EXTENSION: crate::Extension = crate::Extension {{ name: {entry:?}, script: {script:?} }};\n"
        ));
    }
    let names = || exports.iter().map(|&export| Ok(linker.function(export)?.1.name.as_str()));
    if entry == GUEST {
        script += &format!("return {{{}}};", names().collect::<Result<Vec<_>>>()?.join(","));
    } else if entry == PRELOAD {
        script = format!("'use strict';{script}\n{}();\n", names().collect::<Result<Vec<_>>>()?.join("();"));
    }
    Ok(format!("pub static SCRIPT: &str = {script:?};\n"))
}

fn rust_functions(linker: &Linker, entry: &str, exports: &Selection) -> Result<String> {
    let mut rust = String::new();
    for &export in exports {
        let code;
        let linkage = if STANDALONE.contains(&entry) {
            code = linker.script(&linker.with_needs(Selection::from([export]))?)?;
            Linkage::Standalone(&code)
        } else if EXTENSIONS.contains(&entry) {
            Linkage::Extension
        } else {
            Linkage::Resident
        };
        let (path, function) = linker.function(export)?;
        rust += &interface::rust_function(path, function, &linkage)?;
    }
    Ok(rust)
}

/// The modules in the folders of `root`, by paths such as `dom/tree.js`.
fn read_modules(root: &Path) -> Result<BTreeMap<String, Module>> {
    let mut modules = BTreeMap::new();
    for folder in names_in(root)?.iter().filter(|name| root.join(name).is_dir()) {
        for file in names_in(&root.join(folder))?.iter().filter(|name| name.ends_with(".js")) {
            let path = format!("{folder}/{file}");
            let source = fs::read_to_string(root.join(&path)).map_err(|error| format!("{path}: {error}"))?;
            modules.insert(path.clone(), Module::parse(&path, &source)?);
        }
    }
    Ok(modules)
}

fn names_in(folder: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    Ok(entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect())
}
