//! Reads the IR of other compilers, and of other versions of MLIR.
//!
//! The attributes and types of an unknown dialect are opaque. What MLIR knows under the same name
//! and cannot take as it is spelled gets a `$` for its first dot, which makes it unknown too:
//! `arith$addi`. Such an op is *unread*, and import refuses its function.

mod aliases;
mod text;

use super::{
    Context, Owned, Rejection,
    api::{self, Attribute, Operation, prelude::*, string_ref},
};
use itertools::Itertools;
use mlir_sys::{MlirAttribute, MlirContext, MlirOperation, MlirStringRef};

/// Each attribute that does not parse costs another parse, so after these many its kin go with it.
const SINGLE_ATTRIBUTES: usize = 3;

/// Properties of later versions, at the value with which an op means what it did without them.
const NEUTRAL: [(&str, &str); 2] = [("fastmath", "#arith.fastmath<none>"), ("invariant", "false")];

impl Operation<'_> {
    /// Whether this stands for an op that MLIR could not take as it was spelled.
    pub fn is_unread(self) -> bool {
        self.name().contains('$')
    }

    /// This op and all inside it, each after those that it holds.
    pub(super) fn inside_out(self) -> Vec<Self> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(op) = pending.pop() {
            found.push(op);
            pending.extend(op.children());
        }
        found.reverse();
        found
    }

    /// The op that takes the place of this one, unless it would lose a property.
    fn rename(self, name: &str) -> Option<Self> {
        let renamed = unsafe { hecRename(self.raw(), string_ref(name)) };
        (!renamed.ptr.is_null()).then(|| unsafe { Operation::from_raw(renamed) })
    }
}

impl Owned {
    /// The name of an op in here that is unread.
    pub fn unread_op(&self) -> Option<String> {
        let op = self.op().inside_out().into_iter().find(|op| op.is_unread())?;
        Some(op.name().replacen('$', ".", 1))
    }
}

impl Context {
    /// Parses without the verifier. The error is the first that was met.
    pub(super) fn parse_foreign(&self, name: &str, contents: &[u8]) -> Result<Owned, Rejection> {
        // The parser would reject these ops or drop their properties, so they go round it.
        let mut text = text::unread_ops(contents, |dialect| self.is_upstream(dialect));
        let (mut first_error, mut attempts) = (None, 0);
        let module = loop {
            text::dialects(&text).unique().for_each(|dialect| self.load(dialect));
            if let Some(module) = aliases::of(&text, || self.parse_as_it_is(name, &text)) {
                break module;
            }
            let error = self.take_rejection();
            attempts += 1;
            let (is_upstream, kin) =
                (|it: &str| self.is_upstream(it), attempts > SINGLE_ATTRIBUTES);
            let next = error
                .at
                .as_ref()
                .and_then(|at| text::unread_attribute(&text, at, kin, is_upstream));
            let first = first_error.take().unwrap_or(error);
            match next {
                Some(next) => (text, first_error) = (next.into(), Some(first)),
                None => return Err(first),
            }
        };
        if memchr::memchr(b'$', &text).is_some() {
            self.read_ops(module.op());
        }
        Ok(module)
    }

    /// Gives each unread op its own name back, if MLIR knows all its properties.
    fn read_ops(&self, module: Operation) {
        for op in module.inside_out().into_iter().filter(|op| op.is_unread()) {
            let name = op.name();
            if let Some((dialect, rest)) =
                name.split_once('$').filter(|(it, _)| self.is_upstream(it))
            {
                self.load(dialect);
                op.rename(&format!("{dialect}.{rest}"));
            }
        }
    }

    /// Makes `root` verify, by making unread the ops that fail. Only the generic form is ever printed
    /// for another version, so an op that `contents` spell otherwise is just wrong.
    pub(super) fn repair(&self, root: Operation, contents: &[u8]) -> bool {
        let is_function = |op: &Operation| op.attribute("function_type").is_some() && *op != root;
        // An op that fails in one function may be fine in another.
        let functions = root.inside_out().into_iter().filter(is_function);
        functions
            .collect_vec()
            .into_iter()
            .chain([root])
            .all(|unit| self.repair_unit(unit, contents))
    }

    fn repair_unit(&self, mut unit: Operation, contents: &[u8]) -> bool {
        while let Some(Rejection { message, at, .. }) = self.verify(unit) {
            let ops = unit.inside_out();
            let named = message.split('\'').nth(1).filter(|name| ops.iter().any(|op| op.is(name)));
            let is_at_fault = |op: &Operation| match named {
                Some(name) => op.is(name),
                None => op.location().position() == at,
            };
            let may_go = |op: &Operation| {
                let name = op.name();
                let dialect = name.split('.').next().unwrap_or_default();
                dialect != "builtin"
                    && self.is_upstream(dialect)
                    && text::is_generic(contents, &name)
            };
            let culprits = ops.iter().copied().filter(is_at_fault).filter(may_go).collect_vec();
            if culprits.is_empty() {
                return false;
            }
            for op in culprits {
                let (is_unit, name) = (op == unit, op.name().replacen('.', "$", 1));
                let Some(unread) = op.rename(&name) else { return false };
                unit = if is_unit { unread } else { unit };
            }
        }
        true
    }

    fn is_upstream(&self, dialect: &str) -> bool {
        unsafe { hecIsUpstreamDialect(self.raw(), string_ref(dialect)) }
    }

    /// One that is not upstream is made up.
    fn load(&self, dialect: &str) {
        unsafe { hecLoadDialect(self.raw(), string_ref(dialect)) }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hecIsNeutral(name: MlirStringRef, value: MlirAttribute) -> bool {
    let (name, value) = unsafe { (api::text(name), Attribute::from_raw(value).text()) };
    NEUTRAL.contains(&(&name, &value))
}

// From passes/Foreign.cpp.
unsafe extern "C" {
    pub(super) fn hecAllowForeignElements(context: MlirContext);
    pub(super) fn hecShiftLines(root: MlirOperation, name: MlirStringRef, lines: u32);
    fn hecIsUpstreamDialect(context: MlirContext, name: MlirStringRef) -> bool;
    fn hecLoadDialect(context: MlirContext, name: MlirStringRef);
    fn hecRename(op: MlirOperation, name: MlirStringRef) -> MlirOperation;
}
