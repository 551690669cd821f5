# docker build -f cluster/Dockerfile -t YOUR-REGISTRY/tdsc:0.1.0 .
# One image serves the head and both kinds of worker: torch brings its own CUDA libraries.
FROM rayproject/ray:2.61.0-py311

ENV RAY_USAGE_STATS_ENABLED=0 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility

WORKDIR /home/ray/tdsc
COPY --chown=ray:users . .
RUN pip install --no-cache-dir -c constraints.txt '.[jobs]' && rm -rf build \
    && python -m spacy download en_core_web_sm  # RGAT's parser
