//! Replaces scalar ops by their cheapest forms.
//!
//! The e-graph knows nothing of poison, so a replacement is made only once it is proved to refine
//! the op. An op that stays keeps its flags.

use crate::{
    ir::{Node, Term, Terms},
    limits::Deadline,
    mlir::{Editor, Entry, Handle, Listing, Scoped, Spelling},
    prove::values::{Options, Values, egraph::Graph},
};
use rustc_hash::FxHashMap;

struct Rewriter<'a> {
    editor: Editor<'a>,
    terms: Terms,
    /// The cheapest form of each term of the listing.
    forms: FxHashMap<Term, Term>,
    /// For each form that is computed by now, the value and what that really is, with its flags.
    available: Scoped<Term, (Handle, Term)>,
    /// What each value really is.
    actual: FxHashMap<Handle, Term>,
    prover: Values,
    /// The scalar ops, old and new, each before its users.
    ops: Vec<Handle>,
}

pub fn cheapen(editor: Editor, listing: &Listing, graph: &Graph, deadline: Deadline) {
    let (mut terms, written) = (listing.terms.clone(), listing.all_terms());
    let forms = graph.extract(&mut terms, &written);
    let options = Options { reassoc: false, nan_bits: listing.reads_float_bits() };
    let mut rewriter = Rewriter {
        editor,
        terms,
        forms: written.into_iter().zip(forms).collect(),
        available: Scoped::default(),
        actual: FxHashMap::default(),
        prover: Values::new(options, deadline),
        ops: Vec::new(),
    };
    for entry in &listing.entries {
        match *entry {
            Entry::EnterBlock => rewriter.available.enter(),
            Entry::LeaveBlock => rewriter.available.leave(),
            Entry::Leaf(value, term) => rewriter.offer(rewriter.forms[&term], value, term),
            Entry::Scalar(op, term) => rewriter.visit(op, term),
            Entry::Use(..) => {}
        }
    }
    rewriter.editor.erase_unused(&rewriter.ops);
}

impl Rewriter<'_> {
    fn offer(&mut self, form: Term, value: Handle, actual: Term) {
        self.actual.insert(value, actual);
        self.available.insert(form, (value, actual));
    }

    /// A constant is not taken from an outer block, since a region may be isolated from it.
    fn find(&self, form: Term) -> Option<(Handle, Term)> {
        match self.terms.node(form) {
            Node::Const(_) => self.available.get_here(&form).copied(),
            _ => self.available.get(&form).copied(),
        }
    }

    fn visit(&mut self, op: Handle, term: Term) {
        let (form, node) = (self.forms[&term], self.terms.node(term).clone());
        let mut operands = self.editor.operands(op).into_iter();
        let kept = node.substitute(|written| {
            operands.next().and_then(|value| self.actual.get(&value).copied()).unwrap_or(written)
        });
        let kept = self.terms.add(kept, self.terms.type_of(term));
        let is_cheapest = match (&node, self.terms.node(form)) {
            (Node::Op { op, operands, .. }, Node::Op { op: best, operands: parts, .. }) => {
                op == best && operands.iter().map(|operand| &self.forms[operand]).eq(parts)
            }
            (node, _) => matches!(node, Node::Const(_)),
        };
        let may_change = !is_cheapest || self.find(form).is_some();
        match may_change.then(|| self.build(op, form, kept)).flatten() {
            Some(value) => self.editor.replace_uses(op, value),
            None => self.offer(form, op, kept),
        }
        self.ops.push(op);
    }

    /// Computes a form just before an op, if it can be and if that refines `kept`.
    fn build(&mut self, before: Handle, form: Term, kept: Term) -> Option<Handle> {
        let missing = self.terms.pending([form], |part| self.find(part).is_some());
        let mut planned = FxHashMap::default();
        let actual = |this: &Self, planned: &FxHashMap<Term, Term>, part| {
            this.find(part).map_or_else(|| planned[&part], |(_, actual)| actual)
        };
        for &part in &missing {
            let node = self.terms.node(part).substitute(|part| actual(self, &planned, part));
            let is_plain = match &node {
                // A division that moves may trap where none was run.
                Node::Op { op, flags, .. } => {
                    flags.is_empty() && !(op.divides() && self.terms.makes_poison(part))
                }
                node => matches!(node, Node::Const(_)),
            };
            planned.insert(part, is_plain.then(|| self.terms.add(node, self.terms.type_of(part)))?);
        }
        let replacement = actual(self, &planned, form);
        self.prover.refines(&self.terms, &[], kept, replacement).ok()?;
        for part in missing {
            let (node, ty) = (self.terms.node(part), self.terms.type_of(part));
            let spelling = match node {
                Node::Op { op, operands, .. } => {
                    Spelling::op(*op, self.terms.type_of(operands[0]), ty)
                }
                Node::Const(bits) => Spelling::constant(bits, ty),
                _ => unreachable!("only ops and constants are planned"),
            };
            let operands = node.operands().into_iter().map(|part| Some(self.find(part)?.0));
            let operands = operands.collect::<Option<Vec<_>>>()?;
            let made = self.editor.insert_before(before, &spelling, &operands, ty);
            self.ops.push(made);
            // Not every op takes every type: MLIR has no `sitofp` of an `index`.
            self.editor.is_valid(made).then(|| self.offer(part, made, planned[&part]))?;
        }
        Some(self.find(form)?.0)
    }
}
