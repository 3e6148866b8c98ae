//! The instructions for ops on floats, and for the slack of their sums and products.

use super::{
    halves::{half, normal_range},
    scalars::Inline,
    *,
};
use crate::{
    ir::{FloatPredicate, Rounding},
    refute::run::{ROUNDINGS, Tolerance},
};
use cranelift_codegen::ir::condcodes::FloatCC;

/// The slack of a sum or a product counts as this many statements.
const SLACK_WORK: u64 = 8;

impl Translator<'_, '_> {
    pub(super) fn float_op(
        &mut self,
        op: Op,
        flags: Flags,
        operands: &[Datum],
        ty: Scalar,
    ) -> Option<Inline> {
        use Op::*;
        ty.small().or(operands[0].ty.small()).is_none().then_some(())?;
        let is_arithmetic = matches!(op, AddF | SubF | MulF);
        (is_arithmetic || !flags.intersects(Flags::LICENSES - Flags::UNORDERED)).then_some(())?;
        // These would round twice to worse effect.
        let from_f64 = operands[0].ty == Scalar::Float(FloatFormat::F64);
        (half(ty).is_none() || !from_f64 && !matches!(op, Fma | SToF | UToF)).then_some(())?;
        let mut unusual = Vec::new();
        let operands = Vec::from_iter(operands.iter().map(|it| self.widen(*it, &mut unusual)));
        let [a, b, c] = [0, 1, 2].map(|at| operands.get(at).unwrap_or(&operands[0]).bits());
        let register = register_type(BITS, ty);
        let bits = match op {
            AddF => self.ins().fadd(a, b),
            SubF => self.ins().fsub(a, b),
            MulF => self.ins().fmul(a, b),
            DivF => self.ins().fdiv(a, b),
            Fma => self.ins().fma(a, b, c),
            Sqrt => self.ins().sqrt(a),
            NegF => self.ins().fneg(a),
            AbsF => self.ins().fabs(a),
            MinimumF | MaximumF | MinNumF | MaxNumF => {
                if matches!(op, MinNumF | MaxNumF) {
                    unusual.push(self.ins().fcmp(FloatCC::UnorderedOrEqual, a, b));
                }
                // Cranelift's pass a NaN on, and put -0.0 below 0.0.
                if matches!(op, MinimumF | MinNumF) {
                    self.ins().fmin(a, b)
                } else {
                    self.ins().fmax(a, b)
                }
            }
            CmpF(predicate) => self.compare(predicate, a, b),
            ExtF if register == F64 => self.ins().fpromote(F64, a),
            TruncF(Rounding::NearestEven) if from_f64 => self.ins().fdemote(F32, a),
            ExtF | TruncF(Rounding::NearestEven) => a,
            SToF => self.ins().fcvt_from_sint(register, a),
            UToF => {
                let unsigned = self.unsigned(operands[0]);
                self.ins().fcvt_from_uint(register, unsigned)
            }
            _ => return None,
        };
        let bits = half(ty).map_or(bits, |format| self.narrow(bits, format, &mut unusual));
        let mut result = Datum::exact(bits, ty);
        if flags.intersects(Flags::NNAN | Flags::NINF) {
            for float in operands.iter().chain([&result]).filter(|it| it.ty.is_float()) {
                let (magnitude, infinity) =
                    (self.magnitude(*float), self.ins().f64const(f64::INFINITY));
                unusual.push(self.ins().fcmp(
                    FloatCC::UnorderedOrGreaterThanOrEqual,
                    magnitude,
                    infinity,
                ));
            }
        }
        let radii = Vec::from_iter(operands.iter().filter_map(|operand| operand.planes[RADIUS]));
        let are_near = Vec::from_iter(radii.into_iter().map(|it| self.is_zero(it, false)));
        if is_arithmetic {
            self.add_slack(op, flags, [operands[0], operands[1]], are_near, &mut result);
        } else {
            unusual.extend(are_near);
        }
        Some(Inline { result, unusual })
    }

