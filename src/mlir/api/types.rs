//! Builtin types.

use super::{Address, AffineMap, Attribute, Type, printed_name};
use crate::ir::{FloatFormat, Scalar, SmallFloat};
use melior::ir::{
    attribute::AttributeLike,
    r#type::{FunctionType, IntegerType, MemRefType, RankedTensorType, TypeLike},
};
use mlir_sys::*;

/// The kinds of ranked shaped types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    MemRef,
    Tensor,
    Vector,
}

/// The strides and the offset of a memref, with `None` where one is dynamic.
pub type Strides = (Vec<Option<i64>>, Option<i64>);

pub trait ReadType<'a>: Into<Type<'a>> + Copy {
    fn address(self) -> Address {
        Address(self.into().to_raw().ptr.addr())
    }

    /// As MLIR prints it, which for an unregistered dialect need not be UTF-8.
    fn text(self) -> String {
        printed_name(|write, data| unsafe { mlirTypePrint(self.into().to_raw(), write, data) })
    }

    /// `index`, an integer of at least one bit, or a float other than `tf32`, `f80` and `f128`.
    fn scalar(self) -> Option<Scalar> {
        let ty = self.into();
        Some(match ty {
            _ if ty.is_index() => Scalar::Index,
            _ if ty.is_integer() => {
                let integer = IntegerType::try_from(ty).ok()?;
                Scalar::Int(Some(integer.width()).filter(|width| *width > 0)?)
            }
            _ if ty.is_f32() => Scalar::Float(FloatFormat::F32),
            _ if ty.is_f64() => Scalar::Float(FloatFormat::F64),
            _ if ty.is_f16() => Scalar::Float(FloatFormat::F16),
            _ if ty.is_bf16() => Scalar::Float(FloatFormat::BF16),
            _ if ty.is_float() => Scalar::Float(FloatFormat::Small(SmallFloat::named(&ty.text())?)),
            _ => return None,
        })
    }

    /// The type of the parts of a complex number of floats.
    fn part(self) -> Option<Scalar> {
        let ty = self.into();
        let part = || unsafe { Type::from_raw(mlirComplexTypeGetElementType(ty.to_raw())) };
        ty.is_complex()
            .then(part)?
            .scalar()
            .filter(|part| part.is_float() && part.small().is_none())
    }

    /// Whether it is, or holds, an integer type that says so. Only some ops care.
    fn is_unsigned(self) -> bool {
        let ty = self.element().unwrap_or(self.into());
        ty.is_integer() && IntegerType::try_from(ty).is_ok_and(|ty| ty.is_unsigned())
    }

    /// The kind of a ranked type that is neither scalable nor has an encoding.
    fn container(self) -> Option<Container> {
        let ty = self.into();
        if ty.is_mem_ref() {
            Some(Container::MemRef)
        } else if ty.is_ranked_tensor() {
            RankedTensorType::try_from(ty).ok()?.encoding().is_none().then_some(Container::Tensor)
        } else {
            (ty.is_vector() && !ty.is_scalable()).then_some(Container::Vector)
        }
    }

    fn is_scalable(self) -> bool {
        self.into().is_vector() && unsafe { mlirVectorTypeIsScalable(self.into().to_raw()) }
    }

    /// Whether the size of an axis is `vscale` times that of the [shape](Self::shape).
    fn scales(self, axis: usize) -> bool {
        self.is_scalable()
            && axis < self.shape().len()
            && unsafe { mlirVectorTypeIsDimScalable(self.into().to_raw(), axis as isize) }
    }

    fn is_unranked(self) -> bool {
        self.into().is_unranked_tensor() || self.into().is_unranked_mem_ref()
    }

    /// melior has no type for a vector, or for any shaped type.
    fn element(self) -> Option<Type<'a>> {
        let ty = self.into();
        ty.is_shaped().then(|| unsafe { Type::from_raw(mlirShapedTypeGetElementType(ty.to_raw())) })
    }

    /// The static sizes of a ranked type. Any other type has no axes.
    fn shape(self) -> Vec<Option<i64>> {
        let raw = self.into().to_raw();
        unsafe {
            let ranked = mlirTypeIsAShaped(raw) && mlirShapedTypeHasRank(raw);
            let rank = if ranked { mlirShapedTypeGetRank(raw) as isize } else { 0 };
            (0..rank).map(|axis| known(mlirShapedTypeGetDimSize(raw, axis))).collect()
        }
    }

    /// Whether this is a ranked memref in row-major order, without an offset.
    fn has_identity_layout(self) -> bool {
        memref(self.into())
            .is_some_and(|ty| !ty.layout().is_strided_layout() && ty.affine_map().is_identity())
    }

    /// The memory space of a ranked memref, unless it is the default.
    fn memory_space(self) -> Option<Attribute<'a>> {
        memref(self.into())?.memory_space()
    }

    /// The layout of a ranked memref.
    fn layout_map(self) -> Option<AffineMap<'a>> {
        Some(memref(self.into())?.affine_map())
    }

    /// `None` unless this is a memref whose layout is strided, which melior does not tell.
    fn strides(self) -> Option<Strides> {
        let raw = memref(self.into())?.to_raw();
        let (mut strides, mut offset) = (vec![0; self.shape().len()], 0);
        let found =
            unsafe { mlirMemRefTypeGetStridesAndOffset(raw, strides.as_mut_ptr(), &mut offset) };
        (found.value != 0).then(|| (strides.into_iter().map(known).collect(), known(offset)))
    }

    /// The inputs and the results of a function type.
    fn signature(self) -> Option<[Vec<Type<'a>>; 2]> {
        let ty = FunctionType::try_from(self.into()).ok()?;
        let inputs = (0..ty.input_count()).flat_map(|at| ty.input(at));
        Some([inputs.collect(), (0..ty.result_count()).flat_map(|at| ty.result(at)).collect()])
    }
}

impl<'a> ReadType<'a> for Type<'a> {}

fn memref(ty: Type) -> Option<MemRefType> {
    ty.is_mem_ref().then(|| ty.try_into().ok())?
}

/// `None` for the number by which MLIR marks a size, stride or offset as dynamic.
pub(super) fn known(number: i64) -> Option<i64> {
    unsafe { mlirShapedTypeIsStaticSize(number) }.then_some(number)
}
