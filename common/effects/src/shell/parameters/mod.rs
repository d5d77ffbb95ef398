//! `$name` and `${name…}`.

mod modifiers;
mod zsh;

use super::words::{Fields, add, add_each, expand, expand_one, expand_pattern};
use crate::machine::Machine;
use crate::model::{PartKind, Word};
use crate::pattern::glob_matches;
use crate::syntax::{Parameter, Part};

/// Trimming and replacing try many cuts, so a longer value or pattern gives an unknown result.
const LONGEST_EDITED: usize = 256;

pub(super) fn expand_parameter(m: &mut Machine, parameter: &Parameter, quoted: bool, fields: &mut Fields) {
    let Parameter { operator, operand, .. } = parameter;
    let index = parameter.index.as_ref().map(|index| expand_one(m, index));
    let mut name = parameter.name.clone();
    if parameter.length || (parameter.indirect && (index.is_some() || operator == "*" || operator == "@")) {
        let count = m.opaque(None);
        return add(m, &count, quoted, fields);
    }
    if parameter.indirect {
        let named = elements(m, &name, None).pop().unwrap_or_default();
        if !named.is_known() && !operator.ends_with('+') {
            let any = m.variable_named(&named, None);
            return add(m, &any, quoted, fields);
        }
        name = named.text;
    }
    if operator.ends_with('+') {
        // This tests the variable, and does not take it.
        if m.assigned(&name).is_none_or(|elements| elements.iter().any(|word| !word.is_empty())) {
            expand(m, operand, quoted, fields);
        }
        return;
    }
    let is_zsh = m.shell.options.zsh.is_some();
    let mut values = match is_zsh {
        true => zsh::elements(m, parameter, &name, index.as_ref()),
        false => elements(m, &name, index.as_ref()),
    };
    if operator.ends_with(['-', '=']) {
        let inherited = m.assigned(&name).is_none();
        let unset = match &values[..] {
            [] => true,
            [value] if value.is_empty() => operator.starts_with(':'),
            [value] => inherited && !value.is_known() && (m.at.remote || m.place.variable(&name).is_none()),
            _ => false,
        };
        if unset
            && is_zsh
            && operator.ends_with('-')
            && operand.iter().all(|part| matches!(part, Part::Bare(_)))
            && !quoted
        {
            return expand(m, operand, false, fields);
        } else if unset {
            // The shell that will run may have it set all the same, so its origin is kept.
            let mut default = expand_one(m, operand);
            default.origin = m.origin_of(values.iter().chain([&default]));
            if operator.ends_with('=') {
                m.set(&name, vec![default.clone()]);
            }
            values = vec![default];
        } else {
            expand_one(m, operand);
        }
    } else if operator == ":" && (name == "@" || index.as_ref().is_some_and(|index| index == "@")) {
        let first =
            expand_one(m, operand).split(':').next().and_then(|first| first.trim().parse::<usize>().ok());
        values.drain(..first.unwrap_or(0).saturating_sub(usize::from(name == "@")).min(values.len()));
    } else if !operator.is_empty() || !operand.is_empty() {
        let (pattern, replacement) = (expand_pattern(m, operand), expand_one(m, &parameter.replacement));
        // `${line%%=*}` is the name of a setting, but an inherited variable holds only a value.
        let names_only = operator == "%%" && pattern == "=*" && m.assigned(&name).is_some();
        for value in &mut values {
            if names_only {
                value.origin = m.names_of(value.origin);
            } else if pattern.contains('=') {
                value.origin = m.values_of(value.origin);
            }
            *value = edited(m, value, operator, &pattern, &replacement);
        }
    }
    if is_zsh {
        let apart = name == "@" || index.is_some_and(|index| index == "@");
        return zsh::add_values(m, parameter, values, quoted, apart, fields);
    }
    if quoted
        && (name == "*" || matches!(parameter.index.as_deref(), Some([Part::Bare(star)]) if star == "*"))
    {
        values = vec![m.joined(&values, " ")];
    }
    add_each(m, &values, fields, |m, value, fields| add(m, value, quoted, fields));
}

