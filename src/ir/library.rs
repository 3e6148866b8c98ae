//! The external functions that mean what their libraries say.

/// What a function of C's library or of MLIR's runtime does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// A function of its scalar arguments alone, such as `expf`.
    Math,
    /// One of those that shows the sign of a NaN.
    CopySign,
    /// Prints or reads the clock. It writes nothing, and keeps no buffer.
    Observes,
    /// Allocates or copies through pointers.
    Memory,
    Frees,
    Ends,
}

const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp \
    exp2 expm1 fabs floor fma fmax fmin fmod log log10 log1p log2 pow rint round roundeven rsqrt sin \
    sinh sqrt tan tanh trunc cabs carg ccos cexp clog conj cpow csin csqrt ctan ctanh";

const PRINTED: &str = "I8 I16 I32 I64 U64 Ind F16 BF16 F32 F64 C32 C64";

impl Library {
    /// A name such as `log` is that of a math function only if it takes and gives floats alone.
    pub fn of(name: &str, on_floats: bool) -> Option<Library> {
        let is_math = |name| MATH.split_whitespace().any(|known| known == name);
        Some(match name {
            "abort" => Library::Ends,
            "free" => Library::Frees,
            "malloc" | "aligned_alloc" | "memrefCopy" => Library::Memory,
            "rtclock" => Library::Observes,
            _ if name.strip_prefix("print").is_some_and(is_printed) => Library::Observes,
            "copysign" | "copysignf" if on_floats => Library::CopySign,
            _ if on_floats && (is_math(name) || name.strip_suffix('f').is_some_and(is_math)) => {
                Library::Math
            }
            _ => return None,
        })
    }

    /// Whether it looks at nothing but what it is given, and changes no memory.
    pub fn only_reads(self) -> bool {
        matches!(self, Library::Math | Library::CopySign | Library::Observes)
    }

    pub fn returns(self) -> bool {
        self != Library::Ends
    }
}

/// Whether the runner has a function of this name after `print`.
fn is_printed(what: &str) -> bool {
    let containers = ["MemrefShape", "Memref0d", "Memref1d", "Memref2d", "Memref3d", "Memref4d"];
    let mut containers = containers.into_iter().chain(["Memref", ""]);
    let element = containers.find_map(|container| what.strip_prefix(container));
    ["Open", "Close", "Comma", "Newline", "String", "Flops"].contains(&what)
        || PRINTED.split_whitespace().any(|known| Some(known) == element)
}
