//! Gathers the callees and globals of a function.

use super::{
    function::Pair,
    lowered,
    signature::{self, Correspondence, External},
};
use crate::{
    ir::{self, Kind, Name, Outside, Overlap, Reading, Stub},
    limits::Deadline,
    mlir::{
        Symbol, SymbolKind, Table,
        import::{Refusal, Scope, Unsupported},
    },
    problem::{Analyses, Assumptions, Problem, Program},
    prove::Stuck,
    reason::{Change, Feature, Occasion, Reason},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Gives what to link in place of a callee, if anything.
pub type Stubs<'a> = &'a dyn Fn(&Name) -> Option<Stub>;

/// Both functions of a pair, and what may be assumed of their inputs.
pub struct Sides {
    pub source: Linked,
    pub target: Linked,
    /// Whether a run of the two shows anything.
    pub runnable: bool,
    /// `None` if the signature is the same.
    pub changes: Option<Correspondence>,
    assumptions: Assumptions,
    overlaps: Vec<Overlap>,
}

/// A function in the core language, with everything that it can reach.
#[derive(Debug)]
pub struct Linked {
    function: Arc<ir::Function>,
    module: ir::Module,
    analyses: Analyses,
    /// Symbols that ops without semantics mention.
    indirect: Vec<Name>,
    /// The callees without a body.
    declared: Vec<Name>,
}

impl Sides {
    pub fn new(pair: Pair, stubs: Stubs, deadline: Deadline) -> Result<Sides, Stuck> {
        let Pair { tables, options, .. } = pair;
        let mut source =
            Linked::with_stubs([pair.source; 2], [tables[0]; 2], stubs, Reading::Exact)?;
        let readings = source.module.functions.values().map(|function| function.target_reading);
        let reading = readings.min().unwrap_or(Reading::Cautious);
        let mut target = Linked::with_stubs([pair.source, pair.target], tables, stubs, reading)?;
        if !lowered::keeps_interface(pair.source, pair.target, tables) {
            return Err(Stuck::new(Reason::Changed(Change::CInterface), None));
        }
        if pair.source.is_kernel() != pair.target.is_kernel() {
            return Err(changed_signature(None));
        }
        let shared =
            source.share_globals(&target, tables[0]) & target.share_globals(&source, tables[1]);
        target.note_runtime(tables[0]);
        source.adapt_calls([tables[0]; 2])?;
        target.adapt_calls(tables)?;
        // Import has given a lowered function its old signature.
        let is_same =
            pair.source.agrees_on(pair.target, "function_type") || pair.target.lowers(pair.source);
        let adapt = || adapt(pair, &mut source, &mut target).ok_or(changed_signature(None));
        let changes = (!is_same).then(adapt).transpose()?;
        (source.analyses.deadline, target.analyses.deadline) = (Some(deadline), Some(deadline));

        let distinct = Problem::new(source.program(), target.program());
        let overlaps =
            if options.assume_distinct { Vec::new() } else { distinct.possible_overlaps()? };
        let is_copied = |buffer: &Outside| match (buffer, &changes) {
            (Outside::Argument(position), Some(changes)) => changes.copies_memref(*position),
            _ => false,
        };
        if overlaps.iter().flatten().any(is_copied) {
            return Err(Stuck::new(Reason::Unsupported(Feature::RepackedOverlap), None));
        }
        // The prover meets the same limit, and the search for inputs needs no loans.
        (source.analyses.loans, target.analyses.loans) = distinct.loans().unwrap_or_default();
        let assumptions = Assumptions {
            nonnegative: options.assume_nonnegative,
            reassoc: options.assume_reassoc,
        };
        let runnable = shared
            && source.module.hidden.is_empty()
            && target.module.hidden.is_empty()
            && changes.as_ref().is_none_or(|it| it.can_refute(source.program().may_free()));
        Ok(Sides { source, target, runnable, changes, assumptions, overlaps })
    }

    pub fn problem(&self) -> Problem<'_> {
        let distinct = Problem::new(self.source.program(), self.target.program());
        Problem { assumptions: self.assumptions, overlaps: &self.overlaps, ..distinct }
    }

    /// The symbols that ops without semantics mention.
    pub fn indirect(&self) -> Vec<Name> {
        [self.source.indirect.as_slice(), &self.target.indirect].concat()
    }

    /// The callees that import could not read.
    pub fn hidden(&self) -> Vec<Name> {
        [self.source.module.hidden.as_slice(), &self.target.module.hidden].concat()
    }
}

/// Gives the two the same signature. A recursive call is an event, which no adapter reaches.
fn adapt(pair: Pair, source: &mut Linked, target: &mut Linked) -> Option<Correspondence> {
    let changes = Correspondence::between(pair.source, pair.target)?;
    (!source.program().is_recursive() && !target.program().is_recursive()).then_some(())?;
    let only_reads = |position| pair.target.only_reads(position, &[]);
    let functions = signature::adapt([&source.function, &target.function], &changes, only_reads)?;
    for (linked, function) in [source, target].into_iter().zip(functions) {
        linked.function = Arc::new(function);
        linked.module.functions.insert(linked.function.name.clone(), linked.function.clone());
    }
    Some(changes)
}

