//! Sluice's own WGSL, without the bytes that only a reader needs.

/// As `include_str!`, less line comments and indentation. Lines keep their numbers.
macro_rules! include_wgsl {
    ($path:literal) => {{
        const SOURCE: &str = include_str!($path);
        const LENGTH: usize = $crate::wgsl::strip(SOURCE, &mut [0; SOURCE.len()]);
        const BYTES: [u8; LENGTH] = {
            let mut bytes = [0; LENGTH];
            $crate::wgsl::strip(SOURCE, &mut bytes);
            bytes
        };
        const {
            match std::str::from_utf8(&BYTES) {
                Ok(text) => text,
                Err(_) => panic!("only whole characters are left out"),
            }
        }
    }};
}
pub(crate) use include_wgsl;

/// Copies what `include_wgsl!` keeps, and returns its length.
pub(crate) const fn strip(source: &str, into: &mut [u8]) -> usize {
    let (mut rest, mut length) = (source.as_bytes(), 0);
    let (mut is_indentation, mut is_comment) = (true, false);
    while let [byte, tail @ ..] = rest {
        is_comment = *byte != b'\n' && (is_comment || matches!(rest, [b'/', b'/', ..]));
        if !(is_comment || (is_indentation && *byte == b' ')) {
            into[length] = *byte;
            length += 1;
            is_indentation = *byte == b'\n';
        }
        rest = tail;
    }
    length
}

#[cfg(test)]
mod tests {
    use super::strip;

    #[test]
    fn comments_and_indentation_go_and_lines_stay() {
        let mut kept = [0; 64];
        let length = strip("// é\nfn f() {\n  // why\n  a = b / c; // so\n}\n", &mut kept);
        assert_eq!(&kept[..length], b"\nfn f() {\n\na = b / c; \n}\n");
    }
}
