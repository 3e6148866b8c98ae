//! The ops at the top of a module, by name. Each is imported when it is first needed.

use super::{
    Annotation, Owned, Reference,
    api::Operation,
    import::{self, Unsupported},
};
use crate::ir::{self, Name};
use indexmap::IndexMap;
use std::{
    fmt,
    sync::{Arc, OnceLock},
};

/// What a module holds. Transform scripts are left out, since they are no part of the program.
#[derive(Debug, Default)]
pub struct Table {
    /// The module itself, unless it is missing.
    pub module: Option<Symbol>,
    pub symbols: IndexMap<Name, Symbol>,
    /// The globals of any dialect that may be stored to.
    pub variables: Vec<Name>,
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
    annotations: OnceLock<Vec<Annotation>>,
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

/// Who may use a symbol, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Private,
    Nested,
    Public,
}

impl Table {
    pub fn of(module: Operation) -> Table {
        let mut table = Table { module: Some(Symbol::of(module)), ..Table::default() };
        for op in module.children().filter(|&op| !is_script(op)) {
            match op.symbol() {
                Some(name) if !table.symbols.contains_key(name.as_str()) => {
                    table.symbols.insert(name.into(), Symbol::of(op));
                }
                _ if op.is("builtin.module") => table.modules.push(op),
                _ => table.rest.push(op),
            }
        }
        let is_variable = |op: Operation| {
            op.name().text().ends_with(".global") && op.attribute("constant").is_none()
        };
        let variables = table.symbols.values().filter(|symbol| is_variable(symbol.op));
        table.variables = variables.map(|symbol| symbol.name.clone()).collect();
        table
    }

    pub fn functions(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.values().filter(|symbol| symbol.kind == SymbolKind::Function)
    }

    /// `roots`, followed by every symbol of this table that they mention, however indirectly.
    pub fn reach<'a>(&'a self, roots: impl IntoIterator<Item = &'a Symbol>) -> Vec<&'a Symbol> {
        let mut pending = Vec::from_iter(roots);
        let mut found: IndexMap<_, _> = pending.iter().map(|&root| (&root.name, root)).collect();
        while let Some(user) = pending.pop() {
            for symbol in user.references().iter().flat_map(|it| self.symbols.get(&*it.symbol)) {
                if !found.contains_key(&symbol.name) {
                    found.insert(&symbol.name, symbol);
                    pending.push(symbol);
                }
            }
        }
        found.into_values().collect()
    }

    /// A module of `root` and what it needs from this table.
    pub fn extract(&self, root: &Symbol) -> Owned {
        Owned::module_of(root.op, self.reach([root])[1..].iter().map(|symbol| symbol.op))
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
            annotations: OnceLock::new(),
            references: OnceLock::new(),
            function: OnceLock::new(),
            global: OnceLock::new(),
        }
    }

    pub fn visibility(&self) -> Visibility {
        match self.op.attribute("sym_visibility").and_then(|text| text.string()).as_deref() {
            Some("private") => Visibility::Private,
            Some("nested") => Visibility::Nested,
            _ => Visibility::Public,
        }
    }

    pub fn is_private(&self) -> bool {
        self.visibility() == Visibility::Private
    }

    /// Whether this is a global to which nothing may store.
    pub fn is_constant(&self) -> bool {
        self.kind == SymbolKind::Global && self.op.attribute("constant").is_some()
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

    pub fn annotations(&self) -> &[Annotation] {
        self.annotations.get_or_init(|| self.op.annotations())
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

impl fmt::Display for Visibility {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Visibility::Private => "private",
            Visibility::Nested => "nested",
            Visibility::Public => "public",
        })
    }
}

fn is_script(op: Operation) -> bool {
    if op.is("builtin.module") {
        return op.children().next().is_some() && op.children().all(is_script);
    }
    op.name().text().starts_with("transform.")
}
