//! Holds expressions, intervals and the traits of ops to the interpreter, on seeded random cases.

use super::*;
use itertools::Itertools;
use num_bigint::BigInt;
use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};

/// An op, its flags, the types of its operands, and that of its result.
pub type Signature = (Op, Flags, Vec<Scalar>, Scalar);

pub fn operand_types(op: Op, from: Scalar) -> Vec<Scalar> {
    use Op::*;
    match op {
        Select => vec![Scalar::BOOL, from, from],
        Fma => vec![from; 3],
        AbsI | Ctlz | Cttz | Ctpop | ExtS | ExtU | Trunc | Bitcast | NegF | AbsF | Sqrt
        | Round(_) | ExtF | TruncF(_) | SToF | UToF | FToS | FToU => vec![from],
        _ => vec![from; 2],
    }
}

/// The flags that are tried on an op.
pub fn poison_flags(op: Op) -> Flags {
    match op {
        Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Trunc => Flags::NSW | Flags::NUW,
        Op::DivS | Op::DivU | Op::ShrS | Op::ShrU => Flags::EXACT,
        Op::AddF | Op::NegF | Op::MaxNumF => Flags::NNAN | Flags::NINF,
        _ => Flags::empty(),
    }
}

/// A well-typed op on integers of the given types.
pub fn random_op(rng: &mut SmallRng, types: &[Scalar]) -> Signature {
    use {IntPredicate::*, Op::*};
    let [ty, to] = [(); 2].map(|_| *types.choose(rng).unwrap());
    let mut pick = |ops: &[Op]| *ops.choose(rng).unwrap();
    let cast = match ty.width().cmp(&to.width()) {
        std::cmp::Ordering::Less => pick(&[ExtS, ExtU]),
        std::cmp::Ordering::Equal => pick(&[Bitcast, AbsI, Ctlz, Cttz, Ctpop]),
        std::cmp::Ordering::Greater => Trunc,
    };
    let kinds = [
        (pick(&[Add, Sub, Mul, Shl]), ty),
        (pick(&[DivS, DivU, RemS, RemU, CeilDivS, CeilDivU, FloorDivS, Mod]), ty),
        (pick(&[And, Or, Xor, ShrS, ShrU, MinS, MinU, MaxS, MaxU]), ty),
        (pick(&[Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge].map(CmpI)), Scalar::BOOL),
        (Select, ty),
        (cast, to),
    ];
    let (op, result) = *kinds.choose(rng).unwrap();
    let flags = poison_flags(op).iter().filter(|_| rng.random_ratio(1, 3)).collect();
    (op, flags, operand_types(op, ty), result)
}

/// A member of an interval, often near an end or near zero.
pub fn member(rng: &mut SmallRng, Interval { low, high }: Interval) -> i128 {
    let near = *[low, high, 0, rng.random_range(low..=high)].choose(rng).unwrap();
    (near + rng.random_range(-4..=4)).clamp(low, high)
}

/// A part of an interval.
pub fn part(rng: &mut SmallRng, whole: Interval) -> Interval {
    Interval::point(member(rng, whole)).hull(Interval::point(member(rng, whole)))
}

/// The signed result of an op, or `None` for poison or a trap.
pub fn apply((op, flags, types, ty): &Signature, values: &[Option<i128>]) -> Option<i128> {
    let bits = values.iter().zip(types).map(|(value, ty)| Some(Bits::wrap((*value)?, *ty)));
    eval(*op, *flags, &bits.collect_vec(), types, *ty).bits()?.to_i64(*ty).map(i128::from)
}

/// The value of an expression, however large, or `None` if a leaf is poison.
pub fn value_of(expr: &Expr<Term>, mut leaf: impl Fn(Term) -> Option<i128>) -> Option<BigInt> {
    (!expr.any(|term| leaf(term).is_none())).then(|| match expr.evaluate(&mut leaf) {
        Some(value) => value.into(),
        None => expr.range(&|term| BigInterval::point(leaf(term).unwrap())).low,
    })
}

/// The signed value of a term, or `None` for poison.
pub fn interpret(terms: &Terms, term: Term, var: &impl Fn(Term) -> Option<i128>) -> Option<i128> {
    let (node, ty) = (terms.node(term), terms.type_of(term));
    let run = |operand| interpret(terms, operand, var);
    let bits = match node {
        Node::Const(bits) => bits.clone(),
        Node::Var { .. } => Bits::wrap(var(term)?, ty),
        Node::Affine(expr) => Bits::wrap_big(&value_of(expr, run)?, ty),
        Node::Op { op, flags, operands } => {
            let types = operands.iter().map(|&o| terms.type_of(o)).collect();
            return apply(
                &(*op, *flags, types, ty),
                &operands.iter().map(|&o| run(o)).collect_vec(),
            );
        }
        _ => return None,
    };
    bits.to_i64(ty).map(i128::from)
}

