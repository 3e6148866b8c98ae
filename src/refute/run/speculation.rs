//! Ops with a precondition that MLIR hoists as harmless.
//!
//! A source that breaks one is undefined. In the target the op's result is poison instead, so the
//! run differs only if that gets to be used.

use super::{Datum, Fault, Frame, Held, Machine, Ran, Stop};
use crate::ir::{Contents, Kind, Statement};
use std::rc::Rc;

impl<'a> Machine<'a, '_> {
    /// Runs the statements of one such op of the target.
    pub fn speculate(&mut self, frame: &mut Frame<'a>, op: &'a [Statement]) -> Ran<'a> {
        let (depth, outer) =
            (self.iteration.len(), std::mem::replace(&mut self.speculating, op[0].speculatable));
        let outcome = self.statements(frame, op);
        self.speculating = outer;
        let is_own = |fault: &Fault| {
            let site = fault.site.as_ref().map(|site| site.statement);
            site.is_some_and(|at| {
                at.speculatable == op[0].speculatable && at.origin.op == op[0].origin.op
            })
        };
        let fault: Rc<_> = match outcome {
            Err(Stop::Undefined(fault)) if fault.is_precondition && is_own(&fault) => fault.into(),
            outcome => return outcome,
        };
        self.iteration.truncate(depth);
        for statement in op {
            self.running = Some(statement);
            if matches!(statement.kind, Kind::Dim { .. } | Kind::Affine(_) | Kind::Scalar { .. }) {
                // Later ops know the sizes of the result by these.
                self.statements(frame, std::slice::from_ref(statement))?;
                continue;
            }
            self.poison(frame, &fault)?;
        }
        Ok(())
    }

    /// Runs a statement whose buffer is poison, if it is one that can.
    pub fn on_poison(
        &mut self,
        frame: &mut Frame<'a>,
        statement: &'a Statement,
    ) -> Option<Ran<'a>> {
        let buffer = match &statement.kind {
            Kind::Load { buffer, .. } | Kind::Store { buffer, .. } | Kind::Free { buffer, .. } => {
                buffer
            }
            Kind::Alloc { contents: Contents::CopyOf(buffer), .. } => buffer,
            Kind::View(view) => &view.source,
            _ => return None,
        };
        let Held::Poison(fault) = frame.get(*buffer).clone() else { return None };
        let by_value = frame.function.type_of(*buffer).buffer()?.by_value;
        if !by_value && !matches!(statement.kind, Kind::View(_)) {
            // A hoisted op that reads it may be speculatable too.
            let site = statement.speculatable.map_or(fault.site.clone(), |_| None);
            return Some(Err(Stop::Undefined(Fault { site, ..Fault::clone(&fault) }.into())));
        }
        Some(self.poison(frame, &fault))
    }

    /// Makes each result of the running statement poison.
    fn poison(&mut self, frame: &mut Frame<'a>, fault: &Rc<Fault<'a>>) -> Ran<'a> {
        self.running().results.iter().try_for_each(|&result| {
            let held = match frame.function.type_of(result).scalar() {
                Some(ty) => Held::Scalar(self.traced(Datum::POISON, ty, &[], || None)),
                None => Held::Poison(fault.clone()),
            };
            frame.define(result, held)
        })
    }
}
