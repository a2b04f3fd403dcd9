//! The objects that a run checks, as text.

use super::Validator;
use crate::base::wording;
use crate::manifest;
use crate::workspace::{Piece, Role, Workspace};
use crate::yaml::{self, unknown};

impl Validator {
    /// Those of one piece, each under a comment that names its build or its file.
    pub(crate) fn rendered(&self, workspace: &Workspace, piece: &Piece) -> String {
        let source = &piece.source;
        let mut text = String::new();
        if piece.why_unread().is_some() || !matches!(workspace.role_of(source), Role::Resource | Role::Unlisted) {
            return text;
        }
        let heading = match &source.build {
            Some(build) => format!("Build: {}", build.label),
            None => format!("File: {}", source.name),
        };
        for object in self.reader.objects_in(&piece.text).map(|object| object.node) {
            let is_left_out = manifest::is_tool_config(&object) || source.applying(&object).is_left_out;
            if object.is_set("apiVersion") && object.is_set("kind") && !is_left_out {
                text += &format!(
                    "---\n# {}\n{}",
                    wording::printable(&heading),
                    unknown::without_marks(yaml::to_text(&object.to_json()))
                );
            }
        }
        text
    }
}
