//! What holds for the source and the manual.

mod docs;
mod layers;