fn elements(m: &mut Machine, name: &str, index: Option<&Word>) -> Vec<Word> {
    let position = name.parse::<usize>().ok();
    let positional = position.is_some() || name == "@" || name == "*";
    match (m.assigned(if positional { "@" } else { name }), position, index) {
        (_, Some(0), _) if m.assigned("0").is_some() => vec![m.variable("0", None)],
        (Some(all), Some(position), _) => match position.checked_sub(1).and_then(|index| all.get(index)) {
            Some(word) => vec![word.clone()],
            None if all.iter().any(|word| word.has_part(&PartKind::NeverPassed)) => all.to_vec(),
            None => vec![Word::unknown(format!("${name}"), PartKind::Variable, None)],
        },
        (Some(all), None, None) if !positional => vec![all.first().cloned().unwrap_or_default()],
        (Some(all), None, Some(index)) if index != "@" && index != "*" => {
            let chosen = index.parse().ok().filter(|at| *at < all.len());
            let chosen = chosen.unwrap_or_else(|| m.variables.offer_choices(all.len()));
            vec![all.get(chosen).cloned().unwrap_or_default()]
        }
        (Some(all), ..) => {
            m.spend(all.iter().map(Word::size).sum());
            all.to_vec()
        }
        (None, ..) if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') => {
            vec![m.variable(name, None)]
        }
        (None, ..) => vec![m.opaque(None)],
    }
}

fn edited(m: &mut Machine, value: &Word, operator: &str, pattern: &Word, replacement: &Word) -> Word {
    if operator.ends_with('?') || operator == "@" {
        return value.clone();
    }
    let origin = m.join(value.origin, replacement.origin);
    let small = value.len().max(pattern.len()) <= LONGEST_EDITED && m.step(value.len() * value.len());
    let text = (small && pattern.is_known() && replacement.is_known())
        .then(|| edit(value, operator, pattern, replacement));
    match text.flatten() {
        Some(word) if word.is_known() == value.is_known() => Word { origin, glob: None, ..word },
        _ => m.opaque(origin),
    }
}

fn edit(value: &Word, operator: &str, pattern: &str, replacement: &str) -> Option<Word> {
    let cuts = || (0..=value.len()).filter(|&at| value.is_char_boundary(at));
    let prefix = |&at: &usize| glob_matches(pattern, &value[..at]);
    let suffix = |&at: &usize| glob_matches(pattern, &value[at..]);
    Some(match operator {
        "#" => value.slice(cuts().find(prefix).unwrap_or(0)..value.len()),
        "##" => value.slice(cuts().rfind(prefix).unwrap_or(0)..value.len()),
        "%" => value.slice(0..cuts().rfind(suffix).unwrap_or(value.len())),
        "%%" => value.slice(0..cuts().find(suffix).unwrap_or(value.len())),
        "/#" => cuts().rfind(prefix).map_or(value.clone(), |at| value.tail(at).between(replacement, "")),
        "/%" => cuts().find(suffix).map_or(value.clone(), |at| value.slice(0..at).between("", replacement)),
        "/" | "//"
            if pattern.is_empty()
                || pattern.contains(['*', '?', '[', '\\'])
                || replacement.len() > LONGEST_EDITED =>
        {
            return None;
        }
        "/" => value.map_known(|text| text.replacen(pattern, replacement, 1)),
        "//" => value.map_known(|text| text.replace(pattern, replacement)),
        "^^" => value.map_known(str::to_ascii_uppercase),
        ",," => value.map_known(str::to_ascii_lowercase),
        ":" if value.is_known() => {
            let (start, length) = pattern.split_once(':').unwrap_or((pattern, "256"));
            let kept = value.chars().skip(start.trim().parse().ok()?).take(length.trim().parse().ok()?);
            kept.collect::<String>().into()
        }
        _ => return None,
    })
}
