//! The `linalg` dialect. Every named structured op has a region and indexing maps, so the rule
//! for `generic` serves them all.

use super::{affine::identity, prelude::*};
use api::{AffineMap, AffineNode, AffineOp};

pub const OPS: Table = &[
    ("generic", Rule::Memory(structured)),
    ("index", Rule::Typed(index)),
    ("yield", Rule::Part),
    ("softmax", Rule::Typed(softmax)),
    ("pack", Rule::Speculatable(pack)),
    ("unpack", Rule::Speculatable(unpack)),
];

/// The maps of an array attribute, if they have no symbols.
pub fn indexing_maps(maps: Attribute) -> Option<Vec<AffineMap>> {
    let maps = maps.elements()?.into_iter().map(Attribute::affine_map);
    maps.map(|map| map.filter(|map| map.symbol_count() == 0)).collect()
}

/// The trip count of each loop: the size of the axes that its variable subscripts, which must agree.
pub fn loop_sizes(
    this: &mut Importer,
    maps: &[AffineMap],
    operands: &[Value],
) -> Option<Vec<Expr>> {
    let mut loops: Vec<Option<Expr>> = vec![None; maps.first()?.dim_count()];
    let (mut expected, mut found) = (Vec::new(), Vec::new());
    for (map, operand) in maps.iter().zip(operands) {
        for (subscript, size) in map.results().zip(this.sizes(*operand)) {
            if let Some(dimension) = subscript.dimension() {
                expected.push(loops[dimension].get_or_insert(size.clone()).clone());
                found.push(size);
            }
        }
    }
    this.require_same_sizes(&expected, &found);
    loops.into_iter().collect()
}

/// The subscripts that a map without symbols gives for an iteration.
pub fn subscripts(map: AffineMap, iteration: &[Expr]) -> Option<Vec<Expr>> {
    map.results().map(|expr| evaluate(expr, iteration)).collect()
}

fn evaluate(expr: AffineExpr, iteration: &[Expr]) -> Option<Expr> {
    let (op, left, right) = match expr.node() {
        AffineNode::Constant(constant) => return Some(Expr::constant(constant)),
        AffineNode::Dimension(position) => return Some(iteration[position].clone()),
        AffineNode::Symbol(_) => return None,
        AffineNode::Binary(op, left, right) => (op, left, right),
    };
    let [left, right] = with_stack(|| [left, right].map(|side| evaluate(side, iteration)));
    let (left, right) = (left?, right?);
    Some(match op {
        AffineOp::Add => left + right,
        AffineOp::Mul => left * right,
        _ if right.as_constant()? <= 0 => return None,
        AffineOp::Mod => left.modulo(right),
        AffineOp::FloorDiv => left.floor_div(right),
        AffineOp::CeilDiv => left.ceil_div(right),
    })
}

/// The attributes of named ops that their maps and regions express.
const EXPRESSED: [&str; 7] =
    ["cast", "dilations", "dimensions", "indexing_maps", "kind", "permutation", "strides"];

/// The loop nest that `convert-linalg-to-loops` also makes. Its parallel loops are marked so only
/// if they may race, since any order gives the same otherwise.
fn structured(this: &mut Importer, op: Operation) -> Imported {
    // A vector operand is one element here, not a buffer.
    op.operands().all(|x| !x.ty().is_vector()).then_some(())?;
    let (maps, body) = (indexing_maps(op.indexing_maps()?)?, op.region(0).entry()?);
    let mut operands = this.operands(op);
    let inputs = operands.len().checked_sub(body.terminator()?.operands().len())?;
    let sizes = loop_sizes(this, &maps, &operands)?;
    op.operands().skip(inputs).all(|output| output.ty().is_shaped()).then_some(())?;
    for output in &mut operands[inputs..] {
        *output = this.writable(*output);
    }
    this.account_for(op, &EXPRESSED);
    let parallel = parallel_loops(this, op, maps.get(inputs))?;
    let may_race = may_race(this, op, &operands, inputs, &maps, &parallel);
    let order = |axis| {
        if may_race && parallel.contains(&axis) { Order::Parallel } else { Order::Sequential }
    };
    this.for_each_in(&sizes, order, |this, iteration| {
        let cells =
            maps.iter().map(|map| subscripts(*map, iteration)).collect::<Option<Vec<_>>>()?;
        for (position, argument) in body.arguments().enumerate() {
            if position < inputs || argument.users().next().is_some() {
                let element = this.read(operands[position], &cells[position], argument.ty())?;
                this.bind([argument], &[element]);
            }
        }
        let outer = std::mem::replace(&mut this.iteration, iteration.to_vec());
        let elements = this.inline(op.region(0), &[]);
        this.iteration = outer;
        for (output, cell, element) in izip!(&operands[inputs..], &cells[inputs..], elements?) {
            this.write(*output, cell, element)?;
        }
        Some(())
    })?;
    Some(this.updated(&operands[inputs..]))
}

