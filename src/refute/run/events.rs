//! External calls, prints, failed asserts and the return: the moments at which a run is observed.

use super::{
    Action, Array, Background, Buffer, Datum, Deeds, Event, Frame, Freshness, Held, Machine,
    Occurrence, Ran, Sight, Stop, Subject, Tuple, points,
};
use crate::{
    ir::{Cond, Effects, Function, Kind, Library, Name, Opaque, Storage, Type, Value},
    refute::input::{Writes, number},
};

/// External functions keep this many of the buffers that they are given.
const RETAINED_LIMIT: usize = 16;
/// The size of each dynamic axis of a buffer that an external function returns.
pub const RETURNED_SIZE: i64 = 4;

type Shown<'a> = Vec<(Subject, Held<'a>, &'a Type)>;

impl<'a> Machine<'a, '_> {
    pub fn finish(&mut self, results: Tuple<'a>) -> Ran<'a> {
        let function = self.program.function;
        for result in &results {
            if let Held::Buffer(buffer) = result {
                self.run.heap.exempt(buffer);
            }
        }
        let shown = operands(function, &function.body.yields, results);
        let buffers = self.input_buffers(|_| true);
        let sights = self.sights(&shown, &buffers)?;
        let occurrence = Occurrence { action: Action::Return, site: None };
        self.emit(Event { occurrence, sights, deeds: Deeds::default() })
    }

    pub fn print(&mut self, frame: &Frame<'a>, print: &Opaque) -> Ran<'a> {
        let shown = operands(frame.function, &print.operands, frame.get_all(&print.operands));
        let sights = self.sights(&shown, &[])?;
        let action = Action::Print(print.identity.clone());
        let occurrence = Occurrence { action, site: Some(self.site()) };
        self.emit(Event { occurrence, sights, deeds: Deeds::default() })
    }

    pub fn assert(&mut self, frame: &Frame<'a>, cond: Value) -> Ran<'a> {
        if frame.holds(&Cond::truth(cond))? {
            return Ok(());
        }
        let occurrence = Occurrence { action: Action::Abort, site: Some(self.site()) };
        self.emit(Event { occurrence, sights: Vec::new(), deeds: Deeds::default() })?;
        Err(Stop::Ended)
    }

    pub fn call_external(
        &mut self,
        frame: &Frame<'a>,
        callee: &Name,
        library: Option<Library>,
        arguments: &[Value],
    ) -> Ran<'a, Tuple<'a>> {
        let types = self.running().results.iter().map(|&result| frame.function.type_of(result));
        match library {
            Some(Library::Math | Library::CopySign) => {
                return Ok(types.map(|ty| self.unknown(ty)).collect());
            }
            Some(Library::Memory | Library::Frees) => return Err(Stop::Inconclusive),
            _ if self.program.module.runtime.contains(callee) => return Err(Stop::Inconclusive),
            _ => {}
        }
        let shown = operands(frame.function, arguments, frame.get_all(arguments));
        let is_free = library.is_none();
        let mut buffers =
            self.input_buffers(|slot| is_free && self.stage.slots[slot].global.is_some());
        let retained = self.retained.iter().cloned().enumerate().filter(|_| is_free);
        buffers.extend(retained.map(|(at, buffer)| (Subject::Retained(at), buffer)));
        let sights = self.sights(&shown, &buffers)?;
        buffers.extend(shown.into_iter().filter_map(|(subject, held, _)| match held {
            Held::Buffer(buffer) => Some((subject, buffer)),
            _ => None,
        }));

        let deeds = match self.expected.and_then(|events| events.get(self.event_count)) {
            Some(source) => source.deeds.clone(),
            None if is_free => self.choose(&buffers),
            None => Deeds::default(),
        };
        let answer = self.input.callee.answer + self.calls;

        let action = Action::Call(callee.clone());
        let occurrence = Occurrence { action, site: Some(self.site()) };
        self.emit(Event { occurrence, sights, deeds: deeds.clone() })?;
        self.calls += 1;
        self.run.exits += usize::from(!library.is_some_and(Library::returns));
        if library == Some(Library::Ends)
            || self.input.callee.last == Some(self.run.exits) && is_free
        {
            return Err(Stop::Ended);
        }
        for (subject, buffer) in buffers {
            if deeds.written.contains(&subject) {
                self.overwrite(&buffer, answer)?;
            }
            if deeds.retained.contains(&subject) {
                self.retained.push(buffer);
            }
        }
        // The runner's clock gives no number that a verdict could rest on.
        let result = |ty| if is_free { self.answer(ty, answer) } else { self.unknown(ty) };
        Ok(types.map(result).collect())
    }

    fn choose(&self, buffers: &[(Subject, Buffer<'a>)]) -> Deeds {
        let mut deeds = Deeds::default();
        for (subject, buffer) in buffers {
            let root = buffer.root().borrow();
            let is_fixed = root.constant || root.storage == Some(Storage::Value);
            if !root.live || is_fixed || buffer.is_read_only() {
                continue;
            }
            let is_old = matches!(subject, Subject::Retained(_));
            let needed = if is_old { Writes::Retained } else { Writes::Passed };
            if self.input.callee.writes >= needed && root.member.is_none() {
                deeds.written.push(*subject);
            }
            // Passes hoist an allocation out of a loop on the ground that no callee keeps it.
            if matches!(subject, Subject::Operand(_))
                && !root.made_in_loop
                && self.retained.len() < RETAINED_LIMIT
                && !self.retained.iter().any(|kept| kept.is(buffer))
            {
                deeds.retained.push(*subject);
            }
        }
        deeds
    }

    fn overwrite(&mut self, buffer: &Buffer<'a>, answer: i64) -> Ran<'a> {
        let bits = number(answer, buffer.root().borrow().array.element);
        buffer.root().borrow_mut().note_store(false);
        if let Buffer::Root(root) = buffer {
            let array = &mut root.borrow_mut().array;
            array.cells.clear();
            array.background = Background::Dense(bits.into());
            return Ok(());
        }
        for point in points(buffer.shape()) {
            self.charge(1)?;
            let point = buffer.locate(point).map_err(|_| Stop::Inconclusive)?;
            buffer.root().borrow_mut().array.cells.insert(point, Datum::exact(bits.clone()));
        }
        Ok(())
    }

    fn answer(&mut self, ty: &Type, answer: i64) -> Held<'a> {
        match ty {
            Type::Scalar(ty) => Held::Scalar(Datum::exact(number(answer, *ty))),
            Type::Buffer(ty) => {
                let shape = ty.shape.iter().map(|size| size.unwrap_or(RETURNED_SIZE)).collect();
                let background = Background::Dense(number(answer, ty.element).into());
                let storage = if ty.by_value { Storage::Value } else { Storage::Heap };
                Held::Buffer(self.local(Array::new(ty.element, shape, background), storage))
            }
            Type::Opaque(_) => Held::Opaque,
        }
    }

    fn input_buffers(&self, wanted: impl Fn(usize) -> bool) -> Vec<(Subject, Buffer<'a>)> {
        let buffers = self.inputs.iter().enumerate().filter_map(|(at, held)| {
            let exists = self.stage.slots[at].exists_in(self.program.module);
            let Held::Buffer(buffer) = held else { return None };
            (exists && wanted(at)).then(|| (Subject::Input(at), buffer.clone()))
        });
        buffers.collect()
    }

    fn sights(
        &mut self,
        shown: &Shown<'a>,
        buffers: &[(Subject, Buffer<'a>)],
    ) -> Ran<'a, Vec<(Subject, Sight)>> {
        let mut sights = Vec::new();
        for (subject, held, ty) in shown {
            let sight = match (held, ty) {
                (Held::Scalar(datum), Type::Scalar(ty)) => Sight::Scalar(datum.clone(), *ty),
                (Held::Buffer(buffer), _) => self.sight(buffer)?,
                (Held::Poison(_), _) => Sight::Poison,
                _ => Sight::Unknown,
            };
            sights.push((*subject, sight));
        }
        for (subject, buffer) in buffers {
            sights.push((*subject, self.sight(buffer)?));
        }
        self.charge(8 * (1 + sights.len()))?;
        Ok(sights)
    }

    fn sight(&mut self, buffer: &Buffer<'a>) -> Ran<'a, Sight> {
        if !buffer.root().borrow().live {
            return Ok(Sight::Freed);
        }
        if buffer.root().borrow().freshness() != Freshness::Current {
            return Ok(Sight::Unknown);
        }
        match self.snapshot(buffer) {
            // A view may reach past its root, so long as nothing goes there.
            Err(Stop::Undefined(_)) => Ok(Sight::Unknown),
            array => array.map(Sight::Buffer),
        }
    }

    /// Records an event of the source, or holds one of the target to the source's.
    fn emit(&mut self, event: Event<'a>) -> Ran<'a> {
        // Events in a parallel loop come in any order.
        if self.parallelism.is_active() {
            return Err(Stop::Inconclusive);
        }
        let position = self.event_count;
        self.event_count += 1;
        self.changes += 1;
        let Some(expected) = self.expected else {
            self.run.events.push(event);
            return Ok(());
        };
        let expected = expected.get(position).ok_or(Stop::Inconclusive)?;
        let Some(mismatch) = expected.mismatch(&event, position, self.calls) else { return Ok(()) };
        let actions = mismatch.occurrences.each_ref().map(|occurrence| &occurrence.action);
        if mismatch.detail.is_none() && self.may_be_a_lowering(actions) {
            return Err(Stop::Inconclusive);
        }
        Err(Stop::Mismatch(Box::new(mismatch)))
    }

    /// Whether two different actions may be one thing spelled two ways: a function with its body
    /// and without, a print or an assert and the library's functions for it, or a vector and its
    /// printed elements.
    fn may_be_a_lowering(&self, [expected, found]: [&Action; 2]) -> bool {
        let problem = self.stage.problem;
        let (mut familiar, mut has_opaque, mut prints_vectors) = (false, false, false);
        problem.source.walk(&mut |function, statement| match &statement.kind {
            Kind::Call { callee, .. } => familiar |= *found == Action::Call(callee.clone()),
            Kind::Opaque(opaque) => {
                familiar |= *found == Action::Print(opaque.identity.clone());
                prints_vectors |=
                    opaque.operands.iter().any(|&v| function.type_of(v).buffer().is_some());
                has_opaque |= opaque.effects == Effects::None;
            }
            _ => {}
        });
        let has_body = |action: &Action| {
            let modules = [problem.source.module, problem.target.module];
            matches!(action, Action::Call(name) if modules.iter().any(|m| m.functions.contains_key(name)))
        };
        has_body(expected)
            || has_body(found)
            || match found {
                Action::Call(callee) if matches!(expected, Action::Print(_) | Action::Abort) => {
                    !familiar || Library::of(callee, false).is_some()
                }
                Action::Call(callee) => {
                    !familiar && (has_opaque || Library::of(callee, false).is_some())
                }
                // A lowered assert prints its message first.
                Action::Print(_) if *expected == Action::Abort => !familiar,
                Action::Print(_) => prints_vectors && !familiar,
                Action::Abort => {
                    has_opaque
                        || matches!(expected, Action::Call(it) if Library::of(it, false).is_some())
                }
                Action::Return => false,
            }
    }
}

fn operands<'a>(function: &'a Function, values: &[Value], held: Tuple<'a>) -> Shown<'a> {
    let typed = values.iter().zip(held).enumerate();
    let shown = typed.map(|(at, (&x, held))| (Subject::Operand(at), held, function.type_of(x)));
    shown.collect()
}
