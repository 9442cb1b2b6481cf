//! Comparing names as people type them, and suggesting near ones.

/// A name's letters and digits in lower case, with Latin accents removed. Other scripts stay as they are, because
/// many of their characters share one romanisation.
pub(super) fn fold(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(|c| {
        let is_accented = matches!(c, '\u{80}'..='\u{36f}' | '\u{1e00}'..='\u{1eff}');
        let plain = if is_accented { deunicode::deunicode_char(c) } else { None };
        let kept = plain.is_none().then(|| c.to_lowercase().next().unwrap_or(c));
        plain.unwrap_or("").chars().map(|c| c.to_ascii_lowercase()).chain(kept).filter(|c| c.is_alphanumeric())
    })
}

/// Up to three candidates whose names are within a few typing slips of `typed`: nearest first, then in their order.
pub(super) fn nearest<'a, T: PartialEq>(typed: &str, candidates: impl Iterator<Item = (&'a str, T)>) -> Vec<T> {
    let typed: Vec<char> = fold(typed).collect();
    let most_slips = (typed.len() / 3).min(3);
    let mut name = Vec::new();
    let mut near: Vec<(usize, T)> = candidates
        .filter_map(|(text, candidate)| {
            name.clear();
            name.extend(fold(text));
            let missing = typed.iter().filter(|c| !name.contains(c)).take(most_slips + 1);
            if name.len().abs_diff(typed.len()) > most_slips || missing.count() > most_slips {
                return None;
            }
            let slips = strsim::generic_damerau_levenshtein(&typed, &name);
            (slips <= most_slips).then_some((slips, candidate))
        })
        .collect();
    let fewest = near.iter().map(|(slips, _)| *slips).min();
    near.retain(|(slips, _)| Some(*slips) == fewest);
    near.dedup();
    near.into_iter().map(|(_, candidate)| candidate).take(3).collect()
}

/// "did you mean `a` or `b`?", if any candidate is near.
pub(super) fn did_you_mean<'a, T: PartialEq>(
    typed: &str,
    candidates: impl Iterator<Item = (&'a str, T)>,
    show: impl Fn(T) -> String,
) -> Option<String> {
    let names: Vec<String> = nearest(typed, candidates).into_iter().map(|near| format!("`{}`", show(near))).collect();
    (!names.is_empty()).then(|| format!("did you mean {}?", names.join(" or ")))
}
