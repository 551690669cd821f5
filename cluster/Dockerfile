# docker build --platform=linux/amd64 -f cluster/Dockerfile -t YOUR-REGISTRY/tdsc:0.1.0 .
# One image serves the head and both kinds of worker: torch brings its own CUDA libraries.
# The nodes are x86-64. Without the platform, an Apple laptop would build an image for its own.
# hadolint ignore=DL3029
FROM --platform=linux/amd64 rayproject/ray:2.61.0-py311

# No NVIDIA_VISIBLE_DEVICES: on Kubernetes it would show every GPU to pods that were given none.
ENV RAY_USAGE_STATS_ENABLED=0 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility

# On a GPU, torch runs some operations through Triton, which compiles C at their first use.
USER 0
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/*
USER 1000

WORKDIR /home/ray/tdsc
COPY --chown=ray:users . .
RUN pip install --no-cache-dir -c constraints.txt '.[jobs]' && rm -rf build tdsc.egg-info \
    && python -m spacy download en_core_web_sm  # RGAT's parser
