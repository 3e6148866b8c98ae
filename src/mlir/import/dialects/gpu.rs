//! The `gpu` dialect.

use super::prelude::*;

pub const OPS: Table = &[];
