//! Launches, and kernels.
//!
//! A kernel is imported as a function that is a whole launch, and that takes the six sizes after
//! its own arguments. So its check sees the races between its threads, and `launch_func` is a call.

use super::{phases, segments::synchronizes};
use crate::mlir::import::{
    dialects::{self, cf, prelude::*},
    layout::is_one_to_one,
    signature,
};
use rustc_hash::FxHashSet;

/// Where the axes of the grid and those of a block begin among the six of a launch.
pub const BLOCKS: usize = 0;
pub const THREADS: usize = 3;

/// The names of the arguments that a kernel gains.
const LAUNCH_SIZES: [&str; 6] =
    ["%grid_dim_x", "%grid_dim_y", "%grid_dim_z", "%block_dim_x", "%block_dim_y", "%block_dim_z"];
const AXES: [&str; 6] = ["block x", "block y", "block z", "thread x", "thread y", "thread z"];

const WORKGROUP: [&str; 2] = ["workgroup", "3"];
const PRIVATE: [&str; 2] = ["private", "5"];

/// The launch that is being imported.
pub struct Launch {
    pub sizes: Vec<Expr>,
    /// Those of the block, and inside a thread those of the thread too.
    ids: Vec<Expr>,
}

/// What each thread runs.
pub struct Code<'a> {
    pub region: Region<'a>,
    /// What the arguments of its first block are.
    pub arguments: Vec<Argument<'a>>,
}

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// The same in all threads of a block.
    Uniform(Value),
    /// A position among the six ids.
    Id(usize),
    Workgroup(api::Type<'a>),
    Private(api::Type<'a>),
}

impl Launch {
    pub fn id(&self, axis: usize) -> Option<Expr> {
        self.ids.get(axis).cloned()
    }

    pub fn global_id(&self, axis: usize) -> Option<Expr> {
        let before = self.id(BLOCKS + axis)? * self.sizes[THREADS + axis].clone();
        Some(before + self.id(THREADS + axis)?)
    }
}

pub fn is_kernel(op: Operation) -> bool {
    op.is("gpu.func") && op.attribute("gpu.kernel").is_some()
}

pub fn launch(this: &mut Importer, op: Operation) -> Imported {
    // They only name what outlining makes.
    this.account_for(op, &["module", "function"]);
    // No op that has semantics can reach the dynamic shared memory.
    let [tokens, sizes @ .., cluster, _, _, _] = this.segments::<11>(op)?;
    (tokens.is_empty() && cluster.is_empty() && op.results().len() == 0).then_some(())?;
    let sizes = sizes.concat();
    let ids = (0..AXES.len()).map(Argument::Id);
    let arguments = ids.chain(sizes.iter().copied().map(Argument::Uniform)).collect();
    let imported = run(this, this.exprs(&sizes), Code::of(op, arguments)?);
    this.blame(op);
    imported
}

pub fn launch_func(this: &mut Importer, op: Operation) -> Imported {
    let [tokens, sizes @ .., cluster, _, _, _, mut arguments, queue] = this.segments::<13>(op)?;
    let is_plain = [tokens, cluster, queue].iter().all(Vec::is_empty) && op.results().len() == 0;
    // Reads like `module::@kernel`. A name in quotes could not be taken apart again.
    let kernel = this.attribute(op, "kernel")?.text();
    let callee = kernel.strip_prefix('@').filter(|name| is_plain && !name.contains('"'))?.into();
    let sizes = sizes.concat().into_iter().map(|size| this.resize(size, Op::ExtS, Scalar::Index));
    arguments.extend(sizes);
    this.emit(Kind::Call { callee, arguments, library: None }, &[]);
    Some(Vec::new())
}

/// Imports the body of a kernel, and adds the sizes of the launch to its `parameters` and their `names`.
pub fn kernel(
    this: &mut Importer,
    op: Operation,
    parameters: &mut Vec<Value>,
    names: &mut Vec<Name>,
) -> Imported {
    // The check of a caller would not look at them.
    let marks = ["arg_attrs", "workgroup_attrib_attrs", "private_attrib_attrs"];
    let mut marks = marks.iter().flat_map(|name| op.inherent(name)?.elements()).flatten();
    marks.all(|it| it.entries().is_some_and(|mut all| all.next().is_none())).then_some(())?;
    op.inherent("known_cluster_size").is_none().then_some(())?;
    signature::types(op).filter(|[_, results]| results.is_empty())?;

    let code = Code::of(op, parameters.iter().copied().map(Argument::Uniform).collect())?;
    names.splice(parameters.len().., LAUNCH_SIZES.map(Name::from));
    let mut sizes = Vec::new();
    for name in ["known_grid_size", "known_block_size"] {
        let known = op.inherent(name).and_then(Attribute::integers);
        for axis in 0..3 {
            parameters.push(this.fresh(Type::INDEX));
            let given = Expr::leaf(parameters[parameters.len() - 1]);
            let size = known.as_ref().map_or(given.clone(), |known| Expr::constant(known[axis]));
            this.require(given.equals(size.clone()), "a launch of other sizes than the known ones");
            sizes.push(size);
        }
    }
    run(this, sizes, code)
}

impl<'a> Code<'a> {
    /// The memory that the op declares comes after the given `arguments`.
    fn of(op: Operation<'a>, mut arguments: Vec<Argument<'a>>) -> Option<Code<'a>> {
        let shared = op.attribute("workgroup_attributions").map_or(Some(0), Attribute::integer)?;
        let declared = op.region(0).entry()?.arguments().skip(arguments.len());
        arguments.extend(declared.zip(0..).map(|(memory, position)| match position < shared {
            true => Argument::Workgroup(memory.ty()),
            false => Argument::Private(memory.ty()),
        }));
        Some(Code { region: op.region(0), arguments })
    }

    fn ops(&self) -> impl Iterator<Item = Operation<'a>> {
        self.region.blocks().flat_map(api::Block::operations)
    }

    /// An op that makes or is given a memref of which each block or each thread has its own, other
    /// than the memory that is declared and what a thread allocates for itself.
    fn stray_memory(&self) -> Option<Operation<'a>> {
        let ops = self.ops().flat_map(Operation::walk).collect_vec();
        let inner = ops.iter().flat_map(|op| op.regions()).flat_map(Region::blocks);
        let declared = self.region.entry()?.arguments().zip(&self.arguments);
        let declared =
            declared.filter(|(_, it)| !matches!(it, Argument::Uniform(_))).map(|(it, _)| it);
        let blocks = inner.chain(self.region.blocks().skip(1));
        let own =
            ops.iter().flat_map(|op| op.results()).chain(blocks.flat_map(api::Block::arguments));
        let own = FxHashSet::from_iter(own.chain(declared));
        let is_local = |value: api::Value| is_in(value, WORKGROUP) || is_in(value, PRIVATE);
        ops.into_iter().find(|op| {
            let is_view = op.operands().any(|it| it.ty().is_mem_ref()) && op.is_pure()
                || op.regions().len() > 0;
            let is_stray =
                |it| is_local(it) && !is_view && !(op.is("memref.alloca") && is_in(it, PRIVATE));
            op.results().any(is_stray) || op.operands().any(|it| is_local(it) && !own.contains(&it))
        })
    }
}

