//! Ops that only rearrange lanes.

use crate::mlir::import::dialects::prelude::*;

pub fn broadcast(this: &mut Importer, op: Operation) -> Imported {
    let (source, sizes) = (this.operand(op, 0), this.result_sizes(op, &[])?);
    if this.type_of(source).scalar().is_some() {
        return this.tabulate(op, &sizes, |_, _| Some(source));
    }
    let from = this.sizes(source);
    Some(vec![this.view(op, &sizes, |lane| {
        let axes = from.iter().zip(&lane[lane.len() - from.len()..]);
        axes.map(|(size, at)| if *size == 1.into() { 0.into() } else { at.clone() }).collect()
    })])
}

pub fn extract(this: &mut Importer, op: Operation) -> Imported {
    let (operands, ty) = (this.operands(op), this.result_type(op));
    let position = this.mixed(op, "static_position", &operands[1..])?;
    let (from, sizes) = (this.sizes(operands[0]), this.result_sizes(op, &[])?);
    (position.len() + sizes.len() == from.len()).then_some(())?;
    this.note_poison_ambiguity(&operands[1..], Ambiguity::Undefined);
    this.branch(within(&position, &from), &mut |this, inside| {
        Some(vec![match (inside, ty.scalar()) {
            (true, Some(_)) => this.load(operands[0], &position),
            (true, None) => this.view(op, &sizes, |lane| [&position, lane].concat()),
            (false, Some(ty)) => this.poison(ty),
            (false, None) => this.blank(ty.clone(), &sizes),
        }])
    })
}

pub fn insert(this: &mut Importer, op: Operation) -> Imported {
    let (operands, ty) = (this.operands(op), this.result_type(op));
    let position = this.mixed(op, "static_position", &operands[2..])?;
    let sizes = this.sizes(operands[1]);
    (position.len() + this.sizes(operands[0]).len() == sizes.len()).then_some(())?;
    this.note_poison_ambiguity(&operands[2..], Ambiguity::Undefined);
    this.branch(within(&position, &sizes), &mut |this, inside| {
        if !inside {
            return Some(vec![this.blank(ty.clone(), &sizes)]);
        }
        let result = this.writable(operands[1]);
        this.copy(operands[0], result, |lane| [&position, lane].concat())?;
        Some(vec![result])
    })
}

/// The offsets of a strided slice, on every axis. The verifier allows only unit strides.
fn offsets(this: &Importer, op: Operation) -> Option<Vec<Expr>> {
    // The type of the result states the sizes.
    this.account_for(op, &["sizes", "strides"]);
    let mut offsets = this.mixed(op, "offsets", &[])?;
    offsets.resize(op.result(0).ty().shape().len(), 0.into());
    Some(offsets)
}

pub fn extract_strided_slice(this: &mut Importer, op: Operation) -> Imported {
    let (start, sizes) = (offsets(this, op)?, this.result_sizes(op, &[])?);
    Some(vec![this.view(op, &sizes, |lane| shifted(&start, lane))])
}

pub fn insert_strided_slice(this: &mut Importer, op: Operation) -> Imported {
    let (start, result) = (offsets(this, op)?, this.writable(this.operand(op, 1)));
    this.copy(this.operand(op, 0), result, |lane| shifted(&start, lane)).map(|()| vec![result])
}

/// Where a part of a scalable vector starts, which must lie inside it.
fn start_of(this: &mut Importer, op: Operation, part: api::Type, whole: Value) -> Option<Expr> {
    let unit = if part.is_scalable() { Expr::leaf(this.vscale()) } else { 1.into() };
    let start = unit.clone() * i128::from(this.attribute(op, "pos")?.integer()?);
    let end = start.clone() + unit * i128::from(part.shape()[0]?);
    let is_inside = Cond::all([start.clone().at_least(0), this.size(whole, 0).at_least(end)]);
    this.require(is_inside, "the slice is out of bounds");
    Some(start)
}

pub fn extract_part(this: &mut Importer, op: Operation) -> Imported {
    let start = [start_of(this, op, op.result(0).ty(), this.operand(op, 0))?];
    Some(vec![this.view(op, &this.result_sizes(op, &[])?, |lane| shifted(&start, lane))])
}

pub fn insert_part(this: &mut Importer, op: Operation) -> Imported {
    let result = this.writable(this.operand(op, 1));
    let start = [start_of(this, op, op.operand(0).ty(), result)?];
    this.copy(this.operand(op, 0), result, |lane| shifted(&start, lane)).map(|()| vec![result])
}

pub fn to_elements(this: &mut Importer, op: Operation) -> Imported {
    let source = this.operand(op, 0);
    let sizes = this.sizes(source);
    let element = |position| this.load(source, &delinearize((position as i128).into(), &sizes));
    Some((0..op.results().len()).map(element).collect())
}

pub fn shuffle(this: &mut Importer, op: Operation) -> Imported {
    let (operands, sizes) = (this.operands(op), this.result_sizes(op, &[])?);
    // An operand of rank zero counts as one row, and has no subscript for it.
    let rows = op.operand(0).ty().shape().first().copied().flatten();
    let result = this.blank(this.result_type(op), &sizes);
    for (row, chosen) in (0..).zip(this.attribute(op, "mask")?.integers()?) {
        let (source, chosen) = match chosen - rows.unwrap_or(1) {
            _ if chosen < 0 => continue,
            ..0 => (operands[0], chosen),
            in_second => (operands[1], in_second),
        };
        this.for_each(&sizes[1..], |this, rest| {
            let from = [rows.map(|_| Expr::constant(chosen)).as_slice(), rest].concat();
            this.move_cell(source, &from, result, &[&[Expr::constant(row)], rest].concat());
            Some(())
        })?;
    }
    Some(vec![result])
}

/// The lane of an interleaved vector that holds a lane of its even or odd half.
fn interleaved(lane: &[Expr], half: i128) -> Vec<Expr> {
    match lane.split_last() {
        Some((last, rest)) => [rest, &[last.clone() * 2 + half]].concat(),
        None => vec![half.into()],
    }
}

pub fn interleave(this: &mut Importer, op: Operation) -> Imported {
    let result = this.blank(this.result_type(op), &this.result_sizes(op, &[])?);
    for (half, source) in (0..).zip(this.operands(op)) {
        this.copy(source, result, |lane| interleaved(lane, half))?;
    }
    Some(vec![result])
}

pub fn deinterleave(this: &mut Importer, op: Operation) -> Imported {
    let sizes = this.result_sizes(op, &[])?;
    Some([0, 1].map(|half| this.view(op, &sizes, |lane| interleaved(lane, half))).into())
}

pub fn shape_cast(this: &mut Importer, op: Operation) -> Imported {
    Some(vec![shaped::reshape_to(this, op, &this.result_sizes(op, &[])?)])
}

pub fn transpose(this: &mut Importer, op: Operation) -> Imported {
    let order =
        this.attribute(op, "permutation")?.integers()?.into_iter().map(|axis| axis as usize);
    Some(vec![shaped::transpose(this, op, &Vec::from_iter(order))])
}
