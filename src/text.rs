//! Small things done to text, for which the standard library is too large in the wasm (its searcher) or, optimised
//! for size, too slow for every call of a built-in (its formatter).

/// A cache's key, with room for the usual one.
pub struct Key(pub String);

impl Key {
    pub fn new(start: &str) -> Key {
        Key(String::with_capacity(64) + start)
    }

    pub fn text(mut self, text: &str) -> Key {
        self.0.push_str(text);
        self
    }

    /// In decimal, with a space before it unless it comes first.
    pub fn number(mut self, number: u64) -> Key {
        if !self.0.is_empty() {
            self.0.push(' ');
        }
        push_digits(&mut self.0, number);
        self
    }
}

fn push_digits(text: &mut String, number: u64) {
    if number >= 10 {
        push_digits(text, number / 10);
    }
    text.push(char::from(b'0' + (number % 10) as u8));
}

/// Where `mark`, which is not empty, first begins.
pub fn find(text: &str, mark: &str) -> Option<usize> {
    let (mut rest, mark) = (text.as_bytes(), mark.as_bytes());
    while let [first, tail @ ..] = rest {
        if Some(first) == mark.first() && rest.starts_with(mark) {
            return Some(text.len() - rest.len());
        }
        rest = tail;
    }
    None
}

pub fn split_once<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    find(text, mark).map(|at| (&text[..at], &text[at + mark.len()..]))
}

pub fn rsplit_once<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let at = (0..text.len()).rfind(|&at| text.as_bytes()[at..].starts_with(mark.as_bytes()))?;
    Some((&text[..at], &text[at + mark.len()..]))
}

pub fn replace(mut text: &str, mark: &str, with: &str) -> String {
    let mut replaced = String::new();
    while let Some((before, after)) = split_once(text, mark) {
        replaced = replaced + before + with;
        text = after;
    }
    replaced + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_agrees_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text_of = |lengths| -> String {
            (0..random.usize(lengths)).map(|_| ['{', '}', 'a', 'é', '語'][random.usize(..5)]).collect()
        };
        for number in [0, 9, 10, 1024, u64::MAX] {
            assert_eq!(Key::new("").number(number).text("!").number(number).0, format!("{number}! {number}"));
        }
        for _ in 0..10_000 {
            let (text, mark) = (text_of(0..20), text_of(1..4));
            assert_eq!(split_once(&text, &mark), text.split_once(&mark));
            assert_eq!(rsplit_once(&text, &mark), text.rsplit_once(&mark));
            assert_eq!(replace(&text, &mark, "<>"), text.replace(&mark, "<>"));
        }
    }
}
