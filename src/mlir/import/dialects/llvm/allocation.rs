//! `malloc`, `alloca` and globals.
//!
//! Memory has no shape here, so it is a flat buffer of what it is accessed as. Where it can, it gets
//! the sizes of the descriptor that is built for it, so that it looks as it did before the lowering.

use super::{
    Note, aggregates, descriptors,
    numbers::{constant, made_by, rounded_up},
    pointers::Memory,
    slots,
    storage::Stored,
};
use crate::mlir::import::dialects::prelude::*;
use std::iter::successors;

/// What `malloc` guarantees on the 64-bit systems that MLIR's lowerings count on.
const MALLOC_ALIGNMENT: i64 = 16;

/// An allocation as its op states it.
struct Request<'a> {
    /// The pointer through which it is accessed.
    pointer: api::Value<'a>,
    element: Stored,
    /// How many units lie past that pointer, wherever the allocation comes to lie.
    units: Expr,
    /// A number of bytes that do, with the same low 64 bits as this.
    bytes: Expr,
    storage: Storage,
    alignment: Option<i64>,
}

pub fn alloca(this: &mut Importer, op: Operation) -> Imported {
    let (ty, count) = (this.attribute(op, "elem_type")?.as_type()?, this.operand(op, 0));
    let alignment = this.attribute(op, "alignment").and_then(Attribute::integer);
    let width = this.scalar_type(count).width();
    (op.result(0).ty().is_pointer() && width <= 64).then_some(())?;
    // The count is unsigned, and no allocation of half the address space succeeds.
    let count = if width == 64 { this.expr(count) } else { this.expr(count).unsigned(width) };
    let Some(element) = Stored::of(ty) else {
        (count == 1.into() && alignment.is_none_or(|bytes| bytes >= 8)).then_some(())?;
        return Some(vec![slots::new(this, op.result(0).ty(), Some(this.import_type(ty)))?]);
    };
    this.lowered.stack.buffers += 1;
    let (units, bytes) =
        (count.clone() * i128::from(element.units()), count * i128::from(element.bytes()));
    let request = Request {
        pointer: op.result(0),
        element,
        units,
        bytes,
        storage: Storage::Stack,
        alignment,
    };
    let memory = Memory { is_start: true, ..request.allocate(this) };
    Some(vec![memory.pointer(this, op.result(0).ty())])
}

/// A call of `malloc`, whose result may be rounded up to an alignment.
pub fn malloc(this: &mut Importer, op: Operation) -> Imported {
    let (start, size) = (op.result(0), op.operands().exactly_one().ok()?);
    let Some((pointer, alignment)) = rounded_pointer(start) else {
        let memory = heap(this, start, size, size, 0, None)?;
        return Some(vec![Memory { is_start: true, ..memory }.pointer(this, start.ty())]);
    };
    let padded = made_by(size, "llvm.add").filter(|sum| {
        constant(sum.operand(1)).is_some_and(|it| [alignment - 1, alignment].contains(&it))
    })?;
    let memory = heap(this, pointer, size, padded.operand(0), alignment - 1, Some(alignment))?;
    let allocated = this.pure("allocation", &[memory.buffer], this.result_type(op));
    this.noted(allocated, Note::Allocation(memory.buffer));
    let aligned = memory.pointer(this, start.ty());
    this.lowered.aligned.insert((allocated, alignment), aligned);
    Some(vec![allocated])
}

pub fn aligned_alloc(this: &mut Importer, op: Operation) -> Imported {
    let (alignment, size) = op.operands().collect_tuple()?;
    let alignment = constant(alignment).filter(|it| *it > 0 && it.count_ones() == 1)?;
    // C requires a multiple of the alignment.
    let needed = match rounded_up(size) {
        Some((needed, multiple)) => (multiple == alignment).then_some(needed)?,
        None => this
            .polynomial(&this.expr(this.value(size)))
            .exact_div(&Expr::constant(alignment))
            .map(|_| size)?,
    };
    let memory = heap(this, op.result(0), size, needed, 0, Some(alignment))?;
    Some(vec![Memory { is_start: true, ..memory }.pointer(this, op.result(0).ty())])
}

