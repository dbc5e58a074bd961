//! The library's folders depend one way.

use std::path::Path;

/// Each folder may use those before it, and none after it.
const FOLDERS: [&str; 8] = [
    "graph",
    "grid",
    "engine/kernel",
    "engine/tiles",
    "engine/state",
    "engine/search",
    "engine",
    "query",
];

/// Whether some source names a folder by its path, or the map or a query by its public name.
fn mentions(source: &str, folder: &str) -> bool {
    let public: &[&str] = match folder {
        "grid" => &["Grid"],
        "engine" => &["Wave"],
        "query" => &["Distance", "Field", "Route", "RouteQuery", "Escape"],
        _ => &[],
    };
    let path = format!("crate::{}::", folder.replace('/', "::"));
    let mut code = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    code.any(|line| {
        let mut words = line.split(|c: char| !c.is_alphanumeric());
        folder != "engine" && line.contains(&path) || words.any(|word| public.contains(&word))
    })
}

/// Checks the files in and under `path`, and returns how many there are.
fn check(source: &Path, path: &Path) -> usize {
    if path.is_dir() {
        let entries = path.read_dir().unwrap();
        return entries
            .map(|entry| check(source, &entry.unwrap().path()))
            .sum();
    }
    let own = FOLDERS
        .iter()
        .position(|folder| path.starts_with(source.join(folder)));
    let text = std::fs::read_to_string(path).unwrap();
    for later in own.map_or(&[][..], |own| &FOLDERS[own + 1..]) {
        assert!(!mentions(&text, later), "{path:?} uses {later}");
    }
    usize::from(own.is_some())
}

#[test]
fn no_folder_uses_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert!(check(&source, &source) > 40);
    assert!(mentions("use crate::engine::tiles::Band;", "engine/tiles"));
}
