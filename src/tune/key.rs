//! Tuning keys.

use crate::cache::fingerprint;
use crate::data::Value;

const MAX_READABLE_KEY: usize = 256;

/// Rounds up to a power of two.
pub fn bucket(n: u64) -> u64 {
    n.checked_next_power_of_two().unwrap_or(n)
}

/// The dtype and bucketed length of each buffer in `args`, and the bucket of each positive integer.
pub fn default_key(args: &Value) -> String {
    let key = parts(args);
    if key.len() > MAX_READABLE_KEY { format!("{:016x}", fingerprint(key.as_bytes())) } else { key }
}

fn parts(value: &Value) -> String {
    let of_number = |number| match Value::Number(number).count() {
        Ok(count) if count > 0 => bucket(count).to_string(),
        _ => String::new(),
    };
    let mut parts: Vec<String> = Vec::new();
    match value {
        Value::Buffer(slice) => return format!("{}[{}]", slice.dtype.name(), bucket(slice.length)),
        Value::Number(number) => return of_number(*number),
        Value::AppBuffer(buffer) => parts.push(of_number(buffer.size as f64)),
        Value::AppTexture(texture) => {
            parts.extend(texture.info.iter().flat_map(|it| [it.width, it.height]).map(|size| of_number(size as f64)));
        }
        Value::Numbers(numbers) => numbers.iter().for_each(|&number| parts.push(of_number(number))),
        Value::List(items) => items.iter().for_each(|item| parts.push(self::parts(item))),
        Value::Record(fields) => {
            for (name, part) in fields.iter().map(|(name, field)| (name, self::parts(field))) {
                if !part.is_empty() {
                    // Sorted, so that the order in which the fields were written does not matter.
                    let part = format!("{name}={part}");
                    parts.insert(parts.partition_point(|earlier| *earlier < part), part);
                }
            }
        }
        _ => {}
    }
    parts.retain(|part| !part.is_empty());
    if parts.is_empty() { String::new() } else { format!("({})", parts.join(",")) }
}
