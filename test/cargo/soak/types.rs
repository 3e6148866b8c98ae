//! The types of arguments and results, and their values.

use itertools::Itertools;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Container {
    Scalar,
    /// Its two parts are its cells.
    Complex,
    Vector,
    Tensor,
    Memref,
    /// A memref whose offset and strides are dynamic.
    View,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub container: Container,
    /// `None` is a dynamic size.
    pub shape: Vec<Option<usize>>,
    pub element: Element,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Integer(u32),
    Index,
    F32,
    F64,
}

/// The bits of each cell in row-major order. The type has no dynamic size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Datum {
    pub ty: Type,
    pub cells: Vec<u64>,
}

/// The arguments and the results of `@f`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub arguments: Vec<Type>,
    pub results: Vec<Type>,
}

/// The container, the sizes and the element in the text of a type, or of a pattern for one.
pub fn parts(text: &str) -> (&str, Vec<&str>, &str) {
    let Some((container, rest)) = text.split_once('<') else { return ("", Vec::new(), text) };
    let inside = rest.split([',', '>']).next().expect("a split has a first part");
    let element = inside.strip_suffix("index").map_or(inside, |sizes| sizes).rfind('x');
    let (sizes, element) = inside.split_at(element.map_or(0, |at| at + 1));
    let container = if rest.contains("strided") { "view" } else { container };
    (container, sizes.split_terminator('x').collect(), element)
}

impl Container {
    pub fn named(name: &str) -> Option<Container> {
        Some(match name {
            "" => Container::Scalar,
            "complex" => Container::Complex,
            "vector" => Container::Vector,
            "tensor" => Container::Tensor,
            "memref" => Container::Memref,
            "view" => Container::View,
            _ => return None,
        })
    }
}

impl Type {
    pub fn parse(text: &str) -> Option<Type> {
        let (container, sizes, element) = parts(text);
        let shape = sizes.iter().map(|size| size.parse().ok()).collect();
        Some(Type {
            container: Container::named(container)?,
            shape,
            element: Element::parse(element)?,
        })
    }

    pub fn sizes(&self) -> Vec<usize> {
        match self.container {
            Container::Complex => vec![2],
            _ => self.shape.iter().map(|size| size.expect("the shape is static")).collect(),
        }
    }

    pub fn cells(&self) -> usize {
        self.sizes().iter().product()
    }

    pub fn is_buffer(&self) -> bool {
        matches!(self.container, Container::Memref | Container::View)
    }

    pub fn held_in(&self, container: Container) -> Type {
        Type { container, ..self.clone() }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let size = |size: &Option<usize>| size.map_or("?x".into(), |size| format!("{size}x"));
        let inside = format!("{}{}", self.shape.iter().map(size).join(""), self.element);
        match self.container {
            Container::Scalar => write!(f, "{inside}"),
            Container::Complex => write!(f, "complex<{inside}>"),
            Container::Vector => write!(f, "vector<{inside}>"),
            Container::Tensor => write!(f, "tensor<{inside}>"),
            Container::Memref => write!(f, "memref<{inside}>"),
            Container::View => {
                let strides = vec!["?"; self.shape.len()].join(", ");
                write!(f, "memref<{inside}, strided<[{strides}], offset: ?>>")
            }
        }
    }
}

impl Element {
    pub fn parse(text: &str) -> Option<Element> {
        match text {
            "index" => Some(Element::Index),
            "f32" => Some(Element::F32),
            "f64" => Some(Element::F64),
            _ => text.strip_prefix('i')?.parse().ok().map(Element::Integer),
        }
    }

    pub fn width(self) -> u32 {
        match self {
            Element::Integer(width) => width,
            Element::F32 => 32,
            Element::Index | Element::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Element::F32 | Element::F64)
    }

    pub fn wrap(self, bits: u64) -> u64 {
        bits & (u64::MAX >> (64 - self.width()))
    }

    /// The bits of a value as hec or a template writes it.
    pub fn bits(self, text: &str) -> u64 {
        let float = || if text.starts_with("nan") { "nan" } else { text };
        let payload = text.strip_prefix("nan(0x").and_then(|it| it.strip_suffix(')'));
        let bits = match (self, payload) {
            (_, Some(digits)) => u64::from_str_radix(digits, 16).ok(),
            (Element::F32, _) => float().parse().ok().map(|it| f32::to_bits(it).into()),
            (Element::F64, _) => float().parse().ok().map(f64::to_bits),
            _ => text.parse::<bool>().map(i64::from).or(text.parse()).ok().map(|it| it as u64),
        };
        self.wrap(bits.unwrap_or_else(|| panic!("{text} is no {self}")))
    }

    /// The same for all NaNs, which are equal to an observer.
    pub fn observed(self, bits: u64) -> u64 {
        let is_nan = match self {
            Element::F32 => f32::from_bits(bits as u32).is_nan(),
            Element::F64 => f64::from_bits(bits).is_nan(),
            _ => false,
        };
        if is_nan { self.bits("nan") } else { self.wrap(bits) }
    }

    fn literal(self, bits: u64) -> String {
        let spare = 64 - self.width();
        match self {
            Element::F32 | Element::F64 => format!("{bits:#x}"),
            _ => ((bits << spare) as i64 >> spare).to_string(),
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Element::Integer(width) => write!(f, "i{width}"),
            Element::Index => write!(f, "index"),
            Element::F32 | Element::F64 => write!(f, "f{}", self.width()),
        }
    }
}

impl Datum {
    /// An op that gives it, unless it is a buffer.
    pub fn constant(&self) -> String {
        let (ty, element) = (&self.ty, self.ty.element);
        let mut items = self.cells.iter().map(|bits| element.literal(*bits)).collect_vec();
        if ty.container == Container::Complex {
            let parts = items.iter().map(|part| format!("{part} : {element}")).join(", ");
            return format!("complex.constant [{parts}] : {ty}");
        }
        for size in ty.sizes().into_iter().rev() {
            items = items.chunks(size).map(|row| format!("[{}]", row.join(", "))).collect();
        }
        match ty.container {
            Container::Scalar => format!("arith.constant {} : {ty}", items[0]),
            _ => format!("arith.constant dense<{}> : {ty}", items[0]),
        }
    }
}

impl Signature {
    /// `None` once the function is lowered to llvm.
    pub fn of(program: &str) -> Option<Signature> {
        let line = program.split_once("func.func @f(")?.1.lines().next()?.strip_suffix(" {")?;
        let (arguments, results) = line.split_once(')')?;
        let results = results.trim_start_matches([' ', '-', '>', '(']).trim_end_matches(')');
        let types = |list: &str| {
            let items = list.split_terminator(", ");
            items.map(|item| Type::parse(item.rsplit(' ').next()?)).collect::<Option<_>>()
        };
        Some(Signature { arguments: types(arguments)?, results: types(results)? })
    }
}
