//! Differential testing: random programs go through real passes, half of the results get a fault,
//! and `mlir-runner` judges hec's verdicts. docs/testing.md says how to run it.

mod execute;
mod fault;
mod input;
mod judge;
mod passes;
mod program;
mod scalars;
mod tensors;
mod tools;
mod tosa;
mod write;

use input::Input;
use itertools::Itertools;
use judge::{Judge, Pair, Ruling};
use passes::Level;
use program::{Pick, Program, Statement};
use proptest::{
    prelude::*,
    strategy::ValueTree,
    test_runner::{Config, RngSeed, TestRunner},
};
use rand::{SeedableRng, rngs::SmallRng};
use std::{
    collections::{BTreeMap, HashSet},
    env,
    ops::ControlFlow::{Break, Continue},
    slice,
};
use tools::{batch, keep, module};

/// Each program of a round goes through each of its pipelines.
const PROGRAMS: usize = 24;
const PIPELINES: usize = 10;
/// The most programs that are tried to shrink one failure.
const SHRINK_STEPS: u64 = 150;

/// The seeds take these in turn.
const LEVELS: [Level; 7] = [
    Level::Affine,
    Level::Tosa,
    Level::Tensors,
    Level::Scf,
    Level::Affine,
    Level::Buffers,
    Level::Affine,
];

/// All that one seed decides.
struct Round {
    seed: u64,
    runner: TestRunner,
    level: Level,
    judge: Judge,
}

/// How a pair came to be.
struct Case {
    passes: Vec<String>,
    fault: Option<[Pick; 2]>,
}

#[test]
fn verdicts_agree_with_mlir_runner() {
    let (wanted, first) = (setting("SOAK_PAIRS", 500), setting("SOAK_SEED", 0));
    let (mut counts, mut wrong) = (BTreeMap::<_, u64>::new(), Vec::new());
    for seed in first.. {
        let mut round = Round::new(seed);
        let strategy = round.programs();
        let programs = Vec::from_iter((0..PROGRAMS).map(|_| round.draw(&strategy)));
        let (cases, pairs) = round.pairs(&programs);
        let rulings = round.judge.rule(&pairs);
        for (number, (case, pair, ruling)) in itertools::izip!(cases, pairs, rulings).enumerate() {
            let origin =
                if case.fault.is_some() { "with a fault" } else { "as the passes left it" };
            *counts.entry((origin, ruling.describe().0)).or_default() += 1;
            match ruling {
                Ruling::Wrong(_) => {
                    let (pair, ruling) = round.shrink(&case, (pair, ruling));
                    wrong.push(round.keep(number, &case, &pair, &ruling));
                }
                Ruling::Proved => {}
                Ruling::Replayed(_) | Ruling::Unconfirmed(_) if case.fault.is_some() => {}
                _ => drop(round.keep(number, &case, &pair, &ruling)),
            }
        }
        let total: u64 = counts.values().sum();
        println!("seed {seed}: {total} pairs, {} wrong", wrong.len());
        if total >= wanted {
            break;
        }
    }
    counts.iter().for_each(|((origin, label), count)| println!("{count:7} {label}, {origin}"));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    for needed in ["proved", "replayed"] {
        assert!(counts.keys().any(|(_, label)| *label == needed), "no pair was {needed}");
    }
}

#[test]
fn a_program_is_equivalent_to_itself_and_to_its_renamed_copy() {
    let (count, first) = (setting("SOAK_PAIRS", 300).div_ceil(500), setting("SOAK_SEED", 0));
    for mut round in (first..first + count).map(Round::new) {
        let strategy = round.programs();
        let programs = Vec::from_iter((0..PROGRAMS).map(|_| round.draw(&strategy)));
        let pairs = round.sources(&programs).into_iter().flat_map(|source| {
            // Without the dead op, hec would see that nothing changed, and prove nothing.
            let copy =
                source.replace('%', "%r").replacen("{\n", "{\n%dead = index.constant 7\n", 1);
            [source.clone(), copy].map(|target| Pair { source: source.clone(), target })
        });
        let pairs = pairs.collect_vec();
        for (record, pair) in round.judge.check(&pairs).unwrap().iter().zip(pairs) {
            assert_eq!(record.verdict, "equivalent", "{record:?}\n{}", pair.source);
        }
    }
}

impl Round {
    fn new(seed: u64) -> Round {
        let (nonnegative, level) = (seed % 2 == 1, LEVELS[seed as usize % LEVELS.len()]);
        let samples = Input::samples(&mut SmallRng::seed_from_u64(seed), nonnegative);
        Round {
            seed,
            runner: TestRunner::new(Config { rng_seed: RngSeed::Fixed(seed), ..Config::default() }),
            level,
            judge: Judge { nonnegative, samples },
        }
    }

