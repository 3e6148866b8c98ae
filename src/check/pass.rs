//! The checks of one run of a pass, whether the plugin saw it or a dump shows it.

use super::{Callees, Callers, Comparison, Finding, Lowering, Matching, Options, pass_on_symbol};
use crate::{
    ir::Name,
    mlir::{Symbol, SymbolKind, Table},
};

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
        self.lowering.symbol(finding, sides, siblings, &|lowered| {
            // An external call may reach an argument through a global that the copies lack.
            let unseen = siblings.module.is_none().then(|| "(unseen)".into());
            let variables = Vec::from_iter(siblings.variables.iter().cloned().chain(unseen));
            self.as_they_are(lowered, &variables)
        })
    }

    /// The findings of the callers of changed functions, in two modules that hold them.
    pub fn callers(self, callers: &Callers, sides: [&Symbol; 2]) -> Vec<Finding> {
        let mut findings = self.modules(sides);
        findings.retain(|finding| callers.has(finding));
        findings
    }

    fn modules(self, sides: [&Symbol; 2]) -> Vec<Finding> {
        let compare = |sides: [&Symbol; 2]| self.as_they_are(sides, &[]);
        self.lowering.modules(compare(sides), sides, &compare)
    }

    /// Compares two modules, as if they also had these globals that may be stored to.
    fn as_they_are(self, sides: [&Symbol; 2], variables: &[Name]) -> Vec<Finding> {
        let mut tables = sides.map(Symbol::contents);
        tables.iter_mut().for_each(|table| table.variables.extend_from_slice(variables));
        let ([source, target], root, options) = (&tables, sides[1], self.options);
        Comparison {
            root,
            source,
            target,
            matching: Matching::ByName,
            options,
            progress: &|_, _| {},
        }
        .run()
    }
}
