//! The values of one activation of a function.

use super::{Buffer, Datum, Fault, Lifetimes, Ran, Stop, saturate};
use crate::{
    ir::{Block, Cond, Expr, For, Function, SIZE_LIMIT, Scalar, Statement, Value},
    refute::input::Point,
};
use smallvec::SmallVec;
use std::rc::Rc;

/// What a [`Value`] stands for in a run.
#[derive(Clone)]
pub enum Held<'a> {
    Scalar(Datum),
    Buffer(Buffer<'a>),
    /// The buffer of a speculatable op of the target whose precondition is broken.
    Poison(Rc<Fault<'a>>),
    /// Of an opaque type, or a buffer that an opaque op made.
    Opaque,
}

pub type Tuple<'a> = SmallVec<[Held<'a>; 2]>;

pub struct Frame<'a> {
    pub function: &'a Function,
    /// The buffers that die when the function returns.
    pub stack: Vec<Buffer<'a>>,
    values: Vec<Held<'a>>,
    /// In the source, which values are assumed to be realistic sizes.
    pub sizes: Option<Rc<[bool]>>,
    /// Only a compiled run forgets tensors.
    pub lifetimes: Option<Rc<Lifetimes>>,
}

impl<'a> Frame<'a> {
    pub fn new(function: &'a Function, sizes: Option<Rc<[bool]>>) -> Frame<'a> {
        let values = vec![Held::Opaque; function.types.len()];
        Frame { function, stack: Vec::new(), values, sizes, lifetimes: None }
    }

    pub fn define(&mut self, value: Value, held: Held<'a>) -> Ran<'a> {
        let index = value.0 as usize;
        if self.sizes.as_ref().is_some_and(|sizes| sizes[index])
            && let Held::Scalar(Datum { bits: Some(bits), .. }) = &held
            && bits.to_i64(Scalar::Index).is_some_and(|size| i128::from(size).abs() >= SIZE_LIMIT)
        {
            return Err(Stop::Inconclusive);
        }
        self.values[index] = held;
        Ok(())
    }

    pub fn define_all(&mut self, values: &[Value], held: Tuple<'a>) -> Ran<'a> {
        values.iter().zip(held).try_for_each(|(&value, held)| self.define(value, held))
    }

    pub fn get(&self, value: Value) -> &Held<'a> {
        &self.values[value.0 as usize]
    }

    pub fn get_all(&self, values: &[Value]) -> Tuple<'a> {
        values.iter().map(|&value| self.get(value).clone()).collect()
    }

    /// Forgets the tensors that a statement was the last to need.
    pub fn pass(&mut self, statement: &Statement) {
        for value in self.lifetimes.iter().flat_map(|it| it.ending_at(statement)) {
            self.values[value.0 as usize] = Held::Opaque;
        }
    }

    /// Gives what a block yields, and forgets its tensors.
    pub fn leave(&mut self, block: &Block) -> Tuple<'a> {
        let yielded = self.get_all(&block.yields);
        for value in self.lifetimes.iter().flat_map(|it| it.ending_with(block)) {
            self.values[value.0 as usize] = Held::Opaque;
        }
        yielded
    }

    pub fn scalar_type(&self, value: Value) -> Scalar {
        self.function.type_of(value).scalar().expect("the value is a scalar")
    }

    pub fn datum(&self, value: Value) -> Ran<'a, &Datum> {
        match self.get(value) {
            Held::Scalar(datum) => Ok(datum),
            _ => Err(Stop::Inconclusive),
        }
    }

    pub fn buffer(&self, value: Value) -> Ran<'a, &Buffer<'a>> {
        match self.get(value) {
            Held::Buffer(buffer) => Ok(buffer),
            _ => Err(Stop::Inconclusive),
        }
    }

    /// The signed value of an integer that is neither poison nor unknown.
    pub fn leaf(&self, value: Value) -> Option<i128> {
        self.datum(value).ok()?.integer(self.scalar_type(value)).map(i128::from)
    }

    pub fn is_poison(&self, value: Value) -> bool {
        matches!(self.get(value), Held::Scalar(datum) if datum.is_poison())
    }

    /// A bound, a size or a subscript. `role` names it if it is poison.
    pub fn integer(&self, expr: &Expr, role: &str) -> Ran<'a, i128> {
        let mut last = None;
        let value = expr.evaluate(&mut |leaf| self.leaf(*last.insert(leaf)));
        match value.ok_or_else(|| self.failure(last, role))? {
            value if self.sizes.is_some() && value.abs() >= SIZE_LIMIT => Err(Stop::Inconclusive),
            value => Ok(value),
        }
    }

    /// The lower bound, the upper bound and the step.
    pub fn bounds(&self, counted: &For) -> Ran<'a, [i128; 3]> {
        let lower = self.integer(&counted.lower, "loop bound")?;
        let upper = self.integer(&counted.upper, "loop bound")?;
        match self.integer(&counted.step, "step")? {
            step @ ..=0 => Err(Stop::undefined(format!("a step that is not positive, {step}"))),
            step => Ok([lower, upper, step]),
        }
    }

    pub fn point(&self, subscripts: &[Expr]) -> Ran<'a, Point> {
        subscripts.iter().map(|expr| self.integer(expr, "subscript").map(saturate)).collect()
    }

    pub fn shape(&self, sizes: &[Expr]) -> Ran<'a, Point> {
        let size = |expr| match self.integer(expr, "size")? {
            size @ ..0 => Err(Stop::precondition(format!("a negative size, {size}"))),
            size => Ok(saturate(size)),
        };
        sizes.iter().map(size).collect()
    }

    pub fn holds(&self, cond: &Cond) -> Ran<'a, bool> {
        let mut last = None;
        let truth = cond.evaluate(&mut |leaf| self.leaf(*last.insert(leaf)));
        truth.ok_or_else(|| self.failure(last, "condition"))
    }

    /// Why an evaluation that ended at the leaf `last` has no value.
    pub fn failure(&self, last: Option<Value>, role: &str) -> Stop<'a> {
        match last {
            Some(leaf) if self.is_poison(leaf) => {
                Stop::undefined(format!("a {role} that is poison"))
            }
            _ => Stop::Inconclusive,
        }
    }
}
