//! Sums up report folders.

use super::{
    Record, VERSION, folder, known,
    reach::{self, Reach},
    read_known_failures, read_versioned,
};
use crate::{
    check::{Consequence, Gate, Verdict},
    error::Error,
};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use std::{
    cmp::Reverse,
    collections::BTreeMap,
    fmt, fs,
    path::{Path, PathBuf},
};

/// How many of the commonest reasons, and of the slowest checks, are listed.
const TOP: usize = 10;

/// The records of any number of report folders. It displays as text, and serializes as the JSON of
/// `hec report`.
#[derive(Debug, Serialize)]
pub struct Summary {
    version: u32,
    total: Counts,
    /// In the order of their pipelines.
    #[serde(serialize_with = "as_object")]
    pub(super) passes: Vec<(String, Counts)>,
    pub(super) functions: Vec<Reach>,
    /// How many verdicts are on dumps that lack their module.
    unseen_module: usize,
    unknown_reasons: Vec<Reason>,
    slowest: Vec<Slow>,
    pub(super) failures: Vec<FailedCheck>,
    pub(super) causes: Vec<Cause>,
}

/// The failures that one step is blamed for, or a single one without blame.
#[derive(Debug, Serialize)]
pub(super) struct Cause {
    blame: Option<String>,
    known: bool,
    /// Positions in the list of all failures.
    pub(super) failures: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Counts {
    proved: usize,
    /// Those of the proved whose two programs are the same.
    unchanged: usize,
    failed: usize,
    known: usize,
    unknown: usize,
}

#[derive(Debug, Serialize)]
struct Reason {
    reason: String,
    count: usize,
}

#[derive(Debug, Serialize)]
struct Slow {
    pass: String,
    function: String,
    seconds: f64,
}

#[derive(Debug, Serialize)]
pub(super) struct FailedCheck {
    #[serde(flatten)]
    record: Record,
    /// The report folder that it came from.
    folder: String,
    #[serde(skip)]
    path: PathBuf,
}

impl Summary {
    /// Reads the records in `folders`. With a file of known failures, that file says which are
    /// known. Without one, the records do.
    pub fn read(folders: &[PathBuf], known_failures: Option<&Path>) -> Result<Summary, Error> {
        let known = known_failures.map(read_known_failures).transpose()?;
        let gate = known.map(|known| Gate { known, ..Gate::default() });
        let mut records = Vec::new();
        for folder in folders.iter().unique() {
            for entry in fs::read_dir(folder).map_err(Error::reading(folder))? {
                let path = entry.map_err(Error::reading(folder))?.path();
                if path.extension().is_some_and(|extension| extension == "json") {
                    let mut record: Record = read_versioned(&path)?;
                    if let Some(gate) = &gate {
                        record.known =
                            gate.judge(&record.key(), record.verdict) == Consequence::Excused;
                    }
                    records.push((record, folder));
                }
            }
        }
        if records.is_empty() {
            // Most likely validation was never on, which must not pass for success.
            let names = folders.iter().map(|folder| folder.display()).join(", ");
            return Err(Error::Unusable(format!("there is no record in {names}")));
        }
        records.sort_by_cached_key(|(r, _)| {
            (r.known, r.pass.clone(), r.function.clone(), r.location.clone(), r.pipeline.clone())
        });
        Ok(Summary::of(records))
    }

    /// How many checks failed and are not known failures.
    pub fn new_failures(&self) -> usize {
        self.total.failed
    }

    /// A file of known failures that lists every miscompile here.
    pub fn to_known_failures(&self) -> String {
        let records = self.failures.iter().map(|failure| &failure.record);
        let refuted = records.filter(|record| record.verdict == Verdict::NotEquivalent);
        known::to_json(refuted.map(Record::key).collect())
    }

    fn of(records: Vec<(Record, &PathBuf)>) -> Summary {
        let all = || records.iter().map(|(record, _)| record);
        let (mut total, mut passes) = (Counts::default(), BTreeMap::<_, (usize, Counts)>::new());
        for record in all() {
            let (first, counts) =
                passes.entry(pass_of(record)).or_insert((usize::MAX, Counts::default()));
            *first = record.position.unwrap_or(usize::MAX).min(*first);
            counts.add(record);
            total.add(record);
        }
        let passes = passes.into_iter().sorted_by_key(|(_, (first, _))| *first);
        let passes = passes.map(|(pass, (_, counts))| (pass.into(), counts)).collect();
        let functions = reach::reaches(all());
        let unseen_module = all().filter(|record| record.lacks_module).count();
        let reasons = all().filter(|record| record.verdict == Verdict::Unknown);
        let reasons = reasons.filter_map(|record| record.reason.clone()).counts();
        let reasons = reasons.into_iter().map(|(reason, count)| (Reverse(count), reason)).sorted();
        let unknown_reasons =
            reasons.take(TOP).map(|(Reverse(count), reason)| Reason { reason, count }).collect();
        let slowest = all()
            .filter(|record| record.seconds.total() > 0.0)
            .k_largest_by(TOP, |a, b| a.seconds.total().total_cmp(&b.seconds.total()))
            .map(|record| Slow {
                pass: pass_of(record).into(),
                function: record.function.clone(),
                seconds: record.seconds.total(),
            })
            .collect();
        let failures = records.into_iter().filter(|(r, _)| r.verdict >= Verdict::NotEquivalent);
        let failures = failures
            .map(|(record, path)| FailedCheck {
                record,
                folder: path.display().to_string(),
                path: path.clone(),
            })
            .collect_vec();
        let causes = Cause::group(&failures);
        Summary {
            version: VERSION,
            total,
            passes,
            functions,
            unseen_module,
            unknown_reasons,
            slowest,
            failures,
            causes,
        }
    }
}

impl Cause {
    fn group(failures: &[FailedCheck]) -> Vec<Cause> {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for (at, FailedCheck { record, .. }) in failures.iter().enumerate() {
            let blame = record.blame.as_ref().map(ToString::to_string).ok_or(at);
            groups.entry((blame, record.known)).or_default().push(at);
        }
        let cause = |((blame, known), failures): ((Result<_, _>, _), _)| Cause {
            blame: blame.ok(),
            known,
            failures,
        };
        groups.into_iter().map(cause).collect()
    }

