//! A context of hec's own, in which files are read.

use super::{
    Owned,
    api::{Operation, printed, string_ref},
};
use mlir_sys::*;
use std::ffi::c_void;

/// Knows every upstream dialect, and loads each when a file first uses it.
#[derive(Debug)]
pub struct Context {
    raw: MlirContext,
    transcript: *mut c_void,
}

impl Context {
    /// With `color`, diagnostics hold a terminal's escape codes.
    pub fn new(color: bool) -> Context {
        unsafe {
            let registry = mlirDialectRegistryCreate();
            mlirRegisterAllDialects(registry);
            let raw = mlirContextCreateWithRegistry(registry, true);
            mlirDialectRegistryDestroy(registry);
            mlirContextSetAllowUnregisteredDialects(raw, true);
            Context { raw, transcript: hecTranscriptCreate(raw, color) }
        }
    }

    /// Lets diagnostics quote the lines of a file.
    pub fn add_file(&self, name: &str, contents: &[u8]) {
        unsafe { hecTranscriptAddFile(self.transcript, string_ref(name), bytes_ref(contents)) }
    }

    /// Reads and verifies text or bytecode. The error is MLIR's diagnostics.
    pub fn parse(&self, name: &str, contents: &[u8]) -> Result<Owned, String> {
        let raw = unsafe { hecParse(self.raw, string_ref(name), bytes_ref(contents)) };
        if raw.ptr.is_null() {
            return Err(self.take_diagnostics());
        }
        let module = unsafe { Owned::from_raw(raw) };
        if !module.is_valid() {
            drop_data_layouts(*module);
            if !unsafe { mlirOperationVerify(raw) } {
                return Err(self.take_diagnostics());
            }
        }
        Ok(module)
    }

    /// What was emitted since the last call, as `mlir-opt` would print it.
    pub fn take_diagnostics(&self) -> String {
        printed(|write, data| unsafe { hecTranscriptTake(self.transcript, write, data) })
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        unsafe {
            hecTranscriptDestroy(self.transcript);
            mlirContextDestroy(self.raw);
        }
    }
}

/// Older tools wrote data layouts that today's verifier rejects. No op's meaning depends on one.
fn drop_data_layouts(module: Operation) {
    unsafe {
        mlirOperationRemoveDiscardableAttributeByName(module.raw(), string_ref("dlti.dl_spec"))
    };
    module.children().filter(|op| op.is("builtin.module")).for_each(drop_data_layouts);
}

fn bytes_ref(bytes: &[u8]) -> MlirStringRef {
    MlirStringRef { data: bytes.as_ptr().cast(), length: bytes.len() }
}

// From passes/Context.cpp.
unsafe extern "C" {
    fn hecTranscriptCreate(context: MlirContext, color: bool) -> *mut c_void;
    fn hecTranscriptDestroy(transcript: *mut c_void);
    fn hecTranscriptAddFile(transcript: *mut c_void, name: MlirStringRef, contents: MlirStringRef);
    fn hecTranscriptTake(transcript: *mut c_void, write: MlirStringCallback, data: *mut c_void);
    fn hecParse(context: MlirContext, name: MlirStringRef, text: MlirStringRef) -> MlirOperation;
}
