//! A saturated e-graph as plain data, for JSON and Graphviz.

use crate::{
    mlir::{Entry, Listing},
    prove::{
        Picture,
        values::egraph::{Graph, Head, literal},
    },
};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// The version of the JSON form. It rises when a field goes or changes its meaning.
const VERSION: u32 = 1;

/// Classes of equal scalar expressions, and of equal loop nests. It serializes to the JSON that `hec graph` prints.
#[derive(Clone, Debug, Serialize)]
pub struct EGraph {
    version: u32,
    iterations: usize,
    rules: Vec<&'static str>,
    #[serde(flatten)]
    scalars: Classes,
    functions: Vec<Function>,
}

/// The e-graph of one function's pieces.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Function {
    name: String,
    #[serde(flatten)]
    pieces: Classes,
}

#[derive(Clone, Debug, Serialize)]
struct Classes {
    roots: Vec<Observed>,
    classes: Vec<Class>,
}

#[derive(Clone, Debug, Serialize)]
struct Observed {
    name: String,
    class: usize,
}

#[derive(Clone, Debug, Serialize)]
struct Class {
    id: usize,
    r#type: String,
    nodes: Vec<Node>,
}

#[derive(Clone, Debug, Serialize)]
struct Node {
    op: String,
    children: Vec<usize>,
    cost: u64,
}

impl EGraph {
    pub(super) fn of(
        listing: &Listing,
        graph: &Graph,
        iterations: usize,
        functions: Vec<Function>,
    ) -> EGraph {
        let numbers: FxHashMap<_, _> = graph.contents().map(|(id, _)| id).zip(0..).collect();
        let classes = graph.contents().map(|(id, nodes)| {
            let described = nodes.iter().map(|node| Node {
                op: match &node.head {
                    Head::Const(bits) => literal(bits, node.ty),
                    Head::Leaf(term) => listing.names[term].clone(),
                    Head::Op(op, _) => op.mnemonic(),
                    Head::Apply(function, _) => function.to_string(),
                },
                children: node.children.iter().map(|child| numbers[child]).collect(),
                cost: graph.cost(node),
            });
            Class { id: numbers[&id], r#type: nodes[0].ty.to_string(), nodes: described.collect() }
        });
        let roots = listing.entries.iter().filter_map(|entry| {
            let Entry::Use(name, term) = entry else { return None };
            Some(Observed { name: name.clone(), class: numbers[&graph.class(*term)] })
        });
        let scalars = Classes { roots: roots.collect(), classes: classes.collect() };
        let rules = graph.rules_used().collect();
        EGraph { version: VERSION, iterations, rules, scalars, functions }
    }

    /// The name and the class of each scalar that a return, a store or another such op uses, in
    /// the order of the text. Two in one class have the same value unless one is poison.
    pub fn roots(&self) -> impl Iterator<Item = (&str, usize)> {
        self.scalars.roots.iter().map(|root| (&*root.name, root.class))
    }

    /// The graph in Graphviz's language, with a box round each class.
    pub fn to_dot(&self) -> String {
        let functions = self.functions.iter().enumerate();
        let pieces =
            functions.map(|(at, function)| function.pieces.to_dot(&format!("f{at}_"))).join("");
        let scalars = self.scalars.to_dot("");
        format!("digraph egraph {{\n  compound=true\n  ordering=out\n{scalars}{pieces}}}\n")
    }
}

impl Function {
    /// `files` are the names of the source and the target.
    pub(super) fn of(name: &str, files: [&str; 2], picture: Picture) -> Function {
        let roots = picture.roots.iter().flat_map(|(root, classes)| {
            let named =
                move |(file, &class)| Observed { name: format!("{file}: @{name} {root}"), class };
            files.iter().zip(classes).dedup().map(named)
        });
        let roots = roots.collect();
        let classes = picture.classes.into_iter().enumerate().map(|(id, (kind, nodes))| {
            let nodes = nodes.into_iter().map(|(op, children)| Node { op, children, cost: 0 });
            Class { id, r#type: kind.into(), nodes: nodes.collect() }
        });
        Function { name: name.into(), pieces: Classes { roots, classes: classes.collect() } }
    }
}

impl Classes {
    /// Each name in the text has the `prefix`.
    fn to_dot(&self, prefix: &str) -> String {
        let quoted = |text: &str| format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""));
        let edge =
            |from: &str, to| format!("  {from} -> {prefix}n{to}_0 [lhead=cluster_{prefix}{to}]\n");
        let (mut boxes, mut edges) = (String::new(), String::new());
        for Class { id, r#type, nodes } in &self.classes {
            let mut lines = nodes.iter().enumerate().map(|(position, node)| {
                let name = format!("{prefix}n{id}_{position}");
                edges.extend(node.children.iter().map(|&child| edge(&name, child)));
                format!("    {name} [label={}]\n", quoted(&node.op))
            });
            let lines = lines.join("");
            boxes +=
                &format!("  subgraph cluster_{prefix}{id} {{\n    label={type}\n{lines}  }}\n");
        }
        for (position, Observed { name, class }) in self.roots.iter().enumerate() {
            boxes += &format!("  {prefix}root{position} [shape=plain, label={}]\n", quoted(name));
            edges += &edge(&format!("{prefix}root{position}"), *class);
        }
        boxes + &edges
    }
}
