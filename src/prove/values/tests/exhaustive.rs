//! On narrow integers every input can be tried, so the prover's answer on random terms must be
//! exactly the truth.

use super::super::{
    Options, Values,
    egraph::{OPS, pattern::accepts},
};
use crate::{
    ir::{
        Bits, Flags, Node, Op, Scalar, Term, Terms, eval,
        tests::{operand_types, poison_flags},
    },
    limits::Deadline,
};
use itertools::{Itertools, iproduct};
use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use std::time::Duration;

const SEEDS: u64 = 3;
const I4: Scalar = Scalar::Int(4);
const TYPES: [Scalar; 3] = [I4, Scalar::BOOL, Scalar::Int(6)];

/// Terms, and the value of each on every input. `None` is poison.
#[derive(Default)]
struct Pool {
    terms: Terms,
    all: Vec<Term>,
    tables: Vec<Vec<Option<Bits>>>,
}

impl Pool {
    /// Two unknowns that may be poison, and some constants.
    fn new() -> Pool {
        let mut pool = Pool::default();
        let values = (0..16).map(|value| Some(Bits::from(value))).chain([None]);
        let (x, y): (Vec<_>, Vec<_>) = iproduct!(values.clone(), values).unzip();
        for (id, table) in [(0, x), (1, y)] {
            pool.add(Node::Var { id, may_be_poison: true }, I4, table);
        }
        for bits in [0, 1, 2, 3, -1].map(|value| Bits::wrap(value, I4)) {
            pool.add(Node::Const(bits.clone()), I4, vec![Some(bits); 17 * 17]);
        }
        pool
    }

    fn add(&mut self, node: Node, ty: Scalar, table: Vec<Option<Bits>>) {
        let term = self.terms.add(node, ty);
        if term.index() == self.all.len() {
            self.all.push(term);
            self.tables.push(table);
        }
    }

    fn pick(&self, rng: &mut SmallRng, ty: Scalar) -> Option<Term> {
        // Early terms are picked more often, so that expressions overlap.
        let early = &self.all[..rng.random_range(4..=self.all.len())];
        let fitting = early.iter().copied().filter(|&term| self.terms.type_of(term) == ty);
        fitting.collect_vec().choose(rng).copied()
    }

    fn grow(&mut self, rng: &mut SmallRng) -> Option<()> {
        let common = [Op::Add, Op::Sub, Op::Mul, Op::And, Op::Xor, Op::Select];
        let op = *if rng.random() { &common[..] } else { &OPS }.choose(rng)?;
        let (from, to) = *iproduct!(TYPES, TYPES)
            .filter(|&(a, b)| accepts(op, a, b))
            .collect_vec()
            .choose(rng)?;
        let types = operand_types(op, from);
        let operands = types.iter().map(|&ty| self.pick(rng, ty)).collect::<Option<Vec<_>>>()?;
        let allowed = poison_flags(op);
        let flags = Flags::from_bits_truncate(rng.random::<u16>() & rng.random::<u16>()) & allowed;
        let table = (0..17 * 17).map(|input| {
            let values = operands.iter().map(|o| self.tables[o.index()][input].clone());
            eval(op, flags, &values.collect_vec(), &types, to).bits()
        });
        let table = table.collect();
        self.add(Node::Op { op, flags, operands: operands.into() }, to, table);
        Some(())
    }

    fn is_mostly_defined(&self, term: Term) -> bool {
        self.tables[term.index()].iter().flatten().count() > 100
    }

    /// The number of inputs that meet the fact and break the refinement.
    fn faults(&self, fact: Option<Term>, source: Term, target: Term) -> usize {
        let at = |term: Term, input: usize| &self.tables[term.index()][input];
        let inputs = (0..17 * 17).filter(|&i| fact.is_none_or(|f| *at(f, i) == Some(1.into())));
        inputs.filter(|&i| at(source, i).is_some() && at(source, i) != at(target, i)).count()
    }
}

#[test]
fn random_pairs_are_proved_exactly_when_they_refine() {
    let mut counts = [0, 0];
    for seed in 0..SEEDS {
        let (mut rng, mut pool) = (SmallRng::seed_from_u64(seed), Pool::new());
        while pool.all.len() < 400 {
            pool.grow(&mut rng);
        }
        let mut values = Values::new(Options::default(), Deadline::after(Duration::from_secs(600)));
        for _ in 0..1_500 {
            let ty = TYPES[rng.random_range(0..2)];
            let [source, target, fact] = [ty, ty, Scalar::BOOL].map(|ty| pool.pick(&mut rng, ty));
            let (Some(source), Some(target)) = (source, target) else { continue };
            // The same pair is asked with the fact and then without, as a cache could mix them up.
            for fact in [fact, None] {
                let faults = pool.faults(fact, source, target);
                // Samples would find the other pairs out before any proof is tried.
                if faults <= 40 && source != target && pool.is_mostly_defined(source) {
                    let proved =
                        values.refines(&pool.terms, fact.as_slice(), source, target).is_ok();
                    assert_eq!(proved, faults == 0, "seed {seed}: {fact:?} {source:?} {target:?}");
                    counts[usize::from(proved)] += 1;
                }
            }
        }
    }
    assert!(counts[0] > 100 && counts[1] > 100, "{counts:?}");
}
