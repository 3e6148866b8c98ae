//! Affine expressions, maps and sets.

use super::{AffineExpr, AffineMap};
use mlir_sys::*;
use std::marker::PhantomData;

#[derive(Clone, Copy)]
pub struct IntegerSet<'a>(pub(super) MlirIntegerSet, pub(super) PhantomData<AffineExpr<'a>>);

/// The top of an [`AffineExpr`].
#[derive(Clone, Copy)]
pub enum AffineNode<'a> {
    Constant(i64),
    Dimension(usize),
    Symbol(usize),
    Binary(AffineOp, AffineExpr<'a>, AffineExpr<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

pub trait ReadAffineExpr<'a>: Into<AffineExpr<'a>> {
    fn node(self) -> AffineNode<'a> {
        let expr = self.into();
        let op = match expr {
            _ if expr.is_dim() => return AffineNode::Dimension(expr.dim_position()),
            _ if expr.is_constant() => return AffineNode::Constant(expr.constant_value()),
            _ if expr.is_symbol() => return AffineNode::Symbol(expr.symbol_position()),
            _ if expr.is_add() => AffineOp::Add,
            _ if expr.is_mul() => AffineOp::Mul,
            _ if expr.is_mod() => AffineOp::Mod,
            _ if expr.is_floor_div() => AffineOp::FloorDiv,
            _ => AffineOp::CeilDiv,
        };
        AffineNode::Binary(op, expr.lhs(), expr.rhs())
    }

    /// The position of the dimension that is the whole expression.
    fn dimension(self) -> Option<usize> {
        let expr = self.into();
        expr.is_dim().then(|| expr.dim_position())
    }
}

pub trait ReadAffineMap<'a>: Into<AffineMap<'a>> {
    fn results(self) -> impl ExactSizeIterator<Item = AffineExpr<'a>> {
        let map = self.into();
        (0..map.result_count()).map(move |at| map.result(at).expect("it was counted"))
    }
}

impl<'a> ReadAffineExpr<'a> for AffineExpr<'a> {}
impl<'a> ReadAffineMap<'a> for AffineMap<'a> {}

impl<'a> IntegerSet<'a> {
    pub fn dim_count(self) -> usize {
        unsafe { mlirIntegerSetGetNumDims(self.0) as usize }
    }

    /// Each expression, and whether it must be zero rather than at least zero.
    pub fn constraints(self) -> impl Iterator<Item = (AffineExpr<'a>, bool)> {
        (0..unsafe { mlirIntegerSetGetNumConstraints(self.0) }).map(move |at| unsafe {
            let expr = AffineExpr::from_raw(mlirIntegerSetGetConstraint(self.0, at));
            (expr, mlirIntegerSetIsConstraintEq(self.0, at))
        })
    }
}
