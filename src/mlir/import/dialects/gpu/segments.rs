//! Takes the code of a thread apart, so that it can be run a piece at a time.
//!
//! A *segment* is a run of ops without a barrier in it. What a thread needs in a later segment is
//! computed again, or kept in a *slab*, which is a buffer with a part for each thread.

use super::launch::{Argument, THREADS, block_sizes, id};
use crate::mlir::{api::Address, import::dialects::prelude::*};
use rustc_hash::{FxHashMap, FxHashSet};

/// A part of a block that has barriers.
pub enum Node<'a> {
    Run(Segment<'a>),
    Barrier,
    /// An `all_reduce`, the slab of its operands, and the cell for its result.
    Reduce(Operation<'a>, Value, Value),
    For(Operation<'a>, Vec<Node<'a>>),
    If(Operation<'a>, [Vec<Node<'a>>; 2]),
}

pub struct Segment<'a> {
    ops: Vec<Operation<'a>>,
    /// Values that it stores at its end, each with its slab.
    saves: Vec<(api::Value<'a>, Value)>,
}

/// How a segment comes by a value. Any other is the same in all threads, and in scope as it is.
#[derive(Clone, Copy)]
enum Source<'a> {
    Id(usize),
    /// A pure op on ids and on what all threads share.
    Recomputed(Operation<'a>),
    /// A memref that is the thread's part of a slab.
    Private(Value),
    /// A scalar or a vector in a slab.
    Kept(Value),
    /// A scalar in one cell for all threads.
    Shared(Value),
    /// Only its own segment uses it.
    Local,
}

#[derive(Default)]
pub struct Sources<'a> {
    of: FxHashMap<Address, Source<'a>>,
    /// The values that may differ between the threads of a block.
    varying: FxHashSet<Address>,
}

/// Whether threads wait for each other in an op.
pub fn synchronizes(op: Operation) -> bool {
    op.walk().any(|op| op.is("gpu.barrier") || op.is("gpu.all_reduce"))
}

/// Allocates the slabs, and emits nothing else.
pub fn plan<'a>(
    this: &mut Importer,
    code: Region<'a>,
    arguments: &[Argument],
) -> Option<(Sources<'a>, Vec<Node<'a>>)> {
    let (entry, mut sources) = (code.blocks().exactly_one().ok()?, Sources::default());
    for (name, argument) in entry.arguments().zip(arguments) {
        match *argument {
            Argument::Uniform(value) => this.bind([name], &[value]),
            Argument::Id(axis) => sources.note(name, Source::Id(axis)),
            Argument::Workgroup(ty) | Argument::Private(ty) => {
                sources.note(name, Source::Private(slab(this, ty)?))
            }
        }
    }
    let nodes = sources.block(this, entry, &[])?;
    Some((sources, nodes))
}

impl<'a> Sources<'a> {
    /// Imports a segment for the present thread.
    pub fn run(&self, this: &mut Importer, Segment { ops, saves }: &Segment<'a>) -> Option<()> {
        let mut at_hand = ops.iter().flat_map(|op| op.results()).map(api::Value::address).collect();
        let operands = ops.iter().flat_map(|op| op.walk()).flat_map(Operation::operands);
        let mut needed = operands.chain(saves.iter().map(|(value, _)| *value));
        needed.try_for_each(|value| self.restore(this, value, &mut at_hand))?;
        ops.iter().try_for_each(|&op| this.import_op(op))?;
        let thread = thread(this)?;
        saves.iter().try_for_each(|&(value, slab)| {
            this.copy(this.value(value), slab, |cell| [&thread, cell].concat())
        })
    }

    /// A value that is the same in all threads, as a condition or a bound round a barrier must be.
    pub fn uniform(&self, this: &mut Importer, value: api::Value<'a>) -> Option<Value> {
        (!self.varying.contains(&value.address())).then_some(())?;
        self.restore(this, value, &mut FxHashSet::default())?;
        Some(this.value(value))
    }

