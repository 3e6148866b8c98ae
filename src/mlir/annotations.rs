//! The attributes that a symbol carries: on itself, on its arguments and on its results.

use super::api::{Attribute, Identifier, Operation, Value};
pub use crate::ir::Place;
use mlir_sys::*;

/// One attribute of a function, a global or a module.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub place: Place,
    pub name: String,
    pub value: Attribute,
}

// An attribute never changes.
unsafe impl Send for Annotation {}
unsafe impl Sync for Annotation {}

impl Operation {
    /// Every attribute, inherent or not, with `arg_attrs` and `res_attrs` taken apart.
    pub fn annotations(self) -> Vec<Annotation> {
        let annotate = |place, (name, value): (Identifier, _)| Annotation {
            place,
            name: name.text().into(),
            value,
        };
        let mut found = Vec::new();
        let inherent = self.properties().into_iter().flat_map(entries);
        for (name, value) in inherent.chain(self.discardable_attributes()) {
            let (place, dictionaries): (fn(usize) -> Place, _) =
                match (&*name.text(), value.elements()) {
                    ("arg_attrs", Some(dictionaries)) => (Place::Argument, dictionaries),
                    ("res_attrs", Some(dictionaries)) => (Place::Result, dictionaries),
                    _ => {
                        found.push(annotate(Place::Symbol, (name, value)));
                        continue;
                    }
                };
            for (position, dictionary) in dictionaries.into_iter().enumerate() {
                found.extend(entries(dictionary).map(|entry| annotate(place(position), entry)));
            }
        }
        found
    }

    /// The width of `index` in the data layout that this op itself carries.
    pub fn own_index_width(self) -> Option<u32> {
        let mut width = 0;
        unsafe { hecIndexWidth(self.raw(), &mut width) }.then_some(width)
    }

    /// The width of `index` in the innermost data layout that gives one. A detached copy does not
    /// know the layouts round its original.
    pub fn index_width(self) -> Option<u32> {
        std::iter::successors(Some(self), |op| op.parent()).find_map(Operation::own_index_width)
    }
}

impl Value {
    /// Whether this is a memref that is evidently only read, also through its views.
    pub fn is_only_read(self) -> bool {
        unsafe { hecIsOnlyRead(self.raw()) }
    }
}

fn entries(dictionary: Attribute) -> impl Iterator<Item = (Identifier, Attribute)> {
    let raw = dictionary.raw();
    assert!(unsafe { mlirAttributeIsADictionary(raw) }, "a symbol keeps attributes by name");
    (0..unsafe { mlirDictionaryAttrGetNumElements(raw) }).map(move |at| unsafe {
        let entry = mlirDictionaryAttrGetElement(raw, at);
        (Identifier::from_raw(entry.name), Attribute::from_raw(entry.attribute))
    })
}

// From passes/Compare.cpp.
unsafe extern "C" {
    fn hecIndexWidth(op: MlirOperation, width: &mut u32) -> bool;
    fn hecIsOnlyRead(value: MlirValue) -> bool;
}
