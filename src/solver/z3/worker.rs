//! Runs Z3 within a budget.
//!
//! Z3 has loops that never look at the clock, so it runs on threads that can be left behind. Such
//! a thread ends when Z3 does.

use crate::limits::Deadline;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::{
    sync::{
        Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::Duration,
};
use z3::{Model, Params, Probe, SatResult, Solver, Tactic};

/// Z3 recurses over formulas in places. Only the pages that it touches cost anything.
const STACK_BYTES: usize = 256 << 20;

/// Z3 gives up when all its threads together hold this much.
const MEMORY_MEGABYTES: u32 = 2048;

/// How long after the deadline Z3 may take to stop.
const GRACE: Duration = Duration::from_millis(100);

/// Each thread keeps its Z3 context, which is costly to make.
static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

/// What Z3 says of a script.
pub enum Answer {
    Unsatisfiable,
    /// The values of the unknown constants that matter, by name.
    Satisfiable(FxHashMap<String, BigUint>),
    Unknown,
}

/// How Z3 goes about it.
#[derive(Clone, Copy)]
pub enum Method {
    Arithmetic,
    Bits,
}

/// When Z3 gives up.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// In Z3's own unit of work, so that the outcome does not depend on the machine.
    pub work: u32,
    pub deadline: Deadline,
}

struct Worker {
    questions: Sender<(String, Method, Budget)>,
    answers: Receiver<Answer>,
}

/// Checks a script in SMT-LIB.
pub fn solve(script: String, method: Method, budget: Budget) -> Answer {
    if budget.deadline.passed() {
        return Answer::Unknown;
    }
    let idle = || IDLE.lock().expect("nothing panics under the lock");
    let waiting = idle().pop();
    let worker = waiting.unwrap_or_else(Worker::start);
    worker.questions.send((script, method, budget)).expect("an idle worker is waiting");
    match worker.answers.recv_timeout(budget.deadline.remaining() + GRACE) {
        Ok(answer) => {
            idle().push(worker);
            answer
        }
        Err(RecvTimeoutError::Timeout) => Answer::Unknown,
        Err(RecvTimeoutError::Disconnected) => panic!("Z3 failed"),
    }
}

impl Worker {
    fn start() -> Worker {
        let ((questions, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        let serve = move || {
            for (script, method, budget) in inbox {
                // Nobody listens if it took too long.
                _ = outbox.send(check(script, method, budget));
            }
        };
        let builder = thread::Builder::new().name("z3".into()).stack_size(STACK_BYTES);
        builder.spawn(serve).expect("a thread for Z3 can be started");
        Worker { questions, answers }
    }
}

fn check(script: String, method: Method, budget: Budget) -> Answer {
    let solver = method.solver();
    let milliseconds = u32::try_from(budget.deadline.remaining().as_millis()).unwrap_or(u32::MAX);
    let mut parameters = Params::new();
    // Zero would mean no limit.
    parameters.set_u32("timeout", milliseconds.max(1));
    parameters.set_u32("rlimit", budget.work);
    parameters.set_u32("max_memory", MEMORY_MEGABYTES);
    // Products are multiplied out, so that equal polynomials need no circuit.
    parameters.set_bool("som", true);
    solver.set_params(&parameters);
    solver.from_string(script);
    assert!(!solver.get_assertions().is_empty(), "Z3 could not read a formula");
    match solver.check() {
        SatResult::Unsat => Answer::Unsatisfiable,
        SatResult::Unknown => Answer::Unknown,
        SatResult::Sat => {
            solver.get_model().map_or(Answer::Unknown, |m| Answer::Satisfiable(read(&m)))
        }
    }
}

impl Method {
    /// Z3's default solver takes longer to set up than most questions take to answer.
    fn solver(self) -> Solver {
        let chain = |names: &[&str]| {
            let steps = names.iter().map(|name| Tactic::new(name));
            steps.reduce(|first, next| first.and_then(&next)).expect("a chain has a step")
        };
        match self {
            Method::Arithmetic => chain(&["simplify", "propagate-values", "smt"]).solver(),
            Method::Bits => {
                let prepare =
                    chain(&["simplify", "fpa2bv", "simplify", "propagate-values", "simplify"]);
                let blast = chain(&["solve-eqs", "max-bv-sharing", "bit-blast", "sat"]);
                // A few unknown functions are best replaced by their congruences.
                let prepare = prepare.and_then(&chain(&["ackermannize_bv", "simplify"]));
                let solve = Tactic::cond(&Probe::new("is-qfbv"), &blast, &Tactic::new("smt"));
                prepare.and_then(&solve).solver()
            }
        }
    }
}

/// The constants of a model that are bit-vectors or natural numbers.
fn read(model: &Model) -> FxHashMap<String, BigUint> {
    let constants = model.iter().filter(|unknown| unknown.arity() == 0);
    let values = constants.filter_map(|constant| {
        let text = model.eval(&constant.apply(&[]), true)?.to_string();
        let (digits, radix) = match text.split_at_checked(2) {
            Some(("#x", digits)) => (digits, 16),
            Some(("#b", digits)) => (digits, 2),
            _ => (&*text, 10),
        };
        Some((constant.name(), BigUint::parse_bytes(digits.as_bytes(), radix)?))
    });
    values.collect()
}
