//! What a check finds, before it is put into words.

use super::{Advice, callees::Standing};
use crate::{
    ir::{Location, Name},
    mlir::{Owned, Symbol},
    prove::{Proof, Stuck},
    reason::{Change, Occasion, Reason},
    refute::Counterexample,
};
use serde::{Deserialize, Serialize};

/// The result for one function, global or other op at the top of a module.
pub struct Finding {
    /// Without the `@`. The names of enclosing modules come first, as in `inner::f`.
    pub name: String,
    pub at: Location,
    pub outcome: Outcome,
    pub seconds: Seconds,
    /// The standing assumptions that a proof rests on.
    pub assumed: Vec<&'static str>,
    /// Whether it is on a dump of the function without its module.
    pub lacks_module: bool,
    /// What became of each argument and result whose type changed.
    pub signature: Vec<String>,
    /// Each side's name, and a module of it and what it needs. Kept only for a report folder.
    pub excerpts: Option<[(Name, Owned); 2]>,
    /// The same before the user's pipeline lowered them, if it did.
    pub unlowered: Option<[(Name, Owned); 2]>,
    /// Symbols that must be equivalent too, for a proof to hold.
    pub(super) relies_on: Vec<Name>,
    /// Symbols that must not have changed at all. What they are called with cannot be seen, so
    /// their own proofs may not cover it.
    pub(super) indirect: Vec<Name>,
    pub(super) standing: Standing,
}

#[derive(Debug)]
pub enum Outcome {
    Unchanged,
    /// Only its callees changed, and their proofs stand for any call.
    Congruent,
    /// The user's pipeline lowers both to the same.
    Lowered,
    Proved(Proof),
    Refuted(Box<Refutation>),
    /// The difference needs no input to show: a function is gone, or a global starts differently.
    Evident(String),
    Unknown(Stuck, Vec<Advice>),
    /// A fault of hec's own.
    Fault(String),
}

#[derive(Debug)]
pub struct Refutation {
    pub counterexample: Counterexample,
    /// A condition under which the pair is proved.
    pub precondition: Option<String>,
    pub advice: Vec<Advice>,
}

/// The answer of a check. The worst comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Proved for every input and every size.
    Equivalent,
    /// Neither proved nor refuted.
    Unknown,
    /// The two programs differ.
    NotEquivalent,
    /// hec itself failed.
    Error,
}

/// The time in each phase.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Seconds {
    pub import: f64,
    pub prove: f64,
    pub refute: f64,
    pub precondition: f64,
}

impl Finding {
    pub fn new(symbol: &Symbol, outcome: Outcome) -> Finding {
        Finding {
            name: symbol.name.to_string(),
            at: symbol.location(),
            outcome,
            seconds: Seconds::default(),
            assumed: Vec::new(),
            lacks_module: false,
            signature: Vec::new(),
            excerpts: None,
            unlowered: None,
            relies_on: Vec::new(),
            indirect: Vec::new(),
            standing: Standing::Never,
        }
    }

    /// Puts the name of an enclosing module in front, if it has one.
    pub fn qualify(&mut self, module: &Symbol) {
        if module.is_named {
            self.name = format!("{}::{}", module.name, self.name);
        }
    }
}

impl Outcome {
    pub fn unknown(reason: Reason) -> Outcome {
        Outcome::Unknown(Stuck::new(reason, None), Vec::new())
    }

    pub fn uncovered(change: Change) -> Outcome {
        Outcome::unknown(Reason::Changed(change))
    }

    /// For a change to an op that is neither a function nor a global.
    pub fn changed(symbol: &Symbol) -> Outcome {
        Outcome::unknown(Reason::NoSemantics(symbol.op_name(), Occasion::Changed))
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Outcome::Unchanged | Outcome::Congruent | Outcome::Lowered | Outcome::Proved(_) => {
                Verdict::Equivalent
            }
            Outcome::Refuted(_) | Outcome::Evident(_) => Verdict::NotEquivalent,
            Outcome::Unknown(..) => Verdict::Unknown,
            Outcome::Fault(_) => Verdict::Error,
        }
    }

    pub fn is_equivalent(&self) -> bool {
        self.verdict() == Verdict::Equivalent
    }
}

impl Seconds {
    pub fn total(self) -> f64 {
        self.import + self.prove + self.refute + self.precondition
    }
}
