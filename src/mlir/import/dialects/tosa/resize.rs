//! Scales an image.

use super::{number::*, operands::*, *};

/// How one spatial axis of the output lies over the input.
struct Axis {
    /// A pixel of the input has this many units, and one of the output has `step`.
    units: i128,
    step: i128,
    offset: i128,
    input: Expr,
}

impl Axis {
    /// The two pixels of the input round one of the output, and its distance from the first.
    fn sample(&self, at: &Expr) -> ([Expr; 2], Expr) {
        let position = at.clone() * self.step + self.offset;
        let before = position.clone().floor_div(self.units.into());
        let after = (before.clone() + 1).minimum(self.input.clone() - 1);
        ([before.maximum(0.into()), after], position.modulo(self.units.into()))
    }

    /// The weights of those two pixels. For integers they are counted in units.
    fn weights(&self, this: &mut Importer, distance: Expr, ty: Scalar) -> [Value; 2] {
        if !ty.is_float() {
            return [-distance.clone() + self.units, distance].map(|it| this.materialize(&it, ty));
        }
        let distance = this.materialize(&distance, Scalar::Int(32));
        let distance = this.scalar(Op::SToF, Flags::empty(), &[distance], ty);
        let [one, units] = [1.0, self.units as f64].map(|it| literal(this, it, ty));
        let share = this.binary(Op::DivF, Flags::UNSETTLED, distance, units);
        [this.binary(Op::SubF, Flags::UNSETTLED, one, share), share]
    }
}

pub fn resize(this: &mut Importer, op: Operation) -> Imported {
    on_numbers(this, op)?;
    let [scale, offset, border] = [(1, 4), (2, 2), (3, 2)].map(|(position, count)| {
        shape(this, op, position, count)?.iter().map(Expr::as_constant).collect::<Option<Vec<_>>>()
    });
    let (scale, offset, border, mut sizes) = (scale?, offset?, border?, sizes_of(this, op, 0));
    let mut axes = Vec::new();
    for (size, scale, offset, border) in izip!(&mut sizes[1..], scale.chunks(2), offset, border) {
        let (units, step) = (scale[0], scale[1]);
        // Past these limits the pseudocode reads outside the image.
        (units > 0 && step > 0 && offset >= -units && border < units).then_some(())?;
        let span = (size.clone() - 1) * units - offset + border;
        this.require(span.clone().modulo(step.into()).equals(0), "the shapes do not agree");
        let input = std::mem::replace(size, span.floor_div(step.into()) + 1);
        let is_small = [&input, size].map(|size| (size.clone() - 1).within(16383));
        this.require(Cond::all(is_small), "an image is too large");
        axes.push(Axis { units, step, offset, input });
    }
    let (mode, ty) = (keyword(this.attribute(op, "mode")?)?, this.result_element(op)?);
    ty.small().is_none().then_some(())?;
    this.tabulate(op, &sizes, |this, point| match mode.as_str() {
        "NEAREST_NEIGHBOR" => nearest(this, op, &axes, point, ty),
        "BILINEAR" => bilinear(this, op, &axes, point, ty),
        _ => None,
    })
}

fn pixel(
    this: &mut Importer,
    op: Operation,
    point: &[Expr],
    at: [Expr; 2],
    ty: Scalar,
) -> Option<Value> {
    let element = this.load(this.operand(op, 0), &[&point[..1], &at, &point[3..]].concat());
    widen(this, element, ty)
}

fn nearest(
    this: &mut Importer,
    op: Operation,
    axes: &[Axis],
    point: &[Expr],
    ty: Scalar,
) -> Option<Value> {
    // Floats compare a quotient with one half. That is exact unless it may round up to it.
    if let Scalar::Float(format) = ty {
        axes.iter().all(|axis| axis.units <= 1 << format.precision()).then_some(())?;
    }
    let at = [0, 1].map(|axis| {
        let ([before, after], distance) = axes[axis].sample(&point[1 + axis]);
        Expr::select((distance * 2).at_least(axes[axis].units), after, before)
    });
    pixel(this, op, point, at, ty)
}

fn bilinear(
    this: &mut Importer,
    op: Operation,
    axes: &[Axis],
    point: &[Expr],
    ty: Scalar,
) -> Option<Value> {
    let [(rows, down), (columns, across)] = [0, 1].map(|axis| {
        let (pixels, distance) = axes[axis].sample(&point[1 + axis]);
        (pixels, axes[axis].weights(this, distance, ty))
    });
    let (add, mul, flags) = match ty {
        Scalar::Float(_) => (Op::AddF, Op::MulF, Flags::UNSETTLED),
        _ => (Op::Add, Op::Mul, Flags::empty()),
    };
    let mut terms = Vec::new();
    for (row, column) in (0..2).cartesian_product(0..2) {
        let value = pixel(this, op, point, [rows[row].clone(), columns[column].clone()], ty)?;
        let value = this.binary(mul, flags, value, down[row]);
        terms.push(this.binary(mul, flags, value, across[column]));
    }
    terms.into_iter().reduce(|sum, term| this.binary(add, flags, sum, term))
}
