//! A game's day in Tokyo: the clock, the light and the street lamps, with no GPU or window.
//!
//! `cargo run --example game_loop --no-default-features`

use std::time::Duration;

use chrono::NaiveDate;
use daylit::world::{DayCycle, Ephemerides, GameClock, LightColor, NightSwitch, Observer, Place, SunModel};

/// A real game passes the time that its last frame took.
const FRAME: Duration = Duration::from_micros(16_667);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let place: Place = "Tokyo".parse()?;
    let zone = place.zone();
    let date: NaiveDate = "2024-06-21".parse()?;

    // Ten real minutes to a day of 24 hours, on a clock that shows whole hours.
    let mut clock = GameClock::new(DayCycle::new(10.0, 24, 60)?, zone.start_of(date), zone);
    let observer = Observer::new(place.at);
    let mut ephemerides = Ephemerides::default();
    let mut lamps = NightSwitch::default();

    for _frame in 0..10 * 60 * 60 {
        let tick = clock.tick(FRAME);
        let sun = SunModel::Precise.seen_by(&ephemerides.at(tick.time), &observer);

        // These two go to the engine's directional light on every frame.
        let forward = -sun.local.as_vec3();
        let color = LightColor::Auto.linear(Some(sun.elevation()));

        if let Some((hour, minute)) = tick.changed {
            println!("{hour:02}:{minute:02}  forward {forward:+.2}  colour {color:.2?}");
        }
        if let Some(on) = lamps.check(sun) {
            println!("       lamps {}", if on { "on" } else { "off" });
        }
    }
    Ok(())
}
