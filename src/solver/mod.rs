//! Z3 and isl behind small typed interfaces, with budgets.

pub mod isl;
pub mod z3;
