//! Holds hec's interpreter to a native run.
//!
//! A source returns what the run left and `false`. Its target calls the program, and returns what
//! that leaves and `true`. hec names the first result that differs, which must be the last.

use crate::{
    frame::Observed,
    input::Input,
    judge::{Label, Ruling},
    module,
    tools::{Outcome, Record, check},
    types::{Container, Datum, Signature, Type},
};
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Run<'a> {
    pub program: &'a str,
    pub input: &'a Input,
    pub observed: &'a Observed,
}

/// No `func.call` reaches an `llvm.func`, and the interpreter leaves open where a buffer lies.
pub fn can_run(program: &str) -> bool {
    let compares_addresses = program.contains("extract_aligned_pointer")
        || program.contains("bufferization.clone") && program.contains("bufferization.dealloc");
    Signature::of(program).is_some() && !compares_addresses
}

/// For each run, how the interpreter differs or why it gives up, if it does.
pub fn objections(runs: &[Run]) -> Outcome<Vec<Option<Ruling>>> {
    let sides =
        [Run::source, Run::target].map(|side| module::join(&runs.iter().map(side).collect_vec()));
    let records = check(&sides[0], &sides[1], "agrees", &[], false)?;
    let objection = |(record, run): (Record, &Run)| {
        let reason = record.reason.unwrap_or_default();
        let label = match &*record.verdict {
            _ if reason.starts_with(&format!("result #{} is ", run.observed.len())) => return None,
            // Some views have semantics only in a target, so such a program cannot be run on its own.
            "unknown" if reason.contains("has no semantics") => return None,
            "unknown" => Label::Dropped,
            _ => Label::Wrong,
        };
        Some(Ruling::new(
            label,
            format!("with mlir-runner as the source of the interpreter, {reason}"),
        ))
    };
    Ok(records.into_iter().zip(runs).map(objection).collect())
}

impl Run<'_> {
    fn source(&self) -> String {
        let values = self.observed.iter().enumerate();
        let lines = values.map(|(at, it)| format!("%seen{at} = {}", by_value(it).constant()));
        self.function(lines.collect(), false)
    }

    fn target(&self) -> String {
        let Signature { arguments, results } =
            Signature::of(self.program).expect("it is not lowered");
        let (mut lines, mut buffers) = (Vec::new(), Vec::new());
        for (at, (datum, ty)) in self.input.arguments.iter().zip(&arguments).enumerate() {
            let (value, fixed) = (by_value(datum), datum.ty.held_in(Container::Memref));
            lines.push(match ty.is_buffer() {
                false => format!("%a{at} = {}", value.constant()),
                true => format!(
                    "%value{at} = {}
                     %cells{at} = bufferization.to_buffer %value{at} read_only : {} to {fixed}
                     %buffer{at} = memref.alloc() : {fixed}
                     memref.copy %cells{at}, %buffer{at} : {fixed} to {fixed}
                     %a{at} = memref.cast %buffer{at} : {fixed} to {ty}",
                    value.constant(),
                    value.ty
                ),
            });
            buffers.extend(datum.ty.is_buffer().then(|| (format!("%buffer{at}"), fixed)));
        }
        let name =
            |at, ty: &Type| format!("%{}{at}", if ty.is_buffer() { "result" } else { "seen" });
        let named =
            results.iter().enumerate().map(|(at, ty)| (name(at, ty), ty.clone())).collect_vec();
        lines.push(format!(
            "{} {} func.call @f({}) : ({}) -> ({})",
            named.iter().map(|(name, _)| name).join(", "),
            if named.is_empty() { "" } else { "=" },
            (0..arguments.len()).map(|at| format!("%a{at}")).join(", "),
            arguments.iter().join(", "),
            results.iter().join(", ")
        ));
        for (at, (name, ty)) in named.into_iter().chain(buffers).enumerate() {
            if ty.is_buffer() {
                let tensor = ty.held_in(Container::Tensor);
                lines
                    .push(format!("%seen{at} = bufferization.to_tensor {name} : {ty} to {tensor}"));
            }
        }
        self.function(lines, true)
    }

    /// The program, and a function that returns each `%seen` of these lines.
    fn function(&self, lines: Vec<String>, last: bool) -> String {
        let names = (0..self.observed.len()).map(|at| format!("%seen{at}, ")).join("");
        let types = self.observed.iter().map(|it| format!("{}, ", by_value(it).ty)).join("");
        format!(
            "{}func.func @agrees() -> ({types}i1) {{
               {}
               %last = arith.constant {last}
               return {names}%last : {types}i1
             }}\n",
            self.program,
            lines.join("\n")
        )
    }
}

fn by_value(datum: &Datum) -> Datum {
    let container = if datum.ty.is_buffer() { Container::Tensor } else { datum.ty.container };
    Datum { ty: datum.ty.held_in(container), cells: datum.cells.clone() }
}
