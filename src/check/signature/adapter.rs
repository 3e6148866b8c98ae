//! Gives two functions one signature.
//!
//! It is that of the source, and the target is called from a function that converts each value. But
//! where the target's memref has cells that the source's caller has not, or is an argument that the
//! source lacks, the signature has that memref, and it is the source that is adapted.

use super::{Correspondence, Counterpart, Form, code::Code};
use crate::ir::{Cond, Contents, Expr, Function, Kind, Storage, Type, Value};
use itertools::Itertools;
use std::mem::{replace, take};

/// The adapted source, and a function that calls the target. `only_reads` says whether the target
/// leaves its argument at a position as it is. `None` if a converted type has no semantics.
pub fn adapt(
    [source, target]: [&Function; 2],
    changes: &Correspondence,
    only_reads: impl Fn(usize) -> bool,
) -> Option<[Function; 2]> {
    let mut all = changes.arguments.iter().chain(&changes.results);
    all.all(|it| it.form != Form::Bufferized || it.old.core.buffer().is_some()).then_some(())?;
    let source = adapt_source(source, changes);
    let caller = call_target(&source, target, changes, only_reads);
    Some([source, caller])
}

fn adapt_source(source: &Function, changes: &Correspondence) -> Function {
    let mut code = Code { function: source.clone() };
    let body = take(&mut code.function.body.statements);
    for (position, argument) in changes.arguments.iter().enumerate() {
        if argument.form == Form::Normalized {
            view_normalized(&mut code, position, argument);
        }
    }
    code.function.body.statements.extend(body);
    let mut results = Vec::new();
    for (position, (&value, result)) in source.body.yields.iter().zip(&changes.results).enumerate()
    {
        match result.form {
            Form::Trailing => receive(&mut code, position, value, &result.new[0].core),
            Form::Dropped => {}
            _ => results.push(value),
        }
    }
    code.finish(results)
}

/// Makes an argument a view of its normalized form.
fn view_normalized(code: &mut Code, position: usize, Counterpart { old, new, .. }: &Counterpart) {
    let normalized = code.fresh(new[0].core.clone());
    let memref = replace(&mut code.function.body.parameters[position], normalized);
    let (sizes, layout) = (code.sizes(memref), old.layout.iter().flatten());
    let view = code.view(normalized, sizes, |point| {
        layout.map(|at| at.map(&mut |axis: Value| point[axis.0 as usize].clone())).collect()
    });
    code.emit(Kind::View(view.into()), &[memref]);
}

/// Copies a result to a new argument, which has its sizes and overlaps nothing.
fn receive(code: &mut Code, position: usize, result: Value, ty: &Type) {
    let argument = code.fresh(ty.clone());
    code.function.body.parameters.push(argument);
    code.function.argument_names.push(format!("%result{position}").into());
    code.function.promises.noalias.insert(argument);
    let (sizes, given) = (code.sizes(result), code.sizes(argument));
    let cond = Cond::all(sizes.iter().cloned().zip(given).map(|(a, b): (Expr, _)| a.equals(b)));
    code.emit(Kind::Require { cond, failure: "the shapes do not agree" }, &[]);
    code.for_each(&sizes, |code, point| {
        let cell = code.load(result, point.clone());
        code.store(argument, point, cell)
    })
}

fn call_target(
    source: &Function,
    target: &Function,
    changes: &Correspondence,
    only_reads: impl Fn(usize) -> bool,
) -> Function {
    let types = source.body.parameters.iter().map(|&value| source.type_of(value).clone());
    let mut code = Code::new(format!("{} (adapted)", target.name).into(), &target.origin, types);
    code.function.argument_names = source.argument_names.clone();
    let parameters = code.function.body.parameters.clone();

    // A buffer that stands for an argument is on the stack, so the target cannot free or return it.
    let (mut arguments, mut repacked) = (Vec::new(), Vec::new());
    for (position, (&value, argument)) in parameters.iter().zip(&changes.arguments).enumerate() {
        let memref = argument.new.first().and_then(|ty| ty.core.buffer()).filter(|ty| !ty.by_value);
        match (argument.form, memref) {
            (Form::Bufferized, Some(ty)) if changes.read_only.contains(&position) => {
                let buffer = code.lend(value, ty);
                arguments.push(code.read_only(buffer));
            }
            (Form::Bufferized, Some(ty)) => {
                arguments.push(code.allocate(ty, value, Storage::Stack, Contents::CopyOf(value)))
            }
            (Form::Repacked, Some(ty)) => {
                let buffer = code.allocate(ty, value, Storage::Stack, Contents::Poison);
                code.repack(value, buffer);
                repacked.extend((!only_reads(arguments.len())).then_some((buffer, value)));
                arguments.push(buffer);
            }
            (Form::Normalized, _) => arguments.push(value),
            _ => arguments.extend(code.lower(value, argument)),
        }
    }
    arguments.extend(&parameters[changes.arguments.len()..]);

    let given =
        target.body.yields.iter().map(|&it| code.fresh(target.type_of(it).clone())).collect_vec();
    code.emit(Kind::Call { callee: target.name.clone(), arguments, library: None }, &given);
    repacked.into_iter().for_each(|(buffer, argument)| code.repack(buffer, argument));
    let mut given = &given[..];
    let results = changes.results.iter().filter_map(|result| match result.form {
        Form::Trailing | Form::Dropped => None,
        Form::Argument(position) => Some(parameters[position]),
        _ => Some(code.raise(given.split_off(..result.new.len())?, result)),
    });
    let results = results.collect();
    code.finish(results)
}
