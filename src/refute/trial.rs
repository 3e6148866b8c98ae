//! Tries one input on both programs.

use super::{
    input::{Input, Point, walk},
    run::{Contrast, Fault, Mismatch, Options, Remedy, Run, Stage, Stop, Trace},
};
use crate::{
    ir::SIZE_LIMIT,
    limits::Deadline,
    problem::{Problem, Program},
};
use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};

/// How often the sizes of one input are corrected to suit the source.
const FITTING_ROUNDS: usize = 6;
/// The target may take this many times the steps of the source.
const TARGET_ALLOWANCE: u64 = 8;

/// Runs trials, and counts what they cost.
pub struct Bench<'a> {
    pub stage: Stage<'a>,
    /// The steps of all runs so far.
    pub spent: u64,
    /// The number of statements in the two programs.
    pub size: u64,
    chance: SmallRng,
}

pub enum Trial<'a> {
    Differs(Witness<'a>),
    Agrees,
    /// The source is undefined, or a run rests on something that is open.
    Invalid,
    TooLong,
}

/// An input on which the source is defined and the target does something else.
#[derive(Clone)]
pub struct Witness<'a> {
    pub input: Input,
    pub failure: Failure<'a>,
    /// What the two runs took.
    pub steps: u64,
    pub flaws: Flaws,
}

#[derive(Clone)]
pub enum Failure<'a> {
    Mismatch(Box<Mismatch<'a>>),
    Undefined(Box<Fault<'a>>),
}

/// What makes a witness less convincing, the gravest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flaws {
    pub negative: bool,
    pub undefined: bool,
    pub poison: bool,
}

impl<'a> Bench<'a> {
    pub fn new(problem: Problem<'a>, deadline: Deadline) -> Bench<'a> {
        let size = |program: Program| {
            let mut statements = 0;
            walk(program, &mut |_, _| statements += 1);
            statements
        };
        Bench {
            stage: Stage::new(problem, deadline),
            spent: 0,
            size: size(problem.source) + size(problem.target),
            chance: SmallRng::seed_from_u64(0),
        }
    }

    /// Tries an input after changing the sizes of its buffers to what the source needs.
    pub fn fit(&mut self, mut input: Input, steps: u64) -> Trial<'a> {
        for round in 1..=FITTING_ROUNDS {
            let elastic = round < FITTING_ROUNDS;
            let mut source = self.run(&input, None, steps, elastic);
            if matches!(source.end, Err(Stop::Exhausted)) {
                return Trial::TooLong;
            } else if let Some(grown) = source.grown.take() {
                input = grown;
            } else if !matches!(&source.end, Err(Stop::Undefined(fault)) if self.remedy(&mut input, fault))
            {
                return self.judge(input, &source, steps);
            }
        }
        Trial::Invalid
    }

    /// Tries an input as it is.
    pub fn exact(&mut self, input: Input, steps: u64) -> Trial<'a> {
        let source = self.run(&input, None, steps, false);
        self.judge(input, &source, steps)
    }

    /// Runs a witness again, to see how each side came by its values.
    pub fn trace(&self, witness: &Witness<'a>) -> Option<(Failure<'a>, [Trace<'a>; 2])> {
        let options = || {
            let trace = Some(Trace::watching(witness.failure.cell().cloned()));
            Options { steps: 2 * witness.steps, elastic: false, trace }
        };
        let source = self.stage.run(&witness.input, None, options());
        source.end.as_ref().ok()?;
        let target = self.stage.run(&witness.input, Some(&source), options());
        Some((Failure::of(target.end.err()?)?, [source.trace?, target.trace?]))
    }

    fn run(
        &mut self,
        input: &Input,
        source: Option<&Run<'a>>,
        steps: u64,
        elastic: bool,
    ) -> Run<'a> {
        let options = Options { steps: steps + 2 * self.size, elastic, trace: None };
        let run = self.stage.run(input, source, options);
        self.spent += run.steps;
        run
    }

    fn judge(&mut self, input: Input, source: &Run<'a>, steps: u64) -> Trial<'a> {
        let negative = input.has_negative_argument(&self.stage.slots);
        match source.end {
            Ok(()) if !(negative && self.stage.problem.assumptions.nonnegative) => {}
            Err(Stop::Exhausted) => return Trial::TooLong,
            _ => return Trial::Invalid,
        }
        let target =
            self.run(&input, Some(source), steps.max(TARGET_ALLOWANCE * source.steps), false);
        let failure = match target.end {
            Ok(()) => return Trial::Agrees,
            Err(Stop::Exhausted) => return Trial::TooLong,
            Err(stop) => Failure::of(stop),
        };
        let Some(failure) = failure else { return Trial::Invalid };
        let flaws = Flaws {
            negative,
            undefined: matches!(failure, Failure::Undefined(_)),
            poison: matches!(&failure, Failure::Mismatch(mismatch) if mismatch.is_poison()),
        };
        Trial::Differs(Witness { input, failure, steps: source.steps + target.steps, flaws })
    }

    /// Follows one guess at the sizes that the source wants. A fault does not say which axis it
    /// means, so this changes one or all of those that have the size at fault.
    fn remedy(&mut self, input: &mut Input, fault: &Fault) -> bool {
        let sizes = input.sizes(&self.stage.slots);
        let applies = |remedy: &&Remedy| {
            (0..SIZE_LIMIT).contains(&remedy.instead.into())
                && sizes.iter().any(|&(.., size)| size == remedy.size)
        };
        let remedies = Vec::from_iter(fault.remedies.iter().filter(applies));
        let Some(remedy) = remedies.choose(&mut self.chance) else { return false };
        let mut axes = Vec::from_iter(sizes.iter().filter(|&&(.., size)| size == remedy.size));
        if self.chance.random_ratio(3, 4) {
            axes = Vec::from_iter(axes.choose(&mut self.chance).copied());
        }
        axes.into_iter().for_each(|&(slot, axis, _)| input.resize(slot, axis, remedy.instead));
        true
    }
}

impl<'a> Failure<'a> {
    fn of(stop: Stop<'a>) -> Option<Failure<'a>> {
        match stop {
            Stop::Undefined(fault) => Some(Failure::Undefined(fault)),
            Stop::Mismatch(mismatch) => Some(Failure::Mismatch(mismatch)),
            Stop::Inconclusive | Stop::Exhausted => None,
        }
    }

    /// The cell that has a wrong value.
    pub fn cell(&self) -> Option<&Point> {
        let Failure::Mismatch(mismatch) = self else { return None };
        match &mismatch.detail {
            Some((_, Contrast::Values { at, .. })) => at.as_ref(),
            _ => None,
        }
    }
}
