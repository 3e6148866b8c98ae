//! Turns MLIR into the core language.
//!
//! Each file of [`dialects`] has a table from op names to [`Rule`]s. A rule returns `None` for a
//! use of its op that it cannot express, and the op is then opaque like any other without a rule.
//! Nothing here runs a pass or a folder, because those are what is being checked.

mod attributes;
mod buffers;
mod builder;
mod dialects;
pub(super) mod layout;
mod opaque;
mod operands;
mod scalable;
mod scope;
mod shaped;
pub(super) mod signature;
mod single;
mod slices;
mod small;
mod strided;
mod sweep;
mod types;

pub use dialects::llvm::Convention;
pub(super) use dialects::{gpu::is_kernel, ml_program::is_extern};
pub use scope::{Scope, WRAPPER, convention};
pub use single::single;
pub(super) use types::core_type;

use super::api::{self, Address, Operation, prelude::*};
use crate::{
    ir::{self, Block, Expr, Flags, Name, Op, Origin, Reading, Scalar, Statement, Type, Value},
    limits::{Limit, MAX_NESTING, MAX_OPS, checkpoint},
};
use dialects::{gpu, llvm, ml_program};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{cell::RefCell, collections::BTreeMap, num::NonZeroU32, rc::Rc};
use types::buffer_type;

/// Why a function has no form in the core language.
#[derive(Clone, Debug)]
pub struct Unsupported {
    pub reason: Refusal,
    pub origin: Origin,
}

/// What import cannot turn into an opaque op.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    Limit(Limit),
    Terminator,
    /// It is a kernel, and the op has no semantics there.
    Kernel,
    /// It has an op that MLIR could not read.
    Unread,
    /// A lowered function takes or gives what is no value of its old signature.
    Pointer,
}

/// Imports a verified [function](signature::is_function) that has a body. Reads nothing outside `op`.
pub fn function(
    op: Operation,
    reading: Reading,
    scope: Scope,
) -> Result<ir::Function, Unsupported> {
    let (count, scope) = (count_ops(op)?, Rc::new(scope));
    let import = |has_opaque_slots| {
        let mut importer = Importer { reading, scope: scope.clone(), ..Importer::new(op) };
        importer.values.reserve(count);
        importer.lowered.slots.are_opaque = has_opaque_slots;
        importer.function(op)
    };
    let gave_up = || Unsupported { reason: Refusal::Pointer, origin: origin(op) };
    import(false)?.map_or_else(|| import(true)?.ok_or_else(gave_up), Ok)
}

/// Imports a global whose type and initial value can be read.
pub fn global(op: Operation) -> Option<ir::Global> {
    match &*op.name() {
        "llvm.mlir.global" => return llvm::global(op),
        "ml_program.global" => return ml_program::global(op),
        _ => {}
    }
    let ty = op.is("memref.global").then(|| op.inherent("type")?.as_type())??;
    layout::is_one_to_one(ty).then_some(())?;
    let initial = match op.inherent("initial_value").filter(|value| !value.is_unit()) {
        Some(value) => Some(api::elements::read(value)?),
        None => None,
    };
    Some(ir::Global { ty: buffer_type(ty)?, constant: op.inherent("constant").is_some(), initial })
}

/// The library function of this name that has these arguments and results.
pub fn library<'a>(
    name: &str,
    arguments: impl Iterator<Item = api::Type<'a>>,
    results: impl Iterator<Item = api::Type<'a>>,
) -> Option<ir::Library> {
    let is_float = |ty: api::Type| ty.scalar().is_some_and(Scalar::is_float) || ty.is_complex();
    let on_floats =
        results.exactly_one().is_ok_and(|result| arguments.chain([result]).all(is_float));
    ir::Library::of(name, on_floats)
}

/// The values of the results of an op or a block, or `None` if it cannot be expressed.
type Imported = Option<Vec<Value>>;

