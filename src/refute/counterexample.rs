//! A confirmed difference, in words and as data.

use super::{
    input::{Input, Slot},
    probe::Spot,
};
use crate::ir::{Name, Origin};
use serde::{Deserialize, Serialize};

/// An input on which the interpreter ran both programs and saw them differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// What differs. It contains `undefined behavior` if only the target has some.
    pub headline: String,
    /// The input, the two outcomes and the kind of fault.
    pub notes: Vec<Note>,
    /// Each argument in order, then the globals whose contents on entry are open.
    pub input: Vec<Binding>,
    pub script: Script,
}

/// What it takes to run a counterexample again, and where to look.
#[derive(Clone, Debug)]
pub struct Script {
    pub slots: Vec<Slot>,
    pub input: Input,
    /// Whether the target has undefined behavior.
    pub undefined: bool,
    /// What differs. For a buffer without a cell, it is the sizes.
    pub spot: Option<Spot>,
    /// The external function that is shown the spot, and the number that this call answers.
    pub call: Option<(Name, i64)>,
}

/// One line of an explanation.
#[derive(Clone, Debug)]
pub struct Note {
    pub text: String,
    /// The op that it speaks of, in the source or in the target.
    pub at: Option<Origin>,
}

/// An argument or a global, with its value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// With its `%` or `@`.
    pub name: String,
    /// A scalar's value, or that of each cell of a buffer that `cells` does not list. Empty if
    /// there is a `pattern`.
    pub value: String,
    /// The values of the cells that are not listed, if they vary. A cell's subscripts, read as the
    /// digits of a number in base 37, count round the pattern.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pattern: Vec<String>,
    /// The argument or global whose very buffer this is. It then has no value of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    /// A buffer's sizes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<Vec<i64>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Cell>,
}

/// One element of a buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub at: Vec<i64>,
    pub value: String,
}
