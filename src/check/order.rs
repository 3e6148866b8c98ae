//! The order in which the symbols of a module are checked: callees first.

use crate::{
    ir::Name,
    mlir::{SymbolKind, Table},
};
use indexmap::IndexSet;
use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// The changed symbols and all that mention one, however indirectly. Each comes in a later round
/// than those that it mentions, unless they mention it too.
pub fn rounds<'a>(tables: [&'a Table; 2], changed: &FxHashSet<Name>) -> Vec<Vec<&'a Name>> {
    if changed.is_empty() {
        return Vec::new();
    }
    let [source, target] = tables.map(|table| table.symbols.values());
    let symbols = source.chain(target.filter(|symbol| changed.contains(&symbol.name)));
    let names: IndexSet<_, FxBuildHasher> = symbols.clone().map(|symbol| &symbol.name).collect();
    let mut graph = DiGraph::<(), ()>::default();
    let nodes = Vec::from_iter(names.iter().map(|_| graph.add_node(())));
    let node = |name: &Name| Some(nodes[names.get_index_of(name)?]);
    // The names in a nested module are its own.
    for user in symbols.filter(|symbol| symbol.kind != SymbolKind::Module) {
        let from = node(&user.name).expect("each symbol has a node");
        for used in user.references().iter().filter_map(node) {
            graph.add_edge(from, used, ());
        }
    }

    let (mut rounds, mut round_of) = (Vec::new(), vec![None; names.len()]);
    for cycle in kosaraju_scc(&graph) {
        let used = cycle.iter().flat_map(|&user| graph.neighbors(user));
        let after = used.filter_map(|used| round_of[used.index()]).max().map(|last| last + 1);
        let is_changed = cycle.iter().any(|member| changed.contains(names[member.index()]));
        let Some(round) = after.or(is_changed.then_some(0)) else { continue };
        if round == rounds.len() {
            rounds.push(Vec::new());
        }
        for member in cycle {
            round_of[member.index()] = Some(round);
            rounds[round].push(names[member.index()]);
        }
    }
    rounds
}
