//! The `index` dialect.

use super::{Table, arith};
use crate::{
    ir::{Op, Scalar, Value},
    mlir::{
        api::Operation,
        import::{Importer, Rule},
    },
};

pub const OPS: Table = &[
    ("constant", Rule::Typed(arith::constant)),
    ("bool.constant", Rule::Typed(arith::constant)),
    ("sizeof", Rule::Typed(|this, _| Some(vec![this.integer(64, Scalar::Index)]))),
    ("add", Rule::Scalar(Op::Add)),
    ("sub", Rule::Scalar(Op::Sub)),
    ("mul", Rule::Scalar(Op::Mul)),
    ("divs", Rule::Scalar(Op::DivS)),
    ("divu", Rule::Scalar(Op::DivU)),
    ("rems", Rule::Scalar(Op::RemS)),
    ("remu", Rule::Scalar(Op::RemU)),
    ("ceildivs", Rule::Scalar(Op::CeilDivS)),
    ("ceildivu", Rule::Scalar(Op::CeilDivU)),
    ("floordivs", Rule::Scalar(Op::FloorDivS)),
    ("and", Rule::Scalar(Op::And)),
    ("or", Rule::Scalar(Op::Or)),
    ("xor", Rule::Scalar(Op::Xor)),
    ("shl", Rule::Scalar(Op::Shl)),
    ("shrs", Rule::Scalar(Op::ShrS)),
    ("shru", Rule::Scalar(Op::ShrU)),
    ("mins", Rule::Scalar(Op::MinS)),
    ("minu", Rule::Scalar(Op::MinU)),
    ("maxs", Rule::Scalar(Op::MaxS)),
    ("maxu", Rule::Scalar(Op::MaxU)),
    ("cmp", Rule::Lanes(cmp)),
    ("casts", arith::SIGNED_CAST),
    ("castu", arith::UNSIGNED_CAST),
];

fn cmp(this: &mut Importer, op: Operation, lanes: &[Value]) -> Option<Vec<Value>> {
    // It is printed as `#index<cmp_predicate slt>`.
    let printed = this.attribute(op, "pred")?.to_string();
    let keyword = printed.strip_suffix('>')?.rsplit([' ', '<']).next()?;
    let (_, predicate) = arith::PREDICATES.iter().find(|(known, _)| *known == keyword)?;
    this.lane(op, Op::CmpI(*predicate), lanes)
}