/// An expression over three leaves, and the value at `point` of the arithmetic that made it.
fn random_expr(rng: &mut SmallRng, point: [i128; 3], depth: u32) -> (Expr<usize>, i128) {
    if depth == 0 || rng.random_ratio(1, 5) {
        let (leaf, constant) = (rng.random_range(0..5), rng.random_range(-4..9));
        return point.get(leaf).map_or((constant.into(), constant), |x| (Expr::leaf(leaf), *x));
    }
    let [(a, x), (b, y)] = [(); 2].map(|_| random_expr(rng, point, depth - 1));
    match rng.random_range(0..10) {
        0 => (a + b, x + y),
        1 => (a - b, x - y),
        2 | 3 => (a * b, x * y),
        4 if y > 0 => (a.ceil_div(b), -(-x).div_euclid(y)),
        5 if y > 0 => (a.modulo(b), x.rem_euclid(y)),
        4..=6 => (a.floor_div(b), if y > 0 { x.div_euclid(y) } else { 0 }),
        7 => (a.minimum(b), x.min(y)),
        8 => (a.maximum(b), x.max(y)),
        _ => {
            let conds = [
                (a.clone().at_least(b.clone()), x >= y),
                (a.clone().equals(b.clone()), x == y),
                (!a.clone().equals(b.clone()), x != y),
                (!a.clone().within(b.clone()), !(0..y).contains(&x)),
                (a.clone().below(2).implies(b.clone().below(0)), x >= 2 || y < 0),
            ];
            let (cond, holds) = conds.choose(rng).unwrap().clone();
            (Expr::select(cond, a + 1, b), if holds { x + 1 } else { y })
        }
    }
}

#[test]
fn the_normal_form_keeps_the_value() {
    let rng = &mut SmallRng::seed_from_u64(1);
    for _ in 0..30_000 {
        let point = [(); 3].map(|_| rng.random_range(-6..10));
        let at = |expr: &Expr<usize>| expr.evaluate(&mut |leaf| Some(point[leaf])).unwrap();
        let images = [(); 3].map(|_| random_expr(rng, point, 1));
        let (outer, value) = random_expr(rng, images.each_ref().map(|image| image.1), 3);
        assert_eq!(outer.evaluate(&mut |leaf| Some(images[leaf].1)), Some(value), "{outer}");
        let expr = outer.map(&mut |leaf| images[leaf].0.clone());
        assert_eq!(at(&expr), value, "{outer} as {expr}");
        assert_eq!(expr.min_options().iter().map(at).min(), Some(value), "{expr}");
        assert_eq!(at(&expr.sides().0) - at(&expr.sides().1), value, "{expr}");
        if let Some(quotient) = expr.exact_div(&images[0].0) {
            assert_eq!(quotient * images[0].0.clone(), expr);
        }
    }
}

#[test]
fn an_expression_lies_in_its_range() {
    let rng = &mut SmallRng::seed_from_u64(2);
    for width in [3, 5, 64].repeat(10_000) {
        let expr = random_expr(rng, [1, 2, 3], 3).0;
        let ranges = [(); 3].map(|_| part(rng, Interval::signed(width)));
        let point = ranges.map(|range| member(rng, range));
        let big = |leaf: usize| BigInterval::new(ranges[leaf].low, ranges[leaf].high);
        // Single values give a single value, which the interpreter confirms unless it overflows.
        let exact = expr.range(&|leaf: usize| BigInterval::point(point[leaf]));
        let value = exact.only_value().unwrap();
        assert!(expr.evaluate(&mut |leaf| Some(point[leaf])).is_none_or(|x| value == x.into()));
        assert!(expr.range(&big).contains(exact), "{expr} on {ranges:?}");
        let bounds = expr.range(&|leaf: usize| ranges[leaf]).holds(&Expr::leaf(0));
        let truth = bounds.range(&|_: i32| BigInterval::point(value.clone()));
        assert_eq!(truth, BigInterval::truth(true, true), "{expr} on {ranges:?}");
    }
}

#[test]
fn an_op_keeps_to_its_range_and_its_traits() {
    let rng = &mut SmallRng::seed_from_u64(3);
    for _ in 0..300_000 {
        let signature @ (op, flags, types, ty) = &random_op(rng, &[1, 3, 4, 64].map(Scalar::Int));
        let operands = types.iter().map(|&ty| (part(rng, Interval::of(ty)), ty)).collect_vec();
        let values = operands.iter().map(|(range, _)| Some(member(rng, *range))).collect_vec();
        let safe = Interval::of_safe_op(*op, *flags, &operands, *ty);
        let is_right = match apply(signature, &values).map(Interval::point) {
            Some(result) => {
                (safe.into_iter().chain([Interval::of_op(*op, *flags, &operands, *ty)]))
                    .all(|range| range.contains(result))
            }
            None => {
                let right = values.get(1).map(|right| Bits::wrap(right.unwrap(), *ty));
                let right = right.as_ref();
                safe.is_none()
                    && (op.may_make_poison(*flags, right, *ty) || op.may_trap(right, *ty))
            }
        };
        assert!(is_right, "{signature:?} of {values:?} in {operands:?}");
        if let Some(identity) = op.identity(*ty) {
            let identity = identity.to_i64(*ty).map(i128::from);
            let result = apply(&(*op, Flags::empty(), types.clone(), *ty), &[values[0], identity]);
            assert_eq!(result, values[0], "{op:?}");
        }
    }
}

#[test]
fn a_float_identity_changes_nothing() {
    use {FloatFormat::*, Op::*};
    let ops = [AddF, MulF, MinimumF, MaximumF, MinNumF, MaxNumF];
    let values = [0.0, -0.0, 1.5, f64::INFINITY, f64::NEG_INFINITY];
    for (op, format, value) in itertools::iproduct!(ops, [F16, BF16, F32, F64], values) {
        let (ty, bits) = (Scalar::Float(format), Some(Bits::from_f64(value, format)));
        let result = eval(op, Flags::empty(), &[bits.clone(), op.identity(ty)], &[ty; 2], ty);
        assert_eq!(result.bits(), bits, "{op:?} of {value}");
    }
    // An empty reduction shows these bits.
    assert_eq!(MaxNumF.identity(Scalar::Float(F16)), Some(0xfe00.into()));
    assert_eq!(MinNumF.identity(Scalar::Float(BF16)), Some(0x7fc0.into()));
}
