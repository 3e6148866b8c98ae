//! An op at the top of a module. It answers in owned data, and is imported when first needed.

use super::{
    Annotation, Owned, Table,
    api::{Attribute, Operation, prelude::*},
    import::{self, Scope, Unsupported},
};
use crate::ir::{self, Name, Reading};
use mlir_sys::{MlirAttribute, MlirOperation};
use std::{
    ffi::c_void,
    fmt,
    slice::from_ref,
    sync::{Arc, OnceLock},
};

/// Two are equal if they are the very same op.
pub struct Symbol<'a> {
    pub(super) op: Operation<'a>,
    /// An op without a name goes by that of its kind, such as `builtin.module`.
    pub name: Name,
    pub is_named: bool,
    pub kind: SymbolKind,
    pub(super) annotations: OnceLock<Vec<Annotation>>,
    references: OnceLock<Vec<Name>>,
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

impl<'a> Symbol<'a> {
    pub fn of(op: Operation<'a>) -> Self {
        let kind = match &*op.name() {
            "memref.global" | "llvm.mlir.global" | "ml_program.global" => SymbolKind::Global,
            "builtin.module" | "gpu.module" => SymbolKind::Module,
            _ if !import::signature::is_function(op) => SymbolKind::Other,
            _ if op.region(0).entry().is_some() => SymbolKind::Function,
            _ => SymbolKind::Declaration,
        };
        let name = op.symbol();
        let (annotations, references, function, global) = Default::default();
        let (is_named, name) = (name.is_some(), name.unwrap_or_else(|| op.name().into()).into());
        Symbol { op, name, is_named, kind, annotations, references, function, global }
    }

    pub fn op_name(&self) -> Name {
        self.op.name().into()
    }

    pub fn location(&self) -> ir::Location {
        self.op.location().into()
    }

    pub fn visibility(&self) -> Visibility {
        let linkage =
            self.op.inherent("linkage").filter(|_| self.is_lowered()).map(Attribute::text);
        if matches!(linkage.as_deref(), Some("#llvm.linkage<private>" | "#llvm.linkage<internal>"))
        {
            return Visibility::Private;
        }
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
        match self.op.is("ml_program.global") {
            true => self.op.attribute("is_mutable").is_none(),
            false => self.kind == SymbolKind::Global && self.op.attribute("constant").is_some(),
        }
    }

    /// Whether this is a function of any dialect, with a body.
    pub fn is_code(&self) -> bool {
        self.op.attribute("function_type").is_some() && self.op.children().next().is_some()
    }

    /// Whether this is a GPU kernel, which takes the sizes of its launch after its own arguments.
    pub fn is_kernel(&self) -> bool {
        import::is_kernel(self.op)
    }

    /// Whether this is a global that another module defines.
    pub fn is_external(&self) -> bool {
        match self.op.is("ml_program.global") {
            true => self.initial_value().is_some_and(import::is_extern),
            false => self.initial_value().is_none() && self.op.children().next().is_none(),
        }
    }

    /// Whether this is a global with an initial value.
    pub fn is_initialized(&self) -> bool {
        let computes = |op: Operation| !op.is("llvm.mlir.undef") && !op.is("llvm.return");
        self.initial_value().is_some_and(|value| !value.is_unit() && !import::is_extern(value))
            || self.op.children().any(computes)
    }

