//! Changes to IR that hec owns, for `simplify`.

use super::api::{Operation, Value, string_ref};
use crate::ir::{Bits, Op, Rounding, Scalar};
use mlir_sys::*;

/// How MLIR writes a scalar op.
pub struct Spelling {
    pub name: String,
    /// The name and the text of its attribute.
    pub attribute: Option<(&'static str, String)>,
}

impl Spelling {
    pub fn constant(bits: &Bits, ty: Scalar) -> Spelling {
        let value = match ty {
            Scalar::Float(_) => format!("{:#x} : {ty}", bits.unsigned()),
            _ => format!("{} : {ty}", bits.signed(ty)),
        };
        Spelling { name: "arith.constant".into(), attribute: Some(("value", value)) }
    }

    /// The op from a first operand of type `from` to type `to`. `Mod` has no name in MLIR.
    pub fn op(op: Op, from: Scalar, to: Scalar) -> Spelling {
        use {Op::*, Rounding::*};
        let number = |name, position: Option<usize>, ty| {
            position.map(|position| (name, format!("{position} : {ty}")))
        };
        let attribute = match op {
            CmpI(predicate) => number("predicate", Some(predicate as usize), "i64"),
            CmpF(holds) => {
                let order = [holds.less, holds.equal, holds.greater].map(usize::from);
                let order = [0, 4, 1, 5, 2, 6, 3, 7][order[0] + 2 * order[1] + 4 * order[2]];
                let unordered = [14, 8, 9, 10, 11, 12, 13, 15];
                let position = if holds.unordered { unordered[order] } else { order };
                number("predicate", Some(position), "i64")
            }
            TruncF(rounding) if rounding != NearestEven => {
                let modes = [NearestEven, Down, Up, TowardZero, NearestAway];
                number("roundingmode", modes.iter().position(|mode| *mode == rounding), "i32")
            }
            _ => None,
        };
        let casts_index = [from, to].contains(&Scalar::Index);
        let name = match op {
            ExtU if casts_index => "arith.index_castui".into(),
            ExtS | Trunc | Bitcast if casts_index => "arith.index_cast".into(),
            CmpI(_) => "arith.cmpi".into(),
            CmpF(_) => "arith.cmpf".into(),
            TruncF(_) => "arith.truncf".into(),
            AbsI | Ctlz | Cttz | Ctpop | AbsF | CopySign | Sqrt | Fma | Round(_) | Math(_) => {
                format!("math.{}", op.mnemonic())
            }
            _ => format!("arith.{}", op.mnemonic()),
        };
        Spelling { name, attribute }
    }
}

impl Operation {
    /// Makes an op with one result just before this one, at its location.
    pub fn insert_before(self, spelling: &Spelling, operands: &[Value], ty: Scalar) -> Operation {
        let operands: Vec<_> = operands.iter().map(|value| value.raw()).collect();
        let dialect = spelling.name.split('.').next().unwrap_or_default();
        unsafe {
            let context = mlirOperationGetContext(self.raw());
            mlirContextGetOrLoadDialect(context, string_ref(dialect));
            let mut state =
                mlirOperationStateGet(string_ref(&spelling.name), self.location().raw());
            mlirOperationStateAddOperands(&mut state, operands.len() as isize, operands.as_ptr());
            let ty = mlirTypeParseGet(context, string_ref(&ty.to_string()));
            mlirOperationStateAddResults(&mut state, 1, &ty);
            if let Some((name, text)) = &spelling.attribute {
                let value = mlirAttributeParseGet(context, string_ref(text));
                assert!(!value.ptr.is_null(), "MLIR cannot read the attribute {text}");
                let named =
                    mlirNamedAttributeGet(mlirIdentifierGet(context, string_ref(name)), value);
                mlirOperationStateAddAttributes(&mut state, 1, &named);
            }
            let op = mlirOperationCreate(&mut state);
            mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(self.raw()), self.raw(), op);
            Operation::from_raw(op)
        }
    }

    /// Erases those of the ops whose results are not used, the last first. No handle to one of
    /// the ops, which must be distinct and have no regions, may be used again.
    pub fn erase_unused(ops: Vec<Operation>) {
        for op in ops.into_iter().rev() {
            if op.results().all(|result| result.users().next().is_none()) {
                unsafe { mlirOperationDestroy(op.raw()) }
            }
        }
    }
}

impl Value {
    pub fn replace_uses_with(self, other: Value) {
        unsafe { mlirValueReplaceAllUsesOfWith(self.raw(), other.raw()) }
    }
}
