//! Everything that touches MLIR.
#![allow(unsafe_code)]

mod annotations;
pub mod api;
mod context;
mod diagnostic;
mod edit;
pub mod import;
mod owned;
mod plugin;
mod rename;
mod symbols;
mod threads;

pub use annotations::{Annotation, Place};
pub use context::Context;
pub use diagnostic::{Message, Severity, emit};
pub use edit::Spelling;
pub use owned::{Fingerprint, Owned, Reference, identical, repeats_elided};
pub use symbols::{Symbol, SymbolKind, Table};
pub use threads::parallel_map;
