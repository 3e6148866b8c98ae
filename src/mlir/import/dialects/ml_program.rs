//! The `ml_program` dialect.

use super::prelude::*;

pub const OPS: Table = &[];
