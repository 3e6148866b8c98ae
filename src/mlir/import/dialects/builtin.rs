//! The cast that joins lowered code to the rest.

use super::{llvm, prelude::*};
use crate::mlir::StatedType;

pub const OPS: Table = &[("unrealized_conversion_cast", Rule::Untyped(cast))];

/// Its operand and its result are one value in two forms, as a conversion relates them.
fn cast(this: &mut Importer, op: Operation) -> Imported {
    let to = op.results().exactly_one().ok()?.ty();
    let Ok(from) = op.operands().exactly_one() else {
        let to = Some(StatedType::of(to)).filter(|it| it.core.is_memref())?;
        return Some(vec![llvm::gather(this, &this.operands(op), &to)?]);
    };
    // A loop gives a new value to each name that it hands on, and the old forms are then out of scope.
    let value = this.value(from);
    let known = this
        .lowered
        .casts
        .get(&from.address())
        .filter(|forms| forms.last().is_some_and(|it| it.1 == value));
    let mut forms = known.cloned().unwrap_or_else(|| vec![(from.ty().address(), value)]);
    let earlier = forms.iter().find(|(ty, _)| *ty == to.address()).map(|(_, form)| *form);
    let result = earlier.or_else(|| this.attempt(|this| convert(this, from, to)));
    let result = result.unwrap_or_else(|| this.opaque(op, Effects::None)[0]);
    forms.push((to.address(), result));
    this.lowered.casts.insert(op.result(0).address(), forms);
    Some(vec![result])
}

fn convert(this: &mut Importer, from: api::Value, to: api::Type) -> Option<Value> {
    let (value, ty, wanted) = (this.value(from), this.import_type(from.ty()), this.import_type(to));
    if ty.is_like(&wanted) {
        Some(value)
    } else if from.ty().is_pointer() || to.is_pointer() {
        // A bare pointer does not say whether it can be freed.
        None
    } else if llvm::is_lowered(to) || ty.is_value_buffer() && wanted.is_value_buffer() {
        llvm::lower(this, value, &StatedType::of(from.ty()), to)
    } else {
        let stated = StatedType::of(to);
        let raised = llvm::raise(this, value, &stated)?;
        if stated.is_unranked_memref() && this.type_of(raised).is_memref() {
            let unranked = this.pure("unranked", &[raised], wanted);
            this.known.ranked.insert(unranked, raised);
            return Some(unranked);
        }
        this.type_of(raised).is_like(&wanted).then_some(raised)
    }
}
