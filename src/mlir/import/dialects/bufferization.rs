//! The `bufferization` dialect. A conversion or a clone is a copy, with a note that MLIR may share
//! the memory. No verdict rests on a run in which that would show.

use super::{memref, prelude::*};

pub const OPS: Table = &[
    ("to_tensor", Rule::Memory(to_tensor)),
    ("to_buffer", Rule::Memory(to_buffer)),
    ("clone", Rule::Memory(|this, op| Some(vec![shared_memref(this, op, Sharing::Clone)?]))),
    ("alloc_tensor", Rule::Memory(alloc_tensor)),
    ("materialize_in_destination", Rule::Memory(materialize_in_destination)),
    ("dealloc", Rule::Memory(dealloc)),
];

/// How the result of an op shares memory with its operand, whatever their types.
pub fn sharing(op: Operation) -> Option<Sharing> {
    Some(match &*op.name() {
        "bufferization.to_tensor" => Sharing::Tensor,
        "bufferization.to_buffer" => Sharing::Memref,
        "bufferization.clone" => Sharing::Clone,
        _ => return None,
    })
}

impl Importer {
    /// Says that the op which is being imported calls a memref distinct from others.
    pub fn promised(&self, memref: Value) -> Promised {
        let binds_inputs = self.depth == 0
            && self.known.shared.contains_key(&memref)
            && !self.statements.iter().any(may_not_return);
        Promised { memref, origin: self.origin.clone(), binds_inputs }
    }

    pub fn share(&mut self, original: Value, copy: Value, sharing: Sharing) {
        self.emit(Kind::Share(Share { original, copy, sharing }), &[]);
    }
}

fn may_not_return(statement: &Statement) -> bool {
    match &statement.kind {
        Kind::Call { .. } => true,
        Kind::Opaque(opaque) => matches!(opaque.effects, Effects::Stops | Effects::Any),
        kind => kind.blocks().flat_map(|block| &block.statements).any(may_not_return),
    }
}

/// With `restrict`, an op is the only way from tensors to its memref.
fn restrict(this: &mut Importer, op: Operation, memref: Value) {
    if this.attribute(op, "restrict").is_some() {
        this.restricted.push(this.promised(memref));
    }
}

/// A copy of a tensor that lies in no shared memory.
fn detached(this: &mut Importer, tensor: Value) -> Value {
    let copy = this.writable(tensor);
    this.share(tensor, copy, Sharing::Detached);
    copy
}

/// A new memref that stands for the memory of the operand.
fn shared_memref(this: &mut Importer, op: Operation, sharing: Sharing) -> Option<Value> {
    let original = this.operand(op, 0);
    let sizes = this.sizes(original);
    let copy = memref::allocate(this, op, &sizes, Storage::Heap, Contents::CopyOf(original))?;
    this.share(original, copy, sharing);
    this.known.borrowed.extend((sharing == Sharing::Memref).then_some(copy));
    Some(copy)
}

fn to_tensor(this: &mut Importer, op: Operation) -> Imported {
    let memref = this.operand(op, 0);
    let (ty, sizes) = (this.result_type(op), this.sizes(memref));
    let tensor = this.allocate(ty, &sizes, Contents::CopyOf(memref));
    this.known.memrefs.insert(tensor, memref);
    restrict(this, op, memref);
    // Bufferization may or may not do an update in the memref, so no verdict may rest on its cells.
    if this.attribute(op, "writable").is_some() && may_be_updated(op.result(0)) {
        let element = this.buffer_type(memref).element;
        this.for_each(&sizes, |this, point| {
            let mut operands = this.indices(point);
            operands.push(this.load(tensor, point));
            let unknown = this.unspecified(&element.to_string(), &operands, Type::Scalar(element));
            this.store(memref, point, unknown);
            Some(())
        })?;
    }
    this.share(memref, tensor, Sharing::Tensor);
    Some(vec![tensor])
}

