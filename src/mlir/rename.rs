//! Renames symbols, so that two modules can be put into one.

use super::{Owned, api::string_ref};
use mlir_sys::*;
use std::cmp::Reverse;

impl Owned {
    /// Puts `prefix` before the name of each symbol at the top of this module, and in each use.
    pub fn prefix_symbols(&mut self, prefix: &str) {
        let mut symbols = Vec::from_iter(self.children().filter_map(|op| Some((op.symbol()?, op))));
        // A new name can only be that of a longer symbol, which has moved on by then.
        symbols.sort_by_key(|(name, _)| Reverse(name.len()));
        for (old, op) in symbols {
            let new = format!("{prefix}{old}");
            unsafe {
                mlirSymbolTableReplaceAllSymbolUses(string_ref(&old), string_ref(&new), self.raw());
                let name = mlirStringAttrGet(mlirOperationGetContext(op.raw()), string_ref(&new));
                mlirOperationSetAttributeByName(op.raw(), string_ref("sym_name"), name);
            }
        }
    }
}
