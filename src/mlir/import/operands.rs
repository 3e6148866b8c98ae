//! Reads the operands, attributes and result types of an op.

use super::{Importer, buffer_type};
use crate::{
    ir::{Expr, Flags, Scalar, Type, Value},
    mlir::api::{self, Attribute, Operation},
};

impl Importer {
    pub fn value(&self, value: api::Value) -> Value {
        self.values[&value]
    }

    pub fn operand(&self, op: Operation, position: usize) -> Value {
        self.value(op.operand(position))
    }

    pub fn operands(&self, op: Operation) -> Vec<Value> {
        op.operands().map(|operand| self.value(operand)).collect()
    }

    /// The operands from `start` on, which are all of type `index`.
    pub fn subscripts(&self, op: Operation, start: usize) -> Vec<Expr> {
        op.operands().skip(start).map(|operand| self.expr(self.value(operand))).collect()
    }

    /// The groups of operands of an op that has several of variable length.
    pub fn segments<const N: usize>(&self, op: Operation) -> Option<[Vec<Value>; N]> {
        let mut operands = op.operands().map(|operand| self.value(operand));
        let lengths: [i64; N] = op.inherent("operandSegmentSizes")?.integers()?.try_into().ok()?;
        Some(lengths.map(|length| operands.by_ref().take(length as usize).collect()))
    }

    /// The numbers in the attribute `name`, with its gaps filled from `dynamic`.
    pub fn mixed(&self, op: Operation, name: &str, dynamic: &[Value]) -> Option<Vec<Expr>> {
        self.fill_gaps(&op.inherent(name)?.static_integers()?, dynamic)
    }

    /// The sizes of the result: those that its type states, and the others from `dynamic`.
    pub fn result_sizes(&self, op: Operation, dynamic: &[Value]) -> Option<Vec<Expr>> {
        self.fill_gaps(&buffer_type(op.result(0).ty()).map_or(Vec::new(), |ty| ty.shape), dynamic)
    }

    pub fn result_type(&mut self, op: Operation) -> Type {
        self.import_type(op.result(0).ty())
    }

    /// The type of the result if that is a scalar, or else of its elements.
    pub fn result_element(&mut self, op: Operation) -> Option<Scalar> {
        let ty = self.result_type(op);
        ty.scalar().or(ty.buffer().map(|buffer| buffer.element))
    }

    /// The overflow, `exact` and `fastmath` flags, or `None` if one of them is not known.
    pub fn flags(&mut self, op: Operation) -> Option<Flags> {
        let Some(set) = op.inherent("fastmath").or_else(|| op.inherent("overflowFlags")) else {
            return Some(op.inherent("isExact").map_or(Flags::empty(), |_| Flags::EXACT));
        };
        if let Some(known) = self.cache.flags.get(&set) {
            return Some(*known);
        }
        let flag = |keyword: &str| match keyword.trim() {
            "none" => Some(Flags::empty()),
            "fast" => Some(FAST),
            keyword => Flags::from_name(&keyword.to_uppercase()),
        };
        let flags = keyword(set)?.split(',').map(flag).collect::<Option<Flags>>()?;
        self.cache.flags.insert(set, flags);
        Some(flags)
    }

    fn fill_gaps(&self, numbers: &[Option<i64>], dynamic: &[Value]) -> Option<Vec<Expr>> {
        let mut dynamic = dynamic.iter().map(|value| self.expr(*value));
        numbers.iter().map(|number| number.map(Expr::constant).or_else(|| dynamic.next())).collect()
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

/// `None` for an access that promises an alignment, since addresses are not modeled.
pub fn unaligned(op: Operation) -> Option<()> {
    op.inherent("alignment").is_none().then_some(())
}

const FAST: Flags = (Flags::NNAN.union(Flags::NINF).union(Flags::NSZ).union(Flags::REASSOC))
    .union(Flags::ARCP.union(Flags::CONTRACT).union(Flags::AFN));
