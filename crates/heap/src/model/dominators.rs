//! The dominator tree by Semi-NCA (Georgiadis, 2005), without recursion, and the retained sizes that follow from it.
//!
//! Inside this file, objects go by their number in a depth-first search.

use fixedbitset::FixedBitSet;

use crate::graph::{Edge, Graph, NONE, Node, Sizes};
use crate::{Result, Watch};

pub struct Dominators {
    /// Per node. The root is its own.
    pub immediate: Vec<Node>,
    pub retained: Sizes,
    /// Every node, each followed directly by all that it dominates.
    pub preorder: Vec<Node>,
}

impl Dominators {
    pub fn compute(graph: &Graph, retaining: FixedBitSet, watch: &Watch) -> Result<Self> {
        let search = Search::run(graph, &retaining, watch)?;
        watch.reach(70)?;
        let predecessors = Predecessors::index(graph, &retaining, search.numbers, watch)?;
        watch.reach(75)?;
        let dominators = immediate_dominators(search.parents, predecessors, watch)?;
        let nodes = search.nodes;

        let mut immediate = vec![Node::ROOT; nodes.len()];
        let mut retained = Sizes::with_capacity(nodes.len());
        graph.nodes().for_each(|node| retained.push(graph.sizes.get(node)));
        let mut spans = vec![1_u32; nodes.len()];
        for (number, &above) in dominators.iter().enumerate().skip(1).rev() {
            let (node, dominator) = (nodes[number], nodes[above as usize]);
            immediate[node.at()] = dominator;
            retained.set(dominator, retained.get(dominator) + retained.get(node));
            spans[above as usize] += spans[number];
        }

        // Once a node has its place, its span is not needed, and the cell holds the next free place under it.
        let mut preorder = vec![Node::ROOT; nodes.len()];
        spans[0] = 1;
        for (number, &above) in dominators.iter().enumerate().skip(1) {
            let place = spans[above as usize];
            spans[above as usize] += spans[number];
            spans[number] = place + 1;
            preorder[place as usize] = nodes[number];
        }
        Ok(Self { immediate, retained, preorder })
    }
}

struct Search {
    /// By node.
    numbers: Vec<u32>,
    /// By number.
    nodes: Vec<Node>,
    /// By number.
    parents: Vec<u32>,
}

impl Search {
    fn run(graph: &Graph, retaining: &FixedBitSet, watch: &Watch) -> Result<Self> {
        let count = graph.len();
        let mut search =
            Self { numbers: vec![NONE; count], nodes: Vec::with_capacity(count), parents: Vec::with_capacity(count) };
        search.descend(graph, retaining, Node::ROOT, watch)?;
        if search.nodes.len() < count {
            // What the root does not reach hangs directly under it: first what nothing retains, then closed rings.
            let mut is_retained = FixedBitSet::with_capacity(count);
            is_retained.extend(retaining.ones().map(|edge| graph.targets[edge] as usize));
            for node in is_retained.zeroes().map(|index| Node(index as u32)).chain(graph.nodes()) {
                if search.numbers[node.at()] == NONE {
                    search.descend(graph, retaining, node, watch)?;
                }
            }
        }
        Ok(search)
    }

    fn descend(&mut self, graph: &Graph, retaining: &FixedBitSet, start: Node, watch: &Watch) -> Result<()> {
        let mut stack = vec![self.enter(graph, start, 0)];
        while let Some((number, edges)) = stack.last_mut() {
            watch.check()?;
            let leads_on =
                |&edge: &u32| retaining.contains(edge as usize) && self.numbers[graph.target(Edge(edge)).at()] == NONE;
            match edges.find(leads_on) {
                Some(edge) => {
                    let frame = self.enter(graph, graph.target(Edge(edge)), *number);
                    stack.push(frame);
                }
                None => drop(stack.pop()),
            }
        }
        Ok(())
    }

    fn enter(&mut self, graph: &Graph, node: Node, parent: u32) -> (u32, std::ops::Range<u32>) {
        let number = self.nodes.len() as u32;
        self.numbers[node.at()] = number;
        self.nodes.push(node);
        self.parents.push(parent);
        (number, graph.first_edges[node.at()]..graph.first_edges[node.at() + 1])
    }
}

/// An edge from an earlier number only offers that number as a semidominator, so the least of them is all that is
/// kept. Only the edges from later numbers are listed.
struct Predecessors {
    least_earlier: Vec<u32>,
    starts: Vec<u32>,
    later: Vec<u32>,
}

impl Predecessors {
    fn index(graph: &Graph, retaining: &FixedBitSet, numbers: Vec<u32>, watch: &Watch) -> Result<Self> {
        let successors = |node| {
            let edges = graph.edges(node).filter(|edge| retaining.contains(edge.at()));
            edges.map(|edge| numbers[graph.target(edge).at()])
        };
        let mut least_earlier = vec![NONE; numbers.len()];
        let mut starts = vec![0_u32; numbers.len() + 1];
        for (node, &from) in graph.nodes().zip(&numbers) {
            watch.check()?;
            for to in successors(node) {
                if from < to {
                    least_earlier[to as usize] = from.min(least_earlier[to as usize]);
                } else {
                    starts[to as usize] += 1;
                }
            }
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut later = vec![0; total as usize];
        for (node, &from) in graph.nodes().zip(&numbers) {
            watch.check()?;
            for to in successors(node).filter(|&to| from >= to) {
                starts[to as usize] -= 1;
                later[starts[to as usize] as usize] = from;
            }
        }
        Ok(Self { least_earlier, starts, later })
    }
}

fn immediate_dominators(parents: Vec<u32>, predecessors: Predecessors, watch: &Watch) -> Result<Vec<u32>> {
    let Predecessors { least_earlier: mut least, mut starts, later } = predecessors;
    let count = parents.len();
    // A forest of the numbers done so far, with compressed paths; `least` is the least semidominator on each link.
    let mut ancestors = parents.clone();
    let mut path = Vec::new();
    for number in (1..count).rev() {
        watch.check()?;
        let mut best = least[number].min(parents[number]);
        for &from in &later[starts[number] as usize..starts[number + 1] as usize] {
            let mut top = from as usize;
            while ancestors[top] as usize > number {
                path.push(top as u32);
                top = ancestors[top] as usize;
            }
            while let Some(below) = path.pop() {
                let below = below as usize;
                least[below] = least[below].min(least[top]);
                ancestors[below] = ancestors[top];
                top = below;
            }
            best = best.min(least[from as usize]);
        }
        least[number] = best;
        // The end of this list is done with, and reusing its cell saves a column where memory peaks.
        starts[number + 1] = best;
    }
    drop(later);
    let semi = &starts[1..];

    // The dominator is the nearest ancestor, in the tree so far, at or above the semidominator. Plain climbing is
    // quadratic on a long list that an array also holds, so each node gets a skew-binary jump pointer (Myers, 1983).
    let (mut dominators, mut jumps, mut depths) = (parents, ancestors, least);
    (jumps[0], depths[0]) = (0, 0);
    for number in 1..count {
        watch.check()?;
        let mut above = dominators[number] as usize;
        while above > semi[number] as usize {
            above = if jumps[above] >= semi[number] { jumps[above] } else { dominators[above] } as usize;
        }
        let jump = jumps[above] as usize;
        let is_even = depths[above] - depths[jump] == depths[jump] - depths[jumps[jump] as usize];
        dominators[number] = above as u32;
        depths[number] = depths[above] + 1;
        jumps[number] = if is_even { jumps[jump] } else { above as u32 };
    }
    Ok(dominators)
}
