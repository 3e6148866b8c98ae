//! Z3 and isl behind small typed interfaces, with budgets.

pub mod z3;
