//! Compares two modules: which symbol goes with which, and what the verdicts owe to each other.

use super::{
    Callees, Finding, Options, Outcome,
    attributes::interface_change,
    callees::Standing,
    contain,
    function::{Pair, Wanted},
    order, other,
    summary::Traits,
};
use crate::{
    ir::Name,
    limits::with_stack,
    mlir::{
        Symbol,
        SymbolKind::{Declaration, Function, Module},
        Table, identical, parallel_map,
    },
    reason::Reason,
};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Told how many functions are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matching {
    ByName,
    /// For files that a person may have written: a lone function matches the other file's lone
    /// function, without public functions the private ones are the subject, and a constant that
    /// is gone was there only for its readers.
    Lenient,
}

#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    /// The outermost target module. Its context's threads do the work.
    pub root: &'a Symbol<'a>,
    pub source: &'a Table<'a>,
    pub target: &'a Table<'a>,
    pub matching: Matching,
    pub options: &'a Options,
    pub progress: Progress<'a>,
}

/// The verdicts so far.
#[derive(Default)]
struct Ledger {
    findings: IndexMap<Name, Finding>,
    /// Symbols whose meaning may have changed.
    suspect: FxHashSet<Name>,
    callees: Callees,
}

impl<'a> Comparison<'a> {
    /// The findings come in the order of the source, with those of nested modules last.
    pub fn run(self) -> Vec<Finding> {
        let mut ledger = self.first_look();
        let rounds = self.plan(&mut ledger);
        let (done, total) = (AtomicUsize::new(0), rounds.iter().map(Vec::len).sum());
        for round in &rounds {
            let findings = parallel_map(self.root, round, |&sides| {
                let finding = self.decide(sides, &ledger.callees);
                (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, total);
                finding
            });
            ledger.enter(round.iter().map(|[source, _]| &source.name).zip(findings).collect());
        }
        self.excuse_private(&mut ledger);
        let unnamed = self.unnamed_ops(&ledger);
        let mut findings = ledger.findings;
        findings.retain(|name, finding| {
            !finding.outcome.is_equivalent() || self.source.symbols[name].is_code()
        });
        findings.sort_by_cached_key(|name, _| self.source.symbols.get_index_of(name));
        let findings = self.own_attributes().into_iter().chain(findings.into_values());
        findings.chain(unnamed).chain(self.nested()).collect()
    }

    /// A change to the module itself. The callers add its name, as they do to that of a function.
    fn own_attributes(self) -> Option<Finding> {
        let (source, target) = (self.source.module.as_ref()?, self.target.module.as_ref()?);
        let outcome = Outcome::unknown(interface_change(source, target)?);
        Some(Finding { name: source.op_name().to_string(), ..Finding::new(source, outcome) })
    }

    fn partner(self, source: &Symbol) -> Option<&'a Symbol<'a>> {
        let lone = |table: &'a Table<'a>| table.functions().exactly_one().ok();
        self.target.symbols.get(&source.name).or_else(|| {
            let applies = self.matching == Matching::Lenient && lone(self.source)? == source;
            lone(self.target).filter(|_| applies)
        })
    }

    /// Settles whatever needs no proof.
    fn first_look(self) -> Ledger {
        let mut ledger = Ledger::default();
        for source in self.source.symbols.values() {
            let target = self.partner(source);
            let kinds = (source.kind, target.map(|target| target.kind));
            let is_same = |target: &Symbol| {
                source.is_identical_to(target)
                    && (source.kind != Function || source.index_width() == target.index_width())
            };
            let outcome = if target.is_some_and(is_same) {
                (source.kind != Module).then_some(Outcome::Unchanged)
            } else if kinds == (Function, Some(Function)) {
                ledger.callees.changed.insert(source.name.clone());
                None
            } else if self.matching == Matching::Lenient && source.is_constant() && target.is_none()
            {
                ledger.suspect.insert(source.name.clone());
                None
            } else {
                let outcome = other::compare(source, target, [self.source, self.target]);
                if outcome.is_some() || source.kind != Declaration || target.is_none() {
                    ledger.suspect.insert(source.name.clone());
                }
                outcome
            };
            if let Some(outcome) = outcome {
                ledger.findings.insert(source.name.clone(), Finding::new(source, outcome));
            }
        }
        let added = self.target.symbols.keys().filter(|&n| !self.source.symbols.contains_key(n));
        ledger.suspect.extend(added.cloned());
        ledger.callees.changed.extend(ledger.suspect.iter().cloned());
        ledger
    }

    /// The functions that need a check, in rounds with callees first. One that has not changed needs
    /// it if a callee has, since it may pass what that one's proof did not assume.
    fn plan(self, ledger: &mut Ledger) -> Vec<Vec<[&'a Symbol<'a>; 2]>> {
        let Ledger { findings, suspect, callees } = ledger;
        let tables = [self.source, self.target];
        let mut rounds = Vec::new();
        for names in order::rounds(tables, &callees.changed) {
            let mut round = Vec::new();
            for name in names {
                callees.affected.insert(name.clone(), Standing::Never);
                let Some(source) = self.source.symbols.get(name) else { continue };
                match self.partner(source) {
                    Some(target) if [source.kind, target.kind] == [Function; 2] => {
                        round.push([source, target]);
                    }
                    _ if suspect.insert(name.clone()) => {
                        let outcome = Outcome::unknown(Reason::UsesUnprovedSymbol);
                        findings.entry(name.clone()).and_modify(|it| it.outcome = outcome);
                    }
                    _ => {}
                }
            }
            rounds.push(round);
        }
        let mentioned = rounds.iter().flatten().flat_map(|[source, _]| source.references());
        for callee in mentioned.filter(|&name| callees.affected.contains_key(name)) {
            *callees.calls.entry(callee.clone()).or_default() += 1;
        }
        // A function of the first round has no callee whose proof could stand in its own.
        let callers = Vec::from_iter(rounds.iter().skip(1).flatten());
        let traits = parallel_map(self.root, &callers, |&&sides| {
            contain(|| callees.summary_of(sides, tables).traits).unwrap_or(Traits::all())
        });
        callees.shows_nan_bits = traits.iter().any(|traits| traits.contains(Traits::NAN_BITS));
        rounds
    }

