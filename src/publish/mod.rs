//! A static site of schemas.
