//! Files that SOPS has encrypted, as they will be when it has decrypted them.

use crate::yaml::{Node, Value, unknown};

/// Drops SOPS's own record and marks each encrypted value as unknown. False if the document is not SOPS's.
pub(super) fn set_aside(root: &mut Node) -> bool {
    let is_encrypted = root.get("sops").is_some_and(Node::is_map);
    if is_encrypted {
        root.remove("sops");
        root.visit_mut(&mut |node| {
            if let Some(text) = node.as_str().filter(|text| text.starts_with("ENC[") && text.ends_with(']')) {
                let mark = if text.ends_with("type:str]") { unknown::TEXT } else { unknown::ANYTHING };
                node.value = Value::String(format!("{mark}{text}").into());
            }
        });
    }
    is_encrypted
}
