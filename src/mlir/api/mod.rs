//! What hec reads from MLIR, on top of melior. `mlir-sys` and `passes/` supply what melior lacks.
//!
//! melior puts the whole op or attribute into words when a lookup or a cast fails. That is slow,
//! and races with passes on other threads, so the functions here ask first and give an `Option`.

mod affine;
mod attribute;
pub mod elements;
mod llvm;
mod location;
mod operation;
mod types;

pub use affine::{AffineNode, AffineOp, IntegerSet};
pub use location::{Position, place};
pub use melior::ir::{AffineExpr, AffineMap, Attribute, Location, Type};
pub use operation::{Block, Operation, Region, Value};
pub use types::{Container, Strides};

/// The methods of melior's types: its own, and hec's.
pub mod prelude {
    pub use super::{
        affine::{ReadAffineExpr, ReadAffineMap},
        attribute::ReadAttribute,
        llvm::ReadLlvmType,
        location::ReadLocation,
        types::ReadType,
    };
    pub use melior::ir::{AttributeLike, TypeLike};
}

use melior::{StringRef, ir::Identifier};
use mlir_sys::{MlirStringCallback, MlirStringRef, mlirIdentifierStr};
use std::{borrow::Cow, ffi::c_void};

/// Tells objects apart for as long as they live, and gives no access to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address(usize);

/// Lends `text` to MLIR for one call.
pub fn string_ref(text: &str) -> MlirStringRef {
    StringRef::new(text).to_raw()
}

/// # Safety
/// `string` must stay valid for `'a`.
pub unsafe fn bytes<'a>(string: MlirStringRef) -> &'a [u8] {
    match string.length {
        0 => &[],
        length => unsafe { std::slice::from_raw_parts(string.data.cast(), length) },
    }
}

/// # Safety
/// `string` must stay valid for `'a`.
pub unsafe fn text<'a>(string: MlirStringRef) -> Cow<'a, str> {
    String::from_utf8_lossy(unsafe { bytes(string) })
}

/// Collects what one of MLIR's printing functions writes. Unlike melior, it takes any bytes.
pub fn printed(print: impl FnOnce(MlirStringCallback, *mut c_void)) -> String {
    String::from_utf8_lossy(&printed_bytes(print)).into_owned()
}

/// Like [`printed`], for text that stands for what was printed.
fn printed_name(print: impl FnOnce(MlirStringCallback, *mut c_void)) -> String {
    distinct(&printed_bytes(print)).into()
}

fn printed_bytes(print: impl FnOnce(MlirStringCallback, *mut c_void)) -> Vec<u8> {
    unsafe extern "C" fn append(piece: MlirStringRef, buffer: *mut c_void) {
        unsafe { (*buffer.cast::<Vec<u8>>()).extend_from_slice(bytes(piece)) }
    }
    let mut buffer = Vec::<u8>::new();
    print(Some(append), (&raw mut buffer).cast());
    buffer
}

/// Text that no other bytes give, so that it can stand for a name. What is not UTF-8 is escaped,
/// and so is what looks like such an escape.
pub fn distinct(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) if !(bytes.contains(&b'\\') && text.contains(r"\x")) => text.into(),
        _ => bytes.escape_ascii().to_string().into(),
    }
}

fn spelled(name: Identifier<'_>) -> Cow<'_, str> {
    distinct(unsafe { bytes(mlirIdentifierStr(name.to_raw())) })
}
