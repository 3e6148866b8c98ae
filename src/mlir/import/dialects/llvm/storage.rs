//! How values lie in memory, by LLVM's default data layout.

use crate::mlir::import::dialects::prelude::*;

/// A type that is made of scalars of one kind: arrays of a vector, of a pair of floats or of a scalar.
#[derive(Clone, PartialEq)]
pub struct Stored {
    pub element: Scalar,
    pub shape: Vec<i64>,
    /// Whether the last axis is that of a vector.
    pub has_lanes: bool,
}

/// The least part of a buffer that has an address.
#[derive(Clone, Copy, PartialEq)]
pub struct Unit {
    pub element: Scalar,
    /// A vector that is padded or packs its bits is one unit, and the buffer's last axis.
    pub lanes: Option<i64>,
    pub bytes: i64,
}

impl Stored {
    pub fn of(ty: api::Type) -> Option<Stored> {
        if let Some(element) = ty.scalar() {
            return Some(Stored { element, shape: Vec::new(), has_lanes: false });
        }
        let (length, inner) = match ty.container() {
            Some(Container::Vector) => {
                let (element, shape) = (ty.element()?.scalar()?, ty.shape());
                let shape = shape.into_iter().collect::<Option<Vec<_>>>()?;
                return (shape.len() == 1).then_some(Stored { element, shape, has_lanes: true });
            }
            _ if ty.is_struct() => {
                let (a, b) = ty.members()?.into_iter().collect_tuple()?;
                (a == b && a.scalar()?.is_float()).then_some((2, a))?
            }
            _ => ty.array()?,
        };
        let mut stored = Stored::of(inner)?;
        stored.shape.insert(0, length);
        stored.shape.iter().try_fold(1 << 8, |bytes: i64, size| bytes.checked_mul(*size))?;
        Some(stored)
    }

    /// An element of a memref whose type has this many axes. Its own axes follow those.
    pub fn element_of(ty: &BufferType, rank: usize) -> Option<Stored> {
        let shape = ty.shape.get(rank..)?.iter().copied().collect::<Option<Vec<_>>>()?;
        Some(Stored { element: ty.element, has_lanes: !shape.is_empty(), shape })
    }

    pub fn unit(&self) -> Unit {
        let (element, bits) = (self.element, i64::from(self.element.width()));
        let scalar = Unit { element, lanes: None, bytes: bytes_for(bits) };
        match self.lanes() {
            Some(lanes)
                if bytes_for(lanes * bits) * 8 != lanes * bits || scalar.bytes * 8 != bits =>
            {
                Unit { element, lanes: Some(lanes), bytes: bytes_for(lanes * bits) }
            }
            _ => scalar,
        }
    }

    /// The axes that count units.
    pub fn axes(&self) -> &[i64] {
        &self.shape[..self.shape.len() - usize::from(self.unit().lanes.is_some())]
    }

    pub fn units(&self) -> i64 {
        self.axes().iter().product()
    }

    pub fn bytes(&self) -> i64 {
        self.units() * self.unit().bytes
    }

    /// What an access assumes unless it states an alignment.
    pub fn alignment(&self) -> i64 {
        bytes_for(self.lanes().unwrap_or(1) * i64::from(self.element.width()))
    }

    /// The type of a vector of these cells, or else of a memref.
    pub fn buffer(&self, by_value: bool) -> BufferType {
        let shape = self.shape.iter().copied().map(Some).collect();
        BufferType { element: self.element, shape, by_value, layout: None, space: None }
    }

    pub fn sizes(&self) -> Vec<Expr> {
        self.shape.iter().copied().map(Expr::constant).collect()
    }

    fn lanes(&self) -> Option<i64> {
        self.shape.last().copied().filter(|_| self.has_lanes)
    }
}

impl Unit {
    /// An `index` lies in memory as an `i64` does.
    pub fn matches(self, other: Unit) -> bool {
        (self.element.machine(), self.lanes) == (other.element.machine(), other.lanes)
    }
}

fn bytes_for(bits: i64) -> i64 {
    (bits as u64).div_ceil(8).next_power_of_two() as i64
}
