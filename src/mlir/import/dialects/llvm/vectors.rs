//! The ops that move or combine lanes.

use super::Note;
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

/// A lane is followed through earlier shuffles, since a reshape is lowered to a chain of them. Each
/// run of lanes that are evenly spaced in one vector is one loop, and a single run is a view.
pub fn shuffle(this: &mut Importer, op: Operation) -> Imported {
    let (mask, operands) = (this.attribute(op, "mask")?.integers()?, this.operands(op));
    let width = op.operand(0).ty().shape().pop()??;
    let origin = |lane: i64| origin(this, *operands.get((lane / width) as usize)?, lane % width);
    let lanes = Vec::from_iter(mask.iter().map(|&lane| (lane >= 0).then(|| origin(lane))?));
    let (ty, sizes) = (this.result_type(op), this.result_sizes(op, &[])?);
    let result = match runs(&lanes)[..] {
        [ref run] if run.length == lanes.len() => {
            let whole = this.sizes(run.first.0);
            this.define_view(run.first.0, ty, &sizes, |at| run.cell(&at[0], &whole), Extent::Part)
        }
        ref runs => {
            let result = this.blank(ty, &sizes);
            for run in runs {
                let whole = this.sizes(run.first.0);
                this.for_each(&[Expr::constant(run.length as i128)], |this, at| {
                    let to = at[0].clone() + run.start as i128;
                    this.move_cell(run.first.0, &run.cell(&at[0], &whole), result, &[to]);
                    Some(())
                })?;
            }
            result
        }
    };
    Some(vec![this.noted(result, Note::Shuffled(lanes.into()))])
}

/// A vector, and a position among its cells in row-major order.
pub type Cell = (Value, i64);

/// Where a cell of a vector came from, or `None` if a shuffle made it poison.
pub fn origin(this: &Importer, vector: Value, position: i64) -> Option<Cell> {
    match this.note(vector) {
        Some(Note::Shuffled(lanes)) => lanes[position as usize],
        Some(&Note::Row((whole, start))) => Some((whole, start + position)),
        _ => Some((vector, position)),
    }
}

/// Adjacent lanes, from `start` on.
struct Run {
    start: usize,
    length: usize,
    first: Cell,
    step: i64,
}

impl Run {
    fn cell(&self, count: &Expr, sizes: &[Expr]) -> Vec<Expr> {
        delinearize(count.clone() * i128::from(self.step) + i128::from(self.first.1), sizes)
    }
}

fn runs(lanes: &[Option<Cell>]) -> Vec<Run> {
    let (mut runs, mut start) = (Vec::new(), 0);
    while let Some(&lane) = lanes.get(start) {
        let Some(first @ (vector, position)) = lane else {
            start += 1;
            continue;
        };
        let step = lanes.get(start + 1).copied().flatten().map_or(0, |second| second.1 - position);
        let follows = |(count, lane): &(i64, &Option<Cell>)| {
            **lane == Some((vector, position + count * step))
        };
        let length = (0..).zip(&lanes[start..]).take_while(follows).count();
        runs.push(Run { start, length, first, step });
        start += length;
    }
    runs
}

/// Takes the lanes in order, after the start value if there is one. Without one the op is
/// associative, so the order does not show. A mask leaves some out.
pub fn reduce(this: &mut Importer, op: Operation, combine: Op) -> Imported {
    let (operands, flags) = (this.operands(op), this.flags(op)?);
    let (start, lower, vector, mask) = match operands[..] {
        // No op would hold a lone lane to the flags.
        [vector] if flags.is_empty() || this.size(vector, 0) != 1.into() => {
            (this.load(vector, &[0.into()]), 1, vector, None)
        }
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