/// How an op is imported.
#[derive(Clone, Copy)]
enum Rule {
    /// One scalar op with the flags of the MLIR op, applied to each element.
    Scalar(Op),
    /// Scalar ops on the given elements of the operands, applied to each element.
    Lanes(fn(&mut Importer, Operation, &[Value]) -> Imported),
    /// An op whose operands and results all have types with semantics.
    Typed(fn(&mut Importer, Operation) -> Imported),
    /// Like `Typed`, for an op with a precondition that MLIR hoists all the same.
    Speculatable(fn(&mut Importer, Operation) -> Imported),
    /// Like `Typed`, but an element may be a vector or a complex number, whose axes then follow those
    /// of its buffer.
    Memory(fn(&mut Importer, Operation) -> Imported),
    /// Both `Speculatable` and `Memory`.
    Moves(fn(&mut Importer, Operation) -> Imported),
    /// An op that only passes values on, so that their types may be opaque.
    Untyped(fn(&mut Importer, Operation) -> Imported),
    /// An op that the rule of the op around it reads, such as a terminator.
    Part,
}

/// The state of the import of one function.
struct Importer {
    types: Vec<Type>,
    values: FxHashMap<Address, Value>,
    /// The scalar constants, which stand once at the start of the function.
    prologue: Vec<Statement>,
    /// The block that is being built, and how many blocks are around it.
    statements: Vec<Statement>,
    depth: usize,
    /// The op that is being imported.
    origin: Origin,
    speculatable: Option<NonZeroU32>,
    /// How many ops so far are speculatable.
    speculations: u32,
    /// The attributes that have been read of the ops that are being imported.
    read: RefCell<Vec<(Address, &'static str)>>,
    /// The limit that was passed. After it no op is imported, not even as an opaque one.
    refusal: Option<Unsupported>,
    /// The iteration of the innermost linalg op, for `linalg.index`.
    iteration: Vec<Expr>,
    launch: Option<gpu::Launch>,
    promises: ir::Promises,
    /// The memrefs that ops with `restrict` name.
    restricted: Vec<ir::Promised>,
    reading: Reading,
    /// See [`ir::Function::target_reading`].
    target_reading: Reading,
    /// Some layout is not known, and has been described all the same.
    has_anchors: bool,
    scope: Rc<Scope>,
    lowered: llvm::Lowered,
    atomics: ir::Atomics,
    known: Known,
    cache: Cache,
}

/// What the definition of a value says about it. All of it is in scope wherever the value is.
#[derive(Default)]
struct Known {
    /// The signed value of an integer constant of at most 64 bits.
    integers: FxHashMap<Value, i64>,
    sizes: FxHashMap<Value, Vec<Expr>>,
    layouts: FxHashMap<Value, layout::Layout>,
    /// The arguments and globals among the bases of layouts, and whether an op reaches each.
    shared: FxHashMap<Value, bool>,
    /// The buffer under a view.
    bottoms: FxHashMap<Value, Value>,
    allocations: FxHashSet<Value>,
    /// Those that only stand for the memory under a tensor.
    borrowed: FxHashSet<Value>,
    globals: FxHashSet<Value>,
    /// The bounds of a mask that is set in a box at the origin.
    masks: FxHashMap<Value, Vec<Expr>>,
    /// The memref that a tensor was made from.
    memrefs: FxHashMap<Value, Value>,
    /// The sum or product that an `index` is, where that is needed, and the anchor of a base buffer.
    steps: FxHashMap<Value, Expr>,
    anchors: FxHashMap<Value, strided::Anchor>,
    /// The offsets and strides that stand for parts of layouts which are not known.
    unknowns: FxHashSet<Value>,
    /// The slices of tensors that are updated in place.
    parts: FxHashMap<Value, slices::Part>,
    /// See [`ir::Function::ranked`].
    ranked: BTreeMap<Value, Value>,
}

/// MLIR keeps each name, type and attribute once, so each is read once.
#[derive(Default)]
struct Cache {
    /// The name of a kind of op, its rule, and whether it takes its memrefs to be distinct.
    rules: FxHashMap<Address, (Name, Option<Rule>, bool)>,
    types: RefCell<FxHashMap<Address, Type>>,
    flags: FxHashMap<Address, Flags>,
    attributes: FxHashMap<Address, Name>,
    constants: FxHashMap<(ir::Bits, Scalar), Value>,
    vscale: Option<Value>,
    /// The offset and each stride of an argument, where its type does not state them.
    numbers: FxHashMap<(Value, usize), Value>,
}

impl Importer {
    fn new(function: Operation) -> Importer {
        Importer {
            types: Vec::new(),
            values: FxHashMap::default(),
            prologue: Vec::new(),
            statements: Vec::new(),
            depth: 0,
            origin: origin(function),
            speculatable: None,
            speculations: 0,
            read: RefCell::default(),
            refusal: None,
            iteration: Vec::new(),
            launch: None,
            promises: ir::Promises::default(),
            restricted: Vec::new(),
            reading: Reading::Exact,
            target_reading: Reading::Cautious,
            has_anchors: false,
            scope: Rc::default(),
            lowered: llvm::Lowered::default(),
            atomics: ir::Atomics::Absent,
            known: Known::default(),
            cache: Cache::default(),
        }
    }