    fn programs(&self) -> BoxedStrategy<Program> {
        match self.level {
            Level::Affine | Level::Scf => program::in_loops().boxed(),
            Level::Tensors | Level::Buffers => {
                program::chain().prop_map(|ops| vec![Statement::Tensors(ops)]).boxed()
            }
            Level::Tosa => program::chain().prop_map(|ops| vec![Statement::Tosa(ops)]).boxed(),
        }
    }

    fn draw<S: Strategy>(&mut self, strategy: &S) -> S::Value {
        strategy.new_tree(&mut self.runner).expect("no strategy rejects a value").current()
    }

    fn sources(&self, programs: &[Program]) -> Vec<String> {
        let functions = programs.iter().map(write::function).collect_vec();
        passes::transform(&functions, &self.level.preparation())
            .unwrap_or_else(|error| panic!("{error}"))
    }

    /// The distinct pairs of the round. A pass that fails, or changes nothing, gives none.
    fn pairs(&mut self, programs: &[Program]) -> (Vec<Case>, Vec<Pair>) {
        let (sources, mut found) = (self.sources(programs), Vec::new());
        let pipelines = passes::pipeline(self.level);
        let faults = prop::option::of([program::pick(), program::pick()]);
        for _ in 0..PIPELINES {
            let passes = self.draw(&pipelines);
            let outputs = batch(&sources, &|sources| passes::transform(sources, &passes));
            for (source, output) in sources.iter().zip(outputs) {
                let case = Case { passes: passes.clone(), fault: self.draw(&faults) };
                found.extend(
                    output
                        .ok()
                        .and_then(|output| case.pair(source, output))
                        .map(|pair| (case, pair)),
                );
            }
        }
        found.into_iter().unique_by(|(_, pair)| pair.clone()).unzip()
    }

    /// The smallest program that is still judged wrong with the same passes and fault.
    fn shrink(&self, case: &Case, mut smallest: (Pair, Ruling)) -> (Pair, Ruling) {
        let whole = hec::Source::new("soak.mlir", module(&[&smallest.0.source]));
        // The harness calls every function with the same arguments.
        let signature =
            smallest.0.source.lines().next().expect("it has one").replacen("@f(", "@f0(", 1);
        let mut tried = HashSet::from([smallest.0.source.clone()]);
        let is_wrong = |text: &str| {
            let source =
                text.contains(&signature).then(|| passes::transform_module(text, &[]).ok()?.pop());
            let Some(source) = source.flatten().filter(|it| tried.insert(it.clone())) else {
                return Continue(false);
            };
            if tried.len() as u64 > setting("SOAK_SHRINK", SHRINK_STEPS) {
                return Break(());
            }
            let output = passes::transform(slice::from_ref(&source), &case.passes)
                .ok()
                .and_then(|mut all| all.pop());
            let pairs = Vec::from_iter(output.and_then(|output| case.pair(&source, output)));
            let rulings = self.judge.rule(&pairs);
            let failure = pairs
                .into_iter()
                .zip(rulings)
                .find(|(_, ruling)| matches!(ruling, Ruling::Wrong(_)));
            Continue(failure.map(|failure| smallest = failure).is_some())
        };
        hec::shrink(&whole, is_wrong).expect("mlir-opt printed it");
        smallest
    }

    /// Saves a pair for `hec check`, and says what and where it is.
    fn keep(&self, number: usize, case: &Case, pair: &Pair, ruling: &Ruling) -> String {
        let (label, reason) = ruling.describe();
        let header = format!(
            "// {}\n// passes: {}\n// fault: {}\n// nonnegative: {}\n",
            reason.replace('\n', "\n// "),
            passes::spell(&case.passes),
            case.fault.is_some(),
            self.judge.nonnegative
        );
        let name = format!("{label}/{}-{number}", self.seed);
        keep(&format!("{name}.after.mlir"), &module(&[&pair.target]));
        let path = keep(&format!("{name}.mlir"), &(header + &module(&[&pair.source])));
        format!("{}: {reason}", path.display())
    }
}

impl Case {
    fn pair(&self, source: &str, output: String) -> Option<Pair> {
        (output != source).then_some(())?;
        let target = self.fault.map_or(output.clone(), |picks| fault::inject(&output, picks));
        Some(Pair { source: source.to_owned(), target })
    }
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().expect("a setting is a whole number"))
}
