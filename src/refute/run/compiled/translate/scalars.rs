//! Scalar ops. The usual cases of the usual ops are instructions, and for all else the code asks
//! the interpreter, so what is hard about an op is said only once.

use super::*;
use crate::refute::run::{Application, UNKNOWN};

/// The instructions for an op.
pub(super) struct Inline {
    /// It leaves out the flaws of the operands.
    pub result: Datum,
    /// Bytes of which one is set where the result is not right.
    pub unusual: Vec<Register>,
}

impl Translator<'_, '_> {
    pub(super) fn scalar(&mut self, op: Op, flags: Flags, operands: &[Value], ty: Scalar) -> Datum {
        let operands = self.data(operands);
        let types = Vec::from_iter(operands.iter().map(|operand| operand.ty));
        let flags = Application::new(op, flags, &types, ty, self.around.reassoc).flags();
        let on_integers = !ty.is_float() && !types.iter().any(|ty| ty.is_float());
        let inline = match op {
            Op::Select if Flags::ESTIMATES.contains(flags) || on_integers => {
                return self.select(&operands);
            }
            _ if on_integers => self.integer_op(op, flags, &operands, ty),
            _ => self.float_op(op, flags, &operands, ty),
        };
        let Some(Inline { mut result, unusual }) = inline else {
            return self.interpret(op, flags, &operands, ty);
        };
        let flaws = self.any(operands.iter().filter_map(|operand| operand.planes[FLAW]));
        result.planes[FLAW] = flaws.map(|it| self.ins().band_imm(it, (POISON | UNKNOWN) as i64));
        let Some(unusual) = self.any(unusual) else { return result };
        let (slot, mut planes) = (self.slot(ty), result.has());
        self.set(slot, result);
        self.rarely(unusual, |this| {
            let datum = this.interpret(op, flags, &operands, ty);
            planes = union(planes, datum.has());
            this.set(slot, datum);
        });
        Datum { range: result.range, ..self.get(slot, planes) }
    }

    fn select(&mut self, operands: &[Datum]) -> Datum {
        let [cond, then, otherwise] = [0, 1, 2].map(|at| operands[at]);
        let planes = std::array::from_fn(|plane| {
            then.planes[plane].or(otherwise.planes[plane])?;
            let [then, otherwise] = [then, otherwise].map(|arm| self.plane(arm, plane));
            Some(self.ins().select(cond.bits(), then, otherwise))
        });
        let mut result = Datum { planes, ty: then.ty, range: then.range.hull(otherwise.range) };
        if let Some(flaw) = cond.planes[FLAW] {
            let chosen = self.plane(result, FLAW);
            let own = self.ins().band_imm(flaw, (POISON | UNKNOWN) as i64);
            result.planes[FLAW] = Some(self.ins().select(flaw, own, chosen));
        }
        result
    }

    fn interpret(&mut self, op: Op, flags: Flags, operands: &[Datum], ty: Scalar) -> Datum {
        operands.iter().enumerate().for_each(|(position, operand)| self.write(position, *operand));
        let number = self.constant(self.tables.operations.len() as i64);
        self.tables.operations.push((op, flags, operands.iter().map(|it| it.ty).collect(), ty));
        let failed = self.ask(Service::Apply, number, number);
        self.stop_if(failed, Check::Defined);
        self.read(0, [true, true, ty.is_float(), ty.is_float()], ty)
    }
}
