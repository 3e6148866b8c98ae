//! The arguments of a run.

use crate::{
    types::{Container, Datum, Element, Signature, Type},
    write::{BUFFERS, SIZES},
};
use itertools::Itertools;
use rand::{Rng, rngs::SmallRng, seq::IndexedRandom};
use serde::Deserialize;

const SAMPLES: usize = 8;
/// A counterexample with a larger size is not run.
const MAX_SIZE: i64 = 100;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    pub arguments: Vec<Datum>,
    /// For each argument, the one whose buffer it is. That is mostly itself.
    pub buffers: Vec<usize>,
}

/// One argument of a counterexample, as docs/reports.md has it.
#[derive(Debug, Deserialize)]
pub struct Binding {
    name: String,
    value: String,
    same_as: Option<String>,
    #[serde(default)]
    pattern: Vec<String>,
    #[serde(default)]
    shape: Vec<usize>,
    #[serde(default)]
    cells: Vec<Cell>,
}

#[derive(Debug, Deserialize)]
struct Cell {
    at: Vec<usize>,
    value: String,
}

/// What the inputs of a round must keep to.
#[derive(Clone, Copy)]
pub struct Domain {
    pub nonnegative: bool,
    /// Whether the arguments of the type `index` bound loops.
    pub has_sizes: bool,
}

impl Domain {
    /// Inputs on which the program is defined. The first has the largest sizes.
    pub fn samples(self, signature: &Signature, random: &mut SmallRng) -> Vec<Input> {
        let (least, most) = (if self.nonnegative { 0 } else { *SIZES.start() }, *SIZES.end());
        let sizes = [[most, most - 1], [least, 3], [2, least], [1, 1]];
        let mut datum = |sample: usize, position: usize, ty: &Type| {
            let mut ty = ty.clone();
            if let Some((.., sizes)) = BUFFERS.iter().find(|(_, text, _)| *text == ty.to_string()) {
                ty.shape = sizes.iter().map(|size| Some(*size as usize)).collect();
            }
            let element = ty.element;
            let is_integer = ty.container == Container::Scalar && !element.is_float();
            let mut cell = || {
                let has_corners = random.random_ratio([0, 1, 0, 3][sample % 4], 3);
                let bits =
                    if has_corners { corner(element, random) } else { plain(element, random) };
                match sizes.get(sample) {
                    _ if !is_integer || element.width() == 1 => bits,
                    Some(sizes) if self.is_size(&ty) => sizes[position % 2] as u64,
                    None if self.is_size(&ty) => random.random_range(least..=most) as u64,
                    _ if self.nonnegative => bits & element.wrap(u64::MAX) >> 1,
                    _ => bits,
                }
            };
            Datum { cells: (0..ty.cells()).map(|_| cell()).collect(), ty }
        };
        let input = |sample| {
            let types = signature.arguments.iter().enumerate();
            let arguments = types.map(|(position, ty)| datum(sample, position, ty)).collect_vec();
            Input { buffers: (0..arguments.len()).collect(), arguments }
        };
        (0..SAMPLES).map(input).collect()
    }

    /// `None` if the counterexample is too large.
    pub fn input(self, signature: &Signature, counterexample: &[Binding]) -> Option<Input> {
        let buffer = |binding: &Binding| {
            let name = binding.same_as.as_ref().unwrap_or(&binding.name);
            counterexample.iter().position(|it| it.name == *name).expect("it names an argument")
        };
        let buffers = counterexample.iter().map(buffer).collect_vec();
        let datum = |(ty, buffer): (&Type, &usize)| {
            let (binding, mut ty) = (&counterexample[*buffer], ty.clone());
            if ty.is_buffer() {
                binding.shape.iter().all(|size| *size as i64 <= MAX_SIZE).then_some(())?;
                ty.shape = binding.shape.iter().copied().map(Some).collect();
            }
            let points = ty.sizes().into_iter().map(|size| 0..size).multi_cartesian_product();
            let cells = points.map(|point| ty.element.bits(binding.at(&point))).collect_vec();
            let is_small =
                !self.is_size(&ty) || (-MAX_SIZE..=MAX_SIZE).contains(&(cells[0] as i64));
            is_small.then_some(Datum { ty, cells })
        };
        let arguments =
            signature.arguments.iter().zip(&buffers).map(datum).collect::<Option<_>>()?;
        Some(Input { arguments, buffers })
    }

    fn is_size(self, ty: &Type) -> bool {
        self.has_sizes && ty.element == Element::Index
    }
}

impl Binding {
    fn at(&self, point: &[usize]) -> &str {
        let position = point.iter().fold(0, |number, digit| number * 37 + digit);
        match self.cells.iter().find(|cell| cell.at == point) {
            Some(cell) => &cell.value,
            None if self.pattern.is_empty() => &self.value,
            None => &self.pattern[position % self.pattern.len()],
        }
    }
}

/// A value at which folds and their faults begin.
pub fn corner(element: Element, random: &mut SmallRng) -> u64 {
    let floats =
        ["0", "-0", "1", "1", "-1", "2", "0.5", "-2.5", "3", "0.1", "1e30", "inf", "-inf", "nan"];
    let least = 1 << (element.width() - 1);
    let integers =
        [0, 0, 1, 1, !0, !0, 2, 3, 7, !1, 100, 255, 1 << 32, least, least - 1, least + 1];
    match element.is_float() {
        true => element.bits(floats.choose(random).expect("there are some")),
        false => element.wrap(*integers.choose(random).expect("there are some")),
    }
}

fn plain(element: Element, random: &mut SmallRng) -> u64 {
    match element {
        Element::F32 => random.random_range(-4.0..4.0f32).to_bits().into(),
        Element::F64 => random.random_range(-4.0..4.0f64).to_bits(),
        _ => {
            let shift = random.random_range(64 - element.width()..64);
            element.wrap((random.random::<i64>() >> shift) as u64)
        }
    }
}
