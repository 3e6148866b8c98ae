//! Ops without semantics.

use super::{Importer, dialects};
use crate::{
    ir::{
        BufferType, Contents, Effects, Flags, Kind, Name, Op, Opaque, Scalar, Sharing, Type, Value,
    },
    limits::with_stack,
    mlir::api::{self, Attribute, Operation, prelude::*},
};
use indexmap::IndexSet;
use itertools::Itertools;
use std::iter::successors;
use xxhash_rust::xxh3::xxh3_64;

impl Importer {
    /// Imports `op` as an unknown function of its operands and of what its regions capture.
    pub fn opaque(&mut self, op: Operation, effects: Effects) -> Vec<Value> {
        if dialects::is_address(op) && self.type_of(self.operand(op, 0)).is_memref() {
            return vec![self.address(self.operand(op, 0))];
        }
        self.require_cast(op);
        let mut identity = Identity::default();
        identity.declare(op);
        identity.describe(self, op);
        let operands = op.operands().chain(identity.captured).map(|v| self.value(v)).collect();
        let results = self.fresh_like(op.results());
        let (frees, takes_stack) = (op.may_free(), op.may_take_stack());
        let (identity, deterministic) = (identity.text.into(), is_deterministic(op));
        let (is_address, is_whole_op) = (false, true);
        let opaque = Opaque {
            identity,
            operands,
            effects,
            deterministic,
            frees,
            takes_stack,
            is_address,
            is_whole_op,
        };
        self.lowered.stack.opaque_ops += usize::from(takes_stack);
        self.emit(Kind::Opaque(Box::new(opaque)), &results);
        if let Some(ranked) = self.ranked(op) {
            self.known.ranked.insert(results[0], ranked);
        }
        if let Some(sharing) = dialects::sharing(op) {
            self.share(self.operand(op, 0), results[0], sharing);
        }
        results
    }

    /// A value of which nothing is known. Unlike poison, it is not refined by any other.
    pub fn unspecified(&mut self, what: &str, operands: &[Value], ty: Type) -> Value {
        self.pure(&format!("{} (unspecified {what})", self.origin.op), operands, ty)
    }

    /// Like [`unspecified`](Self::unspecified), whichever op asks for it.
    pub fn pure(&mut self, what: &str, operands: &[Value], ty: Type) -> Value {
        let identity = match &ty {
            Type::Opaque(name) => format!("{what} : {name}").into(),
            _ => what.into(),
        };
        self.define(Kind::Opaque(Opaque::pure(identity, operands).into()), ty)
    }

    /// A value that a proof knows only as the function of this name, and a run as `estimate`.
    pub fn estimated(&mut self, function: &str, operands: &[Value], estimate: Value) -> Value {
        let name = self.constant(xxh3_64(function.as_bytes()).into(), Scalar::Int(64));
        let operands =
            [&[self.integer(1, Scalar::BOOL), estimate, estimate, name], operands].concat();
        self.scalar(Op::Select, Flags::ESTIMATES, &operands, self.scalar_type(estimate))
    }

    /// The address of the allocation under a memref.
    pub fn address(&mut self, memref: Value) -> Value {
        let opaque = Opaque { is_address: true, ..Opaque::pure("address".into(), &[memref]) };
        self.define(Kind::Opaque(opaque.into()), Type::INDEX)
    }

    /// The ranked buffer that the unranked result of `op` stands for.
    fn ranked(&mut self, op: Operation) -> Option<Value> {
        op.results().next().filter(|result| result.ty().is_unranked())?;
        if is_cast(op) {
            // A cast between two types of one memref does not show in its descriptor.
            let casts = successors(Some(op), |op| {
                op.operand(0).definition().filter(|it| it.is("memref.cast"))
            });
            let original = casts.take_while(|it| it.block() == op.block()).last()?.operand(0);
            return (!self.lacks_type(original, false)).then(|| self.plainly_typed(original));
        }
        let is_plain = ["restrict", "writable"].iter().all(|name| op.inherent(name).is_none());
        (op.is("bufferization.to_tensor") && is_plain).then_some(())?;
        let memref = *self.known.ranked.get(&self.operand(op, 0))?;
        let ty = BufferType {
            by_value: true,
            layout: None,
            space: None,
            ..self.buffer_type(memref).clone()
        };
        let sizes = self.sizes(memref);
        let tensor = self.allocate(Type::Buffer(ty.into()), &sizes, Contents::CopyOf(memref));
        self.share(memref, tensor, Sharing::Tensor);
        Some(tensor)
    }

