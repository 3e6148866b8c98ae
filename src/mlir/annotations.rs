//! The attributes that a symbol carries, and the facts about it that they call for.

use super::{
    Symbol,
    api::{Address, Attribute, Block, Container, Operation, Region, Value, prelude::*},
};
use crate::ir::{Place, Scalar};
use itertools::Itertools;
use mlir_sys::{MlirOperation, MlirValue};
use std::borrow::Cow;

/// One attribute of a function, a global or a module.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub place: Place,
    pub name: String,
    /// The value as MLIR prints it. It is empty for a name without a dialect, which nothing
    /// reads, and for elements, which may be huge.
    pub text: String,
    value: Address,
}

impl Annotation {
    pub fn agrees_with(&self, other: &Annotation) -> bool {
        self.value == other.value
    }
}

impl Symbol<'_> {
    /// Every attribute, inherent or not, with `arg_attrs` and `res_attrs` taken apart.
    pub fn annotations(&self) -> &[Annotation] {
        self.annotations.get_or_init(|| annotations(self.op))
    }

    /// The width of `index` here. A snapshot has the data layouts round its original too.
    pub fn index_width(&self) -> u32 {
        self.op.index_width()
    }

    /// Whether a value inside has an `index`. The sizes and subscripts of a buffer count.
    pub fn has_indices(&self) -> bool {
        let has_index =
            |text: String| ["index", "memref", "tensor"].iter().any(|it| text.contains(it));
        self.op.walk().flat_map(values).map(Value::ty).unique().map(|ty| ty.text()).any(has_index)
    }

    /// The `alignment` of a global, in bytes.
    pub fn stated_alignment(&self) -> Option<i64> {
        self.op.attribute("alignment")?.integer()
    }

    /// What a global of scalars gets if it states no alignment.
    pub fn natural_alignment(&self) -> Option<i64> {
        let stated = || self.op.attribute("type")?.as_type()?.element()?.scalar();
        let element = if self.is_lowered() { self.global()?.ty.element } else { stated()? };
        Some(element.width().div_ceil(8).next_power_of_two().into())
    }

    /// Whether this function evidently only reads an argument. `reach` has all that it can call.
    pub fn only_reads(&self, position: usize, reach: &[&Symbol]) -> bool {
        let is_only_read = |memref: Value| unsafe { hecIsOnlyRead(memref.raw()) };
        let argument = self.op.region(0).entry().and_then(|it| it.arguments().nth(position));
        let Some(argument) = argument else { return false };
        if argument.ty().container() != Some(Container::Tensor) {
            return is_only_read(argument);
        }
        // A tensor can be written only through a buffer, and any of those may be this tensor's.
        let ops = reach.iter().flat_map(|symbol| symbol.op.walk());
        ops.filter(|op| op.is("bufferization.to_buffer")).all(|op| is_only_read(op.result(0)))
    }
}

impl Operation<'_> {
    /// The width of `index` in the data layout that this op itself carries.
    pub(super) fn own_index_width(self) -> Option<u32> {
        let mut width = 0;
        unsafe { hecIndexWidth(self.raw(), &mut width) }.then_some(width)
    }

    /// Whether a data layout round it puts the high byte of a number first.
    pub(super) fn may_be_big_endian(self) -> bool {
        self.ancestors().any(|op| {
            let lowered = op.attribute("llvm.data_layout").and_then(Attribute::string);
            lowered.is_some_and(|layout| layout.split('-').any(|part| part == "E"))
                || op.attribute("dlti.dl_spec").is_some_and(|it| it.text().contains("\"big\""))
        })
    }

    /// That of the innermost data layout that gives one, or else that of the core language.
    pub(super) fn index_width(self) -> u32 {
        self.ancestors().find_map(Operation::own_index_width).unwrap_or(Scalar::Index.width())
    }
}

fn annotations(op: Operation) -> Vec<Annotation> {
    let annotate = |place, (name, value): (Cow<str>, Attribute)| {
        let text =
            if name.contains('.') && !value.is_elements() { value.text() } else { String::new() };
        Annotation { place, name: name.into(), text, value: value.address() }
    };
    let entries =
        |dictionary| Attribute::entries(dictionary).expect("a symbol keeps attributes by name");
    let mut found = Vec::new();
    for (name, value) in
        op.properties().into_iter().flat_map(entries).chain(op.discardable_attributes())
    {
        let (place, dictionaries): (fn(usize) -> Place, _) = match (&*name, value.elements()) {
            ("arg_attrs", Some(dictionaries)) => (Place::Argument, dictionaries),
            ("res_attrs", Some(dictionaries)) => (Place::Result, dictionaries),
            // They are compared as the contents of the global.
            ("value" | "is_mutable", _) if op.is("ml_program.global") => continue,
            _ if op.name().starts_with("llvm.") && says_nothing(&name, value) => continue,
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

/// Whether an attribute of a lowered symbol is one that each has, or is compared in another way.
fn says_nothing(name: &str, value: Attribute) -> bool {
    match name {
        "global_type" | "value" => true,
        "CConv" => value.text() == "#llvm.cconv<ccc>",
        "linkage" => {
            ["external", "private"].iter().any(|it| value.text() == format!("#llvm.linkage<{it}>"))
        }
        "visibility_" | "unnamed_addr" | "addr_space" => value.integer() == Some(0),
        _ => false,
    }
}

/// The values that an op defines.
fn values(op: Operation) -> impl Iterator<Item = Value> {
    op.results().chain(op.regions().flat_map(Region::blocks).flat_map(Block::arguments))
}

// From passes/Compare.cpp.
unsafe extern "C" {
    fn hecIndexWidth(op: MlirOperation, width: &mut u32) -> bool;
    fn hecIsOnlyRead(value: MlirValue) -> bool;
}
