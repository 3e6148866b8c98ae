//! The types of symbols as they are written, for a program that must use them.

use super::{
    Symbol,
    api::{Container, Strides, Type, prelude::*},
    import,
};
use crate::ir::{self, Expr, Library, Scalar};
use itertools::Itertools;
use std::fmt;

#[derive(Clone)]
pub struct StatedType {
    text: String,
    pub core: ir::Type,
    pub container: Option<Container>,
    /// That of the elements of a shaped type, also if it is unranked.
    pub element: Option<Scalar>,
    /// The elements of a memref or a tensor as they are written. Of another type it is its own text.
    pub held: String,
    pub shape: Vec<Option<i64>>,
    pub has_identity_layout: bool,
    pub strides: Option<Strides>,
    /// Where a memref's layout puts a cell. Each leaf is the number of an axis.
    pub layout: Option<Vec<Expr>>,
    /// Whether this is a memref of which no two cells have one address.
    pub is_one_to_one: bool,
}

impl Symbol<'_> {
    /// The types of the arguments and of the results of a function other than a kernel.
    pub fn signature(&self) -> Option<[Vec<StatedType>; 2]> {
        let signature = import::signature::types(self.op).filter(|_| !self.is_kernel())?;
        Some(signature.map(|types| types.into_iter().map(StatedType::of).collect()))
    }

    /// The positions of the arguments that no op of this function uses.
    pub fn unused_arguments(&self) -> Vec<usize> {
        let arguments = self.op.region(0).entry().into_iter().flat_map(|entry| entry.arguments());
        arguments.positions(|argument| argument.users().next().is_none()).collect()
    }

    /// What a declared function does, where its name and its types tell.
    pub fn library(&self) -> Option<Library> {
        let [arguments, results] = import::signature::types(self.op)?;
        import::library(&self.name, arguments.into_iter(), results.into_iter())
    }

    /// Whether a call of this declaration is read as an op.
    pub fn is_an_op(&self) -> bool {
        let Some(signature) = self.signature() else { return false };
        let [takes, gives] =
            signature.each_ref().map(|types| types.iter().map(|ty| &ty.core).collect_vec());
        Library::statement(&self.name, &[], [&takes, &gives]).is_some()
    }

    pub fn uses_dialect(&self, dialect: &str) -> bool {
        self.op.walk().any(|op| op.name().split('.').next() == Some(dialect))
    }

    pub fn global_type(&self) -> Option<StatedType> {
        Some(StatedType::of(
            self.op.inherent("type").or(self.op.inherent("global_type"))?.as_type()?,
        ))
    }
}

impl StatedType {
    pub(super) fn of(ty: Type) -> StatedType {
        StatedType {
            text: ty.text(),
            container: ty.container(),
            element: ty.element().and_then(Type::scalar),
            held: ty.element().filter(|_| !ty.is_vector()).unwrap_or(ty).text(),
            shape: ty.shape(),
            has_identity_layout: ty.has_identity_layout(),
            strides: ty.strides(),
            core: import::core_type(ty),
            layout: import::layout::mapped(ty),
            is_one_to_one: import::layout::is_one_to_one(ty),
        }
    }

    pub fn is_unranked_memref(&self) -> bool {
        self.text.starts_with("memref<*")
    }
}

impl fmt::Display for StatedType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
