//! Patterns that stand in for `format`, on which validators disagree with the server.

/// A pattern that refuses nothing that the server accepts in this format, and what to say when it fails.
pub(super) fn stand_in(format: &str) -> Option<(&'static str, &'static str)> {
    Some(match format.replace('-', "").as_str() {
        "date" => (r"^\d{4}-\d{2}-\d{2}$", "must be a date such as 2024-03-09"),
        // The server takes any character before a fraction, and reads no further than a second `T`.
        "datetime" => (
            r"^\d{4}-\d{2}-\d{2}[Tt]\d{2}:\d{2}:\d{2}([^\n]\d+)?([Zz]|[+-]\d{2}:\d{2})([Tt]|$)",
            "must be a time such as 2024-03-09T12:30:00Z",
        ),
        "duration" => (r"\d", "must be a duration such as 90s"),
        "byte" => (r"^[A-Za-z0-9+/=\r\n]*$", "must be base64"),
        "uuid" | "uuid3" | "uuid4" | "uuid5" => {
            (r"^[0-9A-Fa-f]{8}(-?[0-9A-Fa-f]{4}){3}-?[0-9A-Fa-f]{12}$", "must be a UUID")
        }
        "ipv4" => (r"^([0-9A-Fa-f:]*:)?\d+(\.\d+){3}$", "must be an IPv4 address"),
        "ipv6" => (r"^[0-9A-Fa-f]*:[0-9A-Fa-f:.]+$", "must be an IPv6 address"),
        "cidr" => (r"^[0-9A-Fa-f:.]+/\d+$", "must be a range of addresses such as 10.0.0.0/16"),
        _ => return None,
    })
}
