//! A part of a kind's page, as text for a terminal.

use super::facts::Fact;
use super::fields::Row;
use super::{KindPage, query};
use crate::base::{Result, wording};
use crate::catalog::Catalog;

const WIDTH: usize = 100;

/// Which of the fields inside are told.
#[derive(Clone, Copy)]
pub(crate) enum Extent {
    Own,
    /// At any depth.
    Needed,
    All,
}

pub(crate) struct Question<'a> {
    /// `KIND[.FIELD]...`
    pub path: &'a str,
    pub api_version: Option<&'a str>,
    pub extent: Extent,
}

impl Question<'_> {
    /// `catalog` is repaired.
    pub(crate) fn answer(&self, catalog: &Catalog) -> Result<String> {
        let query::Found { kinds, fields } = query::kind(catalog, self.path, self.api_version)?;
        let page = KindPage::new(catalog, catalog, kinds[0]);
        let position = query::field(page.kind, &page.fields, &fields)?;

        let mut text = Text::default();
        let is_custom = catalog.is_custom(&catalog.kinds[kinds[0]].definition);
        let origin = if is_custom { "CRD" } else { catalog.name() };
        text.line(0, &format!("{} {} ({origin})", page.kind, page.api_version));
        if kinds.len() > 1 {
            let others = wording::series(kinds[1..].iter().map(|gvk| gvk.api_version()), "and");
            text.paragraph(0, "", &format!("Also in {others}; --api-version chooses."));
        }
        let (inside, depth) = match position {
            Some(position) => {
                let row = &page.fields[position];
                text.blank();
                text.line(0, &heading(&row.path[1..], row));
                text.about(2, row.description.as_deref(), &row.facts);
                (&page.fields[position + 1..], row.depth + 1)
            }
            None => {
                text.about(2, page.description, &page.facts);
                (&page.fields[..], 0)
            }
        };
        self.tell_fields(inside, depth, &mut text);
        if let Some(sample) = page.sample.as_ref().filter(|_| position.is_none()) {
            text.blank();
            text.line(0, "Smallest valid manifest:");
            sample.lines().for_each(|line| text.line(2, line));
        }
        Ok(text.0)
    }

    /// The rows at `depth` that `rows` start with, and those in them.
    fn tell_fields(&self, rows: &[Row<'_>], depth: usize, text: &mut Text) {
        // Rows below this depth are inside one that is left out.
        let mut deepest = depth;
        let mut has_title = false;
        for row in rows.iter().take_while(|row| row.depth >= depth) {
            if row.depth > deepest {
                continue;
            }
            let (is_told, is_opened) = match self.extent {
                Extent::Own => (true, false),
                Extent::Needed => (row.needed || row.required, row.needed || row.required),
                Extent::All => (true, true),
            };
            deepest = row.depth + usize::from(is_opened);
            if !is_told {
                continue;
            }
            if !std::mem::replace(&mut has_title, true) {
                text.blank();
                text.line(0, "Fields:");
            }
            let indent = 2 + 2 * (row.depth - depth);
            text.line(indent, &heading(row.name, row));
            let description = row.description.as_deref().filter(|_| !is_opened);
            text.about(indent + 4, description, &row.facts);
        }
    }
}

fn heading(name: &str, row: &Row<'_>) -> String {
    format!("{name}: {}{}", row.label, if row.required { ", required" } else { "" })
}

#[derive(Default)]
struct Text(String);

impl Text {
    fn blank(&mut self) {
        self.0.push('\n');
    }

    /// Everything passes here, since a CRD's text must not drive the terminal.
    fn line(&mut self, indent: usize, line: &str) {
        self.0 += &format!("{:indent$}{}\n", "", wording::inert_line(&wording::printable(line)));
    }

    /// Broken between words. `bullet` starts the first line, and the others align with its end.
    fn paragraph(&mut self, indent: usize, bullet: &str, text: &str) {
        let mut line = bullet.to_owned();
        for (position, word) in text.split(' ').enumerate() {
            if position > 0 && indent + line.len() + word.len() >= WIDTH {
                self.line(indent, &line);
                line = " ".repeat(bullet.len());
            } else if position > 0 {
                line.push(' ');
            }
            line += word;
        }
        self.line(indent, &line);
    }

    fn about(&mut self, indent: usize, description: Option<&str>, facts: &[Fact]) {
        for line in description.unwrap_or_default().lines().filter(|line| !line.trim().is_empty()) {
            self.paragraph(indent, "", &wording::on_one_line(line));
        }
        for fact in facts {
            self.paragraph(indent, "- ", &fact.in_words());
        }
    }
}
