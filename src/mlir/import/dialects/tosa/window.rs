//! Products of matrices, convolutions and pools.

use super::{number::*, operands::*, *};

/// A sum of products of the first two operands, each less its zero point.
struct Dot {
    factors: [Value; 2],
    zero_points: [Value; 2],
    accumulator: Scalar,
    result: Scalar,
}

/// The cells of the two factors of one product, and whether the first is no padding.
type Factors = (Cond, [Vec<Expr>; 2]);

impl Dot {
    fn of(this: &mut Importer, op: Operation) -> Option<Dot> {
        on_numbers(this, op)?;
        // It only chooses between two bounds on the error.
        this.account_for(op, &["local_bound"]);
        let (result, count) = (this.result_element(op)?, op.operands().len());
        let zero_points = [count - 2, count - 1].map(|position| zero_point(this, op, position));
        let is_typed = |at: usize| this.scalar_type(zero_points[at]) == element_of(this, op, at);
        (is_typed(0) && is_typed(1)).then_some(())?;
        let accumulator = accumulator(this, op).filter(|ty| ty.is_float() || *ty == result)?;
        Some(Dot {
            factors: [0, 1].map(|at| this.operand(op, at)),
            zero_points,
            accumulator,
            result,
        })
    }

    /// The sum over a box, and a bias. A product with padding counts, as TOSA lets it.
    fn sum(
        &self,
        this: &mut Importer,
        sizes: &[Expr],
        bias: Option<Value>,
        locate: impl Fn(&[Expr]) -> Factors,
    ) -> Option<Value> {
        let ty = self.accumulator;
        // Floats may be added in any order. That of integers decides where they overflow.
        let (first, last) = if ty.is_float() { (bias, None) } else { (None, bias) };
        let start = match first {
            Some(bias) => convert(this, bias, ty, Flags::UNSETTLED)?,
            None => this.integer(0, ty),
        };
        let mut sum = this.fold(&ranges(sizes), start, &mut |this, at, sum| {
            let (is_inside, cells) = locate(at);
            let padding = |_: &mut Importer| Some(self.zero_points[0]);
            let left = this.load_or(is_inside, self.factors[0], &cells[0], padding)?;
            let right = this.load(self.factors[1], &cells[1]);
            let left = centered(this, left, self.zero_points[0], ty)?;
            let right = centered(this, right, self.zero_points[1], ty)?;
            // The specification bounds the error in units of the result, whatever the accumulator.
            let product = match ty.width() > self.result.width() {
                true => this.binary(Op::MulF, Flags::UNSETTLED | Flags::COARSE, left, right),
                false => term(this, left, right),
            };
            Some(accumulate(this, sum, product))
        })?;
        if let Some(bias) = last {
            let bias = widen(this, bias, ty)?;
            sum = accumulate(this, sum, bias);
        }
        convert(this, sum, self.result, Flags::UNSETTLED)
    }
}

/// How a kernel moves along one spatial axis.
struct Slide {
    input: Expr,
    kernel: Expr,
    output: Expr,
    stride: i128,
    dilation: i128,
    padding: [i128; 2],
}

impl Slide {
    /// One for each spatial axis of an input, which lie between its batch and its channels.
    fn all(
        this: &mut Importer,
        op: Operation,
        input: &[Expr],
        kernel: &[Expr],
    ) -> Option<Vec<Slide>> {
        let (pads, strides) = (numbers(this, op, "pad")?, numbers(this, op, "stride")?);
        let dilations = numbers(this, op, "dilation").unwrap_or(vec![1; kernel.len()]);
        let is_positive = strides.iter().chain(&dilations).all(|step| *step > 0);
        (is_positive && pads.iter().all(|pad| *pad >= 0)).then_some(())?;
        let axes = izip!(&input[1..], kernel, strides, dilations, pads.into_iter().tuples());
        let slides = axes.map(|(input, kernel, stride, dilation, (before, after))| {
            let travel = input.clone() - 1 + before + after - (kernel.clone() - 1) * dilation;
            let is_whole = travel.clone().modulo(stride.into()).equals(0);
            this.require(
                Cond::all([travel.clone().at_least(0), is_whole]),
                "the shapes do not agree",
            );
            let (input, kernel, output) =
                (input.clone(), kernel.clone(), travel.floor_div(stride.into()) + 1);
            Slide { input, kernel, output, stride, dilation, padding: [before, after] }
        });
        Some(slides.collect())
    }

    /// The position in the input that a step of the kernel sees.
    fn locate(&self, output: &Expr, step: &Expr) -> Expr {
        output.clone() * self.stride + step.clone() * self.dilation - self.padding[0]
    }

    /// How many steps of a kernel without dilation see no padding.
    fn overlap(&self, output: &Expr) -> Expr {
        let start = self.locate(output, &0.into());
        match self.padding {
            [0, 0] => self.kernel.clone(),
            _ => {
                (start.clone() + self.kernel.clone()).minimum(self.input.clone())
                    - start.maximum(0.into())
            }
        }
    }
}

