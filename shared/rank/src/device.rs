//! Where heavy training runs.

/// Where heavy training runs. The default is the GPU in a build with the feature `cuda`, and else the CPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// One core.
    #[cfg_attr(not(feature = "cuda"), default)]
    Cpu,
    /// The first NVIDIA card.
    #[cfg(feature = "cuda")]
    #[default]
    Cuda,
}
