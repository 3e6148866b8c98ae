//! The types of the `llvm` dialect, for which melior has builders only.

use super::{Type, prelude::*};
use mlir_sys::*;

/// A longer array is not taken apart.
const MAX_MEMBERS: i64 = 1 << 12;

pub trait ReadLlvmType<'a>: Into<Type<'a>> + Copy {
    /// Whether this is a pointer in the default address space.
    fn is_pointer(self) -> bool {
        let raw = self.into().to_raw();
        unsafe { mlirTypeIsALLVMPointerType(raw) && mlirLLVMPointerTypeGetAddressSpace(raw) == 0 }
    }

    fn is_struct(self) -> bool {
        unsafe { mlirTypeIsALLVMStructType(self.into().to_raw()) }
    }

    /// The length and the element type of an array. The C API can tell neither the kind nor the length.
    fn array(self) -> Option<(i64, Type<'a>)> {
        let ty = self.into();
        let text =
            (ty.scalar().is_none() && !ty.is_shaped() && !ty.is_struct()).then(|| ty.text())?;
        let length = text.strip_prefix("!llvm.array<")?.split_once(' ')?.0.parse().ok()?;
        Some((length, unsafe { Type::from_raw(mlirLLVMArrayTypeGetElementType(ty.to_raw())) }))
    }

    /// The types of the members of an array, or of a struct that is not packed.
    fn members(self) -> Option<Vec<Type<'a>>> {
        let raw = self.into().to_raw();
        if !self.is_struct()
            || unsafe { mlirLLVMStructTypeIsOpaque(raw) || mlirLLVMStructTypeIsPacked(raw) }
        {
            let (length, element) = self.array().filter(|(length, _)| *length <= MAX_MEMBERS)?;
            return Some(vec![element; length as usize]);
        }
        let member = |at| unsafe { Type::from_raw(mlirLLVMStructTypeGetElementType(raw, at)) };
        Some((0..unsafe { mlirLLVMStructTypeGetNumElementTypes(raw) }).map(member).collect())
    }

    /// The inputs and the result of a function type that is not variadic.
    fn llvm_signature(self) -> Option<[Vec<Type<'a>>; 2]> {
        let (raw, text) = (self.into().to_raw(), self.into().text());
        (text.starts_with("!llvm.func<") && !text.ends_with("...)>")).then_some(())?;
        let input = |at| unsafe { Type::from_raw(mlirLLVMFunctionTypeGetInput(raw, at)) };
        let inputs = (0..unsafe { mlirLLVMFunctionTypeGetNumInputs(raw) }).map(input).collect();
        let result = unsafe { Type::from_raw(mlirLLVMFunctionTypeGetReturnType(raw)) };
        Some([inputs, Vec::from_iter((result.text() != "!llvm.void").then_some(result))])
    }
}

impl<'a> ReadLlvmType<'a> for Type<'a> {}
