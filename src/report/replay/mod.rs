//! A program that shows a counterexample under `mlir-runner`, with no part of hec in it.

mod body;
mod command;
mod convert;
mod external;
mod globals;
mod lowered;
mod show;
mod side;
mod types;
mod values;

use crate::{
    ir::Name,
    mlir::Owned,
    problem::Side::{Source, Target},
    refute::Counterexample,
};
use itertools::Itertools;
use side::Side;

/// The source runs in a process of its own, since a call that does not return ends that.
const MAIN: &str = "\
func.func @main() {
  %zero = arith.constant 0 : i32
  %child = func.call @fork() : () -> i32
  %is_child = arith.cmpi eq, %child, %zero : i32
  scf.if %is_child {
    func.call @run_source() : () -> ()
    func.call @_exit(%zero) : (i32) -> ()
  }
  %no_status = arith.constant 0 : i64
  func.call @wait(%no_status) : (i64) -> i32
  func.call @run_target() : () -> ()
  return
}
func.func private @fork() -> i32
func.func private @wait(i64) -> i32
func.func private @_exit(i32)
";

/// Both modules, and a `main` that runs the named functions on the input and prints what differs.
/// A comment at its top has the command that runs it. `None` if MLIR cannot write or run it.
pub fn program(excerpts: &[(Name, Owned); 2], counterexample: &Counterexample) -> Option<String> {
    let script = &counterexample.script;
    let tables = &excerpts.each_ref().map(|(_, module)| module.table());
    let [old, new] = [0, 1].map(|at| tables[at].symbols.get(&excerpts[at].0));
    let functions = [old?, new?];
    let side = |which, table| Side { which, table, tables, functions, script }.parts();
    let parts = [side(Source, &tables[0])?, side(Target, &tables[1])?].concat();
    let mut parts = parts.iter().unique().join("\n");
    let command = command::of(tables, &mut parts, script.undefined)?.replace('\n', "\n//   ");
    let headline = counterexample.headline.replace(char::is_control, " ");
    Some(format!(
        r#"// {headline}
//
// To see it:
//
//   {command}
//
// Poison, a race or other undefined behavior may happen to give the right result.

{MAIN}
{parts}"#
    ))
}
