//! From the parser's events to a tree: anchors, merges and exact spans.

use std::borrow::Cow;

use granit_parser::{Event, Parser, ScalarStyle, ScanError, StrInput, StructureStyle, Tag};
use rustc_hash::FxHashMap;

use super::dialect::Respelling;
use super::tabs::{self, Layout};
use super::{
    Document, Entry, MAX_COPIED_VALUES, MAX_DEPTH, Node, Notice, Origin, Span, Style, SyntaxError, Value, dialect,
    entries, scalar, stream,
};

pub(super) enum Failure {
    /// The parser's complaint, which kubectl may not share.
    Scan(ScanError),
    /// kubectl reads this place otherwise, and so would the parser after this change.
    Misread(Respelling),
    Refused(SyntaxError),
}

/// Boxed, so that the result of each step stays small.
type Step<T> = Result<T, Box<Failure>>;

/// Reads the first document of `text`, whose spans start at `base`.
pub(super) fn document(text: &str, base: usize) -> Result<Document<'_>, Failure> {
    let options = granit_parser::options! { emit_comments: false, bom_inside_document_as_content: true };
    let mut builder = Builder {
        text,
        base,
        parser: Parser::new_from_str_with_options(text, options),
        read_to: 0,
        entries: Vec::with_capacity(32),
        anchors: FxHashMap::default(),
        copied: 0,
        brackets: 0,
        margin: 0,
        layout: memchr::memchr(b'\t', text.as_bytes()).map(|_| Layout::default()),
        notices: Vec::new(),
    };
    let root = builder.root().map_err(|failure| *failure)?;
    let mut read = text;
    if let Some(Notice::DroppedText { dropped, .. }) = builder.notices.last() {
        read = &text[..dropped.start as usize - base];
    }
    if let Some(start) =
        text[builder.read_to..].find("\n%").map(|at| builder.read_to + at + 1).filter(|at| *at <= read.len())
    {
        let line = text[start..].lines().next().unwrap_or_default();
        if !dialect::is_sound_directive(line) {
            let span = builder.span(start, start + line.len());
            return Err(*refused(
                span,
                "kubectl takes a line that starts with `%` for a directive, and refuses this one",
            ));
        }
        read = &text[..start];
    }
    if let Some(layout) = &builder.layout {
        tabs::refuse_leading(read, base, layout).map_err(Failure::Refused)?;
    }
    Ok(Document { root, notices: builder.notices })
}

struct Builder<'a> {
    text: &'a str,
    base: usize,
    parser: Parser<'a, StrInput<'a>>,
    /// The end of the last token that is part of a node.
    read_to: usize,
    /// Those of all open maps, so that each map is allocated once and at its size.
    entries: Vec<Entry<'a>>,
    anchors: FxHashMap<usize, Node<'a>>,
    copied: usize,
    /// How many are open.
    brackets: usize,
    /// One more than the column of the innermost block collection. Kept only with a `layout`.
    margin: usize,
    /// Kept only for a text that has a tab.
    layout: Option<Layout>,
    notices: Vec<Notice>,
}

/// An event with its start and end in the builder's text.
struct Token<'a>(Event<'a>, usize, usize);

