//! The ways in which a run ends early.

use super::{Leak, Mismatch, Place};
use crate::{ir::Statement, refute::input::Point};

/// What a part of a run gives, unless the run ends in it.
pub type Ran<'a, T = ()> = Result<T, Stop<'a>>;

pub enum Stop<'a> {
    Undefined(Box<Fault<'a>>),
    /// The target showed something that the source did not.
    Mismatch(Box<Mismatch<'a>>),
    Leak(Box<Leak<'a>>),
    /// An external call did not return.
    Ended,
    /// The run depends on freedom or on an opaque op, or the input breaks an assumption.
    Inconclusive,
    /// The steps or the time ran out.
    Exhausted,
}

/// Undefined behavior.
#[derive(Clone, Default)]
pub struct Fault<'a> {
    /// Reads like "division by zero".
    pub what: String,
    pub site: Option<Site<'a>>,
    /// The buffer that was misused.
    pub place: Option<Place>,
    /// The cell of a race, and the access in the other iteration.
    pub race: Option<(Point, Site<'a>)>,
    pub remedies: Vec<Remedy>,
    /// It is of a kind that a [speculatable](Statement::speculatable) op turns into poison.
    pub is_precondition: bool,
}

/// A guess that the fault would not happen if some buffer argument had another size.
#[derive(Clone, Copy)]
pub struct Remedy {
    pub size: i64,
    pub instead: i64,
}

/// One execution of a statement.
#[derive(Clone)]
pub struct Site<'a> {
    pub statement: &'a Statement,
    /// The induction variables of the loops round it. A `while` counts from zero.
    pub iteration: Point,
}

impl<'a> Stop<'a> {
    pub fn undefined(what: impl Into<String>) -> Stop<'a> {
        Stop::Undefined(Box::new(Fault { what: what.into(), ..Fault::default() }))
    }

    pub fn precondition(what: impl Into<String>) -> Stop<'a> {
        Stop::undefined(what).with(|fault| fault.is_precondition = true)
    }

    /// Adds detail, if this is undefined behavior.
    pub fn with(mut self, add: impl FnOnce(&mut Fault<'a>)) -> Stop<'a> {
        if let Stop::Undefined(fault) = &mut self {
            add(fault);
        }
        self
    }
}
