//! Loads, stores and copies through pointers.

use super::{
    aggregates::{pack, unpack},
    descriptors::{Descriptor, is_row_major},
    numbers::made_by,
    pointers::{Address, Pointer},
    slots,
    storage::Stored,
};
use crate::mlir::import::dialects::{memref::copy_whole, prelude::*, vector};

/// An access of one value at a pointer, or of its lanes at a vector of pointers.
struct Access {
    pointer: Pointer,
    stored: Stored,
    alignment: i64,
    /// `None` for a vector of pointers.
    address: Option<Address>,
}

pub fn load(this: &mut Importer, op: Operation) -> Imported {
    is_plain(this, op).then_some(())?;
    let ty = op.result(0).ty();
    if let Some(held) = slots::load(this, op) {
        return Some(vec![held]);
    }
    let access = Access::new(this, op, op.operand(0), ty)?;
    access.require(this)?;
    let cells = access.tabulate(this, |this, at| access.load(this, at))?;
    Some(vec![if ty.scalar().is_some() { cells } else { unpack(this, cells, ty)? }])
}

pub fn store(this: &mut Importer, op: Operation) -> Imported {
    is_plain(this, op).then_some(())?;
    if slots::store(this, op).is_some() {
        return Some(Vec::new());
    }
    let access = Access::new(this, op, op.operand(1), op.operand(0).ty())?;
    let (value, stored) = (this.operand(op, 0), &access.stored);
    let cells =
        if stored.shape.is_empty() { value } else { pack(this, value, &stored.buffer(true))? };
    access.require(this)?;
    this.for_each(&access.stored.sizes(), |this, at| access.store(this, cells, at))?;
    Some(Vec::new())
}

/// A masked load or a gather. Without a third operand, a lane that is not set is poison.
pub fn masked_load(this: &mut Importer, op: Operation) -> Imported {
    let (operands, access) = (this.operands(op), Access::masked(this, op, 0, op.result(0).ty())?);
    let lanes = access.tabulate(this, |this, at| {
        let is_set = Cond::truth(this.load(operands[1], at));
        let lane = |this: &mut Importer, is_set| match (is_set, operands.get(2)) {
            (true, _) => access.require(this).and_then(|()| access.load(this, at)),
            (false, Some(other)) => Some(this.load(*other, at)),
            (false, None) => Some(this.poison(access.stored.element)),
        };
        this.branch(is_set, &mut |this, is_set| Some(vec![lane(this, is_set)?]))?.pop()
    })?;
    Some(vec![lanes])
}

/// A masked store or a scatter, whose lanes are stored in order.
pub fn masked_store(this: &mut Importer, op: Operation) -> Imported {
    let (operands, access) = (this.operands(op), Access::masked(this, op, 1, op.operand(0).ty())?);
    this.for_each(&access.stored.sizes(), |this, at| {
        let is_set = Cond::truth(this.load(operands[2], at));
        let mut lane = |this: &mut Importer, is_set| {
            if is_set {
                access.require(this)?;
                access.store(this, operands[0], at)?;
            }
            Some(Vec::new())
        };
        this.branch(is_set, &mut lane).map(drop)
    })?;
    Some(Vec::new())
}

pub fn expand_load(this: &mut Importer, op: Operation) -> Imported {
    let [_, mask, passthru] = this.operands(op).try_into().ok()?;
    let (access, result) =
        (Access::masked(this, op, 0, op.result(0).ty())?, this.writable(passthru));
    access.for_each_packed(this, mask, |this, lane, buffer, cell| {
        this.move_cell(buffer, cell, result, lane)
    })?;
    Some(vec![result])
}

pub fn compress_store(this: &mut Importer, op: Operation) -> Imported {
    let [vector, _, mask] = this.operands(op).try_into().ok()?;
    let access = Access::masked(this, op, 1, op.operand(0).ty())?;
    access.for_each_packed(this, mask, |this, lane, buffer, cell| {
        this.move_cell(vector, lane, buffer, cell)
    })?;
    Some(Vec::new())
}

pub fn copy(this: &mut Importer, op: Operation) -> Imported {
    (this.attribute(op, "isVolatile")?.integer()? == 0).then_some(())?;
    let bytes = Some(this.operand(op, 2)).filter(|it| this.scalar_type(*it).width() == 64)?;
    this.allow_target(Reading::Exact);
    let memrefs = this.attempt(|this| copied_memrefs(this, op, bytes));
    let [target, source] = memrefs.or_else(|| copied_cells(this, op, bytes))?;
    copy_whole(this, source, target).map(|()| Vec::new())
}

/// Copies as `memref.copy` does, which takes more than a lowering needs.
pub fn require_same_shape(this: &mut Importer, [a, b]: [Value; 2]) -> Option<()> {
    let [from, to] = [a, b].map(|it| this.sizes(it));
    let [one, other] = [a, b].map(|it| this.buffer_type(it).element.machine());
    (from.len() == to.len() && one == other).then_some(())?;
    let is_same = Cond::all(from.into_iter().zip(to).map(|(from, to)| from.equals(to)));
    (is_same.as_constant() != Some(false))
        .then(|| this.note_ambiguity(Ambiguity::Undefined(is_same)))
}

