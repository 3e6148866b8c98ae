//! Affine expressions, maps and sets.

use mlir_sys::*;

#[derive(Clone, Copy, Debug)]
pub struct AffineExpr(MlirAffineExpr);

#[derive(Clone, Copy, Debug)]
pub struct AffineMap(pub(super) MlirAffineMap);

#[derive(Clone, Copy, Debug)]
pub struct IntegerSet(pub(super) MlirIntegerSet);

/// The top of an [`AffineExpr`].
#[derive(Clone, Copy, Debug)]
pub enum AffineNode {
    Constant(i64),
    Dimension(usize),
    Symbol(usize),
    Binary(AffineOp, AffineExpr, AffineExpr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

impl AffineExpr {
    pub fn node(self) -> AffineNode {
        unsafe {
            let op = match self.0 {
                raw if mlirAffineExprIsADim(raw) => {
                    return AffineNode::Dimension(mlirAffineDimExprGetPosition(raw) as usize);
                }
                raw if mlirAffineExprIsAConstant(raw) => {
                    return AffineNode::Constant(mlirAffineConstantExprGetValue(raw));
                }
                raw if mlirAffineExprIsASymbol(raw) => {
                    return AffineNode::Symbol(mlirAffineSymbolExprGetPosition(raw) as usize);
                }
                raw if mlirAffineExprIsAAdd(raw) => AffineOp::Add,
                raw if mlirAffineExprIsAMul(raw) => AffineOp::Mul,
                raw if mlirAffineExprIsAMod(raw) => AffineOp::Mod,
                raw if mlirAffineExprIsAFloorDiv(raw) => AffineOp::FloorDiv,
                _ => AffineOp::CeilDiv,
            };
            let left = AffineExpr(mlirAffineBinaryOpExprGetLHS(self.0));
            AffineNode::Binary(op, left, AffineExpr(mlirAffineBinaryOpExprGetRHS(self.0)))
        }
    }

    /// The position of the dimension that is the whole expression.
    pub fn dimension(self) -> Option<usize> {
        match self.node() {
            AffineNode::Dimension(position) => Some(position),
            _ => None,
        }
    }
}

impl AffineMap {
    pub fn dimensions(self) -> usize {
        unsafe { mlirAffineMapGetNumDims(self.0) as usize }
    }

    /// The number of dimensions and symbols.
    pub fn inputs(self) -> usize {
        unsafe { mlirAffineMapGetNumInputs(self.0) as usize }
    }

    pub fn results(self) -> impl ExactSizeIterator<Item = AffineExpr> {
        let count = unsafe { mlirAffineMapGetNumResults(self.0) };
        (0..count).map(move |at| AffineExpr(unsafe { mlirAffineMapGetResult(self.0, at) }))
    }
}

impl IntegerSet {
    pub fn dimensions(self) -> usize {
        unsafe { mlirIntegerSetGetNumDims(self.0) as usize }
    }

    /// Each expression, and whether it must be zero rather than at least zero.
    pub fn constraints(self) -> impl Iterator<Item = (AffineExpr, bool)> {
        (0..unsafe { mlirIntegerSetGetNumConstraints(self.0) }).map(move |at| unsafe {
            let expr = AffineExpr(mlirIntegerSetGetConstraint(self.0, at));
            (expr, mlirIntegerSetIsConstraintEq(self.0, at))
        })
    }
}