/// Whether a memref lies in a memory space, given by its name or by the number that devices have for it.
fn is_in(memref: api::Value, [name, number]: [&str; 2]) -> bool {
    let space = memref.ty().memory_space().map(|space| space.text().to_lowercase());
    space.is_some_and(|space| space.contains(name) || space.split(' ').next() == Some(number))
}

/// An op without semantics might tell the threads apart or make them wait for each other, and so
/// might a callee. With one in it, the whole launch has none.
fn run(this: &mut Importer, sizes: Vec<Expr>, code: Code) -> Imported {
    let unknown = code.ops().flat_map(Operation::walk).find(|&op| dialects::rule(op).is_none());
    if let Some(op) = unknown.or_else(|| code.stray_memory()) {
        this.blame(op);
        return None;
    }
    this.launch.is_none().then_some(())?;
    // A device refuses an empty launch, and MLIR takes each size to fit in 32 bits.
    let is_usual = sizes.iter().map(|size| (size.clone() - 1).within(u32::MAX as i128));
    this.note_ambiguity(Ambiguity::Defined(Cond::all(is_usual)));
    let (start, is_split) = (this.statements.len(), code.ops().any(synchronizes));
    this.launch = Some(Launch { sizes, ids: Vec::new() });
    let imported = each(this, BLOCKS, &[], &mut |this, _| block(this, &code, is_split));
    this.launch = None;

    let mut culprit = None;
    for statement in &this.statements[start..] {
        statement.walk(&mut |inner| match &inner.kind {
            Kind::Opaque(it) if it.effects == Effects::None && !it.identity.contains("gpu.") => {}
            // Splitting moves pure ops, whose preconditions an assert may be there to guard.
            Kind::Opaque(it) if it.effects == Effects::Stops && !is_split => {}
            Kind::Opaque(_) | Kind::Call { .. } => _ = culprit.get_or_insert(inner.origin.clone()),
            _ => {}
        });
    }
    let Some(culprit) = culprit else { return imported };
    this.origin = culprit;
    None
}

