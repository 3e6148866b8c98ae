//! Questions for Z3, written in SMT-LIB.

mod bitvectors;
mod floats;
mod format;
pub mod integers;
mod ranges;
pub mod refinement;
mod script;
mod small;
mod worker;
