//! Builtin types.

use super::{AffineMap, Attribute, handle, nullable};
use crate::ir::{FloatFormat, Scalar};
use mlir_sys::*;

handle!(Type(MlirType), mlirTypePrint);

/// The kinds of ranked shaped types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    MemRef,
    Tensor,
    Vector,
}

impl Type {
    /// `index`, a signless integer of at least one bit, or one of the common float formats.
    pub fn scalar(self) -> Option<Scalar> {
        let formats: [(unsafe extern "C" fn(MlirType) -> bool, _); 4] = [
            (mlirTypeIsAF32, FloatFormat::F32),
            (mlirTypeIsAF64, FloatFormat::F64),
            (mlirTypeIsAF16, FloatFormat::F16),
            (mlirTypeIsABF16, FloatFormat::BF16),
        ];
        unsafe {
            if mlirTypeIsAIndex(self.0) {
                Some(Scalar::Index)
            } else if mlirTypeIsAInteger(self.0) && mlirIntegerTypeIsSignless(self.0) {
                Some(mlirIntegerTypeGetWidth(self.0)).filter(|width| *width > 0).map(Scalar::Int)
            } else {
                formats.iter().find(|(is, _)| is(self.0)).map(|(_, format)| Scalar::Float(*format))
            }
        }
    }

    pub fn is_complex(self) -> bool {
        unsafe { mlirTypeIsAComplex(self.0) }
    }

    /// The kind of a ranked type that is neither scalable nor has an encoding.
    pub fn container(self) -> Option<Container> {
        unsafe {
            if mlirTypeIsAMemRef(self.0) {
                Some(Container::MemRef)
            } else if mlirTypeIsARankedTensor(self.0) {
                mlirRankedTensorTypeGetEncoding(self.0).ptr.is_null().then_some(Container::Tensor)
            } else {
                let fixed = mlirTypeIsAVector(self.0) && !mlirVectorTypeIsScalable(self.0);
                fixed.then_some(Container::Vector)
            }
        }
    }

    pub fn element(self) -> Option<Type> {
        unsafe { mlirTypeIsAShaped(self.0).then(|| Type(mlirShapedTypeGetElementType(self.0))) }
    }

    /// The static sizes of a ranked type. Any other type has no axes.
    pub fn shape(self) -> Vec<Option<i64>> {
        unsafe {
            let ranked = mlirTypeIsAShaped(self.0) && mlirShapedTypeHasRank(self.0);
            let rank = if ranked { mlirShapedTypeGetRank(self.0) as isize } else { 0 };
            (0..rank).map(|axis| known(mlirShapedTypeGetDimSize(self.0, axis))).collect()
        }
    }

    /// Whether this is a ranked memref in row-major order, without an offset.
    pub fn has_identity_layout(self) -> bool {
        unsafe {
            mlirTypeIsAMemRef(self.0)
                && !mlirAttributeIsAStridedLayout(mlirMemRefTypeGetLayout(self.0))
                && mlirAffineMapIsIdentity(mlirMemRefTypeGetAffineMap(self.0))
        }
    }

    /// The memory space of a ranked memref, unless it is the default.
    pub fn memory_space(self) -> Option<Attribute> {
        (self.container() == Some(Container::MemRef)).then_some(())?;
        nullable!(Attribute, mlirMemRefTypeGetMemorySpace(self.0))
    }

    /// The layout of a ranked memref.
    pub fn layout_map(self) -> Option<AffineMap> {
        let map = || AffineMap(unsafe { mlirMemRefTypeGetAffineMap(self.0) });
        (self.container() == Some(Container::MemRef)).then(map)
    }

    /// The static strides and offset of a memref whose layout is strided.
    pub fn strides(self) -> Option<(Vec<Option<i64>>, Option<i64>)> {
        let (mut strides, mut offset) = (vec![0; self.shape().len()], 0);
        let strided = self.container() == Some(Container::MemRef)
            && unsafe {
                mlirMemRefTypeGetStridesAndOffset(self.0, strides.as_mut_ptr(), &mut offset)
            }
            .value
                != 0;
        strided.then(|| (strides.into_iter().map(known).collect(), known(offset)))
    }

    /// The inputs of a function type.
    pub fn inputs(self) -> impl Iterator<Item = Type> {
        let is_function = unsafe { mlirTypeIsAFunction(self.0) };
        let count = if is_function { unsafe { mlirFunctionTypeGetNumInputs(self.0) } } else { 0 };
        (0..count).map(move |at| Type(unsafe { mlirFunctionTypeGetInput(self.0, at) }))
    }

    /// The results of a function type.
    pub fn results(self) -> impl Iterator<Item = Type> {
        let is_function = unsafe { mlirTypeIsAFunction(self.0) };
        let count = if is_function { unsafe { mlirFunctionTypeGetNumResults(self.0) } } else { 0 };
        (0..count).map(move |at| Type(unsafe { mlirFunctionTypeGetResult(self.0, at) }))
    }
}

/// `None` for the number by which MLIR marks a size, stride or offset as dynamic.
pub(super) fn known(number: i64) -> Option<i64> {
    unsafe { mlirShapedTypeIsStaticSize(number) }.then_some(number)
}
