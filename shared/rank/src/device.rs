//! Where heavy training runs.

use crate::{
    Model, TrainingError,
    training::{Cpu, Lessons, Schedule},
};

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

impl Model {
    /// [`Self::taught`], on a device that is chosen when the program runs.
    pub fn taught_on(
        &self,
        device: Device,
        lessons: &Lessons,
        schedule: &Schedule,
    ) -> Result<Self, TrainingError> {
        match device {
            Device::Cpu => self.taught::<Cpu>(lessons, schedule, &Default::default()),
            #[cfg(feature = "cuda")]
            Device::Cuda => self.taught::<burn::backend::Autodiff<burn::backend::Cuda>>(
                lessons,
                schedule,
                &Default::default(),
            ),
        }
    }
}
