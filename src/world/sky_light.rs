//! The light of the sky and the Moon.

use super::{
    AU_KM, Beam, Ephemeris, LatLon, Observer, SunModel,
    air::{SUN_LUX, TOP_KM, USUAL_HAZE},
    albedo::albedo,
    color,
    sky_table::Sky,
};

/// All the light of a clear sky but the Sun's [`Beam`], by day and by night. It is the sky view's, read from a table.
///
/// Colours are linear sRGB with a largest channel of 1.
///
/// ```
/// # use daylit::world::{Ephemeris, LatLon, Observer, SkyLight, SunModel};
/// let greenwich = Observer::new(LatLon::new(51.48, 0.0)?);
/// let noon = Ephemeris::at("2024-06-21T12:00:00Z".parse().unwrap());
/// let sky = SkyLight::new(SunModel::Precise, &noon, &greenwich);
/// assert!(sky.lux > 10_000.0 && sky.color[2] == 1.0, "bright and blue");
/// # Ok::<(), daylit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkyLight {
    /// Illuminance on level ground, without the direct light of the Sun and the Moon. It is 0 above the air.
    pub lux: f64,
    /// That light's colour.
    pub color: [f32; 3],
    /// The mean colour of the 4° above the horizon, all the way round.
    pub horizon_color: [f32; 3],
    /// The Moon's direct light on a surface that faces it. Only the precise model has a Moon.
    pub moon_lux: f64,
}

impl SkyLight {
    /// The sky over an observer, in the usual haze.
    pub fn new(model: SunModel, ephemeris: &Ephemeris, observer: &Observer) -> Self {
        Self::in_haze(USUAL_HAZE, model, ephemeris, observer)
    }

    /// The same for aerosols of an optical depth from 0 to 1 at 500 nm.
    pub fn in_haze(haze: f64, model: SunModel, ephemeris: &Ephemeris, observer: &Observer) -> Self {
        let horizon = observer.horizon();
        let place = LatLon::from_unit(observer.local_from_earth.row(2));
        let sky = Sky::new(haze, albedo(place, ephemeris.time), horizon.height_km);
        let nearness = AU_KM * AU_KM / ephemeris.sun_km.length_squared();
        let sun_elevation = model.seen_by(ephemeris, observer).elevation();
        let mut glow = sky.lit_from(sun_elevation) * nearness as f32;
        let mut moon_lux = 0.0;
        if model == SunModel::Precise {
            let occultation = observer.occultation(ephemeris);
            if occultation.obscuration() > 0.0 {
                let left = occultation.light_left() as f32;
                glow = glow * left + sky.totality(sun_elevation) * (nearness as f32 * (1.0 - left));
            }
            let elevation = observer.sees(ephemeris.moon_km).elevation();
            let moonlight = ephemeris.moonlight();
            glow = glow + sky.lit_from(elevation) * moonlight as f32;
            let beam = if horizon.height_km > 0.0 {
                Beam::over(horizon, haze, elevation, 1.0)
            } else {
                Beam::in_haze(haze, elevation, 1.0)
            };
            moon_lux = beam.lux * moonlight;
        }
        let glow = glow + sky.night();
        let [dome, band] = [glow.dome, glow.horizon].map(|radiance| radiance.as_dvec3());
        Self {
            lux: if horizon.height_km < TOP_KM { SUN_LUX * color::xyz(dome).y } else { 0.0 },
            color: color::tint(dome).as_vec3().into(),
            horizon_color: color::tint(band).as_vec3().into(),
            moon_lux,
        }
    }
}
