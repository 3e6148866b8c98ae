//! Builds the graph of a function, with its calls inlined.

use super::{
    Access, AccessKind, Aliasing, EXPOSED, Loan, Member, Memory, Node, NodeId, NodeKind, Outside,
    Time, TooLong, closure,
};
use crate::{
    ir::{
        Block, Contents, Effects, For, Function, Kind, Library, Module, Name, Origin, Promised,
        Returned, Share, Sharing, Statement, Storage, Stub, Value,
    },
    limits::{Deadline, with_stack},
};
use rustc_hash::FxHashMap;
use std::mem::replace;

/// A scalar has no node.
type Nodes = Vec<Option<NodeId>>;

struct Walk<'a> {
    graph: Aliasing,
    module: &'a Module,
    until: Deadline,
    globals: FxHashMap<&'a Name, NodeId>,
    /// The memory that is there after the function: its inputs, and constants.
    lasting: Vec<NodeId>,
    /// Stands for each tensor that a stub makes, which may be a constant.
    unseen_tensors: Option<NodeId>,
    callers: Vec<&'a Name>,
    within: Option<usize>,
    /// When it starts.
    outermost_loop: Option<Time>,
    /// Each run that returns gets here.
    is_certain: bool,
    /// Ticks for each statement, access and loop.
    clock: Time,
}

/// One call of a function.
struct Inlined<'a> {
    function: &'a Function,
    nodes: FxHashMap<Value, NodeId>,
    stack: Vec<(NodeId, &'a Origin)>,
}

