//! Proves that a value of the target refines one of the source, at related iterations.

use super::{
    DeadEnd, Traced,
    claims::Claim,
    flow::{Flow, same_iteration},
    model::{Definition, Id, Model, Statement},
    space::Space,
};
use crate::{
    ir::{Cond, Expr, Node, Op, Term},
    limits::with_stack,
    prove::{
        Stuck,
        arena::{Guard, Variance},
        facts::{Facts, has_large_number},
        normal::{Nature, Substitution},
        prover::{Gap, Prover},
    },
    reason::{Construct, Equality, Reason},
    solver::isl::{Dim, Relation},
};
use rustc_hash::FxHashSet;

/// The most calls of isl in one proof. Trying both orders of operands can take exponential time.
const MAX_CALLS: usize = 400_000;

pub struct Comparison<'a> {
    pub prover: &'a mut Prover,
    pub facts: &'a Facts,
    pub space: &'a Space,
    pub flows: [Flow<'a>; 2],
    /// The claims that are proved or being proved. A failure takes back those made since.
    pub claims: Vec<Claim>,
    /// The runs of [choices](Nature::Choice) that have been paired. A failure takes these back too.
    choices: Vec<([Id; 2], Relation)>,
    /// For each affine check of the source, the parameters at which it fails.
    pub excuses: super::defined::Excuses,
}

/// A statement of each program, and the pairs of their iterations that are being compared.
pub struct Context {
    pub ids: [Id; 2],
    pub relation: Relation,
    /// The pairs of terms that are known to agree there.
    pub proved: FxHashSet<[Term; 2]>,
}

impl Context {
    pub fn new(ids: [Id; 2], relation: Relation) -> Context {
        Context { ids, relation, proved: FxHashSet::default() }
    }
}

impl<'a> Comparison<'a> {
    pub fn new(
        prover: &'a mut Prover,
        facts: &'a Facts,
        space: &'a Space,
        models: &'a [Model; 2],
    ) -> Self {
        let flows = models.each_ref().map(|model| Flow::new(model, space));
        let (claims, choices, excuses) = Default::default();
        Comparison { prover, facts, space, flows, claims, choices, excuses }
    }

    /// Compares the final contents of the nth observed root.
    pub fn output(&mut self, position: usize) -> Traced {
        let vars = self.flows.each_ref().map(|flow| flow.model.outputs[position]);
        let ids = [0, 1].map(|side| self.flows[side].model.definitions[&vars[side]].0);
        let rank = self.statements(ids)[0].dims.len();
        let relation = self.space.isl().relation(rank, rank, &same_iteration(rank))?;
        let relation = relation.with_parameters_of(self.space.context(false))?;
        self.terms(&mut Context::new(ids, relation), vars)
    }

    pub fn terms(&mut self, context: &mut Context, terms: [Term; 2]) -> Traced {
        let arena = &self.prover.arena;
        let identical = terms[0] == terms[1] && arena.variance(terms[0]) == Variance::Fixed;
        if identical || *arena.node(terms[0]) == Node::Poison || context.proved.contains(&terms) {
            return Ok(());
        }
        // A read past the end of a copy gives poison, at sizes where the source is undefined.
        if *arena.node(terms[1]) == Node::Poison {
            return self
                .unexcused(&context.relation)?
                .map_or(Ok(()), |open| Err(self.mismatch(context, open)));
        }
        if self.space.isl().calls() > MAX_CALLS || self.prover.deadline.passed() {
            return Err(DeadEnd::GaveUp);
        }
        let mut outcome =
            self.attempt(context, |this, context| with_stack(|| this.by_structure(context, terms)));
        if let Err(DeadEnd::Mismatch(..)) = outcome
            && self.prover.thorough
            && self.differ_here(terms)
        {
            outcome = self.second_try(context, terms, outcome);
        }
        context.proved.extend(outcome.is_ok().then_some(terms));
        outcome
    }

    /// Runs `work`, and if it fails takes back what it assumed.
    pub fn attempt(
        &mut self,
        context: &mut Context,
        work: impl FnOnce(&mut Self, &mut Context) -> Traced,
    ) -> Traced {
        let (claims, choices, proved) =
            (self.claims.len(), self.choices.len(), context.proved.len());
        let outcome = work(self, context);
        if outcome.is_err() {
            self.claims.truncate(claims);
            self.choices.truncate(choices);
            if context.proved.len() > proved {
                context.proved.clear();
            }
        }
        outcome
    }

    pub fn statements(&self, ids: [Id; 2]) -> [&'a Statement; 2] {
        [0, 1].map(|side| &self.flows[side].model.statements[ids[side]])
    }

