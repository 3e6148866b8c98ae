//! The types of symbols as they are written, for a program that must use them.

use super::{
    Symbol,
    api::{Container, Strides, Type, prelude::*},
    import,
};
use crate::ir::{Library, Scalar};
use std::fmt;

#[derive(Clone)]
pub struct StatedType {
    text: String,
    pub container: Option<Container>,
    /// The type itself, or that of its elements.
    pub scalar: Option<Scalar>,
    pub shape: Vec<Option<i64>>,
    pub has_identity_layout: bool,
    pub strides: Option<Strides>,
}

impl Symbol<'_> {
    /// The types of the arguments and of the results of a function.
    pub fn signature(&self) -> Option<[Vec<StatedType>; 2]> {
        let signature = import::signature::types(self.op)?;
        Some(signature.map(|types| types.into_iter().map(StatedType::of).collect()))
    }

    /// What a declared function does, where its name and its types tell.
    pub fn library(&self) -> Option<Library> {
        let [arguments, results] = import::signature::types(self.op)?;
        import::library(&self.name, arguments.into_iter(), results.into_iter())
    }

    pub fn global_type(&self) -> Option<StatedType> {
        Some(StatedType::of(self.op.inherent("type")?.as_type()?))
    }
}

impl StatedType {
    fn of(ty: Type) -> StatedType {
        StatedType {
            text: ty.text(),
            container: ty.container(),
            scalar: ty.container().and(ty.element()).unwrap_or(ty).scalar(),
            shape: ty.shape(),
            has_identity_layout: ty.has_identity_layout(),
            strides: ty.strides(),
        }
    }
}

impl fmt::Display for StatedType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
