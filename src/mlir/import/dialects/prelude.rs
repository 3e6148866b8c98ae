//! What rules are written with: the core language, MLIR's handles, and the importer's builders.

pub(super) use super::Table;
pub(super) use crate::{
    ir::*,
    limits::with_stack,
    mlir::{
        api::{self, AffineExpr, Attribute, Container, Operation, Region, prelude::*},
        import::{Imported, Importer, Rule, attributes::*, buffers::*, builder::*, shaped},
    },
};
pub(super) use itertools::{Itertools, izip};

/// Imports a load or a store, given its memref and its subscripts.
pub(super) type Access = fn(&mut Importer, Operation, Value, &[Expr]) -> Imported;