    fn initial_value(&self) -> Option<Attribute<'a>> {
        self.op.attribute(if self.op.is("memref.global") { "initial_value" } else { "value" })
    }

    /// Whether two globals evidently start with the same bits.
    pub fn starts_as(&self, other: &Symbol) -> bool {
        let is_computed = |it: &Symbol| it.op.children().next().is_some();
        self.initial_value() == other.initial_value() && !is_computed(self) && !is_computed(other)
    }

    /// Whether it is of the `llvm` dialect.
    pub fn is_lowered(&self) -> bool {
        self.op.name().starts_with("llvm.")
    }

    /// Whether it is the op that the conversion to `llvm` makes of one like `old`.
    pub fn lowers(&self, old: &Symbol) -> bool {
        [("func.func", "llvm.func"), ("memref.global", "llvm.mlir.global")]
            .iter()
            .any(|(from, to)| old.op.is(from) && self.op.is(to))
    }

    /// Whether it is the same op as `old`, or what that is lowered to.
    pub fn is_op_of(&self, old: &Symbol) -> bool {
        let is_bufferized = old.op.is("ml_program.global") && self.op.is("memref.global");
        self.op.kind() == old.op.kind() || self.lowers(old) || is_bufferized
    }

    pub fn agrees_on(&self, other: &Symbol, attribute: &str) -> bool {
        self.op.attribute(attribute) == other.op.attribute(attribute)
    }

    /// Whether the two differ in nothing but locations.
    pub fn is_identical_to(&self, other: &Symbol) -> bool {
        identical(from_ref(self), from_ref(other))
    }

    /// The symbols that this op and those inside it mention.
    pub fn references(&self) -> &[Name] {
        self.references.get_or_init(|| self.mentions().into_iter().map(|(_, name)| name).collect())
    }

    /// Those that an op of a chosen name mentions, or one in its regions.
    pub fn references_within(&self, is_chosen: impl Fn(&str) -> bool) -> Vec<Name> {
        let within = |(user, name): (Operation, Name)| {
            let mut outer = user.ancestors().take_while(|&op| op != self.op);
            outer.any(|op| is_chosen(&op.name())).then_some(name)
        };
        self.mentions().into_iter().filter_map(within).collect()
    }

    fn mentions(&self) -> Vec<(Operation<'a>, Name)> {
        unsafe extern "C" fn add(user: MlirOperation, name: MlirAttribute, found: *mut c_void) {
            let (user, name) = unsafe { (Operation::from_raw(user), Attribute::from_raw(name)) };
            let found = unsafe { &mut *found.cast::<Vec<(Operation, Name)>>() };
            found.extend(name.string().map(|name| (user, name.into())));
        }
        let mut found = Vec::new();
        unsafe { hecVisitReferences(self.op.raw(), add, (&raw mut found).cast()) };
        found
    }

    /// Only for [`SymbolKind::Function`].
    pub fn function(&self) -> Result<&Arc<ir::Function>, &Unsupported> {
        let import = || import::function(self.op, Reading::Exact, Scope::default()).map(Arc::new);
        self.function.get_or_init(import).as_ref()
    }

    /// Like [`function`](Self::function). Any other reading than that is made anew each time.
    pub fn read(&self, reading: Reading, scope: Scope) -> Result<Arc<ir::Function>, Unsupported> {
        match scope.is_empty().then(|| self.function()) {
            Some(Ok(exact)) if exact.target_reading >= reading => Ok(exact.clone()),
            Some(Err(unsupported)) => Err(unsupported.clone()),
            _ => import::function(self.op, reading, scope).map(Arc::new),
        }
    }

    /// Only for [`SymbolKind::Global`]. `None` if the core language cannot hold it.
    pub fn global(&self) -> Option<&Arc<ir::Global>> {
        self.global.get_or_init(|| import::global(self.op).map(Arc::new)).as_ref()
    }

    /// Only for [`SymbolKind::Module`].
    pub fn contents(&self) -> Table<'a> {
        Table::of(self.op)
    }

    pub fn copy(&self) -> Owned {
        Owned::copy_of(self.op)
    }

    /// The text of a file that holds this op. MLIR reads all round a nested op to print it, so
    /// where other passes may be at work, print a [copy](Self::copy).
    pub fn to_file(&self) -> String {
        self.op.to_file()
    }
}

impl PartialEq for Symbol<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.op == other.op
    }
}

impl fmt::Display for Visibility {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Whether the two lists differ in nothing but locations.
pub fn identical(left: &[Symbol], right: &[Symbol]) -> bool {
    left.len() == right.len()
        && unsafe { hecIdentical(raw(left).as_ptr(), raw(right).as_ptr(), left.len()) }
}

/// Whether the symbols, which must be distinct, hold two elided constants that MLIR takes for one.
pub fn repeats_elided(symbols: &[&Symbol]) -> bool {
    unsafe { hecRepeatsElided(raw(symbols.iter().copied()).as_ptr(), symbols.len()) }
}

fn raw<'a>(symbols: impl IntoIterator<Item = &'a Symbol<'a>>) -> Vec<MlirOperation> {
    symbols.into_iter().map(|symbol| symbol.op.raw()).collect()
}

// From Compare.cpp and Constants.cpp in passes/.
unsafe extern "C" {
    fn hecIdentical(left: *const MlirOperation, right: *const MlirOperation, count: usize) -> bool;
    fn hecRepeatsElided(roots: *const MlirOperation, count: usize) -> bool;
    fn hecVisitReferences(
        root: MlirOperation,
        visit: unsafe extern "C" fn(MlirOperation, MlirAttribute, *mut c_void),
        data: *mut c_void,
    );
}
