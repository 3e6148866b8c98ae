//! The e-graph as a tool of its own: saturation and simplification of the scalar ops of a file.

mod picture;
mod pieces;
mod rewrite;

pub use picture::EGraph;

use crate::{
    check::{Options, Verdict, contain},
    error::Error,
    files::{Checker, Source},
    limits::Deadline,
    mlir::{Context, Listing, Owned},
    prove::values::egraph::{Graph, Limits},
};
use std::time::Duration;

/// When saturation stops short of a fixed point.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Saturation {
    /// The most rounds of rules. The default is 30.
    pub iterations: usize,
    /// The limit for one e-graph. The default is 10 seconds.
    pub timeout: Duration,
}

impl Default for Saturation {
    fn default() -> Saturation {
        Saturation { iterations: Limits::ITERATIONS, timeout: Options::default().timeout }
    }
}

/// Puts the scalar ops of all the programs into one e-graph, and applies the static rules.
///
/// Arguments of functions that have the same position and type are one leaf.
///
/// ```
/// use hec::{Saturation, Source};
///
/// let program = |op| {
///     let text = format!("func.func @f(%x: i8) -> i8 {{ %c = arith.constant 2 : i8
///                         %y = {op} : i8  return %y : i8 }}");
///     Source::new("in.mlir", text)
/// };
/// let programs = ["arith.addi %x, %x", "arith.muli %c, %x", "arith.addi %x, %c"].map(program);
/// let graph = hec::saturate(&programs, Saturation::default())?;
/// let classes: Vec<_> = graph.roots().map(|(_, class)| class).collect();
/// assert!(classes[0] == classes[1] && classes[1] != classes[2]);
/// # Ok::<(), hec::Error>(())
/// ```
pub fn saturate(programs: &[Source], saturation: Saturation) -> Result<EGraph, Error> {
    let context = Context::new(false);
    let modules = programs.iter().map(|program| program.parse(&context));
    let mut modules = modules.collect::<Result<Vec<_>, _>>()?;
    let work = || {
        let functions = pieces::functions(programs, &modules, saturation.timeout);
        let mut listing = Listing::default();
        modules.iter_mut().flat_map(Owned::units).for_each(|mut unit| listing.read(&mut unit));
        let (graph, iterations) = saturation.run(&listing, Deadline::after(saturation.timeout));
        EGraph::of(&listing, &graph, iterations, functions)
    };
    contain(work).map_err(Error::Internal)
}

/// The program with each scalar expression in its cheapest form, as MLIR text. All else is kept.
///
/// ```
/// use hec::{Saturation, Source};
///
/// let text = "func.func @f(%x: i1, %y: i1) -> i1 {
///     %both = arith.andi %x, %y : i1
///     %either = arith.ori %x, %both : i1
///     return %either : i1
/// }";
/// let simple = hec::simplify(&Source::new("in.mlir", text), Saturation::default())?;
/// assert!(simple.contains("return %arg0 : i1") && !simple.contains("arith."));
/// # Ok::<(), hec::Error>(())
/// ```
pub fn simplify(program: &Source, saturation: Saturation) -> Result<String, Error> {
    let context = Context::new(false);
    let mut module = program.parse(&context)?;
    let work = || {
        for mut unit in module.units() {
            let (mut listing, deadline) = (Listing::default(), Deadline::after(saturation.timeout));
            listing.read(&mut unit);
            // The rest of the time is for proving each replacement.
            let (graph, _) = saturation.run(&listing, deadline.share(0.5));
            rewrite::cheapen(unit, &listing, &graph, deadline);
        }
        assert!(module.is_valid(), "the simplified program does not verify");
        module.symbol().to_file()
    };
    contain(work).map_err(Error::Internal)
}

/// The worst verdict on whether the functions of `after` refine those of `before`. A [`Checker`]
/// also gives the grounds.
///
/// ```
/// use hec::{Options, Source, Verdict};
///
/// let program = |op| {
///     let text = format!("func.func @f(%x: i8, %y: i8) -> i8 {{ %z = {op} : i8  return %z : i8 }}");
///     Source::new("in.mlir", text)
/// };
/// let verdict = |a, b| hec::equivalent(&program(a), &program(b), Options::default());
/// assert_eq!(verdict("arith.addi %x, %y", "arith.addi %y, %x")?, Verdict::Equivalent);
/// assert_eq!(verdict("arith.subi %x, %y", "arith.subi %y, %x")?, Verdict::NotEquivalent);
/// # Ok::<(), hec::Error>(())
/// ```
pub fn equivalent(before: &Source, after: &Source, options: Options) -> Result<Verdict, Error> {
    let reports = Checker::new(before, options)?.check(after)?;
    let worst = reports.iter().map(|report| report.record.verdict).max();
    Ok(worst.expect("a check without a function is an error"))
}

impl Saturation {
    /// The graph, and the iterations that it took.
    fn run(self, listing: &Listing, deadline: Deadline) -> (Graph<'_>, usize) {
        let mut graph =
            Graph::new(&listing.terms, &listing.all_terms(), listing.reads_float_bits());
        let limits = Limits { iterations: self.iterations, ..Limits::new(deadline) };
        let iterations = graph.saturate(limits, |_| false);
        (graph, iterations)
    }
}
