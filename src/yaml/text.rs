//! From bytes to text and back.

use std::borrow::Cow;

/// A file's text, without its byte order mark.
#[derive(Debug, Clone)]
pub(crate) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: Encoding,
    /// Invalid bytes became U+FFFD, as they do in kubectl, so the text cannot be written back.
    pub lossy: bool,
}

/// What a byte order mark can announce.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

pub(crate) fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, _, lossy) = encoding_rs::UTF_8.decode(bytes);
    let encoding = match encoding_rs::Encoding::for_bom(bytes) {
        None => Encoding::Utf8,
        Some((announced, _)) if announced == encoding_rs::UTF_16LE => Encoding::Utf16Le,
        Some((announced, _)) if announced == encoding_rs::UTF_16BE => Encoding::Utf16Be,
        Some(_) => Encoding::Utf8WithBom,
    };
    Decoded { text, encoding, lossy }
}

impl Encoding {
    /// The inverse of [`decode`], byte order mark included.
    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf8WithBom => ["\u{feff}", text].concat().into_bytes(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
