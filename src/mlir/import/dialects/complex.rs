//! The `complex` dialect. A complex number is a vector of its two parts.

use super::{
    arith::{float_comparison, literal},
    prelude::*,
};
use MathFunction::{Atan2, Cos, Cosh, Exp, Log, Sin, Sinh};

pub const OPS: Table = &[
    ("constant", Rule::Memory(constant)),
    ("create", Rule::Memory(|this, op| Some(vec![join(this, op, &this.operands(op))]))),
    ("re", Rule::Memory(|this, op| part(this, op, 0))),
    ("im", Rule::Memory(|this, op| part(this, op, 1))),
    ("eq", Rule::Memory(|this, op| compare(this, op, "=", Op::And))),
    ("neq", Rule::Memory(|this, op| compare(this, op, "<>?", Op::Or))),
    ("add", Rule::Memory(|this, op| exact(this, op, |f, z| f.each(Op::AddF, z[0], z[1])))),
    ("sub", Rule::Memory(|this, op| exact(this, op, |f, z| f.each(Op::SubF, z[0], z[1])))),
    ("neg", Rule::Memory(|this, op| exact(this, op, |f, z| z[0].map(|part| f.negate(part))))),
    (
        "conj",
        Rule::Memory(|this, op| exact(this, op, |f, z| [f.moved(z[0][0]), f.negate(z[0][1])])),
    ),
    ("mul", Rule::Memory(|this, op| formula(this, op, Flags::UNSETTLED, |f, z| f.mul(z[0], z[1])))),
    ("angle", Rule::Memory(|this, op| exact(this, op, |f, z| [f.angle(z[0])]))),
    ("abs", Rule::Memory(|this, op| approximate(this, op, |f, z| [f.abs(z[0])]))),
    ("div", Rule::Memory(|this, op| approximate(this, op, |f, z| f.div(z[0], z[1])))),
    ("sign", Rule::Memory(|this, op| approximate(this, op, |f, z| f.sign(z[0])))),
    ("sqrt", Rule::Memory(|this, op| approximate(this, op, |f, z| f.root(z[0], 0.5)))),
    ("rsqrt", Rule::Memory(|this, op| approximate(this, op, |f, z| f.root(z[0], -0.5)))),
    ("exp", Rule::Memory(|this, op| approximate(this, op, |f, z| f.exp(z[0])))),
    ("expm1", Rule::Memory(|this, op| approximate(this, op, |f, z| f.exp_minus_one(z[0])))),
    ("log", Rule::Memory(|this, op| approximate(this, op, |f, z| f.log(z[0])))),
    ("log1p", Rule::Memory(|this, op| approximate(this, op, |f, z| f.log_of_one_plus(z[0])))),
    ("pow", Rule::Memory(|this, op| approximate(this, op, |f, z| f.pow(z[0], z[1])))),
    ("powi", Rule::Memory(|this, op| approximate(this, op, |f, z| f.pow(z[0], z[1])))),
    ("sin", Rule::Memory(|this, op| approximate(this, op, |f, z| f.sin_cos(z[0])[0]))),
    ("cos", Rule::Memory(|this, op| approximate(this, op, |f, z| f.sin_cos(z[0])[1]))),
    ("tan", Rule::Memory(|this, op| approximate(this, op, |f, z| f.tan(z[0])))),
    ("tanh", Rule::Memory(|this, op| approximate(this, op, |f, z| f.tanh(z[0])))),
    ("atan2", Rule::Memory(|this, op| approximate(this, op, |f, z| f.atan2(z[0], z[1])))),
];

/// The real and the imaginary part.
type Parts = [Value; 2];

fn split(this: &mut Importer, number: Value) -> Parts {
    [0, 1].map(|at| this.load(number, &[at.into()]))
}

/// The result of `op`, from one float or from two parts.
fn join(this: &mut Importer, op: Operation, parts: &[Value]) -> Value {
    if let [real] = parts {
        return *real;
    }
    let number = this.blank(this.result_type(op), &[2.into()]);
    izip!(0.., parts).for_each(|(at, part)| this.store(number, &[at.into()], *part));
    number
}

fn constant(this: &mut Importer, op: Operation) -> Imported {
    let (parts, ty) = (this.attribute(op, "value")?.elements()?, this.result_element(op)?);
    let parts = parts.into_iter().map(|part| Some(this.constant(part.bits()?.pop()?, ty)));
    let parts: Vec<_> = parts.collect::<Option<_>>()?;
    Some(vec![join(this, op, &parts)])
}

