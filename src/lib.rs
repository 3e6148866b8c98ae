//! A translation validator for MLIR.
//!
//! A [`Checker`] proves that one program refines another, or finds an input on which it does not.
#![warn(missing_docs)]
#![deny(unsafe_code)]

mod check;
mod clock;
mod error;
mod ir;
mod limits;
mod mlir;
mod printable;
mod problem;
mod prove;
mod reason;
mod refute;
mod report;
mod simplify;
mod solver;

pub use check::{Checker, Options, Report, Source, normalize};
pub use error::Error;
pub use printable::printable;
pub use report::{Note, Record, Summary, Verdict};
pub use simplify::{EGraph, Saturation, equivalent, saturate, simplify};

/// Traces to standard error if `RUST_LOG` is set. For hec's own program and plugin.
#[doc(hidden)]
pub fn trace_from_env() {
    use std::io::stderr;
    if let Ok(filter) = tracing_subscriber::EnvFilter::try_from_default_env() {
        let subscriber = tracing_subscriber::fmt().with_env_filter(filter).with_writer(stderr);
        // It fails only when it was done before.
        _ = subscriber.try_init();
    }
}
