//! Splits the code of a thread at each barrier.
//!
//! All that a thread does between two barriers is a *phase*: one parallel nest over the threads of
//! a block. The loops and branches with a barrier in them go round the phases, so they must be the
//! same in all threads. They order nothing themselves: the end of one round and the start of the
//! next are one phase, and may race. So each phase is found by going back from the barrier that
//! ends it, along every path, to the barrier before.

use super::{
    launch::{Argument, THREADS, each},
    segments::{self, Node, Sources, thread},
};
use crate::mlir::import::dialects::{self, arith, prelude::*};

/// A point in the code of a thread.
#[derive(Clone, Copy)]
struct Point<'p, 'a> {
    /// The nodes before it in its block.
    before: &'p [Node<'a>],
    entry: Entry<'p, 'a>,
}

/// How a thread got to the start of a block.
#[derive(Clone, Copy)]
enum Entry<'p, 'a> {
    Launch,
    /// From the point before a branch.
    Arm(&'p Point<'p, 'a>),
    /// From the point before a loop, or from the end of its body.
    Round(&'p Point<'p, 'a>, Operation<'a>, &'p [Node<'a>]),
    /// From any number of rounds without a barrier, which no phase can hold.
    Unknown,
}

/// Imports what the threads of one block do.
pub fn import(this: &mut Importer, code: Region, arguments: &[Argument]) -> Option<()> {
    let (sources, nodes) = segments::plan(this, code, arguments)?;
    let phases = Phases(sources);
    phases.block(this, &nodes, Entry::Launch)?;
    phases.phase(this, Point { before: &nodes, entry: Entry::Launch })
}

struct Phases<'a>(Sources<'a>);

