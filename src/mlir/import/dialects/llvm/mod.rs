//! The `llvm` dialect. `docs/llvm.md` says what is followed, and why that is sound.
//!
//! The core language has no pointers and no structs. An op that makes one is imported as a pure op
//! without semantics, and [`Lowered`] notes what its result is. An op that can use those notes does,
//! and [`sweep`](crate::mlir::import::sweep) then drops what nothing needs. So code that cannot be
//! followed keeps a meaning: that of any other opaque op.

mod access;
mod aggregates;
mod allocation;
mod calls;
mod convention;
mod descriptors;
mod numbers;
mod pointers;
mod slots;
mod stack;
mod storage;
mod vectors;

pub use allocation::global;
pub use calls::{is_callable, only_aborts};
pub use convention::{Convention, enter, gather, leave, lower, raise};
pub use descriptors::{adopt, passed};

use super::{arith, prelude::*};
use MathFunction::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

pub const OPS: Table = &[
    ("mlir.constant", Rule::Untyped(aggregates::constant)),
    ("mlir.poison", Rule::Untyped(aggregates::poison)),
    ("mlir.zero", Rule::Untyped(aggregates::zero)),
    ("insertvalue", Rule::Untyped(aggregates::insert)),
    ("extractvalue", Rule::Untyped(aggregates::extract)),
    ("add", Rule::Lanes(|this, op, lanes| numbers::arithmetic(this, op, Op::Add, lanes))),
    ("sub", Rule::Lanes(|this, op, lanes| numbers::arithmetic(this, op, Op::Sub, lanes))),
    ("mul", Rule::Lanes(|this, op, lanes| numbers::arithmetic(this, op, Op::Mul, lanes))),
    ("sdiv", Rule::Scalar(Op::DivS)),
    ("udiv", Rule::Scalar(Op::DivU)),
    ("srem", Rule::Scalar(Op::RemS)),
    ("urem", Rule::Scalar(Op::RemU)),
    ("and", Rule::Scalar(Op::And)),
    ("or", Rule::Scalar(Op::Or)),
    ("xor", Rule::Scalar(Op::Xor)),
    ("shl", Rule::Scalar(Op::Shl)),
    ("ashr", Rule::Scalar(Op::ShrS)),
    ("lshr", Rule::Scalar(Op::ShrU)),
    ("icmp", Rule::Untyped(|this, op| like(this, op, "cmpi"))),
    ("fcmp", Rule::Untyped(|this, op| like(this, op, "cmpf"))),
    ("select", Rule::Untyped(select)),
    ("sext", Rule::Scalar(Op::ExtS)),
    ("zext", Rule::Scalar(Op::ExtU)),
    ("trunc", Rule::Scalar(Op::Trunc)),
    ("bitcast", Rule::Typed(super::vector::bitcast)),
    ("fadd", Rule::Scalar(Op::AddF)),
    ("fsub", Rule::Scalar(Op::SubF)),
    ("fmul", Rule::Scalar(Op::MulF)),
    ("fdiv", Rule::Scalar(Op::DivF)),
    ("frem", Rule::Scalar(Op::RemF)),
    ("fneg", Rule::Scalar(Op::NegF)),
    ("fpext", Rule::Scalar(Op::ExtF)),
    ("fptrunc", Rule::Scalar(Op::TruncF(Rounding::NearestEven))),
    ("sitofp", Rule::Scalar(Op::SToF)),
    ("uitofp", Rule::Scalar(Op::UToF)),
    ("fptosi", Rule::Scalar(Op::FToS)),
    ("fptoui", Rule::Scalar(Op::FToU)),
    ("intr.smin", Rule::Scalar(Op::MinS)),
    ("intr.umin", Rule::Scalar(Op::MinU)),
    ("intr.smax", Rule::Scalar(Op::MaxS)),
    ("intr.umax", Rule::Scalar(Op::MaxU)),
    ("intr.abs", Rule::Lanes(|this, op, x| total(this, op, "is_int_min_poison", Op::AbsI, x))),
    ("intr.ctlz", Rule::Lanes(|this, op, x| total(this, op, "is_zero_poison", Op::Ctlz, x))),
    ("intr.cttz", Rule::Lanes(|this, op, x| total(this, op, "is_zero_poison", Op::Cttz, x))),
    ("intr.ctpop", Rule::Scalar(Op::Ctpop)),
    ("intr.minimum", Rule::Scalar(Op::MinimumF)),
    ("intr.maximum", Rule::Scalar(Op::MaximumF)),
    ("intr.minnum", Rule::Scalar(Op::MinNumF)),
    ("intr.maxnum", Rule::Scalar(Op::MaxNumF)),
    ("intr.fabs", Rule::Scalar(Op::AbsF)),
    ("intr.copysign", Rule::Scalar(Op::CopySign)),
    ("intr.sqrt", Rule::Scalar(Op::Sqrt)),
    ("intr.fma", Rule::Scalar(Op::Fma)),
    ("intr.ceil", Rule::Scalar(Op::Round(Rounding::Up))),
    ("intr.floor", Rule::Scalar(Op::Round(Rounding::Down))),
    ("intr.round", Rule::Scalar(Op::Round(Rounding::NearestAway))),
    ("intr.roundeven", Rule::Scalar(Op::Round(Rounding::NearestEven))),
    ("intr.trunc", Rule::Scalar(Op::Round(Rounding::TowardZero))),
    ("intr.acos", Rule::Scalar(Op::Math(Acos))),
    ("intr.asin", Rule::Scalar(Op::Math(Asin))),
    ("intr.atan", Rule::Scalar(Op::Math(Atan))),
    ("intr.atan2", Rule::Scalar(Op::Math(Atan2))),
    ("intr.cos", Rule::Scalar(Op::Math(Cos))),
    ("intr.cosh", Rule::Scalar(Op::Math(Cosh))),
    ("intr.exp", Rule::Scalar(Op::Math(Exp))),
    ("intr.exp2", Rule::Scalar(Op::Math(Exp2))),
    ("intr.log", Rule::Scalar(Op::Math(Log))),
    ("intr.log10", Rule::Scalar(Op::Math(Log10))),
    ("intr.log2", Rule::Scalar(Op::Math(Log2))),
    ("intr.pow", Rule::Scalar(Op::Math(PowF))),
    ("intr.powi", Rule::Scalar(Op::Math(FPowI))),
    ("intr.sin", Rule::Scalar(Op::Math(Sin))),
    ("intr.sinh", Rule::Scalar(Op::Math(Sinh))),
    ("intr.tan", Rule::Scalar(Op::Math(Tan))),
    ("intr.tanh", Rule::Scalar(Op::Math(Tanh))),
    ("extractelement", Rule::Typed(vectors::extract)),
    ("insertelement", Rule::Typed(vectors::insert)),
    ("shufflevector", Rule::Typed(vectors::shuffle)),
    ("intr.vector.reduce.add", Rule::Typed(|this, op| vectors::reduce(this, op, Op::Add))),
    ("intr.vector.reduce.mul", Rule::Typed(|this, op| vectors::reduce(this, op, Op::Mul))),
    ("intr.vector.reduce.and", Rule::Typed(|this, op| vectors::reduce(this, op, Op::And))),
    ("intr.vector.reduce.or", Rule::Typed(|this, op| vectors::reduce(this, op, Op::Or))),
    ("intr.vector.reduce.xor", Rule::Typed(|this, op| vectors::reduce(this, op, Op::Xor))),
    ("intr.vector.reduce.smin", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MinS))),
    ("intr.vector.reduce.umin", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MinU))),
    ("intr.vector.reduce.smax", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MaxS))),
    ("intr.vector.reduce.umax", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MaxU))),
    ("intr.vector.reduce.fadd", Rule::Typed(|this, op| vectors::reduce(this, op, Op::AddF))),
    ("intr.vector.reduce.fmul", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MulF))),
    ("intr.vector.reduce.fmin", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MinNumF))),
    ("intr.vector.reduce.fmax", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MaxNumF))),
    ("intr.vector.reduce.fminimum", Rule::Typed(|it, op| vectors::reduce(it, op, Op::MinimumF))),
    ("intr.vector.reduce.fmaximum", Rule::Typed(|it, op| vectors::reduce(it, op, Op::MaximumF))),
    ("intr.vp.reduce.add", Rule::Typed(|this, op| vectors::reduce(this, op, Op::Add))),
    ("intr.vp.reduce.mul", Rule::Typed(|this, op| vectors::reduce(this, op, Op::Mul))),
    ("intr.vp.reduce.and", Rule::Typed(|this, op| vectors::reduce(this, op, Op::And))),
    ("intr.vp.reduce.or", Rule::Typed(|this, op| vectors::reduce(this, op, Op::Or))),
    ("intr.vp.reduce.xor", Rule::Typed(|this, op| vectors::reduce(this, op, Op::Xor))),
    ("intr.vp.reduce.smin", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MinS))),
    ("intr.vp.reduce.umin", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MinU))),
    ("intr.vp.reduce.smax", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MaxS))),
    ("intr.vp.reduce.umax", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MaxU))),
    ("intr.vp.reduce.fadd", Rule::Typed(|this, op| vectors::reduce(this, op, Op::AddF))),
    ("intr.vp.reduce.fmul", Rule::Typed(|this, op| vectors::reduce(this, op, Op::MulF))),
    ("getelementptr", Rule::Untyped(pointers::advance)),
    ("ptrtoint", Rule::Untyped(pointers::to_integer)),
    ("inttoptr", Rule::Untyped(allocation::aligned)),
    ("alloca", Rule::Untyped(allocation::alloca)),
    ("mlir.addressof", Rule::Untyped(allocation::address_of)),
    ("intr.stacksave", Rule::Untyped(stack::save)),
    ("intr.stackrestore", Rule::Untyped(stack::restore)),
    ("load", Rule::Untyped(access::load)),
    ("store", Rule::Untyped(access::store)),
    ("intr.masked.load", Rule::Untyped(access::masked_load)),
    ("intr.masked.store", Rule::Untyped(access::masked_store)),
    ("intr.masked.gather", Rule::Untyped(access::masked_load)),
    ("intr.masked.scatter", Rule::Untyped(access::masked_store)),
    ("intr.masked.expandload", Rule::Untyped(access::expand_load)),
    ("intr.masked.compressstore", Rule::Untyped(access::compress_store)),
    ("intr.memcpy", Rule::Untyped(access::copy)),
    ("call", Rule::Untyped(calls::call)),
    ("return", Rule::Part),
    ("br", Rule::Part),
    ("cond_br", Rule::Part),
    ("switch", Rule::Part),
    ("unreachable", Rule::Part),
];

