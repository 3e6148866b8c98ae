//! Translates guards on terms into isl's relations.

use crate::{
    ir::{Atom, Bits, Cond, Expr, Node, Term},
    prove::{
        arena::{Arena, Guard, Index, Variance},
        facts::{Facts, has_large_number, range_fact},
        normal::{Action, Step, terms_of, walk},
        prover::{Gap, Prover},
    },
    solver::isl::{Answer, Dim, GaveUp, Isl, Relation},
};
use indexmap::IndexSet;

/// The parameters that all relations of one proof share: the parts of expressions that are fixed
/// in a run. A product of two of them is just one more.
pub struct Space {
    isl: Isl,
    parameters: IndexSet<Atom<Term>>,
    /// What is known of the parameters if the source is defined, without and with large numbers.
    contexts: Vec<Relation>,
}

/// Whether an expression is affine in the induction variables and the parameters.
pub fn is_static(arena: &Arena, expr: &Index) -> bool {
    let mut free = |leaf| arena.is_induction_variable(leaf).then_some(Dim::In(0));
    translate(arena, expr, &mut free, &mut |_| Some(0)).is_some()
}

pub fn is_static_guard(arena: &Arena, guard: &Guard) -> bool {
    let mut all = true;
    guard.visit_exprs(&mut |expr| all &= is_static(arena, expr));
    all
}

impl Space {
    pub fn new(prover: &Prover, facts: &Facts, steps: &[Vec<Step>; 2]) -> Answer<Space> {
        let arena = &prover.arena;
        let mut parameters = IndexSet::new();
        let mut collect = |expr: &Index| {
            let mut free = |leaf| arena.is_induction_variable(leaf).then_some(Dim::In(0));
            translate(arena, expr, &mut free, &mut |atom| {
                Some(parameters.insert_full(atom.clone()).0)
            });
        };
        for steps in steps {
            walk(steps).for_each(|step| step.expressions(&mut collect));
            for term in terms_of(arena, steps) {
                if let (Node::Affine(expr), Variance::Iteration) =
                    (arena.node(term), arena.variance(term))
                {
                    collect(expr);
                }
            }
        }
        let isl = Isl::new(parameters.len(), prover.deadline);
        let mut space = Space { isl, parameters, contexts: Vec::new() };

        let mut facts = facts.clone();
        for step in steps[0].iter().take_while(|step| !step.may_hang()) {
            if let Action::Require { guard, .. } = &step.action {
                facts.add(guard);
            }
        }
        for large in [false, true] {
            let ranges = space
                .parameters
                .iter()
                .map(|atom| range_fact(atom.range(arena), &atom.clone().into(), large));
            let known =
                facts.guards().filter(|fact| large || !has_large_number(fact)).chain(ranges);
            let known = Cond::all(known.filter_map(|fact| space.guard(arena, &fact, &[], &[])));
            space.contexts.push(space.isl.relation(0, 0, &known)?);
        }
        Ok(space)
    }

    pub fn isl(&self) -> &Isl {
        &self.isl
    }

    /// The parameters that can occur. isl is slow on large numbers, so those are only on request.
    pub fn context(&self, large: bool) -> &Relation {
        &self.contexts[usize::from(large)]
    }

    /// No parameters at all.
    pub fn nothing(&self) -> Answer<Relation> {
        self.isl.relation(0, 0, &false.into())
    }

    /// The pairs of values of two lists of variables at which a guard holds.
    pub fn relation(
        &self,
        arena: &Arena,
        guard: &Guard,
        inputs: &[Term],
        outputs: &[Term],
    ) -> Answer<Relation> {
        let cond = self.guard(arena, guard, inputs, outputs).ok_or(GaveUp)?;
        self.isl.relation(inputs.len(), outputs.len(), &cond)
    }

    pub fn guard(
        &self,
        arena: &Arena,
        guard: &Guard,
        inputs: &[Term],
        outputs: &[Term],
    ) -> Option<Cond<Dim>> {
        translate_guard(guard, &mut |expr| self.index(arena, expr, inputs, outputs))
    }

    pub fn index(
        &self,
        arena: &Arena,
        expr: &Index,
        inputs: &[Term],
        outputs: &[Term],
    ) -> Option<Expr<Dim>> {
        let position = |list: &[Term], leaf| list.iter().position(|var| *var == leaf);
        let mut free = |leaf| {
            position(inputs, leaf).map(Dim::In).or_else(|| position(outputs, leaf).map(Dim::Out))
        };
        translate(arena, expr, &mut free, &mut |atom| self.parameters.get_index_of(atom))
    }

    pub fn parameter(&self, position: usize) -> Index {
        self.parameters[position].clone().into()
    }

    /// Adds to a gap some sizes at which it shows, and a guess at all of them.
    pub fn illustrate(&self, arena: &Arena, mut gap: Box<Gap>, failing: &Relation) -> Box<Gap> {
        let failing =
            failing.with_parameters_of(self.context(true)).unwrap_or_else(|_| failing.clone());
        let sample = failing.sample().ok().flatten().unwrap_or_default();
        for (atom, value) in self.parameters.iter().zip(sample) {
            if let (Atom::Leaf(leaf), Some(value)) = (atom, value)
                && gap.model.iter().all(|(known, _)| known != leaf)
            {
                gap.model.push((*leaf, Bits::wrap(value.into(), arena.type_of(*leaf))));
            }
        }
        gap
    }
}

/// The expression over isl's coordinates, if it is affine and each part has one.
fn translate(
    arena: &Arena,
    expr: &Index,
    free: &mut dyn FnMut(Term) -> Option<Dim>,
    parameter: &mut dyn FnMut(&Atom<Term>) -> Option<usize>,
) -> Option<Expr<Dim>> {
    let mut sum = Expr::constant(expr.offset());
    for (atom, weight) in expr.terms() {
        let mut inner = |expr: &Index| translate(arena, expr, free, parameter);
        let part = match atom {
            Atom::Floor(quotient) if quotient.1.as_constant().is_some() => {
                inner(&quotient.0)?.floor_div(quotient.1.offset().into())
            }
            Atom::Min(options) => {
                let options: Option<Vec<_>> = options.iter().map(inner).collect();
                options?.into_iter().reduce(Expr::minimum)?
            }
            Atom::Select(choice) => Expr::select(
                translate_guard(&choice.0, &mut inner)?,
                inner(&choice.1)?,
                inner(&choice.2)?,
            ),
            _ if !Expr::from(atom.clone()).any(|leaf| arena.variance(leaf) != Variance::Fixed) => {
                Expr::leaf(Dim::Parameter(parameter(atom)?))
            }
            Atom::Leaf(leaf) => Expr::leaf(free(*leaf)?),
            Atom::Floor(_) | Atom::Product(_) => return None,
        };
        sum = sum + part * *weight;
    }
    Some(sum)
}

fn translate_guard(
    guard: &Guard,
    index: &mut dyn FnMut(&Index) -> Option<Expr<Dim>>,
) -> Option<Cond<Dim>> {
    let mut affine = true;
    let cond = guard.map_exprs(&mut |expr| {
        index(expr).unwrap_or_else(|| {
            affine = false;
            Expr::constant(0)
        })
    });
    affine.then_some(cond)
}
