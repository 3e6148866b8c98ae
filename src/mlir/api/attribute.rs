//! Builtin attributes. Each accessor gives `None` for an attribute of another kind.

use super::{
    AffineMap, Identifier, IntegerSet, Type, bytes, handle, nullable, string_ref, types::known,
};
use crate::{ir::Bits, limits::MAX_SPARSE_ELEMENTS};
use mlir_sys::*;
use num_bigint::BigUint;
use std::ffi::c_void;

handle!(Attribute(MlirAttribute), mlirAttributePrint);

type WordsCallback = unsafe extern "C" fn(*const u64, usize, *mut c_void);

// From passes/Queries.cpp.
unsafe extern "C" {
    fn hecAttributeVisitBits(of: MlirAttribute, visit: WordsCallback, data: *mut c_void) -> bool;
}

impl Attribute {
    /// The exact bits of a number, or of each element in row-major order. A splat gives one.
    pub fn bits(self) -> Option<Vec<Bits>> {
        unsafe extern "C" fn push(words: *const u64, count: usize, list: *mut c_void) {
            let bits = match unsafe { std::slice::from_raw_parts(words, count) } {
                [word] => Bits::from(*word),
                words => words.iter().rfold(BigUint::ZERO, |high, low| (high << 64) + *low).into(),
            };
            unsafe { (*list.cast::<Vec<Bits>>()).push(bits) }
        }
        if unsafe { mlirAttributeIsASparseElements(self.0) } {
            return self.sparse_bits();
        }
        let mut list = Vec::<Bits>::new();
        unsafe { hecAttributeVisitBits(self.0, push, (&raw mut list).cast()) }.then_some(list)
    }

    /// The value of a signless integer of at most 64 bits.
    pub fn integer(self) -> Option<i64> {
        let fits = unsafe { mlirAttributeIsAInteger(self.0) }
            && Type(unsafe { mlirAttributeGetType(self.0) }).scalar()?.width() <= 64;
        fits.then(|| unsafe { mlirIntegerAttrGetValueInt(self.0) })
    }

    /// The integers of a dense array, an array or dense elements.
    pub fn integers(self) -> Option<Vec<i64>> {
        unsafe {
            let positions = || 0..mlirDenseArrayGetNumElements(self.0);
            if mlirAttributeIsADenseI64Array(self.0) {
                Some(positions().map(|at| mlirDenseI64ArrayGetElement(self.0, at)).collect())
            } else if mlirAttributeIsADenseI32Array(self.0) {
                Some(positions().map(|at| mlirDenseI32ArrayGetElement(self.0, at).into()).collect())
            } else if mlirAttributeIsADenseIntElements(self.0) {
                let ty = Type(mlirAttributeGetType(self.0)).element()?.scalar()?;
                let (bits, count) = (self.bits()?, mlirElementsAttrGetNumElements(self.0));
                bits.iter().cycle().take(count as usize).map(|bits| bits.to_i64(ty)).collect()
            } else {
                self.elements()?.into_iter().map(Attribute::integer).collect()
            }
        }
    }

    /// A list of sizes, strides or offsets, with `None` where an operand gives the number.
    pub fn static_integers(self) -> Option<Vec<Option<i64>>> {
        Some(self.integers()?.into_iter().map(known).collect())
    }

    pub fn elements(self) -> Option<Vec<Attribute>> {
        unsafe {
            let element = |at| Attribute(mlirArrayAttrGetElement(self.0, at));
            mlirAttributeIsAArray(self.0)
                .then(|| (0..mlirArrayAttrGetNumElements(self.0)).map(element).collect())
        }
    }

    /// A string, or the name in a flat symbol reference. Bytes that are not UTF-8 are escaped, so
    /// that different symbols keep different names.
    pub fn string(self) -> Option<String> {
        let bytes = unsafe {
            if mlirAttributeIsAString(self.0) {
                bytes(mlirStringAttrGetValue(self.0))
            } else if mlirAttributeIsAFlatSymbolRef(self.0) {
                bytes(mlirFlatSymbolRefAttrGetValue(self.0))
            } else {
                return None;
            }
        };
        Some(str::from_utf8(bytes).map_or_else(|_| bytes.escape_ascii().to_string(), String::from))
    }

    pub fn is_unit(self) -> bool {
        unsafe { mlirAttributeIsAUnit(self.0) }
    }

    /// An entry of a dictionary.
    pub fn entry(self, name: &str) -> Option<Attribute> {
        unsafe { mlirAttributeIsADictionary(self.0) }.then_some(())?;
        nullable!(Attribute, mlirDictionaryAttrGetElementByName(self.0, string_ref(name)))
    }

    /// The names in a dictionary.
    pub fn keys(self) -> Option<impl Iterator<Item = Identifier>> {
        unsafe { mlirAttributeIsADictionary(self.0) }.then_some(())?;
        let key = move |at| Identifier(unsafe { mlirDictionaryAttrGetElement(self.0, at) }.name);
        Some((0..unsafe { mlirDictionaryAttrGetNumElements(self.0) }).map(key))
    }

    /// The type that a type attribute holds.
    pub fn as_type(self) -> Option<Type> {
        unsafe { mlirAttributeIsAType(self.0).then(|| Type(mlirTypeAttrGetValue(self.0))) }
    }

    pub fn affine_map(self) -> Option<AffineMap> {
        let map = || AffineMap(unsafe { mlirAffineMapAttrGetValue(self.0) });
        unsafe { mlirAttributeIsAAffineMap(self.0) }.then(map)
    }

    pub fn integer_set(self) -> Option<IntegerSet> {
        let set = || IntegerSet(unsafe { mlirIntegerSetAttrGetValue(self.0) });
        unsafe { mlirAttributeIsAIntegerSet(self.0) }.then(set)
    }

    fn sparse_bits(self) -> Option<Vec<Bits>> {
        let count = unsafe { mlirElementsAttrGetNumElements(self.0) } as usize;
        let shape = Type(unsafe { mlirAttributeGetType(self.0) }).shape();
        (count <= MAX_SPARSE_ELEMENTS && !shape.is_empty()).then_some(())?;
        let indices = Attribute(unsafe { mlirSparseElementsAttrGetIndices(self.0) }).integers()?;
        let values = Attribute(unsafe { mlirSparseElementsAttrGetValues(self.0) }).bits()?;
        let mut bits = vec![Bits::from(0); count];
        // Of two entries for one element, MLIR reads the first.
        for (entry, index) in indices.chunks(shape.len()).enumerate().rev() {
            let position =
                index.iter().zip(&shape).try_fold(0, |p, (at, n)| Some(p * (*n)? + at))?;
            *bits.get_mut(position as usize)? = values.get(entry).or(values.first())?.clone();
        }
        Some(bits)
    }
}
