//! The sky view's light, as the shaders drew it and `tests/suite/games/bake.rs` summed it.
//!
//! `assets/sky_light.bin` is all little-endian `f32`. It starts with four axes, each a count and its values: haze,
//! albedo, altitude and elevation. For each point of the first three there follow a [`Glow`] for each elevation, one
//! for the night and one for totality.

use std::{ops, sync::LazyLock};

use glam::{DVec3, Vec3A};

use super::air::RAYLEIGH_SCALE_KM;

/// Mean radiances, in which 1 is a white surface that faces the light above the air.
#[derive(Clone, Copy, Default)]
pub(super) struct Glow {
    /// Of the whole sky, as level ground weighs it.
    pub dome: Vec3A,
    /// Of the band just above the horizon.
    pub horizon: Vec3A,
}

impl ops::Add for Glow {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { dome: self.dome + other.dome, horizon: self.horizon + other.horizon }
    }
}

impl Glow {
    /// Each part by the other's.
    pub fn times(self, other: Self) -> Self {
        Self { dome: self.dome * other.dome, horizon: self.horizon * other.horizon }
    }
}

impl<T: Copy> ops::Mul<T> for Glow
where
    Vec3A: ops::Mul<T, Output = Vec3A>,
{
    type Output = Self;

    fn mul(self, factor: T) -> Self {
        Self { dome: self.dome * factor, horizon: self.horizon * factor }
    }
}

/// Light fades by ratios with height and through twilight, so along those axes its 16th root is what is blended.
const SQUARINGS: usize = 4;

struct Table {
    hazes: Vec<f32>,
    albedos: Vec<f32>,
    altitudes: Vec<f32>,
    elevations: Vec<f32>,
    roots: Vec<Glow>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let bytes = include_bytes!("../../assets/sky_light.bin");
    let mut values = bytes.as_chunks().0.iter().map(|value| f32::from_le_bytes(*value));
    let [hazes, albedos, altitudes, elevations] = std::array::from_fn(|_| {
        let count = values.next().unwrap_or_default();
        values.by_ref().take(count as usize).collect()
    });
    let roots: Vec<f32> = values.map(|value| (0..SQUARINGS).fold(value, |value, _| value.sqrt())).collect();
    let glow = |six: &[f32; 6]| Glow { dome: Vec3A::from_slice(six), horizon: Vec3A::from_slice(&six[3..]) };
    Table { hazes, albedos, altitudes, elevations, roots: roots.as_chunks().0.iter().map(glow).collect() }
});

/// Two neighbours on an axis, each with its weight.
type Between = [(usize, f32); 2];

fn between(axis: &[f32], value: f32) -> Between {
    let after = axis.partition_point(|node| *node <= value).clamp(1, axis.len() - 1);
    let share = (value - axis[after - 1]) / (axis[after] - axis[after - 1]);
    [(after - 1, 1.0 - share), (after, share)]
}

/// The clear sky over one ground.
pub(super) struct Sky {
    table: &'static Table,
    haze: Between,
    /// The weights of the table's dark ground and its bright one, in each channel.
    grounds: [Vec3A; 2],
    altitude: Between,
    /// The share of the air over the table's highest altitude that is still overhead.
    thinning: f32,
}

impl Sky {
    pub fn new(haze: f64, albedo: DVec3, altitude_km: f64) -> Self {
        let table = &*TABLE;
        let within = |axis: &[f32], value: f64| (value as f32).clamp(axis[0], axis[axis.len() - 1]);
        let altitude = within(&table.altitudes, altitude_km);
        let beyond = altitude_km as f32 - altitude;
        let brightness = (albedo.as_vec3a() - table.albedos[0]) / (table.albedos[1] - table.albedos[0]);
        Self {
            table,
            haze: between(&table.hazes, within(&table.hazes, haze)),
            grounds: [1.0 - brightness, brightness],
            altitude: between(&table.altitudes, altitude),
            thinning: if beyond > 0.0 { (-beyond / RAYLEIGH_SCALE_KM as f32).exp() } else { 1.0 },
        }
    }

    /// What a light at a true elevation in degrees adds.
    pub fn lit_from(&self, elevation: f64) -> Glow {
        self.lit_through(elevation, None)
    }

    /// What is left of that in the middle of the Moon's shadow.
    pub fn totality(&self, elevation: f64) -> Glow {
        self.lit_through(elevation, Some(self.table.elevations.len() + 1))
    }

    fn lit_through(&self, elevation: f64, filter: Option<usize>) -> Glow {
        let elevations = &self.table.elevations;
        if elevation as f32 <= elevations[0] {
            return Glow::default();
        }
        let glow = self.blend(&between(elevations, elevation as f32), filter);
        Glow { dome: glow.dome * self.thinning, ..glow }
    }

    /// The airglow and the stars.
    pub fn night(&self) -> Glow {
        self.blend(&[(self.table.elevations.len(), 1.0)], None)
    }

    /// `filter` is a row of shares, by which the others are multiplied. Light is linear in the albedo, and shares are not.
    fn blend(&self, rows: &[(usize, f32)], filter: Option<usize>) -> Glow {
        let Table { albedos, altitudes, elevations, roots, .. } = self.table;
        let mut sum = Glow::default();
        for (haze, by_haze) in self.haze {
            for (albedo, by_albedo) in self.grounds.into_iter().enumerate() {
                let mut root = Glow::default();
                for (altitude, by_altitude) in self.altitude {
                    let first = ((haze * albedos.len() + albedo) * altitudes.len() + altitude) * (elevations.len() + 2);
                    for &(row, by_row) in rows {
                        let own = roots[first + row];
                        root = root
                            + filter.map_or(own, |filter| own.times(roots[first + filter])) * (by_altitude * by_row);
                    }
                }
                sum = sum + (0..SQUARINGS).fold(root, |value, _| value.times(value)) * (by_haze * by_albedo);
            }
        }
        sum
    }
}
