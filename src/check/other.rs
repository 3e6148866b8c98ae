//! Changes to a symbol other than to the body of a function.

use super::{Outcome, attributes::interface_change, signature::Correspondence};
use crate::{
    mlir::{
        Symbol,
        SymbolKind::{Declaration, Function, Global, Module},
    },
    reason::Change,
};

/// `None` leaves the verdict to the symbol's users, or to the contents of a module.
pub fn compare(source: &Symbol, target: Option<&Symbol>) -> Option<Outcome> {
    let Some(target) = target else {
        return match source.kind {
            _ if source.is_private() => None,
            _ if source.is_code() => Some(Outcome::Evident("the function is gone".into())),
            Module => None,
            _ => Some(Outcome::uncovered(Change::Gone(source.op_name()))),
        };
    };
    let contents = match source.kind {
        _ if source.op_name() != target.op_name() => {
            let [old, new] = [source, target].map(Symbol::op_name);
            Some(Outcome::uncovered(Change::Op { old, new }))
        }
        Function if source.is_private() => return None,
        Function if target.kind != Declaration => Some(Outcome::changed(source)),
        Function => Some(Outcome::Evident("the function's body is gone".into())),
        Declaration if source.agrees_on(target, "function_type") => None,
        Declaration
            if target.kind == Declaration && Correspondence::between(source, target).is_some() =>
        {
            None
        }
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

fn compare_globals(source: &Symbol, target: &Symbol) -> Option<Outcome> {
    if !source.agrees_on(target, "type") {
        return Some(Outcome::uncovered(Change::GlobalType));
    }
    // An uninitialized global holds poison, which any value refines.
    let is_free = !source.is_initialized() && source.is_external() == target.is_external();
    if is_free || source.agrees_on(target, "initial_value") {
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
