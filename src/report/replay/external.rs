//! Bodies for the functions that a side only declares.

use super::{
    body::{Body, quoted},
    lowered::{self, Convention},
    side::Side,
    types::{Type, Typed},
    values::Sizes,
};
use crate::{
    check::signature::{Correspondence, Counterpart, Form},
    ir::Library,
    mlir::{Symbol, SymbolKind::Declaration},
    refute::{RETURNED_SIZE, Subject, Writes},
};
use itertools::Itertools;
use std::slice::from_ref;

/// The type of the globals that count external calls.
const COUNTER: &str = "memref<i64>";

impl Side<'_> {
    /// A lowered declaration may have a body, which calls its C interface.
    pub fn is_external(&self, symbol: &Symbol) -> bool {
        symbol.kind == Declaration || self.original(symbol).is_some_and(|old| symbol.lowers(old))
    }

    /// Whether hec took a function for the one that the runner's libraries have.
    pub fn is_runtime(&self, symbol: &Symbol) -> bool {
        let is_added = symbol.is_lowered() && self.original(symbol).is_none_or(Symbol::is_lowered);
        symbol.kind == Declaration
            && (symbol.is_an_op()
                || is_added && (symbol.library().is_some() || &*symbol.name == "puts"))
    }

    fn original(&self, symbol: &Symbol) -> Option<&Symbol<'_>> {
        self.tables[0].symbols.get(&symbol.name).filter(|old| old.kind == Declaration)
    }

    pub fn external(&self, callee: &Symbol) -> Option<Vec<String>> {
        let name = self.symbol(&callee.name);
        if self.is_runtime(callee) {
            return runtime(callee, &name);
        }
        let changes = self.changes(self.original(callee).unwrap_or(callee), callee)?;
        if !callee.is_lowered() {
            return Some(vec![self.stand_in(callee, &name, &changes)?]);
        }
        let (signature, inner) =
            (self.signature(&changes), quoted(&format!("{}_body.{}", self.name(), callee.name)));
        let (inner, ty) =
            (format!("@{inner}"), Convention::of(callee, &signature)?.function_type(&signature));
        Some(vec![
            lowered::forward(callee, &name, &inner, &ty)?,
            self.stand_in(callee, &inner, &changes)?,
        ])
    }

    /// The globals that the stand-ins need.
    pub fn counters(&self) -> Vec<String> {
        let counters =
            [("answer", self.script.input.callee.answer), ("exits", 1)].map(|(counter, first)| {
                format!(
                    "memref.global \"private\" @{counter}_{} : {COUNTER} = dense<{first}>\n",
                    self.name()
                )
            });
        let is_needed =
            self.table.symbols.values().any(|it| self.is_external(it) && !self.is_runtime(it));
        if is_needed { counters.into() } else { Vec::new() }
    }

    /// Prints that it was called, and does what the counterexample has external functions do.
    fn stand_in(&self, callee: &Symbol, name: &str, changes: &Correspondence) -> Option<String> {
        let (signature, library, mut body) =
            (self.signature(changes), callee.library(), Body::default());
        let convention = Convention::of(callee, &signature)?;
        let names = signature[0].iter().map(|_| body.name()).collect_vec();
        let arguments = convention.receive(&mut body, &names, &signature[0])?;
        let arguments = self.share_out(&arguments, &changes.arguments)?;
        // The counterexample holds whatever a math function gives, and does not count its calls.
        let answer = match library {
            Some(Library::Math | Library::CopySign) => body.define("arith.constant 1 : i64"),
            _ => {
                body.say(&format!("{} calls @{}\n", self.name(), callee.name));
                self.advance(&mut body, "answer")
            }
        };
        let call = self.script.call.as_ref().filter(|(name, _)| *name == callee.name);
        if let Some(((_, wanted), spot)) = call.zip(self.script.spot.as_ref()) {
            let is_now = body.equals(&answer, *wanted);
            body.open(format!("scf.if {is_now}"));
            let value = match spot.subject {
                Subject::Operand(at) => {
                    self.raise(&mut body, changes.arguments.get(at)?, arguments[at], spot)
                }
                Subject::Input(slot) => self.global(&mut body, slot),
                Subject::Retained(_) => None,
            };
            self.show(&mut body, "operand", &value?, spot);
            body.close();
        }
        self.may_end(&mut body, library);
        match self.script.input.callee.writes {
            _ if library.is_some() => {}
            Writes::Nothing => {}
            Writes::Passed => {
                self.write(&mut body, &answer, changes.arguments.iter().zip(arguments))?
            }
            Writes::Retained => return None,
        }
        let results = changes.results.iter().map(|result| self.answer(&mut body, &answer, result));
        let results =
            results.collect::<Option<Vec<_>>>()?.into_iter().flatten().map(|it| it.0).collect_vec();
        let (results, types) =
            (convention.pass(&mut body, &results, &signature[1]), convention.types(&signature[1]));
        body.terminate("return", &results, &types);
        let parameters = lowered::parameters(&names, &convention.types(&signature[0]));
        Some(body.finish(&format!(
            "func.func private {name}({}) -> ({})",
            parameters.join(", "),
            types.join(", ")
        )))
    }

    /// Fills the globals, and the arguments that are memrefs in the source.
    fn write<'c>(
        &self,
        body: &mut Body,
        answer: &str,
        arguments: impl Iterator<Item = (&'c Counterpart, &'c [String])>,
    ) -> Option<()> {
        for (argument, parts) in arguments {
            if argument.old.is_unranked_memref() {
                return None;
            }
            if argument.old.core.is_memref() {
                let memref = Typed(parts[0].clone(), Type::of(&argument.old)?);
                let cell = body.convert(answer, memref.1.scalar);
                body.overwrite(&memref, &mut |_, _| cell.clone());
            }
        }
        self.globals().try_for_each(|(slot, _)| {
            let cell = body.convert(answer, self.script.slots[slot].ty.element()?);
            self.set_global(body, slot, &mut |_, _| cell.clone())
        })
    }

    /// The values of one result.
    fn answer(&self, body: &mut Body, answer: &str, result: &Counterpart) -> Option<Vec<Typed>> {
        let own = self.own(result);
        let is_regrouped = matches!(result.form, Form::Repacked | Form::Split);
        let ty = Type::of(if is_regrouped { &result.old } else { &own[0] })?;
        let (cell, sizes) = (
            body.convert(answer, ty.scalar),
            ty.shape.iter().map(|size| size.unwrap_or(RETURNED_SIZE)),
        );
        let sizes = sizes.collect_vec();
        let value = body.tabulate(ty, Sizes::Given(&sizes), &mut |_, _| cell.clone())?;
        if is_regrouped { body.regroup(from_ref(&value), own) } else { Some(vec![value]) }
    }

    /// Ends the process if this call is the one that does not return.
    fn may_end(&self, body: &mut Body, library: Option<Library>) {
        let is_last = match (library, self.script.input.callee.last) {
            (Some(Library::Ends), _) => body.define("arith.constant true"),
            (None, Some(last)) => {
                let count = self.advance(body, "exits");
                body.equals(&count, last as i64)
            }
            _ => return,
        };
        body.open(format!("scf.if {is_last}"));
        body.say("which does not return\n");
        let status = body.define("arith.constant 0 : i32");
        body.line(format!("func.call @_exit({status}) : (i32) -> ()"));
        body.close();
    }

    /// Adds one to a counter, and gives what it held.
    fn advance(&self, body: &mut Body, counter: &str) -> String {
        let counter =
            body.define(format!("memref.get_global @{counter}_{} : {COUNTER}", self.name()));
        let count = body.define(format!("memref.load {counter}[] : {COUNTER}"));
        let one = body.define("arith.constant 1 : i64");
        let next = body.define(format!("arith.addi {count}, {one} : i64"));
        body.line(format!("memref.store {next}, {counter}[] : {COUNTER}"));
        count
    }
}

/// Declares a function of the runner's libraries. That is in the `llvm` dialect, as the lowerings
/// expect, so a `func.func` becomes a call of it.
fn runtime(callee: &Symbol, name: &str) -> Option<Vec<String>> {
    let (signature, real) = (callee.signature()?, format!("@{}", quoted(&callee.name)));
    let [arguments, results] = signature.each_ref().map(|types| Convention::Func.types(types));
    let mut parts = vec![lowered::header(&real, &arguments, &signature[1]) + "\n"];
    if !callee.is_lowered() {
        let (ty, mut body) = (Convention::Func.function_type(&signature), Body::default());
        let names = arguments.iter().map(|_| body.name()).collect_vec();
        let given = body
            .define_all(results.len(), format!("llvm.call {real}({}) : {ty}", names.join(", ")));
        body.terminate("return", &given, &results);
        let parameters = lowered::parameters(&names, &arguments).join(", ");
        parts.push(body.finish(&format!(
            "func.func private {name}({parameters}) -> ({})",
            results.join(", ")
        )));
    }
    Some(parts)
}