fn part(this: &mut Importer, op: Operation, at: i128) -> Imported {
    let part = this.load(this.operand(op, 0), &[at.into()]);
    let (flags, ty) = (this.flags(op)?, this.scalar_type(part));
    Some(vec![Formula { importer: this, flags, ty }.moved(part)])
}

fn compare(this: &mut Importer, op: Operation, outcomes: &str, both: Op) -> Imported {
    let [left, right] = [0, 1].map(|position| split(this, this.operand(op, position)));
    let [real, imaginary] = [0, 1].map(|at| {
        this.scalar(
            float_comparison(outcomes),
            Flags::empty(),
            &[left[at], right[at]],
            Scalar::BOOL,
        )
    });
    Some(vec![this.binary(both, Flags::empty(), real, imaginary)])
}

fn exact<const N: usize>(this: &mut Importer, op: Operation, write: Write<N>) -> Imported {
    formula(this, op, Flags::empty(), write)
}

/// For an op whose accuracy is open. Its formula may overflow or divide by zero where the op does
/// not, so that is only an estimate of an unknown function, and makes no promise.
fn approximate<const N: usize>(this: &mut Importer, op: Operation, write: Write<N>) -> Imported {
    let (flags, ty) = (this.flags(op)?, this.result_element(op)?);
    let (promises, licenses) = (flags & Flags::PROMISES, flags - Flags::PROMISES);
    let promised =
        |this: &mut Importer, x| Formula { importer: this, flags: promises, ty }.moved(x);
    let operands = operands(this, op, ty).into_iter().map(|z| z.map(|x| promised(this, x)));
    let operands = operands.collect_vec();
    let loose = licenses | Flags::UNSETTLED | Flags::AFN;
    let estimates = write(&mut Formula { importer: this, flags: loose, ty }, &operands);
    // The exponent of `powi` may have been rounded.
    let integers = this.operands(op).into_iter().filter(|it| this.type_of(*it).scalar().is_some());
    let arguments = operands.into_iter().flatten().chain(integers).collect_vec();
    let parts = izip!(0.., estimates).map(|(at, estimate)| {
        let name = format!("part {at} of {} with {licenses:?}", op.name());
        let part = this.estimated(&name, &arguments, estimate);
        promised(this, part)
    });
    let parts = parts.collect_vec();
    Some(vec![join(this, op, &parts)])
}

/// Gives the parts of a result from those of the operands.
type Write<const N: usize> = fn(&mut Formula, &[Parts]) -> [Value; N];

fn formula<const N: usize>(
    this: &mut Importer,
    op: Operation,
    freedom: Flags,
    write: Write<N>,
) -> Imported {
    let (flags, ty) = (this.flags(op)? | freedom, this.result_element(op)?);
    let operands = operands(this, op, ty);
    let parts = write(&mut Formula { importer: this, flags, ty }, &operands);
    Some(vec![join(this, op, &parts)])
}

/// The parts of each operand. An integer is a real number.
fn operands(this: &mut Importer, op: Operation, ty: Scalar) -> Vec<Parts> {
    let operands = this.operands(op).into_iter().map(|operand| match this.type_of(operand) {
        Type::Buffer(_) => split(this, operand),
        _ => [this.scalar(Op::SToF, Flags::empty(), &[operand], ty), this.integer(0, ty)],
    });
    operands.collect()
}

/// The definitions of the textbook, with the same flags on each step.
struct Formula<'a> {
    importer: &'a mut Importer,
    flags: Flags,
    ty: Scalar,
}

