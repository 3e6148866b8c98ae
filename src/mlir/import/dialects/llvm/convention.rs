//! How a lowered function takes and gives the values that it had before the lowering.
//!
//! A function that is imported by its convention has its old signature in the core language, and so
//! does each call of it. Nothing after import knows of the change.

use super::{
    Note,
    aggregates::{aggregate, pack, unpack},
    descriptors::{self, Descriptor},
    pointers::Memory,
    slots,
};
use crate::mlir::{
    StatedType,
    import::{Refusal, dialects::prelude::*, layout::row_major},
};

#[derive(Clone)]
pub struct Convention {
    pub arguments: Vec<StatedType>,
    pub results: Vec<StatedType>,
    /// It is a C interface. That takes a pointer to each descriptor, and first one to where it puts
    /// a result that is a struct.
    pub is_wrapper: bool,
}

/// How the function that is being imported gives its results.
#[derive(Clone)]
pub struct Return {
    types: Vec<StatedType>,
    /// The slot that receives them, if they are not returned.
    slot: Option<Value>,
}

/// How a memref is passed.
#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Fields,
    Bare,
    Boxed,
}

/// What the arguments of a function's entry are, given those of its convention.
pub fn enter(
    this: &mut Importer,
    entry: api::Block,
    convention: &Convention,
    parameters: &[Value],
) -> Imported {
    let types = Vec::from_iter(entry.arguments().map(api::Value::ty));
    let (passing, mut rest, mut values) = (convention.passing(types.len()), &types[..], Vec::new());
    if convention.has_result_slot() {
        values.push(slots::new(this, *rest.split_off_first()?, None)?);
    }
    let (types, slot) = (convention.results.clone(), values.first().copied());
    this.lowered.returns = Some(Return { types, slot });
    for (&value, stated) in parameters.iter().zip(&convention.arguments) {
        let types = rest.split_off(..passing.count(stated))?;
        match (passing, types) {
            (Passing::Boxed, &[pointer]) if is_memref(stated) => {
                let slot = slots::new(this, pointer, None).filter(|_| pointer.is_pointer())?;
                slots::fill(this, slot, &[value], std::slice::from_ref(stated))?;
                values.push(slot);
            }
            (Passing::Bare, &[ty]) if is_memref(stated) => {
                values.push(bare(this, value, stated, ty)?.pointer(this, ty))
            }
            (_, &[ty]) => values.push(lower(this, value, stated, ty)?),
            _ => values.extend(spread(this, value, stated, types)?),
        }
    }
    rest.is_empty().then_some(values)
}

/// The results of the function, given the operands of its return.
pub fn leave(this: &mut Importer, operands: Vec<Value>) -> Imported {
    let Some(Return { types, slot }) = this.lowered.returns.clone() else { return Some(operands) };
    let given = match slot {
        Some(slot) => slots::held(this, slot).filter(|_| operands.is_empty()),
        None => operands.first().copied(),
    };
    let raise = |this: &mut Importer, value, ty| {
        // The caller may free a bare pointer.
        (this.memory(value).is_none() || this.allocation(value).is_some())
            .then(|| raise(this, value, ty))?
    };
    let results = match (given, &types[..]) {
        (None, []) => Some(Vec::new()),
        (Some(given), [ty]) => raise(this, given, ty).map(|it| vec![it]),
        (Some(given), [_, _, ..]) => {
            this.members(given).filter(|it| it.len() == types.len()).and_then(|members| {
                members.iter().zip(&types).map(|(member, ty)| raise(this, *member, ty)).collect()
            })
        }
        _ => None,
    };
    let fit = |(value, ty): (&Value, &StatedType)| *this.type_of(*value) == ty.core;
    results
        .filter(|results| results.iter().zip(&types).all(fit))
        .or_else(|| this.give_up(Refusal::Pointer))
}

