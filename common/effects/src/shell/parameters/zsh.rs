//! zsh's arrays, subscripts and the flags of `${(…)name}`.

use super::modifiers::modified;
use crate::machine::Machine;
use crate::model::Word;
use crate::shell::words::{Fields, add, add_each, add_live, expand_all};
use crate::syntax::Parameter;

/// What a name stands for: all of an array, or what the `index` picks, which counts from 1.
pub(super) fn elements(
    m: &mut Machine,
    parameter: &Parameter,
    name: &str,
    index: Option<&Word>,
) -> Vec<Word> {
    let name = if name == "argv" { "@" } else { name };
    let all = match &parameter.zsh.inner {
        Some(inner) => {
            let outer = m.shell.options.zsh;
            m.shell.options.zsh.iter_mut().for_each(|zsh| zsh.no_glob = true);
            let all = expand_all(m, std::slice::from_ref(inner));
            m.shell.options.zsh = outer;
            all
        }
        None => super::elements(m, name, Some(&"@".into())),
    };
    let Some(index) = index.filter(|index| *index != "@" && *index != "*") else { return all };
    let (first, last) = index.split_once(',').unwrap_or((index, index));
    let range = |length: usize| {
        let position = |text: &str| match text.trim().parse::<isize>().ok()? {
            back @ ..0 => Some((length + 1).saturating_sub(back.unsigned_abs())),
            position => Some(position.unsigned_abs()),
        };
        let end = position(last)?.min(length);
        Some(position(first)?.saturating_sub(1).min(end)..end)
    };
    let is_array = all.len() != 1 || matches!(name, "@" | "*") || m.shell.arrays.contains(name);
    let picked = match &all[..] {
        _ if is_array && all.iter().all(Word::is_known) => range(all.len()).map(|range| all[range].to_vec()),
        [text] if text.is_known() && text.is_ascii() => {
            range(text.len()).map(|range| vec![text.slice(range)])
        }
        _ => None,
    };
    picked.unwrap_or_else(|| match is_array {
        // Any of them may be meant.
        true => Vec::from_iter(all.get(m.variables.offer_choices(all.len())).cloned()),
        false => vec![m.opaque(all[0].origin)],
    })
}

/// Add a parameter's `values`. They stay `apart` even in quotes, as those of `"$@"` do.
pub(super) fn add_values(
    m: &mut Machine,
    parameter: &Parameter,
    mut values: Vec<Word>,
    quoted: bool,
    apart: bool,
    fields: &mut Fields,
) {
    let flags = &parameter.zsh.flags;
    let has = |letters: &str| flags.iter().any(|(flag, _)| letters.contains(*flag));
    let apart = apart || has("@");
    if quoted && !apart && !has("jF") {
        values = vec![m.joined(&values, " ")];
    }
    for modifier in &parameter.zsh.modifiers {
        for value in &mut values {
            *value = modified(m, value, modifier).unwrap_or_else(|| m.opaque(value.origin));
        }
    }
    // Joining comes before splitting, and that before the rest.
    for stage in ["jF", "sf0z", ""] {
        let is_now =
            |flag: char| if stage.is_empty() { !"jFsf0z".contains(flag) } else { stage.contains(flag) };
        for (flag, argument) in flags.iter().filter(|(flag, _)| is_now(*flag)) {
            values = flagged(m, &values, *flag, argument).unwrap_or_else(|| {
                let origin = m.origin_of(&values);
                vec![m.opaque(origin)]
            });
        }
    }
    if !quoted || (has("sf0") && !apart) {
        values.retain(|value| !value.is_empty());
    }
    if quoted && !apart && values.is_empty() {
        values.push(Word::default());
    }
    if has("^") && values.len() > 1 {
        // Each is joined to the whole word, so the command is played for each.
        values = match values.len() {
            count @ ..=8 => vec![values.swap_remove(m.variables.offer_choices(count))],
            _ => vec![m.opaque(None)],
        };
    }
    let splits = has("=") || (!quoted && m.shell.options.zsh.is_some_and(|zsh| zsh.word_split));
    add_each(m, &values, fields, |m, value, fields| {
        if has("~") && !quoted && !(splits && value.contains(' ')) {
            add_live(m, value, fields);
        } else {
            add(m, value, !splits || (quoted && value.is_empty()), fields);
        }
    });
}

/// `values` after one flag. `None` if that cannot be told.
fn flagged(m: &mut Machine, values: &[Word], flag: char, argument: &str) -> Option<Vec<Word>> {
    let mut all = m.spend(values.iter().map(Word::size).sum()).then(|| values.to_vec())?;
    let mut split = |separator: &str| {
        let whole = m.joined(values, " ");
        let pieces = whole.split(separator).take_while(|_| m.spend(2 * size_of::<Word>()));
        (!separator.is_empty()).then(|| pieces.map(|piece| whole.part(piece)).collect())
    };
    match flag {
        '@' | '=' | '~' | '^' | 'P' | 'v' => {}
        's' => return split(argument),
        'f' => return split("\n"),
        '0' => return split("\0"),
        'z' if !values.iter().any(|value| value.contains(['"', '\'', '\\', ';', '|'])) => return split(" "),
        'j' => all = vec![m.joined(values, argument)],
        'F' => all = vec![m.joined(values, "\n")],
        'U' => all.iter_mut().for_each(|value| *value = value.map_known(str::to_uppercase)),
        'L' => all.iter_mut().for_each(|value| *value = value.map_known(str::to_lowercase)),
        'o' => all.sort_by(|a, b| a.text.cmp(&b.text)),
        'O' => all.sort_by(|a, b| b.text.cmp(&a.text)),
        'u' => {
            let mut seen = std::collections::BTreeSet::new();
            all.retain(|value| !value.is_known() || seen.insert(value.text.clone()));
        }
        _ => return None,
    }
    Some(all)
}
