//! The e-graphs in which the prover joins the loop nests of two functions.

use super::picture::Function;
use crate::{
    check::Linked,
    files::Source,
    limits::{Deadline, with_stack},
    mlir::{Owned, Symbol, Table},
    problem::Problem,
    prove::{Effort, Picture, Search},
};
use itertools::Itertools;
use std::time::Duration;

/// Each function of the first program with its namesake in each other, or with itself if there is none.
pub fn functions(programs: &[Source], modules: &[Owned], timeout: Duration) -> Vec<Function> {
    let symbols = modules.iter().map(Owned::symbol).collect_vec();
    let tables = symbols.iter().map(Symbol::contents).collect_vec();
    let targets = usize::from(tables.len() > 1)..tables.len();
    let graphs = |at: usize| {
        let (tables, files) =
            ([0, at].map(|it| &tables[it]), [0, at].map(|it| &*programs[it].name));
        tables[0].functions().filter_map(move |source| {
            let picture = with_stack(|| picture(source, tables, Deadline::after(timeout)))?;
            Some(Function::of(&source.name, files, picture))
        })
    };
    targets.flat_map(graphs).collect()
}

fn picture(source: &Symbol, tables: [&Table; 2], deadline: Deadline) -> Option<Picture> {
    let target = tables[1].functions().find(|target| target.name == source.name)?;
    source.agrees_on(target, "function_type").then_some(())?;
    let [source, target] =
        [Linked::new(source, tables[0]).ok()?, Linked::new(target, tables[1]).ok()?];
    let mut search = Search::new(&Problem::new(source.program(), target.program()), deadline);
    // The picture shows what was joined, whether or not that is all.
    _ = search.prove(Effort::Full, false, deadline);
    search.picture()
}
