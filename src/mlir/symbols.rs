//! The ops at the top of a module, by name. Each is imported when it is first needed.

use super::{
    Owned, Reference,
    api::Operation,
    import::{self, Unsupported},
};
use crate::ir::{self, Name};
use indexmap::{IndexMap, IndexSet};
use std::sync::{Arc, OnceLock};

/// What a module holds. Transform scripts are left out, since they are no part of the program.
#[derive(Debug, Default)]
pub struct Table {
    pub symbols: IndexMap<Name, Symbol>,
    /// Nested modules without a name.
    pub modules: Vec<Operation>,
    /// Any other op without a name.
    pub rest: Vec<Operation>,
}

/// A named op.
#[derive(Debug)]
pub struct Symbol {
    pub op: Operation,
    pub name: Name,
    pub kind: SymbolKind,
    references: OnceLock<Vec<Reference>>,
    function: OnceLock<Result<Arc<ir::Function>, Unsupported>>,
    global: OnceLock<Option<Arc<ir::Global>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Function,
    Declaration,
    Global,
    Module,
    Other,
}

impl Table {
    pub fn of(module: Operation) -> Table {
        let mut table = Table::default();
        for op in module.children().filter(|&op| !is_script(op)) {
            match op.symbol() {
                Some(name) if !table.symbols.contains_key(name.as_str()) => {
                    table.symbols.insert(name.into(), Symbol::of(op));
                }
                _ if op.is("builtin.module") => table.modules.push(op),
                _ => table.rest.push(op),
            }
        }
        table
    }

    pub fn functions(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.values().filter(|symbol| symbol.kind == SymbolKind::Function)
    }

    /// A module of `root` and what it needs from this table.
    pub fn extract(&self, root: &Symbol) -> Owned {
        let mut needed = IndexSet::from([root.op]);
        let mut pending = vec![root];
        while let Some(symbol) = pending.pop() {
            let names = symbol.references().iter().map(|reference| reference.symbol.as_str());
            let found = names.filter(|&name| name != &*root.name).flat_map(|n| self.symbols.get(n));
            pending.extend(found.filter(|symbol| needed.insert(symbol.op)));
        }
        Owned::module_of(root.op, needed.into_iter().skip(1))
    }
}

impl Symbol {
    /// An op without a name goes by that of its kind, such as `builtin.module`.
    pub fn of(op: Operation) -> Symbol {
        let kind = match &*op.name().text() {
            "func.func" if op.region(0).entry().is_some() => SymbolKind::Function,
            "func.func" => SymbolKind::Declaration,
            "memref.global" => SymbolKind::Global,
            "builtin.module" => SymbolKind::Module,
            _ => SymbolKind::Other,
        };
        Symbol {
            op,
            name: op.symbol().unwrap_or_else(|| op.name().text().into()).into(),
            kind,
            references: OnceLock::new(),
            function: OnceLock::new(),
            global: OnceLock::new(),
        }
    }

    pub fn is_private(&self) -> bool {
        let visibility = self.op.attribute("sym_visibility").and_then(|text| text.string());
        visibility.as_deref() == Some("private")
    }

    /// Whether this is a function of any dialect, with a body.
    pub fn is_code(&self) -> bool {
        self.op.attribute("function_type").is_some() && self.op.children().next().is_some()
    }

    /// Whether this is a global with an initial value.
    pub fn is_initialized(&self) -> bool {
        self.op.attribute("initial_value").is_some_and(|value| !value.is_unit())
    }

    pub fn agrees_on(&self, other: &Symbol, attribute: &str) -> bool {
        self.op.attribute(attribute) == other.op.attribute(attribute)
    }

    pub fn references(&self) -> &[Reference] {
        self.references.get_or_init(|| self.op.references())
    }

    /// Only for [`SymbolKind::Function`].
    pub fn function(&self) -> Result<&Arc<ir::Function>, &Unsupported> {
        self.function.get_or_init(|| import::function(self.op).map(Arc::new)).as_ref()
    }

    /// Only for [`SymbolKind::Global`]. `None` if the core language cannot hold it.
    pub fn global(&self) -> Option<&Arc<ir::Global>> {
        self.global.get_or_init(|| import::global(self.op).map(Arc::new)).as_ref()
    }

    pub fn op_name(&self) -> String {
        self.op.name().text().into()
    }
}

fn is_script(op: Operation) -> bool {
    if op.is("builtin.module") {
        return op.children().next().is_some() && op.children().all(is_script);
    }
    op.name().text().starts_with("transform.")
}
