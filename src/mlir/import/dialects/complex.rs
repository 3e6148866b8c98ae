//! The `complex` dialect.

use super::prelude::*;

pub const OPS: Table = &[];
