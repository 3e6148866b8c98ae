//! All the cells of a buffer in flat arrays, as compiled code wants them.
//!
//! A [`Datum`] is split over planes. All but the bits are zero for an exact value, and a plane of
//! zeros is left out, so plain data costs what it would in the user's own program.

use super::{Array, Background, Datum, Layout, Slack, points};
use crate::{
    ir::{Bits, Scalar},
    refute::input::{Filling, Point},
};
use std::rc::Rc;
use xxhash_rust::xxh3::xxh3_128;

/// A buffer with more cells stays sparse.
const CELL_LIMIT: usize = 1 << 26;

pub const BITS: usize = 0;
/// A set of [`UNKNOWN`], [`POISON`] and [`FRESH`]. Of those that are set, the last counts.
pub const FLAW: usize = 1;
/// That of [`Slack::Near`], as an `f64`. One that is not finite stands for [`Slack::Any`].
pub const RADIUS: usize = 2;
/// Those of [`Slack::Near`] in the low half, and its spread in the high one.
pub const ROUNDINGS: usize = 3;
pub const PLANES: usize = 4;

pub const UNKNOWN: u64 = 1;
pub const POISON: u64 = 2;
/// Every bit is fresh. It comes with [`POISON`].
pub const FRESH: u64 = 4;

/// A datum as one word of each plane. It may have more slack than the datum had, and never less.
pub type Words = [u64; PLANES];

/// Which planes are there.
pub type Planes = [bool; PLANES];

/// In row-major order. A copy shares each plane until one of the two changes it.
#[derive(Clone, PartialEq, Hash)]
pub struct Packed {
    element: Scalar,
    count: usize,
    planes: [Option<Rc<Vec<u8>>>; PLANES],
}

/// The bytes that a cell of type `ty` has in a plane.
pub fn width(plane: usize, ty: Scalar) -> usize {
    [ty.width().div_ceil(8).next_power_of_two() as usize, 1, 8, 8][plane]
}

/// The number of cells in a shape, unless it is too large to pack.
pub fn packed_count(shape: &[i64]) -> Option<usize> {
    let mut sizes = shape.iter().map(|&size| size as usize);
    let count = sizes.clone().try_fold(1usize, usize::checked_mul)?;
    (count <= CELL_LIMIT && sizes.all(|size| size <= CELL_LIMIT)).then_some(count)
}

pub fn encode(datum: &Datum, ty: Scalar) -> Words {
    let bits = datum.bits.as_ref().map(|bits| bits.to_u64().expect("at most 64 bits"));
    match (bits, datum.slack) {
        (Some(bits), Slack::Exact | Slack::Payload) => [bits, 0, 0, 0],
        (Some(bits), Slack::Near { radius, roundings, spread }) => {
            let counts = u64::from(spread) << 32 | u64::from(roundings);
            [bits, 0, radius.max(f64::MIN_POSITIVE).to_bits(), counts]
        }
        (None, Slack::Exact) => [0, POISON, 0, 0],
        (None, slack) if slack == Datum::fresh(ty).slack => [0, POISON | FRESH, 0, 0],
        _ => [0, UNKNOWN, 0, 0],
    }
}

pub fn decode([bits, flaw, radius, roundings]: Words, ty: Scalar) -> Datum {
    let (bits, radius) = (Bits::wrap(bits.into(), ty), f64::from_bits(radius));
    let slack = match flaw {
        FRESH.. => return Datum::fresh(ty),
        POISON.. => return Datum::POISON,
        _ if flaw == UNKNOWN || !radius.is_finite() => return Datum::unknown(),
        _ if radius > 0.0 => {
            Slack::Near { radius, roundings: roundings as u32, spread: (roundings >> 32) as u32 }
        }
        // No plane tells a NaN that was only moved from one that arithmetic made.
        _ if bits.is_nan(ty) => Slack::Payload,
        _ => Slack::Exact,
    };
    Datum { slack, ..Datum::exact(bits) }
}

impl Array {
    /// How many cells it has, if it can be packed.
    pub fn packed_count(&self) -> Option<usize> {
        packed_count(&self.shape).filter(|_| self.element.width() <= 64)
    }

    /// Moves all cells into a packed background.
    pub fn pack(&mut self) -> Option<&mut Packed> {
        let mut packed = match std::mem::replace(&mut self.background, Background::Unknown) {
            Background::Packed(packed) => packed,
            background => {
                self.background = background;
                self.packed_background()?
            }
        };
        for (point, datum) in std::mem::take(&mut self.cells) {
            packed.set(self.position(&point), encode(&datum, self.element));
        }
        self.background = Background::Packed(packed);
        let Background::Packed(packed) = &mut self.background else { unreachable!("it was set") };
        Some(packed)
    }

