//! A difference that was seen, before it is put into words.

use super::{
    input::{Input, Point},
    probe::Spot,
    run::{Contrast, Fault, Layer, Leak, Mismatch, Site, Stop},
};
use std::rc::Rc;

/// An input on which the source is defined and the target does something else.
#[derive(Clone)]
pub struct Witness<'a> {
    pub input: Input,
    pub violation: Violation<'a>,
    pub means: Means<'a>,
    /// What it took to see it.
    pub steps: u64,
    pub flaws: Flaws,
}

#[derive(Clone)]
pub enum Violation<'a> {
    Mismatch(Box<Mismatch<'a>>),
    Undefined(Box<Fault<'a>>),
    Leak(Box<Leak<'a>>),
}

/// How a difference was seen.
#[derive(Clone)]
pub enum Means<'a> {
    Interpreted,
    /// With the layers of the source and of the target.
    Compiled(Rc<[Vec<Layer<'a>>; 2]>),
    Probed(Shortcut<'a>),
}

/// What is known of runs that were only [probed](super::probe).
#[derive(Clone)]
pub struct Shortcut<'a> {
    /// A bound on the iterations of the source.
    pub trips: u64,
    /// The store that wrote the wrong cell, on each side.
    pub writers: [Option<Site<'a>>; 2],
}

/// What makes a witness less convincing, the gravest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flaws {
    pub overlaps: bool,
    pub negative: bool,
    pub undefined: bool,
    pub poison: bool,
}

impl<'a> Violation<'a> {
    pub fn of(stop: Stop<'a>) -> Option<Violation<'a>> {
        match stop {
            Stop::Undefined(fault) => Some(Violation::Undefined(fault)),
            Stop::Mismatch(mismatch) => Some(Violation::Mismatch(mismatch)),
            Stop::Leak(leak) => Some(Violation::Leak(leak)),
            Stop::Ended | Stop::Inconclusive | Stop::Exhausted => None,
        }
    }

    /// Where there is a wrong value.
    pub fn spot(&self) -> Option<Spot> {
        let Violation::Mismatch(mismatch) = self else { return None };
        let Some((subject, Contrast::Values { at, .. })) = &mismatch.detail else { return None };
        Some(Spot { subject: *subject, at: at.clone() })
    }

    pub fn cell(&self) -> Option<Point> {
        self.spot()?.at
    }
}
