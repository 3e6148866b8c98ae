//! Conditions on the mathematical integers, linear or not.

use super::{
    script::{Script, all, any, numeral},
    worker::{Answer, Budget, Method},
};
use crate::{
    ir::{Atom, Cond, Expr, Leaf},
    limits::{Deadline, with_stack},
};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Non-linear arithmetic is undecidable, so a question that takes long is given up early.
const WORK: u32 = 2_000_000;

/// Whether Z3 proves that no integers meet all the conditions.
pub fn unsatisfiable<V: Leaf>(conds: &[Cond<V>], deadline: Deadline) -> bool {
    let mut writer = Writer { script: Script::default(), leaves: FxHashMap::default() };
    for cond in conds {
        let formula = writer.cond(cond);
        writer.script.assert(formula);
    }
    let answer = writer.script.check(Method::Arithmetic, Budget { work: WORK, deadline });
    matches!(answer, Answer::Unsatisfiable)
}

struct Writer<V> {
    script: Script,
    leaves: FxHashMap<V, usize>,
}

impl<V: Leaf> Writer<V> {
    fn cond(&mut self, cond: &Cond<V>) -> String {
        with_stack(|| match cond {
            Cond::NonNegative(expr) => format!("(>= {} 0)", self.expr(expr)),
            Cond::Zero(expr) => format!("(= {} 0)", self.expr(expr)),
            Cond::All(parts) => all(parts.iter().map(|part| self.cond(part))),
            Cond::Any(parts) => any(parts.iter().map(|part| self.cond(part))),
        })
    }

    fn expr(&mut self, expr: &Expr<V>) -> String {
        let mut sum = numeral(expr.offset());
        for (atom, weight) in expr.terms() {
            let atom = with_stack(|| self.atom(atom));
            sum = self.script.bind(format!("(+ {sum} (* {} {atom}))", numeral(*weight)));
        }
        sum
    }

    fn atom(&mut self, atom: &Atom<V>) -> String {
        match atom {
            Atom::Leaf(leaf) => {
                let fresh = self.leaves.len();
                let number = self.leaves.entry(*leaf).or_insert(fresh);
                self.script.unknown(&number.to_string(), &[], "Int")
            }
            Atom::Product(factors) => {
                format!("(* {})", factors.iter().map(|factor| self.atom(factor)).join(" "))
            }
            Atom::Floor(quotient) => {
                let (a, b) = (self.expr(&quotient.0), self.expr(&quotient.1));
                // Z3 reasons better about the product that defines a quotient than about `div`.
                let q = self.script.unknown(&format!("{a} / {b}"), &[], "Int");
                let floor = format!("(and (<= (* {q} {b}) {a}) (< {a} (+ (* {q} {b}) {b})))");
                self.script.assert(format!("(ite (> {b} 0) {floor} (= {q} 0))"));
                q
            }
            Atom::Min(options) => {
                let first = self.expr(&options[0]);
                options[1..].iter().fold(first, |least, option| {
                    let option = self.expr(option);
                    self.script.bind(format!("(ite (< {option} {least}) {option} {least})"))
                })
            }
            Atom::Select(choice) => {
                let cond = self.cond(&choice.0);
                format!("(ite {cond} {} {})", self.expr(&choice.1), self.expr(&choice.2))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn check(conds: &[Cond<char>]) -> bool {
        unsatisfiable(conds, Deadline::after(Duration::from_secs(600)))
    }

    #[test]
    fn a_row_number_is_below_the_number_of_rows() {
        let [x, m, n] = ['x', 'm', 'n'].map(Expr::leaf);
        let inside = x.clone().within(m.clone() * n.clone());
        let row = x.floor_div(n.clone());
        assert!(check(&[inside.clone(), n.clone().at_least(1), row.clone().at_least(m.clone())]));
        assert!(!check(&[inside.clone(), n.at_least(1), row.clone().at_least(m.clone() - 1)]));
        // Both sizes may be negative, and the quotient is then zero.
        assert!(!check(&[inside, row.at_least(m)]));
    }

    #[test]
    fn minima_and_choices_are_exact() {
        let [x, y] = ['x', 'y'].map(Expr::leaf);
        let least = x.clone().minimum(y.clone());
        let chosen = |cond| Expr::select(cond, x.clone(), y.clone());
        assert!(check(&[!least.clone().equals(chosen(x.clone().below(y.clone())))]));
        assert!(!check(&[!least.equals(chosen(x.clone().at_least(y.clone())))]));
        assert!(!check(&[]));
    }
}
