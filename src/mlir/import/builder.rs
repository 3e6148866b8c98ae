//! Appends scalar statements and control flow to the block that is being built.

use super::{Imported, Importer};
use crate::{
    ir::{
        Ambiguity, Bits, Block, Cond, Contents, Expr, Flags, For, IntPredicate, Kind, Op, Scalar,
        Statement, Storage, Type, Value, While,
    },
    limits::{Limit, MAX_NESTING, with_stack},
    mlir::api,
};
use itertools::izip;
use smallvec::smallvec;

/// The iterations of one loop.
#[derive(Clone)]
pub struct Range {
    pub lower: Expr,
    pub upper: Expr,
    pub step: Expr,
    pub order: Order,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Sequential,
    Parallel,
}

/// Builds the body of a nest from its induction variables and its carried values.
pub type Body<'a> = &'a mut dyn FnMut(&mut Importer, &[Value], &[Value]) -> Imported;

/// Gives the next sum from a point and the sum so far.
pub type Combine<'a> = &'a mut dyn FnMut(&mut Importer, &[Expr], Value) -> Option<Value>;

impl Range {
    pub fn up_to(upper: Expr) -> Range {
        Range { lower: 0.into(), upper, step: 1.into(), order: Order::Sequential }
    }
}

impl Importer {
    pub fn fresh(&mut self, ty: Type) -> Value {
        self.types.push(ty);
        Value(self.types.len() as u32 - 1)
    }

