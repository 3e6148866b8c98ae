//! Differential testing: random programs go through real passes, half of the results get a fault,
//! and `mlir-runner` judges hec's verdicts. docs/testing.md says how to run it.

// Programs: chains of ops from templates, and loop nests.
mod chain;
mod program;
mod scalars;
mod template;
mod types;
mod write;

// Pairs.
mod fault;
mod kinds;
mod module;
mod passes;
mod round;

// Rulings.
mod claim;
mod frame;
mod input;
mod interpret;
mod judge;
mod native;
mod tally;
mod tools;

use itertools::Itertools;
use judge::{Label, Pair};
use kinds::KINDS;
use round::Round;
use std::{
    collections::HashSet,
    env,
    panic::{AssertUnwindSafe, catch_unwind},
};
use tally::{Tally, timed};
use xxhash_rust::xxh3::xxh3_64;

/// A round has one program for so many pairs that are wanted, within these bounds.
const PAIRS_PER_PROGRAM: u64 = 40;
const PROGRAMS: [u64; 2] = [12, 160];

#[test]
fn verdicts_agree_with_mlir_runner() {
    let (wanted, first) = (setting("SOAK_PAIRS", 0), setting("SOAK_SEED", 0));
    let programs = (wanted / PAIRS_PER_PROGRAM).clamp(PROGRAMS[0], PROGRAMS[1]);
    let prefix = env::var("SOAK_KIND").unwrap_or_default();
    let kinds =
        KINDS.map(|kind| kind.name).into_iter().filter(|it| it.starts_with(&prefix)).collect_vec();
    assert!(!kinds.is_empty(), "no kind of program starts with {prefix}");
    let (mut tally, mut seen, mut wrong) = (Tally::default(), HashSet::new(), Vec::new());
    let rounds = (first..).map(Round::new).filter(|round| kinds.contains(&round.kind.name));
    for (played, mut round) in (1..).zip(rounds) {
        let (seed, play) = (round.judge.seed, || play(&mut round, programs, &mut seen, &mut wrong));
        // A long run goes on after a fault of the soak itself, and fails at its end.
        let labels = timed("all", || catch_unwind(AssertUnwindSafe(play)));
        wrong.extend(labels.is_err().then(|| format!("seed {seed} panicked")));
        println!("seed {seed}, {}", tally.add(round.kind.name, &labels.unwrap_or_default()));
        tools::keep(&format!("tally-{first}.txt"), &format!("seeds {first} to {seed}\n{tally}"));
        if played >= kinds.len() && tally.pairs(|_, _| true) >= wanted {
            break;
        }
    }
    print!("{tally}");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    for needed in [Label::Proved, Label::Replayed] {
        assert!(tally.pairs(|_, label| label == needed) > 0, "no pair was {needed}");
    }
    assert!(10 * tally.dropped() < tally.pairs(|_, _| true), "many pairs could not be run");
    for name in kinds {
        assert!(tally.pairs(|kind, _| kind == name) > 0, "there is no pair of {name}");
    }
}

#[test]
fn a_program_is_equivalent_to_itself_and_to_its_renamed_copy() {
    for mut round in (setting("SOAK_SEED", 0)..).take(KINDS.len()).map(Round::new) {
        round.judge.timeout = 10.0;
        let sources = round.sources(PROGRAMS[0]);
        assert!(!sources.is_empty(), "no program of {} is valid", round.kind.name);
        let pairs = sources.into_iter().flat_map(|source| {
            // Without the dead op, hec would see that nothing changed, and prove nothing.
            let (callees, f) = source.split_at(source.find("@f(").expect("a program has @f"));
            let f = f.replace('%', "%r").replacen("{\n", "{\n%dead = index.constant 7\n", 1);
            [source.clone(), callees.to_owned() + &f]
                .map(|target| Pair { source: source.clone(), target })
        });
        let pairs = pairs.collect_vec();
        for (record, pair) in
            round.judge.check(&pairs.iter().collect_vec()).unwrap().iter().zip(pairs)
        {
            assert_eq!(record.verdict, "equivalent", "{record:?}\n{}", pair.source);
        }
    }
}

/// Rules on the pairs of a round that are not among those `seen`, and saves those worth a look.
/// Gives for each whether it had a fault, and its label.
fn play(
    round: &mut Round,
    programs: u64,
    seen: &mut HashSet<u64>,
    wrong: &mut Vec<String>,
) -> Vec<(bool, Label)> {
    let sources = round.sources(programs);
    let mut is_new =
        |pair: &Pair| seen.insert(xxh3_64((pair.source.clone() + &pair.target).as_bytes()));
    let (cases, pairs): (Vec<_>, Vec<_>) =
        round.pairs(&sources).into_iter().filter(|(_, pair)| is_new(pair)).unzip();
    let (rulings, mut labels) = (round.judge.rule(&pairs), Vec::new());
    for (number, (mut case, pair, ruling)) in itertools::izip!(cases, pairs, rulings).enumerate() {
        labels.push((case.fault.is_some(), ruling.label));
        match ruling.label {
            Label::Wrong => {
                wrong.push(round.keep(&number.to_string(), &case, &pair, &ruling));
                let (small, ruling) = round.shrink(&mut case, (pair.clone(), ruling));
                if small != pair {
                    wrong.push(round.keep(&format!("{number}-small"), &case, &small, &ruling));
                }
            }
            Label::Proved => {}
            Label::Replayed | Label::Unconfirmed if case.fault.is_some() => {}
            _ => drop(round.keep(&number.to_string(), &case, &pair, &ruling)),
        }
    }
    labels
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().expect("a setting is a whole number"))
}
