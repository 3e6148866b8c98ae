//! All that one seed decides: some programs of one kind, and the pipelines that each goes through.

use crate::{
    chain, fault,
    input::Domain,
    judge::{Judge, Label, Pair, Ruling},
    kinds::{KINDS, Kind},
    module,
    passes::{section, spell, transform},
    program::{self, Pick},
    setting,
    tally::timed,
    template::{Blanks, paragraphs},
    tools::{Failure, Outcome, batch, keep, optimize},
    types::Signature,
    write,
};
use itertools::Itertools;
use proptest::{
    strategy::{Strategy, ValueTree},
    test_runner::{Config, RngSeed, TestRunner},
};
use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use std::{
    collections::HashSet,
    ops::ControlFlow::{Break, Continue},
};

const PIPELINES: usize = 6;
/// The most programs that are tried to shrink one failure.
const SHRINK_STEPS: u64 = 150;
/// The seconds for a pair. That cuts some checks short, which must never make a verdict wrong.
const TIMEOUT: f64 = 0.1;
/// One round of a kind in so many has ten times as long.
const PATIENT: u64 = 15;
/// One round of a kind in so many is audited, which takes half as long again.
const AUDITED: u64 = 3;

pub struct Round {
    pub kind: &'static Kind,
    pub judge: Judge,
    random: SmallRng,
}

/// How a pair came to be.
pub struct Case {
    pipeline: String,
    pub fault: Option<[Pick; 2]>,
}

impl Round {
    pub fn new(seed: u64) -> Round {
        let (kind, turn) = (&KINDS[seed as usize % KINDS.len()], seed / KINDS.len() as u64);
        let domain =
            Domain { nonnegative: kind.has_nests() && turn % 2 == 1, has_sizes: kind.has_nests() };
        let timeout = if turn % PATIENT == PATIENT - 1 { 10.0 * TIMEOUT } else { TIMEOUT };
        Round {
            kind,
            judge: Judge { seed, domain, timeout, audits: turn % AUDITED == 0 },
            random: SmallRng::seed_from_u64(seed),
        }
    }

    pub fn sources(&mut self, count: u64) -> Vec<String> {
        let count = (count * self.kind.size).div_ceil(100);
        let programs = if self.kind.has_nests() { self.nests(count) } else { self.chains(count) };
        let programs = programs.iter().map(String::as_str).collect_vec();
        let pipeline = self.pipeline(&[(1, self.kind.preparation)]);
        let sources = batch(&programs, &|programs| transform(programs, &pipeline));
        let valid = |(source, program): (Outcome<String>, &str)| {
            let note =
                |it: &Failure| format!("// {}\n{program}", it.complaint.replace('\n', "\n// "));
            let name = format!("invalid/{}.mlir", self.judge.seed);
            source.inspect_err(|failure| drop(keep(&name, &note(failure)))).ok()
        };
        sources.into_iter().zip(programs).filter_map(valid).collect()
    }

    /// A pass that fails, or changes nothing, gives no pair.
    pub fn pairs(&mut self, sources: &[String]) -> Vec<(Case, Pair)> {
        let (sources, mut found) = (sources.iter().map(String::as_str).collect_vec(), Vec::new());
        for _ in 0..PIPELINES {
            let stages = self.kind.stages.iter();
            let stages =
                stages.map(|(count, name)| (self.random.random_range(count.clone()), *name));
            let stages = stages.collect_vec();
            let pipeline = self.pipeline(&stages);
            let outputs =
                timed("passes", || batch(&sources, &|sources| transform(sources, &pipeline)));
            for (source, output) in sources.iter().zip(outputs) {
                let picks = [(); 2].map(|()| Pick(self.random.random_range(0..5040)));
                let fault = self.random.random::<bool>().then_some(picks);
                let mut case = Case { pipeline: pipeline.clone(), fault };
                found.extend(
                    output.ok().and_then(|it| case.pair(source, it)).map(|pair| (case, pair)),
                );
            }
        }
        found
    }