/// The cell of the input that some steps of the kernel see for a cell of the output, and whether
/// that is no padding.
fn seen(slides: &[Slide], point: &[Expr], steps: &[Expr], channel: &Expr) -> (Cond, Vec<Expr>) {
    let cell = Vec::from_iter(
        izip!(slides, &point[1..], steps).map(|(slide, at, step)| slide.locate(at, step)),
    );
    let padded = izip!(slides, &cell).filter(|(slide, _)| slide.padding != [0, 0]);
    let is_inside = Cond::all(padded.map(|(slide, at)| at.clone().within(slide.input.clone())));
    (is_inside, framed(&point[0], cell, channel))
}

/// A batch, the spatial axes and a channel.
fn framed(batch: &Expr, spatial: impl IntoIterator<Item = Expr>, channel: &Expr) -> Vec<Expr> {
    [batch.clone()].into_iter().chain(spatial).chain([channel.clone()]).collect()
}

fn output_sizes(slides: &[Slide], batch: &Expr, channels: &Expr) -> Vec<Expr> {
    framed(batch, slides.iter().map(|slide| slide.output.clone()), channels)
}

fn ranges(sizes: &[Expr]) -> Vec<Range> {
    sizes.iter().cloned().map(Range::up_to).collect()
}

fn accumulator(this: &Importer, op: Operation) -> Option<Scalar> {
    this.attribute(op, "acc_type").map_or(this.result_element(op), |ty| ty.as_type()?.scalar())
}

pub fn matmul(this: &mut Importer, op: Operation) -> Imported {
    let (dot, [a, b]) = (Dot::of(this, op)?, [0, 1].map(|position| sizes_of(this, op, position)));
    this.require_same_sizes(&[a[0].clone(), a[2].clone()], &b[..2]);
    this.tabulate(op, &[&a[..2], &b[2..]].concat(), |this, point| {
        dot.sum(this, &a[2..], None, |at| {
            (true.into(), [[&point[..2], at].concat(), [&point[..1], at, &point[2..]].concat()])
        })
    })
}

/// Makes each cell of the result of a convolution from a sum over a box and its channel's bias.
fn convolve(
    this: &mut Importer,
    op: Operation,
    [sizes, steps]: [&[Expr]; 2],
    locate: impl Fn(&[Expr], &[Expr]) -> Factors,
) -> Imported {
    let (dot, biases) = (Dot::of(this, op)?, sizes_of(this, op, 2).pop()?);
    let is_shared = biases.clone().equals(1);
    let agrees = Cond::any([is_shared.clone(), biases.equals(sizes.last()?.clone())]);
    this.require(agrees, "the shapes do not agree");
    this.tabulate(op, sizes, |this, point| {
        let channel = Expr::select(is_shared.clone(), 0.into(), point.last()?.clone());
        let bias = this.load(this.operand(op, 2), &[channel]);
        dot.sum(this, steps, Some(bias), |at| locate(point, at))
    })
}

/// The weights have an output channel, the axes of the kernel and an input channel.
pub fn convolution(this: &mut Importer, op: Operation) -> Imported {
    let [input, weights] = [0, 1].map(|position| sizes_of(this, op, position));
    let last = input.len() - 1;
    this.require_same_sizes(&input[last..], &weights[last..]);
    let slides = Slide::all(this, op, &input, &weights[1..last])?;
    let sizes = output_sizes(&slides, &input[0], &weights[0]);
    convolve(this, op, [&sizes, &weights[1..]], |point, at| {
        let (is_inside, cell) = seen(&slides, point, at, &at[last - 1]);
        (is_inside, [cell, [&point[last..], at].concat()])
    })
}

/// The weights have the axes of the kernel, an input channel, and the outputs that each gives.
pub fn depthwise_convolution(this: &mut Importer, op: Operation) -> Imported {
    let [input, weights] = [0, 1].map(|position| sizes_of(this, op, position));
    this.require_same_sizes(&input[3..], &weights[2..3]);
    let slides = Slide::all(this, op, &input, &weights[..2])?;
    let sizes = output_sizes(&slides, &input[0], &product(&weights[2..]));
    convolve(this, op, [&sizes, &weights[..2]], |point, at| {
        let channels = delinearize(point[3].clone(), &weights[2..]);
        let (is_inside, cell) = seen(&slides, point, at, &channels[0]);
        (is_inside, [cell, [at, &channels].concat()])
    })
}