fn changed_signature(at: Option<&ir::Origin>) -> Stuck {
    Stuck::new(Reason::Changed(Change::Signature), at)
}

impl Linked {
    pub fn new(root: &Symbol, table: &Table) -> Result<Linked, Stuck> {
        Linked::with_stubs([root; 2], [table; 2], &|_| None, Reading::Exact)
    }

    /// Links `root`, which is in the second table. `old` and the first table are the source's.
    fn with_stubs(
        [old, root]: [&Symbol; 2],
        tables @ [source, table]: [&Table; 2],
        stubs: Stubs,
        reading: Reading,
    ) -> Result<Linked, Stuck> {
        let stuck = |Unsupported { reason, origin }| {
            let reason = match reason {
                Refusal::Limit(limit) => Reason::Limit(limit),
                Refusal::Unread => Reason::Unread(origin.op.clone()),
                Refusal::Pointer => Reason::Unsupported(Feature::Pointer(origin.op.clone())),
                Refusal::Kernel => Reason::NoSemantics(origin.op.clone(), Occasion::Kernel),
                Refusal::Terminator => Reason::NoSemantics(origin.op.clone(), Occasion::Terminator),
            };
            Stuck::new(reason, Some(&origin))
        };
        let read = |it: &Symbol, old| it.read(reading, Scope::of(it, old, tables));
        let function = read(root, Some(old)).map_err(stuck)?;
        let mut linked = Linked {
            function: function.clone(),
            module: ir::Module::default(),
            analyses: Analyses::default(),
            indirect: Vec::new(),
            declared: Vec::new(),
        };
        let mut seen = FxHashSet::from_iter([root.name.clone()]);
        let mut pending = vec![(root, function)];
        while let Some((symbol, function)) = pending.pop() {
            linked.module.functions.insert(symbol.name.clone(), function.clone());
            let uses = Uses::of(&function);
            linked.indirect.extend(uses.indirect(symbol));
            for (name, origin) in uses.globals {
                if !linked.add_global(name, table) {
                    return Err(Stuck::unsupported(Feature::UnreadableGlobal, origin));
                }
            }
            for name in uses.callees.into_iter().filter(|&name| seen.insert(name.clone())) {
                if let Some((module, kernel)) = name.split_once("::@") {
                    linked.add_kernel(name, table.symbols.get(module), kernel, reading);
                    continue;
                }
                let callee = table.symbols.get(name);
                let old = source.symbols.get(name);
                if old.zip(callee).is_some_and(|(old, new)| lowered::is_declared(old, new, tables))
                {
                    linked.declared.push(name.clone());
                    continue;
                }
                let defined = callee.filter(|callee| callee.kind == SymbolKind::Function);
                if let Some(stub) = defined.and_then(|_| stubs(name)) {
                    linked.module.stubs.insert(name.clone(), stub);
                    continue;
                }
                match defined.and_then(|callee| Some((callee, read(callee, old).ok()?))) {
                    Some(readable) => pending.push(readable),
                    None if callee.is_some_and(|c| c.kind == SymbolKind::Declaration) => {
                        linked.declared.push(name.clone())
                    }
                    None => linked.module.hidden.push(name.clone()),
                }
            }
        }
        if let Some(call) = linked.misfit() {
            return Err(changed_signature(Some(call)));
        }
        if let Some(origin) = parallel_atomics(&linked.module) {
            return Err(Stuck::unsupported(Feature::ParallelAtomics, origin));
        }
        let is_unnamed = |name: &&Name| !linked.module.globals.contains_key(*name);
        linked.module.unnamed_global = match table.module {
            Some(_) => table.variables.iter().find(is_unnamed).cloned(),
            // A module that cannot be seen may hold any global.
            None => Some("(unseen)".into()),
        };
        Ok(linked)
    }

