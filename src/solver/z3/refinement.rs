//! Whether one term refines another. This file has what all encodings share: poison, unknown
//! functions and the question itself.
//!
//! Whatever an op leaves open is an unknown function of its operands here, so a proof holds for
//! every choice that the target makes.

pub use super::worker::Budget;

use super::{
    bitvectors::Bitvectors,
    ranges::Ranges,
    script::{Script, all, any},
    worker::{Answer, Method},
};
use crate::ir::{Bits, Flags, Node, Op, Scalar, Term, Terms};
use itertools::Itertools;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

/// The widest integer that Z3 is asked about.
const MAX_WIDTH: u32 = 1 << 12;

/// Wherever the facts are true, does `target` refine one of `sources`?
pub struct Question<'a> {
    /// Without affine nodes.
    pub terms: &'a Terms,
    pub facts: &'a [Term],
    pub sources: &'a [Term],
    pub target: Term,
    /// Whether NaNs with different bits are different values.
    pub nan_bits: bool,
    /// Whether a source that is a float zero may have either sign.
    pub any_zero: bool,
}

/// How terms are put to Z3. Each is sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Bit-vectors, with products, quotients and float arithmetic as unknown functions.
    Outline,
    /// Integers that wrap, with bitwise and float ops as unknown functions.
    Ranges,
    /// Bit-vectors and IEEE 754 floats.
    Exact,
}

pub enum Reply {
    Proved,
    /// Values of the `Var` and `Apply` terms on which the encoding of the target is no refinement.
    Model(Vec<(Term, Bits)>),
    Unknown,
}

/// Asks Z3.
pub fn ask(question: &Question, encoding: Encoding, budget: Budget) -> Reply {
    if encoding == Encoding::Ranges {
        return Encoder::ask(question, Ranges::default(), Method::Arithmetic, budget);
    }
    let theory = Bitvectors { exact: encoding == Encoding::Exact, nan_bits: question.nan_bits };
    Encoder::ask(question, theory, Method::Bits, budget)
}

/// An encoding of values. Its expressions are SMT-LIB text.
pub(super) trait Theory {
    fn sort(&self, ty: Scalar) -> String;

    fn constant(&mut self, script: &mut Script, bits: &Bits, ty: Scalar) -> String;

    /// Makes a value of type `ty` from any member of its sort.
    fn confine(&mut self, script: &mut Script, member: String, ty: Scalar) -> String;

    /// What an unknown function can see of a value.
    fn observed(&self, value: &str, ty: Scalar) -> String;

    /// The result, or `None` to leave it an unknown function.
    fn value(&mut self, script: &mut Script, call: &Call) -> Option<String>;

    /// When one flag makes the result poison, or with no flag when the op does by itself. `None`
    /// leaves that an unknown predicate.
    fn violation(&mut self, script: &mut Script, call: &Call, flag: Flags) -> Option<String>;

    /// Some total order.
    fn precedes(&self, a: &str, b: &str) -> String;

    /// The bits of a value, as a bit-vector or a natural number.
    fn bits(&self, value: &str, ty: Scalar) -> String;

    /// Implies that a float is a NaN.
    fn is_nan(&self, value: &str, ty: Scalar) -> String;
}

/// An op with its encoded operands.
pub(super) struct Call<'a> {
    pub term: Term,
    pub op: Op,
    pub flags: Flags,
    pub operands: Vec<Operand<'a>>,
    pub result: Scalar,
    /// The encoded result, once [`Theory::value`] has been asked.
    pub value: String,
}

pub(super) struct Operand<'a> {
    pub term: Term,
    pub value: String,
    pub ty: Scalar,
    pub constant: Option<&'a Bits>,
}

impl Call<'_> {
    /// The first and the last operand.
    pub fn ends(&self) -> (&str, &str) {
        (&self.operands[0].value, &self.operands[self.operands.len() - 1].value)
    }

    /// The signed value of an operand that is a constant.
    pub fn constant(&self, position: usize) -> Option<BigInt> {
        let operand = self.operands.get(position)?;
        Some(operand.constant?.signed(operand.ty))
    }
}

