//! What a function may do, with all that it calls, on either side of a pass.

use super::{assumed::Assumed, attributes::Meaning};
use crate::{
    ir::{
        Contents, Effects, Function, Hazard, Kind, Library, Module, Name, Op, Returned, Scalar,
        Statement, Storage, Stub, Value,
    },
    mlir::{Symbol, SymbolKind, Table, repeats_elided},
    problem::{Analyses, Program},
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A callee is inlined at once if it has at most this many statements, and if that repeats its
/// proof at most so often. It costs little, and shows a source that is undefined for every input.
const SMALL: usize = 64;
const FEW: usize = 8;

/// It is made from the text of one function and the summaries of its callees.
#[derive(Clone, Default)]
pub struct Summary {
    pub traits: Traits,
    pub assumed: Assumed,
    pub results: Vec<Returned>,
    /// How many calls of it there are, if it needs a proof.
    pub calls: usize,
    /// How many statements it has once its calls are inlined.
    length: usize,
    /// What its memrefs hold, unless they hold several types.
    element: Option<Scalar>,
}

bitflags::bitflags! {
    /// Each holds for the callers of a function too.
    #[derive(Clone, Copy, Default)]
    pub struct Traits: u16 {
        /// It may free a buffer of its caller's. A target may drop that, and the caller then leaks.
        const FREES = 1;
        /// It shares memory with a tensor or a clone, or calls buffers distinct, in a way that may
        /// be right for one caller and wrong for another.
        const SHARES = 1 << 1;
        /// An attribute promises something that its caller must keep.
        const PROMISES = 1 << 2;
        /// It has an elided constant, which a pass may mistake for one of its caller's.
        const ELIDED = 1 << 3;
        const TAKES_WHOLE = 1 << 4;
        /// It allocates integers that start as fresh bits.
        const FRESH = 1 << 5;
        /// It has an op that can mask those off.
        const MASKS = 1 << 6;
        /// It may look at the bits of a NaN.
        const NAN_BITS = 1 << 7;
        /// A callee is [costly](Summary::is_costly).
        const CALLS_COSTLY = 1 << 8;
        /// It has an op that may change even the buffers of its caller that it is not given.
        const SYNCHRONIZES = 1 << 9;
    }
}

/// Gives the summary of a callee that is no declaration.
pub type Lookup<'a> = &'a mut dyn FnMut(&Name) -> Arc<Summary>;

impl Summary {
    /// For a function that cannot be read, or that is recursive.
    pub fn unknown() -> Summary {
        Summary { traits: Traits::all(), ..Summary::default() }
    }

    /// That of one side.
    pub fn of(symbol: &Symbol, table: &Table, lookup: Lookup) -> Summary {
        let function = (symbol.kind == SymbolKind::Function).then(|| symbol.function());
        let Some(Ok(function)) = function else { return Summary::unknown() };
        let mut scan =
            Scan { function, table, summary: Summary::default(), memrefs: FxHashMap::default() };
        scan.interface(symbol);
        function.body.walk(&mut |statement| scan.statement(statement, lookup));
        scan.finish()
    }

    /// That of both sides.
    pub fn or(mut self, other: Summary) -> Summary {
        self.include(&other);
        self.length = self.length.max(other.length);
        let agreed = |(a, b)| if a == b { a } else { Returned::Unknown };
        self.results = self.results.into_iter().zip(other.results).map(agreed).collect();
        self
    }

    /// Whether proofs of its parts add up to a proof of it. They take fresh bits for poison, which
    /// is right unless they can be masked off.
    pub fn has_parts(&self) -> bool {
        !self.traits.contains(Traits::FRESH | Traits::MASKS)
    }

    /// Whether a call of it does nothing to its caller that an event could not.
    pub fn is_like_event(&self) -> bool {
        let unlike = Traits::FREES
            | Traits::SHARES
            | Traits::PROMISES
            | Traits::ELIDED
            | Traits::SYNCHRONIZES;
        !self.traits.intersects(unlike)
    }

    /// Whether inlining it would add much.
    pub fn is_costly(&self) -> bool {
        self.length > SMALL || self.calls > FEW
    }

    fn include(&mut self, other: &Summary) {
        self.traits |= other.traits;
        self.assumed |= other.assumed;
        other.element.into_iter().for_each(|element| self.holds(element));
    }

    /// Two memrefs that overlap may show a float as another type.
    fn holds(&mut self, element: Scalar) {
        self.note(Traits::NAN_BITS, self.element.is_some_and(|other| other != element));
        self.element = Some(element);
    }

    fn note(&mut self, traits: Traits, holds: bool) {
        if holds {
            self.traits |= traits;
        }
    }
}

/// One walk over the text of a function.
struct Scan<'a> {
    function: &'a Function,
    table: &'a Table<'a>,
    summary: Summary,
    /// The memrefs that are known to be an argument or a new allocation, each with the value that
    /// first stood for it.
    memrefs: FxHashMap<Value, (Value, Returned)>,
}

