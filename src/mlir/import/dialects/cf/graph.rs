//! The blocks of a region and the edges between them.

use crate::mlir::import::{
    dialects::{llvm, prelude::*},
    signature::is_return,
};
use indexmap::IndexSet;

/// The reachable blocks are numbered from the entry, 0. One more node, the exit, takes the
/// results of the region as its arguments.
pub struct Graph<'a> {
    pub blocks: IndexSet<api::Block<'a>>,
    /// The edges out of each block. The last is taken if the condition of no other holds.
    pub edges: Vec<Vec<Edge<'a>>>,
    pub results: &'a [Type],
}

pub struct Edge<'a> {
    pub target: usize,
    pub arguments: Vec<api::Value<'a>>,
}

/// An edge that is being taken.
pub struct Jump {
    pub target: usize,
    pub arguments: Vec<Value>,
}

impl<'a> Graph<'a> {
    /// Fails with a terminator that has no semantics.
    pub fn new(
        this: &Importer,
        region: Region<'a>,
        results: &'a [Type],
    ) -> Result<Self, Operation<'a>> {
        let mut graph =
            Graph { blocks: region.entry().into_iter().collect(), edges: vec![], results };
        let mut terminators = Vec::new();
        while let Some(block) = graph.blocks.get_index(terminators.len()) {
            let last = block.terminator().or_else(|| block.operations().last());
            let last = last.expect("a verified block has a terminator");
            graph.blocks.extend(successors(this, last));
            terminators.push(last);
        }
        let edges = terminators.into_iter().map(|op| graph.edges_of(this, op).ok_or(op));
        graph.edges = edges.collect::<Result<_, _>>()?;
        Ok(graph)
    }

    pub fn exit(&self) -> usize {
        self.blocks.len()
    }

    /// The values that a block defines.
    pub fn definitions(&self, block: usize) -> impl Iterator<Item = api::Value<'a>> {
        let block = self.blocks[block];
        block.arguments().chain(block.operations().flat_map(Operation::results))
    }

    /// The reachable blocks in which a value is used, at any depth.
    pub fn users(&self, value: api::Value) -> impl Iterator<Item = usize> {
        let number = |op: Operation| self.blocks.get_index_of(&op.block()?);
        value.users().filter_map(move |user| user.ancestors().find_map(number))
    }

    /// Imports a block, and gives the condition of each of its edges but the last.
    pub fn enter(&self, this: &mut Importer, jump: &Jump) -> Option<Vec<Cond>> {
        let terminator = this.import_block(self.blocks[jump.target], &jump.arguments)?;
        this.blame(terminator);
        this.reading(terminator, |this| match &*terminator.name() {
            _ if is_assert(this, terminator) => {
                Some(this.opaque(terminator, Effects::Stops)).map(|_| Vec::new())
            }
            "cf.cond_br" | "llvm.cond_br" => Some(vec![this.truth(this.operand(terminator, 0))]),
            "cf.switch" | "llvm.switch" => {
                cases(this, terminator, self.edges[jump.target].len() - 1)
            }
            "ub.unreachable" | "llvm.unreachable" => {
                this.require(false.into(), "it is reached");
                Some(Vec::new())
            }
            _ => Some(Vec::new()),
        })
    }

    /// Takes an edge out of `block`.
    pub fn take(&self, this: &mut Importer, block: usize, edge: usize) -> Option<Jump> {
        let Edge { target, arguments } = &self.edges[block][edge];
        let mut arguments = Vec::from_iter(arguments.iter().map(|value| this.value(*value)));
        if *target == self.exit() {
            if self.blocks[block].operations().last().is_some_and(is_return) {
                arguments = llvm::leave(this, arguments)?;
            }
            // A cast between `index` and `i64` has left no trace so far.
            for (argument, ty) in arguments.iter_mut().zip(self.results) {
                *argument =
                    ty.scalar().map_or(*argument, |ty| this.resize(*argument, Op::Bitcast, ty));
            }
            // What is unreachable passes no results.
            let missing = &self.results[arguments.len()..];
            arguments.extend(missing.iter().map(|ty| this.placeholder(ty)));
        }
        Some(Jump { target: *target, arguments })
    }

    fn edges_of(&self, this: &Importer, terminator: Operation<'a>) -> Option<Vec<Edge<'a>>> {
        if is_return(terminator)
            || ["scf.yield", "gpu.terminator", "ub.unreachable", "llvm.unreachable"]
                .contains(&&*terminator.name())
        {
            let arguments = terminator.operands().collect();
            return Some(vec![Edge { target: self.exit(), arguments }]);
        }
        let mut operands = terminator.operands().skip(match &*terminator.name() {
            "cf.br" | "llvm.br" => 0,
            "cf.cond_br" | "cf.switch" | "llvm.cond_br" | "llvm.switch" => 1,
            _ => return None,
        });
        let edges = successors(this, terminator).map(|block| {
            let arguments = operands.by_ref().take(block.arguments().len()).collect();
            Some(Edge { target: self.blocks.get_index_of(&block)?, arguments })
        });
        let mut edges = edges.collect::<Option<Vec<_>>>()?;
        if terminator.name().ends_with("switch") {
            terminator.operand(0).ty().scalar()?;
            // Its default comes first.
            edges.rotate_left(1);
        }
        Some(edges)
    }
}

/// Whether a branch is a lowered `cf.assert`, which is the same stop as the op.
fn is_assert(this: &Importer, terminator: Operation) -> bool {
    terminator.is("llvm.cond_br")
        && terminator.operands().len() == 1
        && terminator.successors().last().is_some_and(|block| llvm::only_aborts(this, block))
}

fn successors<'a>(
    this: &Importer,
    terminator: Operation<'a>,
) -> impl Iterator<Item = api::Block<'a>> + use<'a> {
    terminator.successors().take(if is_assert(this, terminator) { 1 } else { usize::MAX })
}

/// The conditions of the cases of a switch.
fn cases(this: &mut Importer, switch: Operation, count: usize) -> Option<Vec<Cond>> {
    let flag = this.operand(switch, 0);
    if count == 0 {
        this.require_defined(flag)?;
    }
    let values = this.attribute(switch, "case_values").map_or(Some(Vec::new()), Attribute::bits)?;
    let matches = |bits| {
        let case = this.constant(bits, this.scalar_type(flag));
        Cond::truth(this.compare(IntPredicate::Eq, flag, case))
    };
    Some(values.into_iter().cycle().take(count).map(matches).collect())
}
