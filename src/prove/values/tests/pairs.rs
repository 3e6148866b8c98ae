//! Pairs of terms, written as the sides of rules are. Flags follow an op: `addi+nsw`.

use super::super::{Options, Unproved, Values, egraph::OPS};
use crate::{
    ir::{Bits, Expr, Flags, FloatFormat, MathFunction, Node, Op, Scalar, Term, Terms},
    limits::Deadline,
};
use egg::{RecExpr, SymbolLang};
use itertools::Itertools;
use std::time::Duration;

const I32: Scalar = Scalar::Int(32);
const F32: Scalar = Scalar::Float(FloatFormat::F32);
const PLAIN: Options = Options { reassoc: false, nan_bits: false };

/// `x` to `z` and `a` to `d` are defined, `p` may be poison, and `f` is an unknown function.
fn parse(terms: &mut Terms, text: &str, ty: Scalar) -> Term {
    let expr: RecExpr<SymbolLang> = text.parse().unwrap();
    let mut made = Vec::<Term>::new();
    for node in expr.as_ref() {
        let operands = node.children.iter().map(|&child| made[usize::from(child)]).collect();
        let mut words = node.op.as_str().split('+');
        let name = words.next().unwrap();
        let flags = words.map(|flag| Flags::from_name(&flag.to_uppercase()).unwrap()).collect();
        let ops = OPS.iter().copied().chain([Op::Math(MathFunction::Exp)]);
        let (node, ty) = match (ops.into_iter().find(|op| op.mnemonic() == name), ty) {
            (Some(op @ (Op::CmpI(_) | Op::CmpF(_))), _) => {
                (Node::Op { op, flags, operands }, Scalar::BOOL)
            }
            (Some(op), _) => (Node::Op { op, flags, operands }, ty),
            _ if name == "f" => {
                (Node::Apply { function: "f".into(), may_be_poison: false, operands }, ty)
            }
            _ if name.parse::<f64>().is_err() => {
                (Node::Var { id: name.as_bytes()[0].into(), may_be_poison: name == "p" }, ty)
            }
            (_, Scalar::Float(format)) => {
                (Node::Const(Bits::from_f64(name.parse().unwrap(), format)), ty)
            }
            _ => (Node::Const(Bits::wrap(name.parse().unwrap(), ty)), ty),
        };
        made.push(terms.add(node, ty));
    }
    made[made.len() - 1]
}

fn prover(options: Options) -> Values {
    Values::new(options, Deadline::after(Duration::from_secs(600)))
}

/// Each line is `SOURCE => TARGET` or `SOURCE !> TARGET`, after any number of `FACT;`. Returns how
/// often Z3 was asked.
fn check(options: Options, ty: Scalar, lines: &str) -> usize {
    let lines = lines.lines().filter(|line| !line.trim().is_empty());
    let queries = lines.map(|line| {
        let (mut terms, mut values) = (Terms::default(), prover(options));
        let line = line.replace("=>", ";");
        let parts =
            line.replace("!>", ";").split(';').map(|t| parse(&mut terms, t, ty)).collect_vec();
        let [facts @ .., source, target] = &parts[..] else { panic!("{line}") };
        let proved = values.refines(&terms, facts, *source, *target).is_ok();
        assert_eq!(proved, !line.contains("!>"), "{line}");
        values.statistics().z3_queries
    });
    queries.sum()
}

#[test]
fn structure_and_rules_need_no_solver() {
    let lines = "
        (addi+nsw x (muli y z)) => (addi (muli z y) x)
        (addi (addi (addi a b) c) d) => (addi (addi d b) (addi c a))
        (muli (muli (muli a b) c) d) => (muli (muli d b) (muli c a))
        (subi (muli x 10) (addi y x)) => (subi (addi (shli x 3) x) y)
        (maxsi (maxsi a b) (maxsi c a)) => (maxsi (maxsi c b) a)
        (f (divui (f (divsi x y)) 8)) => (f (shrui (f (divsi x y)) 3))
        (muli x (addi y z)) => (addi (muli x y) (muli z x))
        (muli p 0) => 0
        (addi x y) !> (subi x y)
        (addi (addi a b) c) !> (addi (addi a b) b)";
    assert_eq!(check(PLAIN, I32, lines), 0);
}

#[test]
fn the_target_adds_no_poison() {
    let lines = "
        (addi x 1) !> (addi+nsw x 1)
        (slt x y); (addi x 1) => (addi+nsw x 1)
        (addi (andi x 255) 1) => (addi+nsw+nuw (andi x 255) 1)
        (addi+nsw (addi+nsw x y) z) !> (addi+nsw x (addi+nsw y z))
        (divsi (muli+nsw x 2) 2) => x
        (divsi (muli x 2) 2) !> x
        0 !> (muli p 0)
        (addi x y) !> (addi (addi x p) (subi y p))
        (xori x y) !> (xori (xori x p) (xori y p))
        (select (slt x 0) p p) => p
        (select (slt x 0) (subi p p) 0) !> (subi p p)
        (select (eq x x) 0 (shli x y)) !> (muli (shli x y) 0)";
    check(PLAIN, I32, lines);
}

#[test]
fn facts_count_only_where_they_are_given() {
    let (mut terms, mut values) = (Terms::default(), prover(PLAIN));
    let [fact, source, target] = ["(sge x 0)", "(f (remsi x 7))", "(f (remui x 7))"]
        .map(|text| parse(&mut terms, text, Scalar::Index));
    assert!(values.refines(&terms, &[fact], source, target).is_ok());
    assert!(values.refines(&terms, &[], source, target).is_err());
}

