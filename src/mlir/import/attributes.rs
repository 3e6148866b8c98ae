//! Reads attributes, and holds each rule to having read all that its op has.
//!
//! An attribute that nobody asked for may change what the op means, so the op is then opaque. That
//! also covers one that a later MLIR adds.

use super::Importer;
use crate::{
    ir::{Expr, Flags, Value},
    mlir::api::{Attribute, Operation, prelude::*},
};

/// Hints, and the lengths of groups of operands. `docs/ops.md` lists them.
pub const HARMLESS: [&str; 12] = [
    "branch_weights",
    "case_operand_segments",
    "doc",
    "isDataCache",
    "isWrite",
    "localityHint",
    "mapping",
    "memory_space",
    "no_inline",
    "nofold",
    "nontemporal",
    "operandSegmentSizes",
];

/// Lowerings copy discardable attributes to the LLVM op, where these are inherent and promise
/// something. `docs/ops.md` lists them.
const LOWERED: [&str; 12] = [
    "CConv",
    "TailCallKind",
    "alias_scopes",
    "fastmathFlags",
    "isDisjoint",
    "isExact",
    "memory_effects",
    "no_unwind",
    "noalias_scopes",
    "nonNeg",
    "overflowFlags",
    "will_return",
];

const FAST: Flags =
    Flags::LICENSES.difference(Flags::UNORDERED).union(Flags::NNAN).union(Flags::NINF);

impl Importer {
    /// An inherent attribute. The caller answers for its meaning.
    pub fn attribute<'a>(&self, op: Operation<'a>, name: &'static str) -> Option<Attribute<'a>> {
        self.account_for(op, &[name]);
        op.inherent(name)
    }

    /// Says that the meaning of these attributes is had in another way.
    pub fn account_for(&self, op: Operation, names: &[&'static str]) {
        self.read.borrow_mut().extend(names.iter().map(|name| (op.address(), *name)));
    }

    /// Runs `import`, which fails unless it reads each inherent attribute of `op`.
    pub fn reading<T>(
        &mut self,
        op: Operation,
        import: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let start = self.read.get_mut().len();
        let imported = import(self);
        let read = self.read.get_mut().drain(start..);
        let is_known = |name: &str| {
            read.as_slice().contains(&(op.address(), name)) || HARMLESS.contains(&name)
        };
        op.discardable_attributes().all(|(name, _)| !LOWERED.contains(&&*name)).then_some(())?;
        let Some(properties) = op.properties() else { return imported };
        properties.entries()?.all(|(name, _)| is_known(&name)).then_some(imported?)
    }

    /// The numbers in the attribute `name`, with its gaps filled from `dynamic`.
    pub fn mixed(&self, op: Operation, name: &'static str, dynamic: &[Value]) -> Option<Vec<Expr>> {
        self.fill_gaps(&self.attribute(op, name)?.static_integers()?, dynamic)
    }

    /// The overflow, `exact` and `fastmath` flags, or `None` if one of them is not known.
    pub fn flags(&mut self, op: Operation) -> Option<Flags> {
        let names = ["fastmath", "fastmathFlags", "overflowFlags"];
        let set = names.into_iter().find_map(|name| self.attribute(op, name));
        // In the `llvm` dialect the overflow flags are a number, and may be no attribute.
        let set = set.or_else(|| op.properties()?.entry("overflowFlags"));
        let Some(set) = set else {
            return Some(self.attribute(op, "isExact").map_or(Flags::empty(), |_| Flags::EXACT));
        };
        if set.is_integer() {
            return case(set, &[Flags::empty(), Flags::NSW, Flags::NUW, Flags::NSW | Flags::NUW]);
        }
        if let Some(known) = self.cache.flags.get(&set.address()) {
            return Some(*known);
        }
        let flag = |keyword: &str| match keyword.trim() {
            "none" => Some(Flags::empty()),
            "fast" => Some(FAST),
            keyword => Flags::from_name(&keyword.to_uppercase()),
        };
        let flags = keyword(set)?.split(',').map(flag).collect::<Option<Flags>>()?;
        self.cache.flags.insert(set.address(), flags);
        Some(flags)
    }
}

/// The case of a dialect's enum, which the C API can only print: `add` of `#vector.kind<add>`.
pub fn keyword(attribute: Attribute) -> Option<String> {
    Some(attribute.to_string().split_once('<')?.1.strip_suffix('>')?.to_owned())
}

/// The entry of `cases` that an integer attribute selects.
pub fn case<T: Copy>(attribute: Attribute, cases: &[T]) -> Option<T> {
    cases.get(usize::try_from(attribute.integer()?).ok()?).copied()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    #[test]
    fn the_manual_lists_exactly_the_harmless_and_the_lowered_attributes() {
        let lowered = (super::LOWERED, "Makes the op opaque where it is discardable");
        for (names, meaning) in [(super::HARMLESS, "Harmless"), lowered] {
            let names = names.iter().map(|name| format!("`{name}`")).join(", ");
            let row = format!("| {names} | {meaning} |");
            assert!(include_str!("../../../docs/ops.md").lines().any(|it| it == row), "{row}");
        }
    }
}
