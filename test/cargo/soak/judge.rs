//! Holds hec's verdicts to what `mlir-runner` shows.

use crate::{
    execute::{Job, interpreter_agrees, natively},
    input::Input,
    tools::{Outcome, Record, batch, check, module},
};
use itertools::Itertools;
use std::slice;

/// The time for one pair, and for a second try. The first cuts many checks short, which must never
/// make a verdict wrong.
const TIMEOUTS: [&str; 2] = ["--timeout=0.1", "--timeout=1"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pair {
    pub source: String,
    pub target: String,
}

#[derive(Clone)]
pub enum Ruling {
    /// Proved, and the two agree on each sample.
    Proved,
    /// Refuted, and the two differ on the counterexample.
    Replayed(String),
    /// Refuted by undefined behavior, poison or a leak, or on a huge input, which no run can confirm.
    Unconfirmed(String),
    Unknown(String),
    /// A property is broken.
    Wrong(String),
}

pub struct Judge {
    pub nonnegative: bool,
    pub samples: Vec<Input>,
}

impl Ruling {
    /// A word for its kind, and the reason if it has one.
    pub fn describe(&self) -> (&'static str, &str) {
        match self {
            Ruling::Proved => ("proved", ""),
            Ruling::Replayed(reason) => ("replayed", reason),
            Ruling::Unconfirmed(reason) => ("unconfirmed", reason),
            Ruling::Unknown(reason) => ("unknown", reason),
            Ruling::Wrong(reason) => ("wrong", reason),
        }
    }
}

impl Judge {
    pub fn rule(&self, pairs: &[Pair]) -> Vec<Ruling> {
        let records = batch(pairs, &|pairs| self.check(pairs));
        let witnesses = records.iter().map(|record| witness(record.as_ref().ok()?)).collect_vec();
        let inputs = records.iter().zip(&witnesses).map(|(record, witness)| match record {
            Ok(record) if record.verdict == "equivalent" => Some(&self.samples[..]),
            _ => witness.as_ref().map(slice::from_ref),
        });
        let inputs = inputs.collect_vec();
        let jobs = pairs.iter().zip(&inputs).filter_map(|(pair, inputs)| {
            Some([(&*pair.source, (*inputs)?), (&*pair.target, (*inputs)?)])
        });
        let jobs: Vec<Job> = jobs.flatten().collect();
        let mut runs = batch(&jobs, &natively).into_iter().tuples();
        let (mut rulings, mut defined) = (Vec::new(), Vec::new());
        for ((record, inputs), pair) in records.into_iter().zip(inputs).zip(pairs) {
            let runs = inputs.and_then(|_| runs.next());
            let first =
                runs.as_ref().and_then(|(source, _)| source.as_ref().ok()?.first().copied());
            rulings.push(record.map_or_else(Ruling::Wrong, |record| ruling(record, runs)));
            if let (Some(Ruling::Proved), Some(hash)) = (rulings.last(), first) {
                defined.extend([&*pair.source, &*pair.target].map(|side| (side, hash)));
            }
        }
        let defined = defined.into_iter().unique().collect_vec();
        let agreed = batch(&defined, &|runs| interpreter_agrees(runs, &self.samples[0]));
        for ((function, _), _) in
            defined.iter().zip(agreed).filter(|(_, agreed)| *agreed != Ok(true))
        {
            let is_in = |pair: &Pair| pair.source == *function || pair.target == *function;
            let position = pairs.iter().position(is_in).expect("it came from a pair");
            rulings[position] = Ruling::Wrong("the interpreter differs from mlir-runner".into());
        }
        rulings
    }

    pub fn check(&self, pairs: &[Pair]) -> Outcome<Vec<Record>> {
        let mut records = self.check_within(TIMEOUTS[0], &pairs.iter().collect_vec())?;
        let (places, again): (Vec<_>, Vec<_>) =
            records.iter_mut().zip(pairs).filter(|(record, _)| record.verdict == "unknown").unzip();
        if !again.is_empty() {
            let retried = self.check_within(TIMEOUTS[1], &again)?;
            places.into_iter().zip(retried).for_each(|(place, record)| *place = record);
        }
        Ok(records)
    }

    fn check_within(&self, timeout: &str, pairs: &[&Pair]) -> Outcome<Vec<Record>> {
        let (sources, targets): (Vec<_>, Vec<_>) =
            pairs.iter().map(|pair| (&pair.source, &pair.target)).unzip();
        let flags = [timeout].into_iter().chain(self.nonnegative.then_some("--assume-nonnegative"));
        check(&module(&sources), &module(&targets), "f", &flags.collect_vec())
    }
}

/// The input of a counterexample in which two values differ.
fn witness(record: &Record) -> Option<Input> {
    let reason = record.reason.as_ref()?;
    let unseen = ["undefined behavior", "poison", "leak"];
    unseen.iter().all(|words| !reason.contains(words)).then_some(())?;
    Input::of(record.counterexample.as_ref()?)
}

type Hashes = Outcome<Vec<i64>>;

fn ruling(record: Record, runs: Option<(Hashes, Hashes)>) -> Ruling {
    let reason = record.reason.unwrap_or_default();
    match (&*record.verdict, runs) {
        (_, Some((Err(failure), _) | (_, Err(failure)))) => {
            Ruling::Wrong(format!("the verdict is {}, but {failure}", record.verdict))
        }
        ("equivalent", Some((source, target))) if source == target => Ruling::Proved,
        ("equivalent", _) => Ruling::Wrong("a proved pair differs when it is run".into()),
        (_, Some((source, target))) if source != target => Ruling::Replayed(reason),
        (_, Some(_)) => Ruling::Wrong(format!("the counterexample does not replay: {reason}")),
        ("not-equivalent", None) => Ruling::Unconfirmed(reason),
        _ => Ruling::Unknown(reason),
    }
}
