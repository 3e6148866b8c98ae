//! The globals of the `ml_program` dialect. Each is a buffer, which a load copies and a store fills.

use super::prelude::*;
use crate::mlir::import::core_type;

pub const OPS: Table = &[
    ("global_load", Rule::Untyped(load)),
    ("global_load_const", Rule::Untyped(load)),
    ("global_store", Rule::Untyped(store)),
];

/// `None` unless its type has semantics and a static shape.
pub fn global(op: Operation) -> Option<Global> {
    let stated = op.inherent("type")?.as_type()?;
    let (ty, constant) = (cells(stated)?, op.inherent("is_mutable").is_none());
    let initial = match op.inherent("value").filter(|value| !is_extern(*value)) {
        // The verifier does not compare the two types.
        Some(value) if value.r#type() != stated => return None,
        Some(value) if ty.shape.is_empty() && !stated.is_shaped() => {
            Some(value.bits()?.pop()?.into())
        }
        Some(value) => Some(api::elements::read(value)?),
        None => None,
    };
    Some(Global { ty, constant, initial })
}

/// Whether an initial value says that the real one lies outside the module.
pub fn is_extern(value: Attribute) -> bool {
    !value.is_elements() && value.text().starts_with("#ml_program.extern")
}

/// The memref that bufferization makes of a global of this type.
fn cells(stated: api::Type) -> Option<BufferType> {
    match core_type(stated) {
        Type::Scalar(element) => Some(BufferType {
            element,
            shape: Vec::new(),
            by_value: false,
            layout: None,
            space: None,
        }),
        Type::Buffer(ty) if ty.by_value && !ty.shape.contains(&None) => {
            Some(BufferType { by_value: false, ..(*ty).clone() })
        }
        _ => None,
    }
}

/// The verifier holds each load and store to the type of its global.
fn buffer(this: &mut Importer, op: Operation, value: api::Value) -> Option<Value> {
    let (name, ty) = (this.attribute(op, "global")?.string()?, cells(value.ty())?);
    let buffer = this.define(Kind::Global(name.into()), Type::Buffer(ty.into()));
    this.known.globals.insert(buffer);
    // No op gives its address.
    this.promises.unaliased.insert(buffer);
    Some(buffer)
}

fn load(this: &mut Importer, op: Operation) -> Imported {
    let (buffer, ty) = (buffer(this, op, op.result(0))?, this.result_type(op));
    let sizes = this.sizes(buffer);
    Some(vec![match ty {
        Type::Scalar(_) => this.load(buffer, &[]),
        _ => this.allocate(ty, &sizes, Contents::CopyOf(buffer)),
    }])
}

fn store(this: &mut Importer, op: Operation) -> Imported {
    let buffer = buffer(this, op, op.operand(0))?;
    this.copy(this.operand(op, 0), buffer, <[Expr]>::to_vec).map(|()| Vec::new())
}
