//! The command that lowers and runs a replay.

use crate::mlir::{Container, StatedType, Symbol, Table};

/// These passes run only on functions, so they take a pipeline of their own.
const TOSA: &str = "--pass-pipeline='builtin.module(func.func(tosa-to-scf, tosa-to-linalg-named, \
                    tosa-to-linalg, tosa-to-arith{include-apply-rescale}, tosa-to-tensor))'";

/// No pass lowers these ops, so a program with one gets a script that does.
const COMPOUND: [&str; 3] = ["linalg.softmax", "linalg.pack", "linalg.unpack"];
const DECOMPOSE: &str = include_str!("decompose.mlir");

/// LLVM has no such floats, so a library computes with them.
const SMALL_FLOATS: [&str; 3] = ["f4E", "f6E", "f8E"];

/// The command for a `program`, to which it adds what it needs. `checks` makes an access out of bounds
/// show. `None` if MLIR cannot run it.
pub fn of(tables: &[Table; 2], program: &mut String, checks: bool) -> Option<String> {
    let symbols = || tables.iter().flat_map(|table| table.symbols.values());
    let uses = |dialect| symbols().any(|symbol| symbol.uses_dialect(dialect));
    // The only lowering of `ml_program` is its bufferization, which gets loads and stores wrong.
    (!uses("gpu") && !uses("ml_program")).then_some(())?;
    // MLIR has no other way to run a layout that is not strided.
    let is_mapped =
        |ty: StatedType| ty.container == Some(Container::MemRef) && ty.strides.is_none();
    let has_maps = symbols().flat_map(Symbol::signature).flatten().flatten().any(is_mapped);
    let when = |is_needed, flags| if is_needed { flags } else { "" };
    let (normalize, checks) =
        (when(has_maps, " --normalize-memrefs"), when(checks, " --generate-runtime-verification"));
    let [is_compound, is_small] =
        [COMPOUND, SMALL_FLOATS].map(|words| words.iter().any(|word| program.contains(word)));
    program.push_str(when(is_compound, DECOMPOSE));
    let decompose = when(is_compound, " --transform-interpreter --symbol-dce");
    let emulate = when(is_small, " --convert-arith-to-apfloat");
    let library = when(is_small, ",$(llvm-config --libdir)/libmlir_apfloat_wrappers.so");
    let first =
        if uses("tosa") { format!("replay.mlir {TOSA} |\nmlir-opt") } else { "replay.mlir".into() };
    let tools = shlex::try_quote(env!("HEC_LLVM_TOOLS")).ok()?;
    Some(format!(
        r#"export PATH={tools}:"$PATH"
mlir-opt {first}{normalize}{decompose} \
  --convert-elementwise-to-linalg --one-shot-bufferize=bufferize-function-boundaries \
  --convert-bufferization-to-memref --convert-linalg-to-loops --affine-expand-index-ops \
  --lower-affine --scf-forall-to-for --lower-vector-mask --lower-vector-multi-reduction \
  --convert-vector-to-scf --lower-affine{checks} --expand-strided-metadata --lower-affine \
  --convert-complex-to-standard --arith-expand{emulate} --convert-scf-to-cf \
  --convert-vector-to-llvm=force-32bit-vector-indices=false \
  --convert-vector-to-llvm=vector-contract-lowering=outerproduct \
  --convert-math-to-llvm --convert-math-to-libm --convert-to-llvm --reconcile-unrealized-casts |
stdbuf -oL mlir-runner -O0 -entry-point-result=void \
  -shared-libs="$(llvm-config --libdir)/libmlir_c_runner_utils.so{library}""#
    ))
}
