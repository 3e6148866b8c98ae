//! Runs Z3 within a budget.
//!
//! Z3 has loops that no interrupt ends, so it runs on threads that can be left behind. Such a thread
//! ends when Z3 does. Z3's own timeout is not used, since it does not count CPU time.

use crate::{
    clock::{self, Clock},
    limits::Deadline,
};
use num_bigint::BigUint;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};
use z3::{Context, ContextHandle, Model, Params, Probe, SatResult, Solver, Tactic};

/// Z3 recurses over formulas in places. Only the pages that it touches cost anything.
const STACK_BYTES: usize = 256 << 20;

/// Z3 gives up when all its threads together hold this much.
const MEMORY_MEGABYTES: u32 = 2048;

/// The shortest time between two looks at a busy worker.
const ROUND: Duration = Duration::from_millis(2);

/// How long a worker is given to stop, before it is left behind.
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

struct Question {
    script: String,
    method: Method,
    work: u32,
}

struct Worker {
    questions: Sender<Question>,
    answers: Receiver<Answer>,
    /// Dropping it stops the worker for good, since a context does not recover from an interrupt.
    lifeline: Sender<()>,
    clock: Clock,
    /// How much of the worker's time those who asked it have paid for.
    charged: Duration,
}

/// Confines interrupts to the search. Any other call of Z3's would take one for an error.
#[derive(Default)]
struct Brake {
    searching: bool,
    pulled: bool,
}

/// Checks a script in SMT-LIB.
pub fn solve(script: String, method: Method, budget: Budget) -> Answer {
    if budget.deadline.passed() {
        return Answer::Unknown;
    }
    let waiting = IDLE.lock().pop();
    let mut worker = waiting.unwrap_or_else(Worker::start);
    let question = Question { script, method, work: budget.work };
    worker.questions.send(question).expect("an idle worker is waiting");
    while !budget.deadline.passed() {
        let reply = worker.answers.recv_timeout(budget.deadline.remaining().max(ROUND));
        worker.charge();
        match reply {
            Ok(answer) => {
                IDLE.lock().push(worker);
                return answer;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => panic!("Z3 failed"),
        }
    }
    worker.stop();
    Answer::Unknown
}

impl Worker {
    fn start() -> Worker {
        let ((questions, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        let (lifeline, cut) = mpsc::channel();
        let serve = move || {
            let (context, brake) = (Context::thread_local(), &Mutex::default());
            let handle = context.handle();
            thread::scope(|scope| {
                scope.spawn(move || {
                    _ = cut.recv();
                    interrupt(&handle, brake);
                });
                // A panic drops it, and so reaches whoever waits.
                let outbox = outbox;
                for question in inbox {
                    // Nobody listens if it took too long.
                    _ = outbox.send(check(question, brake));
                }
            });
        };
        let builder = thread::Builder::new().name("z3".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn(serve).expect("a thread for Z3 can be started");
        Worker { questions, answers, lifeline, clock: Clock::of(&thread), charged: Duration::ZERO }
    }

    /// Counts the worker's time against the calling thread's deadlines.
    fn charge(&mut self) {
        let now = self.clock.read().unwrap_or(self.charged);
        clock::charge(now.saturating_sub(self.charged));
        self.charged = now;
    }

    fn stop(self) {
        drop((self.lifeline, self.questions));
        _ = self.answers.recv_timeout(GRACE);
    }
}

/// Repeats the interrupt, because Z3 forgets one that comes just as it starts.
fn interrupt(context: &ContextHandle, brake: &Mutex<Brake>) {
    loop {
        let mut brake = brake.lock();
        brake.pulled = true;
        if !brake.searching {
            return;
        }
        context.interrupt();
        drop(brake);
        thread::sleep(ROUND);
    }
}

fn check(Question { script, method, work }: Question, brake: &Mutex<Brake>) -> Answer {
    let solver = method.solver();
    let mut parameters = Params::new();
    parameters.set_u32("rlimit", work);
    parameters.set_u32("max_memory", MEMORY_MEGABYTES);
    // Z3 would take SIGINT for itself, and only give up the question.
    parameters.set_bool("ctrl_c", false);
    // Products are multiplied out, so that equal polynomials need no circuit.
    parameters.set_bool("som", true);
    solver.set_params(&parameters);
    solver.from_string(script);
    assert!(!solver.get_assertions().is_empty(), "Z3 could not read a formula");
    let goes_on = |searching| {
        let mut brake = brake.lock();
        brake.searching = searching;
        !brake.pulled
    };
    let result = if goes_on(true) { solver.check() } else { SatResult::Unknown };
    match result {
        _ if !goes_on(false) => Answer::Unknown,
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

#[cfg(test)]
mod tests {
    use super::*;

    fn ask(script: &str, time: Duration) -> Answer {
        let budget = Budget { work: u32::MAX, deadline: Deadline::after(time) };
        solve(script.into(), Method::Bits, budget)
    }

    #[test]
    fn the_time_of_z3_counts_and_ends_a_question() {
        let factor_a_prime = format!(
            "(declare-const x (_ BitVec 64)) (declare-const y (_ BitVec 64))
             (assert (= (bvmul ((_ zero_extend 64) x) ((_ zero_extend 64) y)) (_ bv{} 128)))",
            (1u128 << 107) - 1
        );
        let time = Duration::from_millis(500);
        let outer = Deadline::after(time);
        assert!(matches!(ask(&factor_a_prime, time), Answer::Unknown));
        assert!(outer.passed());
        assert!(matches!(ask("(assert false)", Duration::MAX), Answer::Unsatisfiable));
    }
}
