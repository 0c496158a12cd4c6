//! Orders the functions that ran by how near they are to a cause.
//!
//! Counters do not tell who called whom. So a function is taken to lead to those that it names or holds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::explanation::Standing;

/// A function that ran as often, or that as many lead to, is a helper.
const HELPER_RUNS: u64 = 10;
const HELPER_CALLERS: usize = 4;
/// How many places a helper goes back.
const HELPER_COST: usize = 20;

/// A function that ran.
#[derive(Default)]
pub(crate) struct Node {
    /// The indexes of those that it leads to, the likeliest first.
    pub leads_to: Vec<usize>,
    pub count: u64,
    pub is_named: bool,
    pub is_listener: bool,
    /// A repeating timer may call it.
    pub is_ticker: bool,
    /// It is part of a render that is told by itself.
    pub is_render: bool,
}

/// Each node once, by its index. `chains` has the nodes on the stack of each event, from the first on.
pub(crate) fn rank(nodes: &[Node], chains: &[Vec<usize>]) -> Vec<(usize, Standing)> {
    let mut callers = vec![0; nodes.len()];
    nodes.iter().flat_map(|node| &node.leads_to).for_each(|at| callers[*at] += 1);
    let is_helper = |at: usize| nodes[at].count >= HELPER_RUNS || callers[at] >= HELPER_CALLERS;
    let (mut ranked, mut is_ranked) = (Vec::new(), vec![false; nodes.len()]);
    let mut spread = |roots: Vec<usize>, standing: Standing| {
        let mut queue: BinaryHeap<_> =
            roots.into_iter().enumerate().map(|(place, at)| Reverse((place, place, at))).collect();
        let mut turn = queue.len()..;
        while let Some(Reverse((cost, _, at))) = queue.pop() {
            let is_barred = match standing {
                Standing::Cause => nodes[at].is_render,
                Standing::InRender => nodes[at].is_ticker,
                Standing::Background => false,
            };
            if is_barred || std::mem::replace(&mut is_ranked[at], true) {
                continue;
            }
            ranked.push((at, standing));
            for ((place, next), turn) in nodes[at].leads_to.iter().enumerate().zip(&mut turn) {
                queue.push(Reverse((cost + 1 + place + if is_helper(*next) { HELPER_COST } else { 0 }, turn, *next)));
            }
        }
    };
    let all_that = |is_meant: &dyn Fn(usize) -> bool| (0..nodes.len()).filter(|at| is_meant(*at)).collect::<Vec<_>>();
    let mut on_chains = Vec::new();
    for at in chains.iter().filter(|chain| chain.first().is_some_and(|at| !nodes[*at].is_ticker)).flatten() {
        on_chains.extend((!on_chains.contains(at)).then_some(*at));
    }
    spread(on_chains, Standing::Cause);
    // What nothing leads to, the browser or a library has called.
    let mut entries = all_that(&|at| callers[at] == 0 && !nodes[at].is_ticker);
    entries.sort_by_key(|at| {
        (!nodes[*at].is_listener, is_helper(*at), nodes[*at].leads_to.is_empty(), !nodes[*at].is_named)
    });
    let listeners = entries.iter().take_while(|at| nodes[**at].is_listener).count();
    let others = entries.split_off(listeners);
    spread(entries, Standing::Cause);
    spread(others, Standing::Cause);
    spread(all_that(&|at| nodes[at].is_render), Standing::InRender);
    spread(all_that(&|at| nodes[at].is_ticker), Standing::Background);
    // Those that only lead to each other.
    spread(all_that(&|_| true), Standing::Cause);
    ranked
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(leads_to: &[usize]) -> Node {
        Node { leads_to: leads_to.into(), count: 1, ..Node::default() }
    }

    fn order(nodes: &[Node], chain: &[usize]) -> Vec<usize> {
        rank(nodes, &[chain.into()]).into_iter().map(|(at, _)| at).collect()
    }

    #[test]
    fn a_helper_comes_after_what_ran_once() {
        assert_eq!(order(&[Node { count: 50, ..node(&[]) }, node(&[]), node(&[0, 1])], &[2]), [2, 1, 0]);
    }

    #[test]
    fn functions_that_only_lead_to_each_other_are_not_lost() {
        assert_eq!(order(&[node(&[1]), node(&[0]), node(&[])], &[2]), [2, 0, 1]);
    }

    #[test]
    fn a_ticker_that_the_handler_starts_is_a_cause() {
        let nodes = [node(&[1]), Node { is_ticker: true, ..node(&[]) }, Node { is_ticker: true, ..node(&[]) }];
        assert_eq!(rank(&nodes, &[vec![2]]), [(0, Standing::Cause), (1, Standing::Cause), (2, Standing::Background)]);
    }
}
