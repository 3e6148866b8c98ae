//! Holds the constant folders and each Z3 encoding to `eval`, on corner values.

use super::super::{
    Options,
    arena::{Arena, hash},
    egraph::{Graph, OPS, pattern::accepts},
};
use crate::{
    ir::{
        Bits, Flags, FloatFormat, Freedom, IntPredicate, MathFunction, Node, Op, Outcome, Rounding,
        Scalar, SmallFloat, Terms, eval,
        tests::{operand_types, poison_flags},
    },
    limits::Deadline,
    solver::z3::refinement::{Budget, Encoding, Question, Reply, ask},
};
use itertools::{Itertools, iproduct};
use num_bigint::BigInt;
use rayon::prelude::*;
use std::time::Duration;

/// How many inputs of each op and type go to Z3.
const SOLVED_INPUTS: usize = 6;

const TYPES: [Scalar; 9] = [
    Scalar::Int(1),
    Scalar::Int(8),
    Scalar::Int(33),
    Scalar::Int(64),
    Scalar::Int(128),
    Scalar::Float(FloatFormat::F16),
    Scalar::Float(FloatFormat::BF16),
    Scalar::Float(FloatFormat::F32),
    Scalar::Float(FloatFormat::F64),
];

/// An op at one type.
#[derive(Debug)]
pub struct Signature {
    pub op: Op,
    pub operands: Vec<Scalar>,
    pub result: Scalar,
}

impl Signature {
    pub fn all() -> Vec<Signature> {
        let all = iproduct!(OPS.iter().copied(), TYPES, TYPES).filter_map(|(op, from, result)| {
            let operands = operand_types(op, from);
            accepts(op, from, result).then_some(Signature { op, operands, result })
        });
        let power = |result| Signature {
            op: Op::Math(MathFunction::IPowI),
            operands: vec![result; 2],
            result,
        };
        all.chain([power(Scalar::Int(8))]).collect()
    }

    /// Every combination of corner values, in an order that is mixed but fixed.
    pub fn inputs(&self) -> Vec<Vec<Bits>> {
        let inputs = self.operands.iter().map(|&ty| corners(ty)).multi_cartesian_product();
        inputs.sorted_by_cached_key(|input| hash((self.op, self.result, input))).collect()
    }

    pub fn eval(&self, flags: Flags, input: &[Bits]) -> Outcome {
        let operands = input.iter().cloned().map(Some).collect_vec();
        eval(self.op, flags, &operands, &self.operands, self.result)
    }
}

fn corners(ty: Scalar) -> Vec<Bits> {
    let Scalar::Float(format) = ty else {
        let (width, half) = (i128::from(ty.width()), BigInt::from(1) << (ty.width() - 1));
        let small =
            [0, 1, 2, 3, 7, -1, -2, -7, width - 1, width, 0x0101_0001, 0x5a5a_1234_9876_c3c3];
        let large = [&half - 1, &half + 1, &half >> 1, half];
        let values = small.map(BigInt::from).into_iter().chain(large);
        return values.map(|value| Bits::wrap_big(&value, ty)).unique().collect();
    };
    let large = [127.5, 128.0, 255.5, 256.0, 65520.0, 2f64.powi(32), 2f64.powi(63), 2f64.powi(127)];
    let values = [0.0, 1e-40, 1e-6, 0.1, 0.5, 1.0, 1.5, 2.5, 3.0, f64::INFINITY, f64::NAN];
    let bits = |value| Bits::from_f64(value, format).to_u64().unwrap();
    let neighbours = [1, bits(0.5) - 1, bits(1.0) + 1, bits(f64::INFINITY) - 1];
    let magnitudes = values.into_iter().chain(large).map(bits).chain(neighbours).unique();
    magnitudes.flat_map(|bits| [bits, bits | 1 << (ty.width() - 1)]).map(Bits::from).collect()
}

#[test]
fn the_folders_give_only_values_that_are_certain() {
    for signature in Signature::all() {
        for input in signature.inputs().into_iter().take(20) {
            let (mut terms, ty) = (Terms::default(), signature.result);
            let constants = input.iter().zip(&signature.operands);
            let operands = constants.map(|(bits, &ty)| terms.add(Node::Const(bits.clone()), ty));
            let operands = operands.collect_vec();
            let term = terms.op(signature.op, &operands, ty);
            let expected = match signature.eval(Flags::empty(), &input) {
                Outcome::Value(bits) => Some(bits),
                _ => None,
            };
            let mut arena = Arena::new(Options { reassoc: false, nan_bits: true });
            let lowered = arena.lower(&terms, term);
            assert_eq!(arena.constant(lowered), expected.as_ref(), "{signature:?} {input:?}");
            let mut forms = terms.clone();
            let form = Graph::new(&terms, &[term], true).extract(&mut forms, &[term])[0];
            assert_eq!(forms.constant(form), expected.as_ref(), "{signature:?}");
        }
    }
}