impl Scan<'_> {
    fn interface(&mut self, symbol: &Symbol) {
        let Scan { function, summary, .. } = self;
        let is_plain = |it| matches!(Meaning::of(it), Meaning::Harmless | Meaning::Convention);
        summary.note(Traits::PROMISES, !symbol.annotations().iter().all(is_plain));
        summary.note(Traits::ELIDED, has_elided(symbol));
        summary.note(Traits::TAKES_WHOLE, !function.takes_whole.is_empty());
        let memrefs = function.types.iter().filter(|ty| ty.is_memref());
        memrefs.flat_map(|ty| ty.buffer()).for_each(|ty| summary.holds(ty.element));
        for (position, &argument) in function.body.parameters.iter().enumerate() {
            if function.type_of(argument).is_memref() {
                self.memrefs.insert(argument, (argument, Returned::Argument(position)));
            }
        }
    }

    fn statement(&mut self, Statement { kind, results, .. }: &Statement, lookup: Lookup) {
        let Scan { function, table, summary, memrefs } = self;
        summary.length = summary.length.saturating_add(1);
        let is_declared =
            |name| table.symbols.get(name).is_some_and(|it| it.kind == SymbolKind::Declaration);
        match kind {
            Kind::Call { callee, arguments, .. } if !is_declared(callee) => {
                return self.call(&lookup(callee), arguments, results);
            }
            Kind::Call { library: Some(Library::CopySign), .. } => {
                summary.traits |= Traits::NAN_BITS
            }
            Kind::Global(name) => {
                summary.note(Traits::ELIDED, table.symbols.get(name).is_none_or(has_elided))
            }
            Kind::Alloc { storage, contents, .. } => {
                let ty = function.type_of(results[0]).buffer().expect("import checks types");
                let is_fresh = matches!(contents, Contents::Fresh);
                summary.note(Traits::FRESH, is_fresh && !ty.element.is_float());
                if is_fresh && *storage == Storage::Heap && ty.layout.is_none() {
                    memrefs.insert(results[0], (results[0], Returned::New));
                }
            }
            Kind::Free { buffer, .. } => _ = memrefs.remove(buffer),
            Kind::Scalar { op: Op::And | Op::Or | Op::Shl | Op::ShrU | Op::ShrS, .. } => {
                summary.traits |= Traits::MASKS
            }
            Kind::Scalar { op: Op::Bitcast | Op::CopySign, operands, .. } => {
                let ty = function.type_of(operands[0]).scalar();
                summary.note(Traits::NAN_BITS, ty.is_some_and(Scalar::is_float))
            }
            Kind::Opaque(opaque) => {
                summary
                    .note(Traits::NAN_BITS, matches!(opaque.effects, Effects::None | Effects::Any));
                summary.note(Traits::SYNCHRONIZES, opaque.effects == Effects::Any);
            }
            _ => {}
        }
        summary.assumed |= Assumed::in_statement(kind);
    }

    fn call(&mut self, callee: &Summary, arguments: &[Value], results: &[Value]) {
        self.summary.include(callee);
        self.summary.length = self.summary.length.saturating_add(callee.length);
        self.summary.note(Traits::CALLS_COSTLY, callee.is_costly());
        for (&result, returned) in results.iter().zip(&callee.results) {
            let known = match *returned {
                Returned::Argument(at) => {
                    arguments.get(at).and_then(|it| self.memrefs.get(it)).copied()
                }
                Returned::New => Some((result, Returned::New)),
                Returned::Unknown => None,
            };
            self.memrefs.extend(known.map(|known| (result, known)));
        }
    }

    fn finish(mut self) -> Summary {
        let function = self.function;
        let (module, analyses) = (Module::default(), Analyses::default());
        let alone = Program { function, module: &module, analyses: &analyses };
        self.summary.note(Traits::FREES, alone.may_free());
        if alone.shares() || function.promises.apart.iter().any(|group| group.len() > 1) {
            self.summary.note(Traits::SHARES, !self.keeps_to_itself());
        }
        for value in &function.body.yields {
            let returned = match self.memrefs.get(value).copied() {
                // Only once, and not if it was freed.
                Some((first, Returned::New)) => self.memrefs.remove(&first).map(|_| Returned::New),
                known => known.map(|(_, returned)| returned),
            };
            self.summary.results.push(returned.unwrap_or(Returned::Unknown));
        }
        self.summary
    }

    /// Whether no other function can tell that it shares memory: no memref enters or leaves it, and
    /// it has no hazard whatever its callees do, so it changes no tensor that another can see.
    fn keeps_to_itself(&self) -> bool {
        let function = self.function;
        let (mut module, mut names_variable) = (Module::default(), false);
        let mut passed = [&function.body.parameters[..], &function.body.yields].concat();
        function.body.walk(&mut |Statement { kind, results, .. }| match kind {
            Kind::Call { callee, arguments, .. } => {
                passed.extend(arguments.iter().chain(results));
                module.stubs.insert(callee.clone(), Stub::default());
            }
            Kind::Opaque(opaque) => passed.extend(opaque.operands.iter().chain(results)),
            Kind::Global(name) => {
                names_variable |= !self.table.symbols.get(name).is_some_and(Symbol::is_constant)
            }
            _ => {}
        });
        let mut types = passed.iter().map(|&value| function.type_of(value));
        let alone = Program { function, module: &module, analyses: &Analyses::default() };
        !names_variable
            && types.all(|ty| ty.scalar().is_some() || ty.is_value_buffer())
            && matches!(alone.hazard(Hazard::Any, &[]), Ok(None))
            && alone.aliasing().is_ok_and(|graph| graph.broken_promise(&[]).is_none())
    }
}

/// Two of the same symbol repeat each constant.
fn has_elided(symbol: &Symbol) -> bool {
    repeats_elided(&[symbol, symbol])
}
