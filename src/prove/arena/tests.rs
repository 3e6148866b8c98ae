//! Holds folding, lifting and ranges to the interpreter, on seeded random programs.

use super::*;
use crate::ir::tests::{apply, interpret, member, part, random_op, value_of};
use itertools::Itertools;
use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use std::time::Duration;

#[test]
fn a_lifted_term_has_the_value_and_the_poison_of_its_ops() {
    for seed in 0..10_000 {
        let rng = &mut SmallRng::seed_from_u64(seed);
        let types = [1, 4, *[3, 8, 32, 64].choose(rng).unwrap()].map(Scalar::Int);
        let mut arena = Arena::new(false, Deadline::after(Duration::from_secs(600)));
        // Each term, with the value that the interpreter gives the ops as they were written.
        let mut made = Vec::new();
        for ty in types.repeat(2) {
            let variance = *[Variance::Iteration, Variance::Data].choose(rng).unwrap();
            let may_be_poison = variance == Variance::Data && rng.random();
            let (var, range) =
                (arena.var(ty, variance, may_be_poison), part(rng, Interval::of(ty)));
            arena.narrow(var, range);
            made.push((var, Some(member(rng, range)).filter(|_| !may_be_poison || rng.random())));
            let constant = member(rng, Interval::of(ty)).clamp(-2, 7);
            made.push((arena.int(constant, ty), Some(constant)));
        }
        let inputs: FxHashMap<_, _> = made.iter().copied().collect();
        for _ in 0..12 {
            let signature @ (op, flags, from, ty) = &random_op(rng, &types);
            let operand = |ty: &Scalar| {
                let fitting = made.iter().filter(|(term, _)| arena.type_of(*term) == word(*ty));
                **fitting.collect_vec().choose(rng).unwrap()
            };
            let (operands, values): (Vec<_>, Vec<_>) = from.iter().map(operand).unzip();
            let (term, expected) =
                (arena.op(*op, *flags, &operands, *ty), apply(signature, &values));
            made.push((term, expected));

            let (value, defined) = arena.signed_value(term);
            let run = |term| interpret(arena.terms(), term, &|var| inputs[&var]);
            let case = format!("seed {seed}: {signature:?} of {values:?}");
            assert_eq!(run(term), expected, "{case}");
            let is_defined = value_of(&defined.value(), run) == Some((-1).into());
            assert_eq!(is_defined, expected.is_some(), "{case}");
            match expected {
                Some(expected) => {
                    assert_eq!(value_of(&value, run), Some(expected.into()), "{case}");
                    assert!(arena.range(&value).contains(Interval::point(expected)), "{case}");
                }
                None => assert!(arena.may_be_poison(term), "{case}"),
            }
        }
    }
}
