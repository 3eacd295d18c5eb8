//! Data moves one way: the source is held to the order of `lib.rs`, and no files of a folder import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::common::*;

/// Every source file under a path, with its code less comments and unit tests.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    } else if path.extension().is_none_or(|extension| extension != "rs") || path.ends_with("tests.rs") {
        return Vec::new();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    vec![(path.to_owned(), code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))]
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The names that follow a prefix such as `crate::`, alone or in braces.
fn names_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => words(list.split(';').next().unwrap()).collect(),
        None => Vec::from_iter(words(rest).next()),
    })
}

#[test]
fn a_module_uses_only_those_in_the_groups_before_its_own() {
    let library = fs::read_to_string(project("src/lib.rs")).unwrap();
    let groups = library.split("\n\n").enumerate();
    let ranks: BTreeMap<&str, usize> = groups
        .flat_map(|(rank, group)| {
            let declared = group.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
            declared.map(move |name| (name.trim_end_matches(';'), rank))
        })
        .collect();
    let mut imports = 0;
    for (module, rank) in &ranks {
        let file = project(&format!("src/{module}.rs"));
        for (path, code) in sources(&if file.exists() { file } else { project(&format!("src/{module}")) }) {
            for used in names_after(&code, "crate::").filter(|used| used != module) {
                assert!(ranks[used] < *rank, "{} uses `{used}`", path.display());
                let reads_figures_alone = ["report", "plot", "tables", "output"].contains(module);
                assert!(!reads_figures_alone || ranks[used] <= ranks["log"] || ranks[used] >= ranks["figures"]);
                imports += 1;
            }
        }
    }
    assert!(imports > 300, "only {imports} imports were found");
}

#[test]
fn the_files_of_a_folder_form_no_circle() {
    let files = sources(&project("src"));
    let mut uses: BTreeMap<PathBuf, BTreeSet<PathBuf>> = BTreeMap::new();
    for (path, code) in &files {
        let module = if path.ends_with("mod.rs") { path.parent().unwrap().to_owned() } else { path.with_extension("") };
        let folder = module.parent().unwrap();
        let index = files.iter().find(|(path, _)| *path == folder.join("mod.rs")).map_or("", |(_, code)| code);
        // A name that `mod.rs` passes on counts as a use of the file that it comes from.
        let home = |name: &str| {
            let mut imports = index.split("use ").skip(1).map(|rest| rest.split(';').next().unwrap());
            let import = imports.find(|import| words(import).any(|word| word == name));
            folder.join(import.and_then(|import| words(import).find(|word| *word != "self")).unwrap_or(name))
        };
        uses.insert(module.clone(), names_after(code, "super::").map(home).filter(|used| *used != module).collect());
    }
    assert!(uses.values().flatten().filter(|used| uses.contains_key(*used)).count() > 100);
    // What uses nothing that is left is in no circle.
    while let Some(free) = uses.keys().find(|module| uses[*module].iter().all(|used| !uses.contains_key(used))) {
        uses.remove(&free.clone());
    }
    assert!(uses.is_empty(), "there is a circle among {:?}", uses.keys());
}

#[test]
fn no_two_types_have_one_name() {
    let is_prefix =
        |word: &str| ["named", "pub", "crate", "super", "in", "battle", "report", "simulate"].contains(&word);
    let is_associated_type = |line: &str| line.starts_with(' ') && line.trim_start().starts_with("type ");
    let mut homes = BTreeMap::<String, PathBuf>::new();
    for (path, code) in sources(&project("src")) {
        for line in code.lines().filter(|line| !is_associated_type(line)) {
            let mut tokens = words(line).skip_while(|word| is_prefix(word));
            if let Some("struct" | "enum" | "trait" | "type") = tokens.next()
                && let Some(name) = tokens.next().filter(|name| name.starts_with(char::is_uppercase))
                && let Some(other) = homes.insert(name.to_owned(), path.clone())
            {
                panic!("`{name}` is in both {} and {}", other.display(), path.display());
            }
        }
    }
    assert!(homes.len() > 500, "only {} types were found", homes.len());
}
