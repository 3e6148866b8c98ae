//! Z3 proves every rule at every combination of a few types.

use super::{REWRITES, Rewrite, Rule};
use crate::{
    ir::{FloatFormat, IntPredicate, Node, Op, Scalar, Term, Terms},
    limits::Deadline,
    prove::values::egraph::pattern::{Pattern, Typed, Typing},
    solver::z3::refinement::{Budget, Encoding, Question, Reply, ask},
};
use itertools::Itertools;
use rayon::prelude::*;
use std::time::Duration;

/// The narrow ones have the corners: there 1 is -1, or 2 is the minimum.
const INTEGERS: [u32; 5] = [1, 2, 3, 5, 8];
const HALVES: [FloatFormat; 2] = [FloatFormat::F16, FloatFormat::BF16];
const FLOATS: [FloatFormat; 3] = [FloatFormat::BF16, FloatFormat::F32, FloatFormat::F64];

#[test]
fn every_rule_is_proved() {
    assert!(REWRITES.len() > inventory::iter::<Rule>().count());
    let failures: Vec<String> = REWRITES.par_iter().filter_map(|rule| prove(rule).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn wrong_rules_are_refused() {
    for (left, right, guard, reason) in [
        ("(divsi x x)", "1", "", "false"),
        ("(shli (shli x y) y)", "(shli (shli x y) y)", "", "false"),
        ("(divsi (muli x A) A)", "x", "(sgt A 0)", "false"),
        ("(sgt 1 (subi x x))", "true", "", "false at [Int(1)]"),
        ("(mulf x 0.0)", "0.0", "", "false"),
        ("(addf x 0.0)", "x", "", "false"),
        ("(addi x A)", "x", "(ne A A)", "never applies"),
        ("(addi x 0)", "(negf x)", "", "never applies"),
    ] {
        let rule = Rule { name: "wrong", left, right, guard };
        let failure = prove(&rule.rewrites()[0]).expect_err(left);
        assert!(failure.contains(reason), "{failure}");
    }
}

fn prove(rule: &Rewrite) -> Result<(), String> {
    let parts = rule.left.parts();
    let names = parts.iter().filter_map(|part| match part {
        Pattern::Variable(name) => Some(*name),
        _ => None,
    });
    let names = names.unique().collect_vec();
    let casts = parts.iter().any(|part| matches!(part, Pattern::Op(Op::ExtF, _)));
    let floats = if casts { &FLOATS[..] } else { &HALVES }.iter().map(|&f| Scalar::Float(f));
    let types = INTEGERS.map(Scalar::Int).into_iter().chain(floats).collect_vec();
    let mut seen = Vec::new();
    let mut applies = false;
    // A type for the result, for an inner cast, and for each variable.
    for chosen in (0..names.len() + 2).map(|_| types.iter().copied()).multi_cartesian_product() {
        let position = |name| names.iter().position(|known| *known == name).expect("it is bound");
        let variable = |name| chosen[2 + position(name)];
        let typing = Typing { variable: &variable, free: Some(chosen[1]) };
        let Some(left) = rule.left.typed(chosen[0], &typing) else { continue };
        let typing = Typing { free: None, ..typing };
        let Some(right) = rule.right.typed(chosen[0], &typing) else { continue };
        let Some(guard) = rule.guard.typed(Scalar::BOOL, &typing) else { continue };

        let mut terms = Terms::default();
        let unknowns = names.iter().map(|&name| terms.var(variable(name), false)).collect_vec();
        let [left, right, guard] = [left, right, guard]
            .map(|side| build(&side, &mut terms, &|name| unknowns[position(name)]));
        let instance = terms.reachable([left]).into_iter().map(|term| terms.type_of(term));
        let instance = instance.collect_vec();
        if seen.contains(&instance) {
            continue;
        }
        let falsity = terms.int(0, Scalar::BOOL);
        applies = applies || !refines(&terms, &[], (falsity, guard), false);
        if !is_exact(&mut terms, guard, (left, right), !rule.makes_nan) {
            let types = instance.iter().unique().collect_vec();
            return Err(format!("{} is false at {types:?}: {:?}", rule.name, rule.left));
        }
        seen.push(instance);
    }
    if applies { Ok(()) } else { Err(format!("{} never applies: {:?}", rule.name, rule.left)) }
}

/// Whether the two sides have one value, and neither is poison.
fn is_exact(terms: &mut Terms, guard: Term, (left, right): (Term, Term), nan_bits: bool) -> bool {
    let ty = terms.type_of(left);
    let bits = terms.op(Op::Bitcast, &[left], Scalar::Int(ty.width()));
    let is_defined = terms.op(Op::CmpI(IntPredicate::Eq), &[bits, bits], Scalar::BOOL);
    // With `nan_bits` the rule also fires where the bits of a NaN can be seen.
    refines(terms, &[guard], (guard, is_defined), nan_bits)
        && refines(terms, &[guard], (left, right), nan_bits)
        && (!nan_bits || refines(terms, &[guard], (left, right), false))
}

fn refines(terms: &Terms, facts: &[Term], (source, target): (Term, Term), nan_bits: bool) -> bool {
    let question = Question { terms, facts, sources: &[source], target, nan_bits, any_zero: false };
    let budget = Budget { work: u32::MAX, deadline: Deadline::after(Duration::from_secs(3600)) };
    match ask(&question, Encoding::Exact, budget) {
        Reply::Proved => true,
        Reply::Model(_) => false,
        Reply::Unknown => panic!("Z3 gave up"),
    }
}

fn build(typed: &Typed, terms: &mut Terms, variable: &dyn Fn(char) -> Term) -> Term {
    match typed {
        Typed::Variable(name) => variable(*name),
        Typed::Const(bits, ty) => terms.add(Node::Const(bits.clone()), *ty),
        Typed::Op(op, operands, ty) => {
            let operands = operands.iter().map(|part| build(part, terms, variable)).collect_vec();
            terms.op(*op, &operands, *ty)
        }
    }
}
