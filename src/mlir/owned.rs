//! Whole operations: owning, verifying and printing them.

use super::{
    Symbol, Table,
    api::{Attribute, Location, Operation, prelude::*, printed, string_ref},
};
use melior::ir::{
    self,
    attribute::StringAttribute,
    operation::{OperationLike, OperationMutLike, OperationRefMut},
};
use mlir_sys::*;
use std::{cmp::Reverse, ffi::c_void, ops::Deref};

/// An op in no block, destroyed with this value. It must not outlive its context.
pub struct Owned(ir::Operation<'static>);

/// A hash that changes when an op is touched. It says nothing of two different ops.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64, u64);

// As for `Operation`.
unsafe impl Send for Owned {}
unsafe impl Sync for Owned {}

impl Owned {
    /// # Safety
    /// `raw` must be in no block, and have no other owner.
    pub(super) unsafe fn from_raw(raw: MlirOperation) -> Owned {
        Owned(unsafe { ir::Operation::from_raw(raw) })
    }

    pub(super) fn copy_of(op: Operation) -> Owned {
        unsafe { Owned::from_raw(mlirOperationClone(op.raw())) }
    }

    /// A new module that holds copies of `ops`.
    pub(super) fn module_of<'a>(at: Location, ops: impl Iterator<Item = Operation<'a>>) -> Owned {
        let module = unsafe { mlirModuleGetOperation(mlirModuleCreateEmpty(at.to_raw())) };
        ops.for_each(|op| _ = unsafe { hecAppendCopy(module, op.raw()) });
        unsafe { Owned::from_raw(module) }
    }

    /// melior would let the handle outlive `self`.
    pub fn op(&self) -> Operation<'_> {
        unsafe { Operation::from_raw(self.0.to_raw()) }
    }

    pub fn symbol(&self) -> Symbol<'_> {
        Symbol::of(self.op())
    }

    pub fn table(&self) -> Table<'_> {
        Table::of(self.op())
    }

    /// Whether the parser found nothing, and so made up this module at line 0.
    pub fn is_made_up(&self) -> bool {
        let at_zero = self.op().location().position().is_some_and(|at| at.line == 0);
        at_zero && self.op().children().next().is_none()
    }

    pub fn is_valid(&self) -> bool {
        self.op().is_valid()
    }

    /// The generic form with locations, which a driver of any version reads.
    pub fn to_portable_file(&self) -> String {
        printed(|write, data| unsafe { hecPrintFile(self.op().raw(), true, write, data) })
    }

    /// Gives this module the attributes of the ops round `symbol`, such as a data layout.
    pub fn inherit(&mut self, symbol: &Symbol) {
        let outer = symbol.op.ancestors().skip(1).flat_map(Operation::discardable_attributes);
        for (name, value) in outer.filter(|(name, _)| name.contains('.')) {
            if self.op().attribute(&name).is_none() {
                let value = unsafe { Attribute::from_raw(value.to_raw()) };
                self.op().mutable().set_attribute(&name, value);
            }
        }
    }

    /// Makes the symbol of this name public.
    pub fn publish(&mut self, name: &str) {
        for op in self.op().children().filter(|op| op.symbol().as_deref() == Some(name)) {
            let context = op.context();
            let public = StringAttribute::new(&context, "public");
            op.mutable().set_attribute("sym_visibility", public.into());
        }
    }

    /// Gives each op of one name a unit attribute.
    pub fn mark(&mut self, name: &str, attribute: &str) {
        for op in self.op().walk().filter(|op| op.is(name)) {
            let context = op.context();
            op.mutable().set_attribute(attribute, ir::Attribute::unit(&context));
        }
    }

    /// Puts `prefix` before the name of each symbol at the top of this module, and in each use.
    /// One that is not chosen keeps its name.
    pub fn prefix_symbols(&mut self, prefix: &str, is_chosen: impl Fn(&str) -> bool) {
        let module = self.op();
        let mut symbols =
            Vec::from_iter(module.children().filter_map(|op| Some((op.symbol()?, op))));
        symbols.retain(|(name, _)| is_chosen(name));
        // A new name can only be that of a longer symbol, which has moved on by then.
        symbols.sort_by_key(|(name, _)| Reverse(name.len()));
        for (old, op) in symbols {
            let new = format!("{prefix}{old}");
            let [from, to] = [&old, &new].map(|name| string_ref(name));
            unsafe { mlirSymbolTableReplaceAllSymbolUses(from, to, module.raw()) };
            let context = op.context();
            op.mutable().set_attribute("sym_name", StringAttribute::new(&context, &new).into());
        }
    }
}

impl<'a> Operation<'a> {
    /// Runs MLIR's verifier, and reports nothing.
    pub fn is_valid(self) -> bool {
        unsafe { hecVerifyQuietly(self.raw()) }
    }

    pub fn fingerprint(self) -> Fingerprint {
        unsafe { hecFingerprint(self.raw()) }
    }

    pub fn is_symbol_table(self) -> bool {
        unsafe { hecIsSymbolTable(self.raw()) }
    }

    pub(super) fn context(self) -> impl Deref<Target = melior::Context> {
        /// `ContextRef::to_ref` points into its receiver, whatever lifetime it claims.
        struct Lent<'a>(melior::ContextRef<'a>);
        impl Deref for Lent<'_> {
            type Target = melior::Context;

            fn deref(&self) -> &melior::Context {
                unsafe { self.0.to_ref() }
            }
        }
        Lent(self.0.context())
    }

    /// Only for IR that hec owns.
    pub(super) fn mutable(self) -> OperationRefMut<'a, 'a> {
        unsafe { OperationRefMut::from_raw(self.raw()) }
    }

    /// The text of a file that holds this op, with nothing left out whatever the host's flags say.
    pub(super) fn to_file(self) -> String {
        let text = printed(|write, data| unsafe { hecPrintFile(self.raw(), false, write, data) });
        // MLIR's parser would take a value that starts the next line for the operand.
        text.replace(" vector.print\n", " vector.print punctuation <newline>\n")
    }
}

// From Compare.cpp, Context.cpp and Snapshot.cpp in passes/.
unsafe extern "C" {
    pub(super) fn hecAppendCopy(parent: MlirOperation, op: MlirOperation) -> MlirOperation;
    fn hecFingerprint(op: MlirOperation) -> Fingerprint;
    fn hecIsSymbolTable(op: MlirOperation) -> bool;
    fn hecPrintFile(
        op: MlirOperation,
        portable: bool,
        write: MlirStringCallback,
        data: *mut c_void,
    );
    fn hecVerifyQuietly(op: MlirOperation) -> bool;
}
