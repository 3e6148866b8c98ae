//! Holds the source to the table of modules in docs/architecture.md.

use std::{collections::BTreeSet, fs, path::Path};
use syn::{UseTree, visit::Visit};

/// The module, then what it may import.
fn documented() -> Vec<(String, BTreeSet<String>)> {
    let names = |cell: &str| Vec::from_iter(cell.split('`').skip(1).step_by(2).map(String::from));
    let page = include_str!("../../docs/architecture.md");
    let table = page.lines().skip_while(|line| !line.starts_with("| Module |")).skip(2);
    let rows = table.take_while(|line| line.starts_with('|')).flat_map(|line| {
        let cells = Vec::from_iter(line.split('|'));
        let imports = BTreeSet::from_iter(names(cells[4]));
        names(cells[1]).into_iter().map(move |module| (module, imports.clone()))
    });
    rows.collect()
}

/// Every path in one file, outside its tests.
#[derive(Default)]
struct Paths(Vec<Vec<String>>);

impl Paths {
    fn add(&mut self, mut prefix: Vec<String>, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                self.add(prefix, &path.tree);
            }
            UseTree::Group(group) => group.items.iter().for_each(|it| self.add(prefix.clone(), it)),
            UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.0.push([prefix, vec![ident.to_string()]].concat());
            }
            UseTree::Glob(_) => self.0.push(prefix),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.ident != "tests" {
            syn::visit::visit_item_mod(self, item);
        }
    }
}

/// Each top-level module with a path that it names. Those into the library start with `crate`.
fn paths() -> BTreeSet<(String, Vec<String>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = BTreeSet::new();
    for entry in walkdir::WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        let place = file.strip_prefix(&root).unwrap().with_extension("");
        let place =
            Vec::from_iter(place.iter().filter_map(|it| it.to_str()).filter(|&it| it != "mod"));
        let is_rust = file.extension().is_some_and(|extension| extension == "rs");
        if !is_rust || ["bin", "lib"].contains(&place[0]) || place.contains(&"tests") {
            continue;
        }
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(&fs::read_to_string(&file).unwrap()).unwrap());
        for mut path in paths.0 {
            if path.iter().take_while(|segment| *segment == "super").count() == place.len() {
                path.splice(..place.len(), ["crate".into()]);
            }
            found.insert((place[0].to_string(), path));
        }
    }
    found
}

#[test]
fn each_module_imports_what_the_page_says() {
    let (paths, documented) = (paths(), BTreeSet::from_iter(documented()));
    let imports = |module: &String| {
        let own = paths.iter().filter(|(from, path)| from == module && path[0] == "crate");
        own.filter_map(|(_, path)| path.get(1).cloned()).filter(|to| to != module).collect()
    };
    let modules = BTreeSet::from_iter(paths.iter().map(|(module, _)| module));
    let actual = BTreeSet::from_iter(modules.into_iter().map(|it| (it.clone(), imports(it))));
    let wrong = Vec::from_iter(actual.symmetric_difference(&documented));
    assert!(wrong.is_empty(), "the source and the page disagree: {wrong:?}");
}

#[test]
fn a_module_imports_only_those_below_it_so_there_is_no_cycle() {
    let mut below = BTreeSet::new();
    for (module, imports) in documented().into_iter().rev() {
        assert!(imports.is_subset(&below), "{module} imports {:?}", &imports - &below);
        below.insert(module);
    }
}

#[test]
fn only_mlir_and_the_plugin_see_a_handle() {
    let is_handle = |path: &[String]| {
        ["melior", "mlir_sys"].contains(&&*path[0])
            || path.starts_with(&["crate", "mlir", "api"].map(String::from))
    };
    let users = paths().into_iter().filter(|(_, path)| is_handle(path)).map(|(module, _)| module);
    assert_eq!(BTreeSet::from_iter(users), ["mlir", "plugin"].map(String::from).into());
}
