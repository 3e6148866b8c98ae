//! The order in which inputs are tried, and the steps that each kind may take.

use super::{
    Effort,
    guess::{Flavor, Guesser, Parameter},
    input::{Input, aliases},
    network::RECIPES,
    run::Mode,
    trial::{Bench, Trial},
    witness::{Flaws, Witness},
};
use crate::problem::Hint;
use itertools::Itertools;
use std::ops::ControlFlow::{self, Break, Continue};

/// Steps for one run, for probing an input that is too long to run, and for a whole phase.
#[derive(Clone, Copy)]
struct Budget {
    run: u64,
    probe: u64,
    phase: u64,
}

const QUICK: Budget = Budget { run: 2_500, probe: 12_000, phase: 10_000 };
const MODEST: Budget = Budget { run: 15_000, probe: 100_000, phase: 100_000 };
const TILES: Budget = Budget { run: 150_000, probe: 0, phase: 400_000 };
const SMALL: Budget = Budget { run: 30_000, probe: 300_000, phase: 1_000_000 };
const MEDIUM: Budget = Budget { run: 1_000_000, probe: 2_000_000, phase: 6_000_000 };
/// For sizes that are large along several axes.
const PROBING: Budget = Budget { run: 0, probe: 200_000, phase: 6_000_000 };
/// For a function that is too long for the interpreter, even on small inputs.
const COMPILED: Budget = Budget { run: 30_000_000, probe: 0, phase: 30_000_000 };
/// For a function of which no run has ended.
const LARGE: Budget = Budget { run: 0, probe: 120_000_000, phase: 1 };
/// For a witness without flaws, once there is one with some.
const IMPROVING: Budget = Budget { run: 8_000, probe: 0, phase: 20_000 };
/// The most inputs in a random phase.
const RANDOM_INPUTS: usize = 20_000;

/// Breaks when a phase is over.
type Phase = ControlFlow<()>;

struct Search<'a, 'b> {
    bench: &'b mut Bench<'a>,
    guesser: Guesser,
    best: Option<Witness<'a>>,
    /// Whether the phase goes on when there is a witness with flaws.
    improving: bool,
    budget: Budget,
    /// The limit on `bench.spent` in this phase.
    end: u64,
    /// Whether any input has run to its end.
    finished: bool,
}

pub fn search<'a>(bench: &mut Bench<'a>, effort: Effort) -> Option<Witness<'a>> {
    let guesser = Guesser::new(&bench.stage.problem, &bench.stage.slots);
    let (best, improving, end, finished) = Default::default();
    let mut search = Search { bench, guesser, best, improving, budget: QUICK, end, finished };
    match effort {
        Effort::Quick => search.phase(QUICK, Search::tiny),
        Effort::Modest { hints } => search.modest(hints),
        Effort::Thorough { hints } => search.thorough(hints),
    }
    if search.best.as_ref()?.flaws != Flaws::default() {
        (search.improving, search.guesser.alias) = (true, None);
        search.guesser.study(&search.bench.stage.problem);
        search.phase(IMPROVING, Search::sizes);
        let brief = Budget { run: QUICK.run, phase: IMPROVING.phase / 2, ..IMPROVING };
        search.phase(brief, Search::random);
    }
    search.best
}

impl Search<'_, '_> {
    fn modest(&mut self, hints: &[Hint]) {
        self.guesser.study(&self.bench.stage.problem);
        self.phase(MODEST, |search| search.hinted(hints));
        self.phase(MODEST, Search::tiny);
        self.phase(MODEST, Search::sparse);
        self.phase(MODEST, Search::sizes);
        self.phase(TILES, Search::second_tile);
        self.phase(MODEST, |search| search.overlapping(Search::tiny));
    }

    fn thorough(&mut self, hints: &[Hint]) {
        self.guesser.study(&self.bench.stage.problem);
        self.phase(COMPILED, Search::compiled);
        self.phase(SMALL, |search| search.hinted(hints));
        self.phase(SMALL, Search::tiny);
        self.phase(SMALL, Search::sizes);
        self.phase(SMALL, Search::random);
        self.phase(SMALL, |search| search.overlapping(Search::tiny));
        self.phase(SMALL, |search| search.overlapping(Search::sizes));
        self.phase(SMALL, |search| search.overlapping(Search::random));
        self.phase(MEDIUM, |search| search.hinted(hints));
        self.phase(MEDIUM, Search::sizes);
        self.phase(MEDIUM, Search::random);
        self.phase(PROBING, |search| search.hinted(hints));
        self.phase(PROBING, Search::large);
        if !self.finished {
            self.phase(LARGE, |search| search.sized(Flavor::Signed, |_| 2).map_continue(drop));
        }
    }

    fn phase(&mut self, budget: Budget, inputs: impl FnOnce(&mut Self) -> Phase) {
        (self.budget, self.end) = (budget, self.bench.spent + budget.phase + 4 * self.bench.size);
        _ = inputs(self);
        tracing::trace!(run = budget.run, spent = self.bench.spent, "phase");
    }

    /// Gives whether a longer input is worth trying.
    fn attempt(&mut self, input: Input) -> ControlFlow<(), bool> {
        self.attempt_in(Mode::Plain, input)
    }

