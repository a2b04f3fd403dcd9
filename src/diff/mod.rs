//! Compares two catalogs by meaning.
