//! Finds where a long List can be cut between its items. kubectl prints its `kind` last, so this reads ahead to its end.
//!
//! Each batch of items is put back between the text before and after them, and so reads as a short List of the same kind.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::json_scan::{JsonScan, Mark};
use super::text::{READ_BYTES, Text};
use crate::manifest;
use crate::yaml::{self, Node};

/// Before the items, and after them. Every batch repeats this text.
const MAX_FRAME_BYTES: usize = 16 << 10;

/// A line this long is no YAML that kubectl printed.
const MAX_LINE_BYTES: usize = 16 << 20;

/// Offsets are those of the file's text.
pub(super) struct LongList {
    /// It ends with a line end.
    pub head: String,
    pub tail: String,
    pub batches: VecDeque<Range<usize>>,
    pub end: usize,
}

/// What a scan has learnt so far.
#[derive(Default)]
struct Outline {
    /// Where each batch starts.
    starts: Vec<usize>,
    items_end: Option<usize>,
    end: Option<usize>,
}

enum Scan {
    Json(JsonScan),
    Yaml(YamlScan),
}

impl LongList {
    /// `None` unless the document that `text` holds the start of is a List. `ahead` is another reading of the same file.
    pub(super) fn find(text: &Text, ahead: &mut Text) -> io::Result<Option<Self>> {
        let start = &text.held[..text.held.floor_char_boundary(MAX_FRAME_BYTES)];
        let Some((head, mut scan)) = json_head(start).or_else(|| yaml_head(start)) else { return Ok(None) };
        let mut scanned = text.offset + head.len();
        let mut outline = Outline { starts: vec![scanned], ..Outline::default() };
        let (items_end, end) = loop {
            ahead.take(outline.items_end.unwrap_or(scanned));
            ahead.read_more()?;
            let Some(unscanned) = scanned.checked_sub(ahead.offset).and_then(|at| ahead.held.get(at..)) else {
                if ahead.is_over || ahead.offset > scanned { return Ok(None) } else { continue }
            };
            let used = match &mut scan {
                Scan::Json(json) => scan_json(json, unscanned, scanned, &mut outline),
                Scan::Yaml(yaml) => yaml.scan(unscanned, scanned, ahead.is_over, &mut outline),
            };
            let Some(used) = used else { return Ok(None) };
            scanned += used;
            match (outline.items_end, outline.end) {
                (Some(items_end), Some(end)) => break (items_end, end),
                (Some(items_end), _) if scanned - items_end > MAX_FRAME_BYTES => return Ok(None),
                _ if ahead.is_over || ahead.end() - scanned > MAX_LINE_BYTES => return Ok(None),
                _ => {}
            }
        };
        ahead.take(items_end);
        // A line of its own keeps the frame out of snippets. The comma between two batches belongs to neither.
        let (line_end, comma) = if matches!(scan, Scan::Json(_)) { ("\n", 1) } else { ("", 0) };
        let (head, tail) = (head.to_owned() + line_end, line_end.to_owned() + &ahead.take(end));
        let ends = outline.starts[1..].iter().map(|next| next - comma).chain([items_end]);
        let batches = outline.starts.iter().zip(ends).map(|(start, end)| *start..end).collect();
        let is_list = tail.len() <= MAX_FRAME_BYTES && is_empty_list(&[&*head, &tail].concat());
        Ok(is_list.then_some(Self { head, tail, batches, end }))
    }
}

/// Whatever else there is to say of the frame would be said for each batch.
fn is_empty_list(frame: &str) -> bool {
    matches!(&Vec::from_iter(yaml::documents(frame))[..], [Ok(only)]
        if only.notices.is_empty() && manifest::is_list(&only.root) && only.root.get("items").is_some_and(Node::is_zero))
}

impl Outline {
    fn may_cut_at(&mut self, offset: usize) {
        if self.starts.last().is_some_and(|start| offset - start >= READ_BYTES) {
            self.starts.push(offset);
        }
    }
}

