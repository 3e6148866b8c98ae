//! Runs functions with `mlir-runner`, and with hec's interpreter.

use crate::{
    input::Input,
    passes::{FROM_TOSA, spell},
    tools::{Outcome, Record, check, llvm, module, run},
};
use itertools::Itertools;

const TO_LLVM: [&str; 11] = [
    "--one-shot-bufferize",
    "--bufferization-lower-deallocations",
    "--convert-linalg-to-loops",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-arith-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
];

/// Leaves in `%hash` what `CALLEE` makes of the input at `%at`.
const OBSERVE: &str = "
    %n, %m, %x, %y, %A, %B, %F, %G, %next = func.call @arguments(%at)
        : (index) -> (index, index, i32, f32, !A, !B, !F, !G, index)
    %r:2 = CALLEE(%n, %m, %x, %y, %A, %B, %F, %G) : !Program
    %hash = func.call @digest(%r#0, %r#1, %A, %B, %F, %G) : (i32, f32, !A, !B, !F, !G) -> i64";

/// A function, and the inputs to run it on.
pub type Job<'a> = (&'a str, &'a [Input]);

/// For each job, a hash of the results and the buffers after each of its runs.
pub fn natively(jobs: &[Job]) -> Outcome<Vec<Vec<i64>>> {
    let functions = jobs.iter().map(|(function, _)| *function).unique().collect_vec();
    let (mut words, mut starts, mut calls) = (Vec::new(), Vec::new(), String::new());
    for (job, (function, inputs)) in jobs.iter().enumerate() {
        let earlier = jobs[..job].iter().position(|(_, other)| std::ptr::eq(*other, *inputs));
        starts.push(earlier.map_or(words.len(), |earlier| starts[earlier]));
        if earlier.is_none() {
            words.extend(inputs.iter().flat_map(|input| &input.0));
        }
        let number = functions.iter().position(|other| other == function).expect("it is listed");
        calls += &format!(
            "%f{job} = func.constant @f{number} : !Program
             %start{job} = arith.constant {} : index
             %count{job} = arith.constant {} : index
             call @runs(%f{job}, %start{job}, %count{job}) : (!Program, index, index) -> ()\n",
            starts[job],
            inputs.len()
        );
    }
    let main = format!(
        "func.func private @runs(%f: !Program, %start: index, %count: index) {{
           affine.for %run = 0 to %count iter_args(%at = %start) -> index {{
             {}
             vector.print %hash : i64
             affine.yield %next : index
           }}
           return
         }}
         func.func @main() {{ {calls} return }}",
        OBSERVE.replace("CALLEE", "func.call_indirect %f")
    );
    let mut text = harness(&functions, &words) + &main;
    if text.contains("tosa.") {
        let pipeline = format!("--pass-pipeline={}", spell(&FROM_TOSA.map(String::from)));
        // MLIR cannot read back how it prints some subscripts of the harness.
        text = run("mlir-opt", &["--mlir-print-op-generic", &pipeline], &text, &[0])?;
    }
    let lowered = run("mlir-opt", &TO_LLVM, &text, &[0])?;
    let library = llvm().join("lib/libmlir_c_runner_utils.so");
    let flags =
        ["-O0", "--entry-point-result=void", &format!("--shared-libs={}", library.display())];
    let printed = run("mlir-runner", &flags, &lowered, &[0])?;
    let mut hashes = printed.lines().map(|line| line.parse().expect("a hash is a number"));
    Ok(jobs.iter().map(|(_, inputs)| hashes.by_ref().take(inputs.len()).collect()).collect())
}

/// For each function, whether hec's interpreter gets the given hash on `input`.
///
/// A function without arguments that compares the two hashes is checked against `false`. Only a
/// whole run that finds them equal refutes that.
pub fn interpreter_agrees(runs: &[(&str, i64)], input: &Input) -> Outcome<Vec<bool>> {
    let shared = harness(&runs.iter().map(|(function, _)| *function).collect_vec(), &input.0);
    let [mut before, mut after] = [shared.clone(), shared];
    for (number, (_, expected)) in runs.iter().enumerate() {
        before += &format!(
            "func.func @agrees{number}() -> i1 {{
               %at = arith.constant 0 : index
               {}
               %expected = arith.constant {expected} : i64
               %same = arith.cmpi eq, %hash, %expected : i64
               return %same : i1
             }}\n",
            OBSERVE.replace("CALLEE", &format!("func.call @f{number}"))
        );
        after += &format!(
            "func.func @agrees{number}() -> i1 {{ %0 = arith.constant false return %0 : i1 }}\n"
        );
    }
    // The prover goes first, and must not leave the interpreter without time.
    let records = check(&before, &after, "agrees", &["--timeout=60"])?;
    // Some views have semantics only in a target, so such a function cannot be run on its own.
    let cannot_run =
        |record: &Record| record.reason.as_ref().is_some_and(|it| it.contains("has no semantics"));
    Ok(records.iter().map(|it| it.verdict == "not-equivalent" || cannot_run(it)).collect())
}

fn harness(functions: &[&str], words: &[i32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    format!(
        "!Words = memref<{}xi32>\n{}{}\
         memref.global \"private\" constant @words : !Words = dense<\"0x{:02X}\">\n",
        words.len(),
        include_str!("harness.mlir"),
        module(functions),
        bytes.format("")
    )
}
