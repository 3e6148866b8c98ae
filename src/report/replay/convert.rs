//! Turns a value into those that stand for it in a changed signature, and back. It is written apart
//! from the adapter of the check, so that a replay would show a mistake there.

use super::{
    body::Body,
    types::{Type, Typed},
    values::Sizes,
};
use crate::{
    ir::{Atom, Expr, Scalar},
    mlir::StatedType,
    refute::points,
};

impl Body {
    /// Values of other types with the same bits: in row-major order, and the low bits first.
    pub fn regroup(&mut self, from: &[Typed], to: &[StatedType]) -> Option<Vec<Typed>> {
        let to = to.iter().map(Type::of).collect::<Option<Vec<_>>>()?;
        if let ([from], [to]) = (from, &to[..]) {
            return Some(vec![self.repack(from, to)?]);
        }
        let mut lanes = Vec::new();
        for part in from {
            for lane in points(part.1.lane_sizes().into()) {
                let lane = self.indices(&lane);
                lanes.push(self.read(part, &lane));
            }
        }
        let mut lanes = lanes.into_iter();
        let mut next =
            |_: &mut Body, _: &[String]| lanes.next().expect("the signatures correspond");
        to.into_iter().map(|ty| self.tabulate(ty, Sizes::Given(&[]), &mut next)).collect()
    }

    fn repack(&mut self, from: &Typed, to: &Type) -> Option<Typed> {
        let (old, new, old_sizes) = (from.1.scalar, to.scalar, self.sizes(from));
        // A dynamic axis stays where it is.
        let size = |(axis, size): (usize, Option<i64>)| {
            size.map_or_else(|| old_sizes[axis].clone(), |it| self.index(it))
        };
        let new_sizes = Vec::from_iter(to.as_plain().shape.into_iter().enumerate().map(size));
        let count = old.width().max(new.width()) / old.width().min(new.width());
        let ratio = self.index(count.into());
        let read = |body: &mut Body, number| {
            let point = body.delinearize(number, &old_sizes);
            body.read(from, &point)
        };
        let shift = |body: &mut Body, op, value, position: &str, [part, whole]: [Scalar; 2]| {
            let width = body.index(part.width().into());
            let bits = body.compute("muli", position, &width);
            let bits = body.define(format!("arith.index_castui {bits} : index to {whole}"));
            body.define(format!("arith.{op} {value}, {bits} : {whole}"))
        };
        self.tabulate(to.clone(), Sizes::Like(from), &mut |body, point| {
            let number = body.linearize(point, &new_sizes);
            if count == 1 {
                return read(body, number);
            }
            if new.width() < old.width() {
                let [cell, position] =
                    ["divui", "remui"].map(|op| body.compute(op, &number, &ratio));
                let cell = read(body, cell);
                let shifted = shift(body, "shrui", cell, &position, [new, old]);
                return body.define(format!("arith.trunci {shifted} : {old} to {new}"));
            }
            let (first, zero) =
                (body.compute("muli", &number, &ratio), body.constant(&0.into(), new));
            (0..count).fold(zero, |bits, position| {
                let position = body.index(position.into());
                let part = body.compute("addi", &first, &position);
                let part = read(body, part);
                let part = body.define(format!("arith.extui {part} : {old} to {new}"));
                let shifted = shift(body, "shli", part, &position, [old, new]);
                body.define(format!("arith.ori {bits}, {shifted} : {new}"))
            })
        })
    }

    /// A memref of type `ty` with the cells that its layout picks from its normalized form.
    pub fn denormalize(&mut self, normalized: &Typed, ty: &StatedType) -> Option<Typed> {
        let (layout, sizes) =
            (ty.layout.as_ref()?, Vec::from_iter(ty.shape.iter().flatten().copied()));
        self.tabulate(Type::of(ty)?, Sizes::Given(&sizes), &mut |body, point| {
            let at = Vec::from_iter(layout.iter().map(|at| body.evaluate(at, point)));
            body.read(normalized, &at)
        })
    }

    /// Copies those cells back.
    pub fn normalize(&mut self, memref: &Typed, layout: &[Expr], normalized: &Typed) {
        let sizes = self.sizes(memref);
        self.for_each(&sizes, |body, point| {
            let at = Vec::from_iter(layout.iter().map(|at| body.evaluate(at, point)));
            let cell = body.read(memref, point);
            body.store(&cell, normalized, &at)
        })
    }

    fn evaluate(&mut self, layout: &Expr, point: &[String]) -> String {
        let offset = self.index(layout.offset() as i64);
        layout.terms().iter().fold(offset, |sum, (atom, weight)| {
            let atom = match atom {
                Atom::Leaf(axis) => point[axis.0 as usize].clone(),
                Atom::Floor(quotient) => {
                    let [dividend, divisor] =
                        [&quotient.0, &quotient.1].map(|it| self.evaluate(it, point));
                    self.compute("floordivsi", &dividend, &divisor)
                }
                _ => unreachable!("a layout without symbols is affine"),
            };
            let weight = self.index(*weight as i64);
            let term = self.compute("muli", &atom, &weight);
            self.compute("addi", &sum, &term)
        })
    }
}
