//! Puts a witness into words.

mod cause;
mod words;

use super::{
    counterexample::{Counterexample, Note, Script},
    input::{Callee, Input, Slot, Writes},
    parting::{self, Parting},
    probe::Spot,
    run::{
        Action, Contrast, Datum, Fault, Leak, Mismatch, Occurrence, RETURNED_SIZE, Site, Subject,
        Trace,
    },
    run::{Layer, point_at},
    trial::Bench,
    witness::{Means, Violation, Witness},
};
use crate::{
    ir::Kind,
    problem::{Problem, Program},
};

/// A note lists this many arguments and globals. The record has them all.
const LISTED_INPUTS: usize = 16;

const SIDES: [&str; 2] = ["the source", "the target"];

pub fn explain<'a>(bench: &Bench<'a>, witness: Witness<'a>) -> Counterexample {
    let (problem, slots) = (&bench.stage.problem, &bench.stage.slots[..]);
    let input = words::bindings(&witness.input, slots);
    let listed = words::abridged(input.iter().map(words::binding), LISTED_INPUTS);
    let text =
        if input.is_empty() { "there is no input".into() } else { format!("input: {listed}") };
    let mut notes = vec![Note { text, at: None }];
    let calls = external_functions(problem, witness.input.callee);
    let stores_tell_all = calls.is_none() || witness.input.callee.writes == Writes::Nothing;
    notes.extend(calls.map(|text| Note { text, at: None }));
    // If the runs are too long to trace, the verdict stands without the cause.
    let (violation, traces) = match bench.trace(&witness) {
        Some((violation, traces)) => (violation, Some(traces)),
        None => (witness.violation.clone(), None),
    };
    let (mut writers, mut parting) = (None, None);
    match (witness.means, &violation) {
        (Means::Probed(shortcut), _) => writers = Some(shortcut.writers),
        (Means::Compiled(layers), Violation::Mismatch(mismatch)) => {
            parting = parting::find([&layers[0], &layers[1]], mismatch.lineages).map(layer_notes)
        }
        _ => {}
    }
    let mut explainer =
        Explainer { target: problem.target, slots, traces, writers, stores_tell_all, notes };
    let headline = match &violation {
        Violation::Undefined(fault) => explainer.fault(fault),
        Violation::Leak(leak) => explainer.leak(leak),
        Violation::Mismatch(mismatch) => explainer.mismatch(mismatch),
    };
    explainer.notes.extend(parting.into_iter().flatten());
    let script = script(witness.input, &violation, slots);
    Counterexample { headline, notes: explainer.notes, input, script }
}

fn script(input: Input, violation: &Violation, slots: &[Slot]) -> Script {
    let (mut spot, mut call) = (None, None);
    if let Violation::Mismatch(mismatch) = violation
        && let Some((subject, contrast)) = &mismatch.detail
    {
        let action = &mismatch.occurrences[0].action;
        if !matches!(action, Action::Print(_)) && !matches!(contrast, Contrast::Freed) {
            spot = Some(Spot { subject: *subject, at: violation.cell() });
        }
        if let Action::Call(callee) = action {
            call = Some((callee.clone(), input.callee.answer + mismatch.calls));
        }
    }
    let undefined = matches!(violation, Violation::Undefined(_));
    Script { slots: slots.to_vec(), input, undefined, spot, call }
}

fn layer_notes(Parting { layers, cell }: Parting) -> [Note; 2] {
    let openings = ["the first results that differ: in the source", "in the target"];
    [0, 1].map(|side| {
        let Layer { statement, shape, cells, .. } = layers[side];
        let (origin, opening) = (&statement.origin, openings[side]);
        let value = words::value(cells.at(cell).bits.as_ref(), cells.element());
        let cell = words::subscripts(&point_at(cell, shape));
        let text = format!("{opening}, '{}' gives {value} at {cell}", origin.op);
        Note { text, at: Some(origin.clone()) }
    })
}

