//! Joins the declarations that an entry module needs into one classic script, which the protocol can evaluate.
//!
//! Nothing is renamed, so the names in one script must differ, and stacks show them as they are written.

use std::collections::{BTreeMap, BTreeSet};

use crate::Result;
use crate::module::{Declaration, Function, Module};

/// Declarations by their place among all. In that order, each comes after the modules that its own imports.
pub type Selection = BTreeSet<usize>;

pub struct Linker<'a> {
    modules: &'a BTreeMap<String, Module>,
    /// Each with the path of its module.
    declarations: Vec<(&'a str, &'a Declaration)>,
}

impl<'a> Linker<'a> {
    /// Fails if modules import each other in a circle.
    pub fn new(modules: &'a BTreeMap<String, Module>) -> Result<Self> {
        let mut linker = Self { modules, declarations: Vec::new() };
        let mut added = BTreeSet::new();
        for path in modules.keys() {
            linker.add(path, &mut Vec::new(), &mut added)?;
        }
        Ok(linker)
    }

    fn add(&mut self, path: &'a str, importers: &mut Vec<&'a str>, added: &mut BTreeSet<&'a str>) -> Result<()> {
        if let Some(start) = importers.iter().position(|importer| *importer == path) {
            return Err(format!("imports form a circle: {} -> {path}", importers[start..].join(" -> ")));
        }
        if !added.insert(path) {
            return Ok(());
        }
        let module = self.module(path)?;
        importers.push(path);
        for imported in module.imports.values() {
            self.add(imported, importers, added)?;
        }
        importers.pop();
        self.declarations.extend(module.declarations.iter().map(|declaration| (path, declaration)));
        Ok(())
    }

    fn module(&self, path: &str) -> Result<&'a Module> {
        self.modules.get(path).ok_or_else(|| format!("there is no module {path}"))
    }

    /// The top-level declaration that a name stands for in a module, if it stands for one.
    fn find(&self, path: &str, name: &str) -> Result<Option<usize>> {
        let declared_in = |path: &str| {
            self.declarations.iter().position(|(own, it)| *own == path && it.names.iter().any(|each| each == name))
        };
        let Some(origin) = self.module(path)?.imports.get(name) else { return Ok(declared_in(path)) };
        match declared_in(origin) {
            Some(found) if self.declarations[found].1.is_exported => Ok(Some(found)),
            _ => Err(format!("{path} imports {name}, which {origin} does not export")),
        }
    }

    /// What an entry module exports.
    pub fn exports(&self, entry: &str) -> Result<Selection> {
        self.module(entry)?.imports.keys().filter_map(|name| self.find(entry, name).transpose()).collect()
    }

    /// The function that a declaration is, with the path of its module.
    pub fn function(&self, declaration: usize) -> Result<(&'a str, &'a Function)> {
        let (path, Declaration { function, names, .. }) = self.declarations[declaration];
        Ok((path, function.as_ref().ok_or_else(|| format!("{path}: {} is no function", names.join(", ")))?))
    }

    /// These declarations and all that they need.
    pub fn with_needs(&self, roots: Selection) -> Result<Selection> {
        let mut left = Vec::from_iter(roots.iter().copied());
        let mut needed = roots;
        while let Some(next) = left.pop() {
            let (path, declaration) = self.declarations[next];
            for name in &declaration.mentions {
                if let Some(found) = self.find(path, name)?
                    && needed.insert(found)
                {
                    left.push(found);
                }
            }
        }
        Ok(needed)
    }

    /// For scripts that share a scope: `base`, and `extensions` that may join it later in any order. Leaves each
    /// declaration in one of them, so that its state exists once. What two of them need goes to the base.
    pub fn share(&self, base: &mut Selection, extensions: &mut [Selection]) -> Result<()> {
        let mut all = base.clone();
        for &declaration in extensions.iter().flatten() {
            if !all.insert(declaration) {
                base.insert(declaration);
            }
        }
        for extension in extensions {
            extension.retain(|declaration| !base.contains(declaration));
        }
        self.check_names(&all)
    }

    /// For two scripts that run side by side in scopes of their own. Fails if each would have a copy of some state.
    pub fn check_apart(&self, one: &Selection, other: &Selection) -> Result<()> {
        match one.intersection(other).map(|&it| self.declarations[it]).find(|(_, it)| it.holds_state) {
            Some((path, it)) => Err(format!("{path}: two scripts would each have their own {}", it.names.join(", "))),
            None => Ok(()),
        }
    }

    /// Fails if a declaration is in none of the scripts.
    pub fn check_all_used(&self, used: &Selection) -> Result<()> {
        match self.declarations.iter().enumerate().find(|(at, _)| !used.contains(at)) {
            Some((_, (path, it))) => Err(format!("{path}: no entry needs {}", it.names.join(", "))),
            None => Ok(()),
        }
    }

    fn check_names(&self, selection: &Selection) -> Result<()> {
        let mut paths = BTreeMap::new();
        for (path, declaration) in selection.iter().map(|&it| self.declarations[it]) {
            for name in &declaration.names {
                if let Some(other) = paths.insert(name, path) {
                    return Err(format!("{other} and {path} both declare {name}, and are in one script"));
                }
            }
        }
        Ok(())
    }

    pub fn script(&self, selection: &Selection) -> Result<String> {
        self.check_names(selection)?;
        Ok(selection.iter().map(|&it| format!("{}\n", self.declarations[it].1.code)).collect())
    }
}
