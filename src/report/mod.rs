//! The forms of a validation report.
