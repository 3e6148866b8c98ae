//! One SMT-LIB formula.

use super::worker::{Answer, Budget, Method, solve};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::Signed;
use rustc_hash::FxHashMap;
use std::fmt::Display;

/// A conjunction under construction.
#[derive(Default)]
pub struct Script {
    declarations: String,
    /// The name of each unknown, by its description and sorts.
    unknowns: FxHashMap<String, String>,
    /// Nested `let`s, still open.
    bindings: String,
    names: FxHashMap<String, String>,
    conjuncts: Vec<String>,
}

impl Script {
    /// Applies the unknown function that has this description to pairs of a value and its sort.
    /// The description never reaches Z3, so it may be any text.
    pub fn unknown(&mut self, what: &str, arguments: &[(&str, String)], sort: &str) -> String {
        let signature = format!("({}) {sort}", arguments.iter().map(|(_, sort)| sort).format(" "));
        let fresh = format!("u{}", self.unknowns.len());
        let name = self.unknowns.entry(format!("{what} {signature}")).or_insert_with(|| {
            self.declarations += &format!("(declare-fun {fresh} {signature})\n");
            fresh
        });
        if arguments.is_empty() {
            return name.clone();
        }
        format!("({name} {})", arguments.iter().map(|(value, _)| value).format(" "))
    }

    /// A short name for an expression, so that using it twice does not double the text.
    pub fn bind(&mut self, expression: String) -> String {
        if !expression.starts_with('(') {
            return expression;
        }
        let fresh = format!("e{}", self.names.len());
        let name = self.names.entry(expression).or_insert_with_key(|expression| {
            self.bindings += &format!("(let (({fresh} {expression}))\n");
            fresh
        });
        name.clone()
    }

    pub fn assert(&mut self, formula: String) {
        self.conjuncts.push(formula);
    }

    pub fn check(self, method: Method, budget: Budget) -> Answer {
        let (formula, ends) = (all(&self.conjuncts), ")".repeat(self.names.len()));
        let text = format!("{}(assert {}{formula}{ends})", self.declarations, self.bindings);
        tracing::trace!("asking Z3:\n{text}");
        let answer = solve(text, method, budget);
        let proved = matches!(answer, Answer::Unsatisfiable);
        tracing::debug!(proved, gave_up = matches!(answer, Answer::Unknown));
        answer
    }
}

/// The conjunction of any number of formulas.
pub fn all(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    connect("and", "true", parts)
}

/// The disjunction of any number of formulas.
pub fn any(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    connect("or", "false", parts)
}

/// An integer. SMT-LIB has no negative literals.
pub fn numeral(value: impl Into<BigInt>) -> String {
    let value = value.into();
    if value.is_negative() { format!("(- {})", value.magnitude()) } else { value.to_string() }
}

/// A bit-vector of the given unsigned value.
pub fn bitvector(value: impl Display, width: u32) -> String {
    format!("(_ bv{value} {width})")
}

fn connect(with: &str, neutral: &str, parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let parts = parts.into_iter().filter(|part| part.as_ref() != neutral).collect_vec();
    match &parts[..] {
        [] => neutral.into(),
        [only] => only.as_ref().into(),
        _ => format!("({with} {})", parts.iter().map(AsRef::as_ref).format(" ")),
    }
}
