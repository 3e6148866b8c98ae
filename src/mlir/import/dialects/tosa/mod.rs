//! The `tosa` dialect, as the TOSA specification defines it. `docs/tosa.md` says what is taken for
//! a freedom, and where the dialect goes beyond the specification.

mod cast;
mod control;
mod elementwise;
mod fourier;
mod layout;
mod number;
mod operands;
mod quantized;
mod reduce;
mod resize;
mod window;

use super::prelude::*;
use Rule::Speculatable as Pure;
use elementwise::{bitwise, comparison, float, shift};

pub const OPS: Table = &[
    ("const", Rule::Typed(layout::constant)),
    ("const_shape", Rule::Typed(layout::constant)),
    ("identity", Pure(shaped::cast)),
    ("concat", Pure(layout::concat)),
    ("pad", Pure(layout::pad)),
    ("reshape", Pure(layout::reshape)),
    ("reverse", Pure(layout::reverse)),
    ("slice", Pure(layout::slice)),
    ("tile", Pure(layout::tile)),
    ("transpose", Pure(layout::transpose)),
    ("gather", Pure(layout::gather)),
    ("scatter", Pure(layout::scatter)),
    ("add", Pure(|this, op| elementwise::sum(this, op, Op::Add))),
    ("sub", Pure(|this, op| elementwise::sum(this, op, Op::Sub))),
    ("mul", Pure(elementwise::mul)),
    ("intdiv", Pure(elementwise::intdiv)),
    ("abs", Pure(elementwise::abs)),
    ("negate", Pure(elementwise::negate)),
    ("maximum", Pure(|this, op| elementwise::extremum(this, op, Op::MaxS))),
    ("minimum", Pure(|this, op| elementwise::extremum(this, op, Op::MinS))),
    ("clamp", Pure(elementwise::clamp)),
    ("select", Pure(|this, op| bitwise(this, op, Op::Select))),
    ("equal", Pure(|this, op| comparison(this, op, IntPredicate::Eq, "="))),
    ("greater", Pure(|this, op| comparison(this, op, IntPredicate::Sgt, ">"))),
    ("greater_equal", Pure(|this, op| comparison(this, op, IntPredicate::Sge, ">="))),
    ("bitwise_and", Pure(|this, op| bitwise(this, op, Op::And))),
    ("bitwise_or", Pure(|this, op| bitwise(this, op, Op::Or))),
    ("bitwise_xor", Pure(|this, op| bitwise(this, op, Op::Xor))),
    ("bitwise_not", Pure(elementwise::not)),
    ("logical_and", Pure(|this, op| bitwise(this, op, Op::And))),
    ("logical_or", Pure(|this, op| bitwise(this, op, Op::Or))),
    ("logical_xor", Pure(|this, op| bitwise(this, op, Op::Xor))),
    ("logical_not", Pure(elementwise::not)),
    ("clz", Pure(|this, op| bitwise(this, op, Op::Ctlz))),
    ("logical_left_shift", Pure(|this, op| shift(this, op, Op::Shl))),
    ("logical_right_shift", Pure(|this, op| shift(this, op, Op::ShrU))),
    ("arithmetic_right_shift", Pure(|this, op| shift(this, op, Op::ShrS))),
    ("ceil", Pure(|this, op| float(this, op, Op::Round(Rounding::Up)))),
    ("floor", Pure(|this, op| float(this, op, Op::Round(Rounding::Down)))),
    ("cos", Pure(|this, op| float(this, op, Op::Math(MathFunction::Cos)))),
    ("erf", Pure(|this, op| float(this, op, Op::Math(MathFunction::Erf)))),
    ("exp", Pure(|this, op| float(this, op, Op::Math(MathFunction::Exp)))),
    ("log", Pure(|this, op| float(this, op, Op::Math(MathFunction::Log)))),
    ("rsqrt", Pure(|this, op| float(this, op, Op::Math(MathFunction::Rsqrt)))),
    ("sin", Pure(|this, op| float(this, op, Op::Math(MathFunction::Sin)))),
    ("tanh", Pure(|this, op| float(this, op, Op::Math(MathFunction::Tanh)))),
    ("pow", Pure(elementwise::pow)),
    ("reciprocal", Pure(elementwise::reciprocal)),
    ("sigmoid", Pure(elementwise::sigmoid)),
    ("cast", Pure(cast::cast)),
    ("apply_scale", Rule::Lanes(quantized::apply_scale)),
    ("rescale", Pure(quantized::rescale)),
    ("table", Pure(quantized::table)),
    ("reduce_all", Pure(|this, op| reduce::truths(this, op, Op::And))),
    ("reduce_any", Pure(|this, op| reduce::truths(this, op, Op::Or))),
    ("reduce_max", Pure(|this, op| reduce::extremum(this, op, Op::MaxS))),
    ("reduce_min", Pure(|this, op| reduce::extremum(this, op, Op::MinS))),
    ("reduce_product", Pure(reduce::product)),
    ("reduce_sum", Pure(reduce::sum)),
    ("argmax", Pure(reduce::argmax)),
    ("matmul", Pure(window::matmul)),
    ("conv2d", Pure(window::convolution)),
    ("conv3d", Pure(window::convolution)),
    ("depthwise_conv2d", Pure(window::depthwise_convolution)),
    ("transpose_conv2d", Pure(window::transposed_convolution)),
    ("avg_pool2d", Pure(window::average_pool)),
    ("max_pool2d", Pure(window::max_pool)),
    ("resize", Pure(resize::resize)),
    ("fft2d", Pure(fourier::transform)),
    ("rfft2d", Pure(fourier::transform)),
    ("cond_if", Rule::Typed(control::cond_if)),
    ("while_loop", Rule::Typed(control::while_loop)),
    ("yield", Rule::Part),
];
