//! Holds hec's verdicts to what `mlir-runner` shows.

use crate::{
    frame::Observed,
    input::{Domain, Input},
    interpret::{self, Run},
    module,
    native::{self, Build, Job},
    tally::timed,
    tools::{Failure, Outcome, Record, batch, check},
    types::{Datum, Signature},
};
use indexmap::IndexSet;
use itertools::Itertools;
use rand::{SeedableRng, rngs::SmallRng};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pair {
    pub source: String,
    pub target: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// Proved, and the two agree on each sample.
    Proved,
    /// Refuted, and the two differ on the counterexample.
    Replayed,
    /// Refuted by undefined behavior, poison or a wrong free, or on a huge input, which no run can confirm.
    Unconfirmed,
    Unknown,
    /// A property is broken.
    Wrong,
    /// MLIR cannot read or compile a side, so the pair does not count.
    Dropped,
}

#[derive(Clone)]
pub struct Ruling {
    pub label: Label,
    pub reason: String,
}

pub struct Judge {
    pub seed: u64,
    pub domain: Domain,
    /// The seconds that hec has for one pair.
    pub timeout: f64,
    /// Whether hec is to hold its compiled runs to its interpreter, and report an error if they disagree.
    pub audits: bool,
}

/// A verdict that runs can put to the test.
struct Claim<'a> {
    /// The position of the pair.
    at: usize,
    pair: &'a Pair,
    signature: Signature,
    inputs: Vec<Input>,
    is_proof: bool,
}

impl Judge {
    pub fn rule(&self, pairs: &[Pair]) -> Vec<Ruling> {
        let all = pairs.iter().collect_vec();
        let records = timed("hec", || batch(&all, &|pairs| self.check(pairs)));
        let claims = records.iter().zip(pairs).enumerate();
        let claims =
            claims.filter_map(|(at, (record, pair))| self.claim(at, pair, record.as_ref().ok()?));
        let claims = claims.collect_vec();
        let mut rulings = records.into_iter().map(untested).collect_vec();
        let mut objections = objections_to(&claims.iter().collect_vec(), Build::Quick);
        let (doubted, places): (Vec<_>, Vec<_>) = (claims.iter().zip(&mut objections))
            .filter(|(_, it)| it.as_ref().is_some_and(|it| it.label == Label::Wrong))
            .unzip();
        for (place, second) in places.into_iter().zip(objections_to(&doubted, Build::Careful)) {
            // The first objection stands if the careful build cannot run.
            if second.as_ref().is_none_or(|it| it.label == Label::Wrong) {
                *place = second;
            }
        }
        for (claim, objection) in claims.iter().zip(objections) {
            let ruling = &mut rulings[claim.at];
            match objection {
                Some(it) => *ruling = Ruling::new(it.label, it.reason + "\n" + &ruling.reason),
                None if claim.is_proof => ruling.label = Label::Proved,
                None => ruling.label = Label::Replayed,
            }
        }
        rulings
    }

    pub fn check(&self, pairs: &[&Pair]) -> Outcome<Vec<Record>> {
        let (sources, targets): (Vec<_>, Vec<_>) =
            pairs.iter().map(|pair| (&pair.source, &pair.target)).unzip();
        let timeout = format!("--timeout={}", self.timeout);
        let flags = [&*timeout]
            .into_iter()
            .chain(self.domain.nonnegative.then_some("--assume-nonnegative"));
        check(
            &module::join(&sources),
            &module::join(&targets),
            "f",
            &flags.collect_vec(),
            self.audits,
        )
    }

    fn claim<'a>(&self, at: usize, pair: &'a Pair, record: &Record) -> Option<Claim<'a>> {
        let signature = Signature::of(&pair.source).expect("a source is not lowered");
        let is_proof = record.verdict == "equivalent";
        let inputs = if is_proof {
            self.domain.samples(&signature, &mut SmallRng::seed_from_u64(self.seed))
        } else {
            let (reason, unseen) =
                (record.reason.as_ref()?, ["undefined behavior", "poison", "leak", "has freed"]);
            unseen.iter().all(|words| !reason.contains(words)).then_some(())?;
            vec![self.domain.input(&signature, record.counterexample.as_ref()?)?]
        };
        Some(Claim { at, pair, signature, inputs, is_proof })
    }
}

