//! The ops at the top of a module, by name.

use super::{Owned, Symbol, SymbolKind, api::Operation};
use crate::ir::Name;
use indexmap::IndexMap;

/// What a module holds. Transform scripts are left out, since they are no part of the program.
#[derive(Default)]
pub struct Table<'a> {
    /// The module itself, unless it is missing.
    pub module: Option<Symbol<'a>>,
    pub symbols: IndexMap<Name, Symbol<'a>>,
    /// The globals of any dialect that may be stored to.
    pub variables: Vec<Name>,
    /// Nested modules without a name.
    pub modules: Vec<Symbol<'a>>,
    /// Any other op without a name.
    pub rest: Vec<Symbol<'a>>,
}

impl<'a> Table<'a> {
    pub fn of(module: Operation<'a>) -> Self {
        let mut table = Table { module: Some(Symbol::of(module)), ..Table::default() };
        for symbol in module.children().filter(|&op| !is_script(op)).map(Symbol::of) {
            if symbol.is_named && !table.symbols.contains_key(&symbol.name) {
                let op = symbol.op;
                if op.name().ends_with(".global") && op.attribute("constant").is_none() {
                    table.variables.push(symbol.name.clone());
                }
                table.symbols.insert(symbol.name.clone(), symbol);
            } else if symbol.kind == SymbolKind::Module {
                table.modules.push(symbol);
            } else {
                table.rest.push(symbol);
            }
        }
        table
    }

    pub fn functions(&self) -> impl Iterator<Item = &Symbol<'a>> {
        self.symbols.values().filter(|symbol| symbol.kind == SymbolKind::Function)
    }

    /// The name of an op at any depth, other than a module, that holds a symbol of this name.
    pub fn container_of(&self, name: &str) -> Option<Name> {
        let ops = self.module.as_ref()?.op.inside_out().into_iter();
        let mut parents =
            ops.filter(|op| op.symbol().as_deref() == Some(name)).flat_map(Operation::parent);
        Some(parents.find(|op| !op.is("builtin.module"))?.name().into())
    }

    /// `roots`, followed by every symbol of this table that they mention, however indirectly.
    pub fn reach(&'a self, roots: impl IntoIterator<Item = &'a Symbol<'a>>) -> Vec<&'a Symbol<'a>> {
        self.reach_without(roots, |_| false)
    }

    /// Like [`reach`](Self::reach), as if the table lacked some symbols.
    pub fn reach_without(
        &'a self,
        roots: impl IntoIterator<Item = &'a Symbol<'a>>,
        is_left_out: impl Fn(&Name) -> bool,
    ) -> Vec<&'a Symbol<'a>> {
        let mut pending = Vec::from_iter(roots);
        let mut found: IndexMap<_, _> = pending.iter().map(|&root| (&root.name, root)).collect();
        while let Some(user) = pending.pop() {
            for symbol in user.references().iter().flat_map(|name| self.symbols.get(name)) {
                if !found.contains_key(&symbol.name) && !is_left_out(&symbol.name) {
                    found.insert(&symbol.name, symbol);
                    pending.push(symbol);
                }
            }
        }
        found.into_values().collect()
    }

    /// A module of `root` and what it needs from this table.
    pub fn extract(&'a self, root: &'a Symbol<'a>) -> Owned {
        let needed = self.reach([root]).into_iter().skip(1);
        Owned::module_of(root.op.location(), needed.chain([root]).map(|symbol| symbol.op))
    }
}

pub fn is_script(op: Operation) -> bool {
    if op.is("builtin.module") {
        return op.children().next().is_some() && op.children().all(is_script);
    }
    op.name().starts_with("transform.")
}
