//! The question that the prover and the refuter are both asked, and what passes between them.

use crate::ir::{Bits, Function, Kind, Module, Statement};
use std::collections::BTreeSet;

/// Does `target` refine `source`? The two have the same signature.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    pub source: Program<'a>,
    pub target: Program<'a>,
    pub assumptions: Assumptions,
}

/// A function with the callees and globals that it sees.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    pub function: &'a Function,
    pub module: &'a Module,
}

impl<'a> Program<'a> {
    /// Visits each statement of the function and of all that it can call.
    pub fn walk(self, visit: &mut impl FnMut(&'a Function, &'a Statement)) {
        let (mut pending, mut seen) = (vec![self.function], BTreeSet::new());
        while let Some(function) = pending.pop() {
            function.body.walk(&mut |statement| {
                visit(function, statement);
                if let Kind::Call { callee, .. } = &statement.kind
                    && seen.insert(callee)
                {
                    pending.extend(self.module.functions.get(callee).map(|defined| &**defined));
                }
            });
        }
    }

    /// Whether it may free a buffer that its caller can see.
    pub fn may_free(self) -> bool {
        let (mut own, mut found) = (BTreeSet::new(), false);
        self.walk(&mut |function, statement| match &statement.kind {
            Kind::Alloc { .. } => _ = own.insert((&function.name, statement.results[0])),
            Kind::Free(buffer) => found |= !own.contains(&(&function.name, *buffer)),
            Kind::Opaque(opaque) => found |= opaque.frees,
            Kind::Call { callee, .. } => found |= self.module.hidden.contains(callee),
            _ => {}
        });
        found
    }

    /// Whether it, or a function that it calls, takes an argument for a whole allocation.
    pub fn takes_whole(self) -> bool {
        let mut found = false;
        self.walk(&mut |function, _| found |= !function.takes_whole.is_empty());
        found
    }

    /// Whether a chain of calls leads back to the function.
    pub fn is_recursive(self) -> bool {
        let mut found = false;
        self.walk(&mut |_, statement| {
            if let Kind::Call { callee, .. } = &statement.kind {
                found |= *callee == self.function.name;
            }
        });
        found
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Source,
    Target,
}

/// What the user lets hec assume.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assumptions {
    /// Every integer argument wider than `i1` is at least zero.
    pub nonnegative: bool,
    /// Float addition and multiplication carry `reassoc`.
    pub reassoc: bool,
}

/// Part of an input at which a proof failed. It is a guess: only the interpreter can confirm it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hint {
    /// Scalar arguments, by position.
    pub arguments: Vec<(usize, Bits)>,
    /// Sizes of buffer arguments, by position and axis.
    pub sizes: Vec<(usize, usize, i64)>,
    /// Values to try in a buffer argument, by position. Without subscripts the cell is not known.
    pub cells: Vec<(usize, Option<Vec<i64>>, Bits)>,
}
