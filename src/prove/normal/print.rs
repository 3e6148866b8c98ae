//! The normal form as text.

use super::{Action, Input, Place, Step};
use crate::{
    ir::{Expr, Node, Scalar, Term},
    limits::with_stack,
    prove::{
        arena::{Arena, Guard, Index, Role, Root},
        values::Values,
    },
};
use indexmap::IndexSet;
use itertools::Itertools;
use std::fmt::{self, Write};

/// A leaf that prints as `%n`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Numbered(pub usize);

impl fmt::Display for Numbered {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Input::Argument(position) => write!(f, "argument{position}"),
            Input::Size { argument, axis } => write!(f, "dim(argument{argument}, {axis})"),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Role::Argument(position) => write!(f, "argument{position}"),
            Role::Global(name) => write!(f, "@{name}"),
            Role::Result(position) => write!(f, "result{position}"),
            Role::Shape(position) => write!(f, "shape{position}"),
            Role::Escaped(position) => write!(f, "escaped{position}"),
            Role::World => write!(f, "events"),
            Role::Local(number) => write!(f, "local{number}"),
        }
    }
}

/// Prints steps with each term defined before its first use. Terms and roots are numbered in the
/// order of appearance, so two copies of the same steps print the same.
pub struct Printer<'a> {
    arena: &'a Arena,
    /// Whether a term or a root is printed by number alone, as a parameter of the steps.
    is_parameter: &'a dyn Fn(Term) -> bool,
    name_roots: bool,
    /// If given, each stored value is printed in its cheapest form.
    values: Option<&'a Values>,
    terms: IndexSet<Term>,
    pub parameters: Vec<Term>,
    pub roots: IndexSet<Root>,
    pub text: String,
    depth: usize,
}

/// The steps for people to read, after a line for each input.
pub fn print(
    arena: &Arena,
    inputs: &[(Term, Input)],
    steps: &[Step],
    values: Option<&Values>,
) -> String {
    let mut printer = Printer { name_roots: true, values, ..Printer::new(arena, &|_| false) };
    for (term, input) in inputs {
        let number = Numbered(printer.terms.insert_full(*term).0);
        printer.line(format!("{number}: {} = {input}", arena.type_of(*term)));
    }
    printer.steps(steps);
    printer.text
}

impl<'a> Printer<'a> {
    pub fn new(arena: &'a Arena, is_parameter: &'a dyn Fn(Term) -> bool) -> Self {
        let (name_roots, values, terms, parameters, roots, text, depth) = Default::default();
        Printer { arena, is_parameter, name_roots, values, terms, parameters, roots, text, depth }
    }

    pub fn steps(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| with_stack(|| self.step(step)));
    }

    fn step(&mut self, step: &Step) {
        let line = match &step.action {
            Action::Alloc(root) => format!("alloc {}", self.root(*root)),
            Action::Load { var, place } => {
                let place = self.place(place);
                format!("{} = load {place}", self.define(*var))
            }
            Action::Store { place, value } => {
                format!("store {}, {}", self.value(*value), self.place(place))
            }
            Action::Fill { root, contents } => {
                format!("fill {}, {}", self.term(*contents), self.root(*root))
            }
            Action::MayStop => "may stop".into(),
            Action::Opaque { var, function, operands, roots, .. } => {
                let operands = self.list(operands);
                let roots = roots.iter().map(|&root| self.root(root)).join(", ");
                format!("{} = opaque {function:?}({operands}) reads [{roots}]", self.define(*var))
            }
            Action::Require { guard, .. } => format!("require {}", self.guard(guard)),
            Action::Assert(guard) => format!("assert {}", self.guard(guard)),
            Action::For(counted) => {
                let [lower, upper, step] =
                    [&counted.lower, &counted.upper, &counted.step].map(|e| self.index(e));
                let keyword = if counted.parallel.is_some() { "parallel" } else { "for" };
                let var = self.define(counted.var);
                let head = format!("{keyword} {var} = {lower} to {upper} step {step} {{");
                self.block(head, &counted.body);
                "}".into()
            }
            Action::If { guard, then, otherwise } => {
                let head = format!("if {} {{", self.guard(guard));
                self.block(head, then);
                if !otherwise.is_empty() {
                    self.block("} else {".into(), otherwise);
                }
                "}".into()
            }
            Action::While { before, guard, after } => {
                self.block("loop {".into(), before);
                let test = format!("}} while {} {{", self.guard(guard));
                self.block(test, after);
                "}".into()
            }
        };
        self.line(line);
    }

    fn block(&mut self, head: String, steps: &[Step]) {
        self.line(head);
        self.depth += 1;
        self.steps(steps);
        self.depth -= 1;
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{:indent$}{line}", "", indent = 2 * self.depth)
            .expect("a string has room");
    }

    fn define(&mut self, term: Term) -> Numbered {
        Numbered(self.terms.insert_full(term).0)
    }

    fn term(&mut self, term: Term) -> Numbered {
        if let Some(number) = self.terms.get_index_of(&term) {
            return Numbered(number);
        }
        let ty = self.arena.type_of(term);
        let definition = with_stack(|| match self.arena.node(term) {
            _ if (self.is_parameter)(term) => {
                self.parameters.push(term);
                "parameter".into()
            }
            Node::Const(bits) => match ty {
                Scalar::Float(format) => format!("{:?}", bits.to_f64(format)),
                _ => bits.signed(ty).to_string(),
            },
            Node::Poison => "poison".into(),
            Node::Var { .. } => "unknown".into(),
            Node::Affine(expr) => self.index(expr),
            Node::Op { op, flags, operands } => {
                let flags = flags.iter_names().map(|(name, _)| format!(" {name}")).join("");
                let operands = self.list(operands);
                format!("{op:?}({operands}){flags}").to_lowercase()
            }
            Node::Apply { function, operands, .. } => {
                format!("{function:?}({})", self.list(operands))
            }
        });
        let number = self.define(term);
        self.line(format!("{number}: {ty} = {definition}"));
        number
    }

    fn list(&mut self, terms: &[Term]) -> String {
        terms.iter().map(|&term| self.term(term)).join(", ")
    }

    fn value(&mut self, term: Term) -> String {
        let Some(values) = self.values else { return self.term(term).to_string() };
        let name = |var| {
            self.terms.get_index_of(&var).map_or("unknown".into(), |at| Numbered(at).to_string())
        };
        values.cheapest(self.arena.terms(), &[term], name).remove(0)
    }

    fn index(&mut self, expr: &Index) -> String {
        expr.map(&mut |leaf| Expr::leaf(self.term(leaf))).to_string()
    }

    fn guard(&mut self, guard: &Guard) -> String {
        guard.map(&mut |leaf| Expr::leaf(self.term(leaf))).to_string()
    }

    fn place(&mut self, place: &Place) -> String {
        let subscripts = place.subscripts.iter().map(|subscript| self.index(subscript)).join(", ");
        format!("{}[{subscripts}]", self.root(place.root))
    }

    fn root(&mut self, root: Root) -> String {
        let number = self.roots.insert_full(root).0;
        let info = self.arena.info(root);
        match &info.role {
            _ if !self.name_roots => format!("root{number}<{}x{}>", info.rank, info.element),
            Role::Local(_) => format!("local{number}"),
            role => role.to_string(),
        }
    }
}
