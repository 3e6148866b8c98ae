//! Appends statements on buffers: memrefs, tensors and vectors alike.

use super::{
    Imported, Importer,
    builder::{Order, Range},
    types::element_axes,
};
use crate::{
    ir::{
        BufferType, Cond, Contents, Expr, Extent, Kind, Op, Statement, Storage, Type, Value, View,
    },
    mlir::api::{self, Operation},
};

impl Importer {
    pub fn buffer_type(&self, buffer: Value) -> &BufferType {
        self.type_of(buffer).buffer().expect("the verifier allows only a shaped type here")
    }

    /// The size of each axis. A scalar has none.
    pub fn sizes(&mut self, value: Value) -> Vec<Expr> {
        let rank = self.type_of(value).buffer().map_or(0, |ty| ty.shape.len());
        (0..rank).map(|axis| self.size(value, axis)).collect()
    }

    pub fn size(&mut self, buffer: Value, axis: usize) -> Expr {
        match (self.buffer_type(buffer).shape[axis], self.known.sizes.get(&buffer)) {
            (Some(size), _) => Expr::constant(size),
            (_, Some(sizes)) => sizes[axis].clone(),
            _ => self.define(Kind::Dim { buffer, axis }, Type::INDEX).into(),
        }
    }

    pub fn require_same_sizes(&mut self, left: &[Expr], right: &[Expr]) {
        let same = left.iter().zip(right).map(|(left, right)| left.clone().equals(right.clone()));
        self.require(Cond::all(same), "the shapes do not agree");
    }

    /// A new tensor or vector.
    pub fn allocate(&mut self, ty: Type, sizes: &[Expr], contents: Contents) -> Value {
        let (storage, alignment) = (Storage::Value, None);
        self.define_buffer(ty, sizes, |sizes| Kind::Alloc { sizes, storage, contents, alignment })
    }

    /// A tensor or a vector of poison.
    pub fn blank(&mut self, ty: Type, sizes: &[Expr]) -> Value {
        self.allocate(ty, sizes, Contents::Poison)
    }

    /// The buffer that an op with destination `buffer` stores to: a memref itself, or a copy of a
    /// tensor or a vector.
    pub fn writable(&mut self, buffer: Value) -> Value {
        if !self.buffer_type(buffer).by_value {
            return buffer;
        }
        if let Some(part) = self.writable_part(buffer) {
            return part;
        }
        let (ty, sizes) = (self.type_of(buffer).clone(), self.sizes(buffer));
        self.allocate(ty, &sizes, Contents::CopyOf(buffer))
    }

    /// The results of an op that stored to these [writable](Self::writable) buffers.
    pub fn updated(&self, buffers: &[Value]) -> Vec<Value> {
        buffers.iter().copied().filter(|buffer| self.buffer_type(*buffer).by_value).collect()
    }

    /// A result of `op` whose cell at some coordinates is the cell of the first operand that
    /// `locate` gives.
    pub fn view(
        &mut self,
        op: Operation,
        sizes: &[Expr],
        locate: impl FnOnce(&[Expr]) -> Vec<Expr>,
    ) -> Value {
        self.define_view(self.operand(op, 0), self.result_type(op), sizes, locate, Extent::Part)
    }

    /// The same buffer, with a type that may state more or fewer of its sizes.
    pub fn cast(&mut self, source: Value, ty: Type) -> Value {
        let sizes = self.sizes(source);
        self.define_view(source, ty, &sizes, <[Expr]>::to_vec, Extent::Whole)
    }

    /// The same memref, through which nothing may be stored.
    pub fn read_only(&mut self, memref: Value) -> Value {
        let view = self.cast(memref, self.type_of(memref).clone());
        if let Some(Statement { kind: Kind::View(view), .. }) = self.statements.last_mut() {
            view.read_only = true;
        }
        let layout = self.known.layouts.get(&memref).cloned();
        self.known.layouts.extend(layout.map(|layout| (view, layout)));
        view
    }

    /// An element of a buffer. A scalar stands for all of its elements.
    pub fn load(&mut self, buffer: Value, subscripts: &[Expr]) -> Value {
        let Type::Buffer(ty) = self.type_of(buffer) else { return buffer };
        let element = Type::Scalar(ty.element);
        self.define(Kind::Load { buffer, subscripts: subscripts.to_vec() }, element)
    }