/// The `inttoptr` that ends the rounding of what `malloc` gave.
pub fn aligned(this: &mut Importer, op: Operation) -> Imported {
    let (address, alignment) = rounded_up(op.operand(0))?;
    let allocated = this.value(made_by(address, "llvm.ptrtoint")?.operand(0));
    (address.ty().scalar()?.width() == 64 && op.result(0).ty().is_pointer()).then_some(())?;
    Some(vec![*this.lowered.aligned.get(&(allocated, alignment))?])
}

pub fn address_of(this: &mut Importer, op: Operation) -> Imported {
    let name = Name::from(this.attribute(op, "global_name")?.string()?);
    let (global, alignment) =
        this.scope.globals.get(&name).filter(|_| op.result(0).ty().is_pointer())?;
    let (ty, alignment) = (global.ty.clone(), *alignment);
    let element = Stored::element_of(&ty, ty.shape.len())?;
    let buffer = this.define(Kind::Global(name), Type::Buffer(ty.into()));
    this.note_shared(buffer);
    this.known.globals.insert(buffer);
    let memory = Memory::whole(this, buffer, &element);
    let alignment = alignment.unwrap_or(memory.alignment);
    (alignment >= memory.alignment).then_some(())?;
    Some(vec![Memory { alignment, ..memory }.pointer(this, op.result(0).ty())])
}

/// An `llvm.mlir.global` of scalars or arrays of them.
pub fn global(op: Operation) -> Option<Global> {
    let stored = Stored::of(op.inherent("global_type")?.as_type()?).filter(|it| !it.has_lanes)?;
    let is_undefined = |op: Operation| op.is("llvm.mlir.undef") || op.is("llvm.return");
    (op.children().all(is_undefined) && op.inherent("addr_space")?.integer()? == 0).then_some(())?;
    let read = |value: Attribute| {
        let written = value.r#type();
        let shape = stored.shape.iter().copied().map(Some);
        (written.element().unwrap_or(written).scalar()?.machine() == stored.element.machine()
            && written.shape().into_iter().eq(shape))
        .then_some(())?;
        match written.scalar() {
            Some(_) => Some(Elements::of(&value.bits()?, stored.element.width())),
            None => api::elements::read(value),
        }
    };
    let is_settled = !is_replaceable(op) && op.inherent("externally_initialized").is_none();
    let initial = op
        .inherent("value")
        .filter(|_| is_settled)
        .map_or(Some(None), |value| read(value).map(Some))?;
    Some(Global { ty: stored.buffer(false), constant: op.inherent("constant").is_some(), initial })
}

/// Whether the linker may put another definition in the place of a symbol's.
pub fn is_replaceable(symbol: Operation) -> bool {
    let linkage = symbol.inherent("linkage").and_then(keyword);
    linkage.is_some_and(|it| ["weak", "linkonce", "common", "appending"].contains(&it.as_str()))
}

/// Allocates `size` bytes, of which `slack` may lie before `pointer`. `needed` is no more than the rest.
fn heap(
    this: &mut Importer,
    pointer: api::Value,
    size: api::Value,
    needed: api::Value,
    slack: i64,
    alignment: Option<i64>,
) -> Option<Memory> {
    (size.ty().scalar()?.width() == 64 && pointer.ty().is_pointer()).then_some(())?;
    let counted = made_by(needed, "llvm.ptrtoint")
        .and_then(|op| made_by(op.operand(0), "llvm.getelementptr"));
    let element =
        counted.and_then(accessed_type).or_else(|| pointer.users().find_map(accessed_type))?;
    let units = (this.expr(this.value(size)) - i128::from(slack)).maximum(0.into());
    let units = units.floor_div(Expr::constant(element.unit().bytes));
    let bytes = this.expr(this.value(needed));
    // Bytes past the last whole unit would be no part of the buffer.
    this.polynomial(&bytes).exact_div(&Expr::constant(element.unit().bytes))?;
    let memory = Request { pointer, element, units, bytes, storage: Storage::Heap, alignment }
        .allocate(this);
    let alignment = alignment.unwrap_or(0).max(MALLOC_ALIGNMENT);
    Some(Memory { alignment, ..memory })
}

