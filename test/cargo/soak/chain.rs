//! Short programs of ops that feed each other, written from the templates in `ops/`.
//!
//! A template is a paragraph with [blanks](crate::template). Its first line lists its operands, and
//! after `->` the type of `%r`, which the other lines define. No input makes it undefined or poison.
//!
//! | Operand | Is |
//! |---|---|
//! | `%a: vector<$Ax$T>` | An earlier value that fits, a constant, or a new argument. |
//! | `%a: $I = 1 2 7` | A constant whose cells are among these, or with `any` among the corners. |
//! | `%a: index in 0..A` | A constant in that range, or an index that is brought into it. |

use crate::{
    input::corner,
    template::Blanks,
    types::{Container, Datum, Element, Type},
};
use itertools::Itertools;
use rand::{Rng, rngs::SmallRng, seq::IndexedRandom};
use std::collections::HashMap;

/// Larger values only make a pair slow.
const MAX_CELLS: usize = 36;

#[derive(Clone)]
struct Value {
    name: String,
    ty: Type,
    is_used: bool,
}

#[derive(Clone, Default)]
struct Chain {
    arguments: Vec<String>,
    /// The arguments and the results of templates, the latest last.
    values: Vec<Value>,
    text: String,
    names: usize,
    /// How many operands were earlier values.
    links: usize,
}

/// The function `@f`. `any` has the patterns that `any<...>` may become, with `_` for the element.
pub fn function(templates: &[Vec<&str>], any: &[&str], random: &mut SmallRng) -> String {
    let (mut chain, mut used) = (Chain::default(), Vec::new());
    let length = random.random_range(2..=4);
    for _ in 0..1000 {
        // Many folds need two ops of one kind.
        let again = used.choose(random).copied().filter(|_| random.random_ratio(1, 20));
        let template = again.or(templates.choose(random)).expect("there are templates");
        let mut longer = chain.clone();
        let applies = longer.add(template, any, random).is_some();
        let is_linked = used.is_empty() || longer.links > chain.links;
        if applies && is_linked && longer.idle_buffers() <= usize::from(used.len() + 1 < length) {
            chain = longer;
            used.push(template);
        }
        if used.len() == length {
            break;
        }
    }
    let results = chain.values.iter().filter(|value| !value.is_used && !value.ty.is_buffer());
    let names = results.clone().map(|value| &value.name).join(", ");
    let types = results.map(|value| &value.ty).join(", ");
    let colon = if names.is_empty() { "" } else { ":" };
    let (arguments, body) = (chain.arguments.join(", "), chain.text);
    format!("func.func @f({arguments}) -> ({types}) {{\n{body}return {names} {colon} {types}\n}}\n")
}

impl Chain {
    /// These would be dead at the end. Any other value that is left over is returned.
    fn idle_buffers(&self) -> usize {
        self.values.iter().filter(|value| !value.is_used && value.ty.is_buffer()).count()
    }

    fn add(&mut self, template: &[&str], any: &[&str], random: &mut SmallRng) -> Option<()> {
        let (operands, result) = template[0].split_once("-> ").unwrap_or((template[0], ""));
        let (mut blanks, mut names) = (Blanks::default(), HashMap::new());
        for operand in operands.trim_end().split_terminator("; ") {
            let (name, wanted) = operand.split_once(": ").expect("an operand has a type");
            let (value, ty) = self.operand(wanted, any, &mut blanks, random)?;
            (ty.cells() <= MAX_CELLS).then_some(())?;
            blanks.types.insert(name.chars().nth(1).expect("it has a name"), ty);
            names.insert(name, value);
        }
        if !result.is_empty() {
            let ty = Type::parse(&blanks.fill(result, random)?).expect("the result has a type");
            (ty.cells() <= MAX_CELLS).then_some(())?;
            blanks.types.insert('r', ty.clone());
            names.insert("%r", self.fresh());
            self.values.push(Value { name: names["%r"].clone(), ty, is_used: false });
        }
        let body = blanks.fill(&template[1..].join("\n"), random)?;
        self.names += 1;
        let mut rest = &*body;
        while let Some(at) = rest.find(['%', '^']) {
            let end = rest[at + 1..].find(|c: char| !c.is_alphanumeric());
            let (name, after) = rest[at..].split_at(end.map_or(rest.len() - at, |end| end + 1));
            let local = format!("{name}_{}", self.names);
            self.text += &format!("{}{}", &rest[..at], names.get(name).unwrap_or(&local));
            rest = after;
        }
        self.text += &format!("{rest}\n");
        Some(())
    }

