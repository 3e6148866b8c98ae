//! A function laid out for walking backward: what defines each value, and what writes each buffer.

use crate::{
    ir::{Block, Contents::CopyOf, Effects, For, Kind, Scalar, Statement, Storage, Value, View},
    limits::with_stack,
    problem::Program,
    refute::input::{Slot, slot_of},
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each loop round a statement has a bit in a mask.
const DEPTH_LIMIT: usize = 60;

/// Statements are numbered in the order of the text.
pub type NodeId = usize;
/// The body of the function is scope zero.
pub type ScopeId = usize;

pub struct Plan<'a> {
    pub program: Program<'a>,
    pub nodes: Vec<Node<'a>>,
    pub scopes: Vec<Scope<'a>>,
    definitions: Vec<Definition>,
    /// How often each value may be asked for in one iteration, up to 255.
    demands: Vec<u8>,
    freed: FxHashSet<Backing>,
}

pub struct Node<'a> {
    pub statement: &'a Statement,
    pub scope: ScopeId,
    /// The body of a loop, or the two arms of a branch.
    pub inner: [ScopeId; 2],
}

pub struct Scope<'a> {
    pub block: &'a Block,
    pub owner: Option<NodeId>,
    /// The number of loops round it.
    pub depth: usize,
    pub nodes: Vec<NodeId>,
    /// The nodes that store to each root, or hold one that does.
    writers: FxHashMap<Backing, Vec<NodeId>>,
}

#[derive(Clone, Copy)]
pub enum Definition {
    /// An argument, or a global that is an input.
    Input(usize),
    /// Of the loop at this depth.
    Induction(usize),
    Carried(NodeId, usize),
    Result(NodeId, usize),
    /// Of a view.
    Coordinate,
}

/// The root that lies under a chain of views.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Backing {
    Input(usize),
    Local(Value),
}

impl<'a> Plan<'a> {
    /// `None` unless the function has only counted loops and branches, has no effect but on
    /// memory, and names the memory of each access in its text.
    pub fn of(program: Program<'a>, slots: &[Slot]) -> Option<Plan<'a>> {
        let (body, values) = (&program.function.body, program.function.types.len());
        let mut plan = Plan {
            program,
            nodes: Vec::new(),
            scopes: Vec::new(),
            definitions: vec![Definition::Coordinate; values],
            demands: vec![0; values],
            freed: FxHashSet::default(),
        };
        plan.define(&body.parameters, Definition::Input);
        plan.add_scope(body, None, 0, slots)?;
        let on_stack = |&value: &Value| {
            let maker = plan.origin(plan.root(value)).map(|node| plan.kind(node));
            matches!(maker, Some(Kind::Alloc { storage: Storage::Stack, .. }))
        };
        (!body.yields.iter().any(on_stack)).then_some(plan)
    }

    pub fn definition(&self, value: Value) -> Definition {
        self.definitions[value.0 as usize]
    }

    pub fn kind(&self, node: NodeId) -> &'a Kind {
        &self.nodes[node].statement.kind
    }