    /// MLIR calls a cast pure, but one to a ranked type may fail, also where it is opaque.
    fn require_cast(&mut self, op: Operation) {
        if is_cast(op) && op.result(0).ty().container().is_some() {
            let what = format!("success for {}", op.result(0).ty().text());
            let succeeds = self.unspecified(&what, &self.operands(op), Type::Scalar(Scalar::BOOL));
            self.require(self.truth(succeeds), "a failed cast");
        }
    }

    /// Text that two attributes share only if they are equal.
    fn spell(&mut self, attribute: Attribute) -> Name {
        let spell = || {
            // MLIR keeps each attribute once, so its address can stand for it.
            if api::elements::is_bulky(attribute) {
                return format!("elements at {:?}", attribute.address()).into();
            }
            let text = attribute.text();
            // Resources, elided elements and distinct attributes are not printed in full.
            match ["dense_resource<", "distinct["].iter().any(|partial| text.contains(partial)) {
                true => format!("{text} at {:?}", attribute.address()).into(),
                false => text.into(),
            }
        };
        self.cache.attributes.entry(attribute.address()).or_insert_with(spell).clone()
    }
}

fn is_cast(op: Operation) -> bool {
    op.is("memref.cast") || op.is("tensor.cast")
}

/// A constant is, and so is an op whose description hec knows, whatever its types.
fn is_deterministic(op: Operation) -> bool {
    let holds_value = || ["value", "values"].iter().any(|name| op.inherent(name).is_some());
    let is_constant = op.operands().len() == 0 && holds_value();
    (is_constant || dialects::rule(op).is_some() || dialects::is_address(op))
        && op.children().all(|inner| with_stack(|| is_deterministic(inner)))
}

/// An op in a form like MLIR's generic one, without locations and with names by position.
#[derive(Default)]
struct Identity<'a> {
    text: String,
    blocks: IndexSet<api::Block<'a>>,
    defined: IndexSet<api::Value<'a>>,
    captured: IndexSet<api::Value<'a>>,
}

impl<'a> Identity<'a> {
    /// Numbers what the regions define. This comes first, since a use may precede its definition.
    fn declare(&mut self, op: Operation<'a>) {
        for block in op.regions().flat_map(api::Region::blocks) {
            self.blocks.insert(block);
            self.defined.extend(block.arguments());
            for inner in block.operations() {
                self.defined.extend(inner.results());
                with_stack(|| self.declare(inner));
            }
        }
    }

    fn describe(&mut self, importer: &mut Importer, op: Operation<'a>) {
        self.text.extend(op.name().escape_debug());
        if let Some(properties) = op.properties() {
            self.text += &format!(" <{}>", importer.spell(properties));
        }
        for (name, attribute) in op.discardable_attributes() {
            self.text += &format!(" {{{name:?} = {}}}", importer.spell(attribute));
        }
        self.text += &format!(" : ({}) -> ({})", types(op.operands()), types(op.results()));
        for region in op.regions() {
            self.text += " {";
            for block in region.blocks() {
                self.text += &format!(" ^({}):", types(block.arguments()));
                for inner in block.operations() {
                    self.describe_uses(inner);
                    with_stack(|| self.describe(importer, inner));
                    self.text += ";";
                }
            }
            self.text += " }";
        }
    }

    fn describe_uses(&mut self, op: Operation<'a>) {
        let operands = op.operands().map(|operand| match self.defined.get_index_of(&operand) {
            Some(position) => format!("%{position}"),
            None => format!("%outer{}", self.captured.insert_full(operand).0),
        });
        let successors = op.successors().filter_map(|block| self.blocks.get_index_of(&block));
        let uses = operands.chain(successors.map(|position| format!("^{position}"))).join(", ");
        self.text += &format!(" ({uses}) ");
    }
}

fn types<'a>(values: impl Iterator<Item = api::Value<'a>>) -> String {
    values.map(|value| value.ty().text()).join(", ")
}
