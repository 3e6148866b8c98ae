//! The `bufferization` dialect. A tensor never changes, so a conversion is a copy.

use super::{Table, memref};
use crate::{
    ir::{Cond, Contents, Dispute, Flags, Kind, Op, Scalar, Storage, Type, Value},
    mlir::{
        api::{self, Operation},
        import::{Importer, Rule},
    },
};
use itertools::Itertools;

pub const OPS: Table = &[
    ("to_tensor", Rule::Typed(to_tensor)),
    ("to_buffer", Rule::Typed(to_buffer)),
    ("clone", Rule::Typed(clone)),
    ("alloc_tensor", Rule::Typed(alloc_tensor)),
    ("materialize_in_destination", Rule::Typed(materialize_in_destination)),
    ("dealloc", Rule::Typed(dealloc)),
];

/// A copy of `source` with the type of the result of `op`.
fn duplicate(this: &mut Importer, op: Operation, source: Value, storage: Storage) -> Value {
    let (ty, sizes) = (this.result_type(op), this.sizes(source));
    this.allocate(ty, &sizes, storage, Contents::CopyOf(source))
}

fn to_tensor(this: &mut Importer, op: Operation) -> Option<Vec<Value>> {
    let memref = this.operand(op, 0);
    let tensor = duplicate(this, op, memref, Storage::Value);
    this.known.memrefs.insert(tensor, memref);
    // Bufferization may or may not do an update in the memref, so no verdict may rest on its cells.
    if op.inherent("writable").is_some() && may_be_updated(op.result(0)) {
        let (sizes, element) = (this.sizes(memref), this.buffer_type(memref).element);
        this.for_each(&sizes, |this, point| {
            let mut operands = this.indices(point);
            operands.push(this.load(tensor, point));
            let unknown = this.unspecified(&element.to_string(), &operands, Type::Scalar(element));
            this.store(memref, point, unknown);
            Some(())
        })?;
    }
    Some(vec![tensor])
}

/// Whether a tensor, or a view of it, has a use that is not known only to read it.
fn may_be_updated(tensor: api::Value) -> bool {
    let mut pending = vec![tensor];
    while let Some(tensor) = pending.pop() {
        for user in tensor.users() {
            let read_only = match &*user.name().text() {
                "tensor.extract" | "tensor.dim" | "vector.transfer_read" => continue,
                "tensor.extract_slice"
                | "tensor.cast"
                | "tensor.collapse_shape"
                | "tensor.expand_shape" => {
                    pending.push(user.result(0));
                    continue;
                }
                "tensor.insert_slice" | "bufferization.materialize_in_destination" => 1,
                _ if user.indexing_maps().is_some() => user.operands().len() - user.results().len(),
                _ => 0,
            };
            if user.operands().skip(read_only).any(|operand| operand == tensor) {
                return true;
            }
        }
    }
    false
}

fn to_buffer(this: &mut Importer, op: Operation) -> Option<Vec<Value>> {
    let tensor = this.operand(op, 0);
    // The buffer of a tensor that was made from a memref is that memref, as the folder has it.
    let Some(memref) = this.known.memrefs.get(&tensor).copied() else { return clone(this, op) };
    let ty = this.result_type(op);
    Some(vec![this.cast(memref, ty)])
}

fn clone(this: &mut Importer, op: Operation) -> Option<Vec<Value>> {
    let original = this.operand(op, 0);
    let copy = duplicate(this, op, original, Storage::Heap);
    // The two may share their memory.
    for buffer in [original, copy] {
        if !this.buffer_type(buffer).by_value {
            this.dispute(Dispute::Store(buffer));
        }
    }
    this.note_allocation(copy, op.result(0).ty());
    Some(vec![copy])
}

fn alloc_tensor(this: &mut Importer, op: Operation) -> Option<Vec<Value>> {
    let [dynamic, copy, _size_hint] = this.segments(op)?;
    if let Some(original) = copy.first() {
        return Some(vec![*original]);
    }
    let (ty, sizes) = (this.result_type(op), this.result_sizes(op, &dynamic)?);
    Some(vec![this.blank(ty, &sizes)])
}

fn materialize_in_destination(this: &mut Importer, op: Operation) -> Option<Vec<Value>> {
    let target = this.writable(this.operand(op, 1));
    memref::copy_whole(this, this.operand(op, 0), target)?;
    Some(this.updated(&[target]))
}

/// Has semantics where the allocation of each memref is known, which decides what aliases.
fn dealloc(this: &mut Importer, op: Operation) -> Option<Vec<Value>> {
    let [memrefs, conditions, _] = this.segments(op)?;
    let mut base = |memref| {
        let layout = this.layout(memref);
        this.reach_base(&layout)
    };
    let freed: Vec<_> = op.operands().take(memrefs.len()).map(&mut base).collect::<Option<_>>()?;
    let retained: Vec<_> =
        op.operands().skip(2 * memrefs.len()).map(base).collect::<Option<_>>()?;
    // A caller may pass one buffer twice, and two `get_global`s may name one global.
    let is_shared = |base: &&Value| this.known.shared.contains_key(base);
    if freed.iter().any(|base| is_shared(&base)) {
        freed.iter().chain(&retained).filter(is_shared).all_equal().then_some(())?;
    }
    let owners = |base: Value| {
        freed.iter().zip(&conditions).filter(move |(freed, _)| **freed == base).map(|(_, c)| *c)
    };
    for base in freed.iter().unique().filter(|base| !retained.contains(base)) {
        let owned = Cond::any(owners(*base).map(|condition| this.truth(condition)));
        this.when(owned, |this| this.emit(Kind::Free(*base), &[]))?;
    }
    let ownership = |base: &Value| {
        let any = owners(*base).reduce(|any, next| this.binary(Op::Or, Flags::empty(), any, next));
        any.unwrap_or_else(|| this.integer(0, Scalar::BOOL))
    };
    Some(retained.iter().map(ownership).collect())
}
