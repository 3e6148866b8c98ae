//! The ops that only move elements.

use super::{super::tensor, operands::*, *};
use shaped::Slice;

pub fn constant(this: &mut Importer, op: Operation) -> Imported {
    let (values, ty) = (this.attribute(op, "values")?, this.result_type(op));
    let is_typed = values.r#type().element()?.scalar() == ty.element();
    let sizes = this.result_sizes(op, &[]).filter(|_| is_typed)?;
    Some(vec![this.allocate(ty, &sizes, Contents::Dense(api::elements::read(values)?))])
}

/// The sizes of the first operand, if the result has its element type.
fn moved(this: &mut Importer, op: Operation) -> Option<Vec<Expr>> {
    (this.result_element(op)? == element_of(this, op, 0)).then(|| sizes_of(this, op, 0))
}

/// A result whose cells are those of the first operand that `locate` gives.
fn rearrange(
    this: &mut Importer,
    op: Operation,
    sizes: &[Expr],
    locate: impl Fn(&[Expr]) -> Vec<Expr>,
) -> Imported {
    this.tabulate(op, sizes, |this, point| Some(this.load(this.operand(op, 0), &locate(point))))
}

pub fn concat(this: &mut Importer, op: Operation) -> Imported {
    moved(this, op)?;
    (1..op.operands().len()).for_each(|position| drop(sizes_of(this, op, position)));
    tensor::concatenate(this, op, axis(this, op)?)
}

pub fn pad(this: &mut Importer, op: Operation) -> Imported {
    let (inner, value) = (moved(this, op)?, entry(this, op, 2, 0));
    let amounts = shape(this, op, 1, 2 * inner.len())?;
    // The dialect writes -1 for an amount that is not known.
    amounts.iter().all(|amount| amount.as_constant() != Some(-1)).then_some(())?;
    let (low, high): (Vec<_>, Vec<_>) = amounts.into_iter().tuples().unzip();
    tensor::padded(this, op, [&low, &high], |_, _| Some(value))
}

/// One size may be -1, for what the others leave.
pub fn reshape(this: &mut Importer, op: Operation) -> Imported {
    let (cells, stated) = (product(&moved(this, op)?), op.result(0).ty().shape());
    let mut sizes = shape(this, op, 1, stated.len())?;
    if let Some(open) = sizes.iter().position(|size| size.as_constant() == Some(-1)) {
        sizes[open] = 1.into();
        let others = product(&sizes).as_constant().filter(|others| *others > 0)?.into();
        sizes[open] = cells.exact_div(&others).unwrap_or_else(|| cells.floor_div(others));
    }
    this.require(Cond::all(sizes.iter().map(|size| size.clone().at_least(1))), "a tensor is empty");
    Some(vec![shaped::reshape_to(this, op, &sizes)])
}

pub fn reverse(this: &mut Importer, op: Operation) -> Imported {
    let (sizes, axis) = (moved(this, op)?, axis(this, op)?);
    rearrange(this, op, &sizes, |point| {
        let mut cell = point.to_vec();
        cell[axis] = sizes[axis].clone() - 1 - point[axis].clone();
        cell
    })
}

/// A size of -1 takes the rest of its axis.
pub fn slice(this: &mut Importer, op: Operation) -> Imported {
    let whole = moved(this, op)?;
    let rank = whole.len();
    let (offsets, sizes) = (shape(this, op, 1, rank)?, shape(this, op, 2, rank)?);
    offsets.iter().all(|offset| offset.as_constant() != Some(-1)).then_some(())?;
    let sizes = Vec::from_iter(izip!(sizes, whole, &offsets).map(|(size, whole, offset)| {
        if size.as_constant() == Some(-1) { whole - offset.clone() } else { size }
    }));
    this.require(Cond::all(sizes.iter().map(|size| size.clone().at_least(1))), "a tensor is empty");
    let slice = Slice { offsets, sizes, strides: vec![1.into(); rank], kept: (0..rank).collect() };
    Some(vec![slice.view(this, op)])
}

pub fn tile(this: &mut Importer, op: Operation) -> Imported {
    let inner = moved(this, op)?;
    let copies = shape(this, op, 1, inner.len())?;
    copies.iter().all(|copies| copies.as_constant() > Some(0)).then_some(())?;
    let sizes = Vec::from_iter(izip!(&inner, &copies).map(|(size, n)| size.clone() * n.clone()));
    rearrange(this, op, &sizes, |point| {
        let within = |(at, size, n): (&Expr, &Expr, &Expr)| match *n == 1.into() {
            true => at.clone(),
            false => at.clone().modulo(size.clone()),
        };
        izip!(point, &inner, &copies).map(within).collect()
    })
}

pub fn transpose(this: &mut Importer, op: Operation) -> Imported {
    let (sizes, order) = (moved(this, op)?, numbers(this, op, "perms")?);
    let sizes = Vec::from_iter(order.iter().map(|axis| sizes[*axis as usize].clone()));
    rearrange(this, op, &sizes, |point| {
        izip!(&order, point).sorted_by_key(|(axis, _)| **axis).map(|(_, at)| at.clone()).collect()
    })
}

/// The cell of the first operand that the indices give for a point.
fn indexed(this: &mut Importer, op: Operation, point: &[Expr]) -> Vec<Expr> {
    let row = this.load(this.operand(op, 1), &point[..2]);
    vec![point[0].clone(), row.into(), point[2].clone()]
}

/// The sizes of the rows that the indices pick from the first operand.
fn picked(this: &mut Importer, op: Operation) -> Option<Vec<Expr>> {
    let (values, indices) = (moved(this, op)?, sizes_of(this, op, 1));
    this.require_same_sizes(&values[..1], &indices[..1]);
    Some([&values[..1], &indices[1..], &values[2..]].concat())
}

pub fn gather(this: &mut Importer, op: Operation) -> Imported {
    let sizes = picked(this, op)?;
    this.tabulate(op, &sizes, |this, point| {
        let cell = indexed(this, op, point);
        Some(this.load(this.operand(op, 0), &cell))
    })
}

pub fn scatter(this: &mut Importer, op: Operation) -> Imported {
    let (sizes, stated) = (picked(this, op)?, sizes_of(this, op, 2));
    this.require_same_sizes(&sizes, &stated);
    this.for_each(&sizes[..2], |this, point| {
        let row = this.load(this.operand(op, 1), point);
        this.for_each(&point[1..], |this, earlier| {
            let other = this.load(this.operand(op, 1), &[&point[..1], earlier].concat());
            this.require(!this.expr(row).equals(other), "an index is repeated");
            Some(())
        })
    })?;
    let result = this.writable(this.operand(op, 0));
    this.for_each(&sizes, |this, point| {
        let cell = indexed(this, op, point);
        this.move_cell(this.operand(op, 2), point, result, &cell);
        Some(())
    })?;
    Some(vec![this.cast(result, this.result_type(op))])
}
