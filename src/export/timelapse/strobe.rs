//! Whether a film's step makes day and night flash.

use super::Timelapse;

/// In degrees of the Sun's turn from one frame to the next: a little over what four hours give.
const GENTLEST_STROBE: f64 = 65.0;
/// A film that turns through no more than one day and night, give or take, does not flash.
const ONE_CYCLE: f64 = 400.0;
const FRAMES_SAMPLED: usize = 9;

pub(super) fn warning(job: &Timelapse) -> Option<String> {
    let count = job.times.len();
    let frames = (0..count.min(FRAMES_SAMPLED)).map_while(|number| job.frame(number).ok());
    let suns: Vec<_> = frames
        .map(|frame| match frame.scene.spot().filter(|_| frame.scene.ride.is_some()) {
            Some(under) => under.earth_from_local().transpose() * frame.to_sun,
            None => frame.to_sun,
        })
        .collect();
    let turns = suns.array_windows().map(|[from, to]| from.angle_between(*to).to_degrees());
    let turn = turns.sum::<f64>() / (suns.len().max(2) - 1) as f64;
    (turn > GENTLEST_STROBE && turn * count as f64 > ONE_CYCLE).then(|| {
        format!(
            "day and night will strobe, as the Sun jumps {turn:.0}° from frame to frame; \
             take a shorter step, or a whole number of days such as --step 1d"
        )
    })
}
