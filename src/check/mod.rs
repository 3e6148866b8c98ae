//! Decides which functions to compare, and takes each pair through the prover and the refuter.

mod advice;
mod assumed;
mod attributes;
mod callees;
mod callers;
mod caveats;
mod finding;
mod function;
mod gate;
mod link;
mod lowered;
mod module;
mod order;
mod other;
mod parts;
mod pass;
pub mod signature;
mod summary;
mod user_ops;

pub use advice::Advice;
pub use callees::Callees;
pub use callers::Callers;
pub use finding::{Finding, Outcome, Refutation, Seconds, Verdict};
pub use gate::{Consequence, Gate, KnownFailure, OnUnknown};
pub use link::Linked;
pub use module::{Matching, Progress};
pub use pass::PassCheck;
pub use user_ops::{Lower, Lowering};

use crate::{
    ir::Overflow,
    limits::Limit,
    mlir::{Symbol, SymbolKind, Table},
    reason::{Change, Reason},
};
use function::{Pair, Wanted};
use module::Comparison;
use std::{
    any::Any,
    ffi::OsString,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    time::Duration,
};

/// What a check may assume, how long it may take, and what it leaves behind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Assume that every integer argument wider than `i1` is at least zero.
    pub assume_nonnegative: bool,
    /// Treat float addition and multiplication as if they carried `reassoc`.
    pub assume_reassoc: bool,
    /// Assume that no two buffer arguments or globals overlap.
    pub assume_distinct: bool,
    /// A trusted pipeline that gives ops without semantics the meaning of what it lowers them to.
    pub lower: Option<String>,
    /// The program that runs that pipeline, with any arguments. By default it is `mlir-opt`.
    pub driver: Vec<OsString>,
    /// The limit for one function. The default is 10 seconds.
    pub timeout: Duration,
    /// Keep the cheapest form of each program that is proved.
    pub explain: bool,
    /// Where to write a record of each check, and the files that replay a failure.
    pub report_dir: Option<PathBuf>,
    /// Color diagnostics for a terminal.
    pub color: bool,
    /// Look for the conditions and the flags under which a pair without a proof has one.
    pub(crate) advise: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            assume_nonnegative: false,
            assume_reassoc: false,
            assume_distinct: false,
            lower: None,
            driver: Vec::new(),
            timeout: Duration::from_secs(10),
            explain: false,
            report_dir: None,
            color: false,
            advise: true,
        }
    }
}

/// Compares a module with the contents of another.
pub fn modules(
    source: &Table,
    root: &Symbol,
    matching: Matching,
    options: &Options,
    progress: Progress,
) -> Vec<Finding> {
    Comparison { root, source, target: &root.contents(), matching, options, progress }.run()
}

/// Checks a pass that could change only one op. Both sides see the same `siblings`, so whatever a
/// proof relies on is equivalent. `callees` may be kept for as long as they are.
fn pass_on_symbol(
    source: &Symbol,
    target: &Symbol,
    siblings: &Table,
    callees: &Callees,
    options: &Options,
) -> Option<Finding> {
    // The table may hold this very op, and then it is imported only once.
    let source = siblings.symbols.get(&source.name).filter(|&it| it == source).unwrap_or(source);
    let pair = Pair { source, target, tables: [siblings, siblings], callees, options };
    if source.is_identical_to(target) {
        (source.kind != SymbolKind::Declaration).then(|| pair.finding(Outcome::Unchanged))
    } else if [source.kind, target.kind] == [SymbolKind::Function; 2] {
        Some(pair.decide(Wanted::Everything))
    } else if source.kind == SymbolKind::Function {
        Some(pair.finding(Outcome::uncovered(Change::LostBody)))
    } else {
        other::compare(source, Some(target), pair.tables).map(|outcome| pair.finding(outcome))
    }
}

/// Turns a panic into the text of an error.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(fault)
}

fn fault(panic: Box<dyn Any + Send>) -> String {
    if panic.is::<Overflow>() {
        return Reason::Limit(Limit::Weight).to_string();
    }
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    let text = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    format!("internal error in hec: {text}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mlir::Context;

    #[test]
    fn a_call_may_reach_an_argument_through_a_module_that_is_not_seen() {
        let context = Context::new(false);
        let [before, after] = ["%loaded", "%x"].map(|result| {
            let text = format!(
                "func.func private @external()
                 func.func @f(%a: memref<i32>, %x: i32) -> i32 {{
                   memref.store %x, %a[] : memref<i32>
                   func.call @external() : () -> ()
                   %loaded = memref.load %a[] : memref<i32>
                   return {result} : i32
                 }}"
            );
            context.parse("in.mlir", text.as_bytes()).unwrap()
        });
        let (before, after) = (before.table(), after.table());
        let verdict = |siblings: &Table| {
            let (source, target) = (&before.symbols["f"], &after.symbols["f"]);
            let (callees, options) = Default::default();
            pass_on_symbol(source, target, siblings, &callees, &options).unwrap().outcome.verdict()
        };
        assert_eq!(verdict(&before), Verdict::Equivalent);
        assert_eq!(verdict(&Table::default()), Verdict::Unknown);
    }

    #[test]
    fn a_panic_is_an_internal_error() {
        assert_eq!(contain(|| 1), Ok(1));
        assert_eq!(contain::<()>(|| panic!("plain")), Err("internal error in hec: plain".into()));
        let formatted = contain::<()>(|| std::panic::panic_any(String::from("owned")));
        assert_eq!(formatted, Err("internal error in hec: owned".into()));
    }
}
