//! Between a memref and its descriptor: the allocated and the aligned pointer, the offset, the sizes
//! and the strides.

use super::{
    Note,
    aggregates::{aggregate, pack, unpack},
    is_lowered,
    pointers::Memory,
    slots,
    storage::Stored,
};
use crate::mlir::{
    StatedType,
    api::Strides,
    import::{
        dialects::prelude::*,
        layout::{Layout, row_major},
        strided::Anchor,
    },
};
use std::rc::Rc;

/// A descriptor whose pointers are known. Its numbers count elements.
pub struct Descriptor {
    pub memory: Rc<Memory>,
    pub offset: Expr,
    pub sizes: Vec<Expr>,
    pub strides: Vec<Expr>,
}

/// The rank of the memrefs that a struct can describe.
pub fn rank(ty: api::Type) -> Option<usize> {
    let members = ty.is_struct().then(|| ty.members())??;
    let is_number = |ty: api::Type| ty.scalar() == Some(Scalar::Int(64));
    let ([allocated, aligned, offset], arrays) = members.split_first_chunk()?;
    (allocated.is_pointer() && aligned.is_pointer() && is_number(*offset)).then_some(())?;
    match *arrays {
        [] => Some(0),
        [sizes, strides] if sizes == strides => {
            sizes.array().filter(|(_, it)| is_number(*it)).map(|(rank, _)| rank as usize)
        }
        _ => None,
    }
}

/// The fields of a memref's descriptor, in the order in which a call passes them. `stated` is what its
/// type says of its layout, and `pointer` is the type of a pointer.
pub fn fields(
    this: &mut Importer,
    memref: Value,
    stated: Option<Strides>,
    rank: usize,
    pointer: api::Type,
) -> Imported {
    // Numbers are compared by their text, so each size needs one name while they are written.
    let (had_sizes, sizes) = (this.known.sizes.contains_key(&memref), this.sizes(memref));
    this.known.sizes.insert(memref, sizes);
    let layout = this.known_layout(memref, stated);
    let fields = laid_out(this, memref, layout, rank, pointer);
    if !had_sizes {
        this.known.sizes.remove(&memref);
    }
    fields
}

fn laid_out(
    this: &mut Importer,
    memref: Value,
    mut layout: Layout,
    rank: usize,
    pointer: api::Type,
) -> Imported {
    let ty = this.buffer_type(memref).clone();
    let element = Stored::element_of(&ty, rank).filter(|_| ty.space.is_none())?;
    let sizes = this.sizes(memref);
    if !element.shape.is_empty() {
        // A layout counts scalars, and so says nothing of a memref of vectors.
        ty.layout.is_none().then_some(())?;
        let base = layout.base.filter(|base| *base == memref);
        let strides = row_major(&sizes[..rank]).into_iter().map(Some).collect();
        layout = Layout { base, offset: Some(0.into()), strides };
    }
    let is_known = layout.strides.iter().chain([&layout.offset]).all(Option::is_some);
    let (base, (offset, strides)) =
        (layout.base.filter(|_| is_known), this.numbers(memref, &layout));

    let mut memory = Memory::whole(this, base.unwrap_or(memref), &element);
    if base.is_none() {
        let scale = |it: &Expr| it.clone() * i128::from(element.units());
        memory.strides.splice(..rank, strides.iter().map(scale));
        (memory.offset, memory.is_whole) = (scale(&offset), false);
    }
    let allocated = this.pure("allocation", &[memory.buffer], this.import_type(pointer));
    let pointers =
        [this.noted(allocated, Note::Allocation(memory.buffer)), memory.pointer(this, pointer)];
    let numbers = [&[offset], &sizes[..rank], &strides].concat();
    Some(pointers.into_iter().chain(numbers.iter().map(|it| this.number(it))).collect())
}

/// The descriptor of a memref, as a struct of type `ty`.
pub fn describe(
    this: &mut Importer,
    memref: Value,
    stated: Option<Strides>,
    ty: api::Type,
) -> Option<Value> {
    let (rank, types) = (rank(ty)?, ty.members()?);
    let mut fields = fields(this, memref, stated, rank, types[0])?;
    if rank > 0 {
        let arrays = fields.split_off(3);
        fields.extend(arrays.chunks(rank).map(|numbers| aggregate(this, numbers, types[3])));
    }
    Some(aggregate(this, &fields, ty))
}

