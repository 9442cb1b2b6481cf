//! The options, outside the scene, of the commands that draw.

#[derive(clap::Args)]
pub(super) struct DrawArgs {
    /// Part of the name of one of `daylit adapters`
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Leave the scene out of PNG files
    #[arg(long)]
    pub no_metadata: bool,
}
