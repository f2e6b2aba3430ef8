//! Searching text for short marks. The standard library's string searcher would add over a kilobyte to the wasm.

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
        for _ in 0..10_000 {
            let (text, mark) = (text_of(0..20), text_of(1..4));
            assert_eq!(split_once(&text, &mark), text.split_once(&mark));
            assert_eq!(rsplit_once(&text, &mark), text.rsplit_once(&mark));
            assert_eq!(replace(&text, &mark, "<>"), text.replace(&mark, "<>"));
        }
    }
}
