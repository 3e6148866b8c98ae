//! The `gpu` dialect. A launch is a parallel nest over its blocks and their threads.

mod launch;
mod memory;
mod phases;
mod segments;

pub use launch::{Launch, is_kernel, kernel};

use super::prelude::*;
use launch::{BLOCKS, THREADS};

pub const OPS: Table = &[
    ("launch", Rule::Untyped(launch::launch)),
    ("launch_func", Rule::Untyped(launch::launch_func)),
    ("terminator", Rule::Part),
    ("return", Rule::Part),
    ("block_id", Rule::Typed(|this, op| id(this, op, |it, axis| it.id(BLOCKS + axis)))),
    ("thread_id", Rule::Typed(|this, op| id(this, op, |it, axis| it.id(THREADS + axis)))),
    ("global_id", Rule::Typed(|this, op| id(this, op, Launch::global_id))),
    ("grid_dim", Rule::Typed(|this, op| size(this, op, BLOCKS))),
    ("block_dim", Rule::Typed(|this, op| size(this, op, THREADS))),
    ("barrier", Rule::Part),
    ("all_reduce", Rule::Part),
    ("yield", Rule::Part),
    ("alloc", Rule::Memory(memory::alloc)),
    ("dealloc", Rule::Memory(memory::dealloc)),
    ("memcpy", Rule::Memory(memory::memcpy)),
    ("memset", Rule::Typed(memory::memset)),
];

fn id(this: &mut Importer, op: Operation, of: fn(&Launch, usize) -> Option<Expr>) -> Imported {
    let id = of(this.launch.as_ref()?, axis(this, op)?)?;
    require_bound(this, op, id.clone() + 1);
    Some(this.indices(&[id]))
}

fn size(this: &mut Importer, op: Operation, level: usize) -> Imported {
    let size = this.launch.as_ref()?.sizes[level + axis(this, op)?].clone();
    require_bound(this, op, size.clone());
    Some(this.indices(&[size]))
}

fn axis(this: &Importer, op: Operation) -> Option<usize> {
    let dimension = this.attribute(op, "dimension")?.text();
    ["#gpu<dim x>", "#gpu<dim y>", "#gpu<dim z>"].iter().position(|it| *it == dimension)
}

fn require_bound(this: &mut Importer, op: Operation, count: Expr) {
    if let Some(bound) = this.attribute(op, "upper_bound").and_then(Attribute::integer) {
        this.require(Expr::constant(bound).at_least(count), "the launch is past 'upper_bound'");
    }
}
