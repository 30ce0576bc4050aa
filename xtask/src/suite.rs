//! Which tests the words on the command line stand for.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, ensure};
use ferromp_harness::{Test, Workspace};

use crate::checkout::Checkout;

/// The CMake example's files make programs only together. The installation's tests build it.
fn stands_alone(name: &str) -> bool {
    !name.starts_with("examples/cmake/")
}

/// The tests that any of `filters` picks, or all of the project's: those in tests/ and in `folders`.
pub fn find(filters: &[String], folders: &[&str], checkout: &Checkout) -> Result<Vec<Arc<Test>>> {
    let tests = checkout.tests();
    let own = |part: &str| -> Result<Vec<Test>> {
        let wanted = |name: &str| stands_alone(name) && name.to_lowercase().contains(&part.to_lowercase());
        let mut found = Test::find(&tests, &tests, wanted)?;
        for folder in folders.iter().map(|folder| checkout.root.join(folder)).filter(|folder| folder.exists())
        {
            found.extend(Test::find(&folder, &checkout.root, wanted)?);
        }
        Ok(found)
    };
    let mut found = if filters.is_empty() { own("")? } else { Vec::new() };
    for filter in filters {
        let matches = match Path::new(filter).canonicalize() {
            Ok(path) => {
                let nearest = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
                let base = [&*tests, &checkout.root].into_iter().find(|base| path.starts_with(base));
                Test::find(&path, base.unwrap_or(nearest), |name| base.is_none() || stands_alone(name))?
            }
            Err(_) => own(filter)?,
        };
        ensure!(!matches.is_empty(), "`{filter}` is neither part of a test's name nor a folder of programs");
        found.extend(matches);
    }
    let mut seen = BTreeSet::<PathBuf>::new();
    Ok(found.into_iter().filter(|test| seen.insert(test.source.clone())).map(Arc::new).collect())
}
