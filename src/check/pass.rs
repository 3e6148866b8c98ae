//! The checks of one run of a pass, whether the plugin saw it or a dump shows it.

use super::{Callees, Callers, Finding, Lowering, Matching, Options, modules, pass_on_symbol};
use crate::mlir::{Symbol, SymbolKind, Table};

#[derive(Clone, Copy)]
pub struct PassCheck<'a> {
    pub options: &'a Options,
    pub lowering: Lowering<'a>,
}

impl PassCheck<'_> {
    /// Compares the op that a pass ran on with what it was. A module has no use for its `siblings`.
    pub fn op(self, sides: [&Symbol; 2], siblings: &Table, callees: &Callees) -> Vec<Finding> {
        if sides[0].kind == SymbolKind::Module {
            return self.modules(sides);
        }
        let finding = pass_on_symbol(sides[0], sides[1], siblings, callees, self.options);
        self.lowering.symbol(finding, sides, siblings, &|sides| self.as_they_are(sides))
    }

    /// The findings of the callers of changed functions, in two modules that hold them.
    pub fn callers(self, callers: &Callers, sides: [&Symbol; 2]) -> Vec<Finding> {
        let mut findings = self.modules(sides);
        findings.retain(|finding| callers.has(finding));
        findings
    }

    fn modules(self, sides: [&Symbol; 2]) -> Vec<Finding> {
        self.lowering.modules(self.as_they_are(sides), sides, &|sides| self.as_they_are(sides))
    }

    fn as_they_are(self, [source, target]: [&Symbol; 2]) -> Vec<Finding> {
        modules(&source.contents(), target, Matching::ByName, self.options, &|_, _| {})
    }
}
