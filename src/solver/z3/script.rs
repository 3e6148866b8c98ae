//! One SMT-LIB formula, and a run of Z3 on it within a budget.

use crate::limits::Deadline;
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::Signed;
use rustc_hash::FxHashMap;
use std::fmt::Display;
use z3::{Model, Params, Probe, SatResult, Solver, Tactic};

/// Z3 recurses over formulas in places. Only the pages that it touches cost anything.
const STACK_BYTES: usize = 256 << 20;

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

/// What Z3 says of a script.
pub enum Answer {
    Unsatisfiable,
    /// The values of the unknown constants that matter, by name.
    Satisfiable(FxHashMap<String, BigUint>),
    Unknown,
}

/// How Z3 goes about it.
#[derive(Clone, Copy)]
pub enum Method {
    Arithmetic,
    Bits,
}

/// When Z3 gives up.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// In Z3's own unit of work, so that the outcome does not depend on the machine.
    pub work: u32,
    pub deadline: Deadline,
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
        let milliseconds = u32::try_from(budget.deadline.remaining().as_millis());
        if milliseconds == Ok(0) {
            return Answer::Unknown;
        }
        let (formula, ends) = (all(&self.conjuncts), ")".repeat(self.names.len()));
        let text = format!("{}(assert {}{formula}{ends})", self.declarations, self.bindings);
        tracing::trace!("asking Z3:\n{text}");
        stacker::grow(STACK_BYTES, || {
            let solver = method.solver();
            let mut parameters = Params::new();
            parameters.set_u32("timeout", milliseconds.unwrap_or(u32::MAX));
            parameters.set_u32("rlimit", budget.work);
            // Products are multiplied out, so that equal polynomials need no circuit.
            parameters.set_bool("som", true);
            solver.set_params(&parameters);
            solver.from_string(text);
            assert!(!solver.get_assertions().is_empty(), "Z3 could not read a formula");
            let result = solver.check();
            tracing::debug!(?result);
            match result {
                SatResult::Unsat => Answer::Unsatisfiable,
                SatResult::Unknown => Answer::Unknown,
                SatResult::Sat => {
                    solver.get_model().map_or(Answer::Unknown, |m| Answer::Satisfiable(read(&m)))
                }
            }
        })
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

impl Method {
    /// Z3's default solver takes longer to set up than most questions take to answer.
    fn solver(self) -> Solver {
        let chain = |names: &[&str]| {
            let steps = names.iter().map(|name| Tactic::new(name));
            steps.reduce(|first, next| first.and_then(&next)).expect("a chain has a step")
        };
        match self {
            Method::Arithmetic => chain(&["simplify", "propagate-values", "smt"]).solver(),
            Method::Bits => {
                let prepare =
                    chain(&["simplify", "fpa2bv", "simplify", "propagate-values", "simplify"]);
                let blast = chain(&["solve-eqs", "max-bv-sharing", "bit-blast", "sat"]);
                let solve = Tactic::cond(&Probe::new("is-qfbv"), &blast, &Tactic::new("smt"));
                prepare.and_then(&solve).solver()
            }
        }
    }
}

fn connect(with: &str, neutral: &str, parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let parts = parts.into_iter().filter(|part| part.as_ref() != neutral).collect_vec();
    match &parts[..] {
        [] => neutral.into(),
        [only] => only.as_ref().into(),
        _ => format!("({with} {})", parts.iter().map(AsRef::as_ref).format(" ")),
    }
}

/// The constants of a model that are bit-vectors or natural numbers.
fn read(model: &Model) -> FxHashMap<String, BigUint> {
    let constants = model.iter().filter(|unknown| unknown.arity() == 0);
    let values = constants.filter_map(|constant| {
        let text = model.eval(&constant.apply(&[]), true)?.to_string();
        let (digits, radix) = match text.split_at_checked(2) {
            Some(("#x", digits)) => (digits, 16),
            Some(("#b", digits)) => (digits, 2),
            _ => (&*text, 10),
        };
        Some((constant.name(), BigUint::parse_bytes(digits.as_bytes(), radix)?))
    });
    values.collect()
}