impl<'a> Phases<'a> {
    /// Imports each phase that a barrier in these nodes ends.
    fn block(&self, this: &mut Importer, nodes: &[Node<'a>], entry: Entry<'_, 'a>) -> Option<()> {
        for (at, node) in nodes.iter().enumerate() {
            let here = Point { before: &nodes[..at], entry };
            match *node {
                Node::Run(_) => {}
                Node::Barrier => self.phase(this, here)?,
                Node::Reduce(op, values, cell) => {
                    self.phase(this, here)?;
                    this.blame(op);
                    let total = this.reading(op, |this| all_reduce(this, op, values))?;
                    this.store(cell, &[], total);
                }
                Node::If(op, ref arms) => {
                    let cond = self.condition(this, op)?;
                    fork(this, cond, |this, holds| {
                        self.block(this, &arms[usize::from(!holds)], Entry::Arm(&here))
                    })?
                }
                Node::For(op, ref body) => {
                    let range = self.range(this, op)?;
                    this.nest(&[range], &[], &mut |this, counter, _| {
                        in_round(this, op, counter[0].into(), |this| {
                            self.block(this, body, Entry::Round(&here, op, body))
                        })?;
                        this.blame(op);
                        Some(Vec::new())
                    })?;
                }
            }
        }
        Some(())
    }

    fn phase(&self, this: &mut Importer, end: Point<'_, 'a>) -> Option<()> {
        if matches!(end.before, [.., Node::Barrier | Node::Reduce(..)]) {
            return Some(());
        }
        each(this, THREADS, &[], &mut |this, _| self.up_to(this, end).map(|()| Vec::new()))
            .map(drop)
    }

    /// Imports what one thread does from its last barrier up to a point.
    fn up_to(&self, this: &mut Importer, Point { before, entry }: Point<'_, 'a>) -> Option<()> {
        crate::limits::checkpoint();
        let Some((last, before)) = before.split_last() else {
            return self.up_to_start(this, entry);
        };
        let earlier = Point { before, entry };
        match *last {
            Node::Barrier | Node::Reduce(..) => Some(()),
            Node::Run(ref segment) => {
                with_stack(|| self.up_to(this, earlier))?;
                self.0.run(this, segment)
            }
            Node::If(op, ref arms) => {
                let cond = self.condition(this, op)?;
                fork(this, cond, |this, holds| {
                    self.up_to(
                        this,
                        Point { before: &arms[usize::from(!holds)], entry: Entry::Arm(&earlier) },
                    )
                })
            }
            Node::For(op, ref body) => {
                let Range { lower, upper, step, .. } = self.range(this, op)?;
                let last = lower.clone()
                    + (upper.clone() - lower.clone() - 1).floor_div(step.clone()) * step;
                fork(this, lower.below(upper), |this, has_run| match has_run {
                    true => self.end_of_round(this, op, body, last.clone()),
                    false => self.up_to(this, earlier),
                })
            }
        }
    }

    fn up_to_start(&self, this: &mut Importer, entry: Entry<'_, 'a>) -> Option<()> {
        match entry {
            Entry::Launch => Some(()),
            Entry::Arm(outer) => self.up_to(this, *outer),
            Entry::Round(outer, op, body) => {
                let (Range { lower, step, .. }, now) =
                    (self.range(this, op)?, this.expr(this.value(counter(op)?)));
                fork(this, lower.below(now.clone()), |this, is_later| match is_later {
                    true => self.end_of_round(this, op, body, now.clone() - step.clone()),
                    false => self.up_to(this, *outer),
                })
            }
            Entry::Unknown => None,
        }
    }

    fn end_of_round(
        &self,
        this: &mut Importer,
        op: Operation<'a>,
        body: &[Node<'a>],
        round: Expr,
    ) -> Option<()> {
        in_round(this, op, round, |this| {
            self.up_to(this, Point { before: body, entry: Entry::Unknown })
        })
    }

    fn condition(&self, this: &mut Importer, op: Operation<'a>) -> Option<Cond> {
        this.blame(op);
        let condition = self.0.uniform(this, op.operand(0))?;
        Some(this.truth(condition))
    }

    fn range(&self, this: &mut Importer, op: Operation<'a>) -> Option<Range> {
        this.blame(op);
        op.operand(0).ty().scalar().filter(|ty| ty.is_narrow())?;
        let mut bound = |at| self.0.uniform(this, op.operand(at)).map(|it| this.expr(it));
        Some(Range {
            lower: bound(0)?,
            upper: bound(1)?,
            step: bound(2)?,
            order: Order::Sequential,
        })
    }
}

fn fork(
    this: &mut Importer,
    cond: Cond,
    mut arm: impl FnMut(&mut Importer, bool) -> Option<()>,
) -> Option<()> {
    this.branch(cond, &mut |this, holds| arm(this, holds).map(|()| Vec::new())).map(drop)
}

fn counter(op: Operation) -> Option<api::Value> {
    op.region(0).entry()?.arguments().next()
}

/// Imports code of the body of a loop, with this value of its counter.
fn in_round(
    this: &mut Importer,
    op: Operation,
    round: Expr,
    import: impl FnOnce(&mut Importer) -> Option<()>,
) -> Option<()> {
    let counter = counter(op)?;
    let round = this.materialize(&round, counter.ty().scalar()?);
    let outer = this.values.insert(counter.address(), round);
    with_stack(|| import(this))?;
    this.values.extend(outer.map(|value| (counter.address(), value)));
    Some(())
}

/// The threads' values are combined in any order, as in a parallel loop.
fn all_reduce(this: &mut Importer, op: Operation, values: Value) -> Option<Value> {
    // All threads get here together, as it promises.
    this.account_for(op, &["uniform"]);
    let ty = this.result_element(op)?;
    let (combine, flags) = match this.attribute(op, "op") {
        Some(kind) => {
            let text = kind.text();
            let kind = text.strip_prefix("#gpu<all_reduce_op ")?.strip_suffix('>')?;
            let name = |letter| arith::named(&format!("{kind}{letter}"));
            (name("").or(name(if ty.is_float() { "f" } else { "i" }))?, Flags::empty())
        }
        None => one_op(this, op.region(0))?,
    };
    let start = this.constant(combine.identity(ty)?, ty);
    each(this, THREADS, &[start], &mut |this, sum| {
        let value = this.load(values, &thread(this)?);
        Some(vec![this.binary(combine, flags, sum[0], value)])
    })?
    .pop()
}

/// The op that a region applies to its two arguments, if it does no more.
fn one_op(this: &mut Importer, region: Region) -> Option<(Op, Flags)> {
    let (op, _) = region.blocks().exactly_one().ok()?.operations().collect_tuple()?;
    let Rule::Scalar(combine) = dialects::rule(op)? else { return None };
    dialects::scf::is_one_op(region).then_some(())?;
    Some((combine, this.reading(op, |this| this.flags(op))?))
}
