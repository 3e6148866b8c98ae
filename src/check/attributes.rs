//! What the attributes of functions, globals and modules mean, and which of them may change.

use crate::{
    ir::Place,
    mlir::{Annotation, Container, Symbol, SymbolKind, import::Convention},
    reason::{Attribute, Change, Objection, Reason},
};

/// The dialects whose attributes a lowering reads.
const LOWERED: [&str; 10] =
    ["llvm", "dlti", "bufferization", "func", "gpu", "nvvm", "rocdl", "spirv", "omp", "acc"];

/// What an attribute says about the code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// Nothing, or only what another check compares.
    Harmless,
    /// How the symbol is linked, called or laid out. It must stay, and any code fits it.
    Convention,
    /// A promise about the value that is passed.
    Value,
    /// A promise not to write to an argument.
    ReadOnly,
    /// Any other promise.
    Promise,
    /// The body does not mean what its ops say.
    Semantics,
}

impl Meaning {
    pub fn of(annotation: &Annotation) -> Meaning {
        let name = annotation.name.as_str();
        match name.split_once('.') {
            Some(("llvm", name)) => match name {
                "ident" | "commandline" => Meaning::Harmless,
                "emit_c_interface" | "bareptr" | "linkage" | "signext" | "zeroext" | "inreg"
                | "data_layout" | "target_triple" | "target" => Meaning::Convention,
                "noalias"
                | "noundef"
                | "nonnull"
                | "range"
                | "align"
                | "dereferenceable"
                | "dereferenceable_or_null" => Meaning::Value,
                "readonly" => Meaning::ReadOnly,
                "byval" | "inalloca" | "preallocated" => Meaning::Semantics,
                _ => Meaning::Promise,
            },
            Some(("bufferization", name)) => match (name, &*annotation.text) {
                ("writable", "false") | ("access", "\"read\"") => Meaning::ReadOnly,
                ("writable" | "buffer_layout", _) | ("access", "\"read-write\"") => {
                    Meaning::Convention
                }
                _ => Meaning::Promise,
            },
            // The verifier asks for it wherever there is a kernel.
            Some(("gpu", "container_module")) => Meaning::Harmless,
            Some((dialect, _)) if LOWERED.contains(&dialect) => Meaning::Convention,
            Some(_) => Meaning::Harmless,
            // A name without a dialect is inherent, or becomes so on the op that this is lowered to.
            None => match name {
                "sym_name" | "sym_visibility" | "function_type" | "type" | "initial_value"
                | "constant" | "no_inline" | "always_inline" | "inline_hint" => Meaning::Harmless,
                "memory_effects" | "passthrough" | "will_return" | "no_unwind" => Meaning::Promise,
                _ if name.contains("fp_math") => Meaning::Semantics,
                _ => Meaning::Convention,
            },
        }
    }
}

/// Why a symbol is not what it was to other modules, apart from its type and its contents.
pub fn interface_change(source: &Symbol, target: &Symbol) -> Option<Reason> {
    let (old, new) = (source.visibility(), target.visibility());
    if new < old {
        return Some(Reason::Changed(Change::Visibility {
            old: old.to_string(),
            new: new.to_string(),
        }));
    }
    change(source, target)
        .map(|(annotation, how)| Reason::Attribute(describe(annotation).into(), how))
}

/// The first attribute whose change would need a proof, and what happened to it.
pub fn change<'a>(
    source: &'a Symbol<'a>,
    target: &'a Symbol<'a>,
) -> Option<(&'a Annotation, Objection)> {
    let compared = |symbol: &'a Symbol<'a>| {
        symbol.annotations().iter().filter(|it| Meaning::of(it) != Meaning::Harmless)
    };
    let is_old = |old: &Annotation, new: &Annotation| {
        old.name == new.name && old_place(new.place, source, target) == Some(old.place)
    };
    let written =
        compared(target).filter_map(|new| match compared(source).find(|it| is_old(it, new)) {
            Some(old) if old.agrees_with(new) => None,
            _ if is_improvement(new, source, target) => None,
            Some(_) => Some((new, Objection::Changed)),
            None => Some((new, Objection::Added)),
        });
    // A program that promises less about a value is defined wherever it was.
    let dropped = compared(source)
        .filter(|old| !compared(target).any(|new| is_old(old, new)))
        .filter(|old| Meaning::of(old) != Meaning::Value && !is_spent(old, source, target));
    written.chain(dropped.map(|old| (old, Objection::Dropped))).next()
}

/// The place in the source's signature that one in the target's stands for, if that is evident.
fn old_place(place: Place, source: &Symbol, target: &Symbol) -> Option<Place> {
    if place == Place::Symbol || source.agrees_on(target, "function_type") {
        return Some(place);
    }
    let ([old, old_results], [new, new_results]) = source.signature().zip(target.signature())?;
    if let (Place::Argument(position), true) = (place, target.lowers(source)) {
        let convention = Convention { arguments: old, results: old_results, is_wrapper: false };
        return convention.argument_at(position, new.len()).map(Place::Argument);
    }
    let [old, new] = [old, new].map(|types| Vec::from_iter(types.iter().map(ToString::to_string)));
    let is_kept = match place {
        Place::Argument(_) if old_results.len() == new_results.len() => old.len() == new.len(),
        Place::Argument(_) => new.starts_with(&old),
        _ => old_results.len() == new_results.len(),
    };
    is_kept.then_some(place)
}

/// Whether it told bufferization about a tensor that is a memref by now. The adapter holds the
/// target to it.
fn is_spent(old: &Annotation, source: &Symbol, target: &Symbol) -> bool {
    let Place::Argument(position) = old.place else { return false };
    let is = |symbol: &Symbol, container| {
        symbol.signature().is_some_and(|[arguments, _]| {
            arguments.get(position).is_some_and(|ty| ty.container == Some(container))
        })
    };
    old.name.starts_with("bufferization.")
        && matches!(Meaning::of(old), Meaning::ReadOnly | Meaning::Convention)
        && is(source, Container::Tensor)
        && is(target, Container::MemRef)
}

/// Whether a definition only offers more. On a declaration the same would be a new demand.
fn is_improvement(new: &Annotation, source: &Symbol, target: &Symbol) -> bool {
    match (target.kind, new.name.as_str()) {
        (SymbolKind::Function, "llvm.emit_c_interface") => new.text == "unit",
        (SymbolKind::Global, "alignment") => {
            let old = source.stated_alignment().or(source.natural_alignment());
            !target.is_external() && old.is_some_and(|old| target.stated_alignment() >= Some(old))
        }
        _ => false,
    }
}

/// Names an attribute in a reason.
pub fn describe(Annotation { place, name, .. }: &Annotation) -> Attribute {
    Attribute { name: name.clone(), place: *place, owner: None }
}
