//! Everything that a run depends on.

use crate::{
    ir::{Bits, BufferType, Kind, Module, Name, Outside, Overlap, Scalar, Type},
    problem::Problem,
};
use smallvec::SmallVec;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// The subscripts of a cell, or the sizes of a buffer.
pub type Point = SmallVec<[i64; 4]>;

/// See [`Filling::pattern`].
pub const PATTERN_BASE: u64 = 37;

/// An argument, or a global whose contents on entry are open.
#[derive(Clone, Debug)]
pub struct Slot {
    /// With its `%` or `@`.
    pub name: String,
    pub ty: Type,
    pub global: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// One for each [`Slot`].
    pub given: Vec<Given>,
    pub callee: Callee,
    pub alias: Option<Alias>,
}

/// An argument that is the very buffer of another slot, whatever is given for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alias {
    pub slot: usize,
    pub original: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    Scalar(Bits),
    Buffer(Point, Arc<Filling>),
    /// Any value. A run that depends on it shows nothing.
    Opaque,
}

/// The contents of a buffer of any size, in constant space.
#[derive(Clone, Debug, PartialEq)]
pub struct Filling {
    /// Each cell that is not listed takes one of these. Its subscripts, read as the digits of a
    /// number in base [`PATTERN_BASE`], count round the pattern.
    pub pattern: Arc<[Bits]>,
    pub cells: BTreeMap<Point, Bits>,
}

/// What every external function does. It ignores what it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Callee {
    /// The first call returns and writes this number, and each later call the next one.
    pub answer: i64,
    pub writes: Writes,
    /// The call that does not return, counted from one among those that need not.
    pub last: Option<usize>,
}

/// The memory that an external function overwrites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Writes {
    Nothing,
    /// The buffers that it is passed, and the globals.
    Passed,
    /// Also the buffers that earlier calls were passed.
    Retained,
}

/// The arguments, then the globals that are inputs.
pub fn slots(problem: &Problem) -> Vec<Slot> {
    let function = problem.source.function;
    let arguments = function.body.parameters.iter().enumerate().map(|(position, &value)| {
        let name = function.argument_names[position].to_string();
        Slot { name, ty: function.type_of(value).clone(), global: None }
    });
    let mut used = BTreeSet::new();
    let programs = [problem.source, problem.target];
    for program in programs.iter().filter(|program| !program.module.globals.is_empty()) {
        program.walk(&mut |_, statement| {
            if let Kind::Global(name) = &statement.kind {
                used.insert(name);
            }
        });
    }
    // If either side makes a global constant, only its initial value is fair to both.
    let is_open = |module: &Module, name: &Name| {
        module.globals.get(name).is_none_or(|global| !global.constant || global.initial.is_none())
    };
    let globals = used.into_iter().filter_map(|name| {
        let ty = Type::Buffer(problem.source.module.globals.get(name)?.ty.clone().into());
        let slot = Slot { name: format!("@{name}"), ty, global: Some(name.clone()) };
        programs.iter().all(|program| is_open(program.module, name)).then_some(slot)
    });
    arguments.chain(globals).collect()
}

/// The position of a global among the slots, if it is an input.
pub fn slot_of(global: &Name, slots: &[Slot]) -> Option<usize> {
    slots.iter().position(|slot| slot.global.as_ref() == Some(global))
}

/// The ways to pass one buffer for two slots that may overlap.
pub fn aliases(problem: &Problem, slots: &[Slot]) -> Vec<Alias> {
    let position = |buffer: &Outside| match buffer {
        Outside::Argument(position) => Some(*position),
        Outside::Global(name) => slot_of(name, slots),
    };
    let fits = |Alias { slot, original }: Alias| {
        let (ty, given) = (slots[slot].ty.buffer()?, slots[original].ty.buffer()?);
        let mut sizes = ty.shape.iter().zip(&given.shape);
        let is_cast = ty.shape.len() == given.shape.len()
            && sizes.all(|(size, given)| size.is_none() || size == given)
            && *ty == BufferType { shape: ty.shape.clone(), ..given.clone() };
        (is_cast && slots[slot].global.is_none()).then_some(Alias { slot, original })
    };
    let alias = |[first, second]: &Overlap| {
        let (original, slot) = (position(first)?, position(second)?);
        fits(Alias { slot, original }).or_else(|| fits(Alias { slot: original, original: slot }))
    };
    problem.overlaps.iter().filter_map(alias).collect()
}

