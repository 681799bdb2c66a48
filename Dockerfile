FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/saychain && /opt/saychain/bin/pip install --no-cache-dir --constraint constraints.txt '.[team]'

FROM python:3.11-slim-bookworm
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 1000 --create-home saychain \
    && install --directory --owner saychain --group saychain /data /cache /workspace
COPY --from=build /opt/saychain /opt/saychain
ENV PATH=/opt/saychain/bin:$PATH \
    XDG_CACHE_HOME=/cache \
    SAYCHAIN_HOME=/data \
    SAYCHAIN_HOST=0.0.0.0 \
    SAYCHAIN_WORKSPACE=/workspace
USER 1000
WORKDIR /workspace
EXPOSE 8765
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/healthz', timeout=5)"]
ENTRYPOINT ["saychain"]
CMD ["serve", "--no-browser"]
