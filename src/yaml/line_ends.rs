//! Finds the ends of lines a block at a time. A search from each to the next would have to wait for the one before it.

pub(super) struct LineEnds<'a> {
    text: &'a [u8],
    block_end: usize,
    /// A bit for each of the block's that is still to come.
    pending: u64,
}

impl<'a> LineEnds<'a> {
    pub(super) fn after(text: &'a str, start: usize) -> Self {
        Self { text: text.as_bytes(), block_end: start, pending: 0 }
    }

    /// The end of the text is the last.
    #[inline(always)]
    pub(super) fn next(&mut self) -> usize {
        while self.pending == 0 {
            let rest = &self.text[self.block_end..];
            let mut padded = [b'\n'; 64];
            let block = rest.first_chunk().unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            });
            let flags = block.map(|byte| u8::from(byte == b'\n'));
            for (index, eight_flags) in flags.as_chunks().0.iter().enumerate() {
                // The product gathers the eight in its top byte.
                self.pending |=
                    u64::from_le_bytes(*eight_flags).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
            }
            self.block_end += 64;
        }
        let end = self.block_end - 64 + self.pending.trailing_zeros() as usize;
        self.pending &= self.pending - 1;
        end
    }
}

#[test]
fn each_is_found_wherever_it_stands_in_a_block() {
    for length in 0..200 {
        let text = format!("{}\n\né\n{}", "a".repeat(length), "b".repeat(length));
        let mut ends = LineEnds::after(&text, 0);
        assert_eq!([(); 4].map(|()| ends.next()), [length, length + 1, length + 4, text.len()]);
    }
}
