//! Writes a program as MLIR. For sizes in [`SIZES`] it has no undefined behavior and no poison.

use crate::program::{Access, Affine, Bound, Guard, Loop, Pick, Program, Statement, Value};
use itertools::Itertools;
use std::ops::RangeInclusive;

/// The values of `%n` and `%m` for which each access is in bounds.
pub const SIZES: RangeInclusive<i64> = -2..=5;

/// The buffer arguments of each function: name, type, and the sizes that its accesses stay within.
pub const BUFFERS: [(&str, &str, &[i64]); 4] = [
    ("%A", "memref<?x?xi32>", &[10, 10]),
    ("%B", "memref<24xi32>", &[24]),
    ("%F", "memref<10x10xf32>", &[10, 10]),
    ("%G", "memref<?xf32>", &[24]),
];

/// The program as the function `@f`.
pub fn function(program: &Program) -> String {
    let buffers = BUFFERS.map(|(name, ty, sizes)| Buffer::new(name, ty, sizes));
    let scalars = vec![("%x".into(), false), ("%y".into(), true)];
    let scope = Scope { variables: Vec::new(), scalars, buffers: buffers.into() };
    let mut writer = Writer { text: String::new(), names: 0, scope };
    let results = writer.block(program, |writer| {
        [false, true].map(|is_float| writer.known(Pick(0), is_float)).join(", ")
    });
    let buffers = BUFFERS.iter().map(|(name, ty, _)| format!("{name}: {ty}")).join(", ");
    format!(
        "func.func @f(%n: index, %m: index, %x: i32, %y: f32, {buffers}) -> (i32, f32) {{\n\
         {}return {results} : i32, f32\n}}\n",
        writer.text
    )
}

pub struct Writer {
    text: String,
    names: usize,
    scope: Scope,
}

#[derive(Clone)]
struct Scope {
    /// The induction variables, the innermost first.
    variables: Vec<Index>,
    /// Each with whether it is a float, the latest last.
    scalars: Vec<(String, bool)>,
    buffers: Vec<Buffer>,
}

/// An affine expression with the least and the greatest value that it can take.
#[derive(Clone)]
pub struct Index {
    pub text: String,
    least: i64,
    most: i64,
}

#[derive(Clone)]
struct Buffer {
    name: String,
    ty: String,
    sizes: Vec<i64>,
}

impl Buffer {
    fn new(name: impl Into<String>, ty: impl Into<String>, sizes: &[i64]) -> Buffer {
        Buffer { name: name.into(), ty: ty.into(), sizes: sizes.into() }
    }

    fn is_float(&self) -> bool {
        self.ty.contains("f32")
    }
}

pub fn type_name(is_float: bool) -> &'static str {
    if is_float { "f32" } else { "i32" }
}

impl Writer {
    /// Writes an op with one result, and gives its name.
    pub fn define(&mut self, op: String) -> String {
        let name = self.fresh();
        self.line(format!("{name} = {op}"));
        name
    }

    pub fn known(&self, pick: Pick, is_float: bool) -> String {
        let fitting = self.scope.scalars.iter().rev().filter(|scalar| scalar.1 == is_float);
        pick.of(&fitting.collect_vec()).0.clone()
    }

    pub fn load(&mut self, access: &Access, is_float: bool) -> String {
        let fitting = self.buffers().filter(|buffer| buffer.is_float() == is_float).collect_vec();
        let buffer = access.buffer.of(&fitting);
        self.define(format!("affine.load {}", self.cell(buffer, access)))
    }

    /// The value of an expression, as an `index`.
    pub fn apply(&mut self, expr: &Affine) -> String {
        let (inputs, text, operands) = self.abstracted(&self.index(expr).text);
        self.define(format!("affine.apply affine_map<{inputs} -> ({text})>{operands}"))
    }

    pub fn fresh(&mut self) -> String {
        self.names += 1;
        format!("%v{}_", self.names)
    }

    pub fn line(&mut self, line: String) {
        self.text += &(line + "\n");
    }

