//! Tries one input on both programs.

use super::{
    audit,
    input::Input,
    meter::Meter,
    network, parting,
    probe::{Prober, Safety, Spot},
    run::{Fault, Mode, Options, Remedy, Run, Stage, Stop, Trace},
    witness::{Flaws, Means, Shortcut, Violation, Witness},
};
use crate::{
    ir::{Effects, Kind, SIZE_LIMIT, Statement},
    limits::Deadline,
    problem::{Problem, Side},
};
use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use rustc_hash::FxHashMap;
use std::{cell::OnceCell, rc::Rc, time::Instant};

/// How often the sizes of one input are corrected to suit the source: in runs, and in probes.
const FITTING_ROUNDS: usize = 6;
const PROBE_FITTING_ROUNDS: usize = 200;
/// The target may take this many times the steps of the source.
const TARGET_ALLOWANCE: u64 = 8;
/// A probed witness is traced for its explanation, if it has at most so many iterations.
const TRACED_TRIPS: u64 = 50_000;
const STEPS_PER_TRIP: u64 = 40;

/// How many inputs are tried at the layer where two runs part.
const LEADS: usize = 3;

/// Runs trials, and counts what they cost.
pub struct Bench<'a> {
    pub stage: Stage<'a>,
    /// The steps of all runs so far.
    pub spent: u64,
    /// The number of statements in the two programs.
    pub size: u64,
    /// Inputs that may show what the last compiled run came close to. The likeliest is first.
    pub leads: Vec<Input>,
    /// How many inputs were judged.
    trials: u64,
    target_is_parallel: bool,
    target_is_ambiguous: bool,
    /// The source has an op without semantics that the target lacks. For all hec knows, it is
    /// undefined wherever the ops that replaced it are.
    source_may_be_undefined: bool,
    prober: OnceCell<Option<Rc<Prober<'a>>>>,
    chance: SmallRng,
}

pub enum Trial<'a> {
    Differs(Box<Witness<'a>>),
    Agrees,
    /// The source is undefined, or a run rests on something that is open.
    Invalid,
    TooLong,
}

impl<'a> Bench<'a> {
    pub fn new(problem: Problem<'a>, deadline: Deadline) -> Bench<'a> {
        let (mut size, mut target_is_parallel, mut target_is_ambiguous) = (0, false, false);
        let mut surplus = FxHashMap::<_, i64>::default();
        let mut count = |statement: &'a Statement, sign| {
            size += 1;
            if let Kind::Opaque(opaque) = &statement.kind
                && opaque.effects == Effects::None
            {
                *surplus.entry(&opaque.identity).or_default() += sign;
            }
        };
        problem.source.walk(&mut |_, statement| count(statement, 1));
        problem.target.walk(&mut |_, statement| {
            count(statement, -1);
            target_is_parallel |= matches!(&statement.kind, Kind::For(counted) if counted.parallel);
            target_is_ambiguous |=
                matches!(&statement.kind, Kind::Ambiguity(it) if it.condition(false).is_some());
        });
        Bench {
            stage: Stage::new(problem, deadline),
            spent: 0,
            size,
            leads: Vec::new(),
            trials: 0,
            target_is_parallel,
            target_is_ambiguous,
            source_may_be_undefined: surplus.values().any(|surplus| *surplus > 0),
            prober: OnceCell::new(),
            chance: SmallRng::seed_from_u64(0),
        }
    }

