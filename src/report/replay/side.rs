//! One side of a replay: its module under new names, and its run.

use super::{
    body::{Body, quoted},
    lowered::Convention,
    types::{Type, Typed},
};
use crate::{
    check::signature::{Correspondence, Counterpart, Form},
    mlir::{StatedType, Symbol, Table},
    problem,
    refute::{Alias, Script, Spot, Subject},
};
use std::slice::from_ref;

pub struct Side<'a> {
    pub which: problem::Side,
    pub table: &'a Table<'a>,
    /// Of both sides.
    pub tables: &'a [Table<'a>; 2],
    pub functions: [&'a Symbol<'a>; 2],
    pub script: &'a Script,
}

/// An argument as the counterexample has it, and the values that this side takes for it.
struct Argument {
    given: Typed,
    passed: Vec<Typed>,
}

impl Side<'_> {
    pub fn name(&self) -> &'static str {
        if self.is_source() { "source" } else { "target" }
    }

    fn is_source(&self) -> bool {
        self.which == problem::Side::Source
    }

    /// Its definitions. A declaration that both sides need has the same text in both.
    pub fn parts(&self) -> Option<Vec<String>> {
        let mut module = self.table.module.as_ref()?.copy();
        let is_real = |name: &str| {
            self.table.symbols.get(name).is_some_and(|it| it.is_lowered() && self.is_runtime(it))
        };
        module.prefix_symbols(&format!("{}.", self.name()), |name| !is_real(name));
        // The bufferization of the replay takes no other.
        module.mark("bufferization.to_tensor", "restrict");
        let mut parts = vec![self.run()?];
        for (symbol, renamed) in self.table.symbols.values().zip(module.table().symbols.values()) {
            if self.is_external(symbol) {
                parts.extend(self.external(symbol)?);
            } else if self.globals().all(|(_, name)| *name != *symbol.name) {
                parts.push(renamed.to_file() + "\n");
            }
        }
        for (slot, _) in self.globals() {
            parts.push(self.define_global(slot)?);
        }
        parts.extend(self.counters());
        Some(parts)
    }

    /// Makes the input, calls the function and prints what it leaves.
    fn run(&self) -> Option<String> {
        let (function, mut body) = (self.functions[self.which as usize], Body::default());
        let changes = self.changes(self.functions[0], self.functions[1])?;
        let signature = self.signature(&changes);
        let mut arguments = Vec::new();
        for (slot, argument) in changes.arguments.iter().enumerate() {
            arguments.push(self.argument(&mut body, argument, slot)?);
        }
        let received =
            Vec::from_iter(changes.results.iter().filter(|it| it.form == Form::Trailing));
        let mut trailing = Vec::new();
        for (result, given) in received.iter().zip(&self.script.input.given[arguments.len()..]) {
            if !self.is_source() {
                trailing.push(body.given(Type::of(&result.new[0])?, given)?);
            }
        }
        for (slot, _) in self.globals() {
            self.give_global(&mut body, slot)?;
        }
        if let Some(alias) = self.script.input.alias {
            self.overlap(&mut body, alias, &mut arguments)?;
        }

        let passed = arguments.iter().flat_map(|it| &it.passed).chain(&trailing);
        let passed = Vec::from_iter(passed.map(|it| it.0.clone()));
        let callee = self.symbol(&function.name);
        let given =
            Convention::of(function, &signature)?.call(&mut body, &callee, &signature, &passed)?;
        body.say(&format!("{} returns\n", self.name()));

        if let Some(spot) = self.script.spot.as_ref().filter(|_| self.script.call.is_none()) {
            let results = self.share_out(&given, &changes.results)?;
            let nth = |is_trailing, n| {
                let all = changes.results.iter().zip(&results);
                all.filter(|(it, _)| (it.form == Form::Trailing) == is_trailing).nth(n)
            };
            let after = |body: &mut Body, at: usize| {
                self.after(body, &changes.arguments[at], &arguments[at])
            };
            let value = match spot.subject {
                Subject::Operand(position) => match nth(false, position)? {
                    (&Counterpart { form: Form::Argument(at), .. }, _) if !self.is_source() => {
                        after(&mut body, at)
                    }
                    (result, parts) => self.raise(&mut body, result, parts, spot),
                },
                Subject::Input(slot) => match slot.checked_sub(arguments.len()) {
                    None => after(&mut body, slot),
                    Some(at) if at >= received.len() => self.global(&mut body, slot),
                    Some(at) if !self.is_source() => Some(trailing[at].clone()),
                    Some(at) => nth(true, at)
                        .and_then(|(result, parts)| self.raise(&mut body, result, parts, spot)),
                },
                Subject::Retained(_) => None,
            };
            self.show(&mut body, "result", &value?, spot);
        }
        body.line("return");
        Some(body.finish(&format!("func.func private @run_{}()", self.name())))
    }

    fn argument(&self, body: &mut Body, argument: &Counterpart, slot: usize) -> Option<Argument> {
        let ty = match argument.form {
            Form::Normalized => &argument.new[0],
            Form::Bufferized => &self.own(argument)[0],
            _ => &argument.old,
        };
        let given = body.given(Type::of(ty)?, &self.script.input.given[slot])?;
        let passed = match (argument.form, self.is_source()) {
            (Form::Normalized, true) => vec![body.denormalize(&given, &argument.old)?],
            (Form::Repacked | Form::Split, false) => {
                body.regroup(from_ref(&given), &argument.new)?
            }
            _ => vec![given.clone()],
        };
        Some(Argument { given, passed })
    }

    /// What an argument holds after the call, in the terms of the counterexample.
    fn after(
        &self,
        body: &mut Body,
        argument: &Counterpart,
        Argument { given, passed }: &Argument,
    ) -> Option<Typed> {
        match (argument.form, self.is_source()) {
            (Form::Normalized, true) => {
                body.normalize(&passed[0], argument.old.layout.as_ref()?, given)
            }
            (Form::Repacked, false) => return body.regroup(passed, from_ref(&argument.old))?.pop(),
            _ => {}
        }
        Some(given.clone())
    }

    /// Passes one buffer for two slots. A copy in another form would not overlap.
    fn overlap(
        &self,
        body: &mut Body,
        Alias { slot, original }: Alias,
        arguments: &mut [Argument],
    ) -> Option<()> {
        let is_passed = |it: &&Argument| it.passed[0].0 == it.given.0;
        let Typed(buffer, from) = match arguments.get(original) {
            Some(argument) => Some(argument).filter(is_passed)?.given.clone(),
            None => self.global(body, original)?,
        };
        let to = arguments.get(slot).filter(is_passed)?.given.1.clone();
        let given = Typed(body.define(format!("memref.cast {buffer} : {from} to {to}")), to);
        arguments[slot] = Argument { passed: vec![given.clone()], given };
        Some(())
    }

    /// What became of a signature. A lowering to `llvm` is left to the [`Convention`].
    pub fn changes(&self, old: &Symbol, new: &Symbol) -> Option<Correspondence> {
        match new.lowers(old) || old.agrees_on(new, "function_type") {
            true => Correspondence::unchanged(old),
            false => Correspondence::between(old, new),
        }
    }

    /// The types that this side has for an argument or a result of the source.
    pub fn own<'c>(&self, counterpart: &'c Counterpart) -> &'c [StatedType] {
        match counterpart.form {
            _ if self.is_source() => from_ref(&counterpart.old),
            Form::Trailing => &[],
            _ => &counterpart.new,
        }
    }

    pub fn signature(&self, changes: &Correspondence) -> [Vec<StatedType>; 2] {
        let [mut arguments, results] = [&changes.arguments, &changes.results]
            .map(|all| Vec::from_iter(all.iter().flat_map(|it| self.own(it)).cloned()));
        let trailing =
            changes.results.iter().filter(|it| it.form == Form::Trailing && !self.is_source());
        arguments.extend(trailing.flat_map(|it| it.new.clone()));
        [arguments, results]
    }

    /// Gives each argument or result of the source the values that stand for it.
    pub fn share_out<'v>(
        &self,
        mut values: &'v [String],
        among: &[Counterpart],
    ) -> Option<Vec<&'v [String]>> {
        among.iter().map(|it| values.split_off(..self.own(it).len())).collect()
    }

    /// A value with the cells of the source's, from those that stand for it.
    pub fn raise(
        &self,
        body: &mut Body,
        counterpart: &Counterpart,
        parts: &[String],
        spot: &Spot,
    ) -> Option<Typed> {
        let typed = |(part, ty): (&String, &StatedType)| match Type::of(ty) {
            Some(ty) => Some(Typed(part.clone(), ty)),
            None => {
                let ranked = Type::ranked(ty, spot.at.as_ref()?.len())?;
                let dialect = if ty.is_unranked_memref() { "memref" } else { "tensor" };
                Some(Typed(
                    body.define(format!("{dialect}.cast {part} : {ty} to {ranked}")),
                    ranked,
                ))
            }
        };
        let mut parts =
            parts.iter().zip(self.own(counterpart)).map(typed).collect::<Option<Vec<_>>>()?;
        if matches!(counterpart.form, Form::Repacked | Form::Split) && !self.is_source() {
            parts = body.regroup(&parts, from_ref(&counterpart.old))?;
        }
        parts.pop()
    }

    /// `noun` is what an operand of the event is called.
    pub fn show(&self, body: &mut Body, noun: &str, value: &Typed, spot: &Spot) {
        let label = match spot.subject {
            Subject::Input(slot) => self.script.slots[slot].name.clone(),
            Subject::Operand(position) | Subject::Retained(position) => {
                format!("{noun} #{position}")
            }
        };
        body.show(&format!("{}: {label}", self.name()), value, spot.at.as_deref())
    }

    pub fn symbol(&self, name: &str) -> String {
        format!("@{}", quoted(&format!("{}.{name}", self.name())))
    }
}