fn block(this: &mut Importer, code: &Code, is_split: bool) -> Imported {
    let mut arguments = code.arguments.clone();
    for argument in &mut arguments {
        *argument = match *argument {
            Argument::Id(axis) if axis < THREADS => Argument::Uniform(id(this, axis)?),
            Argument::Workgroup(ty) => Argument::Uniform(allocate(this, ty)?),
            other => other,
        };
    }
    if is_split {
        let has_threads = Cond::all(block_sizes(this).into_iter().map(|size| size.at_least(1)));
        return this.branch(has_threads, &mut |this, has_threads| match has_threads {
            true => phases::import(this, code.region, &arguments).map(|()| Vec::new()),
            false => Some(Vec::new()),
        });
    }
    each(this, THREADS, &[], &mut |this, _| {
        let values = arguments.iter().map(|argument| match *argument {
            Argument::Uniform(value) => Some(value),
            Argument::Id(axis) => id(this, axis),
            Argument::Workgroup(ty) | Argument::Private(ty) => allocate(this, ty),
        });
        let values = values.collect::<Option<Vec<_>>>()?;
        with_stack(|| cf::import_graph(this, code.region, &values, &[]))
    })
}

/// A parallel nest over the blocks of the grid, or over the threads of a block. An axis of size one
/// gets no loop, so the nest is that of the `scf.parallel` that was mapped to it.
pub fn each(
    this: &mut Importer,
    level: usize,
    initial: &[Value],
    body: &mut dyn FnMut(&mut Importer, &[Value]) -> Imported,
) -> Imported {
    along(this, level..level + 3, initial, body)
}

fn along(
    this: &mut Importer,
    mut axes: std::ops::Range<usize>,
    initial: &[Value],
    body: &mut dyn FnMut(&mut Importer, &[Value]) -> Imported,
) -> Imported {
    let Some(axis) = axes.next() else { return body(this, initial) };
    let (size, origin) = (this.launch.as_ref()?.sizes[axis].clone(), this.origin.clone());
    let mut at = |this: &mut Importer, id, carried: &[Value]| {
        this.launch.as_mut()?.ids.push(id);
        let results = along(this, axes.clone(), carried, body)?;
        this.launch.as_mut()?.ids.pop();
        this.origin = origin.clone();
        Some(results)
    };
    if size == 1.into() {
        return at(this, 0.into(), initial);
    }
    let range = Range { order: Order::Parallel, ..Range::up_to(size) };
    let results =
        this.nest(&[range], initial, &mut |this, id, sums| at(this, id[0].into(), sums))?;
    if let Some(Statement { kind: Kind::For(counted), .. }) = this.statements.last_mut() {
        counted.counts = Some(AXES[axis]);
    }
    Some(results)
}

pub fn id(this: &mut Importer, axis: usize) -> Option<Value> {
    let id = this.launch.as_ref()?.id(axis)?;
    Some(this.materialize(&id, Scalar::Index))
}

pub fn block_sizes(this: &Importer) -> Vec<Expr> {
    this.launch.iter().flat_map(|launch| &launch.sizes[THREADS..]).cloned().collect()
}

/// The memory of one block or one thread.
fn allocate(this: &mut Importer, stated: api::Type) -> Option<Value> {
    let ty = this.import_type(stated);
    let sizes = this.fill_gaps(&ty.buffer().filter(|_| is_one_to_one(stated))?.shape, &[])?;
    let (storage, contents, alignment) = (Storage::Stack, Contents::Fresh, None);
    let buffer =
        this.define_buffer(ty, &sizes, |sizes| Kind::Alloc { sizes, storage, contents, alignment });
    this.note_allocation(buffer);
    this.known.allocations.insert(buffer);
    Some(buffer)
}