    fn decide(self, [source, target]: [&Symbol; 2], callees: &Callees) -> Finding {
        let wanted = if self.is_entry(source) { Wanted::Everything } else { Wanted::Proof };
        let tables = [self.source, self.target];
        Pair { source, target, tables, callees, options: self.options }.decide(wanted)
    }

    /// Whether the function may be called from outside the module.
    fn is_entry(self, function: &Symbol) -> bool {
        !function.is_private()
            || (self.matching == Matching::Lenient
                && self.source.functions().all(Symbol::is_private))
    }

    /// A pass may specialize a private function to its callers, which then answer for it.
    fn excuse_private(self, ledger: &mut Ledger) {
        let mut failed = FxHashSet::default();
        for (name, finding) in &mut ledger.findings {
            let source = &self.source.symbols[name];
            if source.kind != Function || self.is_entry(source) {
                continue;
            }
            if matches!(finding.outcome, Outcome::Refuted(_)) {
                finding.outcome = Outcome::unknown(Reason::PrivateDiffers);
            }
            if matches!(finding.outcome, Outcome::Unknown(..)) {
                failed.insert(&*source.name);
            }
        }
        if failed.is_empty() {
            return;
        }
        // No function answers for one that has no caller, or that something else mentions.
        let (mut called, mut escaped) = (FxHashSet::default(), FxHashSet::default());
        for user in self.source.symbols.values().filter(|user| user.kind != Module) {
            let names =
                user.references().iter().filter(|name| **name != user.name).map(|name| &**name);
            if user.kind == Function { called.extend(names) } else { escaped.extend(names) }
        }
        escaped.extend(self.source.rest.iter().flat_map(Symbol::references).map(|name| &**name));
        failed.retain(|&name| called.contains(name) && !escaped.contains(name));
        // Those that only call each other are reached by no verdict, so they keep their own.
        let keeps_verdict =
            |f: &&Symbol| ledger.findings.contains_key(&f.name) && !failed.contains(&*f.name);
        let answered = self.source.reach(self.source.functions().filter(keeps_verdict));
        let answered = FxHashSet::from_iter(answered.iter().map(|symbol| &symbol.name));
        ledger.findings.retain(|name, _| !(failed.contains(&**name) && answered.contains(name)));
    }

    /// Ops without a name may use each other's results, so they are compared as one list.
    fn unnamed_ops(self, ledger: &Ledger) -> Option<Finding> {
        let (source, target) = (&self.source.rest, &self.target.rest);
        if identical(source, target) {
            let is_affected = |name| ledger.callees.affected.contains_key(name);
            let user = source.iter().find(|op| op.references().iter().any(is_affected))?;
            return Some(Finding::new(user, Outcome::unknown(Reason::UsesUnprovedSymbol)));
        }
        let common = source.len().min(target.len());
        let lengths = Vec::from_iter(1..=common);
        let same = lengths.partition_point(|&n| identical(&source[..n], &target[..n]));
        let changed = source.get(same).or(target.get(same))?;
        Some(Finding::new(changed, Outcome::changed(changed)))
    }

    /// Modules are matched by name, or else by position. A missing one counts as empty.
    fn nested(self) -> Vec<Finding> {
        let is_module = |symbol: &&Symbol| symbol.kind == Module;
        let named = self.source.symbols.values().filter(is_module).filter_map(|source| {
            let target = self.partner(source);
            let comparable = target.map_or(!source.is_private(), |target| is_module(&target));
            comparable.then_some([Some(source), target])
        });
        let unnamed = self.source.modules.iter().zip_longest(&self.target.modules);
        let pairs = named.chain(unnamed.map(|modules| modules.left_and_right().into()));
        let compare = |modules: [Option<&Symbol>; 2]| {
            let [source, target] = &modules.map(|it| it.map(Symbol::contents).unwrap_or_default());
            let mut findings = with_stack(|| Comparison { source, target, ..self }.run());
            if let Some(module) = modules[0] {
                findings.iter_mut().for_each(|finding| finding.qualify(module));
            }
            findings
        };
        pairs.flat_map(compare).collect()
    }
}

impl Ledger {
    /// Enters the findings of a round, after it has withdrawn each proof that rests on a symbol
    /// without one. In a cycle of calls, one withdrawal may lead to another.
    fn enter(&mut self, mut round: Vec<(&Name, Finding)>) {
        let Ledger { findings, suspect, callees } = self;
        loop {
            let known = suspect.len();
            for (name, finding) in &mut round {
                if finding.relies_on.iter().any(|name| suspect.contains(name))
                    || finding.indirect.iter().any(|name| callees.affected.contains_key(name))
                {
                    finding.outcome = Outcome::unknown(Reason::UsesUnprovedSymbol);
                    finding.standing = Standing::Never;
                }
                let is_same = finding.outcome.is_equivalent() && finding.signature.is_empty();
                suspect.extend((!is_same).then(|| name.clone()));
            }
            if suspect.len() == known {
                break;
            }
        }
        for (name, finding) in round {
            callees.affected.insert(name.clone(), finding.standing.clone());
            findings.insert(name.clone(), finding);
        }
    }
}
