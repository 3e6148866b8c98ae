//! Modules, functions and statements.

use super::{Bits, BufferType, Cond, Elements, Expr, Flags, Library, Name, Op, Stub, Type};
use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZeroU32,
    sync::Arc,
};

/// Inlining may not make a function longer than this many statements.
pub const MAX_STATEMENTS: usize = 8_000_000;

/// What a function can refer to by name.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The functions that have a body. A call to any other name is external.
    pub functions: BTreeMap<Name, Arc<Function>>,
    /// The callees that are left out, since a proof of their own stands for each call.
    pub stubs: BTreeMap<Name, Stub>,
    pub globals: BTreeMap<Name, Arc<Global>>,
    /// Callees that are defined, but look external because import could not read them. A run that
    /// takes them for external shows nothing.
    pub hidden: Vec<Name>,
    /// In a target, the external functions that the source does not declare. A lowering calls
    /// them for what they mean, which hec does not know.
    pub runtime: Vec<Name>,
    /// A mutable global that is not among `globals`. It stands for all those that only external
    /// code reaches, each of which an argument may overlap.
    pub unnamed_global: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    pub ty: BufferType,
    pub constant: bool,
    /// Only a constant still holds it on entry.
    pub initial: Option<Elements>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub origin: Origin,
    /// As the user wrote them, with the `%`.
    pub argument_names: Vec<Name>,
    /// Its parameters are the arguments, and it yields the results.
    pub body: Block,
    /// The type of each [`Value`].
    pub types: Vec<Type>,
    /// The positions of the arguments through which it reaches the allocation under them. Import
    /// takes each for all of that, so it sees faults that are not there if a caller passes a view.
    pub takes_whole: Vec<usize>,
    pub promises: Promises,
    /// The ranked buffer that an unranked value was made from, where the text shows it.
    pub ranked: BTreeMap<Value, Value>,
    /// How far a target of it may be read cautiously. Flat addresses that both have are better
    /// compared as they are.
    pub target_reading: Reading,
    pub atomics: Atomics,
}

/// What became of the atomic updates of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atomics {
    Absent,
    /// Loads and stores, which is right unless a parallel loop calls the function.
    Plain,
    Opaque,
}

/// Whether import reads subscripts back from flat addresses. That means the same where it is defined,
/// but may be undefined where the program is not, so only a target is read that way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Exact,
    /// Only where the flags on an address show that it was a load or a store of a memref.
    Marked,
    Cautious,
}

/// What a function's text says about the overlap of its memrefs.
#[derive(Clone, Debug, Default)]
pub struct Promises {
    /// An argument or a global that one of these stands for overlaps no other.
    pub unaliased: BTreeSet<Value>,
    /// The same, but only while this function runs, so it says nothing about a caller.
    pub noalias: BTreeSet<Value>,
    /// The members of each group overlap no other member.
    pub apart: Vec<Vec<Promised>>,
}

/// A memref that an op calls distinct from some others.
#[derive(Clone, Debug)]
pub struct Promised {
    pub memref: Value,
    pub origin: Origin,
    /// It is a whole argument or global, and each run of the function gets to the op.
    pub binds_inputs: bool,
}

/// An SSA value of one function. It is visible after its definition, in that block and below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub u32);

/// The MLIR op that a statement came from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub op: Name,
    pub location: Location,
}

/// What an attribute of a symbol is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Symbol,
    Argument(usize),
    Result(usize),
}

/// A handle that only the `mlir` module can make or read, valid while its context lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location(pub usize);

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub parameters: Vec<Value>,
    pub statements: Vec<Statement>,
    pub yields: Vec<Value>,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: Kind,
    pub results: smallvec::SmallVec<[Value; 1]>,
    pub origin: Origin,
    /// Numbers the op, if MLIR hoists it as harmless. A failed `Require`, a negative size or an
    /// access out of bounds is still undefined, but in a run of the target it poisons the op.
    pub speculatable: Option<NonZeroU32>,
}

