//! What users' files and scripts rely on. The fixtures in `released/` were written by a release's binary.

mod files;
mod names;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}