    /// The element of MLIR's type `ty` at some subscripts, which may be a vector or a complex
    /// number. Without subscripts such a number stands for itself.
    pub fn read(&mut self, buffer: Value, subscripts: &[Expr], ty: api::Type) -> Option<Value> {
        let ty = self.import_type(ty);
        let Some(shape) = ty.buffer().map(|ty| ty.shape.clone()) else {
            return Some(self.load(buffer, subscripts));
        };
        let sizes = self.fill_gaps(&shape, &[])?;
        let element = self.blank(ty, &sizes);
        self.for_each_lane(&sizes, |this, lane| {
            this.move_cell(buffer, &[subscripts, lane].concat(), element, lane)
        })?;
        Some(element)
    }

    /// Stores such an element.
    pub fn write(&mut self, buffer: Value, subscripts: &[Expr], element: Value) -> Option<()> {
        let sizes = self.sizes(element);
        self.for_each_lane(&sizes, |this, lane| {
            this.move_cell(element, lane, buffer, &[subscripts, lane].concat())
        })
    }

    /// The parts of a complex number have formulas of their own, so they get no loop.
    fn for_each_lane(
        &mut self,
        sizes: &[Expr],
        mut visit: impl FnMut(&mut Self, &[Expr]),
    ) -> Option<()> {
        if sizes == [2.into()] {
            (0..2).for_each(|part| visit(self, &[part.into()]));
            return Some(());
        }
        self.for_each(sizes, |this, lane| {
            visit(this, lane);
            Some(())
        })
    }

