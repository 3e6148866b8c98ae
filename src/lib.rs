//! A translation validator for MLIR.
#![warn(missing_docs)]
#![deny(unsafe_code)]

mod ir;
mod limits;
mod mlir;
mod problem;
mod prove;
mod refute;
mod solver;
