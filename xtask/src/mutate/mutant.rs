//! Finds the barriers, fences and scopes in a source file, and makes one fault of each.

use std::{collections::HashMap, fmt, ops::Range, sync::LazyLock};

use regex::Regex;

/// Each scope, and the next narrower.
const NARROWER: [(&str, &str); 3] =
    [("Scope::System", "Scope::Device"), ("Scope::Device", "Scope::Block"), ("Scope::Block", "Scope::Warp")];

static FUNCTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bfn (\$?\w+)").unwrap());

/// A fence with no narrower scope, or a call with `barrier`, `sync` or `fence` as a word of its name.
static ORDERING_CALL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"Scope::Warp\.|\b(\w+_)?(barrier|sync|fence)(_\w+)?\(").unwrap());

#[derive(Debug)]
pub struct Mutant {
    /// From the checkout's root.
    pub file: String,
    /// The file, the function and a count within it, which outlasts most edits.
    pub name: String,
    line: usize,
    /// The bytes of the file to replace.
    span: Range<usize>,
    replacement: String,
    description: String,
}

impl Mutant {
    /// A fence or an atomic gets the next narrower scope, and an acquiring atomic is relaxed. Other calls are removed.
    pub fn all_in(file: &str, text: &str) -> Vec<Self> {
        let (mut mutants, mut counts, mut function) = (Vec::new(), HashMap::new(), "");
        let lines = (1..).zip(text.lines()).take_while(|(_, line)| *line != "mod tests {");
        for (line, code) in lines.map(|(number, line)| (number, without_comment(line).trim())) {
            if let Some(name) = FUNCTION.captures(code).and_then(|found| found.get(1)) {
                function = name.as_str();
                continue;
            }
            for (old, replacement, description) in changes(code) {
                let count = counts.entry(function).and_modify(|count| *count += 1).or_insert(1);
                let start = old.as_ptr().addr() - text.as_ptr().addr();
                mutants.push(Self {
                    file: file.to_owned(),
                    name: format!("{}:{function}:{count}", file.trim_start_matches("crates/")),
                    line,
                    span: start..start + old.len(),
                    replacement,
                    description,
                });
            }
        }
        mutants
    }

    pub fn apply(&self, text: &str) -> String {
        [&text[..self.span.start], &self.replacement, &text[self.span.end..]].concat()
    }
}

fn without_comment(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code)
}

/// Each is a part of `code`, what replaces it, and a description.
fn changes(code: &str) -> Vec<(&str, String, String)> {
    let mut changes = Vec::new();
    for (wide, narrow) in NARROWER {
        let description = || format!("`{code}` with {narrow}");
        changes.extend(code.matches(wide).map(|old| (old, narrow.to_owned(), description())));
    }
    let relaxed = || format!("`{code}` relaxed");
    changes.extend(code.matches("_acquire(").map(|old| (old, "(".to_owned(), relaxed())));
    let is_statement = code.ends_with(");") && !code.contains('=');
    if changes.is_empty() && is_statement && ORDERING_CALL.is_match(code) {
        // This leaves nothing unused, and keeps an early return.
        let (_, call) = code.split_at(if code.starts_with("return ") { "return ".len() } else { 0 });
        changes.push((call, format!("if false {{ {call} }};"), format!("`{code}` removed")));
    }
    changes
}

impl fmt::Display for Mutant {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} (line {}): {}", self.name, self.line, self.description)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mutated(text: &str) -> Vec<String> {
        Mutant::all_in("a.rs", text).iter().map(|mutant| mutant.apply(text)).collect()
    }

    #[test]
    fn each_scope_is_narrowed_by_itself() {
        assert_eq!(
            mutated("a.store(b.load(Scope::Device), Scope::Device);"),
            [
                "a.store(b.load(Scope::Block), Scope::Device);",
                "a.store(b.load(Scope::Device), Scope::Block);"
            ]
        );
        assert_eq!(mutated("x();\r\n  Scope::Block.fence();\r\n"), ["x();\r\n  Scope::Warp.fence();\r\n"]);
    }

    #[test]
    fn an_acquiring_atomic_is_also_relaxed() {
        assert_eq!(
            mutated("a.load_acquire(Scope::Block);"),
            ["a.load_acquire(Scope::Warp);", "a.load(Scope::Block);"]
        );
    }

    #[test]
    fn barriers_and_the_narrowest_fences_are_removed() {
        for call in ["team.barrier();", "libs::s_barrier();", "sync_block();", "Scope::Warp.acquire();"] {
            assert_eq!(mutated(call), [format!("if false {{ {call} }};")]);
        }
        assert_eq!(mutated("return barrier(level);"), ["return if false { barrier(level); };"]);
    }

    #[test]
    fn other_code_is_left_alone() {
        let text = "// Scope::Device.fence();\nsafe fn barrier_sync(barrier: u32);\nsync::lock::reset();\n\
            let votes = ballot_sync(mask);\n#[cfg(test)]\nmod tests {\nteam.barrier();";
        assert_eq!(mutated(text), [""; 0]);
    }

    #[test]
    fn code_after_a_stand_in_for_tests_is_still_mutated() {
        assert_eq!(mutated("#[cfg(test)]\nfn stand_in() {}\nsync();").len(), 1);
    }

    #[test]
    fn names_count_within_a_function() {
        let mutants = Mutant::all_in("crates/a.rs", "fn f() {\nsync();\nsync();\n}\nfn g() {\nsync();\n}");
        let names: Vec<_> = mutants.iter().map(|mutant| &mutant.name).collect();
        assert_eq!(names, ["a.rs:f:1", "a.rs:f:2", "a.rs:g:1"]);
    }
}