/// A call of a function that has a convention. `emit` makes it, from the arguments to the results.
pub fn call(
    this: &mut Importer,
    op: Operation,
    convention: &Convention,
    emit: impl FnOnce(&mut Importer, Vec<Value>, &[Value]),
) -> Imported {
    let operands = this.operands(op);
    let (passing, mut rest) = (convention.passing(operands.len()), &operands[..]);
    let slot = convention.has_result_slot().then(|| rest.split_off_first()).flatten();
    let mut arguments = Vec::new();
    for stated in &convention.arguments {
        arguments.push(match (passing, rest.split_off(..passing.count(stated))?) {
            (Passing::Boxed, &[slot]) if is_memref(stated) => {
                raise(this, slots::held(this, slot)?, stated)?
            }
            (_, &[value]) => raise(this, value, stated)?,
            (_, fields) => gather(this, fields, stated)?,
        });
    }
    rest.is_empty().then_some(())?;
    let results = Vec::from_iter(convention.results.iter().map(|ty| this.fresh(ty.core.clone())));
    emit(this, arguments, &results);
    match (slot, op.results().next()) {
        (None, None) => results.is_empty().then(Vec::new),
        (None, Some(result)) => {
            Some(vec![lower_results(this, &results, &convention.results, result.ty())?])
        }
        (Some(&slot), None) => {
            slots::fill(this, slot, &results, &convention.results).map(|()| Vec::new())
        }
        (Some(_), Some(_)) => None,
    }
}

/// One value of type `ty` for several. More than one make a struct.
pub fn lower_results(
    this: &mut Importer,
    values: &[Value],
    types: &[StatedType],
    ty: api::Type,
) -> Option<Value> {
    if let ([value], [stated]) = (values, types) {
        return lower(this, *value, stated, ty);
    }
    let members = ty.members().filter(|members| ty.is_struct() && members.len() == values.len())?;
    let members =
        izip!(values, types, members).map(|(value, stated, ty)| lower(this, *value, stated, ty));
    let members = members.collect::<Option<Vec<_>>>()?;
    Some(aggregate(this, &members, ty))
}

/// What stands for a value as one of type `ty`.
pub fn lower(
    this: &mut Importer,
    value: Value,
    stated: &StatedType,
    ty: api::Type,
) -> Option<Value> {
    match &stated.core {
        _ if stated.is_unranked_memref() => {
            let fields = spread(this, value, stated, &ty.members().filter(|_| ty.is_struct())?)?;
            Some(aggregate(this, &fields, ty))
        }
        core if core.is_memref() && ty.is_pointer() => {
            Some(Memory { is_start: true, ..bare(this, value, stated, ty)? }.pointer(this, ty))
        }
        core if core.is_memref() => {
            (descriptors::rank(ty)? == stated.shape.len()).then_some(())?;
            descriptors::describe(this, value, stated.strides.clone(), ty)
        }
        Type::Buffer(_) => {
            (stated.container != Some(Container::Tensor)).then(|| unpack(this, value, ty))?
        }
        core => core.is_like(&this.import_type(ty)).then_some(value),
    }
}

/// The inverse of [`lower`]. An unranked memref comes back as the ranked one that it was made from.
pub fn raise(this: &mut Importer, value: Value, stated: &StatedType) -> Option<Value> {
    match &stated.core {
        _ if stated.is_unranked_memref() => gather(this, &this.members(value)?, stated),
        core if core.is_memref() => {
            let Some(memory) = this.memory(value) else {
                return Descriptor::read(this, value)?.raise(this, Some(stated));
            };
            let sizes = static_sizes(stated)?;
            let (offset, strides) = (0.into(), row_major(&sizes));
            Descriptor { memory, offset, sizes, strides }.raise(this, Some(stated))
        }
        Type::Buffer(_) if stated.container == Some(Container::Tensor) => None,
        Type::Buffer(ty) => pack(this, value, ty),
        Type::Scalar(ty) => {
            this.type_of(value).is_like(&stated.core).then(|| this.resize(value, Op::Bitcast, *ty))
        }
        core => (core == this.type_of(value)).then_some(value),
    }
}

