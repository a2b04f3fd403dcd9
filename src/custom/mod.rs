//! The server's verdict on custom resources and on CRDs themselves.
