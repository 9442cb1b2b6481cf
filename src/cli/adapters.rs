//! `daylit adapters`

use super::print;
use crate::{
    Error, Result,
    export::check::{Finding, check},
    render::{Gpu, Renderer},
    scene::Pipeline,
};
use std::{env::consts, process::ExitCode};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  daylit adapters
  daylit adapters --check --adapter opengl
  daylit render --adapter opengl -o earth.png")]
pub(super) struct Args {
    /// Draw some known scenes in each pipeline and time a frame; the exit status is 1 if a picture is wrong
    #[arg(long)]
    check: bool,
    /// Part of the name of the adapter to check
    #[arg(long, value_name = "NAME", requires = "check")]
    adapter: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Result<ExitCode> {
        if !self.check {
            return print(&(Gpu::adapters()?.join("\n") + "\n")).map(|()| ExitCode::SUCCESS);
        }
        let gpu = Gpu::open(self.adapter.as_deref())?;
        print(&format!("daylit     {} on {} {}\n", env!("CARGO_PKG_VERSION"), consts::OS, consts::ARCH))?;
        print(&format!(
            "adapter    {}\nprofile    {}\n",
            gpu.description(),
            format!("{:?}", gpu.profile).to_lowercase()
        ))?;
        let (mut renderer, mut is_right) = (Renderer::new(&gpu), true);
        for pipeline in [Pipeline::Raster, Pipeline::Compute, Pipeline::Reference] {
            let line = match check(&mut renderer, pipeline) {
                Ok(finding) => {
                    is_right &= finding.is_right();
                    summary(&finding)
                }
                // A device that has failed draws nothing more, so the next pipeline gets a new one.
                Err(Error::Gpu(failure)) => {
                    (renderer, is_right) = (Renderer::new(&Gpu::open(self.adapter.as_deref())?), false);
                    format!("WRONG  {failure}")
                }
                Err(other) => return Err(other),
            };
            print(&format!("{pipeline:11}{line}\n"))?;
        }
        print(&format!(
            "verdict    {}\n",
            if is_right { "ok" } else { "WRONG; try another --adapter, and report this" }
        ))?;
        Ok(ExitCode::from(u8::from(!is_right)))
    }
}

fn summary(finding @ Finding { flips, limit, time: (size, time) }: &Finding) -> String {
    let flips: Vec<_> = flips.iter().map(|(name, flip)| format!("{name} {flip:.4}")).collect();
    let verdict = if finding.is_right() { "ok" } else { "WRONG" };
    format!("{verdict:7}{:.2} ms for {size}; FLIP, of at most {limit}: {}", time.as_secs_f64() * 1e3, flips.join(", "))
}