/// What a statement does.
///
/// An [`Expr`] or a [`Cond`] is exact arithmetic on the signed values of integers of at most 64
/// bits. A poison leaf in one is undefined behavior, except in [`Kind::Affine`]. The user's affine
/// maps can overflow, so import writes them as scalar ops with `nsw`.
#[derive(Clone, Debug)]
pub enum Kind {
    Const(Bits),
    /// A poison scalar.
    Poison,
    /// `Select` takes scalars only: a choice between buffers is an `If`.
    Scalar {
        op: Op,
        flags: Flags,
        operands: smallvec::SmallVec<[Value; 3]>,
    },
    /// The low bits of the expression, or poison if a leaf is.
    Affine(Expr),
    /// A new buffer with one size for each axis. A negative size is undefined.
    Alloc {
        sizes: Vec<Expr>,
        storage: Storage,
        contents: Contents,
        /// In bytes. Only external code and ops without semantics can depend on it.
        alignment: Option<i64>,
    },
    /// Undefined unless the buffer is the whole of a live heap allocation or argument.
    Free {
        buffer: Value,
        /// Whether a target that keeps the allocation must free it too.
        owed: bool,
    },
    /// Does nothing, but says that a copy stands for memory that MLIR shares.
    Share(Share),
    /// The buffer of a global.
    Global(Name),
    View(Box<View>),
    /// The size of one axis, as an `index`.
    Dim {
        buffer: Value,
        axis: usize,
    },
    /// An `i1`: whether two memrefs lie in one allocation.
    Same([Value; 2]),
    /// Undefined out of bounds, of the view or of anything under it.
    Load {
        buffer: Value,
        subscripts: Vec<Expr>,
    },
    Store {
        buffer: Value,
        subscripts: Vec<Expr>,
        value: Value,
    },
    For(Box<For>),
    /// The results are what the chosen block yields.
    If {
        cond: Cond,
        then: Box<Block>,
        otherwise: Box<Block>,
        /// The condition bounds the loops round it, so its values are [sizes](super::sizes).
        cuts_iterations: bool,
    },
    While(Box<While>),
    /// An external callee is an event, like an opaque op with [`Effects::Any`].
    Call {
        callee: Name,
        arguments: Vec<Value>,
        /// What the callee does if it is external, where its name and its types tell.
        library: Option<Library>,
    },
    /// Undefined unless the condition holds. `failure` reads like "the step is not positive".
    Require {
        cond: Cond,
        failure: &'static str,
    },
    Opaque(Box<Opaque>),
    /// Does nothing, but no counterexample may rest on a run that meets it.
    Ambiguity(Ambiguity),
}

/// A case in which MLIR's descriptions, folders and lowerings do not all mean what hec does.
#[derive(Clone, Debug)]
pub enum Ambiguity {
    /// Unless the condition holds, hec defines what may be undefined. That matters in the source.
    Defined(Cond),
    /// Unless it holds, hec calls undefined what may be poison. That matters in the target.
    Undefined(Cond),
    /// Like `Undefined`, for a branch that stands for an `arith.select`. That op only passes poison
    /// on, so no proof may rest on a poison leaf in the source either.
    Choice(Cond),
}

/// A copy does what the shared memory would, as long as there is no [hazard](super::Hazard).
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub original: Value,
    pub copy: Value,
    pub sharing: Sharing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// The tensor in a memref. Reading it after the memref was changed or freed is undefined.
    Tensor,
    /// The memref under a tensor, with the same rule.
    Memref,
    /// An allocation of its own, which may or may not have the cells of the original.
    Clone,
    /// A tensor that may come to lie in the memory of another tensor, as the result of a `select`
    /// does. [`Contents::CopyOf`] a tensor implies it.
    InPlace,
    /// Takes that back: the copy has memory of its own.
    Detached,
    /// The copy is a tensor that is about to be stored to the original. If it lies there already,
    /// that may change nothing.
    Materialized,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Heap,
    /// Lives until the function returns.
    Stack,
    /// A tensor or a vector.
    Value,
}

/// What a new buffer holds.
#[derive(Clone, Debug)]
pub enum Contents {
    Poison,
    /// Poison bit by bit, so that masking the bits off gives a defined value.
    Fresh,
    Dense(Elements),
    /// The present contents of a buffer that has the same sizes. An op that updates a tensor
    /// starts from this, which lets the prover update in place when the original is dead.
    CopyOf(Value),
}

/// Another shape for the cells of `source`. Making it touches no cell.
#[derive(Clone, Debug)]
pub struct View {
    pub source: Value,
    /// A negative size is undefined.
    pub sizes: Vec<Expr>,
    /// An `index` for each axis of the view, visible only in `subscripts`.
    pub coordinates: Vec<Value>,
    /// The cell of `source` that lies at `coordinates`.
    pub subscripts: Vec<Expr>,
    pub extent: Extent,
    /// Storing through it, or freeing it, is undefined.
    pub read_only: bool,
}