#[test]
fn a_model_has_the_one_input_that_differs() {
    let mut terms = Terms::default();
    let [x, goal] = ["x", "(ne (muli x 3) 123456789)"].map(|text| parse(&mut terms, text, I32));
    let Unproved { model } = prover(PLAIN).holds(&terms, &[], goal).unwrap_err();
    assert_eq!(model, [(x, 41_152_263.into())]);
}

#[test]
fn floats_change_only_as_the_source_allows() {
    let lines = "
        (addf (addf x y) z) !> (addf x (addf y z))
        (addf+reassoc (addf+reassoc x y) z) => (addf x (addf+reassoc z y))
        (addf+reassoc (addf x y) z) !> (addf x (addf y z))
        (addf+reassoc (addf+reassoc x y) z) !> (addf+nnan x (addf y z))
        (addf+reassoc (addf+reassoc x 1) 2) => (addf x 3)
        (addf+reassoc x 1) !> (addf (addf x 1e30) -1e30)
        (addf+reassoc x y) !> (addf (addf x 0) y)
        (addf+reassoc (addf+reassoc x 0) y) => (addf (addf x 0) (addf y 0))
        (subf+reassoc (addf+reassoc x y) y) !> x
        (addf x y) !> (addf+reassoc x y)
        (addf x 0) !> x
        (addf+nsz x 0) => x
        x !> (addf+nsz x -0.0)
        (mulf+nsz x 0) !> 0
        (f (mulf+nsz+nnan x 0)) => (f 0)
        (mulf+nsz (negf x) (negf y)) => (mulf+nsz x y)
        (addf+contract z (mulf+contract x y)) => (fma y x z)
        (subf+contract z (mulf+contract x y)) => (fma (negf x) y z)
        (addf+contract (mulf x y) z) !> (fma x y z)
        (addf (mulf+contract x y) z) !> (fma x y z)
        (fma x y z) !> (addf (mulf x y) z)
        (divf+arcp x 3) => (mulf x (divf 1 3))
        (divf x 3) !> (mulf x (divf 1 3))
        (divf x 4) => (mulf x 0.25)
        (mulf (exp 0) x) => x
        1 !> (exp 0)
        (maxnumf x y) => (maxnumf y x)
        (maxnumf x y) !> (maximumf x y)";
    check(PLAIN, F32, lines);
}

#[test]
fn assumed_reassociation_covers_sums_and_products() {
    let lines = "
        (addf (addf (mulf (mulf a b) c) y) z) => (addf (addf z (mulf a (mulf c b))) y)
        (addf (addf x y) z) !> (addf (addf x y) y)
        (divf (divf x y) z) !> (divf x (mulf y z))";
    check(Options { reassoc: true, ..PLAIN }, F32, lines);
}

#[test]
fn a_nan_that_is_only_moved_keeps_its_bits() {
    check(PLAIN, F32, "x => (mulf x 1)");
    let lines = "
        (copysign y x) !> (copysign y (mulf x 1))
        (copysign y (mulf x 1)) => (copysign y x)
        (copysign y (negf x)) !> (copysign y (subf -0.0 x))";
    check(Options { nan_bits: true, ..PLAIN }, F32, lines);
}

#[test]
fn affine_terms_are_exact() {
    let mut terms = Terms::default();
    let [x, p, wraps, halves] = ["x", "p", "(shrsi (addi x 1) 1)", "(subi x (shrsi x 1))"]
        .map(|text| parse(&mut terms, text, Scalar::Index));
    let (x, p) = (Expr::leaf(x), Expr::leaf(p));
    let mut affine = |expr: Expr<Term>| terms.add(Node::Affine(expr.into()), Scalar::Index);
    let half = affine((x.clone() + 1).floor_div(2.into()));
    let hidden = affine(Expr::select(x.clone().at_least(i128::from(i64::MIN)), x.clone(), p));
    let x = affine(x);
    let proves = |source, target| prover(PLAIN).refines(&terms, &[], source, target).is_ok();
    assert!(proves(half, halves) && !proves(half, wraps));
    assert!(proves(hidden, x) && !proves(x, hidden));
}

#[test]
fn a_long_chain_may_differ_in_each_link() {
    let mut terms = Terms::default();
    let [two, half] = ["2", "0.5"].map(|text| parse(&mut terms, text, F32));
    let start = terms.var(F32, false);
    let (mut source, mut target) = (start, start);
    for _ in 0..2_000 {
        let next = terms.var(F32, false);
        let halves =
            [terms.op(Op::DivF, &[source, two], F32), terms.op(Op::MulF, &[half, target], F32)];
        source = terms.op(Op::AddF, &[halves[0], next], F32);
        target = terms.op(Op::AddF, &[next, halves[1]], F32);
    }
    let mut values = prover(PLAIN);
    assert!(values.refines(&terms, &[], source, target).is_ok());
    assert_eq!(values.statistics().z3_queries, 0);
}

#[test]
fn nothing_is_proved_after_the_deadline() {
    let mut terms = Terms::default();
    let [source, target] = ["(divsi (muli+nsw x 2) 2)", "x"].map(|t| parse(&mut terms, t, I32));
    let mut values = Values::new(PLAIN, Deadline::after(Duration::ZERO));
    assert!(values.refines(&terms, &[], source, target).is_err());
}
