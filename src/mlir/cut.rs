//! Cuts that make a module smaller. They know no dialect, so the verifier must judge each result.

use super::{
    Owned,
    api::{Attribute, Block, Operation, Type, Value, prelude::*},
    import::signature,
};
use itertools::Itertools;
use melior::ir::{
    BlockLike, Identifier,
    attribute::{ArrayAttribute, TypeAttribute},
    operation::{OperationBuilder, OperationMutLike},
    r#type::FunctionType,
};
use mlir_sys::*;
use rustc_hash::FxHashMap;
use std::iter::successors;

/// A kind of cut. One with a weight takes about so many ops at once, with those inside them.
#[derive(Clone, Copy)]
pub enum Stage {
    Truncate(usize),
    Erase(usize),
    Inline,
    /// Takes what nothing uses.
    Sweep,
    Interface,
}

/// A change at the op with this position in [`Operation::walk`].
#[derive(Clone)]
pub struct Cut(usize, Change);

#[derive(Clone)]
enum Change {
    /// Its function ends here, and returns its results.
    Truncate,
    /// It goes with the ops that follow it, so many in all.
    Erase(usize, StandIn),
    /// The ops of one of its regions take its place. So a loop runs once, and a branch always.
    Inline(usize, StandIn),
    /// They take its place, and its function returns what they yield.
    Lift(usize),
    DeadOps,
    UnusedArguments,
    /// Of a `return`.
    Operand(usize),
    Attribute(String),
}

/// What takes the place of a value that is still used.
#[derive(Clone, Copy, PartialEq)]
enum StandIn {
    /// One of its type that it was made from, or else an argument.
    Origin,
    /// A new argument of the function.
    Argument,
    Number(u8),
}

impl Owned {
    pub fn count_ops(&self) -> usize {
        self.op().walk().count()
    }

    /// The most promising come first. A use comes before its definition, which it may free.
    pub fn cuts(&self, stage: Stage) -> Vec<Cut> {
        let ops = self.op().walk().collect_vec();
        let positions = FxHashMap::from_iter(ops.iter().map(|op| op.address()).zip(0..));
        let cut = |op: Operation, change| Cut(positions[&op.address()], change);
        let blocks = ops.iter().flat_map(|op| op.regions()).flat_map(|region| region.blocks());
        let functions = ops.iter().copied().filter(|&op| body(op).is_some());
        match stage {
            Stage::Truncate(weight) => {
                let lasts = functions
                    .flat_map(body)
                    .flat_map(|block| runs(block, weight))
                    .flat_map(|mut run| run.pop());
                lasts
                    .filter(|op| op.results().len() > 0)
                    .map(|op| cut(op, Change::Truncate))
                    .collect()
            }
            Stage::Erase(weight) => {
                let runs = blocks.flat_map(|block| runs(block, weight).into_iter().rev());
                let all = runs.cartesian_product([
                    StandIn::Origin,
                    StandIn::Argument,
                    StandIn::Number(1),
                ]);
                all.map(|(run, stand_in)| cut(run[0], Change::Erase(run.len(), stand_in))).collect()
            }
            Stage::Inline => {
                let inner = ops.iter().filter(|op| op.symbol().is_none() && !op.is_symbol_table());
                let regions = inner.flat_map(|&op| (0..op.regions().len()).map(move |at| (op, at)));
                let changes = |(op, region)| {
                    let stand_ins = [StandIn::Number(0), StandIn::Number(1), StandIn::Argument];
                    let inlined = stand_ins.map(|stand_in| Change::Inline(region, stand_in));
                    inlined
                        .into_iter()
                        .chain([Change::Lift(region)])
                        .map(move |change| cut(op, change))
                };
                regions.flat_map(changes).collect()
            }
            Stage::Sweep => [Cut(0, Change::DeadOps)]
                .into_iter()
                .chain(functions.map(|op| cut(op, Change::UnusedArguments)))
                .collect(),
            Stage::Interface => {
                let returns = functions.flat_map(|op| body(op)?.terminator());
                let results = returns.flat_map(|op| {
                    (0..op.operands().len()).map(move |at| (op, Change::Operand(at)))
                });
                let attributes = ops.iter().flat_map(|&op| {
                    let optional = ["sym_visibility", "arg_attrs", "res_attrs"]
                        .into_iter()
                        .filter(move |it| op.attribute(it).is_some());
                    let names = op
                        .discardable_attributes()
                        .map(|(name, _)| name.into_owned())
                        .chain(optional.map(String::from));
                    names.map(move |name| (op, Change::Attribute(name)))
                });
                results.chain(attributes).map(|(op, change)| cut(op, change)).collect()
            }
        }
    }