/// What is known of the values of the dialect. All of it is in scope wherever the value is.
#[derive(Default)]
pub struct Lowered {
    notes: FxHashMap<Value, Note>,
    numbers: FxHashMap<Value, numbers::Number>,
    pub slots: slots::Slots,
    pub stack: stack::Stack,
    /// The pointer that rounding the result of a `malloc` up to a multiple gives.
    aligned: FxHashMap<(Value, i64), Value>,
    /// For the result of a cast, each type that it has had, with its value then.
    pub casts: FxHashMap<api::Address, Vec<(api::Address, Value)>>,
    /// The views that stand for descriptors. To make one is no step of the program.
    pub raised: FxHashSet<Value>,
    /// `None` unless the function has a [`Convention`].
    returns: Option<convention::Return>,
}

/// What a value without semantics stands for, or where the lanes of a vector came from.
#[derive(Clone)]
enum Note {
    /// The members of a struct or an array.
    Aggregate(Rc<[Value]>),
    /// An array or a pair of floats that has the cells of this vector.
    Packed(Value),
    /// A vector that is the cells of another from this one on.
    Row(vectors::Cell),
    Shuffled(Rc<[Option<vectors::Cell>]>),
    Pointer(pointers::Pointer),
    /// The start of the allocation under this memref, which can only be freed.
    Allocation(Value),
    /// So many bytes past the null pointer. Lowerings compute sizes that way.
    Null(Expr),
    Slot(slots::Member),
    /// The pointer in this unranked memref, and its rank.
    Unranked(Value, Value),
}