/// The fields of a memref's descriptor, which have these types.
fn spread(
    this: &mut Importer,
    memref: Value,
    stated: &StatedType,
    types: &[api::Type],
) -> Imported {
    let is_number = |ty: &api::Type| ty.scalar() == Some(Scalar::Int(64));
    if stated.is_unranked_memref() {
        let [number, pointer] = types else { return None };
        (is_number(number) && pointer.is_pointer()).then_some(())?;
        let rank = this.pure("rank", &[memref], Type::INDEX);
        let pointer = this.pure("descriptor", &[memref], this.import_type(*pointer));
        return Some(vec![rank, this.noted(pointer, Note::Unranked(memref, rank))]);
    }
    let (pointers, numbers) = types.split_at_checked(2)?;
    (pointers.iter().all(|ty| ty.is_pointer()) && numbers.iter().all(is_number)).then_some(())?;
    descriptors::fields(this, memref, stated.strides.clone(), stated.shape.len(), pointers[0])
}

/// The inverse of [`spread`].
pub fn gather(this: &mut Importer, fields: &[Value], stated: &StatedType) -> Option<Value> {
    if !stated.is_unranked_memref() {
        return Descriptor::of(this, fields)?.raise(this, Some(stated));
    }
    let &[rank, pointer] = fields else { return None };
    if let Some(&Note::Unranked(memref, own)) = this.note(pointer) {
        return (own == rank && *this.type_of(memref) == stated.core).then_some(memref);
    }
    let descriptor = Descriptor::of_unranked(this, rank, pointer)?;
    let element = stated.element?.machine();
    (descriptor.memory.unit.element.machine() == element).then(|| descriptor.raise(this, None))?
}

/// What a bare pointer to a memref sees.
fn bare(this: &mut Importer, memref: Value, stated: &StatedType, ty: api::Type) -> Option<Memory> {
    static_sizes(stated).filter(|_| ty.is_pointer())?;
    let fields = descriptors::fields(this, memref, None, stated.shape.len(), ty)?;
    this.memory(fields[1]).filter(|memory| memory.buffer == memref).as_deref().cloned()
}

/// The sizes of a memref that a bare pointer can stand for.
fn static_sizes(stated: &StatedType) -> Option<Vec<Expr>> {
    stated
        .has_identity_layout
        .then(|| stated.shape.iter().map(|size| size.map(Expr::constant)).collect())?
}

fn is_memref(ty: &StatedType) -> bool {
    ty.core.is_memref() || ty.is_unranked_memref()
}

impl Convention {
    /// Whether a declaration with so many arguments can be of this convention.
    pub fn takes(&self, count: usize) -> bool {
        let passing = self.passing(count);
        self.arguments.iter().map(|ty| passing.count(ty)).sum::<usize>() == count
    }

    /// The old argument that is passed whole at a position, among so many.
    pub fn argument_at(&self, position: usize, count: usize) -> Option<usize> {
        let (passing, mut next) = (self.passing(count), 0);
        self.arguments.iter().position(|ty| {
            next += passing.count(ty);
            (next, passing.count(ty)) == (position + 1, 1)
        })
    }

    /// A descriptor has several fields, so the number of arguments tells it from a bare pointer.
    fn passing(&self, count: usize) -> Passing {
        match self.is_wrapper {
            true => Passing::Boxed,
            false if count == self.arguments.len() => Passing::Bare,
            false => Passing::Fields,
        }
    }

    fn has_result_slot(&self) -> bool {
        let is_struct =
            |ty: &StatedType| is_memref(ty) || ty.container.is_none() && ty.core.buffer().is_some();
        self.is_wrapper && (self.results.len() > 1 || self.results.iter().any(is_struct))
    }
}

impl Passing {
    /// How many arguments stand for one of this type.
    fn count(self, ty: &StatedType) -> usize {
        match self {
            Passing::Fields if ty.is_unranked_memref() => 2,
            Passing::Fields if ty.core.is_memref() => 3 + 2 * ty.shape.len(),
            _ => 1,
        }
    }
}
