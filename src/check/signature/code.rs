//! Appends statements to an adapter.

use crate::ir::{
    Atomics, Bits, Block, BufferType, Contents, Expr, Extent, Flags, For, Function, Kind, Name, Op,
    Origin, Promises, Reading, Scalar, Share, Sharing, Statement, Storage, Type, Value, View,
};
use std::{
    collections::BTreeMap,
    mem::{replace, take},
};

/// A function that is being written.
pub struct Code {
    pub function: Function,
}

impl Code {
    pub fn new(name: Name, origin: &Origin, parameters: impl IntoIterator<Item = Type>) -> Code {
        let types = Vec::from_iter(parameters);
        let parameters = (0..types.len() as u32).map(Value).collect();
        let function = Function {
            name,
            origin: origin.clone(),
            argument_names: Vec::new(),
            body: Block { parameters, ..Block::default() },
            types,
            takes_whole: Vec::new(),
            promises: Promises::default(),
            ranked: BTreeMap::new(),
            target_reading: Reading::Cautious,
            atomics: Atomics::Absent,
        };
        Code { function }
    }

    pub fn finish(mut self, results: Vec<Value>) -> Function {
        self.function.body.yields = results;
        self.function
    }

    pub fn fresh(&mut self, ty: Type) -> Value {
        self.function.types.push(ty);
        Value(self.function.types.len() as u32 - 1)
    }

    pub fn buffer_type(&self, buffer: Value) -> BufferType {
        self.function.type_of(buffer).buffer().expect("the signatures correspond").clone()
    }

    pub fn emit(&mut self, kind: Kind, results: &[Value]) {
        let (results, origin) = (results.into(), self.function.origin.clone());
        self.function.body.statements.push(Statement { kind, results, origin, speculatable: None });
    }

    pub fn define(&mut self, kind: Kind, ty: Type) -> Value {
        let result = self.fresh(ty);
        self.emit(kind, &[result]);
        result
    }

    pub fn scalar(&mut self, op: Op, operands: &[Value], ty: Scalar) -> Value {
        let (flags, operands) = (Flags::empty(), operands.into());
        self.define(Kind::Scalar { op, flags, operands }, Type::Scalar(ty))
    }

    pub fn integer(&mut self, value: u32, ty: Scalar) -> Value {
        self.define(Kind::Const(Bits::wrap(value.into(), ty)), Type::Scalar(ty))
    }

    /// The size of each axis. A scalar has none.
    pub fn sizes(&mut self, buffer: Value) -> Vec<Expr> {
        let shape = self.function.type_of(buffer).buffer().map(|ty| ty.shape.clone());
        let size = |(axis, size): (usize, Option<i64>)| match size {
            Some(size) => Expr::constant(size),
            None => self.define(Kind::Dim { buffer, axis }, Type::INDEX).into(),
        };
        shape.into_iter().flatten().enumerate().map(size).collect()
    }

    /// A new buffer. Where its type leaves a size open, it has that of `like`.
    pub fn allocate(
        &mut self,
        ty: &BufferType,
        like: Value,
        storage: Storage,
        contents: Contents,
    ) -> Value {
        let open = self.sizes(like);
        let size = |(axis, size): (usize, &Option<i64>)| {
            size.map_or_else(|| open[axis].clone(), Expr::constant)
        };
        let sizes = ty.shape.iter().enumerate().map(size).collect();
        let kind = Kind::Alloc { sizes, storage, contents, alignment: None };
        self.define(kind, Type::Buffer(ty.clone().into()))
    }

    /// A tensor of what a buffer holds now.
    pub fn snapshot(&mut self, buffer: Value) -> Value {
        let ty =
            BufferType { by_value: true, layout: None, space: None, ..self.buffer_type(buffer) };
        self.allocate(&ty, buffer, Storage::Value, Contents::CopyOf(buffer))
    }

    /// The memref under a tensor, as `to_buffer` gives it.
    pub fn lend(&mut self, tensor: Value, ty: &BufferType) -> Value {
        let copy = self.allocate(ty, tensor, Storage::Heap, Contents::CopyOf(tensor));
        self.emit(Kind::Share(Share { original: tensor, copy, sharing: Sharing::Memref }), &[]);
        copy
    }

    /// The same memref, through which nothing may be stored.
    pub fn read_only(&mut self, source: Value) -> Value {
        let (sizes, ty) = (self.sizes(source), self.function.type_of(source).clone());
        let view = self.view(source, sizes, <[Expr]>::to_vec);
        self.define(Kind::View(View { extent: Extent::Whole, read_only: true, ..view }.into()), ty)
    }

    pub fn view(
        &mut self,
        source: Value,
        sizes: Vec<Expr>,
        locate: impl FnOnce(&[Expr]) -> Vec<Expr>,
    ) -> View {
        let coordinates = Vec::from_iter(sizes.iter().map(|_| self.fresh(Type::INDEX)));
        let subscripts = locate(&Vec::from_iter(coordinates.iter().copied().map(Expr::from)));
        View { source, sizes, coordinates, subscripts, extent: Extent::Part, read_only: false }
    }

    /// A scalar stands for its only cell.
    pub fn load(&mut self, buffer: Value, subscripts: Vec<Expr>) -> Value {
        let Some(ty) = self.function.type_of(buffer).buffer() else { return buffer };
        self.define(Kind::Load { buffer, subscripts }, Type::Scalar(ty.element))
    }

    pub fn store(&mut self, buffer: Value, subscripts: Vec<Expr>, value: Value) {
        self.emit(Kind::Store { buffer, subscripts, value }, &[]);
    }

    /// Visits each point of a box in row-major order.
    pub fn for_each(&mut self, sizes: &[Expr], visit: impl FnOnce(&mut Code, Vec<Expr>)) {
        let variables = Vec::from_iter(sizes.iter().map(|_| self.fresh(Type::INDEX)));
        let outer = take(&mut self.function.body.statements);
        visit(self, variables.iter().copied().map(Expr::from).collect());
        for (variable, size) in variables.into_iter().zip(sizes).rev() {
            let statements = take(&mut self.function.body.statements);
            let body = Block { parameters: vec![variable], statements, yields: Vec::new() };
            let (lower, upper, step) = (0.into(), size.clone(), 1.into());
            let counted = For {
                lower,
                upper,
                step,
                initial: Vec::new(),
                body,
                parallel: false,
                counts: None,
            };
            self.emit(Kind::For(counted.into()), &[]);
        }
        let nest = replace(&mut self.function.body.statements, outer);
        self.function.body.statements.extend(nest);
    }
}
