//! Compares the short texts that keys and names are.

/// The same as `==`. That calls `memcmp`, which for a short text takes longer than the comparison does.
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

#[test]
fn a_difference_counts_at_any_place() {
    for length in 0..20 {
        let text = "a".repeat(length);
        assert!(are_same(&text, &text.clone()));
        assert!(!are_same(&text, &format!("{text}a")));
        for place in 0..length {
            assert!(!are_same(&text, &format!("{}b{}", &text[..place], &text[place + 1..])));
        }
    }
}
