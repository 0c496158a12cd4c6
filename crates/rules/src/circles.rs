//! Circles among the modules of one folder.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use crate::modules::Modules;

/// Each circle as its edges, such as `a -> b: Item, other`. A module stands for all the modules within it, and a
/// folder's own file is a member of that folder like the rest.
pub fn circles(modules: &Modules) -> Vec<Vec<String>> {
    let mut edges: BTreeMap<(String, String), BTreeSet<String>> = BTreeMap::new();
    for (user, owner, mention) in modules.uses() {
        let shared = user.iter().zip(&owner).take_while(|(own, other)| own == other).count();
        let member = |path: &[String]| match path.get(..=shared) {
            Some(within) => within.join("/"),
            None if path.is_empty() => "lib.rs".to_owned(),
            None => path.join("/") + "/mod.rs",
        };
        let item = mention.split("::").find(|it| it.starts_with(char::is_uppercase)).or(mention.rsplit("::").next());
        edges.entry((member(user), member(&owner))).or_default().extend(item.map(String::from));
    }
    let graph: DiGraphMap<&str, ()> = edges.keys().map(|(user, owner)| (user.as_str(), owner.as_str())).collect();
    let describe = |members: Vec<&str>| {
        let within =
            edges.iter().filter(|((user, owner), _)| members.contains(&&**user) && members.contains(&&**owner));
        within
            .map(|((user, owner), items)| format!("{user} -> {owner}: {}", Vec::from_iter(items.clone()).join(", ")))
            .collect()
    };
    tarjan_scc(&graph).into_iter().filter(|members| members.len() > 1).map(describe).collect()
}