#[test]
fn z3_agrees_with_the_interpreter() {
    Signature::all().par_iter().for_each(|signature| {
        for flags in poison_flags(signature.op).iter().chain([Flags::empty()]) {
            // Inputs on which the op is poison must not crowd out the others, nor the reverse.
            let is_poison = |input: &Vec<Bits>| signature.eval(flags, input).bits().is_none();
            let (poison, defined): (Vec<_>, Vec<_>) =
                signature.inputs().into_iter().partition(is_poison);
            // The encodings that take a float apart are hec's own, so they get every input.
            let is_own = matches!(signature.op, Op::Round(_) | Op::ExtF | Op::TruncF(_) | Op::FToS);
            let count = if is_own { usize::MAX } else { SOLVED_INPUTS };
            let inputs = defined.iter().interleave(&poison).take(count);
            inputs.enumerate().for_each(|(turn, input)| solve(signature, flags, input, turn));
        }
    });
}

#[test]
fn z3_converts_small_floats_as_the_interpreter_does() {
    let single = Scalar::Float(FloatFormat::F32);
    Vec::from_iter(SmallFloat::all()).par_iter().for_each(|format| {
        let small = Scalar::Float(FloatFormat::Small(*format));
        let ends = [0, 1, 120, 124, 127, 128, 255].map(|bits| Bits::wrap(bits, small));
        let conversions = [
            (Op::ExtF, small, single, ends.to_vec()),
            (
                Op::TruncF(Rounding::NearestEven),
                single,
                small,
                corners(single).into_iter().step_by(3).collect(),
            ),
        ];
        for (op, from, result, inputs) in conversions {
            let signature = Signature { op, operands: vec![from], result };
            for (flags, input) in iproduct!([Flags::empty(), Flags::NNAN | Flags::NINF], inputs) {
                solve(&signature, flags, &[input], 0);
            }
        }
    });
}

/// Unknowns that facts pin down reach Z3's circuits, and constants reach its own folder.
fn solve(signature: &Signature, flags: Flags, input: &[Bits], turn: usize) {
    let (mut terms, mut facts, ty) = (Terms::default(), Vec::new(), signature.result);
    let operands = input.iter().zip(&signature.operands).enumerate().map(|(at, (bits, &ty))| {
        if at > 0 && turn % 3 == 2 {
            return terms.add(Node::Const(bits.clone()), ty);
        }
        let word = Scalar::Int(ty.width());
        let pinned = [terms.var(word, false), terms.add(Node::Const(bits.clone()), word)];
        facts.push(terms.op(Op::CmpI(IntPredicate::Eq), &pinned, Scalar::BOOL));
        if ty == word { pinned[0] } else { terms.op(Op::Bitcast, &pinned[..1], ty) }
    });
    let node = Node::Op { op: signature.op, flags, operands: operands.collect() };
    let term = terms.add(node, ty);
    let outcome = signature.eval(flags, input);
    let expected = terms.add(outcome.clone().bits().map_or(Node::Poison, Node::Const), ty);
    let is_interpreted = !matches!(signature.op, Op::Fma | Op::RemF | Op::Math(_));
    let is_certain = !matches!(outcome, Outcome::Free(_, Freedom::Sign));
    // What must not be proved: that a poison term is some value, or a defined one another value.
    let bits = outcome.clone().bits().filter(|bits| !bits.is_nan(ty));
    let other =
        bits.map_or(0.into(), |bits| Bits::from(bits.unsigned() ^ num_bigint::BigUint::from(1u8)));
    let other = terms.add(Node::Const(other), ty);
    let (right, wrong) = match terms.node(expected) {
        Node::Poison => ((term, expected), (other, term)),
        _ => ((expected, term), (term, other)),
    };
    let nan_bits = matches!(signature.op, Op::Bitcast | Op::CopySign);
    let proves = |encoding, (source, target)| {
        let (terms, facts, sources) = (&terms, &facts[..], &[source][..]);
        let question = Question { terms, facts, sources, target, nan_bits, any_zero: false };
        let deadline = Deadline::after(Duration::from_secs(600));
        matches!(ask(&question, encoding, Budget { work: 50_000_000, deadline }), Reply::Proved)
    };
    let case = format!("{signature:?} {flags:?} {input:x?}: {outcome:x?}");
    if is_interpreted {
        assert_eq!(proves(Encoding::Exact, right), is_certain, "{case}");
    }
    // These leave some ops open, so they may prove less, but never what is wrong.
    for encoding in [Encoding::Outline, Encoding::Ranges] {
        assert!(!proves(encoding, wrong), "{encoding:?} {case}");
    }
}