/// What an op takes its pointer to point to.
fn accessed_type(op: Operation) -> Option<Stored> {
    Stored::of(match &*op.name() {
        "llvm.getelementptr" => op.inherent("elem_type")?.as_type()?,
        "llvm.load" => op.result(0).ty(),
        "llvm.store" => op.operand(0).ty(),
        _ => return None,
    })
}

/// The pointer that is `start` rounded up to a multiple, and that multiple.
fn rounded_pointer(start: api::Value) -> Option<(api::Value, i64)> {
    fn results<'a>(of: api::Value<'a>, name: &'static str) -> impl Iterator<Item = api::Value<'a>> {
        of.users().filter(move |user| user.is(name)).map(|user| user.result(0))
    }
    let sums = results(start, "llvm.ptrtoint").flat_map(|address| results(address, "llvm.add"));
    sums.flat_map(|sum| results(sum, "llvm.sub")).find_map(|rounded| {
        Some((results(rounded, "llvm.inttoptr").next()?, rounded_up(rounded)?.1))
    })
}

impl Request<'_> {
    fn allocate(&self, this: &mut Importer) -> Memory {
        let Request { element, storage, .. } = self;
        this.allow_target(Reading::Exact);
        let lanes = element.unit().lanes.map(Expr::constant);
        let flat = || [self.units.clone()].into_iter().chain(lanes).collect();
        let sizes: Vec<Expr> = self.described_sizes(this).unwrap_or_else(flat);
        // Only the product of those sizes counts to the program.
        this.note_ambiguity(Ambiguity::Undefined(Cond::all(
            sizes.iter().map(|it| it.clone().at_least(0)),
        )));
        let shape = shape_of(&sizes);
        let ty = Type::Buffer(BufferType { shape, ..element.buffer(false) }.into());
        // A lowering aligns any other element than a scalar to its size, without being asked to.
        let alignment =
            self.alignment.filter(|it| element.shape.is_empty() || *it != element.bytes());
        let (storage, contents) = (*storage, Contents::Fresh);
        let buffer = this.define_buffer(ty, &sizes, |sizes| Kind::Alloc {
            sizes,
            storage,
            contents,
            alignment,
        });
        this.note_allocation(buffer);
        this.known.allocations.insert(buffer);
        let memory = Memory::whole(this, buffer, element);
        Memory { alignment: self.alignment.unwrap_or(memory.alignment), ..memory }
    }

    /// The sizes in the descriptor that the pointer goes into, if the allocation has room for them. In a
    /// source it must have no more.
    fn described_sizes(&self, this: &Importer) -> Option<Vec<Expr>> {
        let inserts = |op: &Operation| op.is("llvm.insertvalue");
        let first = self.pointer.users().find(inserts)?;
        let mut sizes = vec![None; descriptors::rank(first.result(0).ty())?];
        let chain =
            successors(Some(first), |op| op.result(0).users().filter(inserts).exactly_one().ok());
        for op in chain.take(4 + 2 * sizes.len()) {
            if let [3, axis] = aggregates::path(op)?[..] {
                let known = || Some(this.expr(*this.values.get(&op.operand(1).address())?));
                sizes[axis] = constant(op.operand(1)).map(Expr::constant).or_else(known);
            }
        }
        let sizes = sizes.into_iter().collect::<Option<Vec<_>>>()?;
        let bytes = product(&sizes) * i128::from(self.element.bytes());
        let has_no_more = self.units.as_constant().is_some()
            && self.units == product(&sizes) * i128::from(self.element.units());
        let fits =
            has_no_more || this.reading > Reading::Exact && this.are_congruent(&bytes, &self.bytes);
        fits.then(|| [sizes, self.element.sizes()].concat())
    }
}
