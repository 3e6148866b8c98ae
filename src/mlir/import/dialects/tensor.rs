//! The `tensor` dialect.

use super::{arith, prelude::*};
use shaped::Slice;

pub const OPS: Table = &[
    ("empty", Rule::Moves(empty)),
    ("splat", Rule::Moves(splat)),
    ("from_elements", Rule::Memory(shaped::from_elements)),
    ("generate", Rule::Moves(generate)),
    ("pad", Rule::Speculatable(pad)),
    ("yield", Rule::Part),
    ("concat", Rule::Moves(concat)),
    ("extract", Rule::Moves(extract)),
    ("insert", Rule::Moves(insert)),
    ("extract_slice", Rule::Moves(extract_slice)),
    ("insert_slice", Rule::Moves(insert_slice)),
    ("parallel_insert_slice", Rule::Part),
    ("dim", Rule::Memory(shaped::dim)),
    ("rank", Rule::Memory(shaped::rank)),
    ("cast", Rule::Moves(shaped::cast)),
    ("bitcast", arith::BITCAST),
    ("collapse_shape", Rule::Moves(shaped::collapse_shape)),
    ("expand_shape", Rule::Moves(shaped::expand_shape)),
    ("reshape", Rule::Speculatable(shaped::reshape)),
];

/// Makes the result of `op` from its dynamic sizes and a function of the subscripts.
fn build(
    this: &mut Importer,
    op: Operation,
    dynamic: &[Value],
    element: impl Fn(&mut Importer, &[Expr]) -> Option<Value>,
) -> Imported {
    let (sizes, rank) = (this.result_sizes(op, dynamic)?, op.result(0).ty().shape().len());
    let result = this.blank(this.result_type(op), &sizes);
    this.for_each(&sizes[..rank], |this, point| {
        element(this, point).and_then(|element| this.write(result, point, element))
    })?;
    Some(vec![result])
}

/// Stores the source of an `insert_slice` or a `parallel_insert_slice` to its slice of `target`.
pub fn write_slice(this: &mut Importer, op: Operation, target: Value) -> Option<()> {
    let source = this.operand(op, 0);
    this.type_of(source).buffer()?;
    let slice = Slice::of::<5>(this, op, op.operand(0).ty())?;
    let sizes = this.sizes(source);
    this.require_same_sizes(&sizes, &slice.kept_sizes());
    slice.require_inside(this, target);
    this.copy(source, target, |point| slice.locate(point))
}

fn empty(this: &mut Importer, op: Operation) -> Imported {
    let (ty, sizes) = (this.result_type(op), this.result_sizes(op, &this.operands(op))?);
    Some(vec![this.allocate(ty, &sizes, Contents::Fresh)])
}

fn splat(this: &mut Importer, op: Operation) -> Imported {
    let operands = this.operands(op);
    build(this, op, &operands[1..], |_, _| Some(operands[0]))
}

/// The element that the region of `op` gives for a point.
fn generated(this: &mut Importer, op: Operation, point: &[Expr]) -> Option<Value> {
    let point = this.indices(point);
    this.inline(op.region(0), &point)?.pop()
}

fn generate(this: &mut Importer, op: Operation) -> Imported {
    build(this, op, &this.operands(op), |this, point| generated(this, op, point))
}

fn pad(this: &mut Importer, op: Operation) -> Imported {
    let [_, low, high] = this.segments(op)?;
    let (low, high) = (this.mixed(op, "static_low", &low)?, this.mixed(op, "static_high", &high)?);
    padded(this, op, [&low, &high], |this, point| generated(this, op, point))
}

/// The first operand with so many more cells before and after it on each axis.
pub fn padded(
    this: &mut Importer,
    op: Operation,
    [low, high]: [&[Expr]; 2],
    padding: impl Fn(&mut Importer, &[Expr]) -> Option<Value>,
) -> Imported {
    let widens = Cond::all(low.iter().chain(high).map(|amount| amount.clone().at_least(0)));
    this.require(widens, "the padding is negative");
    let source = this.operand(op, 0);
    let inner = this.sizes(source);
    let sizes = shifted(&shifted(low, &inner), high);
    this.tabulate(op, &sizes, |this, point| {
        let at = Vec::from_iter(izip!(point, low).map(|(at, low)| at.clone() - low.clone()));
        this.load_or(within(&at, &inner), source, &at, |this| padding(this, point))
    })
}

fn concat(this: &mut Importer, op: Operation) -> Imported {
    concatenate(this, op, this.attribute(op, "dim")?.integer()? as usize)
}

/// The operands one after the other along an axis.
pub fn concatenate(this: &mut Importer, op: Operation, axis: usize) -> Imported {
    let parts = this.operands(op);
    let shapes = Vec::from_iter(parts.iter().map(|part| this.sizes(*part)));
    let mut sizes = shapes[0].clone();
    sizes[axis] = shapes.iter().fold(0.into(), |sum, shape| sum + shape[axis].clone());
    let result = this.blank(this.result_type(op), &sizes);
    let mut start = vec![Expr::constant(0); sizes.len()];
    for (part, shape) in parts.into_iter().zip(shapes) {
        sizes[axis] = shape[axis].clone();
        this.require_same_sizes(&sizes, &shape);
        this.copy(part, result, |point| shifted(&start, point))?;
        start[axis] = start[axis].clone() + shape[axis].clone();
    }
    Some(vec![result])
}

fn extract(this: &mut Importer, op: Operation) -> Imported {
    Some(vec![this.read(this.operand(op, 0), &this.subscripts(op, 1), op.result(0).ty())?])
}

fn insert(this: &mut Importer, op: Operation) -> Imported {
    let result = this.writable(this.operand(op, 1));
    this.write(result, &this.subscripts(op, 2), this.operand(op, 0))?;
    Some(vec![result])
}

fn extract_slice(this: &mut Importer, op: Operation) -> Imported {
    let slice = Slice::of::<4>(this, op, op.result(0).ty())?;
    let view = slice.view(this, op);
    this.note_part(op, view, slice);
    Some(vec![view])
}

fn insert_slice(this: &mut Importer, op: Operation) -> Imported {
    let slice = Slice::of::<5>(this, op, op.operand(0).ty())?;
    if let Some(result) = this.with_part(this.operand(op, 0), this.operand(op, 1), &slice) {
        return Some(vec![result]);
    }
    let result = this.writable(this.operand(op, 1));
    write_slice(this, op, result).map(|()| vec![result])
}
