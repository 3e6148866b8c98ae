//! The core language. Import expresses every dialect in it, so the prover and the interpreter know
//! no dialect. Everything here is plain owned data.

mod aliasing;
mod bits;
mod cond;
mod counter;
mod elements;
mod eval;
mod expr;
mod interval;
mod library;
mod op;
mod operands;
mod program;
mod shapes;
mod sizes;
mod small;
mod stub;
mod term;
#[cfg(test)]
pub mod tests;
mod types;

pub use aliasing::{Aliasing, Hazard, Loan, Outside, Overlap, TooLong};
pub use bits::Bits;
pub use cond::Cond;
pub use counter::Counting;
pub use elements::Elements;
pub use eval::{Freedom, MathFunction, Outcome, eval};
pub use expr::{Atom, Expr, Leaf, Overflow};
pub use interval::{BigInterval, Interval, KnownRanges};
pub use library::{Library, Printed};
pub use op::{Flags, FloatPredicate, IntPredicate, Op, Rounding};
pub use program::*;
pub use shapes::{delinearize, is_one_to_one, linearize, product};
pub use sizes::{SIZE_LIMIT, sizes};
pub use small::SmallFloat;
pub use stub::{Conditions, Returned, Stub};
pub use term::{Congruence, Node, Term, Terms};
pub use types::{BufferType, FloatFormat, Scalar, Type};

/// Text that is cheap to clone: a symbol, an op's name, a printed type.
pub type Name = std::sync::Arc<str>;
