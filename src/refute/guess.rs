//! Makes inputs: from a list of sizes, from a hint, or at random.

use super::{
    dictionary::Dictionary,
    input::{Alias, Callee, Filling, Given, Input, Point, Slot, Writes, number},
    network::Recipe,
};
use crate::{
    ir::{Bits, FloatFormat, Kind, SIZE_LIMIT, Scalar, Type},
    problem::{Hint, Problem, Program},
};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use rand::{
    Rng, SeedableRng,
    rngs::SmallRng,
    seq::{IndexedRandom, SliceRandom},
};
use std::{collections::BTreeMap, sync::Arc};

/// Primes, so that no tile size hides a shifted subscript.
const PATTERN_LENGTHS: [usize; 4] = [19, 23, 29, 31];

/// The kind of values in an input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    /// Floats between a half and two that use every digit. Integers from 1 to 100.
    Positive,
    /// The same with either sign.
    Signed,
    /// From 0 to 3, which suit a subscript.
    Tiny,
    /// The ends of the type, and values next to the programs' constants.
    Corner,
    /// Any bits.
    Wild,
}

/// An integer argument or a dynamic size: what a search for sizes varies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parameter {
    Argument(usize),
    Size(usize, usize),
}

pub struct Guesser {
    pub parameters: Vec<Parameter>,
    /// The sizes worth trying besides the smallest, in ascending order.
    pub sizes: Vec<i64>,
    /// The longest steps and the like, in ascending order. Tile sizes are among them.
    pub strides: Vec<i64>,
    /// The overlap that all inputs have for now.
    pub alias: Option<Alias>,
    slots: Vec<Slot>,
    constants: BTreeMap<Scalar, Vec<Bits>>,
    nonnegative: bool,
    chance: SmallRng,
}

impl Flavor {
    pub const ALL: [Flavor; 5] =
        [Flavor::Positive, Flavor::Signed, Flavor::Tiny, Flavor::Corner, Flavor::Wild];
}

impl Guesser {
    pub fn new(problem: &Problem, slots: &[Slot]) -> Guesser {
        Guesser {
            // If the source never asks for a size, it only needs enough room.
            parameters: parameters(slots, asks_for_sizes(problem.source)),
            sizes: Vec::new(),
            strides: Vec::new(),
            alias: None,
            slots: slots.to_vec(),
            constants: BTreeMap::new(),
            nonnegative: problem.assumptions.nonnegative,
            chance: SmallRng::seed_from_u64(0),
        }
    }

    /// Makes later guesses aim at the numbers in the programs, and at the sizes that the target uses.
    pub fn study(&mut self, problem: &Problem) {
        if asks_for_sizes(problem.target) {
            self.parameters = parameters(&self.slots, true);
        }
        /// A long unrolled body has an offset for each copy. Its ends stand for them all.
        const ENDS: usize = 6;
        let Dictionary { strides, offsets, constants } = Dictionary::of(problem);
        self.strides = strides.range(2..1 << 12).copied().tail(ENDS).collect();
        for numbers in [strides, offsets] {
            let numbers = Vec::from_iter(numbers.into_iter().filter(|n| (2..1 << 40).contains(n)));
            let ends = numbers.iter().take(2 * ENDS).chain(numbers.iter().rev().take(ENDS));
            self.sizes.extend(ends.flat_map(|n| [n - 1, *n, n + 1, n + 2, n + 3, 2 * n + 3]));
        }
        self.sizes.sort_unstable();
        self.sizes.dedup();
        self.constants = constants.into_iter().map(|(ty, all)| (ty, Vec::from_iter(all))).collect();
    }

    /// An input with a number for each parameter. `roomy` buffers are larger than the source
    /// needs, so that a stray store shows as a wrong value. The others start empty, to be fitted.
    pub fn sized(&mut self, flavor: Flavor, roomy: bool, size_of: impl Fn(usize) -> i64) -> Input {
        let largest = (0..self.parameters.len()).map(&size_of).fold(0, i64::max).min(1 << 32);
        let mut input = self.filled(flavor, if roomy { 2 * largest + 64 } else { 0 });
        for position in 0..self.parameters.len() {
            self.set(&mut input, self.parameters[position], size_of(position));
        }
        input
    }

    /// A small input with one value in each cell of floats, if there is such a cell.
    pub fn uniform(&mut self, value: f64) -> Option<Input> {
        let (mut input, mut has_floats) = (self.sized(Flavor::Tiny, false, |_| 2), false);
        for (position, slot) in self.slots.iter().enumerate() {
            if let Some(Scalar::Float(format)) = slot.ty.buffer().map(|ty| ty.element) {
                input.refill(position, Filling::of([Bits::from_f64(value, format)]));
                has_floats = true;
            }
        }
        has_floats.then_some(input)
    }

