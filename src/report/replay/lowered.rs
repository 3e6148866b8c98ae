//! Calls between the replay and functions of the `llvm` dialect.
//!
//! Each goes through the address of the callee, as a call with the types that the function had.
//! MLIR's own lowering then spreads the descriptors and packs the results.

use super::{
    body::Body,
    types::{Type, Typed},
};
use crate::mlir::{StatedType, Symbol};
use itertools::Itertools;

const POINTER: &str = "!llvm.ptr";

/// How a function takes and gives the values of a signature.
#[derive(Clone, Copy, PartialEq)]
pub enum Convention {
    /// As they are.
    Func,
    Descriptors,
    BarePointers,
}

impl Convention {
    /// That of a function which has this signature, or was lowered from it.
    pub fn of(function: &Symbol, signature: &[Vec<StatedType>; 2]) -> Option<Convention> {
        let pointers =
            |all: &[Vec<StatedType>; 2]| all.concat().iter().join(" ").matches("ptr").count();
        let memrefs = signature.iter().flatten().filter(|ty| ty.core.is_memref()).count();
        // A descriptor has two pointers.
        let is_bare =
            memrefs > 0 && pointers(&function.signature()?) == pointers(signature) + memrefs;
        Some(match is_bare {
            _ if !function.is_lowered() => Convention::Func,
            true => Convention::BarePointers,
            false => Convention::Descriptors,
        })
    }

    fn is_bare(self, ty: &StatedType) -> bool {
        self == Convention::BarePointers && ty.core.is_memref()
    }

    /// The types in which values are passed.
    pub fn types(self, types: &[StatedType]) -> Vec<String> {
        types
            .iter()
            .map(|ty| if self.is_bare(ty) { POINTER.into() } else { ty.to_string() })
            .collect()
    }

    pub fn function_type(self, signature: &[Vec<StatedType>; 2]) -> String {
        let [arguments, results] = signature.each_ref().map(|types| self.types(types).join(", "));
        format!("({arguments}) -> ({results})")
    }

    pub fn call(
        self,
        body: &mut Body,
        callee: &str,
        signature: &[Vec<StatedType>; 2],
        arguments: &[String],
    ) -> Option<Vec<String>> {
        let (ty, arguments) =
            (self.function_type(signature), self.pass(body, arguments, &signature[0]).join(", "));
        let call = match self {
            Convention::Func => format!("func.call {callee}"),
            _ => {
                let address = body.define(format!("llvm.mlir.addressof {callee} : {POINTER}"));
                format!("func.call_indirect {}", body.recast(&address, POINTER, &ty))
            }
        };
        let results = body.define_all(signature[1].len(), format!("{call}({arguments}) : {ty}"));
        self.receive(body, &results, &signature[1])
    }

    pub fn pass(self, body: &mut Body, values: &[String], types: &[StatedType]) -> Vec<String> {
        let pass = |(value, ty): (&String, &StatedType)| {
            if !self.is_bare(ty) {
                return value.clone();
            }
            let address = body
                .define(format!("memref.extract_aligned_pointer_as_index {value} : {ty} -> index"));
            let address = body.define(format!("arith.index_cast {address} : index to i64"));
            body.define(format!("llvm.inttoptr {address} : i64 to {POINTER}"))
        };
        values.iter().zip(types).map(pass).collect()
    }

    /// The inverse of [`pass`](Self::pass).
    pub fn receive(
        self,
        body: &mut Body,
        values: &[String],
        types: &[StatedType],
    ) -> Option<Vec<String>> {
        let receive = |(value, ty): (&String, &StatedType)| match self.is_bare(ty) {
            true => Some(memref_at(body, value, Type::of(ty)?)?.0),
            false => Some(value.clone()),
        };
        values.iter().zip(types).map(receive).collect()
    }
}

/// The row-major memref of a static shape that starts at a pointer.
pub fn memref_at(body: &mut Body, pointer: &str, ty: Type) -> Option<Typed> {
    const DESCRIPTOR: &str = "!llvm.struct<(ptr, ptr, i64)>";
    let sizes = ty.shape.iter().copied().collect::<Option<Vec<_>>>()?;
    let empty = body.define(format!("llvm.mlir.zero : {DESCRIPTOR}"));
    let descriptor = (0..2).fold(empty, |fields, at| {
        body.define(format!("llvm.insertvalue {pointer}, {fields}[{at}] : {DESCRIPTOR}"))
    });
    let cell = format!("memref<{}>", ty.element);
    let first = body.recast(&descriptor, DESCRIPTOR, &cell);
    let strides =
        Vec::from_iter((1..=sizes.len()).map(|axis| sizes[axis..].iter().product::<i64>()));
    let layout = format!("offset: [0], sizes: {sizes:?}, strides: {strides:?}");
    Some(Typed(
        body.define(format!("memref.reinterpret_cast {first} to {layout} : {cell} to {ty}")),
        ty,
    ))
}

/// Each name with its type.
pub fn parameters(names: &[String], types: &[String]) -> Vec<String> {
    names.iter().zip(types).map(|(name, ty)| format!("{name}: {ty}")).collect()
}

/// The header of an `llvm.func`, which has at most one result.
pub fn header(name: &str, parameters: &[String], results: &[StatedType]) -> String {
    let result = results.iter().map(|ty| format!(" -> {ty}")).join("");
    format!("llvm.func {name}({}){result}", parameters.join(", "))
}

/// Defines a lowered declaration as a call of a `func.func` of type `ty`.
pub fn forward(declaration: &Symbol, name: &str, callee: &str, ty: &str) -> Option<String> {
    let (signature, mut body) = (declaration.signature()?, Body::default());
    let [arguments, results] = signature.each_ref().map(|types| Convention::Func.types(types));
    let names = Vec::from_iter(arguments.iter().map(|_| body.name()));
    let function = body.define(format!("func.constant {callee} : {ty}"));
    let address = body.recast(&function, ty, POINTER);
    let own = Convention::Func.function_type(&signature);
    let call = format!("llvm.call {address}({}) : {POINTER}, {own}", names.join(", "));
    let given = body.define_all(results.len(), call);
    body.terminate("llvm.return", &given, &results);
    Some(body.finish(&header(name, &parameters(&names, &arguments), &signature[1])))
}
