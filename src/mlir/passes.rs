//! The passes that the host has registered.

use super::api::{printed, string_ref};
use mlir_sys::{MlirStringCallback, MlirStringRef};
use std::ffi::c_void;

/// The pass of this name as a pipeline spells it, with each option at its default.
pub fn default_pass(name: &str) -> Option<String> {
    let text = printed(|write, data| unsafe { hecPrintDefaultPass(string_ref(name), write, data) });
    (!text.is_empty()).then_some(text)
}

// From passes/Passes.cpp.
unsafe extern "C" {
    fn hecPrintDefaultPass(name: MlirStringRef, write: MlirStringCallback, data: *mut c_void);
}