impl Lowered {
    pub fn is_used(&self) -> bool {
        self.notes.len() + self.casts.len() + self.slots.undefined.len() > 0
    }
}

impl Importer {
    fn note(&self, value: Value) -> Option<&Note> {
        self.lowered.notes.get(&value)
    }

    fn members(&self, aggregate: Value) -> Option<Rc<[Value]>> {
        let Note::Aggregate(members) = self.note(aggregate)? else { return None };
        Some(members.clone())
    }

    fn noted(&mut self, value: Value, note: Note) -> Value {
        self.lowered.notes.insert(value, note);
        value
    }
}

/// Whether only the dialect has this type.
pub fn is_lowered(ty: api::Type) -> bool {
    ty.is_struct() || ty.array().is_some()
}

/// Imports an op as the one of this name in `arith`, whose attributes it has.
fn like(this: &mut Importer, op: Operation, name: &str) -> Imported {
    let (_, rule) = arith::OPS.iter().find(|(known, _)| *known == name)?;
    this.apply(*rule, op)
}

/// An op that has a flag to make it poison for one input, without that flag.
fn total(
    this: &mut Importer,
    op: Operation,
    flag: &'static str,
    scalar: Op,
    x: &[Value],
) -> Imported {
    (this.attribute(op, flag)?.integer()? == 0).then(|| this.lane(op, scalar, x))?
}

fn select(this: &mut Importer, op: Operation) -> Imported {
    let is_descriptor = descriptors::rank(op.result(0).ty()).is_some();
    let arms = [1, 2]
        .map(|at| if is_descriptor { passed(this, op.operand(at)) } else { this.operand(op, at) });
    let [left, right] = arms.map(|arm| this.type_of(arm));
    if !left.is_memref() || left != right {
        // Flags would make a choice of floats poison, and `arith.select` has none.
        return this.flags(op)?.is_empty().then(|| like(this, op, "select"))?;
    }
    let cond = this.operand(op, 0);
    this.account_for(op, &["fastmathFlags"]);
    this.note_poison_ambiguity(&[cond], Ambiguity::Choice);
    this.branch(this.truth(cond), &mut |_, holds| Some(vec![arms[usize::from(!holds)]]))
}