    /// What the block yields goes to the slabs `results`.
    fn block(
        &mut self,
        this: &mut Importer,
        block: api::Block<'a>,
        results: &[Value],
    ) -> Option<Vec<Node<'a>>> {
        let terminator = block.terminator().filter(|it| it.successors().len() == 0)?;
        let (mut nodes, mut ops) = (Vec::new(), Vec::new());
        for op in block.operations().filter(|&op| op != terminator) {
            if synchronizes(op) {
                this.blame(op);
                let slabs = op
                    .results()
                    .map(|result| slab(this, result.ty()))
                    .collect::<Option<Vec<_>>>()?;
                // An `if` has one operand, its condition, and a loop ends with what it carries.
                let carried = op.operands().skip(op.operands().len().saturating_sub(slabs.len()));
                let saves =
                    carried.filter(|_| !op.is("scf.if")).zip(slabs.iter().copied()).collect();
                nodes.extend(self.segment(this, std::mem::take(&mut ops), saves)?);
                nodes.push(with_stack(|| self.node(this, op, &slabs))?);
            } else if self.place(this, op)? {
                ops.push(op);
            }
        }
        nodes.extend(self.segment(
            this,
            ops,
            terminator.operands().zip(results.iter().copied()).collect(),
        )?);
        Some(nodes)
    }

    fn node(
        &mut self,
        this: &mut Importer,
        op: Operation<'a>,
        slabs: &[Value],
    ) -> Option<Node<'a>> {
        let node = match &*op.name() {
            "gpu.barrier" => Node::Barrier,
            "gpu.all_reduce" => {
                let cell = buffer(this, this.result_element(op)?, &[], Contents::Poison);
                self.of.insert(op.result(0).address(), Source::Shared(cell));
                return Some(Node::Reduce(op, slabs[0], cell));
            }
            "scf.for" => {
                let body = op.region(0).entry()?;
                self.keep(body.arguments().skip(1), slabs)?;
                Node::For(op, self.block(this, body, slabs)?)
            }
            "scf.if" => {
                let mut arm = |at| {
                    op.region(at)
                        .entry()
                        .map_or(Some(Vec::new()), |arm| self.block(this, arm, slabs))
                };
                Node::If(op, [arm(0)?, arm(1)?])
            }
            _ => return None,
        };
        self.keep(op.results(), slabs)?;
        this.reading(op, |_| Some(node))
    }

    /// Finds the sources of the results of an op, and says whether it is left for its segment.
    fn place(&mut self, this: &mut Importer, op: Operation<'a>) -> Option<bool> {
        // In a loop, each round would need fresh memory.
        if op.is("memref.alloca") && !op.parent()?.name().starts_with("scf.") {
            self.note(op.result(0), Source::Private(slab(this, op.result(0).ty())?));
            return this.reading(op, |_| Some(false));
        }
        let is_data = |it: api::Value| {
            matches!(self.of.get(&it.address()), Some(Source::Kept(_) | Source::Local))
        };
        let is_function = op.is_pure() && op.regions().len() == 0 && !op.is("llvm.freeze");
        let source = if is_function && !op.operands().any(is_data) {
            Source::Recomputed(op)
        } else {
            Source::Local
        };
        op.results().for_each(|result| self.note(result, source));
        Some(true)
    }

    fn note(&mut self, value: api::Value<'a>, source: Source<'a>) {
        let varies = match source {
            Source::Recomputed(op) if !op.is("gpu.thread_id") && !op.is("gpu.global_id") => {
                op.operands().any(|it| self.varying.contains(&it.address()))
            }
            _ => true,
        };
        self.varying.extend(varies.then_some(value.address()));
        self.of.insert(value.address(), source);
    }

    fn keep(
        &mut self,
        values: impl Iterator<Item = api::Value<'a>>,
        slabs: &[Value],
    ) -> Option<()> {
        for (value, &slab) in values.zip(slabs) {
            // A slab holds the cells of a memref, and not which memref it is.
            (!value.ty().is_mem_ref()).then_some(())?;
            self.note(value, Source::Kept(slab));
        }
        Some(())
    }

    /// It is left out if it would do nothing.
    fn segment(
        &mut self,
        this: &mut Importer,
        ops: Vec<Operation<'a>>,
        mut saves: Vec<(api::Value<'a>, Value)>,
    ) -> Option<Option<Node<'a>>> {
        let own = FxHashSet::from_iter(ops.iter().flat_map(|op| op.walk()).map(Operation::address));
        for value in ops.iter().flat_map(|op| op.results()) {
            let outlives = value.users().any(|user| !own.contains(&user.address()));
            if outlives && matches!(self.of[&value.address()], Source::Local) {
                let slab = slab(this, value.ty())?;
                self.keep([value].into_iter(), &[slab])?;
                saves.push((value, slab));
            }
        }
        Some((ops.len() + saves.len() > 0).then_some(Node::Run(Segment { ops, saves })))
    }

    /// Brings a value of an earlier segment into scope.
    fn restore(
        &self,
        this: &mut Importer,
        name: api::Value<'a>,
        at_hand: &mut FxHashSet<Address>,
    ) -> Option<()> {
        let Some(&source) = self.of.get(&name.address()).filter(|_| at_hand.insert(name.address()))
        else {
            return Some(());
        };
        let ty = this.import_type(name.ty());
        let shape = ty.buffer().map_or(Vec::new(), |ty| ty.shape.clone());
        let value = match source {
            Source::Local => return Some(()),
            Source::Id(axis) => id(this, axis)?,
            Source::Recomputed(op) => {
                op.operands().try_for_each(|it| with_stack(|| self.restore(this, it, at_hand)))?;
                return this.import_op(op);
            }
            Source::Shared(cell) => this.load(cell, &[]),
            Source::Kept(slab) if ty.scalar().is_some() => this.load(slab, &thread(this)?),
            Source::Kept(slab) => {
                let (sizes, thread) = (this.fill_gaps(&shape, &[])?, thread(this)?);
                let vector = this.blank(ty, &sizes);
                this.for_each(&sizes, |this, cell| {
                    this.move_cell(slab, &[&thread, cell].concat(), vector, cell);
                    Some(())
                })?;
                vector
            }
            Source::Private(slab) => {
                let (sizes, thread) = (this.fill_gaps(&shape, &[])?, thread(this)?);
                this.define_view(slab, ty, &sizes, |cell| [&thread, cell].concat(), Extent::Part)
            }
        };
        this.bind([name], &[value]);
        Some(())
    }
}

