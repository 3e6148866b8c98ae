//! A pointer is a buffer and a distance, and an access finds its subscripts from those.
//!
//! In a buffer of constant sizes that is plain division. In any other, the distance is not affine or
//! may not fit, but a lowering writes it as a sum of subscripts times the strides. If those subscripts
//! are in bounds they name the cell, and no step of the sum overflows, since each is part of an address
//! in the buffer and strides are positive. Out of bounds the access may well be defined, so only a
//! target is [read](Reading) that way.

use super::{
    Note,
    descriptors::Descriptor,
    numbers::Number,
    slots,
    storage::{Stored, Unit},
};
use crate::mlir::import::{
    dialects::{memref::base_buffer, prelude::*},
    layout::row_major,
};
use std::{cmp::Reverse, rc::Rc};

/// The flags of `getelementptr`.
const IN_BOUNDS: i64 = 1;
const UNSIGNED: i64 = 4;
/// Stands for an index that an operand gives.
const DYNAMIC: i64 = i32::MIN as i64;
/// A sum of more terms is left as it is.
const MAX_TERMS: usize = 64;

/// A buffer as its aligned pointer sees it. All numbers count units.
#[derive(Clone)]
pub struct Memory {
    pub buffer: Value,
    pub unit: Unit,
    pub sizes: Vec<Expr>,
    pub offset: Expr,
    pub strides: Vec<Expr>,
    /// It is row-major, and all of its allocation. Otherwise there may be cells round it.
    pub is_whole: bool,
    /// The pointer is also that of the allocation.
    pub is_start: bool,
    /// The elements that its descriptors count are scalars.
    pub has_scalars: bool,
    pub alignment: i64,
}

#[derive(Clone)]
pub struct Pointer {
    pub memory: Rc<Memory>,
    moves: Vec<Move>,
}

/// One index of a `getelementptr`. A vector makes a vector of pointers.
#[derive(Clone)]
struct Move {
    index: Index,
    /// The units that one step of the index covers.
    scale: i128,
    flags: i64,
}

#[derive(Clone, Copy)]
enum Index {
    Constant(i64),
    Operand(Value),
}

/// What a pointer comes to, before the lanes of an access are added.
pub struct Address {
    memory: Rc<Memory>,
    /// The subscripts of the axes that are [read back](Memory::is_read_back), if any are.
    subscripts: Option<Vec<Expr>>,
    /// The rest of the distance.
    rest: Expr,
    /// What makes the pointer no poison, apart from being in bounds.
    conds: Vec<Cond>,
    /// The terms of the sum that was read back, and whether a step of it has a flag. If none is
    /// negative, no step is larger than the whole.
    terms: Vec<Expr>,
    is_marked: bool,
}

impl Memory {
    /// A row-major buffer that is all of its allocation.
    pub fn whole(this: &mut Importer, buffer: Value, element: &Stored) -> Memory {
        let (unit, mut sizes) = (element.unit(), this.sizes(buffer));
        sizes.truncate(sizes.len() - usize::from(unit.lanes.is_some()));
        Memory {
            buffer,
            unit,
            offset: 0.into(),
            strides: row_major(&sizes),
            sizes,
            is_whole: true,
            is_start: false,
            has_scalars: element.shape.is_empty(),
            alignment: element.alignment(),
        }
    }

    /// A value of type `ty` that points to it.
    pub fn pointer(self, this: &mut Importer, ty: api::Type) -> Value {
        let value = this.pure("pointer", &[self.buffer], this.import_type(ty));
        this.noted(value, Note::Pointer(Pointer { memory: self.into(), moves: Vec::new() }))
    }

    /// Whether a distance is affine, and so small that no step to it overflows.
    fn is_affine(&self) -> bool {
        self.offset.as_constant().is_some()
            && !(0..self.sizes.len()).any(|axis| self.is_read_back(axis))
    }

    /// Whether the subscript of an axis must be found in the sum, and not by division.
    fn is_read_back(&self, axis: usize) -> bool {
        match self.strides[axis].as_constant() {
            Some(stride) => stride > 1 && self.sizes[axis].as_constant().is_none(),
            None => true,
        }
    }
}