impl Formula<'_> {
    fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        self.importer.scalar(op, self.flags, operands, self.ty)
    }

    fn real(&mut self, value: f64) -> Value {
        literal(self.importer, value, self.ty)
    }

    /// The same float, with those flags that mean something where nothing is rounded.
    fn moved(&mut self, x: Value) -> Value {
        match self.flags.intersects(Flags::PROMISES | Flags::NSZ) {
            true => self.apply(Op::CopySign, &[x, x]),
            false => x,
        }
    }

    fn negate(&mut self, x: Value) -> Value {
        self.apply(Op::NegF, &[x])
    }

    fn each(&mut self, op: Op, left: Parts, right: Parts) -> Parts {
        [0, 1].map(|at| self.apply(op, &[left[at], right[at]]))
    }

    /// The sum or the difference of two products.
    fn products(&mut self, [a, b]: Parts, op: Op, [c, d]: Parts) -> Value {
        let products = self.each(Op::MulF, [a, c], [b, d]);
        self.apply(op, &products)
    }

    fn mul(&mut self, [a, b]: Parts, [c, d]: Parts) -> Parts {
        [self.products([a, c], Op::SubF, [b, d]), self.products([b, c], Op::AddF, [a, d])]
    }

    fn div(&mut self, [a, b]: Parts, [c, d]: Parts) -> Parts {
        let norm = self.products([c, c], Op::AddF, [d, d]);
        let scaled =
            [self.products([a, c], Op::AddF, [b, d]), self.products([b, c], Op::SubF, [a, d])];
        self.each(Op::DivF, scaled, [norm; 2])
    }

    fn times_i(&mut self, [x, y]: Parts) -> Parts {
        [self.negate(y), x]
    }

    fn over_i(&mut self, [x, y]: Parts) -> Parts {
        [y, self.negate(x)]
    }

    fn abs(&mut self, [x, y]: Parts) -> Value {
        let norm = self.products([x, x], Op::AddF, [y, y]);
        self.apply(Op::Sqrt, &[norm])
    }

    fn angle(&mut self, [x, y]: Parts) -> Value {
        self.apply(Op::Math(Atan2), &[y, x])
    }

    fn sign(&mut self, z: Parts) -> Parts {
        let (length, zero) = (self.abs(z), self.real(0.0));
        let is_zero = self.importer.scalar(
            float_comparison("="),
            Flags::empty(),
            &[length, zero],
            Scalar::BOOL,
        );
        let unit = self.each(Op::DivF, z, [length; 2]);
        [0, 1].map(|at| {
            self.importer.scalar(Op::Select, Flags::empty(), &[is_zero, z[at], unit[at]], self.ty)
        })
    }

    fn exp(&mut self, [x, y]: Parts) -> Parts {
        let length = self.apply(Op::Math(Exp), &[x]);
        let unit = [Cos, Sin].map(|function| self.apply(Op::Math(function), &[y]));
        self.each(Op::MulF, [length; 2], unit)
    }

    fn log(&mut self, z: Parts) -> Parts {
        let length = self.abs(z);
        [self.apply(Op::Math(Log), &[length]), self.angle(z)]
    }

    fn exp_minus_one(&mut self, z: Parts) -> Parts {
        let ([x, y], one) = (self.exp(z), self.real(1.0));
        [self.apply(Op::SubF, &[x, one]), y]
    }

    fn log_of_one_plus(&mut self, [x, y]: Parts) -> Parts {
        let one = self.real(1.0);
        let x = self.apply(Op::AddF, &[x, one]);
        self.log([x, y])
    }

    fn pow(&mut self, base: Parts, exponent: Parts) -> Parts {
        let log = self.log(base);
        let product = self.mul(exponent, log);
        self.exp(product)
    }

    fn root(&mut self, z: Parts, exponent: f64) -> Parts {
        let exponent = [self.real(exponent), self.real(0.0)];
        self.pow(z, exponent)
    }

    fn sin_cos(&mut self, [x, y]: Parts) -> [Parts; 2] {
        let [sin, cos, sinh, cosh] = [(Sin, x), (Cos, x), (Sinh, y), (Cosh, y)]
            .map(|(function, part)| self.apply(Op::Math(function), &[part]));
        let turned = self.negate(sin);
        [[sin, cos], [cos, turned]].map(|factors| self.each(Op::MulF, factors, [cosh, sinh]))
    }

    fn tan(&mut self, z: Parts) -> Parts {
        let [sin, cos] = self.sin_cos(z);
        self.div(sin, cos)
    }

    fn tanh(&mut self, z: Parts) -> Parts {
        let turned = self.times_i(z);
        let tan = self.tan(turned);
        self.over_i(tan)
    }

    /// `-i log((x + iy) / sqrt(x² + y²))`
    fn atan2(&mut self, y: Parts, x: Parts) -> Parts {
        let (turned, squares) = (self.times_i(y), [x, y].map(|z| self.mul(z, z)));
        let (point, norm) =
            (self.each(Op::AddF, x, turned), self.each(Op::AddF, squares[0], squares[1]));
        let length = self.root(norm, 0.5);
        let unit = self.div(point, length);
        let log = self.log(unit);
        self.over_i(log)
    }
}
