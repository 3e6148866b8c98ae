//! Writes ops on tensors that bufferization may do in place. They begin and end in `%B`.

use crate::{program::Pick, write::Writer};

pub const TENSOR: &str = "tensor<8xi32>";

impl Writer {
    /// Each op is a kind and three operands, which are picked from the tensors so far.
    pub fn tensors(
        &mut self,
        ops: &[[Pick; 4]],
        write: fn(&mut Writer, Pick, &[String; 3]) -> String,
    ) {
        let mut tensors = Vec::from_iter([0, 8].map(|start| self.gathered(start)));
        for [kind, operands @ ..] in ops {
            let operands = operands.map(|pick| pick.of(&tensors).clone());
            tensors.push(write(self, *kind, &operands));
        }
        for (tensor, start) in tensors.iter().rev().zip([0, 8, 16]) {
            let at = self.fresh();
            self.line(format!("affine.for {at} = 0 to 8 {{"));
            let element = self.define(format!("tensor.extract {tensor}[{at}] : {TENSOR}"));
            self.line(format!("affine.store {element}, %B[{at} + {start}] : memref<24xi32>\n}}"));
        }
    }

    fn gathered(&mut self, start: usize) -> String {
        let load = |at| self.define(format!("affine.load %B[{}] : memref<24xi32>", start + at));
        let elements = Vec::from_iter((0..8).map(load)).join(", ");
        self.define(format!("tensor.from_elements {elements} : {TENSOR}"))
    }

    pub fn tensor_op(&mut self, kind: Pick, [a, b, c]: &[String; 3]) -> String {
        let (from, to) = (kind.0 / 7 % 4, kind.0 / 28 % 4);
        let combined = |op, [a, b, c]: [&str; 3]| {
            format!(
                "linalg.{op} ins({a}, {b} : {TENSOR}, {TENSOR}) outs({c} : {TENSOR}) -> {TENSOR}"
            )
        };
        let op = match kind.0 % 7 {
            0 => format!("linalg.fill ins(%x : i32) outs({a} : {TENSOR}) -> {TENSOR}"),
            1 | 2 => combined(["add", "sub"][from % 2], [a, b, c]),
            3 => {
                let [from, to] =
                    [from, to].map(|at| self.define(format!("arith.constant {at} : index")));
                let element = self.define(format!("tensor.extract {a}[{from}] : {TENSOR}"));
                format!("tensor.insert {element} into {b}[{to}] : {TENSOR}")
            }
            4 => {
                let slice =
                    format!("tensor.extract_slice {a}[{from}] [4] [1] : {TENSOR} to tensor<4xi32>");
                let slice = self.define(slice);
                format!(
                    "tensor.insert_slice {slice} into {b}[{to}] [4] [1] : tensor<4xi32> into {TENSOR}"
                )
            }
            5 => {
                let (less, sum) =
                    (self.define("arith.cmpi slt, %n, %m : index".into()), self.fresh());
                format!(
                    "scf.if {less} -> {TENSOR} {{\n{sum} = {}\nscf.yield {sum} : {TENSOR}\n\
                     }} else {{\nscf.yield {b} : {TENSOR}\n}}",
                    combined("add", [a, b, c])
                )
            }
            _ => {
                let [zero, one] =
                    [0, 1].map(|n| self.define(format!("arith.constant {n} : index")));
                let [at, old, new] = [(); 3].map(|()| self.fresh());
                format!(
                    "scf.for {at} = {zero} to %n step {one} iter_args({old} = {a}) -> {TENSOR} {{\n\
                     {new} = {}\nscf.yield {new} : {TENSOR}\n}}",
                    combined("sub", [b, &old, &old])
                )
            }
        };
        self.define(op)
    }
}
