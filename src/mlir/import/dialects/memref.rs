//! The `memref` dialect.

use super::{atomic, bytes, prelude::*};
use crate::{
    ir::BufferType,
    mlir::import::layout::{Layout, cell_strides, is_one_to_one, row_major},
};
use shaped::Slice;

pub const OPS: Table = &[
    ("alloc", Rule::Memory(|this, op| alloc(this, op, Storage::Heap))),
    ("alloca", Rule::Memory(|this, op| alloc(this, op, Storage::Stack))),
    ("alloca_scope", Rule::Typed(alloca_scope)),
    ("alloca_scope.return", Rule::Part),
    ("realloc", Rule::Typed(realloc)),
    ("dealloc", Rule::Memory(|this, op| Some(free(this, op, true)))),
    ("assume_alignment", Rule::Speculatable(assume_alignment)),
    ("distinct_objects", Rule::Memory(distinct_objects)),
    ("get_global", Rule::Memory(get_global)),
    ("load", Rule::Memory(|this, op| access(this, op, 0, load_element))),
    ("store", Rule::Memory(|this, op| access(this, op, 1, store_element))),
    ("copy", Rule::Memory(copy)),
    ("prefetch", Rule::Typed(|_, _| Some(Vec::new()))),
    ("dim", Rule::Memory(shaped::dim)),
    ("rank", Rule::Memory(shaped::rank)),
    ("cast", Rule::Moves(cast)),
    ("memory_space_cast", Rule::Moves(cast)),
    ("subview", Rule::Moves(subview)),
    ("transpose", Rule::Speculatable(transpose)),
    ("collapse_shape", Rule::Moves(collapse_shape)),
    ("expand_shape", Rule::Moves(expand_shape)),
    ("reshape", Rule::Speculatable(reshape)),
    ("reinterpret_cast", Rule::Speculatable(reinterpret_cast)),
    ("extract_strided_metadata", Rule::Memory(extract_strided_metadata)),
    ("view", Rule::Speculatable(bytes::view)),
    ("atomic_rmw", Rule::Typed(atomic::update)),
    ("generic_atomic_rmw", Rule::Typed(atomic::generic_update)),
    ("atomic_yield", Rule::Part),
];

/// Copies all of `source` to a `target` that must have the same sizes. Buffers that partly overlap
/// are undefined, which a parallel loop says as a race.
pub fn copy_whole(this: &mut Importer, source: Value, target: Value) -> Option<()> {
    let (from, to) = (this.sizes(source), this.sizes(target));
    this.require_same_sizes(&from, &to);
    let is_whole =
        |buffer| this.bottom(buffer) == buffer && this.known.layouts.contains_key(&buffer);
    let is_safe = this.are_apart([source, target], false) || is_whole(source) && is_whole(target);
    let order = if is_safe { Order::Sequential } else { Order::Parallel };
    let visit = |this: &mut Importer, at: &[Expr]| {
        this.move_cell(source, at, target, at);
        Some(())
    };
    this.for_each_in(&from, |_| order, visit)
}

/// Accesses the memref that is operand `position`, with the operands after it as subscripts.
pub fn access(this: &mut Importer, op: Operation, position: usize, how: Access) -> Imported {
    how(this, op, this.operand(op, position), &this.subscripts(op, position + 1))
}

/// The result of `op`, which loads one element.
pub fn load_element(this: &mut Importer, op: Operation, memref: Value, at: &[Expr]) -> Imported {
    Some(vec![this.read(memref, at, op.result(0).ty())?])
}

/// Stores the first operand of `op`, which is one element.
pub fn store_element(this: &mut Importer, op: Operation, memref: Value, at: &[Expr]) -> Imported {
    this.write(memref, at, this.operand(op, 0)).map(|()| Vec::new())
}

/// The buffer that is freed through `memref`: a cast or a base buffer stands for its allocation.
fn allocation(this: &mut Importer, memref: api::Value) -> Value {
    let mut origin = memref;
    while let Some(cast) = origin.definition().filter(|op| op.is("memref.cast")) {
        origin = cast.operand(0);
    }
    let is_base = origin.definition().is_some_and(|op| op.is("memref.extract_strided_metadata"));
    this.layout(origin).base.filter(|_| is_base).unwrap_or(this.value(origin))
}

