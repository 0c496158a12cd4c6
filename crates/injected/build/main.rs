//! Links the modules of `js/` into the scripts that are sent to a page.

mod linker;
mod module;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use linker::{Linker, Selection};
use module::Module;

type Result<T> = std::result::Result<T, String>;

/// The entries that join `world` in its scope when they are first needed.
const EXTENSIONS: [&str; 4] = ["kept-secrets", "locators", "saved-state", "scene"];
/// The entries that run in the same isolated world as `world`, in a scope of their own.
const GUESTS: [&str; 2] = ["guide", "watcher"];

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
    let mut scripts = BTreeMap::new();
    for path in modules.keys() {
        if let Some(entry) = path.strip_prefix("entries/").and_then(|name| name.strip_suffix(".js")) {
            scripts.insert(entry, linker.with_needs(linker.exports(path)?)?);
        }
    }
    linker.check_all_used(&scripts.values().flatten().copied().collect())?;
    let mut world = scripts["world"].clone();
    let mut extensions = EXTENSIONS.map(|entry| scripts[entry].clone());
    linker.share(&mut world, &mut extensions)?;
    let shared: Selection = extensions.iter().flatten().chain(&world).copied().collect();
    for guest in GUESTS {
        linker.check_apart(&shared, &scripts[guest])?;
    }
    scripts.insert("world", world);
    scripts.extend(EXTENSIONS.into_iter().zip(extensions));
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    for (entry, selection) in &scripts {
        fs::write(out.join(format!("{entry}.js")), linker.script(selection)?).map_err(|error| error.to_string())?;
    }
    Ok(())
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
