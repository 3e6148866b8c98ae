//! A cast that keeps the bits of a vector, and may split or join its lanes.

use crate::mlir::import::dialects::{arith, prelude::*};

/// The first of several narrow lanes has the low bits of a wide one, as MLIR's folders have it.
pub fn bitcast(this: &mut Importer, op: Operation) -> Imported {
    let source = this.operand(op, 0);
    let (from, to) = (this.type_of(source).element()?, this.result_element(op)?);
    if op.operand(0).ty().shape() == op.result(0).ty().shape() {
        return this.apply(arith::BITCAST, op);
    }
    let (narrow, wide) = (from.width().min(to.width()), from.width().max(to.width()));
    let has_lanes = this.type_of(source).buffer().is_some_and(|ty| !ty.shape.is_empty())
        && op.result(0).ty().shape().len() == op.operand(0).ty().shape().len();
    (has_lanes && wide <= 64 && wide % narrow == 0 && !op.may_be_big_endian()).then_some(())?;
    let (count, whole, plain) = (i128::from(wide / narrow), Scalar::Int(wide), Flags::empty());
    this.tabulate(op, &this.result_sizes(op, &[])?, |this, lane| {
        let (last, row) = lane.split_last()?;
        let read = |this: &mut Importer, at: Expr| {
            let element = this.load(source, &[row, &[at]].concat());
            let bits = this.resize(element, Op::Bitcast, Scalar::Int(from.width()));
            this.resize(bits, Op::ExtU, whole)
        };
        let bits = if from.width() == wide {
            let bits = read(this, last.clone().floor_div(count.into()));
            let start = last.clone().modulo(count.into()) * i128::from(narrow);
            let start = this.materialize(&start, whole);
            let part = this.binary(Op::ShrU, plain, bits, start);
            this.resize(part, Op::ExtU, Scalar::Int(narrow))
        } else {
            (1..count).fold(read(this, last.clone() * count), |low, position| {
                let part = read(this, last.clone() * count + position);
                let start = this.integer(position * i128::from(narrow), whole);
                let placed = this.binary(Op::Shl, plain, part, start);
                this.binary(Op::Or, plain, low, placed)
            })
        };
        Some(this.resize(bits, Op::Bitcast, to))
    })
}