    pub fn definition(&self, side: usize, term: Term) -> Option<&'a (Id, Definition)> {
        self.flows[side].model.definitions.get(&term)
    }

    pub fn is_read(&self, side: usize, term: Term) -> bool {
        matches!(self.definition(side, term), Some((_, Definition::Read(_))))
    }

    /// The relation, cut to the iterations that the two statements have.
    pub fn within(&mut self, ids: [Id; 2], relation: &Relation) -> Traced<Relation> {
        let [source, target] =
            [0, 1].map(|side| self.flows[side].domain(&self.prover.arena, ids[side]));
        Ok(relation.with_inputs_of(&source?)?.with_outputs_in(&target?)?)
    }

    pub fn mismatch(&self, context: &Context, failing: Relation) -> DeadEnd {
        let [source, target] =
            self.statements(context.ids).map(|statement| statement.origin.as_ref());
        let stuck = Stuck::new(Reason::Unproved(Equality::Values), target.or(source));
        DeadEnd::Mismatch(Gap::from(stuck), Some(failing))
    }

    fn by_structure(&mut self, context: &mut Context, terms: [Term; 2]) -> Traced {
        match [0, 1].map(|side| self.definition(side, terms[side])) {
            [Some((_, Definition::Read(_))), _] | [_, Some((_, Definition::Read(_)))] => {
                return self.reads(context, terms, terms);
            }
            [Some(source), Some(target)] => return self.calls(context, [source, target]),
            _ => {}
        }
        if let Some(failing) = self.differing_indices(context, terms)? {
            return if failing.is_empty()? { Ok(()) } else { Err(self.mismatch(context, failing)) };
        }
        if let Some(outcome) = (0..2).find_map(|side| self.by_cases(context, terms, side)) {
            return outcome;
        }
        let Some(commutes) = self.same_function(terms) else {
            return Err(self.mismatch(context, context.relation.clone()));
        };
        let [sources, mut targets] = terms.map(|term| self.prover.arena.node(term).operands());
        let mut operands = |this: &mut Self, targets: &[Term]| {
            this.attempt(context, |this, context| {
                sources.iter().zip(targets).try_for_each(|(s, t)| this.terms(context, [*s, *t]))
            })
        };
        match operands(self, &targets) {
            Err(first @ DeadEnd::Mismatch(..)) if commutes => {
                targets.swap(0, 1);
                operands(self, &targets)
                    .map_err(|second| if let DeadEnd::GaveUp = second { second } else { first })
            }
            outcome => outcome,
        }
    }

    /// If both terms apply one function, whether it commutes. The target may have fewer flags.
    pub fn same_function(&self, terms: [Term; 2]) -> Option<bool> {
        let congruence = self.prover.arena.terms().congruence(terms, self.prover.floats.reassoc)?;
        congruence.refines.then_some(congruence.commutes)
    }

    /// Goes to the writes that the reads among `parts` see. Nothing in a term varies but its part.
    pub fn reads(&mut self, context: &Context, wholes: [Term; 2], parts: [Term; 2]) -> Traced {
        let mut cases = vec![(context.ids, wholes, context.relation.clone())];
        for side in 0..2 {
            let Some((id, Definition::Read(_))) = self.definition(side, parts[side]) else {
                continue;
            };
            let sources = self.flows[side].sources(&self.prover.arena, parts[side])?;
            for (mut ids, mut terms, relation) in std::mem::take(&mut cases) {
                ids[side] = *id;
                let [inputs, outputs] = self.statements(ids).map(|statement| statement.dims.len());
                let relation = relation.resize(inputs, outputs)?;
                for source in sources.iter() {
                    (ids[side], terms[side]) = (source.write.id, source.write.value);
                    if wholes[side] != parts[side] {
                        let mut written = Substitution::default();
                        written.bind(parts[side], source.write.value);
                        terms[side] = written.term(&mut self.prover.arena, wholes[side]);
                    }
                    if side == 0 && *self.prover.arena.node(terms[0]) == Node::Poison {
                        continue;
                    }
                    let next = if side == 0 {
                        source.map.reverse()?.then(&relation)
                    } else {
                        relation.then(&source.map)
                    }?;
                    if !next.is_empty()? {
                        cases.push((ids, terms, next));
                    }
                }
            }
        }
        cases.into_iter().try_for_each(|(ids, terms, relation)| self.claim(ids, terms, relation))
    }

    fn calls(&mut self, context: &Context, calls: [&'a (Id, Definition); 2]) -> Traced {
        let [
            (source, Definition::Call { function, nature, operands, memory }),
            (
                target,
                Definition::Call {
                    function: other,
                    operands: other_operands,
                    memory: other_memory,
                    ..
                },
            ),
        ] = calls
        else {
            unreachable!("they are not reads")
        };
        let ids = [*source, *target];
        let statements = self.statements(ids);
        let [inputs, outputs] = statements.map(|statement| statement.dims.len());
        let relation = context.relation.resize(inputs, outputs)?;
        let shape = |side, var: &Term| {
            let Some((_, Definition::Read(place))) = self.definition(side, *var) else {
                unreachable!("it reads a root")
            };
            (self.prover.arena.type_of(*var), place.subscripts.len())
        };
        let types = |terms: &[Term]| {
            terms.iter().map(|term| self.prover.arena.type_of(*term)).collect::<Vec<_>>()
        };
        let same_memory =
            memory.iter().map(|var| shape(0, var)).eq(other_memory.iter().map(|var| shape(1, var)));
        let is_alike = function == other && types(operands) == types(other_operands) && same_memory;
        if !is_alike || *nature == Nature::Choice && !self.choose_alike(ids, &relation)? {
            let origin = statements[1].origin.as_ref().expect("a call has an origin");
            let reason = Reason::NoCounterpart(Construct::Effect(origin.op.clone()));
            return Err(DeadEnd::Mismatch(Gap::at(reason, origin), Some(relation)));
        }
        for (&source, &target) in operands.iter().zip(other_operands) {
            self.claim(ids, [source, target], relation.clone())?;
        }
        for (&source, &target) in memory.iter().zip(other_memory) {
            let ids = [(0, source), (1, target)]
                .map(|(side, var)| self.flows[side].model.definitions[&var].0);
            let rank = self.statements(ids)[0].dims.len() - inputs;
            let same_cell = (0..rank).map(|axis| {
                Expr::leaf(Dim::In(inputs + axis)).equals(Expr::leaf(Dim::Out(outputs + axis)))
            });
            let cells =
                relation.resize(inputs + rank, outputs + rank)?.such_that(&Cond::all(same_cell))?;
            self.claim(ids, [source, target], cells)?;
        }
        Ok(())
    }

    /// Has runs of a choice in the source go as those of the target do, unless that would make one
    /// of them follow two.
    fn choose_alike(&mut self, ids: [Id; 2], relation: &Relation) -> Traced<bool> {
        let relation = self.within(ids, relation)?;
        let mut all = relation.clone();
        for ([_, target], known) in self.choices.iter().filter(|(known, _)| known[0] == ids[0]) {
            if *target == ids[1] {
                all = all.or(known)?;
            } else if !relation.with_inputs_of(known)?.is_empty()? {
                return Ok(false);
            }
        }
        let depth = self.statements(ids)[1].dims.len();
        let same = self.space.isl().relation(depth, depth, &same_iteration(depth))?;
        self.choices.push((ids, relation));
        Ok(all.reverse()?.then(&all)?.is_subset(&same)?)
    }

    /// If both terms are affine integers, the iterations at which they differ.
    fn differing_indices(
        &mut self,
        context: &Context,
        terms: [Term; 2],
    ) -> Traced<Option<Relation>> {
        let arena = &mut self.prover.arena;
        let comparable =
            |term: Term| arena.is_narrow(term) && arena.variance(term) != Variance::Data;
        if !terms.into_iter().all(comparable)
            || arena.type_of(terms[0]).width() != arena.type_of(terms[1]).width()
        {
            return Ok(None);
        }
        let [source, target] = terms.map(|term| arena.ring_value(term));
        if target.any(|leaf| arena.may_be_poison(leaf) && !source.any(|other| other == leaf)) {
            return Ok(None);
        }
        let differ = !source.equals(target);
        let Some(mut failing) = self.where_holds(context, &differ)? else {
            let never = self.is_never_true(context, &differ)?;
            return self.where_holds(context, &false.into()).map(|none| none.filter(|_| never));
        };
        if !failing.is_empty()? {
            // They may still agree in their own bits, or where the source is not poison.
            let [(source, given), (target, needed)] =
                terms.map(|term| self.prover.arena.signed_value(term));
            let differ = Cond::all([given, !Cond::all([needed, source.equals(target)])]);
            failing = self.where_holds(context, &differ)?.unwrap_or(failing);
        }
        Ok(Some(failing))
    }

    /// If one term chooses by an affine condition, compares each arm where it is chosen.
    fn by_cases(&mut self, context: &Context, mut terms: [Term; 2], side: usize) -> Option<Traced> {
        let arena = &mut self.prover.arena;
        let Node::Op { op: Op::Select, operands, .. } = arena.node(terms[side]).clone() else {
            return None;
        };
        let cases = self.flows[side].cases(arena, context.ids[side], operands[0]).ok()??;
        Some(cases.iter().zip(&operands[1..]).try_for_each(|(case, arm)| {
            terms[side] = *arm;
            let relation = if side == 0 {
                context.relation.with_inputs_of(case)
            } else {
                context.relation.with_outputs_in(case)
            }?;
            if relation.is_empty()? {
                Ok(())
            } else {
                self.terms(&mut Context::new(context.ids, relation), terms)
            }
        }))
    }

    /// The pairs of iterations at which a guard holds, if it is affine.
    fn where_holds(&self, context: &Context, guard: &Guard) -> Traced<Option<Relation>> {
        let [source, target] = self.statements(context.ids);
        let Some(cond) = self.space.guard(&self.prover.arena, guard, &source.dims, &target.dims)
        else {
            return Ok(None);
        };
        let relation = context.relation.such_that(&cond)?;
        Ok(Some(if has_large_number(guard) {
            relation.with_parameters_of(self.space.context(true))?
        } else {
            relation
        }))
    }
}