impl<'a> Builder<'a> {
    fn root(&mut self) -> Step<Node<'a>> {
        loop {
            match self.next()? {
                Token(Event::StreamStart { .. } | Event::DocumentStart { .. }, ..) => {}
                Token(Event::StreamEnd { .. }, ..) => return Ok(Node::new(Value::Null, self.span(0, 0))),
                token => {
                    let root = self.value(token, 0)?;
                    let end = Span::new(self.read_to, self.read_to);
                    if let Some(Notice::DroppedText { dropped, .. }) = stream::dropped_text(self.text, end)
                        && !root.is_null()
                        && !self.text[dropped.range()].starts_with(['&', '!'])
                    {
                        let dropped = self.span(dropped.start as usize, dropped.end as usize);
                        self.notices.push(Notice::DroppedText { end: self.span(self.read_to, self.read_to), dropped });
                    }
                    return Ok(root);
                }
            }
        }
    }

    #[inline]
    fn next(&mut self) -> Step<Token<'a>> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                Ok(Token(event, span.start.byte_offset().unwrap_or(0), span.end.byte_offset().unwrap_or(0)))
            }
            Some(Err(error)) => Err(Box::new(Failure::Scan(error))),
            None => Err(refused(self.span(self.read_to, self.read_to), "invalid YAML: the text ends too soon")),
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.base + start, self.base + end)
    }

    /// A node that is no key, with its numbers as JSON carries them.
    fn value(&mut self, token: Token<'a>, depth: usize) -> Step<Node<'a>> {
        let mut node = self.node(token, depth)?;
        if let Value::Float(number) = node.value {
            if !number.is_finite() {
                return Err(refused(node.span, "JSON has no infinity and no NaN; put this value in quotes"));
            }
            node.value = Value::number(number);
        }
        Ok(node)
    }

    fn node(&mut self, Token(event, start, end): Token<'a>, depth: usize) -> Step<Node<'a>> {
        let before = self.read_to;
        let margin = self.margin;
        let (mut node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                (self.scalar(value, &style, tag.as_deref(), start, end)?, anchor_id)
            }
            Event::MappingStart { .. } | Event::SequenceStart { .. } if depth == MAX_DEPTH => {
                return Err(Box::new(Failure::Refused(SyntaxError::too_deep(self.span(start, start)))));
            }
            Event::MappingStart { style, anchor_id, .. } => (self.map(style, start, end, depth + 1)?, anchor_id),
            Event::SequenceStart { style, anchor_id, .. } => (self.list(style, start, end, depth + 1)?, anchor_id),
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, start, end, depth),
            _ => return Err(refused(self.span(start, start), "invalid YAML: expected a value")),
        };
        self.margin = margin;
        if let Some(layout) = self.layout.as_mut().filter(|_| self.brackets == 0 && node.style == Style::Flow) {
            layout.brackets.push(node.span);
        }
        if anchor != 0 {
            if let Some(at) = self.find_token_from(before, b"&") {
                dialect::check_anchor(self.text, at, self.base)?;
            }
            self.count_copy(measure(&node).0, node.span)?;
            self.anchors.insert(anchor, node.clone());
            node.anchored = true;
        }
        Ok(node)
    }

    fn scalar(
        &mut self,
        text: Cow<'a, str>,
        style: &ScalarStyle,
        tag: Option<&Tag>,
        start: usize,
        end: usize,
    ) -> Step<Node<'a>> {
        let is_omitted = matches!(style, ScalarStyle::Plain { implicit: true, .. });
        let (style, start, end) = match style {
            _ if is_omitted => {
                let at = self.after_indicator();
                (Style::Plain, at, at)
            }
            ScalarStyle::Plain { .. } => (Style::Plain, start, end),
            ScalarStyle::SingleQuoted { .. } => (Style::SingleQuoted, start, end),
            ScalarStyle::DoubleQuoted { .. } => (Style::DoubleQuoted, start, end),
            _ => {
                let header = self.find_token(b"|>").unwrap_or(start);
                let content = self.text[header..end.max(header)].trim_end_matches([' ', '\n', '\r']);
                // Blanks at the end of the last line are content.
                let blanks = self.text[header + content.len()..].bytes().take_while(|byte| *byte == b' ').count();
                (Style::BlockScalar, header, header + content.len() + blanks)
            }
        };
        let before = std::mem::replace(&mut self.read_to, end);
        let span = self.span(start, end);
        if let Some(layout) = self.layout.as_mut().filter(|_| !is_omitted) {
            layout.scalars.push(tabs::Scalar { span, style, margin: self.margin });
        }
        if style == Style::DoubleQuoted && matches!(text, Cow::Owned(_)) {
            self.refuse_json_escapes(start)?;
        }
        if self.brackets > 0 && style == Style::Plain && !is_omitted {
            if text.starts_with('?') {
                return Err(Box::new(Failure::Misread(Respelling::space_at(start + 1))));
            }
            if text.contains('?') || text.starts_with(':') {
                return Err(refused(span, "in brackets, kubectl needs quotes around a `?` or a leading `:`"));
            }
            if matches!(self.text.as_bytes()[end..], [b':', b',' | b']' | b'}', ..]) {
                // To kubectl the colon is text, and makes no key.
                let inserted = format!("'{}'", self.text[start..=end].replace('\'', "''"));
                return Err(Box::new(Failure::Misread(Respelling { at: start, removed: end + 1 - start, inserted })));
            }
        }
        let text = if is_omitted { Cow::Borrowed("") } else { text };
        let value = match tag {
            None if style == Style::Plain => scalar::plain(text),
            None => Value::String(text),
            Some(tag) => {
                let name = tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default();
                if name.is_empty() {
                    self.notice_tag(before, span);
                }
                scalar::tagged(&name, text).map_err(|message| refused(span, &message))?
            }
        };
        Ok(Node { value, span, style, origin: Origin::Written, anchored: false, is_open: false })
    }

    /// Of the scalar at `span`, whose tag stands after `from`.
    fn notice_tag(&mut self, from: usize, span: Span) {
        let place = self.find_token_from(from, b"!").map(|at| {
            let length = self.text[at..].find(char::is_whitespace).unwrap_or(self.text.len() - at);
            self.span(at, at + length)
        });
        self.notices.push(Notice::DroppedTag(place.unwrap_or(span)));
    }

    /// YAML 1.2 took `\/` and surrogate pairs from JSON; kubectl's parser did not.
    fn refuse_json_escapes(&self, start: usize) -> Step<()> {
        let text = &self.text[start..];
        let is_surrogate = |at: usize| matches!(text.as_bytes()[at..], [_, b'u', b'd' | b'D', b'8'..=b'f', ..]);
        match dialect::escapes(text).find(|(at, letter)| *letter == b'/' || is_surrogate(*at)) {
            Some((at, _)) => Err(refused(
                self.span(start + at, start + at + 2),
                "kubectl does not read this escape in YAML; write the character itself",
            )),
            None => Ok(()),
        }
    }

    /// The first of `wanted` since the last node, outside comments, anchors and tags.
    fn find_token(&self, wanted: &[u8]) -> Option<usize> {
        self.find_token_from(self.read_to, wanted)
    }

    fn find_token_from(&self, mut at: usize, wanted: &[u8]) -> Option<usize> {
        let bytes = self.text.as_bytes();
        loop {
            at += match bytes.get(at)? {
                byte if wanted.contains(byte) => return Some(at),
                b'#' => memchr::memchr2(b'\n', b'\r', &bytes[at..])?,
                b'&' | b'!' => bytes[at..].iter().position(u8::is_ascii_whitespace)?,
                b' ' | b'\t' | b'\n' | b'\r' | b':' | b'-' | b'?' | b',' => 1,
                _ => return None,
            };
        }
    }

    /// Where an omitted value stands.
    fn after_indicator(&self) -> usize {
        self.find_token(b":-").map_or(self.read_to, |at| at + 1)
    }

    fn indent_at(&mut self, start: usize) {
        if self.layout.is_some() {
            self.margin = start - self.text[..start].rfind(['\n', '\r']).map_or(0, |end| end + 1) + 1;
        }
    }

    /// In brackets YAML 1.2 lets a key run over lines, and kubectl does not, unless a `?` stands before it.
    fn refuse_key_over_lines(&self, before: usize, key: Span) -> Step<()> {
        let start = key.start as usize - self.base;
        let colon = self.find_token(b":,").filter(|at| self.text[*at..].starts_with(':'));
        let is_over_lines = colon.is_some_and(|colon| start < colon && self.text[start..colon].contains(['\n', '\r']));
        // A map without braces starts at its `?`, which has then been read.
        let is_explicit =
            || self.find_token_from(before, b"?").is_some() || self.text[..start].trim_end().ends_with('?');
        if is_over_lines && !is_explicit() {
            return Err(refused(key, "kubectl needs a key and its `:` on one line"));
        }
        Ok(())
    }

    fn list(&mut self, style: StructureStyle, mut start: usize, end: usize, depth: usize) -> Step<Node<'a>> {
        let is_flow = style == StructureStyle::Flow;
        if is_flow {
            (self.read_to, self.brackets) = (end.min(start + 1), self.brackets + 1);
        } else {
            start = self.find_token(b"-").unwrap_or(start);
            self.read_to = start;
            self.indent_at(start);
        }
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Token(Event::SequenceEnd { .. }, close, _) => {
                    self.brackets -= usize::from(is_flow);
                    return Ok(self.collection(Value::List(items), is_flow, start, close));
                }
                token => {
                    // A list within this item must not take the item's dash for its own.
                    if !is_flow && matches!(token.0, Event::SequenceStart { .. } | Event::MappingStart { .. }) {
                        self.read_to = self.after_indicator();
                    }
                    items.push(self.value(token, depth)?);
                }
            }
        }
    }

    fn map(&mut self, style: StructureStyle, start: usize, end: usize, depth: usize) -> Step<Node<'a>> {
        let is_flow = style == StructureStyle::Flow;
        if is_flow {
            (self.read_to, self.brackets) = (end.min(start + 1), self.brackets + 1);
        } else {
            self.indent_at(start);
        }
        let first = self.entries.len();
        let close = loop {
            let token = self.next()?;
            if let Token(Event::MappingEnd { .. }, close, _) = token {
                break close;
            }
            let before = self.read_to;
            let key = self.node(token, depth)?;
            if is_flow {
                self.refuse_key_over_lines(before, key.span)?;
            }
            let is_merge = key.style == Style::Plain && key.as_str() == Some("<<");
            let key_span = key.span;
            let key = scalar::key(key.value).map_err(|message| match key.style {
                Style::Flow if is_flow => refused(key_span, dialect::UNRENDERED),
                _ => refused(key_span, message),
            })?;
            let token = self.next()?;
            let value = self.value(token, depth)?;
            if is_merge {
                self.merge(value)?;
            } else {
                self.entries.push(Entry { key, key_span, value });
            }
        };
        let mut entries = self.entries.drain(first..).collect();
        entries::settle(&mut entries, &mut self.notices);
        self.brackets -= usize::from(is_flow);
        // `[a: b]` holds a map without braces.
        let has_braces = is_flow && end > start && self.text[start..].starts_with('{');
        let node = self.collection(Value::Map(entries), has_braces, start, close);
        Ok(if is_flow { Node { style: Style::Flow, ..node } } else { node })
    }

    fn collection(&mut self, value: Value<'a>, has_brackets: bool, start: usize, close: usize) -> Node<'a> {
        if has_brackets {
            self.read_to = close + 1;
        }
        let style = if has_brackets { Style::Flow } else { Style::Block };
        let span = self.span(start, self.read_to.max(start));
        Node { value, span, style, origin: Origin::Written, anchored: false, is_open: false }
    }

    /// Of several maps, the first wins.
    fn merge(&mut self, source: Node<'a>) -> Step<()> {
        let span = source.span;
        let maps = match source.value {
            Value::List(maps) if source.origin == Origin::Written => maps,
            _ => vec![source],
        };
        for map in maps.into_iter().rev() {
            let Value::Map(mut entries) = map.value else {
                return Err(refused(span, "`<<` takes a map or a list of maps"));
            };
            entries.iter_mut().for_each(|entry| entry.value.origin = Origin::Merge);
            self.entries.append(&mut entries);
        }
        Ok(())
    }

    fn alias(&mut self, anchor: usize, start: usize, end: usize, depth: usize) -> Step<Node<'a>> {
        dialect::check_anchor(self.text, start, self.base)?;
        self.read_to = end;
        let span = self.span(start, end);
        let original = self.anchors.get(&anchor).ok_or_else(|| refused(span, "this alias is inside its own anchor"))?;
        let (size, height) = measure(original);
        if depth + height > MAX_DEPTH {
            return Err(Box::new(Failure::Refused(SyntaxError::too_deep(span))));
        }
        let copy = Node { span, origin: Origin::Alias, ..original.clone() };
        self.count_copy(size, span).map(|()| copy)
    }

    fn count_copy(&mut self, size: usize, span: Span) -> Step<()> {
        self.copied += size;
        if self.copied > MAX_COPIED_VALUES {
            return Err(refused(span, &format!("aliases expand beyond the limit of {MAX_COPIED_VALUES} values")));
        }
        Ok(())
    }
}

/// What a copy of `node` counts for, and how deep it nests.
fn measure(node: &Node) -> (usize, usize) {
    let text = node.as_str().map_or(0, str::len) + node.entries().iter().map(|entry| entry.key.len()).sum::<usize>();
    let own = (1 + text / 64, usize::from(matches!(node.value, Value::List(_) | Value::Map(_))));
    node.children().map(measure).fold(own, |(size, height), child| (size + child.0, height.max(child.1 + 1)))
}

fn refused(span: Span, message: &str) -> Box<Failure> {
    Box::new(Failure::Refused(SyntaxError::new(span, message)))
}
