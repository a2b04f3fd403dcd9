//! What Go's libraries, and Kubernetes' own, make of a piece of text.

mod cron;
mod email;
pub(crate) mod envsubst;
mod float;
mod formats;
mod image;
pub(crate) mod names;
mod network;
mod numbers;
pub(crate) mod quantity;
pub(crate) mod regexp;
mod time;
mod url;

pub(crate) use cron::check_schedule;
pub(crate) use float::spell_float;
pub(crate) use formats::{Format, decode_base64, is_base64, is_uuid};
pub(crate) use image::is_latest_image;
pub(crate) use network::{Cidr, parse_padded_ip};
pub use quantity::Quantity;
pub(crate) use time::{Timestamp, is_date, is_date_time, parse_duration, parse_loose_duration};
pub(crate) use url::{Url, is_request_uri};