impl Importer {
    pub(super) fn pointer(&self, value: Value) -> Option<Pointer> {
        let Note::Pointer(pointer) = self.note(value)? else { return None };
        Some(pointer.clone())
    }

    /// The memory whose aligned pointer this is.
    pub(super) fn memory(&self, value: Value) -> Option<Rc<Memory>> {
        self.pointer(value).filter(|it| it.moves.is_empty()).map(|it| it.memory)
    }
}

pub fn advance(this: &mut Importer, op: Operation) -> Imported {
    let (operands, mut ty) = (this.operands(op), this.attribute(op, "elem_type")?.as_type()?);
    let flags = op.properties()?.entry("noWrapFlags")?.integer()?;
    this.account_for(op, &["noWrapFlags"]);
    let mut dynamic = operands[1..].iter().copied().map(Index::Operand);
    let indices = this.attribute(op, "rawConstantIndices")?.integers()?.into_iter();
    let indices =
        indices.map(|at| if at == DYNAMIC { dynamic.next() } else { Some(Index::Constant(at)) });
    let indices = indices.collect::<Option<Vec<_>>>()?;
    operands[1..]
        .iter()
        .all(|it| this.type_of(*it).element().is_some_and(Scalar::is_narrow))
        .then_some(())?;

    let (note, result_type) = (this.note(operands[0]).cloned(), this.result_type(op));
    // With all indices zero no flag can make it poison.
    let stays = indices.iter().all(|index| index.scalar(this) == Some(0.into()));
    if stays && !matches!(note, Some(Note::Slot(_))) {
        return Some(vec![operands[0]]);
    }
    // An index is the same whether it is written as an operand or as an attribute.
    let mut values = vec![operands[0]];
    values.extend(indices.iter().map(|index| index.value(this)));
    let result =
        this.pure(&format!("pointer into {} with flags {flags}", ty.text()), &values, result_type);
    let Some(note) = note else { return Some(vec![result]) };
    let note = match note {
        Note::Slot(member) => {
            let steps =
                indices.iter().map(|index| index.scalar(this)?.as_constant()?.try_into().ok());
            let steps = steps.collect::<Option<Vec<_>>>()?;
            return slots::advance(this, op, member, ty, &steps);
        }
        Note::Null(start) if flags == 0 => {
            let [index] = indices[..] else { return None };
            Note::Null(start + index.scalar(this)? * i128::from(Stored::of(ty)?.bytes()))
        }
        Note::Pointer(mut pointer) => {
            for (position, index) in indices.into_iter().enumerate() {
                if position > 0 {
                    ty = ty.array().map(|(_, element)| element).or_else(|| ty.members()?.pop())?;
                }
                let (bytes, unit) = (Stored::of(ty)?.bytes(), pointer.memory.unit.bytes);
                if index.scalar(this) != Some(0.into()) {
                    (bytes % unit == 0).then_some(())?;
                    pointer.moves.push(Move { index, scale: (bytes / unit).into(), flags });
                }
            }
            Note::Pointer(pointer)
        }
        _ => return None,
    };
    Some(vec![this.noted(result, note)])
}

pub fn to_integer(this: &mut Importer, op: Operation) -> Imported {
    (this.result_type(op).scalar()?.width() == 64).then_some(())?;
    let pointer = this.operand(op, 0);
    if let Note::Null(bytes) = this.note(pointer)?.clone() {
        return Some(vec![this.number(&bytes)]);
    }
    let base = base_buffer(this, this.memory(pointer)?.buffer);
    Some(vec![this.address(base)])
}

impl Index {
    fn value(self, this: &mut Importer) -> Value {
        match (self.scalar(this), self) {
            (None, Index::Operand(vector)) => vector,
            (index, _) => this.materialize(&index.expect("a constant is a scalar"), Scalar::Index),
        }
    }

    fn scalar(self, this: &Importer) -> Option<Expr> {
        match self {
            Index::Constant(index) => Some(Expr::constant(index)),
            Index::Operand(value) => this.type_of(value).scalar().map(|_| this.expr(value)),
        }
    }
}