    /// A copy with the cut made, if that is valid.
    pub fn with(&self, Cut(position, change): &Cut) -> Option<Owned> {
        let copy = Owned::copy_of(self.op());
        let op = copy.op().walk().nth(*position)?;
        match *change {
            Change::Truncate => return_before(onward(op).nth(1)?, &op.results().collect_vec()),
            Change::Erase(count, stand_in) => {
                erase(&onward(op).take(count).collect_vec(), stand_in)
            }
            Change::Inline(region, stand_in) => inline(op, region, stand_in),
            Change::Lift(region) => return_before(op, &open(op, region, StandIn::Argument)?),
            Change::DeadOps => erase_dead(op),
            Change::UnusedArguments => erase_arguments(op),
            Change::Operand(at) => {
                let mut values = op.operands().collect_vec();
                values.remove(at);
                set_results(op, &values)
            }
            Change::Attribute(ref name) => op.mutable().remove_attribute(name).ok(),
        }?;
        copy.op().is_valid().then_some(copy)
    }
}

/// The ops of a block but its terminator, in runs of at least this weight. The last may have half.
fn runs(block: Block, weight: usize) -> Vec<Vec<Operation>> {
    let (mut runs, mut run, mut size) = (Vec::new(), Vec::new(), 0);
    for op in block.operations().filter(|&op| Some(op) != block.terminator()) {
        run.push(op);
        size += op.walk().count();
        if size >= weight {
            runs.push(std::mem::take(&mut run));
            size = 0;
        }
    }
    runs.extend((2 * size >= weight).then_some(run));
    runs
}

/// The first block of a function, if its arguments are just those of a builtin function type.
fn body(op: Operation) -> Option<Block> {
    let [arguments, _] =
        op.attribute("function_type")?.as_type().filter(|ty| ty.is_function())?.signature()?;
    let entry = op.regions().exactly_one().ok()?.entry()?;
    (entry.arguments().len() == arguments.len()).then_some(entry)
}

/// An op, and those after it in its block.
fn onward(first: Operation) -> impl Iterator<Item = Operation> {
    first.block().into_iter().flat_map(Block::operations).skip_while(move |&op| op != first)
}

/// Ends a function just before one of its own ops.
fn return_before(first: Operation, values: &[Value]) -> Option<()> {
    let mut rest = onward(first).collect_vec();
    set_results(rest.pop()?, values)?;
    erase(&rest, StandIn::Argument)
}

fn erase<'a>(run: &[Operation<'a>], stand_in: StandIn) -> Option<()> {
    for (at, &op) in run.iter().enumerate().rev() {
        for result in op.results().filter(|result| result.users().next().is_some()) {
            let is_doomed =
                |value: &Value| value.definition().is_some_and(|it| run[..=at].contains(&it));
            let earlier = |value: &Value<'a>| {
                value.definition()?.operands().find(|it| it.ty() == result.ty())
            };
            let origin = successors(Some(result), earlier).take(at + 2).find(|it| !is_doomed(it));
            match origin.filter(|_| stand_in == StandIn::Origin) {
                Some(origin) => replace(result, origin),
                None => replace(result, make(stand_in, result.ty(), run[0])?),
            }
        }
        unsafe { mlirOperationDestroy(op.raw()) }
    }
    Some(())
}

fn inline(op: Operation, region: usize, stand_in: StandIn) -> Option<()> {
    let yields = op.results().zip(open(op, region, stand_in)?);
    yields
        .filter(|(result, value)| result.ty() == value.ty())
        .for_each(|(result, value)| replace(result, value));
    erase(&[op], StandIn::Origin)
}

/// Moves the ops of a region to just before their op, and gives what it yields.
fn open(op: Operation, region: usize, stand_in: StandIn) -> Option<Vec<Value>> {
    let block = op.region(region).blocks().exactly_one().ok()?;
    let terminator = block.terminator()?;
    // The carried values are the last arguments, and start from the last operands.
    let mut initial = op.operands().collect_vec().into_iter().rev().take(op.results().len());
    for argument in block.arguments().collect_vec().into_iter().rev() {
        match initial.next().filter(|it| it.ty() == argument.ty()) {
            Some(value) => replace(argument, value),
            None if argument.users().next().is_none() => {}
            None => replace(argument, make(stand_in, argument.ty(), op)?),
        }
    }
    for inner in block.operations().filter(|&it| it != terminator).collect_vec() {
        unsafe { mlirOperationMoveBefore(inner.raw(), op.raw()) }
    }
    Some(terminator.operands().collect())
}

