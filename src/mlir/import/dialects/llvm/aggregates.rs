//! Structs and arrays as values, and the constants of the dialect.

use super::{Note, is_lowered, like, storage::Stored, vectors};
use crate::mlir::import::dialects::prelude::*;

pub fn constant(this: &mut Importer, op: Operation) -> Imported {
    let (value, stored) = (this.attribute(op, "value")?, Stored::of(op.result(0).ty())?);
    if let Some(parts) = value.elements().filter(|_| op.result(0).ty().is_struct()) {
        let mut part = |part: &Attribute| {
            (part.r#type().scalar() == Some(stored.element)).then_some(())?;
            Some(this.constant(part.bits()?.pop()?, stored.element))
        };
        let parts = parts.iter().map(&mut part).collect::<Option<Vec<_>>>()?;
        return Some(vec![aggregate(this, &parts, op.result(0).ty())]);
    }
    // The attribute may have another type, and a translation then converts it.
    let written = value.r#type().element().unwrap_or(value.r#type()).scalar()?;
    if written.machine() != stored.element.machine() {
        let number = value.integer().filter(|it| *it >= 0 && stored.shape.is_empty())?;
        return (!stored.element.is_float()).then(|| vec![this.integer(number, stored.element)]);
    }
    if stored.shape.is_empty() {
        return like(this, op, "constant");
    }
    let contents = Contents::Dense(api::elements::read(value)?);
    Some(vec![this.allocate(Type::Buffer(stored.buffer(true).into()), &stored.sizes(), contents)])
}

pub fn poison(this: &mut Importer, op: Operation) -> Imported {
    Some(vec![filled(this, op.result(0).ty(), Filling::Poison)?])
}

pub fn zero(this: &mut Importer, op: Operation) -> Imported {
    Some(vec![filled(this, op.result(0).ty(), Filling::Zero)?])
}

pub fn insert(this: &mut Importer, op: Operation) -> Imported {
    let (path, operands) = (path(op)?, this.operands(op));
    this.account_for(op, &["position"]);
    Some(vec![replaced(this, operands[0], op.operand(0).ty(), &path, operands[1])?])
}

pub fn extract(this: &mut Importer, op: Operation) -> Imported {
    this.account_for(op, &["position"]);
    let (mut found, mut ty) = (this.operand(op, 0), op.operand(0).ty());
    for at in path(op)? {
        ty = *ty.members()?.get(at)?;
        found = member(this, found, at, ty)?;
    }
    Some(vec![found])
}

/// The position of an insert or an extract.
pub fn path(op: Operation) -> Option<Vec<usize>> {
    op.inherent("position")?.integers()?.into_iter().map(|at| at.try_into().ok()).collect()
}

/// A struct or an array of these members.
pub fn aggregate(this: &mut Importer, members: &[Value], ty: api::Type) -> Value {
    let whole = this.pure("aggregate", members, this.import_type(ty));
    this.noted(whole, Note::Aggregate(members.into()))
}

/// A value of type `ty` with the cells of a vector.
pub fn unpack(this: &mut Importer, vector: Value, ty: api::Type) -> Option<Value> {
    let vector = reshaped(this, vector, &Stored::of(ty)?.buffer(true))?;
    if !is_lowered(ty) {
        return Some(vector);
    }
    let whole = this.pure("aggregate of", &[vector], this.import_type(ty));
    Some(this.noted(whole, Note::Packed(vector)))
}

/// The inverse of [`unpack`]. An aggregate must have the cells of `ty`.
pub fn pack(this: &mut Importer, whole: Value, ty: &BufferType) -> Option<Value> {
    match this.note(whole) {
        Some(&Note::Packed(vector)) => reshaped(this, vector, ty),
        Some(Note::Aggregate(_)) => {
            let sizes = ty.shape.iter().map(|size| size.map(Expr::constant));
            let vector =
                this.blank(Type::Buffer(ty.clone().into()), &sizes.collect::<Option<Vec<_>>>()?);
            write(this, whole, vector, &[]).map(|()| vector)
        }
        _ => reshaped(this, whole, ty),
    }
}

/// A vector as one of type `ty`, if they differ only as a lowering makes them: in `index` for `i64`,
/// or in one lane for no axis.
fn reshaped(this: &mut Importer, vector: Value, ty: &BufferType) -> Option<Value> {
    let own = this.type_of(vector).buffer().filter(|own| own.by_value)?;
    (own.element.machine() == ty.element.machine()).then_some(())?;
    let first = |shape: &[Option<i64>]| vec![Expr::constant(0); shape.len()];
    match (&own.shape[..], &ty.shape[..]) {
        (from, to) if from == to && own.element == ty.element => Some(vector),
        (from, to) if from == to => Some(this.cast(vector, Type::Buffer(ty.clone().into()))),
        (from @ [], to @ [Some(1)]) | (from @ [Some(1)], to @ []) => {
            let (cell, sizes) = (first(from), vec![1.into(); to.len()]);
            Some(this.define_view(
                vector,
                Type::Buffer(ty.clone().into()),
                &sizes,
                |_| cell,
                Extent::Part,
            ))
        }
        _ => None,
    }
}

/// Stores the cells of a value to the part of a vector that begins with these subscripts.
fn write(this: &mut Importer, value: Value, to: Value, at: &[Expr]) -> Option<()> {
    let ty = this.buffer_type(to).clone();
    let shape = ty.shape.get(at.len()..)?;
    let cells = match this.note(value) {
        Some(Note::Aggregate(members)) => {
            (shape.first() == Some(&Some(members.len() as i64))).then_some(())?;
            return izip!(0.., members.clone().iter()).try_for_each(|(position, member)| {
                write(this, *member, to, &[at, &[Expr::constant(position)]].concat())
            });
        }
        Some(&Note::Packed(vector)) => vector,
        _ => value,
    };
    let own = this.type_of(cells);
    (own.element()?.machine() == ty.element.machine()
        && own.buffer().map_or(&[][..], |it| &it.shape) == shape)
        .then(|| this.copy(cells, to, |lane| [at, lane].concat()))?
}

/// The aggregate with another member at the end of a path.
fn replaced(
    this: &mut Importer,
    whole: Value,
    ty: api::Type,
    path: &[usize],
    new: Value,
) -> Option<Value> {
    let Some((&at, rest)) = path.split_first() else { return Some(new) };
    let types = ty.members()?;
    let members = types.iter().enumerate().map(|(at, ty)| member(this, whole, at, *ty));
    let mut members = members.collect::<Option<Vec<_>>>()?;
    members[at] = replaced(this, members[at], types[at], rest, new)?;
    Some(aggregate(this, &members, ty))
}

/// One member, which has type `ty`.
fn member(this: &mut Importer, whole: Value, at: usize, ty: api::Type) -> Option<Value> {
    match this.note(whole) {
        Some(Note::Aggregate(members)) => Some(members[at]),
        Some(&Note::Packed(vector)) => {
            let first = [Expr::constant(at as i128)];
            let mut row = this.buffer_type(vector).clone();
            row.shape.remove(0);
            if row.shape.is_empty() {
                return Some(this.load(vector, &first));
            }
            let (sizes, locate) = (this.sizes(vector), |lane: &[Expr]| [&first, lane].concat());
            let row = Type::Buffer(row.into());
            let row = this.define_view(vector, row, &sizes[1..], locate, Extent::Part);
            let start = at as i64 * i64::try_from(product(&sizes[1..]).as_constant()?).ok()?;
            let start = vectors::origin(this, vector, start)?;
            let row = this.noted(row, Note::Row(start));
            unpack(this, row, ty)
        }
        _ => Some(this.pure(&format!("member {at}"), &[whole], this.import_type(ty))),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Filling {
    Poison,
    Zero,
}

fn filled(this: &mut Importer, ty: api::Type, filling: Filling) -> Option<Value> {
    match (this.import_type(ty), filling) {
        (Type::Scalar(element), Filling::Poison) => Some(this.poison(element)),
        (Type::Scalar(element), Filling::Zero) => Some(this.integer(0, element)),
        (Type::Buffer(vector), _) => {
            let zeros = Contents::Dense(Elements::of(&[0.into()], vector.element.width()));
            let contents = if filling == Filling::Zero { zeros } else { Contents::Poison };
            Some(this.allocate(Type::Buffer(vector), &Stored::of(ty)?.sizes(), contents))
        }
        (opaque, Filling::Poison) if ty.is_pointer() => Some(this.pure("poison", &[], opaque)),
        (opaque, Filling::Zero) if ty.is_pointer() => {
            let null = this.pure("null", &[], opaque);
            Some(this.noted(null, Note::Null(0.into())))
        }
        _ => {
            let mut members = Vec::new();
            for (count, ty) in ty.members()?.into_iter().dedup_with_count() {
                members.extend(vec![filled(this, ty, filling)?; count]);
            }
            Some(aggregate(this, &members, ty))
        }
    }
}
