//! The types of the core language that stand for MLIR's.

use super::Importer;
use crate::{
    ir::{BufferType, Scalar, Type},
    mlir::api::{self, Container, Operation, prelude::*},
};
use std::sync::Arc;

impl Importer {
    pub fn import_type(&self, ty: api::Type) -> Type {
        let mut types = self.cache.types.borrow_mut();
        types.entry(ty.address()).or_insert_with(|| core_type(ty)).clone()
    }

    pub fn lacks_a_type(&mut self, op: Operation, may_hold_vectors: bool) -> bool {
        let values = || op.operands().chain(op.results());
        let lacks = |this: &Self, value| this.lacks_type(value, may_hold_vectors);
        let scales = |this: &Self, value: api::Value| {
            value.ty().is_scalable() && this.import_type(value.ty()).is_value_buffer()
        };
        values().any(|value| lacks(self, value))
            && (values().any(|value| lacks(self, value) && !scales(self, value))
                || !self.admits_scalable(op))
    }

    pub fn lacks_type(&self, value: api::Value, may_hold_vectors: bool) -> bool {
        match self.import_type(value.ty()) {
            Type::Scalar(_) => false,
            Type::Buffer(_) if value.ty().is_scalable() => true,
            Type::Buffer(_) => !may_hold_vectors && !element_axes(value.ty()).is_empty(),
            Type::Opaque(_) => true,
        }
    }
}

pub fn core_type(ty: api::Type) -> Type {
    match (ty.scalar(), buffer_type(ty)) {
        (Some(scalar), _) => Type::Scalar(scalar),
        (_, Some(buffer)) => Type::Buffer(Arc::new(buffer)),
        _ => Type::Opaque(ty.text().into()),
    }
}

/// A shape with more cells than an `index` can count has no semantics.
pub fn buffer_type(ty: api::Type) -> Option<BufferType> {
    if let Some(rank) = shape_rank(ty) {
        let (element, shape) = (Scalar::Index, vec![Some(rank)]);
        return Some(BufferType { element, shape, by_value: true, layout: None, space: None });
    }
    let by_value = ty.is_complex() || ty.is_vector() || ty.container()? != Container::MemRef;
    let own =
        ty.shape().into_iter().enumerate().map(|(axis, size)| size.filter(|_| !ty.scales(axis)));
    let shape = Vec::from_iter(own.chain(element_axes(ty).into_iter().map(Some)));
    shape.iter().flatten().try_fold(1i64, |cells, size| cells.checked_mul(*size.max(&1)))?;
    let layout = (!by_value && !ty.has_identity_layout()).then(|| ty.text().into());
    let space = ty.memory_space().map(|space| space.text().into());
    let held = ty.element().unwrap_or(ty);
    let lane = || held.element().filter(|_| !element_axes(ty).is_empty())?.scalar();
    let element = held.scalar().or(held.part()).or_else(lane)?;
    Some(BufferType { element, shape, by_value, layout, space })
}

/// How many sizes a `!tosa.shape` lists. The C API can only print that type.
fn shape_rank(ty: api::Type) -> Option<i64> {
    (!ty.is_shaped() && ty.scalar().is_none()).then_some(())?;
    ty.text().strip_prefix("!tosa.shape<")?.strip_suffix('>')?.parse().ok()
}

/// The axes that follow a type's own: those of the vectors in a memref, or that of the two parts of
/// a complex number.
pub fn element_axes(ty: api::Type) -> Vec<i64> {
    match ty.element().unwrap_or(ty) {
        held if held.is_complex() => vec![2],
        held if ty.is_mem_ref() && held.container() == Some(Container::Vector) => {
            held.shape().into_iter().flatten().collect()
        }
        _ => Vec::new(),
    }
}
