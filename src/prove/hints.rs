//! Turns the values at which a proof failed into inputs for the refuter to try.

use super::{
    arena::{Arena, CELL, Role},
    normal::Input,
};
use crate::{
    ir::{Bits, Node, Op, Scalar, Term},
    problem::Hint,
};

pub fn hint(arena: &Arena, inputs: &[(Term, Input)], model: &[(Term, Bits)]) -> Option<Hint> {
    let mut hint = Hint::default();
    for (term, bits) in model {
        let (term, bits) = uncast(arena, *term, bits.clone());
        match inputs.iter().find(|(input, _)| *input == term).map(|(_, input)| *input) {
            Some(Input::Argument(position)) => hint.arguments.push((position, bits)),
            Some(Input::Size { argument, axis }) => {
                hint.sizes.extend(bits.to_i64(Scalar::Index).map(|size| (argument, axis, size)))
            }
            None => hint.cells.extend(cell(arena, term).map(|(argument, at)| (argument, at, bits))),
        }
    }
    (hint != Hint::default()).then_some(hint)
}

/// The value under a cast that gives these bits.
fn uncast(arena: &Arena, term: Term, bits: Bits) -> (Term, Bits) {
    match arena.node(term) {
        Node::Op { op: Op::Bitcast, operands, .. } => (operands[0], bits),
        _ => (term, bits),
    }
}

/// The argument that a term reads, and the cell if it is constant.
fn cell(arena: &Arena, term: Term) -> Option<(usize, Option<Vec<i64>>)> {
    let Node::Apply { function, operands, .. } = arena.node(term) else { return None };
    let root = arena.root_with_contents(*operands.first().filter(|_| &**function == CELL)?)?;
    let Role::Argument(position) = arena.info(root).role else { return None };
    Some((position, operands[1..].iter().map(|&at| arena.as_int(at)?.try_into().ok()).collect()))
}
