//! Builtin attributes. Each accessor gives `None` for an attribute of another kind.

use super::{
    Address, AffineMap, Attribute, IntegerSet, Type, bytes, distinct, elements, prelude::*,
    printed_name, spelled, types::known,
};
use crate::{ir::Bits, limits::MAX_SPARSE_ELEMENTS};
use melior::ir::{
    attribute::{
        ArrayAttribute, DenseI32ArrayAttribute, DenseI64ArrayAttribute, DictionaryAttribute,
        IntegerAttribute, TypeAttribute,
    },
    r#type::IntegerType,
};
use mlir_sys::*;
use num_bigint::BigUint;
use std::{borrow::Cow, ffi::c_void, marker::PhantomData};

type WordsCallback = unsafe extern "C" fn(*const u64, usize, *mut c_void);

// From passes/Queries.cpp.
unsafe extern "C" {
    fn hecAttributeVisitBits(of: MlirAttribute, visit: WordsCallback, data: *mut c_void) -> bool;
}

pub trait ReadAttribute<'a>: Into<Attribute<'a>> + Copy {
    fn address(self) -> Address {
        Address(self.into().to_raw().ptr.addr())
    }

    /// As MLIR prints it, which for an unregistered dialect need not be UTF-8.
    fn text(self) -> String {
        printed_name(|write, data| unsafe { mlirAttributePrint(self.into().to_raw(), write, data) })
    }

    /// The exact bits of a number, or of each element in row-major order. A splat gives one.
    fn bits(self) -> Option<Vec<Bits>> {
        unsafe extern "C" fn push(words: *const u64, count: usize, list: *mut c_void) {
            let bits = match unsafe { std::slice::from_raw_parts(words, count) } {
                [word] => Bits::from(*word),
                words => words.iter().rfold(BigUint::ZERO, |high, low| (high << 64) + *low).into(),
            };
            unsafe { (*list.cast::<Vec<Bits>>()).push(bits) }
        }
        let (this, mut list) = (self.into(), Vec::<Bits>::new());
        if this.is_sparse_elements() {
            return sparse_bits(this);
        }
        unsafe { hecAttributeVisitBits(this.to_raw(), push, (&raw mut list).cast()) }
            .then_some(list)
    }

    /// The value of a signless integer of at most 64 bits.
    fn integer(self) -> Option<i64> {
        let integer: IntegerAttribute = cast(self.into(), Attribute::is_integer)?;
        let ty = integer.r#type();
        let is_signless = IntegerType::try_from(ty).ok().is_none_or(|ty| ty.is_signless());
        (is_signless && ty.scalar()?.width() <= 64).then(|| integer.value())
    }

    /// The integers of a dense array, an array or dense elements.
    fn integers(self) -> Option<Vec<i64>> {
        let this = self.into();
        if let Some(array) = cast::<DenseI64ArrayAttribute>(this, Attribute::is_dense_i64_array) {
            (0..array.len()).map(|at| array.element(at).ok()).collect()
        } else if let Some(array) =
            cast::<DenseI32ArrayAttribute>(this, Attribute::is_dense_i32_array)
        {
            (0..array.len()).map(|at| array.element(at).ok().map(i64::from)).collect()
        } else if this.is_dense_int_elements() {
            let (ty, bits) = (this.r#type().element()?.scalar()?, self.bits()?);
            bits.iter().cycle().take(elements::count(this)).map(|bits| bits.to_i64(ty)).collect()
        } else {
            self.elements()?.into_iter().map(Attribute::integer).collect()
        }
    }

    /// A list of sizes, strides or offsets, with `None` where an operand gives the number.
    fn static_integers(self) -> Option<Vec<Option<i64>>> {
        Some(self.integers()?.into_iter().map(known).collect())
    }

    fn elements(self) -> Option<Vec<Attribute<'a>>> {
        let array: ArrayAttribute = cast(self.into(), Attribute::is_array)?;
        (0..array.len()).map(|at| array.element(at).ok()).collect()
    }

    /// A string, or the name in a flat symbol reference. melior would panic if it is not UTF-8.
    fn string(self) -> Option<String> {
        let read = match self.into() {
            it if it.is_string() => mlirStringAttrGetValue,
            it if it.is_flat_symbol_ref() => mlirFlatSymbolRefAttrGetValue,
            _ => return None,
        };
        Some(distinct(unsafe { bytes(read(self.into().to_raw())) }).into())
    }

    /// The entries of a dictionary.
    fn entries(self) -> Option<impl Iterator<Item = (Cow<'a, str>, Attribute<'a>)>> {
        let dictionary: DictionaryAttribute = cast(self.into(), Attribute::is_dictionary)?;
        let entries = (0..dictionary.len()).flat_map(move |at| dictionary.element(at));
        Some(entries.map(|(name, value)| (spelled(name), value)))
    }

    fn entry(self, name: &str) -> Option<Attribute<'a>> {
        cast::<DictionaryAttribute>(self.into(), Attribute::is_dictionary)?.element_by_name(name)
    }

    /// The type that a type attribute holds.
    fn as_type(self) -> Option<Type<'a>> {
        Some(cast::<TypeAttribute>(self.into(), Attribute::is_type)?.value())
    }

    fn affine_map(self) -> Option<AffineMap<'a>> {
        let this = self.into();
        let map = || unsafe { AffineMap::from_raw(mlirAffineMapAttrGetValue(this.to_raw())) };
        this.is_affine_map().then(map)
    }

    fn integer_set(self) -> Option<IntegerSet<'a>> {
        let this = self.into();
        let set = || IntegerSet(unsafe { mlirIntegerSetAttrGetValue(this.to_raw()) }, PhantomData);
        this.is_integer_set().then(set)
    }
}

impl<'a> ReadAttribute<'a> for Attribute<'a> {}

fn cast<'a, T: TryFrom<Attribute<'a>>>(
    attribute: Attribute<'a>,
    is: fn(&Attribute<'a>) -> bool,
) -> Option<T> {
    is(&attribute).then(|| attribute.try_into().ok())?
}

fn sparse_bits(sparse: Attribute) -> Option<Vec<Bits>> {
    let (count, shape) = (elements::count(sparse), sparse.r#type().shape());
    (count <= MAX_SPARSE_ELEMENTS && !shape.is_empty()).then_some(())?;
    let [indices, values] = [mlirSparseElementsAttrGetIndices, mlirSparseElementsAttrGetValues]
        .map(|part| unsafe { Attribute::from_raw(part(sparse.to_raw())) });
    let (indices, values) = (indices.integers()?, values.bits()?);
    let mut bits = vec![Bits::from(0); count];
    // Of two entries for one element, MLIR reads the first.
    for (entry, index) in indices.chunks(shape.len()).enumerate().rev() {
        let position = index.iter().zip(&shape).try_fold(0, |p, (at, n)| Some(p * (*n)? + at))?;
        *bits.get_mut(position as usize)? = values.get(entry).or(values.first())?.clone();
    }
    Some(bits)
}
