//! Maps that come one to a month, under a name with `{month}` in it.

use crate::media::Source;
use chrono::{DateTime, Datelike, Month, Utc};
use std::path::{Path, PathBuf};

const PLACEHOLDER: &str = "{month}";

/// The files that a map's name stands for.
pub(crate) struct Months<'a> {
    name: &'a Path,
    /// Each month that has a file, counted from 0. It is empty for a plain name.
    found: Vec<(u32, PathBuf)>,
}

impl<'a> Months<'a> {
    /// Looks for each month as `01` and as `1`.
    pub fn find(files: &dyn Source, name: &'a Path) -> Self {
        let file = |month: u32| {
            let spellings = [format!("{:02}", month + 1), format!("{}", month + 1)];
            Some((month, spellings.iter().map(|number| fill(name, number)).find(|file| files.has(file))?))
        };
        let is_monthly = name.to_string_lossy().contains(PLACEHOLDER);
        Self { name, found: if is_monthly { (0..12).filter_map(file).collect() } else { Vec::new() } }
    }

    /// Whether the name stands for any file that exists.
    pub fn exist(&self, files: &dyn Source) -> bool {
        !self.found.is_empty() || files.has(self.name)
    }

    /// The file for `time`, and perhaps a second with its weight, of 255.
    ///
    /// Each month's map is exact in the middle of the month. The weight moves once a day.
    pub fn blend(&self, time: DateTime<Utc>) -> (PathBuf, Option<(PathBuf, u8)>) {
        let now = f64::from(time.month0()) + (f64::from(time.day0()) + 0.5) / f64::from(time.num_days_in_month()) - 0.5;
        let since = |(month, _): &(u32, PathBuf)| (now - f64::from(*month)).rem_euclid(12.0);
        let by_age = |a: &&_, b: &&_| since(a).total_cmp(&since(b));
        let (Some(last), Some(next)) = (self.found.iter().min_by(by_age), self.found.iter().max_by(by_age)) else {
            return (fill(self.name, &format!("{:02}", time.month())), None);
        };
        let weight = (255.0 * since(last) / (since(last) + 12.0 - since(next))).round() as u8;
        (last.1.clone(), (weight > 0 && last != next).then(|| (next.1.clone(), weight)))
    }

    /// Names the months that have no file, if others have.
    pub fn warning(&self) -> Option<String> {
        let missing = (1..=12).filter(|month| self.found.iter().all(|(found, _)| found + 1 != u32::from(*month)));
        let names: Vec<_> = missing.filter_map(|month| Some(Month::try_from(month).ok()?.name())).collect();
        let name = self.name.display();
        (1..12)
            .contains(&names.len())
            .then(|| format!("{name} has no {}; blending the months that it has", names.join(", ")))
    }
}

/// Parts of the name that are not UTF-8 stay as they are.
fn fill(name: &Path, number: &str) -> PathBuf {
    name.iter()
        .map(|part| part.to_str().map_or(part.into(), |text| PathBuf::from(text.replace(PLACEHOLDER, number))))
        .collect()
}