    /// `None` if a slot cannot be followed.
    fn function(mut self, op: Operation) -> Result<Option<ir::Function>, Unsupported> {
        let (entry, scope) =
            (op.region(0).entry().expect("the function has a body"), self.scope.clone());
        let [arguments, results] = match &scope.own {
            Some(own) => [&own.arguments, &own.results]
                .map(|types| types.iter().map(|ty| ty.core.clone()).collect_vec()),
            None => signature::types(op)
                .unwrap_or_default()
                .map(|types| types.into_iter().map(|ty| self.import_type(ty)).collect()),
        };
        let mut parameters = Vec::from_iter(arguments.into_iter().map(|ty| self.fresh(ty)));
        for &parameter in &parameters {
            self.note_shared(parameter);
            // Strides are matched by their text, so each size needs one name.
            if self.reading > Reading::Exact {
                let sizes = self.sizes(parameter);
                self.known.sizes.insert(parameter, sizes);
            }
        }
        let arguments = match &scope.own {
            Some(own) => llvm::enter(&mut self, entry, own, &parameters)
                .or_else(|| self.give_up(Refusal::Pointer)),
            None => {
                self.promises.noalias.extend(signature::unaliased(op).map(|at| parameters[at]));
                Some(parameters.clone())
            }
        };
        let mut argument_names = signature::names(entry);
        let yields = arguments.and_then(|arguments| match is_kernel(op) {
            true => gpu::kernel(&mut self, op, &mut parameters, &mut argument_names),
            false => dialects::import_graph(&mut self, op.region(0), &arguments, &results),
        });
        let Some(yields) = yields else {
            let reason = if is_kernel(op) { Refusal::Kernel } else { Refusal::Terminator };
            return Err(self.refusal.unwrap_or(Unsupported { reason, origin: self.origin }));
        };
        if !self.lowered.stack.is_followed() {
            return Err(Unsupported { reason: Refusal::Pointer, origin: origin(op) });
        }
        self.prologue.append(&mut self.statements);
        let mut body = Block { parameters, statements: std::mem::take(&mut self.prologue), yields };
        if self.lowered.is_used() || self.has_anchors {
            let used = self.sweep(&mut body);
            if self.lowered.slots.undefined.iter().any(|slot| used[slot.0 as usize]) {
                return Ok(None);
            }
        }
        self.promises.apart.push(self.restricted);
        let reached = |parameter| self.known.shared.get(parameter) == Some(&true);
        Ok(Some(ir::Function {
            takes_whole: body.parameters.iter().positions(reached).collect(),
            name: op.symbol().unwrap_or_default().into(),
            origin: origin(op),
            argument_names,
            body,
            types: self.types,
            promises: self.promises,
            ranked: self.known.ranked,
            target_reading: self.target_reading,
            atomics: self.atomics,
        }))
    }

    /// Imports the ops of a region of one block here, and gives what its terminator passes on.
    fn inline(&mut self, region: api::Region, arguments: &[Value]) -> Imported {
        let terminator = self.import_block(region.entry()?, arguments)?;
        Some(self.operands(terminator))
    }

