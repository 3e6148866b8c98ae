//! Builds the graph of a function, with its calls inlined.

use super::{
    Access, AccessKind, Aliasing, Member, Memory, Node, NodeId, NodeKind, Outside, Time, TooLong,
};
use crate::{
    ir::{
        Block, Contents, Effects, Function, Kind, Library, MAX_STATEMENTS, Module, Name, Origin,
        Promised, Share, Sharing, Statement, Storage, Value,
    },
    limits::{checkpoint, with_stack},
};
use rustc_hash::FxHashMap;

/// Stands for all that external code may have seen.
const EXPOSED: NodeId = 0;

/// A scalar has no node.
type Nodes = Vec<Option<NodeId>>;

struct Walk<'a> {
    graph: Aliasing<'a>,
    module: &'a Module,
    globals: FxHashMap<&'a Name, NodeId>,
    /// The memory that is there after the function: its inputs, and constants.
    lasting: Vec<NodeId>,
    callers: Vec<&'a Name>,
    within: Option<usize>,
    /// Ticks for each statement, access and loop.
    clock: Time,
}

/// One call of a function.
struct Inlined<'a> {
    function: &'a Function,
    nodes: FxHashMap<Value, NodeId>,
    stack: Vec<(NodeId, &'a Origin)>,
}

pub fn analyze<'a>(function: &'a Function, module: &'a Module) -> Result<Aliasing<'a>, TooLong> {
    let nodes = vec![Node { kind: NodeKind::Unknown, from: Vec::new() }];
    let (accesses, shared, loops, unaliased, apart) = Default::default();
    let mut walk = Walk {
        graph: Aliasing { nodes, accesses, shared, loops, unaliased, apart },
        module,
        globals: FxHashMap::default(),
        lasting: Vec::new(),
        callers: Vec::new(),
        within: None,
        clock: 0,
    };
    let argument = |(position, &value): (usize, &Value)| {
        let ty = function.type_of(value);
        // A type without semantics may be that of a memref or a pointer.
        let by_value = ty.is_value_buffer();
        ty.scalar().is_none().then(|| walk.input(Outside::Argument(position), by_value))
    };
    let arguments = function.body.parameters.iter().enumerate().map(argument).collect();
    module.unnamed_global.iter().for_each(|name| _ = walk.global(name));
    let results = walk.function(function, arguments)?;
    for &result in results.iter().flatten() {
        walk.access(result, AccessKind::Return, &function.origin);
    }
    for node in results.into_iter().flatten().chain(std::mem::take(&mut walk.lasting)) {
        walk.access(node, AccessKind::Outlive, &function.origin);
    }
    Ok(walk.graph)
}

impl<'a> Walk<'a> {
    fn function(&mut self, function: &'a Function, arguments: Nodes) -> Result<Nodes, TooLong> {
        let mut frame = Inlined { function, nodes: FxHashMap::default(), stack: Vec::new() };
        self.callers.push(&function.name);
        let results = self.block(&mut frame, &function.body, arguments)?;
        self.callers.pop();
        frame.stack.iter().for_each(|&(node, origin)| self.access(node, AccessKind::Free, origin));
        let node = |value: &Value| frame.nodes.get(value).copied();
        self.graph.unaliased.extend(function.promises.unaliased.iter().filter_map(node));
        let is_outermost = self.callers.is_empty();
        if is_outermost {
            self.graph.unaliased.extend(function.promises.noalias.iter().filter_map(node));
        }
        for group in &function.promises.apart {
            let members = group.iter().filter_map(|Promised { memref, origin, binds_inputs }| {
                Some(Member { node: node(memref)?, origin, binds: *binds_inputs && is_outermost })
            });
            self.graph.apart.push(members.collect());
        }
        Ok(results)
    }

    fn block(
        &mut self,
        frame: &mut Inlined<'a>,
        block: &'a Block,
        arguments: Nodes,
    ) -> Result<Nodes, TooLong> {
        frame.define(&block.parameters, arguments);
        self.clock += 1 + block.statements.len();
        if self.clock > 2 * MAX_STATEMENTS {
            return Err(TooLong);
        }
        for statement in &block.statements {
            checkpoint();
            let results = with_stack(|| self.statement(frame, statement))?;
            frame.define(&statement.results, results);
        }
        Ok(frame.all(&block.yields))
    }