/// Whatever has results and no use of them counts as dead. The pass says whether it was.
fn erase_dead(root: Operation) -> Option<()> {
    for op in root.walk().collect_vec().into_iter().rev() {
        if op.results().len() > 0 && op.results().all(|it| it.users().next().is_none()) {
            unsafe { mlirOperationDestroy(op.raw()) }
        }
    }
    Some(())
}

fn erase_arguments(function: Operation) -> Option<()> {
    let (entry, mut marks) = (body(function)?, marks(function));
    for at in (0..entry.arguments().len()).rev() {
        if entry.arguments().nth(at)?.users().next().is_none() {
            unsafe { mlirBlockEraseArgument(entry.0.to_raw(), at as u32) };
            marks.iter_mut().for_each(|marks| _ = marks.remove(at));
        }
    }
    retype(function, marks, None)
}

fn set_results(terminator: Operation, values: &[Value]) -> Option<()> {
    let (function, raw) = (terminator.parent()?, values.iter().map(|it| it.raw()).collect_vec());
    signature::is_return(terminator).then_some(())?;
    unsafe { mlirOperationSetOperands(terminator.raw(), raw.len() as isize, raw.as_ptr()) };
    _ = function.mutable().remove_attribute("res_attrs");
    retype(function, marks(function), Some(values.iter().map(|it| it.ty()).collect()))
}

fn replace(old: Value, new: Value) {
    unsafe { mlirValueReplaceAllUsesOfWith(old.raw(), new.raw()) }
}

/// A value that `user` can use.
fn make<'a>(stand_in: StandIn, ty: Type<'a>, user: Operation<'a>) -> Option<Value<'a>> {
    let (function, context) =
        (user.ancestors().skip(1).find(|&op| body(op).is_some())?, &*user.context());
    let entry = body(function)?;
    let StandIn::Number(number) = stand_in else {
        let mut marks = marks(function);
        marks.iter_mut().for_each(|marks| {
            marks.push(unsafe {
                Attribute::from_raw(mlirDictionaryAttrGet(context.to_raw(), 0, [].as_ptr()))
            })
        });
        entry.0.add_argument(ty, user.location());
        retype(function, marks, None)?;
        return entry.arguments().last();
    };
    let scalar = ty
        .element()
        .unwrap_or(ty)
        .scalar()
        .filter(|_| !ty.is_mem_ref() && !ty.shape().contains(&None))?;
    let number = format!("{number}{}", if scalar.is_float() { ".0" } else { "" });
    let literal = if ty.is_shaped() { format!("dense<{number}>") } else { number };
    context.get_or_load_dialect("arith");
    let value = (
        Identifier::new(context, "value"),
        Attribute::parse(context, &format!("{literal} : {}", ty.text()))?,
    );
    let constant = OperationBuilder::new("arith.constant", user.location())
        .add_results(&[ty])
        .add_attributes(&[value])
        .build()
        .ok()?;
    let constant = entry.0.insert_operation(0, constant);
    // The op lives as long as its block, and not only while the context is lent.
    Some(unsafe { Operation::from_raw(constant.to_raw()) }.result(0))
}

/// The attributes of each argument, if any has some.
fn marks(function: Operation) -> Option<Vec<Attribute>> {
    function.attribute("arg_attrs")?.elements()
}

/// Makes the type of a function fit its arguments, and gives it other `results`.
fn retype(
    function: Operation,
    marks: Option<Vec<Attribute>>,
    results: Option<Vec<Type>>,
) -> Option<()> {
    let (context, [_, old]) = (&*function.context(), signature::types(function)?);
    let arguments = function.region(0).entry()?.arguments().map(Value::ty).collect_vec();
    let ty = FunctionType::new(context, &arguments, &results.unwrap_or(old));
    function.mutable().set_attribute("function_type", TypeAttribute::new(ty.into()).into());
    if let Some(marks) = marks {
        function.mutable().set_attribute("arg_attrs", ArrayAttribute::new(context, &marks).into());
    }
    Some(())
}