/// The stride spreads the input out, and the kernel runs backward.
pub fn transposed_convolution(this: &mut Importer, op: Operation) -> Imported {
    let [input, weights] = [0, 1].map(|position| sizes_of(this, op, position));
    this.require_same_sizes(&input[3..], &weights[3..]);
    let (pads, strides) = (numbers(this, op, "out_pad")?, numbers(this, op, "stride")?);
    strides.iter().all(|stride| *stride > 0).then_some(())?;
    let overlaps =
        pads.iter().enumerate().map(|(at, pad)| weights[1 + at / 2].clone().at_least(1 - pad));
    this.require(Cond::all(overlaps), "the shapes do not agree");
    let spatial = (0..2).map(|axis| {
        let span = (input[1 + axis].clone() - 1) * strides[axis] + weights[1 + axis].clone();
        span + pads[2 * axis] + pads[2 * axis + 1]
    });
    let sizes = framed(&input[0], spatial, &weights[0]);
    convolve(this, op, [&sizes, &weights[1..]], |point, at| {
        let spread = [0, 1].map(|axis| point[1 + axis].clone() - pads[2 * axis] - at[axis].clone());
        let cell = [0, 1].map(|axis| spread[axis].clone().floor_div(strides[axis].into()));
        let hits = [0, 1].map(|axis| spread[axis].clone().modulo(strides[axis].into()).equals(0));
        let is_inside = Cond::all([within(&cell, &input[1..]), Cond::all(hits)]);
        (is_inside, [framed(&point[0], cell, &at[2]), [&point[3..], at].concat()])
    })
}

/// Makes each cell of the result of a pool. `step` takes the state and an element, which is
/// `padding` outside the input. `finish` takes the last state and the sizes of the window
/// without its padding.
fn pool(
    this: &mut Importer,
    op: Operation,
    [initial, padding]: [Value; 2],
    step: impl Fn(&mut Importer, Value, Value) -> Option<Value>,
    finish: impl Fn(&mut Importer, Value, [Expr; 2]) -> Option<Value>,
) -> Imported {
    (this.result_element(op)? == element_of(this, op, 0)).then_some(())?;
    let kernel = Vec::from_iter(numbers(this, op, "kernel")?.into_iter().map(Expr::from));
    let input = sizes_of(this, op, 0);
    let slides = Slide::all(this, op, &input, &kernel)?;
    let overlaps = slides
        .iter()
        .flat_map(|slide| slide.padding.map(|pad| slide.kernel.clone().at_least(pad + 1)));
    this.require(Cond::all(overlaps), "the shapes do not agree");
    this.tabulate(op, &output_sizes(&slides, &input[0], &input[3]), |this, point| {
        let last = this.fold(&ranges(&kernel), initial, &mut |this, at, state| {
            let (is_inside, cell) = seen(&slides, point, at, &point[3]);
            let element = this.load_or(is_inside, this.operand(op, 0), &cell, |_| Some(padding))?;
            step(this, state, element)
        })?;
        finish(this, last, [0, 1].map(|axis| slides[axis].overlap(&point[1 + axis])))
    })
}

pub fn max_pool(this: &mut Importer, op: Operation) -> Imported {
    on_numbers(this, op)?;
    let (scalar, ty) = (extremum_of(this, op, Op::MaxS)?, element_of(this, op, 0));
    let least = this.constant(scalar.identity(ty)?, ty);
    let step = |this: &mut Importer, best, x| Some(extreme(this, scalar, best, x));
    pool(this, op, [least; 2], step, |_, best, _| Some(best))
}

pub fn average_pool(this: &mut Importer, op: Operation) -> Imported {
    const I32: Scalar = Scalar::Int(32);
    on_numbers(this, op)?;
    let ty = element_of(this, op, 0);
    let wide = accumulator(this, op).filter(|wide| wide.is_float() || *wide == I32)?;
    let (points, zero) = ([1, 2].map(|at| zero_point(this, op, at)), this.integer(0, wide));
    // With this bound no count and no sum of integers overflows, in whatever order.
    let area = numbers(this, op, "kernel")?.into_iter().product::<i128>();
    let room = if ty.is_float() { 31 } else { 31u32.checked_sub(ty.width())? };
    (this.scalar_type(points[0]) == ty && area < 1 << room).then_some(())?;
    let step = |this: &mut Importer, sum, x| {
        let term = widen(this, x, wide)?;
        Some(if ty.is_float() {
            accumulate(this, sum, term)
        } else {
            plain(this, Op::Add, sum, term)
        })
    };
    let padding = this.integer(0, ty);
    pool(this, op, [zero, padding], step, |this, sum, window| {
        let [height, width] = window.map(|size| this.materialize(&size, Scalar::Index));
        let count = plain(this, Op::Mul, height, width);
        let count = this.resize(count, Op::ExtS, I32);
        if ty.is_float() {
            let count = this.scalar(Op::SToF, Flags::empty(), &[count], wide);
            let mean = this.binary(Op::DivF, Flags::ARCP, sum, count);
            return convert(this, mean, ty, Flags::UNSETTLED);
        }
        let point = widen(this, points[0], wide)?;
        let excess = plain(this, Op::Mul, count, point);
        let sum = plain(this, Op::Sub, sum, excess);
        let [multiplier, shift] = quantized::reciprocal(this, count);
        let mean = quantized::scale_in_range(this, [sum, multiplier, shift], false);
        let point = widen(this, points[1], wide)?;
        let moved = checked(this, Op::Add, mean, point);
        Some(saturate(this, moved, limits(ty), ty))
    })
}
