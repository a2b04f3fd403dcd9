//! Go's regular expressions, which is what a CRD's patterns are.