    fn statement(
        &mut self,
        frame: &mut Inlined<'a>,
        statement: &'a Statement,
    ) -> Result<Nodes, TooLong> {
        let origin = &statement.origin;
        let mut access = |buffer: &Value, kind| {
            self.access(frame.nodes[buffer], kind, origin);
            Nodes::new()
        };
        Ok(match &statement.kind {
            Kind::Load { buffer, .. } => access(buffer, AccessKind::Read),
            Kind::Store { buffer, .. } => access(buffer, AccessKind::Write),
            Kind::Free { buffer, .. } => access(buffer, AccessKind::Free),
            Kind::Alloc { storage, contents, .. } => {
                if let Contents::CopyOf(original) = contents {
                    access(original, AccessKind::Read);
                }
                let node = self.memory(None, *storage == Storage::Value, None);
                frame.stack.extend((*storage == Storage::Stack).then_some((node, origin)));
                self.lasting.extend(matches!(contents, Contents::Dense(_)).then_some(node));
                vec![Some(match (contents, storage) {
                    (Contents::CopyOf(original), Storage::Value) if frame.is_value(*original) => {
                        self.node(NodeKind::Choice, vec![node, frame.nodes[original]])
                    }
                    _ => node,
                })]
            }
            Kind::Global(name) => vec![Some(self.global(name))],
            Kind::View(view) if view.read_only => {
                vec![Some(self.node(NodeKind::ReadOnly, vec![frame.nodes[&view.source]]))]
            }
            Kind::View(view) => frame.all(&[view.source]),
            Kind::Share(share) => {
                self.share(frame, share, origin);
                Nodes::new()
            }
            Kind::If { then, otherwise, .. } => {
                let then = self.block(frame, then, Nodes::new())?;
                let arms = then.into_iter().zip(self.block(frame, otherwise, Nodes::new())?);
                arms.map(|(a, b)| Some(self.node(NodeKind::Choice, vec![a?, b?]))).collect()
            }
            Kind::For(counted) => self.repeat(frame.all(&counted.initial), |this, carried| {
                this.block(frame, &counted.body, [vec![None], carried].concat())
            })?,
            Kind::While(open) => {
                let mut passed = Nodes::new();
                self.repeat(frame.all(&open.initial), |this, carried| {
                    passed = this.block(frame, &open.before, carried)?;
                    this.block(frame, &open.after, passed.clone())
                })?;
                passed
            }
            Kind::Call { callee, arguments, library } => match self.module.functions.get(callee) {
                Some(function) if !self.callers.contains(&callee) => {
                    self.function(function, frame.all(arguments))?
                }
                Some(_) => self.unknown(frame, statement, arguments, Effects::Any),
                None => {
                    let only_reads = matches!(library, Some(Library::Math | Library::Observes));
                    let effects = if only_reads { Effects::Prints } else { Effects::Any };
                    self.unknown(frame, statement, arguments, effects)
                }
            },
            Kind::Opaque(opaque) => {
                self.unknown(frame, statement, &opaque.operands, opaque.effects)
            }
            _ => Nodes::new(),
        })
    }

    /// A loop, given how to walk one iteration. Gives what it carries.
    fn repeat(
        &mut self,
        initial: Nodes,
        iteration: impl FnOnce(&mut Self, Nodes) -> Result<Nodes, TooLong>,
    ) -> Result<Nodes, TooLong> {
        let carry = |node: Option<NodeId>| Some(self.node(NodeKind::Choice, vec![node?]));
        let carried: Nodes = initial.into_iter().map(carry).collect();
        let (before, outer) = (self.clock, self.within);
        self.clock += 1;
        self.within = Some(self.graph.loops.len());
        self.graph.loops.push((self.clock, outer));
        let next = iteration(self, carried.clone())?;
        self.within = outer;
        for (&parameter, &next) in carried.iter().flatten().zip(next.iter().flatten()) {
            self.graph.nodes[parameter].from.push(next);
        }
        // What one iteration hands to the next is there for all of that.
        for node in self.graph.reach(next.into_iter().flatten(), true) {
            if let NodeKind::Memory(memory) = &mut self.graph.nodes[node].kind {
                memory.born = memory.born.min(before);
            }
        }
        Ok(carried)
    }