    fn attempt_in(&mut self, mode: Mode, input: Input) -> ControlFlow<(), bool> {
        let flaws = self.best.as_ref().map(|best| best.flaws);
        let content = flaws.is_some_and(|flaws| !self.improving || flaws == Flaws::default());
        if content || self.bench.spent >= self.end || self.bench.stage.deadline.passed() {
            return Break(());
        }
        let Budget { run, probe, .. } = self.budget;
        let mut trial =
            if run == 0 { Trial::TooLong } else { self.bench.fit_in(mode, input.clone(), run) };
        self.finished |= matches!(trial, Trial::Agrees);
        let too_long = matches!(trial, Trial::TooLong);
        if too_long && probe > 0 && (run == 0 || !self.finished) {
            trial = self.bench.probe(input, probe);
        }
        if let Trial::Differs(witness) = trial
            && flaws.is_none_or(|flaws| witness.flaws < flaws)
        {
            self.best = Some(*witness);
        }
        Continue(!too_long || run == 0)
    }

    fn sized(&mut self, flavor: Flavor, size_of: impl Fn(usize) -> i64) -> ControlFlow<(), bool> {
        let input = self.guesser.sized(flavor, true, size_of);
        self.attempt(input)
    }

    /// The given kind of inputs with each overlap in turn. They share the steps of the phase.
    fn overlapping(&mut self, inputs: impl Fn(&mut Self) -> Phase) -> Phase {
        let (all, end) = (aliases(&self.bench.stage.problem, &self.bench.stage.slots), self.end);
        for (tried, &alias) in all.iter().enumerate() {
            let share = end.saturating_sub(self.bench.spent) / (all.len() - tried) as u64;
            (self.guesser.alias, self.end) = (Some(alias), self.bench.spent + share);
            _ = inputs(self);
        }
        self.guesser.alias = None;
        Break(())
    }

    /// Runs a function that is long even at small sizes as machine code. The sizes of its
    /// parameters reach past the usual tiles in turn.
    fn compiled(&mut self) -> Phase {
        let small = self.guesser.network(RECIPES[0], 2);
        if !matches!(self.bench.fit(small, MEDIUM.run), Trial::TooLong) {
            return Break(());
        }
        let mut sizes = vec![2, 19, 67];
        for (round, recipe) in RECIPES.into_iter().enumerate() {
            let position = round % sizes.len();
            let input = self.guesser.network(recipe, sizes[position]);
            match self.attempt_in(Mode::Compiled, input)? {
                true => {}
                false if position == 0 => break,
                false => sizes.truncate(position),
            }
        }
        Continue(())
    }

    /// Loops that are empty, crossed or a few iterations long.
    fn tiny(&mut self) -> Phase {
        if !self.sized(Flavor::Signed, |_| 2)? && self.guesser.parameters.is_empty() {
            return Break(());
        }
        self.sized(Flavor::Positive, |_| 0)?;
        self.sized(Flavor::Tiny, |_| 1)?;
        if !self.bench.stage.problem.assumptions.nonnegative {
            for (position, parameter) in self.guesser.parameters.clone().into_iter().enumerate() {
                if let Parameter::Argument(_) = parameter {
                    self.sized(Flavor::Positive, |at| if at == position { -1 } else { 1 })?;
                }
            }
            self.sized(Flavor::Signed, |_| -1)?;
        }
        self.sized(Flavor::Positive, |at| 3 + at as i64 % 2)?;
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

    /// Rising sizes for all parameters at once, for one alone, and for all but one. Each of these
    /// ladders is climbed until its runs get too long.
    fn sizes(&mut self) -> Phase {
        let parameters = self.guesser.parameters.len();
        let mut ladders: Vec<Box<dyn Fn(usize, i64) -> i64>> = vec![Box::new(|_, size| size)];
        for one in (0..parameters).filter(|_| parameters > 1) {
            for small in [1, 4] {
                ladders.push(Box::new(move |at, size| if at == one { size } else { small }));
            }
            ladders.push(Box::new(move |at, size| if at == one { 2 } else { size }));
        }
        let larger = self.guesser.sizes.iter().copied().filter(|&size| size > 5);
        let rungs = if parameters == 0 { 2 } else { usize::MAX };
        let sizes = Vec::from_iter((0..=5).chain(larger).take(rungs));
        for (rung, size) in sizes.into_iter().enumerate() {
            for ladder in std::mem::take(&mut ladders) {
                if self.sized(Flavor::ALL[rung % 2], |at| ladder(at, size))? {
                    ladders.push(ladder);
                }
            }
        }
        Continue(())
    }

    /// One loop reaches into its second tile while the others run twice. That is the least on which
    /// a tiling can reverse a dependence, and the ladders take long to get there.
    fn second_tile(&mut self) -> Phase {
        for stride in self.guesser.strides.clone() {
            for one in 0..self.guesser.parameters.len() {
                self.sized(Flavor::Signed, |at| if at == one { stride + 3 } else { 2 })?;
            }
        }
        Continue(())
    }

    /// One parameter at zero and the others at one, and the reverse.
    fn sparse(&mut self) -> Phase {
        for (odd, rest) in (0..self.guesser.parameters.len()).cartesian_product([0, 1]) {
            self.sized(Flavor::Positive, |at| if at == odd { 1 - rest } else { rest })?;
        }
        Continue(())
    }

    /// The same size for all parameters, from those that were too long to run.
    fn large(&mut self) -> Phase {
        let sizes = self.guesser.sizes.iter().copied().filter(|&size| size > 16);
        for size in Vec::from_iter(sizes.filter(|_| self.guesser.parameters.len() > 1).step_by(2)) {
            self.sized(Flavor::Signed, |_| size)?;
        }
        Continue(())
    }

    fn random(&mut self) -> Phase {
        for _ in 0..RANDOM_INPUTS {
            let input = self.guesser.random();
            if !self.attempt(input)? && self.guesser.parameters.is_empty() {
                break;
            }
        }
        Continue(())
    }
}
