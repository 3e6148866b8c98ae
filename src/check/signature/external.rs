//! Makes the calls of declarations alike on both sides.
//!
//! A call that needs it goes to an adapter, which makes the external call as the source declares it.
//! An unranked argument is passed as the ranked buffer that it was cast from, and a function that
//! only prints a row-major memref is given its contents, since it cannot tell where they lie.
//! A library function that is an op becomes that op.

use super::{Correspondence, Form, code::Code};
use crate::ir::{
    Ambiguity, BufferType, Function, Kind, Library, Name, Origin, Share, Sharing, Statement, Type,
    Value,
};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{iter::successors, mem::replace};

/// A function without a body.
pub enum External {
    Unchanged,
    /// In the target. The source has another signature for it.
    Changed(Correspondence),
}

/// The function with its calls adapted, followed by the adapters. It is empty if no call needs that.
/// Fails with a call that passes a buffer of unknown rank to a changed declaration.
pub fn adapt_calls(
    function: &Function,
    externals: &FxHashMap<Name, External>,
) -> Result<Vec<Function>, Origin> {
    let ranked = |value: &Value| *function.ranked.get(value).unwrap_or(value);
    let as_op = |Statement { kind, results, .. }: &Statement| {
        let Kind::Call { callee, arguments, library: Some(_) } = kind else { return None };
        let types = [arguments, &results[..]]
            .map(|it| it.iter().map(|&it| function.type_of(it)).collect_vec());
        externals.get(callee).and(Library::statement(callee, arguments, [&types[0], &types[1]]))
    };
    let mut is_needed = false;
    function.body.walk(&mut |statement| {
        if let Kind::Call { callee, arguments, library } = &statement.kind {
            let is_adapted = |it| ranked(it) != *it || is_printed(*library, function.type_of(*it));
            is_needed |= as_op(statement).is_some()
                || externals.get(callee).is_some_and(|external| {
                    matches!(external, External::Changed(_)) || arguments.iter().any(is_adapted)
                });
        }
    });
    if !is_needed {
        return Ok(Vec::new());
    }
    let (mut caller, mut adapters) = (function.clone(), Vec::new());
    caller.body.walk_mut(&mut |statement| {
        if let Some(op) = as_op(statement) {
            statement.kind = op;
        }
        let Statement { kind, results, origin, .. } = statement;
        let Kind::Call { callee, arguments, library } = kind else { return };
        let Some(external) = externals.get(callee) else { return };
        *arguments = arguments.iter().map(ranked).collect();
        let types =
            |values: &[Value]| values.iter().map(|&it| function.type_of(it).clone()).collect_vec();
        let name = Name::from(format!("{} (call {})", function.name, adapters.len()));
        let call = Call { callee: replace(callee, name.clone()), library: library.take() };
        let code = Code::new(name, origin, types(arguments));
        adapters.push(match external {
            External::Unchanged => Ok(call.unchanged(code, types(results))),
            External::Changed(changes) => call.changed(code, changes).ok_or(origin.clone()),
        });
    });
    drop_unused_unranked(&mut caller);
    [Ok(caller)].into_iter().chain(adapters).collect()
}

fn is_printed(library: Option<Library>, ty: &Type) -> bool {
    library == Some(Library::Observes)
        && ty.buffer().is_some_and(|ty| !ty.by_value && ty.layout.is_none())
}

struct Call {
    callee: Name,
    library: Option<Library>,
}

impl Call {
    fn unchanged(self, mut code: Code, results: Vec<Type>) -> Function {
        let parameters = code.function.body.parameters.clone();
        let show = |value| match is_printed(self.library, code.function.type_of(value)) {
            true => code.snapshot(value),
            false => value,
        };
        let arguments = parameters.into_iter().map(show).collect();
        let results = self.emit(&mut code, arguments, results);
        code.finish(results)
    }

