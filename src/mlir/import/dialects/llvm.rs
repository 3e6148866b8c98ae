//! The `llvm` dialect.

use super::prelude::*;

pub const OPS: Table = &[];
