//! The arguments of a run, as the words that `harness.mlir` reads.

use crate::write::{BUFFERS, SIZES};
use itertools::Itertools;
use rand::{Rng, rngs::SmallRng, seq::IndexedRandom};
use serde::Deserialize;

/// A counterexample with a larger size is not run.
const MAX_SIZE: i64 = 100;

/// `%n`, `%m`, `%x` and `%y`, then for each buffer its sizes and its cells. Floats are their bits.
#[derive(Clone, Debug)]
pub struct Input(pub Vec<i32>);

/// One argument of a counterexample, as docs/reports.md has it.
#[derive(Debug, Deserialize)]
pub struct Binding {
    value: String,
    #[serde(default)]
    pattern: Vec<String>,
    #[serde(default)]
    shape: Vec<i64>,
    #[serde(default)]
    cells: Vec<Cell>,
}

#[derive(Debug, Deserialize)]
struct Cell {
    at: Vec<i64>,
    value: String,
}

impl Input {
    /// Inputs on which each program is defined. The first has the largest sizes.
    pub fn samples(random: &mut SmallRng, nonnegative: bool) -> Vec<Input> {
        let (least, most) = (if nonnegative { 0 } else { *SIZES.start() }, *SIZES.end());
        let mut sizes = vec![[most, most - 1], [least, 3], [2, least], [1, 1]];
        sizes.extend((0..4).map(|_| [(); 2].map(|()| random.random_range(least..=most))));
        let sample = |(position, [n, m]): (usize, [i64; 2])| {
            let mut word = |is_float| scalar(random, is_float, position % 2 == 1);
            let x = word(false) & if nonnegative { i32::MAX } else { -1 };
            let mut words = vec![n as i32, m as i32, x, word(true)];
            for (_, ty, sizes) in BUFFERS {
                words.extend(sizes.iter().map(|size| *size as i32));
                words.extend((0..sizes.iter().product()).map(|_| word(ty.contains("f32"))));
            }
            Input(words)
        };
        sizes.into_iter().enumerate().map(sample).collect()
    }

    /// `None` if the counterexample is too large.
    pub fn of(counterexample: &[Binding]) -> Option<Input> {
        let (scalars, buffers) = counterexample.split_at(4);
        let size = |size: i64| (-MAX_SIZE..=MAX_SIZE).contains(&size).then_some(size as i32);
        let [n, m] = [0, 1].map(|at| size(scalars[at].value.parse().expect("a size is a number")));
        let mut words =
            vec![n?, m?, parse(&scalars[2].value, false), parse(&scalars[3].value, true)];
        for (buffer, (_, ty, _)) in buffers.iter().zip(BUFFERS) {
            words.extend(buffer.shape.iter().copied().map(size).collect::<Option<Vec<_>>>()?);
            let points = buffer.shape.iter().map(|size| 0..*size).multi_cartesian_product();
            words.extend(points.map(|point| parse(buffer.at(&point), ty.contains("f32"))));
        }
        Some(Input(words))
    }
}

impl Binding {
    fn at(&self, point: &[i64]) -> &str {
        let position = point.iter().fold(0, |number, digit| number * 37 + *digit as usize);
        match self.cells.iter().find(|cell| cell.at == point) {
            Some(cell) => &cell.value,
            None if self.pattern.is_empty() => &self.value,
            None => &self.pattern[position % self.pattern.len()],
        }
    }
}

fn scalar(random: &mut SmallRng, is_float: bool, has_corners: bool) -> i32 {
    let floats = [0.0, -0.0, 1.0, f32::INFINITY, f32::NAN].map(|float| float.to_bits() as i32);
    let corners = if is_float { floats } else { [0, 1, -1, i32::MIN, i32::MAX] };
    match corners.choose(random) {
        Some(corner) if has_corners && random.random_ratio(1, 3) => *corner,
        _ if is_float => random.random_range(-4.0..4.0f32).to_bits() as i32,
        _ => random.random::<i32>() >> random.random_range(0..30),
    }
}

fn parse(value: &str, is_float: bool) -> i32 {
    match value {
        _ if !is_float => value.parse().expect("hec writes an integer in decimal"),
        _ if value.starts_with("nan") => f32::NAN.to_bits() as i32,
        _ => value.parse::<f32>().expect("hec writes a float in decimal").to_bits() as i32,
    }
}