/// The positions of the parallel loops. In a named op they are those that subscript the output.
fn parallel_loops(
    this: &Importer,
    op: Operation,
    output: Option<&AffineMap>,
) -> Option<Vec<usize>> {
    let Some(kinds) = this.attribute(op, "iterator_types") else {
        return Some(output?.results().filter_map(AffineExpr::dimension).collect());
    };
    let is_parallel = |kind| match keyword(kind)?.as_str() {
        "parallel" => Some(true),
        "reduction" => Some(false),
        _ => None,
    };
    let kinds: Vec<bool> = kinds.elements()?.into_iter().map(is_parallel).collect::<Option<_>>()?;
    Some(kinds.into_iter().positions(|is_parallel| is_parallel).collect())
}

/// Whether two iterations of the parallel loops may use one cell of an output.
fn may_race(
    this: &Importer,
    op: Operation,
    operands: &[Value],
    inputs: usize,
    maps: &[AffineMap],
    parallel: &[usize],
) -> bool {
    let axes = |at: usize| Vec::from_iter(maps[at].results().map(AffineExpr::dimension));
    let is_private = |output: usize| {
        let own = axes(output);
        let is_harmless = |other: usize| {
            let pair = [operands[output], operands[other]];
            let same_cells = pair[0] == pair[1] && axes(other) == own;
            same_cells || this.are_apart(pair, true)
        };
        parallel.iter().all(|axis| own.contains(&Some(*axis))) && (0..maps.len()).all(is_harmless)
    };
    op.children().any(uses_memref) || !(inputs..maps.len()).all(is_private)
}

fn uses_memref(op: Operation) -> bool {
    op.operands().any(|operand| operand.ty().is_mem_ref())
        || op.children().any(|inner| with_stack(|| uses_memref(inner)))
}

fn index(this: &mut Importer, op: Operation) -> Imported {
    let variable = this.iteration.get(this.attribute(op, "dim")?.integer()? as usize)?.clone();
    Some(this.indices(&[variable]))
}

/// The steps that upstream decomposes it into.
fn softmax(this: &mut Importer, op: Operation) -> Imported {
    let (input, output) = (this.operand(op, 0), this.writable(this.operand(op, 1)));
    let (mut sizes, stated) = (this.sizes(input), this.sizes(output));
    this.require_same_sizes(&sizes, &stated);
    let (axis, ty) =
        (this.attribute(op, "dimension")?.integer()? as usize, this.buffer_type(input).element);
    (ty.is_float() && ty == this.buffer_type(output).element).then_some(())?;
    let (length, plain) = ([sizes.remove(axis)], Flags::empty());
    let row = [Range::up_to(length[0].clone())];
    this.for_each(&sizes, |this, point| {
        let cell = |at: &[Expr]| [&point[..axis], at, &point[axis..]].concat();
        let least = identity(this, Op::MaxNumF, ty);
        let most = this.fold(&row, least, &mut |this, at, most| {
            let element = this.load(input, &cell(at));
            Some(this.binary(Op::MaxNumF, plain, element, most))
        })?;
        let power = |this: &mut Importer, at: &[Expr]| {
            let element = this.load(input, &cell(at));
            let exponent = this.binary(Op::SubF, plain, element, most);
            this.scalar(Op::Math(MathFunction::Exp), plain, &[exponent], ty)
        };
        let zero = identity(this, Op::AddF, ty);
        let sum = this.fold(&row, zero, &mut |this, at, sum| {
            let power = power(this, at);
            Some(this.binary(Op::AddF, plain, power, sum))
        })?;
        this.for_each(&length, |this, at| {
            let power = power(this, at);
            let share = this.binary(Op::DivF, plain, power, sum);
            this.store(output, &cell(at), share);
            Some(())
        })
    })?;
    Some(this.updated(&[output]))
}

/// How the axes of a packed tensor come from those of the plain one.
struct Packing {
    /// The plain axis that each outer axis counts along.
    outer: Vec<usize>,
    /// The plain axis of each inner axis, and the size of its tile.
    tiles: Vec<(usize, Expr)>,
}

