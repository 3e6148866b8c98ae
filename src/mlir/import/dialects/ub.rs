//! The `ub` dialect.

use super::prelude::*;

pub const OPS: Table = &[("poison", Rule::Typed(poison)), ("unreachable", Rule::Part)];

fn poison(this: &mut Importer, op: Operation) -> Imported {
    // Another attribute may describe a value that is poison only in part.
    let value = this.attribute(op, "value");
    value.is_none_or(|value| value.to_string() == "#ub.poison").then_some(())?;
    Some(vec![match this.result_type(op) {
        Type::Scalar(ty) => this.poison(ty),
        ty if ty.buffer()?.by_value => this.blank(ty, &this.result_sizes(op, &[])?),
        _ => return None,
    }])
}
