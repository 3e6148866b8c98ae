//! Recovers nested loops and branches from a graph whose loops each have one exit.
//!
//! A branch ends at its nearest post-dominator, and a block that several of its arms reach is
//! imported in each. Of what `convert-scf-to-cf` makes, this gives back the original nesting.

use super::graph::{Edge, Graph, Jump};
use crate::mlir::import::dialects::{llvm, prelude::*};
use indexmap::IndexSet;
use petgraph::{
    Direction::Incoming,
    algo::dominators::{self, Dominators},
    graphmap::DiGraphMap,
    visit::{DfsPostOrder, Reversed, Walker},
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// How often a block may be imported, on average. Copies could otherwise grow exponentially.
const MAX_COPIES: usize = 8;

/// The results of the region, or `None` if its graph is not of this kind.
pub fn import(this: &mut Importer, graph: &Graph, arguments: &[Value]) -> Imported {
    let mut flow = Flow::default();
    for (block, edges) in graph.edges.iter().enumerate() {
        flow.extend(edges.iter().map(|edge| (block, edge.target)));
    }
    flow.contains_node(graph.exit()).then_some(())?;
    let mut walk = Walk {
        graph,
        exits: loop_exits(graph, &flow)?,
        joins: dominators::simple_fast(Reversed(&flow), graph.exit()),
        open: Vec::new(),
        trail: Vec::new(),
    };
    walk.run(this, Jump { target: 0, arguments: arguments.to_vec() }, graph.exit())
}

/// Whether two edges into one block agree. They need not, where only one has a known descriptor.
fn are_alike(this: &Importer, left: &[Value], right: &[Value]) -> bool {
    left.iter().zip(right).all(|(a, b)| this.type_of(*a).is_like(this.type_of(*b)))
}

type Flow = DiGraphMap<usize, (), FxBuildHasher>;

/// The one way out of a loop: a block with two edges, and which of them leaves.
#[derive(Clone, Copy)]
struct Exit {
    block: usize,
    edge: usize,
}

/// The exit of the loop of each header. Fails if a loop has several entries or exits.
fn loop_exits(graph: &Graph, flow: &Flow) -> Option<FxHashMap<usize, Exit>> {
    let mut finished = vec![usize::MAX; graph.exit() + 1];
    for (position, block) in DfsPostOrder::new(flow, 0).iter(flow).enumerate() {
        finished[block] = position;
    }
    // An edge closes a cycle if a search finishes its target no earlier than its source.
    let closing = flow.all_edges().filter(|(from, to, ())| finished[*to] >= finished[*from]);
    let latches = closing.map(|(latch, header, ())| (header, latch)).into_group_map();
    let exit = |(header, mut pending): (usize, Vec<usize>)| {
        let mut body = FxHashSet::from_iter([header]);
        while let Some(block) = pending.pop() {
            if body.insert(block) {
                pending.extend(flow.neighbors_directed(block, Incoming));
            }
        }
        let leaving = body.iter().flat_map(|&block| {
            let edges = graph.edges[block].iter().positions(|edge| !body.contains(&edge.target));
            edges.map(move |edge| Exit { block, edge })
        });
        let exit = leaving.exactly_one().ok()?;
        (!body.contains(&0) && graph.edges[exit.block].len() == 2).then_some((header, exit))
    };
    latches.into_iter().map(exit).collect()
}

struct Walk<'a> {
    graph: &'a Graph<'a>,
    exits: FxHashMap<usize, Exit>,
    /// The post-dominators.
    joins: Dominators<usize>,
    /// The headers of the loops that are being built.
    open: Vec<usize>,
    /// The blocks that have been imported, in order.
    trail: Vec<usize>,
}

impl<'a> Walk<'a> {
    /// Imports what runs between `jump` and the arrival at `end`, and gives the arguments of that.
    fn run(&mut self, this: &mut Importer, mut jump: Jump, end: usize) -> Imported {
        while jump.target != end {
            if jump.target == self.graph.exit() || self.open.contains(&jump.target) {
                return None;
            }
            jump = match self.exits.get(&jump.target) {
                Some(exit) => self.repeat(this, jump, *exit)?,
                None => self.step(this, &jump)?,
            };
        }
        Some(jump.arguments)
    }

