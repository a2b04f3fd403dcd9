//! Real manifests, against what kubectl and a 1.34 server said of each.

use std::fs;

use anyhow::{Result, ensure};

use crate::project;

/// Each file of the corpus' manifests, and whether the server accepted it.
pub fn verdicts() -> Result<Vec<(String, bool)>> {
    let table = fs::read_to_string(project::corpus()?.join("manifests/verdicts.tsv"))?;
    let rows = table.lines().skip(1).filter_map(|row| row.split_once('\t'));
    let verdicts: Vec<_> = rows.map(|(file, rest)| (file.to_owned(), !rest.starts_with("reject"))).collect();
    ensure!(!verdicts.is_empty(), "verdicts.tsv has no rows");
    Ok(verdicts)
}

pub fn run() -> Result<Vec<String>> {
    let verdicts = verdicts()?;
    let files: Vec<&str> = verdicts.iter().map(|(file, _)| file.as_str()).collect();
    let errors = super::errors(&project::corpus()?.join("manifests"), &files, &[])?;
    let judge = |(file, is_accepted): &(String, bool)| match errors.iter().find(|error| error.file == *file) {
        Some(error) if *is_accepted => Some(format!("the server accepts {error}")),
        None if !is_accepted => Some(format!("the server refuses {file}")),
        _ => None,
    };
    let problems: Vec<String> = verdicts.iter().filter_map(judge).collect();
    let accepted = verdicts.iter().filter(|(_, is_accepted)| *is_accepted).count();
    println!("manifests: {accepted} accepted, {} refused, {} verdicts differ", files.len() - accepted, problems.len());
    Ok(problems)
}