    /// New values with the types of MLIR values.
    pub fn fresh_like<'a>(&mut self, models: impl Iterator<Item = api::Value<'a>>) -> Vec<Value> {
        models.map(|model| self.fresh(self.import_type(model.ty()))).collect()
    }

    /// New values with the types of `models`.
    pub fn twins(&mut self, models: &[Value]) -> Vec<Value> {
        models.iter().map(|model| self.fresh(self.type_of(*model).clone())).collect()
    }

    pub fn type_of(&self, value: Value) -> &Type {
        &self.types[value.0 as usize]
    }

    pub fn scalar_type(&self, value: Value) -> Scalar {
        self.type_of(value).scalar().expect("the verifier allows only a scalar here")
    }

    pub fn emit(&mut self, kind: Kind, results: &[Value]) {
        let (origin, speculatable) = (self.origin.clone(), self.speculatable);
        self.statements.push(Statement { kind, results: results.into(), origin, speculatable });
    }

    /// What `build` gives. If that is nothing, so is what it has emitted.
    pub fn attempt<T>(&mut self, build: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.statements.len();
        build(self).or_else(|| {
            self.statements.truncate(start);
            None
        })
    }

    /// Emits a statement with one result.
    pub fn define(&mut self, kind: Kind, ty: Type) -> Value {
        let result = self.fresh(ty);
        self.emit(kind, &[result]);
        result
    }

    pub fn constant(&mut self, bits: Bits, ty: Scalar) -> Value {
        if let Some(known) = self.cache.constants.get(&(bits.clone(), ty)) {
            return *known;
        }
        let value = self.fresh(Type::Scalar(ty));
        if let Some(integer) = bits.to_i64(ty).filter(|_| !ty.is_float()) {
            self.known.integers.insert(value, integer);
        }
        self.cache.constants.insert((bits.clone(), ty), value);
        let (kind, results, origin) = (Kind::Const(bits), smallvec![value], self.origin.clone());
        self.prologue.push(Statement { kind, results, origin, speculatable: None });
        value
    }

    pub fn integer(&mut self, value: impl Into<i128>, ty: Scalar) -> Value {
        self.constant(Bits::wrap(value.into(), ty), ty)
    }

    pub fn poison(&mut self, ty: Scalar) -> Value {
        self.define(Kind::Poison, Type::Scalar(ty))
    }

    /// A value of any type, for a place in which it is never used.
    pub fn placeholder(&mut self, ty: &Type) -> Value {
        let kind = match ty {
            Type::Scalar(_) => Kind::Poison,
            Type::Buffer(buffer) => Kind::Alloc {
                sizes: buffer.shape.iter().map(|size| Expr::constant(size.unwrap_or(0))).collect(),
                storage: if buffer.by_value { Storage::Value } else { Storage::Stack },
                contents: Contents::Poison,
                alignment: None,
            },
            Type::Opaque(name) => return self.unspecified(name, &[], ty.clone()),
        };
        self.define(kind, ty.clone())
    }

    pub fn scalar(&mut self, op: Op, flags: Flags, operands: &[Value], ty: Scalar) -> Value {
        if self.needs_promotion(op, operands, ty) {
            return self.by_promotion(op, flags, operands, ty);
        }
        let result =
            self.define(Kind::Scalar { op, flags, operands: operands.into() }, Type::Scalar(ty));
        match (op, operands) {
            _ if !Flags::NSW.contains(flags) => {}
            (Op::Add, &[a, b]) => self.note_step(result, |this| this.expr(a) + this.expr(b)),
            (Op::Mul, &[a, b]) => self.note_step(result, |this| this.expr(a) * this.expr(b)),
            _ => {}
        }
        result
    }

    /// An op whose result has the type of its operands.
    pub fn binary(&mut self, op: Op, flags: Flags, left: Value, right: Value) -> Value {
        self.scalar(op, flags, &[left, right], self.scalar_type(left))
    }

    /// Compares two integers of any width.
    pub fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.scalar(Op::CmpI(predicate), Flags::empty(), &[left, right], Scalar::BOOL)
    }

    /// An integer as another integer type. `extend` is the op that widens it.
    pub fn resize(&mut self, value: Value, extend: Op, to: Scalar) -> Value {
        let op = match self.scalar_type(value) {
            from if from == to => return value,
            from if from.width() == to.width() => Op::Bitcast,
            from if from.width() < to.width() => extend,
            _ => Op::Trunc,
        };
        self.scalar(op, Flags::empty(), &[value], to)
    }

    /// The signed value of an integer of at most 64 bits.
    pub fn expr(&self, value: Value) -> Expr {
        self.known.integers.get(&value).map_or(value.into(), |known| Expr::constant(*known))
    }

    pub fn exprs(&self, values: &[Value]) -> Vec<Expr> {
        values.iter().map(|value| self.expr(*value)).collect()
    }

    pub fn truth(&self, value: Value) -> Cond {
        self.expr(value).below(0)
    }

    /// The low bits of an expression.
    pub fn materialize(&mut self, expr: &Expr, ty: Scalar) -> Value {
        match (expr.as_constant(), expr.as_leaf()) {
            (Some(constant), _) => self.integer(constant, ty),
            (_, Some(leaf)) if self.scalar_type(leaf) == ty => leaf,
            _ => {
                let value = self.define(Kind::Affine(expr.clone()), Type::Scalar(ty));
                self.note_step(value, |_| expr.clone());
                value
            }
        }
    }

    pub fn indices(&mut self, exprs: &[Expr]) -> Vec<Value> {
        exprs.iter().map(|expr| self.materialize(expr, Scalar::Index)).collect()
    }

    pub fn require(&mut self, cond: Cond, failure: &'static str) {
        if cond.as_constant() != Some(true) {
            self.emit(Kind::Require { cond, failure }, &[]);
        }
    }

    pub fn note_ambiguity(&mut self, ambiguity: Ambiguity) {
        match &ambiguity {
            Ambiguity::Defined(cond) | Ambiguity::Undefined(cond) | Ambiguity::Choice(cond)
                if cond.as_constant() == Some(true) => {}
            _ => self.emit(Kind::Ambiguity(ambiguity), &[]),
        }
    }

    /// For an op that branches on these integers, although MLIR may only pass their poison on.
    pub fn note_poison_ambiguity(&mut self, values: &[Value], ambiguity: fn(Cond) -> Ambiguity) {
        let has_value = self.exprs(values).into_iter().map(|x| x.at_least(i128::from(i64::MIN)));
        self.note_ambiguity(ambiguity(Cond::all(has_value)));
    }

    /// Builds a block apart from the present one, whose parameters have the types of `models`.
    /// `build` gives what it yields.
    pub fn block(
        &mut self,
        models: &[Value],
        build: impl FnOnce(&mut Self, &[Value]) -> Imported,
    ) -> Option<Block> {
        if self.depth >= MAX_NESTING {
            return self.refuse(Limit::Nesting);
        }
        let (parameters, outer) = (self.twins(models), std::mem::take(&mut self.statements));
        self.depth += 1;
        let yields = with_stack(|| build(self, &parameters));
        self.depth -= 1;
        let statements = std::mem::replace(&mut self.statements, outer);
        Some(Block { parameters, statements, yields: yields? })
    }

    /// An `If`, whose arms `build` makes from whether the condition holds. Of a constant
    /// condition only the chosen arm is left.
    pub fn branch(
        &mut self,
        cond: Cond,
        build: &mut dyn FnMut(&mut Self, bool) -> Imported,
    ) -> Imported {
        if let Some(holds) = cond.as_constant() {
            return with_stack(|| build(self, holds));
        }
        let then = Box::new(self.block(&[], |this, _| build(this, true))?);
        let otherwise = Box::new(self.block(&[], |this, _| build(this, false))?);
        let results = self.twins(&then.yields);
        // What both arms yield is the result, with all that is known of it.
        let merged = izip!(&results, &then.yields, &otherwise.yields);
        let merged = merged.map(|(&result, &a, &b)| if a == b { a } else { result }).collect();
        self.emit(Kind::If { cond, then, otherwise, cuts_iterations: false }, &results);
        Some(merged)
    }

    /// Builds the arm at the position of the first condition that holds, or else the one after
    /// the last. The tree is balanced, so that a long switch does not nest deeply.
    pub fn switch(
        &mut self,
        conds: &[Cond],
        build: &mut dyn FnMut(&mut Self, usize) -> Imported,
    ) -> Imported {
        if conds.is_empty() {
            return build(self, 0);
        }
        let (early, late) = conds.split_at(conds.len().div_ceil(2));
        self.branch(Cond::any(early.to_vec()), &mut |this, is_early| match is_early {
            true => this.switch(&early[..early.len() - 1], build),
            false => this.switch(late, &mut |this, arm| build(this, early.len() + arm)),
        })
    }

    /// Branches on a value to no effect, which is still undefined if it is poison.
    pub fn require_defined(&mut self, value: Value) -> Option<()> {
        let zero = self.integer(0, self.scalar_type(value));
        let is_zero = self.compare(IntPredicate::Eq, value, zero);
        self.when(Cond::truth(is_zero), |_| {})
    }

    /// Emits a `While`, and gives its results. `after` builds the rest of an iteration from what
    /// `before` yields.
    pub fn repeat(
        &mut self,
        initial: Vec<Value>,
        before: Block,
        cond: Cond,
        after: impl FnOnce(&mut Self, &[Value]) -> Imported,
    ) -> Imported {
        let after = self.block(&before.yields, after)?;
        let results = self.twins(&before.yields);
        self.emit(Kind::While(Box::new(While { initial, before, cond, after })), &results);
        Some(results)
    }

    /// A sequential nest that carries one value.
    pub fn fold(&mut self, ranges: &[Range], initial: Value, step: Combine) -> Option<Value> {
        let mut body = |this: &mut Self, point: &[Value], sum: &[Value]| {
            Some(vec![step(this, &this.exprs(point), sum[0])?])
        };
        self.nest(ranges, &[initial], &mut body)?.pop()
    }

    /// A loop for each range, the first outermost. Gives the last carried values.
    pub fn nest(&mut self, ranges: &[Range], initial: &[Value], body: Body) -> Imported {
        let Some((outer, inner)) = ranges.split_first() else {
            return body(self, &[], initial);
        };
        let models = [&[self.fresh(Type::INDEX)], initial].concat();
        let body = self.block(&models, |this, parameters| {
            let (variable, carried) = parameters.split_at(1);
            this.nest(inner, carried, &mut |this, variables, carried| {
                body(this, &[variable, variables].concat(), carried)
            })
        })?;
        let Range { lower, upper, step, order } = outer.clone();
        let (results, parallel) = (self.twins(initial), order == Order::Parallel);
        let counted =
            For { lower, upper, step, initial: initial.to_vec(), body, parallel, counts: None };
        self.emit(Kind::For(Box::new(counted)), &results);
        Some(results)
    }
}

/// Whether an `index` can hold `expr`.
pub fn fits_index(expr: &Expr) -> Cond {
    (expr.clone() - i128::from(i64::MIN)).within(1 << 64)
}
