//! Holds compiled runs to the interpreter, for the tests. A compiled run may know less than the
//! interpreter: it may have more slack, or end without a result. It may never claim more.

use super::{
    input::Input,
    run::{Mode, Options, Run, Stage, Stop},
};
use std::sync::LazyLock;

/// A longer run is not compared.
const STEPS: u64 = 2_000_000;

/// Whether each search is to audit some of its inputs.
pub static IS_WANTED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("HEC_AUDIT").is_some());

/// Runs both programs in both ways, and panics if those disagree. Gives how many values the
/// interpreter knew, and how many of them the compiled run knew as well.
pub fn audit(stage: &Stage, input: &Input) -> [usize; 2] {
    let options = |mode| Options { mode, ..Options::plain(STEPS) };
    let modes = [Mode::Plain, Mode::Compiled];
    let [source, compiled] = modes.map(|mode| stage.run(input, None, options(mode)));
    assert_same_end(&source, &compiled);
    if source.end.is_err() || compiled.end.is_err() {
        return [0, 0];
    }
    let [target, compiled_target] =
        modes.map(|mode| stage.run(input, Some(&source), options(mode)));
    assert_same_end(&target, &compiled_target);
    let mut known = [0, 0];
    source.zip_shown(&compiled, &mut |expected, found, ty| {
        assert!(found.covers(expected, ty), "a compiled run gives {found:?} for {expected:?}");
        known[0] += usize::from(!expected.is_unknown());
        known[1] += usize::from(!found.is_unknown() && found.is_exact() == expected.is_exact());
    });
    known
}

fn assert_same_end(interpreted: &Run, compiled: &Run) {
    match (&interpreted.end, &compiled.end) {
        (_, Err(Stop::Inconclusive | Stop::Exhausted)) | (Err(Stop::Exhausted), _) => {}
        // With more slack it may miss a wrong value, and go on.
        (Err(Stop::Mismatch(_)), _) => {}
        _ => assert_eq!(ending(compiled), ending(interpreted), "a compiled run ends otherwise"),
    }
}

fn ending(run: &Run) -> String {
    match &run.end {
        Ok(()) | Err(Stop::Ended) => "it is defined".into(),
        Err(Stop::Undefined(fault)) => {
            let site = fault.site.as_ref().map(|site| (&site.statement.origin, &site.iteration));
            format!("{} at {site:?}", fault.what)
        }
        Err(Stop::Mismatch(_)) => "a difference".into(),
        Err(Stop::Leak(_)) => "a leak".into(),
        Err(Stop::Inconclusive | Stop::Exhausted) => "no result".into(),
    }
}