    /// The callee may overwrite a memref that stands for a tensor, unless that is marked otherwise.
    /// It may do so before it reads another, and may return one of them.
    fn changed(self, mut code: Code, changes: &Correspondence) -> Option<Function> {
        let parameters = code.function.body.parameters.clone();
        let mut rest = &parameters[..];
        let parts = changes.arguments.iter().map(|it| rest.split_off(..it.new.len()));
        let parts = parts.collect::<Option<Vec<_>>>()?;
        let is_tensor = |at: usize| changes.arguments[at].form == Form::Bufferized;
        let is_written =
            |at: usize| is_tensor(at) && self.library.is_none() && !changes.read_only.contains(&at);
        let returns_tensor = changes.results.iter().any(|it| it.form == Form::Bufferized);

        let mut arguments = vec![None; parts.len()];
        for at in (0..parts.len()).sorted_by_key(|&at| !is_written(at)) {
            let original = parts[at][0];
            (!is_tensor(at) || code.function.type_of(original).is_memref()).then_some(())?;
            let copy = code.raise(parts[at], &changes.arguments[at]);
            if is_written(at) {
                spoil(&mut code, original);
            }
            if is_tensor(at) && returns_tensor {
                code.emit(Kind::Share(Share { original, copy, sharing: Sharing::Tensor }), &[]);
            }
            arguments[at] = Some(copy);
        }
        let types = changes.results.iter().map(|it| it.old.core.clone()).collect();
        let given = self.emit(&mut code, arguments.into_iter().flatten().collect(), types);
        let mut results = Vec::new();
        for (value, result) in given.into_iter().zip(&changes.results) {
            match result.form {
                Form::Bufferized => results.push(code.lend(value, result.new[0].core.buffer()?)),
                _ => results.extend(code.lower(value, result)),
            }
        }
        Some(code.finish(results))
    }

    fn emit(self, code: &mut Code, arguments: Vec<Value>, results: Vec<Type>) -> Vec<Value> {
        let results = results.into_iter().map(|ty| code.fresh(ty)).collect_vec();
        code.emit(Kind::Call { callee: self.callee, arguments, library: self.library }, &results);
        results
    }
}

/// Fills a memref with poison. The callee need not really write, so no counterexample rests on that.
fn spoil(code: &mut Code, memref: Value) {
    code.emit(Kind::Ambiguity(Ambiguity::Undefined(false.into())), &[]);
    let (BufferType { element, .. }, sizes) = (code.buffer_type(memref), code.sizes(memref));
    let poison = code.define(Kind::Poison, Type::Scalar(element));
    code.for_each(&sizes, |code, point| code.store(memref, point, poison))
}

/// Such an op has no semantics, and would put its operand within the reach of every event.
fn drop_unused_unranked(function: &mut Function) {
    let Function { body, ranked, .. } = function;
    let (mut used, mut made_from) = (body.yields.clone(), FxHashMap::default());
    body.walk(&mut |statement| match &statement.kind {
        Kind::Opaque(opaque) if statement.results.iter().any(|it| ranked.contains_key(it)) => {
            made_from.insert(statement.results[0], opaque.operands[0]);
        }
        Kind::Share(_) => {}
        kind => {
            used.extend(kind.blocks().flat_map(|block| &block.yields));
            statement.visit_operands(&mut |value| used.push(value));
        }
    });
    let with_origins = |value| successors(Some(value), |it| made_from.get(it).copied());
    let used = FxHashSet::from_iter(used.into_iter().flat_map(with_origins));
    let is_unused = |value: &Value| ranked.contains_key(value) && !used.contains(value);
    let is_needed = |Statement { kind, results, .. }: &Statement| match kind {
        Kind::Share(share) => !is_unused(&share.copy),
        _ => !results.iter().any(is_unused),
    };
    body.statements.retain(is_needed);
    body.walk_mut(&mut |it| {
        it.kind.blocks_mut().for_each(|block| block.statements.retain(is_needed))
    });
}