/// What the type of the result states of the layout must hold.
fn cast(this: &mut Importer, op: Operation) -> Imported {
    let source = op.operand(0);
    let (actual, result) = (this.layout(source), shaped::cast(this, op)?);
    let stated = this.stated_layout(result[0], cell_strides(op.result(0).ty()));
    let agrees = |stated: Option<Expr>, actual: &Option<Expr>| match stated {
        Some(stated) => Some(stated.equals(actual.clone()?)),
        None => Some(true.into()),
    };
    if !(source.ty().has_identity_layout() && op.result(0).ty().has_identity_layout()) {
        let mut conds = vec![agrees(stated.offset, &actual.offset)?];
        let sizes = this.sizes(result[0]);
        for (stated, actual, size) in izip!(stated.strides, &actual.strides, sizes) {
            conds.push(size.at_least(2).implies(agrees(stated, actual)?));
        }
        this.require(Cond::all(conds), "the layouts do not agree");
    }
    Some(laid_out(this, result[0], actual))
}

fn laid_out(this: &mut Importer, view: Value, layout: Layout) -> Vec<Value> {
    this.known.layouts.insert(view, layout);
    vec![view]
}

fn alloc(this: &mut Importer, op: Operation, storage: Storage) -> Imported {
    // A symbol of the layout may be a stride of zero, or contradict a later cast.
    let [dynamic, symbols] = this.segments(op)?;
    symbols.is_empty().then_some(())?;
    let sizes = this.result_sizes(op, &dynamic)?;
    Some(vec![allocate(this, op, &sizes, storage, Contents::Fresh)?])
}

/// A new memref with the type of the result of `op`, whose cells must not overlap.
pub fn allocate(
    this: &mut Importer,
    op: Operation,
    sizes: &[Expr],
    storage: Storage,
    contents: Contents,
) -> Option<Value> {
    let (stated, ty) = (op.result(0).ty(), this.result_type(op));
    is_one_to_one(stated).then_some(())?;
    this.lowered.stack.buffers += usize::from(storage == Storage::Stack);
    let alignment = this.attribute(op, "alignment").and_then(Attribute::integer);
    let buffer =
        this.define_buffer(ty, sizes, |sizes| Kind::Alloc { sizes, storage, contents, alignment });
    this.note_allocation(buffer);
    this.known.allocations.insert(buffer);
    Some(buffer)
}

/// Stack buffers live until the function returns, which is exact as long as none can leave.
fn alloca_scope(this: &mut Importer, op: Operation) -> Imported {
    op.results().all(|result| !result.ty().is_mem_ref()).then_some(())?;
    let scope = this.block(&[], |this, _| this.inline(op.region(0), &[]))?;
    let (mut allocates, mut may_keep_address, mut has_opaque_stack) = (false, false, false);
    let mut shares = false;
    scope.walk(&mut |statement| {
        shares |= matches!(statement.kind, Kind::Share(_));
        allocates |= matches!(statement.kind, Kind::Alloc { storage: Storage::Stack, .. });
        let operands = match &statement.kind {
            Kind::Call { arguments, .. } => arguments,
            Kind::Opaque(opaque) => {
                has_opaque_stack |= opaque.takes_stack;
                &opaque.operands
            }
            _ => return,
        };
        may_keep_address |= operands.iter().any(|x| this.type_of(*x).is_memref());
    });
    // A tensor may lie in such a buffer.
    may_keep_address |= shares && scope.yields.iter().any(|x| this.type_of(*x).scalar().is_none());
    this.statements.extend(scope.statements);
    (!(allocates && may_keep_address || has_opaque_stack)).then_some(scope.yields)
}

fn realloc(this: &mut Importer, op: Operation) -> Imported {
    let (old, sizes) = (this.operand(op, 0), this.result_sizes(op, &this.operands(op)[1..])?);
    let new = allocate(this, op, &sizes, Storage::Heap, Contents::Fresh)?;
    let kept = this.size(old, 0).minimum(sizes[0].clone());
    this.for_each(&[kept], |this, at| {
        this.move_cell(old, at, new, at);
        Some(())
    })?;
    free(this, op, false);
    Some(vec![new])
}

/// Frees the first operand.
fn free(this: &mut Importer, op: Operation, owed: bool) -> Vec<Value> {
    let buffer = allocation(this, op.operand(0));
    this.emit(Kind::Free { buffer, owed }, &[]);
    Vec::new()
}

