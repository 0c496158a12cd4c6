//! The modules of a crate, and which of them each one names.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree, Visibility};

/// From the crate's root.
pub type Path = Vec<String>;

#[derive(Default)]
struct Module {
    items: BTreeSet<String>,
    imports: BTreeMap<String, Path>,
    globs: Vec<Path>,
    /// The paths in its code and in its private imports, as written. A re-export alone is no use.
    mentions: BTreeSet<Path>,
}

#[derive(Clone)]
enum Target {
    Module(Path),
    /// With the module that declares it.
    Item(Path),
}

/// Test modules are left out.
#[derive(Default)]
pub struct Modules {
    all: BTreeMap<Path, Module>,
    /// What a name means in a module. It is `None` while that is looked up too, as globs may import each other.
    meanings: RefCell<BTreeMap<(Path, String), Option<Target>>>,
}

impl Modules {
    /// `read` gives the text of a module's file. The root's path is empty.
    pub fn parse(read: &dyn Fn(&[String]) -> String) -> syn::Result<Self> {
        let mut modules = Self::default();
        modules.add(Path::new(), syn::parse_file(&read(&[]))?.items, read)?;
        Ok(modules)
    }

    fn add(&mut self, path: Path, items: Vec<Item>, read: &dyn Fn(&[String]) -> String) -> syn::Result<()> {
        let mut module = Module::default();
        for item in items {
            match item {
                Item::Mod(child) if child.ident == "tests" => {}
                Item::Mod(child) => {
                    let path = [path.clone(), vec![child.ident.to_string()]].concat();
                    let items = match child.content {
                        Some((_, items)) => items,
                        None => syn::parse_file(&read(&path))?.items,
                    };
                    self.add(path, items, read)?;
                }
                Item::Use(import) => {
                    module.import(&import.tree, Path::new(), matches!(import.vis, Visibility::Inherited))
                }
                item => {
                    module.items.extend(name_of(&item));
                    collect_paths(item.into_token_stream(), &mut module.mentions);
                }
            }
        }
        self.all.insert(path, module);
        Ok(())
    }

    /// Each module with another whose item it uses, whichever re-exports lie between, and the item as it is written.
    pub(crate) fn uses(&self) -> impl Iterator<Item = (&Path, Path, String)> {
        self.all.iter().flat_map(move |(user, module)| {
            module.mentions.iter().filter_map(move |mention| match self.resolve(user, mention)? {
                Target::Item(owner) if owner != *user => Some((user, owner, mention.join("::"))),
                _ => None,
            })
        })
    }

    /// `None` for what lies outside the crate.
    fn resolve(&self, from: &Path, path: &[String]) -> Option<Target> {
        let mut module = from.clone();
        for segment in path {
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                name => match self.look_up(&module, name)? {
                    Target::Module(inner) => module = inner,
                    item => return Some(item),
                },
            }
        }
        Some(Target::Module(module))
    }

    fn look_up(&self, path: &Path, name: &str) -> Option<Target> {
        let key = (path.clone(), name.to_owned());
        if let Some(known) = self.meanings.borrow().get(&key) {
            return known.clone();
        }
        self.meanings.borrow_mut().insert(key.clone(), None);
        let found = self.search(path, name);
        self.meanings.borrow_mut().insert(key, found.clone());
        found
    }

    fn search(&self, path: &Path, name: &str) -> Option<Target> {
        let (module, child) = (self.all.get(path)?, [path.clone(), vec![name.to_owned()]].concat());
        if self.all.contains_key(&child) {
            return Some(Target::Module(child));
        } else if module.items.contains(name) {
            return Some(Target::Item(path.clone()));
        } else if let Some(import) = module.imports.get(name) {
            return self.resolve(path, import);
        }
        module.globs.iter().find_map(|glob| match self.resolve(path, glob)? {
            Target::Module(source) => self.look_up(&source, name),
            Target::Item(_) => None,
        })
    }
}

impl Module {
    fn import(&mut self, tree: &UseTree, mut path: Path, is_private: bool) {
        let (name, alias) = match tree {
            UseTree::Path(inner) => {
                path.push(inner.ident.to_string());
                return self.import(&inner.tree, path, is_private);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, path.clone(), is_private));
            }
            UseTree::Glob(_) => return self.globs.push(path),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        if name != "self" {
            path.push(name.to_string());
        }
        self.imports.extend(alias.or(path.last().cloned()).map(|name| (name, path.clone())));
        if is_private {
            self.mentions.insert(path);
        }
    }
}

fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

/// Goes by tokens, as a syntax tree does not reach into the arguments of macros.
fn collect_paths(tokens: TokenStream, paths: &mut BTreeSet<Path>) {
    let (mut path, mut is_member, mut colons) = (Path::new(), false, 0);
    for token in tokens {
        match token {
            TokenTree::Punct(mark) if mark.as_char() == ':' && (colons == 1 || mark.spacing() == Spacing::Joint) => {
                colons += 1;
                continue;
            }
            TokenTree::Ident(_) if is_member => is_member = false,
            TokenTree::Ident(name) if colons == 2 => path.push(name.to_string()),
            TokenTree::Ident(name) => _ = paths.insert(std::mem::replace(&mut path, vec![name.to_string()])),
            other => {
                paths.insert(std::mem::take(&mut path));
                is_member = matches!(&other, TokenTree::Punct(mark) if mark.as_char() == '.');
                if let TokenTree::Group(group) = other {
                    collect_paths(group.stream(), paths);
                }
            }
        }
        colons = 0;
    }
    paths.insert(path);
}
