//! Ops that combine lanes. Each starts from its accumulator and takes the lanes in order.

use super::{is_set, outer_mask};
use crate::mlir::import::dialects::{arith, linalg, prelude::*};

pub fn reduction(this: &mut Importer, op: Operation) -> Imported {
    let (operands, combine, flags) = (this.operands(op), combiner(this, op)?, this.flags(op)?);
    let (vector, sizes) = (operands[0], this.sizes(operands[0]));
    let add = |this: &mut Importer, lane: &[Expr], sum| {
        let element = this.load(vector, lane);
        Some(this.binary(combine, flags, sum, element))
    };
    if operands.len() > 1 {
        return accumulate(this, op, &sizes, &[], add);
    }
    outer_mask(this, op).is_none().then_some(())?;
    if combine == Op::AddF {
        // The lowering starts from 0.0 and the folder from the first lane, which may be -0.0.
        let zero = this.integer(0, this.buffer_type(vector).element);
        let start = this.binary(Op::AddF, Flags::UNSETTLED, zero, zero);
        let lanes = Vec::from_iter(sizes.into_iter().map(Range::up_to));
        return Some(vec![this.fold(&lanes, start, &mut { add })?]);
    }
    let first = this.load(vector, &vec![0.into(); sizes.len()]);
    let Some(size) = sizes.first() else { return Some(vec![first]) };
    let rest = Range { lower: 1.into(), ..Range::up_to(size.clone()) };
    Some(vec![this.fold(&[rest], first, &mut { add })?])
}

pub fn multi_reduction(this: &mut Importer, op: Operation) -> Imported {
    let (source, combine) = (this.operand(op, 0), combiner(this, op)?);
    let (reduced, sizes) = (this.attribute(op, "reduction_dims")?.integers()?, this.sizes(source));
    let kept = Vec::from_iter((0..sizes.len()).filter(|axis| !reduced.contains(&(*axis as i64))));
    // One lowering takes the axes in the order of the list.
    let is_open = !reduced.is_sorted() && matches!(combine, Op::AddF | Op::MulF);
    let flags = if is_open { Flags::UNSETTLED } else { Flags::empty() };
    accumulate(this, op, &sizes, &kept, |this, point, sum| {
        let element = this.load(source, point);
        Some(this.binary(combine, flags, sum, element))
    })
}

pub fn contract(this: &mut Importer, op: Operation) -> Imported {
    let (operands, combine, ty) =
        (this.operands(op), combiner(this, op)?, this.result_element(op)?);
    let maps = linalg::indexing_maps(this.attribute(op, "indexing_maps")?)?;
    // The verifier holds them to the maps.
    this.account_for(op, &["iterator_types"]);
    let sizes = linalg::loop_sizes(this, &maps, &operands)?;
    let kept = maps[2].results().map(|expr| expr.dimension()).collect::<Option<Vec<_>>>()?;
    let flags = if combine == Op::AddF { Flags::UNSETTLED } else { Flags::empty() };
    accumulate(this, op, &sizes, &kept, |this, point, sum| {
        let [left, right] = [0, 1].map(|side| {
            let factor = this.load(operands[side], &linalg::subscripts(maps[side], point)?);
            promote(this, factor, ty)
        });
        let product = this.binary(multiplication(ty), flags, left?, right?);
        Some(this.binary(combine, flags, sum, product))
    })
}

pub fn outer_product(this: &mut Importer, op: Operation) -> Imported {
    let (operands, combine, ty) =
        (this.operands(op), combiner(this, op)?, this.result_element(op)?);
    let (accumulator, mask) = (operands.get(2), outer_mask(this, op));
    (accumulator.is_some() || mask.is_none()).then_some(())?;
    this.tabulate(op, &this.result_sizes(op, &[])?, |this, lane| {
        let (left, right) =
            (this.load(operands[0], &lane[..1]), this.load(operands[1], &lane[1..]));
        let multiply =
            |this: &mut Importer| this.binary(multiplication(ty), Flags::empty(), left, right);
        let Some(accumulator) = accumulator else { return Some(multiply(this)) };
        let sum = this.load(*accumulator, lane);
        masked(this, mask, lane, sum, |this| {
            if combine == Op::AddF {
                return Some(this.scalar(Op::Fma, Flags::empty(), &[left, right, sum], ty));
            }
            let product = multiply(this);
            Some(this.binary(combine, Flags::empty(), sum, product))
        })
    })
}