/// The text up to the first item, and a scan that has got there.
fn json_head(text: &str) -> Option<(&str, Scan)> {
    let opens_items = |mark: &Mark| {
        let key = || text[..mark.at].trim_end().strip_suffix(':');
        (mark.byte, mark.depth) == (b'[', 1) && key().is_some_and(|key| key.trim_end().ends_with("\"items\""))
    };
    let mut json = JsonScan::default();
    let end = json.marks(text.as_bytes()).find(opens_items)?.at + 1;
    Some((&text[..end], Scan::Json(json)))
}

/// Returns how much of `text`, which stands at `offset`, is done with.
fn scan_json(json: &mut JsonScan, text: &str, offset: usize, outline: &mut Outline) -> Option<usize> {
    for Mark { at, byte, depth } in json.marks(text.as_bytes()) {
        match (byte, depth, outline.items_end) {
            (b',', 2, None) => outline.may_cut_at(offset + at + 1),
            (_, 1, None) => outline.items_end = Some(offset + at),
            (_, 0, _) => {
                outline.end = Some(offset + at + 1);
                break;
            }
            _ => {}
        }
    }
    (!json.has_failed).then_some(text.len())
}

fn yaml_head(text: &str) -> Option<(&str, Scan)> {
    let mut end = 0;
    text.split_inclusive('\n').inspect(|line| end += line.len()).find(|line| {
        let key = line.split(" #").next().and_then(|line| line.trim_end().strip_suffix(':'));
        line.ends_with('\n') && matches!(key, Some("items" | "\"items\"" | "'items'"))
    })?;
    Some((&text[..end], Scan::Yaml(YamlScan::default())))
}

#[derive(Default)]
struct YamlScan {
    /// The first item's text up to its first colon, such as `- apiVersion:`.
    opening: Option<String>,
    /// The line of each word that may be an anchor.
    anchors: FxHashMap<String, usize>,
}

impl YamlScan {
    /// As [`scan_json`].
    fn scan(&mut self, text: &str, offset: usize, is_last: bool, outline: &mut Outline) -> Option<usize> {
        let mut at = offset;
        for line in text.split_inclusive('\n').take_while(|line| is_last || line.ends_with('\n')) {
            if line.starts_with("---") {
                break;
            }
            if outline.items_end.is_none() {
                self.line_of_items(line, at, outline)?;
            }
            at += line.len();
        }
        if is_last || text[at - offset..].starts_with("---") {
            (outline.items_end, outline.end) = (outline.items_end.or(Some(at)), Some(at));
        }
        Some(at - offset)
    }

    fn line_of_items(&mut self, line: &str, at: usize, outline: &mut Outline) -> Option<()> {
        let content = line.trim_ascii_start();
        if content.is_empty() || content.starts_with('#') {
            return Some(());
        }
        let is_item = content.starts_with('-') && content[1..].starts_with([' ', '\r', '\n']);
        let opening = match &self.opening {
            None => self.opening.insert(line.split_inclusive(':').next().filter(|_| is_item)?.to_owned()),
            Some(opening) => opening,
        };
        let indent = line.len() - content.len();
        if is_item && opening.find('-') == Some(indent) {
            // kubectl lets a text in quotes go on at any indentation, so a dash alone proves nothing.
            let starts_object = ["- apiVersion:", "- kind:", "- metadata:"].iter().any(|it| content.starts_with(it));
            if starts_object || line.starts_with(opening.as_str()) {
                outline.may_cut_at(at);
            }
        } else if indent == 0 {
            outline.items_end = Some(at);
        }
        self.keep_aliases_with_anchors(line, at, outline);
        Some(())
    }

    /// A word in a text may be taken for either, which only makes a batch longer.
    fn keep_aliases_with_anchors(&mut self, line: &str, at: usize, outline: &mut Outline) {
        for sign in memchr::memchr2_iter(b'&', b'*', line.as_bytes()) {
            let name = line[sign + 1..].split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').next();
            let name = name.filter(|name| !name.is_empty() && line[..sign].ends_with([' ', '\t', '[', '{', ',', ':']));
            match (line.as_bytes()[sign], name) {
                (b'&', Some(name)) => _ = self.anchors.insert(name.to_owned(), at),
                (_, Some(name)) if let Some(anchor) = self.anchors.get(name) => {
                    outline.starts.truncate(outline.starts.partition_point(|start| start <= anchor));
                }
                _ => {}
            }
        }
    }
}
