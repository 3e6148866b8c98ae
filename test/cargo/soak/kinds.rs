//! The kinds of program, and the passes that each goes through.

use std::ops::RangeInclusive;

pub struct Kind {
    pub name: &'static str,
    /// The files of templates for its [chains](crate::chain). With none it has loop nests.
    pub ops: &'static [&'static str],
    /// What the templates' `any` may be.
    pub any: &'static [&'static str],
    /// How many programs a round has, in percent. It is less where pairs are slow.
    pub size: u64,
    /// The paragraph of `passes.txt` of which one line makes sources of the programs.
    pub preparation: &'static str,
    /// A pipeline has so many lines of each of these paragraphs.
    pub stages: &'static [(RangeInclusive<usize>, &'static str)],
}

const ARITH: &str = include_str!("ops/arith.txt");
const BUFFERIZATION: &str = include_str!("ops/bufferization.txt");
const COMPLEX: &str = include_str!("ops/complex.txt");
const CONTROL: &str = include_str!("ops/control.txt");
const INDEX: &str = include_str!("ops/index.txt");
const LINALG: &str = include_str!("ops/linalg.txt");
const MEMREF: &str = include_str!("ops/memref.txt");
const PACK: &str = include_str!("ops/pack.txt");
const TENSOR: &str = include_str!("ops/tensor.txt");
const TOSA: &str = include_str!("ops/tosa.txt");
const TRANSFER: &str = include_str!("ops/transfer.txt");
const VECTOR: &str = include_str!("ops/vector.txt");

const SCALARS: Kind =
    Kind { name: "", ops: &[], any: &["_"], size: 100, preparation: "nothing", stages: &[] };
const VECTORS: Kind = Kind { any: &["vector<$Sx_>"], ..SCALARS };
const TENSORS: Kind = Kind { any: &["tensor<$Sx_>"], ..SCALARS };

/// The seeds take these in turn.
pub const KINDS: [Kind; 15] = [
    Kind {
        name: "arith",
        ops: &[ARITH],
        any: &["_", "_", "_", "vector<2x_>"],
        stages: &[(1..=2, "scalars")],
        size: 150,
        ..SCALARS
    },
    Kind { name: "index", ops: &[INDEX, COMPLEX], stages: &[(1..=2, "index")], ..SCALARS },
    Kind {
        name: "control",
        ops: &[CONTROL, CONTROL, ARITH],
        stages: &[(1..=2, "control")],
        size: 70,
        ..SCALARS
    },
    Kind { name: "vector", ops: &[VECTOR], stages: &[(1..=2, "vector")], size: 150, ..VECTORS },
    Kind { name: "transfer", ops: &[TRANSFER], stages: &[(1..=2, "transfer")], ..VECTORS },
    Kind { name: "memref", ops: &[MEMREF], stages: &[(1..=2, "memref")], ..SCALARS },
    Kind {
        name: "tensor",
        ops: &[TENSOR, PACK],
        stages: &[(1..=2, "tensor")],
        size: 130,
        ..TENSORS
    },
    Kind { name: "linalg", ops: &[LINALG], stages: &[(1..=2, "linalg")], size: 60, ..TENSORS },
    Kind {
        name: "bufferization",
        ops: &[BUFFERIZATION, BUFFERIZATION, TENSOR],
        stages: &[(1..=1, "bufferize"), (0..=2, "buffers")],
        size: 50,
        ..TENSORS
    },
    Kind {
        name: "deallocation",
        ops: &[BUFFERIZATION],
        preparation: "to buffers",
        stages: &[(1..=1, "frees")],
        size: 30,
        ..TENSORS
    },
    Kind {
        name: "tosa",
        ops: &[TOSA],
        preparation: "tosa constants",
        stages: &[(1..=2, "tosa")],
        size: 130,
        ..TENSORS
    },
    Kind {
        name: "llvm",
        ops: &[ARITH, INDEX, CONTROL, VECTOR, MEMREF],
        any: &["_", "_", "vector<$Sx_>"],
        stages: &[(1..=1, "to llvm"), (0..=1, "llvm")],
        ..SCALARS
    },
    Kind { name: "affine loops", stages: &[(1..=3, "affine")], size: 45, ..SCALARS },
    Kind {
        name: "scf loops",
        preparation: "to scf",
        stages: &[(1..=3, "scf")],
        size: 40,
        ..SCALARS
    },
    Kind { name: "llvm loops", stages: &[(1..=1, "loops to llvm")], size: 20, ..SCALARS },
];

impl Kind {
    pub fn has_nests(&self) -> bool {
        self.ops.is_empty()
    }
}