pub fn analyze(function: &Function, module: &Module, until: Deadline) -> Result<Aliasing, TooLong> {
    let mut walk = Walk {
        graph: Aliasing::default(),
        module,
        until,
        globals: FxHashMap::default(),
        lasting: Vec::new(),
        unseen_tensors: None,
        callers: Vec::new(),
        within: None,
        outermost_loop: None,
        is_certain: true,
        clock: 0,
    };
    assert_eq!(walk.node(NodeKind::Unknown, Vec::new()), EXPOSED);
    if !module.stubs.is_empty() {
        let [memrefs, tensors] = [false, true].map(|by_value| walk.memory(None, by_value, None));
        walk.graph.nodes[EXPOSED].from.push(memrefs);
        walk.lasting.extend([memrefs, tensors]);
        walk.unseen_tensors = Some(tensors);
    }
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
            self.graph
                .loans
                .extend(function.body.statements.iter().filter_map(|it| frame.loan(it)));
        }
        for group in &function.promises.apart {
            let members = group.iter().filter_map(|Promised { memref, origin, binds_inputs }| {
                let binds = *binds_inputs && is_outermost;
                Some(Member { node: node(memref)?, origin: origin.clone(), binds })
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
        if self.until.passed() {
            return Err(TooLong::ForTheTime);
        }
        for statement in &block.statements {
            let is_certain = self.is_certain && always_enters(&statement.kind);
            let outer = replace(&mut self.is_certain, is_certain);
            let results = with_stack(|| self.statement(frame, statement))?;
            self.is_certain = outer;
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
            Kind::Call { callee, arguments, .. } if self.module.stubs.contains_key(callee) => {
                self.stub(frame, statement, arguments, &self.module.stubs[callee])
            }
            Kind::Call { callee, arguments, library } => match self.module.functions.get(callee) {
                Some(function) if !self.callers.contains(&callee) => {
                    self.function(function, frame.all(arguments))?
                }
                Some(_) => self.unknown(frame, statement, arguments, Effects::Any),
                None => {
                    let only_reads = library.is_some_and(Library::only_reads);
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
        let outermost_loop = self.outermost_loop;
        self.outermost_loop.get_or_insert(before);
        let (first, exposed) = (self.graph.nodes.len(), self.graph.nodes[EXPOSED].from.len());
        let next = iteration(self, carried.clone())?;
        (self.within, self.outermost_loop) = (outer, outermost_loop);
        for (&parameter, &next) in carried.iter().flatten().zip(next.iter().flatten()) {
            self.graph.nodes[parameter].from.push(next);
        }
        // What one iteration hands to the next is there for all of that.
        let made_here = |node: NodeId| match &self.graph.nodes[node].from {
            from if node == EXPOSED => from[exposed..].iter().copied(),
            from if node >= first => from.iter().copied(),
            _ => [].iter().copied(),
        };
        for node in closure(next.into_iter().flatten(), made_here) {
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

    /// A call that is not inlined. Unlike external code, the callee may read a tensor after it has
    /// stored to memory, may do so through a buffer, and may return one tensor again and again.
    fn stub(
        &mut self,
        frame: &Inlined<'a>,
        statement: &'a Statement,
        arguments: &[Value],
        stub: &Stub,
    ) -> Nodes {
        let mut results = self.unknown(frame, statement, arguments, Effects::Any);
        for tensor in arguments.iter().filter(|&&argument| frame.is_value(argument)) {
            self.access(frame.nodes[tensor], AccessKind::Borrow, &statement.origin);
        }
        for (&value, node) in statement.results.iter().zip(&results) {
            if let Some(node) = node.filter(|_| frame.is_value(value)) {
                self.graph.nodes[node].from.extend(self.unseen_tensors);
            }
        }
        let given = frame.all(arguments);
        for (node, returned) in results.iter_mut().zip(&stub.results) {
            if let Returned::Argument(position) = *returned {
                *node = given[position];
            }
        }
        let unaliased = stub.conditions.iter().flat_map(|conditions| &conditions.unaliased);
        self.graph.unaliased.extend(unaliased.filter_map(|&position| given[position]));
        results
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
        let node =
            self.node(NodeKind::Memory(Memory { outside, by_value, born, sharing }), Vec::new());
        self.graph.nodes[node].since = self.graph.nodes[node].since.min(born);
        node
    }

    fn node(&mut self, kind: NodeKind, from: Vec<NodeId>) -> NodeId {
        let since = self.outermost_loop.unwrap_or(self.clock);
        self.graph.nodes.push(Node { kind, from, since });
        self.graph.nodes.len() - 1
    }

    fn access(&mut self, node: NodeId, kind: AccessKind, origin: &'a Origin) {
        self.clock += 1;
        let Walk { clock: time, within, is_certain, .. } = *self;
        self.graph.accesses.push(Access {
            node,
            kind,
            origin: origin.clone(),
            time,
            within,
            is_certain,
        });
    }
}

impl Inlined<'_> {
    /// Whether it is a tensor or a vector.
    fn is_value(&self, value: Value) -> bool {
        self.function.type_of(value).is_value_buffer()
    }

    /// The buffer that a statement takes of a tensor argument.
    fn loan(&self, statement: &Statement) -> Option<Loan> {
        let Kind::Share(Share { original, copy, sharing: Sharing::Memref }) = statement.kind else {
            return None;
        };
        let position = self.function.body.parameters.iter().position(|&it| it == original)?;
        Some(Loan { position, buffer: copy, nodes: [original, copy].map(|it| self.nodes[&it]) })
    }

    fn define(&mut self, values: &[Value], nodes: Nodes) {
        let pairs = values.iter().zip(nodes).filter_map(|(value, node)| Some((*value, node?)));
        self.nodes.extend(pairs);
    }

    fn all(&self, values: &[Value]) -> Nodes {
        values.iter().map(|value| self.nodes.get(value).copied()).collect()
    }
}

/// Whether a run that gets to a statement runs each of its blocks.
fn always_enters(kind: &Kind) -> bool {
    let runs = |For { lower, upper, .. }: &For| {
        lower.as_constant().zip(upper.as_constant()).is_some_and(|(lower, upper)| lower < upper)
    };
    match kind {
        Kind::For(counted) => runs(counted),
        _ => kind.blocks().next().is_none(),
    }
}
