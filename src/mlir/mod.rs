//! Everything that touches MLIR, and the only `unsafe` code.
#![allow(unsafe_code)]

pub mod api;
pub mod import;
