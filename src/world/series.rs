//! Evenly spaced instants.

use chrono::{DateTime, Utc};

use super::{Span, TimeSpec, Zone, span::from_nanos};
use crate::{Result, error::invalid};

/// The instants from a start up to, but not including, an end. Each is computed from the start, so none drifts.
///
/// ```
/// # use daylit::world::{Series, Zone};
/// let [from, to] = ["2024-06-21T00:00:00Z", "2024-06-22T00:00:00Z"].map(|time| time.parse().unwrap());
/// assert_eq!(Series::by_step(from, to, "10m".parse()?, Zone::UTC)?.len(), 144);
/// # Ok::<(), daylit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Series {
    from: DateTime<Utc>,
    spacing: Spacing,
    len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Spacing {
    Step(Span, Zone),
    ShareOf { nanos: i128 },
}

/// Refuses a range that holds no instant.
pub fn check_range(from: DateTime<Utc>, to: DateTime<Utc>) -> Result<()> {
    if from < to {
        return Ok(());
    }
    let (from, to) = (TimeSpec::from(from), TimeSpec::from(to));
    Err(invalid!("the range from {from} to {to} is empty; `to` must be later than `from`"))
}

impl Series {
    /// One instant every `step`. `zone` gives the calendar for steps of days, months and years.
    pub fn by_step(from: DateTime<Utc>, to: DateTime<Utc>, step: Span, zone: Zone) -> Result<Self> {
        check_range(from, to)?;
        if step.seconds() <= 0.0 {
            return Err(invalid!("the step is {step}; it must be more than zero"));
        }
        // Calendar steps vary in length, so bisect for the first index past the end.
        let (mut inside, mut outside) = (0, i64::MAX);
        while outside - inside > 1 {
            let middle = inside + (outside - inside) / 2;
            *if step.after(from, middle, zone).is_some_and(|time| time < to) { &mut inside } else { &mut outside } =
                middle;
        }
        Ok(Self { from, spacing: Spacing::Step(step, zone), len: outside.try_into().unwrap_or(usize::MAX) })
    }

    /// `count` instants that divide the range equally.
    pub fn by_count(from: DateTime<Utc>, to: DateTime<Utc>, count: usize) -> Result<Self> {
        check_range(from, to)?;
        Self::between(from, to, count)
    }

    /// As [`by_count`](Self::by_count), but time may also stand still or run backwards.
    pub fn between(from: DateTime<Utc>, to: DateTime<Utc>, count: usize) -> Result<Self> {
        if count == 0 {
            return Err(invalid!("the range is divided into 0 frames; give at least 1"));
        }
        let nanos = i128::from((to - from).num_seconds()) * 1_000_000_000 + i128::from((to - from).subsec_nanos());
        Ok(Self { from, spacing: Spacing::ShareOf { nanos }, len: count })
    }

    /// One instant alone.
    pub fn single(time: DateTime<Utc>) -> Self {
        Self { from: time, spacing: Spacing::ShareOf { nanos: 0 }, len: 1 }
    }

    /// How many instants there are: at least one.
    #[expect(clippy::len_without_is_empty, reason = "a series is never empty")]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The instant at an index, or `None` past the end.
    pub fn get(&self, index: usize) -> Option<DateTime<Utc>> {
        if index >= self.len {
            return None;
        }
        match self.spacing {
            Spacing::Step(step, zone) => step.after(self.from, index.try_into().ok()?, zone),
            Spacing::ShareOf { nanos } => {
                self.from.checked_add_signed(from_nanos(nanos.checked_mul(index as i128)? / self.len as i128)?)
            }
        }
    }

    /// The instants in order.
    pub fn iter(&self) -> impl Iterator<Item = DateTime<Utc>> + use<> {
        let series = *self;
        (0..).map_while(move |index| series.get(index))
    }
}