    fn compare(&mut self, predicate: FloatPredicate, a: Register, b: Register) -> Register {
        let FloatPredicate { less, equal, greater, unordered } = predicate;
        // Each machine has the ordered tests, and one that is true of NaNs is the opposite of one.
        let [less, equal, greater] = [less, equal, greater].map(|outcome| outcome != unordered);
        let tests =
            [(less, FloatCC::LessThan), (equal, FloatCC::Equal), (greater, FloatCC::GreaterThan)];
        let tests = tests.into_iter().filter(|(is_wanted, _)| *is_wanted);
        let outcomes = Vec::from_iter(tests.map(|(_, test)| self.ins().fcmp(test, a, b)));
        let holds = self.any(outcomes).unwrap_or_else(|| self.constant(0));
        let mask = self.ins().bmask(I64, holds);
        if unordered { self.ins().bnot(mask) } else { mask }
    }

    /// Bounds how far the result of a sum or a product may be in another right run. As in the
    /// interpreter, it is the op's own freedom plus what it inherits.
    fn add_slack(
        &mut self,
        op: Op,
        flags: Flags,
        operands: [Datum; 2],
        mut are_near: Vec<Register>,
        result: &mut Datum,
    ) {
        let rounds_freely = flags.intersects(Flags::REASSOC | Flags::CONTRACT);
        let Scalar::Float(format) = result.ty else { unreachable!("it is float arithmetic") };
        if are_near.is_empty() && !rounds_freely && !flags.contains(Flags::NSZ) {
            return;
        }
        self.work += SLACK_WORK;
        let [a, b, size] = [operands[0], operands[1], *result].map(|it| self.magnitude(it));
        let terms = match (op, operands.map(|operand| operand.planes[RADIUS])) {
            (Op::MulF, [left, right]) => {
                let pairs = [left.zip(Some(b)), right.zip(Some(a)), left.zip(right)];
                pairs.into_iter().flatten().map(|(x, y)| self.ins().fmul(x, y)).collect()
            }
            (_, radii) => Vec::from_iter(radii.into_iter().flatten()),
        };
        let inherited = terms.into_iter().reduce(|x, y| self.ins().fadd(x, y));
        let inherited = inherited.unwrap_or_else(|| self.ins().f64const(0.0));
        let without_spreads = operands.map(|mut operand| {
            let counts = &mut operand.planes[ROUNDINGS];
            *counts = counts.map(|both| self.ins().band_imm(both, i64::from(u32::MAX)));
            operand
        });
        result.planes[ROUNDINGS] = self.roundings(op, without_spreads, rounds_freely);

        // Each of the two runs rounds its result, and so does this arithmetic.
        let ([least, greatest], tolerance) = (normal_range(format), Tolerance::of(format));
        let share = if format == FloatFormat::F64 { 8.0 } else { 2.0 } * tolerance.unit;
        let (own, grown) = (self.times(size, share), self.times(inherited, 1.0 + share));
        let own = self.plus(own, (least * share).max(f64::MIN_POSITIVE));
        let mut radius = self.ins().fadd(grown, own);
        let mut is_bounded = Vec::new();
        if let Some(roundings) = result.planes[ROUNDINGS].filter(|_| rounds_freely) {
            let roundings = self.ins().fcvt_from_sint(F64, roundings);
            let units = self.plus(roundings, tolerance.margin);
            let error = if op == Op::AddF && flags.contains(Flags::ACCUMULATES) {
                let units = self.times(units, 2.0);
                let own = self.ins().fmul(b, units);
                let both = self.ins().fadd(own, a);
                self.times(both, Tolerance::ORDERS)
            } else {
                let magnitude = if op == Op::MulF { size } else { self.ins().fadd(a, b) };
                self.ins().fmul(magnitude, units)
            };
            let error = self.times(error, tolerance.unit * Tolerance::coarseness(flags));
            radius = self.ins().fadd(radius, error);
            is_bounded.extend([a, b, size].map(|it| self.is_moderate(it, &tolerance)));
        }
        if rounds_freely && op == Op::MulF {
            let [left, right] =
                [(operands[0], a), (operands[1], b)].map(|(it, size)| self.spread(it, size));
            let (spread, most) =
                (self.ins().iadd(left, right), self.constant(tolerance.spread.into()));
            is_bounded.push(self.ins().icmp(IntCC::UnsignedLessThanOrEqual, spread, most));
            let spread = self.ins().umin(spread, most);
            let high = self.ins().ishl_imm(spread, 32);
            result.planes[ROUNDINGS] =
                result.planes[ROUNDINGS].map(|low| self.ins().bor(low, high));
        }
        let reach = self.ins().fadd(size, radius);
        is_bounded.push(self.is_below(reach, greatest));
        let is_bounded = is_bounded.into_iter().reduce(|x, y| self.ins().band(x, y));
        let (infinity, zero) = (self.ins().f64const(f64::INFINITY), self.ins().f64const(0.0));
        radius = self.ins().select(is_bounded.expect("there is a test"), radius, infinity);
        if flags.contains(Flags::NSZ) {
            are_near.push(self.is_zero(size, true));
        }
        if let Some(is_near) = self.any(are_near).filter(|_| !rounds_freely) {
            radius = self.ins().select(is_near, radius, zero);
        }
        result.planes[RADIUS] = Some(radius);
    }

