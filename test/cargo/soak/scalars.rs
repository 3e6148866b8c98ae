//! Writes the arithmetic of a program. No op of it can trap or give poison.

use crate::{
    program::{Comparison, Pick, Value},
    write::{Writer, type_name},
};

const INTEGERS: [&str; 9] = ["0", "1", "2", "-1", "3", "7", "16", "255", "-2147483648"];
const FLOATS: [&str; 7] = ["0.0", "1.0", "2.0", "-0.0", "0.1", "-1.5", "3.0"];

const INTEGER_OPS: [&str; 12] = [
    "addi", "muli", "subi", "addi", "xori", "andi", "ori", "minsi", "maxsi", "minui", "maxui",
    "addi",
];
const FLOAT_OPS: [&str; 9] =
    ["addf", "mulf", "subf", "addf", "mulf", "divf", "maximumf", "minimumf", "addf"];
/// Integer ops that are defined for a small positive constant on the right.
const OPS_BY_CONSTANT: [&str; 9] =
    ["shli", "shrsi", "shrui", "divsi", "divui", "remsi", "remui", "floordivsi", "ceildivui"];

const INTEGER_PREDICATES: [&str; 7] = ["slt", "sle", "sgt", "eq", "ne", "ult", "uge"];
const FLOAT_PREDICATES: [&str; 5] = ["olt", "oge", "oeq", "une", "ugt"];

impl Writer {
    pub fn value(&mut self, value: &Value, is_float: bool) -> String {
        let ty = type_name(is_float);
        match value {
            Value::Known(pick) => self.known(*pick, is_float),
            Value::Constant(pick) => {
                let constant = pick.of(if is_float { &FLOATS[..] } else { &INTEGERS });
                self.define(format!("arith.constant {constant} : {ty}"))
            }
            Value::Load(access) => self.load(access, is_float),
            Value::Index(expr) => {
                let index = self.apply(expr);
                let integer = self.define(format!("arith.index_cast {index} : index to i32"));
                if is_float { self.convert(&integer) } else { integer }
            }
            Value::Unary(op, operand) if is_float => self.float_unary(*op, operand),
            Value::Unary(op, operand) => self.integer_unary(*op, operand),
            Value::Binary(op, operands) => {
                let [left, right] = operands.each_ref().map(|side| self.value(side, is_float));
                self.binary(*op, &left, &right, is_float)
            }
            Value::Select(parts) => {
                let cond = self.compare(&parts.0);
                let [then, otherwise] = parts.1.each_ref().map(|arm| self.value(arm, is_float));
                self.define(format!("arith.select {cond}, {then}, {otherwise} : {ty}"))
            }
        }
    }

    pub fn binary(&mut self, op: Pick, left: &str, right: &str, is_float: bool) -> String {
        let op = op.of(if is_float { &FLOAT_OPS[..] } else { &INTEGER_OPS });
        self.define(format!("arith.{op} {left}, {right} : {}", type_name(is_float)))
    }

    pub fn compare(&mut self, Comparison { is_float, predicate, operands }: &Comparison) -> String {
        let [left, right] = operands.each_ref().map(|side| self.value(side, *is_float));
        self.define(match is_float {
            true => {
                format!("arith.cmpf {}, {left}, {right} : f32", predicate.of(&FLOAT_PREDICATES))
            }
            false => {
                format!("arith.cmpi {}, {left}, {right} : i32", predicate.of(&INTEGER_PREDICATES))
            }
        })
    }

    fn convert(&mut self, integer: &str) -> String {
        self.define(format!("arith.sitofp {integer} : i32 to f32"))
    }

    fn float_unary(&mut self, op: Pick, operand: &Value) -> String {
        let op = op.of(&[Some("arith.negf"), Some("math.absf"), Some("math.sqrt"), None]);
        let operand = self.value(operand, op.is_some());
        match op {
            Some(op) => self.define(format!("{op} {operand} : f32")),
            None => self.convert(&operand),
        }
    }

    fn integer_unary(&mut self, op: Pick, operand: &Value) -> String {
        let (operand, detail) = (self.value(operand, false), Pick(op.0 / 4));
        match *op.of(&["constant", "constant", "narrow", "call"]) {
            "narrow" => {
                let (extend, narrow) =
                    detail.of(&[("extsi", "i8"), ("extui", "i8"), ("extsi", "i1")]);
                let low = self.define(format!("arith.trunci {operand} : i32 to {narrow}"));
                self.define(format!("arith.{extend} {low} : {narrow} to i32"))
            }
            "call" => self.define(format!("func.call @mix({operand}, %x) : (i32, i32) -> i32")),
            _ => {
                let right =
                    self.define(format!("arith.constant {} : i32", detail.of(&[2, 1, 3, 4, 7])));
                self.define(format!(
                    "arith.{} {operand}, {right} : i32",
                    detail.of(&OPS_BY_CONSTANT)
                ))
            }
        }
    }
}
