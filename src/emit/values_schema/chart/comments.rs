//! The descriptions in a `values.yaml`: plain comments, helm-docs' `# --`, and `## @param`.

use indexmap::IndexMap;

use crate::base::Route;
use crate::yaml::{self, Lines, Node, Style};

/// In the order of the file.
pub(super) fn descriptions(text: &str) -> IndexMap<Route, String> {
    let lines: Vec<&str> = text.lines().collect();
    let mut by_path: IndexMap<String, String> = IndexMap::new();
    for (index, comment) in lines.iter().enumerate().filter_map(|(index, line)| Some((index, comment_in(line)?))) {
        if let Some((path, rest)) =
            comment.strip_prefix("@param ").and_then(|rest| rest.trim().split_once(char::is_whitespace))
        {
            let rest = rest.trim();
            let words = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(rest, |(_, words)| words);
            by_path.insert(path.to_owned(), words.trim().to_owned());
        } else if let Some((path, first)) =
            comment.split_once(" -- ").filter(|(path, _)| !path.contains(' ') && !path.starts_with('@'))
        {
            by_path.insert(
                path.to_owned(),
                continued(first, lines[index + 1..].iter().map_while(|line| comment_in(line))),
            );
        }
    }
    let mut reader = Reader { lines, positions: Lines::new(text), by_path, found: IndexMap::new() };
    if let Some(Ok(document)) = yaml::documents(text).next() {
        reader.map(&document.root, &mut Route::default());
    }
    reader.found
}

struct Reader<'a> {
    lines: Vec<&'a str>,
    positions: Lines<'a>,
    by_path: IndexMap<String, String>,
    found: IndexMap<Route, String>,
}

fn comment_in(line: &str) -> Option<&str> {
    let comment = line.trim_start().strip_prefix('#')?.trim_start_matches('#');
    Some(comment.strip_prefix(' ').unwrap_or(comment).trim_end())
}

/// It is for a tool, or describes another value.
fn is_directive(comment: &str) -> bool {
    let comment = comment.trim_start();
    comment.starts_with('@')
        || comment.starts_with("+doc")
        || comment.starts_with("yaml-language-server:")
        || comment.starts_with("-- ")
        || comment.split_once(" -- ").is_some_and(|(path, _)| !path.contains(' '))
}

/// An example, or a value that is commented out.
fn is_code(comment: &str) -> bool {
    let is_key = |key: &str| key.starts_with(char::is_lowercase) && !key.contains(' ') && key != "ref";
    let key = comment.split_once(": ").map(|(key, _)| key).or(comment.strip_suffix(':'));
    comment.starts_with([' ', '-']) || key.is_some_and(is_key)
}

fn continued<'c>(first: &str, rest: impl Iterator<Item = &'c str>) -> String {
    let rest = rest.take_while(|comment| !is_directive(comment) && !is_code(comment));
    crate::base::wording::on_one_line(&[first.to_owned(), Vec::from_iter(rest).join(" ")].join(" "))
}

impl Reader<'_> {
    fn map(&mut self, map: &Node, route: &mut Route) {
        for entry in map.entries().iter() {
            route.push(&entry.key);
            let line = self.positions.position(entry.key_span.start).line - 1;
            let named = self.by_path.get(&route.to_string()).cloned();
            let nearby =
                || (map.style == Style::Block).then(|| self.above(line).or_else(|| self.beside(line, entry))).flatten();
            if let Some(text) = named.or_else(nearby).filter(|it| !it.is_empty()) {
                self.found.insert(route.clone(), text);
            }
            self.map(&entry.value, route);
            route.0.pop();
        }
    }

    fn above(&self, line: usize) -> Option<String> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let own = indent(self.lines.get(line)?);
        // One that stands further in is an example for the value before.
        let block =
            self.lines[..line].iter().rev().map_while(|above| comment_in(above).filter(|_| indent(above) <= own));
        let mut block: Vec<&str> = block.collect();
        block.reverse();
        if let Some(start) = block.iter().rposition(|comment| comment.starts_with("-- ") || *comment == "--") {
            let first = block[start][2..].trim_start();
            // helm-docs lets a type stand first, in brackets.
            let typed =
                first.strip_prefix('(').and_then(|rest| rest.split_once(") ")).filter(|(name, _)| !name.contains(' '));
            return Some(continued(typed.map_or(first, |(_, words)| words), block[start + 1..].iter().copied()));
        }
        if block.iter().any(|comment| comment.starts_with("@param ") || comment.starts_with("@section ")) {
            return None;
        }
        let mut is_in_schema = false;
        block.retain(|comment| {
            is_in_schema ^= *comment == "@schema";
            !is_in_schema && !is_directive(comment) && !is_code(comment) && comment.contains(char::is_alphanumeric)
        });
        Some(continued("", block.into_iter())).filter(|text| !text.is_empty())
    }

    fn beside(&self, line: usize, entry: &yaml::Entry) -> Option<String> {
        let ends = [entry.value.span.end, entry.key_span.end].map(|end| self.positions.position(end));
        let end = ends.iter().find(|end| end.line == line + 1)?;
        let after: String = self.lines.get(line)?.chars().skip(end.column - 1).collect();
        let comment = comment_in(after.trim_start_matches(':'))?;
        let comment = comment.strip_prefix("-- ").unwrap_or(comment);
        (!is_directive(comment)).then(|| comment.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_style_of_comment_describes_its_own_value() {
        let text = "\
# Defaults of the chart.

# How many pods
# to run.
replicas: 1
image:
  # @schema
  # type: string
  # @schema
  # -- (string) The tag.
  # It may be empty.
  # @default -- the app's version
  tag: ''
  policy: a # When to pull.
resources: {}
  # limits:
  #   cpu: 1
bare: '# no comment'
## @param port.http [default: 80] The port
## @param port.name Its name
##
port:
  http: 80
  name: a
# old.style -- As helm-docs had it.
old: {style: 1}
";
        let found = Vec::from_iter(descriptions(text).into_iter().map(|(route, text)| format!("{route}: {text}")));
        let expected = [
            "replicas: How many pods to run.",
            "image.tag: The tag. It may be empty.",
            "image.policy: When to pull.",
            "port.http: The port",
            "port.name: Its name",
            "old.style: As helm-docs had it.",
        ];
        assert_eq!(found, expected);
    }
}
