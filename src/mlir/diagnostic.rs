//! Diagnostics with notes.

use super::api::{Location, string_ref};
use crate::ir;
use mlir_sys::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Remark,
}

/// A sentence about a place.
#[derive(Clone, Debug)]
pub struct Message {
    pub at: ir::Location,
    pub text: String,
}

/// Hands a diagnostic to the handlers of the context that the locations belong to.
pub fn emit(severity: Severity, head: &Message, notes: &[Message]) {
    let severity = match severity {
        Severity::Error => MlirDiagnosticSeverity_MlirDiagnosticError,
        Severity::Warning => MlirDiagnosticSeverity_MlirDiagnosticWarning,
        Severity::Remark => MlirDiagnosticSeverity_MlirDiagnosticRemark,
    };
    let raw = |message: &Message| Note(Location::from(message.at).raw(), string_ref(&message.text));
    let notes: Vec<_> = notes.iter().map(raw).collect();
    unsafe { hecEmit(severity, raw(head), notes.as_ptr(), notes.len()) }
}

#[repr(C)]
struct Note(MlirLocation, MlirStringRef);

// From passes/Context.cpp.
unsafe extern "C" {
    fn hecEmit(severity: MlirDiagnosticSeverity, head: Note, notes: *const Note, count: usize);
}
