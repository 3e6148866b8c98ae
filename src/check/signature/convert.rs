//! Turns a value of the source's type into its counterparts, and back.

use super::{Counterpart, Form, code::Code};
use crate::ir::{
    BufferType, Contents, Expr, Op, Scalar, Storage, Type, Value, delinearize, linearize, product,
};

impl Code {
    /// The counterparts of a value that is no memref on either side, or that stayed the same.
    pub(super) fn lower(
        &mut self,
        value: Value,
        Counterpart { form, new, .. }: &Counterpart,
    ) -> Vec<Value> {
        let (sizes, mut start) = (self.sizes(value), Expr::constant(0));
        let mut fill = |code: &mut Code, part| match form {
            Form::Split => code.for_each_lane(part, &sizes, &mut start, |code, own, whole| {
                let lane = code.load(value, whole);
                code.store(part, own, lane)
            }),
            _ => code.repack(value, part),
        };
        match form {
            Form::Same => vec![value],
            _ => new.iter().map(|ty| self.make(&ty.core, value, &mut fill)).collect(),
        }
    }

    /// The inverse of [`lower`](Self::lower). It also reads a tensor from its memref.
    pub(super) fn raise(
        &mut self,
        parts: &[Value],
        Counterpart { form, old, .. }: &Counterpart,
    ) -> Value {
        match form {
            Form::Bufferized => self.snapshot(parts[0]),
            Form::Repacked => self.make(&old.core, parts[0], |code, it| code.repack(parts[0], it)),
            Form::Split => self.make(&old.core, parts[0], |code, vector| {
                let (sizes, mut start) = (code.sizes(vector), Expr::constant(0));
                for &part in parts {
                    code.for_each_lane(part, &sizes, &mut start, |code, own, whole| {
                        let lane = code.load(part, own);
                        code.store(vector, whole, lane)
                    })
                }
            }),
            _ => parts[0],
        }
    }

    /// Copies the bits of integers to a buffer of wider or narrower ones.
    pub(super) fn repack(&mut self, from: Value, to: Value) {
        let element = |it| self.function.type_of(it).element().expect("the signatures correspond");
        let splits = element(from).width() > element(to).width();
        let (wide, narrow) = if splits { (from, to) } else { (to, from) };
        let (whole, part) = (element(wide), element(narrow));
        let (outer, inner) = (self.sizes(wide), self.sizes(narrow));
        let count = whole.width() / part.width();
        let has_rows =
            inner.len() == outer.len() + 1 && inner[outer.len()] == i128::from(count).into();
        self.for_each(&outer, |code, point| {
            let locate = |position: u32| match i128::from(position) {
                position if has_rows => [&point[..], &[position.into()]].concat(),
                position => {
                    delinearize(linearize(&point, &outer) * i128::from(count) + position, &inner)
                }
            };
            let mut bits =
                if splits { code.load(wide, point.clone()) } else { code.integer(0, whole) };
            for position in 0..count {
                let shift = code.integer(position * part.width(), whole);
                if splits {
                    let shifted = code.scalar(Op::ShrU, &[bits, shift], whole);
                    let low = code.scalar(Op::Trunc, &[shifted], part);
                    code.store(narrow, locate(position), low);
                } else {
                    let low = code.load(narrow, locate(position));
                    let extended = code.scalar(Op::ExtU, &[low], whole);
                    let shifted = code.scalar(Op::Shl, &[extended, shift], whole);
                    bits = code.scalar(Op::Or, &[bits, shifted], whole);
                }
            }
            if !splits {
                code.store(wide, point, bits);
            }
        })
    }

    /// A value that `fill` stores to. For a scalar it is given a buffer of rank zero.
    fn make(&mut self, ty: &Type, like: Value, fill: impl FnOnce(&mut Code, Value)) -> Value {
        let cell = |element: Scalar| BufferType {
            element,
            shape: Vec::new(),
            by_value: true,
            layout: None,
            space: None,
        };
        let holder = ty.buffer().cloned().or(ty.scalar().map(cell)).expect("it has semantics");
        let buffer = self.allocate(&holder, like, Storage::Value, Contents::Poison);
        fill(self, buffer);
        if ty.buffer().is_some() { buffer } else { self.load(buffer, Vec::new()) }
    }

    /// Visits each lane of a part, and the lane that it is in a vector of these sizes. The part
    /// begins at `start`, which is then moved to its end.
    fn for_each_lane(
        &mut self,
        part: Value,
        sizes: &[Expr],
        start: &mut Expr,
        visit: impl FnOnce(&mut Code, Vec<Expr>, Vec<Expr>),
    ) {
        let own = self.sizes(part);
        self.for_each(&own, |code, point| {
            let lane = delinearize(linearize(&point, &own) + start.clone(), sizes);
            visit(code, point, lane)
        });
        *start = start.clone() + product(&own);
    }
}
