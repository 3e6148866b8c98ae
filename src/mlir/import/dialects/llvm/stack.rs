//! `stacksave` and `stackrestore`, which end the life of all that was put on the stack between them.

use super::slots;
use crate::mlir::import::dialects::prelude::*;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Stack {
    saved: FxHashMap<api::Address, Mark>,
    /// How many buffers, and how many ops without semantics, have taken room so far.
    pub buffers: usize,
    pub opaque_ops: usize,
    /// Some restore may end any buffer.
    is_lost: bool,
}

/// How far the import had got at a `stacksave`.
#[derive(Clone, Copy)]
struct Mark {
    slots: usize,
    buffers: usize,
    opaque_ops: usize,
    depth: usize,
    statements: usize,
}

impl Stack {
    /// Whether each buffer has the life that the core language gives it.
    pub fn is_followed(&self) -> bool {
        !self.is_lost || self.buffers == 0
    }
}

pub fn save(this: &mut Importer, op: Operation) -> Imported {
    let Stack { buffers, opaque_ops, .. } = this.lowered.stack;
    let (slots, depth, statements) =
        (this.lowered.slots.count(), this.depth, this.statements.len());
    let mark = Mark { slots, buffers, opaque_ops, depth, statements };
    this.lowered.stack.saved.insert(op.result(0).address(), mark);
    Some(vec![slots::undefined(this, op.result(0).ty())?])
}

pub fn restore(this: &mut Importer, op: Operation) -> Imported {
    let is_beside = op.operand(0).definition().is_some_and(|save| save.block() == op.block());
    let are_opaque = this.lowered.slots.are_opaque;
    let mark = this.lowered.stack.saved.get(&op.operand(0).address()).copied();
    let mark = mark.filter(|mark| is_beside || !are_opaque && mark.depth == this.depth);
    let Some(mark) = mark.filter(|mark| end_buffers(this, mark).is_some()) else {
        this.lowered.stack.is_lost = true;
        return None;
    };
    this.lowered.slots.truncate(mark.slots);
    if are_opaque || mark.opaque_ops != this.lowered.stack.opaque_ops {
        this.opaque(op, Effects::Any);
    }
    Some(Vec::new())
}

/// A buffer that ends before its function does is like one on the heap that nobody else must free.
/// Fails unless the present block has made each buffer since the mark.
fn end_buffers(this: &mut Importer, mark: &Mark) -> Option<()> {
    let mut ended = Vec::new();
    for statement in this.statements.get_mut(mark.statements..)? {
        if let Kind::Alloc { storage: storage @ Storage::Stack, .. } = &mut statement.kind {
            *storage = Storage::Heap;
            ended.push(statement.results[0]);
        }
    }
    (mark.buffers + ended.len() == this.lowered.stack.buffers).then_some(())?;
    this.lowered.stack.buffers = mark.buffers;
    ended.into_iter().for_each(|buffer| this.emit(Kind::Free { buffer, owed: false }, &[]));
    Some(())
}
