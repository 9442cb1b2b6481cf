//! A Wayland compositor's monitors. winit tells neither their rotation nor a fractional scale.

use smithay_client_toolkit::output::{OutputHandler, OutputInfo, OutputState};
use smithay_client_toolkit::reexports::client::globals::registry_queue_init;
use smithay_client_toolkit::reexports::client::protocol::wl_output::{Transform, WlOutput};
use smithay_client_toolkit::reexports::client::{Connection, QueueHandle};
use smithay_client_toolkit::registry::{ProvidesRegistryState, RegistryState};
use smithay_client_toolkit::{delegate_output, delegate_registry, registry_handlers};

use super::monitor::{Area, Monitor};
use crate::{Error, Result};

pub fn monitors() -> Result<Vec<Monitor>> {
    let outputs = outputs().map_err(|cause| Error::System(format!("Wayland does not answer: {cause}")))?;
    Ok(outputs.into_iter().filter_map(monitor).collect())
}

fn outputs() -> Result<Vec<OutputInfo>, Box<dyn std::error::Error>> {
    let (globals, mut queue) = registry_queue_init(&Connection::connect_to_env()?)?;
    let mut client =
        Client { registry: RegistryState::new(&globals), outputs: OutputState::new(&globals, &queue.handle()) };
    queue.roundtrip(&mut client)?;
    Ok(client.outputs.outputs().filter_map(|output| client.outputs.info(&output)).collect())
}

fn monitor(output: OutputInfo) -> Option<Monitor> {
    let (width, height) = output.modes.iter().find(|mode| mode.current)?.dimensions;
    let (width, height) = match output.transform {
        Transform::_90 | Transform::_270 | Transform::Flipped90 | Transform::Flipped270 => (height, width),
        _ => (width, height),
    };
    let scale = output.scale_factor.max(1);
    let start = output.logical_position.unwrap_or(output.location);
    let area = Area::new(start, output.logical_size.unwrap_or((width / scale, height / scale)));
    let pixels = Area::new(start, (width, height)).pixels(1.0);
    Some(Monitor { name: output.name.unwrap_or(output.model), area, pixels })
}

struct Client {
    registry: RegistryState,
    outputs: OutputState,
}

impl OutputHandler for Client {
    fn output_state(&mut self) -> &mut OutputState {
        &mut self.outputs
    }

    fn new_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {}

    fn update_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {}

    fn output_destroyed(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {}
}

impl ProvidesRegistryState for Client {
    fn registry(&mut self) -> &mut RegistryState {
        &mut self.registry
    }

    registry_handlers!(OutputState);
}

delegate_output!(Client);
delegate_registry!(Client);