    /// The first failure in full, and the names of some others.
    fn describe(&self, all: &[FailedCheck]) -> String {
        let (first, count) = (&all[self.failures[0]], self.failures.len());
        let Some(blame) = &self.blame else { return first.to_string() };
        let name = |&at: &usize| format!("@{}", all[at].record.function);
        let more = (count > TOP).then(|| "...".into());
        match self.failures.iter().take(TOP).skip(1).map(name).chain(more).join(", ").as_str() {
            "" => format!("{first}\n    {blame} is to blame"),
            others => {
                format!("{first}\n    {blame} is to blame, also for {} more: {others}", count - 1)
            }
        }
    }
}

impl Counts {
    fn add(&mut self, record: &Record) {
        *match record.verdict {
            Verdict::Equivalent => &mut self.proved,
            Verdict::Unknown => &mut self.unknown,
            _ if record.known => &mut self.known,
            _ => &mut self.failed,
        } += 1;
        self.unchanged +=
            usize::from(record.is_unchanged() && record.verdict == Verdict::Equivalent);
    }
}

impl FailedCheck {
    /// The IR before and after, if it is still there.
    pub(super) fn programs(&self) -> Option<[String; 2]> {
        // A record may come from another machine, so its path is not followed out of the folder.
        let files = self.path.join(Path::new(self.record.files.as_ref()?).file_name()?);
        let read = |name| fs::read_to_string(files.join(name)).ok();
        Some([read(folder::BEFORE)?, read(folder::AFTER)?])
    }
}

fn as_object<S: Serializer>(pairs: &[(String, Counts)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

fn pass_of(record: &Record) -> &str {
    record.pass.as_deref().unwrap_or("(hec check)")
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "unchanged   proved   failed    known  unknown  pass")?;
        let rows = self.passes.iter().map(|(pass, counts)| (pass.as_str(), counts));
        let rows = rows.chain([("total", &self.total)]);
        for (pass, Counts { proved, unchanged, failed, known, unknown }) in rows {
            let changed = proved - unchanged;
            writeln!(f, "{unchanged:9} {changed:8} {failed:8} {known:8} {unknown:8}  {pass}")?;
        }
        if self.unseen_module > 0 {
            writeln!(f, "\nfor {} of these: {}", self.unseen_module, Record::UNSEEN)?;
        }
        let reaches = reach::lines(&self.functions).into_iter().map(|line| format!("  {line}"));
        section(f, "proved without a break", reaches)?;
        let reasons = self.unknown_reasons.iter().map(|r| format!("{:8}  {}", r.count, r.reason));
        section(f, "commonest reasons for unknown", reasons)?;
        let slow = |s: &Slow| format!("{:8.3} s  {} @{}", s.seconds, s.pass, s.function);
        section(f, "slowest checks", self.slowest.iter().map(slow))?;
        for (title, known) in [("known failures", true), ("new failures", false)] {
            let causes = self.causes.iter().filter(|cause| cause.known == known);
            section(f, title, causes.map(|cause| cause.describe(&self.failures)))?;
        }
        Ok(())
    }
}

impl fmt::Display for FailedCheck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Record { function, reason, location, files, .. } = &self.record;
        let reason = reason.as_deref().unwrap_or_default();
        write!(f, "  {} @{function}: {reason}", pass_of(&self.record))?;
        let files = files.as_ref().map(|files| self.path.join(files).display().to_string());
        location.iter().chain(&files).try_for_each(|line| write!(f, "\n    {line}"))
    }
}

fn section(
    f: &mut fmt::Formatter,
    title: &str,
    lines: impl Iterator<Item = String>,
) -> fmt::Result {
    match lines.into_iter().join("\n").as_str() {
        "" => Ok(()),
        lines => writeln!(f, "\n{title}:\n{lines}"),
    }
}
