//! What a schema asks and its CRD does not.

use crate::base::Route;
use crate::schema::{Schema, Unsaid};

#[derive(Clone)]
pub(crate) struct Loss {
    /// The field, from the root.
    pub route: Route,
    pub demand: Schema,
    pub obstacle: Obstacle,
    /// The outermost Kubernetes type that the field is part of, and where that stands.
    pub embedded: Option<(Route, String)>,
}

impl Loss {
    /// The recursive definition that is cut here, if that is the loss.
    pub(crate) fn cut(&self) -> Option<&str> {
        let mut cut = None;
        self.demand.visit(&mut |part| {
            if let Some(Unsaid::Deeper(name)) = &part.uncommon().unsaid {
                cut.get_or_insert(name.as_str());
            }
        });
        cut
    }
}

#[derive(Clone, PartialEq)]
pub(crate) enum Obstacle {
    /// No keyword says it, and no rule can.
    NoKeyword,
    /// Its rule is over the server's budget; with the limits under which it would fit, if there are any.
    Cost(Option<String>),
}
