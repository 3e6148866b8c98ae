//! Turns MLIR into owned data and back.
//!
//! Only this module and the plugin see a handle. All others ask a [`Symbol`].
#![allow(unsafe_code)]

mod anchor;
mod annotations;
pub mod api;
mod context;
mod cut;
mod diagnostic;
mod edit;
mod foreign;
pub mod import;
mod listing;
mod owned;
mod passes;
mod snapshot;
mod spelling;
mod stated;
mod symbol;
mod table;
mod threads;

pub use anchor::Anchor;
pub use annotations::Annotation;
pub use api::{Container, Strides, place};
pub use context::{Context, Rejection};
pub use cut::Stage;
pub use diagnostic::{Message, Severity, emit};
pub use edit::{Editor, Handle};
pub use listing::{Entry, Listing, Scoped};
pub use owned::{Fingerprint, Owned};
pub use passes::{default_pass, run_pipeline};
pub use snapshot::{Siblings, Snapshot, Snapshots};
pub use spelling::Spelling;
pub use stated::StatedType;
pub use symbol::{Symbol, SymbolKind, identical, repeats_elided};
pub use table::{Table, is_script};
pub use threads::parallel_map;