impl Pointer {
    /// The address of this pointer, or of one lane if it is a vector of them.
    pub fn address(&self, this: &mut Importer, lane: &[Expr]) -> Option<Address> {
        let memory = self.memory.clone();
        let is_marked = self.has_flags();
        let exact = if is_marked { Reading::Exact } else { Reading::Marked };
        let (conds, terms) = Default::default();
        let mut address =
            Address { memory, subscripts: None, rest: 0.into(), conds, terms, is_marked };
        if !self.memory.is_whole || !self.memory.is_affine() {
            this.allow_target(exact);
            if this.reading > exact {
                address.subscripts = Some(vec![0.into(); self.memory.sizes.len()]);
                address.rest = -self.memory.offset.clone();
            }
        }
        (self.memory.is_whole || address.subscripts.is_some()).then_some(())?;
        for &Move { index, scale, flags } in &self.moves {
            let index = match index {
                Index::Constant(index) => this.integer(index, Scalar::Index),
                Index::Operand(value) => this.load(value, lane),
            };
            if address.subscripts.is_some() {
                address.add_terms(this, index, scale)?;
                continue;
            }
            let cells = product(&self.memory.sizes);
            let is_inside = |at: &Expr| at.clone().within(cells.clone() + 1);
            let before = address.rest.clone();
            address.rest = before.clone() + this.expr(index) * scale;
            // The access itself is in bounds, which says all about a pointer that moved once.
            if self.moves.len() == 1 {
                continue;
            }
            if flags != 0 {
                // Without this flag, the others depend on where the buffer lies.
                (flags & IN_BOUNDS != 0).then_some(())?;
                address.conds.extend([is_inside(&before), is_inside(&address.rest)]);
            }
            address.conds.extend((flags & UNSIGNED != 0).then(|| this.expr(index).at_least(0)));
        }
        if address.subscripts.is_none() && self.moves.iter().any(|it| it.flags == 0) {
            // Such a move wraps round the address space.
            let half = (1 << 63) / i128::from(self.memory.unit.bytes);
            address.rest = (address.rest + half).modulo((2 * half).into()) - half;
        }
        Some(address)
    }

    /// How many units it lies past the start of a whole buffer.
    pub fn distance(&self, this: &Importer) -> Option<Expr> {
        self.moved(this).filter(|_| self.memory.is_whole)
    }

    /// Whether it is that of the first cell of a descriptor.
    pub fn is_at(&self, this: &Importer, descriptor: &Descriptor) -> bool {
        Rc::ptr_eq(&self.memory, &descriptor.memory)
            && !self.has_flags()
            && self.moved(this).as_ref() == Some(&descriptor.offset)
    }

    fn moved(&self, this: &Importer) -> Option<Expr> {
        let mut moves = self.moves.iter();
        moves.try_fold(0.into(), |sum: Expr, it| Some(sum + it.index.scalar(this)? * it.scale))
    }

    /// Whether it is poison if it leaves the buffer, also where nothing is accessed through it.
    pub fn has_flags(&self) -> bool {
        self.moves.iter().any(|it| it.flags != 0)
    }
}

impl Address {
    /// Requires an alignment, and that the pointer is no poison.
    pub fn require(&self, this: &mut Importer, alignment: i64) -> Option<()> {
        let signs = self.terms.iter().filter(|_| self.is_marked).map(|it| it.clone().at_least(0));
        let (is_defined, unit) = (Cond::all(signs.chain(self.conds.clone())), self.memory.unit);
        (alignment <= self.memory.alignment).then_some(())?;
        if alignment > unit.bytes {
            let multiple = Expr::constant(alignment / unit.bytes);
            let is_read = self.subscripts.is_some();
            let axes = (0..self.memory.sizes.len()).filter(|axis| self.memory.is_read_back(*axis));
            let mut others = axes.map(|axis| &self.memory.strides[axis]);
            let keeps = |it: &Expr| it.exact_div(&multiple).is_some();
            (!is_read || keeps(&self.memory.offset) && others.all(keeps)).then_some(())?;
            let rest = self.rest.clone();
            this.require(rest.modulo(multiple).equals(0), "a misaligned access");
        }
        if self.subscripts.is_some() {
            this.note_ambiguity(Ambiguity::Undefined(is_defined.clone()));
        }
        this.require(is_defined, "an access through a poison pointer");
        Some(())
    }

