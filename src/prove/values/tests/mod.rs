//! Tests of the prover of values, and of the meaning of each op.

mod exhaustive;
mod native;
mod pairs;
mod semantics;
