//! The types of the core language.

use super::{Name, SmallFloat};
use std::{fmt, sync::Arc};

/// The type of a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Scalar(Scalar),
    Buffer(Arc<BufferType>),
    /// A type without semantics, as MLIR prints it. Its values can only be moved.
    Opaque(Name),
}

/// An integer or a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Int(u32),
    /// A 64-bit integer. It differs from `Int(64)` only in that it may be a [size](super::sizes).
    Index,
    Float(FloatFormat),
}

/// An IEEE 754 binary format, or a small one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatFormat {
    F16,
    BF16,
    F32,
    F64,
    /// Only `Select`, `Bitcast`, `ExtF` and `TruncF` take or give one.
    Small(SmallFloat),
}

/// A ranked memref, tensor or vector of scalars.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BufferType {
    pub element: Scalar,
    /// `None` is a size that is known only at run time.
    pub shape: Vec<Option<i64>>,
    /// A tensor or a vector. Only the op that allocates it stores to it, before any other op sees
    /// it, so its identity cannot be observed.
    pub by_value: bool,
    /// The type as MLIR prints it, for a memref that is not row-major. Opaque ops can see a layout.
    pub layout: Option<Name>,
    /// The memory space as MLIR prints it, unless it is the default.
    pub space: Option<Name>,
}

impl Type {
    pub const INDEX: Type = Type::Scalar(Scalar::Index);

    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Type::Scalar(scalar) => Some(*scalar),
            _ => None,
        }
    }

    /// A scalar type itself, or that of a buffer's cells.
    pub fn element(&self) -> Option<Scalar> {
        self.scalar().or(self.buffer().map(|buffer| buffer.element))
    }

    /// Whether this is a tensor or a vector.
    pub fn is_value_buffer(&self) -> bool {
        self.buffer().is_some_and(|ty| ty.by_value)
    }

    pub fn is_memref(&self) -> bool {
        self.buffer().is_some_and(|ty| !ty.by_value)
    }

    pub fn buffer(&self) -> Option<&BufferType> {
        match self {
            Type::Buffer(buffer) => Some(buffer),
            _ => None,
        }
    }
}

impl Scalar {
    pub const BOOL: Scalar = Scalar::Int(1);

    pub fn width(self) -> u32 {
        match self {
            Scalar::Int(width) => width,
            Scalar::Index | Scalar::Float(FloatFormat::F64) => 64,
            Scalar::Float(FloatFormat::F32) => 32,
            Scalar::Float(FloatFormat::F16 | FloatFormat::BF16) => 16,
            Scalar::Float(FloatFormat::Small(format)) => format.width(),
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::Float(_))
    }

    pub fn small(self) -> Option<SmallFloat> {
        if let Scalar::Float(FloatFormat::Small(format)) = self { Some(format) } else { None }
    }

    /// Whether this is an integer of 1 to 64 bits, which an exact expression can stand for.
    pub fn is_narrow(self) -> bool {
        !self.is_float() && (1..=64).contains(&self.width())
    }
}

impl FloatFormat {
    /// The digits of the significand, with the hidden one.
    pub fn precision(self) -> u32 {
        match self {
            FloatFormat::F16 => 11,
            FloatFormat::BF16 => 8,
            FloatFormat::F32 => 24,
            FloatFormat::F64 => 53,
            FloatFormat::Small(format) => format.precision(),
        }
    }

    /// The least positive number that is normal.
    pub fn least_normal(self) -> f64 {
        match self {
            FloatFormat::Small(format) => format.least_normal(),
            _ => super::Bits::from(1 << (self.precision() - 1)).to_f64(self),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Scalar::Int(width) => write!(f, "i{width}"),
            Scalar::Index => f.write_str("index"),
            Scalar::Float(FloatFormat::BF16) => f.write_str("bf16"),
            Scalar::Float(FloatFormat::Small(format)) => write!(f, "{format:?}"),
            Scalar::Float(_) => write!(f, "f{}", self.width()),
        }
    }
}
