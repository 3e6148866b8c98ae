//! Constants that do not change a maximum of floats, since another operand is never below them.
//!
//! So a pool after a ReLU may start from any negative number. The op is associative and commutative,
//! and `maximumf(x, c)` is `x` if that is a NaN or above `c`. A minimum is the mirror image.

use super::{Traced, compare::Comparison, summands::Summand};
use crate::{
    ir::{Node, Op, Scalar, Term},
    prove::arena::Arena,
};

/// How many copies, selects and ops are followed.
const MAX_DEPTH: usize = 6;

impl Comparison<'_> {
    /// Whether a summand of the target is only constants, which others among `all` absorb. Those
    /// are strictly past the constants, so two summands cannot absorb each other.
    pub fn is_absorbed(&mut self, op: Op, left: &Summand, all: &[Summand]) -> Traced<bool> {
        let sign = match op {
            Op::MaximumF => 1.0,
            Op::MinimumF => -1.0,
            _ => return Ok(false),
        };
        let mut others = Vec::new();
        for summand in all {
            others.extend(self.origins(summand.clone(), MAX_DEPTH)?);
        }
        for constant in self.origins(left.clone(), MAX_DEPTH)? {
            let arena = &self.prover.arena;
            let Some(value) = number(arena, constant.term) else { return Ok(false) };
            let is_past = |it: &&Summand| least(arena, it.term, sign, MAX_DEPTH) > sign * value;
            let mut roots = constant.relation.domain()?;
            for other in others.iter().filter(is_past) {
                roots = roots.minus(&other.relation.domain()?)?;
            }
            if !roots.is_empty()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The terms that a summand of the target is a copy of, each where it is that.
    fn origins(&mut self, summand: Summand, depth: usize) -> Traced<Vec<Summand>> {
        let Summand { id, term, ref relation } = summand;
        if relation.is_empty()? {
            return Ok(Vec::new());
        }
        let (arena, flow, mut parts) = (&mut self.prover.arena, &mut self.flows[1], Vec::new());
        for (write, map) in flow.seen_from(arena, id, term)? {
            parts.push(Summand { id: write.id, term: write.value, relation: relation.then(&map)? });
        }
        if let Node::Op { op: Op::Select, operands, .. } = arena.node(term).clone() {
            let cases = flow.cases(arena, id, operands[0])?;
            for (case, &term) in cases.iter().flatten().zip(&operands[1..]) {
                parts.push(Summand { id, term, relation: relation.with_outputs_in(case)? });
            }
        }
        if parts.is_empty() || depth == 0 {
            return Ok(vec![summand]);
        }
        parts.into_iter().try_fold(Vec::new(), |found, part| {
            Ok([found, self.origins(part, depth - 1)?].concat())
        })
    }
}

/// The value of a float constant other than a NaN.
fn number(arena: &Arena, term: Term) -> Option<f64> {
    let Scalar::Float(format) = arena.type_of(term) else { return None };
    Some(arena.terms().constant(term)?.to_f64(format)).filter(|value| !value.is_nan())
}

/// A lower bound on a float times `sign`, unless it is a NaN.
fn least(arena: &Arena, term: Term, sign: f64, depth: usize) -> f64 {
    match (arena.node(term), depth.checked_sub(1)) {
        (Node::Op { op: op @ (Op::MaximumF | Op::MinimumF), operands, .. }, Some(depth)) => {
            let [a, b] = [0, 1].map(|at| least(arena, operands[at], sign, depth));
            if (*op == Op::MaximumF) == (sign > 0.0) { a.max(b) } else { a.min(b) }
        }
        _ => number(arena, term).map_or(f64::NEG_INFINITY, |value| sign * value),
    }
}