/// The two memrefs, if a target copies from the first cell of one descriptor all that it has.
fn copied_memrefs(this: &mut Importer, op: Operation, bytes: Value) -> Option<[Value; 2]> {
    (this.reading > Reading::Exact).then_some(())?;
    let [target, source] = [0, 1].map(|at| {
        let first = made_by(op.operand(at), "llvm.getelementptr")?;
        let descriptor = made_by(first.operand(0), "llvm.extractvalue")?.operand(0);
        let descriptor = Descriptor::read(this, this.value(descriptor))?;
        let is_first = this.pointer(this.operand(op, at))?.is_at(this, &descriptor);
        (is_first && is_row_major(this, &descriptor.sizes, &descriptor.strides))
            .then_some(descriptor)
    });
    let (target, source) = (target?, source?);
    let all = product(&source.sizes) * i128::from(source.memory.unit.bytes);
    (this.are_congruent(&this.expr(bytes), &all) && target.memory.unit.matches(source.memory.unit))
        .then_some(())?;
    let memrefs = [target.raise(this, None)?, source.raise(this, None)?];
    require_same_shape(this, memrefs).map(|()| memrefs)
}

/// The cells that are copied, as two flat views.
fn copied_cells(this: &mut Importer, op: Operation, bytes: Value) -> Option<[Value; 2]> {
    let [target, source] = [this.pointer(this.operand(op, 0))?, this.pointer(this.operand(op, 1))?];
    let unit = source.memory.unit;
    (unit.matches(target.memory.unit) && unit.lanes.is_none()).then_some(())?;
    this.polynomial(&this.expr(bytes)).exact_div(&Expr::constant(unit.bytes))?;
    let count = this.expr(bytes).floor_div(Expr::constant(unit.bytes));
    let [target, source] = [target, source].map(|pointer| {
        let (buffer, sizes) = (pointer.memory.buffer, &pointer.memory.sizes);
        let start = pointer.distance(this).filter(|_| !pointer.has_flags() && !sizes.is_empty())?;
        let count = std::slice::from_ref(&count);
        let shape = shape_of(count);
        let ty =
            BufferType { shape, layout: Some("flat".into()), ..this.buffer_type(buffer).clone() };
        let locate = |at: &[Expr]| delinearize(start + at[0].clone(), sizes);
        this.reach(buffer);
        Some(this.define_view(buffer, Type::Buffer(ty.into()), count, locate, Extent::Part))
    });
    Some([target?, source?])
}

impl Access {
    fn new(
        this: &mut Importer,
        op: Operation,
        through: api::Value,
        ty: api::Type,
    ) -> Option<Access> {
        let (pointer, mut stored) = (this.pointer(this.value(through))?, Stored::of(ty)?);
        let stated = this.attribute(op, "alignment").and_then(Attribute::integer);
        let alignment = stated.filter(|bytes| *bytes > 0).unwrap_or(stored.alignment());
        // One vector of whole bytes is padded only after its last lane, which no access touches.
        let unit = pointer.memory.unit;
        let is_dense = unit.lanes.is_none() && unit.bytes * 8 == i64::from(unit.element.width());
        stored.has_lanes &= !(is_dense && stored.shape.len() == 1);
        unit.matches(stored.unit()).then_some(())?;
        let address =
            if through.ty().is_pointer() { Some(pointer.address(this, &[])?) } else { None };
        Some(Access { pointer, stored, alignment, address })
    }

    /// The lanes that are not set may lie outside the buffer, and so may a pointer without flags.
    /// A vector of a padded type has no lanes apart.
    fn masked(this: &mut Importer, op: Operation, through: usize, ty: api::Type) -> Option<Access> {
        let access = Access::new(this, op, op.operand(through), ty)?;
        (!access.pointer.has_flags() && access.stored.unit().lanes.is_none()).then_some(access)
    }

    fn require(&self, this: &mut Importer) -> Option<()> {
        self.address.as_ref().map_or(Some(()), |address| address.require(this, self.alignment))
    }

    fn locate(&self, this: &mut Importer, at: &[Expr]) -> Option<Vec<Expr>> {
        let (units, lane) = at.split_at(self.stored.axes().len());
        let Some(address) = &self.address else {
            let address = self.pointer.address(this, at)?;
            address.require(this, self.alignment)?;
            return Some(address.cell(this, 0.into()));
        };
        let further = linearize(units, &self.stored.sizes());
        Some([&address.cell(this, further), lane].concat())
    }

    fn load(&self, this: &mut Importer, at: &[Expr]) -> Option<Value> {
        let cell = self.locate(this, at)?;
        Some(this.load(self.pointer.memory.buffer, &cell))
    }

    /// Stores one cell of a vector, or a scalar.
    fn store(&self, this: &mut Importer, cells: Value, at: &[Expr]) -> Option<()> {
        let cell = self.locate(this, at)?;
        this.move_cell(cells, at, self.pointer.memory.buffer, &cell);
        Some(())
    }

    /// Visits each lane that is set, with the next cell. Such an access assumes no alignment.
    fn for_each_packed(
        &self,
        this: &mut Importer,
        mask: Value,
        visit: impl Fn(&mut Importer, &[Expr], Value, &[Expr]),
    ) -> Option<()> {
        let (address, zero) = (self.address.as_ref()?, this.integer(0, Scalar::Index));
        address.require(this, 1)?;
        vector::for_each_packed(this, mask, &[zero], |this, lane, count| {
            let cell = address.cell(this, count[0].clone());
            visit(this, lane, self.pointer.memory.buffer, &cell)
        })
    }

    fn tabulate(
        &self,
        this: &mut Importer,
        mut cell: impl FnMut(&mut Importer, &[Expr]) -> Option<Value>,
    ) -> Option<Value> {
        let sizes = self.stored.sizes();
        if sizes.is_empty() {
            return cell(this, &[]);
        }
        let result = this.blank(Type::Buffer(self.stored.buffer(true).into()), &sizes);
        this.for_each(&sizes, |this, at| cell(this, at).map(|cell| this.store(result, at, cell)))?;
        Some(result)
    }
}

/// Whether an access is not atomic. Any other attribute that it has makes it opaque.
fn is_plain(this: &Importer, op: Operation) -> bool {
    this.attribute(op, "ordering").is_none_or(|ordering| ordering.integer() == Some(0))
}
