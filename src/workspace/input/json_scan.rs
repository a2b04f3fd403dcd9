//! Follows the brackets of JSON that arrives in parts.

#[derive(Default)]
pub(super) struct JsonScan {
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    /// The text is no run of JSON objects.
    pub has_failed: bool,
}

/// A bracket or a comma outside the strings.
pub(super) struct Mark {
    pub at: usize,
    pub byte: u8,
    /// How many other pairs of brackets are around it.
    pub depth: usize,
}

impl JsonScan {
    /// To go on after an object that was passed over.
    pub(super) fn between_objects(&self) -> Self {
        Self { has_failed: self.has_failed, ..Self::default() }
    }

    /// `bytes` go on from those of the last call.
    pub(super) fn marks<'a>(&'a mut self, bytes: &'a [u8]) -> impl Iterator<Item = Mark> + 'a {
        let mut next = 0;
        std::iter::from_fn(move || {
            while !self.has_failed {
                if self.in_string && !self.is_escaped {
                    next += memchr::memchr2(b'"', b'\\', &bytes[next..])?;
                }
                next += bytes[next..].iter().position(|byte| *byte > b' ' || self.in_string)?;
                let (at, byte, depth) = (next, bytes[next], self.depth);
                next += 1;
                match (byte, depth) {
                    _ if self.is_escaped => self.is_escaped = false,
                    (b'\\', _) if self.in_string => self.is_escaped = true,
                    (b'"', 1..) => self.in_string = !self.in_string,
                    (b',', 1..) => return Some(Mark { at, byte, depth }),
                    (b'{', _) | (b'[', 1..) => {
                        self.depth += 1;
                        return Some(Mark { at, byte, depth });
                    }
                    (b'}' | b']', 1..) => {
                        self.depth -= 1;
                        return Some(Mark { at, byte, depth: self.depth });
                    }
                    // YAML's quotes and comments could hide a bracket.
                    _ => self.has_failed = depth == 0 || b"'#".contains(&byte),
                }
            }
            None
        })
    }
}
