//! Imports any graph as one loop that runs a block in each iteration.
//!
//! The loop carries the number of the next block, each value that passes between blocks, and the
//! results. Little can be proved of it, but it can be run.

use super::graph::{Graph, Jump};
use crate::{
    limits::{Limit, MAX_OPS},
    mlir::import::dialects::prelude::*,
};
use indexmap::IndexSet;

/// The results of the region.
pub fn import(this: &mut Importer, graph: &Graph, arguments: &[Value]) -> Imported {
    // The entry block has no predecessor, so it runs once before the loop.
    let conds = graph.enter(this, &Jump { target: 0, arguments: arguments.to_vec() })?;
    let passes = |block: usize| {
        let crosses = move |value: &api::Value| graph.users(*value).any(|user| user != block);
        graph.blocks[block].arguments().chain(graph.definitions(block).filter(crosses))
    };
    let machine = Machine { graph, slots: (1..graph.exit()).flat_map(passes).collect() };
    if machine.slots.len() * graph.blocks.len() > MAX_OPS {
        return this.refuse(Limit::ControlFlow);
    }
    let mut types = Vec::from_iter(machine.slots.iter().map(|slot| this.import_type(slot.ty())));
    types.extend_from_slice(graph.results);
    let unset = Vec::from_iter(types.iter().map(|ty| this.placeholder(ty)));
    let initial = this.switch(&conds, &mut |this, edge| machine.leave(this, 0, edge, &unset))?;

    let state = this.twins(&initial);
    let cond = Expr::leaf(*state.last()?).below(graph.exit() as i128);
    let before = Block { parameters: state.clone(), statements: Vec::new(), yields: state };
    let results = this.repeat(initial, before, cond, |this, state| machine.step(this, state))?;
    Some(results[machine.slots.len()..results.len() - 1].to_vec())
}

/// A state is the slots, then the results, then the number of the next block.
struct Machine<'a> {
    graph: &'a Graph<'a>,
    slots: IndexSet<api::Value<'a>>,
}

impl Machine<'_> {
    /// Runs the next block, and gives the state after it.
    fn step(&self, this: &mut Importer, state: &[Value]) -> Imported {
        let (next, held) = state.split_last()?;
        let is_next = |block| Expr::leaf(*next).equals(block as i128);
        let conds = Vec::from_iter((1..self.graph.exit() - 1).map(is_next));
        this.switch(&conds, &mut |this, arm| {
            let block = arm + 1;
            this.bind(self.slots.iter().copied(), held);
            let arguments = self.graph.blocks[block].arguments().map(|v| this.value(v)).collect();
            let conds = self.graph.enter(this, &Jump { target: block, arguments })?;
            let slots = self.slots.iter().map(|slot| this.value(*slot));
            let held = Vec::from_iter(slots.chain(held[self.slots.len()..].iter().copied()));
            this.switch(&conds, &mut |this, edge| self.leave(this, block, edge, &held))
        })
    }

    /// The state after an edge, given the slots and the results before it.
    fn leave(&self, this: &mut Importer, block: usize, edge: usize, held: &[Value]) -> Imported {
        let Jump { target, arguments } = self.graph.take(this, block, edge)?;
        // The arguments of a block are adjacent slots.
        let first = self.graph.blocks.get_index(target).and_then(|block| block.arguments().next());
        let start = first.and_then(|first| self.slots.get_index_of(&first));
        let mut state = held.to_vec();
        state[start.unwrap_or(self.slots.len())..][..arguments.len()].copy_from_slice(&arguments);
        state.push(this.integer(target as i128, Scalar::Int(32)));
        Some(state)
    }
}
