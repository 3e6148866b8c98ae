//! A type as a replay takes it apart: a memref or a tensor, or neither, of elements that have lanes.
//!
//! As in the core language, a *cell* is one scalar, and its subscripts are those of its element
//! followed by those of its lane.

use crate::{
    ir::{BufferType, Name, Scalar},
    mlir::{Container, StatedType, Strides},
};
use itertools::Itertools;
use std::fmt;

#[derive(Clone)]
pub struct Type {
    text: String,
    pub holder: Holder,
    /// That of the holder.
    pub shape: Vec<Option<i64>>,
    pub space: Option<Name>,
    /// As it is stated, which may be with a sign.
    pub element: String,
    pub lanes: Lanes,
    pub scalar: Scalar,
}

#[derive(Clone, PartialEq)]
pub enum Holder {
    Nothing,
    Tensor,
    /// With its strides, if it has them and is not row-major.
    MemRef(Option<Strides>),
}

#[derive(Clone, PartialEq)]
pub enum Lanes {
    One,
    Vector(Vec<i64>),
    Complex,
}

/// The name of a value, and its type.
#[derive(Clone)]
pub struct Typed(pub String, pub Type);

impl Type {
    /// `None` if it has no semantics.
    pub fn of(stated: &StatedType) -> Option<Type> {
        let holder = match stated.container {
            Some(Container::Tensor) => Holder::Tensor,
            Some(Container::MemRef) => {
                Holder::MemRef(stated.strides.clone().filter(|_| !stated.has_identity_layout))
            }
            _ => Holder::Nothing,
        };
        let buffer = stated.core.buffer();
        let shape = if holder == Holder::Nothing { Vec::new() } else { stated.shape.clone() };
        let lanes = buffer.map_or(&[][..], |buffer| &buffer.shape[shape.len()..]);
        let lanes = match stated.held.split('<').next()? {
            "vector" => Lanes::Vector(lanes.iter().flatten().copied().collect()),
            "complex" => Lanes::Complex,
            _ => lanes.is_empty().then_some(Lanes::One)?,
        };
        let (text, element, space) =
            (stated.to_string(), stated.held.clone(), buffer.and_then(|it| it.space.clone()));
        Some(Type { text, holder, shape, space, element, lanes, scalar: stated.core.element()? })
    }

    /// A row-major memref of scalars.
    pub fn plain(shape: &[Option<i64>], scalar: Scalar) -> Type {
        let element = scalar.to_string();
        Type::row_major(shape, element, Lanes::One, scalar)
    }

    /// The row-major memref with the cells of a buffer of the core language.
    pub fn holding(buffer: &BufferType) -> Type {
        Type::plain(&buffer.shape, buffer.element)
    }

    /// What an unranked type can be cast to, if it has this rank.
    pub fn ranked(unranked: &StatedType, rank: usize) -> Option<Type> {
        let plain = Type::row_major(
            &vec![None; rank],
            unranked.held.clone(),
            Lanes::One,
            unranked.element?,
        );
        let cells = format!("{}{}", axes(&plain.shape), plain.element);
        Some(match unranked.is_unranked_memref() {
            true => {
                let strides = vec!["?"; rank].join(", ");
                let text = format!("memref<{cells}, strided<[{strides}], offset: ?>>");
                Type { text, holder: Holder::MemRef(Some((vec![None; rank], None))), ..plain }
            }
            false => Type { text: format!("tensor<{cells}>"), holder: Holder::Tensor, ..plain },
        })
    }

    fn row_major(shape: &[Option<i64>], element: String, lanes: Lanes, scalar: Scalar) -> Type {
        let text = format!("memref<{}{element}>", axes(shape));
        Type {
            text,
            holder: Holder::MemRef(None),
            shape: shape.into(),
            space: None,
            element,
            lanes,
            scalar,
        }
    }

    /// The row-major memref of the same elements.
    pub fn as_memref(&self) -> Type {
        Type::row_major(&self.shape, self.element.clone(), self.lanes.clone(), self.scalar)
    }

    /// The row-major memref of the same cells.
    pub fn as_plain(&self) -> Type {
        let lanes = self.lane_sizes().iter().copied().map(Some);
        Type::plain(&self.shape.iter().copied().chain(lanes).collect_vec(), self.scalar)
    }

    pub fn lane_sizes(&self) -> &[i64] {
        match &self.lanes {
            Lanes::One => &[],
            Lanes::Vector(sizes) => sizes,
            Lanes::Complex => &[2],
        }
    }

    /// The element as `arith` takes it.
    pub fn signless(&self) -> String {
        let lanes = self.lane_sizes().iter().copied().map(Some).collect_vec();
        match self.lanes {
            Lanes::One => self.scalar.to_string(),
            Lanes::Vector(_) => format!("vector<{}{}>", axes(&lanes), self.scalar),
            Lanes::Complex => format!("complex<{}>", self.scalar),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn axes(shape: &[Option<i64>]) -> String {
    shape.iter().map(|size| size.map_or("?x".into(), |size| format!("{size}x"))).join("")
}
