//! Compares the short texts that keys and names are.

/// The same as `==`. That calls `memcmp`, which is slow for a short text, and can be slowest for an empty one.
#[inline(always)]
pub(crate) fn are_same(one: &str, other: &str) -> bool {
    let one = one.as_bytes();
    let other = other.as_bytes();
    if one.len() != other.len() {
        return false;
    }
    match one.len() {
        0 => true,
        4..8 => have_same_ends::<4>(one, other),
        8..=16 => have_same_ends::<8>(one, other),
        _ => one[0] == other[0] && one == other,
    }
}

#[inline(always)]
fn have_same_ends<const BYTES: usize>(one: &[u8], other: &[u8]) -> bool {
    one.first_chunk::<BYTES>() == other.first_chunk() && one.last_chunk::<BYTES>() == other.last_chunk()
}

/// Finds its text among the keys of a map, by [`are_same`].
#[derive(Hash)]
pub(crate) struct ShortKey<'a>(pub &'a str);

impl indexmap::Equivalent<String> for ShortKey<'_> {
    fn equivalent(&self, key: &String) -> bool {
        are_same(self.0, key)
    }
}

/// A text of up to 16 bytes, which is compared without following a pointer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PackedName {
    /// It may overlap with the end.
    start: u64,
    end: u64,
    length: u8,
}

impl PackedName {
    #[inline(always)]
    pub(crate) fn of(name: &str) -> Option<Self> {
        let bytes = name.as_bytes();
        let (start, end) = match bytes.len() {
            0..4 => (bytes.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)), 0),
            4..8 => (u32::from_le_bytes(*bytes.first_chunk()?).into(), u32::from_le_bytes(*bytes.last_chunk()?).into()),
            8..=16 => (u64::from_le_bytes(*bytes.first_chunk()?), u64::from_le_bytes(*bytes.last_chunk()?)),
            _ => return None,
        };
        Some(Self { start, end, length: bytes.len() as u8 })
    }
}

#[test]
fn a_difference_counts_at_any_place() {
    for length in 0..20 {
        let text = "a".repeat(length);
        assert!(are_same(&text, &text.clone()));
        assert!(!are_same(&text, &format!("{text}a")));
        assert_eq!(PackedName::of(&text).is_some(), length <= 16);
        for place in 0..length {
            let other = format!("{}b{}", &text[..place], &text[place + 1..]);
            assert!(!are_same(&text, &other));
            assert!(PackedName::of(&text).is_none_or(|packed| Some(packed) != PackedName::of(&other)));
        }
    }
}
