//! The Fourier transform in two dimensions.

use super::{number::*, operands::*, *};
use std::f64::consts::TAU;

/// An input without an imaginary part gives only the columns that do not mirror others.
pub fn transform(this: &mut Importer, op: Operation) -> Imported {
    let (ty, parts) = (element_of(this, op, 0), this.operands(op));
    let is_typed = |value: api::Value| this.import_type(value.ty()).element() == Some(ty);
    (ty.is_float() && ty.small().is_none() && op.operands().chain(op.results()).all(is_typed))
        .then_some(())?;
    // It only chooses between two bounds on the error.
    this.account_for(op, &["local_bound"]);
    let (input, last) = (sizes_of(this, op, 0), sizes_of(this, op, parts.len() - 1));
    this.require_same_sizes(&input, &last);
    let (height, width) = (input[1].as_constant()?, input[2].as_constant()?);
    let columns = if parts.len() == 1 { width / 2 + 1 } else { width };
    let sizes = [input[0].clone(), height.into(), columns.into()];
    let results =
        Vec::from_iter(op.results().map(|it| this.blank(this.import_type(it.ty()), &sizes)));
    let turn = literal(this, if is_set(this, op, "inverse") { -TAU } else { TAU }, ty);
    let (zero, image) =
        (this.integer(0, ty), [height, width].map(|size| Range::up_to(size.into())));
    this.for_each(&sizes, |this, point| {
        let sums = this.nest(&image, &[zero; 2], &mut |this, at, sums| {
            let at = this.exprs(at);
            let shares = [(0, height), (1, width)].map(|(axis, size)| {
                let phase = (at[axis].clone() * point[1 + axis].clone()).modulo(size.into());
                let phase = this.materialize(&phase, Scalar::Int(64));
                let phase = this.scalar(Op::SToF, Flags::empty(), &[phase], ty);
                let size = literal(this, size as f64, ty);
                plain(this, Op::DivF, phase, size)
            });
            let share = plain(this, Op::AddF, shares[0], shares[1]);
            let angle = this.binary(Op::MulF, Flags::UNSETTLED, turn, share);
            let [cos, sin] = [MathFunction::Cos, MathFunction::Sin]
                .map(|function| this.scalar(Op::Math(function), Flags::empty(), &[angle], ty));
            let cell = [&point[..1], &at].concat();
            let real = this.load(parts[0], &cell);
            let (along, across) = (term(this, real, cos), term(this, real, sin));
            let terms = match parts.get(1).map(|part| this.load(*part, &cell)) {
                None => [along, this.scalar(Op::NegF, Flags::empty(), &[across], ty)],
                Some(imaginary) => {
                    let [turned, kept] = [sin, cos].map(|it| term(this, imaginary, it));
                    [(Op::AddF, along, turned), (Op::SubF, kept, across)]
                        .map(|(join, a, b)| this.binary(join, Flags::UNSETTLED, a, b))
                }
            };
            let next = izip!(sums, terms).map(|(sum, term)| accumulate(this, *sum, term));
            Some(next.collect())
        })?;
        izip!(&results, sums).for_each(|(result, sum)| this.store(*result, point, sum));
        Some(())
    })?;
    Some(results)
}