/// What to hand to another block for a value. A descriptor is a memref again and an array a vector,
/// as before the lowering, and [`adopt`] takes them back.
pub fn passed(this: &mut Importer, name: api::Value) -> Value {
    let (value, ty) = (this.value(name), name.ty());
    if !matches!(this.type_of(value), Type::Opaque(_)) || !is_lowered(ty) {
        return value;
    }
    let raised = this.attempt(|this| match rank(ty) {
        Some(_) => {
            this.allow_target(Reading::Exact);
            let descriptor = Descriptor::read(this, value);
            descriptor.filter(|_| this.reading > Reading::Exact).and_then(|it| it.raise(this, None))
        }
        None => Stored::of(ty).and_then(|stored| pack(this, value, &stored.buffer(true))),
    });
    raised.unwrap_or(value)
}

/// What a name of type `ty` stands for, if it is given this value.
pub fn adopt(this: &mut Importer, value: Value, ty: api::Type) -> Value {
    let adopted = match this.type_of(value).buffer() {
        Some(_) if ty.is_shaped() || !is_lowered(ty) => return value,
        Some(buffer) if buffer.by_value => unpack(this, value, ty),
        Some(_) => describe(this, value, None, ty),
        None => return value,
    };
    adopted.unwrap_or_else(|| this.pure("lowered", &[value], this.import_type(ty)))
}

/// Whether the cells follow each other. The stride of an axis of size one does not matter.
pub fn is_row_major(this: &Importer, sizes: &[Expr], strides: &[Expr]) -> bool {
    izip!(sizes, strides, row_major(sizes))
        .all(|(size, stride, dense)| *size == 1.into() || this.are_congruent(stride, &dense))
}

impl Descriptor {
    /// What a struct describes.
    pub fn read(this: &Importer, value: Value) -> Option<Descriptor> {
        let members = this.members(value)?;
        let (mut fields, arrays) = members.split_at_checked(3).map(|(a, b)| (a.to_vec(), b))?;
        if !arrays.is_empty() {
            let (sizes, strides) = arrays.iter().map(|it| this.members(*it)).collect_tuple()?;
            let (sizes, strides) = sizes.zip(strides).filter(|(a, b)| a.len() == b.len())?;
            fields.extend(sizes.iter().chain(strides.iter()));
        }
        Descriptor::of(this, &fields)
    }

    /// What the fields of an unranked memref describe.
    pub fn of_unranked(this: &Importer, rank: Value, pointer: Value) -> Option<Descriptor> {
        let descriptor = Descriptor::read(this, slots::held(this, pointer)?)?;
        let is_its_rank = this.known.integers.get(&rank) == Some(&(descriptor.sizes.len() as i64));
        (is_its_rank && this.type_of(rank).is_like(&Type::INDEX)).then_some(descriptor)
    }

    /// The inverse of [`fields`].
    pub fn of(this: &Importer, fields: &[Value]) -> Option<Descriptor> {
        let ([allocated, aligned, offset], arrays) = fields.split_first_chunk()?;
        let memory = this.memory(*aligned)?;
        fields[2..]
            .iter()
            .all(|number| this.type_of(*number).is_like(&Type::INDEX))
            .then_some(())?;
        // A global is never freed, so its allocated pointer is a dummy.
        let is_own = this.allocation(*allocated) == Some(memory.buffer)
            || this.known.globals.contains(&memory.buffer);
        let (sizes, strides) = arrays.split_at(arrays.len() / 2);
        let (offset, sizes, strides) = (this.expr(*offset), this.exprs(sizes), this.exprs(strides));
        is_own.then_some(Descriptor { memory, offset, sizes, strides })
    }

