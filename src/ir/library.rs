//! The external functions that mean what their libraries say.

use super::{
    Effects, Flags, FloatFormat, Kind, MathFunction::*, Op, Opaque, Rounding, Scalar, Type, Value,
};

/// What a function of C's library or of MLIR's runtime does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// A function of its arguments alone, such as `expf`.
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

/// C's functions on `double`, with the op that each is and the number of its arguments.
const MATH: &[(&str, Op, usize)] = &[
    ("acos", Op::Math(Acos), 1),
    ("acosh", Op::Math(Acosh), 1),
    ("asin", Op::Math(Asin), 1),
    ("asinh", Op::Math(Asinh), 1),
    ("atan", Op::Math(Atan), 1),
    ("atan2", Op::Math(Atan2), 2),
    ("atanh", Op::Math(Atanh), 1),
    ("cbrt", Op::Math(Cbrt), 1),
    ("cos", Op::Math(Cos), 1),
    ("cosh", Op::Math(Cosh), 1),
    ("erf", Op::Math(Erf), 1),
    ("erfc", Op::Math(Erfc), 1),
    ("exp", Op::Math(Exp), 1),
    ("exp2", Op::Math(Exp2), 1),
    ("expm1", Op::Math(ExpM1), 1),
    ("log", Op::Math(Log), 1),
    ("log10", Op::Math(Log10), 1),
    ("log1p", Op::Math(Log1p), 1),
    ("log2", Op::Math(Log2), 1),
    ("rsqrt", Op::Math(Rsqrt), 1),
    ("sin", Op::Math(Sin), 1),
    ("sinh", Op::Math(Sinh), 1),
    ("tan", Op::Math(Tan), 1),
    ("tanh", Op::Math(Tanh), 1),
    ("pow", Op::Math(PowF), 2),
    ("ceil", Op::Round(Rounding::Up), 1),
    ("floor", Op::Round(Rounding::Down), 1),
    ("rint", Op::Round(Rounding::NearestEven), 1),
    ("round", Op::Round(Rounding::NearestAway), 1),
    ("roundeven", Op::Round(Rounding::NearestEven), 1),
    ("trunc", Op::Round(Rounding::TowardZero), 1),
    ("copysign", Op::CopySign, 2),
    ("fabs", Op::AbsF, 1),
    ("fma", Op::Fma, 3),
    ("fmax", Op::MaxNumF, 2),
    ("fmin", Op::MinNumF, 2),
    ("fmod", Op::RemF, 2),
    ("sqrt", Op::Sqrt, 1),
];

const COMPLEX: &str = "cabs carg ccos cexp clog conj cpow csin csqrt ctan ctanh";

const PRINTED: &str = "I8 I16 I32 I64 U64 Ind F16 BF16 F32 F64 C32 C64";

impl Library {
    /// A name such as `log` is that of a math function only if it takes and gives floats alone.
    pub fn of(name: &str, on_floats: bool) -> Option<Library> {
        let names = || MATH.iter().map(|(name, ..)| *name).chain(COMPLEX.split_whitespace());
        let is_math = |name| names().any(|known| known == name);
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

    /// The statement that a call of a declared function is, given the types of its arguments and results.
    pub fn statement(
        name: &str,
        arguments: &[Value],
        [takes, gives]: [&[&Type]; 2],
    ) -> Option<Kind> {
        if let Some(printed) = Printed::by(name) {
            let number = printed.operand().map(Type::Scalar);
            let fits = takes.iter().copied().eq(&number) && gives.is_empty();
            return fits.then(|| printed.event(arguments.first().copied()));
        }
        let find = |name, format| Some((MATH.iter().find(|(known, ..)| *known == name)?, format));
        let (&(_, op, count), format) = find(name, FloatFormat::F64)
            .or_else(|| find(name.strip_suffix('f')?, FloatFormat::F32))?;
        let ty = Type::Scalar(Scalar::Float(format));
        (takes == vec![&ty; count] && gives == [&ty]).then(|| Kind::Scalar {
            op,
            flags: Flags::empty(),
            operands: arguments.into(),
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

/// One thing that a program prints. Each is an event, whichever op or function prints it.
#[derive(Clone, Copy)]
pub enum Printed<'a> {
    /// Any integer of at most 64 bits is printed as an `i64`.
    Number {
        ty: Scalar,
        is_signed: bool,
    },
    /// A case of `vector.punctuation`.
    Mark(&'a str),
    Text(&'a str),
}

impl Printed<'_> {
    /// What the runner's function of this name prints.
    fn by(name: &str) -> Option<Printed<'static>> {
        let number = |ty, is_signed| Printed::Number { ty, is_signed };
        Some(match name.strip_prefix("print")? {
            "Open" => Printed::Mark("open"),
            "Close" => Printed::Mark("close"),
            "Comma" => Printed::Mark("comma"),
            "Newline" => Printed::Mark("newline"),
            "I64" => number(Scalar::Int(64), true),
            "U64" => number(Scalar::Int(64), false),
            "F16" => number(Scalar::Float(FloatFormat::F16), true),
            "BF16" => number(Scalar::Float(FloatFormat::BF16), true),
            "F32" => number(Scalar::Float(FloatFormat::F32), true),
            "F64" => number(Scalar::Float(FloatFormat::F64), true),
            _ => return None,
        })
    }

    /// The type in which the runner is given the number. It takes a short float as its bits.
    pub fn operand(self) -> Option<Scalar> {
        let Printed::Number { ty, .. } = self else { return None };
        Some(if ty.width() == 16 { Scalar::Int(16) } else { ty })
    }

    /// `number` is the value of a [`Printed::Number`].
    pub fn event(self, number: Option<Value>) -> Kind {
        let identity = match self {
            Printed::Number { ty, is_signed: true } => format!("print {ty}"),
            Printed::Number { ty, .. } => format!("print unsigned {ty}"),
            Printed::Mark(mark) => format!("print {mark}"),
            Printed::Text(text) => format!("print {text:?}"),
        };
        let event = Opaque::pure(identity.into(), number.as_slice());
        Kind::Opaque(Opaque { effects: Effects::Prints, ..event }.into())
    }
}
