//! Runs `reference.wgsl`, the path tracer, in submissions short enough for any driver's watchdog.

use super::{
    Renderer, Target,
    passes::{WORKGROUP, paint},
    region::Region,
    shaders::{Pass, Variant},
    uniforms::Uniforms,
};
use crate::Result;

/// A few milliseconds of work for a small GPU.
const PATHS_PER_DISPATCH: u32 = 1 << 17;

impl Renderer {
    /// Adds one path to each pixel of the region.
    pub(super) fn trace(
        &mut self,
        region: &Region,
        mut uniforms: Uniforms,
        variant: Variant,
        target: &Target,
    ) -> Result<()> {
        let gpu = &self.gpu;
        // Never more than one step is queued, so progress is true and the work can be abandoned.
        gpu.wait(None)?;
        let mut encoder = gpu.encoder();
        paint(&mut encoder, target, true);
        gpu.queue.submit([encoder.finish()]);

        let size = 16 * u64::from(target.size().width) * u64::from(target.size().height);
        let kept = self.sums.take().filter(|sums| sums.size() == size);
        let sums = self.sums.insert(kept.unwrap_or_else(|| gpu.buffer(size, wgpu::BufferUsages::STORAGE)));
        let own = vec![sums.as_entire_binding(), wgpu::BindingResource::TextureView(&target.view)];
        let (tracer, shared) = (self.passes.compute(Pass::Reference, variant)?, self.bindings.group());
        let [width, height] = region.size;
        // Whole workgroups, so that no pixel is traced twice.
        let rows = (PATHS_PER_DISPATCH / width.max(1)).max(1).next_multiple_of(WORKGROUP);
        for row in (0..height).step_by(rows as usize) {
            uniforms.first_pixel[1] = (region.first[1] + row) as f32;
            self.bindings.write(&uniforms);
            let mut encoder = gpu.encoder();
            tracer.dispatch(&mut encoder, &shared, own.clone(), [width, rows.min(height - row)]);
            gpu.queue.submit([encoder.finish()]);
        }
        Ok(())
    }
}