    fn packed_background(&self) -> Option<Packed> {
        let (element, count) = (self.element, self.packed_count()?);
        let mut packed = Packed { element, count, planes: Default::default() };
        let bytes = width(BITS, element);
        let cells = packed.plane_mut(BITS);
        let flaw = match &self.background {
            _ if count == 0 => 0,
            Background::Poison => POISON,
            Background::Fresh => POISON | FRESH,
            Background::Dense(all) if all.get(count - 1).is_some() => {
                for (position, cell) in cells.chunks_exact_mut(bytes).enumerate() {
                    write(cell, all.get(position)?.to_u64()?);
                }
                0
            }
            Background::Input(_, filling) => {
                fill(cells, bytes, &self.shape, filling);
                let listed = filling.cells.iter().filter(|(point, _)| self.contains(point));
                for (point, bits) in listed {
                    packed.set(self.position(point), [bits.to_u64()?, 0, 0, 0]);
                }
                0
            }
            _ => UNKNOWN,
        };
        packed.planes[FLAW] = (flaw != 0).then(|| vec![flaw as u8; count].into());
        Some(packed)
    }
}

impl Packed {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn element(&self) -> Scalar {
        self.element
    }

    pub fn planes(&self) -> Planes {
        self.planes.each_ref().map(Option::is_some)
    }

    pub fn plane(&self, plane: usize) -> Option<&[u8]> {
        self.planes[plane].as_deref().map(Vec::as_slice)
    }

    /// Adds the plane if it is missing.
    pub fn plane_mut(&mut self, plane: usize) -> &mut [u8] {
        let zeros = || vec![0; self.count * width(plane, self.element)].into();
        Rc::make_mut(self.planes[plane].get_or_insert_with(zeros)).as_mut_slice()
    }

    pub fn at(&self, position: usize) -> Datum {
        decode(self.words(position), self.element)
    }

    /// A hash of the bits alone.
    pub fn digest(&self) -> u128 {
        xxh3_128(self.plane(BITS).unwrap_or_default())
    }

    /// Drops the planes that hold only zeros by now.
    pub fn sweep(&mut self) {
        // Buffers are filled from the front, so the back tells soonest.
        let is_zero = |chunk: &[u8]| chunk.iter().fold(0, |all, byte| all | byte) == 0;
        for plane in &mut self.planes[FLAW..] {
            plane.take_if(|bytes| bytes.rchunks(256).all(is_zero));
        }
    }

    /// The cells of a view.
    pub fn gather(&self, layout: &Layout) -> Packed {
        let (rows, length) = layout.rows();
        let planes = std::array::from_fn(|plane| {
            let (from, width) = (self.planes[plane].as_ref()?, width(plane, self.element));
            if rows == [0] && length == self.count {
                return Some(from.clone());
            }
            let mut bytes = Vec::with_capacity(rows.len() * length * width);
            rows.iter().for_each(|row| bytes.extend(&from[row * width..][..length * width]));
            Some(bytes.into())
        });
        Packed { element: self.element, count: rows.len() * length, planes }
    }

    /// The first position at which `found` is wrong, or else the first at which it is poison.
    pub fn first_difference(&self, found: &Packed) -> Option<usize> {
        let mut poisoned = None;
        for position in (0..self.count).filter(|&at| self.words(at) != found.words(at)) {
            let is_poison = found.word(FLAW, position) >= POISON;
            if is_poison && poisoned.is_some() {
                continue;
            }
            match self.at(position).rules_out(&found.at(position), self.element) {
                true if is_poison => poisoned = Some(position),
                true => return Some(position),
                false => {}
            }
        }
        poisoned
    }

    pub fn words(&self, position: usize) -> Words {
        std::array::from_fn(|plane| self.word(plane, position))
    }

    fn word(&self, plane: usize, position: usize) -> u64 {
        let Some(bytes) = &self.planes[plane] else { return 0 };
        let width = width(plane, self.element);
        let cell = bytes[position * width..][..width].iter();
        cell.rfold(0, |high, &low| high << 8 | u64::from(low))
    }

    fn set(&mut self, position: usize, words: Words) {
        for (plane, word) in words.into_iter().enumerate() {
            if word != 0 || self.planes[plane].is_some() {
                let width = width(plane, self.element);
                write(&mut self.plane_mut(plane)[position * width..][..width], word);
            }
        }
    }
}

fn write(cell: &mut [u8], word: u64) {
    cell.copy_from_slice(&word.to_le_bytes()[..cell.len()]);
}

/// Writes the pattern of a filling a row at a time, since a row counts round it.
fn fill(cells: &mut [u8], bytes: usize, shape: &[i64], filling: &Filling) {
    let (length, period) = (shape.last().map_or(1, |&size| size as usize), filling.pattern.len());
    let mut repeated = vec![0; (period + length) * bytes];
    for (cell, bits) in repeated.chunks_exact_mut(bytes).zip(filling.pattern.iter().cycle()) {
        write(cell, bits.to_u64().expect("at most 64 bits"));
    }
    let mut firsts = Point::from(shape);
    firsts.last_mut().into_iter().for_each(|size| *size = 1);
    for (row, first) in cells.chunks_exact_mut(length * bytes).zip(points(firsts)) {
        row.copy_from_slice(&repeated[filling.turn(&first) * bytes..][..length * bytes]);
    }
}
