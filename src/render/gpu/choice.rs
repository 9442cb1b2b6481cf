//! Finding an adapter, and trying the next when one fails. This blocks, so a browser asks wgpu itself.

use super::{Gpu, Profile, describe};
use crate::{Error, GpuError, Result};
use pollster::block_on;
use std::{env, fmt::Debug, path::Path, sync::Arc};
use wgpu::{Backends, DeviceType, PowerPreference};

/// Which adapter is wanted. `WGPU_BACKEND` and `WGPU_POWER_PREF` have the last word.
#[derive(Clone, Copy, Debug)]
pub struct AdapterChoice<'a> {
    /// Part of its [description](Gpu::adapters), in any letter case.
    pub name: Option<&'a str>,
    /// Whether a discrete card comes before an integrated one.
    pub power: PowerPreference,
}

impl<'a> From<Option<&'a str>> for AdapterChoice<'a> {
    fn from(name: Option<&'a str>) -> Self {
        Self { name, power: PowerPreference::HighPerformance }
    }
}

/// Something to draw in, such as winit's window.
pub trait Window: wgpu::DisplayAndWindowHandle + Debug + 'static {}

impl<T: wgpu::DisplayAndWindowHandle + Debug + 'static> Window for T {}

/// An adapter, with the instance that can make a surface for it.
struct Candidate {
    adapter: wgpu::Adapter,
    instance: wgpu::Instance,
}

impl Gpu {
    /// Opens the best adapter that will open, with no display.
    pub fn open<'a>(choice: impl Into<AdapterChoice<'a>>) -> Result<Self> {
        Self::first_that(choice, Ok)
    }

    /// Opens each adapter in turn, best first, until `start` does not end in an [`Error::Gpu`].
    pub fn first_that<'a, T>(
        choice: impl Into<AdapterChoice<'a>>,
        mut start: impl FnMut(Self) -> Result<T>,
    ) -> Result<T> {
        try_each(choice.into(), None, |candidate| start(open(&candidate.adapter)?))
    }

    /// As [`first_that`](Self::first_that), with the adapters that can draw in a window.
    pub fn first_in_window<'a, T>(
        window: Arc<dyn Window>,
        choice: impl Into<AdapterChoice<'a>>,
        mut start: impl FnMut(Self, wgpu::Surface<'static>) -> Result<T>,
    ) -> Result<T> {
        try_each(choice.into(), Some(&window), |Candidate { adapter, instance }| {
            let surface =
                instance.create_surface(window.clone()).ok().filter(|made| adapter.is_surface_supported(made));
            let surface = surface
                .ok_or_else(|| GpuError::Failed(format!("{} cannot draw in this window", describe(&adapter))))?;
            start(open(&adapter)?, surface)
        })
    }

    /// A description of each adapter that can run the shaders, best first.
    pub fn adapters() -> Result<Vec<String>> {
        let mut found: Vec<_> =
            [Backends::PRIMARY, Backends::GL].into_iter().flat_map(|some| list(some, None)).collect();
        sort(&mut found, PowerPreference::HighPerformance);
        let descriptions: Vec<_> = found.iter().map(|candidate| describe(&candidate.adapter)).collect();
        if descriptions.is_empty() { Err(GpuError::NoAdapter.into()) } else { Ok(descriptions) }
    }
}

fn open(adapter: &wgpu::Adapter) -> Result<Gpu> {
    let forced = env::var("DAYLIT_PROFILE").ok().filter(|name| !name.is_empty());
    let profile = forced.map_or(Ok(Profile::of(&adapter.get_info())), |name| name.parse())?;
    block_on(Gpu::request(adapter, adapter.limits(), profile))
}

/// Gives the first adapter's error if all fail.
fn try_each<T>(
    choice: AdapterChoice,
    window: Option<&Arc<dyn Window>>,
    mut attempt: impl FnMut(Candidate) -> Result<T>,
) -> Result<T> {
    let name = choice.name.unwrap_or_default().to_lowercase();
    let named = |backends| {
        let mut found = list(backends, window);
        found.retain(|candidate| describe(&candidate.adapter).to_lowercase().contains(&name));
        found
    };
    // OpenGL is slow to start, so it is listed only once it could be the best that is left.
    let (mut queue, mut has_opengl) = (named(Backends::PRIMARY), false);
    let mut first_error = None;
    loop {
        let is_software = |candidate: &Candidate| candidate.adapter.get_info().device_type == DeviceType::Cpu;
        if !has_opengl && queue.iter().all(is_software) && (queue.is_empty() || may_have_a_card()) {
            queue.extend(named(Backends::GL));
            has_opengl = true;
        }
        if queue.is_empty() {
            break;
        }
        sort(&mut queue, choice.power);
        let was_software = is_software(&queue[0]);
        match attempt(queue.remove(0)) {
            // The processor's memory would run out under any other driver too.
            Err(Error::Gpu(GpuError::OutOfMemory)) if was_software => return Err(GpuError::OutOfMemory.into()),
            Err(Error::Gpu(error)) => _ = first_error.get_or_insert(error),
            outcome => return outcome,
        }
    }
    match (first_error, choice.name) {
        (Some(error), _) => Err(error.into()),
        (None, Some(name)) => Err(GpuError::NoMatch { name: name.into(), others: Gpu::adapters()? }.into()),
        (None, None) => Err(GpuError::NoAdapter.into()),
    }
}

/// On Linux a driver reaches a card through one of these devices, unless Mesa has been told what to be.
fn may_have_a_card() -> bool {
    !cfg!(target_os = "linux")
        || ["/dev/dri", "/dev/dxg", "/dev/nvidiactl", "/dev/mali0"].iter().any(|device| Path::new(device).exists())
        || ["GALLIUM_DRIVER", "force_gl_renderer"].iter().any(|name| env::var_os(name).is_some())
}

fn list(backends: Backends, window: Option<&Arc<dyn Window>>) -> Vec<Candidate> {
    let flags = if cfg!(debug_assertions) { wgpu::InstanceFlags::debugging() } else { wgpu::InstanceFlags::empty() };
    let backends = backends & Backends::all().with_env();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags: flags.with_env(),
        display: window.map(|window| Box::new(window.clone()) as _),
        ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
    });
    let can_compute = |adapter: &wgpu::Adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    };
    let adapters = block_on(instance.enumerate_adapters(backends)).into_iter().filter(can_compute);
    adapters.map(|adapter| Candidate { adapter, instance: instance.clone() }).collect()
}

/// Any card before software, and among equals the order in which they were listed.
fn sort(candidates: &mut [Candidate], power: PowerPreference) {
    let saves_power = PowerPreference::from_env().unwrap_or(power) == PowerPreference::LowPower;
    candidates.sort_by_key(|candidate| rank(candidate.adapter.get_info().device_type, saves_power));
}

fn rank(kind: DeviceType, saves_power: bool) -> u8 {
    match kind {
        DeviceType::DiscreteGpu => saves_power.into(),
        DeviceType::IntegratedGpu => (!saves_power).into(),
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    }
}

#[test]
fn saving_power_prefers_an_integrated_card_but_never_software() {
    use DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other};
    assert!([DiscreteGpu, IntegratedGpu, Other, Cpu].is_sorted_by(|a, b| rank(*a, false) < rank(*b, false)));
    assert!([IntegratedGpu, DiscreteGpu, Other, Cpu].is_sorted_by(|a, b| rank(*a, true) < rank(*b, true)));
}
