//! CustomResourceDefinitions: reading them, and turning them into schemas.

mod model;

pub(crate) use model::{Crd, CrdVersion};

use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::files::Input;

/// Adds the kinds of the CRDs in `inputs`, and returns notes for the user.
pub(crate) fn add_to_catalog(_catalog: &mut Catalog, _inputs: &[Input]) -> Result<Vec<String>> {
    Err(Error::new("--crd is not available yet"))
}
