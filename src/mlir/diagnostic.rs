//! Diagnostics with notes.

use super::api::{Location, string_ref, text};
use crate::{ir, printable::printable};
use mlir_sys::*;
use std::ffi::c_void;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Severity {
    Error = MlirDiagnosticSeverity_MlirDiagnosticError,
    Warning = MlirDiagnosticSeverity_MlirDiagnosticWarning,
    Remark = MlirDiagnosticSeverity_MlirDiagnosticRemark,
}

/// A sentence about a place.
#[derive(Clone, Debug)]
pub struct Message {
    pub at: ir::Location,
    pub text: String,
}

/// Hands a diagnostic to the handlers of the context that the locations belong to.
pub fn emit(severity: Severity, head: &Message, notes: &[Message]) {
    let raw =
        |message: &Message| Note(Location::from(message.at).to_raw(), string_ref(&message.text));
    let notes: Vec<_> = notes.iter().map(raw).collect();
    unsafe { hecEmit(severity, raw(head), notes.as_ptr(), notes.len()) }
}

#[repr(C)]
struct Note(MlirLocation, MlirStringRef);

#[unsafe(no_mangle)]
unsafe extern "C" fn hecPrintable(
    raw: MlirStringRef,
    write: unsafe extern "C" fn(MlirStringRef, *mut c_void),
    data: *mut c_void,
) {
    unsafe { write(string_ref(&printable(&text(raw))), data) }
}

// From passes/Diagnostics.cpp.
unsafe extern "C" {
    fn hecEmit(severity: Severity, head: Note, notes: *const Note, count: usize);
}