    pub fn counted(&self, node: NodeId) -> &'a For {
        let Kind::For(counted) = self.kind(node) else { unreachable!("the node is a loop") };
        counted
    }

    pub fn depth(&self, node: NodeId) -> usize {
        self.scopes[self.nodes[node].scope].depth
    }

    pub fn scalar_type(&self, value: Value) -> Option<Scalar> {
        self.program.function.type_of(value).scalar()
    }

    pub fn is_shared(&self, value: Value) -> bool {
        self.demands[value.0 as usize] > 1
    }

    pub fn writers(&self, scope: ScopeId, root: Backing) -> &[NodeId] {
        self.scopes[scope].writers.get(&root).map_or(&[], Vec::as_slice)
    }

    pub fn root(&self, mut buffer: Value) -> Backing {
        while let Some(view) = self.view(buffer) {
            buffer = view.source;
        }
        match self.definition(buffer) {
            Definition::Input(slot) => Backing::Input(slot),
            _ => Backing::Local(buffer),
        }
    }

    /// The statement that gives a root.
    pub fn origin(&self, root: Backing) -> Option<NodeId> {
        let Backing::Local(value) = root else { return None };
        let Definition::Result(node, _) = self.definition(value) else { return None };
        Some(node)
    }

    /// What the statement does of which `value` is a result.
    pub fn maker(&self, value: Value) -> Option<&'a Kind> {
        self.origin(Backing::Local(value)).map(|node| self.kind(node))
    }

    pub fn view(&self, buffer: Value) -> Option<&'a View> {
        if let Kind::View(view) = self.maker(buffer)? { Some(view) } else { None }
    }

    fn define(&mut self, values: &[Value], definition: impl Fn(usize) -> Definition) {
        for (position, value) in values.iter().enumerate() {
            self.definitions[value.0 as usize] = definition(position);
        }
    }

    fn demand(&mut self, values: &[Value], times: u8) {
        for value in values {
            let demands = &mut self.demands[value.0 as usize];
            *demands = demands.saturating_add(times);
        }
    }

    fn add_scope(
        &mut self,
        block: &'a Block,
        owner: Option<NodeId>,
        depth: usize,
        slots: &[Slot],
    ) -> Option<ScopeId> {
        let scope = self.scopes.len();
        let (nodes, writers) = Default::default();
        self.scopes.push(Scope { block, owner, depth, nodes, writers });
        for statement in &block.statements {
            let node = self.nodes.len();
            self.nodes.push(Node { statement, scope, inner: [0; 2] });
            self.scopes[scope].nodes.push(node);
            self.define(&statement.results, |position| Definition::Result(node, position));
            self.add_node(node, slots)?;
        }
        self.demand(&block.yields, 2);
        let passes_memory =
            block.yields.iter().any(|&value| self.program.function.type_of(value).is_memref());
        let live = block.yields.iter().all(|&value| self.is_live(value));
        (live && depth < DEPTH_LIMIT && !(passes_memory && owner.is_some())).then_some(scope)
    }

    fn is_live(&self, buffer: Value) -> bool {
        !self.freed.contains(&self.root(buffer))
    }

    fn add_node(&mut self, node: NodeId, slots: &[Slot]) -> Option<()> {
        let (Node { statement, scope, .. }, depth) = (&self.nodes[node], self.depth(node));
        let (statement, scope) = (*statement, *scope);
        let inner_depth = depth + usize::from(matches!(statement.kind, Kind::For(_)));
        match &statement.kind {
            Kind::While(_) | Kind::Call { .. } => return None,
            Kind::Opaque(opaque) if opaque.effects != Effects::None => return None,
            Kind::Load { buffer, .. } | Kind::Alloc { contents: CopyOf(buffer), .. } => {
                self.is_live(*buffer).then_some(())?
            }
            Kind::Scalar { operands, .. } => self.demand(operands, 1),
            Kind::Store { buffer, value, .. } => {
                self.demand(&[*value], 2);
                self.add_store(node, *buffer, slots)?;
            }
            // In its own block, all later uses of a buffer come later in the text.
            Kind::Free { buffer, .. } => {
                let root = Backing::Local(*buffer);
                let on_heap =
                    matches!(self.maker(*buffer)?, Kind::Alloc { storage: Storage::Heap, .. });
                let is_own = self.nodes[self.origin(root)?].scope == scope;
                (on_heap && is_own && self.freed.insert(root)).then_some(())?;
            }
            Kind::Global(name) => {
                let global = self.program.module.globals.get(name)?;
                if let Some(slot) = slot_of(name, slots) {
                    (slots[slot].ty.buffer() == Some(&global.ty)).then_some(())?;
                    self.define(&statement.results, |_| Definition::Input(slot));
                }
            }
            Kind::For(counted) => {
                self.define(&counted.body.parameters[..1], |_| Definition::Induction(depth));
                self.define(&counted.body.parameters[1..], |at| Definition::Carried(node, at));
            }
            _ => {}
        }
        for (arm, block) in statement.kind.blocks().enumerate() {
            self.nodes[node].inner[arm] =
                with_stack(|| self.add_scope(block, Some(node), inner_depth, slots))?;
        }
        Some(())
    }

    fn add_store(&mut self, store: NodeId, buffer: Value, slots: &[Slot]) -> Option<()> {
        let root = self.root(buffer);
        let is_variable = |name| !self.program.module.globals[name].constant;
        let writable = match root {
            Backing::Input(slot) => slots[slot].global.as_ref().is_none_or(is_variable),
            Backing::Local(value) => matches!(self.maker(value)?, Kind::Alloc { .. }),
        };
        let mut next = Some(store);
        while let Some(node) = next {
            let scope = &mut self.scopes[self.nodes[node].scope];
            let writers = scope.writers.entry(root).or_default();
            next = scope.owner.filter(|_| writers.is_empty());
            writers.extend((writers.last() != Some(&node)).then_some(node));
        }
        (writable && self.is_live(buffer)).then_some(())
    }
}