    pub fn program(&self) -> Program<'_> {
        Program { function: &self.function, module: &self.module, analyses: &self.analyses }
    }

    /// A call with other types than its callee's. After a function pass the table has the old callee.
    fn misfit(&self) -> Option<&ir::Origin> {
        let fit = |caller: &ir::Function,
                   given: &[ir::Value],
                   callee: &ir::Function,
                   taken: &[ir::Value]| {
            let is_like =
                |(a, b): (&ir::Value, &ir::Value)| caller.type_of(*a).is_like(callee.type_of(*b));
            given.len() == taken.len() && given.iter().zip(taken).all(is_like)
        };
        let mut found = None;
        self.program().walk(&mut |caller, ir::Statement { kind, results, origin, .. }| {
            if let Kind::Call { callee, arguments, .. } = kind
                && let Some(callee) = self.module.functions.get(callee)
                && !(fit(caller, arguments, callee, &callee.body.parameters)
                    && fit(caller, results, callee, &callee.body.yields))
            {
                found = Some(origin);
            }
        });
        found
    }

    /// Makes each external call as the first table declares it. The second table is this side's.
    fn adapt_calls(&mut self, tables: [&Table; 2]) -> Result<(), Stuck> {
        let mut externals = FxHashMap::default();
        for name in &self.declared {
            let new = &tables[1].symbols[name];
            let old = tables[0].symbols.get(name).filter(|old| old.kind == SymbolKind::Declaration);
            let external =
                match old.filter(|old| !old.agrees_on(new, "function_type") && !new.lowers(old)) {
                    Some(old) => External::Changed(
                        Correspondence::between(old, new).ok_or(changed_signature(None))?,
                    ),
                    None => External::Unchanged,
                };
            externals.insert(name.clone(), external);
        }
        if externals.is_empty() {
            return Ok(());
        }
        for function in Vec::from_iter(self.module.functions.values().cloned()) {
            let adapted = signature::adapt_calls(&function, &externals);
            for function in adapted.map_err(|at| changed_signature(Some(&at)))? {
                self.module.functions.insert(function.name.clone(), function.into());
            }
        }
        self.function = self.module.functions[&self.function.name].clone();
        Ok(())
    }

    /// Adds the globals that only the other side uses, since their contents are compared.
    ///
    /// Says whether each mutable one was there. If not, it may have been renamed, and a run that
    /// takes its two names for two buffers shows nothing.
    fn share_globals(&mut self, other: &Linked, table: &Table) -> bool {
        let mut complete = true;
        for (name, global) in &other.module.globals {
            complete &= self.add_global(name, table) || global.constant;
        }
        complete
    }

    /// Notes the external functions that the source's `table` does not have.
    fn note_runtime(&mut self, table: &Table) {
        let mut added = Vec::new();
        self.program().walk(&mut |_, statement| match &statement.kind {
            Kind::Call { callee, .. } if !table.symbols.contains_key(callee) => {
                added.push(callee.clone())
            }
            _ => {}
        });
        self.module.runtime = added;
    }

    /// Links the callee of a launch. One that needs other symbols of its module stays hidden.
    fn add_kernel(&mut self, name: &Name, module: Option<&Symbol>, kernel: &str, reading: Reading) {
        let contents = module.map(Symbol::contents).unwrap_or_default();
        let kernel = contents.symbols.get(kernel);
        let kernel = kernel.filter(|it| it.is_kernel() && it.references().is_empty());
        match kernel.and_then(|kernel| kernel.read(reading, Scope::default()).ok()) {
            Some(function) => {
                let function =
                    ir::Function { name: name.clone(), ..Arc::unwrap_or_clone(function) };
                self.module.functions.insert(name.clone(), function.into());
            }
            None => {
                self.module.hidden.push(name.clone());
                self.indirect.extend(module.map(|module| module.name.clone()));
            }
        }
    }

    fn add_global(&mut self, name: &Name, table: &Table) -> bool {
        let symbol = table.symbols.get(name).filter(|symbol| symbol.kind == SymbolKind::Global);
        let global = symbol.and_then(Symbol::global);
        self.module.globals.extend(global.map(|global| (name.clone(), global.clone())));
        global.is_some()
    }
}

/// The symbols that the ops without semantics of one function mention.
pub fn indirect(symbol: &Symbol, function: &ir::Function) -> Vec<Name> {
    Uses::of(function).indirect(symbol)
}

/// What the statements of one function name.
#[derive(Default)]
struct Uses<'a> {
    callees: Vec<&'a Name>,
    globals: Vec<(&'a Name, &'a ir::Origin)>,
    opaque_ops: FxHashSet<&'a str>,
}

impl<'a> Uses<'a> {
    fn of(function: &'a ir::Function) -> Uses<'a> {
        let mut uses = Uses::default();
        function.body.walk(&mut |statement| match &statement.kind {
            Kind::Call { callee, .. } => uses.callees.push(callee),
            Kind::Global(name) => uses.globals.push((name, &statement.origin)),
            Kind::Opaque(op) if op.is_whole_op => {
                uses.opaque_ops.insert(&statement.origin.op);
            }
            _ => {}
        });
        uses
    }

    /// The symbols that the prover cannot see: those of an opaque op, or of an op in its regions.
    fn indirect(&self, symbol: &Symbol) -> Vec<Name> {
        if self.opaque_ops.is_empty() {
            return Vec::new();
        }
        symbol.references_within(|op| self.opaque_ops.contains(op))
    }
}

/// A call in a parallel loop, if it may get to an atomic op that import took for a load and a store.
fn parallel_atomics(module: &ir::Module) -> Option<&ir::Origin> {
    module.functions.values().any(|it| it.atomics == ir::Atomics::Plain).then_some(())?;
    let (mut loops, mut found) = (Vec::new(), None);
    for function in module.functions.values() {
        function.body.walk(&mut |statement| match &statement.kind {
            Kind::For(counted) if counted.parallel => loops.push(&counted.body),
            _ => {}
        });
    }
    for body in loops {
        body.walk(&mut |statement| match &statement.kind {
            Kind::Call { callee, .. } if module.functions.contains_key(callee) => {
                found = Some(&statement.origin)
            }
            _ => {}
        });
    }
    found
}
