//! The elements of a constant. A model's weights are large, so they are packed and shared, and
//! only a hash or a comparison with an equal copy reads them all.

use super::Bits;
use num_bigint::BigUint;
use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::{Arc, OnceLock},
};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

/// A [`glance`](Elements::glance) reads this many bytes.
const GLANCE_BYTES: usize = 256;

/// In row-major order, or one element for all. Of two that stand for buffers of one type, equal
/// ones give equal buffers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Elements(Repr);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Repr {
    Splat(Bits),
    /// They are not all the same.
    Packed(Arc<Packed>),
    Unknown {
        identity: usize,
        count: usize,
    },
}

struct Packed {
    /// Each element has `stride` bytes, the lowest first.
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    stride: usize,
    count: usize,
    digest: OnceLock<u128>,
}

impl Elements {
    /// Each element has `stride` bytes, the lowest first. The bytes are not copied.
    pub fn packed(bytes: impl AsRef<[u8]> + Send + Sync + 'static, stride: usize) -> Elements {
        let all = bytes.as_ref();
        let count = all.len() / stride;
        if count > 0 && all[stride..] == all[..all.len() - stride] {
            return unpack(&all[..stride]).into();
        }
        let packed = Packed { bytes: Box::new(bytes), stride, count, digest: OnceLock::new() };
        Elements(Repr::Packed(packed.into()))
    }

    /// Packs elements of `width` bits.
    pub fn of(elements: &[Bits], width: u32) -> Elements {
        let (stride, mut bytes) = (width.div_ceil(8).max(1) as usize, Vec::new());
        for (position, bits) in elements.iter().enumerate() {
            match bits.to_u64() {
                Some(word) => bytes.extend(word.to_le_bytes()),
                None => bytes.extend(bits.unsigned().to_bytes_le()),
            }
            bytes.resize((position + 1) * stride, 0);
        }
        Elements::packed(bytes, stride)
    }

    /// Elements that were left out of the IR. They equal only those with the same `identity`.
    pub fn unknown(identity: usize, count: usize) -> Elements {
        Elements(Repr::Unknown { identity, count })
    }

    /// How many there are, which is one if one stands for all.
    pub fn len(&self) -> usize {
        match &self.0 {
            Repr::Splat(_) => 1,
            Repr::Packed(packed) => packed.count,
            Repr::Unknown { count, .. } => *count,
        }
    }

    /// The one element that stands for all.
    pub fn splat(&self) -> Option<&Bits> {
        let Repr::Splat(bits) = &self.0 else { return None };
        Some(bits)
    }

    /// The element at a position in row-major order, if it is known.
    pub fn get(&self, position: usize) -> Option<Bits> {
        let Repr::Packed(packed) = &self.0 else { return self.splat().cloned() };
        packed.bytes().chunks_exact(packed.stride).nth(position).map(unpack)
    }

    /// A hash that takes constant time, and so does not tell all elements apart.
    pub fn glance(&self) -> u64 {
        match &self.0 {
            Repr::Splat(bits) => bits.to_u64().unwrap_or_default(),
            Repr::Packed(packed) => {
                xxh3_64(packed.bytes().chunks(GLANCE_BYTES).next().unwrap_or_default())
            }
            Repr::Unknown { identity, .. } => *identity as u64,
        }
    }
}

impl From<Bits> for Elements {
    fn from(bits: Bits) -> Elements {
        Elements(Repr::Splat(bits))
    }
}

impl Packed {
    fn bytes(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }
}

impl PartialEq for Packed {
    fn eq(&self, other: &Packed) -> bool {
        let (left, right) = (self.bytes(), other.bytes());
        self.stride == other.stride && (std::ptr::eq(left, right) || left == right)
    }
}

impl Eq for Packed {}

/// By a digest of all the bytes, so that a long hash may stand for them.
impl Hash for Packed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.stride, self.digest.get_or_init(|| xxh3_128(self.bytes()))).hash(state);
    }
}

impl fmt::Debug for Packed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} elements", self.count)
    }
}

fn unpack(bytes: &[u8]) -> Bits {
    match bytes.len() {
        ..=8 => bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low)).into(),
        _ => BigUint::from_bytes_le(bytes).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Scalar;
    use std::hash::{BuildHasher, RandomState};

    #[test]
    fn packing_keeps_each_element_of_any_width() {
        for width in [1, 7, 8, 24, 64, 65, 200] {
            let all = [-1, 0, 1, -3, 77].map(|value| Bits::wrap(value, Scalar::Int(width)));
            let packed = Elements::of(&all, width);
            assert_eq!(Vec::from_iter((0..9).map_while(|at| packed.get(at))), all);
        }
    }

    #[test]
    fn equal_elements_are_a_splat() {
        assert_eq!(Elements::packed([1, 2, 1, 2, 1, 2], 2), Bits::from(0x201).into());
        assert_eq!(Elements::packed([1, 2, 1, 2, 1, 3], 2).splat(), None);
    }

    #[test]
    fn the_last_byte_tells_two_apart_though_not_at_a_glance() {
        let ending_in = |last| Elements::packed([vec![1; 1000], vec![last]].concat(), 1);
        let ([first, copy, other], state) = ([2, 2, 3].map(ending_in), RandomState::new());
        assert!(first == copy && state.hash_one(&first) == state.hash_one(&copy));
        assert!(first != other && state.hash_one(&first) != state.hash_one(&other));
        assert_eq!(first.glance(), other.glance());
    }
}
