//! Checks files, as `hec check` does.

use super::{Source, try_lowering, with_lowering};
use crate::{
    check::{self, Consequence, Finding, Gate, Matching, Options, Progress, contain},
    error::Error,
    mlir::{Context, Owned, Table},
    report::{Cause, Modules, Record, Reporter},
};
use std::fmt;

/// Compares any number of programs with one original, which it reads once.
///
/// ```
/// use hec::{Checker, Options, Source, Verdict};
///
/// let before = Source::new("before.mlir", "func.func @f() { return }");
/// let after = Source::new("after.mlir", "func.func @f() { %unused = index.constant 1 return }");
/// let checker = Checker::new(&before, Options::default())?;
/// assert_eq!(checker.check(&after)?[0].record.verdict, Verdict::Equivalent);
/// # Ok::<(), hec::Error>(())
/// ```
pub struct Checker {
    name: String,
    options: Options,
    split: bool,
    chunks: Vec<Chunk>,
    /// Last, because fields are dropped in order.
    context: Context,
}

self_cell::self_cell! {
    /// A module of the original, and its functions as far as they are imported.
    struct Chunk {
        owner: Owned,
        #[covariant]
        dependent: Table,
    }
}

/// The result for one function, or for another symbol that changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The verdict and its grounds.
    pub record: Record,
    /// The same as an MLIR diagnostic, with source lines. It is empty after a proof.
    pub diagnostic: String,
    /// Whether it should fail a pipeline.
    pub fails: bool,
}

impl Report {
    pub(crate) fn new(reporter: &Reporter, finding: &Finding, context: &Context) -> Report {
        let (record, consequence) = reporter.report(finding, None);
        let fails = consequence == Consequence::Fails;
        Report { record, diagnostic: context.take_diagnostics(), fails }
    }
}

impl Checker {
    /// Reads the original.
    pub fn new(before: &Source, options: Options) -> Result<Checker, Error> {
        Checker::read(before, options, false)
    }

    /// Like [`Checker::new`], but each file is cut at its `// -----` lines and compared chunk by
    /// chunk.
    pub fn split(before: &Source, options: Options) -> Result<Checker, Error> {
        Checker::read(before, options, true)
    }

    /// Finds out whether `after` refines the original.
    pub fn check(&self, after: &Source) -> Result<Vec<Report>, Error> {
        self.check_with_progress(after, |_, _| {})
    }

    /// Like [`Checker::check`]. `progress` is told how many of how many functions are done.
    pub fn check_with_progress(
        &self,
        after: &Source,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Vec<Report>, Error> {
        let modules = after.parse_to_compare(&self.context, self.split)?;
        let (old, new) = (&self.name, &after.name);
        if modules.len() != self.chunks.len() {
            let (expected, found) = (self.chunks.len(), modules.len());
            let problem = format!("{old} has {expected} chunks, but {new} has {found}");
            return Err(Error::Unusable(problem));
        }
        let compare = |(chunk, module)| self.compare(chunk, module, new, &progress);
        let reports = contain(|| self.chunks.iter().zip(&modules).flat_map(compare).collect());
        let reports: Vec<_> = reports.map_err(Error::Internal)?;
        if reports.is_empty() {
            return Err(Error::Unusable(format!("{old} and {new} have no function to compare")));
        }
        Ok(reports)
    }

    fn read(before: &Source, options: Options, split: bool) -> Result<Checker, Error> {
        try_lowering(&options)?;
        let context = Context::new(options.color);
        let modules = before.parse_to_compare(&context, split)?;
        let chunks =
            modules.into_iter().map(|module| Chunk::new(module, |module| module.table())).collect();
        Ok(Checker { name: before.name.clone(), options, split, chunks, context })
    }

    fn compare(
        &self,
        source: &Chunk,
        target: &Owned,
        after: &str,
        progress: Progress,
    ) -> Vec<Report> {
        let modules = [source.borrow_owner(), target].map(Owned::symbol);
        let (table, options) = (source.borrow_dependent(), &self.options);
        let findings = check::modules(table, &modules[1], Matching::Lenient, options, progress);
        let findings = with_lowering(options, &self.context, |lowering| {
            lowering.modules(findings, modules.each_ref(), &|[source, target]| {
                check::modules(&source.contents(), target, Matching::Lenient, options, progress)
            })
        });
        let reporter = Reporter {
            options,
            cause: Cause::File(after.into()),
            modules: Some(Modules::new(modules.each_ref())),
            gate: &Gate::default(),
        };
        findings.iter().map(|finding| Report::new(&reporter, finding, &self.context)).collect()
    }
}

impl fmt::Debug for Checker {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Checker").field("name", &self.name).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_one_of_mlirs_threads_is_an_error() {
        let module = |body| {
            let function = |i| format!("func.func @f{i}() {{ {body} return }}");
            Source::new("in.mlir", (0..8).map(function).collect::<String>())
        };
        let checker = Checker::new(&module(""), Options::default()).unwrap();
        let result = checker.check_with_progress(&module("index.constant 1"), |_, _| panic!("bug"));
        assert_eq!(result.unwrap_err().to_string(), "internal error in hec: bug");
    }
}
