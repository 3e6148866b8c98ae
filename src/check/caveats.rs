//! Holds a verdict on two bodies to what the prover and the refuter do not see: the attributes of
//! every symbol that the bodies can reach, the data layout, and what was elided.

use super::{
    Outcome,
    attributes::{self, Meaning, describe},
    function::Pair,
    other::have_one_type,
};
use crate::{
    ir::{Name, Place, Scalar},
    mlir::{
        Annotation, Symbol,
        SymbolKind::{Declaration, Function, Global, Module},
        repeats_elided,
    },
    reason::{Attribute, Change, Feature, Objection, Reason},
    refute::Counterexample,
};
use itertools::Itertools;

/// Each side's function, followed by the functions, declarations, globals and modules of
/// kernels that it can reach.
pub struct Reach<'a> {
    pair: Pair<'a>,
    source: Vec<&'a Symbol<'a>>,
    target: Vec<&'a Symbol<'a>>,
}

impl<'a> Reach<'a> {
    /// A callee may be left out if its own check answers for it.
    pub fn without(pair: Pair<'a>, is_left_out: impl Fn(&Name) -> bool) -> Reach<'a> {
        let [source, target] = [(0, pair.source), (1, pair.target)].map(|(side, root)| {
            let mut symbols = pair.tables[side].reach_without([root], &is_left_out);
            symbols
                .retain(|symbol| matches!(symbol.kind, Function | Declaration | Global | Module));
            symbols
        });
        Reach { pair, source, target }
    }

    /// The verdict on the functions, given a way to one on their bodies.
    pub fn judge(&self, bodies: impl FnOnce() -> Outcome) -> Outcome {
        if let Some(width) = self.foreign_index_width() {
            return Outcome::unknown(Reason::Unsupported(Feature::IndexWidth(width)));
        }
        let mut outcome = bodies();
        let caveat = match &outcome {
            Outcome::Refuted(refutation) => self.excuse(&refutation.counterexample),
            Outcome::Proved(_) => self.objection(),
            // Advice promises a proof.
            Outcome::Unknown(_, advice) if !advice.is_empty() => self.objection(),
            // A changed attribute is a better reason than where the proof stopped.
            Outcome::Unknown(..)
                if self.pair.source.agrees_on(self.pair.target, "function_type") =>
            {
                self.changed_attribute()
            }
            _ => None,
        };
        if let Outcome::Refuted(refutation) = &mut outcome
            && self.objection().is_some()
        {
            (refutation.precondition, refutation.advice) = (None, Vec::new());
        }
        caveat.map_or(outcome, Outcome::unknown)
    }

    /// Whether a proof of the bodies would be one of the functions.
    pub fn allows_proof(&self) -> bool {
        self.foreign_index_width().is_none() && self.objection().is_none()
    }

    /// The same code keeps the promises of its callees, if those are equivalent on their own.
    pub fn relies_on(&self) -> Vec<Name> {
        let callees = self.promises_at_risk().next().map_or(&[][..], |_| &self.target[1..]);
        callees.iter().map(|symbol| symbol.name.clone()).collect()
    }

    /// A width other than that of the core language, if the verdict could depend on it.
    fn foreign_index_width(&self) -> Option<u32> {
        let symbols = || self.source.iter().chain(&self.target);
        let width =
            symbols().map(|s| s.index_width()).find(|&width| width != Scalar::Index.width())?;
        symbols().any(|symbol| symbol.has_indices()).then_some(width)
    }

    /// Why a proof of the bodies is no proof of the functions.
    fn objection(&self) -> Option<Reason> {
        let unmodelled = || {
            let mut all = annotations(&self.source).chain(annotations(&self.target));
            let (symbol, annotation) = all.find(|(symbol, annotation)| {
                symbol.kind == Function && Meaning::of(annotation) == Meaning::Semantics
            })?;
            Some(self.blame(symbol, annotation, Objection::NoSemantics))
        };
        let broken = || {
            let Pair { source, target, .. } = self.pair;
            let (symbol, annotation) = self
                .promises_at_risk()
                .find(|(symbol, _)| *symbol == target || !source.is_identical_to(target))?;
            Some(self.blame(symbol, annotation, Objection::MayNotHold))
        };
        let elided = || {
            let originals = self.target[1..].iter().filter_map(|new| self.original(new));
            let added = originals.filter(|old| !self.source.contains(old));
            let symbols = Vec::from_iter(self.source.iter().copied().chain(added));
            repeats_elided(&symbols).then_some(Reason::Unsupported(Feature::ElidedConstants))
        };
        let attributes = self.changed_attribute().or_else(unmodelled).or_else(broken);
        attributes.or_else(|| self.misaligned()).or_else(elided)
    }

    fn changed_attribute(&self) -> Option<Reason> {
        attributes::interface_change(self.pair.source, self.pair.target).or_else(|| {
            self.target[1..].iter().find_map(|&new| {
                let (annotation, how) = attributes::change(self.original(new)?, new)?;
                Some(self.blame(new, annotation, how))
            })
        })
    }

    /// The promises that the target could break while it behaves as the source does.
    fn promises_at_risk(&self) -> impl Iterator<Item = (&'a Symbol<'a>, &'a Annotation)> {
        annotations(&self.target).filter(|&(symbol, annotation)| {
            let Annotation { place, name, .. } = annotation;
            match (Meaning::of(annotation), *place) {
                (Meaning::Harmless | Meaning::Convention, _) => false,
                // What an external function is given is behavior, so a proof covers it.
                _ if symbol.kind != Function => self.original(symbol).is_none(),
                (Meaning::ReadOnly, Place::Argument(position)) => {
                    !symbol.only_reads(position, &self.target)
                }
                // So are the inputs and the returned numbers, but not those of an inlined call.
                (Meaning::Value, Place::Argument(_)) => is_called(symbol, &self.target),
                (Meaning::Value, _) if name == "llvm.range" || name == "llvm.noundef" => {
                    is_called(symbol, &self.target)
                }
                _ => true,
            }
        })
    }

    /// The prover takes constants with equal contents for one, so each must be as well aligned as
    /// any that it may replace.
    fn misaligned(&self) -> Option<Reason> {
        let is_misaligned = |new: &&&Symbol| {
            let is_new = !self.source.iter().any(|old| old.name == new.name);
            let replaced = self.source.iter().filter(|old| {
                old.is_constant() && new.is_constant() && (is_new || have_one_type(old, new))
            });
            let natural = new.natural_alignment();
            let needed = replaced.filter_map(|old| old.stated_alignment()).max();
            new.stated_alignment().or(natural) < needed.max(natural.filter(|_| is_new))
        };
        let global =
            self.target.iter().filter(|symbol| symbol.kind == Global).find(is_misaligned)?;
        Some(Reason::Changed(Change::Alignment(global.name.clone())))
    }

    /// Why the source may be undefined on a counterexample, or may mean something else there.
    fn excuse(&self, counterexample: &Counterexample) -> Option<Reason> {
        let (symbol, annotation) = annotations(&self.source).find(|&(symbol, annotation)| {
            match (Meaning::of(annotation), annotation.place) {
                // Inputs are never poison, but any other value may be.
                (Meaning::Value, place) if annotation.name == "llvm.noundef" => {
                    matches!(place, Place::Result(_)) || is_called(symbol, &self.source)
                }
                (Meaning::Value, _) if annotation.name != "llvm.range" => false,
                (Meaning::Value, Place::Argument(position)) if !is_called(symbol, &self.source) => {
                    is_in_range(&counterexample.input[position].value, annotation) != Some(true)
                }
                (Meaning::Value | Meaning::Semantics, _) => true,
                (Meaning::ReadOnly, Place::Argument(position)) if symbol.kind == Function => {
                    !symbol.only_reads(position, &self.source)
                }
                // The interpreter lets an external function do anything.
                (Meaning::ReadOnly | Meaning::Promise, _) => symbol.kind == Declaration,
                (Meaning::Harmless | Meaning::Convention, _) => false,
            }
        })?;
        Some(self.blame(symbol, annotation, Objection::MayExcuse))
    }

    /// The source's symbol of the same name and op.
    fn original(&self, new: &Symbol) -> Option<&'a Symbol<'a>> {
        self.pair.tables[0].symbols.get(&new.name).filter(|old| new.is_op_of(old))
    }

    fn blame(&self, symbol: &Symbol, annotation: &Annotation, objection: Objection) -> Reason {
        let is_checked = [self.pair.source, self.pair.target].contains(&symbol);
        let owner = (!is_checked).then(|| symbol.name.clone());
        Reason::Attribute(Attribute { owner, ..describe(annotation) }.into(), objection)
    }
}

fn annotations<'a>(
    symbols: &[&'a Symbol<'a>],
) -> impl Iterator<Item = (&'a Symbol<'a>, &'a Annotation)> {
    symbols.iter().flat_map(|&symbol| symbol.annotations().iter().map(move |it| (symbol, it)))
}

/// Only the first symbol of a reach can be there without a caller.
fn is_called(function: &Symbol, reach: &[&Symbol]) -> bool {
    let mut references = reach.iter().flat_map(|symbol| symbol.references());
    function != reach[0] || references.contains(&function.name)
}

/// Reads `#llvm.constant_range<i32, 0, 10>`, which leaves out its upper end and may wrap round.
fn is_in_range(value: &str, range: &Annotation) -> Option<bool> {
    let text = &range.text;
    let numbers = text.strip_suffix('>')?.split(", ").skip(1).chain([value]);
    let (low, high, value) = numbers.map(|number| number.parse::<i128>().ok()).collect_tuple()?;
    let (low, high, value) = (low?, high?, value?);
    Some(if low <= high { low <= value && value < high } else { low <= value || value < high })
}
