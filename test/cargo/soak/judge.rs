//! Holds hec's verdicts to what `mlir-runner` shows.

use crate::{
    claim::{Claim, objections},
    input::Domain,
    module,
    tally::timed,
    tools::{Failure, Outcome, Record, batch, check},
    types::Signature,
};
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
    /// MLIR cannot compile a side, or the interpreter gives up on it, so the pair does not count.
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

impl Judge {
    pub fn rule(&self, pairs: &[Pair]) -> Vec<Ruling> {
        let all = pairs.iter().collect_vec();
        let records = timed("hec", || batch(&all, &|pairs| self.check(pairs)));
        let claim = |(pair, record): (_, &Outcome<_>)| self.claim(pair, record.as_ref().ok()?);
        let claims = pairs.iter().zip(&records).map(claim).collect_vec();
        let mut objections = objections(&claims.iter().flatten().collect_vec()).into_iter();
        let ruling = |(record, claim): (_, Option<Claim>)| {
            let Ruling { label, reason } = untested(record);
            let Some(claim) = claim else { return Ruling { label, reason } };
            match objections.next().expect("each claim was tested") {
                Some(objection) => Ruling::new(objection.label, objection.reason + "\n" + &reason),
                None if claim.is_proof => Ruling::new(Label::Proved, reason),
                None => Ruling::new(Label::Replayed, reason),
            }
        };
        records.into_iter().zip(claims).map(ruling).collect()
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

    fn claim<'a>(&self, pair: &'a Pair, record: &Record) -> Option<Claim<'a>> {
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
        Some(Claim { pair, signature, inputs, is_proof })
    }
}

impl Ruling {
    pub fn new(label: Label, reason: impl Into<String>) -> Ruling {
        Ruling { label, reason: reason.into() }
    }

    pub fn of(failure: &Failure) -> Ruling {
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
