//! A context of hec's own, in which files are read.

use super::{
    Owned,
    api::{Attribute, Location, Operation, Position, prelude::*, printed, string_ref},
    foreign::{hecAllowForeignElements, hecShiftLines},
};
use itertools::Itertools;
use melior::{
    dialect::DialectRegistry,
    ir::operation::{OperationLike, OperationMutLike},
    utility::register_all_dialects,
};
use mlir_sys::{MlirContext, MlirLocation, MlirOperation, MlirStringCallback, MlirStringRef};
use std::{ffi::c_void, mem::ManuallyDrop};

/// Knows every upstream dialect, and loads each when a file first uses it.
#[derive(Debug)]
pub struct Context {
    /// It goes after the transcript and before the constants.
    mlir: ManuallyDrop<melior::Context>,
    transcript: *mut c_void,
    constants: *mut c_void,
}

/// Why IR does not parse or verify.
#[derive(Debug)]
pub struct Rejection {
    /// The first error, and its place.
    pub message: String,
    pub at: Option<Position>,
    /// As `mlir-opt` would print them.
    pub diagnostics: String,
}

impl Context {
    /// With `color`, diagnostics hold a terminal's escape codes.
    pub fn new(color: bool) -> Context {
        let registry = DialectRegistry::new();
        register_all_dialects(&registry);
        let mlir = melior::Context::new_with_registry(&registry, true);
        mlir.set_allow_unregistered_dialects(true);
        unsafe { hecAllowForeignElements(mlir.to_raw()) };
        let (transcript, constants) =
            unsafe { (hecTranscriptCreate(mlir.to_raw(), color), hecConstantsCreate()) };
        Context { mlir: ManuallyDrop::new(mlir), transcript, constants }
    }

    /// Lets diagnostics quote the lines of a file.
    pub fn add_file(&self, name: &str, contents: &[u8]) {
        unsafe { hecTranscriptAddFile(self.transcript, string_ref(name), bytes_ref(contents)) }
    }

    /// Reads and verifies text or bytecode. The error is MLIR's diagnostics.
    pub fn parse(&self, name: &str, contents: &[u8]) -> Result<Owned, String> {
        self.parse_part(name, contents, 0, false).map_err(|rejection| rejection.diagnostics)
    }

    /// Reads what follows the first `lines` of a file. If that is a `fragment`, an op without its
    /// module, the symbols that it uses need not be there.
    pub fn parse_part(
        &self,
        name: &str,
        contents: &[u8],
        lines: u32,
        fragment: bool,
    ) -> Result<Owned, Rejection> {
        let module = self.parse_foreign(name, contents).map_err(|mut rejection| {
            rejection.at.iter_mut().for_each(|at| at.line += lines as usize);
            rejection
        })?;
        if lines > 0 {
            unsafe { hecShiftLines(module.op().raw(), string_ref(name), lines) };
        }
        let root = module.op().children().next().filter(|_| fragment).unwrap_or(module.op());
        if !root.is_valid() {
            trim_data_layouts(module.op());
            if let Some(rejection) = self.verify(root)
                && !self.repair(root, contents)
            {
                return Err(rejection);
            }
        }
        Ok(module)
    }

    pub(super) fn parse_as_it_is(&self, name: &str, contents: &[u8]) -> Option<Owned> {
        unsafe { hecConstantsBeginFile(self.constants, self.raw()) };
        let raw = unsafe { hecParse(self.raw(), string_ref(name), bytes_ref(contents)) };
        (!raw.ptr.is_null()).then(|| unsafe { Owned::from_raw(raw) })
    }

    /// `None` if the op is valid.
    pub(super) fn verify(&self, op: Operation) -> Option<Rejection> {
        (!op.0.verify()).then(|| self.take_rejection())
    }

    pub(super) fn take_rejection(&self) -> Rejection {
        let mut at = None;
        let message = printed(|write, data| unsafe {
            let place = hecTranscriptFirstError(self.transcript, write, data);
            at = (!place.ptr.is_null()).then(|| Location::from_raw(place).position()).flatten();
        });
        Rejection { message, at, diagnostics: self.take_diagnostics() }
    }

    pub(super) fn raw(&self) -> MlirContext {
        self.mlir.to_raw()
    }

    /// Makes each resource and distinct attribute of `module` the very attribute that means the
    /// same in the modules that were shared before.
    pub fn share_constants(&self, module: &mut Owned) {
        unsafe { hecConstantsShare(self.constants, module.op().raw()) }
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
            ManuallyDrop::drop(&mut self.mlir);
            hecConstantsDestroy(self.constants);
        }
    }
}

/// Older tools wrote data layouts that today's verifier rejects. This keeps only what can change
/// the meaning of an op: the width of `index`, and a byte order that is not the usual one.
fn trim_data_layouts(module: Operation) {
    const NAME: &str = "dlti.dl_spec";
    const BIG_ENDIAN: &str = r#""dlti.endianness" = "big""#;
    if let Some(old) = module.attribute(NAME) {
        let width = module.own_index_width().map(|width| format!("index = {width}"));
        let order = old.text().contains(BIG_ENDIAN).then(|| BIG_ENDIAN.into());
        let kept = width.into_iter().chain(order).join(", ");
        _ = module.mutable().remove_attribute(NAME);
        if !kept.is_empty() {
            let context = module.context();
            let new = Attribute::parse(&context, &format!("#{NAME}<{kept}>"));
            module.mutable().set_attribute(NAME, new.expect("it is a data layout"));
        }
    }
    module.children().filter(|op| op.is("builtin.module")).for_each(trim_data_layouts);
}

pub(super) fn bytes_ref(bytes: &[u8]) -> MlirStringRef {
    MlirStringRef { data: bytes.as_ptr().cast(), length: bytes.len() }
}

// From passes/Constants.cpp, passes/Context.cpp and passes/Diagnostics.cpp.
unsafe extern "C" {
    fn hecConstantsCreate() -> *mut c_void;
    fn hecConstantsDestroy(constants: *mut c_void);
    fn hecConstantsBeginFile(constants: *mut c_void, context: MlirContext);
    fn hecConstantsShare(constants: *mut c_void, module: MlirOperation);
    fn hecTranscriptCreate(context: MlirContext, color: bool) -> *mut c_void;
    fn hecTranscriptDestroy(transcript: *mut c_void);
    fn hecTranscriptAddFile(transcript: *mut c_void, name: MlirStringRef, contents: MlirStringRef);
    fn hecTranscriptTake(transcript: *mut c_void, write: MlirStringCallback, data: *mut c_void);
    fn hecTranscriptFirstError(
        transcript: *mut c_void,
        write: MlirStringCallback,
        data: *mut c_void,
    ) -> MlirLocation;
    fn hecParse(context: MlirContext, name: MlirStringRef, text: MlirStringRef) -> MlirOperation;
}
