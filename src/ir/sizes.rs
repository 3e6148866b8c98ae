//! Which values the assumption of realistic sizes speaks of.

use super::{Block, BufferType, Function, IntPredicate, Kind, Op, Scalar, Type, Value};

/// Sizes, and total trip counts, are below this in magnitude.
pub const SIZE_LIMIT: i128 = 1 << 48;

/// For each value of a source function, whether it is a size: an `index` in a loop bound, in the
/// guard of a loop or in a subscript, or one that such a value is plain arithmetic of.
///
/// The prover assumes that sizes are small and the interpreter rejects an input on which they are
/// not, so both take the list from here. Remainders, masks and shifts end the search, because
/// the hash in `table[hash % 16]` is no size. The `mod` of an affine map is part of its subscript.
pub fn sizes(function: &Function) -> Vec<bool> {
    let mut marked = vec![false; function.types.len()];
    mark_block(function, &function.body, false, &mut marked);
    for (mark, ty) in marked.iter_mut().zip(&function.types) {
        *mark &= ty.scalar().is_some_and(|ty| ty.width() == 64);
    }
    marked
}

/// Goes backward, so that each use is seen before its definition. Returns whether there is a loop.
fn mark_block(function: &Function, block: &Block, in_loop: bool, marked: &mut [bool]) -> bool {
    let mut has_loop = false;
    for statement in block.statements.iter().rev() {
        if let Kind::While(open) = &statement.kind {
            open.cond.visit(&mut |exit| marked[exit.0 as usize] = true);
        }
        let is_loop = matches!(statement.kind, Kind::For(_) | Kind::While(_));
        let mut guards_loop = false;
        for inner in statement.kind.blocks() {
            guards_loop |= mark_block(function, inner, in_loop || is_loop, marked);
        }
        has_loop |= guards_loop || is_loop;
        let feeds_size = statement.results.first().is_some_and(|result| marked[result.0 as usize]);
        let mut mark = |value: Value| {
            let ty = function.type_of(value);
            marked[value.0 as usize] |= matches!(ty, Type::Scalar(Scalar::Index | Scalar::BOOL));
        };
        match &statement.kind {
            Kind::For(counted) => [&counted.lower, &counted.upper, &counted.step]
                .iter()
                .for_each(|e| e.visit(&mut mark)),
            Kind::If { cond, cuts_iterations, .. }
                if guards_loop || in_loop && *cuts_iterations =>
            {
                cond.visit(&mut mark)
            }
            Kind::Load { subscripts, .. } | Kind::Store { subscripts, .. } => {
                subscripts.iter().for_each(|e| e.visit(&mut mark))
            }
            Kind::View(view) => view.subscripts.iter().for_each(|e| e.visit(&mut mark)),
            Kind::Affine(expr) if feeds_size => expr.visit(&mut mark),
            Kind::Scalar { op, operands, .. } if feeds_size => {
                use Op::*;
                let is_bool = function.type_of(statement.results[0]).scalar() == Some(Scalar::BOOL);
                match op {
                    CmpI(IntPredicate::Eq | IntPredicate::Ne) => {}
                    Add | Sub | Mul | DivS | FloorDivS | CeilDivS | Mod | MinS | MaxS | CmpI(_) => {
                        operands.iter().copied().for_each(mark)
                    }
                    And | Or | Xor if is_bool => operands.iter().copied().for_each(mark),
                    Select => operands[1..].iter().copied().for_each(mark),
                    // An `i64` that is cast to a size is that size.
                    Bitcast if function.type_of(operands[0]).scalar() == Some(Scalar::Int(64)) => {
                        marked[operands[0].0 as usize] = true
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    has_loop
}

impl Scalar {
    /// The same bits without the promise: an `index` is an `i64`.
    pub fn machine(self) -> Scalar {
        if self == Scalar::Index { Scalar::Int(64) } else { self }
    }
}

impl Type {
    /// Whether two types differ at most in which of their scalars may be sizes.
    pub fn is_like(&self, other: &Type) -> bool {
        let plain = |ty: &BufferType| BufferType { element: ty.element.machine(), ..ty.clone() };
        match (self, other) {
            (Type::Scalar(a), Type::Scalar(b)) => a.machine() == b.machine(),
            (Type::Buffer(a), Type::Buffer(b)) => plain(a) == plain(b),
            _ => self == other,
        }
    }
}
