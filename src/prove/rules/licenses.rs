//! Keeps the freedom of a parallel reduction's order when its loop becomes sequential.
//!
//! The freedom becomes a flag on the float op: the source may use it, and the target has to find it
//! in the source. `reassoc` says just that of a lone reduction. Next to a second such op it would
//! also let summands move from one to the other, so then the flag is one that no rule uses.

use crate::{
    ir::{Expr, Flags, Node, Op, Scalar, Term},
    limits::with_stack,
    prove::{
        arena::{Arena, Root},
        normal::{Action, Step, terms_of, walk, written},
    },
};
use itertools::Itertools;
use std::slice::from_ref;

pub struct Licenses {
    flag: Flags,
}

impl Licenses {
    pub fn new(arena: &mut Arena, reassoc: bool, [source, target]: [&mut Vec<Step>; 2]) -> Self {
        if reassoc || !may_be_chained(arena, source) {
            return Licenses { flag: Flags::REASSOC };
        }
        if walk(target).any(|step| needs_license(arena, step)) {
            for steps in [source, target] {
                tag_steps(arena, steps, &[], &mut 0);
            }
        }
        Licenses { flag: Flags::UNORDERED }
    }

    /// Flags the reductions of a loop's body, and says whether all may run in any order.
    pub fn grant(&self, arena: &mut Arena, body: &mut [Step], reductions: &[Root]) -> bool {
        body.iter_mut().all(|step| {
            let Action::Store { place, value } = &mut step.action else {
                // An inner loop that carries the reduction on is checked in its own turn.
                let inner = reductions_of(step);
                let passes_on = |root| !reductions.contains(root) || inner.contains(root);
                return written(from_ref(step)).iter().all(passes_on);
            };
            if !reductions.contains(&place.root) {
                return true;
            }
            let Node::Op { op, flags, operands } = arena.node(*value).clone() else { return false };
            if rounds_in_order(arena, *value) {
                *value = arena.op(op, flags | self.flag, &operands, arena.type_of(*value));
            }
            op.commutes() && !flags.intersects(Flags::NSW | Flags::NUW)
        })
    }
}

fn reductions_of(step: &Step) -> &[Root] {
    step.as_loop().and_then(|counted| counted.parallel.as_deref()).unwrap_or_default()
}

fn rounds_in_order(arena: &Arena, term: Term) -> bool {
    matches!(arena.node(term), Node::Op { op: Op::AddF | Op::MulF, flags, .. } if !flags.contains(Flags::REASSOC))
}

/// Whether the step is a parallel loop that frees an op of an order that it would else have.
fn needs_license(arena: &Arena, step: &Step) -> bool {
    let combines = |inner: &Step| {
        matches!(&inner.action, Action::Store { place, value }
            if reductions_of(step).contains(&place.root) && rounds_in_order(arena, *value))
    };
    step.as_loop().is_some_and(|counted| counted.body.iter().any(combines))
}

/// Whether a parallel reduction may feed, or be fed by, another run of one or an op with `reassoc`.
fn may_be_chained(arena: &Arena, steps: &[Step]) -> bool {
    let count = |steps| walk(steps).filter(|step| needs_license(arena, step)).count();
    let repeats_one = |step| {
        matches!(step, &Step { action: Action::For(_) | Action::While { .. }, .. })
            && step.blocks().any(|block| count(block) > 0)
    };
    let reassociates =
        |term| matches!(arena.node(term), Node::Op { flags, .. } if flags.contains(Flags::REASSOC));
    match count(steps) {
        0 => false,
        1 => walk(steps).any(repeats_one) || terms_of(arena, steps).into_iter().any(reassociates),
        _ => true,
    }
}

/// Passes the operands of the nth step of a float reduction through an unknown function of the
/// counters, which is named after n and after which loops around it belong to the reduction.
///
/// A proof holds whatever those functions mean. As identities they change nothing, and as distinct
/// ones they show that each reduction of the target has the steps of one reduction of the source.
fn tag_steps(arena: &mut Arena, steps: &mut [Step], around: &[Around], number: &mut usize) {
    for step in steps {
        if let Action::Store { place, value } = &mut step.action
            && around.last().is_some_and(|inner| inner.reductions.contains(&place.root))
            && let Node::Op { op: op @ (Op::AddF | Op::MulF), flags, mut operands } =
                arena.node(*value).clone()
        {
            *number += 1;
            let belongs = around.iter().map(|outer| outer.reductions.contains(&place.root));
            let name = format!("operand of reduction {number} [{}]", belongs.format(", "));
            let ty = arena.type_of(*value);
            for operand in &mut operands {
                let counters = around.iter().filter_map(|outer| outer.counter);
                *operand = arena.apply(&name, &counters.chain([*operand]).collect_vec(), ty, false);
            }
            *value = arena.op(op, flags, &operands, ty);
        }
        if step.blocks().next().is_some() {
            let counter = step.as_loop().map(|counted| Expr::leaf(counted.var));
            let counter = counter.map(|counter| arena.affine(counter, Scalar::Index));
            let inner = Around { counter, reductions: reductions_of(step).to_vec() };
            let around = [around, &[inner]].concat();
            for block in step.blocks_mut() {
                with_stack(|| tag_steps(arena, block, &around, number));
            }
        }
    }
}

/// A loop or a branch that encloses a step.
#[derive(Clone)]
struct Around {
    counter: Option<Term>,
    reductions: Vec<Root>,
}