    /// The subscripts of the unit that lies so many units further on.
    pub fn cell(&self, this: &mut Importer, further: Expr) -> Vec<Expr> {
        let (Memory { sizes, strides, buffer, .. }, mut rest) =
            (&*self.memory, self.rest.clone() + further);
        let Some(mut subscripts) = self.subscripts.clone() else {
            this.reach(*buffer);
            if sizes.is_empty() {
                this.require(rest.clone().equals(0), "an access out of bounds");
            }
            return delinearize(rest, sizes);
        };
        let constant =
            |axis: usize| Some((axis, strides[axis].as_constant().filter(|it| *it > 0)?));
        let axes = (0..sizes.len()).filter(|axis| sizes[*axis] != 1.into()).filter_map(constant);
        for (axis, stride) in axes.sorted_by_key(|(_, stride)| Reverse(*stride)) {
            subscripts[axis] = subscripts[axis].clone() + rest.clone().floor_div(stride.into());
            rest = rest.modulo(stride.into());
        }
        let is_cell = rest.equals(0);
        this.note_ambiguity(Ambiguity::Undefined(Cond::all([
            is_cell.clone(),
            within(&subscripts, sizes),
        ])));
        this.require(is_cell, "an access out of bounds");
        subscripts
    }

    /// Adds `scale` times an index, which is taken apart as far as it has strides in it.
    fn add_terms(&mut self, this: &Importer, index: Value, scale: i128) -> Option<()> {
        let (mut pending, mut count) = (vec![index], 0);
        while let Some(value) = pending.pop() {
            count += 1;
            (count <= MAX_TERMS).then_some(())?;
            let memory = &self.memory;
            let offset = &memory.offset;
            let is_offset = offset.as_constant().is_none()
                && this.are_congruent(&(this.expr(value) * scale), offset);
            if is_offset {
                self.rest = self.rest.clone() + offset.clone();
            } else if let Some((axis, factor, flags)) = along(this, memory, value, scale) {
                self.is_marked |= !flags.is_empty();
                self.terms.push(factor.clone());
                let subscripts = self.subscripts.as_mut()?;
                subscripts[axis] = subscripts[axis].clone() + factor;
            } else if let Some(&Number::Sum(terms, flags)) = this.lowered.numbers.get(&value)
                && has_stride(this, memory, value, scale, MAX_TERMS / 8)
            {
                self.is_marked |= !flags.is_empty();
                pending.extend(terms);
            } else {
                self.terms.push(this.expr(value));
                self.rest = self.rest.clone() + this.expr(value) * scale;
            }
        }
        Some(())
    }
}

/// If `scale` times the value is a multiple of the stride of an axis that is read back: that axis, the factor,
/// and the flags of the product.
fn along(
    this: &Importer,
    memory: &Memory,
    value: Value,
    scale: i128,
) -> Option<(usize, Expr, Flags)> {
    let axis = |stride: Value| {
        let stride = this.expr(stride) * scale;
        let fits = |axis: &usize| this.are_congruent(&memory.strides[*axis], &stride);
        let axes = (0..memory.sizes.len()).filter(|axis| memory.is_read_back(*axis)).filter(fits);
        axes.min_by_key(|axis| memory.sizes[*axis] == 1.into())
    };
    let &Number::Product([a, b], flags) = this.lowered.numbers.get(&value)? else { return None };
    let by = |factor, stride| Some((axis(stride)?, this.expr(factor), flags));
    by(a, b).or_else(|| by(b, a))
}

fn has_stride(this: &Importer, memory: &Memory, value: Value, scale: i128, depth: usize) -> bool {
    match this.lowered.numbers.get(&value) {
        Some(Number::Sum(terms, _)) if depth > 0 => {
            terms.iter().any(|term| has_stride(this, memory, *term, scale, depth - 1))
        }
        _ => along(this, memory, value, scale).is_some(),
    }
}
