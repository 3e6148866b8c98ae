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

/// A phase ends after so many inputs that show nothing, as long as no run has reached its end.
const PATIENCE: u64 = 1_000;
/// The share of the time left for a compiled run that comes before the last proof.
const EARLY_SHARE: f64 = 0.6;
/// Until compiled runs have taken this many steps, the recipes are used again with other values.
const REPEATED_NETWORKS: u64 = 3_000_000;

/// Breaks when a phase is over.
type Phase = ControlFlow<()>;

/// What the earlier searches on a pair have learned.
#[derive(Default)]
pub struct Experience {
    /// Whether any input has run to its end.
    finished: bool,
    /// How many were too long for their steps.
    too_long: u64,
    /// Whether the function is too long to interpret even at small sizes, once that was tried.
    is_long: Option<bool>,
    /// How many inputs for a network are done with, and the steps that they took.
    networks: usize,
    compiled_steps: u64,
    /// The [leads](Bench::leads) that are yet to be tried. Only the first input has any, unless
    /// runs are cheap.
    leads: Vec<Input>,
}

impl Experience {
    pub fn needs_long_run(&self) -> bool {
        !self.finished && self.too_long > 0
    }
}

struct Search<'a, 'b> {
    bench: &'b mut Bench<'a>,
    seen: &'b mut Experience,
    guesser: Guesser,
    best: Option<Witness<'a>>,
    /// Whether the phase goes on when there is a witness with flaws.
    improving: bool,
    budget: Budget,
    /// The limit on `bench.spent` in this phase.
    end: u64,
    /// How many inputs of this phase were [invalid](Trial::Invalid).
    invalid: u64,
}

pub fn search<'a>(
    bench: &mut Bench<'a>,
    seen: &mut Experience,
    effort: Effort,
) -> Option<Witness<'a>> {
    let guesser = Guesser::new(&bench.stage.problem, &bench.stage.slots);
    let (best, improving, end, invalid) = Default::default();
    let mut search = Search { bench, seen, guesser, best, improving, budget: QUICK, end, invalid };
    match effort {
        Effort::Quick => search.phase(QUICK, Search::tiny),
        Effort::Modest { hints } => search.modest(hints),
        Effort::LongRun => search.long_run(),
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
        self.phase(MODEST, Search::extremes);
        self.phase(MODEST, Search::sizes);
        self.phase(TILES, Search::second_tile);
        self.phase(MODEST, |search| search.overlapping(Search::tiny));
    }

    fn long_run(&mut self) {
        self.guesser.study(&self.bench.stage.problem);
        let deadline = self.bench.stage.deadline;
        self.bench.stage.deadline = deadline.share(EARLY_SHARE);
        self.networks(1, COMPILED.phase);
        self.bench.stage.deadline = deadline;
    }

    fn thorough(&mut self, hints: &[Hint]) {
        self.guesser.study(&self.bench.stage.problem);
        self.networks(RECIPES.len(), COMPILED.phase);
        self.networks(4 * RECIPES.len(), REPEATED_NETWORKS);
        let too_long = self.seen.too_long;
        self.phase(SMALL, |search| search.hinted(hints));
        self.phase(SMALL, Search::tiny);
        self.phase(SMALL, Search::sizes);
        self.phase(SMALL, Search::random);
        self.phase(SMALL, |search| search.overlapping(Search::tiny));
        self.phase(SMALL, |search| search.overlapping(Search::sizes));
        self.phase(SMALL, |search| search.overlapping(Search::random));
        // The rest differs only in its steps.
        if self.seen.too_long == too_long {
            return;
        }
        self.phase(MEDIUM, |search| search.hinted(hints));
        self.phase(MEDIUM, Search::extremes);
        self.phase(MEDIUM, Search::sizes);
        self.phase(MEDIUM, Search::random);
        self.phase(PROBING, |search| search.hinted(hints));
        self.phase(PROBING, Search::large);
        if !self.seen.finished {
            self.phase(LARGE, |search| search.sized(Flavor::Signed, |_| 2).map_continue(drop));
        }
    }

    fn phase(&mut self, budget: Budget, inputs: impl FnOnce(&mut Self) -> Phase) {
        (self.budget, self.end) = (budget, self.bench.spent + budget.phase + 4 * self.bench.size);
        self.invalid = 0;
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
        let is_hopeless = !self.seen.finished && self.invalid >= PATIENCE;
        if content
            || is_hopeless
            || self.bench.spent >= self.end
            || self.bench.stage.deadline.passed()
        {
            return Break(());
        }
        let Budget { run, probe, .. } = self.budget;
        let mut trial =
            if run == 0 { Trial::TooLong } else { self.bench.fit(mode, input.clone(), run) };
        let too_long = matches!(trial, Trial::TooLong);
        self.seen.finished |= matches!(trial, Trial::Agrees | Trial::Differs(_));
        self.seen.too_long += u64::from(too_long);
        self.invalid += u64::from(matches!(trial, Trial::Invalid));
        if too_long && probe > 0 && (run == 0 || !self.seen.finished) {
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

    /// Runs a function that is long even at small sizes as machine code, until the searches on the
    /// pair have tried `count` inputs for a network or spent `steps` on them.
    fn networks(&mut self, count: usize, steps: u64) {
        self.phase(COMPILED, |search| {
            search.follow_leads()?;
            while search.seen.networks < count
                && search.seen.compiled_steps < steps
                && search.is_long()?
            {
                let (recipe, start) =
                    (RECIPES[search.seen.networks % RECIPES.len()], search.bench.spent);
                let input = search.guesser.network(recipe);
                let has_ended = search.attempt_in(Mode::Compiled, input)?;
                // A later search, with more time, tries it again.
                if search.bench.stage.deadline.passed() {
                    return Break(());
                }
                let is_futile = !has_ended && recipe.size == RECIPES[0].size;
                search.seen.networks =
                    if is_futile { usize::MAX } else { search.seen.networks + 1 };
                search.seen.compiled_steps += search.bench.spent - start;
                if search.seen.networks == 1 || search.seen.compiled_steps < REPEATED_NETWORKS {
                    search.seen.leads = std::mem::take(&mut search.bench.leads);
                    search.follow_leads()?;
                }
            }
            Continue(())
        });
    }

    /// Varies what goes into the layer at which the runs have parted. The layers before it see the
    /// same data, so they are not run again.
    fn follow_leads(&mut self) -> Phase {
        while let Some(input) = self.seen.leads.first().cloned() {
            self.bench.stage.keeps_results = true;
            let tried = self.attempt_in(Mode::Compiled, input);
            self.bench.stage.keeps_results = false;
            if tried.is_break() || self.bench.stage.deadline.passed() {
                return Break(());
            }
            self.seen.leads.remove(0);
        }
        Continue(())
    }

    fn is_long(&mut self) -> ControlFlow<(), bool> {
        if self.seen.is_long.is_none() {
            let small = self.guesser.network(RECIPES[0]);
            let budget =
                std::mem::replace(&mut self.budget, Budget { probe: SMALL.probe, ..MEDIUM });
            self.seen.is_long = Some(!self.attempt(small)?);
            self.budget = budget;
        }
        Continue(self.seen.is_long == Some(true))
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

    /// No float is a number. That shows a wrong start of a maximum, which any one number hides.
    fn extremes(&mut self) -> Phase {
        for value in [f64::NEG_INFINITY, f64::INFINITY, f64::NAN] {
            let Some(input) = self.guesser.uniform(value) else { break };
            self.attempt(input)?;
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