pub fn contains(shape: &[i64], point: &[i64]) -> bool {
    shape.len() == point.len() && point.iter().zip(shape).all(|(at, &size)| (0..size).contains(at))
}

/// A small whole number as a scalar of any type.
pub fn number(value: i64, ty: Scalar) -> Bits {
    match ty {
        Scalar::Float(format) => Bits::from_f64(value as f64, format),
        _ => Bits::wrap(value.into(), ty),
    }
}

impl Slot {
    /// The axes whose sizes are part of the input.
    pub fn dynamic_axes(&self) -> impl Iterator<Item = usize> {
        let shape = self.ty.buffer().map_or(&[][..], |buffer| &buffer.shape);
        (0..shape.len()).filter(|&axis| shape[axis].is_none())
    }

    /// A global that the target has dropped is not there to be seen.
    pub fn exists_in(&self, module: &Module) -> bool {
        self.global.as_ref().is_none_or(|name| module.globals.contains_key(name))
    }

    /// The type of an argument that the assumption of non-negative arguments speaks of.
    pub fn integer(&self) -> Option<Scalar> {
        self.ty.scalar().filter(|ty| !ty.is_float() && ty.width() > 1)
    }
}

impl Input {
    /// Stands for all inputs at once.
    pub fn any(slots: &[Slot]) -> Input {
        let callee = Callee { answer: 0, writes: Writes::Nothing, last: Some(1) };
        Input { given: vec![Given::Opaque; slots.len()], callee, alias: None }
    }

    pub fn has_negative_argument(&self, slots: &[Slot]) -> bool {
        self.given.iter().zip(slots).any(|(given, slot)| match (given, slot.integer()) {
            (Given::Scalar(bits), Some(ty)) => bits.unsigned().bit((ty.width() - 1).into()),
            _ => false,
        })
    }

    /// The slot, the axis and the size of each dynamic axis.
    pub fn sizes(&self, slots: &[Slot]) -> Vec<(usize, usize, i64)> {
        let mut sizes = Vec::new();
        for (position, (given, slot)) in self.given.iter().zip(slots).enumerate() {
            if let Given::Buffer(shape, _) = given {
                sizes.extend(slot.dynamic_axes().map(|axis| (position, axis, shape[axis])));
            }
        }
        sizes
    }

    pub fn resize(&mut self, slot: usize, axis: usize, size: i64) {
        if let Given::Buffer(shape, _) = &mut self.given[slot] {
            shape[axis] = size;
        }
    }

    /// Whether the slot is a buffer that has this cell.
    pub fn contains(&self, slot: usize, point: &[i64]) -> bool {
        matches!(&self.given[slot], Given::Buffer(shape, _) if contains(shape, point))
    }

    /// Forgets the listed cells that lie outside their buffers.
    pub fn drop_stray_cells(&mut self) {
        for given in &mut self.given {
            if let Given::Buffer(shape, filling) = given {
                Arc::make_mut(filling).cells.retain(|point, _| contains(shape, point));
            }
        }
    }

    pub fn set_cell(&mut self, slot: usize, point: Point, bits: Bits) {
        if let Given::Buffer(_, filling) = &mut self.given[slot] {
            Arc::make_mut(filling).cells.insert(point, bits);
        }
    }

    pub fn filling(&self, slot: usize) -> Option<&Filling> {
        match &self.given[slot] {
            Given::Buffer(_, filling) => Some(filling),
            _ => None,
        }
    }

    pub fn refill(&mut self, slot: usize, new: Filling) {
        if let Given::Buffer(_, filling) = &mut self.given[slot] {
            *filling = Arc::new(new);
        }
    }
}

impl Filling {
    pub fn of(pattern: impl IntoIterator<Item = Bits>) -> Filling {
        Filling { pattern: pattern.into_iter().collect(), cells: BTreeMap::new() }
    }

    pub fn at(&self, point: &Point) -> Bits {
        self.cells.get(point).unwrap_or(&self.pattern[self.turn(point)]).clone()
    }

    /// The position in the pattern that a cell takes.
    pub fn turn(&self, point: &Point) -> usize {
        let digit =
            |number: u64, &at: &i64| number.wrapping_mul(PATTERN_BASE).wrapping_add(at as u64);
        (point.iter().fold(0, digit) % self.pattern.len() as u64) as usize
    }
}