/// Only an allocation says how it is aligned. Of another memref a target may assume what its source does.
fn assume_alignment(this: &mut Importer, op: Operation) -> Imported {
    let (bytes, memref) = (this.attribute(op, "alignment")?.integer()?, this.operands(op));
    let allocation =
        op.operand(0).definition().filter(|it| it.is("memref.alloc") || it.is("memref.alloca"));
    let allocation = allocation.filter(|_| op.operand(0).ty().has_identity_layout());
    if allocation.and_then(|it| it.inherent("alignment")?.integer()) < Some(bytes) {
        let what = format!("alignment to {bytes}");
        let is_aligned = this.unspecified(&what, &memref, Type::Scalar(Scalar::BOOL));
        this.require(this.truth(is_aligned), "a misaligned buffer");
    }
    Some(memref)
}

fn distinct_objects(this: &mut Importer, op: Operation) -> Imported {
    let memrefs = this.operands(op);
    let group = memrefs.iter().map(|memref| this.promised(*memref)).collect();
    this.promises.apart.push(group);
    Some(memrefs)
}

fn get_global(this: &mut Importer, op: Operation) -> Imported {
    let (name, ty) = (this.attribute(op, "name")?.string()?, this.result_type(op));
    let buffer = this.define(Kind::Global(name.into()), ty);
    this.note_shared(buffer);
    this.known.globals.insert(buffer);
    Some(vec![buffer])
}

fn copy(this: &mut Importer, op: Operation) -> Imported {
    copy_whole(this, this.operand(op, 0), this.operand(op, 1)).map(|()| Vec::new())
}

fn subview(this: &mut Importer, op: Operation) -> Imported {
    let slice = Slice::of::<4>(this, op, op.result(0).ty())?;
    let (source, view) = (this.layout(op.operand(0)), slice.view(this, op));
    let mut stride = |&axis: &usize| {
        let unit = source.strides[axis].clone().filter(|_| !slice.is_ambiguous(axis))?;
        Some(scaled(this, unit, slice.strides[axis].clone()))
    };
    let strides = slice.kept.iter().map(&mut stride).collect();
    Some(laid_out(this, view, Layout { offset: source.address(&slice.offsets), strides, ..source }))
}

/// A stride times the step of a slice, which is poison if it overflows.
fn scaled(this: &mut Importer, stride: Expr, step: Expr) -> Expr {
    let exact = stride.clone() * step.clone();
    if [&stride, &step].contains(&&1.into()) || fits_index(&exact).as_constant() == Some(true) {
        return exact;
    }
    let factors = this.indices(&[stride, step]);
    this.binary(Op::Mul, Flags::NSW, factors[0], factors[1]).into()
}

fn transpose(this: &mut Importer, op: Operation) -> Imported {
    let order =
        this.attribute(op, "permutation")?.affine_map()?.results().map(AffineExpr::dimension);
    let order = order.collect::<Option<Vec<_>>>()?;
    let (source, view) = (this.layout(op.operand(0)), shaped::transpose(this, op, &order));
    let strides = order.iter().map(|axis| source.strides[*axis].clone()).collect();
    Some(laid_out(this, view, Layout { strides, ..source }))
}

fn collapse_shape(this: &mut Importer, op: Operation) -> Imported {
    let (source, sizes) = (this.layout(op.operand(0)), this.sizes(this.operand(op, 0)));
    let (mut strides, mut contiguous) = (Vec::new(), Vec::new());
    for group in shaped::groups(this, op)? {
        let mut axes = group.clone().rev().filter(|axis| sizes[*axis] != 1.into());
        let unit = &source.strides[axes.next().unwrap_or(group.start)];
        for axis in axes {
            let dense = unit.clone()? * product(&sizes[axis + 1..group.end]);
            let matters = sizes[axis].clone().at_least(2);
            contiguous.push(matters.implies(source.strides[axis].clone()?.equals(dense)));
        }
        strides.push(unit.clone());
    }
    this.require(Cond::all(contiguous), "the collapsed axes are not contiguous");
    strides.extend_from_slice(&source.strides[op.operand(0).ty().shape().len()..]);
    let view = shaped::collapse_shape(this, op)?.pop()?;
    Some(laid_out(this, view, Layout { strides, ..source }))
}

