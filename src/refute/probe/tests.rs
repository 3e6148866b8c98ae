//! Holds the probes to the interpreter, on kernels that are small enough for both.

use crate::{
    check::Linked,
    limits::Deadline,
    mlir::Context,
    problem::Problem,
    refute::{
        guess::{Flavor, Guesser},
        run::{Contrast, Mode},
        trial::{Bench, Trial},
        witness::{Means, Shortcut, Violation, Witness},
    },
};
use itertools::Itertools;
use std::time::Duration;

const KERNELS: &str = include_str!("../../../test/refute/Inputs/probed.mlir");
const STEPS: u64 = 10_000_000;

/// The two values of a wrong cell, or `None` for undefined behavior.
fn values(witness: &Witness) -> Option<String> {
    let Violation::Mismatch(mismatch) = &witness.violation else { return None };
    let Some((_, Contrast::Values { data, .. })) = &mismatch.detail else { panic!("no values") };
    Some(format!("{:?}", data.each_ref().map(|datum| &datum.bits)))
}

/// Each kernel is tried as a refinement of each other, at sizes that fit its buffers and at some
/// that do not.
#[test]
fn a_probe_sees_what_a_run_sees() {
    let context = Context::new(false);
    let module = context.parse("probed.mlir", KERNELS.as_bytes()).expect("the file is valid");
    let table = module.table();
    let link = |symbol| Linked::new(symbol, &table).expect("the kernel has semantics");
    let kernels = table.functions().map(link).collect_vec();
    let mut seen = Vec::new();
    for (source, target) in kernels.iter().cartesian_product(&kernels) {
        let (source, target) = (source.program(), target.program());
        let problem = Problem::new(source, target);
        let mut bench = Bench::new(problem, Deadline::after(Duration::from_secs(3600)));
        let mut guesser = Guesser::new(&problem, &bench.stage.slots);
        for size in [-1, 2, 7, 8, 9] {
            let case = format!("{} to {} at {size}", source.function.name, target.function.name);
            let input = guesser.sized(Flavor::Signed, true, |_| size);
            seen.push(
                match (
                    bench.fit(Mode::Plain, input.clone(), STEPS),
                    bench.probe(input.clone(), STEPS / 100),
                ) {
                    (Trial::Differs(run), _) => {
                        let means = Means::Probed(Shortcut { trips: 0, writers: [None, None] });
                        let like = Witness { means, steps: STEPS, ..*run.clone() };
                        let Trial::Differs(probed) = bench.retry(input, &like) else {
                            panic!("{case}: missed")
                        };
                        assert_eq!(values(&run), values(&probed), "{case}");
                        if values(&run).is_some() { "a wrong value" } else { "a fault" }
                    }
                    (_, Trial::Differs(_)) => panic!("{case}: a false alarm"),
                    (Trial::Agrees, _) => "agreement",
                    (Trial::Invalid, _) => "an undefined source",
                    (Trial::TooLong, _) => panic!("{case}: too long"),
                },
            );
        }
    }
    assert_eq!(seen.iter().unique().count(), 4);
}