/// How much of its source a view stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// It only changes the type, so freeing it frees the source.
    Whole,
    /// A base buffer: it shows the first cell, but freeing it frees the allocation.
    Base,
    Part,
}

/// A counted loop. Its results are the last carried values.
#[derive(Clone, Debug)]
pub struct For {
    pub lower: Expr,
    pub upper: Expr,
    /// Undefined unless positive, even if the loop is empty.
    pub step: Expr,
    pub initial: Vec<Value>,
    /// Takes the induction variable, an `index`, and the carried values. Yields the next ones.
    pub body: Block,
    /// Iterations may run in any order, and a race between them is undefined. The carried values
    /// are reductions, and the body sees them only to combine them at its end.
    pub parallel: bool,
    /// What a message calls an iteration, such as "thread x", if it has a better name.
    pub counts: Option<&'static str>,
}

/// A loop with its exit in the middle, as in `scf.while`.
#[derive(Clone, Debug)]
pub struct While {
    pub initial: Vec<Value>,
    /// Takes the carried values. Its yields go to `after` if `cond` holds, else to the results.
    pub before: Block,
    /// May use the values of `before`.
    pub cond: Cond,
    /// Yields the next carried values.
    pub after: Block,
}

/// An op without semantics: an unknown function of its identity and operands.
#[derive(Clone, Debug)]
pub struct Opaque {
    /// Its name, attributes, types and regions, in a form that two ops share only if all agree.
    pub identity: Name,
    /// Its operands, then the values that its regions capture, in the order of first use.
    pub operands: Vec<Value>,
    pub effects: Effects,
    /// Two runs of it on the same operands give the same. Being pure does not imply that.
    pub deterministic: bool,
    /// It may free any buffer that it can see.
    pub frees: bool,
    /// It may allocate on the stack of the function.
    pub takes_stack: bool,
    /// It gives the address of the allocation under its operand, of which only equality is known.
    pub is_address: bool,
    /// It is all of an op, and so may use the symbols that the op mentions.
    pub is_whole_op: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effects {
    /// Pure and speculatable: it may be moved, merged or dropped.
    None,
    /// An event that shows its operands, gives nothing and touches no memory: `vector.print`.
    Prints,
    /// Like `Prints`, but it may end the program: `cf.assert`.
    Stops,
    /// An event that may read and write the globals and any buffer that an opaque op was given,
    /// and may end the program.
    Any,
}

impl Opaque {
    /// An unknown function of its operands alone.
    pub fn pure(identity: Name, operands: &[Value]) -> Opaque {
        let (operands, effects) = (operands.to_vec(), Effects::None);
        let (frees, takes_stack, is_address, is_whole_op) = Default::default();
        Opaque {
            identity,
            operands,
            effects,
            deterministic: true,
            frees,
            takes_stack,
            is_address,
            is_whole_op,
        }
    }
}

impl Ambiguity {
    /// What a counterexample needs to hold in a run of the source, or else of the target.
    pub fn condition(&self, in_source: bool) -> Option<&Cond> {
        match self {
            Ambiguity::Defined(cond) => in_source.then_some(cond),
            Ambiguity::Undefined(cond) | Ambiguity::Choice(cond) => (!in_source).then_some(cond),
        }
    }
}

impl Sharing {
    /// Whether it makes two buffers one memory. The others only say where a tensor may lie.
    pub fn joins(self) -> bool {
        matches!(self, Sharing::Tensor | Sharing::Memref | Sharing::Clone)
    }
}

impl Function {
    pub fn type_of(&self, value: Value) -> &Type {
        &self.types[value.0 as usize]
    }
}

impl Block {
    /// Visits each statement before those inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        for statement in &self.statements {
            visit(statement);
            statement.kind.blocks().for_each(|block| block.walk(visit));
        }
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Statement)) {
        for statement in &mut self.statements {
            visit(statement);
            statement.kind.blocks_mut().for_each(|block| block.walk_mut(visit));
        }
    }
}

impl Kind {
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let blocks = match self {
            Kind::For(counted) => [Some(&counted.body), None],
            Kind::If { then, otherwise, .. } => [Some(&**then), Some(&**otherwise)],
            Kind::While(open) => [Some(&open.before), Some(&open.after)],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let blocks = match self {
            Kind::For(counted) => [Some(&mut counted.body), None],
            Kind::If { then, otherwise, .. } => [Some(&mut **then), Some(&mut **otherwise)],
            Kind::While(open) => [Some(&mut open.before), Some(&mut open.after)],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }
}
