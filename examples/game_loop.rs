//! A game's day in Tokyo: the clock, the light of the Sun, the sky and the Moon, and the street lamps, with no GPU.
//!
//! `cargo run --example game_loop --no-default-features`

use std::time::Duration;

use chrono::NaiveDate;
use daylit::world::{
    Beam, DayCycle, Ephemerides, GameClock, LightColor, NightSwitch, Observer, Place, SkyLight, SunModel,
};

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
        let ephemeris = ephemerides.at(tick.time);
        let sun = SunModel::Precise.seen_by(&ephemeris, &observer);

        // These three go to the engine's directional light on every frame.
        let forward = -sun.local.as_vec3();
        let color = LightColor::Auto.linear(Some(sun.elevation()));
        let Beam { lux, .. } = Beam::new(sun.elevation(), 1.0);
        // And this to its ambient light, its fog and the Moon's light.
        let sky = SkyLight::new(SunModel::Precise, &ephemeris, &observer);

        if let Some((hour, minute)) = tick.changed {
            println!("{hour:02}:{minute:02}  Sun {lux:10.3} lux {color:.2?}  forward {forward:+.2}");
            println!("       sky {:10.3} lux {:.2?}  fog {:.2?}", sky.lux, sky.color, sky.horizon_color);
            println!("       Moon {:9.3} lux", sky.moon_lux);
        }
        if let Some(on) = lamps.check(sun) {
            println!("       lamps {}", if on { "on" } else { "off" });
        }
    }
    Ok(())
}
