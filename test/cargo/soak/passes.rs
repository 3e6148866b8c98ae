//! Random compositions of upstream's passes.

use crate::tools::{Outcome, module, run};
use itertools::Itertools;
use proptest::{collection::vec, prelude::*, sample::select};

/// In each of these, `#` stands for a small factor.
const AFFINE: &[&str] = &[
    "affine-loop-tile{tile-size=#}",
    "affine-loop-tile{tile-size=# separate}",
    "affine-loop-unroll{unroll-factor=#}",
    "affine-loop-unroll{unroll-factor=-1}",
    "affine-loop-unroll-jam{unroll-jam-factor=#}",
    "affine-loop-fusion",
    "affine-loop-fusion{mode=producer maximal}",
    "affine-loop-fusion{mode=sibling}",
    "affine-scalrep",
    "affine-loop-invariant-code-motion",
    "affine-loop-normalize",
    "affine-loop-normalize{promote-single-iter}",
    "affine-loop-coalescing",
    "affine-parallelize",
    "affine-simplify-structures",
    "affine-data-copy-generate{generate-dma=false fast-mem-space=0}",
    "affine-super-vectorize{virtual-vector-size=#}",
    "affine-fold-memref-alias-ops",
];

const SCF: &[&str] = &[
    "scf-for-loop-peeling",
    "scf-for-loop-peeling{peel-front}",
    "scf-for-loop-range-folding",
    "scf-for-loop-specialization",
    "scf-for-to-while",
    "scf-parallel-loop-fusion",
    "scf-parallel-loop-tiling{parallel-loop-tile-sizes=#}",
    "test-loop-unrolling{unroll-factor=#}",
    "affine-loop-coalescing",
    "fold-memref-alias-ops",
    "expand-strided-metadata",
];

const TENSORS: &[&str] = &[
    "linalg-generalize-named-ops",
    "linalg-fuse-elementwise-ops",
    "eliminate-empty-tensors",
    "fold-tensor-subset-ops",
];

const TOSA: &[&str] = &[
    "canonicalize",
    "tosa-layerwise-constant-fold",
    "tosa-optional-decompositions",
    "tosa-reduce-transposes",
];

/// After each of these, fewer tosa ops are left.
pub const FROM_TOSA: [&str; 4] = [
    "tosa-to-linalg-named",
    "tosa-to-linalg",
    "tosa-to-arith{include-apply-rescale}",
    "tosa-to-tensor",
];

const BUFFERS: &[&str] = &[
    "buffer-hoisting",
    "buffer-loop-hoisting",
    "buffer-deallocation-simplification",
    "optimize-allocation-liveness",
    "convert-linalg-to-loops",
    "expand-strided-metadata",
];

const BUFFERIZE: &str = "one-shot-bufferize";
const DEALLOCATE: &str = "ownership-based-buffer-deallocation";

/// What the sources of a round are written in.
#[derive(Clone, Copy)]
pub enum Level {
    Affine,
    Scf,
    Tosa,
    Tensors,
    /// Bufferized, and with frees.
    Buffers,
}

impl Level {
    /// The passes that make a source of a program.
    pub fn preparation(self) -> Vec<String> {
        let passes: &[&str] = match self {
            Level::Affine | Level::Tosa | Level::Tensors => &[],
            Level::Scf => &["lower-affine"],
            Level::Buffers => &[BUFFERIZE, DEALLOCATE],
        };
        passes.iter().map(|pass| pass.to_string()).collect()
    }
}

const GENERAL: &[&str] = &[
    "canonicalize",
    "canonicalize",
    "cse",
    "sccp",
    "inline",
    "loop-invariant-code-motion",
    "control-flow-sink",
    "int-range-optimizations",
    "arith-expand",
    "sroa",
    "mem2reg",
    "promote-buffers-to-stack",
];

pub fn pipeline(level: Level) -> BoxedStrategy<Vec<String>> {
    let some = |special, count| {
        let pass = (prop_oneof![2 => select(special), 1 => select(GENERAL)], 2..5u8);
        vec(pass.prop_map(|(pass, factor)| pass.replace('#', &factor.to_string())), count)
    };
    let lowering = |pass: &str, after| {
        let pass = vec![pass.to_owned()];
        let passes = some(after, 0..2).prop_map(move |after| [pass.clone(), after].concat());
        prop::option::weighted(0.2, passes).prop_map(Option::unwrap_or_default)
    };
    let only = |pass: &str| Just(vec![pass.to_owned()]).boxed();
    match level {
        Level::Affine => vec![some(AFFINE, 1..4).boxed(), lowering("lower-affine", SCF).boxed()],
        Level::Scf => vec![some(SCF, 1..4).boxed(), lowering("convert-scf-to-cf", GENERAL).boxed()],
        Level::Tosa => {
            let lowered = |count| FROM_TOSA.map(String::from)[..count].to_vec();
            vec![some(TOSA, 0..3).boxed(), (0..=FROM_TOSA.len()).prop_map(lowered).boxed()]
        }
        Level::Tensors => {
            let frees = prop_oneof![only(DEALLOCATE), some(BUFFERS, 0..2)];
            vec![some(TENSORS, 0..3).boxed(), only(BUFFERIZE), frees.boxed()]
        }
        Level::Buffers => vec![some(BUFFERS, 1..4).boxed()],
    }
    .prop_map(|parts| parts.concat())
    .boxed()
}

/// The passes as `--pass-pipeline` takes them.
pub fn spell(passes: &[String]) -> String {
    let nested = |pass: &String| match pass.as_str() {
        "inline" | BUFFERIZE => pass.clone(),
        _ => format!("func.func({pass})"),
    };
    format!("builtin.module({})", passes.iter().map(nested).format(","))
}

/// What the passes make of each function, with one op on each line.
pub fn transform(functions: &[String], passes: &[String]) -> Outcome<Vec<String>> {
    transform_module(&module(functions), passes)
}

pub fn transform_module(module: &str, passes: &[String]) -> Outcome<Vec<String>> {
    let pipeline = format!("--pass-pipeline={}", spell(passes));
    let flags = [&pipeline, "--mlir-print-local-scope", "--mlir-disable-threading"];
    let output = run("mlir-opt", &flags, module, &[0])?;
    let function = |text: &str| {
        let (_, rest) = text.split_once('(')?;
        Some(format!("func.func @f({}\n}}\n", rest.split_once("\n  }\n")?.0.replace("\n  ", "\n")))
    };
    let functions = output.split("func.func @f").skip(1).map(function);
    functions.collect::<Option<_>>().ok_or(output)
}
