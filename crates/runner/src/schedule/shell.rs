//! Commands for the user to paste. One from the log of a Linux CI job often goes into cmd or PowerShell, so a word is
//! quoted in the way that all three read, where there is one.

#[derive(Clone, Copy)]
enum Syntax {
    Posix,
    PowerShell,
    Cmd,
}

/// `purpose` and the command; on Windows, a line for each shell if they differ.
pub(super) fn lines(purpose: &str, words: &[&str]) -> String {
    lines_on(cfg!(windows), purpose, words)
}

fn lines_on(is_windows: bool, purpose: &str, words: &[&str]) -> String {
    let command = |syntax: Syntax| words.iter().map(|word| quoted(word, syntax)).collect::<Vec<String>>().join(" ");
    if is_windows && command(Syntax::PowerShell) != command(Syntax::Cmd) {
        return format!("{purpose} in PowerShell: {}\nin cmd: {}", command(Syntax::PowerShell), command(Syntax::Cmd));
    }
    format!("{purpose}: {}", command(if is_windows { Syntax::Cmd } else { Syntax::Posix }))
}

fn quoted(word: &str, syntax: Syntax) -> String {
    // A comma is not plain, since it makes a list in PowerShell.
    if !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./=".contains(letter)) {
        return word.to_owned();
    }
    match syntax {
        Syntax::Posix if word.contains(['$', '`', '"', '\\', '!']) => format!("'{}'", word.replace('\'', r"'\''")),
        Syntax::PowerShell if word.contains(['$', '`', '"']) => format!("'{}'", word.replace('\'', "''")),
        _ => format!("\"{}\"", word.replace('"', "\"\"")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_commands_are_the_same_in_every_shell() {
        for is_windows in [false, true] {
            let line = lines_on(is_windows, "run", &["tests/a.t65", "it's large", "m=1,pal"]);
            assert_eq!(line, r#"run: tests/a.t65 "it's large" "m=1,pal""#);
        }
    }

    #[test]
    fn a_dollar_is_kept_from_each_shell() {
        assert_eq!(lines_on(false, "run", &["it's $d020"]), r"run: 'it'\''s $d020'");
        assert_eq!(lines_on(true, "run", &["it's $d020"]), "run in PowerShell: 'it''s $d020'\nin cmd: \"it's $d020\"");
    }
}
