//! Fills in the blanks of a template for ops or for a pass.
//!
//! | Blank | Stands for |
//! |---|---|
//! | `$A` | A variable. It is drawn from its [`class`] at its first use, unless an operand binds it. |
//! | `$(a\|b)` | One of the choices. |
//! | `$(1..A-1)`, `$(A*B)` | A number, both ends included. A variable that holds a type counts as its width. |
//! | `$(K=...)` | The same, and `$K` from then on. |
//! | `$(if A>1)` | Nothing. If it is false, or a range is empty, the template does not apply. |
//! | `!a`, `!a<i1>` | The type of `%a`, and that with another element. |

use crate::types::{Container, Element, Type, parts};
use itertools::Itertools;
use minijinja::Environment;
use rand::{Rng, rngs::SmallRng, seq::IndexedRandom};
use std::{collections::BTreeMap, sync::LazyLock};

static CALCULATOR: LazyLock<Environment> = LazyLock::new(Environment::empty);

/// What the blanks of one use of a template stand for so far.
#[derive(Clone, Default)]
pub struct Blanks {
    variables: BTreeMap<char, String>,
    pub types: BTreeMap<char, Type>,
}

/// What a variable may stand for. An operand may bind a size or a shape to any other too.
fn class(variable: char) -> &'static [&'static str] {
    match variable {
        'A'..='E' => &["1", "2", "2", "3", "4", "4"],
        'S' => &["1", "2", "3", "4", "4", "1x2", "2x1", "2x2", "2x3", "3x2", "1x2x2", "2x1x3"],
        'I' | 'J' => &["i8", "i8", "i16", "i32", "i32", "i64"],
        'N' => &["i1", "i8", "i8", "i16", "i32", "i64", "index"],
        'F' | 'G' => &["f32", "f32", "f64"],
        // In memory a vector of `i1` is packed, and a memref of them is not.
        'T' => &["i8", "i16", "i32", "i32", "i64", "f32", "f32", "f64"],
        'U' => &["i1", "i8", "i16", "i32", "i32", "i64", "f32", "f32", "f64"],
        _ => panic!("${variable} is used before it is given a value"),
    }
}

impl Blanks {
    pub fn fill(&mut self, text: &str, random: &mut SmallRng) -> Option<String> {
        self.replace(text, random, false)
    }

    /// Leaves the variables that have no value yet.
    pub fn pattern(&mut self, text: &str, random: &mut SmallRng) -> Option<String> {
        self.replace(text, random, true)
    }

    /// The blanks with the variables that make a pattern this type. The container `any` is a
    /// scalar, a vector or a tensor, and `$S` is one size or more.
    pub fn matched(&self, pattern: &str, ty: &Type) -> Option<Blanks> {
        let (container, sizes, element) = parts(pattern);
        let mut given = ty.shape.iter().flatten().map(usize::to_string).collect_vec();
        if container == "any" {
            [Container::Scalar, Container::Vector, Container::Tensor]
                .contains(&ty.container)
                .then(|| given.clear())?;
        } else if Container::named(container) != Some(ty.container) {
            return None;
        }
        if let Some(at) = sizes.iter().position(|size| *size == "$S") {
            let end = at + 1 + given.len().checked_sub(sizes.len())?;
            let shape = given.drain(at..end).join("x");
            given.insert(at, shape);
        }
        (given.len() == sizes.len()).then_some(())?;
        let mut blanks = self.clone();
        for (blank, given) in
            sizes.into_iter().zip(given).chain([(element, ty.element.to_string())])
        {
            let Some(variable) = blank.strip_prefix('$').and_then(|it| it.chars().next()) else {
                (blank == given).then_some(())?;
                continue;
            };
            (blank != element || class(variable).contains(&&*given)).then_some(())?;
            (*blanks.variables.entry(variable).or_insert(given.clone()) == given).then_some(())?;
        }
        Some(blanks)
    }

    pub fn number(&mut self, formula: &str, random: &mut SmallRng) -> i64 {
        let value = |name| {
            let text = self.variable(name, random);
            let width = Element::parse(&text).map(|element| i64::from(element.width()));
            (name.to_string(), width.or(text.parse().ok()))
        };
        let values =
            BTreeMap::from_iter(formula.chars().filter(char::is_ascii_uppercase).map(value));
        let result = CALCULATOR.compile_expression(formula).and_then(|it| it.eval(values));
        result.and_then(i64::try_from).unwrap_or_else(|error| panic!("{formula}: {error}"))
    }

    fn variable(&mut self, name: char, random: &mut SmallRng) -> String {
        let draw = || class(name).choose(random).expect("no class is empty").to_string();
        self.variables.entry(name).or_insert_with(draw).clone()
    }

    fn replace(
        &mut self,
        mut text: &str,
        random: &mut SmallRng,
        is_pattern: bool,
    ) -> Option<String> {
        let mut filled = String::new();
        while let Some(at) = text.find(['$', '!']) {
            let (sign, name) = (text.as_bytes()[at], char::from(text.as_bytes()[at + 1]));
            let (written, mut rest) = (&text[at..at + 2], &text[at + 2..]);
            filled += &text[..at];
            filled += &match (sign, name) {
                (b'$', '(') => {
                    let inside = outside_parentheses(rest, ')')[0];
                    rest = &rest[inside.len() + 1..];
                    self.evaluate(inside, random)?
                }
                (b'$', _) if is_pattern && !self.variables.contains_key(&name) => written.into(),
                (b'$', _) => self.variable(name, random),
                // A type of a dialect, such as `!tosa.shape`.
                _ if rest.starts_with(|c: char| c.is_ascii_lowercase()) => written.into(),
                _ => {
                    let mut ty = self.types[&name].clone();
                    if let Some(inside) = rest.strip_prefix('<') {
                        let element;
                        (element, rest) = inside.split_once('>').expect("the bracket is closed");
                        ty.element = Element::parse(&self.fill(element, random)?)?;
                    }
                    ty.to_string()
                }
            };
            text = rest;
        }
        Some(filled + text)
    }

    fn evaluate(&mut self, inside: &str, random: &mut SmallRng) -> Option<String> {
        if let [name @ b'A'..=b'Z', b'=', ..] = inside.as_bytes() {
            let value = self.evaluate(&inside[2..], random)?;
            self.variables.insert(char::from(*name), value.clone());
            return Some(value);
        }
        if let choices @ [_, _, ..] = &outside_parentheses(inside, '|')[..] {
            return self.fill(choices.choose(random)?, random);
        }
        if let Some(condition) = inside.strip_prefix("if ") {
            return (self.number(condition, random) != 0).then(String::new);
        }
        let (least, most) = inside.split_once("..").unwrap_or((inside, inside));
        let range = self.number(least, random)..=self.number(most, random);
        (!range.is_empty()).then(|| random.random_range(range).to_string())
    }
}

/// The text cut at each separator that is in no parentheses.
fn outside_parentheses(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let cuts = |c| {
        let is_cut = depth == 0 && c == separator;
        depth += i32::from(c == '(') - i32::from(c == ')');
        is_cut
    };
    text.split(cuts).collect()
}

/// The paragraphs of a file of templates, without its comments.
pub fn paragraphs(file: &str) -> impl Iterator<Item = Vec<&str>> {
    let lines = |text| str::lines(text).filter(|line| !line.starts_with("//")).collect_vec();
    file.split("\n\n").map(lines).filter(|lines| !lines.is_empty())
}
