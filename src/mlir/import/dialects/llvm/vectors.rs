//! The ops that move or combine lanes.

use crate::mlir::import::dialects::prelude::*;

pub fn extract(this: &mut Importer, op: Operation) -> Imported {
    let (vector, ty) = (this.operand(op, 0), this.result_element(op)?);
    let (lane, exists) = lane(this, vector, this.operand(op, 1))?;
    Some(vec![this.load_or(exists, vector, &[lane], |this| Some(this.poison(ty)))?])
}

pub fn insert(this: &mut Importer, op: Operation) -> Imported {
    let [vector, element, position] = this.operands(op).try_into().ok()?;
    let ((lane, exists), sizes) = (lane(this, vector, position)?, this.sizes(vector));
    this.branch(exists, &mut |this, exists| {
        if !exists {
            return Some(vec![this.blank(this.result_type(op), &sizes)]);
        }
        let result = this.writable(vector);
        this.store(result, std::slice::from_ref(&lane), element);
        Some(vec![result])
    })
}

/// Each run of lanes that are evenly spaced in one operand is one loop.
pub fn shuffle(this: &mut Importer, op: Operation) -> Imported {
    let (mask, operands) = (this.attribute(op, "mask")?.integers()?, this.operands(op));
    let width = op.operand(0).ty().shape().pop()??;
    let result = this.blank(this.result_type(op), &this.result_sizes(op, &[])?);
    let mut start = 0;
    while let Some(&first) = mask.get(start) {
        let step = mask.get(start + 1).map_or(0, |second| second - first);
        let follows = |&(count, &lane): &(i64, &i64)| {
            lane == first + count * step && lane.div_euclid(width) == first.div_euclid(width)
        };
        let length = (0..).zip(&mask[start..]).take_while(follows).count();
        if first >= 0 {
            this.for_each(&[Expr::constant(length as i128)], |this, at| {
                let from = at[0].clone() * i128::from(step) + i128::from(first % width);
                let to = at[0].clone() + start as i128;
                Some(this.move_cell(operands[(first / width) as usize], &[from], result, &[to]))
            })?;
        }
        start += length;
    }
    Some(vec![result])
}

/// Takes the lanes in order, after the start value if there is one. Without one the op is
/// associative, so the order does not show. A mask leaves some out.
pub fn reduce(this: &mut Importer, op: Operation, combine: Op) -> Imported {
    let (operands, flags) = (this.operands(op), this.flags(op)?);
    let (start, lower, vector, mask) = match operands[..] {
        [vector] => (this.load(vector, &[0.into()]), 1, vector, None),
        [start, vector] => (start, 0, vector, None),
        [start, vector, mask, length] if this.expr(length) == this.size(vector, 0) => {
            (start, 0, vector, Some(mask))
        }
        _ => return None,
    };
    let lanes = Range { lower: lower.into(), ..Range::up_to(this.size(vector, 0)) };
    let sum = this.fold(&[lanes], start, &mut |this, lane, sum| {
        let element = this.load(vector, lane);
        let next = this.binary(combine, flags, sum, element);
        let Some(is_set) = mask.map(|mask| this.load(mask, lane)) else { return Some(next) };
        Some(this.scalar(Op::Select, Flags::empty(), &[is_set, next, sum], this.scalar_type(sum)))
    })?;
    Some(vec![sum])
}

/// The lane at an unsigned position, and whether the vector has it. A poison position gives poison,
/// where this branches on it.
fn lane(this: &mut Importer, vector: Value, position: Value) -> Option<(Expr, Cond)> {
    let (width, lanes) = (this.scalar_type(position).width(), this.size(vector, 0));
    // Then a position that is negative as a signed number is past the end.
    (width <= 64 && lanes.as_constant()? <= 1 << (width - 1)).then_some(())?;
    this.note_poison_ambiguity(&[position], Ambiguity::Choice);
    Some((this.expr(position), this.expr(position).within(lanes)))
}
