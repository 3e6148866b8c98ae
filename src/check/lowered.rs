//! Functions that became `llvm.func`.
//!
//! Import gives each its old signature, so what is left to check are the C interfaces round them.

use super::attributes::Meaning;
use crate::{
    ir::{Extent, Function, Kind, Name, Place, Reading, Value},
    mlir::{
        Annotation, Symbol, SymbolKind, Table,
        import::{Scope, WRAPPER, convention},
    },
};
use rustc_hash::FxHashMap;

/// Whether `new` is the lowered declaration `old`. It may have a body that calls its C interface.
pub fn is_declared(old: &Symbol, new: &Symbol, tables: [&Table; 2]) -> bool {
    let Some(convention) = convention(new, Some(old), tables[0]) else { return false };
    let wrapper = tables[1].symbols.get(&*format!("{WRAPPER}{}", new.name));
    match (old.kind, new.kind) {
        (SymbolKind::Declaration, SymbolKind::Declaration) => {
            !has_interface(old) && new.signature().is_some_and(|[it, _]| convention.takes(it.len()))
        }
        (SymbolKind::Declaration, SymbolKind::Function) => wrapper.is_some_and(|wrapper| {
            has_interface(old)
                && wrapper.kind == SymbolKind::Declaration
                && is_marked_as(wrapper, old)
                && forwards(new, Some(old), &wrapper.name, tables)
        }),
        _ => false,
    }
}

/// Whether a function that was lowered has the C interface that it asked for.
pub fn keeps_interface(old: &Symbol, new: &Symbol, tables: [&Table; 2]) -> bool {
    let name = format!("{WRAPPER}{}", new.name);
    if !new.lowers(old) || tables[0].symbols.contains_key(&*name) {
        return true;
    }
    match tables[1].symbols.get(&*name) {
        Some(wrapper) => {
            wrapper.kind == SymbolKind::Function
                && is_marked_as(wrapper, old)
                && forwards(wrapper, None, &new.name, tables)
        }
        None => !has_interface(old),
    }
}

/// A line for each memref of a function that was lowered.
pub fn describe(old: &Symbol, new: &Symbol) -> Vec<String> {
    let signature = old.signature().filter(|_| new.lowers(old)).unwrap_or_default();
    let places = ["argument", "result"].into_iter().zip(signature).flat_map(|(noun, types)| {
        let memrefs = types.into_iter().enumerate().filter(|(_, ty)| ty.core.is_memref());
        memrefs.map(move |(at, ty)| format!("{noun} {at} of {ty} became a descriptor or a pointer"))
    });
    places.collect()
}

/// Whether a C interface is as visible as its function, and says no more of itself.
fn is_marked_as(wrapper: &Symbol, old: &Symbol) -> bool {
    let count = |it: &Symbol| it.signature().map_or(0, |[arguments, _]| arguments.len());
    let is_old = |new: &Annotation| {
        let place = match new.place {
            Place::Argument(at) => {
                (at + count(old)).checked_sub(count(wrapper)).map(Place::Argument)
            }
            place => Some(place),
        };
        old.annotations()
            .iter()
            .any(|it| Some(it.place) == place && it.name == new.name && it.agrees_with(new))
    };
    wrapper.visibility() >= old.visibility()
        && wrapper.annotations().iter().all(|it| Meaning::of(it) == Meaning::Harmless || is_old(it))
}

fn has_interface(function: &Symbol) -> bool {
    function.annotations().iter().any(|it| it.name == "llvm.emit_c_interface")
}

/// Whether all that a function does is to call another with its arguments, and return the results.
fn forwards(function: &Symbol, old: Option<&Symbol>, to: &Name, tables: [&Table; 2]) -> bool {
    let read = function.read(Reading::Cautious, Scope::of(function, old, tables));
    read.is_ok_and(|function| only_calls(&function, to))
}

fn only_calls(Function { body, .. }: &Function, to: &Name) -> bool {
    let (mut casts, mut given) = (FxHashMap::default(), None);
    let originals = |values: &[Value], casts: &FxHashMap<Value, Value>| {
        Vec::from_iter(values.iter().map(|value| *casts.get(value).unwrap_or(value)))
    };
    for statement in &body.statements {
        match &statement.kind {
            Kind::Dim { .. } => {}
            Kind::View(view) if view.extent == Extent::Whole => {
                _ = casts.insert(statement.results[0], view.source)
            }
            Kind::Scalar { op: crate::ir::Op::Bitcast, operands, .. } => {
                _ = casts.insert(statement.results[0], operands[0])
            }
            Kind::Call { callee, arguments, .. }
                if callee == to
                    && given.is_none()
                    && originals(arguments, &casts) == body.parameters =>
            {
                given = Some(statement.results.to_vec());
            }
            _ => return false,
        }
    }
    given == Some(originals(&body.yields, &casts))
}
