//! The edges into each object.

use crate::graph::{Edge, Graph, Node};

pub struct Retainers {
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

impl Retainers {
    pub fn index(graph: &Graph) -> Self {
        let mut starts = vec![0_u32; graph.len() + 1];
        graph.targets.iter().for_each(|&target| starts[target as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut edges = vec![Edge(0); graph.targets.len()];
        for (edge, &target) in graph.targets.iter().enumerate() {
            starts[target as usize] -= 1;
            edges[starts[target as usize] as usize] = Edge(edge as u32);
        }
        Self { starts, edges }
    }

    pub fn of(&self, node: Node) -> &[Edge] {
        &self.edges[self.starts[node.at()] as usize..self.starts[node.at() + 1] as usize]
    }
}