    /// The buffers to pick from. Views and scratch buffers are the likeliest.
    fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        let local = &self.scope.buffers[BUFFERS.len()..];
        local.iter().chain(local).chain(&self.scope.buffers)
    }

    /// Writes the statements, then calls `end` in their scope.
    fn block<T>(&mut self, body: &Program, end: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let allocations =
            body.iter().filter_map(|statement| self.statement(statement)).collect_vec();
        let result = end(self);
        for Buffer { name, ty, .. } in allocations {
            self.line(format!("memref.dealloc {name} : {ty}"));
        }
        self.scope = outer;
        result
    }

    /// Gives the buffer that the block must free.
    fn statement(&mut self, statement: &Statement) -> Option<Buffer> {
        match statement {
            Statement::Store { access, value, update } => self.store(access, value, *update),
            Statement::Let { is_float, value } => {
                let value = self.value(value, *is_float);
                self.scope.scalars.push((value, *is_float));
            }
            Statement::Loop(counted) => self.repeat(counted),
            Statement::If { guard, then, otherwise } => self.branch(guard, then, otherwise),
            Statement::View { buffer, kind, offset } => self.view(*buffer, *kind, *offset),
            Statement::Scratch { is_float, on_heap, size, value } => {
                let ty = format!("memref<{size}x{}>", type_name(*is_float));
                let op = if *on_heap { "alloc" } else { "alloca" };
                let buffer =
                    Buffer::new(self.define(format!("memref.{op}() : {ty}")), ty, &[*size]);
                self.fill(&buffer, value);
                self.scope.buffers.push(buffer.clone());
                return on_heap.then_some(buffer);
            }
            Statement::Call(value) => {
                let value = self.value(value, false);
                self.line(format!("func.call @bump(%B, {value}) : (memref<24xi32>, i32) -> ()"));
            }
        }
        None
    }

    fn store(&mut self, access: &Access, value: &Value, update: Option<Pick>) {
        let buffer = (*access.buffer.of(&self.buffers().collect_vec())).clone();
        let cell = self.cell(&buffer, access);
        let mut value = self.value(value, buffer.is_float());
        if let Some(op) = update {
            let old = self.define(format!("affine.load {cell}"));
            value = self.binary(op, &old, &value, buffer.is_float());
        }
        self.line(format!("affine.store {value}, {cell}"));
    }

    fn fill(&mut self, buffer: &Buffer, value: &Value) {
        let (at, size) = (self.fresh(), buffer.sizes[0]);
        self.line(format!("affine.for {at} = 0 to {size} {{"));
        self.scope.variables.insert(0, Index { text: at.clone(), least: 0, most: size - 1 });
        let value = self.value(value, buffer.is_float());
        self.line(format!("affine.store {value}, {}[{at}] : {}\n}}", buffer.name, buffer.ty));
        self.scope.variables.remove(0);
    }

    fn repeat(&mut self, Loop { lower, upper, step, carried, body }: &Loop) {
        let (lower, upper) = (self.bound(lower, "max"), self.bound(upper, "min"));
        let (at, sum, result) = (self.fresh(), self.fresh(), self.fresh());
        let header = format!("affine.for {at} = {} to {} step {step}", lower.text, upper.text);
        let most = lower.least.max(upper.most - 1);
        self.scope.variables.insert(0, Index { text: at, least: lower.least, most });
        if let Some((is_float, op, value)) = carried {
            let (initial, ty) = (self.known(*op, *is_float), type_name(*is_float));
            self.line(format!("{result} = {header} iter_args({sum} = {initial}) -> {ty} {{"));
            self.scope.scalars.push((sum.clone(), *is_float));
            let next = self.block(body, |writer| {
                let value = writer.value(value, *is_float);
                writer.binary(*op, &sum, &value, *is_float)
            });
            self.line(format!("affine.yield {next} : {ty}"));
            self.scope.scalars.pop();
            self.scope.scalars.push((result, *is_float));
        } else {
            self.line(header + " {");
            self.block(body, |_| ());
        }
        self.line("}".into());
        self.scope.variables.remove(0);
    }

    /// `choice` is the keyword for a bound of several expressions.
    fn bound(&self, bound: &Bound, choice: &str) -> Index {
        let index = match *bound {
            Bound::Constant(at) => Index { text: at.to_string(), least: at, most: at },
            Bound::Outer(outer, offset) if !self.scope.variables.is_empty() => {
                outer.of(&self.scope.variables).clone().plus(offset)
            }
            Bound::Outer(pick, offset) | Bound::Size(pick, offset) => size(pick).plus(offset),
            Bound::Clamped(pick, at) => {
                let Index { text, least, most } = size(pick);
                let (least, most) = if choice == "max" { (at, most) } else { (least, at) };
                Index { text: format!("{text}, {at}"), least, most }
            }
        };
        let (inputs, text, operands) = self.abstracted(&index.text);
        Index { text: format!("{choice} affine_map<{inputs} -> ({text})>{operands}"), ..index }
    }

    fn branch(&mut self, guard: &Guard, then: &Program, otherwise: &Program) {
        let header = match guard {
            Guard::Affine { expr, is_equality } => {
                let index = self.index(expr);
                let (inputs, text, operands) = self.abstracted(&index.text);
                let middle = (index.least + index.most + 1) / 2;
                let relation = if *is_equality { "==" } else { ">=" };
                format!("affine.if affine_set<{inputs} : ({text} {relation} {middle})>{operands}")
            }
            Guard::Data(comparison) => format!("scf.if {}", self.compare(comparison)),
        };
        self.line(header + " {");
        self.block(then, |_| ());
        if !otherwise.is_empty() {
            self.line("} else {".into());
            self.block(otherwise, |_| ());
        }
        self.line("}".into());
    }

    fn view(&mut self, buffer: Pick, kind: Pick, offset: Pick) {
        let source = buffer.of(&self.scope.buffers[..BUFFERS.len()]).clone();
        let Buffer { name, ty, sizes } = &source;
        let (element, offset) = (type_name(source.is_float()), offset.of(&[0, 1, 3]));
        let (op, result, sizes) = match (*kind.of(&[0, 1, 2]), sizes.len()) {
            (0, rank) => {
                let shape = if ty.contains('?') {
                    sizes.iter().join("x")
                } else {
                    ["?"; 2][..rank].join("x")
                };
                (format!("cast {name}"), format!("memref<{shape}x{element}>"), sizes.clone())
            }
            (stride, 1) => (
                format!("subview {name}[{offset}] [10] [{stride}]"),
                format!("memref<10x{element}, strided<[{stride}], offset: {offset}>>"),
                vec![10],
            ),
            _ => {
                let row = self.define(format!("arith.constant {offset} : index"));
                let result = format!("memref<10x{element}, strided<[1], offset: ?>>");
                (format!("subview {name}[{row}, 0] [1, 10] [1, 1]"), result, vec![10])
            }
        };
        let view = self.define(format!("memref.{op} : {ty} to {result}"));
        self.scope.buffers.push(Buffer::new(view, result, &sizes));
    }

    /// The operand and the type of an affine load or store.
    fn cell(&self, buffer: &Buffer, access: &Access) -> String {
        let subscripts = buffer.sizes.iter().zip(&access.subscripts).map(|(size, expr)| {
            let index = self.index(expr);
            let Index { text, most, .. } = index.clone().plus(-index.least.min(0));
            if most < *size { text } else { format!("({text}) mod {size}") }
        });
        format!("{}[{}] : {}", buffer.name, subscripts.format(", "), buffer.ty)
    }

    fn index(&self, Affine { terms, offset, division }: &Affine) -> Index {
        let variables = &self.scope.variables;
        let mut sum = Index { text: offset.to_string(), least: *offset, most: *offset };
        for (pick, weight) in terms {
            let is_size = variables.is_empty() || pick.0 % 7 == 6;
            let Index { text, least, most } =
                if is_size { size(*pick) } else { pick.of(variables).clone() };
            sum.text += &format!(" + {text} * {weight}");
            sum.least += (least * weight).min(most * weight);
            sum.most += (least * weight).max(most * weight);
        }
        let Some((op, divisor)) = *division else { return sum };
        let (least, most) = match op {
            "mod" => (0, divisor - 1),
            _ => (sum.least.div_euclid(divisor), sum.most.div_euclid(divisor) + 1),
        };
        Index { text: format!("({}) {op} {divisor}", sum.text), least, most }
    }

    /// The inputs, the expressions and the operands of a map or a set that computes `text`.
    fn abstracted(&self, text: &str) -> (String, String, String) {
        let variables = self.scope.variables.iter().map(|variable| &variable.text);
        let variables = variables.filter(|name| text.contains(*name)).join(", ");
        let sizes = ["%n", "%m"].iter().filter(|name| text.contains(*name)).join(", ");
        let operands = format!("({variables})[{sizes}]");
        (operands.replace('%', ""), text.replace("symbol", "").replace('%', ""), operands)
    }
}

impl Index {
    fn plus(self, offset: i64) -> Index {
        let Index { text, least, most } = self;
        Index { text: format!("{text} + {offset}"), least: least + offset, most: most + offset }
    }
}

fn size(pick: Pick) -> Index {
    let text = format!("symbol({})", pick.of(&["%n", "%m"]));
    Index { text, least: *SIZES.start(), most: *SIZES.end() }
}
