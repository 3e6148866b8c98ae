//! Thin wrappers over MLIR's C API.
//!
//! A handle is a copyable, non-null pointer. It is valid while what it points to lives: IR until
//! it is changed or destroyed, and types, attributes and locations as long as their context. So
//! no handle outlives the call from MLIR, or the owner, that it came from.

mod affine;
mod attribute;
mod location;
mod operation;
mod types;

pub use affine::{AffineExpr, AffineMap, AffineNode, AffineOp, IntegerSet};
pub use attribute::Attribute;
pub use location::{Location, Position};
pub use operation::{Block, Identifier, Operation, Region, Value};
pub use types::{Container, Type};

use mlir_sys::{MlirStringCallback, MlirStringRef};
use std::{borrow::Cow, ffi::c_void};

/// Lends `text` to MLIR for one call.
pub fn string_ref(text: &str) -> MlirStringRef {
    MlirStringRef { data: text.as_ptr().cast(), length: text.len() }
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

/// Collects what one of MLIR's printing functions writes.
pub fn printed(print: impl FnOnce(MlirStringCallback, *mut c_void)) -> String {
    unsafe extern "C" fn append(piece: MlirStringRef, buffer: *mut c_void) {
        unsafe { (*buffer.cast::<Vec<u8>>()).extend_from_slice(bytes(piece)) }
    }
    let mut buffer = Vec::<u8>::new();
    print(Some(append), (&raw mut buffer).cast());
    String::from_utf8_lossy(&buffer).into_owned()
}

/// Declares a handle that is compared by address and, given a C function, can be displayed.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ident) $(, $print:ident)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub(super) $raw);

        impl $name {
            /// # Safety
            /// `raw` must be valid for as long as the handle is used.
            #[allow(dead_code, reason = "not every kind of handle comes from outside")]
            pub unsafe fn from_raw(raw: $raw) -> Self {
                Self(raw)
            }

            pub fn raw(self) -> $raw {
                self.0
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.raw().ptr == other.raw().ptr
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.0.ptr.hash(state)
            }
        }

        $(impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(&super::printed(|write, data| unsafe { $print(self.0, write, data) }))
            }
        })?
    };
}

/// Wraps the result of a C function that may return null.
macro_rules! nullable {
    ($name:ident, $call:expr) => {{
        let raw = unsafe { $call };
        (!raw.ptr.is_null()).then(|| unsafe { $name::from_raw(raw) })
    }};
}

use {handle, nullable};