    fn roundings(&mut self, op: Op, operands: [Datum; 2], rounds_freely: bool) -> Option<Register> {
        let own = rounds_freely.then(|| self.constant(1));
        let counts = operands.into_iter().filter_map(|it| it.planes[ROUNDINGS]).chain(own);
        let sum = counts.reduce(|x, y| self.ins().iadd(x, y))?;
        let most = self.constant(if rounds_freely && op != Op::MulF { u32::MAX.into() } else { 1 });
        Some(self.ins().umin(sum, most))
    }

    /// What a factor of this magnitude adds to the spread of a product.
    fn spread(&mut self, factor: Datum, magnitude: Register) -> Register {
        let bits = self.ins().bitcast(I64, MemFlags::new(), magnitude);
        let biased = self.ins().ushr_imm(bits, 52);
        let exponent = self.ins().iadd_imm(biased, -1023);
        let exponent = self.ins().iabs(exponent);
        let own = self.ins().select(biased, exponent, biased);
        factor.planes[ROUNDINGS].map_or(own, |both| {
            let known = self.ins().ushr_imm(both, 32);
            self.ins().umax(own, known)
        })
    }

    /// The absolute value as an `f64`.
    fn magnitude(&mut self, float: Datum) -> Register {
        let float = self.widen(float, &mut Vec::new());
        let magnitude = self.ins().fabs(float.bits());
        if float.ty.width() == 64 { magnitude } else { self.ins().fpromote(F64, magnitude) }
    }

    fn is_moderate(&mut self, magnitude: Register, tolerance: &Tolerance) -> Register {
        let is_small = self.is_below(magnitude, tolerance.moderate.end);
        let is_tiny = self.is_below(magnitude, tolerance.moderate.start);
        let (is_between, is_zero) =
            (self.ins().bxor(is_small, is_tiny), self.is_zero(magnitude, true));
        self.ins().bor(is_between, is_zero)
    }

    /// Whether being zero is `wanted`. A NaN is not zero.
    fn is_zero(&mut self, number: Register, wanted: bool) -> Register {
        let zero = self.ins().f64const(0.0);
        self.ins().fcmp(if wanted { FloatCC::Equal } else { FloatCC::NotEqual }, number, zero)
    }

    fn is_below(&mut self, number: Register, bound: f64) -> Register {
        let bound = self.ins().f64const(bound);
        self.ins().fcmp(FloatCC::LessThan, number, bound)
    }

    fn plus(&mut self, number: Register, term: f64) -> Register {
        let term = self.ins().f64const(term);
        self.ins().fadd(number, term)
    }

    fn times(&mut self, number: Register, factor: f64) -> Register {
        let factor = self.ins().f64const(factor);
        self.ins().fmul(number, factor)
    }
}