    /// An input for a network, with one size for all parameters and dynamic axes.
    pub fn network(&mut self, recipe: Recipe) -> Input {
        let size = recipe.size;
        // Integers in a buffer may be subscripts.
        let mut input =
            self.filled(if recipe.is_signed { Flavor::Tiny } else { Flavor::Positive }, size);
        self.parameters.iter().for_each(|&parameter| self.set(&mut input, parameter, size));
        let mut is_first = true;
        for (given, slot) in input.given.iter_mut().zip(self.slots.clone()) {
            match (given, slot.ty.element()) {
                (Given::Buffer(shape, filling), Some(Scalar::Float(format))) => {
                    *filling = recipe.fill(is_first, shape, format, &mut self.chance).into();
                    is_first = false;
                }
                (Given::Scalar(bits), Some(ty)) if ty.is_float() => {
                    *bits = self.value(Flavor::Positive, ty)
                }
                _ => {}
            }
        }
        input
    }

    /// An input with all that a hint says, and `rest` for each parameter of which it says nothing.
    pub fn hinted(&mut self, hint: &Hint, flavor: Flavor, roomy: bool, rest: i64) -> Input {
        let mut input = self.sized(flavor, roomy, |_| rest);
        for (slot, bits) in &hint.arguments {
            if let Some(Given::Scalar(given)) = input.given.get_mut(*slot) {
                given.clone_from(bits);
            }
        }
        for &(slot, axis, size) in &hint.sizes {
            if self.slots.get(slot).is_some_and(|slot| slot.dynamic_axes().any(|a| a == axis)) {
                self.set(&mut input, Parameter::Size(slot, axis), size);
            }
        }
        for slot in 0..self.slots.len() {
            let cells = || hint.cells.iter().filter(|(other, ..)| *other == slot);
            let anywhere = cells().filter(|(_, at, _)| at.is_none()).map(|(.., bits)| bits.clone());
            let mut anywhere = Vec::from_iter(anywhere);
            if !anywhere.is_empty() {
                anywhere.shuffle(&mut self.chance);
                input.refill(slot, Filling::of(anywhere));
            }
            for (_, at, bits) in cells() {
                if let Some(at) = at {
                    input.set_cell(slot, at.iter().copied().collect(), bits.clone());
                }
            }
        }
        input
    }

    /// Any input. Its integer arguments are sizes, or data like that in its buffers, or a mix.
    pub fn random(&mut self) -> Input {
        let flavor = self.pick(&[Flavor::ALL, [Flavor::Corner; 5]].concat());
        let room = if self.chance.random() { 64 } else { 0 };
        let mut input = self.filled(flavor, room);
        let as_data = self.pick(&[0.0, 0.0, 0.3, 0.7, 1.0]);
        let shared = [self.size(), self.chance.random_range(1..6)];
        let independent = self.chance.random_range(0.0..1.0);
        for parameter in self.parameters.clone() {
            let is_argument = matches!(parameter, Parameter::Argument(_));
            if is_argument && self.chance.random_bool(as_data) {
                continue;
            }
            let size = match self.chance.random_bool(independent) {
                true if is_argument && self.chance.random_ratio(1, 6) => -self.size(),
                true => self.size(),
                false => shared[usize::from(is_argument && self.chance.random())],
            };
            self.set(&mut input, parameter, size);
        }
        self.relate(&mut input);
        input.callee.last = self.chance.random_ratio(1, 4).then(|| self.chance.random_range(1..4));
        input
    }

    /// Sometimes makes one argument equal or next to another, which chance alone would not.
    fn relate(&mut self, input: &mut Input) {
        if self.slots.len() < 2 || self.chance.random_ratio(3, 4) {
            return;
        }
        let [from, to] = [(); 2].map(|()| self.chance.random_range(0..self.slots.len()));
        if let (Given::Scalar(bits), Type::Scalar(ty)) = (&input.given[from], &self.slots[to].ty)
            && self.slots[from].ty == self.slots[to].ty
        {
            input.given[to] = Given::Scalar(self.near(&bits.clone(), *ty));
        }
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        *options.choose(&mut self.chance).expect("there are options")
    }

    fn size(&mut self) -> i64 {
        match self.chance.random_range(0..8) {
            0..5 => self.chance.random_range(0..6),
            5 => self.chance.random_range(6..20),
            _ => self.sizes.choose(&mut self.chance).copied().unwrap_or(7),
        }
    }

    fn set(&self, input: &mut Input, parameter: Parameter, to: i64) {
        match parameter {
            Parameter::Argument(slot) => {
                let ty = self.slots[slot].integer().expect("a parameter is an integer");
                input.given[slot] =
                    Given::Scalar(number(if self.nonnegative { to.abs() } else { to }, ty));
            }
            Parameter::Size(slot, axis) => {
                input.resize(slot, axis, to.clamp(0, SIZE_LIMIT as i64 - 1))
            }
        }
    }