/// Whether a tensor, or a view of it, has a use that is not known only to read it.
fn may_be_updated(tensor: api::Value) -> bool {
    let mut pending = vec![tensor];
    while let Some(tensor) = pending.pop() {
        for user in tensor.users() {
            let read_only = match &*user.name() {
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

fn to_buffer(this: &mut Importer, op: Operation) -> Imported {
    let (ty, stated) = (this.result_type(op), op.result(0).ty());
    // The folder gives back the memref that a tensor was made from, unless it has to copy.
    let is_open = |(strides, offset): (Vec<_>, _)| {
        strides.into_iter().all(|s: Option<i64>| s.or(offset).is_none())
    };
    let memref = this.known.memrefs.get(&this.operand(op, 0)).copied().filter(|memref| {
        let (from, to) = (this.buffer_type(*memref), ty.buffer());
        to.is_some_and(|to| from.space == to.space && from.layout == to.layout)
            || stated.strides().is_some_and(is_open)
    });
    let buffer = match memref {
        Some(memref) => this.cast(memref, ty),
        None => shared_memref(this, op, Sharing::Memref)?,
    };
    let read_only = this.attribute(op, "read_only").is_some();
    Some(vec![if read_only { this.read_only(buffer) } else { buffer }])
}

fn alloc_tensor(this: &mut Importer, op: Operation) -> Imported {
    let [dynamic, copy, _size_hint] = this.segments(op)?;
    if let Some(original) = copy.first() {
        return Some(vec![detached(this, *original)]);
    }
    let (ty, sizes) = (this.result_type(op), this.result_sizes(op, &dynamic)?);
    Some(vec![this.allocate(ty, &sizes, Contents::Fresh)])
}

fn materialize_in_destination(this: &mut Importer, op: Operation) -> Imported {
    // The verifier asks for it exactly if the destination is a memref.
    this.account_for(op, &["writable"]);
    let target = this.writable(this.operand(op, 1));
    let mut source = this.operand(op, 0);
    if !this.buffer_type(target).by_value {
        this.share(target, source, Sharing::Materialized);
    }
    // With `restrict`, a tensor that lies in the destination lies nowhere else, and has its shape.
    let is_restricted = |memref: &Value| this.restricted.iter().any(|it| it.memref == *memref);
    let memrefs = || this.known.memrefs.values();
    if memrefs().contains(&target) && memrefs().all(is_restricted) {
        source = detached(this, source);
    }
    restrict(this, op, target);
    memref::copy_whole(this, source, target)?;
    Some(this.updated(&[target]))
}

/// Frees each allocation that is owned and not retained, once.
fn dealloc(this: &mut Importer, op: Operation) -> Imported {
    let [memrefs, conditions, retained] = this.segments(op)?;
    let mut owned = Vec::from_iter(memrefs.into_iter().zip(conditions));
    owned.retain(|&(_, condition)| this.truth(condition).as_constant() != Some(false));
    let (no, plain) = (this.integer(0, Scalar::BOOL), Flags::empty());
    let is_among = |this: &mut Importer, memref: Value, owners: &[(Value, Value)]| {
        owners.iter().fold(no, |any, &(other, condition)| match same(this, [memref, other]) {
            Some(same) => {
                let owns = this.binary(Op::And, plain, same, condition);
                this.binary(Op::Or, plain, any, owns)
            }
            None => any,
        })
    };
    let ownership = retained.iter().map(|&memref| is_among(this, memref, &owned)).collect();
    let yes = this.integer(1, Scalar::BOOL);
    let mut settled = Vec::from_iter(retained.into_iter().map(|memref| (memref, yes)));
    let mut due = Vec::new();
    for (memref, condition) in owned {
        let is_settled = is_among(this, memref, &settled);
        due.push((memref, Cond::all([this.truth(condition), !this.truth(is_settled)])));
        settled.push((memref, condition));
    }
    for (memref, is_due) in due {
        let buffer = memref::base_buffer(this, memref);
        this.when(is_due, |this| this.emit(Kind::Free { buffer, owed: true }, &[]))?;
    }
    Some(ownership)
}

/// Whether two memrefs lie in one allocation, or `None` if the text shows that they do not.
fn same(this: &mut Importer, memrefs: [Value; 2]) -> Option<Value> {
    if this.bottom(memrefs[0]) == this.bottom(memrefs[1]) {
        return Some(this.integer(1, Scalar::BOOL));
    }
    let is_borrowed = memrefs.iter().any(|&it| this.known.borrowed.contains(&this.bottom(it)));
    (is_borrowed || !this.are_apart(memrefs, false))
        .then(|| this.define(Kind::Same(memrefs), Type::Scalar(Scalar::BOOL)))
}
