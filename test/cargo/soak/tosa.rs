//! Writes tosa ops. An overflow is undefined there, so what is added up is first made small.

use crate::{program::Pick, tensors::TENSOR, write::Writer};
use itertools::Itertools;

/// A value and its type.
type Typed = (String, String);

const ROW: &str = "8xi32";
const IMAGE: &str = "1x4x2x1";

impl Writer {
    pub fn tosa_op(&mut self, kind: Pick, operands: &[String; 3]) -> String {
        let [a, b, c] = operands.clone().map(|name| (name, TENSOR.to_owned()));
        let (choice, amount) = (kind.0 / 11 % 4, kind.0 / 44 % 3 + 1);
        let result = match kind.0 % 11 {
            0 => {
                let name = ["maximum", "minimum", "bitwise_xor", "bitwise_and"][choice];
                self.tosa(name, &[&a, &b], "", ROW)
            }
            1 => {
                let [a, b] = [a, b].map(|it| self.small(&it));
                self.tosa(["add", "sub"][choice % 2], &[&a, &b], "", ROW)
            }
            2 => {
                let shift = self.splat(0, "1xi8");
                self.tosa("mul", &[&a, &b, &shift], "", ROW)
            }
            3 => {
                let test = ["greater", "greater_equal", "equal"][choice % 3];
                let cond = self.tosa(test, &[&a, &b], "", "8xi1");
                self.tosa("select", &[&cond, &b, &c], "", ROW)
            }
            4 => {
                let grid = self.reshaped(&a, "2x4xi32");
                let turned =
                    self.tosa("transpose", &[&grid], "perms = array<i32: 1, 0>", "4x2xi32");
                self.tosa("reverse", &[&turned], &format!("axis = {} : i32", choice % 2), "4x2xi32")
            }
            5 => {
                let [start, size, margins] =
                    [vec![choice], vec![4], vec![amount, 4 - amount]].map(|it| self.shape(&it));
                let [a, b] =
                    [a, b].map(|it| self.tosa("slice", &[&it, &start, &size], "", "4xi32"));
                let padding = self.splat(7, "1xi32");
                match choice % 2 {
                    0 => self.tosa("concat", &[&a, &b], "axis = 0 : i32", ROW),
                    _ => self.tosa("pad", &[&a, &margins, &padding], "", ROW),
                }
            }
            6 => {
                let small = self.small(&a);
                let [a, b] = [small, b].map(|it| self.reshaped(&it, "2x4xi32"));
                let name = ["reduce_sum", "reduce_max", "reduce_min"][amount - 1];
                let (axis, ty) = [(0, "1x4xi32"), (1, "2x1xi32")][choice % 2];
                let reduced = self.tosa(name, &[&a], &format!("axis = {axis} : i32"), ty);
                self.tosa("bitwise_xor", &[&b, &reduced], "", "2x4xi32")
            }
            7 => {
                let (a, b) = (self.bytes(&a, "2x4x1"), self.bytes(&b, "2x1x4"));
                let (x, y) = (self.splat(choice, "1xi8"), self.splat(amount, "1xi8"));
                let products = self.tosa("matmul", &[&b, &a, &x, &y], "", "2x1x1xi32");
                let c = self.reshaped(&c, "2x1x4xi32");
                self.tosa("bitwise_xor", &[&c, &products], "", "2x1x4xi32")
            }
            8 => {
                let (image, weights) = (self.bytes(&a, IMAGE), self.bytes(&b, "2x2x2x1"));
                let (bias, x) = (self.splat(amount, "2xi32"), self.splat(choice, "1xi8"));
                let attributes = format!(
                    "acc_type = i32, pad = array<i64: {}, {}, 0, 0>, stride = array<i64: 1, 1>, \
                     dilation = array<i64: 1, 1>",
                    choice % 2,
                    1 - choice % 2
                );
                self.tosa("conv2d", &[&image, &weights, &bias, &x, &x], &attributes, "1x4x1x2xi32")
            }
            9 => {
                let (image, ty) = (self.bytes(&a, IMAGE), format!("{IMAGE}xi8"));
                let window = "kernel = array<i64: 2, 2>, pad = array<i64: 1, 0, 0, 1>, \
                              stride = array<i64: 1, 1>";
                let pooled = self.tosa("max_pool2d", &[&image], window, &ty);
                self.tosa("cast", &[&pooled], "", &format!("{IMAGE}xi32"))
            }
            _ => {
                let (a, multiplier) = (self.small(&a), self.splat(1_518_500_250, "1xi32"));
                let (shift, zero) = (self.splat(30 + amount, "1xi8"), self.splat(0, "1xi32"));
                let attributes = format!(
                    "scale32 = true, rounding_mode = {}_ROUND, per_channel = false, \
                     input_unsigned = false, output_unsigned = false",
                    ["SINGLE", "DOUBLE"][choice % 2]
                );
                self.tosa("rescale", &[&a, &multiplier, &shift, &zero, &zero], &attributes, ROW)
            }
        };
        self.reshaped(&result, ROW).0
    }

    /// `ty` is what stands in the brackets of the result's type.
    fn tosa(&mut self, name: &str, operands: &[&Typed], attributes: &str, ty: &str) -> Typed {
        let names = operands.iter().map(|(name, _)| name).join(", ");
        let (types, ty) = (operands.iter().map(|(_, ty)| ty).join(", "), format!("tensor<{ty}>"));
        (self.define(format!("tosa.{name} {names} {{{attributes}}} : ({types}) -> {ty}")), ty)
    }

    fn splat(&mut self, value: usize, ty: &str) -> Typed {
        let ty = format!("tensor<{ty}>");
        (
            self.define(format!(
                "\"tosa.const\"() {{values = dense<{value}> : {ty}}} : () -> {ty}"
            )),
            ty,
        )
    }

    fn shape(&mut self, sizes: &[usize]) -> Typed {
        let ty = format!("!tosa.shape<{}>", sizes.len());
        let values = format!("dense<{sizes:?}> : tensor<{}xindex>", sizes.len());
        (self.define(format!("tosa.const_shape {{values = {values}}} : () -> {ty}")), ty)
    }

    fn reshaped(&mut self, tensor: &Typed, ty: &str) -> Typed {
        if tensor.1 == format!("tensor<{ty}>") {
            return tensor.clone();
        }
        let shape = self.shape(&ty.split('x').flat_map(str::parse).collect_vec());
        self.tosa("reshape", &[tensor, &shape], "", ty)
    }

    fn small(&mut self, row: &Typed) -> Typed {
        self.tosa("clamp", &[row], "min_val = -1000 : i32, max_val = 1000 : i32", ROW)
    }

    fn bytes(&mut self, row: &Typed, sizes: &str) -> Typed {
        let bytes = self.tosa("cast", &[row], "", "8xi8");
        self.reshaped(&bytes, &format!("{sizes}xi8"))
    }
}
