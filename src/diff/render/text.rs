//! The report for a terminal.

use anstyle::{AnsiColor, Style};

use super::outline::{Outline, OutlineItem};
use crate::base::wording::inert_line;
use crate::diff::Effect;
use crate::diff::phrase::{bare, with_backticks};

/// The width of `  narrows  `.
const INDENT: usize = 11;
const WIDTH: usize = 120;

pub(super) fn paint(colour: bool, style: Style, text: &str) -> String {
    let text = inert_line(text);
    if colour { format!("{style}{text}{style:#}") } else { text.into_owned() }
}

pub(super) fn render(outline: &Outline, colour: bool) -> String {
    let bold = |text: &str| paint(colour, Style::new().bold(), &bare(text));
    let dim = |text: &str| paint(colour, Style::new().dimmed(), text);
    let mut lines = vec![bold(&outline.title), outline.summary.clone()];
    let repairs = || outline.sections.iter().filter_map(|section| Some((section.repair.as_ref()?, section)));
    let width = repairs().map(|(repair, _)| repair.id.len()).max().unwrap_or(0);
    lines.extend(repairs().map(|(repair, section)| format!("  {:width$}  {}", repair.id, section.summary)));
    for section in &outline.sections {
        if let Some(repair) = &section.repair {
            let title = paint(colour, Style::new().bold().underline(), &format!("== {}", repair.id));
            lines.push(format!("\n{title}: {}", with_backticks(&repair.reason)));
        }
        for group in &section.groups {
            let reach = if group.reach.is_empty() { String::new() } else { dim(&format!(", {}", bare(&group.reach))) };
            lines.push(format!("\n{}{reach}", bold(&group.title)));
            for OutlineItem { effect, text, notes, .. } in &group.entries {
                lines.push(format!(
                    "  {}  {}",
                    paint(colour, style_of(*effect), &format!("{effect:7}")),
                    with_backticks(text)
                ));
                let notes = notes.iter().flat_map(|note| wrapped(&with_backticks(note)));
                lines.extend(notes.map(|note| format!("{:INDENT$}{}", "", dim(&note))));
            }
        }
    }
    if outline.is_abridged {
        lines.push(format!("\n{}", dim("Repeated changes are folded; --all lists each.")));
    }
    lines.join("\n") + "\n"
}

/// Breaks a long list of places between its items.
fn wrapped(note: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in note.split_inclusive("`, ") {
        match lines.last_mut() {
            Some(line) if INDENT + line.len() + item.len() <= WIDTH => *line += item,
            _ => lines.push(item.to_owned()),
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

fn style_of(effect: Effect) -> Style {
    match effect {
        Effect::Narrows => AnsiColor::Red.on_default().bold(),
        Effect::Both => AnsiColor::Yellow.on_default().bold(),
        Effect::Widens => AnsiColor::Green.on_default(),
        Effect::Neutral => AnsiColor::Blue.on_default(),
    }
}
