//! Each command's behaviour.

mod crd;
mod diff;
mod explain;
mod generate;
mod patch;
mod publish;
mod validate;