    fn operand(
        &mut self,
        wanted: &str,
        any: &[&str],
        blanks: &mut Blanks,
        random: &mut SmallRng,
    ) -> Option<(String, Type)> {
        if let Some(range) = wanted.strip_prefix("index in ") {
            let (least, most) = range.split_once("..").unwrap_or((range, range));
            let [least, most] = [least, most].map(|end| blanks.number(end, random));
            let name = (least <= most).then(|| self.index(least, most, random))?;
            return Some((name, Type::parse("index")?));
        }
        let (wanted, cells) = wanted.split_once(" = ").unwrap_or((wanted, ""));
        let pattern = blanks.pattern(wanted, random)?;
        if cells.is_empty()
            && let Some(found) = self.earlier(&pattern, blanks, random)
        {
            return Some(found);
        }
        let pattern = match pattern.strip_prefix("any<") {
            Some(element) => any.choose(random)?.replace('_', element.trim_end_matches('>')),
            None => pattern,
        };
        let ty = Type::parse(&blanks.fill(&pattern, random)?).expect("the operand has a type");
        let name = match ty.container {
            Container::View => return None,
            _ if !cells.is_empty() => self.constant(&ty, &blanks.fill(cells, random)?, random),
            Container::Vector if ty.element == Element::Integer(1) && random.random() => {
                self.mask(&ty, random)
            }
            _ if !ty.is_buffer() && random.random_ratio(2, 5) => self.constant(&ty, "any", random),
            _ => self.argument(&ty),
        };
        Some((name, ty))
    }

    /// Mostly the latest value that fits and has no use yet.
    fn earlier(
        &mut self,
        pattern: &str,
        blanks: &mut Blanks,
        random: &mut SmallRng,
    ) -> Option<(String, Type)> {
        let fitting = self.values.iter_mut().rev();
        let mut fitting =
            fitting.filter_map(|value| Some((blanks.matched(pattern, &value.ty)?, value)));
        let (bound, value) = fitting.find(|(_, value)| match value.is_used {
            true if value.ty.is_buffer() => random.random_ratio(2, 3),
            true => random.random_ratio(1, 5),
            false => random.random_ratio(9, 10),
        })?;
        self.links += usize::from(!value.is_used || value.ty.is_buffer());
        (*blanks, value.is_used) = (bound, true);
        Some((value.name.clone(), value.ty.clone()))
    }

    fn argument(&mut self, ty: &Type) -> String {
        let name = self.fresh();
        self.arguments.push(format!("{name}: {ty}"));
        self.values.push(Value { name: name.clone(), ty: ty.clone(), is_used: true });
        name
    }

    fn constant(&mut self, ty: &Type, cells: &str, random: &mut SmallRng) -> String {
        let (is_splat, choices) = (random.random(), cells.split(' ').collect_vec());
        let mut draw = || match choices.choose(random) {
            Some(&"any") | None => corner(ty.element, random),
            Some(text) => ty.element.bits(text),
        };
        let splat = draw();
        let cells = (0..ty.cells()).map(|_| if is_splat { splat } else { draw() }).collect();
        self.define(Datum { ty: ty.clone(), cells }.constant())
    }

    fn mask(&mut self, ty: &Type, random: &mut SmallRng) -> String {
        let sizes = if ty.shape.is_empty() { vec![1] } else { ty.sizes() };
        let ends = sizes.iter().map(|size| self.index(-1, *size as i64 + 1, random)).join(", ");
        self.define(format!("vector.create_mask {ends} : {ty}"))
    }

    fn index(&mut self, least: i64, most: i64, random: &mut SmallRng) -> String {
        let constant = |number| format!("arith.constant {number} : index");
        if least == most || random.random_ratio(3, 4) {
            return self.define(constant(random.random_range(least..=most)));
        }
        let ty = Type::parse("index").expect("it is a type");
        let earlier = self.values.iter().rfind(|value| value.ty == ty && value.is_used);
        let any = earlier.map(|it| it.name.clone()).unwrap_or_else(|| self.argument(&ty));
        let count = self.define(constant(most - least + 1));
        let rest = self.define(format!("arith.remui {any}, {count} : index"));
        if least == 0 {
            return rest;
        }
        let least = self.define(constant(least));
        self.define(format!("arith.addi {rest}, {least} : index"))
    }

    fn define(&mut self, op: String) -> String {
        let name = self.fresh();
        self.text += &format!("{name} = {op}\n");
        name
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("%{}", self.names)
    }
}