struct Encoder<'a, T> {
    question: &'a Question<'a>,
    theory: T,
    script: Script,
    values: FxHashMap<Term, String>,
    poisons: FxHashMap<Term, String>,
}

impl<'a, T: Theory> Encoder<'a, T> {
    fn ask(question: &'a Question<'a>, theory: T, method: Method, budget: Budget) -> Reply {
        let Question { terms, facts, sources, target, .. } = *question;
        let roots = facts.iter().chain(sources).chain([&target]);
        let needed = terms.reachable(roots.copied());
        if needed.iter().any(|&term| !(1..=MAX_WIDTH).contains(&terms.type_of(term).width())) {
            return Reply::Unknown;
        }
        let (values, poisons) = Default::default();
        let mut encoder = Encoder { question, theory, script: Script::default(), values, poisons };
        needed.iter().for_each(|&term| encoder.encode(term));
        encoder.deny_refinement();
        let is_input =
            |&term: &Term| matches!(terms.node(term), Node::Var { .. } | Node::Apply { .. });
        let inputs = needed.into_iter().filter(is_input).map(|term| (term, encoder.watch(term)));
        let inputs = inputs.collect_vec();
        match encoder.script.check(method, budget) {
            Answer::Unsatisfiable => Reply::Proved,
            Answer::Unknown => Reply::Unknown,
            Answer::Satisfiable(mut model) => {
                let mut value = |name| Bits::from(model.remove(&name).unwrap_or_default());
                Reply::Model(inputs.into_iter().map(|(term, name)| (term, value(name))).collect())
            }
        }
    }

    fn deny_refinement(&mut self) {
        let Question { terms, facts, sources, target, nan_bits, any_zero } = *self.question;
        let truth = self.theory.constant(&mut self.script, &1.into(), Scalar::BOOL);
        for fact in facts {
            let (value, poison) = (&self.values[fact], &self.poisons[fact]);
            self.script.assert(format!("(and (not {poison}) (= {value} {truth}))"));
        }
        for source in sources {
            let values = [&self.values[source], &self.values[&target]];
            let mut agree = vec![format!("(= {} {})", values[0], values[1])];
            let ty = terms.type_of(*source);
            if !nan_bits || matches!(terms.node(*source), Node::Op { op, .. } if op.makes_nan()) {
                agree.push(all(values.map(|value| self.theory.is_nan(value, ty))));
            }
            if any_zero && let Scalar::Float(format) = ty {
                let zeros = [0.0, -0.0].map(|zero| Bits::from_f64(zero, format));
                let zeros = zeros.map(|zero| self.theory.constant(&mut self.script, &zero, ty));
                let is_zero = |value| any(zeros.iter().map(|zero| format!("(= {value} {zero})")));
                agree.push(all(values.map(is_zero)));
            }
            let wrong = format!("(or {} (not {}))", self.poisons[&target], any(agree));
            self.script.assert(format!("(and (not {}) {wrong})", self.poisons[source]));
        }
    }

    /// The name under which a model has the bits of a term.
    fn watch(&mut self, term: Term) -> String {
        let ty = self.question.terms.type_of(term);
        let name = self.script.unknown(&format!("bits of {term:?}"), &[], &self.theory.sort(ty));
        self.script.assert(format!("(= {name} {})", self.theory.bits(&self.values[&term], ty)));
        name
    }

