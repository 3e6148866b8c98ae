//! Calls, and the functions of C and of the runner that lowerings call.

use super::{
    access::require_same_shape, allocation, convention, descriptors::Descriptor, numbers::made_by,
    slots,
};
use crate::mlir::import::{
    dialects::{func, memref, prelude::*},
    library,
};

pub fn call(this: &mut Importer, op: Operation) -> Imported {
    let callee = Name::from(this.attribute(op, "callee")?.string()?);
    let has_default =
        |name, default| this.attribute(op, name).and_then(keyword).is_some_and(|it| it == default);
    let has_bundles =
        this.attribute(op, "op_bundle_sizes").is_some_and(|it| it.integers() != Some(vec![]));
    (has_default("CConv", "ccc") && has_default("TailCallKind", "none") && !has_bundles)
        .then_some(())?;
    (this.flags(op)?.is_empty() && !this.scope.uncallable.contains(&callee)).then_some(())?;
    if let Some(convention) = this.scope.conventions.get(&callee).cloned() {
        let library =
            library(&callee, op.operands().map(api::Value::ty), op.results().map(api::Value::ty));
        let emit = |this: &mut Importer, arguments, results: &[Value]| {
            this.emit(Kind::Call { callee, arguments, library }, results)
        };
        return convention::call(this, op, &convention, emit);
    }
    this.attempt(|this| known(this, op, &callee))
        .or_else(|| func::call(this, op, op.inherent("callee")?, 0))
}

/// Whether a call in C's convention runs this function as it is written.
pub fn is_callable(function: Operation) -> bool {
    function.inherent("CConv").and_then(keyword).is_none_or(|it| it == "ccc")
        && !allocation::is_replaceable(function)
}

/// Whether a block is what a failed `cf.assert` is lowered to: it may print a message, and aborts.
pub fn only_aborts(this: &Importer, block: api::Block) -> bool {
    let calls = |op: &Operation, name: &str| {
        let callee = op.inherent("callee").and_then(Attribute::string);
        op.is("llvm.call") && callee.as_deref() == Some(name) && this.scope.declared.contains(name)
    };
    let is_message =
        |op: &Operation| calls(op, "puts") && op.operands().all(|it| text(this, it).is_some());
    let mut effects = block.operations().filter(|op| !op.is_pure() && !is_message(op));
    effects.next().is_some_and(|op| calls(&op, "abort"))
        && block.operations().all(|op| !op.is_pure() || op.results().all(|it| it.ty().is_pointer()))
}

fn known(this: &mut Importer, op: Operation, callee: &str) -> Imported {
    this.scope.declared.contains(callee).then_some(())?;
    match (callee, &this.operands(op)[..], op.results().len()) {
        ("malloc", [_], 1) => allocation::malloc(this, op),
        ("aligned_alloc", [_, _], 1) => allocation::aligned_alloc(this, op),
        ("free", &[pointer], 0) => {
            let buffer = memref::base_buffer(this, this.allocation(pointer)?);
            this.emit(Kind::Free { buffer, owed: true }, &[]);
            Some(Vec::new())
        }
        ("memrefCopy", &[bytes, source, target], 0) => copy(this, bytes, [source, target]),
        ("printString", [_], 0) => {
            let event = Printed::Text(&text(this, op.operand(0))?).event(None);
            this.emit(event, &[]);
            Some(Vec::new())
        }
        _ => None,
    }
}

/// The runner copies each cell of the source in row-major order, by the strides of both.
fn copy(this: &mut Importer, bytes: Value, pointers: [Value; 2]) -> Imported {
    let [source, target] = pointers.map(|pointer| {
        let &[rank, pointer] = &this.members(slots::held(this, pointer)?)?[..] else { return None };
        Descriptor::of_unranked(this, rank, pointer)
    });
    let (source, mut target) = (source?, target?);
    let unit = source.memory.unit;
    let fits =
        this.expr(bytes) == i128::from(unit.bytes).into() && unit.matches(target.memory.unit);
    (fits && source.sizes.len() == target.sizes.len()).then_some(())?;
    this.allow_target(Reading::Exact);
    if this.reading > Reading::Exact {
        let memrefs = [source.raise(this, None)?, target.raise(this, None)?];
        require_same_shape(this, memrefs)?;
        return memref::copy_whole(this, memrefs[0], memrefs[1]).map(|()| Vec::new());
    }
    target.sizes = source.sizes.clone();
    let (source, target) = (source.raise(this, None)?, target.raise(this, None)?);
    this.copy(source, target, <[Expr]>::to_vec).map(|()| Vec::new())
}

/// The C string in the constant global to whose start a value points.
fn text(this: &Importer, pointer: api::Value) -> Option<String> {
    let is_start = |op: &Operation| {
        op.inherent("rawConstantIndices")
            .and_then(Attribute::integers)
            .is_some_and(|at| at.iter().all(|at| *at == 0))
    };
    let start =
        made_by(pointer, "llvm.getelementptr").filter(is_start).map_or(pointer, |op| op.operand(0));
    let name = made_by(start, "llvm.mlir.addressof")?.inherent("global_name")?.string()?;
    let (global, _) = this.scope.globals.get(&*name)?;
    let (&[Some(length)], elements) = (&global.ty.shape[..], global.initial.as_ref()?) else {
        return None;
    };
    (global.constant && global.ty.element == Scalar::Int(8)).then_some(())?;
    let byte = |at| Some(elements.get(at)?.to_i64(Scalar::Int(8))? as u8);
    let bytes = (0..length as usize).map(byte).collect::<Option<Vec<_>>>()?;
    Some(api::distinct(&bytes[..bytes.iter().position(|byte| *byte == 0)?]).into())
}