    /// Imports one block and, if it branches, the arms up to where they join.
    fn step(&mut self, this: &mut Importer, jump: &Jump) -> Option<Jump> {
        let (graph, block) = (self.graph, jump.target);
        self.trail.push(block);
        (self.trail.len() <= MAX_COPIES * graph.blocks.len()).then_some(())?;
        let conds = graph.enter(this, jump)?;
        let (target, origin) = (self.joins.immediate_dominator(block)?, this.origin.clone());
        let mut first = None;
        let arguments = this.switch(&conds, &mut |this, edge| {
            let jump = self.take(this, block, edge)?;
            let arguments = self.run(this, jump, target)?;
            this.origin = origin.clone();
            let first = first.get_or_insert_with(|| arguments.clone());
            are_alike(this, first, &arguments).then_some(arguments)
        })?;
        Some(Jump { target, arguments })
    }

    /// Imports the loop that `entry` enters, and gives the jump out of it.
    fn repeat(&mut self, this: &mut Importer, entry: Jump, exit: Exit) -> Option<Jump> {
        let (graph, header, start) = (self.graph, entry.target, self.trail.len());
        self.open.push(header);
        let (mut test, mut passed) = (None, Vec::new());
        let before = this.block(&entry.arguments, |this, carried| {
            let mut jump = Jump { target: header, arguments: carried.to_vec() };
            if header != exit.block {
                let next = self.step(this, &jump)?;
                jump = Jump { target: exit.block, arguments: self.run(this, next, exit.block)? };
            }
            self.trail.push(exit.block);
            test = graph.enter(this, &jump)?.pop();
            passed = self.used_later(this, start, exit.block);
            Some(passed.iter().map(|value| llvm::passed(this, *value)).collect())
        })?;
        let (cond, origin) = (if exit.edge == 0 { !test? } else { test? }, this.origin.clone());
        let results = this.repeat(entry.arguments.clone(), before, cond, |this, parameters| {
            this.bind(passed.iter().copied(), parameters);
            let jump = self.take(this, exit.block, 1 - exit.edge)?;
            let next = self.run(this, jump, header)?;
            this.origin = origin;
            are_alike(this, &entry.arguments, &next).then_some(next)
        })?;
        self.open.pop();
        this.bind(passed, &results);
        self.take(this, exit.block, exit.edge)
    }

    /// Takes an edge, along which a descriptor travels as its memref.
    fn take(&self, this: &mut Importer, block: usize, edge: usize) -> Option<Jump> {
        let Edge { target, arguments } = &self.graph.edges[block][edge];
        if *target == self.graph.exit() {
            return self.graph.take(this, block, edge);
        }
        let arguments = arguments.iter().map(|value| llvm::passed(this, *value)).collect();
        Some(Jump { target: *target, arguments })
    }

    /// The values of the blocks from `start` of the trail that other blocks or the edges of `last`
    /// use. The header's arguments are always among them, and come first.
    fn used_later(&self, this: &Importer, start: usize, last: usize) -> Vec<api::Value<'a>> {
        let (graph, blocks) = (self.graph, IndexSet::<_>::from_iter(&self.trail[start..]));
        let on_edge = |value| graph.edges[last].iter().any(|edge| edge.arguments.contains(&value));
        let varies = |v: &Value| !this.known.integers.contains_key(v);
        let is_used = |value: &api::Value<'a>| {
            (on_edge(*value) || graph.users(*value).any(|user| !blocks.contains(&user)))
                && this.values.get(&value.address()).is_some_and(varies)
        };
        let used = blocks.iter().flat_map(|block| graph.definitions(**block)).filter(is_used);
        graph.blocks[*blocks[0]].arguments().chain(used).unique().collect()
    }
}