    fn encode(&mut self, term: Term) {
        let terms = self.question.terms;
        let (node, ty) = (terms.node(term), terms.type_of(term));
        let operands = node.operands().into_iter().map(|term| self.operand(term)).collect_vec();
        let mut poisons = node.operands().iter().map(|o| self.poisons[o].clone()).collect_vec();
        let mut unknown = |what: String, may_be_poison: bool| {
            if may_be_poison {
                poisons.push(self.unknown(&what, &operands, None));
            }
            self.unknown(&what, &operands, Some(ty))
        };
        let value = match node {
            Node::Const(bits) => self.theory.constant(&mut self.script, bits, ty),
            Node::Poison => {
                poisons.push("true".into());
                self.unknown("poison", &[], Some(ty))
            }
            Node::Var { may_be_poison, .. } => unknown(format!("{term:?}"), *may_be_poison),
            Node::Apply { function, may_be_poison, .. } => {
                let types = operands.iter().map(|operand| operand.ty).format(" ");
                unknown(format!("apply {types} {ty} {function}"), *may_be_poison)
            }
            Node::Op { op, flags, .. } => {
                let value = String::new();
                let mut call = Call { term, op: *op, flags: *flags, operands, result: ty, value };
                call.value = self.value(&call);
                if *op == Op::Select {
                    let truth = self.theory.constant(&mut self.script, &1.into(), Scalar::BOOL);
                    let arms = poisons.split_off(1);
                    if arms.iter().any(|arm| arm != "false") {
                        let cond = &call.operands[0].value;
                        poisons.push(format!("(ite (= {cond} {truth}) {})", arms.join(" ")));
                    }
                }
                let plain = Flags::empty();
                let is_partial = op.may_make_poison(plain, None, ty) || op.may_trap(None, ty);
                for flag in (*flags & Flags::PROMISES).iter().chain(is_partial.then_some(plain)) {
                    let violation = self.theory.violation(&mut self.script, &call, flag);
                    poisons.push(violation.unwrap_or_else(|| self.unknown_op(&call, flag, None)));
                }
                call.value
            }
            Node::Affine(_) => unreachable!("affine nodes are lowered first"),
        };
        self.values.insert(term, value);
        self.poisons.insert(term, self.script.bind(any(poisons)));
    }

    fn operand(&self, term: Term) -> Operand<'a> {
        let terms = self.question.terms;
        let constant = terms.constant(term);
        Operand { term, value: self.values[&term].clone(), ty: terms.type_of(term), constant }
    }

    fn value(&mut self, call: &Call) -> String {
        let licenses = call.flags & Flags::LICENSES;
        match licenses.is_empty().then(|| self.theory.value(&mut self.script, call)).flatten() {
            Some(value) => self.script.bind(value),
            None => self.unknown_op(call, licenses, Some(call.result)),
        }
    }

    fn unknown_op(&mut self, call: &Call, flags: Flags, ty: Option<Scalar>) -> String {
        let what = format!("{:?} {flags:?} {} {}", call.op, call.operands[0].ty, call.result);
        if !call.op.is_symmetric() {
            return self.unknown(&what, &call.operands, ty);
        }
        let [a, b] =
            &[0, 1].map(|at| self.theory.observed(&call.operands[at].value, call.operands[0].ty));
        let ordered = [(a, b), (b, a)].map(|(then, otherwise)| Operand {
            value: format!("(ite {} {then} {otherwise})", self.theory.precedes(a, b)),
            ..call.operands[0]
        });
        self.unknown(&what, &ordered, ty)
    }

    /// An unknown function that gives a value of type `ty`, or else a Boolean.
    fn unknown(&mut self, what: &str, operands: &[Operand], ty: Option<Scalar>) -> String {
        let seen = operands.iter().map(|o| self.theory.observed(&o.value, o.ty)).collect_vec();
        let sorts = operands.iter().map(|operand| self.theory.sort(operand.ty));
        let arguments = seen.iter().map(String::as_str).zip(sorts).collect_vec();
        let sort = ty.map_or("Bool".into(), |ty| self.theory.sort(ty));
        let applied = self.script.unknown(what, &arguments, &sort);
        let applied = self.script.bind(applied);
        match ty {
            Some(ty) => self.theory.confine(&mut self.script, applied, ty),
            None => applied,
        }
    }
}