    /// The smallest program that is still judged wrong with the same passes and fault.
    pub fn shrink(&self, case: &mut Case, mut smallest: (Pair, Ruling)) -> (Pair, Ruling) {
        let whole = hec::Source::new("soak.mlir", module::join(&[&smallest.0.source]));
        // New arguments could make the program undefined on the samples.
        let signature = Signature::of(&smallest.0.source);
        let mut tried = HashSet::from([smallest.0.source.clone()]);
        let is_wrong = |text: &str| {
            if tried.len() as u64 > setting("SOAK_SHRINK", SHRINK_STEPS) {
                return Break(());
            }
            let source = optimize(text, &[], 2).ok().and_then(|it| module::split(&it).pop());
            let source =
                source.filter(|it| Signature::of(it) == signature && tried.insert(it.clone()));
            let failure = source.and_then(|source| {
                let output = transform(&[&source], &case.pipeline).ok()?.pop()?;
                let pairs = [case.pair(&source, output)?];
                let ruling = self.judge.rule(&pairs).pop().filter(|it| it.label == Label::Wrong)?;
                Some((pairs[0].clone(), ruling))
            });
            Continue(failure.map(|failure| smallest = failure).is_some())
        };
        hec::shrink(&whole, is_wrong).expect("mlir-opt printed it");
        smallest
    }

    /// Saves a pair for `hec check`, and says what and where it is.
    pub fn keep(
        &self,
        name: &str,
        case: &Case,
        pair: &Pair,
        Ruling { label, reason }: &Ruling,
    ) -> String {
        let header = format!(
            "// {}\n// passes: {}\n// fault: {}\n// nonnegative: {}\n",
            reason.replace('\n', "\n// "),
            case.pipeline,
            case.fault.is_some(),
            self.judge.domain.nonnegative
        );
        let name =
            format!("{label}/{}-{}-{name}", self.kind.name.replace(' ', "-"), self.judge.seed);
        keep(&format!("{name}.after.mlir"), &pair.target);
        format!("{}: {reason}", keep(&format!("{name}.mlir"), &(header + &pair.source)).display())
    }

    fn chains(&mut self, count: u64) -> Vec<String> {
        let templates = self.kind.ops.iter().flat_map(|file| paragraphs(file)).collect_vec();
        (0..count).map(|_| chain::function(&templates, self.kind.any, &mut self.random)).collect()
    }

    fn nests(&self, count: u64) -> Vec<String> {
        let rng_seed = RngSeed::Fixed(self.judge.seed);
        let mut runner = TestRunner::new(Config { rng_seed, ..Config::default() });
        let strategy = program::in_loops();
        let mut draw = || strategy.new_tree(&mut runner).expect("no value is rejected").current();
        (0..count)
            .map(|_| include_str!("callees.mlir").to_owned() + &write::function(&draw()))
            .collect()
    }

    fn pipeline(&mut self, stages: &[(usize, &str)]) -> String {
        let mut lines = Vec::new();
        for (count, name) in stages {
            for _ in 0..*count {
                let line = *section(name).choose(&mut self.random).expect("it has lines");
                lines.extend(Blanks::default().fill(line, &mut self.random));
            }
        }
        spell(&lines)
    }
}

impl Case {
    /// Forgets the fault if the output has no place for one.
    fn pair(&mut self, source: &str, output: String) -> Option<Pair> {
        (outline(&output) != outline(source)).then_some(())?;
        let faulty = self.fault.and_then(|picks| fault::inject(&output, picks));
        self.fault = self.fault.filter(|_| faulty.is_some());
        let target = faulty.unwrap_or(output);
        (target != source).then(|| Pair { source: source.to_owned(), target })
    }
}

/// The text without its constants and the names of its values. Most passes move those.
fn outline(program: &str) -> String {
    let lines = program.lines().filter(|line| !line.contains(".const"));
    let pieces = lines.flat_map(|line| line.split('%'));
    pieces
        .map(|it| it.trim_start_matches(|c: char| c.is_alphanumeric() || "_-".contains(c)))
        .collect()
}
