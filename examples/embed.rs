//! A wgpu program with its own window, device and mesh. daylit draws the sky behind the mesh, and gives it its light.
//!
//! `cargo run --release --example embed`

use std::{error::Error, f32::consts::TAU, sync::Arc, time::Instant};

use daylit::{
    glam::{Mat4, Vec2, Vec3, Vec4, camera, vec3},
    render::{Gpu, Renderer, Target},
    scene::{Frame, Scene, Size},
    wgpu::{self, util::DeviceExt},
    world::{Beam, LightColor, Observer, SkyLight, SunModel},
};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};

/// The camera looks north, a little upwards. The game's axes are daylit's local ones: x east, y north, z up.
const SCENE: &str = "time = '2024-03-20T07:00'\nplace = 'Cairo'\nview = 'sky'\nheading = '0,12'\nfov = 60";
const PITCH_DEG: f32 = 12.0;
/// Game seconds in a real second.
const RATE: u32 = 1800;
const NOON_LUX: f64 = 120_000.0;
const LUMINANCE: Vec3 = vec3(0.2126, 0.7152, 0.0722);
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    mesh: Mesh,
    sky: Renderer,
    scene: Scene,
    started: Instant,
}

impl Game {
    async fn new(window: Arc<Window>) -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(window.clone())));
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let mut config = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot draw in this window")?;
        // The game draws through an sRGB view, and daylit through a plain one.
        config.format = config.format.add_srgb_suffix();
        config.view_formats = vec![config.format.remove_srgb_suffix()];

        Ok(Self {
            mesh: Mesh::new(&device, config.format),
            sky: Renderer::new(&Gpu::new(&adapter, &device, &queue)),
            scene: Scene::from_toml(SCENE)?.resolve(Default::default())?,
            started: Instant::now(),
            window,
            surface,
            config,
            device,
            queue,
        })
    }

    fn draw(&mut self) -> Result<()> {
        let (width, height) = self.window.inner_size().into();
        if (width, height) != (self.config.width, self.config.height) && width * height > 0 {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(&self.device, &self.config);
        }
        let (wgpu::CurrentSurfaceTexture::Success(output) | wgpu::CurrentSurfaceTexture::Suboptimal(output)) =
            self.surface.get_current_texture()
        else {
            self.config.width = 0;
            return Ok(());
        };

        self.scene.size = Size { width: self.config.width, height: self.config.height };
        let start = self.scene.time.instant().ok_or("the scene has no time")?;
        let frame = Frame::new(&self.scene.starting_at(start + self.started.elapsed() * RATE))?;
        let target = Target::of(&output.texture)?;
        // There is seldom any. A game that must never stall runs them on other threads, and records meanwhile.
        for job in self.sky.missing(&frame, &target) {
            self.sky.install(job.run()?);
        }

        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.sky.record(&mut encoder, &frame, &target)?;
        self.queue.write_buffer(&self.mesh.uniforms, 0, bytemuck::cast_slice(&uniforms(&frame)));
        self.mesh.draw(&self.device, &mut encoder, &output.texture);
        self.queue.submit([encoder.finish()]);
        self.queue.present(output);
        Ok(())
    }
}

/// The game's camera, which matches the sky's, and daylit's light.
fn uniforms(frame: &Frame) -> Vec<[f32; 4]> {
    let Size { width, height } = frame.scene.size;
    let aspect = width as f32 / height as f32;
    // daylit's field of view spans the shorter side.
    let fov_y = 2.0 * (((frame.scene.fov as f32).to_radians() / 2.0).tan() / aspect.min(1.0)).atan();
    let forward = Vec2::from_angle(PITCH_DEG.to_radians());
    let view = camera::rh::view::look_to_mat4(Vec3::ZERO, vec3(0.0, forward.x, forward.y), Vec3::Z);
    let clip_from_world: Mat4 = camera::rh::proj::directx::perspective(fov_y, aspect, 0.1, 100.0) * view;

    let observer = Observer::new(frame.scene.spot().unwrap_or_default());
    let [sun, moon] = [frame.ephemeris.sun_km, frame.ephemeris.moon_km].map(|body| observer.sees(body));
    let beam = Beam::new(sun.elevation(), 1.0).eclipsed(observer.obscuration(&frame.ephemeris));
    let sky = SkyLight::new(SunModel::Precise, &frame.ephemeris, &observer);
    // The game's exposure follows most of the light's fading, so that night is dim but not black.
    let white_lux = NOON_LUX * ((beam.lux + sky.lux + sky.moon_lux) / NOON_LUX).powf(0.75);
    let exposed =
        |color: [f32; 3], lux: f64| Vec3::from(color) / LUMINANCE.dot(color.into()) * (lux / white_lux) as f32;
    let light = [
        sun.local.as_vec3(),
        exposed(LightColor::Auto.linear(Some(sun.elevation())), beam.lux),
        moon.local.as_vec3(),
        exposed(LightColor::Auto.linear(Some(moon.elevation())), sky.moon_lux),
        exposed(sky.color, sky.lux),
    ];
    let light = light.map(|vector| Vec4::from((vector, 0.0)).to_array());
    [&clip_from_world.to_cols_array_2d()[..], &light].concat()
}

/// A ring that stands on the ground.
struct Mesh {
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    uniforms: wgpu::Buffer,
    bindings: wgpu::BindGroup,
}

impl Mesh {
    const SIDES: u32 = 64;

    fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let vertex = |around: u32, across: u32| {
            let [around, across] =
                [around, across].map(|side| Vec2::from_angle(TAU * side as f32 / Self::SIDES as f32));
            let outward = vec3(around.x, 0.0, around.y);
            let normal = outward * across.x + Vec3::Y * across.y;
            [vec3(0.0, 6.0, 0.9) + 1.4 * outward + 0.45 * normal, normal].map(<[f32; 3]>::from)
        };
        let quad = |at: u32| {
            [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)]
                .map(|(u, v)| vertex(at / Self::SIDES + u, at % Self::SIDES + v))
        };
        let vertices: Vec<_> = (0..Self::SIDES * Self::SIDES).flat_map(quad).collect();
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };

        let module = &device.create_shader_module(wgpu::include_wgsl!("embed.wgsl"));
        let layout = wgpu::VertexBufferLayout {
            array_stride: size_of_val(&vertices[0]) as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(layout)],
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let uniforms = buffer(&[0; size_of::<[Vec4; 9]>()], wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }],
        });
        Self {
            vertices: buffer(bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
            pipeline,
            uniforms,
            bindings,
        }
    }

    /// Draws over what the texture holds.
    fn draw(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture) {
        let depth = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: texture.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..6 * Self::SIDES * Self::SIDES, 0..1);
    }
}

struct App(Option<Game>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let window =
            event_loop.create_window(Window::default_attributes().with_title("daylit in a game")).expect("a window");
        self.0 = Some(pollster::block_on(Game::new(Arc::new(window))).expect("a device"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::RedrawRequested, Some(game)) => {
                game.draw().expect("a frame");
                game.window.request_redraw();
            }
            (WindowEvent::CloseRequested, game) => {
                *game = None;
                event_loop.exit();
            }
            _ => {}
        }
    }
}

fn main() -> Result<()> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}
