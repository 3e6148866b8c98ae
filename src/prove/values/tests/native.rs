//! Holds `eval` to what `mlir-runner` computes, on corner values.

use super::semantics::Signature;
use crate::{
    ir::{Bits, Flags, FloatFormat, Freedom, Op, Outcome, Rounding, Scalar},
    mlir::Spelling,
};
use itertools::Itertools;
use num_bigint::BigUint;
use std::{fs, process::Command};

const INPUTS: usize = 150;

const BF16: Scalar = Scalar::Float(FloatFormat::BF16);

const PREFIX: &str = env!("MLIR_SYS_220_PREFIX");

const LOWERING: [&str; 4] =
    ["--arith-expand", "--convert-math-to-funcs", "--convert-scf-to-cf", "--convert-to-llvm"];

#[test]
fn the_runner_agrees_with_the_interpreter() {
    let (mut program, mut calls, mut cases) = (String::new(), String::new(), Vec::new());
    let signatures = Signature::all().into_iter().filter(runs).collect_vec();
    for (number, signature) in signatures.iter().enumerate() {
        let defined = signature.inputs().into_iter().filter_map(|input| {
            let outcome = signature.eval(Flags::empty(), &input);
            let is_open = matches!(outcome, Outcome::Free(_, Freedom::Sign));
            // A processor that has `bf16` flushes its subnormals to zero.
            let is_flushed = |bits: &Bits| {
                signature.result == BF16 && (bits.to_f64(FloatFormat::BF16) as f32).is_subnormal()
            };
            Some((input, outcome.bits().filter(|bits| !is_open && !is_flushed(bits))?))
        });
        let (inputs, results): (Vec<_>, Vec<_>) = defined.take(INPUTS).unzip();
        program += &function(number, signature, &inputs);
        calls += &format!("func.call @f{number}() : () -> ()\n");
        cases.extend(inputs.into_iter().zip(results).map(|case| (signature, case)));
    }
    let output = run(&format!("{program}func.func @main() {{\n{calls}return\n}}"));
    let words = output.lines().map(|line| BigUint::from(line.parse::<i64>().unwrap() as u64));
    let results = words.tuples().map(|(low, high)| Bits::from(low + (high << 64)));
    let wrong = cases.iter().zip_eq(results).filter(|((signature, (_, expected)), found)| {
        expected != found && !(expected.is_nan(signature.result) && found.is_nan(signature.result))
    });
    let wrong =
        wrong.map(|(case, found)| format!("{case:x?}, but it ran to {found:x?}")).collect_vec();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Whether upstream lowers an op faithfully.
fn runs(signature: &Signature) -> bool {
    match signature.op {
        Op::Mod => false,
        // The expansion's constant -1 has only 64 bits.
        Op::FloorDivS => signature.result.width() <= 64,
        // These are rounded to `f32` first.
        Op::SToF | Op::UToF | Op::Fma => signature.result != BF16,
        Op::TruncF(rounding) => rounding == Rounding::NearestEven,
        _ => true,
    }
}

/// Prints the low and the high word of each result. The inputs come from memory, out of the
/// reach of folders.
fn function(number: usize, signature: &Signature, inputs: &[Vec<Bits>]) -> String {
    let Signature { op, operands, result } = signature;
    let table = format!("memref<{}x{}xi128>", inputs.len(), operands.len());
    let row = |input: &Vec<Bits>| format!("[{}]", input.iter().map(Bits::unsigned).format(", "));
    let cast = |name: &str, from: Scalar, to: Scalar, value: &str| {
        let op = match from.width().cmp(&to.width()) {
            std::cmp::Ordering::Less => "extui",
            std::cmp::Ordering::Equal => "bitcast",
            std::cmp::Ordering::Greater => "trunci",
        };
        format!("%{name} = arith.{op} %{value} : {from} to {to}\n")
    };
    let (wide, word) = (Scalar::Int(128), |ty: &Scalar| Scalar::Int(ty.width()));
    let mut body = String::new();
    for (at, ty) in operands.iter().enumerate() {
        body += &format!("%c{at} = arith.constant {at} : index\n");
        body += &format!("%w{at} = memref.load %table[%i, %c{at}] : {table}\n");
        body += &cast(&format!("b{at}"), wide, word(ty), &format!("w{at}"));
        body += &cast(&format!("x{at}"), word(ty), *ty, &format!("b{at}"));
    }
    let Spelling { name, attribute } = Spelling::op(*op, operands[0], *result);
    let attribute = attribute.map_or(String::new(), |(name, value)| format!("{name} = {value}"));
    let arguments = (0..operands.len()).map(|at| format!("%x{at}")).join(", ");
    let types = operands.iter().join(", ");
    body += &format!("%y = \"{name}\"({arguments}) {{{attribute}}} : ({types}) -> {result}\n");
    body += &(cast("b", *result, word(result), "y") + &cast("w", word(result), wide, "b"));
    format!(
        "memref.global @t{number} : {table} = dense<[{}]>
        func.func @f{number}() {{
          %table = memref.get_global @t{number} : {table}
          %first = arith.constant 0 : index
          %step = arith.constant 1 : index
          %end = arith.constant {} : index
          %half = arith.constant 64 : i128
          scf.for %i = %first to %end step %step {{
            {body}
            %shifted = arith.shrui %w, %half : i128
            %low = arith.trunci %w : i128 to i64
            %high = arith.trunci %shifted : i128 to i64
            vector.print %low : i64
            vector.print %high : i64
          }}
          return
        }}\n",
        inputs.iter().map(row).join(", "),
        inputs.len(),
    )
}

fn run(program: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    let step = |tool: &str, arguments: &[&str], input: &str| {
        fs::write(&file, input).unwrap();
        let mut command = Command::new(format!("{PREFIX}/bin/{tool}"));
        let output = command.args(arguments).arg(file.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let library = format!("--shared-libs={PREFIX}/lib/libmlir_c_runner_utils.so");
    step(
        "mlir-runner",
        &["--entry-point-result=void", &library],
        &step("mlir-opt", &LOWERING, program),
    )
}
