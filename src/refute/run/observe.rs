//! What a run shows to the world, and how two runs are compared.

use super::{Array, Background, Datum, Lineage, Run, Site, point_at, points};
use crate::{
    ir::{Name, Scalar},
    refute::input::Point,
};
use itertools::zip_eq;

/// Of two buffers with different backgrounds, this many unwritten cells are compared.
const BACKGROUND_SAMPLE: usize = 1 << 16;

/// A call to an external function, a print, a failed assert, or the return at the end.
pub struct Event<'a> {
    pub occurrence: Occurrence<'a>,
    pub sights: Vec<(Subject, Sight)>,
    /// The target's callee does as the source's did, since it cannot tell the two apart.
    pub deeds: Deeds,
}

/// The buffers that a callee overwrites, and those that it keeps for later calls.
#[derive(Clone, Default)]
pub struct Deeds {
    pub written: Vec<Subject>,
    pub retained: Vec<Subject>,
}

#[derive(Clone)]
pub struct Occurrence<'a> {
    pub action: Action,
    /// `None` for the return.
    pub site: Option<Site<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Call(Name),
    Print(Name),
    /// A failed assert. Which one, and the memory at that point, cannot be seen.
    Abort,
    Return,
}

/// Something that can be seen at an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// An argument of a call or a print, or a result.
    Operand(usize),
    Input(usize),
    /// A buffer that an earlier call was given.
    Retained(usize),
}

pub enum Sight {
    Scalar(Datum, Scalar),
    Buffer(Array),
    Freed,
    /// A buffer that is poison as a whole.
    Poison,
    Unknown,
}

/// The first event at which the target does not follow the source.
#[derive(Clone)]
pub struct Mismatch<'a> {
    /// How many events agreed.
    pub position: usize,
    /// How many of those were calls.
    pub calls: i64,
    pub occurrences: [Occurrence<'a>; 2],
    /// `None` if the actions differ.
    pub detail: Option<(Subject, Contrast)>,
    /// Those of the two buffers that differ.
    pub lineages: [Option<Lineage>; 2],
}

/// What the source and the target show of one subject.
#[derive(Clone)]
pub enum Contrast {
    Values {
        at: Option<Point>,
        ty: Scalar,
        data: [Datum; 2],
    },
    Shapes([Point; 2]),
    /// Only in the target.
    Freed,
}

impl<'a> Event<'a> {
    pub fn mismatch(
        &self,
        target: &Event<'a>,
        position: usize,
        calls: i64,
    ) -> Option<Mismatch<'a>> {
        let detail = if self.occurrence.action == target.occurrence.action {
            let contrasts = self.sights.iter().filter_map(|(subject, expected)| {
                let (_, found) = target.sights.iter().find(|(other, _)| other == subject)?;
                match (subject, expected.contrast(found)?) {
                    // A callee cannot know how long a buffer that it kept will live.
                    (Subject::Retained(_), Contrast::Freed) => None,
                    (_, contrast) => Some((*subject, contrast)),
                }
            });
            Some(contrasts.min_by_key(|(_, contrast)| contrast.is_poison())?)
        } else {
            None
        };
        let occurrences = [self.occurrence.clone(), target.occurrence.clone()];
        let lineages = [self, target].map(|event| event.lineage(detail.as_ref()?.0));
        Some(Mismatch { position, calls, occurrences, detail, lineages })
    }

    fn lineage(&self, subject: Subject) -> Option<Lineage> {
        let (_, sight) = self.sights.iter().find(|(other, _)| *other == subject)?;
        let Sight::Buffer(array) = sight else { return None };
        array.lineage
    }
}

impl Run<'_> {
    /// Visits each scalar, and the first cells of each buffer, that two runs of the source show.
    pub fn zip_shown(&self, other: &Run, visit: &mut impl FnMut(&Datum, &Datum, Scalar)) {
        for (left, right) in zip_eq(&self.events, &other.events) {
            for ((_, left), (_, right)) in zip_eq(&left.sights, &right.sights) {
                match (left, right) {
                    (Sight::Scalar(left, ty), Sight::Scalar(right, _)) => visit(left, right, *ty),
                    (Sight::Buffer(left), Sight::Buffer(right)) => points(left.shape.clone())
                        .take(BACKGROUND_SAMPLE)
                        .for_each(|at| visit(&left.at(&at), &right.at(&at), left.element)),
                    _ => {}
                }
            }
        }
    }
}

impl Mismatch<'_> {
    pub fn is_poison(&self) -> bool {
        self.detail.as_ref().is_some_and(|(_, contrast)| contrast.is_poison())
    }
}

impl Sight {
    fn contrast(&self, target: &Sight) -> Option<Contrast> {
        match (self, target) {
            (Sight::Scalar(expected, ty), Sight::Scalar(found, other)) if ty == other => {
                values(None, *ty, [expected.clone(), found.clone()])
            }
            (Sight::Buffer(_), Sight::Freed) => Some(Contrast::Freed),
            (Sight::Buffer(expected), Sight::Buffer(found)) => arrays(expected, found),
            (Sight::Buffer(expected), Sight::Poison) => {
                let Array { element, shape, .. } = expected;
                arrays(expected, &Array::new(*element, shape.clone(), Background::Poison))
            }
            _ => None,
        }
    }
}

impl Contrast {
    pub fn is_poison(&self) -> bool {
        matches!(self, Contrast::Values { data: [_, found], .. } if found.is_poison())
    }
}

fn values(at: Option<Point>, ty: Scalar, data: [Datum; 2]) -> Option<Contrast> {
    data[0].rules_out(&data[1], ty).then_some(Contrast::Values { at, ty, data })
}

/// The first cell with a wrong value, or else the first that is poison.
fn arrays(expected: &Array, found: &Array) -> Option<Contrast> {
    let ty = Some(expected.element).filter(|&ty| ty == found.element)?;
    if expected.shape != found.shape {
        return Some(Contrast::Shapes([expected.shape.clone(), found.shape.clone()]));
    }
    if expected.is_packed() || found.is_packed() {
        let [mut left, mut right] = [expected, found].map(Array::clone);
        let point = point_at(left.pack()?.first_difference(right.pack()?)?, &expected.shape);
        let data = [expected.at(&point), found.at(&point)];
        return values(Some(point), ty, data);
    }
    let agree =
        matches!(expected.background, Background::Poison | Background::Fresh | Background::Unknown)
            || expected.background == found.background;
    let unwritten = points(expected.shape.clone()).take(if agree { 0 } else { BACKGROUND_SAMPLE });
    let only_found = found.cells.keys().filter(|point| !expected.cells.contains_key(*point));
    let cells = expected.cells.keys().chain(only_found).cloned().chain(unwritten);
    let wrong = cells.filter_map(|point| {
        let datum = found.at(&point);
        expected.at(&point).rules_out(&datum, ty).then_some((datum.is_poison(), point))
    });
    let (_, point) = wrong.min()?;
    let data = [expected.at(&point), found.at(&point)];
    values(Some(point), ty, data)
}