struct Explainer<'a, 's> {
    target: Program<'a>,
    slots: &'s [Slot],
    traces: Option<[Trace<'a>; 2]>,
    /// The stores of the wrong cell, if the runs were probed.
    writers: Option<[Option<Site<'a>>; 2]>,
    /// No external function writes, which a trace would not show.
    stores_tell_all: bool,
    notes: Vec<Note>,
}

impl Explainer<'_, '_> {
    fn note(&mut self, text: String, site: Option<&Site>) {
        self.notes.push(Note { text, at: site.map(|site| site.statement.origin.clone()) });
    }

    fn fault(&mut self, fault: &Fault) -> String {
        let describe = |site| words::site_in(self.target, site);
        let site = fault.site.as_ref().map_or("its return".into(), describe);
        let rival = fault.race.as_ref().map(|(_, other)| (describe(other), other));
        let place = fault.place.as_ref().map(|place| words::place(place, self.slots));
        let on = match (&fault.place, &fault.race) {
            (Some(place), Some((point, _))) => {
                format!(" on {}", words::address(&(place.clone(), point.clone()), self.slots))
            }
            _ => place.map_or(String::new(), |place| format!(" on {place}")),
        };
        let text = format!("the source is defined, and the target fails{on} at {site}");
        self.note(text, fault.site.as_ref());
        if let Some((words, other)) = rival {
            self.note(format!("it races with {words}"), Some(other));
        }
        format!("only the target has undefined behavior: {}", fault.what)
    }

    fn leak(&mut self, Leak { allocated_at, freed_at }: &Leak) -> String {
        let text = format!("the target allocates it with {}", words::site(allocated_at));
        self.note(text, Some(allocated_at));
        self.note(format!("the source frees it with {}", words::site(freed_at)), Some(freed_at));
        "the target has a leak: it keeps an allocation that the source frees".into()
    }

    fn mismatch(&mut self, Mismatch { position, occurrences, detail, .. }: &Mismatch) -> String {
        let Some((subject, contrast)) = detail else {
            let deeds = occurrences.each_ref().map(deed);
            for ((side, deed), occurrence) in SIDES.iter().zip(&deeds).zip(occurrences) {
                let text = format!("after {position} calls and prints that agree, {side} {deed}");
                self.note(text, occurrence.site.as_ref());
            }
            return format!("the target {} where the source {}", deeds[1], deeds[0]);
        };
        let name = match (subject, &occurrences[0].action) {
            (Subject::Operand(at), Action::Return) => format!("result #{at}"),
            (Subject::Operand(at), _) => format!("operand #{at}"),
            (Subject::Input(slot), _) => self.slots[*slot].name.clone(),
            (Subject::Retained(_), _) => "the buffer of an earlier call".into(),
        };
        let when = match &occurrences[1].site {
            Some(site) => {
                self.note(format!("the target shows it at {}", words::site(site)), Some(site));
                format!("when the function {}, ", deed(&occurrences[1]))
            }
            None => String::new(),
        };
        when + &match contrast {
            Contrast::Freed => format!("only the target has freed {name}"),
            Contrast::Shapes(shapes) => {
                let [expected, found] = shapes.each_ref().map(|sizes| words::shape(sizes));
                format!("{name} has size {expected} in the source and {found} in the target")
            }
            Contrast::Values { at, ty, data } => {
                let name = name + &at.as_ref().map_or(String::new(), |at| words::subscripts(at));
                let values = data.each_ref().map(|datum| words::value(datum.bits.as_ref(), *ty));
                self.origins(&name, &values, data, at.is_some());
                format!("{name} is {} in the source and {} in the target", values[0], values[1])
            }
        }
    }

    fn origins(&mut self, name: &str, values: &[String; 2], data: &[Datum; 2], is_cell: bool) {
        let traces = self.traces.take();
        let traced = traces
            .as_ref()
            .map(|traces| [0, 1].map(|side| Some(traces[side].site(data[side].step?))));
        for (side, site) in traced.or(self.writers.take()).into_iter().flatten().enumerate() {
            let (who, value) = (SIDES[side], &values[side]);
            match site {
                Some(site) => {
                    let verb = if is_cell { "writes" } else { "gets" };
                    let text = format!("{who} {verb} {name} = {value} with {}", words::site(&site));
                    self.note(text, Some(&site));
                }
                None if is_cell => {
                    self.note(format!("{who} has {name} = {value} from no store of its own"), None)
                }
                None => {}
            }
        }
        let steps = data.each_ref().map(|datum| datum.step);
        let traces = traces.filter(|_| self.stores_tell_all);
        self.notes.extend(traces.and_then(|traces| cause::find(&traces, steps, self.slots)));
    }
}

fn deed(occurrence: &Occurrence) -> String {
    match &occurrence.action {
        Action::Call(callee) => format!("calls @{callee}"),
        Action::Print(_) => "prints".into(),
        Action::Abort => "fails an assert".into(),
        Action::Return => "returns".into(),
    }
}

/// What the input has external functions do, if the source calls any.
fn external_functions(
    problem: &Problem,
    Callee { answer, writes, last }: Callee,
) -> Option<String> {
    let (mut calls, mut gives_buffer) = (false, false);
    problem.source.walk(&mut |function, statement| {
        if let Kind::Call { callee, .. } = &statement.kind
            && !problem.source.module.functions.contains_key(callee)
        {
            calls = true;
            let mut buffers = statement.results.iter().flat_map(|&r| function.type_of(r).buffer());
            gives_buffer |= buffers.any(|buffer| buffer.shape.contains(&None));
        }
    });
    let writes = match writes {
        Writes::Nothing => "and writes nothing",
        Writes::Passed => "and fills the globals and the buffers that it is given with that",
        Writes::Retained => "and fills the globals and all buffers that calls were given with that",
    };
    let sizes = gives_buffer.then(|| format!("; its dynamic sizes are {RETURNED_SIZE}"));
    let numbers = format!("{answer}, {}, ...", answer + 1);
    let end = last.map(|last| format!("; call #{last} does not return"));
    let rest = String::from_iter(sizes.into_iter().chain(end));
    calls.then(|| format!("each external call returns the next of {numbers} {writes}{rest}"))
}