    /// An external call, or an op without semantics.
    fn unknown(
        &mut self,
        frame: &Inlined<'a>,
        statement: &'a Statement,
        operands: &[Value],
        effects: Effects,
    ) -> Nodes {
        let is_value = |value: &Value| frame.is_value(*value);
        let mut seen = Vec::new();
        for (operand, node) in operands.iter().filter_map(|v| Some((v, *frame.nodes.get(v)?))) {
            seen.push(node);
            if is_value(operand) || effects != Effects::None {
                self.access(node, AccessKind::Read, &statement.origin);
            }
            if !is_value(operand) && matches!(effects, Effects::None | Effects::Any) {
                self.graph.nodes[EXPOSED].from.push(node);
            }
        }
        if effects == Effects::Any {
            self.access(EXPOSED, AccessKind::Read, &statement.origin);
            self.access(EXPOSED, AccessKind::Write, &statement.origin);
        }
        let result = |value: &Value| {
            let from =
                if is_value(value) { seen.clone() } else { [&seen[..], &[EXPOSED]].concat() };
            let is_scalar = frame.function.type_of(*value).scalar().is_some();
            (!is_scalar).then(|| self.node(NodeKind::Unknown, from))
        };
        statement.results.iter().map(result).collect()
    }

    fn share(&mut self, frame: &mut Inlined<'a>, share: &Share, origin: &'a Origin) {
        let original = frame.nodes[&share.original];
        let copy = match share.sharing {
            Sharing::InPlace => {
                self.node(NodeKind::Choice, vec![frame.nodes[&share.copy], original])
            }
            Sharing::Materialized => return,
            Sharing::Detached => self.memory(None, true, None),
            sharing => {
                if sharing == Sharing::Memref {
                    self.access(original, AccessKind::Borrow, origin);
                }
                let copy = self.memory(None, sharing == Sharing::Tensor, Some(sharing));
                self.graph.shared.push([original, copy]);
                copy
            }
        };
        frame.nodes.insert(share.copy, copy);
    }

    fn global(&mut self, name: &'a Name) -> NodeId {
        if let Some(&node) = self.globals.get(name) {
            return node;
        }
        // Nothing may store to a constant, so it overlaps nothing that matters.
        let is_constant = self.module.globals.get(name).is_some_and(|global| global.constant);
        let node = self.input(Outside::Global(name.clone()), is_constant);
        self.graph.nodes[EXPOSED].from.push(node);
        self.globals.insert(name, node);
        node
    }

    fn input(&mut self, outside: Outside, by_value: bool) -> NodeId {
        let node = self.memory(Some(outside), by_value, None);
        self.lasting.push(node);
        node
    }

    fn memory(
        &mut self,
        outside: Option<Outside>,
        by_value: bool,
        sharing: Option<Sharing>,
    ) -> NodeId {
        let born = if outside.is_some() { 0 } else { self.clock };
        self.node(NodeKind::Memory(Memory { outside, by_value, born, sharing }), Vec::new())
    }

    fn node(&mut self, kind: NodeKind, from: Vec<NodeId>) -> NodeId {
        self.graph.nodes.push(Node { kind, from });
        self.graph.nodes.len() - 1
    }

    fn access(&mut self, node: NodeId, kind: AccessKind, origin: &'a Origin) {
        self.clock += 1;
        let (time, within) = (self.clock, self.within);
        self.graph.accesses.push(Access { node, kind, origin, time, within });
    }
}

impl Inlined<'_> {
    /// Whether it is a tensor or a vector.
    fn is_value(&self, value: Value) -> bool {
        self.function.type_of(value).is_value_buffer()
    }

    fn define(&mut self, values: &[Value], nodes: Nodes) {
        let pairs = values.iter().zip(nodes).filter_map(|(value, node)| Some((*value, node?)));
        self.nodes.extend(pairs);
    }

    fn all(&self, values: &[Value]) -> Nodes {
        values.iter().map(|value| self.nodes.get(value).copied()).collect()
    }
}
