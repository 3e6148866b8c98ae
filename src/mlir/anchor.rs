//! Finds the op that a pass ran on, in the dumps of a whole module before and after it.

use super::{Owned, Symbol, api::Operation};
use itertools::Itertools;

/// What a dump says of the op that its pass ran on. Several ops may fit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Anchor {
    /// Such as `func.func`.
    pub op: String,
    pub symbol: Option<String>,
}

impl Anchor {
    pub fn is_module(&self) -> bool {
        self.op == "builtin.module"
    }

    /// An op that fits and holds all that changed, before and after. Failing that, the whole modules.
    pub fn find<'a>(&self, modules: [&'a Owned; 2]) -> [Symbol<'a>; 2] {
        let roots = modules.map(Owned::op);
        if is_same(roots) {
            let mut outermost_first = roots[0].inside_out().into_iter().rev();
            let fitting = outermost_first.find(|&op| self.fits(op));
            return [fitting.unwrap_or(roots[0]); 2].map(Symbol::of);
        }
        let (mut found, mut at) = (roots, roots);
        // The check of a module covers the modules directly inside it.
        let is_covered =
            |outer: Operation, inner: Operation| self.fits(outer) && inner.is("builtin.module");
        while let Some(inner) = only_change(at).filter(|inner| !is_covered(at[0], inner[0])) {
            at = inner;
            found = if self.fits(at[0]) { at } else { found };
        }
        found.map(Symbol::of)
    }

    fn fits(&self, op: Operation) -> bool {
        op.name().replacen('$', ".", 1) == self.op && op.symbol() == self.symbol
    }
}

impl<'a> Symbol<'a> {
    /// The ops round this one, the innermost first.
    pub fn ancestors(&self) -> impl Iterator<Item = Symbol<'a>> + use<'a> {
        self.op.ancestors().skip(1).map(Symbol::of)
    }

    /// The ops directly inside this one.
    pub fn children(&self) -> impl Iterator<Item = Symbol<'a>> + use<'a> {
        self.op.children().map(Symbol::of)
    }

    /// This op, and all inside it that are in no function.
    pub fn members(&self) -> Vec<Symbol<'a>> {
        let (mut found, mut next) = (vec![Symbol::of(self.op)], 0);
        while let Some(op) = found.get(next) {
            let inner = (!op.is_code()).then(|| op.children());
            found.extend(inner.into_iter().flatten());
            next += 1;
        }
        found
    }
}

fn is_same(sides: [Operation; 2]) -> bool {
    Symbol::of(sides[0]).is_identical_to(&Symbol::of(sides[1]))
}

/// The one op inside a module or its like in which the two differ.
fn only_change<'a>([old, new]: [Operation<'a>; 2]) -> Option<[Operation<'a>; 2]> {
    let is_alike = !Symbol::of(old).is_code()
        && old.kind() == new.kind()
        && old.properties() == new.properties()
        && old.discardable_attributes().eq(new.discardable_attributes())
        && old.children().count() == new.children().count();
    let pairs = is_alike.then(|| old.children().zip(new.children()).map(<[_; 2]>::from))?;
    pairs.filter(|&pair| !is_same(pair)).exactly_one().ok()
}
