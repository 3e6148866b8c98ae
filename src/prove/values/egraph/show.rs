//! Terms as text, with the names that MLIR gives the ops.

use crate::ir::{
    Bits, Expr, FloatPredicate, IntPredicate::*, Node, Op, Op::*, Rounding, Scalar, Term, Terms,
};
use itertools::Itertools;
use std::sync::LazyLock;

/// The most nodes of a term that are written out.
const MAX_SHOWN: usize = 60;

/// The ops that a rule can name.
pub static OPS: LazyLock<Vec<Op>> = LazyLock::new(|| {
    let mut ops = vec![Add, Sub, Mul, DivS, DivU, RemS, RemU, CeilDivS, CeilDivU, FloorDivS, Mod];
    ops.extend([And, Or, Xor, Shl, ShrS, ShrU, MinS, MinU, MaxS, MaxU, AbsI, Ctlz, Cttz, Ctpop]);
    ops.extend([Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge].map(CmpI));
    ops.extend([Select, ExtS, ExtU, Trunc, Bitcast, ExtF, SToF, UToF, FToS, FToU]);
    ops.extend([AddF, SubF, MulF, DivF, RemF, NegF, AbsF, CopySign, Sqrt, Fma]);
    ops.extend([MinimumF, MaximumF, MinNumF, MaxNumF]);
    let roundings = {
        use Rounding::*;
        [NearestEven, NearestAway, Down, Up, TowardZero]
    };
    ops.extend(roundings.map(Round).into_iter().chain(roundings.map(TruncF)));
    ops.extend((0..16).map(|bits| {
        let [less, equal, greater, unordered] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        CmpF(FloatPredicate { less, equal, greater, unordered })
    }));
    ops
});

pub fn literal(bits: &Bits, ty: Scalar) -> String {
    match ty {
        Scalar::BOOL => (bits.to_u64() == Some(1)).to_string(),
        Scalar::Float(format) => format!("{:?}", bits.to_f64(format)),
        _ => bits.signed(ty).to_string(),
    }
}

/// A term as nested calls, cut short if it is long.
pub fn show(terms: &Terms, root: Term, name: &dyn Fn(Term) -> String) -> String {
    write(terms, root, name, &mut { MAX_SHOWN })
}

fn write(terms: &Terms, term: Term, name: &dyn Fn(Term) -> String, room: &mut usize) -> String {
    *room = room.saturating_sub(1);
    let node = terms.node(term);
    let head = match node {
        Node::Const(bits) => return literal(bits, terms.type_of(term)),
        Node::Poison => return "poison".into(),
        Node::Var { .. } => return name(term),
        _ if *room == 0 => return "...".into(),
        Node::Affine(expr) => {
            let leaves = node.operands().into_iter().unique().collect_vec();
            let texts = leaves.iter().map(|&leaf| write(terms, leaf, name, room)).collect_vec();
            let text = |leaf| &*texts[leaves.iter().position(|l| *l == leaf).expect("a leaf")];
            return expr.map(&mut |leaf| Expr::leaf(text(leaf))).to_string();
        }
        Node::Op { op, .. } => op.mnemonic(),
        Node::Apply { function, .. } => function.to_string(),
    };
    let mut operands = node.operands().into_iter().map(|operand| write(terms, operand, name, room));
    format!("{head}({})", operands.join(", "))
}