    /// Runs an input, after changing the sizes of its buffers to what the source needs.
    pub fn fit(&mut self, mode: Mode, mut input: Input, steps: u64) -> Trial<'a> {
        // Each of the many arguments of a model may need its size.
        let sizes = if mode == Mode::Compiled { input.sizes(&self.stage.slots).len() } else { 0 };
        for rounds_left in (0..FITTING_ROUNDS + 2 * sizes).rev() {
            let is_elastic = mode == Mode::Plain && rounds_left > 0;
            let source_mode = if is_elastic { Mode::Elastic } else { mode };
            let mut source = self.run(&input, None, steps, source_mode);
            match (source.grown.take(), &source.end) {
                (_, Err(Stop::Exhausted)) => return Trial::TooLong,
                (Some(grown), _) => input = grown,
                (_, Err(Stop::Undefined(fault))) if self.remedy(&mut input, fault) => {}
                // The source is defined if its last call does not return.
                (_, Err(Stop::Undefined(_))) if source.exits > 0 && input.callee.last.is_none() => {
                    input.callee.last = Some(source.exits)
                }
                _ => return self.judge(input, source, steps, mode),
            }
        }
        Trial::Invalid
    }

    /// Like `fit`, for an input that is too long to run. It never gives `Agrees`.
    pub fn probe(&mut self, mut input: Input, steps: u64) -> Trial<'a> {
        let prober = self.prober().filter(|_| input.alias.is_none());
        let Some(prober) = prober else { return Trial::TooLong };
        let meter = Meter::new(steps + 4 * self.size, self.stage.deadline);
        let safety = (0..PROBE_FITTING_ROUNDS).find_map(|_| {
            match prober.safety(Side::Source, &input, &meter) {
                Safety::Undefined(fault) if self.remedy(&mut input, &fault) => None,
                safety => Some(safety),
            }
        });
        self.probed(input, safety.unwrap_or(Safety::Unknown), None, &meter)
    }

    /// Tries an input as it is, in the way that found a witness.
    pub fn retry(&mut self, input: Input, like: &Witness) -> Trial<'a> {
        let is_probed = matches!(like.means, Means::Probed(_));
        let Some(prober) = is_probed.then(|| self.prober()).flatten() else {
            let is_compiled = matches!(like.means, Means::Compiled(_));
            let mode = if is_compiled { Mode::Compiled } else { Mode::Plain };
            let source = self.run(&input, None, 2 * like.steps, mode);
            return self.judge(input, source, 2 * like.steps, mode);
        };
        let meter = Meter::new(4 * like.steps + 4 * self.size, self.stage.deadline);
        let safety = prober.safety(Side::Source, &input, &meter);
        self.probed(input, safety, like.violation.spot(), &meter)
    }

    /// Runs a witness again, to see how each side came by its values.
    pub fn trace(&self, witness: &Witness<'a>) -> Option<(Violation<'a>, [Trace<'a>; 2])> {
        let steps = match &witness.means {
            Means::Interpreted => 2 * witness.steps,
            Means::Probed(shortcut) if shortcut.trips > TRACED_TRIPS => return None,
            Means::Compiled(_) => return None,
            Means::Probed(_) => TRACED_TRIPS * STEPS_PER_TRIP,
        };
        let trace = || Some(Trace::watching(witness.violation.cell()));
        let options = || Options { trace: trace(), ..Options::plain(steps) };
        let source = self.stage.run(&witness.input, None, options());
        source.end.as_ref().ok()?;
        let target = self.stage.run(&witness.input, Some(&source), options());
        Some((Violation::of(target.end.err()?)?, [source.trace?, target.trace?]))
    }

    fn run(&mut self, input: &Input, source: Option<&Run<'a>>, steps: u64, mode: Mode) -> Run<'a> {
        let options = Options { steps: steps + 2 * self.size, mode, trace: None };
        let (start, run) = (Instant::now(), self.stage.run(input, source, options));
        self.spent += run.steps;
        if mode == Mode::Compiled {
            let (is_source, ended) = (source.is_none(), run.end.is_ok());
            let seconds = start.elapsed().as_secs_f64();
            tracing::debug!(is_source, ended, steps = run.steps, seconds, "compiled run");
        }
        run
    }

    fn judge(&mut self, input: Input, source: Run<'a>, steps: u64, mode: Mode) -> Trial<'a> {
        self.trials += 1;
        if *audit::IS_WANTED && mode == Mode::Plain && self.trials.is_power_of_two() {
            audit::audit(&self.stage, &input);
        }
        match source.end {
            Ok(()) => {}
            Err(Stop::Exhausted) => return Trial::TooLong,
            Err(_) => return Trial::Invalid,
        }
        // The steps of a compiled run are as many as a check has time for.
        let allowance = if mode == Mode::Compiled { 1 } else { TARGET_ALLOWANCE };
        let target = self.run(&input, Some(&source), steps.max(allowance * source.steps), mode);
        match target.end {
            Ok(()) => {
                let slots = parting::inputs_of_near_miss([&source.layers.all, &target.layers.all]);
                let amplify = |slot| network::amplified(&input, slot, &self.stage.slots);
                self.leads = slots.into_iter().filter_map(amplify).take(LEADS).collect();
                Trial::Agrees
            }
            Err(Stop::Exhausted) => Trial::TooLong,
            Err(stop) => Violation::of(stop).map_or(Trial::Invalid, |violation| {
                let means = match mode {
                    Mode::Compiled => {
                        Means::Compiled([source.layers.all, target.layers.all].into())
                    }
                    _ => Means::Interpreted,
                };
                self.witness(input, violation, means, source.steps + target.steps)
            }),
        }
    }

    fn prober(&self) -> Option<Rc<Prober<'a>>> {
        let new = || Prober::new(&self.stage.problem, &self.stage.slots).map(Rc::new);
        self.prober.get_or_init(new).clone()
    }

    /// Looks for a fault of the target, given that the source is defined.
    fn probe_target(
        &self,
        input: &Input,
        trips: u64,
        spot: Option<Spot>,
        meter: &Meter,
    ) -> Option<(Violation<'a>, Shortcut<'a>)> {
        let (prober, unwritten) = (self.prober()?, Shortcut { trips, writers: [None, None] });
        let safety = meter.allow(meter.left() / 2, || prober.safety(Side::Target, input, meter));
        if let Safety::Undefined(fault) = safety {
            return Some((Violation::Undefined(fault), unwritten));
        }
        // A race, or a fault that depends on data, may show early in a run of the target alone.
        if spot.is_none() && (self.target_is_parallel || matches!(safety, Safety::Unknown)) {
            let options = Options::plain(meter.left() / 2);
            let run = self.stage.run(input, Some(&Run::unseen()), options);
            meter.charge(run.steps);
            if let Some(violation) = run.end.err().and_then(Violation::of) {
                return Some((violation, unwritten));
            }
        }
        // A fault that was missed would be a counterexample too, but a case that MLIR leaves open is not.
        if matches!(safety, Safety::Unknown) && self.target_is_ambiguous {
            return None;
        }
        let (mismatch, writers) = prober.compare(input, spot, meter)?;
        Some((Violation::Mismatch(mismatch.into()), Shortcut { trips, writers }))
    }

    /// Probes the target, if the `source` was found to be defined.
    fn probed(
        &mut self,
        input: Input,
        source: Safety,
        at: Option<Spot>,
        meter: &Meter,
    ) -> Trial<'a> {
        let found = match source {
            Safety::Defined { trips } => self.probe_target(&input, trips, at, meter),
            _ => None,
        };
        self.spent += meter.used();
        found.map_or(Trial::TooLong, |(violation, shortcut)| {
            self.witness(input, violation, Means::Probed(shortcut), meter.used())
        })
    }

    fn witness(
        &self,
        input: Input,
        violation: Violation<'a>,
        means: Means<'a>,
        steps: u64,
    ) -> Trial<'a> {
        let flaws = Flaws {
            overlaps: input.alias.is_some(),
            negative: input.has_negative_argument(&self.stage.slots),
            undefined: matches!(violation, Violation::Undefined(_)),
            poison: matches!(&violation, Violation::Mismatch(mismatch) if mismatch.is_poison()),
        };
        if flaws.negative && self.stage.problem.assumptions.nonnegative
            || flaws.undefined && self.source_may_be_undefined
        {
            return Trial::Invalid;
        }
        Trial::Differs(Witness { input, violation, means, steps, flaws }.into())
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
