//! The passes that the host has registered.

use super::api::{Operation, printed, string_ref};
use mlir_sys::{MlirOperation, MlirStringCallback, MlirStringRef};
use std::ffi::c_void;

/// The pass of this name as a pipeline spells it, with each option at its default.
pub fn default_pass(name: &str) -> Option<String> {
    let text = printed(|write, data| unsafe { hecPrintDefaultPass(string_ref(name), write, data) });
    (!text.is_empty()).then_some(text)
}

/// Runs passes on a module that nothing else reads. The error is the first that they reported.
pub fn run_pipeline(module: Operation, pipeline: &str) -> Result<(), String> {
    let mut succeeded = false;
    let error = printed(|write, data| unsafe {
        succeeded = hecRunPipeline(module.raw(), string_ref(pipeline), write, data);
    });
    if succeeded { Ok(()) } else { Err(error) }
}

// From passes/Passes.cpp.
unsafe extern "C" {
    fn hecRunPipeline(
        module: MlirOperation,
        pipeline: MlirStringRef,
        write: MlirStringCallback,
        data: *mut c_void,
    ) -> bool;
    fn hecPrintDefaultPass(name: MlirStringRef, write: MlirStringCallback, data: *mut c_void);
}
