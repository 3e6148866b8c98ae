//! What the import of lowered code must know of the symbols round it.

use super::dialects::llvm::{Convention, is_callable};
use crate::{
    ir::{Atomics, Global, Name},
    mlir::{Symbol, SymbolKind, Table},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Without it, each symbol of the `llvm` dialect is taken as it is written, or is opaque.
#[derive(Default)]
pub struct Scope {
    /// That of the function itself.
    pub(super) own: Option<Convention>,
    pub(super) conventions: FxHashMap<Name, Convention>,
    /// Each with the alignment that it states.
    pub(super) globals: FxHashMap<Name, (Arc<Global>, Option<i64>)>,
    pub(super) declared: FxHashSet<Name>,
    /// The functions of which a call has no semantics.
    pub(super) uncallable: FxHashSet<Name>,
    /// Where the source has an opaque atomic op, each must be, or the two sides would differ.
    pub(super) has_opaque_atomics: bool,
}

/// The start of the name of a function's C interface.
pub const WRAPPER: &str = "_mlir_ciface_";

impl Scope {
    /// That of a function in the second table, where the first is the source's. `old` is what the
    /// function was there.
    pub fn of(function: &Symbol, old: Option<&Symbol>, [source, table]: [&Table; 2]) -> Scope {
        let mut scope = Scope { own: convention(function, old, source), ..Scope::default() };
        let code = old.filter(|old| old.kind == SymbolKind::Function && !old.is_lowered());
        scope.has_opaque_atomics =
            code.is_some_and(|old| old.function().is_ok_and(|it| it.atomics == Atomics::Opaque));
        let used = function.references().iter().filter_map(|name| table.symbols.get(name));
        for symbol in used.filter(|symbol| symbol.is_lowered()) {
            let name = symbol.name.clone();
            if symbol.kind != SymbolKind::Global && !is_callable(symbol.op) {
                scope.uncallable.insert(name);
            } else if let Some(convention) = convention(symbol, source.symbols.get(&name), source) {
                scope.conventions.insert(name, convention);
            } else if symbol.kind == SymbolKind::Declaration {
                scope.declared.insert(name);
            } else if symbol.kind == SymbolKind::Global {
                let global = symbol.global().map(|it| (it.clone(), symbol.stated_alignment()));
                scope.globals.extend(global.map(|global| (name, global)));
            }
        }
        scope
    }

    pub fn is_empty(&self) -> bool {
        self.own.is_none()
            && !self.has_opaque_atomics
            && self.uncallable.is_empty()
            && self.conventions.len() + self.globals.len() + self.declared.len() == 0
    }
}

/// The convention of a function that was `old` in the source, or is the C interface of one there.
pub fn convention(function: &Symbol, old: Option<&Symbol>, source: &Table) -> Option<Convention> {
    let wrapped = || source.symbols.get(function.name.strip_prefix(WRAPPER)?);
    let [arguments, results] =
        old.or_else(wrapped).filter(|old| function.lowers(old))?.signature()?;
    Some(Convention { arguments, results, is_wrapper: old.is_none() })
}
