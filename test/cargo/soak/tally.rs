//! Counts the rulings and the CPU time.

use crate::judge::Label;
use itertools::Itertools;
use std::{cell::RefCell, collections::BTreeMap, fmt, fs};

const LABELS: [Label; 6] = [
    Label::Proved,
    Label::Replayed,
    Label::Unconfirmed,
    Label::Unknown,
    Label::Wrong,
    Label::Dropped,
];

thread_local! {
    /// The milliseconds of each stage since they were last taken.
    static STAGES: RefCell<BTreeMap<&'static str, u64>> = RefCell::default();
}

#[derive(Default)]
pub struct Tally {
    /// By kind, by whether there was a fault, and by label.
    counts: BTreeMap<(&'static str, bool, Label), u64>,
    milliseconds: BTreeMap<&'static str, u64>,
}

/// Counts the time of the work, and of the tools that it runs, toward a stage.
pub fn timed<T>(stage: &'static str, work: impl FnOnce() -> T) -> T {
    let (start, result) = (milliseconds(), work());
    STAGES.with_borrow_mut(|stages| *stages.entry(stage).or_default() += milliseconds() - start);
    result
}

/// The time of this process and its children, which Linux gives in hundredths of a second.
fn milliseconds() -> u64 {
    let status = fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let fields = status.rsplit(") ").next().unwrap_or_default().split(' ');
    fields.skip(11).take(4).flat_map(str::parse::<u64>).sum::<u64>() * 10
}

impl Tally {
    /// Adds a round, with the stages that were timed for it, and says how it went.
    pub fn add(&mut self, kind: &'static str, rulings: &[(bool, Label)]) -> String {
        for &(has_fault, label) in rulings {
            *self.counts.entry((kind, has_fault, label)).or_default() += 1;
        }
        let stages = STAGES.take();
        *self.milliseconds.entry(kind).or_default() += stages["all"];
        let count = |label| rulings.iter().filter(|ruling| ruling.1 == label).count();
        let counts = LABELS.iter().map(|label| format!("{} {label}", count(*label))).join(", ");
        let stages = stages.iter().map(|(stage, time)| format!("{stage} {time}")).join(", ");
        format!("{kind}: {counts}. CPU ms: {stages}")
    }

    /// The pairs that were not dropped, among those that pass a test of their kind and label.
    pub fn pairs(&self, test: impl Fn(&str, Label) -> bool) -> u64 {
        self.sum(|kind, _, label| label != Label::Dropped && test(kind, label))
    }

    pub fn dropped(&self) -> u64 {
        self.sum(|_, _, label| label == Label::Dropped)
    }

    fn sum(&self, test: impl Fn(&str, bool, Label) -> bool) -> u64 {
        let counts =
            self.counts.iter().filter(|((kind, fault, label), _)| test(kind, *fault, *label));
        counts.map(|(_, count)| count).sum()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let heads = LABELS.iter().map(|label| format!("{:>12}", label.to_string())).join("");
        writeln!(f, "{:14}{:>8}{heads}{:>8}", "", "pairs", "CPU s")?;
        let mut row = |name: &str, test: &dyn Fn(&str, bool) -> bool, time: Option<u64>| {
            let count =
                |wanted| self.sum(|kind, fault, label| label == wanted && test(kind, fault));
            let pairs = LABELS.map(count).iter().sum::<u64>() - count(Label::Dropped);
            let counts = LABELS.iter().map(|label| format!("{:12}", count(*label))).join("");
            let time = time.map_or(String::new(), |it| format!("{:8.1}", it as f64 / 1000.0));
            writeln!(f, "{name:14}{pairs:8}{counts}{time}")
        };
        for (name, time) in &self.milliseconds {
            row(name, &|kind, _| kind == *name, Some(*time))?;
        }
        row("without fault", &|_, fault| !fault, None)?;
        row("with a fault", &|_, fault| fault, None)?;
        row("all", &|_, _| true, Some(self.milliseconds.values().sum()))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
