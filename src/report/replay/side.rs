//! One side of a replay: its module under new names, its external functions, and its run.

use super::body::{Body, Cells, Typed, quoted};
use crate::{
    ir::Library,
    mlir::{Container, StatedType, Symbol, SymbolKind, Table},
    refute::{Alias, Given, RETURNED_SIZE, Script, Subject, Writes},
};
use itertools::Itertools;

/// The type of the global that counts external calls.
const COUNTER: &str = "memref<i64>";

pub struct Side<'a> {
    pub name: &'a str,
    pub function: &'a str,
    pub table: &'a Table<'a>,
    /// Of both sides.
    pub tables: &'a [Table<'a>; 2],
    pub script: &'a Script,
}

impl Side<'_> {
    pub fn text(&self) -> Option<String> {
        let mut module = self.table.module.as_ref()?.copy();
        module.prefix_symbols(&format!("{}.", self.name));
        let mut parts = vec![self.run()?];
        for (symbol, renamed) in self.table.symbols.values().zip(module.table().symbols.values()) {
            match symbol.kind {
                SymbolKind::Declaration => parts.push(self.external(symbol)?),
                _ if self.globals().any(|(_, name)| *name == *symbol.name) => {}
                _ => parts.push(renamed.to_file() + "\n"),
            }
        }
        // A side may not use a global whose contents are compared.
        for (_, name) in self.globals() {
            let (symbol, ty) = (self.symbol(name), self.global_type(name)?);
            parts.push(format!("memref.global \"private\" {symbol} : {ty} = uninitialized\n"));
        }
        if self.table.symbols.values().any(|symbol| symbol.kind == SymbolKind::Declaration) {
            for (counter, first) in [("answer", self.script.input.callee.answer), ("exits", 1)] {
                let global = format!("@{counter}_{} : {COUNTER}", self.name);
                parts.push(format!("memref.global \"private\" {global} = dense<{first}>\n"));
            }
        }
        Some(parts.join("\n"))
    }

    /// Makes the input, calls the function and prints what it leaves.
    fn run(&self) -> Option<String> {
        let [given_types, result_types] = self.table.symbols.get(self.function)?.signature()?;
        let ty =
            format!("({}) -> ({})", given_types.iter().join(", "), result_types.iter().join(", "));
        let mut body = Body::default();
        let mut inputs = Vec::new();
        for (ty, given) in given_types.into_iter().zip(&self.script.input.given) {
            let value = match given {
                Given::Scalar(bits) => body.constant(bits, ty.scalar?),
                Given::Buffer(shape, filling) => body.buffer(&ty, shape, Cells::Of(filling))?,
                Given::Opaque => return None,
            };
            inputs.push((value, ty));
        }
        let count = inputs.len();
        for (slot, name) in self.globals() {
            let global = self.global(&mut body, name)?;
            fill(&mut body, &global, Cells::Of(self.script.input.filling(slot)?))?;
            inputs.push(global);
        }
        if let Some(Alias { slot, original }) = self.script.input.alias {
            let ((buffer, from), to) = (&inputs[original], &inputs[slot].1);
            inputs[slot].0 = body.define(format!("memref.cast {buffer} : {from} to {to}"));
        }
        let arguments = inputs[..count].iter().map(|(value, _)| value).join(", ");
        let results: Vec<Typed> = result_types.into_iter().map(|ty| (body.name(), ty)).collect();
        let assigned = results.iter().map(|(value, _)| value).join(", ");
        let equals = if results.is_empty() { "" } else { " = " };
        let callee = self.symbol(self.function);
        body.line(format!("{assigned}{equals}func.call {callee}({arguments}) : {ty}"));
        body.say(&format!("{} returns\n", self.name));
        if self.script.call.is_none() {
            self.show_spot(&mut body, "result", &results, |_, slot| inputs.get(slot).cloned())?;
        }
        body.line("return");
        Some(body.finish(&format!("@run_{}()", self.name)))
    }

    /// Prints that it was called, and does what the counterexample has external functions do.
    fn external(&self, callee: &Symbol) -> Option<String> {
        let ([given_types, result_types], mut body) = (callee.signature()?, Body::default());
        let arguments: Vec<Typed> = given_types.into_iter().map(|ty| (body.name(), ty)).collect();
        let library = callee.library();
        // The counterexample holds whatever a math function gives, and does not count its calls.
        let answer = match library {
            Some(Library::Math | Library::CopySign) => body.define("arith.constant 1 : i64"),
            _ => {
                body.say(&format!("{} calls @{}\n", self.name, callee.name));
                self.advance(&mut body, "answer")
            }
        };
        let call = self.script.call.as_ref();
        if let Some((_, wanted)) = call.filter(|(name, _)| *name == callee.name) {
            let is_now = body.equals(&answer, *wanted);
            body.open(format!("scf.if {is_now}"));
            let global = |body: &mut Body, slot: usize| {
                self.global(body, self.script.slots[slot].global.as_ref()?)
            };
            self.show_spot(&mut body, "operand", &arguments, global)?;
            body.close();
        }
        self.may_end(&mut body, library);
        let mut written = Vec::new();
        match self.script.input.callee.writes {
            _ if library.is_some() => {}
            Writes::Nothing => {}
            Writes::Passed => {
                let is_memref = |ty: &StatedType| ty.container == Some(Container::MemRef);
                written.extend(arguments.iter().filter(|(_, ty)| is_memref(ty)).cloned());
                written.extend(self.globals().flat_map(|(_, name)| self.global(&mut body, name)));
            }
            Writes::Retained => return None,
        }
        for buffer in &written {
            let value = body.convert(&answer, buffer.1.scalar?);
            fill(&mut body, buffer, Cells::All(&value))?;
        }
        let results = result_types.iter().map(|ty| {
            let value = body.convert(&answer, ty.scalar?);
            if ty.container.is_none() {
                return Some(value);
            }
            let shape = ty.shape.iter().map(|size| size.unwrap_or(RETURNED_SIZE)).collect_vec();
            body.buffer(ty, &shape, Cells::All(&value))
        });
        let (results, types) =
            (results.collect::<Option<Vec<_>>>()?, result_types.iter().join(", "));
        let colon = if results.is_empty() { "" } else { " : " };
        body.line(format!("return {}{colon}{types}", results.join(", ")).trim_end());
        let parameters = arguments.iter().map(|(value, ty)| format!("{value}: {ty}")).join(", ");
        Some(body.finish(&format!("{}({parameters}) -> ({types})", self.symbol(&callee.name))))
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
            body.define(format!("memref.get_global @{counter}_{} : {COUNTER}", self.name));
        let count = body.define(format!("memref.load {counter}[] : {COUNTER}"));
        let one = body.define("arith.constant 1 : i64");
        let next = body.define(format!("arith.addi {count}, {one} : i64"));
        body.line(format!("memref.store {next}, {counter}[] : {COUNTER}"));
        count
    }

    fn show_spot(
        &self,
        body: &mut Body,
        noun: &str,
        operands: &[Typed],
        input: impl FnOnce(&mut Body, usize) -> Option<Typed>,
    ) -> Option<()> {
        let Some(spot) = &self.script.spot else { return Some(()) };
        let (label, value) = match spot.subject {
            Subject::Operand(position) => {
                (format!("{noun} #{position}"), operands.get(position)?.clone())
            }
            Subject::Input(slot) => (self.script.slots[slot].name.clone(), input(body, slot)?),
            Subject::Retained(_) => return None,
        };
        body.show(&format!("{}: {label}", self.name), &value, spot.at.as_deref())
    }

    fn symbol(&self, name: &str) -> String {
        format!("@{}", quoted(&format!("{}.{name}", self.name)))
    }

    /// The globals that are inputs, with their slots.
    fn globals(&self) -> impl Iterator<Item = (usize, &str)> {
        let slots = self.script.slots.iter().enumerate();
        slots.filter_map(|(at, slot)| Some((at, slot.global.as_deref()?)))
    }

    fn global_type(&self, name: &str) -> Option<StatedType> {
        self.tables.iter().find_map(|table| table.symbols.get(name))?.global_type()
    }

    fn global(&self, body: &mut Body, name: &str) -> Option<Typed> {
        let ty = self.global_type(name)?;
        Some((body.define(format!("memref.get_global {} : {ty}", self.symbol(name))), ty))
    }
}

fn fill(body: &mut Body, (memref, ty): &Typed, cells: Cells) -> Option<()> {
    body.fill(memref, &ty.to_string(), ty.shape.len(), ty.scalar?, cells);
    Some(())
}