/// As upstream's lowering has it, an inclusive scan ignores its initial value, and the second
/// result is the last slice of the first.
pub fn scan(this: &mut Importer, op: Operation) -> Imported {
    let (source, initial, combine) =
        (this.operand(op, 0), this.operand(op, 1), combiner(this, op)?);
    let axis = this.attribute(op, "reduction_dim")?.integer()? as usize;
    let lag = i128::from(this.attribute(op, "inclusive")?.integer()? == 0);
    let (sizes, others) = (this.sizes(source), this.sizes(initial));
    let [scanned, last] = [source, initial].map(|model| this.writable(model));
    let rest = [Range { lower: 1.into(), ..Range::up_to(sizes[axis].clone()) }];
    this.for_each(&others, |this, lane| {
        let at = |position: Expr| [&lane[..axis], &[position], &lane[axis..]].concat();
        let first =
            if lag == 0 { this.load(source, &at(0.into())) } else { this.load(initial, lane) };
        this.store(scanned, &at(0.into()), first);
        let sum = this.fold(&rest, first, &mut |this, position, sum| {
            let element = this.load(source, &at(position[0].clone() - lag));
            let sum = this.binary(combine, Flags::empty(), sum, element);
            this.store(scanned, &at(position[0].clone()), sum);
            Some(sum)
        })?;
        this.store(last, lane, sum);
        Some(())
    })?;
    Some(vec![scanned, last])
}

/// Reduces a box of `sizes` into the accumulator, the last operand, which has the `kept` axes.
fn accumulate(
    this: &mut Importer,
    op: Operation,
    sizes: &[Expr],
    kept: &[usize],
    mut add: impl FnMut(&mut Importer, &[Expr], Value) -> Option<Value>,
) -> Imported {
    let (accumulator, mask) = (*this.operands(op).last()?, outer_mask(this, op));
    let reduced = Vec::from_iter((0..sizes.len()).filter(|axis| !kept.contains(axis)));
    // A mask that is a box shortens the loops, which is far easier to prove than a test in them.
    let bounds = mask.and_then(|mask| this.known.masks.get(&mask)).cloned();
    let bounds = bounds.filter(|bounds| bounds.len() == sizes.len());
    let end = |axis: usize| match &bounds {
        Some(bounds) => sizes[axis].clone().minimum(bounds[axis].clone()),
        None => sizes[axis].clone(),
    };
    let ranges = Vec::from_iter(reduced.iter().map(|axis| Range::up_to(end(*axis))));
    let mut element = |this: &mut Importer, lane: &[Expr]| {
        let point = |inner: &[Expr]| {
            let mut point = vec![Expr::constant(0); sizes.len()];
            let axes = kept.iter().zip(lane).chain(reduced.iter().zip(inner));
            axes.for_each(|(axis, at)| point[*axis] = at.clone());
            point
        };
        let (outer, inner) = if bounds.is_some() { (mask, None) } else { (None, mask) };
        let initial = this.load(accumulator, lane);
        masked(this, outer, &point(&[]), initial, |this| {
            this.fold(&ranges, initial, &mut |this, at, sum| {
                masked(this, inner, &point(at), sum, |this| add(this, &point(at), sum))
            })
        })
    };
    match this.result_type(op) {
        Type::Scalar(_) => Some(vec![element(this, &[])?]),
        _ => this.tabulate(op, &this.result_sizes(op, &[])?, element),
    }
}

/// What `add` gives where the lane is set, and else `sum`.
fn masked(
    this: &mut Importer,
    mask: Option<Value>,
    lane: &[Expr],
    sum: Value,
    mut add: impl FnMut(&mut Importer) -> Option<Value>,
) -> Option<Value> {
    let set = is_set(this, mask, lane);
    this.branch(set, &mut |this, set| Some(vec![if set { add(this)? } else { sum }]))?.pop()
}

/// The op that the `kind` attribute names.
fn combiner(this: &Importer, op: Operation) -> Option<Op> {
    let kind = this.attribute(op, "kind").map_or(Some("add".into()), keyword)?;
    let ty = this.result_element(op)?;
    // A kind that serves both integers and floats lacks the last letter of the op's name.
    let name = |letter| arith::named(&format!("{kind}{letter}"));
    name("").or(name(if ty.is_float() { "f" } else { "i" })).filter(|op| op.identity(ty).is_some())
}

fn multiplication(ty: Scalar) -> Op {
    if ty.is_float() { Op::MulF } else { Op::Mul }
}

/// A factor of a contraction in the type of the result, which may be wider.
fn promote(this: &mut Importer, factor: Value, to: Scalar) -> Option<Value> {
    let from = this.scalar_type(factor);
    (from == to || from.is_float() == to.is_float() && from.width() < to.width())
        .then(|| this.resize(factor, if to.is_float() { Op::ExtF } else { Op::ExtS }, to))
}
