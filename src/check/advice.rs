//! Flags that change a verdict. One is suggested only after a proof with it.

use crate::{
    ir::{Kind, Op, Statement},
    limits::Deadline,
    problem::Problem,
    prove::{Effort, Search, Stuck},
    refute::Counterexample,
};

/// A flag to suggest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// Only a reminder of the limit that was reached.
    Timeout,
    Distinct,
    Nonnegative,
    Reassoc,
}

/// The first flag with which the pair is proved, or else all that may help if together they do.
pub fn proved_with(
    problem: &Problem,
    may_help: impl Fn(Advice) -> bool,
    deadline: Deadline,
) -> Vec<Advice> {
    let mut flags = vec![Advice::Distinct, Advice::Nonnegative, Advice::Reassoc];
    flags.retain(|&flag| may_help(flag));
    let together = (flags.len() > 1).then_some(&flags[..]);
    let proves = |flags: &&[Advice]| {
        let (mut problem, until) = (*problem, deadline.share(0.5));
        for flag in *flags {
            match flag {
                Advice::Distinct => problem.overlaps = &[],
                Advice::Nonnegative => problem.assumptions.nonnegative = true,
                Advice::Reassoc => problem.assumptions.reassoc = true,
                Advice::Timeout => {}
            }
        }
        Search::new(&problem, until).prove(Effort::Full, false, until).is_ok()
    };
    flags.chunks(1).chain(together).find(proves).unwrap_or_default().to_vec()
}

impl Advice {
    /// Whether the flag bears on a pair that is stuck.
    pub fn may_settle(self, problem: &Problem, stuck: &Stuck) -> bool {
        let any = |test: &dyn Fn(&Statement) -> bool| {
            [problem.source, problem.target].iter().any(|side| side.any(|_, it| test(it)))
        };
        let adds_floats =
            |it: &Statement| matches!(it.kind, Kind::Scalar { op: Op::AddF | Op::MulF, .. });
        let is_opaque_obstacle = |it: &Statement| {
            matches!(it.kind, Kind::Opaque(_))
                && stuck.at.as_ref().is_some_and(|at| at.op == it.origin.op)
        };
        let function = problem.source.function;
        let mut types = function.body.parameters.iter().flat_map(|&x| function.type_of(x).scalar());
        match self {
            Advice::Timeout => false,
            _ if stuck.is_hopeless && any(&is_opaque_obstacle) => false,
            Advice::Distinct => !problem.overlaps.is_empty(),
            _ if stuck.is_hopeless || any(&is_opaque_obstacle) => false,
            Advice::Nonnegative => {
                !problem.assumptions.nonnegative && types.any(|ty| !ty.is_float() && ty.width() > 1)
            }
            Advice::Reassoc => !problem.assumptions.reassoc && any(&adds_floats),
        }
    }

    /// Whether the flag takes the input of a counterexample out of the question.
    pub fn rules_out(self, counterexample: &Counterexample) -> bool {
        let script = &counterexample.script;
        match self {
            Advice::Distinct => script.input.alias.is_some(),
            Advice::Nonnegative => script.input.has_negative_argument(&script.slots),
            Advice::Reassoc | Advice::Timeout => false,
        }
    }
}
