//! The `tosa` dialect.

use super::prelude::*;

pub const OPS: Table = &[];
