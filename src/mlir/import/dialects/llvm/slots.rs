//! Structs on the stack, through which lowerings pass descriptors.
//!
//! No buffer can hold a pointer, so what such a *slot* holds is followed here, and nothing is emitted
//! for it. That is exact while it is stored to only in the block that made it, and no op without
//! semantics is given it. Otherwise the function is imported again, with each slot opaque.

use super::{Note, convention::lower_results};
use crate::mlir::{StatedType, import::dialects::prelude::*};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Slots {
    pub are_opaque: bool,
    /// The pointers to slots and to the top of the stack, which no statement defines.
    pub undefined: Vec<Value>,
    live: IndexMap<Value, Slot>,
}

/// Where a pointer points in a slot.
#[derive(Clone)]
pub struct Member {
    slot: Value,
    path: Vec<usize>,
    /// `None` for a slot that the caller made, whose type the text does not give.
    ty: Option<Type>,
}

struct Slot {
    depth: usize,
    /// The members that were stored, of which none lies in another.
    members: FxHashMap<Vec<usize>, Value>,
    /// Values from before the lowering that it holds, packed as the results of a function are.
    boxed: Option<(Vec<Value>, Vec<StatedType>)>,
}

impl Slots {
    pub fn count(&self) -> usize {
        self.live.len()
    }

    /// Ends all but the first slots.
    pub fn truncate(&mut self, count: usize) {
        self.live.truncate(count)
    }
}

/// A pointer to a new, empty slot.
pub fn new(this: &mut Importer, pointer: api::Type, ty: Option<Type>) -> Option<Value> {
    let (slot, depth) = (undefined(this, pointer)?, this.depth);
    this.lowered
        .slots
        .live
        .insert(slot, Slot { depth, members: FxHashMap::default(), boxed: None });
    Some(this.noted(slot, Note::Slot(Member { slot, path: Vec::new(), ty })))
}

/// A `getelementptr` with these indices into a slot of type `ty`.
pub fn advance(
    this: &mut Importer,
    op: Operation,
    from: Member,
    mut ty: api::Type,
    indices: &[usize],
) -> Imported {
    let [0, path @ ..] = indices else { return None };
    (from.ty == Some(this.import_type(ty))).then_some(())?;
    for &at in path {
        ty = *ty.members()?.get(at)?;
    }
    let to = Member { path: [&from.path, path].concat(), ty: Some(this.import_type(ty)), ..from };
    let pointer = undefined(this, op.result(0).ty())?;
    Some(vec![this.noted(pointer, Note::Slot(to))])
}

pub fn load(this: &mut Importer, op: Operation) -> Option<Value> {
    let (pointer, ty) = (this.operand(op, 0), op.result(0).ty());
    let member = accessed(this, op, pointer, ty)?;
    match this.lowered.slots.live.get(&member.slot)?.boxed.clone() {
        Some((values, types)) => {
            member.path.is_empty().then(|| lower_results(this, &values, &types, ty))?
        }
        None => held(this, pointer).filter(|it| this.type_of(*it).is_like(&this.import_type(ty))),
    }
}

pub fn store(this: &mut Importer, op: Operation) -> Option<()> {
    let (value, pointer) = (this.operand(op, 0), this.operand(op, 1));
    let Member { slot, path, .. } = accessed(this, op, pointer, op.operand(0).ty())?;
    let slot = writable(this, slot)?;
    slot.members.retain(|other, _| !other.starts_with(&path));
    let is_apart =
        slot.boxed.is_none() && !slot.members.keys().any(|other| path.starts_with(other));
    is_apart.then(|| _ = slot.members.insert(path, value))
}

/// What was last stored where the pointer points.
pub fn held(this: &Importer, pointer: Value) -> Option<Value> {
    let Note::Slot(Member { slot, path, .. }) = this.note(pointer)? else { return None };
    let mut members = this.lowered.slots.live.get(slot)?.members.iter();
    let (rest, whole) = members.find_map(|(at, it)| Some((path.strip_prefix(&at[..])?, *it)))?;
    rest.iter().try_fold(whole, |whole, at| this.members(whole)?.get(*at).copied())
}

/// Says that the whole of a slot now holds these values, lowered.
pub fn fill(
    this: &mut Importer,
    slot: Value,
    values: &[Value],
    types: &[StatedType],
) -> Option<()> {
    let slot = writable(this, slot)?;
    slot.members.clear();
    slot.boxed = Some((values.to_vec(), types.to_vec()));
    Some(())
}

/// The member that an op accesses as a value of type `ty`.
fn accessed(this: &Importer, op: Operation, pointer: Value, ty: api::Type) -> Option<Member> {
    let Note::Slot(member) = this.note(pointer)? else { return None };
    // No member of a struct that is not packed is less aligned than a pointer or its own size.
    let alignment = this.attribute(op, "alignment").and_then(Attribute::integer).unwrap_or(1);
    let natural = ty.scalar().map_or(1, |it| i64::from(it.width() / 8).min(4));
    let is_its_type = member.ty.as_ref().is_none_or(|own| *own == this.import_type(ty));
    (is_its_type && alignment <= natural.max(1)).then(|| member.clone())
}

fn writable(this: &mut Importer, slot: Value) -> Option<&mut Slot> {
    this.lowered.slots.live.get_mut(&slot).filter(|slot| slot.depth == this.depth)
}

pub fn undefined(this: &mut Importer, pointer: api::Type) -> Option<Value> {
    let value = (!this.lowered.slots.are_opaque).then(|| this.fresh(this.import_type(pointer)))?;
    this.lowered.slots.undefined.push(value);
    Some(value)
}
