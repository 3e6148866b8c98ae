//! A translation validator for MLIR.
//!
//! A [`Checker`] proves that one program refines another, or finds an input on which it does not.
#![warn(missing_docs)]
#![deny(unsafe_code)]

mod check;
mod clock;
mod error;
mod files;
mod ir;
mod limits;
mod logging;
mod mlir;
mod plugin;
mod printable;
mod problem;
mod prove;
mod reason;
mod reduce;
mod refute;
mod report;
mod simplify;
mod solver;
mod trace;

pub use check::{OnUnknown, Options, Verdict};
pub use error::Error;
pub use files::{Checker, Report, Source, default_driver, normalize};
pub use logging::trace_from_env;
pub use printable::printable;
pub use reduce::{Reducer, Reduction, shrink};
pub use report::{Note, Record, Summary};
pub use simplify::{EGraph, Saturation, equivalent, saturate, simplify};
pub use trace::{Policy, Trace, Validated};