    /// An element of a buffer where `cond` holds, and what `otherwise` gives elsewhere.
    pub fn load_or(
        &mut self,
        cond: Cond,
        buffer: Value,
        subscripts: &[Expr],
        mut otherwise: impl FnMut(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        let mut arm = |this: &mut Self, holds| {
            Some(vec![if holds { this.load(buffer, subscripts) } else { otherwise(this)? }])
        };
        self.branch(cond, &mut arm)?.pop()
    }

    pub fn store(&mut self, buffer: Value, subscripts: &[Expr], value: Value) {
        self.emit(Kind::Store { buffer, subscripts: subscripts.to_vec(), value }, &[]);
    }

    /// Loads a cell of one buffer and stores it to a cell of another.
    pub fn move_cell(&mut self, source: Value, from: &[Expr], target: Value, to: &[Expr]) {
        let element = self.load(source, from);
        self.store(target, to, element);
    }

    /// Builds what `build` makes so that it runs only where `cond` holds.
    pub fn when(&mut self, cond: Cond, mut build: impl FnMut(&mut Self)) -> Option<()> {
        let mut arm = |this: &mut Self, holds| {
            if holds {
                build(this);
            }
            Some(Vec::new())
        };
        self.branch(cond, &mut arm).map(drop)
    }

    /// Builds a nest that visits each point of a box in row-major order.
    pub fn for_each(
        &mut self,
        sizes: &[Expr],
        visit: impl FnMut(&mut Self, &[Expr]) -> Option<()>,
    ) -> Option<()> {
        self.for_each_in(sizes, |_| Order::Sequential, visit)
    }

    /// Likewise, with an order for each axis.
    pub fn for_each_in(
        &mut self,
        sizes: &[Expr],
        order: impl Fn(usize) -> Order,
        mut visit: impl FnMut(&mut Self, &[Expr]) -> Option<()>,
    ) -> Option<()> {
        let mut ranges = Vec::from_iter(sizes.iter().cloned().map(Range::up_to));
        ranges.iter_mut().enumerate().for_each(|(axis, range)| range.order = order(axis));
        let mut body = |this: &mut Self, point: &[Value], _: &[Value]| {
            visit(this, &this.exprs(point)).map(|()| Vec::new())
        };
        self.nest(&ranges, &[], &mut body).map(drop)
    }

    /// Stores each element of `source` at the subscripts of `target` that `locate` gives.
    pub fn copy(
        &mut self,
        source: Value,
        target: Value,
        locate: impl Fn(&[Expr]) -> Vec<Expr>,
    ) -> Option<()> {
        let sizes = self.sizes(source);
        self.for_each(&sizes, |this, point| {
            this.move_cell(source, point, target, &locate(point));
            Some(())
        })
    }

    /// Makes the result of `op`, a tensor or a vector, from a function of the subscripts.
    pub fn tabulate(
        &mut self,
        op: Operation,
        sizes: &[Expr],
        mut element: impl FnMut(&mut Self, &[Expr]) -> Option<Value>,
    ) -> Imported {
        let result = self.blank(self.result_type(op), sizes);
        self.for_each(sizes, |this, point| {
            element(this, point).map(|element| this.store(result, point, element))
        })?;
        Some(vec![result])
    }

    /// Imports an elementwise op, given what it makes of one element of each operand.
    pub fn lanewise(
        &mut self,
        op: Operation,
        mut lane: impl FnMut(&mut Self, &[Value]) -> Imported,
    ) -> Imported {
        let operands = self.operands(op);
        let mut shaped = operands.clone();
        shaped.retain(|operand| self.type_of(*operand).buffer().is_some());
        let Some((first, others)) = shaped.split_first() else { return lane(self, &operands) };
        // `arith.bitcast` and `arith.index_cast` also take memrefs, and do not say what they mean.
        self.buffer_type(*first).by_value.then_some(())?;
        self.speculate();
        let sizes = self.sizes(*first);
        for other in others {
            let other_sizes = self.sizes(*other);
            self.require_same_sizes(&sizes, &other_sizes);
        }
        let blank = |result: api::Value| self.blank(self.import_type(result.ty()), &sizes);
        let results = Vec::from_iter(op.results().map(blank));
        self.for_each(&sizes, |this, point| {
            let elements =
                Vec::from_iter(operands.iter().map(|operand| this.load(*operand, point)));
            for (result, element) in results.iter().zip(lane(this, &elements)?) {
                this.store(*result, point, element);
            }
            Some(())
        })?;
        Some(results)
    }

    /// One element of the result of `op`, which is `scalar` with the flags of `op`.
    pub fn lane(&mut self, op: Operation, scalar: Op, operands: &[Value]) -> Imported {
        let (flags, ty) = (self.flags(op)?, self.result_element(op)?);
        Some(vec![self.scalar(scalar, flags, operands, ty)])
    }

    pub fn define_view(
        &mut self,
        source: Value,
        ty: Type,
        sizes: &[Expr],
        locate: impl FnOnce(&[Expr]) -> Vec<Expr>,
        extent: Extent,
    ) -> Value {
        let coordinates = Vec::from_iter(sizes.iter().map(|_| self.fresh(Type::INDEX)));
        let subscripts = locate(&self.exprs(&coordinates));
        let view = self.define_buffer(ty, sizes, |sizes| {
            let read_only = false;
            Kind::View(Box::new(View { source, sizes, coordinates, subscripts, extent, read_only }))
        });
        self.known.bottoms.insert(view, self.bottom(source));
        view
    }

    /// Defines a buffer whose sizes must agree with those that its type states.
    pub fn define_buffer(
        &mut self,
        ty: Type,
        sizes: &[Expr],
        kind: impl FnOnce(Vec<Expr>) -> Kind,
    ) -> Value {
        let shape = &ty.buffer().expect("only a buffer has sizes").shape;
        let stated =
            shape.iter().zip(sizes).map(|(s, size)| s.map_or(size.clone(), Expr::constant));
        let stated = Vec::from_iter(stated);
        self.require_same_sizes(&stated, sizes);
        let buffer = self.define(kind(stated.clone()), ty);
        self.known.sizes.insert(buffer, stated);
        buffer
    }
}

/// The shape of a type that states these sizes as far as they are constant.
pub fn shape_of(sizes: &[Expr]) -> Vec<Option<i64>> {
    sizes.iter().map(|size| size.as_constant()?.try_into().ok()).collect()
}

/// The sizes of the axes that follow those of a type, and make up one of its elements.
pub fn element_sizes(ty: api::Type) -> Vec<Expr> {
    element_axes(ty).into_iter().map(Expr::constant).collect()
}

/// Whether each subscript is valid for its axis. Axes past the last subscript do not count.
pub fn within(subscripts: &[Expr], sizes: &[Expr]) -> Cond {
    Cond::all(subscripts.iter().zip(sizes).map(|(at, size)| at.clone().within(size.clone())))
}

/// Adds `offsets` to the last axes of `start`.
pub fn shifted(start: &[Expr], offsets: &[Expr]) -> Vec<Expr> {
    let mut sum = start.to_vec();
    for (axis, offset) in sum.iter_mut().rev().zip(offsets.iter().rev()) {
        *axis = axis.clone() + offset.clone();
    }
    sum
}
