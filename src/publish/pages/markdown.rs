//! A custom kind's reference page in Markdown, from the rows of the site's pages.

use super::facts::Fact;
use super::fields::{self, Row};
use super::prose;
use crate::base::markdown::{code_span, escaped};
use crate::base::{Gvk, wording};
use crate::catalog::Catalog;
use crate::emit::SIGNATURE;

/// `versions` are those of one kind, in the order of the page.
pub(crate) fn page(catalog: &Catalog, versions: &[&Gvk]) -> String {
    let mut page = format!("<!-- {SIGNATURE} -->\n");
    for (index, gvk) in versions.iter().enumerate() {
        let kind = &catalog.kinds[*gvk];
        if index == 0 {
            page += &format!("\n# {}\n", escaped(&gvk.kind));
        }
        page += &format!("\n## {}\n\n", code_span(&gvk.api_version()));
        if let Some(resource) = &kind.resource {
            let scope = if resource.namespaced { "Namespaced" } else { "Cluster-wide" };
            let stored = if kind.storage && versions.len() > 1 { " This version is the stored one." } else { "" };
            page += &format!("{scope}, as {}.{stored}\n\n", code_span(&format!("{}.{}", resource.plural, gvk.group)));
        }
        page += &paragraphs(catalog.definitions[&kind.definition].description.as_deref().unwrap_or_default());
        page += &facts(&fields::own_facts(catalog, gvk));
        for row in fields::rows_naming_copies(catalog, gvk) {
            page += &field(&row);
        }
        page.truncate(page.trim_end().len() + 1);
    }
    page
}

fn field(row: &Row) -> String {
    let path = code_span(&wording::printable(row.path.trim_start_matches('.')));
    let required = if row.required { ", required" } else { "" };
    let description = paragraphs(row.description.as_deref().unwrap_or_default());
    format!("### {path}\n\n*{}*{required}\n\n{description}{}", line(&row.label), facts(&row.facts))
}

fn paragraphs(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    text.split("\n\n").map(line).filter(|line| !line.is_empty()).map(|line| line + "\n\n").collect()
}

/// Nothing in it starts a list or a rule.
fn line(text: &str) -> String {
    let text = wording::on_one_line(text);
    let line = prose::parts(&wording::printable(&text), escaped, code_span);
    match line.find(|c: char| !c.is_ascii_digit()).filter(|at| line[*at..].starts_with(['-', '+', '=', '.', ')'])) {
        Some(at) => format!("{}\\{}", &line[..at], &line[at..]),
        None => line,
    }
}

fn facts(facts: &[Fact]) -> String {
    let mut list = String::new();
    for Fact { text, offers, code, .. } in facts {
        let quote = |text: &String| code_span(&wording::printable(&wording::on_one_line(text)));
        let offers = Vec::from_iter(offers.iter().map(quote)).join(", ");
        let code = code.as_ref().map(|code| format!(": {}", quote(code))).unwrap_or_default();
        list += &format!("- {}{code}\n", [line(text), offers].join(" ").trim_end());
    }
    if list.is_empty() { list } else { list + "\n" }
}
