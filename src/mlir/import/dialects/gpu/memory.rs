//! The ops by which the host manages the memory of a device. None of them may be `async`.

use crate::mlir::import::dialects::{memref, prelude::*};

pub fn alloc(this: &mut Importer, op: Operation) -> Imported {
    let [tokens, dynamic, symbols] = this.segments(op)?;
    let is_shared = this.attribute(op, "hostShared").is_some();
    let is_plain = tokens.is_empty() && symbols.is_empty() && this.launch.is_none();
    (is_plain && stays_with_the_device(op.result(0), is_shared)).then_some(())?;
    let sizes = this.result_sizes(op, &dynamic)?;
    Some(vec![memref::allocate(this, op, &sizes, Storage::Heap, Contents::Fresh)?])
}

/// The core language has one kind of memory. So it can stand for that of a device only where the
/// host neither frees it as its own, nor touches it unless it `is_shared`.
fn stays_with_the_device(memref: api::Value, is_shared: bool) -> bool {
    memref.users().all(|user| match &*user.name() {
        "memref.cast" | "memref.subview" | "memref.collapse_shape" | "memref.expand_shape" => {
            with_stack(|| stays_with_the_device(user.result(0), is_shared))
        }
        "memref.dealloc" | "memref.realloc" => false,
        "gpu.launch_func" | "gpu.dealloc" | "gpu.memcpy" | "gpu.memset" | "memref.dim" => true,
        "memref.load" | "memref.store" | "memref.copy" | "affine.load" | "affine.store"
            if is_shared =>
        {
            true
        }
        _ => user.ancestors().any(|outer| outer.is("gpu.launch")),
    })
}

pub fn dealloc(this: &mut Importer, op: Operation) -> Imported {
    let buffer = this.operand(op, 0);
    op.operand(0).definition().filter(|it| it.is("gpu.alloc"))?;
    (this.launch.is_none() && this.known.allocations.contains(&buffer)).then_some(())?;
    this.emit(Kind::Free { buffer, owed: true }, &[]);
    Some(Vec::new())
}

pub fn memcpy(this: &mut Importer, op: Operation) -> Imported {
    takes_whole_blocks(this, op).then_some(())?;
    memref::copy_whole(this, this.operand(op, 1), this.operand(op, 0)).map(|()| Vec::new())
}

pub fn memset(this: &mut Importer, op: Operation) -> Imported {
    takes_whole_blocks(this, op).then_some(())?;
    let (buffer, value) = (this.operand(op, 0), this.operand(op, 1));
    let sizes = this.sizes(buffer);
    this.for_each(&sizes, |this, at| {
        this.store(buffer, at, value);
        Some(())
    })?;
    Some(Vec::new())
}

/// The lowerings go by a pointer and a count of bytes, whatever the layout.
fn takes_whole_blocks(this: &Importer, op: Operation) -> bool {
    let mut memrefs = op.operands().map(api::Value::ty).filter(|ty| ty.is_mem_ref());
    this.launch.is_none() && memrefs.all(|ty| ty.has_identity_layout())
}
