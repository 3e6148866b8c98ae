//! Shows a file as the prover sees it.

use super::Source;
use crate::{
    check::{Linked, Options, contain},
    error::Error,
    limits::{Deadline, with_stack},
    mlir::{Context, Symbol, SymbolKind},
    prove,
};

/// The normal form of each function. The text is for people, and may change from release to release.
pub fn normalize(source: &Source) -> Result<String, Error> {
    let context = Context::new(false);
    let module = source.parse_any(&context)?;
    let forms = contain(|| forms_in(&module.symbol())).map_err(Error::Internal)?;
    if forms.is_empty() {
        return Err(Error::Unusable(format!("{} has no function", source.name)));
    }
    Ok(forms.join("\n"))
}

fn forms_in(module: &Symbol) -> Vec<String> {
    let table = module.contents();
    let form = |function: &Symbol| {
        let deadline = Deadline::after(Options::default().timeout);
        let linked = Linked::new(function, &table);
        match linked.and_then(|linked| prove::normalize(linked.program(), deadline)) {
            Ok(form) => format!("// @{}\n{}\n", function.name, form.trim_end()),
            Err(stuck) => format!("// @{} has no normal form: {}\n", function.name, stuck.reason),
        }
    };
    let named = table.symbols.values().filter(|it| it.kind == SymbolKind::Module);
    let nested = named.chain(&table.modules).flat_map(forms_in);
    with_stack(|| table.functions().map(form).chain(nested).collect())
}