impl Ruling {
    fn new(label: Label, reason: impl Into<String>) -> Ruling {
        Ruling { label, reason: reason.into() }
    }

    fn of(failure: &Failure) -> Ruling {
        Ruling::new(
            if failure.is_crash { Label::Wrong } else { Label::Dropped },
            &failure.complaint,
        )
    }
}

/// The ruling on a verdict that no run has tested.
fn untested(record: Outcome<Record>) -> Ruling {
    let Record { verdict, reason, .. } = match record {
        Ok(record) => record,
        Err(failure) => return Ruling::of(&failure),
    };
    let label = match &*verdict {
        "not-equivalent" => Label::Unconfirmed,
        "unknown" => Label::Unknown,
        _ => Label::Wrong,
    };
    Ruling::new(label, reason.unwrap_or(verdict))
}

/// For each claim, what the runs have against it.
fn objections_to(claims: &[&Claim], build: Build) -> Vec<Option<Ruling>> {
    let jobs = claims.iter().flat_map(|claim| {
        claim.sides().map(|program| Job {
            program,
            signature: &claim.signature,
            inputs: &claim.inputs,
        })
    });
    let runs = timed("mlir-runner", || native::run(&jobs.collect_vec(), build));
    let runs = runs.chunks(2).map(|sides| Ok([sides[0].as_deref()?, sides[1].as_deref()?]));
    let runs: Vec<Result<_, &Failure>> = runs.collect();
    let interpreted = claims.iter().zip(&runs).map(|(claim, runs)| match runs {
        Ok(runs) if claim.is_proof => claim.to_interpret(*runs),
        _ => Vec::new(),
    });
    let interpreted = interpreted.collect_vec();
    let distinct: IndexSet<_> = interpreted.iter().flatten().copied().collect();
    let differences = timed("interpreter", || {
        batch(&distinct.iter().copied().collect_vec(), &interpret::differences)
    });
    let difference = |run| {
        let found = differences[distinct.get_index_of(run).expect("it is listed")].clone();
        let found = found.unwrap_or_else(|failure| Some(failure.complaint))?;
        Some(format!("the interpreter, as a target, differs from mlir-runner: {found}"))
    };
    let objection = |(claim, runs, interpreted): (&&Claim, Result<[&[Observed]; 2], _>, _)| {
        let [source, target] = match runs {
            Ok(runs) => runs,
            Err(failure) => return Some(Ruling::of(failure)),
        };
        let reason = match (source.iter().zip(target).position(|(a, b)| a != b), claim.is_proof) {
            (Some(at), true) => Some(format!(
                "a proved pair differs\non {}\nthe source leaves {}\nthe target leaves {}",
                show(&claim.inputs[at].arguments),
                show(&source[at]),
                show(&target[at])
            )),
            (None, true) => <[Run]>::iter(interpreted).find_map(difference),
            (None, false) => Some(format!(
                "the counterexample does not replay\non {}\nboth leave {}",
                show(&claim.inputs[0].arguments),
                show(&source[0])
            )),
            (Some(_), false) => None,
        };
        reason.map(|reason| Ruling::new(Label::Wrong, reason))
    };
    itertools::izip!(claims, runs, interpreted.iter().map(Vec::as_slice)).map(objection).collect()
}

impl Claim<'_> {
    fn sides(&self) -> [&str; 2] {
        [&self.pair.source, &self.pair.target]
    }

    fn to_interpret<'a>(&'a self, runs: [&'a [Observed]; 2]) -> Vec<Run<'a>> {
        let sides = self.sides().into_iter().zip(runs).filter(|(it, _)| interpret::can_run(it));
        sides
            .map(|(program, runs)| Run { program, input: &self.inputs[0], observed: &runs[0] })
            .collect()
    }
}

fn show(data: &[Datum]) -> String {
    data.iter().map(|datum| format!("{:x?}", datum.cells)).join(" ")
}