fn expand_shape(this: &mut Importer, op: Operation) -> Imported {
    let (source, view) = (this.layout(op.operand(0)), shaped::expand_shape(this, op)?.pop()?);
    let (sizes, mut strides) = (this.sizes(view), Vec::new());
    for (group, unit) in shaped::groups(this, op)?.into_iter().zip(&source.strides) {
        let dense = row_major(&sizes[group]).into_iter();
        strides.extend(dense.map(|stride| Some(stride * unit.clone()?)));
    }
    strides.extend_from_slice(&source.strides[op.operand(0).ty().shape().len()..]);
    Some(laid_out(this, view, Layout { strides, ..source }))
}

fn reshape(this: &mut Importer, op: Operation) -> Imported {
    let (base, view) = (this.layout(op.operand(0)).base, shaped::reshape(this, op)?.pop()?);
    Some(laid_out(this, view, Layout { base, ..Layout::default() }))
}

fn reinterpret_cast(this: &mut Importer, op: Operation) -> Imported {
    let [_, offset, sizes, strides] = this.segments(op)?;
    let layout = Layout {
        base: this.layout(op.operand(0)).base,
        offset: this.mixed(op, "static_offsets", &offset)?.pop(),
        strides: this.mixed(op, "static_strides", &strides)?.into_iter().map(Some).collect(),
    };
    let sizes = this.mixed(op, "static_sizes", &sizes)?;
    let (base, ty) = (this.reach_base(&layout), this.result_type(op));
    if let Some(view) = this.recover(op, &layout, &sizes) {
        return Some(laid_out(this, view, layout));
    }
    let base = base?;
    let extent = this.sizes(base);
    // A base of rank zero has no subscript that could be out of bounds, or show a stride.
    let is_single = sizes.iter().chain(layout.strides.iter().flatten()).all(|n| *n == 1.into())
        && layout.offset == Some(0.into());
    (!extent.is_empty() || is_single).then_some(())?;
    let locate = |point: &[Expr]| {
        delinearize(layout.address(point).expect("the whole layout is given"), &extent)
    };
    let view = this.define_view(base, ty, &sizes, locate, Extent::Part);
    Some(laid_out(this, view, layout))
}

pub fn is_address(op: Operation) -> bool {
    op.is("memref.extract_aligned_pointer_as_index")
}

/// A buffer whose free is that of the allocation under a memref. It must not be accessed.
pub fn base_buffer(this: &mut Importer, memref: Value) -> Value {
    if this.known.allocations.contains(&memref) {
        return memref;
    }
    let source = this.buffer_type(memref);
    let first = vec![Expr::constant(0); source.shape.len()];
    let ty = BufferType { shape: Vec::new(), layout: None, ..source.clone() };
    this.define_view(memref, Type::Buffer(ty.into()), &[], |_| first, Extent::Base)
}

fn extract_strided_metadata(this: &mut Importer, op: Operation) -> Imported {
    // Deallocation only wants to know which allocation it is, and that takes no layout.
    let names = |user: Operation| {
        user.is("memref.dealloc") || user.is("bufferization.dealloc") || is_address(user)
    };
    if op.result(0).users().all(names) && op.results().skip(1).all(|it| it.users().next().is_none())
    {
        let unused = vec![this.poison(Scalar::Index); op.results().len() - 1];
        return Some([vec![base_buffer(this, this.operand(op, 0))], unused].concat());
    }
    // The numbers count elements, and a layout counts their parts.
    (!this.lacks_type(op.operand(0), false)).then_some(())?;
    let layout = this.layout(op.operand(0));
    if layout.base.is_none() {
        return this.describe_anchor(op, &layout);
    }
    let Layout { base, offset, strides } = layout;
    let mut numbers = vec![offset?];
    numbers.extend(this.sizes(this.operand(op, 0)));
    numbers.extend(strides.into_iter().collect::<Option<Vec<_>>>()?);
    // A lowering makes these with affine maps, in which each product is poison if it overflows.
    let products = numbers.iter().filter(|number| number.as_leaf().is_none()).flat_map(Expr::terms);
    let fit = products.map(|(atom, weight)| fits_index(&(Expr::from(atom.clone()) * *weight)));
    this.note_ambiguity(Ambiguity::Defined(Cond::all(fit)));
    let start = Layout { base, offset: Some(0.into()), strides: Vec::new() };
    let (allocation, ty) = (this.reach_base(&start)?, this.result_type(op));
    let first = vec![Expr::constant(0); this.buffer_type(allocation).shape.len()];
    let view = this.define_view(allocation, ty, &[], |_| first, Extent::Base);
    Some([laid_out(this, view, start), this.indices(&numbers)].concat())
}