impl Packing {
    fn of(this: &mut Importer, op: Operation, rank: usize, dynamic: &[Value]) -> Option<Packing> {
        // The form on memrefs has no result.
        (op.results().len() == 1).then_some(())?;
        let axes =
            |name| Some(this.attribute(op, name)?.integers()?.into_iter().map(|at| at as usize));
        let order = axes("outer_dims_perm").filter(|order| order.len() > 0);
        let tiled = axes("inner_dims_pos")?;
        let sizes = this.mixed(op, "static_inner_tiles", dynamic)?;
        sizes.iter().for_each(|size| this.require(size.clone().at_least(1), "the tile is empty"));
        Some(Packing {
            outer: order.map_or_else(|| (0..rank).collect(), Vec::from_iter),
            tiles: tiled.zip(sizes).collect(),
        })
    }

    /// The size of the tiles along a plain axis, if it is tiled.
    fn tile(&self, axis: usize) -> Option<Expr> {
        self.tiles.iter().find(|(tiled, _)| *tiled == axis).map(|(_, size)| size.clone())
    }

    /// Each outer axis as a plain axis, and how far one step along it goes there.
    fn steps(&self) -> impl Iterator<Item = (usize, Expr)> {
        self.outer.iter().map(|&axis| (axis, self.tile(axis).unwrap_or(1.into())))
    }

    /// Requires that `packed` has just enough tiles for `plain`.
    fn require_sizes(&self, this: &mut Importer, plain: &[Expr], packed: &[Expr]) {
        let outer = self.steps().map(|(axis, step)| plain[axis].clone().ceil_div(step));
        let expected = Vec::from_iter(outer.chain(self.tiles.iter().map(|(_, size)| size.clone())));
        this.require_same_sizes(&expected, packed);
    }

    /// Requires that `packed` has at least enough tiles for `plain`. The rest is dropped.
    fn require_room(&self, this: &mut Importer, plain: &[Expr], packed: &[Expr]) {
        let (outer, inner) = packed.split_at(self.outer.len());
        let has_room = izip!(&self.outer, outer).map(|(&axis, count)| match self.tile(axis) {
            Some(size) => (count.clone() * size).at_least(plain[axis].clone()),
            None => count.clone().equals(plain[axis].clone()),
        });
        this.require(Cond::all(has_room), "the shapes do not agree");
        let tiles = Vec::from_iter(self.tiles.iter().map(|(_, size)| size.clone()));
        this.require_same_sizes(&tiles, inner);
    }

    fn to_plain(&self, packed: &[Expr]) -> Vec<Expr> {
        let (outer, inner) = packed.split_at(self.outer.len());
        let mut plain = outer.to_vec();
        self.steps().zip(outer).for_each(|((axis, step), at)| plain[axis] = at.clone() * step);
        for ((axis, _), at) in self.tiles.iter().zip(inner) {
            plain[*axis] = plain[*axis].clone() + at.clone();
        }
        plain
    }

    fn to_packed(&self, plain: &[Expr]) -> Vec<Expr> {
        let outer = self.steps().map(|(axis, step)| plain[axis].clone().floor_div(step));
        let inner = self.tiles.iter().map(|(axis, size)| plain[*axis].clone().modulo(size.clone()));
        outer.chain(inner).collect()
    }
}

fn pack(this: &mut Importer, op: Operation) -> Imported {
    let [source, destination, padding, tiles] = this.segments(op)?;
    let (plain, packed) = (this.sizes(source[0]), this.sizes(destination[0]));
    let packing = Packing::of(this, op, plain.len(), &tiles)?;
    packing.require_sizes(this, &plain, &packed);
    this.tabulate(op, &packed, |this, point| {
        let at = packing.to_plain(point);
        // Without a padding value, a tile that is not full is undefined.
        let inside = if padding.is_empty() { true.into() } else { within(&at, &plain) };
        this.load_or(inside, source[0], &at, |_| padding.first().copied())
    })
}

fn unpack(this: &mut Importer, op: Operation) -> Imported {
    let operands = this.operands(op);
    let (packed, plain) = (this.sizes(operands[0]), this.sizes(operands[1]));
    let packing = Packing::of(this, op, plain.len(), &operands[2..])?;
    packing.require_room(this, &plain, &packed);
    Some(vec![this.view(op, &plain, |point| packing.to_packed(point))])
}
