# The training job's image. infra/push-image builds it, from the repository's root.

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
# No CUDA toolkit is needed to build. Without the version, cudarc asks for a newer driver than the image's.
RUN CUDARC_CUDA_VERSION=13000 cargo build --release --locked --package shortlist-train --features cuda

# burn compiles its kernels when it runs, so it needs NVRTC and CUDA's headers. The machine supplies the driver.
FROM nvidia/cuda:13.0.0-devel-ubuntu24.04
RUN useradd --system --create-home train
ENV CUDA_PATH=/usr/local/cuda
COPY --from=build /source/target/release/train /usr/local/bin/train
USER train
WORKDIR /home/train
# A job ends by itself, and AWS Batch watches for that.
HEALTHCHECK NONE
ENTRYPOINT ["train"]