    /// Imports all but the terminator, and gives that.
    fn import_block<'a>(
        &mut self,
        block: api::Block<'a>,
        arguments: &[Value],
    ) -> Option<Operation<'a>> {
        self.bind(block.arguments(), arguments);
        let mut ops = block.operations();
        let mut last = ops.next()?;
        for next in ops {
            self.import_op(std::mem::replace(&mut last, next))?;
        }
        // The attributes of a jump are read where it is followed.
        if last.successors().len() > 0 { Some(last) } else { self.reading(last, |_| Some(last)) }
    }

    fn import_op(&mut self, op: Operation) -> Option<()> {
        checkpoint();
        let look_up = || (op.name().into(), dialects::rule(op), dialects::assumes_distinct(op));
        let (name, rule, assumes_distinct) =
            self.cache.rules.entry(op.kind()).or_insert_with(look_up).clone();
        let origin = Origin { op: name, location: op.location().into() };
        let outer = (std::mem::replace(&mut self.origin, origin), self.speculatable.take());
        let start = self.statements.len();
        let results = match rule.and_then(|rule| self.reading(op, |this| this.apply(rule, op))) {
            _ if self.refusal.is_some() => return None,
            Some(results) => results,
            None => {
                self.statements.truncate(start);
                self.speculatable = None;
                self.opaque(op, if op.is_pure() { ir::Effects::None } else { ir::Effects::Any })
            }
        };
        if assumes_distinct {
            let memrefs = op.operands().filter(|operand| operand.ty().is_mem_ref());
            self.promises.unaliased.extend(memrefs.map(|memref| self.values[&memref.address()]));
        }
        debug_assert_eq!(results.len(), op.results().len());
        self.bind(op.results(), &results);
        (self.origin, self.speculatable) = outer;
        Some(())
    }

    fn apply(&mut self, rule: Rule, op: Operation) -> Imported {
        match rule {
            Rule::Untyped(import) => import(self, op),
            Rule::Part => None,
            _ if self.lacks_a_type(op, matches!(rule, Rule::Memory(_) | Rule::Moves(_))) => None,
            Rule::Typed(import) | Rule::Memory(import) => import(self, op),
            Rule::Speculatable(import) | Rule::Moves(import) => {
                self.speculate();
                import(self, op)
            }
            Rule::Lanes(import) => self.lanewise(op, |this, lanes| import(this, op, lanes)),
            Rule::Scalar(scalar) => self.lanewise(op, |this, lanes| this.lane(op, scalar, lanes)),
        }
    }

    fn bind<'a>(&mut self, names: impl IntoIterator<Item = api::Value<'a>>, values: &[Value]) {
        for (name, &value) in names.into_iter().zip(values) {
            let value = llvm::adopt(self, value, name.ty());
            self.note_scaled(value, name.ty());
            self.values.insert(name.address(), value);
        }
    }

    /// Makes `op` the origin of what is emitted next.
    fn blame(&mut self, op: Operation) {
        self.origin = origin(op);
    }

    /// Says that MLIR hoists the present op as harmless.
    fn speculate(&mut self) {
        self.speculations += 1;
        self.speculatable = NonZeroU32::new(self.speculations);
    }

    /// Says that an address here is flat in any reading up to this one.
    fn allow_target(&mut self, reading: Reading) {
        self.target_reading = self.target_reading.min(reading);
    }

    /// Gives up on the function, because it is past a limit.
    fn refuse<T>(&mut self, limit: Limit) -> Option<T> {
        self.give_up(Refusal::Limit(limit))
    }

    fn give_up<T>(&mut self, reason: Refusal) -> Option<T> {
        self.refusal.get_or_insert(Unsupported { reason, origin: self.origin.clone() });
        None
    }
}

fn origin(op: Operation) -> Origin {
    Origin { op: op.name().into(), location: op.location().into() }
}

/// Refuses a function that is past a limit or cannot be read, before any work is spent on it.
fn count_ops(function: Operation) -> Result<usize, Unsupported> {
    let past = |limit, op| Err(Unsupported { reason: Refusal::Limit(limit), origin: origin(op) });
    let (mut pending, mut count) = (vec![(function, 0)], 0);
    while let Some((parent, depth)) = pending.pop() {
        if depth > MAX_NESTING {
            return past(Limit::Nesting, parent);
        }
        if let Some(op) = [parent].into_iter().chain(parent.children()).find(|op| op.is_unread()) {
            return Err(Unsupported { reason: Refusal::Unread, origin: origin(op) });
        }
        let children = parent.children().inspect(|_| count += 1);
        pending.extend(children.filter(|op| op.regions().len() > 0).map(|op| (op, depth + 1)));
        if count > MAX_OPS {
            return past(Limit::Ops, function);
        }
    }
    Ok(count)
}
