//! Lines and columns as browsers count them: from 1, with columns in UTF-16 units, and with "\r\n" as one break.

/// The line and the column of a byte offset.
pub fn position_of(text: &str, offset: usize) -> (u32, u32) {
    let (mut line, mut column, mut previous) = (1, 1, ' ');
    for c in text.get(..offset).unwrap_or(text).chars() {
        if is_line_break(c) {
            line += u32::from((previous, c) != ('\r', '\n'));
            column = 1;
        } else {
            column += c.len_utf16() as u32;
        }
        previous = c;
    }
    (line, column)
}

/// The bytes of `lines` lines that follow the first `lines_before`, without the line breaks before and after them.
#[cfg(feature = "cpu")]
pub fn lines_of(text: &str, lines_before: u32, lines: u32) -> std::ops::Range<usize> {
    let starts_a_break = |&(at, found): &(usize, &str)| !(found == "\n" && text[..at].ends_with('\r'));
    let mut breaks = text
        .match_indices(is_line_break)
        .filter(starts_a_break)
        .map(|(at, found)| at..at + if text[at..].starts_with("\r\n") { 2 } else { found.len() });
    let start = match lines_before as usize {
        0 => 0,
        before => breaks.nth(before - 1).map_or(text.len(), |it| it.end),
    };
    start..breaks.nth(lines as usize - 1).map_or(text.len(), |it| it.start)
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}