    /// The memref that it describes. Code that is given one of type `to` need not look at the numbers
    /// that the type states, so those must agree.
    pub fn raise(&self, this: &mut Importer, to: Option<&StatedType>) -> Option<Value> {
        let Memory { buffer, unit, .. } = *self.memory;
        let ty = match to {
            Some(to) => self.has_layout_of(this, to).then(|| to.core.buffer().cloned())??,
            None => self.inferred_type(this)?,
        };
        let element = Stored::element_of(&ty, self.sizes.len())?;
        (element.unit().matches(unit) && element.alignment() <= self.memory.alignment)
            .then_some(())?;
        (ty.space.is_none() && !ty.by_value).then_some(())?;

        let (axes, scale) = (element.sizes(), |it: &Expr| it.clone() * i128::from(element.units()));
        let counted = &axes[..element.axes().len()];
        let sizes = [&self.sizes[..], counted].concat();
        let strides = Vec::from_iter(self.strides.iter().map(scale).chain(row_major(counted)));
        let agree = |a: &[Expr], b: &[Expr]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| this.are_congruent(a, b))
        };
        let offset = scale(&self.offset);
        if agree(&sizes, &self.memory.sizes)
            && agree(&strides, &self.memory.strides)
            && this.are_congruent(&offset, &self.memory.offset)
        {
            let is_same = to.is_none() || *this.buffer_type(buffer) == ty;
            return Some(if is_same { buffer } else { this.retyped(buffer, ty) });
        }

        let strides = strides.into_iter().map(Some).collect();
        let layout = Layout { base: Some(buffer), offset: Some(offset.clone()), strides };
        let whole = &self.memory.sizes;
        if !self.memory.is_whole {
            let Memory { offset, strides, .. } = (*self.memory).clone();
            let anchor =
                Anchor { memref: buffer, sizes: whole.clone(), offset, strides, is_whole: false };
            (axes.is_empty() && self.memory.has_scalars).then_some(())?;
            return this.view_of(anchor, &layout, &sizes, Type::Buffer(ty.into()));
        }
        let is_single = sizes.iter().all(|size| *size == 1.into()) && offset == 0.into();
        (!whole.is_empty() || is_single).then_some(())?;
        if whole.iter().skip(1).any(|size| size.as_constant().is_none()) {
            this.allow_target(Reading::Marked);
        }
        this.reach(buffer);
        let locate = |point: &[Expr]| {
            let (units, lane) = point.split_at(sizes.len());
            let address = layout.address(units).expect("the whole layout is given");
            [&delinearize(address, whole), lane].concat()
        };
        let sizes = [&self.sizes[..], &axes].concat();
        let view = this.define_view(buffer, Type::Buffer(ty.into()), &sizes, locate, Extent::Part);
        this.known.layouts.extend(axes.is_empty().then_some((view, layout)));
        this.lowered.raised.insert(view);
        Some(view)
    }

    fn has_layout_of(&self, this: &Importer, ty: &StatedType) -> bool {
        let is = |actual: &Expr, stated: &Option<i64>| {
            stated.is_none_or(|stated| this.are_congruent(actual, &Expr::constant(stated)))
        };
        let Some((strides, offset)) = &ty.strides else { return false };
        ty.shape.len() == self.sizes.len()
            && self.sizes.iter().zip(&ty.shape).all(|(size, stated)| is(size, stated))
            && is(&self.offset, offset)
            && match ty.has_identity_layout {
                true => is_row_major(this, &self.sizes, &self.strides),
                false => {
                    self.strides.iter().zip(strides).all(|(stride, stated)| is(stride, stated))
                }
            }
    }

    /// A type that states its sizes as far as they are constant. Its elements are scalars.
    fn inferred_type(&self, this: &Importer) -> Option<BufferType> {
        let shape = shape_of(&self.sizes);
        let is_plain = self.offset == 0.into()
            && self
                .strides
                .iter()
                .zip(row_major(&self.sizes))
                .all(|(a, b)| this.are_congruent(a, &b));
        let layout = (!is_plain).then(|| "strided".into());
        self.memory.has_scalars.then(|| BufferType {
            shape,
            layout,
            ..this.buffer_type(self.memory.buffer).clone()
        })
    }
}

impl Importer {
    /// The memref whose allocation a pointer is the start of.
    pub(super) fn allocation(&self, pointer: Value) -> Option<Value> {
        match self.note(pointer)? {
            Note::Allocation(memref) => Some(*memref),
            _ => self.memory(pointer).filter(|it| it.is_start).map(|it| it.buffer),
        }
    }

    /// A cast that keeps what is known of the layout.
    fn retyped(&mut self, memref: Value, ty: BufferType) -> Value {
        let (layout, cast) =
            (self.known_layout(memref, None), self.cast(memref, Type::Buffer(ty.into())));
        self.known.layouts.insert(cast, layout);
        cast
    }
}
