//! Runs programs with `mlir-runner`.

use crate::{
    frame::{Frame, Observed},
    input::Input,
    module,
    passes::{self, section},
    tools::{Failure, Outcome, batch, execute, optimize},
    types::Signature,
};
use indexmap::IndexSet;
use itertools::Itertools;
use std::collections::HashMap;

/// A program, and inputs of one shape to run it on. The signature is that of its source.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Job<'a> {
    pub program: &'a str,
    pub signature: &'a Signature,
    pub inputs: &'a [Input],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build {
    Quick,
    /// Each op of the function's body is lowered on its own. Otherwise a lowering folds ops into
    /// each other, and makes the very mistakes that hec finds in `canonicalize`.
    Careful,
}

/// `-O0` leaves the code generator at `-O2`, which takes most of the time.
const QUICK: [&str; 4] = [
    "--opt-bisect-limit=0",
    "--opt-bisect-verbose=false",
    "--optimize-regalloc=false",
    "--regalloc=fast",
];

/// For each job, what each of its runs leaves.
pub fn run(jobs: &[Job], build: Build) -> Vec<Outcome<Vec<Observed>>> {
    let programs = jobs.iter().map(|job| job.program).unique().collect_vec();
    let lowered = batch(&programs, &|programs| lower(programs, build));
    let lowered = lowered.into_iter().map(|program| program.and_then(only_llvm));
    let lowered: HashMap<_, _> = programs.into_iter().zip(lowered).collect();
    let compiled = |job: &Job<'_>| lowered[job.program].as_deref();
    let ready = jobs.iter().filter_map(|job| Some(Job { program: compiled(job).ok()?, ..*job }));
    let ready: IndexSet<_> = ready.collect();
    let runs = batch(&ready.iter().copied().collect_vec(), &|jobs| run_lowered(jobs, build));
    let result = |job: &Job| {
        let job = Job { program: compiled(job).map_err(Failure::clone)?, ..*job };
        runs[ready.get_index_of(&job).expect("it was run")].clone()
    };
    jobs.iter().map(result).collect()
}

fn lower(programs: &[&str], build: Build) -> Outcome<Vec<String>> {
    // Bufferization asks for this promise, though it has nothing left to do round such an op.
    let mut text = module::join(programs).lines().map(restricted).join("\n");
    if build == Build::Careful {
        text = shielded(&optimize(&text, &["--mlir-print-op-generic"], 20)?);
    }
    let steps = section("native").into_iter().filter_map(|line| {
        let (words, pass) = line.split_once(" => ").unwrap_or(("", line));
        words.split(' ').any(|word| text.contains(word)).then(|| pass.to_owned())
    });
    let pipeline = format!("--pass-pipeline={}", passes::spell(&steps.collect_vec()));
    Ok(module::split(&optimize(&text, &[&pipeline], 20)?))
}

fn restricted(line: &str) -> String {
    match line.contains("bufferization.to_tensor") && !line.contains("restrict") {
        true => line.replacen(" : ", " restrict : ", 1),
        false => line.to_owned(),
    }
}

/// Passes each result at the top of a function through a region, which no folder looks into.
fn shielded(generic: &str) -> String {
    let shield = |line: &str| {
        let (name, op) = line.strip_prefix("    %")?.split_once(" = ")?;
        let ty = op.rsplit_once(") -> ")?.1;
        // tosa needs to see its shapes, zero points and shifts.
        let is_needed = op.contains("const") && ty.starts_with("tensor<1xi");
        let is_plain = !name.contains(':') && !op.ends_with('{') && !op.starts_with("\"llvm.");
        (is_plain && !is_needed && !ty.contains('!')).then(|| {
            format!(
                "%bare{name} = {op}
                 %{name} = scf.execute_region -> {ty} {{ scf.yield %bare{name} : {ty} }}"
            )
        })
    };
    generic.lines().map(|line| shield(line).unwrap_or(line.to_owned())).join("\n")
}

fn only_llvm(program: String) -> Outcome<String> {
    let is_left = |line: &&str| {
        let op = line.trim_start();
        let op = if op.starts_with('%') { op.split_once(" = ").map_or(op, |it| it.1) } else { op };
        let op = op.trim_start_matches('"');
        op.split([' ', '('])
            .next()
            .is_some_and(|name| name.contains('.') && !name.starts_with("llvm."))
    };
    match program.lines().find(is_left) {
        Some(line) => Err(Failure::new(format!("MLIR does not lower {}", line.trim()))),
        None => Ok(program),
    }
}

fn run_lowered(jobs: &[Job], build: Build) -> Outcome<Vec<Vec<Observed>>> {
    let frames =
        jobs.iter().map(|job| job.inputs.iter().map(|input| Frame::new(job.signature, input)));
    let frames = frames.map(Vec::from_iter).collect_vec();
    let memory = frames.iter().flatten().flat_map(Frame::bytes).collect_vec();
    let (mut programs, mut drivers, mut calls) = (IndexSet::new(), IndexSet::new(), String::new());
    for (at, (job, frames)) in jobs.iter().zip(&frames).enumerate() {
        let program = programs.insert_full(job.program).0;
        let driver = drivers.insert_full(frames[0].driver()).0;
        calls += &format!(
            "%driver{at} = llvm.mlir.addressof @driver{driver} : !llvm.ptr
             %f{at} = llvm.mlir.addressof @f.{program} : !llvm.ptr
             %count{at} = llvm.mlir.constant({} : i64) : i64
             %frame{} = llvm.call @runs(%driver{at}, %f{at}, %frame{at}, %count{at})
                 : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> !llvm.ptr\n",
            frames.len(),
            at + 1
        );
    }
    // The runner compiles a wrapper for each function that is not internal.
    let mut text = module::join(&Vec::from_iter(programs)).replace("func @f.", "func internal @f.");
    for (at, body) in drivers.iter().enumerate() {
        let header = format!("@driver{at}(%f: !llvm.ptr, %frame: !llvm.ptr) -> !llvm.ptr");
        text += &format!("llvm.func internal {header} {{\n{body}\n}}\n");
    }
    text += include_str!("harness.mlir");
    text += &format!(
        "llvm.mlir.global internal @frames() {{alignment = 64 : i64}} : !llvm.array<{size} x i8> {{
           %zeros = llvm.mlir.zero : !llvm.array<{size} x i8>
           llvm.return %zeros : !llvm.array<{size} x i8>
         }}
         llvm.func @main() {{
           %frame0 = llvm.mlir.addressof @frames : !llvm.ptr
           %size = llvm.mlir.constant({size} : i64) : i64
           llvm.call @take(%frame0, %size) : (!llvm.ptr, i64) -> ()
           {calls}
           llvm.call @give(%frame0, %size) : (!llvm.ptr, i64) -> ()
           llvm.return
         }}",
        size = memory.len()
    );
    // With AVX-512, LLVM 22 cannot compile a function that takes a `vector<i1>`.
    let mut flags = vec!["--mattr=-avx512f"];
    flags.extend(QUICK.iter().filter(|_| build == Build::Quick));
    let memory = execute(&text, &flags, &memory)?;
    let mut rest = &memory[jobs.len()..];
    let mut observe = |frame: &Frame| {
        frame.observe(rest.split_off(..frame.size()).expect("all frames are written"))
    };
    Ok(frames.iter().map(|frames| frames.iter().map(&mut observe).collect()).collect())
}
