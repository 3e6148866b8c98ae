//! Puts verdicts to the test of runs.

use crate::{
    frame::Observed,
    input::Input,
    interpret::{self, Run},
    judge::{Label, Pair, Ruling},
    native::{self, Build, Job},
    tally::timed,
    tools::{Outcome, batch},
    types::{Datum, Signature},
};
use itertools::Itertools;
use std::collections::HashMap;

/// That a pair agrees on each of some inputs, or that it differs on one.
pub struct Claim<'a> {
    pub pair: &'a Pair,
    pub signature: Signature,
    pub inputs: Vec<Input>,
    pub is_proof: bool,
}

/// What the source and the target leave on each input.
type Runs = [Vec<Observed>; 2];

/// For each claim, what the runs have against it.
pub fn objections(claims: &[&Claim]) -> Vec<Option<Ruling>> {
    let is_wrong = |it: &Option<Ruling>| it.as_ref().is_some_and(|it| it.label == Label::Wrong);
    let mut found = objections_of(Build::Quick, claims);
    let (doubted, places): (Vec<_>, Vec<_>) =
        claims.iter().copied().zip(&mut found).filter(|(_, it)| is_wrong(it)).unzip();
    for (place, second) in places.into_iter().zip(objections_of(Build::Careful, &doubted)) {
        // The first objection stands if the careful build cannot run.
        if second.is_none() || is_wrong(&second) {
            *place = second;
        }
    }
    found
}

fn objections_of(build: Build, claims: &[&Claim]) -> Vec<Option<Ruling>> {
    let jobs = claims.iter().flat_map(|claim| claim.jobs()).collect_vec();
    let runs = timed("mlir-runner", || native::run(&jobs, build)).into_iter().tuples();
    let runs: Vec<Outcome<Runs>> = runs.map(|(source, target)| Ok([source?, target?])).collect();
    let tested = claims.iter().zip(&runs);
    let wanted =
        tested.clone().flat_map(|(claim, runs)| runs.iter().flat_map(|it| claim.to_interpret(it)));
    let wanted = wanted.unique().collect_vec();
    let interpreted = timed("interpreter", || batch(&wanted, &interpret::objections));
    let interpreted: HashMap<_, _> = wanted.into_iter().zip(interpreted).collect();
    let of_interpreter = |run| interpreted[&run].clone().unwrap_or_else(|it| Some(Ruling::of(&it)));
    let objection = tested.map(|(claim, runs)| match runs {
        Ok(runs) => {
            claim.contradiction(runs).or_else(|| claim.to_interpret(runs).find_map(of_interpreter))
        }
        Err(failure) => Some(Ruling::of(failure)),
    });
    objection.collect()
}

impl Claim<'_> {
    fn jobs(&self) -> [Job<'_>; 2] {
        let Claim { pair, signature, inputs, .. } = self;
        [&pair.source, &pair.target].map(|program| Job { program, signature, inputs })
    }

    fn contradiction(&self, [source, target]: &Runs) -> Option<Ruling> {
        let (headline, at) =
            match (source.iter().zip(target).position(|(a, b)| a != b), self.is_proof) {
                (Some(at), true) => ("a proved pair differs", at),
                (None, false) => ("the counterexample does not replay", 0),
                _ => return None,
            };
        let bits = |data: &Vec<Datum>| data.iter().map(|it| format!("{:x?}", it.cells)).join(" ");
        let [input, source, target] =
            [&self.inputs[at].arguments, &source[at], &target[at]].map(bits);
        let reason = format!(
            "{headline}\non {input}\nthe source leaves {source}\nthe target leaves {target}"
        );
        Some(Ruling::new(Label::Wrong, reason))
    }

    fn to_interpret<'a>(&'a self, runs: &'a Runs) -> impl Iterator<Item = Run<'a>> {
        let sides = self.jobs().into_iter().zip(runs);
        let sides = sides.filter(|(job, _)| self.is_proof && interpret::can_run(job.program));
        sides.map(|(job, runs)| Run {
            program: job.program,
            input: &job.inputs[0],
            observed: &runs[0],
        })
    }
}
