//! The `index` dialect.

use super::{arith, prelude::*};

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

fn cmp(this: &mut Importer, op: Operation, lanes: &[Value]) -> Imported {
    // It is printed as `#index<cmp_predicate slt>`.
    let printed = this.attribute(op, "pred")?.to_string();
    let keyword = printed.strip_suffix('>')?.rsplit([' ', '<']).next()?;
    let compare =
        arith::PREDICATES.map(Op::CmpI).into_iter().find(|op| op.mnemonic() == keyword)?;
    this.lane(op, compare, lanes)
}
