//! A program that shows a counterexample under `mlir-runner`, with no part of hec in it.

mod body;
mod side;

use crate::{
    ir::Name,
    mlir::{Container, Owned, StatedType},
    refute::Counterexample,
};
use side::Side;

/// Lowers every dialect that has semantics. The checks make an access out of bounds show.
const LOWERING: &[&str] = &[
    "--convert-elementwise-to-linalg --one-shot-bufferize=bufferize-function-boundaries",
    "--convert-bufferization-to-memref --convert-linalg-to-loops --affine-expand-index-ops",
    "--lower-affine --scf-forall-to-for --lower-vector-mask --lower-vector-multi-reduction",
    "--convert-vector-to-scf --lower-affine CHECKS--expand-strided-metadata --lower-affine",
    "--arith-expand --convert-scf-to-cf --convert-vector-to-llvm --convert-math-to-llvm",
    "--convert-math-to-libm --convert-to-llvm --reconcile-unrealized-casts",
];
const CHECKS: &str = "--generate-runtime-verification ";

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
/// A comment at its top has the command that runs it. `None` if MLIR cannot write the input.
pub fn program(excerpts: &[(Name, Owned); 2], counterexample: &Counterexample) -> Option<String> {
    let script = &counterexample.script;
    let tables = &excerpts.each_ref().map(|(_, module)| module.table());
    let [old, new] = [0, 1].map(|at| tables[at].symbols.get(&excerpts[at].0)?.signature());
    takes_same_input(old?, new?).then_some(())?;
    let side = |name, at: usize| {
        Side { name, function: &excerpts[at].0, table: &tables[at], tables, script }.text()
    };
    let (source, target) = (side("source", 0)?, side("target", 1)?);
    let headline = counterexample.headline.replace(char::is_control, " ");
    let checks = if script.undefined { CHECKS } else { "" };
    let lowering = LOWERING.join(" \\\n//     ").replace("CHECKS", checks);
    let tools = shlex::try_quote(env!("HEC_LLVM_TOOLS")).ok()?;
    Some(format!(
        r#"// {headline}
//
// To see it:
//
//   export PATH={tools}:"$PATH"
//   mlir-opt replay.mlir \
//     {lowering} |
//   stdbuf -oL mlir-runner -O0 -entry-point-result=void \
//     -shared-libs="$(llvm-config --libdir)/libmlir_c_runner_utils.so"
//
// Poison, a race or other undefined behavior may happen to give the right result.

{MAIN}
{source}
{target}"#
    ))
}

/// Whether each side can be given the input, and can show the difference, in its own types.
fn takes_same_input(old: [Vec<StatedType>; 2], new: [Vec<StatedType>; 2]) -> bool {
    let is_alike = |(old, new): (&StatedType, &StatedType)| {
        old.core == new.core || old.container == Some(Container::Tensor) && old.scalar == new.scalar
    };
    old.iter()
        .zip(&new)
        .all(|(old, new)| old.len() == new.len() && old.iter().zip(new).all(is_alike))
}