    fn filled(&mut self, flavor: Flavor, room: i64) -> Input {
        let given = (0..self.slots.len()).map(|slot| match self.slots[slot].ty.clone() {
            Type::Scalar(ty) => {
                let bits = self.value(flavor, ty);
                let banned = self.nonnegative && self.slots[slot].integer().is_some();
                let signed = bits.signed(ty);
                let flips = banned && signed < BigInt::ZERO;
                Given::Scalar(if flips { Bits::wrap_big(&!signed, ty) } else { bits })
            }
            Type::Buffer(ty) => {
                let shape: Point = ty.shape.iter().map(|size| size.unwrap_or(room)).collect();
                let length = self.pick(&PATTERN_LENGTHS);
                let pattern = (0..length).map(|_| self.value(flavor, ty.element));
                Given::Buffer(shape, Arc::new(Filling::of(pattern)))
            }
            Type::Opaque(_) => Given::Opaque,
        });
        let given = given.collect();
        let writes = self.pick(&[Writes::Nothing, Writes::Passed, Writes::Retained]);
        let callee = Callee { answer: self.chance.random_range(0..8), writes, last: None };
        Input { given, callee, alias: self.alias }
    }

    fn value(&mut self, flavor: Flavor, ty: Scalar) -> Bits {
        let sign = if flavor == Flavor::Positive || self.chance.random() { 1 } else { -1 };
        match (flavor, ty) {
            (Flavor::Positive | Flavor::Signed, Scalar::Float(format)) => {
                Bits::from_f64(self.chance.random_range(0.5..2.0) * sign as f64, format)
            }
            (Flavor::Positive | Flavor::Signed, _) => {
                number(self.chance.random_range(1..=100) * sign, ty)
            }
            (Flavor::Tiny, _) => number(self.chance.random_range(0..4), ty),
            (Flavor::Wild, _) => {
                let digits = (0..ty.width().div_ceil(32)).map(|_| self.chance.random());
                let bits = BigInt::from(BigUint::new(digits.collect()));
                let shorter = !ty.is_float() && self.chance.random();
                let shift = if shorter { self.chance.random_range(0..=ty.width()) } else { 0 };
                Bits::wrap_big(&((bits >> shift) * sign), ty)
            }
            (Flavor::Corner, _) if self.chance.random_ratio(1, 3) => self.constant(ty),
            (Flavor::Corner, Scalar::Float(format)) => self.corner_float(format, sign as f64),
            (Flavor::Corner, _) => {
                let top = ty.width().max(1) - 1;
                let any = self.chance.random_range(0..=top);
                let power = self.pick(&[0, 0, 1, top, top, top, any, any]);
                self.near(&Bits::wrap_big(&(BigInt::from(sign) << power), ty), ty)
            }
        }
    }

    /// Next to a constant of the programs, which may have had another type.
    fn constant(&mut self, ty: Scalar) -> Bits {
        let alike = self.constants.iter().filter(|(other, _)| other.is_float() == ty.is_float());
        let alike = Vec::from_iter(alike);
        let Some(&(&from, all)) = alike.choose(&mut self.chance) else {
            return self.value(Flavor::Signed, ty);
        };
        let bits = all.choose(&mut self.chance).expect("a type is listed for its constants");
        let sign = if self.chance.random_ratio(1, 5) { -1 } else { 1 };
        let converted = match (from, ty) {
            (Scalar::Float(from), Scalar::Float(to)) => {
                Bits::from_f64(bits.to_f64(from) * f64::from(sign), to)
            }
            _ => Bits::wrap_big(&(bits.signed(from) * sign), ty),
        };
        self.near(&converted, ty)
    }

    fn near(&mut self, bits: &Bits, ty: Scalar) -> Bits {
        let offset = self.pick(&[0, 0, 1, -1]);
        Bits::wrap_big(&(bits.signed(ty) + offset), ty)
    }

    fn corner_float(&mut self, format: FloatFormat, sign: f64) -> Bits {
        let ty = Scalar::Float(format);
        if ty.small().is_some() {
            return self.chance.random_range(0..1u64 << ty.width()).into();
        }
        let infinity = Bits::from_f64(f64::INFINITY, format).to_u64().expect("a float");
        let [least, greatest] = [1, infinity - 1].map(|bits| Bits::from(bits).to_f64(format));
        let power = 2f64.powi(self.chance.random_range(-2..=ty.width() as i32 + 1));
        let plain = [0.0, 0.0, 0.0, 0.1, 0.5, 1.0, 1.5, 2.5, 3.0, power, power];
        let extreme = [f64::NAN, f64::NAN, f64::INFINITY, f64::INFINITY, least, greatest];
        let magnitude = self.pick(&[&plain[..], &extreme].concat());
        let bits = Bits::from_f64(magnitude.copysign(sign), format);
        if self.chance.random_ratio(1, 8) { self.near(&bits, ty) } else { bits }
    }
}

fn asks_for_sizes(program: Program) -> bool {
    program.any(|_, statement| matches!(statement.kind, Kind::Dim { .. }))
}

fn parameters(slots: &[Slot], with_sizes: bool) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    for (position, slot) in slots.iter().enumerate() {
        parameters.extend(slot.integer().map(|_| Parameter::Argument(position)));
        let axes = slot.dynamic_axes().filter(|_| with_sizes);
        parameters.extend(axes.map(|axis| Parameter::Size(position, axis)));
    }
    parameters
}
