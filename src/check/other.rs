//! Changes to a symbol other than to the body of a function.

use super::{Outcome, attributes::interface_change, lowered, signature::Correspondence};
use crate::{
    ir::Type,
    mlir::{
        Symbol,
        SymbolKind::{Declaration, Function, Global, Module},
        Table,
    },
    reason::Change,
};

/// `None` leaves the verdict to the symbol's users, or to the contents of a module.
pub fn compare(source: &Symbol, target: Option<&Symbol>, tables: [&Table; 2]) -> Option<Outcome> {
    let Some(target) = target else {
        return match source.kind {
            _ if source.is_private() => None,
            _ if source.is_code() => Some(match tables[1].container_of(&source.name) {
                Some(op) => Outcome::uncovered(Change::Moved(op)),
                None => Outcome::Evident("the function is gone".into()),
            }),
            Module => None,
            _ => Some(Outcome::uncovered(Change::Gone(source.op_name()))),
        };
    };
    let contents = match source.kind {
        _ if !target.is_op_of(source) => {
            let [old, new] = [source, target].map(Symbol::op_name);
            Some(Outcome::uncovered(Change::Op { old, new }))
        }
        Function if source.is_private() => return None,
        Function if target.kind != Declaration => Some(Outcome::changed(source)),
        Function => Some(Outcome::Evident("the function's body is gone".into())),
        Declaration if target.lowers(source) => {
            let is_kept = lowered::is_declared(source, target, tables);
            (!is_kept).then(|| Outcome::uncovered(Change::Signature))
        }
        Declaration if target.kind != Declaration => Some(Outcome::uncovered(Change::GainedBody)),
        Declaration if source.agrees_on(target, "function_type") => None,
        Declaration if Correspondence::between(source, target).is_some() => None,
        Declaration => Some(Outcome::uncovered(Change::Signature)),
        Module => return None,
        Global if source.is_private() && source.is_constant() && target.is_initialized() => None,
        // Another module may store to it.
        Global if !source.is_private() && !source.is_constant() && target.is_constant() => {
            Some(Outcome::uncovered(Change::BecameConstant))
        }
        Global => compare_globals(source, target),
        _ => Some(Outcome::changed(source)),
    };
    contents.or_else(|| interface_change(source, target).map(Outcome::unknown))
}

/// Whether two globals have the same cells.
pub fn have_one_type(old: &Symbol, new: &Symbol) -> bool {
    if new.op_name() == old.op_name() {
        return old.agrees_on(new, "type") && old.agrees_on(new, "global_type");
    }
    let [old, new] = [old, new].map(|it| it.global().map(|it| Type::Buffer(it.ty.clone().into())));
    old.zip(new).is_some_and(|(old, new)| old.is_like(&new))
}

fn compare_globals(source: &Symbol, target: &Symbol) -> Option<Outcome> {
    if !have_one_type(source, target) {
        return Some(Outcome::uncovered(Change::GlobalType));
    }
    // An uninitialized global holds poison, which any value refines.
    let is_free = !source.is_initialized() && source.is_external() == target.is_external();
    if is_free || source.starts_as(target) {
        return None;
    }
    let unread = Some(Outcome::uncovered(Change::InitialValue));
    let [Some(old), Some(new)] = [source, target].map(|it| it.global()?.initial.as_ref()) else {
        return unread;
    };
    if old == new {
        return None;
    }
    let (ty, mut outcome) = (source.global()?.ty.element, None);
    for at in 0..old.len().max(new.len()) {
        match (old.get(at), new.get(at)) {
            (None, _) | (_, None) => return unread,
            (old, new) if old == new => {}
            // NaNs look alike, but a bitcast could tell them apart.
            (Some(old), Some(new)) if old.is_nan(ty) && new.is_nan(ty) => {
                outcome = Some(Outcome::uncovered(Change::InitialNan))
            }
            _ => {
                let difference = format!("element {at} of its initial value differs");
                return Some(Outcome::Evident(difference));
            }
        }
    }
    outcome
}
