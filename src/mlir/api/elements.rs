//! The elements of a constant, read where MLIR keeps them.

use super::{Attribute, bytes, prelude::*};
use crate::{ir::Elements, limits::MAX_SPARSE_ELEMENTS};
use mlir_sys::{MlirAttribute, MlirStringRef, mlirElementsAttrGetNumElements};

// From passes/Queries.cpp.
unsafe extern "C" {
    fn hecAttributeGetBytes(of: MlirAttribute) -> MlirStringRef;
    fn hecAttributeLacksBytes(of: MlirAttribute) -> bool;
}

/// The bytes of dense elements or of a resource, valid while the context lives. They are looked up
/// at each use, because a pass may replace the blob of a resource.
struct Lent(MlirAttribute);

// An attribute is immutable, and belongs to no thread.
unsafe impl Send for Lent {}
unsafe impl Sync for Lent {}

impl AsRef<[u8]> for Lent {
    fn as_ref(&self) -> &[u8] {
        unsafe { bytes(hecAttributeGetBytes(self.0)) }
    }
}

/// The elements of a shaped constant of scalars, or the parts of those of complex numbers.
pub fn read(constant: Attribute) -> Option<Elements> {
    if let Some(part) = constant.r#type().element()?.part() {
        return parts(constant, part.width() as usize / 8);
    }
    let (raw, width) = (constant.to_raw(), constant.r#type().element()?.scalar()?.width());
    if unsafe { hecAttributeLacksBytes(raw) } {
        return Some(Elements::unknown(constant.address().0, count(constant)));
    }
    let (stride, length) = (width as usize / 8, Lent(raw).as_ref().len());
    // MLIR packs other widths in more than one way.
    let is_plain = cfg!(target_endian = "little") && width.is_multiple_of(8) && length > 0;
    if is_plain && (length == stride || count(constant).checked_mul(stride) == Some(length)) {
        return Some(Elements::packed(Lent(raw), stride));
    }
    Some(Elements::of(&constant.bits()?, width))
}

fn parts(constant: Attribute, stride: usize) -> Option<Elements> {
    let (bytes, count) = (Lent(constant.to_raw()), count(constant));
    let length =
        Some(bytes.as_ref().len()).filter(|it| *it > 0 && cfg!(target_endian = "little"))?;
    if count.checked_mul(2 * stride) == Some(length) {
        return Some(Elements::packed(bytes, stride));
    }
    let is_splat = length == 2 * stride && count <= MAX_SPARSE_ELEMENTS;
    is_splat.then(|| Elements::packed(bytes.as_ref().repeat(count), stride))
}

/// Whether the attribute is, or lists, dense elements that take long to print.
pub fn is_bulky(attribute: Attribute) -> bool {
    const BYTES: usize = 1 << 12;
    Lent(attribute.to_raw()).as_ref().len() > BYTES
        || attribute.entries().is_some_and(|mut all| all.any(|(_, value)| is_bulky(value)))
}

pub(super) fn count(elements: Attribute) -> usize {
    unsafe { mlirElementsAttrGetNumElements(elements.to_raw()) as usize }
}