/// The subscripts of the present thread's part of a slab.
pub fn thread(this: &Importer) -> Option<Vec<Expr>> {
    (THREADS..THREADS + 3).map(|axis| this.launch.as_ref()?.id(axis)).collect()
}

/// A buffer with room for one value of a type, or one memref, in each thread.
fn slab(this: &mut Importer, stated: api::Type) -> Option<Value> {
    (!stated.is_mem_ref() || stated.has_identity_layout()).then_some(())?;
    let ty = this.import_type(stated);
    let part = this.fill_gaps(ty.buffer().map_or(&[], |ty| &ty.shape), &[])?;
    let contents = if stated.is_mem_ref() { Contents::Fresh } else { Contents::Poison };
    Some(buffer(this, ty.element()?, &[block_sizes(this), part].concat(), contents))
}

fn buffer(this: &mut Importer, element: Scalar, sizes: &[Expr], contents: Contents) -> Value {
    let shape = shape_of(sizes);
    let ty = Type::Buffer(
        BufferType { element, shape, by_value: false, layout: None, space: None }.into(),
    );
    let (storage, alignment) = (Storage::Stack, None);
    let buffer =
        this.define_buffer(ty, sizes, |sizes| Kind::Alloc { sizes, storage, contents, alignment });
    this.known.allocations.insert(buffer);
    buffer
}
