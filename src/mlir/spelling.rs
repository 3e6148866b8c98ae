//! How MLIR writes the scalar ops of the core language.

use crate::ir::{Bits, Op, Rounding, Scalar};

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
