//! The order in which inputs are tried, and the steps that each kind may take.

use super::{
    Effort,
    guess::{Flavor, Guesser, Knob},
    input::Input,
    trial::{Bench, Flaws, Trial, Witness},
};
use crate::problem::Hint;
use std::ops::ControlFlow::{self, Break, Continue};

/// Steps for one run, and for all the runs of a phase.
#[derive(Clone, Copy)]
struct Budget {
    run: u64,
    phase: u64,
}

const QUICK: Budget = Budget { run: 3_000, phase: 12_000 };
const SMALL: Budget = Budget { run: 30_000, phase: 1_500_000 };
const MEDIUM: Budget = Budget { run: 1_000_000, phase: 6_000_000 };
const LARGE: Budget = Budget { run: 30_000_000, phase: 30_000_000 };
/// What is spent on finding a witness without flaws, once there is one with some.
const IMPROVEMENT: u64 = 60_000;
/// The most inputs in a random phase.
const RANDOM_INPUTS: usize = 20_000;

/// Breaks when a phase is over.
type Phase = ControlFlow<()>;

struct Search<'a, 'b> {
    bench: &'b mut Bench<'a>,
    guesser: Guesser,
    best: Option<Witness<'a>>,
    /// Limits on `bench.spent`: of this phase, and of the whole search.
    phase_end: u64,
    end: u64,
    run_steps: u64,
    /// Whether any input has run to its end.
    finished: bool,
}

pub fn search<'a>(bench: &mut Bench<'a>, effort: Effort) -> Option<Witness<'a>> {
    let guesser = Guesser::new(&bench.stage.problem, &bench.stage.slots);
    let mut search = Search {
        bench,
        guesser,
        best: None,
        phase_end: 0,
        end: u64::MAX,
        run_steps: 0,
        finished: false,
    };
    match effort {
        Effort::Quick => search.phase(QUICK, Search::tiny),
        Effort::Thorough { hints } => search.thorough(hints),
    }
    if search.best.as_ref().is_some_and(|best| best.flaws != Flaws::default()) {
        search.guesser.study(&search.bench.stage.problem);
        search.phase(Budget { run: IMPROVEMENT / 4, phase: IMPROVEMENT / 2 }, Search::sizes);
        search.phase(Budget { run: QUICK.run, phase: IMPROVEMENT / 2 }, Search::random);
    }
    search.best
}

impl Search<'_, '_> {
    fn thorough(&mut self, hints: &[Hint]) {
        self.guesser.study(&self.bench.stage.problem);
        self.phase(SMALL, |search| search.hinted(hints));
        self.phase(SMALL, Search::tiny);
        self.phase(SMALL, Search::sizes);
        self.phase(SMALL, Search::random);
        self.phase(MEDIUM, |search| search.hinted(hints));
        self.phase(MEDIUM, Search::sizes);
        self.phase(MEDIUM, Search::random);
        if !self.finished {
            self.phase(LARGE, Search::tiny);
        }
    }

    fn phase(&mut self, budget: Budget, inputs: impl FnOnce(&mut Self) -> Phase) {
        self.run_steps = budget.run;
        self.phase_end = self.bench.spent + budget.phase + 4 * self.bench.size;
        _ = inputs(self);
    }

    /// Gives whether the input was short enough to run.
    fn attempt(&mut self, input: Input) -> ControlFlow<(), bool> {
        if self.bench.spent >= self.phase_end.min(self.end) || self.bench.stage.deadline.passed() {
            return Break(());
        }
        let has_negative = || input.has_negative_argument(&self.bench.stage.slots);
        if self.best.as_ref().is_some_and(|best| !best.flaws.negative || !best.flaws.undefined)
            && has_negative()
        {
            self.bench.spent += 50;
            return Continue(true);
        }
        match self.bench.fit(input, self.run_steps) {
            Trial::TooLong => return Continue(false),
            Trial::Invalid => {}
            Trial::Agrees => self.finished = true,
            Trial::Differs(witness) => {
                self.finished = true;
                let more = if witness.flaws == Flaws::default() { 0 } else { IMPROVEMENT };
                self.end = self.end.min(self.bench.spent + more);
                if self.best.as_ref().is_none_or(|best| witness.flaws < best.flaws) {
                    self.best = Some(witness);
                }
            }
        }
        Continue(true)
    }

    fn sized(
        &mut self,
        flavor: Flavor,
        roomy: bool,
        turn: impl Fn(usize) -> i64,
    ) -> ControlFlow<(), bool> {
        let input = self.guesser.sized(flavor, roomy, turn);
        self.attempt(input)
    }

    /// Loops that are empty, crossed or a few iterations long.
    fn tiny(&mut self) -> Phase {
        if !self.sized(Flavor::Signed, true, |_| 2)? && self.guesser.knobs.is_empty() {
            return Break(());
        }
        self.sized(Flavor::Positive, true, |_| 0)?;
        self.sized(Flavor::Tiny, true, |_| 1)?;
        if !self.bench.stage.problem.assumptions.nonnegative {
            for (position, knob) in self.guesser.knobs.clone().into_iter().enumerate() {
                if let Knob::Argument(_) = knob {
                    self.sized(Flavor::Positive, true, |at| if at == position { -1 } else { 1 })?;
                }
            }
            self.sized(Flavor::Signed, true, |_| -1)?;
        }
        self.sized(Flavor::Positive, true, |at| 3 + at as i64 % 2)?;
        Continue(())
    }

    fn hinted(&mut self, hints: &[Hint]) -> Phase {
        for (round, flavor) in Flavor::ALL.into_iter().cycle().take(10).enumerate() {
            for hint in hints {
                let rest = [2, 1, 3, 5][round % 4];
                let input = self.guesser.hinted(hint, flavor, round % 2 == 0, rest);
                self.attempt(input)?;
            }
        }
        Continue(())
    }

    /// Rising sizes for all knobs at once, for one knob alone, and for all but one. Each of these
    /// ladders is climbed until its runs get too long.
    fn sizes(&mut self) -> Phase {
        let knobs = self.guesser.knobs.len();
        let mut ladders: Vec<Box<dyn Fn(usize, i64) -> i64>> = vec![Box::new(|_, size| size)];
        for one in (0..knobs).filter(|_| knobs > 1) {
            for small in [1, 4] {
                ladders.push(Box::new(move |at, size| if at == one { size } else { small }));
            }
            ladders.push(Box::new(move |at, size| if at == one { 2 } else { size }));
        }
        let larger = self.guesser.sizes.iter().copied().filter(|&size| size > 5);
        let sizes =
            Vec::from_iter((0..=5).chain(larger).take(if knobs == 0 { 2 } else { usize::MAX }));
        for (rung, size) in sizes.into_iter().enumerate() {
            for ladder in std::mem::take(&mut ladders) {
                if self.sized(Flavor::ALL[rung % 2], true, |at| ladder(at, size))? {
                    ladders.push(ladder);
                }
            }
        }
        Continue(())
    }

    fn random(&mut self) -> Phase {
        for _ in 0..RANDOM_INPUTS {
            let input = self.guesser.random();
            if !self.attempt(input)? && self.guesser.knobs.is_empty() {
                break;
            }
        }
        Continue(())
    }
}
